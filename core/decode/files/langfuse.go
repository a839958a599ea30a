package files

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/mcpd/mcpd/core/jsonwalk"
)

// Langfuse saves a trace with its observations and scores (the page's download, and its API), or
// each of the three as rows of their own (the tables' and the blob storage's exports). Observations
// become the spans that its SDKs would have sent, so that one reader of conventions serves both.

func isLangfuse(o object) bool {
	return o.has("observations") || isObservation(o) || isScore(o) || isTrace(o)
}

func isObservation(o object) bool { return o.has("traceid") && o.has("starttime") && o.has("type") }

func isScore(o object) bool { return o.has("datatype") && o.has("name") && o.has("timestamp") }

func isTrace(o object) bool {
	return o.has("id") && o.has("timestamp") && (o.has("tags") || o.has("projectid"))
}

func langfuseRecord(o object) ([]Request, error) {
	switch {
	case isObservation(o):
		s, err := observationSpan(o)
		if err != nil {
			return nil, err
		}
		s.Attributes.setTrace(o, o.text("tracename"))
		return []Request{tracesRequest([]span{s})}, nil
	case isScore(o):
		return langfuseScores(o)
	}
	trace := o
	if o.has("trace") {
		trace = objectOf(o["trace"])
	}
	spans, err := traceSpans(trace, items(cmp.Or(o["observations"], trace["observations"])))
	var rows []object
	for _, item := range items(cmp.Or(o["scores"], trace["scores"])) {
		rows = append(rows, objectOf(item))
	}
	scores, failure := langfuseScores(rows...)
	return append([]Request{tracesRequest(spans)}, scores...), cmp.Or(err, failure)
}

func traceSpans(trace object, observations []string) (spans []span, first error) {
	var roots []int
	rootInput := ""
	for i, item := range observations {
		if item[0] == '"' {
			continue // a list of traces has only the observations' ids
		}
		o := objectOf(item)
		o["traceid"] = cmp.Or(o["traceid"], trace["id"])
		s, err := observationSpan(o)
		if err != nil {
			first = cmp.Or(first, fmt.Errorf("observations[%d]: %w", i, err))
			continue
		}
		if s.ParentID.IsZero() {
			roots, rootInput = append(roots, len(spans)), payloadOf(o["input"])
		}
		s.Attributes.setTrace(trace, trace.text("name"))
		spans = append(spans, s)
	}
	if !trace.has("id") {
		return spans, first
	}
	// A trace is more than its root observation unless the two were sent as one span.
	if input := payloadOf(trace["input"]); len(roots) == 1 && (input == "" || input == rootInput) {
		root := &spans[roots[0]].Attributes
		root.setUnlessSet("langfuse.observation.output", payloadOf(trace["output"]))
		root.setText("langfuse.trace.metadata", ownMetadata(payloadOf(trace["metadata"])))
		return spans, first
	}
	root, err := traceSpan(trace)
	if err != nil {
		return spans, err
	}
	for _, i := range roots {
		spans[i].ParentID = root.SpanID
	}
	for _, s := range spans {
		root.Start, root.End = min(root.Start, s.Start), max(root.End, s.End)
	}
	return append(spans, root), first
}

func traceSpan(trace object) (s span, err error) {
	s.TraceID, s.SpanID = traceID(trace.text("id")), spanID("trace "+trace.text("id"))
	s.Name = cmp.Or(trace.text("name"), "trace")
	s.Start, err = readTime(trace.text("timestamp"))
	s.End = s.Start
	s.Attributes.setTrace(trace, trace.text("name"))
	s.Attributes.setText("langfuse.trace.input", payloadOf(trace["input"]))
	s.Attributes.setText("langfuse.trace.output", payloadOf(trace["output"]))
	s.Attributes.setText("langfuse.trace.metadata", ownMetadata(payloadOf(trace["metadata"])))
	return s, err
}

func (a *attributes) setTrace(trace object, name string) {
	a.setText("langfuse.trace.name", name)
	a.setText("langfuse.user.id", trace.text("userid"))
	a.setText("langfuse.session.id", trace.text("sessionid"))
	a.setText("langfuse.release", trace.text("release"))
	a.setUnlessSet("langfuse.environment", trace.text("environment"))
	if tags := cmp.Or(trace["tags"], trace["tracetags"]); tags != "[]" {
		a.set("langfuse.trace.tags", tags)
	}
}

func (a *attributes) setUnlessSet(key, text string) {
	if text != "" {
		a.setMembers(`{"` + key + `":` + jsonwalk.Quote(text) + `}`)
	}
}

func observationSpan(o object) (s span, err error) {
	if !o.has("id") || !o.has("traceid") {
		return s, errors.New("it has no id, or no trace's id")
	}
	s.TraceID, s.SpanID = traceID(o.text("traceid")), spanID(o.text("id"))
	s.ParentID = spanID(o.text("parentobservationid"))
	kind := strings.ToLower(o.text("type"))
	s.Name = cmp.Or(o.text("name"), kind)
	if s.Start, err = readTime(o.text("starttime")); err != nil {
		return s, err
	}
	// What is saved is over, also if it has no end, as an event has not.
	if s.End, err = readTime(o.text("endtime", "starttime")); err != nil {
		return s, err
	}
	const prefix = "langfuse.observation."
	metadata := payloadOf(o["metadata"])
	a := &s.Attributes
	a.setText(prefix+"type", kind)
	a.setText(prefix+"level", o.text("level"))
	a.setText(prefix+"status_message", o.text("statusmessage"))
	a.setText(prefix+"input", payloadOf(o["input"]))
	a.setText(prefix+"output", payloadOf(o["output"]))
	a.setText(prefix+"metadata", ownMetadata(metadata))
	a.setText(prefix+"model.name", o.text("model", "providedmodelname"))
	a.setText(prefix+"model.parameters", unlessEmpty(payloadOf(o["modelparameters"])))
	a.setText(prefix+"usage_details", cmp.Or(unlessEmpty(payloadOf(o["usagedetails"])), olderUsage(o)))
	a.setText(prefix+"cost_details", cmp.Or(unlessEmpty(payloadOf(o["costdetails"])), olderCost(o)))
	a.setText(prefix+"prompt.name", o.text("promptname"))
	a.set(prefix+"prompt.version", o["promptversion"])
	a.setText("langfuse.environment", o.text("environment"))
	a.setText("langfuse.version", o.text("version"))
	if s.TraceID.String() != o.text("traceid") {
		a.setText("langfuse.trace.id", o.text("traceid"))
	}
	sent := objectOf(metadata)
	a.setMembers(sent["attributes"])
	s.origin.resource.setMembers(sent["resourceattributes"])
	s.origin.scope.Name = objectOf(sent["scope"]).text("name")
	return s, nil
}
