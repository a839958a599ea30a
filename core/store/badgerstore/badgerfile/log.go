package badgerfile

import (
	"encoding/binary"
	"hash/crc32"
)

// A write-ahead log is a header, its entries, and zeros. An entry is two bytes of flags, the lengths of
// its key and its value, its expiry, the key, the value, and a CRC of all that.
const logHeaderBytes = 20

// ReadLog visits every sound entry of a write-ahead log. Badger stops at the first one that is not, so
// ReadLog also returns the lowest version that Badger would lose although an entry of it lies beyond,
// or zero if there is none. A crash can do that only to a version that was never acknowledged.
func ReadLog(log []byte, visit func(Entry)) (firstLost uint64) {
	isPastDamage := false
	for at := logHeaderBytes; at < len(log); {
		flags := log[at]
		length := 0
		var entry Entry
		if flags&^deletedBit == transactionBit || flags == endOfTransactionBit {
			entry, length = readLogEntry(log[at:])
		}
		if length == 0 {
			isPastDamage = true
			at++
			continue
		}
		if isPastDamage && firstLost == 0 {
			firstLost = entry.Version
		}
		if flags != endOfTransactionBit {
			visit(entry)
		}
		at += length
	}
	return firstLost
}

// readLogEntry returns a length of zero unless data starts with a sound entry.
func readLogEntry(data []byte) (entry Entry, length int) {
	if len(data) < 2 || data[1] != 0 {
		return entry, 0
	}
	at := 2
	var fields [3]uint64
	for i := range fields {
		field, size := binary.Uvarint(data[at:])
		if size <= 0 || field > uint64(len(data)) {
			return entry, 0
		}
		fields[i] = field
		at += size
	}
	keyEnd := at + int(fields[0])
	end := keyEnd + int(fields[1])
	if fields[0] <= versionBytes || fields[2] != 0 || end+crc32.Size > len(data) ||
		checksumOf(data[:end]) != uint64(binary.BigEndian.Uint32(data[end:])) {
		return entry, 0
	}
	return entryOf(data[at:keyEnd], data[keyEnd:end], data[0]), end + crc32.Size
}
