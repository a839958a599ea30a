package receive

import (
	"cmp"
	"net/http"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/native"
)

// scoreRoutes take what a scorer or a person made of a run.
func (s *Receiver) scoreRoutes() []route.Route {
	const common = "It names a `trace_id` or a `span_id`, which need not have arrived yet. " +
		"The reply is what was stored. " +
		"Sending it again under the same id replaces it."
	return []route.Route{{
		Method: http.MethodPost, Path: "/v1/api/scores", ID: "createScore", Scope: route.ScopeWrite, StandIn: true,
		Summary: "Score a run or a step",
		Doc:     common + " `value` lies between `min` and `max`, which are 0 and 1 unless given.",
		Params:  []route.Parameter{route.ParamProject}, OwnProject: true, Mandatory: []string{"scorer_id", "value"},
		Handler: route.Replies(func(c *route.Call) (*core.Score, error) {
			return record(s, c, native.DecodeScore,
				func(batch *core.Batch, score *core.Score) (*core.Score, *core.Correlation) {
					batch.Scores = []core.Score{*score}
					return &batch.Scores[0], &batch.Scores[0].Correlation
				})
		}).Takes(route.MediaJSON, core.Score{}),
	}, {
		Method: http.MethodPost, Path: "/v1/api/feedback", ID: "createFeedback", Scope: route.ScopeWrite, StandIn: true,
		Summary: "Leave feedback on a run or a step", Doc: common,
		Params: []route.Parameter{route.ParamProject}, OwnProject: true, Mandatory: []string{"kind", "value"},
		Handler: route.Replies(func(c *route.Call) (*core.Feedback, error) {
			return record(s, c, native.DecodeFeedback,
				func(batch *core.Batch, feedback *core.Feedback) (*core.Feedback, *core.Correlation) {
					batch.Feedback = []core.Feedback{*feedback}
					return &batch.Feedback[0], &batch.Feedback[0].Correlation
				})
		}).Takes(route.MediaJSON, core.Feedback{}),
	}}
}

// record stores a body that is one record, and returns it as stored. put returns the batch's own copy.
func record[T any](
	s *Receiver, c *route.Call, decode func([]byte) (*T, error), put func(*core.Batch, *T) (*T, *core.Correlation),
) (*T, error) {
	body, err := c.ReadBody()
	if err != nil {
		return nil, err
	}
	sent, err := decode(body)
	if err != nil {
		return nil, err
	}
	var batch core.Batch
	stored, correlation := put(&batch, sent)
	inBody, inQuery := correlation.Project, route.ParamProject.Of(c)
	if inBody != "" && inQuery != "" && inBody != inQuery {
		return nil, core.FieldErrorf(route.ParamProject.Name, "the body names the project %s and the query %s",
			route.Quote(inBody), route.Quote(inQuery))
	}
	if correlation.Project, err = c.ProjectFor(cmp.Or(inBody, inQuery)); err != nil {
		return nil, err
	}
	return stored, s.write(c, &batch)
}
