package badgerstore

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dgraph-io/badger/v4"
	"github.com/hashicorp/go-hclog"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/codec"
)

// openAsFormat1 opens Badger with the limits that the first release gave it.
func openAsFormat1(t *testing.T, dir string) *badger.DB {
	settings := badgerOptions(dir, hclog.NewNullLogger()).WithMemTableSize(8 << 20).WithValueThreshold(512 << 10)
	db, err := badger.Open(settings)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return db
}

func TestAnOldStoreThatWasKilledWithAFullLogIsUpgraded(t *testing.T) {
	running, killed := t.TempDir(), t.TempDir()
	db := openAsFormat1(t, running)
	const values, valueBytes = 30, 250 << 10
	for n := range values {
		require.NoError(t, db.Update(func(txn *badger.Txn) error {
			return errors.Join(txn.Set(chunkKey(textStream, 1, uint32(n)), make([]byte, valueBytes)),
				txn.Set(stateKey("last"), fmt.Append(nil, n)))
		}))
	}
	require.NoError(t, os.CopyFS(filepath.Join(killed, recordsDir), os.DirFS(running)))
	require.NoError(t, writeFormat(killed, 1))

	require.NoError(t, withStore(Options{Dir: killed}, func(s *Store) error {
		last, err := s.State(t.Context(), "last")
		require.Equal(t, fmt.Sprint(values-1), string(last))
		return err
	}))
}

// format1Text writes a text stream of format 1.
type format1Text struct {
	format1Parts
	codec.Codec
}

func (p *format1Text) NumberOf(part *core.Part) uint64 {
	p.format1Parts = append(p.format1Parts, part)
	codec.Text(&p.Codec, &part.JSON)
	return uint64(len(p.format1Parts) - 1)
}

// putFormat1Run writes a run of one span as partition 0, in chunks of format 1's full length.
func putFormat1Run(txn *badger.Txn, span *core.Span) (err error) {
	h := head{project: span.Correlation.Project, trace: span.TraceID, created: span.EndTime}
	var text format1Text
	body := codec.Format1{Codec: &codec.Codec{Parts: &text}}
	body.Record(span)
	var spans, out, counters codec.Codec
	codeStreamEntry(&spans, &h, &streamEntry{h.created, string(body.Out)})
	contents := map[stream][]byte{spanStream: spans.Out, textStream: text.Out}

	out.Flag(false)
	codec.Text(&out, &h.project)
	out.Fixed(h.trace[:])
	out.Number(0)
	for _, s := range format1Streams {
		chunks := slices.Collect(slices.Chunk(contents[s], 256<<10))
		for n, chunk := range chunks {
			err = errors.Join(err, txn.Set(chunkKey(s, 0, uint32(n)), chunk))
		}
		out.Number(uint64(len(chunks)))
	}
	codec.Integer(&out, &h.created)
	out.After(h.created, &h.created)
	out.After(h.created, &h.created)
	counters.Number(1)
	codec.Integer(&counters, &h.created)
	return errors.Join(err, txn.Set(partitionKey(headSection, 0), out.Out), txn.Set(format1CountersKey, counters.Out))
}

func TestAnOldStoresLongValuesAreUpgradedWhole(t *testing.T) {
	var said strings.Builder
	for n := 0; said.Len() < 5*valueLogFrom; n++ {
		fmt.Fprint(&said, "word", n, " ")
	}
	span := core.Span{
		TraceID: core.TraceID{1}, SpanID: core.SpanID{1}, StartTime: 1e18, EndTime: 1e18 + 1,
		Output: core.PayloadOf(core.NewPart(`"` + said.String() + `"`)), Correlation: core.Correlation{Project: "shop"},
	}
	stopped, killed := t.TempDir(), t.TempDir()
	records := filepath.Join(stopped, recordsDir)
	db := openAsFormat1(t, records)
	require.NoError(t, db.Update(func(txn *badger.Txn) error { return putFormat1Run(txn, &span) }))
	require.NoError(t, os.CopyFS(filepath.Join(killed, recordsDir), os.DirFS(records)))
	require.NoError(t, db.Close())

	for name, dir := range map[string]string{"in tables": stopped, "in the log": killed} {
		require.NoError(t, writeFormat(dir, 1))
		require.NoError(t, withStore(Options{Dir: dir}, func(s *Store) error {
			_, spans, err := s.Run(t.Context(), "shop", span.TraceID, core.Whole)
			require.NoError(t, err, name)
			require.Len(t, spans, 1, name)
			require.True(t, span.Output.JSON() == spans[0].Output.JSON(), name)
			return s.Check(t.Context())
		}), name)
	}
}
