package sqlstore

import (
	"context"
	"fmt"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// tallyOf starts a query on all that a selection holds.
func (v *view) tallyOf(s *selection, by core.Grouping) *tallyQuery {
	columns := "trace"
	for _, column := range s.table.Columns {
		columns += ", " + column.Name
	}
	return &tallyQuery{
		from: Build("(?) AS tallied", v.selected(s, columns)), by: by,
		time: Build("start_time"), counted: always, observations: one,
	}
}

func (q *tallyQuery) measureDuration() {
	if q.by.Measure == core.MeasureDuration {
		q.measured = and(q.counted, Build("duration <> ?", int64(core.NoKey)))
		q.amount = Build("(CAST(duration AS double precision) / 1000000)")
	}
}

// groupByLabel adds a key that is one of a run's labels. prefix begins the names of the run's own columns.
func (v *view) groupByLabel(q *tallyQuery, key, prefix string) {
	name, hasColumn := runColumn(key)
	if hasColumn {
		name = prefix + name
	} else {
		name = fmt.Sprintf("value_%d", len(q.keys))
		q.from = Build("? ?", q.from, v.EachValue(key, name))
	}
	q.keys = append(q.keys, Build("coalesce("+name+", ?)", ""))
}

// joinRuns gives each row its run's lists of labels, and the other columns that it may be grouped by
// under names that begin with run_. run_found is 1 if it has a run.
func (v *view) joinRuns(q *tallyQuery, s *selection) {
	columns := "trace AS run_trace, 1 AS run_found, start_time AS run_start_time, label_keys, label_values"
	for _, name := range append([]string{core.LabelName, core.LabelStatus, core.LabelKind},
		core.CorrelationKeys[:]...) {
		columns += ", " + name + " AS run_" + name
	}
	// A database that scans would otherwise hold all the project's runs in memory.
	needed := always
	if !v.Seeks() {
		needed = Build("trace IN (?)", v.selected(s, "trace"))
	}
	q.from = Build("? LEFT JOIN (?) AS their_runs ON run_trace = trace", q.from, v.selectFrom(Runs, columns, needed))
	if q.by.ByRunStart {
		q.time = Build("(CASE WHEN run_found = 1 THEN run_start_time ELSE start_time END)")
	}
}

// TallyRuns implements core.Aggregator.
func (s *Store) TallyRuns(ctx context.Context, filter core.RunFilter, by core.Grouping) ([]core.Tally, error) {
	return read(ctx, s, filter.Project, func(v *view) ([]core.Tally, error) {
		selected, err := v.exactRuns(ctx, &filter)
		if err != nil {
			return nil, err
		}
		q := v.tallyOf(selected, by)
		q.spends = always
		q.spans = Build("span_count")
		q.measureDuration()
		for _, key := range by.By {
			v.groupByLabel(q, key, "")
		}
		return v.tally(ctx, q)
	})
}

var spanColumnKeys = []string{
	core.LabelName, core.LabelStatus, core.LabelKind, core.LabelModel, core.LabelProvider, core.LabelAgent,
}

// TallySpans implements core.Aggregator.
func (s *Store) TallySpans(ctx context.Context, filter core.SpanFilter, by core.Grouping) ([]core.Tally, error) {
	return read(ctx, s, filter.Project, func(v *view) ([]core.Tally, error) {
		selected, err := v.exactSpans(ctx, &filter)
		if err != nil {
			return nil, err
		}
		q := v.tallyOf(selected, by)
		if by.ByRunStart {
			v.joinRuns(q, selected)
		}
		q.run = Build("trace")
		q.spends = hasFlag(flagSpends)
		if by.CountsCalls() {
			q.counted = hasFlag(flagCall)
		}
		// A span and what it spent may have different entities, so each span then comes twice.
		if slices.Contains(by.By, core.LabelEntityName) {
			q.from = Build("? CROSS JOIN (SELECT 0 AS is_spending UNION ALL SELECT 1) AS sides", q.from)
			q.counted = and(q.counted, Build("is_spending = 0"))
			q.spends = and(q.spends, Build("is_spending = 1"))
		}
		q.from = Build("? WHERE ?", q.from, or(q.counted, q.spends))
		for _, key := range by.By {
			q.keys = append(q.keys, spanGroup(key))
		}
		q.measureDuration()
		if place := slices.Index(core.UsageKeys[:], by.Measure); place >= 0 {
			count := Build(fmt.Sprintf("usage_counts[%d]", place+1))
			q.measured = and(q.spends, Build("? > 0", count))
			q.amount = Build("CAST(? - 1 AS double precision)", count)
		}
		return v.tally(ctx, q)
	})
}

func spanGroup(key string) SQL {
	switch {
	case key == core.LabelEntityName:
		return Build("CASE WHEN is_spending = 1 AND agent <> ? THEN agent ELSE entity_name END", "")
	case slices.Contains(spanColumnKeys, key):
		return Build(key)
	}
	return noText
}

// TallyScores implements core.Aggregator.
func (s *Store) TallyScores(ctx context.Context, filter core.ScoreFilter, by core.Grouping) ([]core.Tally, error) {
	return read(ctx, s, filter.Project, func(v *view) ([]core.Tally, error) {
		selected, err := v.selectScores(ctx, &filter)
		if err != nil {
			return nil, err
		}
		q := v.tallyOf(selected, by)
		v.joinRuns(q, selected)
		q.run = Build("CASE WHEN run_found = 1 THEN trace END")
		q.measured = always
		q.amount = Build("amount")
		for _, key := range by.By {
			switch key {
			case core.LabelScorer:
				q.keys = append(q.keys, Build("scorer_id"))
			case core.LabelExperiment:
				q.keys = append(q.keys, Build("coalesce(nullif(experiment_id, ?), run_experiment_id, ?)", "", ""))
			default:
				v.groupByLabel(q, key, "run_")
			}
		}
		return v.tally(ctx, q)
	})
}
