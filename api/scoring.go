package api

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/core/limits"
)

const usualScoredRuns = 100

func (s *Server) scoringRoutes() []route.Route {
	return []route.Route{{
		Method: http.MethodGet, Path: "/v1/api/scorers", ID: "listScorers", Scope: route.ScopeRead, Needs: types.CapScoring, LatestPlugins: true,
		Summary: "The scorers that plugins offer",
		Params:  []route.Parameter{route.ParamProject},
		Handler: route.Replies(func(*route.Call) ([]enrich.Scorer, error) { return s.Enrich.Scorers(), nil }),
	}, {
		Method: http.MethodPost, Path: "/v1/api/score", ID: "scoreTraces", Scope: route.ScopeWrite, Needs: types.CapScoring, LatestPlugins: true,
		Summary: "Score stored runs now",
		Doc: "`config` is a JSON object for the scorers, and `source` is `offline` unless given. " +
			"A score replaces the one that the same scorer gave the same run with the same config.",
		Params: []route.Parameter{route.ParamProject}, OwnProject: true,
		Handler: route.Accepts(s.scoreRuns),
	}}
}

func (s *Server) scoreRuns(c *route.Call, body *types.ScoreRunsRequest) (_ *enrich.Outcome, err error) {
	request := enrich.Request{
		Scorers: body.Scorers, DryRun: body.DryRun,
		Source: core.ScoreSource(strings.ToLower(string(cmp.Or(body.Source, core.SourceOffline)))),
	}
	if !core.Valid(request.Source) {
		return nil, core.FieldErrorf("source", "source is one of %s", strings.Join(request.Source.Values(), ", "))
	}
	if request.Project, err = c.ProjectFor(cmp.Or(body.Project, route.ParamProject.Of(c))); err != nil {
		return nil, err
	}
	if request.Config, err = scorerConfig(body.Config); err != nil {
		return nil, err
	}
	if request.TraceIDs, err = s.runsToScore(c, request.Project, body); err != nil {
		return nil, err
	}
	return s.Enrich.Score(c, request)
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

func (s *Server) runsToScore(c *route.Call, project string, body *types.ScoreRunsRequest) (ids []core.TraceID, err error) {
	if len(body.TraceIDs) > limits.ScoredRuns {
		return nil, core.FieldErrorf("trace_ids", "at most %d runs are scored in one request: for more, start a backfill", limits.ScoredRuns)
	}
	for _, id := range body.TraceIDs {
		if id.IsZero() {
			return nil, core.FieldErrorf("trace_ids", "a trace id is never empty or all zeros")
		}
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	if ids != nil {
		return ids, nil
	}
	if body.Limit < 0 {
		return nil, core.FieldErrorf("limit", "limit is a whole number, zero or more")
	}
	from, err := c.MomentInBody("from", body.From)
	if err != nil {
		return nil, err
	}
	runs, err := s.Store.Runs(c, core.RunFilter{Project: project, Window: core.Window{From: from}},
		core.Page{Sort: core.SortTime, Limit: min(cmp.Or(body.Limit, usualScoredRuns), limits.ScoredRuns)})
	for i := range runs {
		ids = append(ids, runs[i].TraceID)
	}
	return ids, err
}
