package plugins

import (
	"context"
	"errors"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/plugins/sandbox"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

// Call sends request to one of the plugin's abilities, and decodes the answer into reply.
//
// The error is a *Failure if the plugin ran and went wrong, and core.ErrUnavailable if it could not
// be run. Cancelling ctx ends the wait for a free copy of the plugin, but not a call under way.
func (p *Plugin) Call(ctx context.Context, ability string, request, reply wire.Record) error {
	prompts, err := p.call(ctx, ability, request, reply)
	if prompts != nil {
		return p.Reject("it has a prompt for a model, which only a scorer or a facet may ask")
	}
	return err
}

// call is Call for a plugin that may return prompts in place of its reply.
func (p *Plugin) call(ctx context.Context, ability string, request, reply wire.Record) (prompts wire.Prompts, _ error) {
	answer, took, err := p.pool.Call(ctx, ability, wire.Append(nil, request))
	failure, failed := errors.AsType[*Failure](err)
	if err != nil && !failed {
		if ctx.Err() == nil { // a caller who left is no fault of the plugin's
			p.counters.fail(err.Error())
		}
		return nil, core.Errorf(core.ErrUnavailable, "the plugin %s cannot be run: %v", p.Name, err)
	}
	p.counters.call(took)
	if failed {
		return nil, p.failed(failure)
	}
	if answer.Asks {
		reply = &prompts
	}
	if err := wire.Decode(answer.Record, reply); err != nil {
		return nil, p.Reject("its reply is a " + err.Error())
	}
	if answer.Asks && len(prompts) == 0 {
		return nil, p.Reject("it asks a model, and has no prompt")
	}
	return prompts, nil
}

// Reject counts a reply that was well formed but unacceptable, and returns it as a *Failure.
func (p *Plugin) Reject(reason string) error { return p.failed(&Failure{Reason: reason}) }

func (p *Plugin) failed(failure *Failure) error {
	failure.Plugin = p.Name
	p.counters.fail(failure.Reason)
	return failure
}

// Failure is a call in which a plugin went wrong.
type Failure = sandbox.Failure
