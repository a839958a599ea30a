package models

import (
	"context"
	"errors"
	"time"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

// Model is one entry of the config file, at work. It is safe for concurrent use.
type Model struct {
	Name     string
	service  *Service
	settings Settings
	key      string
	gate     *gate
	ledger   *ledger
}

// Request is a plugin's prompt about a run.
type Request struct {
	Plugin string
	Prompt wire.Prompt
	// Run is the stored run that the answer is kept with. Without one, it is not kept.
	Run *core.Run
	// Again asks once more if the model failed on this prompt before.
	Again bool
}

// Answer is what came of a prompt: a choice with its reason, or else a Failure.
type Answer struct {
	Choice string `json:"choice,omitzero"`
	Reason string `json:"reason,omitzero"`
	// Failure says in our own words why there is no choice.
	Failure string `json:"failure,omitzero"`
	// Model is the provider's name for the model that was asked.
	Model string `json:"model"`
	// Dollars is what it cost when it was first given, if the model has a price.
	Dollars *float64 `json:"dollars,omitzero"`
}

func (s *Service) newModel(name string, given Settings) *Model {
	settings := given.withDefaults()
	m := &Model{
		Name: name, service: s, settings: settings, key: settings.key(), gate: newGate(settings.ConcurrentCalls),
		ledger: newLedger(s.config.Store, name),
	}
	if given.DollarsPerDay != nil && !m.priced() {
		s.config.Log.Warn("the price book lacks this model, so only calls_per_day bounds it: see --price-book",
			"model", name, "calls_per_day", *settings.CallsPerDay)
	}
	return m
}

// Capacity is how many calls are worth making at once just now. It is zero while the model must be left alone.
func (m *Model) Capacity() int { return m.gate.capacity() }

// Ask returns the answer that was given before, or else calls the model once. The error is
// core.ErrUnavailable if it is worth asking again later.
func (m *Model) Ask(ctx context.Context, request Request) (Answer, error) {
	q, err := m.newQuestion(ctx, request)
	if err != nil {
		return failedOn(err)
	}
	var answer any
	done := make(chan error, 1)
	// The call goes on if the caller leaves, so that what is paid for is kept.
	m.service.calls.Go(func() {
		var err error
		answer, err, _ = m.service.flights.Do(q.id, func() (any, error) { return m.answer(ctx, q) })
		done <- err
	})
	select {
	case err := <-done:
		return answer.(Answer), err
	case <-ctx.Done():
		return Answer{}, ctx.Err()
	}
}

// failure is an outcome that another try would not change.
type failure string

func (f failure) Error() string { return string(f) }

// failedOn makes an Answer of a failure. Any other error is passing: the model's or the store's.
func failedOn(err error) (Answer, error) {
	if cause, final := errors.AsType[failure](err); final {
		return Answer{Failure: string(cause)}, nil
	}
	return Answer{}, core.Errorf(core.ErrUnavailable, "%v", err)
}

// answer heeds the caller's context only until the call is made.
func (m *Model) answer(caller context.Context, q *question) (Answer, error) {
	ctx := m.service.lifetime
	known, found, err := m.service.recall(ctx, q)
	if err != nil {
		return failedOn(err)
	}
	if found {
		return known, nil
	}
	hold, reply, err := m.callInTurn(caller, q)
	if hold == nil {
		return failedOn(err)
	}
	used := m.usageOf(hold, reply, err)
	answer, err := m.answerOf(ctx, q, reply, err, used)
	var kept []core.Document
	if err == nil && q.Run != nil {
		kept = append(kept, q.document(answer))
	}
	unrecorded := m.settle(ctx, hold, used, kept...)
	if unrecorded == nil && kept != nil {
		unrecorded = m.service.dropIfErased(ctx, q)
	}
	if unrecorded != nil && ctx.Err() == nil {
		m.service.config.Log.Warn("the end of a call could not be recorded", "model", m.Name, "error", unrecorded)
	}
	return answer, err
}

// answerOf makes an Answer of a call's reply or error.
func (m *Model) answerOf(ctx context.Context, q *question, reply *completion, err error, used Usage) (Answer, error) {
	var answer Answer
	if err == nil {
		answer, err = m.read(ctx, reply, q.Prompt.Choices)
	}
	if err != nil {
		if answer, err = failedOn(err); err != nil {
			return answer, err
		}
	}
	answer.Model = m.settings.Model
	if m.priced() {
		answer.Dollars = new(used.Dollars())
	}
	return answer, nil
}

// callInTurn charges the budget while the calls before are still under way, so that no place among
// them stands empty during that commit. Without a hold, no call was made and nothing is charged.
func (m *Model) callInTurn(caller context.Context, q *question) (*hold, *completion, error) {
	if err := m.gate.enter(caller, m.gate.line); err != nil {
		return nil, nil, err
	}
	defer m.gate.line.leave()
	hold, err := m.reserve(caller, q)
	if err != nil {
		return nil, nil, err
	}
	if err := m.gate.enter(caller, m.gate.places); err != nil {
		return nil, nil, errors.Join(err, m.settle(m.service.lifetime, hold, Usage{}))
	}
	defer m.gate.places.leave()
	began := time.Now()
	reply, err := m.complete(m.service.lifetime, q.body)
	if cause, passing := errors.AsType[*trouble](err); passing {
		return hold, nil, m.gate.failed(q.id, began, cause)
	}
	m.gate.answered(q.id)
	return hold, reply, err
}

// Status is what a plugin has used of a model, on all servers, and how the model fares on this one.
type Status struct {
	// Model is the provider's name for it.
	Model string
	// Today and Total are the plugin's. AllToday is that of all plugins, which the budget bounds.
	Today, Total, AllToday Usage
	CallsPerDay            int64
	// DollarsPerDay is nil for a model without a price.
	DollarsPerDay *float64
	// Waiting says why no call is made just now, if none is.
	Waiting     string
	LastError   string
	LastErrorAt time.Time
}

// Status returns a plugin's figures.
func (m *Model) Status(ctx context.Context, plugin string) (Status, error) {
	books, err := m.ledger.read(ctx)
	if err != nil {
		return Status{}, err
	}
	status := Status{
		Model: m.settings.Model, CallsPerDay: *m.settings.CallsPerDay,
		Today: books.Today[plugin], Total: books.Total[plugin], AllToday: books.allToday(),
	}
	if m.priced() {
		status.DollarsPerDay = m.settings.DollarsPerDay
	}
	m.gate.describe(&status)
	if spent := m.refusal(books, m.worstCase(0)); spent != "" {
		status.Waiting = spent
	}
	return status, nil
}

// Quote is what a prompt would cost.
type Quote struct {
	// Calls is zero if the answer is known.
	Calls int64
	// Dollars is a guess, and MostDollars is what the budget would set aside. Both are zero without a price.
	Dollars, MostDollars float64
}

// Quote prices a request without making a call.
func (m *Model) Quote(ctx context.Context, request Request) (Quote, error) {
	const bytesPerToken, usualReplyTokens = 4, 200
	q, err := m.newQuestion(ctx, request)
	if err != nil {
		_, err = failedOn(err)
		return Quote{}, err
	}
	_, found, err := m.service.recall(ctx, q)
	if err != nil || found {
		return Quote{}, err
	}
	books, err := m.ledger.read(ctx)
	if err != nil {
		return Quote{}, err
	}
	likely := tokenCounts{Prompt: int64(len(q.body) / bytesPerToken), Completion: usualReplyTokens}
	if past := books.Total[request.Plugin]; past.OutputTokens > 0 {
		likely.Completion = past.OutputTokens / past.Calls
	}
	return Quote{Calls: 1, Dollars: m.cost(likely).Dollars(), MostDollars: m.worstCase(len(q.body)).Dollars()}, nil
}
