// Package indextest reads what the index leaves on disk without the index's help, for the tests
// which prove that a word is not there.
package indextest

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	zap "github.com/blevesearch/zapx/v17"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/index"
)

// Every term leaves at least its last five bytes: in a key of the dictionary, or in a bucket.
const (
	checkBytes = 5
	checkMask  = 1<<(8*checkBytes) - 1
)

// Trace is how Decode shows a word, given in lower case.
func Trace(word string) string { return trace(uint64(index.TermOf([]byte(word)))) }

func trace(hash uint64) string { return fmt.Sprintf("<term %012x>", hash&checkMask) }

// Decode returns the Trace of every term in the content of one of Bleve's segment files.
func Decode(t testing.TB, content []byte) (traces []byte) {
	path := filepath.Join(t.TempDir(), "copy.zap")
	require.NoError(t, os.WriteFile(path, content, 0o600))
	segment, err := new(zap.ZapPlugin).Open(path)
	require.NoError(t, err)
	defer func() { require.NoError(t, segment.Close()) }()
	dictionary, err := segment.Dictionary("t")
	require.NoError(t, err)
	for entries := dictionary.AutomatonIterator(nil, nil, nil); ; {
		entry, err := entries.Next()
		require.NoError(t, err)
		if entry == nil {
			return traces
		}
		if len(entry.Term) == 8 {
			traces = append(traces, trace(binary.BigEndian.Uint64([]byte(entry.Term)))...)
			continue
		}
		list, err := dictionary.PostingsList([]byte(entry.Term), nil, nil)
		require.NoError(t, err)
		for postings := list.Iterator(true, true, true, nil); ; {
			posting, err := postings.Next()
			require.NoError(t, err)
			if posting == nil {
				break
			}
			traces = appendBucket(traces, posting.Locations()[0].ArrayPositions())
		}
	}
}

func appendBucket(traces []byte, positions []uint64) []byte {
	var bucket []byte
	for _, position := range positions {
		bucket = append(bucket, binary.LittleEndian.AppendUint64(nil, position)[:7]...)
	}
	for len(bucket) > checkBytes {
		var check [8]byte
		copy(check[:], bucket[:checkBytes])
		traces = append(traces, trace(binary.LittleEndian.Uint64(check[:]))...)
		length, size := binary.Uvarint(bucket[checkBytes:])
		bucket = bucket[checkBytes+size+int(length):]
	}
	return traces
}
