package sending

import (
	"net/url"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/apitest"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/conversation"
)

func TestCapturedRunsOpenOnTheCallThatAnswered(t *testing.T) {
	s := start(t)
	for _, library := range libraries() {
		s.replay(library, readCapture[[]capturedRequest](library, "requests.json"))
		for _, want := range readCapture[struct{ Traces []expectation }](library, "expect.json").Traces {
			t.Run(library+"/"+want.Step, func(t *testing.T) {
				open := func(path string) types.TraceDetail {
					return apitest.As[types.TraceDetail](s.For(t).Get("/v1/api/traces/" + want.TraceID + path))
				}
				run := open("")
				answer := conversation.Answer(&run.Trace.Run, run.Spans)
				if answer == "" {
					require.Zero(t, run.Highlights.Answer)
					return
				}
				at := slices.IndexFunc(run.Spans, func(span core.Span) bool { return span.SpanID == run.Highlights.Answer })
				require.GreaterOrEqual(t, at, 0)
				step := &run.Spans[at]
				require.True(t, step.Kind.IsModel() || step.Kind == core.KindModelStep, "%s is a %s", step.Name, step.Kind)
				require.False(t, step.Output.IsZero())
				require.Equal(t, run.Highlights, open("/outline").Highlights)
				for _, name := range []string{"q", "like", "search"} {
					require.Equal(t, step.SpanID, open("/outline?"+name+"="+url.QueryEscape(answer)).Trace.Match.SpanID, name)
				}
				lastCall := 0
				for i, span := range run.Spans {
					if span.Kind.IsModel() {
						lastCall = i
					}
				}
				isTool := func(span core.Span) bool { return span.Kind.IsTool() }
				require.False(t, slices.ContainsFunc(run.Spans[lastCall:], isTool), "a tool comes after the call that waited for it")
			})
		}
	}
}
