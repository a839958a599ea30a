package badgerstore_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/storetest"
)

// variedRun has costs and durations that add up exactly in any order. One run in seven has no user.
func variedRun(n int, user string) (core.Span, core.Score) {
	span := call(n, 0, fmt.Sprintf("said m%d", n%5))
	span.StartTime = core.Time(1e18).Add(time.Duration(n) * time.Second)
	span.EndTime = span.StartTime.Add(time.Duration(n*7919%500) * time.Millisecond)
	span.Model, span.Usage = fmt.Sprint("model", n%3), &core.Usage{InputTokens: new(int64(n % 90))}
	span.Correlation.SessionID = fmt.Sprint("s", n%9001)
	if n%7 > 0 {
		span.Correlation.UserID = fmt.Sprint(user, n*31%300)
	}
	if n%11 > 0 {
		span.Cost = &core.Cost{Currency: core.USD, TotalCost: float64(n%13) / 8}
	} else {
		span.Status = core.StatusError
	}
	span.Derive()
	return span, core.Score{
		TraceID: span.TraceID, ScoreID: "1", ScorerID: "tone", Value: float64(n%4) / 4, Timestamp: span.StartTime,
		Correlation: owner,
	}
}

func TestPagesOfTheLatestSessionsAreTheModels(t *testing.T) {
	ctx, store, model := t.Context(), open(t, t.TempDir()), storetest.NewModel()
	random, batch := rand.New(rand.NewPCG(1, 1)), new(core.Batch)
	for n := range 1500 {
		span, _ := variedRun(n, "u")
		// Many runs start together. Sessions are short, long or resumed much later, and some runs have none.
		span.StartTime = core.Time(1e18).Add(time.Duration(n/12+random.IntN(3)) * time.Second)
		span.Correlation.SessionID = []string{
			fmt.Sprint("short", n/3), fmt.Sprint("long", n/200), fmt.Sprint("resumed", n%40), "",
		}[random.IntN(4)]
		if n/300 == 2 {
			span.Correlation.SessionID = "alone for a while"
		}
		span.Derive()
		batch.Spans = append(batch.Spans, span)
	}
	require.NoError(t, store.Write(ctx, batch))
	require.NoError(t, model.Write(ctx, batch))

	oneModel := []core.Condition{core.Where(core.LabelModel, "model1")}
	for _, filter := range []core.RunFilter{{Project: project}, {Project: project, Conditions: oneModel}} {
		want, err := model.Sessions(ctx, filter, core.Page{Sort: core.SortLastTime, Limit: 1000})
		require.NoError(t, err)
		require.Greater(t, len(want), 100)
		for _, limit := range []int{1, 7} {
			var got []core.Session
			read := func(page core.Page) ([]core.Session, error) { return store.Sessions(ctx, filter, page) }
			for rows, err := range core.Walk(core.Page{Sort: core.SortLastTime, Limit: limit}, read) {
				require.NoError(t, err)
				got = append(got, rows...)
			}
			require.Equal(t, toJSON(t, want), toJSON(t, got))
		}
	}
}

func TestTotalsOfSeveralShardsAreTheModels(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	ctx, dir, model := t.Context(), t.TempDir(), storetest.NewModel()
	store := open(t, dir)
	add := func(every int, user string) {
		var batch core.Batch
		for n := 0; n < manyRuns; n += every {
			span, score := variedRun(n, user)
			batch.Spans, batch.Scores = append(batch.Spans, span), append(batch.Scores, score)
		}
		require.NoError(t, store.Write(ctx, &batch))
		require.NoError(t, model.Write(ctx, &batch))
	}
	add(1, "u")
	store = reopen(t, store, dir)
	add(97, "late") // these entries are in memory, and hide those in the files

	all := core.RunFilter{Project: project}
	saying := core.RunFilter{Project: project, Query: query(t, "m2")}
	nobodys := core.RunFilter{Project: project, Conditions: []core.Condition{core.Without("user_id")}}
	hourly := core.Grouping{Bucket: time.Hour, Measure: core.MeasureDuration, Quantiles: true}
	topUsers := core.Grouping{By: []string{"user_id"}, Top: 20, TopByCost: true}
	calls := core.Grouping{By: []string{"model"}, Bucket: time.Hour}
	steps := core.SpanFilter{Project: project, Runs: &saying}
	scores := core.ScoreFilter{Target: core.Target{Project: project}}
	for name, question := range map[string]func(core.Store) (any, error){
		"runs by hour":   func(s core.Store) (any, error) { return s.TallyRuns(ctx, saying, hourly) },
		"without a user": func(s core.Store) (any, error) { return s.TallyRuns(ctx, nobodys, core.Grouping{}) },
		"top users":      func(s core.Store) (any, error) { return s.TallyRuns(ctx, all, topUsers) },
		"runs by two keys": func(s core.Store) (any, error) {
			return s.TallyRuns(ctx, saying, core.Grouping{By: []string{"model", "status"}})
		},
		"calls": func(s core.Store) (any, error) { return s.TallySpans(ctx, steps, calls) },
		"steps": func(s core.Store) (any, error) { return s.TallySpans(ctx, steps, hourly) },
		"scores": func(s core.Store) (any, error) {
			return s.TallyScores(ctx, scores, core.Grouping{By: []string{"user_id"}, Top: 20})
		},
		"sessions": func(s core.Store) (any, error) {
			return s.Sessions(ctx, saying, core.Page{Sort: core.SortCost, Limit: 50})
		},
	} {
		want, err := question(model)
		require.NoError(t, err, name)
		require.NotEmpty(t, want, name)
		got, err := question(store)
		require.NoError(t, err, name)
		require.Equal(t, toJSON(t, want), toJSON(t, got), name)
	}
}
