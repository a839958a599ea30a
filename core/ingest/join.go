package ingest

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/otlp"
)

// OpenTelemetry's own instrumentations send a model call's messages as logs, before or after its span.
// Whichever half is written later reads the other from the store, and writes the span again with
// its messages. That version has the same end and a later arrival, so it wins.
//
// Whoever writes such a version reads the logs again, until they change nothing. So the last to write
// has seen them all, however requests interleave and on however many servers.

const (
	// maxJoinRounds is reached only while more logs of the same span keep coming.
	maxJoinRounds = 16
	// joinPage is large because a store may read a whole run for each page of it.
	joinPage = 50_000
)

// calls holds the starts of some of a run's spans. A start is zero until it is known.
type calls map[core.SpanID]core.Time

// callsByRun is keyed by project and trace.
type callsByRun map[core.Target]calls

func (c callsByRun) add(project string, trace core.TraceID, span core.SpanID, start core.Time) {
	run := core.Target{Project: project, TraceID: trace}
	if c[run] == nil {
		c[run] = calls{}
	}
	c[run][span] = max(c[run][span], start)
}

// eventsBySpan holds the GenAI events of some of a run's spans.
type eventsBySpan map[core.SpanID][]core.LogRecord

func (p *Pipeline) join(ctx context.Context, written *core.Batch) error {
	unjoined := callsByRun{}
	for i := range written.Spans {
		if s := &written.Spans[i]; otlp.LacksContent(s) {
			unjoined.add(s.Correlation.Project, s.TraceID, s.SpanID, s.StartTime)
		}
	}
	if err := p.dropUnlogged(ctx, unjoined); err != nil {
		return fmt.Errorf("look for logs: %w", err)
	}
	for i := range written.Logs {
		if l := &written.Logs[i]; otlp.IsConversationEvent(l.EventName) && !l.TraceID.IsZero() && !l.SpanID.IsZero() {
			unjoined.add(l.Correlation.Project, l.TraceID, l.SpanID, 0)
		}
	}
	var amended []core.Span
	for run, wanted := range unjoined {
		spans, err := p.joinRun(ctx, run, wanted)
		if err != nil {
			return fmt.Errorf("join logs to their spans: %w", err)
		}
		amended = append(amended, spans...)
	}
	return p.writeUntilStable(ctx, amended)
}

// dropUnlogged saves a question for each run by asking one of the project: most senders that leave
// content out send no logs at all.
func (p *Pipeline) dropUnlogged(ctx context.Context, unjoined callsByRun) error {
	if len(unjoined) < 2 {
		return nil
	}
	hasLogs := map[string]bool{}
	for run := range unjoined {
		if _, asked := hasLogs[run.Project]; !asked {
			filter := core.LogFilter{Target: core.Target{Project: run.Project}}
			newest, err := p.config.Store.Logs(ctx, filter, core.Page{Sort: core.SortTime, Limit: 1})
			if err != nil {
				return err
			}
			hasLogs[run.Project] = len(newest) > 0
		}
		if !hasLogs[run.Project] {
			delete(unjoined, run)
		}
	}
	return nil
}

// joinRun returns those of the wanted spans that their logs change, as they should be.
func (p *Pipeline) joinRun(ctx context.Context, run core.Target, wanted calls) ([]core.Span, error) {
	filter := core.SpanFilter{Project: run.Project, TraceIDs: []core.TraceID{run.TraceID}, SpanID: wanted.only()}
	readSpans := func(detail core.Detail) ([]core.Span, error) {
		return readAll(func(page core.Page) ([]core.Span, error) { return p.config.Store.Spans(ctx, filter, page, detail) })
	}
	if slices.Contains(slices.Collect(maps.Values(wanted)), 0) {
		outlines, err := readSpans(core.Outline)
		if err != nil {
			return nil, err
		}
		wanted = wanted.among(outlines)
	}
	events, err := p.eventsOf(ctx, run, wanted)
	if err != nil || len(events) == 0 {
		return nil, err
	}
	starts := slices.Collect(maps.Values(wanted))
	filter.Window = core.Window{From: slices.Min(starts), To: slices.Max(starts) + 1}
	spans, err := readSpans(core.Whole)
	return amend(spans, func(s *core.Span) []core.LogRecord { return events[s.SpanID] }), err
}

// only returns the one span's id, if there is just one.
func (c calls) only() (id core.SpanID) {
	if len(c) == 1 {
		id = slices.Collect(maps.Keys(c))[0]
	}
	return id
}

// among returns the calls that have been stored, with their starts.
func (c calls) among(stored []core.Span) calls {
	found := calls{}
	for i := range stored {
		if _, wanted := c[stored[i].SpanID]; wanted && stored[i].Kind.IsModel() {
			found[stored[i].SpanID] = stored[i].StartTime
		}
	}
	return found
}

func (p *Pipeline) eventsOf(ctx context.Context, run core.Target, of calls) (eventsBySpan, error) {
	if len(of) == 0 {
		return nil, nil
	}
	run.SpanID = of.only()
	logs, err := readAll(func(page core.Page) ([]core.LogRecord, error) {
		return p.config.Store.Logs(ctx, core.LogFilter{Target: run}, page)
	})
	events := eventsBySpan{}
	for i := range logs {
		if _, wanted := of[logs[i].SpanID]; wanted && otlp.IsConversationEvent(logs[i].EventName) {
			events[logs[i].SpanID] = append(events[logs[i].SpanID], logs[i])
		}
	}
	return events, err
}

// amend returns the spans that their events change.
func amend(spans []core.Span, eventsOf func(*core.Span) []core.LogRecord) (changed []core.Span) {
	for i := range spans {
		if s := &spans[i]; s.Kind.IsModel() && transcribe(eventsOf(s)).Amend(s) {
			changed = append(changed, *s)
		}
	}
	return changed
}

func (p *Pipeline) writeUntilStable(ctx context.Context, spans []core.Span) error {
	for round := 0; len(spans) > 0; round++ {
		if round == maxJoinRounds {
			return core.Errorf(core.ErrUnavailable, "a span's logs keep changing while they are joined to it; try again")
		}
		if err := p.Ingest(ctx, &core.Batch{Spans: spans, Derived: true}); err != nil {
			return err
		}
		written, latest := callsByRun{}, map[core.Target]eventsBySpan{}
		for i := range spans {
			written.add(spans[i].Correlation.Project, spans[i].TraceID, spans[i].SpanID, spans[i].StartTime)
		}
		for run, amended := range written {
			var err error
			if latest[run], err = p.eventsOf(ctx, run, amended); err != nil {
				return fmt.Errorf("read the joined logs again: %w", err)
			}
		}
		spans = amend(spans, func(s *core.Span) []core.LogRecord {
			return latest[core.Target{Project: s.Correlation.Project, TraceID: s.TraceID}][s.SpanID]
		})
	}
	return nil
}

// readAll returns a whole list, oldest first.
func readAll[T any, R core.Row[T]](read func(core.Page) ([]T, error)) (all []T, err error) {
	for rows, err := range core.Walk[T, R](core.Page{Sort: core.SortTime, Ascending: true, Limit: joinPage}, read) {
		if err != nil {
			return nil, err
		}
		if all == nil {
			all = rows
		} else {
			all = append(all, rows...)
		}
	}
	return all, nil
}
