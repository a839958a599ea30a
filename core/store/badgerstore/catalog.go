package badgerstore

import (
	"hash/maphash"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/index"
)

// column is a number that the catalog keeps of each partition. A partition that lacks it has core.NoKey.
type column uint8

const (
	// A run's sort keys.
	colStart column = iota
	colDuration
	colCost
	colSpanCount
	colScore
	colTokens
	colRowAt
	colSpansAt
	// The ends of a head's extents, where the run's keys do not already bound them.
	colLastStart
	colShortestSpan
	colCheapestSpan
	colDearestSpan
	colFirstTime
	colLastTime
	colFirstArrival
	colLastArrival
	// colRenewedAt is the arrival that the partition expires by.
	colRenewedAt
	columnCount
)

// columnSorts has the sort of each of a run's columns.
var columnSorts = [...]core.Sort{
	colStart: core.SortTime, colDuration: core.SortDuration, colCost: core.SortCost, colSpanCount: core.SortSpanCount,
	colScore: core.SortScore, colTokens: core.SortTokens, colRowAt: core.SortArrival, colSpansAt: core.SortSpanArrival,
}

func runColumn(sort core.Sort) column { return column(max(slices.Index(columnSorts[:], sort), 0)) }

type columns [columnCount]int64

// entry is what choosing, ordering and totalling partitions needs. It has no pointers, so the garbage
// collector does not read it.
type entry struct {
	keys  columns
	trace core.TraceID
	// project and name are hashes.
	project, name uint64
	inputTokens   int64
	changed       core.Time
	unpriced      uint32
	kind, status  uint8
	flags         flags
	// streams has a bit for each stream that is not empty.
	streams uint8
}

var nameSeed = maphash.MakeSeed()

func hashName(name string) uint64 { return maphash.String(nameSeed, name) | 1 }

func ordinal[E interface {
	~string
	core.Enum
}](value E) uint8 {
	return uint8(slices.Index(value.Values(), string(value)))
}

func entryOf(h *head) entry {
	e := entry{trace: h.trace, project: hashName(h.project), changed: h.changed, flags: h.flags}
	for i := range e.keys {
		e.keys[i] = core.NoKey
	}
	for s := range streamCount {
		if h.has(s) {
			e.streams |= 1 << s
		}
	}
	e.setExtent(colFirstArrival, colLastArrival, h.arrivals)
	e.keys[colRenewedAt] = int64(h.renewedAt)
	e.setExtent(colFirstTime, colLastTime, h.times)
	if run := h.run; run != nil {
		e.setExtent(colStart, colLastStart, h.starts)
		e.setExtent(colShortestSpan, colDuration, h.durations)
		e.setExtent(colCheapestSpan, colDearestSpan, h.costs)
		for c, sort := range columnSorts {
			e.keys[c] = run.Key(sort)
		}
		e.name, e.kind, e.status = hashName(run.Name), ordinal(run.Kind), ordinal(run.Status)
		e.inputTokens, _ = run.Usage.Tokens()
		e.unpriced = uint32(run.Unpriced)
	}
	return e
}

func (e *entry) setExtent(low, high column, keys extent) {
	if keys != noExtent {
		e.keys[low], e.keys[high] = keys.low, keys.high
	}
}

// bounds covers the keys of some entries, now and earlier.
type bounds struct{ low, high columns }

var noBounds = func() (b bounds) {
	for i := range b.low {
		b.low[i], b.high[i] = noExtent.low, noExtent.high
	}
	return b
}()

func (b *bounds) include(keys *columns) {
	for i, key := range keys {
		if key != core.NoKey {
			b.low[i], b.high[i] = min(b.low[i], key), max(b.high[i], key)
		}
	}
}

// catalog holds an entry for every live partition, in the index's groups and slices. A published
// catalog never changes: the writer copies the groups that it touches.
type catalog struct {
	slices []*catalogSlice
	// edition tells the copies that this catalog owns from those that it shares.
	edition uint64
}

type catalogSlice struct {
	bounds
	edition uint64
	groups  [index.SliceGroups]*catalogGroup
}

type catalogGroup struct {
	// heads has the stored heads of a group in one of the newest slices, whose rows are the ones that
	// people list. Reading one from Badger means inflating a block.
	heads *[index.GroupSize]string
	bounds
	edition uint64
	live    uint64
	entries [index.GroupSize]entry
}

// What the catalog keeps of heads: at most 32 MB, and usually a third of that.
const (
	slicesWithHeads = 2
	longestKeptHead = 1 << 10
)

// edit returns a catalog that can be changed without changing c.
func (c *catalog) edit() *catalog {
	return &catalog{slices: slices.Clone(c.slices), edition: c.edition + 1}
}

// entry returns a live partition's entry, or nil.
func (c *catalog) entry(number uint32) *entry {
	s, g, place := index.Locate(number)
	if s >= len(c.slices) || c.slices[s] == nil {
		return nil
	}
	if group := c.slices[s].groups[g]; group != nil && group.live>>place&1 == 1 {
		return &group.entries[place]
	}
	return nil
}

func (c *catalog) own(s, g int) (*catalogSlice, *catalogGroup) {
	for len(c.slices) <= s {
		c.slices = append(c.slices, nil)
	}
	slice := c.slices[s]
	if slice == nil {
		slice = &catalogSlice{bounds: noBounds}
	} else if slice.edition != c.edition {
		slice = new(*slice)
	}
	group := slice.groups[g]
	if group == nil {
		group = &catalogGroup{bounds: noBounds}
	} else if group.edition != c.edition {
		if group = new(*group); group.heads != nil {
			group.heads = new(*group.heads)
		}
	}
	slice.edition, group.edition, slice.groups[g], c.slices[s] = c.edition, c.edition, group, slice
	return slice, group
}

// keptHead returns the stored head of a live partition, or "" if the catalog does not have it.
func (c *catalog) keptHead(number uint32) string {
	if s, g, place := index.Locate(number); c.entry(number) != nil && c.slices[s].groups[g].heads != nil {
		return c.slices[s].groups[g].heads[place]
	}
	return ""
}

func (c *catalog) dropHeads(s int) {
	if c.slices[s] == nil {
		return
	}
	for g, group := range c.slices[s].groups {
		if group != nil && group.heads != nil {
			_, group = c.own(s, g)
			group.heads = nil
		}
	}
}

// put takes a head and its stored value.
func (c *catalog) put(h *head, value []byte) {
	s, g, place := index.Locate(h.number)
	for aged := max(len(c.slices)-slicesWithHeads, 0); aged <= s-slicesWithHeads && aged < len(c.slices); aged++ {
		c.dropHeads(aged)
	}
	slice, group := c.own(s, g)
	if s >= len(c.slices)-slicesWithHeads {
		if group.heads == nil {
			group.heads = new([index.GroupSize]string)
		}
		if group.heads[place] = ""; len(value) <= longestKeptHead {
			group.heads[place] = string(value)
		}
	}
	group.entries[place] = entryOf(h)
	group.live |= 1 << place
	group.include(&group.entries[place].keys)
	slice.include(&group.entries[place].keys)
}

func (c *catalog) remove(number uint32) {
	s, g, place := index.Locate(number)
	slice, group := c.own(s, g)
	if group.entries[place] = (entry{}); group.heads != nil {
		group.heads[place] = ""
	}
	if group.live &^= 1 << place; group.live == 0 {
		if slice.groups[g] = nil; slice.groups == [index.SliceGroups]*catalogGroup{} {
			c.slices[s] = nil
		}
	}
}
