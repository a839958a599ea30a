package otlp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/conventions"
	"github.com/mcpd/mcpd/core/decode/scores"
	"github.com/mcpd/mcpd/core/decode/usage"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/core/reuse"
	"github.com/mcpd/mcpd/core/transcript"
)

// spanEventsRead is what a span's events say about the span itself.
type spanEventsRead struct {
	transcript transcript.Transcript
	exception  core.SpanError
	// others are the events that no convention explains.
	others [][]byte
}

func (d *decoder) readEvents(s *core.Span, span []byte, read *spanEventsRead) {
	for message := range each(span, spanEvents) {
		if d.extras++; d.extras > limits.Events {
			break
		}
		var event core.SpanEvent
		for f := (fields{message: message}); f.next(); {
			switch f.tag {
			case eventName:
				event.Name = f.text()
			case eventTime:
				event.Time = f.time()
			case eventDroppedAttributes:
				s.Dropped.Attributes += f.count()
			}
		}
		attributes := d.object(message, eventAttributes)
		if transcript.IsConversationEvent(event.Name) {
			attributes = read.transcript.Add(event.Name, attributes)
			d.attrs.borrow(message)
		} else if event.Name == "exception" && read.exception.Message == "" {
			read.exception = readException(message)
		} else if event.Name == scores.EventName {
			at := cmp.Or(event.Time, s.StartTime)
			d.addEvaluation(scores.FromEvent(attributes), s.TraceID, s.SpanID, at, s.Correlation)
		} else if event.Name != "exception" {
			read.others = append(read.others, message)
		}
		event.Attributes = core.SentPayload(attributes)
		s.Events = append(s.Events, event)
	}
	// Of a stream's reports of its usage, the last is the whole.
	for _, event := range slices.Backward(read.others) {
		if !d.attrs.hasCounts && usage.NameOf(reuse.String(last(event, eventName))).IsUsage() {
			d.attrs.borrow(event)
		}
	}
}

// borrow takes from an event the model and the counts that the span itself does not give.
func (a *attributes) borrow(event []byte) {
	for pair := range each(event, eventAttributes) {
		key, v := readPair(pair)
		switch m := a.keys.Meaning(key); {
		case m.Rank >= conventions.PlainRank:
		case m.Field == conventions.Count:
			a.all = append(a.all, attribute{key: key, value: v, meaning: m, field: m.Field, carried: true})
			a.hasCounts = true
		case m.Field >= conventions.ResponseModel && m.Field <= conventions.Provider:
			a.supply(m.Field, v)
		}
	}
}

func readException(event []byte) (e core.SpanError) {
	for pair := range each(event, eventAttributes) {
		key, v := readPair(pair)
		switch strings.TrimPrefix(key, "exception.") {
		case "message":
			e.Message = v.text()
		case "type":
			e.Kind = v.text()
		case "stacktrace":
			e.Stack = v.text()
		}
	}
	return e
}
