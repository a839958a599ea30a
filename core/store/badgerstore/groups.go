package badgerstore

import (
	"cmp"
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
}

func (m *members) candidate(place int) candidate {
	return candidate{number: index.Number(m.number, place), entry: m.shard.entry(place)}
}

// eachGroup visits some partitions by their values of a label, "" standing for none. only lists the
// values to visit, sorted, or is nil for all. Without a key, every partition comes under "". A value
// may come many times, and lasts for the snapshot.
func (s *search) eachGroup(
	chosen selection, key string, only []string, visit func(string, *members) error,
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
			m.shard.eachValue(key, only, among, offer)
		}
		if only != nil && !slices.Contains(only, "") {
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

// gather returns a total of type T for each value of a label. The totals are small, so a key with a
// million values takes some tens of megabytes; whatever else is wanted of the best is read afterwards.
func gather[T any](
	s *search, chosen selection, key string, only []string, add func(*T, *members) error,
) (map[string]*T, error) {
	totals := map[string]*T{}
	var spare []T
	return totals, s.eachGroup(chosen, key, only, func(value string, m *members) error {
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
}

// weight is what decides which groups are a core.Grouping's Top.
type weight struct {
	rows int64
	cost rollup.Money
}

// topValues returns the values of a label that a Top keeps, sorted.
func (s *search) topValues(
	chosen selection, key string, by *core.Grouping, weigh func(*weight, *members) error,
) ([]string, error) {
	weights, err := gather(s, chosen, key, nil, weigh)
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
	values := []string{}
	for _, g := range top.sorted() {
		values = append(values, g.value)
	}
	slices.Sort(values)
	return values, err
}

// ranksValues reports whether a grouping keeps the top values of its one key.
func ranksValues(by *core.Grouping) bool {
	return by.Top > 0 && len(by.By) == 1 && by.Bucket == 0 && by.Starts == nil
}
