package plugins

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/query/conversation"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

var readable = []string{wire.Question, wire.Answer, wire.Steps, wire.StepTexts, wire.ToolCalls, wire.ToolResults, wire.Documents}

// detailOf says how much of each span must be read for the fields.
func detailOf(reads []string) core.Detail {
	if slices.ContainsFunc(reads, func(field string) bool { return field != wire.Steps }) {
		return core.Whole
	}
	return core.Outline
}

// present turns a stored run into what a plugin is given: its totals, and the fields in reads.
func present(subject *enrich.Subject, reads []string) wire.Run {
	row, spans, who := &subject.Run, subject.Spans, &subject.Run.Correlation
	run := wire.Run{
		TraceID: row.TraceID.String(), Name: row.Name, Kind: string(row.Kind), Status: string(row.Status), Complete: row.IsComplete,
		StepCount: row.SpanCount, ErrorCount: row.ErrorCount, UnpricedCalls: row.Unpriced, Tags: row.Tags,
		Environment: who.Environment, Service: who.ServiceName, Release: who.Release, SessionID: who.SessionID, UserID: who.UserID,
	}
	run.InputTokens, run.OutputTokens = row.Usage.Tokens()
	run.Cost, _ = row.Cost.Dollars()
	if at := slices.IndexFunc(spans, func(s core.Span) bool { return s.SpanID == row.RootSpanID }); at >= 0 {
		run.DurationMS, run.Ended = milliseconds(&spans[at]), spans[at].DurationNS != nil
	}

	slices.Sort(reads)
	wants := func(field string) bool { return slices.Contains(reads, field) }
	if wants(wire.Question) {
		run.Question = conversation.Question(row, spans)
	}
	if wants(wire.Answer) {
		run.Answer = conversation.Answer(row, spans)
	}
	if wants(wire.Steps) || wants(wire.StepTexts) {
		run.Steps = stepsOf(spans, wants(wire.StepTexts))
	}
	if wants(wire.ToolCalls) || wants(wire.ToolResults) {
		run.ToolCalls = toolCallsOf(spans, wants(wire.ToolResults))
	}
	if wants(wire.Documents) {
		run.Documents = documentsOf(spans)
	}
	for _, field := range slices.Compact(reads) {
		if key, isAttribute := strings.CutPrefix(field, wire.AttributePrefix); isAttribute {
			run.Attributes = append(run.Attributes, wire.Attribute{Key: key, Values: attributeValues(spans, key)})
		}
	}
	return run
}

func milliseconds(span *core.Span) float64 {
	return float64(core.OrZero(span.DurationNS)) / float64(time.Millisecond)
}

func stepsOf(spans []core.Span, withTexts bool) []wire.Step {
	steps := make([]wire.Step, len(spans))
	for i := range spans {
		span := &spans[i]
		steps[i] = wire.Step{
			ID: span.SpanID.String(), Name: span.Name, Kind: string(span.Kind), Status: string(span.Status),
			DurationMS: milliseconds(span), Model: span.Model, Error: core.OrZero(span.Error).Message,
		}
		if !span.ParentSpanID.IsZero() {
			steps[i].ParentID = span.ParentSpanID.String()
		}
		if withTexts {
			view := conversation.Of(span)
			steps[i].Input = textOf(view.Input.Messages[max(len(view.Input.Messages)-1, 0):])
			steps[i].Output = textOf(view.Output.Messages)
		}
	}
	return steps
}

func textOf(messages []conversation.Message) string {
	var texts []string
	for _, message := range messages {
		for _, part := range message.Parts {
			if text := contentOf(part); text != "" {
				texts = append(texts, text)
			}
		}
	}
	return strings.Join(texts, "\n")
}

func contentOf(part conversation.Part) string {
	if part.Text != "" || part.Value.IsZero() {
		return part.Text
	}
	return part.Value.JSON()
}

func documentsOf(spans []core.Span) (texts []string) {
	for i := range spans {
		if span := &spans[i]; span.Kind == core.KindRetrieval {
			for part := range conversation.Output(span).Parts(conversation.Document) {
				texts = append(texts, part.Text)
			}
		}
	}
	return texts
}

// attributeValues returns the different values under a key, sorted.
func attributeValues(spans []core.Span, key string) (values []string) {
	seen := map[string]bool{}
	for i := range spans {
		for _, payload := range [...]core.Payload{spans[i].Attributes, spans[i].Metadata, spans[i].Resource} {
			if doc := payload.JSON(); !seen[doc] {
				seen[doc], values = true, appendValues(values, json.RawMessage(doc), key)
			}
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// appendValues follows a dotted key, which may be one name or a path of them, and adds what it ends at.
func appendValues(values []string, doc json.RawMessage, key string) []string {
	var members map[string]json.RawMessage
	var items []json.RawMessage
	switch {
	case doc[0] == '[' && json.Unmarshal(doc, &items) == nil:
		for _, item := range items {
			values = appendValues(values, item, key)
		}
	case doc[0] == '{' && key != "" && json.Unmarshal(doc, &members) == nil:
		for name, member := range members {
			if rest, leads := strings.CutPrefix(key+".", name+"."); leads {
				values = appendValues(values, member, strings.TrimSuffix(rest, "."))
			}
		}
	case doc[0] == '"' && key == "":
		values = append(values, jsonwalk.Unquote(string(doc)))
	case doc[0] != '{' && doc[0] != 'n' && key == "":
		values = append(values, string(doc))
	}
	return values
}
