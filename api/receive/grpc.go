package receive

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/otlp"
)

// OTLP's three gRPC methods are unary: an HTTP/2 POST of one framed message, with the status in a
// trailer. As ordinary routes they share the keys, limits, buffers and metrics of all others, where
// grpc-go's handler would read bodies ahead and inflate them outside the server's memory budget.

const (
	mediaGRPC = "application/grpc"
	// A message follows one byte that says whether it is compressed, and four that give its length.
	frameHeaderBytes = 5
)

var services = [...]string{
	otlp.Traces:  "opentelemetry.proto.collector.trace.v1.TraceService",
	otlp.Logs:    "opentelemetry.proto.collector.logs.v1.LogsService",
	otlp.Metrics: "opentelemetry.proto.collector.metrics.v1.MetricsService",
}

// GRPCRoutes are not among Routes, since OpenAPI cannot describe them.
func (s *Receiver) GRPCRoutes() []route.Route {
	declare := func(id string, signal otlp.Signal) route.Route {
		return route.Route{
			Method: http.MethodPost, Path: "/" + services[signal] + "/Export", ID: id,
			Scope: route.ScopeIngest, Unhurried: true, Refuse: refuseGRPC,
			Handler: route.Raw(func(c *route.Call) error { return s.serveGRPC(c, signal) }),
		}
	}
	return []route.Route{
		declare("exportTracesGRPC", otlp.Traces),
		declare("exportLogsGRPC", otlp.Logs),
		declare("exportMetricsGRPC", otlp.Metrics),
		{
			Method: http.MethodPost, Path: "/grpc.health.v1.Health/Check", ID: "checkHealthGRPC",
			Refuse: refuseGRPC, Handler: route.Raw(s.checkHealth),
		},
	}
}

func sendsGRPC(r *http.Request) bool {
	media, _, _ := strings.Cut(r.Header.Get("Content-Type"), ";")
	return r.ProtoMajor == 2 && (media == mediaGRPC || media == mediaGRPC+"+proto")
}

func (s *Receiver) serveGRPC(c *route.Call, signal otlp.Signal) error {
	if !sendsGRPC(c.Request) {
		return core.Errorf(
			core.ErrInvalid,
			"this path takes %s over HTTP/2; OTLP/HTTP goes to /v1/traces, /v1/logs and /v1/metrics",
			mediaGRPC,
		)
	}
	message, err := receiveMessage(c, math.MaxUint32) // Inflate knows the server's limit
	if err != nil {
		return err
	}
	defer message.Release()
	result, err := s.ingestOTLP(c, signal, message.Bytes)
	if err != nil {
		return err
	}
	return replyGRPC(c, result.Protobuf())
}

func replyGRPC(c *route.Call, response []byte) error {
	frame := append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(response))), response...)
	header := c.Writer.Header()
	header.Set("Grpc-Accept-Encoding", route.Encodings)
	header.Set(http.TrailerPrefix+"Grpc-Status", "0")
	header["Content-Length"] = nil // some clients take the stream as ended at that length, before the trailer
	return writeOTLP(c, http.StatusOK, mediaGRPC, frame)
}

func receiveMessage(c *route.Call, most int64) (*route.Buffer, error) {
	var header [frameHeaderBytes]byte
	if _, err := io.ReadFull(c.Request.Body, header[:]); errors.Is(err, core.ErrUnavailable) {
		return nil, err
	} else if err != nil {
		return nil, core.Errorf(core.ErrInvalid, "the call holds no message")
	}
	encoding := ""
	if header[0] != 0 {
		encoding = c.Request.Header.Get("Grpc-Encoding")
	}
	if header[0] != 0 && !slices.Contains(strings.Split(route.Encodings, ","), encoding) {
		// gRPC's "Compression" document names the status: a flag without an encoding is INTERNAL instead.
		status := http.StatusNotImplemented
		if encoding == "" || encoding == "identity" {
			status = http.StatusInternalServerError
		}
		return nil, route.Refusal(status, types.CodeNotImplemented,
			"the message is compressed with %s: use one of %s, or none", route.Quote(encoding), route.Encodings)
	}
	size := int64(binary.BigEndian.Uint32(header[1:]))
	if size > most || most < math.MaxUint32 && encoding != "" {
		return nil, core.Errorf(core.ErrTooLarge, "this call takes a message of at most %d bytes, not compressed", most)
	}
	framed := &io.LimitedReader{R: c.Request.Body, N: size}
	message, err := c.Inflate(framed, size, encoding)
	if err != nil {
		return nil, err
	}
	if extra, _ := io.CopyN(io.Discard, c.Request.Body, 1); framed.N > 0 || extra > 0 {
		message.Release()
		return nil, core.Errorf(core.ErrInvalid, "the call must hold exactly one whole message")
	}
	return message, nil
}

func refuseGRPC(c *route.Call, problem *types.Problem) {
	if !sendsGRPC(c.Request) {
		_ = c.JSON(problem.Status, problem) // only a caller that has gone can fail it
		return
	}
	httpStatus, refusal := rpcStatus(c, problem)
	c.Status = httpStatus // for the metrics: on the wire it is 200
	header := c.Writer.Header()
	header.Set("Content-Type", mediaGRPC)
	header.Set("Grpc-Accept-Encoding", route.Encodings)
	header.Set("Grpc-Status", strconv.Itoa(int(refusal.GetCode())))
	header.Set("Grpc-Message", url.PathEscape(refusal.GetMessage()))
	c.Writer.WriteHeader(http.StatusOK)
}
