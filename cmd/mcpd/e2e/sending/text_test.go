package sending

import (
	"encoding/base64"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

func withEvent(name string, values attrs) func(ptrace.Span) {
	return func(s ptrace.Span) {
		e := s.Events().AppendEmpty()
		e.SetName(name)
		put(e.Attributes(), values)
	}
}

func TestEveryCarrierIsFoundAndShown(t *testing.T) {
	s, trace := start(t), uint64(0)
	check := func(key string, isInput bool, build func(marker any) span) {
		for _, wrap := range []func(string) any{
			func(word string) any { return "said " + word },
			func(word string) any { return `[{"role":"user","parts":[{"type":"text","content":"` + word + `"}]}]` },
			func(word string) any { return []any{attrs{"role": "user", "content": word}} },
			func(word string) any { return []byte(word) },
		} {
			trace++
			marker := fmt.Sprintf("marker%dx", trace)
			sent := build(wrap(marker))
			sent.trace = trace
			if trace%3 == 0 {
				s.exportJSON("/v1/traces", asJSON(sent))
			} else {
				s.send(sent)
			}
			s.finds(marker, trace)
			got := s.only(trace)
			shown := got.Output
			if isInput {
				shown = got.Input
			}
			require.Contains(t, shown.JSON(), marker, key)
			require.Equal(t, 1, strings.Count(string(s.Get("/v1/api/traces/"+got.TraceID.String()).Body), marker), key)
		}
	}
	for isInput, keys := range map[bool]string{
		true: `gen_ai.input.messages gen_ai.system_instructions gen_ai.tool.call.arguments gen_ai.prompt gen_ai.prompt.0.content
			input.value llm.input_messages.0.message.content llm.input_messages.0.message.contents.0.message_content.text
			embedding.embeddings.0.embedding.text traceloop.entity.input ai.prompt ai.prompt.messages ai.toolCall.args ai.toolCall.input
			ai.value ai.values langfuse.observation.input mastra.agent_run.input mcpd.input
			tool_arguments gcp.vertex.agent.llm_request mlflow.spanInputs`,
		false: `gen_ai.output.messages gen_ai.tool.call.result gen_ai.completion gen_ai.completion.0.tool_calls.0.arguments output.value
			llm.output_messages.0.message.content retrieval.documents.0.document.content traceloop.entity.output ai.response.text
			ai.response.toolCalls ai.response.reasoning ai.response.object ai.toolCall.result langfuse.observation.output
			mastra.model_step.output mcpd.output final_result gcp.vertex.agent.tool_response mlflow.spanOutputs`,
	} {
		for key := range strings.FieldsSeq(keys) {
			check(key, isInput, func(marker any) span { return span{attrs: attrs{key: marker}} })
		}
	}
	const details = "gen_ai.client.inference.operation.details"
	for _, e := range []struct {
		name, key string
		isInput   bool
	}{
		{details, "gen_ai.input.messages", true},
		{details, "gen_ai.system_instructions", true},
		{details, "gen_ai.output.messages", false},
		{"gen_ai.content.prompt", "gen_ai.prompt", true},
		{"gen_ai.content.completion", "gen_ai.completion", false},
		{"gen_ai.user.message", "content", true},
		{"gen_ai.tool.message", "gen_ai.event.content", true},
		{"gen_ai.choice", "message", false},
	} {
		check(e.name, e.isInput, func(marker any) span { return span{edit: withEvent(e.name, attrs{e.key: marker})} })
	}
}

func TestCarriersThatDifferAreAllKept(t *testing.T) {
	s := start(t)
	s.send(span{trace: 1, attrs: attrs{
		"input.value": "alpha", "llm.input_messages.0.message.content": "bravo", "gen_ai.system_instructions": "charlie",
		"output.value": `{"answer":"delta"}`, "retrieval.documents.0.document.content": "echo", "ai.response.text": "delta",
	}})
	s.finds("alpha bravo charlie delta echo", 1)
	require.JSONEq(t, `{"output.value":{"answer":"delta"},"documents":[{"content":"echo"}]}`, s.only(1).Output.JSON())
}

func TestFlattenedKeysBecomeMessagesInNumericOrder(t *testing.T) {
	s, sent, want := start(t), attrs{"embedding.embeddings.0.embedding.vector": []any{0.4375, 0.5}}, []string{}
	for i := range 12 {
		sent[fmt.Sprintf("llm.input_messages.%d.message.role", i)] = "user"
		sent[fmt.Sprintf("llm.input_messages.%d.message.content", i)] = fmt.Sprint("turn ", i)
		want = append(want, fmt.Sprintf(`{"role":"user","content":"turn %d"}`, i))
	}
	s.send(span{trace: 1, attrs: sent})
	got := s.only(1)
	require.Equal(t, "["+strings.Join(want, ",")+"]", got.Input.JSON())
	require.JSONEq(t, `{"embedding.embeddings.0.embedding.vector":[0.4375,0.5]}`, got.Attributes.JSON())
	s.finds("4375")
}

func TestPayloadComesBackAsSent(t *testing.T) {
	s, doc := start(t), `{"z":9007199254740993,"a":[123456789012345678901234567890,1.50],"m":null}`
	s.send(span{trace: 1, attrs: attrs{"input.value": doc, "big": int64(math.MaxInt64)}})
	require.Equal(t, doc, s.only(1).Input.JSON())
	require.Equal(t, `{"big":9223372036854775807}`, s.only(1).Attributes.JSON())
}

func TestWordsOfEveryScriptAreFound(t *testing.T) {
	s := start(t)
	s.send(span{trace: 1, attrs: attrs{"input.value": `{"a":"Hello again","b":"مرحبا بك","c":"你好，我的退款还没到"}`}})
	for _, q := range []string{"Hello", "مرحبا", "你好", "退款"} {
		s.finds(q, 1)
	}
}

func TestEscapesAreDecoded(t *testing.T) {
	s, doc := start(t), `{"q":"\u5185\u90e8 r\u00e9sum\u00e9"}`
	s.send(
		span{trace: 1, attrs: attrs{"input.value": doc}},
		span{trace: 2, attrs: attrs{"gen_ai.output.messages": fmt.Sprintf(`[{"role":"assistant","parts":[{"type":"tool_call","arguments":%q}]}]`, doc)}},
		span{trace: 3, attrs: attrs{"gen_ai.completion.0.tool_calls.0.arguments": doc}},
	)
	s.finds("内部", 1, 2, 3)
	s.finds("resume", 1, 2, 3)
	s.finds("u5185")
	require.Equal(t, `{"q":"内部 résumé"}`, s.only(1).Input.JSON())
}

func TestNULCutsNothing(t *testing.T) {
	s := start(t)
	three := func(trace uint64) []span {
		middle := span{trace: trace, id: 2, name: "a\x00b", attrs: attrs{"output.value": "before\x00after", "session.id": "s\x00t", "k\x00": "v\x00"}}
		return []span{{trace: trace}, middle, {trace: trace, id: 3}}
	}
	s.send(three(1)...)
	s.exportJSON("/v1/traces", asJSON(three(2)...))
	s.exportJSON("/v1/traces", strings.ReplaceAll(asJSON(three(3)...), `\u0000`, "\x00"))
	s.finds("after", 1, 2, 3)
	for trace := range uint64(3) {
		_, spans := s.run(trace + 1)
		require.Len(t, spans, 3)
		require.Equal(t, `"before\u0000after"`, spans[1].Output.JSON())
	}
}

func TestNaNAndMalformedJSONStayText(t *testing.T) {
	s := start(t)
	odd := func(trace uint64) []span {
		return []span{
			{trace: trace, attrs: attrs{
				"nan": math.NaN(), "list": []any{math.Inf(1), math.Inf(-1)}, "output.value": `{"score": NaN, "note": "parcel lost"}`,
				"gen_ai.request.temperature": math.NaN(), "gen_ai.usage.input_tokens": math.Inf(1),
			}},
			{trace: trace, id: 2, attrs: attrs{"gen_ai.tool.call.arguments": `"just words"`, "gen_ai.input.messages": `[{"role":"user","parts":[{"content":"cut sho`}},
		}
	}
	s.send(odd(1)...)
	s.exportJSON("/v1/traces", asJSON(odd(2)...))
	s.exportJSON("/v1/traces", strings.NewReplacer(`"NaN"`, "NaN", `"Infinity"`, "Infinity", `"-Infinity"`, "-Infinity").Replace(asJSON(odd(3)...)))
	s.finds("parcel", 1, 2, 3)
	s.finds("just words sho", 1, 2, 3)
	for trace := range uint64(3) {
		run, spans := s.run(trace + 1)
		require.Nil(t, run.Usage)
		require.Contains(t, spans[0].Attributes.JSON(), `"nan":"NaN"`)
		require.Contains(t, spans[0].Attributes.JSON(), `["Infinity","-Infinity"]`)
	}
	require.Len(t, s.list("sort=cost"), 3)
}

func TestHalfACharacterCostsNothing(t *testing.T) {
	s := start(t)
	ten := func(trace uint64, half string) (spans []span) {
		for id := range uint64(10) {
			spans = append(spans, span{trace: trace, id: id + 1})
		}
		text := "caf" + half
		spans[4].name, spans[4].scope, spans[4].edit = text, text, withEvent(text, attrs{text: text})
		spans[4].attrs = attrs{"input.value": text, "output.value": `["` + text + `"]`, text: text, "user.id": text, "mcpd.tags": []any{text}}
		return spans
	}
	s.send(ten(1, "é"[:1])...)
	s.exportJSON("/v1/traces", strings.ReplaceAll(asJSON(ten(2, "HALF")...), "HALF", `\ud83d`))
	for trace := range uint64(2) {
		_, spans := s.run(trace + 1)
		require.Len(t, spans, 10)
		require.Equal(t, []string{"caf\uFFFD", "\"caf\uFFFD\"", "[\"caf\uFFFD\"]"}, []string{spans[4].Name, spans[4].Input.JSON(), spans[4].Output.JSON()})
		require.True(t, utf8.Valid(s.Get("/v1/api/traces/"+traceID(trace+1).String()).Body))
	}

	s.send(span{trace: 3, name: "x" + strings.Repeat("é", 5000)})
	require.NotContains(t, s.only(3).Name, "\uFFFD")
	require.Less(t, len(s.only(3).Name), 2000)
}

func TestRepeatedImageIsStoredOnceAndNotIndexed(t *testing.T) {
	s, dir, stop := startOnDisk(t, nil)
	pixels := make([]byte, 1_500_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(pixels)
	image := base64.StdEncoding.EncodeToString(pixels) + "/needle/AAAA"
	input := `[{"role":"user","parts":[{"type":"uri","uri":"data:image/png;base64,` + image + `"},{"type":"text","content":"cracked hinge"}]}]`
	for request := range uint64(13) {
		var spans []span
		for i := range uint64(10) {
			spans = append(spans, span{trace: 1, id: 10*request + i + 1, attrs: attrs{"gen_ai.operation.name": "chat", "gen_ai.input.messages": input}})
		}
		s.send(spans...)
	}
	s.finds("hinge", 1)
	s.finds("needle")
	row := s.Get("/v1/api/traces").OK().Body
	require.Contains(t, string(row), `"span_count":130`)
	require.Less(t, len(row), 1000)
	require.Contains(t, string(s.Get("/v1/api/spans?limit=1").OK().Body), image)
	stop()
	require.Less(t, len(decodeRecords(t, dir)), 2*len(image))
}
