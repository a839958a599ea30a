package badgerstore

import (
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/codec"
)

// record is any signal but a span, with what the store needs to know of all of them.
type record struct {
	stream  stream
	project string
	trace   core.TraceID
	span    core.SpanID
	id      string
	time    core.Time
	// arrival is zero until the record has been stored.
	arrival core.Time
	// value points to a core.LogRecord, MetricPoint, Score, Feedback or FacetSet.
	value any
}

func recordOf(value any) record {
	switch v := value.(type) {
	case *core.LogRecord:
		return record{logStream, v.Correlation.Project, v.TraceID, v.SpanID, v.LogID, v.Timestamp, 0, v}
	case *core.MetricPoint:
		return record{pointStream, v.Correlation.Project, v.TraceID, v.SpanID, v.MetricID, v.Timestamp, 0, v}
	case *core.Score:
		return record{scoreStream, v.Correlation.Project, v.TraceID, v.SpanID, v.ScoreID, v.Timestamp, 0, v}
	case *core.Feedback:
		return record{feedbackStream, v.Correlation.Project, v.TraceID, v.SpanID, v.FeedbackID, v.Timestamp, 0, v}
	}
	v := value.(*core.FacetSet)
	return record{stream: facetStream, project: v.Project, trace: v.TraceID, id: v.Plugin, value: v}
}

func recordsOf(b *core.Batch) []record {
	records := make([]record, 0, b.Len()-len(b.Spans)+len(b.Facets))
	records = appendRecords(appendRecords(records, b.Logs), b.Metrics)
	return appendRecords(appendRecords(appendRecords(records, b.Scores), b.Feedback), b.Facets)
}

func appendRecords[T any](records []record, values []T) []record {
	for i := range values {
		records = append(records, recordOf(&values[i]))
	}
	return records
}

// addTo is the reverse of recordsOf.
func (r *record) addTo(b *core.Batch) {
	switch v := r.value.(type) {
	case *core.LogRecord:
		b.Logs = append(b.Logs, *v)
	case *core.MetricPoint:
		b.Metrics = append(b.Metrics, *v)
	case *core.Score:
		b.Scores = append(b.Scores, *v)
	case *core.Feedback:
		b.Feedback = append(b.Feedback, *v)
	case *core.FacetSet:
		b.Facets = append(b.Facets, *v)
	}
}

func (r *record) labels() []core.Label {
	if labelled, ok := r.value.(interface {
		AppendLabels([]core.Label) []core.Label
	}); ok {
		return labelled.AppendLabels(nil)
	}
	return nil
}

// blankRecord returns a value for a stream, with the fields that the record's layout leaves out.
func blankRecord(s stream, h *head, arrival core.Time) any {
	owner := core.Correlation{Project: h.project}
	switch s {
	case logStream:
		return &core.LogRecord{TraceID: h.trace, Correlation: owner, ReceivedAt: arrival}
	case pointStream:
		return &core.MetricPoint{TraceID: h.trace, Correlation: owner, ReceivedAt: arrival}
	case scoreStream:
		return &core.Score{TraceID: h.trace, Correlation: owner, ReceivedAt: arrival}
	case feedbackStream:
		return &core.Feedback{TraceID: h.trace, Correlation: owner, ReceivedAt: arrival}
	}
	return &core.FacetSet{Project: h.project, TraceID: h.trace}
}

// streamEntry is one record of a stream that is not the text stream.
type streamEntry struct {
	arrival core.Time
	body    string
}

func codeStreamEntry(c *codec.Codec, h *head, e *streamEntry) {
	c.After(h.created, &e.arrival)
	codec.Text(c, &e.body)
}

// count adds a record to what has been deleted.
func (r *record) count(deleted *core.Deleted) {
	switch r.stream {
	case logStream:
		deleted.Logs++
	case pointStream:
		deleted.Metrics++
	case scoreStream:
		deleted.Scores++
	case feedbackStream:
		deleted.Feedback++
	}
}
