package rollup

import (
	"iter"
	"strings"

	"github.com/mcpd/mcpd/core"
)

// Call is a span's Share, with what tallies need of the span itself.
type Call struct {
	Share
	Status core.Status
	// End is zero for a span that has not ended.
	Start, End core.Time
}

// Score is what tallies need of a score.
type Score struct {
	Scorer string
	// Experiment is the one that the score itself names.
	Experiment string
	Source     core.ScoreSource
	Value      float64
	At         core.Time
}

func scoreOf(s *core.Score) Score {
	return Score{
		Scorer: s.ScorerID, Experiment: strings.Clone(s.Correlation.ExperimentID), Source: s.Source,
		Value: s.Value, At: s.Timestamp,
	}
}

// Lines is at least how many calls and scores the run has, and about what going through them costs.
func (r *Run) Lines() int {
	r.settle()
	return len(r.ledgers) + len(r.notes.scores)
}

// TakeNewCalls yields the spans that stand for a call or add to what the run spent. While those that it has
// returned before are as they were, it returns only the others. Otherwise, or if asked to, it starts again.
func (r *Run) TakeNewCalls(startAgain bool) (calls iter.Seq[Call], areAll bool) {
	r.followShares()
	if startAgain {
		r.listed = 0
	}
	unlisted, areAll := r.ledgers[r.listed:], r.listed == 0
	r.listed = len(r.ledgers)
	return func(yield func(Call) bool) {
		for _, l := range unlisted {
			s := l.step
			share := r.Share(s.id)
			counts := share.IsCall || share.Spends()
			if counts && !yield(Call{share, s.status, s.start, s.end}) {
				return
			}
		}
	}, areAll
}

// Scores yields the run's scores, in no order.
func (r *Run) Scores(yield func(Score) bool) {
	for _, score := range r.notes.scores {
		if !yield(score) {
			return
		}
	}
}
