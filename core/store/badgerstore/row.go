package badgerstore

import (
	"maps"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/codec"
	"github.com/mcpd/mcpd/core/store/rollup"
)

// mostHeadLabels is how many tags and values of metadata a head gathers before they move to the label
// stream, so that writing a head costs the same however long its run is. See rollup.Run.SetAside.
// The row in the writer's head then lacks them, and that in a head which was read has them.
const mostHeadLabels = 64

// settle brings the head up to date with what this commit added. If the row changes, spare becomes it.
func (f *partition) settle(now core.Time, spare *core.Run) {
	f.changed = now
	if f.labelsChanged {
		f.recordLabels = slices.SortedFunc(maps.Keys(f.labelHolders), core.Label.Compare)
	}
	if f.rowChanged && !f.isUntraced() {
		f.moveLabels()
		f.settleRow(spare)
	}
	f.rowChanged, f.labelsChanged = false, false
}

func (f *partition) settleRow(row *core.Run) {
	if hasSpans := f.rollup.FillRow(row); !hasSpans {
		return
	}
	for label := range missingFrom(f.runLabels(), row.Labels) {
		if isIndexed(label) && !f.rollup.IsAside(label) {
			f.flags |= lostLabels
		}
	}
	f.run = row
	f.stampRun()
}

// moveLabels moves labels from the last row, all of which the index has, to the label stream.
func (f *partition) moveLabels() {
	if f.has(labelStream) && !f.rollup.HasAside() {
		f.discard(labelStream)
		f.asideSummary = nil
		f.flags |= lostLabels
		return
	}
	count := 0
	for _, label := range f.runLabels() {
		if rollup.CanBeSetAside(label) {
			count++
		}
	}
	if count <= mostHeadLabels {
		return
	}
	if moved := f.setAside(f.runLabels()); len(moved) > 0 {
		var c codec.Codec
		c.Labels(&moved)
		f.pending[labelStream] = c.Out
	}
}

func (f *partition) setAside(labels []core.Label) []core.Label {
	moved := f.rollup.SetAside(labels)
	for _, label := range moved {
		f.asideSummary = appendText(f.asideSummary, label.Key, label.Value)
	}
	return moved
}

// discard empties a stream, and leaves its chunks to the next purge.
func (f *partition) discard(s stream) {
	for chunks := &f.streams[s]; chunks.from < chunks.to; chunks.from++ {
		f.garbage = append(f.garbage, chunkKey(s, f.number, chunks.from))
	}
}

// addLabelStream completes the row of a head that was read.
func (v *snapshot) addLabelStream(h *head) error {
	stream, err := v.stream(h, labelStream)
	if err != nil {
		return err
	}
	c := codec.Reader(stream)
	for c.In != "" {
		var moved []core.Label
		c.Labels(&moved)
		h.asideLabels = append(h.asideLabels, moved...)
	}
	h.run.Labels = append(h.run.Labels, h.asideLabels...)
	rollup.Relabel(h.run)
	return v.decoded(c, h.number)
}
