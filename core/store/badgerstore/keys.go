package badgerstore

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/mcpd/mcpd/core"
)

// The first byte of every key. docs/storage-format.md describes the values.
const (
	// partitionPrefix has whatever a sender said, by partition, so that dropping a few prefixes erases it.
	// It sorts first, so that the newest partitions lie next to the few other keys that keep changing.
	partitionPrefix = 'F'
	auditPrefix     = 'a'
	bodyPrefix      = 'b'
	documentPrefix  = 'c'
	deletionPrefix  = 'e'
	garbagePrefix   = 'g'
	tombstonePrefix = 'd'
	ingestKeyPrefix = 'i'
	statePrefix     = 'k'
	untracedPrefix  = 'l'
	metaPrefix      = 'm'
)

var (
	countersKey  = []byte{metaPrefix, 'c'}
	lastPurgeKey = []byte{metaPrefix, 'p'}
)

// stream is one of a partition's append-only byte sequences, stored in numbered chunks.
type stream uint8

// A signal's stream has the signal's number.
const (
	spanStream     = stream(core.SignalSpan)
	logStream      = stream(core.SignalLog)
	pointStream    = stream(core.SignalMetric)
	scoreStream    = stream(core.SignalScore)
	feedbackStream = stream(core.SignalFeedback)
	facetStream    = stream(core.SignalFacets)
	textStream     = stream(iota)
	// headStream holds heads that are too long for one value.
	headStream
	streamCount
)

// A section is the heads, or one stream, of a shelf's partitions.
const (
	headSection    = 'H'
	streamSections = "SLMRFXTO"
	allSections    = string(headSection) + streamSections
)

// recordStreams hold everything but spans.
var recordStreams = [...]stream{logStream, pointStream, scoreStream, feedbackStream, facetStream}

// chunkBytes keeps every value out of Badger's value log, from which nothing can be erased for certain.
const chunkBytes = 256 << 10

// Partitions lie on shelves of 256. Within a shelf, keys go by section, so that like compresses with like
// and a page of rows is in a block or two. Between shelves they go by age, so that a compaction
// rewrites only the newest.
const (
	shelfSize     = 256
	shelfKeyBytes = 4
)

func shelfKey(number uint32) []byte {
	return append(make([]byte, 0, 10), partitionPrefix, byte(number>>24), byte(number>>16), byte(number>>8))
}

func partitionKey(section byte, number uint32) []byte {
	return append(shelfKey(number), section, byte(number))
}

func sectionOfKey(key []byte) byte { return key[shelfKeyBytes] }

func partitionOfKey(key []byte) uint32 {
	return binary.BigEndian.Uint32(key)<<8 | uint32(key[shelfKeyBytes+1])
}

func chunkKey(s stream, number, chunk uint32) []byte {
	return binary.BigEndian.AppendUint32(partitionKey(streamSections[s], number), chunk)
}

func tombstoneKey(number uint32) []byte {
	return binary.BigEndian.AppendUint32([]byte{tombstonePrefix}, number)
}

// hashedKey makes a short key that does not show its parts.
func hashedKey(prefix byte, parts ...string) []byte {
	var text []byte
	for _, part := range parts {
		text = append(binary.AppendUvarint(text, uint64(len(part))), part...)
	}
	sum := sha256.Sum256(text)
	return append([]byte{prefix}, sum[:hashedKeyBytes-1]...)
}

const hashedKeyBytes = 17

func untracedKey(r *record) []byte {
	return hashedKey(untracedPrefix, r.Project, streamSections[r.Signal:r.Signal+1], r.ID)
}
