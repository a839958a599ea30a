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
	tombstonePrefix = 'd'
	deletionPrefix  = 'e'
	garbagePrefix   = 'g'
	auditHourPrefix = 'h'
	ingestKeyPrefix = 'i'
	statePrefix     = 'k'
	untracedPrefix  = 'l'
	lastPurgePrefix = 'p'
	throwawayPrefix = 'y'
	ledgerPrefix    = 'z'
)

var (
	// Resident keys are few and small, and are read from memory.
	residentPrefixes = []byte{
		documentPrefix, tombstonePrefix, deletionPrefix, garbagePrefix, auditHourPrefix, statePrefix,
		lastPurgePrefix,
	}
	// Lookup keys are too many for that, and the writer asks Badger whether one is there.
	lookupPrefixes = []byte{auditPrefix, ingestKeyPrefix, untracedPrefix}

	lastPurgeKey = []byte{lastPurgePrefix}
	ledgerKey    = []byte{ledgerPrefix}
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
	// labelStream holds most of the labels of a run that has many.
	labelStream
	streamCount
)

// recordStreams hold every signal but spans.
var recordStreams = [...]stream{logStream, pointStream, scoreStream, feedbackStream, facetStream}

// A section is the heads, or one stream, of a stripe's partitions.
const (
	headSection    = 'H'
	streamSections = "SLMRFXTOW"
	allSections    = string(headSection) + streamSections
)

// Partitions lie in stripes of 256. Within a stripe, keys go by section, so that like compresses with
// like and a page of rows is in a few blocks. Between stripes they go by age, so that a compaction
// rewrites only the newest.
const (
	stripeSize     = 256
	stripeKeyBytes = 4
	chunkKeyBytes  = 10
)

func stripeKey(number uint32) []byte {
	return append(make([]byte, 0, chunkKeyBytes), partitionPrefix, byte(number>>24), byte(number>>16), byte(number>>8))
}

func partitionKey(section byte, number uint32) []byte {
	return append(stripeKey(number), section, byte(number))
}

func sectionOfKey(key []byte) byte { return key[stripeKeyBytes] }

func partitionOfKey(key []byte) uint32 {
	return binary.BigEndian.Uint32(key)<<8 | uint32(key[stripeKeyBytes+1])
}

func chunkKey(s stream, number, chunk uint32) []byte {
	return binary.BigEndian.AppendUint32(partitionKey(streamSections[s], number), chunk)
}

// tombstoneKey marks a partition as removed and not yet purged.
func tombstoneKey(number uint32) []byte {
	return binary.BigEndian.AppendUint32([]byte{tombstonePrefix}, number)
}

// garbageKey marks the keys with a prefix as removed and not yet purged.
func garbageKey(prefix []byte) []byte { return append([]byte{garbagePrefix}, prefix...) }

func isRemovalKey(key []byte) bool { return key[0] == tombstonePrefix || key[0] == garbagePrefix }

const hashedKeyBytes = 17

// hashedKey makes a short key that does not show its parts.
func hashedKey(prefix byte, parts ...string) []byte {
	var text []byte
	for _, part := range parts {
		text = append(binary.AppendUvarint(text, uint64(len(part))), part...)
	}
	sum := sha256.Sum256(text)
	return append([]byte{prefix}, sum[:hashedKeyBytes-1]...)
}

// untracedKey leads from a record that names no trace to its partition.
func untracedKey(r core.Ref) []byte {
	return hashedKey(untracedPrefix, r.Project, streamSections[r.Signal:r.Signal+1], r.ID)
}
