package badgerstore

import (
	"sync"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/reuse"
	"github.com/mcpd/mcpd/core/store/badgerstore/chunkfile"
	"github.com/mcpd/mcpd/core/store/codec"
	"github.com/mcpd/mcpd/index"
)

const (
	cachedHeads       = 2 * index.ShardSize
	cachedHeadBytes   = 8 << 20
	longestCachedHead = 2 << 10
)

// headCache keeps the stored heads that were last written or listed, since reading one from Badger
// means inflating a block. They lie in a ring of bytes, in which each new one overwrites the oldest.
// The garbage collector has nothing to follow there.
//
// A head that the writer gave it is followed by the addresses of its chunks, so opening a recent run asks
// Badger nothing.
type headCache struct {
	mu    sync.RWMutex
	slots [cachedHeads]cachedHead
	ring  []byte
	// end counts the bytes that the ring has ever advanced by.
	end uint64
}

type cachedHead struct {
	number                  uint32
	headBytes, addressBytes uint16
	changed                 core.Time
	// start is what headCache.end was when the head was written.
	start uint64
}

// addressList has the keys of some of one partition's chunks, without their stripe, and the values of those keys.
type addressList []byte

const longestAddressList = 512

func (l *addressList) add(key, value []byte) {
	if len(*l) < longestAddressList {
		*l = appendText(*l, reuse.String(key[stripeKeyBytes:]), reuse.String(value))
	}
}

func (c *headCache) keep(h *head, value []byte, addresses addressList) {
	if len(value) > longestCachedHead {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ring == nil {
		c.ring = make([]byte, cachedHeadBytes)
	}
	length := uint64(len(value) + len(addresses))
	if left := cachedHeadBytes - c.end%cachedHeadBytes; left < length {
		c.end += left
	}
	room := c.ring[c.end%cachedHeadBytes:]
	copy(room[copy(room, value):], addresses)
	c.slots[h.number%cachedHeads] = cachedHead{h.number, uint16(len(value)), uint16(len(addresses)), h.changed, c.end}
	c.end += length
}

// findLocked returns what is kept of a partition, which is nothing if it has been written over.
func (c *headCache) findLocked(number uint32) (value []byte, addresses addressList, changed core.Time) {
	kept := &c.slots[number%cachedHeads]
	if kept.headBytes == 0 || kept.number != number || c.end-kept.start > cachedHeadBytes {
		return nil, nil, 0
	}
	both := c.ring[kept.start%cachedHeadBytes:][:kept.headBytes+kept.addressBytes]
	return both[:kept.headBytes], both[kept.headBytes:], kept.changed
}

// get returns a partition's head as one commit wrote it, or "".
func (c *headCache) get(number uint32, changed core.Time) string {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if value, _, keptAt := c.findLocked(number); keptAt == changed {
		return string(value)
	}
	return ""
}

// address returns where a chunk was filed.
func (c *headCache) address(key []byte) (_ chunkfile.Address, isKnown bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	_, addresses, _ := c.findLocked(partitionOfKey(key))
	for list := codec.Reader(reuse.String(addresses)); list.In != ""; {
		var keyEnd, value string
		if codec.Text(list, &keyEnd, &value); keyEnd == string(key[stripeKeyBytes:]) {
			return addressOf(reuse.Bytes(value))
		}
	}
	return chunkfile.Address{}, false
}

// cachedHead returns the stored head of a live partition, or "".
func (v *snapshot) cachedHead(number uint32) string {
	if !v.isLive(number) {
		return ""
	}
	return v.store.heads.get(number, v.entry(number).changed())
}
