package badgerstore

import (
	"sync"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/index"
)

const (
	cachedHeads       = 2 * index.ShardSize
	cachedHeadBytes   = 12 << 20
	longestCachedHead = 2 << 10
)

// headCache keeps the stored heads that were last written or listed, since reading one from Badger
// means inflating a block. They lie in a ring of bytes, in which each new one overwrites the oldest.
// The garbage collector has nothing to follow there.
type headCache struct {
	mu    sync.RWMutex
	slots [cachedHeads]cachedHead
	ring  []byte
	// end counts the bytes that the ring has ever advanced by.
	end uint64
}

type cachedHead struct {
	number, length uint32
	changed        core.Time
	// start is what headCache.end was when the head was written.
	start uint64
}

func (c *headCache) keep(h *head, value []byte) {
	if len(value) > longestCachedHead {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ring == nil {
		c.ring = make([]byte, cachedHeadBytes)
	}
	if left := cachedHeadBytes - c.end%cachedHeadBytes; left < uint64(len(value)) {
		c.end += left
	}
	copy(c.ring[c.end%cachedHeadBytes:], value)
	c.slots[h.number%cachedHeads] = cachedHead{h.number, uint32(len(value)), h.changed, c.end}
	c.end += uint64(len(value))
}

// get returns a partition's head as one commit wrote it, or "".
func (c *headCache) get(number uint32, changed core.Time) string {
	c.mu.RLock()
	defer c.mu.RUnlock()
	kept := &c.slots[number%cachedHeads]
	if kept.number != number || kept.changed != changed || c.end-kept.start > cachedHeadBytes {
		return ""
	}
	return string(c.ring[kept.start%cachedHeadBytes:][:kept.length])
}

// cachedHead returns the stored head of a live partition, or "".
func (v *snapshot) cachedHead(number uint32) string {
	if !v.isLive(number) {
		return ""
	}
	return v.store.heads.get(number, v.entry(number).changed())
}
