// Package placement brings to their run the scores and feedback that name only a span.
//
// If the span is stored, the record gets its trace id before it is written. If not, it is written as
// it came, with a document that says which span it waits for. While any waits, Run reads the spans
// that arrive, on whichever server, and moves the records once theirs has come.
package placement

import (
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/hashicorp/go-hclog"

	"github.com/mcpd/mcpd/core"
)

// Pipeline is the way into the store.
type Pipeline interface {
	Ingest(ctx context.Context, batch *core.Batch) error
	// Changed is closed by the next write.
	Changed() <-chan struct{}
}

// Placer is safe for concurrent use.
type Placer struct {
	store    core.Store
	pipeline Pipeline
	// woken tells Run of a new wait.
	woken chan struct{}
	log   hclog.Logger
}

// New returns a Placer. Records that come before their span are moved only while Run runs.
func New(store core.Store, pipeline Pipeline, log hclog.Logger) *Placer {
	return &Placer{store: store, pipeline: pipeline, woken: make(chan struct{}, 1), log: log}
}

const waitKind = "awaited-span"

// wait is the body of a document. It holds no users' text.
type wait struct {
	Project string      `json:"project"`
	SpanID  core.SpanID `json:"span_id"`
	// From is the arrival before which the span is known not to have come, or zero.
	From  core.Time `json:"from,omitzero"`
	Since core.Time `json:"since"`
}

type spanKey struct {
	project string
	id      core.SpanID
}

const (
	// patience bounds how long a request searches. No index has span ids, so Run does the rest.
	patience = time.Second
	// clockSkew is how far a server's clock may be from the store's.
	clockSkew = core.Time(time.Minute)
)

// Ingest is Pipeline.Ingest for a batch that may hold such records.
func (p *Placer) Ingest(ctx context.Context, batch *core.Batch) error {
	unplaced := map[spanKey][]*core.TraceID{}
	note := func(project string, trace *core.TraceID, span core.SpanID) {
		if key := (spanKey{project, span}); trace.IsZero() && !span.IsZero() {
			unplaced[key] = append(unplaced[key], trace)
		}
	}
	for i := range batch.Scores {
		score := &batch.Scores[i]
		note(score.Correlation.Project, &score.TraceID, score.SpanID)
	}
	for i := range batch.Feedback {
		feedback := &batch.Feedback[i]
		note(feedback.Correlation.Project, &feedback.TraceID, feedback.SpanID)
	}
	if len(unplaced) == 0 {
		return p.pipeline.Ingest(ctx, batch)
	}
	waits := p.locate(ctx, batch, unplaced)
	// A replay may be the retry of a request that stored its records and not their waits.
	err := p.pipeline.Ingest(ctx, batch)
	if err != nil && !errors.Is(err, core.ErrReplayed) {
		return err
	}
	if failure := p.await(ctx, waits); failure != nil {
		return failure
	}
	return err
}

// locate fills in the trace ids that it can, and returns a wait for each other span.
func (p *Placer) locate(ctx context.Context, batch *core.Batch, unplaced map[spanKey][]*core.TraceID) (waits []wait) {
	found := func(span *core.Span) {
		key := spanKey{span.Correlation.Project, span.SpanID}
		for _, trace := range unplaced[key] {
			*trace = span.TraceID
		}
		delete(unplaced, key)
	}
	for i := range batch.Spans {
		found(&batch.Spans[i])
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for key := range unplaced {
		now := core.Now()
		filter := core.SpanFilter{Project: key.project, SpanID: key.id}
		spans, err := p.store.Spans(ctx, filter, core.Page{Sort: core.SortArrival, Limit: 1}, core.Outline)
		switch {
		case err != nil: // Run searches again, from the start
			waits = append(waits, wait{Project: key.project, SpanID: key.id, Since: now})
		case len(spans) == 0:
			waits = append(waits, wait{Project: key.project, SpanID: key.id, Since: now, From: now - clockSkew})
		default:
			found(&spans[0])
		}
	}
	return waits
}

func (p *Placer) await(ctx context.Context, waits []wait) error {
	for _, w := range waits {
		key := core.DocumentKey{Kind: waitKind, ID: w.SpanID.String() + w.Project}
		err := core.UpdateDocument(ctx, p.store, key, func(document *core.Document) (err error) {
			document.Body, err = json.Marshal(w)
			return err
		})
		if err != nil {
			return err
		}
	}
	select {
	case p.woken <- struct{}{}:
	default:
	}
	return nil
}
