package comparison

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/coretest"
)

// sideOf makes runs with scores. Without isPaired they name no case, as a release's do not.
func sideOf(isPaired bool, runs int, scoresOf func(i int) map[string]float64) *side {
	s := &side{all: samples{}, cases: map[string]*caseRuns{}}
	for i := range runs {
		run := core.Run{TraceID: coretest.TraceID(i + 1), ScoreSummary: scoresOf(i)}
		if isPaired {
			run.Labels = []core.Label{
				{Key: "meta.eval_case", Value: fmt.Sprint(i)}, {Key: "meta.eval_version", Value: "v1"},
			}
		}
		s.add(&run, nil)
	}
	return s
}

// alarms returns the share of comparisons that fail the gate. Each scorer is right by chance,
// independently of the case, which is the hardest for pairing.
func alarms(isPaired bool, cases int, before, after []float64) float64 {
	const rounds = 1000
	random, failed := rand.New(rand.NewPCG(21, uint64(cases))), 0.0
	draw := func(chances []float64) *side {
		return sideOf(isPaired, cases, func(int) map[string]float64 {
			scores := map[string]float64{}
			for scorer, chance := range chances {
				scores[string(rune('a'+scorer))] = oneIf(random.Float64() < chance)
			}
			return scores
		})
	}
	for range rounds {
		failed += oneIf(compare(draw(before), draw(after), Question{}).IsRegression)
	}
	return failed / rounds
}

func TestTheGateRarelyFailsAnEqualProgramAndCatchesAFall(t *testing.T) {
	equal, fallen := []float64{0.9, 0.8, 0.5}, []float64{0.7, 0.8, 0.5}
	for _, isPaired := range []bool{true, false} {
		falseAlarm := alarms(isPaired, 100, equal, equal)
		small := alarms(isPaired, 12, equal, equal)
		caught := alarms(isPaired, 100, equal, fallen)
		t.Logf("paired %v: false alarms %.3f on 100 cases and %.3f on 12; the fall is caught %.3f",
			isPaired, falseAlarm, small, caught)
		require.LessOrEqual(t, max(falseAlarm, small), 0.05)
		require.GreaterOrEqual(t, caught, 0.9)
	}
}

func scored(isPaired bool, values ...float64) *side {
	return sideOf(isPaired, len(values), func(i int) map[string]float64 { return map[string]float64{"a": values[i]} })
}

func TestAFewCasesAreTooFewUnlessThereIsATolerance(t *testing.T) {
	outcome := func(cases int, q Question) []any {
		perfect := scored(true, slices.Repeat([]float64{1}, cases)...)
		result := compare(perfect, scored(true, make([]float64, cases)...), q)
		return []any{result.Measures[0].Outcome, result.IsRegression}
	}
	require.Equal(t, []any{TooFew, false}, outcome(1, Question{}))
	require.Equal(t, []any{TooFew, false}, outcome(4, Question{}))
	require.Equal(t, []any{Worse, true}, outcome(5, Question{}))
	require.Equal(t, []any{TooFew, true}, outcome(1, Question{Tolerance: new(0.0)}))
	require.Equal(t, []any{Worse, false}, outcome(5, Question{Tolerance: new(1.0)}))
}

func TestTheIntervalIsStudents(t *testing.T) {
	// The differences are 1 to 6: mean 3.5, standard error 0.7638. t at 0.96 with 5 degrees is 2.191.
	measure := compare(scored(true, 0, 0, 0, 0, 0, 0), scored(true, 1, 2, 3, 4, 5, 6), Question{}).Measures[0]
	require.Equal(t, Better, measure.Outcome)
	require.InDelta(t, 3.5-2.191*0.7638, *measure.Low, 0.005)
	require.InDelta(t, 0.92, measure.Confidence, 1e-9)
}
