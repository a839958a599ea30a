package conventions

import "strings"

// Reader is a Table for one goroutine, which remembers the keys that it has met.
type Reader struct {
	table *Table
	known map[string]*knownKey
	// last is the key that was read last.
	last *knownKey
}

// knownKey also remembers the key that followed it. Senders write their keys in the same order
// every time, so one comparison mostly takes the place of a search.
type knownKey struct {
	key  string
	next *knownKey
	Meaning
}

// Keys that are made of ids or of text must not fill the memory.
const rememberedKeys, rememberedKeyBytes = 8192, 200

// Reader returns a reader, which should be released after use.
func (t *Table) Reader() *Reader {
	if r, ok := t.readers.Get().(*Reader); ok {
		return r
	}
	return &Reader{table: t, known: map[string]*knownKey{}, last: &knownKey{}}
}

// Release lets the next request profit from what the reader remembers.
func (r *Reader) Release() { r.table.readers.Put(r) }

// Meaning never returns nil.
func (r *Reader) Meaning(key string) *Meaning {
	found := r.last.next
	if found == nil || found.key != key {
		if len(key) > rememberedKeyBytes {
			return &r.table.read(key).Meaning
		}
		found = r.find(key)
		r.last.next = found
	}
	r.last = found
	return &found.Meaning
}

func (r *Reader) find(key string) *knownKey {
	if found := r.known[key]; found != nil {
		return found
	}
	if len(r.known) == rememberedKeys {
		clear(r.known)
	}
	found := r.table.read(strings.Clone(key))
	r.known[found.key] = found
	return found
}

func (t *Table) read(key string) *knownKey {
	m := t.Own[key].meaning
	if m == nil {
		m = MeaningOf(key)
	}
	found := &knownKey{key: key, Meaning: *m}
	found.IsBare = !strings.ContainsFunc(key, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' })
	return found
}
