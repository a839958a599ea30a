package codec

import (
	"math"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/rollup"
)

// This file is the stored layout of every record. Changing it changes every store's format version.
// A record leaves out its project and trace id, which the store keeps beside it.

func (c *Codec) correlation(field *core.Correlation) {
	fields := field.Fields()
	Text(c, fields[:]...)
}

func (c *Codec) sparseCorrelation(field *core.Correlation) {
	fields := field.Fields()
	c.sparse(fields[:]...)
}

func (c *Codec) usage(field **core.Usage) {
	if !Present(c, field) {
		return
	}
	counts, reported := (*field).Counts(), uint64(0)
	for i, count := range counts {
		if *count != nil {
			reported |= 1 << i
		}
	}
	reported = c.Number(reported)
	for i, count := range counts {
		if reported>>i&1 == 1 {
			if c.Reading {
				*count = new(int64)
			}
			Integer(c, *count)
		}
	}
	Text(c, &(*field).Reading)
}

func (c *Codec) cost(field **core.Cost) {
	if Present(c, field) {
		cost := *field
		Text(c, &cost.Currency, &cost.PriceBook)
		c.float(&cost.TotalCost)
		c.optionalFloat(&cost.InputCost, &cost.OutputCost)
		c.boolean(&cost.IsEstimated, &cost.IsPartial)
	}
}

// callCost is cost for a total that is mostly the sum of its two sides.
func (c *Codec) callCost(field **core.Cost) {
	if !Present(c, field) {
		return
	}
	cost := *field
	Text(c, &cost.Currency, &cost.PriceBook)
	c.boolean(&cost.IsEstimated, &cost.IsPartial)
	for _, side := range [...]**float64{&cost.InputCost, &cost.OutputCost} {
		if Present(c, side) {
			c.money(*side)
		}
	}
	sum := core.OrZero(cost.InputCost) + core.OrZero(cost.OutputCost)
	if !c.Flag(math.Float64bits(sum) == math.Float64bits(cost.TotalCost)) {
		c.money(&cost.TotalCost)
	} else if c.Reading {
		cost.TotalCost = sum
	}
}

// SpanOutline comes first in a span's record, so that lists can stop reading after it.
func (c *Codec) SpanOutline(s *core.Span) {
	header := HeaderOf(s)
	if c.SpanHeader(&header, SpanHeader{}); c.Reading {
		header.Fill(s)
	}
	c.SpanTraits(s)
}

// SpanTraits codes an outline without its header.
func (c *Codec) SpanTraits(s *core.Span) {
	word(c, &s.Kind)
	word(c, &s.Status)
	word(c, &s.EntityKind)
	c.sparse(&s.Name, &s.EntityName, &s.Model, &s.Provider, &s.RequestModel, &s.ResponseID, &s.EntityID, &s.RunName)
	c.sparseCorrelation(&s.Correlation)
	c.usage(&s.Usage)
	c.callCost(&s.Cost)
	isPlain := s.ExternalParentSpanID.IsZero() && !s.IsEvent && s.Error == nil && s.Rates == nil &&
		len(s.Tags)+len(s.OtherUserIDs)+len(s.Mentions) == 0 && s.Dropped == core.Dropped{}
	if !c.Flag(isPlain) {
		c.spanExtras(s)
	}
}

// spanExtras codes the part of an outline that most spans lack.
func (c *Codec) spanExtras(s *core.Span) {
	if c.Flag(!s.ExternalParentSpanID.IsZero()) {
		c.Fixed(s.ExternalParentSpanID[:])
	}
	c.boolean(&s.IsEvent)
	c.Texts(&s.Tags)
	c.Texts(&s.OtherUserIDs)
	c.Texts(&s.Mentions)
	Integer(c, &s.Dropped.Attributes, &s.Dropped.Events, &s.Dropped.Links)
	if Present(c, &s.Error) {
		Text(c, &s.Error.Message, &s.Error.Kind)
	}
	if Present(c, &s.Rates) {
		for _, rate := range [...]*float64{&s.Rates.Input, &s.Rates.Output, &s.Rates.CacheRead, &s.Rates.CacheWrite} {
			c.float(rate)
		}
		Integer(c, &s.Rates.UpTo)
		Text(c, &s.Rates.PriceBook)
	}
}

// SpanDetails codes what SpanOutline leaves out.
func (c *Codec) SpanDetails(s *core.Span) {
	payloads := s.Payloads()
	c.payload(payloads[:]...)
	if e := s.Error; e != nil {
		Text(c, &e.Stack, &e.Domain)
		if Present(c, &e.Retryable) {
			c.boolean(e.Retryable)
		}
		c.payload(&e.Details)
	}
	list(c, &s.Events, func(e *core.SpanEvent) {
		Text(c, &e.Name)
		c.After(s.StartTime, &e.Time)
		c.payload(&e.Attributes)
	})
	list(c, &s.Links, func(l *core.SpanLink) {
		c.Fixed(l.TraceID[:])
		c.Fixed(l.SpanID[:])
		Text(c, &l.Kind)
		c.payload(&l.Attributes)
	})
}

func (c *Codec) log(l *core.LogRecord) {
	c.Fixed(l.SpanID[:])
	Integer(c, &l.Timestamp)
	Integer(c, &l.Ordinal)
	Text(c, &l.Level)
	Text(c, &l.LogID, &l.Logger, &l.EventName, &l.Message)
	c.correlation(&l.Correlation)
	c.Texts(&l.OtherUserIDs)
	c.Texts(&l.Mentions)
	c.payload(&l.Fields)
}

func (c *Codec) point(m *core.MetricPoint) {
	c.Fixed(m.SpanID[:])
	Integer(c, &m.Timestamp)
	Text(c, &m.Kind)
	Text(c, &m.MetricID, &m.Name, &m.Unit, &m.Stream)
	c.float(&m.Value)
	dictionary(c, &m.Labels, func(value *string) { Text(c, value) })
	if Present(c, &m.Buckets) {
		Integer(c, &m.Buckets.Count)
		list(c, &m.Buckets.Bounds, c.float)
		list(c, &m.Buckets.Counts, func(count *int64) { Integer(c, count) })
	}
	c.correlation(&m.Correlation)
}

func (c *Codec) score(s *core.Score) {
	c.Fixed(s.SpanID[:])
	c.Fixed(s.ScoreTraceID[:])
	Integer(c, &s.Timestamp)
	Text(c, &s.Source)
	Text(c, &s.ScoreID, &s.ScorerID, &s.ScorerVersion, &s.Label, &s.Reason)
	c.float(&s.Value)
	c.optionalFloat(&s.Min, &s.Max)
	c.cost(&s.Cost)
	c.correlation(&s.Correlation)
	c.payload(&s.Metadata)
}

func (c *Codec) feedback(f *core.Feedback) {
	c.Fixed(f.SpanID[:])
	Integer(c, &f.Timestamp)
	Text(c, &f.Kind)
	Text(c, &f.FeedbackID, &f.Comment, &f.AuthorID, &f.AuthorKind)
	c.correlation(&f.Correlation)
	c.payload(&f.Value, &f.Metadata)
}

func (c *Codec) facets(f *core.FacetSet) {
	Text(c, &f.Plugin)
	dictionary(c, &f.Values, c.Texts)
}

// Labels codes a list of labels.
func (c *Codec) Labels(field *[]core.Label) {
	list(c, field, c.label)
}

func (c *Codec) label(l *core.Label) {
	word(c, &l.Key)
	Text(c, &l.Value)
}

// roomForRestated is about how many labels a reader adds to those that were stored.
const roomForRestated = 8

// rowLabels is Labels, but writes only those that do not restate the row's fields.
func (c *Codec) rowLabels(field *[]core.Label) {
	if c.Reading {
		n := c.length(0)
		*field = make([]core.Label, n, n+roomForRestated)
		for i := range *field {
			c.label(&(*field)[i])
		}
		return
	}
	var room [32]*core.Label
	stored := room[:0]
	for i := range *field {
		if l := &(*field)[i]; !rollup.IsRestated(*l) {
			stored = append(stored, l)
		}
	}
	c.length(len(stored))
	for _, l := range stored {
		c.label(l)
	}
}

// Row codes a run apart from its project, trace id and arrivals.
func (c *Codec) Row(r *core.Run) {
	if c.Reading {
		r.ScoreSummary, r.FeedbackSummary = map[string]float64{}, map[string]int{} // empty in a reply, never null
	}
	c.Fixed(r.RootSpanID[:])
	Text(c, &r.Name)
	word(c, &r.Kind)
	word(c, &r.Status)
	Integer(c, &r.StartTime)
	c.After(r.StartTime, &r.EndTime)
	if Present(c, &r.DurationNS) {
		Near(c, int64(r.EndTime-r.StartTime), r.DurationNS)
	}
	Integer(c, &r.SpanCount, &r.ErrorCount, &r.ModelCount, &r.ToolCount, &r.Unpriced)
	c.boolean(&r.IsComplete)
	c.usage(&r.Usage)
	c.callCost(&r.Cost)
	c.sparseCorrelation(&r.Correlation)
	dictionary(c, &r.ScoreSummary, c.float)
	dictionary(c, &r.FeedbackSummary, func(count *int) { Integer(c, count) })
	dictionary(c, &r.ScoreRanges, func(scores *core.ScoreRange) {
		c.float(&scores.Low)
		c.float(&scores.High)
	})
	c.rowLabels(&r.Labels)
	if c.Reading {
		rollup.Relabel(r)
	}
}

// Record codes a core.Record whole.
func (c *Codec) Record(value any) {
	switch v := value.(type) {
	case *core.Span:
		c.SpanOutline(v)
		c.SpanDetails(v)
	case *core.LogRecord:
		c.log(v)
	case *core.MetricPoint:
		c.point(v)
	case *core.Score:
		c.score(v)
	case *core.Feedback:
		c.feedback(v)
	case *core.FacetSet:
		c.facets(v)
	}
}
