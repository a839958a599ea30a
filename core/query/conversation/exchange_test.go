package conversation_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/conversation"
)

// runOf makes a root and its model calls. Each has its payload as both input and output.
func runOf(root string, calls ...string) (*core.Run, []core.Span) {
	spans := []core.Span{*step(core.KindAgentRun, root)}
	spans[0].SpanID, spans[0].ParentSpanID = core.SpanID{1}, core.SpanID{}
	for _, payload := range calls {
		spans = append(spans, *step(model, payload))
	}
	return &core.Run{RootSpanID: spans[0].SpanID}, spans
}

func TestAnswer(t *testing.T) {
	answers := func(want, root string, calls ...string) {
		t.Helper()
		require.Equal(t, want, conversation.Answer(runOf(root, calls...)))
	}
	const toolCall = `[{"role":"assistant","parts":[{"type":"tool_call","name":"lookup"}]}]`
	answers("Hello", `Hello`, `Ignored`)
	answers("first", `{"output":"third","content":"second","text":"first"}`)
	answers("deep", `{"text":" ","answer":{"message":"deep"}}`)
	answers("last", `["first","last",""]`)
	answers("last", `{"messages":[{"content":"first"},{"content":"last"},{"content":" "}]}`)
	answers("one\ntwo", `{"role":"assistant","content":[{"type":"thinking","thinking":"Hm"},{"type":"text","text":"one"},{"type":"text","text":"two"}]}`)
	answers("Hello", `{"choices":[{"text":"Hello"}]}`)
	answers(`{"a": 1}`, `"{\"a\": 1}"`)
	answers("later", ``, `earlier`, `later`, ``)
	answers("Hello", `{"done":true}`, `Hello`)
	answers(`{"intent":"refund"}`, `{"intent":"refund"}`)
	answers(`{"intent":"refund"}`, ``, `{"intent":"refund"}`)
	answers("42", `42`)
	answers("", `{"text":""}`)
	answers("", ``, `Let me look`, toolCall)
	answers("", `{"messages":[{"role":"assistant","content":"An old answer"},{"role":"user","content":"And now?"}]}`)

	run, spans := runOf(``, `Let me look`, ``)
	spans[2].Status = core.StatusError
	require.Empty(t, conversation.Answer(run, spans), "the last call failed")

	run, spans = runOf(`{"code":429}`)
	spans[0].Status = core.StatusError
	require.Empty(t, conversation.Answer(run, spans), "a failure's details are no answer")
}

func TestQuestion(t *testing.T) {
	asks := func(want, root string, calls ...string) {
		t.Helper()
		require.Equal(t, want, conversation.Question(runOf(root, calls...)))
	}
	const history = `[{"role":"system","content":"Be kind"},{"role":"user","content":"Before"},{"role":"assistant","content":"Yes"},
		{"role":"user","content":"Now"},{"role":"user","content":[{"type":"tool_result","content":"Found"}]}]`
	asks("Why?", `{"question":"Why?","order":7}`, history)
	asks("Why?", `{"system":"Be kind","prompt":"Why?"}`)
	asks("Why?", `{"args":["Why?"],"kwargs":{}}`)
	asks("Now", history)
	asks("Now", `{"order":7}`, ``, history, `Later`)
	asks(`{"order":7}`, `{"order":7}`)
	asks("", ``)
}
