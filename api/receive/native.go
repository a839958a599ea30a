package receive

import (
	"errors"
	"maps"
	"net/http"
	"slices"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/native"
	"github.com/mcpd/mcpd/core/ingest"
)

var paramForeignUsers = route.Choice("foreign_users",
	"What to do with an export's pseudonyms whose key this server lacks. "+
		"If they are taken, every erasure says so until it has the key.",
	"take", "refuse").Default("take")

func (s *Receiver) nativeRoutes() []route.Route {
	return []route.Route{{
		Method: http.MethodPost, Path: "/v1/ingest", ID: "ingest", Scope: route.ScopeIngest, Unhurried: true,
		Summary: "Send records in mcpd's own format",
		Doc: "One batch, an array of batches, or one batch per line. " +
			"A missing field or an unknown enum value refuses the whole request; " +
			"a malformed id or a project out of reach rejects its record alone. " +
			"A batch whose `ingest_key` was written before stores nothing.",
		Params:  []route.Parameter{paramForeignUsers},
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
	if err := s.checkKeys(c, request); err != nil {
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

// checkKeys deals with hashes whose key the store lacks. It notes that they are there, so that erasure
// and the filter on mentions can say so, or refuses pseudonyms if asked to.
func (s *Receiver) checkKeys(c *route.Call, request *native.Request) error {
	forUsers, err := s.Pipeline.Lacking(c, slices.Sorted(maps.Keys(request.PseudonymKeys)))
	if err != nil {
		return err
	}
	forMentions, err := s.Pipeline.Lacking(c, slices.Sorted(maps.Keys(request.MentionKeys)))
	if err != nil {
		return err
	}
	if len(forUsers) > 0 && paramForeignUsers.Of(c) == "refuse" {
		return route.Refusal(http.StatusConflict, types.CodeConflict,
			"these users are pseudonyms of another server, and could not be erased here by their ids. "+
				"Run mcpd export -o FILE and mcpd import FILE with admin keys, which takes the key along in FILE.key. "+
				"mcpd import --without-key takes them as they are")
	}
	if err := s.Pipeline.Await(c, ingest.ForUsers, forUsers); err != nil {
		return err
	}
	return s.Pipeline.Await(c, ingest.ForMentions, forMentions)
}
