package native

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/usage"
	"github.com/mcpd/mcpd/core/limits"
)

// Each check fills in what the server can work out. A field that is missing or not of its set is an
// error; a value that cannot be stored is a rejection, whose text begins with the field's name.

func missing(field string) error { return core.FieldErrorf(field, "%s is required", field) }

func required[T comparable](field string, value T) error {
	if value == *new(T) {
		return missing(field)
	}
	return nil
}

// oneOf takes an enum's value in any letter case.
func oneOf[E interface {
	~string
	core.Enum
}](field string, value *E) error {
	if *value == "" {
		return missing(field)
	}
	if *value = E(strings.ToLower(strings.TrimSpace(string(*value)))); !core.Valid(*value) {
		return core.FieldErrorf(field, "%s must be one of: %s", field, strings.Join((*value).Values(), ", "))
	}
	return nil
}

func idOrNew(id string) string {
	if id == "" {
		return core.NewID()
	}
	return id
}

func checkSpan(s *core.Span) error {
	err := cmp.Or(required("name", s.Name), oneOf("kind", &s.Kind), oneOf("status", &s.Status),
		required("start_time", s.StartTime))
	if s.EntityKind != "" {
		err = cmp.Or(err, oneOf("entity_kind", &s.EntityKind))
	}
	switch {
	case err != nil:
		return err
	case s.TraceID.IsZero():
		return rejection("trace_id must be 32 hexadecimal digits, not all zero")
	case s.SpanID.IsZero():
		return rejection("span_id must be 16 hexadecimal digits, not all zero")
	case len(s.Tags) > limits.Tags:
		return rejection(fmt.Sprintf("tags holds more than the limit of %d", limits.Tags))
	case s.ParentSpanID == s.SpanID:
		s.ParentSpanID = core.SpanID{}
	}
	links := len(s.Links)
	s.Links = slices.DeleteFunc(s.Links, func(link core.SpanLink) bool { return link.TraceID.IsZero() })
	s.Dropped = core.Dropped{
		Attributes: max(s.Dropped.Attributes, 0), Events: max(s.Dropped.Events, 0),
		Links: max(s.Dropped.Links, 0) + links - len(s.Links),
	}
	s.Tags = slices.DeleteFunc(s.Tags, func(tag string) bool { return strings.TrimSpace(tag) == "" })
	s.IsBilled, s.ReceivedAt = false, 0
	return cmp.Or(checkUsage(&s.Usage), checkCost(&s.Cost))
}

func checkUsage(field **core.Usage) error {
	u := *field
	if u == nil {
		return nil
	}
	for _, count := range u.Counts() {
		if tokens := core.OrZero(*count); tokens < 0 || tokens > limits.Tokens {
			return rejection(fmt.Sprintf("usage holds a count that is not from 0 to the limit of %d", limits.Tokens))
		}
	}
	if *u == (core.Usage{}) {
		*field = nil
	}
	usage.Normalize(u, usage.Unstated)
	return nil
}

func checkCost(cost **core.Cost) error {
	c := *cost
	if c == nil {
		return nil
	}
	if math.IsNaN(c.TotalCost) { // as presetCost left it
		if c.InputCost == nil && c.OutputCost == nil {
			*cost = nil
			return nil
		}
		c.TotalCost = core.OrZero(c.InputCost) + core.OrZero(c.OutputCost)
	}
	if c.IsPartial = false; len(c.Currency) <= len(core.USD) {
		c.Currency = strings.ToUpper(cmp.Or(c.Currency, core.USD))
	}
	for _, amount := range [...]float64{c.TotalCost, core.OrZero(c.InputCost), core.OrZero(c.OutputCost)} {
		if amount < 0 || amount > limits.Cost {
			return rejection(fmt.Sprintf("cost holds an amount that is not from 0 to the limit of %g", limits.Cost))
		}
	}
	return nil
}

func checkValue(value float64) error {
	if math.Abs(value) > limits.Value {
		return rejection(fmt.Sprintf("value is beyond the limit of %g", limits.Value))
	}
	return nil
}

func checkLog(l *core.LogRecord) error {
	l.LogID = idOrNew(l.LogID)
	l.Timestamp = cmp.Or(l.Timestamp, core.Now())
	l.Level = cmp.Or(l.Level, "info")
	l.ReceivedAt = 0
	return oneOf("level", &l.Level)
}

func checkPoint(m *core.MetricPoint) error {
	m.MetricID, m.Timestamp, m.ReceivedAt = idOrNew(m.MetricID), cmp.Or(m.Timestamp, core.Now()), 0
	m.Tidy()
	return cmp.Or(required("name", m.Name), oneOf("kind", &m.Kind), checkValue(m.Value))
}

func checkScore(s *core.Score) error {
	s.ScoreID = idOrNew(s.ScoreID)
	s.Timestamp = cmp.Or(s.Timestamp, core.Now())
	s.Source = cmp.Or(s.Source, core.SourceManual)
	return cmp.Or(required("scorer_id", strings.TrimSpace(s.ScorerID)), oneOf("source", &s.Source), checkValue(s.Value),
		checkCost(&s.Cost))
}

func checkFeedback(f *core.Feedback) error {
	f.FeedbackID, f.Timestamp = idOrNew(f.FeedbackID), cmp.Or(f.Timestamp, core.Now())
	if err := oneOf("kind", &f.Kind); err != nil || !f.Value.IsZero() || f.Kind == "comment" && f.Comment != "" {
		return err
	}
	return missing("value")
}
