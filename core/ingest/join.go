package ingest

import (
	"cmp"
	"context"
	"fmt"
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
	logPage       = 1000
)

// modelCall names a span.
type modelCall = core.Target

func (p *Pipeline) join(ctx context.Context, written *core.Batch) error {
	calls, err := p.callsToJoin(ctx, written)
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

func (p *Pipeline) callsToJoin(ctx context.Context, b *core.Batch) (calls []modelCall, err error) {
	var listed, logged map[core.Target]bool
	add := func(call modelCall) {
		if listed == nil {
			listed = map[core.Target]bool{}
		}
		if !listed[call] {
			listed[call], calls = true, append(calls, call)
		}
	}
	// Most senders without content send no logs either. One question a project settles that.
	hasLogs := func(target core.Target) bool {
		if logged == nil {
			logged = map[core.Target]bool{}
		}
		if _, asked := logged[target]; !asked && err == nil {
			var first []core.LogRecord
			first, err = p.config.Store.Logs(ctx, core.LogFilter{Target: target}, core.Page{Sort: core.SortTime, Limit: 1})
			logged[target] = len(first) > 0
		}
		return logged[target]
	}
	for i := range b.Logs {
		if l := &b.Logs[i]; otlp.IsConversationEvent(l.EventName) && !l.TraceID.IsZero() && !l.SpanID.IsZero() {
			add(modelCall{Project: l.Correlation.Project, TraceID: l.TraceID, SpanID: l.SpanID})
		}
	}
	for i := range b.Spans {
		if s := &b.Spans[i]; otlp.LacksContent(s) && hasLogs(core.Target{Project: s.Correlation.Project}) {
			add(modelCall{Project: s.Correlation.Project, TraceID: s.TraceID, SpanID: s.SpanID})
		}
	}
	return calls, err
}

// joinOnce amends the spans that need it, in one write, and returns them.
func (p *Pipeline) joinOnce(ctx context.Context, calls []modelCall) (changed []modelCall, err error) {
	amended := core.Batch{Derived: true}
	for _, call := range calls {
		events, err := p.eventsOf(ctx, call)
		if err != nil {
			return nil, err
		}
		if len(events) == 0 {
			continue
		}
		filter := core.SpanFilter{Project: call.Project, TraceIDs: []core.TraceID{call.TraceID}, SpanID: call.SpanID}
		spans, err := p.config.Store.Spans(ctx, filter, core.Page{Sort: core.SortTime, Limit: 1}, core.Whole)
		if err != nil {
			return nil, err
		}
		if len(spans) == 1 && spans[0].Kind.IsModel() && transcribe(events).Amend(&spans[0]) {
			amended.Spans, changed = append(amended.Spans, spans[0]), append(changed, call)
		}
	}
	if changed == nil {
		return nil, nil
	}
	return changed, p.Ingest(ctx, &amended)
}

func (p *Pipeline) eventsOf(ctx context.Context, call modelCall) (events []core.LogRecord, err error) {
	read := func(page core.Page) ([]core.LogRecord, error) {
		return p.config.Store.Logs(ctx, core.LogFilter{Target: call}, page)
	}
	for logs, err := range core.Walk(core.Page{Sort: core.SortTime, Ascending: true, Limit: logPage}, read) {
		if err != nil {
			return nil, err
		}
		events = append(events, slices.DeleteFunc(logs, func(l core.LogRecord) bool { return !otlp.IsConversationEvent(l.EventName) })...)
	}
	return events, nil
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
