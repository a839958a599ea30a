package badgerstore

import (
	"slices"

	"github.com/mcpd/mcpd/index"
)

// holderVisitor is given a label's value, and places in one shard that hold it. The value lasts for
// the snapshot and the places for the visit. One value may come several times.
type holderVisitor func(value string, places []int)

// valueSet is some values of a label: those of a list, or else those in a range.
type valueSet struct {
	// list is sorted.
	list   []string
	isList bool
	// before is "" for a range without an end.
	from, before string
}

var everyValue = valueSet{}

func listOfValues(values []string) valueSet {
	slices.Sort(values)
	return valueSet{list: slices.Compact(values), isList: true}
}

func (set *valueSet) has(value string) bool {
	if set.isList {
		_, isListed := slices.BinarySearch(set.list, value)
		return isListed
	}
	return value >= set.from && (set.before == "" || value < set.before)
}

// eachValue visits those of some values of a key that some places hold.
func (sh *shard) eachValue(key string, values valueSet, among *index.Bitmap, visit holderVisitor) {
	sh.savedValues(key, values, among, visit)
	sh.recentValues(key, among, func(value string, places []int) {
		if values.has(value) {
			visit(value, places)
		}
	})
}

func (sh *shard) savedValues(key string, values valueSet, among *index.Bitmap, visit holderVisitor) {
	if sh.file == nil {
		return
	}
	labels, current := &sh.file.labels, among.And(&sh.saved)
	var places []int
	offer := func(value int) {
		places = labels.appendHolders(places[:0], value, current)
		if len(places) > 0 {
			visit(labels.values.At(value), places)
		}
	}
	from, to := labels.valuesOf(key)
	for _, wanted := range values.list {
		from = labels.values.Search(from, to, wanted)
		if from < to && labels.values.At(from) == wanted {
			offer(from)
		}
	}
	if values.isList {
		return
	}
	if values.before != "" {
		to = labels.values.Search(from, to, values.before)
	}
	for value := labels.values.Search(from, to, values.from); value < to; value++ {
		offer(value)
	}
}

func (sh *shard) recentValues(key string, among *index.Bitmap, visit holderVisitor) {
	places := make([]int, 1)
	for place, e := range sh.recentEntries {
		if !among.Has(place) {
			continue
		}
		for label := range e.eachLabel {
			if label.Key == key {
				places[0] = place
				visit(label.Value, places)
			}
		}
	}
}

// without returns those of some places that have no value of a key.
func (sh *shard) without(key string, among *index.Bitmap) *index.Bitmap {
	rest := new(*among)
	sh.recentValues(key, among, func(_ string, places []int) {
		for _, place := range places {
			rest.Remove(place)
		}
	})
	if sh.file == nil {
		return rest
	}
	if k, found := sh.file.labels.find(key); found {
		for place := range eachHolder(sh.file.labels.keyHolders.At(k)) {
			if sh.saved.Has(place) {
				rest.Remove(place)
			}
		}
	}
	return rest
}
