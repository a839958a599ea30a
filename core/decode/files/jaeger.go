package files

import (
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/mcpd/mcpd/core/jsonwalk"
)

// Jaeger keeps what OTLP has fields for in tags, as OpenTelemetry's mapping to Jaeger says. This undoes that.

func jaegerTrace(trace object) ([]Request, error) {
	processes := map[string]string{}
	if strings.HasPrefix(trace["processes"], "{") {
		for id, process := range jsonwalk.Members(trace["processes"]) {
			processes[id] = process
		}
	}
	var spans []span
	var first error
	for i, item := range items(trace["spans"]) {
		saved := objectOf(item)
		s, err := jaegerSpan(saved, objectOf(cmp.Or(saved["process"], processes[saved.text("processid")])))
		if err != nil {
			first = cmp.Or(first, fmt.Errorf("spans[%d]: %w", i, err))
			continue
		}
		spans = append(spans, s)
	}
	return []Request{tracesRequest(spans)}, first
}

func jaegerSpan(saved, process object) (s span, err error) {
	s.Name = saved.text("operationname")
	err = errors.Join(jaegerID(&s.TraceID, saved.text("traceid"), 32), jaegerID(&s.SpanID, saved.text("spanid"), 16))
	if s.Start = nanoseconds(saved.text("starttime")); s.Start <= 0 {
		err = cmp.Or(err, errors.New("its startTime is not a number of microseconds"))
	}
	s.End = s.Start + nanoseconds(saved.text("duration"))
	s.origin.resource.setText("service.name", process.text("servicename"))
	for _, tag := range items(process["tags"]) {
		s.origin.resource.set(jaegerTag(tag))
	}
	for _, tag := range items(saved["tags"]) {
		s.setJaegerTag(jaegerTag(tag))
	}
	for _, item := range items(saved["logs"]) {
		s.Events = append(s.Events, jaegerEvent(objectOf(item)))
	}
	for _, item := range items(saved["references"]) {
		reference := objectOf(item)
		var to link
		if jaegerID(&to.TraceID, reference.text("traceid"), 32) != nil ||
			jaegerID(&to.SpanID, reference.text("spanid"), 16) != nil {
			continue
		}
		if to.TraceID == s.TraceID && s.ParentID.IsZero() && reference.text("reftype") == "CHILD_OF" {
			s.ParentID = to.SpanID
			continue
		}
		to.Attributes.setText("opentracing.ref_type", strings.ToLower(reference.text("reftype")))
		s.Links = append(s.Links, to)
	}
	return s, err
}

// jaegerID reads hexadecimal digits, of which Jaeger leaves out leading zeros.
func jaegerID(id encoding.TextUnmarshaler, hex string, digits int) error {
	return id.UnmarshalText([]byte(strings.Repeat("0", max(0, digits-len(hex))) + hex))
}

func nanoseconds(microseconds string) int64 {
	number, _ := strconv.ParseFloat(microseconds, 64) // exact up to the year 2255; anything else is zero
	return int64(number) * 1000
}

func jaegerTag(tag string) (key, value string) {
	o := objectOf(tag)
	return o.text("key"), o["value"]
}

func (s *span) setJaegerTag(key, value string) {
	switch text := textOf(value); key {
	case "otel.scope.name", "otel.library.name":
		s.origin.scope.Name = text
	case "otel.scope.version", "otel.library.version":
		s.origin.scope.Version = text
	case "otel.status_description":
		s.Status.Message = text
	case "otel.status_code":
		s.Status.Code = max(s.Status.Code, map[string]int{"OK": statusOK, "ERROR": statusError}[text])
	case "error":
		if text == "true" {
			s.Status.Code = statusError
		}
	default:
		s.Attributes.set(key, value)
	}
}

func jaegerEvent(saved object) event {
	e := event{Name: "log", Time: nanoseconds(saved.text("timestamp"))}
	for _, field := range items(saved["fields"]) {
		if key, value := jaegerTag(field); key == "event" {
			e.Name = textOf(value)
		} else {
			e.Attributes.set(key, value)
		}
	}
	return e
}
