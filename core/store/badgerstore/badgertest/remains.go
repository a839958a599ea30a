// Package badgertest looks into a data folder as someone with its files could, for tests of erasure.
package badgertest

import (
	"bytes"
	"encoding/binary"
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
	keep := func(entry badgerfile.Entry) { decoded = append(append(decoded, entry.Key...), entry.Value...) }
	switch kind {
	case ".sst":
		badgerfile.ReadTable(content, keep)
	case ".mem":
		badgerfile.ReadLog(content, keep)
	case ".chunks":
		decoded = inflatePages(t, content)
	case ".zap":
		decoded = indextest.Decode(t, content)
	}
	return append(decoded, bytes.TrimRight(content, "\x00")...)
}

// inflatePages inflates the zstd frames in a chunk file, whatever lies between them.
func inflatePages(t *testing.T, content []byte) (inflated []byte) {
	const dictionaryLengthAt, dictionaryAt = 16, 32
	if len(content) < dictionaryAt {
		return nil // it is a draft
	}
	length := min(int(binary.LittleEndian.Uint32(content[dictionaryLengthAt:])), len(content)-dictionaryAt)
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderDictRaw(1, content[dictionaryAt:][:length]))
	require.NoError(t, err)
	defer decoder.Close()
	for at := range content {
		if bytes.HasPrefix(content[at:], []byte{0x28, 0xB5, 0x2F, 0xFD}) {
			var header zstd.Header
			_ = header.Decode(content[at:])
			// No frame is much longer than its content. What follows it ends in an error.
			end := min(uint64(at)+header.FrameContentSize+1<<10, uint64(len(content)))
			frames, _ := decoder.DecodeAll(content[at:end], nil)
			inflated = append(inflated, frames...)
		}
	}
	return inflated
}
