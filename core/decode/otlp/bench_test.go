package otlp_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/mcpd/mcpd/core/decode/otlp"
)

// batchOfRuns is 512 spans: runs of six tool calls, a model call with a history, and a root.
func batchOfRuns(turns int) ptrace.Traces {
	message := `{"role":"user","parts":[{"type":"text","content":"` + strings.Repeat("Where is my parcel? ", 10) +
		`"}]}`
	traces := ptrace.NewTraces()
	resource := traces.ResourceSpans().AppendEmpty()
	resource.Resource().Attributes().PutStr("service.name", "support")
	spans := resource.ScopeSpans().AppendEmpty().Spans()
	for i := range 512 {
		attributes := map[string]any{
			"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "get_order",
			"gen_ai.tool.call.arguments": fmt.Sprintf(`{"id":%d}`, i), "gen_ai.tool.call.result": `{"state":"shipped"}`,
		}
		switch i % 8 {
		case 6:
			attributes = map[string]any{
				"gen_ai.operation.name": "chat", "gen_ai.provider.name": "openai", "gen_ai.request.model": "gpt-4o",
				"gen_ai.input.messages":     "[" + strings.Repeat(message+",", turns) + message + "]",
				"gen_ai.output.messages":    "[" + message + "]",
				"gen_ai.usage.input_tokens": 100, "gen_ai.usage.output_tokens": 10,
			}
		case 7:
			attributes = map[string]any{
				"gen_ai.operation.name": "invoke_agent", "user.id": "user-1", "session.id": "session-1",
			}
		}
		s := spans.AppendEmpty()
		s.SetTraceID(pcommon.TraceID{1, byte(i / 8)})
		s.SetSpanID(pcommon.SpanID{1, byte(i)})
		s.SetParentSpanID(pcommon.SpanID{2})
		s.SetName("step")
		s.SetStartTimestamp(1788422400000000000)
		s.SetEndTimestamp(1788422401000000000)
		for _, key := range slices.Sorted(maps.Keys(attributes)) { // a sender keeps to one order
			must(0, s.Attributes().PutEmpty(key).FromRaw(attributes[key]))
		}
	}
	return traces
}

func benchmarkDecode(b *testing.B, isJSON bool, bodies ...[]byte) {
	b.ReportAllocs()
	var wire []byte
	spans := 0
	for b.Loop() {
		for _, body := range bodies {
			if isJSON {
				wire = must(otlp.AppendProtobuf(wire[:0], otlp.Traces, body))
				body = wire
			}
			result := must(otlp.Decode(otlp.Traces, body, options))
			spans += len(result.Batch.Spans)
			result.Release()
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(spans), "ns/span")
}

func BenchmarkDecode(b *testing.B) {
	for name, turns := range map[string]int{"small": 0, "history": 100} {
		traces := batchOfRuns(turns)
		wire := must(new(ptrace.ProtoMarshaler).MarshalTraces(traces))
		b.Run("protobuf/"+name, func(b *testing.B) { benchmarkDecode(b, false, wire) })
		text := must(new(ptrace.JSONMarshaler).MarshalTraces(traces))
		b.Run("json/"+name, func(b *testing.B) { benchmarkDecode(b, true, text) })
	}
	for _, library := range []string{"openinference-openai", "vercel-ai-v7-legacy", "openllmetry-0.22"} {
		var bodies [][]byte
		for _, path := range must(filepath.Glob("testdata/captures/" + library + "/*-traces.pb")) {
			bodies = append(bodies, must(os.ReadFile(path)))
		}
		b.Run("protobuf/"+library, func(b *testing.B) { benchmarkDecode(b, false, bodies...) })
	}
}
