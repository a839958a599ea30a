package bench

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/coretest"
)

// writer makes up text whose words are as unevenly used as real ones. The commonest are word(0), word(1) and so on.
type writer struct {
	random  *rand.Rand
	zipf    *rand.Zipf
	chinese bool
}

func newWriter() *writer {
	random := rand.New(rand.NewPCG(1, 2))
	return &writer{random: random, zipf: rand.NewZipf(random, 1.1, 2, 200_000)}
}

func word(n uint64) string {
	letters := []byte{'w'}
	for ; n > 0; n /= 26 {
		letters = append(letters, byte('a'+n%26))
	}
	return string(letters) + "o"
}

func (w *writer) text(bytes int) string {
	var text strings.Builder
	for text.Len() < bytes {
		if n := w.zipf.Uint64(); w.chinese {
			text.WriteRune(rune(0x4E00 + n%4000))
		} else {
			text.WriteString(word(n) + " ")
		}
	}
	return text.String()
}

func (w *writer) message(role string, bytes int) string {
	return `{"role":"` + role + `","parts":[{"type":"text","content":"` + w.text(bytes) + `"}]}`
}

// shape describes runs of model calls under a root. Each call carries the prompt and the last turns.
type shape struct {
	runs, calls, promptBytes, turnBytes, historyTurns int
}

// step is a span to send. Step 1 of a run is its root.
type step struct {
	run, id       int
	start         time.Time
	took          time.Duration
	input, output string
}

// steps spreads the runs over the last week.
func (w *writer) steps(s shape) (steps []step) {
	prompt, now := w.message("system", s.promptBytes), time.Now()
	for run := 1; run <= s.runs; run++ {
		start := now.Add(-time.Hour - 6*24*time.Hour/time.Duration(s.runs)*time.Duration(s.runs-run))
		at, history := start, []string(nil)
		for call := range s.calls {
			history = append(history, w.message("user", s.turnBytes))
			history = history[max(0, len(history)-s.historyTurns):]
			answer, took := w.message("assistant", s.turnBytes), time.Duration(w.random.ExpFloat64()*float64(300*time.Millisecond))
			steps = append(steps, step{run, call + 2, at, took, "[" + prompt + "," + strings.Join(history, ",") + "]", "[" + answer + "]"})
			at, history = at.Add(took), append(history, answer)
		}
		steps = append(steps, step{run: run, id: 1, start: start, took: at.Sub(start)})
	}
	return steps
}

// rareUser has one run in a thousand.
const rareUser = "user-7"

func (s step) user() string { return fmt.Sprint("user-", s.run%1000) }

func otlpBodies(b *testing.B, steps []step, batch int, encoder ptrace.Marshaler) (bodies [][]byte) {
	for some := range slices.Chunk(steps, batch) {
		traces := ptrace.NewTraces()
		spans := traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans()
		for _, s := range some {
			span := spans.AppendEmpty()
			span.SetTraceID(pcommon.TraceID(coretest.TraceID(s.run)))
			span.SetSpanID(pcommon.SpanID(coretest.SpanID(s.id)))
			span.SetStartTimestamp(pcommon.NewTimestampFromTime(s.start))
			span.SetEndTimestamp(pcommon.NewTimestampFromTime(s.start.Add(s.took)))
			span.SetName("agent")
			attributes := map[string]any{"gen_ai.operation.name": "invoke_agent", "user.id": s.user()}
			if s.id > 1 {
				span.SetName("chat")
				span.SetParentSpanID(pcommon.SpanID(coretest.SpanID(1)))
				attributes = map[string]any{
					"gen_ai.operation.name": "chat", "gen_ai.request.model": "gpt-4o",
					"gen_ai.input.messages": s.input, "gen_ai.output.messages": s.output,
					"gen_ai.usage.input_tokens": len(s.input) / 4, "gen_ai.usage.output_tokens": len(s.output) / 4,
				}
			}
			require.NoError(b, span.Attributes().FromRaw(attributes))
		}
		body, err := encoder.MarshalTraces(traces)
		require.NoError(b, err)
		bodies = append(bodies, body)
	}
	return bodies
}

func nativeBodies(b *testing.B, steps []step, batch int) (bodies [][]byte) {
	for some := range slices.Chunk(steps, batch) {
		var spans []core.Span
		for _, s := range some {
			span := core.Span{
				TraceID: coretest.TraceID(s.run), SpanID: coretest.SpanID(s.id), Name: "agent", Kind: core.KindAgentRun,
				Status: core.StatusOK, StartTime: core.TimeOf(s.start), EndTime: core.TimeOf(s.start.Add(s.took)),
			}
			if s.id > 1 {
				span.ParentSpanID, span.Name, span.Kind, span.Model = coretest.SpanID(1), "chat", core.KindModelGeneration, "gpt-4o"
				span.Input, span.Output = core.SentPayload(s.input), core.SentPayload(s.output)
				span.Usage = &core.Usage{InputTokens: new(int64(len(s.input) / 4)), OutputTokens: new(int64(len(s.output) / 4))}
			}
			spans = append(spans, span)
		}
		body, err := json.Marshal(core.Batch{Spans: spans})
		require.NoError(b, err)
		bodies = append(bodies, body)
	}
	return bodies
}

// logBodies makes requests of logs that name no trace.
func (w *writer) logBodies(b *testing.B, requests, batch int) (bodies [][]byte) {
	for range requests {
		logs := plog.NewLogs()
		records := logs.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords()
		for range batch {
			record := records.AppendEmpty()
			record.SetTimestamp(pcommon.NewTimestampFromTime(time.Now()))
			record.Body().SetStr(w.text(120))
		}
		body, err := new(plog.ProtoMarshaler).MarshalLogs(logs)
		require.NoError(b, err)
		bodies = append(bodies, body)
	}
	return bodies
}

// metricBodies makes one request a second of ten cumulative counters, each with a tenth of the series.
func metricBodies(b *testing.B, requests, series int) (bodies [][]byte) {
	start := time.Now().Add(-time.Duration(requests) * time.Second)
	for second := range requests {
		metrics := pmetric.NewMetrics()
		list := metrics.ResourceMetrics().AppendEmpty().ScopeMetrics().AppendEmpty().Metrics()
		for name := range 10 {
			metric := list.AppendEmpty()
			metric.SetName(fmt.Sprint("requests.", name))
			sum := metric.SetEmptySum()
			sum.SetIsMonotonic(true)
			sum.SetAggregationTemporality(pmetric.AggregationTemporalityCumulative)
			for route := range series / 10 {
				point := sum.DataPoints().AppendEmpty()
				point.SetStartTimestamp(pcommon.NewTimestampFromTime(start))
				point.SetTimestamp(pcommon.NewTimestampFromTime(start.Add(time.Duration(second) * time.Second)))
				point.SetIntValue(int64(second * route))
				point.Attributes().PutStr("route", word(uint64(route)))
			}
		}
		body, err := new(pmetric.ProtoMarshaler).MarshalMetrics(metrics)
		require.NoError(b, err)
		bodies = append(bodies, body)
	}
	return bodies
}
