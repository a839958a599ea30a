package enrichtest_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/coretest"
	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/plugins/models"
	"github.com/mcpd/mcpd/plugins/models/modeltest"
)

// judged is a rig with llm-judge and a stand-in model, which says what the run's text says.
type judged struct {
	*rig
	model *modeltest.Model
}

func newJudged(t *testing.T, settings string) *judged {
	t.Parallel()
	j := &judged{model: modeltest.Start(t, modeltest.Echoes)}
	j.rig = newRig(t, enrich.Config{Quiet: time.Hour}, "llm-judge", settings)
	j.grant(models.Settings{})
	coretest.AvoidMidnight()
	return j
}

func (j *judged) grant(settings models.Settings) {
	settings.URL = j.model.URL
	settings.Model = "gpt-5-mini"
	settings.Plugins = []string{"llm-judge"}
	j.models.Configure(map[string]models.Settings{"judge": settings})
}

func (j *judged) backlog() int64 {
	backlog, err := j.Backlog(j.Context(), j.Plugin("llm-judge"))
	require.NoError(j, err)
	return backlog.Runs
}

func (j *judged) scoreNow(n int, scorer string) *enrich.Outcome {
	outcome, err := j.Score(j.Context(), enrich.Request{
		Project: project, TraceIDs: []core.TraceID{traceID(n)}, Scorers: []string{scorer}, Source: core.SourceOffline,
	})
	require.NoError(j, err)
	return outcome
}

func roots(count int, answer string) (spans []core.Span) {
	for n := range count {
		spans = append(spans, root(n+1, answer))
	}
	return spans
}

const polite = `{"scorers":[{"id":"polite","question":"Is it polite?"}]}`

func TestAJudgeScoresAndLabelsRunsAndPaysForEachOnce(t *testing.T) {
	j := newJudged(t, `{"scorers":[{"id":"polite","question":"Is it polite?"}],
		"facets":[{"name":"topic","question":"What is it about?","choices":["refund","other"]}]}`)
	j.send(root(1, "Yes, a refund."))
	j.awaitScore(1, "polite", 1)
	require.Equal(t, []string{"refund"}, j.row(1).Facets["topic"])
	score := j.scores()[0]
	require.Equal(t, []string{"yes", "The run says yes."}, []string{score.Label, score.Reason})
	require.JSONEq(t, `{"plugin":"llm-judge","model":"gpt-5-mini"}`, score.Metadata.JSON())
	require.Positive(t, score.Cost.TotalCost)

	unread := root(1, "")
	unread.ParentSpanID, unread.SpanID, unread.Kind = unread.SpanID, core.SpanID{2}, core.KindWorkflowStep
	j.send(unread)
	j.until("the changed run is done", func() bool { return j.Activity("llm-judge").Runs == 2 })
	require.Len(t, j.scoreNow(1, "polite").Scores, 1)
	job, err := j.startBackfill("llm-judge", enrich.BackfillRequest{})
	require.NoError(t, err)
	require.Zero(t, job.Estimate.Calls)
	j.awaitBackfill("llm-judge")
	require.Len(t, j.model.Calls(), 2, "what the model is shown has not changed")

	j.send(root(1, "Go away."))
	j.awaitScore(1, "polite", 0)
	require.Equal(t, []string{"other"}, j.row(1).Facets["topic"])
}

func TestRunsWaitOutAnOutageAndASpentBudget(t *testing.T) {
	j := newJudged(t, polite)
	j.grant(models.Settings{CallsPerDay: new(int64(7)), ConcurrentCalls: 4})
	j.model.Behave(modeltest.Fails(http.StatusServiceUnavailable, "server_error"))
	j.send(roots(10, "Yes")...)
	j.until("the model has failed", func() bool { return len(j.model.Calls()) > 0 })
	require.EqualValues(t, 10, j.backlog())
	behind, err := j.Behind(t.Context(), project, "polite")
	require.NoError(t, err)
	require.Equal(t, j.row(1).SpansAt, behind)

	j.model.Behave(modeltest.Echoes)
	j.until("the budget is spent", func() bool { return len(j.scores()) == 7 && j.Plugin("llm-judge").Capacity() == 0 })
	require.EqualValues(t, 3, j.backlog())

	j.stop()
	j.grant(models.Settings{CallsPerDay: new(int64(10)), ConcurrentCalls: 4})
	j.start()
	j.until("the rest are judged, with no call to spare", func() bool { return len(j.scores()) == 10 })
	require.Zero(t, j.backlog())
	require.Zero(t, j.Activity("llm-judge").FailedRuns)
	require.LessOrEqual(t, j.model.Peak(), 4)
}

func TestWhatHasBeenPaidForShowsWhileTheRestOfTheRunWaits(t *testing.T) {
	j := newJudged(t, `{"scorers":[{"id":"polite","question":"Is it polite?"},{"id":"brief","question":"Is it brief?"}]}`)
	j.grant(models.Settings{CallsPerDay: new(int64(1))})
	j.send(root(1, "Yes"))
	j.until("one scorer has answered", func() bool { return len(j.scores()) == 1 })
	require.EqualValues(t, 1, j.backlog())
	j.grant(models.Settings{CallsPerDay: new(int64(2))})
	j.until("the other has too", func() bool { return len(j.scores()) == 2 })
}

func TestOneCallThatHangsHoldsUpNoOtherRun(t *testing.T) {
	j := newJudged(t, polite)
	release := make(chan struct{})
	j.model.Behave(func(w http.ResponseWriter, call *modeltest.Call) {
		if strings.Contains(call.User, "slowly") {
			<-release
		}
		modeltest.Echoes(w, call)
	})
	const runs = 250 // more than a lane holds
	j.send(root(runs+1, "Yes, slowly"))
	j.send(roots(runs, "Yes")...)
	j.until("the others are judged", func() bool { return len(j.scores()) == runs })
	require.EqualValues(t, 1, j.backlog())

	j.send(root(runs+1, "No"))
	j.rounds()
	close(release)
	j.until("both versions are done", func() bool { return j.Activity("llm-judge").Runs == runs+2 })
	j.awaitScore(runs+1, "polite", 0)
}

func TestARamblingModelFailsOneScorerAndIsAskedAgainOnlyOnRequest(t *testing.T) {
	j := newJudged(t, `{"scorers":[{"id":"polite","question":"Is it polite?"},{"id":"brief","question":"Is it brief?"}]}`)
	j.model.Behave(func(w http.ResponseWriter, call *modeltest.Call) {
		if strings.Contains(call.System, "brief") {
			modeltest.Says("Well, yes and no.")(w, call)
		} else {
			modeltest.Echoes(w, call)
		}
	})
	j.send(root(1, "Yes"))
	j.awaitScore(1, "polite", 1)
	require.Len(t, j.scores(), 1)
	require.Contains(t, j.Activity("llm-judge").LastError, "the model's reply is not")
	require.EqualValues(t, 1, j.host.Snapshot().Named("llm-judge").Stats().Failures)

	j.send(root(1, "Yes")) // only its times differ
	j.until("it fails again", func() bool { return j.Activity("llm-judge").FailedRuns == 2 })
	require.Len(t, j.model.Calls(), 2)
	require.True(t, j.scoreNow(1, "brief").Skipped[0].Failed)
	j.model.Behave(modeltest.Echoes)
	require.Len(t, j.scoreNow(1, "brief").Scores, 1)
}

func TestAFilterAndASampleChooseTheRuns(t *testing.T) {
	j := newJudged(t, `{"scorers":[{"id":"some","question":"Is it?","sample":0.25},
		{"id":"disliked","question":"Was it?","filter":"feedback=down"}]}`)
	j.send(roots(100, "Yes")...)
	thumb := core.Feedback{
		FeedbackID: "a", TraceID: traceID(7), Kind: "thumbs", Value: core.SentPayload("false"), Timestamp: core.Now(),
		Correlation: core.Correlation{Project: project},
	}
	j.until("the sample is judged", func() bool { return len(j.scores()) > 0 && j.backlog() == 0 })
	sampled := len(j.scores())
	require.InDelta(t, 25, sampled, 12)

	require.NoError(t, j.pipeline.Ingest(t.Context(), &core.Batch{Feedback: []core.Feedback{thumb}}))
	j.awaitScore(7, "disliked", 1)
	_, err := j.startBackfill("llm-judge", enrich.BackfillRequest{})
	require.NoError(t, err)
	j.awaitBackfill("llm-judge")
	require.Len(t, j.model.Calls(), sampled+1, "the same runs are in the sample again")
	require.Len(t, j.scoreNow(8, "disliked").Scores, 1, "a scorer that is named takes any run")
}

func TestAScorerOfStepsScoresEachAndSeesTheSessionsEarlierTurns(t *testing.T) {
	j := newJudged(t, `{"scorers":[{"id":"apt","question":"Was the call apt?","each_step":"tool_call","reads":["history"]}]}`)
	spans := []core.Span{root(1, "Earlier."), root(2, "Done."), root(3, "Later.")}
	for i, result := range []string{"yes", "no"} {
		tool := root(2, result)
		tool.ParentSpanID, tool.SpanID, tool.Kind = tool.SpanID, core.SpanID{byte(i + 1)}, core.KindToolCall
		spans = append(spans, tool)
	}
	for i := range spans {
		spans[i].Correlation.SessionID = "chat"
	}
	j.send(spans...)
	j.awaitScore(2, "apt", 0.5)
	bySteps := map[core.SpanID]float64{}
	for _, score := range j.scores() {
		bySteps[score.SpanID] = score.Value
	}
	require.Equal(t, map[core.SpanID]float64{{1}: 1, {2}: 0}, bySteps)
	require.Contains(t, j.model.Calls()[0].User, `"history":"user: Why?\nassistant: Earlier."`)
	require.Contains(t, j.scoreNow(1, "apt").Skipped[0].Reason, "no step of the kind tool_call")
}

func TestABackfillIsEstimatedFromMoreThanItsNewestRunsAndCanBeStopped(t *testing.T) {
	j := newJudged(t, `{"scorers":[{"id":"polite","question":"Is it polite?","on_demand":true}]}`)
	j.send(roots(300, "Yes")...)
	job, err := j.startBackfill("llm-judge", enrich.BackfillRequest{Filter: "status=error"})
	require.NoError(t, err)
	require.Zero(t, job.Total)
	j.awaitBackfill("llm-judge")

	j.grant(models.Settings{CallsPerDay: new(int64(100))})
	job, err = j.startBackfill("llm-judge", enrich.BackfillRequest{Filter: "status=ok"})
	require.NoError(t, err)
	require.EqualValues(t, 300, job.Estimate.Calls)
	require.Less(t, job.Estimate.Dollars, job.Estimate.MostDollars)
	j.until("the budget is spent", func() bool { return len(j.scores()) == 100 })
	job, err = j.StopBackfill(t.Context(), "llm-judge")
	require.NoError(t, err)
	require.True(t, job.Stopped)
	require.Zero(t, j.backlog())
	filters, err := j.store.Documents(t.Context(), core.DocumentFilter{Kind: "backfill-filter"}, 1)
	require.NoError(t, err)
	require.Empty(t, filters)

	plan, err := j.PlanBackfill(t.Context(), j.Plugin("llm-judge"), enrich.BackfillRequest{Projects: []string{project}})
	require.NoError(t, err)
	require.InDelta(t, 200, plan.Estimate.Calls, 70, "six standard deviations of the draw")
}
