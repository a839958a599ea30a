package otlp

import (
	"cmp"
	"encoding/hex"
	"strings"
	"time"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/conventions"
	"github.com/mcpd/mcpd/core/transcript"
)

// Coding agents send log events and no spans. An event that stands for a step gets a span here.
//
// Nothing is remembered between requests, so every id follows from the event alone. A run is one
// prompt, where events name their prompt, and otherwise one session. The prompt's step is the root,
// with an id that the other events can work out too. An event that comes again makes the same span.

// makeStep also puts the log into its run, so that it is shown and erased with it.
func (d *decoder) makeStep(l *core.LogRecord) {
	a := &d.attrs
	event := l.EventName
	if conventions.LoggerOf(l.Message) != nil && !strings.Contains(l.Message, " ") {
		event = l.Message // Claude Code has the whole name only here
	}
	if event == "" {
		return
	}
	sender := conventions.LoggerOf(event)
	kind, turn, session := d.stepKind(event, sender), a.text(conventions.Turn), l.Correlation.SessionID
	hasOwnSpans := !l.TraceID.IsZero() && (sender == nil || sender.Scope == "")
	var parent core.SpanID
	switch {
	case hasOwnSpans && (sender == nil || kind != core.KindModelStep):
		return
	case hasOwnSpans: // the reply's text is only in the log
		parent = l.SpanID
	case sender == nil && !kind.IsModel() && (kind == "" || session == ""):
		return
	case kind == "" && turn == "": // it may come before any step, or without one
		return
	default:
		l.TraceID, l.SpanID = d.ids.digest(0, "run", cmp.Or(session+turn, l.LogID)), core.SpanID{}
		if turn != "" {
			parent = core.SpanID(l.TraceID[:8])
		}
	}
	if kind != "" {
		d.addStep(l, event, kind, parent)
	}
}

// stepKind returns "" for an event that is no step. Any event of an unlisted sender that has a
// model and both counts is a call.
func (d *decoder) stepKind(event string, sender *conventions.Logs) core.SpanKind {
	a := &d.attrs
	kind := conventions.StepOf(event)
	if kind != "" && !kind.IsModel() || kind == "" && (sender != nil || !a.hasCounts) {
		return kind
	}
	if transcript.IsConversationEvent(event) && d.group.repeatsLogs {
		return "" // the sender has an event of its own for the same call
	}
	var c counts
	a.readCounts(&c)
	namesModel := a.has(conventions.RequestModel) || a.has(conventions.ResponseModel)
	hasCounts := c.listed.HasBothSides() || c.plain.HasBothSides()
	if hasCounts && (namesModel || kind != "") || kind != "" && namesModel && a.has(conventions.ErrorMessage) {
		return core.KindModelGeneration
	}
	return ""
}

func (d *decoder) addStep(l *core.LogRecord, event string, kind core.SpanKind, parent core.SpanID) {
	a := &d.attrs
	s := core.Span{
		TraceID: l.TraceID, ParentSpanID: parent, Name: event, Kind: kind, Correlation: l.Correlation,
		StartTime: l.Timestamp, EndTime: l.Timestamp,
	}
	_, _ = hex.Decode(s.SpanID[:], []byte(l.LogID[len(l.LogID)-2*len(s.SpanID):])) // the decoder wrote it
	if kind == core.KindAgentRun && !parent.IsZero() {
		s.SpanID, s.ParentSpanID = parent, core.SpanID{}
	}
	if l.SpanID.IsZero() && !transcript.IsConversationEvent(event) {
		l.SpanID = s.SpanID
	}
	const longest = float64(24 * time.Hour / time.Millisecond)
	if ms, ok := a.valueOf(conventions.Duration).number(); ok && ms > 0 && ms < longest {
		s.StartTime = max(s.EndTime-core.Time(ms*float64(time.Millisecond)), 1)
	}
	if program, _, ok := strings.Cut(event, "."); ok && program != "gen_ai" {
		a.supply(conventions.AgentName, textValue(program))
	}
	a.failed = a.failed || a.has(conventions.ErrorMessage)
	d.mapSpan(&s, &spanEventsRead{})
	a.setStatus(&s, nil, &core.SpanError{})
	d.Batch.Spans = append(d.Batch.Spans, s)
}
