package otlp_test

import (
	"os"
	"path/filepath"
	"testing"

	json "github.com/go-json-experiment/json/v1"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/otlp"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/limits"
)

// eachCapturedRecord gives the captures a record at a time, since small seeds fuzz far better.
func eachCapturedRecord(visit func(otlp.Signal, []byte)) {
	for signal, name := range []string{otlp.Traces: "traces", otlp.Logs: "logs", otlp.Metrics: "metrics"} {
		for _, path := range must(filepath.Glob("testdata/*/*/*-" + name + ".*")) {
			body := must(os.ReadFile(path))
			if filepath.Ext(path) == ".json" {
				body = must(otlp.AppendProtobuf(nil, otlp.Signal(signal), body))
			}
			for request := range otlp.Split(otlp.Signal(signal), body, 1, 1) {
				visit(otlp.Signal(signal), request)
			}
		}
	}
	visit(otlp.Metrics, must(new(pmetric.ProtoMarshaler).MarshalMetrics(everyMetric())))
}

// requireSound checks what the rest of the server relies on.
func requireSound(t *testing.T, signal otlp.Signal, body []byte) {
	result, err := otlp.Decode(signal, body, options)
	if err != nil {
		require.ErrorIs(t, err, core.ErrInvalid)
		return
	}
	require.True(t, json.Valid(result.JSON(signal)))
	require.True(t, json.Valid(must(json.Marshal(&result.Batch))), "every number is finite")
	var built []core.Payload
	for _, s := range result.Batch.Spans {
		require.False(t, s.TraceID.IsZero() || s.SpanID.IsZero() || s.Name == "" || s.StartTime <= 0 ||
			s.Correlation.Project == "")
		require.True(t, core.Valid(s.Kind) && core.Valid(s.Status))
		input, output := s.Usage.Tokens()
		require.True(t, input >= 0 && output >= 0 && input+output <= 20*limits.Tokens)
		built = append(built, s.Attributes, s.Resource, s.Scope, s.Metadata)
		for _, event := range s.Events {
			built = append(built, event.Attributes)
		}
	}
	for _, l := range result.Batch.Logs {
		require.True(t, core.Valid(l.Level))
		built = append(built, l.Fields)
	}
	for _, payload := range built {
		require.True(t, payload.IsZero() || jsonwalk.IsDocument(payload.Sent()), "%s", payload.Sent())
	}
}

func FuzzProtobuf(f *testing.F) {
	eachCapturedRecord(func(signal otlp.Signal, request []byte) { f.Add(byte(signal), request) })
	f.Fuzz(func(t *testing.T, signal byte, body []byte) { requireSound(t, otlp.Signal(signal%3), body) })
}

func FuzzJSON(f *testing.F) {
	eachCapturedRecord(func(signal otlp.Signal, request []byte) {
		if signal == otlp.Traces {
			f.Add(byte(signal), must(new(ptrace.JSONMarshaler).MarshalTraces(must(new(ptrace.ProtoUnmarshaler).UnmarshalTraces(request)))))
		}
	})
	f.Add(byte(otlp.Metrics), must(new(pmetric.JSONMarshaler).MarshalMetrics(everyMetric())))
	f.Add(byte(otlp.Logs), []byte(`{"resource_logs":[{"scopeLogs":[{"logRecords":[{"eventName":"gen_ai.choice","severityNumber":"WARN",
		"body":{"kvlistValue":{"values":[{"key":"message","value":{"stringValue":"{\"content\":\"a\"}"}},{"key":"n","value":{"doubleValue":NaN}}]}}}]}]}]}`))
	f.Fuzz(func(t *testing.T, signal byte, body []byte) {
		wire, err := otlp.AppendProtobuf(nil, otlp.Signal(signal%3), body)
		if err == nil {
			_, err = otlp.Decode(otlp.Signal(signal%3), wire, options)
			require.NoError(t, err, "what was rewritten is well formed")
			requireSound(t, otlp.Signal(signal%3), wire)
		}
	})
}

// FuzzConventions changes keys and values without breaking the protobuf around them.
func FuzzConventions(f *testing.F) {
	f.Add("input.value", `{"a":"b"}`, "llm.input_messages.0.message.contents.1.message_content.text", "b", "gen_ai.choice")
	f.Add("gen_ai.system_instructions", `[{"type":"text"}]`, "gen_ai.input.messages", `[{"role":"system"}]`, "gen_ai.client.inference.operation.details")
	f.Add("gen_ai.prompt.0.content", "null", "gen_ai.prompt.0.content.1", `[{"type":1}]`, "gen_ai.content.prompt")
	f.Add("message", `{"message":{"content":1}}`, "gen_ai.event.content", `{}`, "gen_ai.user.message")
	f.Add("langfuse.observation.usage_details", `{"input":1,"input_x":2}`, "langfuse.observation.cost_details", `{"input":1e8}`, "exception")
	f.Add("ai.response.toolCalls", `[]`, "llm.invocation_parameters", `{"model":"m"}`, "")
	f.Fuzz(func(t *testing.T, key, value, otherKey, otherValue, event string) {
		traces := ptrace.NewTraces()
		s := traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans().AppendEmpty()
		s.SetTraceID([16]byte{1})
		s.SetSpanID([8]byte{1})
		s.Attributes().PutStr(key, value)
		s.Attributes().PutStr(otherKey, otherValue)
		s.Attributes().CopyTo(s.Events().AppendEmpty().Attributes())
		s.Events().At(0).SetName(event)
		requireSound(t, otlp.Traces, must(new(ptrace.ProtoMarshaler).MarshalTraces(traces)))
	})
}
