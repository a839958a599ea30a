// Package coretest holds what tests of any package need: ids by small numbers, and this machine's tools.
package coretest

import (
	"encoding/binary"

	"github.com/mcpd/mcpd/core"
)

// TraceID returns the id that reads as n in hexadecimal, so ids sort as their numbers do. Zero is no id.
func TraceID(n int) (id core.TraceID) {
	binary.BigEndian.PutUint64(id[8:], uint64(n))
	return id
}

// SpanID is TraceID for a span.
func SpanID(n int) (id core.SpanID) {
	binary.BigEndian.PutUint64(id[:], uint64(n))
	return id
}

// TraceNumber undoes TraceID.
func TraceNumber(id core.TraceID) int { return int(binary.BigEndian.Uint64(id[8:])) }

// SpanNumber undoes SpanID.
func SpanNumber(id core.SpanID) int { return int(binary.BigEndian.Uint64(id[:])) }
