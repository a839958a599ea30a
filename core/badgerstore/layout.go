package badgerstore

import (
	"github.com/mcpd/mcpd/core"
)

// This file is the stored layout of every record. Changing it changes the format version.
// A record leaves out its project and trace id, which its folder's head has.

func (c *codec) correlation(field *core.Correlation) {
	fields := field.Fields()
	text(c, fields[:]...)
}

func (c *codec) usage(field **core.Usage) {
	if !present(c, field) {
		return
	}
	counts, reported := (*field).Counts(), uint64(0)
	for i, count := range counts {
		if *count != nil {
			reported |= 1 << i
		}
	}
	reported = c.number(reported)
	for i, count := range counts {
		if reported>>i&1 == 1 {
			if c.reading {
				*count = new(int64)
			}
			integer(c, *count)
		}
	}
	text(c, &(*field).Reading)
}

func (c *codec) cost(field **core.Cost) {
	if present(c, field) {
		cost := *field
		text(c, &cost.Currency, &cost.PriceBook)
		c.float(&cost.TotalCost)
		c.optionalFloat(&cost.InputCost, &cost.OutputCost)
		c.boolean(&cost.IsEstimated, &cost.IsPartial)
	}
}

// spanOutline comes first in a span's record, so that lists can stop reading after it.
func (c *codec) spanOutline(s *core.Span) {
	c.fixed(s.SpanID[:])
	integer(c, &s.StartTime)
	c.after(s.StartTime, &s.EndTime)
	c.fixed(s.ParentSpanID[:])
	if c.flag(!s.ExternalParentSpanID.IsZero()) {
		c.fixed(s.ExternalParentSpanID[:])
	}
	text(c, &s.Kind)
	text(c, &s.Status)
	text(c, &s.EntityKind)
	text(c, &s.Name, &s.EntityID, &s.EntityName, &s.Model, &s.RequestModel, &s.Provider)
	c.boolean(&s.IsEvent)
	c.texts(&s.Tags)
	c.correlation(&s.Correlation)
	integer(c, &s.Dropped.Attributes, &s.Dropped.Events, &s.Dropped.Links)
	if present(c, &s.Error) {
		text(c, &s.Error.Message, &s.Error.Kind)
	}
	c.usage(&s.Usage)
	c.cost(&s.Cost)
}

func (c *codec) spanDetails(s *core.Span) {
	payloads := s.Payloads()
	c.payload(payloads[:]...)
	if e := s.Error; e != nil {
		text(c, &e.Stack, &e.Domain)
		if present(c, &e.Retryable) {
			c.boolean(e.Retryable)
		}
		c.payload(&e.Details)
	}
	list(c, &s.Events, func(e *core.SpanEvent) {
		text(c, &e.Name)
		c.after(s.StartTime, &e.Time)
		c.payload(&e.Attributes)
	})
	list(c, &s.Links, func(l *core.SpanLink) {
		c.fixed(l.TraceID[:])
		c.fixed(l.SpanID[:])
		text(c, &l.Kind)
		c.payload(&l.Attributes)
	})
}

func (c *codec) log(l *core.LogRecord) {
	c.fixed(l.SpanID[:])
	integer(c, &l.Timestamp)
	integer(c, &l.Ordinal)
	text(c, &l.Level)
	text(c, &l.LogID, &l.Logger, &l.EventName, &l.Message)
	c.correlation(&l.Correlation)
	c.payload(&l.Fields)
}

func (c *codec) point(m *core.MetricPoint) {
	c.fixed(m.SpanID[:])
	integer(c, &m.Timestamp)
	text(c, &m.Kind)
	text(c, &m.MetricID, &m.Name, &m.Unit, &m.Stream)
	c.float(&m.Value)
	dictionary(c, &m.Labels, func(value *string) { text(c, value) })
	if present(c, &m.Buckets) {
		integer(c, &m.Buckets.Count)
		list(c, &m.Buckets.Bounds, c.float)
		list(c, &m.Buckets.Counts, func(count *int64) { integer(c, count) })
	}
	c.correlation(&m.Correlation)
}

func (c *codec) score(s *core.Score) {
	c.fixed(s.SpanID[:])
	c.fixed(s.ScoreTraceID[:])
	integer(c, &s.Timestamp)
	text(c, &s.Source)
	text(c, &s.ScoreID, &s.ScorerID, &s.ScorerVersion, &s.Label, &s.Reason)
	c.float(&s.Value)
	c.optionalFloat(&s.Min, &s.Max)
	c.cost(&s.Cost)
	c.correlation(&s.Correlation)
	c.payload(&s.Metadata)
}

func (c *codec) feedback(f *core.Feedback) {
	c.fixed(f.SpanID[:])
	integer(c, &f.Timestamp)
	text(c, &f.Kind)
	text(c, &f.FeedbackID, &f.Comment, &f.AuthorID, &f.AuthorKind)
	c.correlation(&f.Correlation)
	c.payload(&f.Value, &f.Metadata)
}

func (c *codec) facets(f *core.FacetSet) {
	text(c, &f.Plugin)
	dictionary(c, &f.Values, c.texts)
}

func (c *codec) labels(field *[]core.Label) {
	list(c, field, func(l *core.Label) { text(c, &l.Key, &l.Value) })
}

// row codes a run apart from its labels, and what follows from them.
func (c *codec) row(r *core.Run) {
	c.fixed(r.RootSpanID[:])
	text(c, &r.Name)
	text(c, &r.Kind)
	text(c, &r.Status)
	integer(c, &r.StartTime)
	c.after(r.StartTime, &r.EndTime)
	if present(c, &r.DurationNS) {
		integer(c, r.DurationNS)
	}
	integer(c, &r.SpanCount, &r.ErrorCount, &r.ModelCount, &r.ToolCount, &r.Unpriced)
	c.boolean(&r.IsComplete)
	c.usage(&r.Usage)
	c.cost(&r.Cost)
	c.correlation(&r.Correlation)
	dictionary(c, &r.ScoreSummary, c.float)
	dictionary(c, &r.FeedbackSummary, func(count *int) { integer(c, count) })
	dictionary(c, &r.ScoreRanges, func(scores *core.ScoreRange) {
		c.float(&scores.Low)
		c.float(&scores.High)
	})
}
