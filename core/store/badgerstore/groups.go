package badgerstore

import (
	"cmp"
	"iter"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/rollup"
	"github.com/mcpd/mcpd/index"
)

// members is some partitions of one shard that share a value.
type members struct {
	number int
	shard  *shard
	places []int

	// These are only room, for the goroutine that visits the members.
	lines []line
	score core.Score
}

func (m *members) candidate(place int) candidate {
	return candidate{number: index.Number(m.number, place), entry: m.shard.entry(place)}
}

// eachGroup visits some partitions by some values of a label, "" standing for none. Without a key, every
// partition comes under "". A value may come many times, and lasts for the snapshot.
func (s *search) eachGroup(
	chosen selection, key string, values valueSet, visit func(string, *members) error,
) (err error) {
	m := new(members)
	offer := func(value string, places []int) {
		if err == nil {
			m.places = places
			err = visit(value, m)
		}
	}
	var rest []int
	for number, among := range chosen {
		if err = cmp.Or(err, s.ctx.Err()); err != nil {
			return err
		}
		if among == nil {
			continue
		}
		m.number, m.shard = number, s.shards[number]
		if key != "" {
			m.shard.eachValue(key, values, among, offer)
		}
		if !values.has("") {
			continue
		}
		if key != "" {
			among = m.shard.without(key, among)
		}
		rest = slices.AppendSeq(rest[:0], among.Places)
		if len(rest) > 0 {
			offer("", rest)
		}
	}
	return err
}

// gather returns a total of type T for each of some values of a label, which are a list or everyValue.
// The totals are small, so a key with a million values takes some tens of megabytes; whatever else is
// wanted of the best is read afterwards. add is called for different values at once.
func gather[T any](
	s *search, chosen selection, key string, values valueSet, add func(*T, *members) error,
) (iter.Seq2[string, *T], error) {
	sets := []valueSet{values}
	if !values.isList {
		sets = s.rangesOf(chosen, key)
	}
	parts, err := sideBySide(sets, func(values valueSet) (map[string]*T, error) {
		totals := map[string]*T{}
		var spare []T
		return totals, s.eachGroup(chosen, key, values, func(value string, m *members) error {
			total := totals[value]
			if total == nil {
				if len(spare) == 0 {
					spare = make([]T, min(len(totals)+1, 1<<12))
				}
				total, spare = &spare[0], spare[1:]
				totals[value] = total
			}
			return add(total, m)
		})
	})
	return func(yield func(string, *T) bool) {
		for _, totals := range parts {
			for value, total := range totals {
				if !yield(value, total) {
					return
				}
			}
		}
	}, err
}

// rangesOf divides all values of a key among the cores, by a sample from each shard.
func (s *search) rangesOf(chosen selection, key string) []valueSet {
	const samplesEach = 16
	var samples []string
	for number, among := range chosen {
		if among == nil || s.shards[number].file == nil {
			continue
		}
		labels := &s.shards[number].file.labels
		from, to := labels.valuesOf(key)
		for i := 0; i < samplesEach && to-from >= samplesEach; i++ {
			samples = append(samples, labels.values.At(from+i*(to-from)/samplesEach))
		}
	}
	slices.Sort(samples)
	ranges := make([]valueSet, coresFor(len(samples)/samplesEach))
	for i := 1; i < len(ranges); i++ {
		ranges[i].from = samples[i*len(samples)/len(ranges)]
		ranges[i-1].before = ranges[i].from
	}
	return ranges
}

// weight is what decides which groups are a core.Grouping's Top.
type weight struct {
	rows int64
	cost rollup.Money
}

// topValues returns the values of a label that a Top keeps.
func (s *search) topValues(
	chosen selection, key string, by *core.Grouping, weigh func(*weight, *members) error,
) (valueSet, error) {
	weights, err := gather(s, chosen, key, everyValue, weigh)
	type group struct {
		value string
		rows  int64
		cost  float64
	}
	top := shortlist[group]{size: by.Top, compare: func(a, b group) int {
		if a.cost != b.cost {
			return cmp.Compare(b.cost, a.cost)
		}
		return cmp.Or(cmp.Compare(b.rows, a.rows), cmp.Compare(a.value, b.value))
	}}
	for value, w := range weights {
		if w.rows > 0 {
			top.offer(group{value, w.rows, w.cost.Dollars()})
		}
	}
	var values []string
	for _, g := range top.sorted() {
		values = append(values, g.value)
	}
	return listOfValues(values), err
}

// ranksValues reports whether a grouping keeps the top values of its one key.
func ranksValues(by *core.Grouping) bool {
	return by.Top > 0 && len(by.By) == 1 && by.Bucket == 0 && by.Starts == nil
}
