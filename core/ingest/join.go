package ingest

import (
	"cmp"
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
// Every writer reads again after its write, until it finds nothing to change. So the last to write
// has seen all logs, however requests interleave and on however many servers.

const (
	// maxJoinRounds is reached only while others keep rewriting the same span.
	maxJoinRounds = 16
	// joinPage is large because a store may read a whole run for each page of it.
	joinPage = 50_000
)

// unjoined lists, for each run, the spans whose logs are to be looked at. The key has no span id.
type unjoined map[core.Target]map[core.SpanID]bool

func (u *unjoined) add(project string, trace core.TraceID, span core.SpanID) {
	if *u == nil {
		*u = unjoined{}
	}
	run := core.Target{Project: project, TraceID: trace}
	if (*u)[run] == nil {
		(*u)[run] = map[core.SpanID]bool{}
	}
	(*u)[run][span] = true
}

func (p *Pipeline) join(ctx context.Context, written *core.Batch) error {
	calls, err := p.findUnjoined(ctx, written)
	for round := 0; err == nil && len(calls) > 0; round++ {
		if round == maxJoinRounds {
			return core.Errorf(core.ErrUnavailable, "a span keeps changing while its logs are joined to it; try again")
		}
		calls, err = p.joinOnce(ctx, calls)
	}
	if err != nil {
		return fmt.Errorf("join logs to their spans: %w", err)
	}
	return nil
}

func (p *Pipeline) findUnjoined(ctx context.Context, b *core.Batch) (calls unjoined, err error) {
	for i := range b.Logs {
		if l := &b.Logs[i]; otlp.IsConversationEvent(l.EventName) && !l.TraceID.IsZero() && !l.SpanID.IsZero() {
			calls.add(l.Correlation.Project, l.TraceID, l.SpanID)
		}
	}
	// Most senders without content send no logs either. One question a project settles that.
	hasLogs := map[string]bool{}
	for i := range b.Spans {
		s := &b.Spans[i]
		if !otlp.LacksContent(s) {
			continue
		}
		project := s.Correlation.Project
		if _, asked := hasLogs[project]; !asked {
			newest, err := p.config.Store.Logs(ctx, core.LogFilter{Target: core.Target{Project: project}}, core.Page{Sort: core.SortTime, Limit: 1})
			if err != nil {
				return nil, err
			}
			hasLogs[project] = len(newest) > 0
		}
		if hasLogs[project] {
			calls.add(project, s.TraceID, s.SpanID)
		}
	}
	return calls, nil
}

// joinOnce amends the spans that need it, in one write, and returns them.
func (p *Pipeline) joinOnce(ctx context.Context, calls unjoined) (changed unjoined, err error) {
	amended := core.Batch{Derived: true}
	for run, wanted := range calls {
		if len(wanted) == 1 {
			run.SpanID = slices.Collect(maps.Keys(wanted))[0]
		}
		events, err := p.eventsOf(ctx, run, wanted)
		if err != nil {
			return nil, err
		}
		spans, err := p.spansOf(ctx, run, events)
		if err != nil {
			return nil, err
		}
		for i := range spans {
			if s := &spans[i]; s.Kind.IsModel() && transcribe(events[s.SpanID]).Amend(s) {
				amended.Spans = append(amended.Spans, *s)
				changed.add(run.Project, s.TraceID, s.SpanID)
			}
		}
	}
	if changed == nil {
		return nil, nil
	}
	return changed, p.Ingest(ctx, &amended)
}

func (p *Pipeline) eventsOf(ctx context.Context, run core.Target, wanted map[core.SpanID]bool) (map[core.SpanID][]core.LogRecord, error) {
	logs, err := readAll(func(page core.Page) ([]core.LogRecord, error) {
		return p.config.Store.Logs(ctx, core.LogFilter{Target: run}, page)
	})
	events := map[core.SpanID][]core.LogRecord{}
	for i := range logs {
		if l := &logs[i]; wanted[l.SpanID] && otlp.IsConversationEvent(l.EventName) {
			events[l.SpanID] = append(events[l.SpanID], *l)
		}
	}
	return events, err
}

// spansOf returns the stored spans that have events, and perhaps some that started between them.
func (p *Pipeline) spansOf(ctx context.Context, run core.Target, events map[core.SpanID][]core.LogRecord) ([]core.Span, error) {
	if len(events) == 0 {
		return nil, nil
	}
	filter := core.SpanFilter{Project: run.Project, TraceIDs: []core.TraceID{run.TraceID}, SpanID: run.SpanID}
	read := func(detail core.Detail) ([]core.Span, error) {
		return readAll(func(page core.Page) ([]core.Span, error) { return p.config.Store.Spans(ctx, filter, page, detail) })
	}
	if run.SpanID.IsZero() {
		outlines, err := read(core.Outline)
		outlines = slices.DeleteFunc(outlines, func(s core.Span) bool { return events[s.SpanID] == nil })
		if err != nil || len(outlines) == 0 {
			return nil, err
		}
		filter.Window = core.Window{From: outlines[0].StartTime, To: outlines[len(outlines)-1].StartTime + 1}
	}
	return read(core.Whole)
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

func transcribe(events []core.LogRecord) *otlp.Transcript {
	slices.SortStableFunc(events, func(a, b core.LogRecord) int {
		return cmp.Or(cmp.Compare(a.Timestamp, b.Timestamp), cmp.Compare(a.Ordinal, b.Ordinal), cmp.Compare(a.ReceivedAt, b.ReceivedAt))
	})
	var transcript otlp.Transcript
	for len(events) > 0 {
		size := 1
		for size < len(events) && events[size].Timestamp == events[0].Timestamp {
			size++
		}
		for _, event := range rejoin(events[:size]) {
			transcript.Add(event.EventName, event.Fields.JSON())
		}
		events = events[size:]
	}
	return &transcript
}

// rejoin mends a history that an exporter cut between two requests. JavaScript's clock gives all
// its messages one timestamp. The later ones then open their request, and the earlier ones close theirs.
func rejoin(events []core.LogRecord) []core.LogRecord {
	for i, event := range events {
		if event.Ordinal > i && i > 0 && events[i-1].Ordinal == i-1 {
			return slices.Concat(events[i:], events[:i])
		}
		if event.Ordinal != i {
			break
		}
	}
	return events
}
