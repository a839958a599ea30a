package api

import (
	"cmp"
	"net/http"
	"strings"

	rpc "google.golang.org/genproto/googleapis/rpc/code"
	"google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/mcpd/mcpd/api/overload"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/otlp"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

const mediaProtobuf = "application/x-protobuf"

func (s *Server) otlpRoutes() []Route {
	route := func(path, id, summary string, signal otlp.Signal) Route {
		return Route{
			Method: http.MethodPost, Path: path, ID: id, Summary: summary, Scope: ScopeIngest,
			Doc: "Protobuf or JSON. Replies and refusals are OTLP's, in the encoding of the request. " +
				"Records that can never be stored are counted in `partial_success`.",
			Unhurried: true, Refuse: refuseOTLP,
			Handler: Raw(func(c *Call) error { return s.serveOTLP(c, signal) }).
				Takes(mediaProtobuf, nil).Takes(mediaJSON, nil).Gives(mediaProtobuf, nil).Gives(mediaJSON, nil),
		}
	}
	return []Route{
		route("/v1/traces", "exportTraces", "Send spans as OTLP", otlp.Traces),
		route("/v1/logs", "exportLogs", "Send logs as OTLP", otlp.Logs),
		route("/v1/metrics", "exportMetrics", "Send metrics as OTLP", otlp.Metrics),
		route("/api/public/otel/v1/traces", "exportLangfuseTraces", "Send spans as OTLP, at the path that Langfuse's SDKs use", otlp.Traces),
	}
}

func sendsProtobuf(r *http.Request) bool {
	return strings.Contains(strings.ToLower(r.Header.Get("Content-Type")), "protobuf")
}

func (s *Server) serveOTLP(c *Call, signal otlp.Signal) error {
	body, err := c.receive()
	if err == nil && !sendsProtobuf(c.Request) {
		body, err = transcode(c, signal, body)
	}
	if err != nil {
		return err
	}
	defer body.release()
	result, err := s.ingestOTLP(c, signal, body.bytes)
	switch {
	case err != nil:
		return err
	case sendsProtobuf(c.Request):
		return writeOTLP(c, http.StatusOK, mediaProtobuf, result.Protobuf())
	}
	return writeOTLP(c, http.StatusOK, mediaJSON, result.JSON(signal))
}

// transcode swaps a JSON body for its protobuf form.
func transcode(c *Call, signal otlp.Signal, body *buffer) (*buffer, error) {
	defer body.release()
	if err := overload.Charge(c, int64(len(body.bytes))); err != nil {
		return nil, err
	}
	rewritten := takeBuffer(len(body.bytes))
	wire, err := otlp.AppendProtobuf(rewritten.bytes, signal, jsonwalk.WithoutBOM(body.bytes))
	if err != nil {
		rewritten.release()
		return nil, err
	}
	rewritten.bytes = wire
	return rewritten, nil
}

func (s *Server) ingestOTLP(c *Call, signal otlp.Signal, body []byte) (*otlp.Result, error) {
	defer c.within(s.Timeout)()
	options := otlp.Options{Admit: c.admitProject, Counting: s.Counting}
	var err error
	if options.Project, err = c.defaultProject(); err != nil {
		return nil, err
	}
	if signal != otlp.Traces {
		options.Secret = []byte(s.Pipeline.Hash("\x00record ids"))
	}
	result, err := otlp.Decode(signal, body, options)
	if err != nil {
		return nil, err
	}
	if err := s.checkSignals(result.Batch.Len() + result.Rejected); err != nil {
		return nil, err
	}
	c.Rejected = result.Rejected
	return result, s.write(c, &result.Batch)
}

func (s *Server) checkSignals(count int) error {
	if count > s.MaxSignals {
		return core.Errorf(core.ErrTooLarge, "the request holds %d records, over this server's limit of %d: send smaller batches", count, s.MaxSignals)
	}
	return nil
}

// write stores a batch. Its records take memory of their own, which is charged like the body's.
func (s *Server) write(c *Call, batch *core.Batch) error {
	const recordBytes = 1 << 10
	if batch.Len() == 0 {
		return nil
	}
	if err := overload.Charge(c, int64(batch.Len())*recordBytes); err != nil {
		return err
	}
	return s.Pipeline.Ingest(c, batch)
}

// defaultProject is the project of the records that name none. If the request does not name it
// either, it may be out of reach: the records may all name another.
func (c *Call) defaultProject() (string, error) {
	project, err := c.ProjectFor("")
	if err != nil && strings.TrimSpace(c.Request.Header.Get(ProjectHeader)) == "" {
		return c.server.Project, nil
	}
	return project, err
}

func (c *Call) admitProject(project string) error {
	_, err := c.ProjectFor(project)
	return err
}

func writeOTLP(c *Call, status int, media string, body []byte) error {
	c.Writer.Header().Set("Content-Type", media)
	c.Writer.WriteHeader(status)
	_, err := c.Writer.Write(body)
	return err
}

var rpcCodes = map[int]rpc.Code{
	http.StatusBadRequest:            rpc.Code_INVALID_ARGUMENT,
	http.StatusUnauthorized:          rpc.Code_UNAUTHENTICATED,
	http.StatusForbidden:             rpc.Code_PERMISSION_DENIED,
	http.StatusRequestEntityTooLarge: rpc.Code_RESOURCE_EXHAUSTED,
	http.StatusServiceUnavailable:    rpc.Code_UNAVAILABLE,
	statusClientGone:                 rpc.Code_CANCELLED,
}

// rpcStatus words a refusal for an exporter. Exporters drop their data on a 500, so a failure of
// the store, which may pass, becomes a 503.
func rpcStatus(c *Call, problem *Problem) (int, *status.Status) {
	httpStatus := problem.Status
	if problem.Code == CodeStorage {
		httpStatus = http.StatusServiceUnavailable
		c.Writer.Header().Set("Retry-After", "1")
	}
	return httpStatus, &status.Status{
		Code:    int32(cmp.Or(rpcCodes[httpStatus], rpc.Code_INTERNAL)),
		Message: strings.ToValidUTF8(problem.Message, "\uFFFD"),
	}
}

// refuseOTLP answers in the request's encoding, unless JSON was asked for by name. It can fail only
// for a caller that has gone.
func refuseOTLP(c *Call, problem *Problem) {
	httpStatus, refusal := rpcStatus(c, problem)
	if sendsProtobuf(c.Request) && c.Request.Header.Get("Accept") != mediaJSON {
		body, _ := proto.Marshal(refusal) // its text is valid UTF-8
		_ = writeOTLP(c, httpStatus, mediaProtobuf, body)
		return
	}
	_ = c.JSON(httpStatus, map[string]any{"code": refusal.GetCode(), "message": refusal.GetMessage()})
}
