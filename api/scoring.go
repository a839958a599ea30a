package api

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/core/limits"
)

// ScoreRunsRequest asks for runs to be scored now.
type ScoreRunsRequest struct {
	Project  string           `json:"project,omitzero"`
	TraceIDs []core.TraceID   `json:"trace_ids,omitempty" doc:"The runs to score. Without any, the newest are taken."`
	From     string           `json:"from,omitzero" doc:"Without trace_ids: the earliest start, as RFC 3339 or like -1h."`
	Limit    int              `json:"limit,omitzero" doc:"Without trace_ids: how many runs. The default is 100, and above 500 it counts as 500."`
	Scorers  []string         `json:"scorers,omitempty" doc:"Without any, all that need no config are used."`
	Config   core.Payload     `json:"config,omitzero"`
	Source   core.ScoreSource `json:"source,omitzero"`
	DryRun   bool             `json:"dry_run,omitzero" doc:"Return the scores and store nothing."`
}

const usualScoredRuns = 100

func (s *Server) scoringRoutes() []Route {
	return []Route{{
		Method: http.MethodGet, Path: "/v1/api/scorers", ID: "listScorers", Scope: ScopeRead, Needs: CapScoring, LatestPlugins: true,
		Summary: "The scorers that plugins offer",
		Params:  []Parameter{paramProject},
		Handler: Replies(func(*Call) ([]enrich.Scorer, error) { return s.Enrich.Scorers(), nil }),
	}, {
		Method: http.MethodPost, Path: "/v1/api/score", ID: "scoreTraces", Scope: ScopeWrite, Needs: CapScoring, LatestPlugins: true,
		Summary: "Score stored runs now",
		Doc: "`config` is a JSON object for the scorers, and `source` is `offline` unless given. " +
			"A score replaces the one that the same scorer gave the same run with the same config.",
		Params: []Parameter{paramProject}, OwnProject: true,
		Handler: Accepts(s.scoreRuns),
	}}
}

func (s *Server) scoreRuns(c *Call, body *ScoreRunsRequest) (_ *enrich.Outcome, err error) {
	request := enrich.Request{
		Scorers: body.Scorers, DryRun: body.DryRun,
		Source: core.ScoreSource(strings.ToLower(string(cmp.Or(body.Source, core.SourceOffline)))),
	}
	if !core.Valid(request.Source) {
		return nil, core.FieldErrorf("source", "source is one of %s", strings.Join(request.Source.Values(), ", "))
	}
	if request.Project, err = c.ProjectFor(cmp.Or(body.Project, paramProject.Of(c))); err != nil {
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

func (s *Server) runsToScore(c *Call, project string, body *ScoreRunsRequest) (ids []core.TraceID, err error) {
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
	from, err := c.momentInBody("from", body.From)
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

// momentInBody reads a field as the from parameter is read. An empty one is zero.
func (c *Call) momentInBody(field, text string) (core.Time, error) {
	if text == "" {
		return 0, nil
	}
	parsed, err := paramFrom.parse(text)
	if err != nil {
		return 0, core.FieldErrorf(field, "%v", err)
	}
	return parsed.(moment).resolve(c), nil
}
