package models

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
)

// A call is charged before it is made, with the most that it could cost, and the charge is corrected
// afterwards. So no number of calls or servers can overspend, and a call whose end nobody saw, as
// after a kill or a timeout, stays charged in full.

const (
	// budgetPause is how soon a spent budget is looked at again.
	budgetPause = 5 * time.Second
	// settlementPoll is how often a call looks whether those under way have left it room.
	settlementPoll = 50 * time.Millisecond
)

// Usage is what calls have used.
type Usage struct {
	Calls        int64 `json:"calls"`
	InputTokens  int64 `json:"input_tokens"`
	OutputTokens int64 `json:"output_tokens"`
	Nanodollars  int64 `json:"nanodollars"`
}

// Dollars is the cost.
func (u Usage) Dollars() float64 { return float64(u.Nanodollars) / 1e9 }

func (u Usage) plus(other Usage) Usage {
	return Usage{
		u.Calls + other.Calls, u.InputTokens + other.InputTokens, u.OutputTokens + other.OutputTokens,
		u.Nanodollars + other.Nanodollars,
	}
}

func (u Usage) negated() Usage {
	return Usage{-u.Calls, -u.InputTokens, -u.OutputTokens, -u.Nanodollars}
}

// hold is what was charged for a call that has yet to be settled.
type hold struct {
	plugin, day string
	amount      Usage
}

func (m *Model) price(tokens tokenCounts) *core.Cost {
	usage := core.Usage{InputTokens: &tokens.Prompt, OutputTokens: &tokens.Completion}
	usage.InputDetails.CacheRead = &tokens.PromptDetails.Cached
	usage.InputDetails.CacheWrite = &tokens.PromptDetails.CacheWrite
	call := core.Span{Model: m.settings.Model, Usage: &usage, StartTime: core.Now()}
	m.service.config.Price(&call)
	return call.Cost
}

func (m *Model) priced() bool { return m.price(tokenCounts{Prompt: 1, Completion: 1}) != nil }

// cost is one call of that size, without its tokens, which count only once they are reported.
func (m *Model) cost(tokens tokenCounts) Usage {
	dollars, _ := m.price(tokens).Dollars()
	return Usage{Calls: 1, Nanodollars: int64(math.Round(dollars * 1e9))}
}

// worstCase rests on a token being at least one byte.
func (m *Model) worstCase(requestBytes int) Usage {
	return m.cost(tokenCounts{Prompt: int64(requestBytes), Completion: m.settings.MaxOutputTokens})
}

// refusal says why the budget has no room for a call, or is empty.
func (m *Model) refusal(b *books, call Usage) string {
	const resumes = ", and work resumes at midnight UTC"
	switch after := b.allToday().plus(call); {
	case after.Calls > *m.settings.CallsPerDay:
		return fmt.Sprintf("the budget of the model %s is spent: calls_per_day is %d%s",
			m.Name, *m.settings.CallsPerDay, resumes)
	case call.Dollars() > *m.settings.DollarsPerDay:
		return fmt.Sprintf(
			"the budget of the model %s is too small: dollars_per_day is %g, and a call could cost $%.4f",
			m.Name, *m.settings.DollarsPerDay, call.Dollars())
	case after.Dollars() > *m.settings.DollarsPerDay:
		return fmt.Sprintf("the budget of the model %s is spent: dollars_per_day is %g%s",
			m.Name, *m.settings.DollarsPerDay, resumes)
	}
	return ""
}

// reserve charges a question's worst case to the budget.
func (m *Model) reserve(ctx context.Context, q *question) (*hold, error) {
	h := &hold{plugin: q.Plugin, amount: m.worstCase(len(q.body))}
	if daily := *m.settings.DollarsPerDay; h.amount.Dollars() > daily && m.worstCase(0).Dollars() < daily/2 {
		// Waiting would not help this run, and would hold up all the others.
		return nil, failure(fmt.Sprintf("its prompt could cost $%.2f, which is over dollars_per_day",
			h.amount.Dollars()))
	}
	for ctx.Err() == nil {
		var refusal string
		var isCounted bool
		// Calls under way hold more than they will use, so their end may make room.
		othersUnderWay := m.ledger.unsettled.Load() > 0
		err := m.ledger.update(m.service.lifetime, func(b *books) {
			refusal = m.refusal(b, h.amount)
			if refusal == "" {
				h.day = b.Day
				b.add(h.plugin, h.day, h.amount)
			}
			// Counted within the write, or a call that the next write refuses might see none under way.
			if refusal == "" && !isCounted {
				isCounted = true
				m.ledger.unsettled.Add(1)
			}
			othersUnderWay = othersUnderWay || b.changed
		})
		if isCounted && (err != nil || refusal != "") {
			m.ledger.unsettled.Add(-1)
		}
		switch {
		case err != nil:
			return nil, err
		case refusal == "":
			return h, nil
		case !othersUnderWay && m.ledger.unsettled.Load() == 0:
			m.gate.pause(budgetPause, refusal)
			return nil, errors.New(refusal)
		}
		time.Sleep(settlementPoll)
	}
	return nil, ctx.Err()
}

// usageOf returns what a call used. Where that is unknown, it is all that was held.
func (m *Model) usageOf(h *hold, reply *completion, err error) Usage {
	cause, passing := errors.AsType[*trouble](err)
	_, rejected := errors.AsType[rejection](err)
	if rejected || passing && cause.unbilled {
		return Usage{}
	}
	tokens := core.OrZero(reply).Usage
	// Some providers leave reasoning out of the completion's tokens, but not out of the total.
	tokens.Completion = max(tokens.Completion, tokens.Total-tokens.Prompt)
	if tokens.Prompt <= 0 || tokens.Completion < 0 || max(tokens.Prompt, tokens.Completion) > limits.Tokens {
		return h.amount
	}
	details := &tokens.PromptDetails
	details.Cached = min(max(details.Cached, 0), tokens.Prompt)
	details.CacheWrite = min(max(details.CacheWrite, 0), tokens.Prompt-details.Cached)
	return m.cost(tokens).plus(Usage{InputTokens: tokens.Prompt, OutputTokens: tokens.Completion})
}

// settle replaces a hold with what the call used, and writes the answer that is to be kept, if any.
func (m *Model) settle(ctx context.Context, h *hold, used Usage, kept ...core.Document) error {
	defer m.ledger.unsettled.Add(-1)
	return m.ledger.update(ctx, func(b *books) { b.add(h.plugin, h.day, used.plus(h.amount.negated())) }, kept...)
}
