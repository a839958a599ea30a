package files

import (
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

// This file has as much of OTLP JSON as the other formats turn into.

type attribute struct {
	Key   string         `json:"key"`
	Value jsontext.Value `json:"value"`
}

type attributes []attribute

// set adds a JSON value, unless it is absent.
func (a *attributes) set(key, value string) {
	if value != "" {
		*a = append(*a, attribute{key, appendValue(nil, value)})
	}
}

func (a *attributes) setText(key, text string) {
	if text != "" {
		a.set(key, jsonwalk.Quote(text))
	}
}

// setMembers adds the members of a JSON object, apart from those that are set already.
func (a *attributes) setMembers(doc string) {
	if !strings.HasPrefix(doc, "{") {
		return
	}
	isSet := map[string]bool{}
	for _, earlier := range *a {
		isSet[earlier.Key] = true
	}
	for key, value := range jsonwalk.Members(doc) {
		if !isSet[key] {
			a.set(key, value)
		}
	}
}

// appendValue appends compact JSON as an AnyValue.
func appendValue(dst []byte, value string) []byte {
	switch value[0] {
	case 'n':
		return append(dst, "{}"...)
	case '"':
		dst = append(append(dst, `{"stringValue":`...), value...)
	case 't', 'f':
		dst = append(append(dst, `{"boolValue":`...), value...)
	case '[':
		dst = append(dst, `{"arrayValue":{"values":[`...)
		for item := range jsonwalk.Items(value) {
			dst = appendValue(jsonwalk.AppendComma(dst), item)
		}
		dst = append(dst, "]}"...)
	case '{':
		dst = append(dst, `{"kvlistValue":{"values":[`...)
		for key, member := range jsonwalk.Members(value) {
			dst = jsonwalk.AppendQuote(append(jsonwalk.AppendComma(dst), `{"key":`...), key)
			dst = append(appendValue(append(dst, `,"value":`...), member), '}')
		}
		dst = append(dst, "]}"...)
	default:
		dst = appendNumber(dst, value)
	}
	return append(dst, '}')
}

// appendNumber keeps the digits of a whole number that OTLP has no room for, as text.
func appendNumber(dst []byte, number string) []byte {
	if strings.ContainsAny(number, ".eE") {
		return append(append(dst, `{"doubleValue":`...), number...)
	}
	if _, err := strconv.ParseInt(number, 10, 64); err != nil {
		return append(dst, `{"stringValue":"`+number+`"`...)
	}
	return append(dst, `{"intValue":"`+number+`"`...)
}

// origin is where a span or log came from.
type origin struct {
	resource attributes
	scope    scope
}

type scope struct {
	Name       string     `json:"name,omitzero"`
	Version    string     `json:"version,omitzero"`
	Attributes attributes `json:"attributes,omitempty"`
}

type span struct {
	origin     origin
	TraceID    core.TraceID `json:"traceId"`
	SpanID     core.SpanID  `json:"spanId"`
	ParentID   core.SpanID  `json:"parentSpanId,omitzero"`
	Name       string       `json:"name"`
	Start      int64        `json:"startTimeUnixNano,string"`
	End        int64        `json:"endTimeUnixNano,string,omitzero"`
	Attributes attributes   `json:"attributes,omitempty"`
	Events     []event      `json:"events,omitempty"`
	Links      []link       `json:"links,omitempty"`
	Status     status       `json:"status,omitzero"`
}

type event struct {
	Name       string     `json:"name"`
	Time       int64      `json:"timeUnixNano,string"`
	Attributes attributes `json:"attributes,omitempty"`
}

type link struct {
	TraceID    core.TraceID `json:"traceId"`
	SpanID     core.SpanID  `json:"spanId"`
	Attributes attributes   `json:"attributes,omitempty"`
}

type status struct {
	Code    int    `json:"code"`
	Message string `json:"message,omitzero"`
}

const (
	statusOK    = 1
	statusError = 2
)

type logRecord struct {
	origin       origin
	TraceID      core.TraceID   `json:"traceId,omitzero"`
	SpanID       core.SpanID    `json:"spanId,omitzero"`
	Time         int64          `json:"timeUnixNano,string"`
	Severity     int            `json:"severityNumber,omitzero"`
	SeverityText string         `json:"severityText,omitzero"`
	EventName    string         `json:"eventName,omitzero"`
	Body         jsontext.Value `json:"body,omitzero"`
	Attributes   attributes     `json:"attributes,omitempty"`
}

// marshal cannot fail on these types, whose raw values are made from valid JSON.
func marshal(value any) string {
	doc, _ := json.Marshal(value, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	return string(doc)
}

func tracesRequest(spans []span) Request {
	return Request{Traces, grouped("Spans", "spans", spans, func(s *span) origin { return s.origin })}
}

func logsRequest(logs []logRecord) Request {
	return Request{Logs, grouped("Logs", "logRecords", logs, func(l *logRecord) origin { return l.origin })}
}

// grouped writes a request with one group for each origin.
func grouped[T any](signal, list string, records []T, originOf func(*T) origin) string {
	var openings []string
	members := map[string][]string{}
	for i := range records {
		from := originOf(&records[i])
		opening := `{"resource":{"attributes":` + marshal(
			from.resource,
		) + `},"scope` + signal + `":[{"scope":` + marshal(
			from.scope,
		)
		if members[opening] == nil {
			openings = append(openings, opening)
		}
		members[opening] = append(members[opening], marshal(&records[i]))
	}
	for i, opening := range openings {
		openings[i] = opening + `,"` + list + `":[` + strings.Join(members[opening], ",") + `]}]}`
	}
	return `{"resource` + signal + `":[` + strings.Join(openings, ",") + `]}`
}
