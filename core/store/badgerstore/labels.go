package badgerstore

import (
	"slices"

	"github.com/mcpd/mcpd/index"
)

// holderVisitor is given a label's value, and places in one shard that hold it. The value lasts for
// the snapshot and the places for the visit. One value may come several times.
type holderVisitor func(value string, places []int)

// eachValue visits the values of a key that some places hold: all of them, or those in only, which is sorted.
func (sh *shard) eachValue(key string, only []string, among *index.Bitmap, visit holderVisitor) {
	sh.savedValues(key, only, among, visit)
	sh.recentValues(key, among, func(value string, places []int) {
		if _, isListed := slices.BinarySearch(only, value); isListed || only == nil {
			visit(value, places)
		}
	})
}

func (sh *shard) savedValues(key string, only []string, among *index.Bitmap, visit holderVisitor) {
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
	for value := from; only == nil && value < to; value++ {
		offer(value)
	}
	for _, wanted := range only {
		from = labels.values.Search(from, to, wanted)
		if from < to && labels.values.At(from) == wanted {
			offer(from)
		}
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
	sh.eachValue(key, nil, among, func(_ string, places []int) {
		for _, place := range places {
			rest.Remove(place)
		}
	})
	return rest
}
