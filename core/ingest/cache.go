package ingest

import (
	"sync"
	"sync/atomic"

	"github.com/mcpd/mcpd/core"
)

const (
	// keptBytes is what the kept pieces may take: the history of about a thousand open runs.
	keptBytes = 12 << 20
	// pieceOverhead is about what a piece costs besides its text.
	pieceOverhead = 144
	cacheSlots    = 1 << 16
	// comparedFrom is the length from which comparing with a kept text, which is seldom in the
	// processor's cache, is faster than hashing.
	comparedFrom = 2 << 10
)

// piece is a stretch of a payload as sent, and the part that it becomes.
type piece struct {
	sent   core.Digest
	length int32
	// isJSON is false if what was sent had to be quoted.
	isJSON bool
	// isVerbatim says that the part is byte for byte what was sent.
	isVerbatim bool
	// isFresh says that the rules have yet to see it. No other job may reach it until they have.
	isFresh bool
	// follows is the piece before a fresh one that continues a known history, and so will come again.
	follows *piece
	part    core.Part
	// alone is the parts of a payload that is this piece and no more.
	alone [1]*core.Part
	// mentions stand for the addresses that were masked in it.
	mentions []string
	// next is the piece that followed this one last time. An agent's history is usually the last
	// call's and a little more, so one comparison can confirm the guess and nothing is parsed.
	next atomic.Pointer[piece]
}

// opens reports whether text starts with the piece as it was sent.
func (p *piece) opens(text string) bool {
	switch {
	case int(p.length) > len(text):
		return false
	case p.isVerbatim && p.length >= comparedFrom:
		return text[:p.length] == p.part.JSON
	}
	return core.DigestOf(text[:p.length]) == p.sent
}

// settle gives the piece the text that is to be stored.
func (p *piece) settle(redacted string) {
	p.isFresh = false
	p.isVerbatim = p.isVerbatim && redacted == p.part.JSON
	p.part = core.Part{JSON: redacted, Digest: p.sent}
	if !p.isVerbatim {
		p.part.Digest = core.DigestOf(redacted)
	}
	p.follows = nil
}

func (p *piece) size() int { return len(p.part.JSON) + pieceOverhead + mentionBytes*len(p.mentions) }

// cache remembers what one set of rules made of recent pieces.
//
// Most pieces are clean, and many never come again. Of those it notes only the digest, which is
// enough to spare the rules. A piece is kept whole if it has come twice, continues a known history, or
// was changed by the rules. Each digest has one slot, which it holds until another takes it.
type cache struct {
	fingerprint string
	// opening stands before the first piece of every payload.
	opening piece

	mu    sync.Mutex
	slots [cacheSlots]slot
	bytes int
	// hand is the next slot to lose its kept piece when room is needed.
	hand int
}

// slot stands for a clean piece if it has a digest and keeps nothing.
type slot struct {
	sent core.Digest
	kept *piece
}

// get returns the piece if it is kept, and otherwise whether it is known to be clean.
func (c *cache) get(sent core.Digest) (kept *piece, isClean bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if s := &c.slots[sent[0]%cacheSlots]; s.sent == sent {
		return s.kept, s.kept == nil
	}
	return nil, false
}

func (c *cache) noteClean(pieces []*piece) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, p := range pieces {
		if s := &c.slots[p.sent[0]%cacheSlots]; s.sent != p.sent {
			c.dropLocked(s)
			s.sent = p.sent
		}
	}
}

func (c *cache) keep(p *piece) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.bytes > keptBytes {
		c.dropLocked(&c.slots[c.hand])
		c.hand = (c.hand + 1) % cacheSlots
	}
	s := &c.slots[p.sent[0]%cacheSlots]
	c.dropLocked(s)
	*s = slot{p.sent, p}
	c.bytes += p.size()
}

// dropLocked forgets the piece that a slot keeps, if there is one.
func (c *cache) dropLocked(s *slot) {
	if s.kept == nil {
		return
	}
	s.kept.next.Store(nil) // or a chain of guesses would keep dropped pieces alive
	c.bytes -= s.kept.size()
	*s = slot{}
}
