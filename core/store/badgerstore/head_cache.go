package badgerstore

import (
	"sync/atomic"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/index"
)

// headCache keeps the stored heads that were last written or listed, since reading one from Badger
// means inflating a block. It takes at most 32 MB, and usually a third of that.
type headCache [2 * index.ShardSize]atomic.Pointer[cachedHead]

type cachedHead struct {
	number  uint32
	changed core.Time
	value   string
}

const longestCachedHead = 1 << 10

func (c *headCache) slot(number uint32) *atomic.Pointer[cachedHead] { return &c[int(number)%len(c)] }

func (c *headCache) keep(h *head, value []byte) {
	if len(value) <= longestCachedHead {
		c.slot(h.number).Store(&cachedHead{h.number, h.changed, string(value)})
	}
}

// cachedHead returns the stored head of a live partition, or "".
func (v *snapshot) cachedHead(number uint32) string {
	kept := v.store.heads.slot(number).Load()
	if kept == nil || kept.number != number || !v.isLive(number) || v.entry(number).changed() != kept.changed {
		return ""
	}
	return kept.value
}
