package badgerstore

import (
	"cmp"
	"hash/maphash"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/codec"
)

// storedSpan is one version of a span in the span stream. Its body is the record without the header.
type storedSpan struct {
	header  codec.SpanHeader
	arrival core.Time
	body    string
}

// codeStoredSpan codes a span that follows another, which is zero at the start of the stream.
func codeStoredSpan(c *codec.Codec, h *head, s, before *storedSpan) {
	codec.Near(c, cmp.Or(before.arrival, h.created), &s.arrival)
	codec.Text(c, &s.body)
	c.SpanHeader(&s.header, before.header)
}

// hash is equal for two that say the same, whenever they arrived.
func (s storedSpan) hash() uint64 {
	return maphash.String(versionSeed, s.body) ^ maphash.Comparable(versionSeed, s.header)
}
