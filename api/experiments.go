package api

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/experiment"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/core/query/comparison"
)

var (
	paramExperimentID = route.Text("experiment_id", "The experiment's id.")
	paramAfter        = route.Text("after", "`next` of the reply before.")

	paramBaseline = route.Text("baseline",
		"A query string of run filters, such as `release=r41`. Without it, the candidate is only described.")
	paramCandidate = route.Text("candidate", "The same for the runs to judge, such as `experiment_id=my-fix`.").
			Required()
	paramComparedScorers = route.List(route.Text("scorers",
		"Compare only these scorers, and count the runs that lack their scores."))
	paramTolerance = route.Number("tolerance",
		"Call any fall beyond this a regression, and no smaller one, whatever chance says.")
	paramComparedCases = route.Count("limit", "How many cases to list.").Default("50")
)

func (s *Server) experimentRoutes() []route.Route {
	const path = "/v1/api/experiments/{experiment_id}"
	stepwise := route.InProject(nil, paramExperimentID, paramAfter)
	return []route.Route{{
		Method: http.MethodGet, Path: "/v1/api/experiments", ID: "listExperiments", Scope: route.ScopeRead,
		Summary: "The experiments that have runs, with their scores", Params: []route.Parameter{route.ParamProject},
		Handler: route.Replies(func(c *route.Call) (types.ExperimentList, error) {
			all, err := s.experiments.List(c, c.Project)
			return types.ExperimentList{Experiments: all}, err
		}),
	}, {
		Method: http.MethodPost, Path: "/v1/api/experiments", ID: "startExperiment", Scope: route.ScopeWrite,
		Summary: "Begin an experiment, or resume one", LatestPlugins: true, Unhurried: true,
		Doc:    "A runner then takes the trials, records their results, and finishes it. `mcpd eval` and the clients' `evaluate` do.",
		Params: []route.Parameter{route.ParamProject}, Mandatory: []string{"experiment_id", "dataset"},
		Handler: route.Accepts(s.startExperiment),
	}, {
		Method: http.MethodGet, Path: path + "/trials", ID: "getTrials", Scope: route.ScopeRead, Audit: "read_cases",
		Summary: "Some of the trials that an experiment has yet to run", Params: stepwise,
		Handler: route.Replies(func(c *route.Call) (experiment.Batch, error) {
			batch, err := s.experiments.Pending(c, c.Project, paramExperimentID.Of(c), paramAfter.Of(c))
			c.TouchedRows(len(batch.Trials))
			return batch, err
		}),
	}, {
		Method: http.MethodPost, Path: path + "/results", ID: "recordResults", Scope: route.ScopeWrite,
		Summary: "Record trials' results as runs", Doc: "Sending a result again changes nothing.",
		Params: route.InProject(nil, paramExperimentID), Mandatory: []string{"results"},
		Handler: route.Accepts(func(c *route.Call, body *types.RecordResultsRequest) (types.ResultReceipt, error) {
			if len(body.Results) > limits.CasesAtOnce {
				return types.ResultReceipt{}, core.FieldErrorf("results", "one request has at most %d results",
					limits.CasesAtOnce)
			}
			recorded, err := s.experiments.Record(c, c.Project, paramExperimentID.Of(c), body.Results)
			return types.ResultReceipt{Recorded: recorded}, err
		}),
	}, {
		Method: http.MethodPost, Path: path + "/finish", ID: "finishExperiment", Scope: route.ScopeWrite,
		Summary: "Score some of an experiment's runs", Doc: "Call it until the reply has no `next`.",
		Params: stepwise, Unhurried: true,
		Handler: route.Replies(func(c *route.Call) (experiment.Scoring, error) {
			return s.experiments.Finish(c, c.Project, paramExperimentID.Of(c), paramAfter.Of(c))
		}),
	}, {
		Method: http.MethodGet, Path: "/v1/api/compare", ID: "compare", Scope: route.ScopeRead, Audit: "compare",
		Summary: "Compare two sets of runs",
		Doc:     "Runs of the same case are paired. [Evaluating](evaluating.md#the-comparison) has the method. An empty side is refused.",
		Params: route.InProject(nil, paramBaseline, paramCandidate, paramComparedScorers, paramTolerance,
			paramComparedCases),
		Handler: route.Replies(s.compare),
	}}
}

func (s *Server) startExperiment(c *route.Call, body *types.StartExperimentRequest) (experiment.Progress, error) {
	err := cmp.Or(s.checkName(c, "experiment_id", body.ExperimentID), s.checkScorers(body.Scorers))
	if err == nil && body.Baseline != "" {
		err = cmp.Or(s.experiments.CheckBaseline(c, c.Project, &body.Plan, body.Baseline), s.checkScorers(body.Scorers))
	}
	if err != nil {
		return experiment.Progress{}, err
	}
	return s.experiments.Start(c, c.Project, body.Plan, body.Replace)
}

// checkScorers refuses now what would otherwise fail only after every case had run.
func (s *Server) checkScorers(ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	if err := s.require(types.CapScoring); err != nil {
		return err
	}
	var known []string
	for _, scorer := range s.Enrich.Scorers() {
		known = append(known, scorer.ID)
	}
	for _, id := range ids {
		if !slices.Contains(known, id) {
			return core.FieldErrorf("scorers", "no loaded plugin has the scorer %s.%s The scorers are: %s.",
				route.Quote(id), route.Suggest(id, known), strings.Join(known, ", "))
		}
	}
	return s.requireModelsOf(ids)
}

func (s *Server) compare(c *route.Call) (_ *comparison.Comparison, err error) {
	question := comparison.Question{
		Scorers: paramComparedScorers.Of(c), Tolerance: paramTolerance.Optional(c), Cases: int(paramComparedCases.Of(c)),
	}
	if core.OrZero(question.Tolerance) < 0 {
		return nil, core.FieldErrorf(paramTolerance.Name, "tolerance cannot be negative")
	}
	if question.Candidate, err = s.filters.Exact(c, paramCandidate.Of(c)); err != nil {
		return nil, err
	}
	if query, given := paramBaseline.Lookup(c); given {
		question.Baseline = new(core.RunFilter)
		if *question.Baseline, err = s.filters.Exact(c, query); err != nil {
			return nil, err
		}
	}
	result, err := comparison.Of(c, s.Store, question)
	if err != nil {
		return nil, err
	}
	c.TouchedRows(len(result.Cases))
	return result, nil
}
