package sending

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/klauspost/compress/snappy"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/encoding"
	health "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"

	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
)

// snappyAs writes snappy's frames, as the collector's compressor does, under any name.
type snappyAs string

func (name snappyAs) Name() string { return string(name) }

func (snappyAs) Compress(w io.Writer) (io.WriteCloser, error) {
	return snappy.NewBufferedWriter(w), nil
}

func (snappyAs) Decompress(r io.Reader) (io.Reader, error) { return snappy.NewReader(r), nil }

func init() {
	encoding.RegisterCompressor(snappyAs("snappy"))
	encoding.RegisterCompressor(snappyAs("brotli"))
}

func dial(t *testing.T, s *mcpdtest.Server) *grpc.ClientConn {
	connection := must(grpc.NewClient(strings.TrimPrefix(s.URL, "http://"), grpc.WithTransportCredentials(insecure.NewCredentials())))
	t.Cleanup(func() { _ = connection.Close() })
	return connection
}

func TestSnappyIsTakenAndAnUnknownCompressionIsUnimplemented(t *testing.T) {
	s := mcpdtest.Start(t)
	service := ptraceotlp.NewGRPCClient(dial(t, s))
	_, err := service.Export(t.Context(), ptraceotlp.NewExportRequestFromTraces(tracesOf(span{trace: 1})), grpc.UseCompressor("snappy"))
	require.NoError(t, err)
	_, err = service.Export(t.Context(), ptraceotlp.NewExportRequestFromTraces(tracesOf(span{trace: 2})), grpc.UseCompressor("brotli"))
	require.Equal(t, codes.Unimplemented, status.Code(err))
	require.ErrorContains(t, err, "snappy")

	block := string(snappy.Encode(nil, []byte(asJSON(span{trace: 3}))))
	code, reply := s.Send(http.MethodPost, "/v1/traces", block, "Content-Encoding", "snappy")
	require.Equal(t, http.StatusOK, code, reply)
	var list struct{ Traces []struct{} }
	s.Get("/v1/api/traces", &list)
	require.Len(t, list.Traces, 2)
}

func TestGRPCHealthCheck(t *testing.T) {
	checker := health.NewHealthClient(dial(t, mcpdtest.Start(t)))
	for _, service := range []string{"", "opentelemetry.proto.collector.trace.v1.TraceService"} {
		reply, err := checker.Check(t.Context(), &health.HealthCheckRequest{Service: service})
		require.NoError(t, err)
		require.Equal(t, health.HealthCheckResponse_SERVING, reply.GetStatus())
	}
	_, err := checker.Check(t.Context(), &health.HealthCheckRequest{Service: "other"})
	require.Equal(t, codes.NotFound, status.Code(err))
	_, err = must(checker.Watch(t.Context(), &health.HealthCheckRequest{})).Recv()
	require.Equal(t, codes.Unimplemented, status.Code(err), "which tells a client to stop watching")
}
