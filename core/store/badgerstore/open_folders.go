package badgerstore

import (
	"cmp"
	"maps"
	"slices"
)

const (
	// openWeight bounds the open folders at about 40 MB: see folder.weight.
	openWeight = 400_000
	// finishedKept is how many complete runs stay open for a late span or a score.
	finishedKept = 512
	// A complete run of more than smallWeight stays open like an incomplete one, since its root may
	// merely have come first, and recalling it is dear.
	smallWeight = 500
)

// openFolders are the folders that the writer remembers.
type openFolders struct {
	byNumber map[uint32]*folder
	weights  map[uint32]int
	weight   int
	finished []uint32
	// loose is the folder that now takes each sort of record that names no trace.
	loose map[looseSort]uint32
}

// looseSort keeps apart what is never read together.
type looseSort struct {
	project string
	stream  stream
	metric  string
}

func newOpenFolders() *openFolders {
	return &openFolders{byNumber: map[uint32]*folder{}, weights: map[uint32]int{}, loose: map[looseSort]uint32{}}
}

// wrote notes that a folder was in a commit.
func (o *openFolders) wrote(f *folder) {
	o.weight += f.weight() - o.weights[f.number]
	o.weights[f.number] = f.weight()
	if f.run != nil && f.run.IsComplete && f.weight() <= smallWeight {
		o.finished = append(o.finished, f.number)
	}
}

func (o *openFolders) forget(number uint32) {
	o.weight -= o.weights[number]
	delete(o.weights, number)
	delete(o.byNumber, number)
}

// trim forgets folders between commits. The one written last always stays, however large it is.
func (o *openFolders) trim() {
	for len(o.finished) > finishedKept {
		o.forget(o.finished[0])
		o.finished = o.finished[1:]
	}
	if o.weight <= openWeight {
		return
	}
	oldestFirst := slices.SortedFunc(maps.Values(o.byNumber), func(a, b *folder) int { return cmp.Compare(a.changed, b.changed) })
	for _, f := range oldestFirst[:len(oldestFirst)-1] {
		if o.weight > openWeight/2 {
			o.forget(f.number)
		}
	}
	maps.DeleteFunc(o.loose, func(_ looseSort, number uint32) bool { return o.byNumber[number] == nil })
}
