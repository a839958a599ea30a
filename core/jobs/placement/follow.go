package placement

import (
	"context"
	"math"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
)

const (
	// poll is how soon other servers' waits and spans are noticed, and pause the least time between rounds.
	poll     = 5 * time.Second
	pause    = 50 * time.Millisecond
	pageSize = 500
)

// searched has, for each version of a wait, the arrival from which its span has yet to be looked for.
type searched map[version]core.Time

type version struct {
	id       string
	revision int64
}

// waiting is a wait with its document.
type waiting struct {
	wait
	document core.Document
}

func (w *waiting) version() version { return version{w.document.ID, w.document.Revision} }

// Run moves waiting records to their runs until ctx ends.
func (p *Placer) Run(ctx context.Context) {
	var progress searched
	for ctx.Err() == nil {
		changed, began := p.pipeline.Changed(), time.Now()
		next, err := p.round(ctx, progress)
		if err == nil {
			progress = next
		} else if ctx.Err() == nil {
			p.log.Warn("scores that name only a span could not be placed", "error", err)
		}
		if len(progress) == 0 || err != nil {
			changed = nil
		}
		// However many wait, this takes at most a tenth of a core.
		rested := time.After(max(pause, min(9*time.Since(began), poll)))
		select {
		case <-ctx.Done():
		case <-changed:
		case <-p.woken:
		case <-time.After(poll):
		}
		select {
		case <-ctx.Done():
		case <-rested:
		}
	}
}

func (p *Placer) round(ctx context.Context, before searched) (searched, error) {
	projects := map[string]map[core.SpanID]*waiting{}
	err := core.WalkDocuments(ctx, p.store, core.DocumentFilter{Kind: waitKind}, func(document core.Document) error {
		w := &waiting{document: document}
		if err := json.Unmarshal(document.Body, &w.wait); err != nil {
			return err
		}
		w.From = max(w.From, before[w.version()])
		if projects[w.Project] == nil {
			projects[w.Project] = map[core.SpanID]*waiting{}
		}
		projects[w.Project][w.SpanID] = w
		return nil
	})
	if err != nil {
		return nil, err
	}
	after := searched{}
	for project, waits := range projects {
		reached, err := p.follow(ctx, project, waits)
		if err != nil {
			return nil, err
		}
		for _, w := range waits {
			if core.Now()-w.Since < core.Time(limits.SpanWaitMinutes*time.Minute) {
				after[w.version()] = max(w.From, reached)
			} else if err := p.end(ctx, w); err != nil {
				return nil, err
			}
		}
	}
	return after, nil
}

// follow reads a project's spans in the order of arrival, and takes out of waits those that have come.
func (p *Placer) follow(
	ctx context.Context, project string, waits map[core.SpanID]*waiting,
) (reached core.Time, err error) {
	reached = math.MaxInt64
	for _, w := range waits {
		reached = min(reached, w.From)
	}
	arrivals := core.Range{Sort: core.SortArrival, Low: int64(reached), High: math.MaxInt64}
	filter := core.SpanFilter{Project: project, Ranges: []core.Range{arrivals}}
	read := func(page core.Page) ([]core.Span, error) { return p.store.Spans(ctx, filter, page, core.Outline) }
	for spans, err := range core.Walk(core.Page{Sort: core.SortArrival, Ascending: true, Limit: pageSize}, read) {
		if err != nil {
			return 0, err
		}
		for i := range spans {
			span := &spans[i]
			reached = span.ReceivedAt
			if w := waits[span.SpanID]; w != nil {
				if err := p.move(ctx, w, span.TraceID); err != nil {
					return 0, err
				}
				delete(waits, span.SpanID)
			}
		}
		if len(waits) == 0 {
			break
		}
	}
	return reached, nil
}

// move writes the records into their run before it deletes them, so that a crash loses none.
func (p *Placer) move(ctx context.Context, w *waiting, trace core.TraceID) error {
	target, page := core.Target{Project: w.Project, SpanID: w.SpanID}, core.Page{
		Sort:  core.SortTime,
		Limit: limits.Attached,
	}
	scores, err := p.store.Scores(ctx, core.ScoreFilter{Target: target}, page)
	if err != nil {
		return err
	}
	feedback, err := p.store.Feedback(ctx, core.FeedbackFilter{Target: target}, page)
	if err != nil {
		return err
	}
	var unplaced []core.Ref
	moved := core.Batch{Derived: true}
	for record := range (&core.Batch{Scores: scores, Feedback: feedback}).Records() {
		if ref := record.Ref(); ref.TraceID.IsZero() {
			unplaced = append(unplaced, ref)
			record.AddTo(&moved)
		}
	}
	for i := range moved.Scores {
		moved.Scores[i].TraceID = trace
	}
	for i := range moved.Feedback {
		moved.Feedback[i].TraceID = trace
	}
	if len(unplaced) > 0 {
		if err := p.pipeline.Ingest(ctx, &moved); err != nil {
			return err
		}
	}
	for _, ref := range unplaced {
		if _, err := p.store.DeleteRecord(ctx, ref); err != nil {
			return err
		}
	}
	return p.end(ctx, w)
}

// end leaves a wait that a new record has renewed meanwhile.
func (p *Placer) end(ctx context.Context, w *waiting) error {
	w.document.Body = nil
	_, err := p.store.SwapDocuments(ctx, []core.Document{w.document})
	return err
}
