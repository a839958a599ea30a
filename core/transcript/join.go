package transcript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

// OpenTelemetry's own instrumentations send a model call's messages as logs, before or after its
// span. Both halves are stored as they came, and a store joins them whenever it reads the span. So
// ingest never reads back, the outcome is the same in any order of arrival, and no copy of a log's
// words outlives the log.

// IsPartOfSpan reports whether a log carries some of a span's messages. Such a log changes its span
// and its run as a new version of the span would: for search, polls, scorers and erasure.
func IsPartOfSpan(log *core.LogRecord) bool {
	return IsConversationEvent(log.EventName) && !log.TraceID.IsZero() && !log.SpanID.IsZero()
}

// Join gives a trace's model calls the messages in that trace's logs. A side that a span brought
// itself is left alone. Every span arrives when the last of its logs did.
func Join(spans []core.Span, logs []core.LogRecord) {
	logsOf := map[core.SpanID][]core.LogRecord{}
	for i := range logs {
		if IsPartOfSpan(&logs[i]) {
			logsOf[logs[i].SpanID] = append(logsOf[logs[i].SpanID], logs[i])
		}
	}
	for i := range spans {
		span := &spans[i]
		own := logsOf[span.SpanID]
		for _, log := range own {
			span.ReceivedAt = max(span.ReceivedAt, log.ReceivedAt)
		}
		if len(own) > 0 && span.Kind.IsModel() {
			transcribe(own).complete(span)
		}
	}
}

func (t *Transcript) complete(span *core.Span) {
	input := t.Input()
	if t.Instructions != "" {
		input = WithInstructions(t.Instructions, input)
	}
	span.Input = completed(span.Input, input)
	span.Output = completed(span.Output, t.Output())
}

// completed returns the logged messages, unless the span has messages of its own besides system instructions.
func completed(own core.Payload, logged string) core.Payload {
	if logged == "" {
		return own
	}
	if doc := own.JSON(); !own.IsZero() && doc != "[]" {
		isObject := doc[0] == '{'
		if isObject && doc != "{}" && !strings.Contains(doc, `"messages":`) && !covers(doc, logged) {
			// Prose under keys that the decoder did not know must not hide the messages.
			return core.PayloadOf(core.NewPart(jsonwalk.Normalize(`{"messages":` + logged + "," + doc[1:])))
		}
		messages := messagesOf(doc)
		if len(messages) != 1 || !strings.HasPrefix(messages[0], systemPrefix) {
			return own
		}
		if !covers(logged, messages[0]) {
			logged = "[" + messages[0] + "," + logged[1:]
		}
	}
	return core.PayloadOf(core.NewPart(jsonwalk.Normalize(logged)))
}

// transcribe reads one span's events in the order in which they were logged.
func transcribe(events []core.LogRecord) *Transcript {
	slices.SortStableFunc(events, func(a, b core.LogRecord) int {
		return cmp.Or(
			cmp.Compare(a.Timestamp, b.Timestamp), cmp.Compare(a.Ordinal, b.Ordinal),
			cmp.Compare(a.ReceivedAt, b.ReceivedAt), cmp.Compare(a.LogID, b.LogID),
		)
	})
	var transcript Transcript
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
