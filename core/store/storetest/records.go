package storetest

import (
	"time"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/coretest"
)

// Cases name traces and spans by small numbers, zero being none, and times by milliseconds from epoch.

// epoch is a whole day, so that buckets of any usual width start on it.
var epoch = core.TimeOf(time.Date(2026, time.September, 3, 0, 0, 0, 0, time.UTC))

func at(ms int) core.Time { return epoch.Add(time.Duration(ms) * time.Millisecond) }

var traceID, spanID = coretest.TraceID, coretest.SpanID

func traceNumbers(runs []core.Run) []int {
	return each(runs, func(r *core.Run) int { return coretest.TraceNumber(r.TraceID) })
}

func spanNumbers(spans []core.Span) []int {
	return each(spans, func(s *core.Span) int { return coretest.SpanNumber(s.SpanID) })
}

func logIDs(logs []core.LogRecord) []string {
	return each(logs, func(l *core.LogRecord) string { return l.LogID })
}

func scoreIDs(scores []core.Score) []string {
	return each(scores, func(s *core.Score) string { return s.ScoreID })
}

func feedbackIDs(feedback []core.Feedback) []string {
	return each(feedback, func(f *core.Feedback) string { return f.FeedbackID })
}

func changed[T any](record T, changes []func(*T)) T {
	for _, change := range changes {
		change(&record)
	}
	return record
}

// span makes a finished step of 10 ms that starts at its own number.
func span(trace, id, parent int, changes ...func(*core.Span)) core.Span {
	return changed(core.Span{
		TraceID: traceID(trace), SpanID: spanID(id), ParentSpanID: spanID(parent),
		Name: "step", Kind: core.KindGeneric, Status: core.StatusOK, StartTime: at(id), EndTime: at(id + 10),
	}, changes)
}

// root makes a run of one span, which has the run's number.
func root(trace int, changes ...func(*core.Span)) core.Span { return span(trace, trace, 0, changes...) }

func named(name string) func(*core.Span) { return func(s *core.Span) { s.Name = name } }

func ofKind(kind core.SpanKind) func(*core.Span) { return func(s *core.Span) { s.Kind = kind } }

func tagged(tags ...string) func(*core.Span) { return func(s *core.Span) { s.Tags = tags } }

func by(model string) func(*core.Span) { return func(s *core.Span) { s.Model = model } }

func within(c core.Correlation) func(*core.Span) { return func(s *core.Span) { s.Correlation = c } }

func told(input string) func(*core.Span) {
	return func(s *core.Span) { s.Input = core.SentPayload(input) }
}

func says(output string) func(*core.Span) {
	return func(s *core.Span) { s.Output = core.SentPayload(output) }
}

func during(from, to int) func(*core.Span) {
	return func(s *core.Span) { s.StartTime, s.EndTime = at(from), at(to) }
}

func running(s *core.Span) { s.EndTime, s.Status = 0, core.StatusUnset }

func failed(s *core.Span) { s.Status = core.StatusError }

// uses makes a span a model call that has no price.
func uses(input, output int64) func(*core.Span) {
	return func(s *core.Span) {
		s.Kind, s.Usage = core.KindModelGeneration, &core.Usage{InputTokens: &input, OutputTokens: &output}
	}
}

func costs(dollars float64) func(*core.Span) {
	return func(s *core.Span) { s.Cost = &core.Cost{Currency: core.USD, TotalCost: dollars, IsEstimated: true} }
}

func logLine(id string, trace, ms int, message string, changes ...func(*core.LogRecord)) core.LogRecord {
	return changed(core.LogRecord{
		LogID: id, TraceID: traceID(trace), Timestamp: at(ms), Level: "info",
		Message: message,
	}, changes)
}

func point(id string, ms int, value float64, changes ...func(*core.MetricPoint)) core.MetricPoint {
	return changed(core.MetricPoint{
		MetricID: id, Name: "queue", Kind: core.MetricGauge, Timestamp: at(ms),
		Value: value,
	}, changes)
}

func score(id string, trace int, scorer string, value float64, changes ...func(*core.Score)) core.Score {
	return changed(core.Score{
		ScoreID: id, TraceID: traceID(trace), ScorerID: scorer, Source: core.SourceManual, Value: value, Timestamp: at(trace),
	}, changes)
}

func thumbs(id string, trace int, changes ...func(*core.Feedback)) core.Feedback {
	return changed(core.Feedback{
		FeedbackID: id, TraceID: traceID(trace), Kind: "thumbs", Value: core.TextPayload("down"), Timestamp: at(trace),
	}, changes)
}

func facets(trace int, plugin, name string, values ...string) core.FacetSet {
	return core.FacetSet{TraceID: traceID(trace), Plugin: plugin, Values: map[string][]string{name: values}}
}

func where(key string, anyOf ...string) []core.Condition {
	return []core.Condition{core.Where(key, anyOf...)}
}
