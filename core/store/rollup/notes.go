package rollup

import (
	"maps"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/transcript"
)

// notes is what has been said of a run, by the id under which it can be replaced.
type notes struct {
	scores   map[string]Score
	feedback map[string]opinion
	facets   map[string]map[string][]string
	// logMentions has the mentions of each log that has any, and mentions counts the logs that have each.
	logMentions map[string][]string
	mentions    map[string]int
	// kept has the labels that the run never loses.
	kept map[core.Label]bool
}

// Note takes what a record says of its run, in place of what its earlier version said. The users whom
// a span or its logs name stay, even if the record loses or is replaced.
// It reports whether the row may have changed.
func (r *Run) Note(record core.Record) bool {
	switch v := record.(type) {
	case *core.Span:
		if v.Correlation.UserID == "" && v.OtherUserIDs == nil {
			return false
		}
		var room [4]core.Label
		return r.Keep(v.AppendSubjects(room[:0])...)
	case *core.LogRecord:
		if areNew := r.notes.setMentions(v); !transcript.IsPartOfSpan(v) {
			return areNew
		}
		r.Keep(v.AppendLabels(nil)...)
	case *core.Score:
		put(&r.notes.scores, v.ScoreID, scoreOf(v))
	case *core.Feedback:
		put(&r.notes.feedback, v.FeedbackID, opinionOf(v))
	case *core.FacetSet:
		put(&r.notes.facets, v.Plugin, v.Values)
	default:
		return false
	}
	return true
}

// setMentions reports whether a log's mentions differ from those of its earlier version.
func (n *notes) setMentions(log *core.LogRecord) (areNew bool) {
	old := n.logMentions[log.LogID]
	if slices.Equal(old, log.Mentions) {
		return false
	}
	for _, mention := range old {
		if n.mentions[mention]--; n.mentions[mention] == 0 {
			delete(n.mentions, mention)
		}
	}
	// Copies, since a record that was read refers to all that was read with it.
	own := make([]string, len(log.Mentions))
	for i, mention := range log.Mentions {
		own[i] = strings.Clone(mention)
		put(&n.mentions, own[i], n.mentions[mention]+1)
	}
	put(&n.logMentions, strings.Clone(log.LogID), own)
	return true
}

// Keep makes the run the subject of the users among labels for good, and reports whether any is new.
// A store that reads a run again passes its stored row's labels, since losing versions are not stored.
func (r *Run) Keep(labels ...core.Label) (added bool) {
	for _, label := range labels {
		if label.Key == core.LabelSubject && !r.notes.kept[label] {
			put(&r.notes.kept, core.Label{Key: core.LabelSubject, Value: strings.Clone(label.Value)}, true)
			added = true
		}
	}
	return added
}

func put[K comparable, V any](m *map[K]V, id K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[id] = value
}

// describe fills in the row's summaries, and adds their labels.
func (n *notes) describe(row *core.Run) {
	for label := range n.kept {
		row.Labels = append(row.Labels, label)
	}
	for mention := range n.mentions {
		row.Labels = append(row.Labels, core.Label{Key: core.LabelMention, Value: mention})
	}
	if len(n.feedback)+len(n.scores)+len(n.facets) == 0 {
		return
	}
	for _, o := range n.feedback {
		row.FeedbackSummary[string(o.kind)]++
	}
	row.Labels = appendFeedbackLabels(row.Labels, n.feedback)
	var values map[string][]float64
	for _, s := range n.scores {
		put(&values, s.Scorer, append(values[s.Scorer], s.Value))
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
