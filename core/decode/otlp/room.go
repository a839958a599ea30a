package otlp

import (
	"sync"

	"github.com/mcpd/mcpd/core"
)

// room is the memory that decoding needs, which passes from one request to the next.
type room struct {
	// spans and logs are zero throughout, past their length too.
	spans []core.Span
	logs  []core.LogRecord
	attrs attributes
	texts
	// metadataKeys has the names in the metadata of the span that is being read.
	metadataKeys map[string]bool
}

var rooms = sync.Pool{New: func() any {
	r := &room{metadataKeys: map[string]bool{}}
	r.attrs.texts = &r.texts
	return r
}}

// What an unusually large request needed is not kept.
const (
	keptItems = 2048
	keptBytes = 1 << 20
)

// Release lets another request use the memory of the result's batch, which it empties. To call it is optional.
func (r *Result) Release() {
	room, batch := r.room, r.Batch
	r.room, r.Batch = nil, core.Batch{}
	items := max(cap(batch.Spans), cap(batch.Logs), cap(room.attrs.all), len(room.metadataKeys))
	if items > keptItems || max(cap(room.scratch), cap(room.arena)) > keptBytes {
		return
	}
	room.spans, room.logs = larger(room.spans, batch.Spans), larger(room.logs, batch.Logs)
	room.arena = room.arena[:0]
	// These would keep the request's body alive.
	room.attrs.forget()
	clear(room.metadataKeys)
	rooms.Put(room)
}

// withRoomFor returns an empty list that holds count records without growing.
func withRoomFor[R any](spare []R, count int) []R {
	if cap(spare) >= count {
		return spare
	}
	return make([]R, 0, count)
}

// larger empties a list that was used, and returns it unless the spare one has more room.
func larger[R any](spare, used []R) []R {
	clear(used)
	if cap(spare) > cap(used) {
		return spare
	}
	return used[:0]
}

// texts holds what the decoder writes itself. A text is built on scratch, one at a time, and then kept in arena.
type texts struct{ scratch, arena []byte }

// keep returns a copy of text that lasts until the result is released.
func (t *texts) keep(text []byte) string {
	t.scratch = text[:0]
	if cap(t.arena)-len(t.arena) < len(text) {
		size := min(2*cap(t.arena)+512, keptBytes)
		t.arena = make([]byte, 0, max(len(text), size))
	}
	start := len(t.arena)
	t.arena = append(t.arena, text...)
	return alias(t.arena[start:])
}
