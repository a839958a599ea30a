package badgerstore

import (
	"cmp"
	"context"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/tally"
)

// TallyScores implements core.Aggregator.
func (s *Store) TallyScores(ctx context.Context, filter core.ScoreFilter, by core.Grouping) ([]core.Tally, error) {
	return searchTarget(ctx, s, scoreStream, filter.Target, func(s *search) ([]core.Tally, error) {
		if err := s.narrowToScores(&filter); err != nil {
			return nil, err
		}
		runKeys := slices.DeleteFunc(slices.Clone(by.By), func(key string) bool { return key == core.LabelScorer })
		key, isInCatalog := catalogKey(runKeys)
		if isInCatalog && filter.SpanID.IsZero() && filter.ExperimentIDs == nil {
			t := scoreTally{search: s, filter: &filter, by: &by, key: key}
			return t.run()
		}
		return s.tally(by, func(part *search, table *tally.Table) error {
			return part.each(func(c candidate) error {
				scores, run, err := part.scoresIn(c, &filter)
				for _, score := range scores {
					table.AddScore(score, run)
				}
				return err
			})
		})
	})
}

// scoreTally totals scores from their lines.
type scoreTally struct {
	*search
	filter *core.ScoreFilter
	by     *core.Grouping
	// key is the label of the run that groups them, if any does.
	key string
}

func (t *scoreTally) run() (_ []core.Tally, err error) {
	t.among, err = t.choose()
	values := everyValue
	// A score's own experiment comes before its run's, so the runs' values cannot rank those.
	if err == nil && ranksValues(t.by) && t.key != "" && t.key != core.LabelExperiment {
		values, err = t.topValues(t.among, t.key, t.by, func(w *weight, m *members) error {
			return t.eachScore(m, func(candidate, *core.Score) { w.rows++ })
		})
	}
	if err != nil {
		return nil, err
	}
	return t.tally(*t.by, func(part *search, table *tally.Table) error { return t.fill(table, part.among, values) })
}

func (t *scoreTally) fill(table *tally.Table, chosen selection, values valueSet) error {
	keys := make([]string, len(t.by.By))
	return t.eachGroup(chosen, t.key, values, func(value string, m *members) error {
		return t.eachScore(m, func(c candidate, score *core.Score) {
			for i, key := range t.by.By {
				switch key {
				case core.LabelScorer:
					keys[i] = score.ScorerID
				case core.LabelExperiment:
					keys[i] = cmp.Or(score.Correlation.ExperimentID, value)
				default:
					keys[i] = value
				}
			}
			at, start := score.Timestamp, c.key(colStart)
			if t.by.ByRunStart && start != core.NoKey {
				at = core.Time(start)
			}
			table.AddValue(table.Group(keys...), at, score.Value, score.TraceID, start != core.NoKey)
		})
	})
}

// eachScore visits the scores that the filter selects, with only the fields that a line has.
func (t *scoreTally) eachScore(m *members, visit func(candidate, *core.Score)) (err error) {
	score := &m.score
	score.Correlation.Project = t.filter.Project
	for _, place := range m.places {
		c := m.candidate(place)
		if m.lines, err = t.lines(c, scoreLines, m.lines); err != nil {
			return err
		}
		score.TraceID = c.trace()
		for i := range m.lines {
			l := &m.lines[i]
			names := l.splitNames()
			score.ScorerID = names[0]
			score.Correlation.ExperimentID = names[1]
			score.Source = core.ScoreSource(names[2])
			score.Timestamp = lineEpoch(c.key(colStart)) + core.Time(l.numbers[lineOffset])
			score.Value = floatOf(l.numbers[lineAmount])
			if t.filter.Matches(score, nil) {
				visit(c, score)
			}
		}
	}
	return nil
}
