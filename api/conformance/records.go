package conformance

import (
	"time"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/coretest"
)

// Claims name runs and steps by small numbers, and times by seconds from epoch.

// epoch is a whole hour, two to three hours ago, so that default windows hold it.
var epoch = core.TimeOf(time.Now().Add(-2 * time.Hour).Truncate(time.Hour))

func at(seconds float64) core.Time { return epoch.Add(time.Duration(seconds * float64(time.Second))) }

// firstHour is the window in which the claims' records lie.
var firstHour = "from=" + at(0).String() + "&to=" + at(3600).String()

var (
	runID, runNumber   = coretest.TraceID, coretest.TraceNumber
	stepID, stepNumber = coretest.SpanID, coretest.SpanNumber
)

func runPath(n int) string { return "traces/" + runID(n).String() }

func each[T, U any](rows []T, value func(T) U) (values []U) {
	for _, row := range rows {
		values = append(values, value(row))
	}
	return values
}

func runNumbers(rows []types.Trace) []int {
	return each(rows, func(row types.Trace) int { return runNumber(row.TraceID) })
}

func stepNumbers(rows []types.ListedSpan) []int {
	return each(rows, func(row types.ListedSpan) int { return stepNumber(row.SpanID) })
}

func logIDs(logs []types.ListedLog) []string {
	return each(logs, func(log types.ListedLog) string { return log.LogID })
}

type change = func(*core.Span)

// step starts at its own number and lasts a second.
func step(run, id, parent int, changes ...change) core.Span {
	span := core.Span{
		TraceID: runID(run), SpanID: stepID(id), ParentSpanID: stepID(parent), Name: "step",
		Kind: core.KindGeneric, Status: core.StatusOK, StartTime: at(float64(id)), EndTime: at(float64(id) + 1),
	}
	for _, apply := range changes {
		apply(&span)
	}
	return span
}

// run is a root step that has its run's number.
func run(n int, changes ...change) core.Span { return step(n, n, 0, changes...) }

func named(name string) change         { return func(s *core.Span) { s.Name = name } }
func kind(k core.SpanKind) change      { return func(s *core.Span) { s.Kind = k } }
func told(input string) change         { return func(s *core.Span) { s.Input = core.SentPayload(input) } }
func says(output string) change        { return func(s *core.Span) { s.Output = core.SentPayload(output) } }
func tagged(tags ...string) change     { return func(s *core.Span) { s.Tags = tags } }
func within(c core.Correlation) change { return func(s *core.Span) { s.Correlation = c } }
func failed(s *core.Span)              { s.Status = core.StatusError }
func running(s *core.Span)             { s.Status, s.EndTime = core.StatusUnset, 0 }

func during(from, to float64) change {
	return func(s *core.Span) { s.StartTime, s.EndTime = at(from), at(to) }
}

// calls makes a step a model call that has no price.
func calls(model string, input, output int64) change {
	return func(s *core.Span) {
		s.Kind, s.Model, s.Usage = core.KindModelGeneration, model, &core.Usage{
			InputTokens:  &input,
			OutputTokens: &output,
		}
	}
}

func costs(dollars float64) change {
	return func(s *core.Span) {
		if s.Usage == nil {
			calls("gpt-4o", 1, 1)(s)
		}
		s.Cost = &core.Cost{Currency: core.USD, TotalCost: dollars}
	}
}

func logLine(id string, run int, seconds float64, level core.LogLevel, message string) core.LogRecord {
	return core.LogRecord{LogID: id, TraceID: runID(run), Timestamp: at(seconds), Level: level, Message: message}
}

func score(id string, run int, scorer string, value float64) core.Score {
	return core.Score{
		ScoreID: id, TraceID: runID(run), ScorerID: scorer, Source: core.SourceLive, Value: value,
		Min: new(0.0), Max: new(1.0), Timestamp: at(float64(run)),
	}
}

func thumbs(id string, run int, seconds float64) core.Feedback {
	return core.Feedback{
		FeedbackID: id, TraceID: runID(run), Kind: "thumbs", Value: core.TextPayload("down"),
		Timestamp: at(seconds),
	}
}

// point takes labels as keys and values in turn.
func point(name string, seconds, value float64, labels ...string) core.MetricPoint {
	p := core.MetricPoint{
		MetricID: core.NewID(), Name: name, Kind: core.MetricGauge, Timestamp: at(seconds), Value: value, Labels: map[string]string{},
	}
	for i := 0; i < len(labels); i += 2 {
		p.Labels[labels[i]] = labels[i+1]
	}
	return p
}
