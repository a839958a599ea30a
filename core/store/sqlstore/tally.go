package sqlstore

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/core/store/tally"
)

// tallyQuery says how some rows add up. Its expressions are over the rows of from.
type tallyQuery struct {
	from SQL
	by   core.Grouping
	key  func(name string) SQL
	// sums holds the addends of Tally's totals, by the names in sumNames. The others are zero.
	sums map[string]SQL
	// A row for which measured holds stands for so many observations, which add up to amount.
	measured, amount, observations SQL
	unit                           SQL
}

var sumNames = [...]string{"errors", "spans", "input", "output", "priced", "unpriced"}

var (
	one    = Build("1")
	noText = Build("?", "")
)

// groups returns the expressions that make a row's group and stretch, and the names given to them.
func (q *tallyQuery) groups() (expressions, names SQL) {
	start := Build("?", int64(0))
	if width := int64(q.by.Bucket); width > 0 {
		start = Build("start_time - start_time % ?", width)
	}
	named, list := []SQL{Build("? AS stretch", start)}, []SQL{Build("stretch")}
	for i, field := range q.by.By {
		name := fmt.Sprintf("key_%d", i)
		named, list = append(named, Build("? AS "+name, q.key(field))), append(list, Build(name))
	}
	return join(", ", named), join(", ", list)
}

// groupOf returns where the columns that groups names are scanned to.
func groupOf(t *core.Tally) []any {
	into := []any{(*int64)(&t.Start)}
	for i := range t.Keys {
		into = append(into, &t.Keys[i])
	}
	return into
}

func compareGroups(a, b core.Tally) int {
	return cmp.Or(slices.Compare(a.Keys, b.Keys), cmp.Compare(a.Start, b.Start))
}

func (v *view) tally(ctx context.Context, q *tallyQuery) ([]core.Tally, error) {
	t := core.Tally{Keys: make([]string, len(q.by.By))}
	var exemplar string
	groups, names := q.groups()
	inner, outer, into := []SQL{groups}, []SQL{names, Build("count(*)")}, append(groupOf(&t), &t.Count)
	give := func(name string, expression SQL) { inner = append(inner, Build("? AS row_"+name, expression)) }
	take := func(aggregate SQL, to any) { outer, into = append(outer, aggregate), append(into, to) }
	wholeSum := func(name string) SQL { return Build("CAST(coalesce(sum(row_" + name + "), 0) AS bigint)") }
	asFloat := func(aggregate SQL) SQL { return Build("CAST(coalesce(?, 0) AS double precision)", aggregate) }

	for i, to := range [...]*int64{&t.Errors, &t.Spans, &t.InputTokens, &t.OutputTokens, &t.Priced, &t.Unpriced} {
		if addend, ok := q.sums[sumNames[i]]; ok {
			give(sumNames[i], addend)
			take(wholeSum(sumNames[i]), to)
		}
	}
	if dollars, ok := q.sums["dollars"]; ok {
		give("dollars", dollars)
		take(asFloat(Build("sum(row_dollars)")), &t.Cost)
	}
	if q.unit.Text != "" {
		give("unit", q.unit)
		take(v.Greatest("row_unit"), &t.Unit)
	}
	if q.measured.Text != "" {
		for name, value := range map[string]SQL{
			"amount": q.amount, "count": q.observations, "mean": Build("? / ?", q.amount, q.observations), "trace": Build("trace"),
		} {
			give(name, Build("CASE WHEN ? THEN ? END", q.measured, value))
		}
		take(wholeSum("count"), &t.Values.Count)
		take(asFloat(Build("sum(row_amount)")), &t.Values.Sum)
		take(asFloat(Build("min(row_mean)")), &t.Values.Min)
		take(asFloat(Build("max(row_mean)")), &t.Values.Max)
		take(v.Greatest("row_trace"), &exemplar)
		for i := 0; q.by.Quantiles && i < len(core.Quantiles); i++ {
			take(asFloat(v.Percentile("row_mean", core.Quantiles[i])), &t.Values.Quantiles[i])
		}
	}

	var tallies []core.Tally
	query := Build("SELECT ? FROM (SELECT ? FROM ?) AS counted GROUP BY ? LIMIT ?",
		join(", ", outer), join(", ", inner), q.from, names, int64(limits.Tallies+1))
	err := v.querier.Query(ctx, query, into, func() error {
		found := t
		found.Keys, found.Exemplar = append([]string(nil), t.Keys...), traceID(exemplar)
		found.Values.Sum = min(max(t.Values.Sum, -math.MaxFloat64), math.MaxFloat64)
		if tallies = append(tallies, found); len(tallies) > limits.Tallies {
			return tally.ErrTooMany
		}
		return nil
	})
	slices.SortFunc(tallies, compareGroups)
	return tallies, err
}

// tallyOf starts a query on a selection that can be grouped by the named columns.
func (v *view) tallyOf(s *selection, by core.Grouping, groupable ...string) *tallyQuery {
	return &tallyQuery{
		from: v.From(s.table, v.conditions(s, false)), by: by, observations: one,
		key: func(name string) SQL {
			if slices.Contains(groupable, name) {
				return Build(name)
			}
			return noText
		},
	}
}

func (v *view) tallyOfSteps(s *selection, by core.Grouping, groupable ...string) *tallyQuery {
	q := v.tallyOf(s, by, append([]string{core.LabelName, core.LabelStatus, core.LabelKind}, groupable...)...)
	q.sums = map[string]SQL{
		"errors": Build("CASE WHEN status = ? THEN 1 ELSE 0 END", string(core.StatusError)),
		"input":  Build("input_tokens"), "output": Build("output_tokens"),
		"priced": Build("priced"), "unpriced": Build("unpriced"), "dollars": Build("dollars"),
	}
	if by.Measure == core.MeasureDuration {
		q.measured, q.amount = Build("duration <> ?", int64(core.NoKey)), Build("(CAST(duration AS double precision) / 1000000)")
	}
	return q
}

// TallyRuns implements core.Aggregator.
func (s *Store) TallyRuns(ctx context.Context, filter core.RunFilter, by core.Grouping) ([]core.Tally, error) {
	return read(ctx, s, filter.Project, func(v *view) ([]core.Tally, error) {
		selected, err := v.selectRuns(ctx, &filter)
		if err == nil {
			err = v.settlePhrases(ctx, selected, filter.Query)
		}
		if err != nil {
			return nil, err
		}
		q := v.tallyOfSteps(selected, by, core.CorrelationKeys[:]...)
		q.sums["spans"] = Build("span_count")
		return v.tally(ctx, q)
	})
}

// TallySpans implements core.Aggregator.
func (s *Store) TallySpans(ctx context.Context, filter core.SpanFilter, by core.Grouping) ([]core.Tally, error) {
	return read(ctx, s, filter.Project, func(v *view) ([]core.Tally, error) {
		selected, err := v.selectSpans(ctx, &filter)
		if err == nil {
			err = v.settlePhrases(ctx, selected, filter.Query)
		}
		if err != nil {
			return nil, err
		}
		q := v.tallyOfSteps(selected, by, core.LabelModel, core.LabelProvider, core.LabelEntityName)
		if count := slices.Index(core.UsageKeys[:], by.Measure); count >= 0 {
			place := v.IndexOf("usage_keys", int64(count))
			q.measured, q.amount = Build("? > 0", place), Build("CAST(usage_counts[?] AS double precision)", place)
		}
		return v.tally(ctx, q)
	})
}

// TallyScores implements core.Aggregator.
func (s *Store) TallyScores(ctx context.Context, filter core.ScoreFilter, by core.Grouping) ([]core.Tally, error) {
	return read(ctx, s, filter.Project, func(v *view) ([]core.Tally, error) {
		q := v.tallyOf(v.selectScores(&filter), by, core.LabelScorer)
		q.measured, q.amount = always, Build("amount")
		return v.tally(ctx, q)
	})
}
