package receive

import (
	"cmp"
	"net/http"
	"strings"

	rpc "google.golang.org/genproto/googleapis/rpc/code"
	"google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/mcpd/mcpd/api/overload"
	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core/decode/otlp"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

const mediaProtobuf = "application/x-protobuf"

func (s *Receiver) otlpRoutes() []route.Route {
	declare := func(path, id, summary string, signal otlp.Signal) route.Route {
		return route.Route{
			Method: http.MethodPost, Path: path, ID: id, Summary: summary, Scope: route.ScopeIngest,
			Doc: "Protobuf or JSON. Replies and refusals are OTLP's, in the encoding of the request. " +
				"Records that can never be stored are counted in `partial_success`.",
			Unhurried: true, Refuse: refuseOTLP,
			Handler: route.Raw(func(c *route.Call) error { return s.serveOTLP(c, signal) }).
				Takes(mediaProtobuf, nil).Takes(route.MediaJSON, nil).
				Gives(mediaProtobuf, nil).Gives(route.MediaJSON, nil),
		}
	}
	return []route.Route{
		declare("/v1/traces", "exportTraces", "Send spans as OTLP", otlp.Traces),
		declare("/v1/logs", "exportLogs", "Send logs as OTLP", otlp.Logs),
		declare("/v1/metrics", "exportMetrics", "Send metrics as OTLP", otlp.Metrics),
		declare("/api/public/otel/v1/traces", "exportLangfuseTraces",
			"Send spans as OTLP, at the path that Langfuse's SDKs use", otlp.Traces),
	}
}

func sendsProtobuf(r *http.Request) bool {
	return strings.Contains(strings.ToLower(r.Header.Get("Content-Type")), "protobuf")
}

func (s *Receiver) serveOTLP(c *route.Call, signal otlp.Signal) error {
	body, err := c.Receive()
	if err == nil && !sendsProtobuf(c.Request) {
		body, err = transcode(c, signal, body)
	}
	if err != nil {
		return err
	}
	defer body.Release()
	result, err := s.ingestOTLP(c, signal, body.Bytes)
	switch {
	case err != nil:
		return err
	case sendsProtobuf(c.Request):
		return writeOTLP(c, http.StatusOK, mediaProtobuf, result.Protobuf())
	}
	return writeOTLP(c, http.StatusOK, route.MediaJSON, result.JSON(signal))
}

// transcode swaps a JSON body for its protobuf form.
func transcode(c *route.Call, signal otlp.Signal, body *route.Buffer) (*route.Buffer, error) {
	defer body.Release()
	if err := overload.Charge(c, int64(len(body.Bytes))); err != nil {
		return nil, err
	}
	rewritten := route.TakeBuffer(len(body.Bytes))
	wire, err := otlp.AppendProtobuf(rewritten.Bytes, signal, jsonwalk.WithoutBOM(body.Bytes))
	if err != nil {
		rewritten.Release()
		return nil, err
	}
	rewritten.Bytes = wire
	return rewritten, nil
}

func (s *Receiver) ingestOTLP(c *route.Call, signal otlp.Signal, body []byte) (*otlp.Result, error) {
	c, cancel := c.Bounded()
	defer cancel()
	options := otlp.Options{Counting: s.Counting, Keys: s.Keys, Admit: func(project string) error {
		_, err := c.ProjectFor(project)
		return err
	}}
	var err error
	if options.Project, err = c.DefaultProject(); err != nil {
		return nil, err
	}
	if signal != otlp.Traces {
		options.Secret = []byte(s.Pipeline.Hash("\x00record ids"))
	}
	result, err := otlp.Decode(signal, body, options)
	if err != nil {
		return nil, err
	}
	defer result.Release() // the reply needs none of its records
	if err := s.checkSignals(result.Batch.Len() + result.Rejected); err != nil {
		return nil, err
	}
	c.Rejected = result.Rejected
	return result, s.write(c, &result.Batch)
}

func writeOTLP(c *route.Call, status int, media string, body []byte) error {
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
	http.StatusNotFound:              rpc.Code_NOT_FOUND,
	http.StatusNotImplemented:        rpc.Code_UNIMPLEMENTED,
	http.StatusServiceUnavailable:    rpc.Code_UNAVAILABLE,
	route.StatusClientGone:           rpc.Code_CANCELLED,
}

// rpcStatus words a refusal for an exporter. Exporters drop their data on a 500, so a failure of
// the store, which may pass, becomes a 503.
func rpcStatus(c *route.Call, problem *types.Problem) (int, *status.Status) {
	httpStatus := problem.Status
	if problem.Code == types.CodeStorage || problem.Code == types.CodeDamaged {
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
func refuseOTLP(c *route.Call, problem *types.Problem) {
	httpStatus, refusal := rpcStatus(c, problem)
	if sendsProtobuf(c.Request) && c.Request.Header.Get("Accept") != route.MediaJSON {
		body, _ := proto.Marshal(refusal) // its text is valid UTF-8
		_ = writeOTLP(c, httpStatus, mediaProtobuf, body)
		return
	}
	_ = c.JSON(httpStatus, map[string]any{"code": refusal.GetCode(), "message": refusal.GetMessage()})
}
