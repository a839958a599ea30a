package api

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/api/filters"
	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/core/query/agreement"
)

const usualScoredRuns = 100

var (
	paramComparedScorer = route.Text("scorer",
		"The scorer's id. It may be a plugin's, or one whose scores are sent in.")
	paramDisagreements = route.Count("limit", "How many disagreements to list.").Default("50")
)

func (s *Server) scoringRoutes() []route.Route {
	return []route.Route{{
		Method: http.MethodGet, Path: "/v1/api/scorers", ID: "listScorers", Scope: route.ScopeRead,
		Needs: types.CapScoring, LatestPlugins: true,
		Summary: "The scorers that plugins offer",
		Params:  []route.Parameter{route.ParamProject},
		Handler: route.Replies(func(*route.Call) ([]enrich.Scorer, error) { return s.Enrich.Scorers(), nil }),
	}, {
		Method: http.MethodGet, Path: "/v1/api/scorers/{scorer}/agreement", ID: "getAgreement", Scope: route.ScopeRead,
		Summary: "How often a scorer agrees with people",
		Doc: "It covers the runs that have one of the scorer's scores, and a `manual` score or a thumb. A score is " +
			"good from the middle of its range up. People's scores under the scorer's own id count first, then " +
			"their other scores, then their thumbs.",
		Params:  route.InProject(filters.RunParams, paramComparedScorer, paramDisagreements),
		Handler: route.Replies(s.getAgreement),
	}, {
		Method: http.MethodPost, Path: "/v1/api/score", ID: "scoreTraces", Scope: route.ScopeWrite,
		Needs: types.CapScoring, LatestPlugins: true,
		Summary: "Score stored runs now",
		Doc: "The filters narrow the runs. `config` is a JSON object for the scorers, and `source` is `offline` " +
			"unless given. A score replaces the one that the same scorer gave the same run with the same config. " +
			"Naming a scorer that asks a model needs `model_calls`, and answers 503 while the model is down or its " +
			"budget is spent; the answers so far are kept, so sending the request again pays only for the rest.",
		Params: route.InProject(filters.RunParams), OwnProject: true,
		Handler: route.Accepts(s.scoreRuns),
	}}
}

func (s *Server) getAgreement(c *route.Call) (*agreement.Agreement, error) {
	scorer := paramComparedScorer.Of(c)
	if err := s.knowsScorer(c, scorer); err != nil {
		return nil, err
	}
	filter, err := s.filters.Runs(c)
	if err != nil {
		return nil, err
	}
	return agreement.Of(c, s.Store, filter, scorer, int(min(paramDisagreements.Of(c), limits.ComparedRuns)))
}

// knowsScorer keeps a typing mistake from passing for a scorer that nobody has checked.
func (s *Server) knowsScorer(c *route.Call, id string) error {
	var known []string
	for _, p := range s.loadedPlugins() {
		known = append(known, p.Scorers...)
	}
	stored, err := s.Store.Discover(c, c.Project, core.LabelScorer, id, 1)
	if err != nil || slices.Contains(known, id) || len(stored) > 0 && stored[0].Value == id {
		return err
	}
	return core.Errorf(core.ErrNotFound, "no plugin has the scorer %s, and no run in the project has its score.%s",
		route.Quote(id), route.Suggest(id, known))
}

func (s *Server) scoreRuns(c *route.Call, body *types.ScoreRunsRequest) (_ *enrich.Outcome, err error) {
	request := enrich.Request{
		Scorers: body.Scorers, DryRun: body.DryRun, Expected: body.Expected,
		Source: core.ScoreSource(strings.ToLower(string(cmp.Or(body.Source, core.SourceOffline)))),
	}
	if !core.Valid(request.Source) {
		return nil, core.FieldErrorf("source", "source is one of %s", strings.Join(request.Source.Values(), ", "))
	}
	if c.Project, err = c.ProjectFor(cmp.Or(body.Project, route.ParamProject.Of(c))); err != nil {
		return nil, err
	}
	request.Project = c.Project
	if request.Config, err = scorerConfig(body.Config); err != nil {
		return nil, err
	}
	if err := s.requireModelsOf(body.Scorers); err != nil {
		return nil, err
	}
	if request.TraceIDs, err = s.runsToScore(c, body); err != nil {
		return nil, err
	}
	return s.Enrich.Score(c, request)
}

// requireModelsOf refuses scorers that ask a model and have none.
func (s *Server) requireModelsOf(ids []string) error {
	for _, scorer := range s.Enrich.Scorers() {
		p := s.pluginSet().Named(scorer.Plugin)
		if p != nil && scorer.AsksModel && slices.Contains(ids, scorer.ID) {
			if err := s.requireModel(p); err != nil {
				return err
			}
		}
	}
	return nil
}

// scorerConfig returns "" for a config that says nothing.
func scorerConfig(config core.Payload) (string, error) {
	switch text := config.JSON(); {
	case config.IsZero() || text == "{}":
		return "", nil
	case text[0] == '{':
		return text, nil
	}
	return "", core.FieldErrorf("config", "config is a JSON object")
}

// namedRuns returns each of the body's trace_ids once.
func namedRuns(body *types.ScoreRunsRequest) (ids []core.TraceID, err error) {
	if len(body.TraceIDs) > limits.ScoredRuns {
		return nil, core.FieldErrorf("trace_ids",
			"at most %d runs are scored in one request: for more, start a backfill",
			limits.ScoredRuns)
	}
	for _, id := range body.TraceIDs {
		if id.IsZero() {
			return nil, core.FieldErrorf("trace_ids", "a trace id is never empty or all zeros")
		}
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	for id := range body.Expected {
		if !slices.Contains(ids, id) {
			return nil, core.FieldErrorf("expected", "expected names the run %s, which is not in trace_ids", id)
		}
	}
	return ids, nil
}

func (s *Server) runsToScore(c *route.Call, body *types.ScoreRunsRequest) ([]core.TraceID, error) {
	ids, err := namedRuns(body)
	if err != nil || ids != nil && sentFilter(c) == "" {
		return ids, err
	}
	if body.Limit < 0 {
		return nil, core.FieldErrorf("limit", "limit is a whole number, zero or more")
	}
	from, err := c.MomentInBody("from", body.From)
	if err != nil {
		return nil, err
	}
	filter, err := s.filters.Runs(c)
	if err != nil {
		return nil, err
	}
	filter.TraceIDs = ids
	filter.Window.From = max(filter.Window.From, from)
	limit := min(cmp.Or(len(ids), body.Limit, usualScoredRuns), limits.ScoredRuns)
	runs, err := s.Store.Runs(c, filter, core.Page{Sort: core.SortTime, Limit: limit})
	return core.TraceIDsOf(runs), err
}

// sentFilter returns the call's run filters as a query string.
func sentFilter(c *route.Call) string {
	sent := url.Values{}
	for name, value := range c.Sent(filters.RunParams) {
		sent.Add(name, value)
	}
	return sent.Encode()
}
