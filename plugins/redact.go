package plugins

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/plugins/redaction"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

// Hit names the rule and the plugin behind one redaction.
type Hit = redaction.Hit

// prepareRedactor compiles the rules, and makes sure with an empty call that the plugin can decide.
func prepareRedactor(ctx context.Context, p *Plugin) (err error) {
	if p.redactor, err = redaction.Compile(p.Name, p, p.Rules); err != nil {
		return err
	}
	err = p.Call(ctx, wire.Redaction, &wire.Hits{}, &wire.Verdict{})
	p.counters.stats = Stats{} // nobody else has the plugin yet
	return err
}

// chain is the redactors of a Set, as core.Rules.
type chain struct {
	*redaction.Engine
	plugins     []*Plugin
	fingerprint string
	log         hclog.Logger
	// warnedIn is the minute of the last warning, so that a failing plugin cannot flood the log.
	warnedIn atomic.Int64
}

func newChain(redactors []*Plugin, log hclog.Logger) *chain {
	var compiled []*redaction.Redactor
	var fingerprints []byte
	for _, p := range redactors {
		compiled, fingerprints = append(compiled, p.redactor), append(fingerprints, p.Fingerprint...)
	}
	return &chain{Engine: redaction.New(compiled...), plugins: redactors, fingerprint: hashOf(fingerprints), log: log}
}

// chainFor keeps the previous chain, with all that it has learnt, unless the redactors have changed.
func (h *Host) chainFor(set, previous *Set) *chain {
	redactors := set.With(wire.Redaction)
	switch {
	case len(redactors) == 0:
		return nil
	case previous != nil && previous.chain != nil && slices.Equal(previous.chain.plugins, redactors):
		return previous.chain
	}
	return newChain(redactors, h.config.Log)
}

// Rules implements core.Redactor.
func (h *Host) Rules() core.Rules {
	if c := h.Snapshot().chain; c != nil {
		return c
	}
	return nil
}

func (c *chain) Fingerprint() string { return c.fingerprint }

func (c *chain) Redact(ctx context.Context, docs []string) ([]core.MaskedAddress, error) {
	report, err := c.Engine.Redact(ctx, docs)
	for _, hit := range report.Hits {
		c.plugins[slices.IndexFunc(c.plugins,
			func(p *Plugin) bool { return p.Name == hit.Plugin })].counters.hit(hit.Rule)
	}
	if now := time.Now().Unix() / 60; report.Failure != nil && c.warnedIn.Swap(now) != now {
		c.log.Error("a text could not be checked, and a marker is stored in its place", "reason", report.Failure)
	}
	return report.Addresses, err
}

// DryRun returns text as the redactors would store it, with the hits, and counts none of them.
// If a redactor breaks on the text, the error is its *Failure.
func DryRun(ctx context.Context, text string, redactors ...*Plugin) (string, []Hit, error) {
	return newChain(redactors, nil).dryRun(ctx, text)
}

// DryRun is the function of that name for all of the set's redactors, without the cost of chaining them.
func (s *Set) DryRun(ctx context.Context, text string) (string, []Hit, error) {
	if s.chain == nil {
		return text, nil, nil
	}
	return s.chain.dryRun(ctx, text)
}

func (c *chain) dryRun(ctx context.Context, text string) (string, []Hit, error) {
	docs := []string{jsonwalk.Quote(text)}
	report, err := c.Engine.Redact(ctx, docs)
	if err != nil {
		return "", nil, err
	}
	return jsonwalk.Unquote(docs[0]), report.Hits, report.Failure
}
