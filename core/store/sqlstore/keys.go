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

// spanKey is the same for a span's id.
func spanKey(id core.SpanID) string { return string(id[:]) }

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

// keyAt splits a core.Position's ID, so that comparing keys is comparing those.
func keyAt(t *Table, id string) Key {
	if t == Audit {
		return Key{ID: id}
	}
	trace, rest := cutHex(id, len(core.TraceID{}))
	if t == Spans {
		span, more := cutHex(rest, len(core.SpanID{}))
		rest = span + more
	}
	return Key{trace, rest}
}

// cutHex decodes the id of so many bytes that a text begins with. Without a whole one, the key stands
// before or after all the ids that begin as the text does.
func cutHex(text string, size int) (key, rest string) {
	digits := text[:min(len(text), hex.EncodedLen(size))]
	id, err := hex.DecodeString(digits)
	if err != nil && digits[hex.EncodedLen(len(id))] > 'f' {
		return string(id) + strings.Repeat("\xff", size+1), ""
	}
	return string(id), text[len(digits):]
}
