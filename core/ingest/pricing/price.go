package pricing

import (
	"cmp"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

// meter is some tokens and their own rate. Without one they stay among the plain tokens.
type meter struct {
	tokens int64
	rate   *float64
}

// bill prices one side of a call, whose count includes the tokens of its meters. Where a sender's
// counts overlap, as audio and cache may, the earlier meter has the token and the later does not.
func bill(count int64, rate float64, meters ...meter) float64 {
	dollars := 0.0
	for _, m := range meters {
		if m.rate != nil {
			tokens := min(m.tokens, count)
			count -= tokens
			dollars += float64(tokens) * *m.rate
		}
	}
	return (dollars + float64(count)*rate) / 1e6
}

func (r *rates) billInput(count int64, d *core.InputDetails) float64 {
	cachedAudio := core.OrZero(d.CacheReadAudio)
	return bill(count, *r.Input,
		meter{cachedAudio, cmp.Or(r.CacheAudio, r.CacheRead, r.AudioInput)},
		meter{max(core.OrZero(d.CacheRead)-cachedAudio, 0), r.CacheRead},
		meter{core.OrZero(d.CacheWrite), cmp.Or(r.CacheWrite, r.CacheWrite5m)},
		meter{core.OrZero(d.CacheWrite5m), cmp.Or(r.CacheWrite5m, r.CacheWrite)},
		meter{core.OrZero(d.CacheWrite1h), cmp.Or(r.CacheWrite1h, r.CacheWrite)},
		meter{core.OrZero(d.Audio), r.AudioInput},
		meter{core.OrZero(d.Image), r.ImageInput})
}

func (r *rates) billOutput(count int64, d *core.OutputDetails) float64 {
	return bill(count, core.OrZero(r.Output),
		meter{core.OrZero(d.Reasoning), r.Reasoning},
		meter{core.OrZero(d.Audio), r.AudioOutput},
		meter{core.OrZero(d.Image), r.ImageOutput})
}

// terms are what one call is charged by.
type terms struct {
	*schedule
	multiplier float64
	book       string
}

// Price gives a span its cost, unless it has one or the book cannot say. Its usage must be normalised.
// A span without counts gets its model's rates instead, since another span of the call may have them.
func (b *Book) Price(s *core.Span) {
	if s.Cost != nil || s.Model == "" {
		return
	}
	t, isKnown := b.termsFor(s)
	if !isKnown {
		return
	}
	u := s.Usage
	inputTokens, outputTokens := u.Tokens()
	r := t.ratesAt(inputTokens, s.StartTime)
	if inputTokens+outputTokens == 0 && r.Output != nil {
		s.Rates = &core.Rates{
			Input: *r.Input * t.multiplier, Output: *r.Output * t.multiplier,
			CacheRead:  *cmp.Or(r.CacheRead, r.Input) * t.multiplier,
			CacheWrite: *cmp.Or(r.CacheWrite, r.CacheWrite5m, r.Input) * t.multiplier,
			UpTo:       t.firstBound(), PriceBook: t.book,
		}
	}
	if u == nil || u.InputTokens == nil && u.OutputTokens == nil || r.Output == nil && outputTokens > 0 {
		return
	}
	if lacksCounts(s) && core.OrZero(r.Output) > 0 {
		return
	}
	priced := &struct { // one allocation for all three
		core.Cost
		input, output float64
	}{
		input:  r.billInput(inputTokens, &u.InputDetails) * t.multiplier,
		output: r.billOutput(outputTokens, &u.OutputDetails) * t.multiplier,
	}
	priced.Cost = core.Cost{
		Currency:    core.USD,
		InputCost:   &priced.input,
		OutputCost:  &priced.output,
		TotalCost:   priced.input + priced.output,
		PriceBook:   t.book,
		IsEstimated: true,
	}
	s.Cost = &priced.Cost
}

// lacksCounts reports whether a span's usage leaves out its prompt or its answer, either of which may
// be most of the cost. Some senders write zeros for the counts that a stream did not give.
func lacksCounts(s *core.Span) bool {
	input, output := s.Usage.Tokens()
	lacksSide := s.Usage.InputTokens == nil && !s.Input.IsZero() || s.Usage.OutputTokens == nil && !s.Output.IsZero()
	return lacksSide && s.Kind.IsModel() || input+output == 0 && s.IsAnsweredCall()
}

func (b *Book) termsFor(s *core.Span) (t terms, isKnown bool) {
	e := b.find(s.Provider, b.hostOf(s), s.Model)
	if e == nil {
		return t, false
	}
	t = terms{e.scheduleAt(s.StartTime), 1, e.book}
	// The tier that answered may not be the one that was asked for.
	name := strings.ToLower(
		cmp.Or(member(s.Attributes, `openai.response.service_tier"`), member(s.ModelParameters, `"service_tier"`)),
	)
	own, hasOwn := e.ServiceTiers[name]
	multiplier, hasMultiplier := b.multipliers[name]
	switch {
	case hasOwn && (!e.isBuiltin || !b.ownMultipliers[name]):
		t.schedule = &own
	case hasMultiplier:
		t.multiplier = multiplier
	default: // the standard rates would be too low for a faster tier
		return t, !e.isBuiltin || name != "priority" && name != "fast"
	}
	t.book += "+" + name
	return t, true
}

// member returns the string or number after the first key of a payload that ends with keyEnd, quote included.
// Stored JSON is compact, and a quote inside a string is escaped, so text cannot pass for a key.
func member(p core.Payload, keyEnd string) string {
	parts := p.Parts()
	if len(parts) == 0 {
		return ""
	}
	_, rest, found := strings.Cut(parts[0].JSON, keyEnd+":")
	if !found {
		return ""
	}
	value := rest[:max(jsonwalk.End(rest, 0, 0), 0)]
	if strings.HasPrefix(value, `"`) {
		return jsonwalk.Unquote(value)
	}
	return value
}
