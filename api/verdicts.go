package api

import (
	"cmp"
	"net/http"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/native"
)

// verdictRoutes take what a scorer or a person made of a run.
func (s *Server) verdictRoutes() []Route {
	const common = "It names a `trace_id` or a `span_id`, which need not have arrived yet. The reply is what was stored. " +
		"Sending it again under the same id replaces it."
	return []Route{{
		Method: http.MethodPost, Path: "/v1/api/scores", ID: "createScore", Scope: ScopeWrite, StandIn: true,
		Summary: "Score a run or a step", Doc: common + " `value` lies between `min` and `max`, which are 0 and 1 unless given.",
		Params: []Parameter{paramProject}, OwnProject: true, Mandatory: []string{"scorer_id", "value"},
		Handler: Replies(func(c *Call) (*core.Score, error) {
			return record(c, native.DecodeScore, func(batch *core.Batch, score *core.Score) (*core.Score, *core.Correlation) {
				batch.Scores = []core.Score{*score}
				return &batch.Scores[0], &batch.Scores[0].Correlation
			})
		}).Takes(mediaJSON, core.Score{}),
	}, {
		Method: http.MethodPost, Path: "/v1/api/feedback", ID: "createFeedback", Scope: ScopeWrite, StandIn: true,
		Summary: "Leave feedback on a run or a step", Doc: common,
		Params: []Parameter{paramProject}, OwnProject: true, Mandatory: []string{"kind", "value"},
		Handler: Replies(func(c *Call) (*core.Feedback, error) {
			return record(c, native.DecodeFeedback, func(batch *core.Batch, feedback *core.Feedback) (*core.Feedback, *core.Correlation) {
				batch.Feedback = []core.Feedback{*feedback}
				return &batch.Feedback[0], &batch.Feedback[0].Correlation
			})
		}).Takes(mediaJSON, core.Feedback{}),
	}}
}

// record stores a body that is one record, and returns it as stored. put returns the batch's own copy.
func record[T any](c *Call, decode func([]byte) (*T, error), put func(*core.Batch, *T) (*T, *core.Correlation)) (*T, error) {
	body, err := c.readBody()
	if err != nil {
		return nil, err
	}
	sent, err := decode(body)
	if err != nil {
		return nil, err
	}
	var batch core.Batch
	stored, correlation := put(&batch, sent)
	inBody, inQuery := correlation.Project, paramProject.Of(c)
	if inBody != "" && inQuery != "" && inBody != inQuery {
		return nil, core.FieldErrorf(paramProject.name, "the body names the project %s and the query %s", quote(inBody), quote(inQuery))
	}
	if correlation.Project, err = c.ProjectFor(cmp.Or(inBody, inQuery)); err != nil {
		return nil, err
	}
	return stored, c.server.write(c, &batch)
}
