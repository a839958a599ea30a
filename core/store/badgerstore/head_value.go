package badgerstore

import (
	"github.com/cespare/xxhash/v2"

	"github.com/mcpd/mcpd/core/reuse"
	"github.com/mcpd/mcpd/core/store/codec"
)

// The value under a head's key is the head, then its tail: the end of the span stream, which is not yet
// worth a chunk. So a small run that comes alone is one key, and a step that comes alone adds none.
//
// A head that is longer than longestValue lies in the head stream, and the value says where. Those chunks
// are used again, so it also has their hash.

// A tail is written again with every change to its head, which costs more than a key does. So that of
// a run which is still growing is kept short. In a commit of many, whose chunks will be filed, a complete run has none.
const (
	manyPartitions    = 64
	completeTailBytes = 6 << 10
	growingTailBytes  = 768
)

// sealHead makes the value of the partition's head, once its other chunks are counted.
func (f *partition) sealHead(room *valueRoom, isAmongMany bool) {
	tail, longest := f.pending[spanStream], growingTailBytes
	switch isComplete := f.run != nil && f.run.IsComplete; {
	case isComplete && isAmongMany:
		longest = 0
	case isComplete:
		longest = completeTailBytes
	}
	if len(tail) > longest {
		f.appendChunks(spanStream, room.cut(tail))
		tail = tail[:0]
	}
	f.pending[spanStream], f.tailBytes = tail, len(tail)
	c := codec.Codec{Out: room.draft[:0]}
	c.Flag(false)
	codeHead(&c, &f.head)
	room.draft = c.Out
	if long := c.Out[1:]; len(long) > longestValue {
		// The last long head must stay whole until this one counts, but those before it may be written over.
		chunks := &f.streams[headStream]
		if len(long) <= int(chunks.from)*chunkBytes {
			chunks.to = 0
		}
		chunks.from = chunks.to
		f.appendChunks(headStream, room.cut(long))
		c = codec.Codec{}
		c.Flag(true)
		codec.Integer(&c, &chunks.from, &chunks.to)
		c.Number(xxhash.Sum64(long))
	}
	f.headValue = room.value(c.Out, tail)
}

// withoutTail returns the part of a head's value that the catalog may keep.
func (h *head) withoutTail(value []byte) []byte { return value[:len(value)-h.tailBytes] }

func (v *snapshot) head(number uint32) (*head, error) { return v.readHead(number, codeHead) }

// headStart returns a head with only what reading its streams needs.
func (v *snapshot) headStart(number uint32) (*head, error) { return v.readHead(number, codeHeadStart) }

func (v *snapshot) readHead(number uint32, layout func(*codec.Codec, *head)) (*head, error) {
	if value := v.cachedHead(number); value != "" {
		return v.decodeHead(number, value, layout)
	}
	h, value, err := v.storedHead(number, layout)
	if err == nil && v.cursors == nil { // a sweep would push out the heads that people list
		v.store.heads.keep(h, h.withoutTail(value), nil)
	}
	return h, err
}

// storedHead reads a head and its tail from Badger, and returns their value too.
func (v *snapshot) storedHead(number uint32, layout func(*codec.Codec, *head)) (*head, []byte, error) {
	value, err := v.value(partitionKey(headSection, number))
	if err != nil {
		return nil, nil, err
	}
	h, err := v.decodeHead(number, reuse.String(value), layout)
	if err != nil {
		return nil, nil, err
	}
	if v.isLive(number) && v.entry(number).changed() != h.changed || h.tailBytes > len(value) {
		return nil, nil, v.unreadable(number)
	}
	h.tail = reuse.String(value[len(value)-h.tailBytes:])
	return h, value, nil
}

// tail returns the end of a head's span stream.
func (v *snapshot) tail(h *head) (string, error) {
	if len(h.tail) == h.tailBytes {
		return h.tail, nil
	}
	stored, _, err := v.storedHead(h.number, codeHeadStart)
	if err != nil {
		return "", err
	}
	return stored.tail, nil
}

// decodeHead reads a head's value, with or without its tail.
func (v *snapshot) decodeHead(number uint32, value string, layout func(*codec.Codec, *head)) (*head, error) {
	h := &head{number: number}
	c := codec.Reader(value)
	var long chunkRange
	if c.Flag(false) {
		codec.Integer(c, &long.from, &long.to)
		whole, err := v.appendChunks(nil, number, headStream, long)
		if err != nil {
			return nil, err
		}
		if c.Number(0) != xxhash.Sum64(whole) {
			return nil, v.unreadable(number)
		}
		c.In = reuse.String(whole)
	}
	layout(c, h)
	if long.to > 0 {
		h.streams[headStream] = long
	}
	if !c.Failed && h.run != nil && h.has(labelStream) {
		return h, v.addLabelStream(h)
	}
	return h, v.decoded(c, number)
}
