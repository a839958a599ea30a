package otlp

import (
	"sync"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/reuse"
)

// room is the memory that decoding needs, which passes from one request to the next.
type room struct {
	// spans and logs are the result's lists as they were decoded. In the pool they are zero throughout.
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

// Release lets another request use the memory of the result's batch, which it empties.
// It may be called once, or not at all.
func (r *Result) Release() {
	room := r.room
	r.room, r.Batch = nil, core.Batch{}
	items := max(cap(room.spans), cap(room.logs), cap(room.attrs.all), len(room.metadataKeys))
	if items > keptItems || max(cap(room.scratch), cap(room.arena)) > keptBytes {
		return
	}
	room.spans, room.logs = reuse.Emptied(room.spans), reuse.Emptied(room.logs)
	room.arena = room.arena[:0]
	// These would keep the request's body alive.
	room.attrs.forget()
	clear(room.metadataKeys)
	rooms.Put(room)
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
	return reuse.String(t.arena[start:])
}
