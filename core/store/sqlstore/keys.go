package sqlstore

import (
	"encoding/hex"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/reuse"
)

// Key names a row within its table and project.
type Key struct{ Trace, ID string }

// traceKey is what the trace column holds: the id's own bytes.
func traceKey(id core.TraceID) string { return string(id[:]) }

// noTrace holds a project's records that name no trace. Schema 1 had its keys in hexadecimal.
var noTrace, formerNoTrace = traceKey(core.TraceID{}), core.TraceID{}.String()

// traceKey is for the code that reads either schema.
func (v *view) traceKey(id core.TraceID) string {
	if v.isFormer {
		return id.String()
	}
	return traceKey(id)
}

// traceID reads the trace column of either schema. It is zero if that is no trace id.
func traceID(key string) (id core.TraceID) {
	if len(key) == len(id) {
		return core.TraceID(reuse.Bytes(key))
	}
	if id.UnmarshalText([]byte(key)) != nil {
		return core.TraceID{}
	}
	return id
}

// keyAt splits a core.Position's ID, so that comparing keys is comparing those. One that does not
// begin with a whole trace id stands before or after all the rows that begin as it does.
func keyAt(t *Table, id string) Key {
	if t == Audit {
		return Key{ID: id}
	}
	digits := id[:min(len(id), hex.EncodedLen(len(noTrace)))]
	trace, err := hex.DecodeString(digits)
	if err != nil && digits[hex.EncodedLen(len(trace))] > 'f' {
		return Key{Trace: string(trace) + strings.Repeat("\xff", len(noTrace)+1)}
	}
	return Key{string(trace), id[len(digits):]}
}
