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

const (
	// Every term leaves its last five bytes in a bucket.
	checkBytes = 5
	checkMask  = 1<<(8*checkBytes) - 1
	// filterIDBytes tells the one document of a flush that is no bucket.
	filterIDBytes = 14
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
	for number := range segment.Count() {
		isFilter := false
		err := segment.VisitStoredFields(number, func(field string, _ byte, value []byte, _ []uint64) bool {
			if field == "_id" {
				isFilter = len(value) == filterIDBytes
			} else if !isFilter {
				traces = appendBucket(traces, value)
			}
			return true
		})
		require.NoError(t, err)
	}
	return traces
}

func appendBucket(traces, bucket []byte) []byte {
	for len(bucket) > 0 {
		var check [8]byte
		copy(check[:], bucket[:checkBytes])
		traces = append(traces, trace(binary.LittleEndian.Uint64(check[:]))...)
		length, size := binary.Uvarint(bucket[checkBytes:])
		bucket = bucket[checkBytes+size+int(length):]
	}
	return traces
}
