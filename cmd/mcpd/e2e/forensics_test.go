package e2e_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/dgraph-io/badger/v4/options"
	"github.com/dgraph-io/badger/v4/table"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/index/indextest"
)

// remains is what can be had from a data folder without the store's help: each file's bytes, every
// version of every key in Badger's compressed tables, and every term in Bleve's segments.
type remains map[string][]byte

func decodeFolder(t *testing.T, dir string) remains {
	t.Helper()
	found := remains{}
	require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		var content []byte
		if err == nil && !entry.IsDir() {
			content, err = os.ReadFile(path)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil // a running server has just removed it
		}
		found[path] = content
		switch filepath.Ext(path) {
		case ".sst":
			found[path] = slices.Concat(content, decodeTable(t, content))
		case ".zap":
			found[path] = slices.Concat(content, indextest.Decode(t, content))
		}
		return err
	}))
	return found
}

func decodeTable(t *testing.T, content []byte) (decoded []byte) {
	sorted, err := table.OpenInMemoryTable(content, 1, &table.Options{Compression: options.ZSTD, BlockSize: 64 << 10})
	require.NoError(t, err)
	entries := sorted.NewIterator(table.NOCACHE)
	for entries.Rewind(); entries.Valid(); entries.Next() {
		decoded = append(append(decoded, entries.Key()...), entries.Value().Value...)
	}
	require.NoError(t, entries.Close())
	require.NotEmpty(t, decoded)
	return decoded
}

// holding lists the kinds of file in which a text lies. To be seen in the index, it is one word in
// lower case.
func (r remains) holding(text string) (kinds []string) {
	for path, content := range r {
		if bytes.Contains(content, []byte(text)) || bytes.Contains(content, []byte(indextest.Trace(text))) {
			kinds = append(kinds, filepath.Ext(path))
		}
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}
