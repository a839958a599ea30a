package sqlstore

import (
	"sync"
	"time"

	"github.com/mcpd/mcpd/core"
)

// backlog has the entries that this server appended and has not yet seen taken. It keeps their
// contents, which share their text with each other, so that applying them reads no bodies. Only the
// inbox says what waits: an entry that is missing here is read from there.
type backlog struct {
	mu      sync.Mutex
	entries map[ownEntry]*backlogged
	weight  int64
	// shrunk is closed, and made anew, whenever an entry leaves.
	shrunk chan struct{}
}

// ownEntry names an entry of this server, whose clock never repeats itself.
type ownEntry struct {
	Lane
	server string
	sentAt core.Time
}

func (e *Entry) own() ownEntry { return ownEntry{e.Lane, e.Server, e.SentAt} }

type backlogged struct {
	content *content
	weight  int64
	// storedAt is zero until the database has acknowledged it.
	storedAt time.Time
}

func newBacklog() *backlog {
	return &backlog{entries: map[ownEntry]*backlogged{}, shrunk: make(chan struct{})}
}

func (b *backlog) add(entry *Entry, content *content) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.entries[entry.own()] = &backlogged{content: content, weight: entry.Weight}
	b.weight += entry.Weight
}

func (b *backlog) markStored(entries []Entry) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for i := range entries {
		if known := b.entries[entries[i].own()]; known != nil {
			known.storedAt = time.Now()
		}
	}
}

// contentsOf returns the contents that it has of one lane's entries, by their ids.
func (b *backlog) contentsOf(entries []Entry) map[string]*content {
	b.mu.Lock()
	defer b.mu.Unlock()
	contents := map[string]*content{}
	for i := range entries {
		if known := b.entries[entries[i].own()]; known != nil {
			contents[entries[i].ID] = known.content
		}
	}
	return contents
}

func (b *backlog) remove(entries []Entry) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for i := range entries {
		b.drop(entries[i].own())
	}
}

func (b *backlog) drop(name ownEntry) {
	if known := b.entries[name]; known != nil {
		b.weight -= known.weight
		close(b.shrunk)
		b.shrunk = make(chan struct{})
		delete(b.entries, name)
	}
}

// keepOnly drops what other servers have taken: the entries that were stored before the inbox was
// asked, and were not in it.
func (b *backlog) keepOnly(waiting []Entry, asked time.Time) {
	isWaiting := map[ownEntry]bool{}
	for i := range waiting {
		isWaiting[waiting[i].own()] = true
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for name, known := range b.entries {
		if !isWaiting[name] && !known.storedAt.IsZero() && known.storedAt.Before(asked) {
			b.drop(name)
		}
	}
}

// watch returns the weight, and a channel that is closed once that has fallen.
func (b *backlog) watch() (weight int64, shrunk <-chan struct{}) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.weight, b.shrunk
}
