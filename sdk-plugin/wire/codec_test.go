package wire_test

import (
	"encoding/hex"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

var manifest = wire.Manifest{
	Version: "1", Abilities: []string{"redaction", ""},
	Rules:   []wire.Rule{{Name: "é", Keys: []string{"a", "b"}, Decides: true}, {}},
	Scorers: []wire.Scorer{{ID: "s", Min: -1.5}},
}

func TestARecordComesBackAsItWent(t *testing.T) {
	var got wire.Manifest
	require.NoError(t, wire.Decode(string(wire.Append(nil, &manifest)), &got))
	require.Equal(t, manifest, got)
}

func TestTheBytesAreTagLengthAndValueWithZerosLeftOut(t *testing.T) {
	verdict := wire.Verdict{Checked: 1, Edits: []wire.Edit{{End: -2}}}
	require.Equal(t, "01"+"08000000"+"0100000000000000"+"02"+"0d000000"+"03"+"08000000"+"feffffffffffffff",
		hex.EncodeToString(wire.Append(nil, &verdict)))
}

func TestUnknownFieldsAreSkippedAndBrokenOnesRefused(t *testing.T) {
	var hit wire.Hit
	require.NoError(t, wire.Decode("\xc8\x01\x00\x00\x00?\x03\x01\x00\x00\x00a", &hit))
	require.Equal(t, wire.Hit{Text: "a"}, hit)
	for _, broken := range []string{"\x03", "\x03\x02\x00\x00\x00a", "\x03\xff\xff\xff\xff", "\x01\x01\x00\x00\x00\x07"} {
		require.ErrorIs(t, wire.Decode(broken, &hit), wire.ErrMalformed)
	}
	require.ErrorIs(t, wire.Decode("\x01\x01\x00\x00\x00\x03", &wire.Hits{}), wire.ErrMalformed, "inside a record")
}

func FuzzWhatDecodesEncodesToTheSame(f *testing.F) {
	f.Add(wire.Append(nil, &manifest))
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second wire.Manifest
		if wire.Decode(string(data), &first) == nil {
			encoded := wire.Append(nil, &first)
			require.NoError(t, wire.Decode(string(encoded), &second))
			require.Equal(t, encoded, wire.Append(nil, &second))
		}
	})
}
