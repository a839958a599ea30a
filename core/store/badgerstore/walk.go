package badgerstore

import (
	"cmp"
	"math/bits"

	"github.com/mcpd/mcpd/index"
)

// A search goes from shards to groups to partitions, and at each level the bounds may rule all of
// one out. The index is asked only about the shards that are left.

// selection is a set of partitions, as the places in each shard. A shard that has none may have nil.
type selection []*index.Bitmap

func (c *catalog) newSelection() selection { return make(selection, len(c.shards)) }

func (set selection) add(number uint32) {
	s, place := index.Locate(number)
	set.placesIn(s).Add(place)
}

// addGroup adds those of a group's partitions that are in a mask.
func (set selection) addGroup(g chosenGroup, mask uint64) {
	if mask != 0 {
		set.placesIn(g.shard)[g.group] |= mask
	}
}

func (set selection) placesIn(shard int) *index.Bitmap {
	if set[shard] == nil {
		set[shard] = new(index.Bitmap)
	}
	return set[shard]
}

// first returns the lowest partition.
func (set selection) first() (number uint32, found bool) {
	for s, places := range set {
		if places == nil {
			continue
		}
		for place := range places.Places {
			return index.Number(s, place), true
		}
	}
	return 0, false
}

func (set selection) count() (count int) {
	for _, places := range set {
		if places != nil {
			count += places.Count()
		}
	}
	return count
}

// cutoff lets a walk pass over the shards and groups whose keys, from one column to another, are of no use.
type cutoff struct {
	from, to  column
	isUseless func(keys extent) bool
}

// everywhere passes over nothing.
var everywhere = cutoff{isUseless: func(extent) bool { return false }}

// chosenGroup is the partitions that a search chooses in one group, as masks.
type chosenGroup struct {
	shard, group    int
	chosen, certain uint64
}

// everyPartition is the index's answer to a query without terms.
var everyPartition = index.AllHits()

// hitsIn returns the places in a shard that the search's terms and labels leave.
func (s *search) hitsIn(number int) (hits *index.Hits, err error) {
	if s.query.IsEmpty() && s.absent == nil {
		return everyPartition, nil
	}
	if hits := s.hits[number]; hits != nil {
		return hits, nil
	}
	if hits, err = s.store.index.Match(s.ctx, number, &s.query); err != nil {
		return nil, err
	}
	for _, key := range s.absent {
		hits.Possible = *s.shards[number].without(key, &hits.Possible)
	}
	if s.hits == nil {
		s.hits = map[int]*index.Hits{}
	}
	s.hits[number] = hits
	return hits, nil
}

// appendOpen adds those of some overlaps that the bounds of a shard or a group do not settle. It reports
// whether they leave any partition at all.
func (s *search) appendOpen(open, all []overlap, boundsOf func(from, to column) extent) (_ []overlap, isPossible bool) {
	for _, o := range all {
		keys := boundsOf(o.from, o.to)
		if !o.meets(keys) {
			return nil, false
		}
		// Bounds say nothing of the partitions that lack a key.
		isNeverMissing := o.from == colProject || (o.from == colStart || o.from == colStatus) && s.stream == spanStream
		if !isNeverMissing || !o.holds(keys.low) || !o.holds(keys.high) {
			open = append(open, o)
		}
	}
	return open, true
}

// walkGroups visits the groups that have chosen partitions, newest or oldest first, until visit fails.
func (s *search) walkGroups(newestFirst bool, cut cutoff, visit func(chosenGroup) error) error {
	for i := range s.shards {
		if err := s.walkShard(inOrder(i, len(s.shards), newestFirst), newestFirst, cut, visit); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) walkShard(number int, newestFirst bool, cut cutoff, visit func(chosenGroup) error) error {
	sh := s.shards[number]
	if sh == nil || s.among != nil && s.among[number] == nil {
		return nil
	}
	open, isPossible := s.appendOpen(nil, s.overlaps, sh.bounds.extent)
	if !isPossible || cut.isUseless(sh.bounds.extent(cut.from, cut.to)) {
		return nil
	}
	hits, err := s.hitsIn(number)
	if err = cmp.Or(err, s.ctx.Err()); err != nil {
		return err
	}
	places := &sh.live
	if s.stream == spanStream {
		places = &sh.runs
	}
	for j := range places {
		g := inOrder(j, len(places), newestFirst)
		mask := places[g] & hits.Possible[g]
		if s.among != nil {
			mask &= s.among[number][g]
		}
		if mask == 0 || cut.isUseless(sh.groupExtent(g, cut.from, cut.to)) {
			continue
		}
		mask = s.sift(sh, g, mask, open)
		if mask == 0 {
			continue
		}
		if err := visit(chosenGroup{number, g, mask, hits.Certain[g]}); err != nil {
			return err
		}
	}
	return nil
}

// sift returns those of a group's partitions whose entries pass.
func (s *search) sift(sh *shard, g int, mask uint64, open []overlap) uint64 {
	var room [4]overlap
	open, isPossible := s.appendOpen(room[:0], open,
		func(from, to column) extent { return sh.groupExtent(g, from, to) })
	if !isPossible {
		return 0
	}
	if len(open)+len(s.accepts) == 0 && (s.stream == spanStream || s.stream == anyStream) {
		return mask
	}
	for left := mask; left != 0; left &= left - 1 {
		bit := bits.TrailingZeros64(left)
		if !s.passes(sh.entry(g*index.GroupSize+bit), open) {
			mask &^= 1 << bit
		}
	}
	return mask
}

func (s *search) passes(e entry, open []overlap) bool {
	for i := range open {
		if o := &open[i]; !o.meets(e.extent(o.from, o.to)) {
			return false
		}
	}
	for _, accepts := range s.accepts {
		if !accepts(e) {
			return false
		}
	}
	return s.stream == spanStream || s.stream == anyStream || e.holds(s.stream)
}

func inOrder(i, n int, reversed bool) int {
	if reversed {
		return n - 1 - i
	}
	return i
}

// walk visits the chosen partitions, newest or oldest first, until visit fails.
func (s *search) walk(newestFirst bool, cut cutoff, visit func(candidate) error) error {
	return s.walkGroups(newestFirst, cut, func(g chosenGroup) error {
		for left := g.chosen; left != 0; {
			bit := bits.TrailingZeros64(left)
			if newestFirst {
				bit = bits.Len64(left) - 1
			}
			left &^= 1 << bit
			place := g.group*index.GroupSize + bit
			c := candidate{number: index.Number(g.shard, place), entry: s.shards[g.shard].entry(place)}
			c.holdsWords = g.certain>>bit&1 == 1 && (s.query.Words == nil || !c.has(lostWords))
			if err := visit(c); err != nil {
				return err
			}
		}
		return s.ctx.Err()
	})
}

// choose returns the chosen partitions.
func (s *search) choose() (selection, error) {
	chosen := s.newSelection()
	return chosen, s.walkGroups(false, everywhere, func(g chosenGroup) error {
		chosen.addGroup(g, g.chosen)
		return nil
	})
}

// each calls read with every chosen partition, oldest first, which is the order of their keys.
func (s *search) each(read func(candidate) error) error {
	whole := s.snapshot
	sweep, done := whole.sweeping()
	defer done()
	defer func() { s.snapshot = whole }()
	s.snapshot = sweep
	return s.walk(false, everywhere, read)
}
