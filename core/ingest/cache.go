package ingest

import (
	"sync"
	"sync/atomic"

	"github.com/mcpd/mcpd/core"
)

// generationBytes is half of what the cache may hold: room for the history of some thousand open runs.
const generationBytes = 12 << 20

// pieceOverhead is about what a piece costs besides its text.
const pieceOverhead = 160

// piece is a stretch of a payload as sent, and the part that it becomes. It keeps no unredacted text.
type piece struct {
	sent   core.Digest
	length int
	// isJSON is false if what was sent had to be quoted.
	isJSON bool
	part   core.Part
	// mentions stand for the addresses that were masked in it.
	mentions []string
	// next is the piece that followed this one last time. An agent's history is usually the last
	// call's and a little more, so one hash can confirm the guess and nothing is parsed.
	next atomic.Pointer[piece]
}

// cache remembers what one set of rules made of recent pieces. When the young generation is full
// the old one is dropped, along with whatever has not been asked for since.
type cache struct {
	fingerprint string

	mu         sync.Mutex
	young, old map[core.Digest]*piece
	youngBytes int
}

func newCache(fingerprint string) *cache {
	return &cache{fingerprint: fingerprint, young: map[core.Digest]*piece{}, old: map[core.Digest]*piece{}}
}

func (c *cache) get(sent core.Digest) *piece {
	c.mu.Lock()
	defer c.mu.Unlock()
	p := c.young[sent]
	if p == nil {
		if p = c.old[sent]; p != nil {
			delete(c.old, sent)
			c.putLocked(p)
		}
	}
	return p
}

func (c *cache) put(pieces []*piece) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, p := range pieces {
		c.putLocked(p)
	}
}

func (c *cache) putLocked(p *piece) {
	if c.youngBytes >= generationBytes {
		for _, dropped := range c.old {
			dropped.next.Store(nil) // or a chain of guesses would keep dropped pieces alive
		}
		clear(c.old)
		c.young, c.old, c.youngBytes = c.old, c.young, 0
	}
	c.young[p.sent] = p
	c.youngBytes += len(p.part.JSON) + pieceOverhead + mentionBytes*len(p.mentions)
}
