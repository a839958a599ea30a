package api

import (
	"errors"
	"net/http"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/native"
)

// IngestReceipt says what became of a request's records.
type IngestReceipt struct {
	Accepted  int                `json:"accepted"`
	Rejected  int                `json:"rejected" doc:"Records that can never be stored."`
	Duplicate int                `json:"duplicate" doc:"Records of batches whose ingest_key was written before."`
	Errors    []native.Rejection `json:"errors,omitempty" doc:"The first 100 rejections."`
}

func (s *Server) ingestRoutes() []Route {
	return []Route{{
		Method: http.MethodPost, Path: "/v1/ingest", ID: "ingest", Scope: ScopeIngest, Unhurried: true,
		Summary: "Send records in mcpd's own format",
		Doc: "One batch, an array of batches, or one batch per line. A missing field or an unknown enum value refuses the whole request; " +
			"a malformed id or a project out of reach rejects its record alone. A batch whose `ingest_key` was written before stores nothing.",
		Handler: Replies(s.ingest).Takes(mediaJSON, core.Batch{}).Takes(mediaJSONLines, nil),
	}}
}

func (s *Server) ingest(c *Call) (receipt IngestReceipt, err error) {
	if _, err := c.defaultProject(); err != nil {
		return receipt, err
	}
	body, err := c.receive()
	if err != nil {
		return receipt, err
	}
	defer c.within(s.Timeout)()
	request, err := native.Decode(body.bytes, c.ProjectFor)
	if body.release(); err != nil {
		return receipt, err
	}
	signals := request.Rejected
	for i := range request.Batches {
		signals += request.Batches[i].Len()
	}
	if err := s.checkSignals(signals); err != nil {
		return receipt, err
	}
	c.Rejected, receipt.Rejected, receipt.Errors = request.Rejected, request.Rejected, request.Rejections
	for i := range request.Batches {
		batch := &request.Batches[i]
		switch err := s.write(c, batch); {
		case errors.Is(err, core.ErrReplayed):
			receipt.Duplicate += batch.Len()
		case err != nil:
			return receipt, err
		default:
			receipt.Accepted += batch.Len()
		}
	}
	return receipt, nil
}
