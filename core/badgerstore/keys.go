package badgerstore

import (
	"crypto/sha256"
	"encoding/binary"
)

// The first byte of every key. docs/storage-format.md describes the values.
// Whatever a sender said lies under a folder's number, so that dropping a few prefixes erases it.
const (
	auditPrefix     = 'a'
	deadPrefix      = 'd'
	ingestKeyPrefix = 'i'
	statePrefix     = 'k'
	loosePrefix     = 'l'
	metaPrefix      = 'm'
	// A folder's head and streams have upper-case prefixes.
	headPrefix = 'H'
)

var (
	countersKey  = []byte{metaPrefix, 'c'}
	lastPurgeKey = []byte{metaPrefix, 'p'}
)

// stream is one of a folder's append-only byte sequences, stored in numbered pieces.
type stream uint8

const (
	spanStream stream = iota
	textStream
	logStream
	pointStream
	scoreStream
	feedbackStream
	facetStream
	// headStream holds heads that are too long for one value.
	headStream
	streamCount
)

// streamPrefixes has each stream's first key byte.
const streamPrefixes = "STLMRFXO"

// folderPrefixes has every first byte that is followed by a folder's number and holds senders' data.
const folderPrefixes = string(headPrefix) + streamPrefixes

// recordStreams hold everything but spans.
var recordStreams = [...]stream{logStream, pointStream, scoreStream, feedbackStream, facetStream}

// changesRow reports whether a record stream's contents show in the run's row.
func (s stream) changesRow() bool { return s != logStream && s != pointStream }

// pieceBytes keeps every value out of Badger's value log, from which nothing can be erased for certain.
const pieceBytes = 256 << 10

func folderKey(prefix byte, number uint32) []byte {
	return binary.BigEndian.AppendUint32(append(make([]byte, 0, 9), prefix), number)
}

func folderOfKey(key []byte) uint32 { return binary.BigEndian.Uint32(key[1:]) }

func pieceKey(s stream, number, piece uint32) []byte {
	return binary.BigEndian.AppendUint32(folderKey(streamPrefixes[s], number), piece)
}

// hashedKey makes a short key that does not show its parts.
func hashedKey(prefix byte, parts ...string) []byte {
	var text []byte
	for _, part := range parts {
		text = append(binary.AppendUvarint(text, uint64(len(part))), part...)
	}
	sum := sha256.Sum256(text)
	return append([]byte{prefix}, sum[:16]...)
}

func looseKey(r *record) []byte {
	return hashedKey(loosePrefix, r.project, streamPrefixes[r.stream:r.stream+1], r.id)
}
