package alerttest

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/apitest"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/coretest"
	"github.com/mcpd/mcpd/core/jobs/alerts"
)

// meter calls onTally for each tally of runs.
type meter struct {
	core.Store
	onTally func(core.RunFilter)
}

func (m meter) TallyRuns(ctx context.Context, runs core.RunFilter, by core.Grouping) ([]core.Tally, error) {
	m.onTally(runs)
	return m.Store.TallyRuns(ctx, runs, by)
}

func TestAlertsOnTheSameRunsShareATally(t *testing.T) {
	w, tallies := newWorld(t), 0
	w.Alerts.Store = meter{w.store, func(core.RunFilter) { tallies++ }}
	w.put("one", promises).OK()
	w.put("two", strings.Replace(promises, `"above":0`, `"above":1`, 1)).OK()
	w.put("other", strings.Replace(promises, "refund", "parcel", 1)).OK()
	w.arrive(1, "refund")
	messages := w.pass(time.Second)
	require.Len(t, messages, 1)
	require.Equal(t, []any{"one", 2}, []any{messages[0].View, tallies})
}

func TestCostlyChecksAreSpacedOutAndStillInTime(t *testing.T) {
	for over, promised := range map[string]time.Duration{"10m": 30 * time.Second, "10s": 10 * time.Second} {
		const watched, rounds = 4, 24
		w, tallies := newWorld(t), 0
		w.Alerts.TimeShare = alerts.UsualTimeShare
		w.Alerts.Store = meter{w.store, func(core.RunFilter) {
			tallies++
			w.ahead.Add(int64(200 * time.Millisecond))
		}}
		for i := range watched {
			own := strings.NewReplacer("refund", fmt.Sprint("word", i), "1m", over)
			w.put(fmt.Sprint(i), own.Replace(promises)).OK()
		}
		require.Empty(t, w.watch(rounds*5*time.Second))
		if over == "10m" {
			require.Less(t, tallies, watched*rounds/3)
		}
		for i := range watched {
			w.arrive(1, fmt.Sprint("word", i))
			require.Contains(t, w.watch(promised-5*time.Second), core.AlertFiring, over)
		}
	}
}

func TestAPhraseIsCountedFromTheRunsThatChanged(t *testing.T) {
	w := newWorldOn(t, apitest.Options{Store: apitest.NewStore(t)})
	var counted int64
	w.Alerts.Store = meter{w.store, func(runs core.RunFilter) {
		require.Nil(t, runs.Query, "a tally reads no text")
		tallies, err := w.store.TallyRuns(t.Context(), runs, core.Grouping{})
		require.NoError(t, err)
		counted = 0
		for _, tally := range tallies {
			counted += tally.Count
		}
	}}
	w.put("promises", strings.Replace(promises, "q=refund", "phrase=full+refund&status=error", 1)).OK()
	count := func(after time.Duration) int64 {
		w.pass(after)
		return counted
	}
	resend := func(run int, said string, changes ...func(*core.Span)) {
		w.arrive(1, said, append(changes, func(s *core.Span) { s.TraceID = coretest.TraceID(run) })...)
	}
	first := w.arrive(1, "a full refund", failed)
	w.arrive(1, "a full refund")
	w.arrive(1, "refund in full", failed)
	require.EqualValues(t, 1, count(time.Second))
	resend(2, "a full refund", failed)
	resend(3, "a full refund", failed)
	require.EqualValues(t, 3, count(time.Second))
	resend(2, "no refund", failed)
	require.EqualValues(t, 2, count(time.Second))
	w.Do(http.MethodDelete, "/v1/api/traces/"+first.String(), nil).OK()
	require.EqualValues(t, 1, count(time.Second))
	require.EqualValues(t, 0, count(time.Minute))
}
