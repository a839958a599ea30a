package sqlstore

import (
	"maps"
	"math"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/rollup"
	"github.com/mcpd/mcpd/core/words"
)

// This file gives each record's values in the order of its table's columns.

func bit(set bool) int64 {
	if set {
		return 1
	}
	return 0
}

func sortValues(t *Table, key func(core.Sort) int64) []any {
	values := make([]any, 0, len(t.Columns))
	for _, sort := range t.Sorts {
		values = append(values, key(sort))
	}
	return values
}

func appendSpending(values []any, usage *core.Usage, cost *core.Cost, unpriced int64) []any {
	input, output := usage.Tokens()
	dollars, priced := cost.Dollars()
	return append(values, input, output, bit(priced), unpriced, dollars)
}

func runValues(r *core.Run) []any {
	values := append(sortValues(Runs, r.Key), labelHashes(r.Correlation.Project, r.Labels), r.Name, string(r.Status), string(r.Kind))
	values = appendSpending(values, r.Usage, r.Cost, int64(r.Unpriced))
	for _, field := range r.Correlation.Fields() {
		values = append(values, *field)
	}
	scorers := slices.Sorted(maps.Keys(r.ScoreRanges))
	var lowest, highest []float64
	for _, scorer := range scorers {
		lowest, highest = append(lowest, r.ScoreRanges[scorer].Low), append(highest, r.ScoreRanges[scorer].High)
	}
	return append(values, bit(len(r.FeedbackSummary) > 0), scorers, lowest, highest, encodeRun(r))
}

// spanValues leaves out what a span spent unless it is billed, so that tallies only have to add.
func spanValues(s *storedSpan, known *knownSpan) []any {
	var room [16]core.Label
	values := append(sortValues(Spans, s.Key), labelHashes(s.Correlation.Project, s.AppendLabels(room[:0])), s.Name, string(s.Status), string(s.Kind))
	var usage *core.Usage
	var cost *core.Cost
	if s.IsBilled {
		usage, cost = s.Usage, s.Cost
	}
	values = appendSpending(values, usage, cost, bit(rollup.Unpriced(&s.Span)))
	var keys, counts []int64
	if usage != nil {
		for i, count := range usage.Counts() {
			if *count != nil {
				keys, counts = append(keys, int64(i)), append(counts, **count)
			}
		}
	}
	return append(values, s.Model, s.Provider, s.EntityName, keys, counts,
		bit(s.IsBilled), known.slot.bit(), known.digest, known.slot.passage().id(), s.body, s.details)
}

// record is a log, metric point, score or piece of feedback.
type record interface {
	AppendLabels([]core.Label) []core.Label
}

// entry is a record with what all of them have in common.
type entry struct {
	record
	table    *Table
	owner    *core.Correlation
	trace    core.TraceID
	span     core.SpanID
	id       string
	time     core.Time
	received core.Time
}

func entriesOf(b *core.Batch) []entry {
	entries := make([]entry, 0, b.Len()-len(b.Spans))
	for i := range b.Logs {
		l := &b.Logs[i]
		entries = append(entries, entry{l, Logs, &l.Correlation, l.TraceID, l.SpanID, l.LogID, l.Timestamp, l.ReceivedAt})
	}
	for i := range b.Metrics {
		m := &b.Metrics[i]
		entries = append(entries, entry{m, Points, &m.Correlation, m.TraceID, m.SpanID, m.MetricID, m.Timestamp, m.ReceivedAt})
	}
	for i := range b.Scores {
		s := &b.Scores[i]
		entries = append(entries, entry{s, Scores, &s.Correlation, s.TraceID, s.SpanID, s.ScoreID, s.Timestamp, s.ReceivedAt})
	}
	for i := range b.Feedback {
		f := &b.Feedback[i]
		entries = append(entries, entry{f, Feedback, &f.Correlation, f.TraceID, f.SpanID, f.FeedbackID, f.Timestamp, f.ReceivedAt})
	}
	return entries
}

func (e *entry) values(tokenizer *words.Tokenizer) []any {
	project := e.owner.Project
	values := append(make([]any, 0, len(e.table.Columns)),
		int64(e.time), int64(e.received), labelHashes(project, e.AppendLabels(nil)), e.span.String(), encodeRecord(e.record))
	switch r := e.record.(type) {
	case *core.LogRecord:
		var terms Hashes
		hasher := termHasherOf(project)
		r.Terms(tokenizer, func(term []byte) { terms = append(terms, hasher.hash(term)) })
		slices.Sort(terms)
		return append(values, int64(r.Level.Rank()), slices.Compact(terms))
	case *core.MetricPoint:
		return appendPoint(values, r)
	case *core.Score:
		return append(values, r.ScorerID, string(r.Source), r.Correlation.ExperimentID, r.Value)
	}
	feedback := e.record.(*core.Feedback)
	return append(values, string(feedback.Kind), feedback.AuthorKind)
}

func appendPoint(values []any, m *core.MetricPoint) []any {
	buckets := core.Buckets{Count: 1}
	if m.Buckets != nil {
		buckets = *m.Buckets
	}
	// Every count gets a bound, so that queries can pair them.
	bounds := slices.Repeat([]float64{math.Inf(1)}, len(buckets.Counts))
	copy(bounds, buckets.Bounds)
	keys := slices.Sorted(maps.Keys(m.Labels))
	labels := make([]string, len(keys))
	for i, key := range keys {
		labels[i] = m.Labels[key]
	}
	return append(values, m.Name, m.Stream, m.Unit, m.Value, bit(m.Buckets != nil), buckets.Count, bounds, buckets.Counts, keys, labels)
}
