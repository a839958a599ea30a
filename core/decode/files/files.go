// Package files reads what other tools save as requests that a server takes, and writes records as OTLP.
package files

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/core/jsonwalk"
)

// Format is what a request holds.
type Format uint8

// Formats. The first three are OTLP JSON.
const (
	Traces Format = iota
	Logs
	Metrics
	Native
)

// Request is a body for one of the server's routes.
type Request struct {
	Format Format
	JSON   string
}

// object has a JSON object's values by their keys, in lower case and without underscores, since
// one tool's page, API and bulk export spell the same key in different ways.
type object map[string]string

// objectOf takes valid JSON. Anything but an object has no members, and null is no value.
func objectOf(doc string) object {
	o := object{}
	if strings.HasPrefix(doc, "{") {
		for key, value := range jsonwalk.Members(doc) {
			if value != "null" {
				o[spelled(key)] = value
			}
		}
	}
	return o
}

func spelled(key string) string { return strings.ToLower(strings.ReplaceAll(key, "_", "")) }

func (o object) has(key string) bool { return o[key] != "" }

// text returns the first of the keys' values, a string decoded and anything else as JSON.
func (o object) text(keys ...string) string {
	for _, key := range keys {
		if text := textOf(o[key]); text != "" {
			return text
		}
	}
	return ""
}

func textOf(value string) string {
	if strings.HasPrefix(value, `"`) {
		return jsonwalk.Unquote(value)
	}
	return value
}

// items returns the items of a list, and none of anything else.
func items(value string) (all []string) {
	if strings.HasPrefix(value, "[") {
		for item := range jsonwalk.Items(value) {
			all = append(all, item)
		}
	}
	return all
}

var errUnknown = errors.New("it is not OTLP, a batch of mcpd's own, or a trace as Jaeger, Tempo or Langfuse save it")

// Requests returns what to send for one document. It knows the format by the keys, so that a file
// may mix them.
func Requests(doc string) ([]Request, error) {
	var compact jsontext.Value
	err := jsonwalk.ReadLeniently([]byte(doc), func(in *jsontext.Decoder) (err error) {
		compact, err = in.ReadValue()
		compact = compact.Clone()
		return err
	})
	if err != nil {
		return nil, err
	}
	if compact.Kind() != '{' {
		return nil, errors.New("it is not a JSON object")
	}
	doc, _ = jsonwalk.Compact(string(compact))
	return requestsIn(doc, 0)
}

// deepestEnvelope bounds how far into a reply its traces are looked for.
const deepestEnvelope = 3

func requestsIn(doc string, depth int) (requests []Request, err error) {
	o := objectOf(doc)
	for format, key := range [...]string{Traces: "resourcespans", Logs: "resourcelogs", Metrics: "resourcemetrics"} {
		if o.has(key) {
			requests = append(requests, Request{Format(format), doc})
		}
	}
	switch {
	case requests != nil || doc == "{}":
		return requests, nil
	case o.has("batches"): // Tempo's name for resourceSpans
		return []Request{{Traces, `{"resourceSpans":` + o["batches"] + `}`}}, nil
	case o.has("spans") && (o.has("processes") || o.has("traceid")):
		return jaegerTrace(o)
	case isLangfuse(o):
		return langfuseRecord(o)
	case o.has("spans") || o.has("logs") || o.has("metrics") || o.has("scores") || o.has("feedback"):
		if !o.has("traces") {
			return []Request{{Native, doc}}, nil
		}
	}
	// An API's reply or a session holds the traces under one of these.
	for _, key := range [...]string{"data", "traces", "trace", "result"} {
		if !o.has(key) || depth == deepestEnvelope {
			continue
		}
		if strings.HasPrefix(o[key], "{") {
			return requestsIn(o[key], depth+1)
		}
		for i, item := range items(o[key]) {
			more, failure := requestsIn(item, depth+1)
			requests = append(requests, more...)
			if failure != nil && err == nil {
				err = fmt.Errorf("%s[%d]: %w", key, i, failure)
			}
		}
		return requests, err
	}
	return nil, errUnknown
}

// WithoutProject returns the request with the project that its records name made void, so that the
// request's own applies.
func (r Request) WithoutProject() Request {
	var out strings.Builder
	var w jsonwalk.Walker
	copied := 0
	for w.Reset(r.JSON); w.Next(); {
		var void string
		keys := w.Keys
		switch {
		case w.Kind != jsonwalk.String:
			continue
		case r.Format == Native && len(keys) == 3 && keys[1] == "correlation" && keys[2] == "project":
			void = `""`
		case r.Format != Native && w.Text == "mcpd.project" && len(keys) > 0 && keys[len(keys)-1] == "key":
			void = `"mcpd.former_project"`
		default:
			continue
		}
		out.WriteString(r.JSON[copied:w.Start] + void)
		copied = w.End
	}
	return Request{r.Format, out.String() + r.JSON[copied:]}
}
