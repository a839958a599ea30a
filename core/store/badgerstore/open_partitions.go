package badgerstore

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/mcpd/mcpd/core"
)

// Adding to a partition that the writer has forgotten means reading it again. For a small one that
// costs little, so those share a small fixed room. A large one costs as much as its run is long, so those
// stay for as long as they are in use, within Options.WriterBytes.
const (
	largeBytes = 50 << 10
	smallRoom  = 32 << 20
	// finishedKept is how many small, complete runs stay open for a late span or a score.
	finishedKept = 256
	// mostSpare is about how many runs start in a large commit.
	mostSpare = 512
	// idleTime is how long a partition stays open with nothing added.
	idleTime = 15 * time.Minute

	defaultWriterBytes = 128 << 20
)

// openPartitions are the partitions that the writer remembers.
type openPartitions struct {
	byNumber map[uint32]*partition
	// smallBytes and largeBytes sum the partitions' countedBytes.
	smallBytes, largeBytes int
	finished               []uint32
	nextSweep              core.Time
	// spare has finished partitions that were forgotten, whose memory new ones take over.
	spare []*partition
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
	return &openPartitions{byNumber: map[uint32]*partition{}, untraced: map[untracedSort]uint32{}}
}

// start opens a new partition.
func (o *openPartitions) start(h head) (f *partition) {
	if last := len(o.spare) - 1; last >= 0 {
		f = o.spare[last]
		o.spare = slices.Delete(o.spare, last, last+1)
		f.reuse(h)
	} else {
		f = newPartition(h)
	}
	o.byNumber[h.number] = f
	return f
}

func (f *partition) isLarge() bool { return f.countedBytes > largeBytes }

func (o *openPartitions) count(f *partition, sign int) {
	if f.isLarge() {
		o.largeBytes += sign * f.countedBytes
	} else {
		o.smallBytes += sign * f.countedBytes
	}
}

// wrote notes that a partition was read or written.
func (o *openPartitions) wrote(f *partition) {
	o.count(f, -1)
	f.countedBytes = f.memoryBytes()
	o.count(f, 1)
	if f.run != nil && f.run.IsComplete && !f.isLarge() {
		o.finished = append(o.finished, f.number)
	}
}

func (o *openPartitions) forget(number uint32) {
	if f := o.byNumber[number]; f != nil {
		o.count(f, -1)
		delete(o.byNumber, number)
	}
}

// trim forgets partitions between commits.
func (o *openPartitions) trim(now core.Time, largeRoom int) {
	for ; len(o.finished) > finishedKept; o.finished = o.finished[1:] {
		f := o.byNumber[o.finished[0]]
		if f == nil || f.isLarge() {
			continue
		}
		o.forget(f.number)
		if len(o.spare) < mostSpare {
			o.spare = append(o.spare, f)
		}
	}
	if o.smallBytes <= smallRoom && o.largeBytes <= largeRoom && now < o.nextSweep {
		return
	}
	o.nextSweep = now.Add(time.Minute)
	all := slices.Collect(maps.Values(o.byNumber))
	// Long runs often advance in turn, and then the one written longest ago is the next to be needed.
	// Forgetting at random keeps as many of them open as there is room for. What was just written stays.
	for _, f := range all {
		if f.changed.Add(idleTime) < now || f.isLarge() && o.largeBytes > largeRoom && f.changed != now {
			o.forget(f.number)
		}
	}
	if o.smallBytes > smallRoom {
		slices.SortFunc(all, func(a, b *partition) int { return cmp.Compare(a.changed, b.changed) })
		for _, f := range all {
			if !f.isLarge() && o.smallBytes > smallRoom/2 {
				o.forget(f.number)
			}
		}
	}
	maps.DeleteFunc(o.untraced, func(_ untracedSort, number uint32) bool { return o.byNumber[number] == nil })
}
