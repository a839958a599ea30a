package badgerstore

import (
	"iter"
	"slices"

	"github.com/mcpd/mcpd/index"
)

// The catalog has an entry for every live partition, so that a query can choose, order and total
// runs without reading them. It takes the place of a secondary index for each sort, every one of which
// would be rewritten whenever a span arrives.
//
// It is cut into the index's shards. A shard's entries lie as columns in a mapped file, which never
// changes. The entries that have been written since lie in memory, and hide the file's. When those
// grow many, the shard with the most gets a new file. So memory does not grow with the store.
//
// A published catalog never changes: the writer copies the shards and the groups that it touches.
type catalog struct {
	// shards has nil for a shard without partitions or a file.
	shards []*shard
	// edition tells the copies that this catalog owns from those that it shares.
	edition uint64
}

type shard struct {
	edition uint64
	bounds  bounds
	// live has every partition, runs those with spans, and saved those whose entry is the file's.
	live, runs, saved index.Bitmap
	// file may be nil.
	file   *columnFile
	recent [index.ShardGroups]*recentGroup
	// recentWeight sums the weights of the recent entries.
	recentWeight int
}

type recentGroup struct {
	edition uint64
	bounds  bounds
	entries [index.GroupSize]*recentEntry
}

// entry returns the entry of a live partition, by its place in the shard.
func (sh *shard) entry(place int) entry {
	if sh.saved.Has(place) {
		return entry{file: sh.file, place: place}
	}
	return entry{recent: sh.recent[place/index.GroupSize].entries[place%index.GroupSize]}
}

// groupExtent bounds a group's keys from one column to another.
func (sh *shard) groupExtent(g int, from, to column) extent {
	keys := noExtent
	if sh.saved[g] != 0 {
		keys = sh.file.groupExtent(g, from, to)
	}
	if group := sh.recent[g]; group != nil {
		keys = extent{min(keys.low, group.bounds[from].low), max(keys.high, group.bounds[to].high)}
	}
	return keys
}

// recentEntries yields the entries that are in memory, with their places.
func (sh *shard) recentEntries(yield func(int, *recentEntry) bool) {
	for g, group := range sh.recent {
		for i := 0; group != nil && i < index.GroupSize; i++ {
			if e := group.entries[i]; e != nil && !yield(g*index.GroupSize+i, e) {
				return
			}
		}
	}
}

// isOutdated reports whether the file holds an entry that has been replaced or removed.
func (sh *shard) isOutdated() bool { return sh.file != nil && sh.saved != sh.file.live }

// isLive reports whether a partition exists.
func (c *catalog) isLive(number uint32) bool {
	s, place := index.Locate(number)
	return s < len(c.shards) && c.shards[s] != nil && c.shards[s].live.Has(place)
}

// entry returns the entry of a live partition.
func (c *catalog) entry(number uint32) entry {
	s, place := index.Locate(number)
	return c.shards[s].entry(place)
}

// eachShard yields the shards that exist.
func (c *catalog) eachShard(yield func(int, *shard) bool) {
	for s, sh := range c.shards {
		if sh != nil && !yield(s, sh) {
			return
		}
	}
}

// numbers yields the live partitions from one on.
func (c *catalog) numbers(from uint32) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for s, sh := range c.eachShard {
			if index.Number(s+1, 0) <= from {
				continue
			}
			for place := range sh.live.Places {
				if number := index.Number(s, place); number >= from && !yield(number) {
					return
				}
			}
		}
	}
}

// edit returns a catalog that can be changed without changing c.
func (c *catalog) edit() *catalog {
	return &catalog{shards: slices.Clone(c.shards), edition: c.edition + 1}
}

// own returns a shard that only this catalog has.
func (c *catalog) own(s int) *shard {
	for len(c.shards) <= s {
		c.shards = append(c.shards, nil)
	}
	sh := c.shards[s]
	if sh == nil {
		sh = &shard{bounds: noBounds}
	} else if sh.edition != c.edition {
		sh = new(*sh)
	}
	sh.edition, c.shards[s] = c.edition, sh
	return sh
}

// setRecent puts an entry in memory, or with nil takes one out. The catalog must own the shard.
func (sh *shard) setRecent(place int, e *recentEntry) {
	g, i := place/index.GroupSize, place%index.GroupSize
	group := sh.recent[g]
	switch {
	case group == nil && e == nil:
		return
	case group == nil:
		group = &recentGroup{bounds: noBounds}
	case group.edition != sh.edition:
		group = new(*group)
	}
	group.edition, sh.recent[g] = sh.edition, group
	if old := group.entries[i]; old != nil {
		sh.recentWeight -= old.weight()
	}
	group.entries[i] = e
	if e != nil {
		sh.recentWeight += e.weight()
		group.bounds.include(e)
		sh.bounds.include(e)
	}
}

func (c *catalog) put(number uint32, e *recentEntry) {
	s, place := index.Locate(number)
	sh := c.own(s)
	sh.setRecent(place, e)
	sh.saved.Remove(place)
	sh.live.Add(place)
	if (entry{recent: e}).holds(spanStream) {
		sh.runs.Add(place)
	}
}

func (c *catalog) remove(number uint32) {
	s, place := index.Locate(number)
	sh := c.own(s)
	sh.setRecent(place, nil)
	sh.live.Remove(place)
	sh.runs.Remove(place)
	sh.saved.Remove(place)
	if sh.file == nil && sh.recentWeight == 0 {
		c.shards[s] = nil
	}
}

// open starts a shard from its file.
func (c *catalog) open(s int, file *columnFile) {
	sh := c.own(s)
	sh.file, sh.bounds = file, file.bounds
	sh.live, sh.runs, sh.saved = file.live, file.runs, file.live
}

// adopt gives a shard a newer file, or none if it had no partitions. What has happened since that
// was made stays as it is.
func (c *catalog) adopt(s int, file *columnFile) {
	old := *c.own(s)
	c.shards[s] = nil
	if file != nil {
		c.open(s, file)
		for place := range file.live.Places {
			if !old.live.Has(place) {
				c.remove(index.Number(s, place))
			}
		}
	}
	for place, e := range old.recentEntries {
		if file == nil || e.keys[colChanged] > int64(file.at) {
			c.put(index.Number(s, place), e)
		}
	}
}

// recentWeight sums that of all shards, and returns the shard that has the most.
func (c *catalog) recentWeight() (total, heaviest int) {
	most := 0
	for s, sh := range c.eachShard {
		total += sh.recentWeight
		if sh.recentWeight > most {
			most, heaviest = sh.recentWeight, s
		}
	}
	return total, heaviest
}
