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
		table := tally.New(by)
		runKeys := slices.DeleteFunc(slices.Clone(by.By), func(key string) bool { return key == core.LabelScorer })
		key, isInCatalog := catalogKey(runKeys)
		if isInCatalog && filter.SpanID.IsZero() && filter.ExperimentIDs == nil {
			t := scoreTally{search: s, filter: &filter, by: &by, key: key, table: table}
			return tallied(table, t.run())
		}
		return tallied(table, s.each(func(c candidate) error {
			scores, run, err := s.scoresIn(c, &filter)
			for _, score := range scores {
				table.AddScore(score, run)
			}
			return err
		}))
	})
}

// scoreTally totals scores from their lines.
type scoreTally struct {
	*search
	filter *core.ScoreFilter
	by     *core.Grouping
	// key is the label of the run that groups them, if any does.
	key   string
	table *tally.Table
	room  []line
	score core.Score
}

func (t *scoreTally) run() error {
	chosen, err := t.choose()
	var only []string
	// A score's own experiment comes before its run's, so the runs' values cannot rank those.
	if err == nil && ranksValues(t.by) && t.key != "" && t.key != core.LabelExperiment {
		only, err = t.topValues(chosen, t.key, t.by, func(w *weight, m *members) error {
			return t.eachScore(m, func(candidate, *core.Score) { w.rows++ })
		})
	}
	if err != nil {
		return err
	}
	keys := make([]string, len(t.by.By))
	return t.eachGroup(chosen, t.key, only, func(value string, m *members) error {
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
			t.table.AddValue(t.table.Group(keys...), at, score.Value, score.TraceID, start != core.NoKey)
		})
	})
}

// eachScore visits the scores that the filter selects, with only the fields that a line has.
func (t *scoreTally) eachScore(m *members, visit func(candidate, *core.Score)) (err error) {
	score := &t.score
	score.Correlation.Project = t.filter.Project
	for _, place := range m.places {
		c := m.candidate(place)
		if t.room, err = t.lines(c, scoreLines, t.room); err != nil {
			return err
		}
		score.TraceID = c.trace()
		for i := range t.room {
			l := &t.room[i]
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
