// Package reuse saves the copies and allocations that ingest cannot afford.
package reuse

import "unsafe"

// String returns bytes as a string, without copying them. They must not change while it is in use.
func String(bytes []byte) string { return unsafe.String(unsafe.SliceData(bytes), len(bytes)) }

// Bytes lends a string to a function that only reads.
func Bytes(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }

// Emptied keeps a list's room, and nothing that its items refer to.
func Emptied[T any](list []T) []T {
	clear(list)
	return list[:0]
}
