package analytics

import (
	"context"
	"time"

	"github.com/mcpd/mcpd/core"
)

// Scores describes what each scorer gave in a window.
type Scores struct {
	Period
	Scorers []Scorer `json:"scorers" doc:"By id."`
}

// Scorer describes one scorer's values.
type Scorer struct {
	ScorerID string `json:"scorer_id"`
	ScoreStats
	Series []ScorePoint `json:"series,omitzero" doc:"With bucket: oldest first, without the empty ones."`
}

// ScorePoint describes one scorer's values in one bucket.
type ScorePoint struct {
	Timestamp core.Time `json:"timestamp"`
	ScoreStats
}

// ScoreStats describes at least one value.
type ScoreStats struct {
	Count int64   `json:"count"`
	Mean  float64 `json:"mean"`
	Min   float64 `json:"min"`
	Max   float64 `json:"max"`
}

func statsOf(d *core.Distribution) ScoreStats { return ScoreStats{d.Count, mean(d), d.Min, d.Max} }

// ScoresOf totals scores by scorer, and over time if bucket is set.
func ScoresOf(ctx context.Context, store core.Store, filter core.ScoreFilter, bucket time.Duration) (*Scores, error) {
	tallies, err := store.TallyScores(ctx, filter, core.Grouping{By: []string{core.LabelScorer}, Bucket: bucket})
	if err != nil {
		return nil, err
	}
	scores := &Scores{Period: periodOf(filter.Window, bucket)}
	for series := range runsOf(tallies, byKeys) {
		scorer := Scorer{ScorerID: series[0].Keys[0], ScoreStats: statsOf(new(sum(series).Values))}
		for i := 0; bucket > 0 && i < len(series); i++ {
			scorer.Series = append(scorer.Series, ScorePoint{series[i].Start, statsOf(&series[i].Values)})
		}
		scores.Scorers = append(scores.Scorers, scorer)
	}
	return scores, checkPoints(int64(len(tallies)))
}
