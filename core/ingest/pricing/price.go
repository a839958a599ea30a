package pricing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

// rates are in dollars per million tokens.
type rates struct {
	Input        *float64 `json:"input"`
	Output       *float64 `json:"output"`
	CacheRead    *float64 `json:"cache_read"`
	CacheWrite   *float64 `json:"cache_write"`
	CacheWrite5m *float64 `json:"cache_write_5m"`
	CacheWrite1h *float64 `json:"cache_write_1h"`
	AudioInput   *float64 `json:"audio_input"`
	AudioOutput  *float64 `json:"audio_output"`
	ImageInput   *float64 `json:"image_input"`
	ImageOutput  *float64 `json:"image_output"`
	Reasoning    *float64 `json:"reasoning"`
}

const maxRate = 1_000_000

func (r *rates) all() [11]**float64 {
	return [...]**float64{
		&r.Input, &r.Output, &r.CacheRead, &r.CacheWrite, &r.CacheWrite5m, &r.CacheWrite1h,
		&r.AudioInput, &r.AudioOutput, &r.ImageInput, &r.ImageOutput, &r.Reasoning,
	}
}

func (r *rates) check() error {
	for _, rate := range r.all() {
		if dollars := core.OrZero(*rate); dollars < 0 || dollars > maxRate {
			return fmt.Errorf("the rate %g is not from 0 to %d dollars per million tokens", dollars, maxRate)
		}
	}
	return nil
}

// ratesAt returns the rates of the highest tier that a call is in. A tier inherits those that it leaves out.
func (e *entry) ratesAt(inputTokens int64, start core.Time) rates {
	chosen := tier{Above: -1}
	for _, t := range e.Tiers {
		if inputTokens > t.Above && t.Above > chosen.Above && (len(t.Hours) == 0 || slices.Contains(t.Hours, start.Go().Hour())) {
			chosen = t
		}
	}
	if chosen.Above < 0 {
		return e.rates
	}
	base := e.all()
	for i, rate := range chosen.all() {
		*rate = cmp.Or(*rate, *base[i])
	}
	return chosen.rates
}

// meter is some tokens and their own rate. Without one they stay among the plain tokens.
type meter struct {
	tokens *int64
	rate   *float64
}

// bill prices one side of a call, whose count includes the tokens of its meters.
func bill(count int64, rate float64, meters ...meter) float64 {
	plain, dollars := count, 0.0
	for _, m := range meters {
		if m.tokens != nil && m.rate != nil {
			plain -= *m.tokens
			dollars += float64(*m.tokens) * *m.rate
		}
	}
	if plain < 0 {
		plain = count // the count cannot have included them
	}
	return (dollars + float64(plain)*rate) / 1e6
}

// Price gives a span its cost, unless it has one or the book cannot say. Its usage must be normalised.
func (b *Book) Price(s *core.Span) {
	u := s.Usage
	if s.Cost != nil || s.Model == "" || u == nil || u.InputTokens == nil && u.OutputTokens == nil {
		return
	}
	e := b.find(s.Provider, s.Model)
	if e == nil {
		return
	}
	inputTokens, outputTokens := u.Tokens()
	r := e.ratesAt(inputTokens, s.StartTime)
	if r.Output == nil && outputTokens > 0 {
		return
	}
	in, out := &u.InputDetails, &u.OutputDetails
	priced := &struct {
		core.Cost
		input, output float64
	}{
		input: bill(inputTokens, *r.Input,
			meter{in.CacheRead, r.CacheRead}, meter{in.CacheWrite, cmp.Or(r.CacheWrite, r.CacheWrite5m)},
			meter{in.CacheWrite5m, cmp.Or(r.CacheWrite5m, r.CacheWrite)}, meter{in.CacheWrite1h, cmp.Or(r.CacheWrite1h, r.CacheWrite)},
			meter{in.Audio, r.AudioInput}, meter{in.Image, r.ImageInput}),
		output: bill(outputTokens, core.OrZero(r.Output),
			meter{out.Reasoning, r.Reasoning}, meter{out.Audio, r.AudioOutput}, meter{out.Image, r.ImageOutput}),
	}
	book := e.book
	if name := serviceTier(s); name != "" {
		if multiplier, ok := b.multipliers[name]; ok {
			priced.input, priced.output, book = priced.input*multiplier, priced.output*multiplier, book+"+"+name
		}
	}
	priced.Cost = core.Cost{
		Currency: core.USD, InputCost: &priced.input, OutputCost: &priced.output, TotalCost: priced.input + priced.output,
		PriceBook: book, IsEstimated: true,
	}
	s.Cost = &priced.Cost
}

func serviceTier(s *core.Span) string {
	const key = "service_tier"
	parts := s.ModelParameters.Parts()
	if len(parts) == 0 || !strings.Contains(parts[0].JSON, key) {
		return ""
	}
	var w jsonwalk.Walker
	for w.Reset(parts[0].JSON); w.Next(); {
		if w.Kind == jsonwalk.String && len(w.Keys) == 1 && w.Keys[0] == key {
			return strings.ToLower(w.Text)
		}
	}
	return ""
}
