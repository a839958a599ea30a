// Package badgertest looks into a data folder as someone with its files could, for tests of erasure.
package badgertest

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core/store/badgerstore/badgerfile"
	"github.com/mcpd/mcpd/index/indextest"
)

// Remains returns, by path, what can be had from a data folder without the store's help: each file's
// bytes, every version of every key in Badger's tables and logs and every filed chunk, inflated, and
// every term in Bleve's segments.
func Remains(t *testing.T, dir string) map[string][]byte {
	t.Helper()
	found := map[string][]byte{}
	require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		var content []byte
		if err == nil && !entry.IsDir() {
			content, err = os.ReadFile(path)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil // a running store has just removed it
		}
		found[path] = decode(t, filepath.Ext(path), content)
		return err
	}))
	return found
}

func decode(t *testing.T, kind string, content []byte) (decoded []byte) {
	keep := func(entry badgerfile.Entry) {
		decoded = append(append(decoded, entry.Key...), entry.Value...)
		if len(entry.Value) > 0 {
			// A value that is not a compressed chunk gives nothing.
			inflated, _ := zstd.DecodeTo(nil, entry.Value[1:])
			decoded = append(decoded, inflated...)
		}
	}
	switch kind {
	case ".sst":
		badgerfile.ReadTable(content, keep)
	case ".mem":
		badgerfile.ReadLog(content, keep)
	case ".chunks":
		decoded = inflateEach(content)
	case ".zap":
		decoded = indextest.Decode(t, content)
	}
	return append(decoded, bytes.TrimRight(content, "\x00")...)
}

// inflateEach inflates the zstd frames in some bytes, whatever lies between them, and the frames inside those.
func inflateEach(content []byte) (inflated []byte) {
	const longestFrame = 64 << 10
	for at := range content {
		if bytes.HasPrefix(content[at:], []byte{0x28, 0xB5, 0x2F, 0xFD}) {
			frames, _ := zstd.DecodeTo(nil, content[at:min(at+longestFrame, len(content))]) // up to the first non-frame
			inflated = append(append(inflated, frames...), inflateEach(frames)...)
		}
	}
	return inflated
}
