package pricing

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mcpd/mcpd/core"
)

// rates are in dollars per million tokens.
type rates struct {
	Input        *float64 `json:"input"`
	Output       *float64 `json:"output"`
	CacheRead    *float64 `json:"cache_read"`
	CacheWrite   *float64 `json:"cache_write"`
	CacheWrite5m *float64 `json:"cache_write_5m"`
	CacheWrite1h *float64 `json:"cache_write_1h"`
	CacheAudio   *float64 `json:"cache_audio"`
	AudioInput   *float64 `json:"audio_input"`
	AudioOutput  *float64 `json:"audio_output"`
	ImageInput   *float64 `json:"image_input"`
	ImageOutput  *float64 `json:"image_output"`
	Reasoning    *float64 `json:"reasoning"`
}

// schedule is rates, and the tiers that replace them for some calls.
type schedule struct {
	rates
	Tiers []tier `json:"tiers"`
}

// tier reprices the whole of a call whose input is above a size, or that starts at some time of day.
type tier struct {
	rates
	Above int64 `json:"above_input_tokens"`
	Hours []int `json:"utc_hours"`
	// From and Until are written as 16:30, and so compare as text.
	From  string `json:"utc_from"`
	Until string `json:"utc_until"`
}

// entry is one model's prices.
type entry struct {
	schedule
	// Also has the model's other ids.
	Also         []string            `json:"also"`
	ServiceTiers map[string]schedule `json:"service_tiers"`
	// Earlier has the prices of the past, oldest first.
	Earlier []period `json:"earlier"`
	// book is what a cost names as its price_book.
	book      string
	isBuiltin bool
}

// period is the prices until a day, which is written as 2026-08-17.
type period struct {
	schedule
	Until string `json:"until"`
}

const (
	maxRate   = 1_000_000
	timeOfDay = "15:04"
)

func (r *rates) all() [12]**float64 {
	return [...]**float64{
		&r.Input, &r.Output, &r.CacheRead, &r.CacheWrite, &r.CacheWrite5m, &r.CacheWrite1h, &r.CacheAudio,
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

func isWritten(layout, text string) bool {
	_, err := time.Parse(layout, text)
	return err == nil && len(text) == len(layout)
}

func (s *schedule) check() error {
	if s.Input == nil {
		return errors.New("it has no input rate")
	}
	err := s.rates.check()
	for _, t := range s.Tiers {
		if t.Above <= 0 && len(t.Hours) == 0 && t.From == "" {
			return errors.New("a tier needs above_input_tokens, utc_hours or utc_from")
		}
		if t.From+t.Until != "" && (!isWritten(timeOfDay, t.From) || !isWritten(timeOfDay, t.Until)) {
			return errors.New("utc_from and utc_until go together, and are written as 08:30")
		}
		err = cmp.Or(err, t.check())
	}
	return err
}

func (e *entry) check() error {
	err := e.schedule.check()
	for _, s := range e.ServiceTiers {
		err = cmp.Or(err, s.check())
	}
	for i, p := range e.Earlier {
		if !isWritten(time.DateOnly, p.Until) || i > 0 && p.Until <= e.Earlier[i-1].Until {
			return errors.New("each of earlier needs until, a day such as 2026-08-17, in rising order")
		}
		err = cmp.Or(err, p.check())
	}
	return err
}

// scheduleAt returns the standard prices of a call's day.
func (e *entry) scheduleAt(start core.Time) *schedule {
	for i := range e.Earlier {
		if start != 0 && start.Go().Format(time.DateOnly) < e.Earlier[i].Until {
			return &e.Earlier[i].schedule
		}
	}
	return &e.schedule
}

func (t *tier) holdsAt(start core.Time) bool {
	if len(t.Hours) > 0 && !slices.Contains(t.Hours, start.Go().Hour()) {
		return false
	}
	if t.From == "" {
		return true
	}
	now := start.Go().Format(timeOfDay)
	if t.Until < t.From { // over midnight
		return now >= t.From || now < t.Until
	}
	return now >= t.From && now < t.Until
}

// ratesAt returns the rates of the highest tier that a call is in. A tier inherits those that it leaves out.
func (s *schedule) ratesAt(inputTokens int64, start core.Time) rates {
	chosen := tier{Above: -1}
	for i := range s.Tiers {
		t := &s.Tiers[i]
		if (inputTokens > t.Above || t.Above == 0) && t.Above > chosen.Above && t.holdsAt(start) {
			chosen = *t
		}
	}
	if chosen.Above < 0 {
		return s.rates
	}
	base := s.all()
	for i, rate := range chosen.all() {
		*rate = cmp.Or(*rate, *base[i])
	}
	return chosen.rates
}

// firstBound returns the longest input that no tier by size applies to, or zero if there is no such tier.
func (s *schedule) firstBound() (bound int64) {
	for i := range s.Tiers {
		if above := s.Tiers[i].Above; above > 0 && (bound == 0 || above < bound) {
			bound = above
		}
	}
	return bound
}
