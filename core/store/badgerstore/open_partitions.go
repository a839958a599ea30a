package badgerstore

import (
	"cmp"
	"maps"
	"slices"
)

const (
	// openWeight bounds the open partitions at about 40 MB: see partition.weight.
	openWeight = 400_000
	// finishedKept is how many complete runs stay open for a late span or a score.
	finishedKept = 512
	// A complete run of more than smallWeight stays open like an incomplete one, since its root may
	// merely have come first, and recalling it is dear.
	smallWeight = 500
)

// openPartitions are the partitions that the writer remembers.
type openPartitions struct {
	byNumber map[uint32]*partition
	weights  map[uint32]int
	weight   int
	finished []uint32
	// untraced is the partition that now takes each sort of record that names no trace.
	untraced map[untracedSort]uint32
}

// untracedSort keeps apart what is never read together.
type untracedSort struct {
	project string
	stream  stream
	metric  string
}

func newOpenPartitions() *openPartitions {
	return &openPartitions{byNumber: map[uint32]*partition{}, weights: map[uint32]int{}, untraced: map[untracedSort]uint32{}}
}

// wrote notes that a partition was in a commit.
func (o *openPartitions) wrote(f *partition) {
	o.weight += f.weight() - o.weights[f.number]
	o.weights[f.number] = f.weight()
	if f.run != nil && f.run.IsComplete && f.weight() <= smallWeight {
		o.finished = append(o.finished, f.number)
	}
}

func (o *openPartitions) forget(number uint32) {
	o.weight -= o.weights[number]
	delete(o.weights, number)
	delete(o.byNumber, number)
}

// trim forgets partitions between commits. The one written last always stays, however large it is.
func (o *openPartitions) trim() {
	for len(o.finished) > finishedKept {
		o.forget(o.finished[0])
		o.finished = o.finished[1:]
	}
	if o.weight <= openWeight {
		return
	}
	oldestFirst := slices.SortedFunc(maps.Values(o.byNumber), func(a, b *partition) int { return cmp.Compare(a.changed, b.changed) })
	for _, f := range oldestFirst[:len(oldestFirst)-1] {
		if o.weight > openWeight/2 {
			o.forget(f.number)
		}
	}
	maps.DeleteFunc(o.untraced, func(_ untracedSort, number uint32) bool { return o.byNumber[number] == nil })
}
