package plugins

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/plugins/models"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

// A plugin never waits for a model. It ends its call with prompts, its copy goes back to the pool,
// and the same call is made again once there are replies.

// Model answers a plugin's prompts, as a *models.Model does.
type Model interface {
	Ask(ctx context.Context, request models.Request) (models.Answer, error)
	Quote(ctx context.Context, request models.Request) (models.Quote, error)
	Capacity() int
}

// Grants gives plugins their models.
type Grants interface {
	// Model returns the one that a plugin may ask. If there is none, the error is core.ErrUnavailable.
	Model(p *Plugin) (Model, error)
}

// configured are the grants of the config file. Its zero value has none.
type configured struct{ service *models.Service }

func (c configured) Model(p *Plugin) (Model, error) { return c.service.For(p.Name, p.Model) }

// call is one call of a plugin's scorers or facets.
type call struct {
	ability string
	// request is sent, and run is the part of it that takes the replies.
	request wire.Record
	run     *wire.Run
	mayAsk  bool

	// reply, answers and err are what came of it.
	reply   wire.Record
	answers []models.Answer
	err     error
}

// callAll makes the calls that ask a model side by side.
func (e enricher) callAll(ctx context.Context, subject *enrich.Subject, calls []*call) {
	var asking sync.WaitGroup
	for _, c := range calls {
		if c.mayAsk {
			asking.Go(func() { c.err = e.converse(ctx, subject, c) })
		} else {
			c.err = e.converse(ctx, subject, c)
		}
	}
	asking.Wait()
}

// converse makes a call until the plugin has no more prompts.
func (e enricher) converse(ctx context.Context, subject *enrich.Subject, c *call) error {
	for {
		prompts, err := e.prompts(ctx, c)
		if err != nil || prompts == nil {
			return err
		}
		answers, err := e.ask(ctx, subject, prompts)
		if err != nil {
			return err
		}
		for _, answer := range answers {
			if answer.Failure != "" {
				return e.plugin.Reject(answer.Failure)
			}
			c.answers = append(c.answers, answer)
			c.run.Replies = append(c.run.Replies, wire.Reply{Choice: answer.Choice, Reason: answer.Reason})
		}
	}
}

// prompts makes a call once. It returns none if the plugin has given its reply.
func (e enricher) prompts(ctx context.Context, c *call) (wire.Prompts, error) {
	p := e.plugin
	prompts, err := p.call(ctx, c.ability, c.request, c.reply)
	switch {
	case err != nil || prompts == nil:
		return nil, err
	case !c.mayAsk:
		return nil, p.Reject("it has a prompt for a model, and does not declare that it asks one")
	case len(c.answers)+len(prompts) > limits.ModelPrompts:
		return nil, p.Reject(fmt.Sprintf("it has more than %d prompts for one run", limits.ModelPrompts))
	}
	for i := range prompts {
		if err := models.CheckPrompt(&prompts[i]); err != nil {
			return nil, p.Reject(err.Error())
		}
	}
	return prompts, nil
}

func (e enricher) request(subject *enrich.Subject, prompt wire.Prompt) models.Request {
	request := models.Request{Plugin: e.plugin.Name, Prompt: prompt, Again: !subject.Live}
	if subject.Stored {
		request.Run = &subject.Run
	}
	return request
}

func (e enricher) ask(ctx context.Context, subject *enrich.Subject, prompts wire.Prompts) ([]models.Answer, error) {
	model, err := e.grants.Model(e.plugin)
	if err != nil {
		return nil, err
	}
	answers, errs := make([]models.Answer, len(prompts)), make([]error, len(prompts))
	var asking sync.WaitGroup
	for i, prompt := range prompts {
		asking.Go(func() { answers[i], errs[i] = model.Ask(ctx, e.request(subject, prompt)) })
	}
	asking.Wait()
	return answers, joinDistinct(errs)
}

// joinDistinct says each thing once, however many calls met it.
func joinDistinct(errs []error) error {
	var distinct []error
	said := map[string]bool{}
	for _, err := range errs {
		if err != nil && !said[err.Error()] {
			said[err.Error()] = true
			distinct = append(distinct, err)
		}
	}
	return errors.Join(distinct...)
}

// spent returns the model that a call asked, if any, and what the answers cost.
func (c *call) spent() (model string, cost *core.Cost) {
	for _, answer := range c.answers {
		model = answer.Model
		if answer.Dollars != nil {
			cost = &core.Cost{
				Currency: core.USD, TotalCost: core.OrZero(cost).TotalCost + *answer.Dollars,
				IsEstimated: true,
			}
		}
	}
	return model, cost
}

func (e enricher) Capacity() int {
	if !e.plugin.AsksModel() {
		return 1 // so that a busy plugin takes one core, and leaves the rest to ingest
	}
	model, err := e.grants.Model(e.plugin)
	if err != nil {
		return 0
	}
	return model.Capacity()
}

// Estimate prices each call's first prompts. Later ones depend on answers that have yet to be given.
func (e enricher) Estimate(
	ctx context.Context, subject *enrich.Subject, work enrich.Work,
) (sum enrich.Estimate, _ error) {
	model, err := e.grants.Model(e.plugin)
	if err != nil {
		return sum, err
	}
	calls := e.facetCalls(subject, work.Facets)
	for _, scoring := range e.scoringCalls(subject, work.Scorers, "") {
		calls = append(calls, &scoring.call)
	}
	for _, c := range calls {
		if !c.mayAsk {
			continue
		}
		prompts, err := e.prompts(ctx, c)
		if errors.Is(err, core.ErrUnavailable) { // a failure, however, costs nothing
			return sum, err
		}
		for _, prompt := range prompts {
			quote, err := model.Quote(ctx, e.request(subject, prompt))
			if err != nil {
				return sum, err
			}
			sum.Add(enrich.Estimate(quote), 1)
		}
	}
	return sum, nil
}
