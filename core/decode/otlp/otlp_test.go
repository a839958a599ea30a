package otlp_test

import (
	"flag"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	json "github.com/go-json-experiment/json/v1"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"pgregory.net/rapid"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/otlp"
)

// The property tests are seeded. -rapid.seed picks another seed.
func init() { _ = flag.Set("rapid.seed", "1") }

var options = otlp.Options{Project: "default", Secret: []byte("secret")}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func marshal(value any) string { return string(must(json.Marshal(value))) }

// decodeBoth requires that the two encodings give the same records.
func decodeBoth(t require.TestingT, signal otlp.Signal, asProtobuf, asJSON []byte) *otlp.Result {
	result := must(otlp.Decode(signal, asProtobuf, options))
	fromJSON := must(otlp.Decode(signal, must(otlp.AppendProtobuf(nil, signal, asJSON)), options))
	require.Equal(t, marshal(result), marshal(fromJSON))
	return result
}

func anyValue(depth int) *rapid.Generator[any] {
	choices := []*rapid.Generator[any]{
		rapid.String().AsAny(), rapid.Int64().AsAny(), rapid.Float64Range(-1e300, 1e300).AsAny(), rapid.Bool().AsAny(),
		rapid.Just[any](nil),
	}
	if depth > 0 {
		choices = append(choices, rapid.SliceOfN(anyValue(depth-1), 0, 3).AsAny(), anyMap(depth-1).AsAny())
	}
	return rapid.OneOf(choices...)
}

func anyMap(depth int) *rapid.Generator[map[string]any] {
	return rapid.MapOfN(rapid.String(), anyValue(depth), 0, 4)
}

func requireSameObject(t *rapid.T, want pcommon.Map, got core.Payload) {
	if want.Len() == 0 {
		require.True(t, got.IsZero())
	} else {
		require.JSONEq(t, marshal(want.AsRaw()), got.JSON())
	}
}

func TestSpansAgreeWithTheCollectorsLibrary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		fill := func(m pcommon.Map) { require.NoError(t, m.FromRaw(anyMap(2).Draw(t, "attributes"))) }
		traces := ptrace.NewTraces()
		resource := traces.ResourceSpans().AppendEmpty()
		fill(resource.Resource().Attributes())
		spans := resource.ScopeSpans().AppendEmpty().Spans()
		for i := range rapid.IntRange(1, 3).Draw(t, "spans") {
			s := spans.AppendEmpty()
			s.SetTraceID(pcommon.TraceID{1, rapid.Byte().Draw(t, "trace")})
			s.SetSpanID(pcommon.SpanID{7: byte(i + 1)})
			s.SetName("n" + rapid.String().Draw(t, "name"))
			s.SetStartTimestamp(pcommon.Timestamp(rapid.Int64Range(1, math.MaxInt64-1).Draw(t, "start")))
			s.SetDroppedLinksCount(rapid.Uint32Max(math.MaxInt32).Draw(t, "dropped"))
			fill(s.Attributes())
			s.Attributes().PutStr("input.value", "known") // so that no other attribute is taken for content
			s.Attributes().PutStr("output.value", "known")
			fill(s.Events().AppendEmpty().Attributes())
			s.Links().AppendEmpty().SetTraceID(s.TraceID())
			fill(s.Links().At(0).Attributes())
		}
		wire := must(new(ptrace.ProtoMarshaler).MarshalTraces(traces))
		got := decodeBoth(t, otlp.Traces, wire, must(new(ptrace.JSONMarshaler).MarshalTraces(traces))).Batch.Spans
		require.Len(t, got, spans.Len())
		for i, want := range spans.All() {
			require.Equal(t, []any{
				want.TraceID().String(), want.SpanID().String(), want.Name(), int64(want.StartTimestamp()),
				int(want.DroppedLinksCount()),
			},
				[]any{
					got[i].TraceID.String(), got[i].SpanID.String(), got[i].Name, int64(got[i].StartTime),
					got[i].Dropped.Links,
				})
			requireSameObject(t, resource.Resource().Attributes(), got[i].Resource)
			want.Attributes().Remove("input.value")
			want.Attributes().Remove("output.value")
			requireSameObject(t, want.Attributes(), got[i].Attributes)
			requireSameObject(t, want.Events().At(0).Attributes(), got[i].Events[0].Attributes)
			requireSameObject(t, want.Links().At(0).Attributes(), got[i].Links[0].Attributes)
		}

		var rejoined []core.Span
		for request, count := range otlp.Split(otlp.Traces, wire, rapid.IntRange(1, 500).Draw(t, "bytes"), 2) {
			part := must(otlp.Decode(otlp.Traces, request, options)).Batch.Spans
			require.Len(t, part, count)
			rejoined = append(rejoined, part...)
		}
		require.Equal(t, marshal(got), marshal(rejoined))
	})
}

func TestLogLevels(t *testing.T) {
	logs := plog.NewLogs()
	records := logs.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords()
	for _, severity := range []plog.SeverityNumber{1, 8, 9, 16, 17, 24, 0, 99} {
		l := records.AppendEmpty()
		l.SetObservedTimestamp(5)
		l.SetSeverityNumber(severity)
	}
	records.At(7).SetSeverityText("Warning")
	var levels []core.LogLevel
	wire := must(new(plog.ProtoMarshaler).MarshalLogs(logs))
	for _, l := range decodeBoth(t, otlp.Logs, wire, must(new(plog.JSONMarshaler).MarshalLogs(logs))).Batch.Logs {
		require.EqualValues(t, 5, l.Timestamp)
		levels = append(levels, l.Level)
	}
	require.Equal(t, []core.LogLevel{"trace", "debug", "info", "warn", "error", "fatal", "info", "warn"}, levels)
}

func everyMetric() pmetric.Metrics {
	all := pmetric.NewMetrics()
	list := all.ResourceMetrics().AppendEmpty().ScopeMetrics().AppendEmpty().Metrics()
	add := func(name string) pmetric.Metric {
		m := list.AppendEmpty()
		m.SetName(name)
		return m
	}
	number := func(points pmetric.NumberDataPointSlice, start, at pcommon.Timestamp,
		value float64,
	) pmetric.NumberDataPoint {
		p := points.AppendEmpty()
		p.SetStartTimestamp(start)
		p.SetTimestamp(at)
		p.SetDoubleValue(value)
		return p
	}
	gauge := add("gauge").SetEmptyGauge().DataPoints()
	labelled := number(gauge, 0, 1, 0)
	labelled.SetIntValue(-2)
	labelled.Exemplars().AppendEmpty().SetTraceID(pcommon.TraceID{1})
	must(0, labelled.Attributes().FromRaw(map[string]any{"port": 80, "user.id": "u1", "http.url": "/a"}))
	number(gauge, 0, 2, math.NaN())
	number(gauge, 0, 3, 0).SetFlags(pmetric.DefaultDataPointFlags.WithNoRecordedValue(true))

	for _, name := range []string{"counter", "level"} {
		sum := add(name).SetEmptySum()
		sum.SetAggregationTemporality(pmetric.AggregationTemporalityCumulative)
		if sum.SetIsMonotonic(name == "counter"); name == "counter" {
			number(sum.DataPoints(), 1, 2, 5)
			number(sum.DataPoints(), 1, 3, 8)
		}
		number(sum.DataPoints(), 4, 5, 1)
	}
	explicit := add("explicit").SetEmptyHistogram().DataPoints().AppendEmpty()
	explicit.SetTimestamp(1)
	explicit.SetSum(12)
	explicit.SetCount(3)
	explicit.ExplicitBounds().FromRaw([]float64{5})
	explicit.BucketCounts().FromRaw([]uint64{2, 1})

	scaled := add("scaled").SetEmptyExponentialHistogram().DataPoints().AppendEmpty()
	scaled.SetTimestamp(1)
	scaled.SetCount(6)
	scaled.SetScale(-1)
	scaled.SetZeroCount(1)
	scaled.Positive().SetOffset(-1)
	scaled.Positive().BucketCounts().FromRaw([]uint64{2, 3})

	summary := add("summary").SetEmptySummary().DataPoints().AppendEmpty()
	summary.SetTimestamp(1)
	summary.SetCount(2)
	summary.SetSum(9)
	return all
}

func TestEveryTypeOfMetric(t *testing.T) {
	sent := everyMetric()
	result := decodeBoth(t, otlp.Metrics, must(new(pmetric.ProtoMarshaler).MarshalMetrics(sent)),
		must(new(pmetric.JSONMarshaler).MarshalMetrics(sent)))
	require.Equal(t, 1, result.Rejected)
	require.Contains(t, result.Message(), "not finite")
	var got []string
	points := result.Batch.Metrics
	for _, p := range points {
		got = append(got, marshal([]any{p.Name, p.Kind, p.Value, p.Stream != "", p.Buckets}))
	}
	require.Equal(t, []string{
		`["gauge","gauge",-2,false,null]`,
		`["counter","counter",5,true,null]`, `["counter","counter",8,true,null]`, `["counter","counter",1,true,null]`,
		`["level","gauge",1,false,null]`,
		`["explicit","histogram",12,false,{"bounds":[5],"counts":[2,1],"count":3}]`,
		`["scaled","histogram",0,false,{"bounds":[0,0.25,1,4],"counts":[1,0,2,3,0],"count":6}]`,
		`["summary","histogram",9,true,{"count":2}]`,
	}, got)
	require.Equal(t, []any{map[string]string{"port": "80"}, "u1", core.TraceID{1}},
		[]any{points[0].Labels, points[0].Correlation.UserID, points[0].TraceID})
	require.Equal(t, points[1].Stream, points[2].Stream)
	require.NotEqual(t, points[1].Stream, points[3].Stream, "a restart begins another stream")
}

func TestAReleasedResultLeavesNothingForTheNext(t *testing.T) {
	var bodies [][]byte
	var want []string
	for _, path := range must(filepath.Glob("testdata/*/*/*-traces.pb")) {
		body := must(os.ReadFile(path))
		bodies, want = append(bodies, body), append(want, marshal(must(otlp.Decode(otlp.Traces, body, options))))
	}
	require.NotEmpty(t, bodies)
	for i, body := range slices.Backward(bodies) {
		result := must(otlp.Decode(otlp.Traces, body, options))
		require.Equal(t, want[i], marshal(result))
		result.Release()
	}
}
