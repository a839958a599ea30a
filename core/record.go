package core

import "iter"

// Signal is a kind of record. This file is the one place that lists them: code that treats all
// kinds alike takes a Record, and does not switch on its type.
type Signal uint8

// Signals. Stores keep these numbers, so a new one goes last.
const (
	SignalSpan Signal = iota
	SignalLog
	SignalMetric
	SignalScore
	SignalFeedback
	SignalFacets
)

// Record is a pointer to a Span, LogRecord, MetricPoint, Score, Feedback or FacetSet.
type Record interface {
	Ref() Ref
	// AppendLabels adds the values that the record can be found and erased by.
	AppendLabels(labels []Label) []Label
	// AddTo appends a copy of the record to a batch.
	AddTo(batch *Batch)
}

// Ref is what all records have in common.
type Ref struct {
	Signal  Signal
	Project string
	// TraceID and SpanID are zero where the record names none.
	TraceID TraceID
	SpanID  SpanID
	// ID tells the record from the others of its signal and trace. A span has its SpanID instead.
	ID string
	// Time is the sender's, and ReceivedAt the server's. A FacetSet has neither.
	Time, ReceivedAt Time
}

// ShowsInRow reports whether writing such a record changes its run's row.
func (s Signal) ShowsInRow() bool { return s != SignalLog && s != SignalMetric }

// Blank returns a record that has only what a store keeps beside a record's body.
func (s Signal) Blank(project string, trace TraceID, receivedAt Time) Record {
	owner := Correlation{Project: project}
	switch s {
	case SignalSpan:
		return &Span{TraceID: trace, Correlation: owner, ReceivedAt: receivedAt}
	case SignalLog:
		return &LogRecord{TraceID: trace, Correlation: owner, ReceivedAt: receivedAt}
	case SignalMetric:
		return &MetricPoint{TraceID: trace, Correlation: owner, ReceivedAt: receivedAt}
	case SignalScore:
		return &Score{TraceID: trace, Correlation: owner, ReceivedAt: receivedAt}
	case SignalFeedback:
		return &Feedback{TraceID: trace, Correlation: owner, ReceivedAt: receivedAt}
	}
	return &FacetSet{Project: project, TraceID: trace}
}

// Count adds records of one kind. Facets are part of their run's row, and are not counted.
func (d *Deleted) Count(signal Signal, count int) {
	switch signal {
	case SignalSpan:
		d.Spans += count
	case SignalLog:
		d.Logs += count
	case SignalMetric:
		d.Metrics += count
	case SignalScore:
		d.Scores += count
	case SignalFeedback:
		d.Feedback += count
	}
}

// Records yields the batch's records, spans first, each kind in the order in which it was sent.
func (b *Batch) Records() iter.Seq[Record] {
	return func(yield func(Record) bool) {
		_ = yieldEach(b.Spans, yield) && yieldEach(b.Logs, yield) && yieldEach(b.Metrics, yield) &&
			yieldEach(b.Scores, yield) && yieldEach(b.Feedback, yield) && yieldEach(b.Facets, yield)
	}
}

func yieldEach[T any, R interface {
	*T
	Record
}](records []T, yield func(Record) bool) bool {
	for i := range records {
		if !yield(R(&records[i])) {
			return false
		}
	}
	return true
}

// Ref implements Record.
func (s *Span) Ref() Ref {
	return Ref{SignalSpan, s.Correlation.Project, s.TraceID, s.SpanID, "", s.StartTime, s.ReceivedAt}
}

// Ref implements Record.
func (l *LogRecord) Ref() Ref {
	return Ref{SignalLog, l.Correlation.Project, l.TraceID, l.SpanID, l.LogID, l.Timestamp, l.ReceivedAt}
}

// Ref implements Record.
func (m *MetricPoint) Ref() Ref {
	return Ref{SignalMetric, m.Correlation.Project, m.TraceID, m.SpanID, m.MetricID, m.Timestamp, m.ReceivedAt}
}

// Ref implements Record.
func (s *Score) Ref() Ref {
	return Ref{SignalScore, s.Correlation.Project, s.TraceID, s.SpanID, s.ScoreID, s.Timestamp, s.ReceivedAt}
}

// Ref implements Record.
func (f *Feedback) Ref() Ref {
	return Ref{SignalFeedback, f.Correlation.Project, f.TraceID, f.SpanID, f.FeedbackID, f.Timestamp, f.ReceivedAt}
}

// Ref implements Record.
func (f *FacetSet) Ref() Ref {
	return Ref{Signal: SignalFacets, Project: f.Project, TraceID: f.TraceID, ID: f.Plugin}
}

// AppendLabels implements Record. Facets label their run's row, not themselves.
func (*FacetSet) AppendLabels(labels []Label) []Label { return labels }

// AddTo implements Record.
func (s *Span) AddTo(b *Batch) { b.Spans = append(b.Spans, *s) }

// AddTo implements Record.
func (l *LogRecord) AddTo(b *Batch) { b.Logs = append(b.Logs, *l) }

// AddTo implements Record.
func (m *MetricPoint) AddTo(b *Batch) { b.Metrics = append(b.Metrics, *m) }

// AddTo implements Record.
func (s *Score) AddTo(b *Batch) { b.Scores = append(b.Scores, *s) }

// AddTo implements Record.
func (f *Feedback) AddTo(b *Batch) { b.Feedback = append(b.Feedback, *f) }

// AddTo implements Record.
func (f *FacetSet) AddTo(b *Batch) { b.Facets = append(b.Facets, *f) }
