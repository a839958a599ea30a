package codec

import "github.com/mcpd/mcpd/core"

// Format1 reads records as format 1 laid them out, for upgrades. It restates the layouts that have
// changed since, and borrows the rest: a layout that changes leaves a copy of its old self here.
type Format1 struct{ *Codec }

// Record reads a core.Record whole.
func (c Format1) Record(value any) {
	switch v := value.(type) {
	case *core.Span:
		c.SpanOutline(v)
		c.SpanDetails(v)
	case *core.LogRecord:
		c.log(v)
	default:
		c.Codec.Record(value)
	}
}

// SpanOutline reads the start of a span's record.
func (c Format1) SpanOutline(s *core.Span) {
	c.Fixed(s.SpanID[:])
	Integer(c.Codec, &s.StartTime)
	c.After(s.StartTime, &s.EndTime)
	c.Fixed(s.ParentSpanID[:])
	if c.Flag(!s.ExternalParentSpanID.IsZero()) {
		c.Fixed(s.ExternalParentSpanID[:])
	}
	Text(c.Codec, &s.Kind)
	Text(c.Codec, &s.Status)
	Text(c.Codec, &s.EntityKind)
	Text(c.Codec, &s.Name, &s.EntityID, &s.EntityName, &s.Model, &s.RequestModel, &s.Provider)
	c.boolean(&s.IsEvent)
	c.Texts(&s.Tags)
	c.correlation(&s.Correlation)
	Integer(c.Codec, &s.Dropped.Attributes, &s.Dropped.Events, &s.Dropped.Links)
	if Present(c.Codec, &s.Error) {
		Text(c.Codec, &s.Error.Message, &s.Error.Kind)
	}
	c.usage(&s.Usage)
	c.cost(&s.Cost)
}

func (c Format1) log(l *core.LogRecord) {
	c.Fixed(l.SpanID[:])
	Integer(c.Codec, &l.Timestamp)
	Integer(c.Codec, &l.Ordinal)
	Text(c.Codec, &l.Level)
	Text(c.Codec, &l.LogID, &l.Logger, &l.EventName, &l.Message)
	c.correlation(&l.Correlation)
	c.payload(&l.Fields)
}
