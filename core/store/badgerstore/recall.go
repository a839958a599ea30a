package badgerstore

import (
	"hash/maphash"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// loadPartition recalls a stored partition, without the records that leaveOut selects. That may be nil.
func loadPartition(v *snapshot, number uint32, leaveOut func(*record) bool) (*partition, error) {
	h, _, err := v.storedHead(number, codeHead)
	if err != nil {
		return nil, err
	}
	list := new(spanList)
	if err := v.readSentSpans(list, h); err != nil {
		return nil, err
	}
	f := newPartition(*h)
	f.committed, f.terms.isUnknown = h.changed, true
	f.pending[spanStream], f.tail = []byte(h.tail), ""
	f.rollup.Keep(f.runLabels()...)
	digests := make([]core.Digest, list.text.partCount) // a part that only replaced spans have may stay unread
	list.text.onLoad = func(number uint32, part *core.Part) { digests[number] = part.Digest }
	for i := range list.spans {
		f.lastSpan = list.entries[i]
		f.lastSpan.body = ""
		err := list.visit(i, func(span *core.Span) {
			f.rollup.Put(span)
			f.spans[span.SpanID] = versionOf(span, list.entries[i].hash())
		})
		if err != nil {
			return nil, err
		}
	}
	for _, digest := range digests {
		f.parts.add(digest)
	}
	records, err := v.records(h, recordStreams[:]...)
	for i := range records {
		if r := &records[i]; leaveOut == nil || !leaveOut(&r.record) {
			f.noteRecord(&r.record, maphash.String(versionSeed, r.body))
		}
	}
	f.holdLabels(slices.DeleteFunc(slices.Clone(h.recordLabels), func(l core.Label) bool { return !isSubject(l) }), 1)
	if len(f.setAside(h.asideLabels)) > 0 { // a row that was read has them, and the writer's must not
		f.run.Labels = slices.DeleteFunc(f.run.Labels, f.rollup.IsAside)
	}
	f.rowChanged, f.labelsChanged = false, false
	return f, err
}

func isSubject(label core.Label) bool { return label.Key == core.LabelSubject }
