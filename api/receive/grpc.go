package receive

import (
	"encoding/binary"
	"errors"
	"io"
	"net/http"
	"net/url"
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

// GRPCRoutes are not among Routes, since OpenAPI cannot describe them.
func (s *Receiver) GRPCRoutes() []route.Route {
	declare := func(service, id string, Signal otlp.Signal) route.Route {
		return route.Route{
			Method: http.MethodPost, Path: "/opentelemetry.proto.collector." + service + "/Export", ID: id,
			Scope: route.ScopeIngest, Unhurried: true, Refuse: refuseGRPC,
			Handler: route.Raw(func(c *route.Call) error { return s.serveGRPC(c, Signal) }),
		}
	}
	return []route.Route{
		declare("trace.v1.TraceService", "exportTracesGRPC", otlp.Traces),
		declare("logs.v1.LogsService", "exportLogsGRPC", otlp.Logs),
		declare("metrics.v1.MetricsService", "exportMetricsGRPC", otlp.Metrics),
	}
}

func sendsGRPC(r *http.Request) bool {
	media, _, _ := strings.Cut(r.Header.Get("Content-Type"), ";")
	return r.ProtoMajor == 2 && (media == mediaGRPC || media == mediaGRPC+"+proto")
}

func (s *Receiver) serveGRPC(c *route.Call, Signal otlp.Signal) error {
	if !sendsGRPC(c.Request) {
		return core.Errorf(core.ErrInvalid, "this path takes %s over HTTP/2; OTLP/HTTP goes to /v1/traces, /v1/logs and /v1/metrics", mediaGRPC)
	}
	message, err := receiveMessage(c)
	if err != nil {
		return err
	}
	defer message.Release()
	result, err := s.ingestOTLP(c, Signal, message.Bytes)
	if err != nil {
		return err
	}
	response := result.Protobuf()
	frame := append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(response))), response...)
	header := c.Writer.Header()
	header.Set("Grpc-Accept-Encoding", route.Encodings)
	header.Set(http.TrailerPrefix+"Grpc-Status", "0")
	header["Content-Length"] = nil // some clients take the stream as ended at that length, before the trailer
	return writeOTLP(c, http.StatusOK, mediaGRPC, frame)
}

func receiveMessage(c *route.Call) (*route.Buffer, error) {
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
	size := int64(binary.BigEndian.Uint32(header[1:]))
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
