package sending

import (
	"cmp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/conversation"
)

// reading is what one span must come out as. Empty fields are not checked.
type reading struct {
	attrs         attrs
	name, scope   string
	edit          func(ptrace.Span)
	kind          core.SpanKind
	status        core.Status
	input, output string
	tokens        [2]int64
	dollars       float64
	filter        string
}

func spoken(side conversation.Side) string {
	var lines []string
	for _, message := range side.Messages {
		lines = append(lines, string(message.Role)+": "+strings.ReplaceAll(message.Content(), "\n", " "))
	}
	return strings.Join(lines, " | ")
}

func checkReadings(t *testing.T, readings map[string]reading) {
	s, trace := start(t), uint64(0)
	for name, want := range readings {
		trace++
		t.Run(name, func(t *testing.T) {
			s := s.in(t)
			s.send(span{trace: trace, name: want.name, scope: want.scope, attrs: want.attrs, edit: want.edit})
			run, spans := s.run(trace)
			got := &spans[0]
			require.Equal(t, cmp.Or(want.kind, got.Kind), got.Kind)
			require.Equal(t, cmp.Or(want.status, core.StatusOK), got.Status)
			input, output := spoken(conversation.Input(got)), spoken(conversation.Output(got))
			require.Equal(t, [2]string{cmp.Or(want.input, input), cmp.Or(want.output, output)}, [2]string{input, output})
			if want.tokens != [2]int64{} {
				requireBill(t, run, want.tokens[0], want.tokens[1], want.dollars)
			}
			require.Contains(t, s.list(want.filter), traceID(trace).String(), want.filter)
		})
	}
}

func fails(message string) func(ptrace.Span) {
	return func(s ptrace.Span) {
		s.Status().SetCode(ptrace.StatusCodeError)
		s.Status().SetMessage(message)
	}
}

const (
	model    = core.KindModelGeneration
	asked    = `[{"role":"user","content":"When is high tide?"}]`
	question = "user: When is high tide?"
	answer   = "assistant: At noon."
)

// These senders' keys come from their sources. parcel_test.go has those that were captured.
func TestSendersThatWereRead(t *testing.T) {
	checkReadings(t, map[string]reading{
		"LangSmith's template": {attrs: attrs{
			"langsmith.span.kind": "prompt", "gen_ai.operation.name": "chat", "gen_ai.system": "langchain",
			"langsmith.trace.session_id": "a project", "langsmith.metadata.thread_id": "t-1",
		}, kind: core.KindGeneric, filter: "thread_id=t-1&missing=session_id"},
		"LangSmith for Python": {
			attrs:  call("chat", 1000, 0, attrs{"gen_ai.usage.input_token_details": "{'cache_read': 900, 'audio': None}"}),
			tokens: [2]int64{1000, 0}, dollars: 0.00057,
		},
		"LangGraph's pause": {attrs: attrs{"openinference.span.kind": "CHAIN"}, edit: fails("GraphInterrupt((Interrupt(value='Refund?'),))")},
		"LangGraph's pause through Langfuse": {attrs: attrs{
			"langfuse.observation.level": "ERROR", "langfuse.observation.status_message": "GraphInterrupt: [\n{\"value\": \"May I?\"}]",
		}},
		"LangGraph's failure": {
			attrs: attrs{"openinference.span.kind": "CHAIN"}, edit: fails("ValueError('no GraphInterrupt here')"), status: core.StatusError,
		},
		"Pydantic AI": {attrs: call("chat", 1000, 100, attrs{
			"gen_ai.usage.details.cache_read_input_tokens": 400, "gen_ai.system": "anthropic", "agent_name": "tides",
			"events": `[{"role":"user","content":"When is high tide?","event.name":"gen_ai.user.message"},` +
				`{"index":0,"message":{"role":"assistant","content":"At noon."},"event.name":"gen_ai.choice"}]`,
		}), input: question, output: answer, tokens: [2]int64{1000, 100}, dollars: 0.00342, filter: "agent=tides"},
		"Logfire": {attrs: attrs{
			"logfire.msg": "Chat Completion with 'test-model'", "request_data": `{"messages":` + asked + `,"model":"test-model"}`,
			"response_data": `{"message":{"role":"assistant","content":"At noon."},"usage":{"prompt_tokens":1000,"completion_tokens":100}}`,
		}, kind: model, input: question, output: answer, tokens: [2]int64{1000, 100}, dollars: 0.0045, filter: "q=completion+with"},
		"MLflow": {attrs: attrs{
			"mlflow.spanType": `"CHAT_MODEL"`, "mlflow.llm.model": `"test-model"`, "session.id": `"ml-1"`,
			"mlflow.spanInputs": `{"messages": ` + asked + `}`, "mlflow.spanOutputs": `"At noon."`,
			"mlflow.chat.tokenUsage": `{"input_tokens": 1000, "output_tokens": 100, "total_tokens": 1100}`,
		}, kind: model, input: question, output: answer, tokens: [2]int64{1000, 100}, dollars: 0.0045, filter: "session_id=ml-1"},
		"MLflow on Anthropic, whose response shows what the counts leave out": {attrs: attrs{
			"mlflow.spanType": `"CHAT_MODEL"`, "mlflow.llm.model": `"test-model"`,
			"mlflow.spanOutputs": `{"usage": {"input_tokens": 1000, "output_tokens": 100, "cache_read_input_tokens": 400}}`,
			"mlflow.chat.tokenUsage": `{"input_tokens": 1000, "output_tokens": 100, "total_tokens": 1100, ` +
				`"cache_read_input_tokens": 400}`,
		}, tokens: [2]int64{1400, 100}, dollars: 0.00462},
		"Spring AI on Anthropic": {scope: "org.springframework.boot", attrs: call("chat", "1000", "100", attrs{
			"gen_ai.system": "anthropic", "gen_ai.usage.total_tokens": "1100", "gen_ai.usage.cache_read.input_tokens": "400",
		}), tokens: [2]int64{1400, 100}, dollars: 0.00462},
		"Pipecat on Bedrock": {scope: "pipecat", attrs: call("chat", 1000, 100, attrs{
			"gen_ai.provider.name": "aws.bedrock", "gen_ai.usage.cache_read.input_tokens": 400,
		}), tokens: [2]int64{1400, 100}, dollars: 0.00462},
		"Pipecat on Gemini Live": {scope: "pipecat", attrs: call("llm_response", 1000, 60, attrs{
			"gen_ai.provider.name": "gcp.gemini", "service.operation": "llm_response", "voice_id": "v",
			"gen_ai.usage.reasoning.output_tokens": 40, "output": "At noon.",
		}), kind: model, output: answer, tokens: [2]int64{1000, 100}, dollars: 0.0045},
		"Google ADK for Python": {attrs: call("chat", 1000, 60, attrs{
			"gen_ai.usage.experimental.reasoning_tokens": 40, "gen_ai.usage.experimental.reasoning_tokens_limit": 900,
			"gcp.vertex.agent.llm_response": `{"usage_metadata": {"prompt_token_count": 1000, ` +
				`"candidates_token_count": 60, "thoughts_token_count": 40, "cached_content_token_count": 400}}`,
		}), tokens: [2]int64{1000, 100}, dollars: 0.00342},
		"Google ADK's merged results": {
			name: "execute_tool (merged)", attrs: attrs{"gen_ai.operation.name": "execute_tool"}, kind: core.KindGeneric,
		},
		"Opik": {attrs: attrs{
			"input": "When is high tide?", "output": "At noon.", "thread_id": "o-1", "opik.tags": `["sea"]`,
			"opik.metadata.port": "Oban", "opik.metadata": `{"berth": 7}`,
		}, input: question, output: answer, filter: "thread_id=o-1&tag=sea&meta.port=Oban&meta.berth=7"},
		"Spring AI": {attrs: attrs{
			"gen_ai.operation.name": "execute_tool", "gen_ai.system": "spring_ai", "spring.ai.kind": "tool_call",
			"spring.ai.tool.definition.name": "tides", "spring.ai.tool.call.arguments": `{"port":"Oban"}`,
			"spring.ai.tool.call.result": "noon", "spring.ai.chat.client.conversation.id": "sp-1",
		}, kind: core.KindToolCall, input: "assistant: tides Oban", output: "tool: tides noon", filter: "session_id=sp-1"},
		"LiveKit's turn": {attrs: attrs{
			"lk.speech_id": "s", "lk.pii.response.text": "At noon.", "lk.pii.room_name": "room-1", "lk.agent_label": "harbour",
			"lk.pii.chat_ctx": `{"items":[{"type":"message","role":"user","content":["When is high tide?"]}]}`,
		}, kind: core.KindModelStep, input: question, output: answer, filter: "session_id=room-1&entity_name=harbour"},
		"LiveKit's tool": {
			attrs: attrs{"lk.function_tool.name": "tides", "lk.function_tool.output": "no such port", "lk.function_tool.is_error": true},
			kind:  core.KindToolCall, status: core.StatusError,
		},
		"Pipecat": {
			attrs: call("chat", 1000, 100, attrs{"input": asked, "output": "At noon.", "conversation.id": "p-1"}),
			input: question, output: answer, filter: "session_id=p-1",
		},
		"Pipecat's speech": {attrs: attrs{
			"gen_ai.operation.name": "tts", "gen_ai.request.model": "sonic", "voice_id": "v", "text": "Mind the harbour wall.",
		}, kind: core.KindGeneric, filter: "q=harbour+wall"},
		"vLLM": {attrs: attrs{"gen_ai.request.id": "chatcmpl-9", "gen_ai.usage.prompt_tokens": 9}, kind: model},
		"CrewAI": {
			attrs: attrs{"openinference.span.kind": "AGENT", "graph.node.id": "Researcher", "crew_agents": "every agent's long story"},
			kind:  core.KindAgentRun, filter: "entity_name=Researcher",
		},
		"LlamaIndex": {attrs: attrs{
			"openinference.span.kind": "LLM",
			"input.value":             `{"messages":[{"role":"MessageRole.USER","blocks":[{"block_type":"text","text":"When is high tide?"}]}]}`,
		}, input: question},
		"Claude Code's bare counts": {attrs: attrs{
			"span.type": "llm_request", "gen_ai.system": "anthropic", "model": "test-model",
			"input_tokens": 1000, "output_tokens": 0, "cache_read_tokens": 100,
		}, tokens: [2]int64{1100, 0}, dollars: 0.00303},
		"Langfuse's name": {attrs: attrs{"langfuse.trace.name": "tide-flow"}, filter: "name=tide-flow&q=tide-flow"},
	})
}

func TestSendersThatNobodyHasSeen(t *testing.T) {
	checkReadings(t, map[string]reading{
		"plain names": {
			attrs: attrs{
				"acme.llm.modelName": "test-model", "acme.user_prompt": "When is high tide?", "acme.reply.text": "At noon.",
				"acme.systemPrompt": "Be brief.", "acme.usage.promptTokens": "1000", "acme.usage.completionTokens": 100,
				"acme.max_tokens": 5, "acme.sessionId": "a-1", "acme.user.id": "u-1", "acme.tags": "['x', 'y']",
				"acme.release": "r7", "acme.metadata.plan": "gold",
			}, kind: model, input: "system: Be brief. | " + question, output: answer, tokens: [2]int64{1000, 100}, dollars: 0.0045,
			filter: "session_id=a-1&user_id=u-1&tag=y&release=r7&meta.plan=gold",
		},
		"a prefix without a dot": {attrs: attrs{
			"$ai_model": "test-model", "llm_input_tokens": 1000, "ai.completion_tokens.used": 100,
			"appSessionId": "b-1", "parent_user_id": "another's",
		}, kind: model, tokens: [2]int64{1000, 100}, dollars: 0.0045, filter: "session_id=b-1&missing=user_id"},
		"a kind under any prefix": {attrs: attrs{"acme.span_type": "Retriever"}, kind: core.KindRetrieval},
		"a kind of no known word": {attrs: attrs{"span.kind": "client", "span.type": "web"}, kind: core.KindGeneric},
		"messages flattened under any prefix": {attrs: attrs{
			"x.messages.0.role": "user", "x.messages.0.content": "When is high tide?",
			"x.choices.0.message.content": "At noon.",
		}, input: question, output: answer},
		"counts among metrics, and the model in metadata": {attrs: attrs{
			"x.metadata": `{"model": "test-model"}`,
			"x.metrics":  `{"prompt_tokens": 1000, "completion_tokens": 100, "time_to_first_token": 3}`,
		}, kind: model, tokens: [2]int64{1000, 100}, dollars: 0.0045},
		"a model in metadata alone": {attrs: attrs{"x.metadata.model": "test-model"}, kind: core.KindGeneric},
		"a response under any key": {attrs: attrs{
			"x.component.output": `{"replies": [{"role": "assistant", "content": [{"text": "At noon."}], ` +
				`"meta": {"model": "test-model", "usage": {"prompt_tokens": 1000, "completion_tokens": 100}}}]}`,
		}, kind: model, output: answer, tokens: [2]int64{1000, 100}, dollars: 0.0045},
		"counts in an event": {
			attrs:  call("chat", nil, nil),
			edit:   withEvent("gen_ai.usage", attrs{"gen_ai.usage.input_tokens": 1000, "gen_ai.usage.output_tokens": 100}),
			tokens: [2]int64{1000, 100}, dollars: 0.0045,
		},
		"prose under any key": {attrs: attrs{"zz": "the ferry is late", "yy": "渡轮晚点"}, filter: "q=ferry+晚点"},
		"prose in an event": {
			attrs: attrs{"input.value": "When is high tide?"}, edit: withEvent("llm.reply", attrs{"text": "At noon."}), output: answer,
		},
		"messages as Python prints them": {attrs: attrs{"x.messages": "[{'role': 'user', 'content': 'When is high tide?'}]"}, input: question},
		"messages that were cut": {
			attrs: attrs{"gen_ai.input.messages": `[{"role":"user","content":"Tell me:\nwhy caf\u00e9"},{"role":"assistant","content":"Beca\u00...[truncated]`},
			input: `user: Tell me: why café | assistant: Beca\u00...[truncated]`, filter: "q=why+cafe",
		},
		"a nested object": {
			attrs:  attrs{"model": "test-model", "usage": attrs{"input_tokens": 100, "output_tokens": 10, "cache_read_input_tokens": 50}},
			tokens: [2]int64{150, 10}, dollars: 0.000465,
		},
		"counts in the response": {attrs: attrs{
			"gen_ai.operation.name": "chat",
			"output.value":          `{"modelVersion": "test-model", "usageMetadata": {"promptTokenCount": 1000, "candidatesTokenCount": 50, "thoughtsTokenCount": 50}}`,
		}, tokens: [2]int64{1000, 100}, dollars: 0.0045},
		"a side that follows from the total": {
			attrs: call("chat", 1000, nil, attrs{"gen_ai.usage.total_tokens": 1100}), tokens: [2]int64{1000, 100}, dollars: 0.0045,
		},
		"zero for unknown":    {attrs: call("chat", 1000, 100, attrs{"gen_ai.usage.cost": 0}), tokens: [2]int64{1000, 100}, dollars: 0.0045},
		"zero from a cache":   {attrs: call("chat", 1000, 100, attrs{"gen_ai.usage.cost": 0, "x.cache_hit": true}), tokens: [2]int64{1000, 100}},
		"only a model's name": {attrs: attrs{"gen_ai.request.model": "test-model", "gen_ai.system": "openai"}, kind: core.KindGeneric},
		"a car's model":       {attrs: attrs{"car.model": "Panda", "os.release": "6.8"}, kind: core.KindGeneric, filter: "missing=model,release"},
		"a session in metadata": {
			attrs: attrs{"metadata": `{"session_id": "m-1", "shop": {"tier": 2}}`}, filter: "session_id=m-1&meta.shop.tier=2",
		},
		"an error's type": {attrs: attrs{"error.type": "timeout"}, status: core.StatusError},
		"MCP's failure": {attrs: attrs{
			"mcp.method.name": "tools/call", "gen_ai.tool.name": "tides", "mcp.session.id": "a connection",
			"gen_ai.tool.call.result": `{"content": [{"type": "text", "text": "no such port"}], "isError": true}`,
		}, kind: core.KindMCPToolCall, status: core.StatusError, output: "tool: tides no such port", filter: "missing=session_id"},
	})
}

func TestGuessedContentKeepsItsKeyForRedaction(t *testing.T) {
	s := start(t)
	s.send(span{trace: 1, attrs: attrs{"vault.password": "correct horse battery", "note": "the ferry is late"}})
	s.send(span{trace: 1, id: 2, attrs: attrs{"password.choices.0.text": "horse7battery"}})
	s.finds("ferry", 1)
	require.NotContains(t, string(s.Get("/v1/api/traces/"+traceID(1).String()).Body), "horse")
}

func TestEveryUserThatARecordNamesIsKept(t *testing.T) {
	s := start(t)
	users := attrs{"user.id": "ana", "enduser.id": "bo", "metadata": `{"user_id":"cy"}`}
	s.send(span{trace: 1, attrs: users})
	s.export("/v1/logs", logsOf(event{body: "hello", attrs: users}))
	require.Equal(t, []string{"bo", "cy"}, s.only(1).OtherUserIDs)
	require.Equal(t, []string{"bo", "cy"}, s.logs("q=hello")[0].OtherUserIDs)
}

func TestAnUnlistedSenderThatOnlyLogsGetsARun(t *testing.T) {
	s := start(t)
	logged := func(name string, values attrs) event {
		values["session.id"], values["prompt_id"] = "s-1", "p-1"
		return event{name: "acme-code." + name, attrs: values}
	}
	s.export("/v1/logs", logsOf(
		logged("llm_done", attrs{"model": "test-model", "input_token_count": 1000, "output_token_count": 100}),
		logged("api_error", attrs{"model": "test-model", "error": "overloaded"}),
		logged("heartbeat", attrs{"model": "test-model"}),
		logged("user_prompt", attrs{"prompt": "Tidy the parser"}),
	))
	found := s.find("tidy parser")
	require.Len(t, found, 1)
	run, _ := s.runOf(found[0])
	requireBill(t, run, 1000, 100, 0.0045)
	require.Equal(t, []any{3, 2, 1, true}, []any{run.SpanCount, run.ModelCount, run.ErrorCount, run.IsComplete})
}

func TestCountsOnOneSpanArePricedByTheModelOnAnother(t *testing.T) {
	s := start(t)
	s.send(span{trace: 1, id: 2, parent: 1, attrs: attrs{
		"gen_ai.request.id": "r", "gen_ai.usage.prompt_tokens": 1000, "gen_ai.usage.completion_tokens": 100,
	}})
	s.send(span{trace: 1, attrs: call("chat", nil, nil)})
	run, _ := s.run(1)
	requireBill(t, run, 1000, 100, 0.0045)
	require.Equal(t, 1, run.ModelCount)
}
