package badgerstore

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/index"
)

// Discover implements core.Reader. It holds no more values than it returns, whatever the key has.
func (s *Store) Discover(ctx context.Context, project, key, prefix string, limit int) ([]core.FacetValue, error) {
	return searching(ctx, s, project, anyStream, nil, func(s *search) ([]core.FacetValue, error) {
		own, err := s.choose()
		d := discovery{key: key, prefix: prefix, limit: limit, lastSeen: map[string]core.Time{}}
		// The newest shard comes first, and mostly settles when a common value was last seen.
		for number, among := range slices.Backward(own) {
			if among != nil && ctx.Err() == nil {
				d.addShard(s.shards[number], key, among)
				d.addShard(s.shards[number], recordKeyPrefix+key, among)
			}
		}
		var found []core.FacetValue
		for _, value := range d.cut() {
			found = append(found, core.FacetValue{Value: strings.Clone(value), LastSeen: d.lastSeen[value]})
		}
		return found, cmp.Or(err, ctx.Err())
	})
}

// discovery gathers the first values of a key.
type discovery struct {
	key, prefix string
	limit       int
	lastSeen    map[string]core.Time
	// last is the last value that can be among the first, once there are enough. Until then it is "".
	last string
}

func (d *discovery) addShard(sh *shard, key string, among *index.Bitmap) {
	sh.recentValues(key, among, func(value string, places []int) {
		if strings.HasPrefix(value, d.prefix) && d.mayTake(value) {
			d.see(sh, value, places)
		}
	})
	if sh.file == nil {
		return
	}
	labels, current := &sh.file.labels, among.And(&sh.saved)
	newest := core.Time(sh.file.bounds[colLastArrival].high)
	from, to := labels.valuesOf(key)
	var places []int
	for i := labels.values.Search(from, to, d.prefix); i < to; i++ {
		value := labels.values.At(i)
		if !strings.HasPrefix(value, d.prefix) || !d.mayTake(value) {
			return
		}
		if seen, isSeen := d.lastSeen[value]; !isSeen || seen < newest {
			places = labels.appendHolders(places[:0], i, current)
			d.see(sh, value, places)
		}
	}
}

func (d *discovery) mayTake(value string) bool { return d.last == "" || value <= d.last }

func (d *discovery) see(sh *shard, value string, places []int) {
	if len(places) == 0 || !(core.Label{Key: d.key, Value: value}).Discoverable() {
		return
	}
	seen := d.lastSeen[value]
	for _, place := range places {
		seen = max(seen, core.Time(sh.entry(place).key(colLastArrival)))
	}
	d.lastSeen[value] = seen
	if len(d.lastSeen) > 2*d.limit {
		d.cut()
	}
}

// cut forgets all but the first values, and returns those.
func (d *discovery) cut() []string {
	values := slices.Sorted(maps.Keys(d.lastSeen))
	for len(values) > d.limit {
		delete(d.lastSeen, values[len(values)-1])
		values = values[:len(values)-1]
	}
	if len(values) == d.limit && d.limit > 0 {
		d.last = values[d.limit-1]
	}
	return values
}
