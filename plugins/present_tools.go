package plugins

import (
	"cmp"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/conversation"
	"github.com/mcpd/mcpd/core/store/rollup"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

// toolSteps returns one step for each call of a tool. Where a framework and a client both trace a
// call, the step of one lies directly within the other's, under the same name.
func toolSteps(spans []core.Span) (steps []*core.Span) {
	names := map[core.SpanID]string{}
	for i := range spans {
		if span := &spans[i]; span.Kind.IsTool() {
			names[span.SpanID] = conversation.ToolName(span)
		}
	}
	repeated := map[core.SpanID]bool{}
	for i := range spans {
		span := &spans[i]
		name, isTool := names[span.SpanID]
		outer, withinTool := names[span.ParentSpanID]
		switch {
		case isTool && withinTool && outer == name && !repeated[span.ParentSpanID]:
			repeated[span.ParentSpanID] = true // a second one beneath it is a call of its own
		case isTool:
			steps = append(steps, span)
		}
	}
	return steps
}

func toolCallsOf(spans []core.Span, withResults bool) (calls []wire.ToolCall) {
	for _, span := range toolSteps(spans) {
		call := wire.ToolCall{
			Name: conversation.ToolName(span), Kind: string(span.Kind), StepName: span.Name, Status: string(span.Status),
			Arguments: textOf(conversation.Input(span).Messages),
		}
		if withResults {
			call.Result = textOf(conversation.Output(span).Messages)
		}
		calls = append(calls, call)
	}
	if calls == nil {
		return requestedCalls(spans, withResults)
	}
	if slices.ContainsFunc(calls, func(call wire.ToolCall) bool { return call.Arguments == "" }) {
		fillFromRequests(calls, requestedCalls(spans, withResults))
	}
	return calls
}

// fillFromRequests gives a tool's steps that recorded nothing what the model asked of that tool, in order.
func fillFromRequests(calls, requests []wire.ToolCall) {
	waiting := map[string][]wire.ToolCall{}
	for _, request := range requests {
		waiting[request.Name] = append(waiting[request.Name], request)
	}
	for i := range calls {
		if call, queue := &calls[i], waiting[calls[i].Name]; len(queue) > 0 {
			call.Arguments = cmp.Or(call.Arguments, queue[0].Arguments)
			call.Result = cmp.Or(call.Result, queue[0].Result)
			waiting[call.Name] = queue[1:]
		}
	}
}

// requestedCalls finds calls in what the model returned, and their results in what it was given last.
func requestedCalls(spans []core.Span, withResults bool) (calls []wire.ToolCall) {
	byID := map[string]int{}
	var last *core.Span
	// Several spans may report one model call. Its tool calls then repeat, with or without their ids.
	shares := rollup.Shares(slices.Clone(spans))
	// counted says, of each request so far, whether a span that counts as a call made it.
	counted := map[wire.ToolCall]bool{}
	for i := range spans {
		span := &spans[i]
		if !span.Kind.IsModel() {
			continue
		}
		if !span.Input.IsZero() {
			last = span
		}
		for part := range conversation.Output(span).Parts(conversation.ToolCall) {
			call := wire.ToolCall{Name: part.Name, Status: string(core.StatusUnset), Arguments: contentOf(part)}
			_, repeated := byID[part.ID]
			byCall, seen := counted[call]
			counted[call] = byCall || shares[i].IsCall
			if repeated && part.ID != "" || seen && (!byCall || !shares[i].IsCall) {
				continue
			}
			byID[part.ID] = len(calls)
			calls = append(calls, call)
		}
	}
	if withResults && calls != nil && last != nil {
		for part := range conversation.Input(last).Parts(conversation.ToolResult) {
			if at, asked := byID[part.ID]; asked && part.ID != "" {
				calls[at].Result = contentOf(part)
			}
		}
	}
	return calls
}
