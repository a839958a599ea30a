package receive

import (
	"errors"
	"net/http"
	"slices"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/native"
)

func (s *Receiver) nativeRoutes() []route.Route {
	return []route.Route{{
		Method: http.MethodPost, Path: "/v1/ingest", ID: "ingest", Scope: route.ScopeIngest, Unhurried: true,
		Summary: "Send records in mcpd's own format",
		Doc: "One batch, an array of batches, or one batch per line. A missing field or an unknown enum value refuses the whole request; " +
			"a malformed id or a project out of reach rejects its record alone. A batch whose `ingest_key` was written before stores nothing.",
		Handler: route.Replies(s.ingest).Takes(route.MediaJSON, core.Batch{}).Takes(route.MediaJSONLines, nil),
	}}
}

func (s *Receiver) ingest(c *route.Call) (receipt types.IngestReceipt, err error) {
	if _, err := c.DefaultProject(); err != nil {
		return receipt, err
	}
	body, err := c.Receive()
	if err != nil {
		return receipt, err
	}
	c, cancel := c.Bounded()
	defer cancel()
	request, err := native.Decode(body.Bytes, c.ProjectFor)
	if body.Release(); err != nil {
		return receipt, err
	}
	if err := s.checkKeys(c, request.PseudonymKeys); err != nil {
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

// checkKeys refuses pseudonyms that erasure could not match.
func (s *Receiver) checkKeys(c *route.Call, needed map[string]bool) error {
	if len(needed) == 0 {
		return nil
	}
	known, err := s.Pipeline.KeyIDs(c)
	if err != nil {
		return err
	}
	for id := range needed {
		if id != "" && !slices.Contains(known, id) {
			return route.Refusal(http.StatusConflict, types.CodeConflict,
				"these users are pseudonyms of another server, and could not be erased here by their ids. "+
					"Run mcpd export -o FILE and mcpd import FILE with admin keys, which takes the key along in FILE.key, "+
					"or copy it through /v1/api/pseudonym-keys. mcpd import --without-key takes them as they are")
		}
	}
	return nil
}
