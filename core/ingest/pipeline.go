// Package ingest takes decoded records to the store: split, redact, price, write.
package ingest

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

// SecretKey is where the store keeps the secret behind pseudonyms.
const SecretKey = "secret"

// Config is what a Pipeline joins together. Redactor and Price may be nil.
type Config struct {
	Store    core.Store
	Redactor core.Redactor
	// Price gives a span its cost, if it can be priced and has none.
	Price func(*core.Span)
}

// Pipeline is the one way into the store. It is safe for concurrent use.
type Pipeline struct {
	config Config
	secret []byte
	// keys are secret, then the keys that were adopted.
	keys  atomic.Pointer[[][]byte]
	cache atomic.Pointer[cache]

	changedMu sync.Mutex
	changed   chan struct{}
}

// New makes a pipeline, and the store's secret if this is its first start.
func New(ctx context.Context, config Config) (*Pipeline, error) {
	secret, err := config.Store.InitState(ctx, SecretKey, []byte(rand.Text()+rand.Text()))
	if err != nil {
		return nil, fmt.Errorf("read the pseudonym secret: %w", err)
	}
	p := &Pipeline{config: config, secret: secret}
	p.keys.Store(&[][]byte{secret})
	if _, err := p.Keys(ctx); err != nil {
		return nil, fmt.Errorf("read the adopted pseudonym keys: %w", err)
	}
	return p, nil
}

// Ingest stores a batch of valid records, and leaves it in the form that was stored.
// Afterwards nothing refers to the memory that the batch's strings came in.
func (p *Pipeline) Ingest(ctx context.Context, batch *core.Batch) error {
	if err := p.Redact(ctx, batch); err != nil {
		return err
	}
	for i := range batch.Spans {
		if batch.Spans[i].Derive(); p.config.Price != nil {
			p.config.Price(&batch.Spans[i])
		}
	}
	if batch.IngestKey != "" {
		batch.IngestKey = p.Hash(batch.Project() + "\x00" + batch.IngestKey)
	}
	defer p.notify()
	return p.config.Store.Write(ctx, batch)
}

// Redact brings every value of a batch into its stored form. Doing so twice changes nothing.
// After an error the batch is half done and must be thrown away.
func (p *Pipeline) Redact(ctx context.Context, batch *core.Batch) error {
	rules := p.rules()
	job := newJob(p, rules, p.cacheFor(rules))
	defer job.release()
	job.addBatch(batch)
	return job.finish(ctx)
}

func (p *Pipeline) rules() core.Rules {
	if p.config.Redactor != nil {
		if rules := p.config.Redactor.Rules(); rules != nil {
			return rules
		}
	}
	return noRules{}
}

type noRules struct{}

func (noRules) Fingerprint() string    { return "" }
func (noRules) Binds(string) bool      { return false }
func (noRules) ReachesOut(string) bool { return false }
func (noRules) IsExposed(string) bool  { return false }
func (noRules) WatchesKey(string) bool { return false }

func (noRules) Redact(context.Context, []string) ([]core.MaskedAddress, error) { return nil, nil }

// cacheFor starts afresh when the rules change, so that a new rule meets replayed history.
func (p *Pipeline) cacheFor(rules core.Rules) *cache {
	known := p.cache.Load()
	if fingerprint := rules.Fingerprint(); known == nil || known.fingerprint != fingerprint {
		known = &cache{fingerprint: fingerprint}
		p.cache.Store(known)
	}
	return known
}

// Forget drops every remembered message. Erasure calls it.
func (p *Pipeline) Forget() { p.cache.Store(nil) }

// CleanQuery replaces with markers, which words.Parse drops, whatever redaction would have kept out
// of the store. It reports whether there was any.
func (p *Pipeline) CleanQuery(ctx context.Context, q string) (clean string, dropped bool, err error) {
	quoted := jsonwalk.Quote(q)
	docs := []string{quoted}
	if _, err := p.rules().Redact(ctx, docs); err != nil {
		return "", false, err
	}
	if docs[0] == quoted {
		return q, false, nil
	}
	if strings.Contains(docs[0], core.RedactionFailed) {
		return "", false, core.Errorf(
			core.ErrUnavailable,
			"a redaction plugin failed on these words, so they cannot be searched for",
		)
	}
	return jsonwalk.Unquote(docs[0]), true, nil
}

// Changed returns a channel that is closed after this server's next write.
func (p *Pipeline) Changed() <-chan struct{} {
	p.changedMu.Lock()
	defer p.changedMu.Unlock()
	if p.changed == nil {
		p.changed = make(chan struct{})
	}
	return p.changed
}

// notify wakes those who wait on Changed.
func (p *Pipeline) notify() {
	p.changedMu.Lock()
	defer p.changedMu.Unlock()
	if p.changed != nil {
		close(p.changed)
		p.changed = nil
	}
}
