package sending

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlplog/otlploggrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlplog/otlploghttp"
	"go.opentelemetry.io/otel/exporters/otlp/otlpmetric/otlpmetricgrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlpmetric/otlpmetrichttp"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/log"
	"go.opentelemetry.io/otel/metric"
	sdklog "go.opentelemetry.io/otel/sdk/log"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/encoding/gzip"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
	"github.com/mcpd/mcpd/core/limits"
)

func TestStockExportersOnOnePort(t *testing.T) {
	s := mcpdtest.Start(t)
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", s.URL)
	// A busy machine may take longer over a batch than exporters wait by default.
	t.Setenv("OTEL_EXPORTER_OTLP_TIMEOUT", fmt.Sprint(mcpdtest.Patience.Milliseconds()))
	t.Setenv("OTEL_BSP_EXPORT_TIMEOUT", fmt.Sprint(mcpdtest.Patience.Milliseconds()))
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { t.Errorf("an exporter complained: %v", err) }))
	for _, c := range []struct{ protocol, compression string }{{"http", "none"}, {"grpc", "none"}, {"http", "gzip"}, {"grpc", "gzip"}} {
		name, ctx := c.protocol+c.compression, t.Context()
		t.Setenv("OTEL_EXPORTER_OTLP_COMPRESSION", c.compression)
		var spans sdktrace.SpanExporter
		var logs sdklog.Exporter
		var points sdkmetric.Exporter
		if c.protocol == "http" {
			spans, logs, points = must(otlptracehttp.New(ctx)), must(otlploghttp.New(ctx)), must(otlpmetrichttp.New(ctx))
		} else {
			spans, logs, points = must(otlptracegrpc.New(ctx)), must(otlploggrpc.New(ctx)), must(otlpmetricgrpc.New(ctx))
		}
		tracers := sdktrace.NewTracerProvider(sdktrace.WithBatcher(spans))
		loggers := sdklog.NewLoggerProvider(sdklog.WithProcessor(sdklog.NewBatchProcessor(logs)))
		meters := sdkmetric.NewMeterProvider(sdkmetric.WithReader(sdkmetric.NewPeriodicReader(points)))

		// One default batch of 512 spans with 20 KB prompts is over gRPC's usual limit.
		ctx, root := tracers.Tracer("test").Start(ctx, name)
		for range 511 {
			prompt := attribute.String("input.value", rand.Text()+strings.Repeat(" and so on", 2000))
			_, step := tracers.Tracer("test").Start(ctx, "step", trace.WithAttributes(prompt))
			step.End()
		}
		var record log.Record
		record.SetSeverity(log.SeverityWarn)
		record.SetEventName(name)
		loggers.Logger("test").Emit(ctx, record)
		root.End()
		counter, sizes := must(meters.Meter("test").Int64Counter(name)), must(meters.Meter("test").Int64Histogram(name+".size"))
		for _, amount := range []int64{3, 4} {
			counter.Add(ctx, amount, metric.WithAttributes(attribute.String("queue", "mail")))
			sizes.Record(ctx, amount)
			require.NoError(t, meters.ForceFlush(ctx))
		}
		require.NoError(t, tracers.Shutdown(ctx))
		require.NoError(t, loggers.Shutdown(ctx))
		require.NoError(t, meters.Shutdown(ctx))

		var runs types.TraceList
		s.Get("/v1/api/traces?q="+name, &runs)
		require.Equal(t, 512, runs.Traces[0].SpanCount)
		var logged types.LogList
		s.Get("/v1/api/logs?level=warn&trace_id="+root.SpanContext().TraceID().String(), &logged)
		require.Equal(t, name, logged.Logs[0].Message)
		for _, query := range []string{name + "&filter=queue:mail", name + ".size"} {
			var answer struct {
				Series []struct{ Points []struct{ Value float64 } }
			}
			s.Get("/v1/api/metrics?agg=sum&name="+query, &answer)
			sum := 0.0
			for _, point := range answer.Series[0].Points {
				sum += point.Value
			}
			require.InDelta(t, 7, sum, 0, "cumulative points count once")
		}
	}
}

func TestGRPCRefusalsAndPartialSuccess(t *testing.T) {
	const key = "a-key-that-may-only-ingest"
	s := mcpdtest.Start(t, "--ingest-key", key)
	connection := must(grpc.NewClient(strings.TrimPrefix(s.URL, "http://"), grpc.WithTransportCredentials(insecure.NewCredentials())))
	defer connection.Close()
	service := ptraceotlp.NewGRPCClient(connection)
	keyed := metadata.AppendToOutgoingContext(t.Context(), "authorization", "Bearer "+key)

	_, err := service.Export(t.Context(), ptraceotlp.NewExportRequest())
	require.Equal(t, codes.Unauthenticated, status.Code(err))
	_, err = service.Export(keyed, ptraceotlp.NewExportRequest())
	require.NoError(t, err)
	response := must(service.Export(keyed, ptraceotlp.NewExportRequestFromTraces(tracesOf(span{trace: 1}, span{trace: 0}))))
	require.EqualValues(t, 1, response.PartialSuccess().RejectedSpans())

	huge := ptraceotlp.NewExportRequestFromTraces(tracesOf(span{trace: 2, name: strings.Repeat("x", limits.BodyBytes)}))
	for _, options := range [][]grpc.CallOption{nil, {grpc.UseCompressor(gzip.Name)}} {
		_, err = service.Export(keyed, huge, options...)
		require.Equal(t, codes.ResourceExhausted, status.Code(err))
		require.ErrorContains(t, err, fmt.Sprint("the limit of ", limits.BodyBytes))
	}
	_, counters := s.Send(http.MethodGet, "/metrics", "")
	require.Contains(t, counters, "mcpd_requests_too_large_total 2")
	require.Contains(t, counters, "mcpd_signals_rejected_total 1")
}
