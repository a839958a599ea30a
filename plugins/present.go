package plugins

import (
	"slices"
	"strings"
	"time"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/core/query/conversation"
	"github.com/mcpd/mcpd/core/store/rollup"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

var readable = []string{
	wire.Question, wire.Answer, wire.Steps, wire.StepTexts, wire.ToolCalls, wire.ToolResults, wire.Documents,
	wire.Metadata, wire.History, wire.SystemPrompt,
}

// needsOf says what must be read for the fields, and for the text of a step that is scored.
func needsOf(reads []string, ofStep bool) enrich.Needs {
	hasText := func(field string) bool { return field != wire.Steps && field != wire.History }
	return enrich.Needs{
		Texts:   ofStep || slices.ContainsFunc(reads, hasText),
		History: slices.Contains(reads, wire.History),
	}
}

// present turns a stored run into what a plugin is given: its totals, and the fields in reads.
func present(subject *enrich.Subject, reads []string) wire.Run {
	row, spans := &subject.Run, subject.Spans
	who := &row.Correlation
	run := wire.Run{
		TraceID: row.TraceID.String(), Name: row.Name, Kind: string(row.Kind), Status: string(row.Status),
		Complete: row.IsComplete, Expected: subject.Expected,
		StepCount: row.SpanCount, ErrorCount: row.ErrorCount, UnpricedCalls: row.Unpriced, Tags: row.Tags,
		Environment: who.Environment, Service: who.ServiceName, Release: who.Release,
		SessionID: who.SessionID, UserID: who.UserID,
	}
	run.InputTokens, run.OutputTokens = row.Usage.Tokens()
	run.Cost, _ = row.Cost.Dollars()
	if at := slices.IndexFunc(spans, func(s core.Span) bool { return s.SpanID == row.RootSpanID }); at >= 0 {
		run.DurationMS = milliseconds(&spans[at])
		run.Ended = spans[at].DurationNS != nil
	}

	wants := func(field string) bool { return slices.Contains(reads, field) }
	if wants(wire.Question) {
		run.Question = conversation.Question(row, spans)
	}
	if wants(wire.Answer) {
		run.Answer = conversation.Answer(row, spans)
	}
	if wants(wire.Steps) || wants(wire.StepTexts) {
		for i := range spans {
			run.Steps = append(run.Steps, stepOf(&spans[i], wants(wire.StepTexts)))
		}
	}
	if wants(wire.ToolCalls) || wants(wire.ToolResults) {
		run.ToolCalls = toolCallsOf(spans, wants(wire.ToolResults))
	}
	if wants(wire.Documents) {
		run.Documents = documentsOf(spans)
	}
	if wants(wire.SystemPrompt) {
		run.SystemPrompt = systemPromptOf(spans)
	}
	if wants(wire.Metadata) {
		run.Metadata = metadataOf(spans)
	}
	if wants(wire.History) {
		for _, turn := range subject.History {
			run.History = append(run.History, wire.Turn(turn))
		}
	}
	run.Attributes = attributesOf(spans, reads)
	return run
}

func milliseconds(span *core.Span) float64 {
	return float64(core.OrZero(span.DurationNS)) / float64(time.Millisecond)
}

func stepOf(span *core.Span, withTexts bool) wire.Step {
	step := wire.Step{
		ID: span.SpanID.String(), Name: span.Name, Kind: string(span.Kind), Status: string(span.Status),
		DurationMS: milliseconds(span), Model: span.Model, Error: core.OrZero(span.Error).Message,
	}
	if !span.ParentSpanID.IsZero() {
		step.ParentID = span.ParentSpanID.String()
	}
	if withTexts {
		view := conversation.Of(span)
		step.Input = textOf(view.Input.Messages[max(len(view.Input.Messages)-1, 0):])
		step.Output = textOf(view.Output.Messages)
	}
	return step
}

// stepsOfKind returns the steps that a scorer of single steps is given. The usual kinds of tool and
// of model stand for all, and a call that several spans report comes once.
func stepsOfKind(spans []core.Span, kind core.SpanKind) (steps []*core.Span) {
	if kind == core.KindToolCall {
		return toolSteps(spans)
	}
	var shares []rollup.Share
	if kind == core.KindModelGeneration {
		shares = rollup.Shares(slices.Clone(spans))
	}
	for i := range spans {
		if shares == nil && spans[i].Kind == kind || shares != nil && shares[i].IsCall && spans[i].Kind.IsModel() {
			steps = append(steps, &spans[i])
		}
	}
	return steps
}

func systemPromptOf(spans []core.Span) string {
	for i := range slices.Backward(spans) {
		if span := &spans[i]; span.Kind.IsModel() {
			messages := conversation.Input(span).Messages
			told := slices.DeleteFunc(messages,
				func(m conversation.Message) bool { return m.Role != conversation.System })
			if len(told) > 0 {
				return textOf(told)
			}
		}
	}
	return ""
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
