package rollup

import (
	"maps"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// notes is what has been said of a run, by the id under which it can be replaced.
type notes struct {
	scores   map[string]score
	feedback map[string]core.FeedbackKind
	facets   map[string]map[string][]string
}

type score struct {
	scorer string
	value  float64
}

// PutScore adds or replaces a score.
func (r *Run) PutScore(s *core.Score) { put(&r.notes.scores, s.ScoreID, score{s.ScorerID, s.Value}) }

// PutFeedback adds or replaces a piece of feedback.
func (r *Run) PutFeedback(f *core.Feedback) { put(&r.notes.feedback, f.FeedbackID, f.Kind) }

// PutFacets replaces what one plugin says of the run.
func (r *Run) PutFacets(f *core.FacetSet) { put(&r.notes.facets, f.Plugin, f.Values) }

func put[V any](m *map[string]V, id string, value V) {
	if *m == nil {
		*m = map[string]V{}
	}
	(*m)[id] = value
}

// describe fills in the row's summaries, and adds their labels.
func (n *notes) describe(row *core.Run) {
	row.ScoreSummary, row.FeedbackSummary = map[string]float64{}, map[string]int{}
	for _, kind := range n.feedback {
		row.FeedbackSummary[string(kind)]++
	}
	var values map[string][]float64
	for _, s := range n.scores {
		put(&values, s.scorer, append(values[s.scorer], s.value))
	}
	for scorer, all := range values {
		slices.Sort(all) // so that the mean does not depend on the order of arrival
		low, high, mean := all[0], all[len(all)-1], 0.0
		for _, value := range all {
			mean += value / float64(len(all))
		}
		row.ScoreSummary[scorer] = min(max(mean, low), high)
		put(&row.ScoreRanges, scorer, core.ScoreRange{Low: low, High: high})
		row.Labels = core.AppendLabel(row.Labels, core.LabelScorer, scorer)
	}
	for facets := range maps.Values(n.facets) {
		for name, all := range facets {
			for _, value := range all {
				row.Labels = core.AppendLabel(row.Labels, core.FacetPrefix+name, value)
			}
		}
	}
}
