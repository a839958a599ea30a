package experiment

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/dataset"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

// batchTrials is about how many trials are handed out at once.
const batchTrials = 200

// Trial is one case to run once. It does not have the expected answer.
type Trial struct {
	Case core.Case `json:"case"`
	Ticket
}

// Ticket goes out with a trial and comes back with its result.
type Ticket struct {
	CaseID      string       `json:"case_id"`
	CaseVersion string       `json:"case_version"`
	TraceID     core.TraceID `json:"trace_id"`
	SpanID      core.SpanID  `json:"span_id"`
}

// Batch is some of the trials that an experiment has yet to run. It may be empty, and not be the last.
type Batch struct {
	Trials []Trial `json:"trials"`
	Next   string  `json:"next,omitzero" doc:"Send it as after. It is absent from the last batch."`
}

// Pending returns the trials that are left among the next of the dataset's cases.
func (s *Service) Pending(ctx context.Context, project, id, after string) (batch Batch, err error) {
	plan, err := s.read(ctx, project, id)
	if err != nil {
		return batch, err
	}
	page := core.Page{After: &core.Position{ID: after}, Limit: max(batchTrials/plan.Repeat, 1)}
	cases, err := s.Cases(ctx, dataset.Ref{Project: project, Name: plan.Dataset}, page)
	if err != nil || len(cases) == 0 {
		return batch, err
	}
	done, err := s.recorded(ctx, project, id, cases)
	for _, c := range cases {
		for range plan.Repeat - done[c.ID] {
			trial := Trial{Case: c.Case, Ticket: Ticket{CaseID: c.ID, CaseVersion: c.Version()}}
			trial.Case.Expected = core.Payload{}
			// The ids are new each time, so the steps of an interrupted try never join the next one.
			rand.Read(trial.TraceID[:])
			trial.TraceID = s.sealed(project, trial.TraceID)
			rand.Read(trial.SpanID[:])
			batch.Trials = append(batch.Trials, trial)
		}
	}
	if len(cases) == page.Limit {
		batch.Next = cases[len(cases)-1].Position("").ID
	}
	return batch, err
}

// sealed makes an id's first half a keyed hash of its second. So a result can only ever add to, or
// delete, a run that was handed out as a trial.
func (s *Service) sealed(project string, id core.TraceID) core.TraceID {
	half := len(id) / 2
	seal := sha256.Sum256([]byte(s.Pipeline.Hash("\x00trial " + project + string(id[half:]))))
	copy(id[:half], seal[:])
	return id
}

// recorded counts the runs that each of some cases has.
func (s *Service) recorded(ctx context.Context, project, id string, cases []dataset.Case) (map[string]int, error) {
	ofCases := core.Where(core.MetaPrefix + core.CaseIDKey)
	for _, c := range cases {
		ofCases.Values = append(ofCases.Values, c.ID)
	}
	tallies, err := s.Store.TallyRuns(ctx, runsOf(project, id, ofCases), core.Grouping{By: []string{ofCases.Key}})
	counts := map[string]int{}
	for _, tally := range tallies {
		counts[tally.Keys[0]] = int(tally.Count)
	}
	return counts, err
}

// Result is how a trial went.
type Result struct {
	Ticket
	StartTime   core.Time `json:"start_time"`
	EndTime     core.Time `json:"end_time"`
	Output      string    `json:"output,omitzero" doc:"The program's answer."`
	Error       string    `json:"error,omitzero" doc:"Why it gave none."`
	IsAbandoned bool      `json:"is_abandoned,omitzero" doc:"It was interrupted, and is to be run again. Its steps are deleted."`
}

// expectedKey is the attribute in which a run remembers the answer that was expected of it.
const expectedKey = "mcpd.expected"

// Record stores each result as the root of its run, and counts those stored. If a trial was
// abandoned, or its case has been changed or erased meanwhile, its steps are deleted instead:
// without a root, no erasure would find them.
func (s *Service) Record(ctx context.Context, project, id string, results []Result) (int, error) {
	plan, err := s.read(ctx, project, id)
	if err != nil {
		return 0, err
	}
	var batch core.Batch
	for _, result := range results {
		if result.TraceID != s.sealed(project, result.TraceID) || result.SpanID.IsZero() || result.StartTime == 0 ||
			result.EndTime < result.StartTime {
			return 0, core.FieldErrorf("results",
				"a result has its trial's trace_id and span_id, a start_time and an end_time")
		}
		c, err := s.Case(ctx, dataset.Ref{Project: project, Name: plan.Dataset}, result.CaseID)
		if errors.Is(err, core.ErrNotFound) || err == nil && (c.Version() != result.CaseVersion || result.IsAbandoned) {
			if _, err := s.Store.DeleteRun(ctx, project, result.TraceID); err != nil {
				return 0, err
			}
			continue
		}
		if err != nil {
			return 0, err
		}
		root, err := rootOf(&plan.Plan, &c, &result)
		if err != nil {
			return 0, err
		}
		root.Correlation.Project = project
		batch.Spans = append(batch.Spans, root)
	}
	if len(batch.Spans) == 0 {
		return 0, nil
	}
	return len(batch.Spans), s.Pipeline.Ingest(ctx, &batch)
}

func rootOf(plan *Plan, c *dataset.Case, result *Result) (core.Span, error) {
	root := core.Span{
		TraceID: result.TraceID, SpanID: result.SpanID, Name: plan.Dataset, Kind: core.KindAgentRun, Status: core.StatusOK,
		StartTime: result.StartTime, EndTime: result.EndTime, Input: c.Input, Output: core.TextPayload(result.Output),
		Correlation:  core.Correlation{Environment: core.EvaluationEnvironment, ExperimentID: plan.ExperimentID},
		OtherUserIDs: c.Subjects,
	}
	if result.Error != "" {
		root.Status, root.Error = core.StatusError, &core.SpanError{Message: result.Error}
	}
	if !c.Expected.IsZero() {
		root.Attributes = core.SentPayload(`{"` + expectedKey + `":` + c.Expected.JSON() + `}`)
	}
	metadata := map[string]any{}
	for key, value := range jsonwalk.Members(c.Metadata.JSON()) {
		metadata[key] = jsontext.Value(value)
	}
	metadata[core.CaseDatasetKey], metadata[core.CaseFailedKey] = plan.Dataset, result.Error != ""
	metadata[core.CaseIDKey], metadata[core.CaseVersionKey] = c.ID, result.CaseVersion
	if !c.TraceID.IsZero() {
		metadata[core.CaseSourceKey] = c.TraceID
	}
	doc, err := json.Marshal(metadata, json.Deterministic(true), jsontext.AllowDuplicateNames(true))
	root.Metadata = core.SentPayload(string(doc))
	return root, err
}
