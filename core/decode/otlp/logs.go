package otlp

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/scores"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/reuse"
	"github.com/mcpd/mcpd/core/transcript"
)

// severities reads OTLP's names for its severity numbers, and the usual names of levels.
var severities = func() map[string]uint64 {
	numbers := map[string]uint64{"WARNING": 13, "CRITICAL": 21}
	for i, level := range core.LogLevel("").Values() {
		for step := range 4 {
			name := strings.ToUpper(level) + strings.TrimPrefix(strconv.Itoa(step+1), "1")
			numbers[name] = uint64(4*i + step + 1)
		}
	}
	return numbers
}()

func levelOf(severity uint64, text string) core.LogLevel {
	levels := core.LogLevel("").Values()
	if severity == 0 || severity > 24 {
		severity = cmp.Or(severities[strings.ToUpper(text)], severities["INFO"])
	}
	return core.LogLevel(levels[(severity-1)/4])
}

func (d *decoder) readLog(message []byte) {
	l := core.LogRecord{Logger: d.group.scopeName, Correlation: d.group.correlation}
	var body value
	var observed core.Time
	d.attrs.reset()
	f := fields{message: message}
	for f.next() {
		switch f.tag {
		case logAttributes:
			d.attrs.add(readPair(f.bytes()))
		case logTime:
			l.Timestamp = f.time()
		case logObservedTime:
			observed = f.time()
		case logBody:
			body = readValue(f.bytes())
		case logTraceID:
			copyID(l.TraceID[:], f.bytes())
		case logSpanID:
			copyID(l.SpanID[:], f.bytes())
		case logEventName:
			l.EventName = f.text()
		}
	}
	if f.broken() || len(message) == 0 {
		d.reject("a log record is empty or malformed")
		return
	}
	d.attrs.readMetadataFields()
	d.attrs.correlate(&l.Correlation)
	if !d.admit(l.Correlation.Project) {
		return
	}
	l.OtherUserIDs = d.otherUsers(l.Correlation.UserID)
	if l.Timestamp = cmp.Or(l.Timestamp, observed); l.Timestamp == 0 {
		l.Timestamp = core.Now()
	}
	l.Level = levelOf(lastNumber(message, logSeverity), reuse.String(last(message, logSeverityText)))
	named := d.attrs.find("event.name").text()
	if named != "" && (l.EventName == "" || strings.Contains(l.EventName, " ")) {
		l.EventName = named // Rust's logger fills the field with a place in the source
	}

	doc := appendMembers(append(d.scratch, '{'), d.attrs.all)
	if body.kind == arrayValue || body.kind == objectValue || transcript.IsConversationEvent(l.EventName) {
		if l.Message = l.EventName; !body.isEmpty() {
			doc = new(jsonWriter).value(jsonwalk.AppendKey(doc, transcript.BodyKey), body)
		}
	} else {
		l.Message = cmp.Or(body.text(), l.EventName)
	}
	attributes := d.keepObject(append(doc, '}'))
	l.Fields = core.SentPayload(attributes)
	if transcript.IsConversationEvent(l.EventName) {
		l.Ordinal = len(d.Batch.Logs)
	}
	resource, scope := d.origin()
	l.LogID = d.ids.next(l.Timestamp, string(l.TraceID[:]), string(l.SpanID[:]), string(l.Level), l.EventName,
		l.Message, attributes, resource, scope)
	if l.EventName == scores.EventName {
		d.addEvaluation(scores.FromEvent(attributes), l.TraceID, l.SpanID, l.Timestamp, l.Correlation)
	} else {
		d.makeStep(&l)
	}
	d.Batch.Logs = append(d.Batch.Logs, l)
}
