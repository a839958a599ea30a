package ingest_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core/jsonwalk"
)

// FuzzSplit holds that splitting changes nothing: a payload comes back as if it had been taken whole,
// both when its messages are new and when they are known.
func FuzzSplit(f *testing.F) {
	long := strings.Repeat("long ", 60)
	for _, seed := range []string{
		history(3), history(3) + " x", history(3)[:80], `[` + turn(1) + `,]`, `[` + turn(1) + turn(2) + `]`,
		`{"n":12345678901234567890123,"b":1.10,"messages":[` + history(2) + `],"text":"` + long + `"}`,
		`[{"role":"user","score":NaN,"note":"parcel lost"}]`, `[{"half":"a character: \ud83d and ` + "\xc3" + `"}]`,
		`{"a":[` + turn(1) + `}}`, `{"\`, "[INFO] not JSON", `"quoted"`, "null", " 42 ", "[null\n,null\n]",
		strings.Repeat("[", 199) + turn(1) + strings.Repeat("]", 199), strings.Repeat("[", 200) + turn(1) + strings.Repeat("]", 200),
	} {
		f.Add(seed)
	}
	p := pipelineWith(f, &wordRules{word: "\x00"})
	f.Fuzz(func(t *testing.T, sent string) {
		if sent == "" {
			return
		}
		want := sent
		if closed, wasCut := jsonwalk.CloseCut(sent); wasCut {
			want = closed
		}
		for range 2 {
			require.Equal(t, jsonwalk.Normalize(want), redactedInput(t, p, sent).JSON())
		}
	})
}
