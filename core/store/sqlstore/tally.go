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

// tallyQuery says how some rows add up. Its expressions are over the rows of from, and those that
// are not set give zero.
type tallyQuery struct {
	from SQL
	by   core.Grouping
	// keys has an expression for each of by.By, and time is what puts a row in a bucket.
	keys []SQL
	time SQL
	// counted holds for the rows that Count and Errors count, and spends for those whose stepColumns add up.
	counted, spends SQL
	// spans is a run's number of spans, and run is a row's trace, or null if it has no run.
	spans, run SQL
	// A row for which measured holds stands for so many observations, which add up to amount.
	measured, amount, observations SQL
	unit                           SQL
}

var (
	one    = Build("1")
	noText = Build("?", "")
)

// groups returns the expressions that make a row's group and bucket, and the names given to them.
func (v *view) groups(q *tallyQuery) (expressions, names SQL) {
	start := Build("?", int64(0))
	if width := int64(q.by.Bucket); width > 0 {
		start = Build("? - ? % ?", q.time, q.time, width)
	} else if len(q.by.Starts) > 0 {
		starts := make([]int64, len(q.by.Starts))
		for i, start := range q.by.Starts {
			starts[i] = int64(start)
		}
		start = v.RoundDown(q.time, starts)
	}
	var named, list []SQL
	for i, key := range q.keys {
		name := fmt.Sprintf("key_%d", i)
		named = append(named, Build("? AS "+name, key))
		list = append(list, Build(name))
	}
	return Join(", ", append(named, Build("? AS bucket", start))), Join(", ", append(list, Build("bucket")))
}

// groupOf returns where the columns that groups names are scanned to.
func groupOf(t *core.Tally) (into []any) {
	for i := range t.Keys {
		into = append(into, &t.Keys[i])
	}
	return append(into, (*int64)(&t.Start))
}

func compareGroups(a, b core.Tally) int {
	return cmp.Or(slices.Compare(a.Keys, b.Keys), cmp.Compare(a.Start, b.Start))
}

// totals builds a query in two layers: the inner gives each row's addends, and the outer takes their aggregates.
type totals struct {
	inner, outer []SQL
	into         []any
}

// give returns the name of an addend, which is null where the condition does not hold.
func (t *totals) give(condition, value SQL) string {
	name := fmt.Sprintf("addend_%d", len(t.inner))
	if condition.Text != always.Text {
		value = Build("CASE WHEN ? THEN ? END", condition, value)
	}
	t.inner = append(t.inner, Build("? AS "+name, value))
	return name
}

func (t *totals) take(aggregate SQL, to any) {
	t.outer = append(t.outer, aggregate)
	t.into = append(t.into, to)
}

func wholeSum(column string) SQL { return Build("CAST(coalesce(sum(" + column + "), 0) AS bigint)") }

func asFloat(aggregate SQL) SQL { return Build("CAST(coalesce(?, 0) AS double precision)", aggregate) }

// dollars aggregates the two columns of a cost, with the same result as rollup.Money.
func (v *view) dollars(whole, fraction string) SQL {
	fractions := Build("? * ? + ?", v.WideSum(whole), int64(fractionsInDollar), v.WideSum(fraction))
	return Build("? / ?", asFloat(fractions), fractionsInDollar)
}

func (v *view) takeMeasures(all *totals, q *tallyQuery, to *core.Distribution, exemplar *string) {
	mean := all.give(q.measured, Build("? / ?", q.amount, q.observations))
	all.take(wholeSum(all.give(q.measured, q.observations)), &to.Count)
	all.take(asFloat(Build("sum("+all.give(q.measured, q.amount)+")")), &to.Sum)
	all.take(asFloat(Build("min("+mean+")")), &to.Min)
	all.take(asFloat(Build("max("+mean+")")), &to.Max)
	all.take(v.Greatest(all.give(q.measured, Build("trace"))), exemplar)
	for i := 0; q.by.Quantiles && i < len(core.Quantiles); i++ {
		all.take(asFloat(v.Percentile(mean, core.Quantiles[i])), &to.Quantiles[i])
	}
}

func (v *view) tally(ctx context.Context, q *tallyQuery) ([]core.Tally, error) {
	t := core.Tally{Keys: make([]string, len(q.keys))}
	var exemplar string
	groups, names := v.groups(q)
	all := totals{inner: []SQL{groups}, outer: []SQL{names}, into: groupOf(&t)}
	count := wholeSum(all.give(q.counted, one))
	all.take(count, &t.Count)
	rank := Build("? DESC, ?", count, names)
	if q.spends.Text != "" {
		spent := func(column string) string { return all.give(q.spends, Build(column)) }
		all.take(wholeSum(all.give(and(q.counted, Build("status = ?", string(core.StatusError))), one)), &t.Errors)
		all.take(wholeSum(spent("input_tokens")), &t.InputTokens)
		all.take(wholeSum(spent("output_tokens")), &t.OutputTokens)
		all.take(wholeSum(spent("priced")), &t.Priced)
		all.take(wholeSum(spent("unpriced")), &t.Unpriced)
		cost := v.dollars(spent("cost_whole"), spent("cost_fraction"))
		all.take(cost, &t.Cost)
		if q.by.TopByCost {
			rank = Build("? DESC, ?", cost, rank)
		}
	}
	if q.spans.Text != "" {
		all.take(wholeSum(all.give(always, q.spans)), &t.Spans)
	}
	if q.run.Text != "" {
		all.take(Build("count(DISTINCT "+all.give(always, q.run)+")"), &t.Runs)
	}
	if q.unit.Text != "" {
		all.take(v.Greatest(all.give(always, q.unit)), &t.Unit)
	}
	if q.measured.Text != "" {
		v.takeMeasures(&all, q, &t.Values, &exemplar)
	}
	limit := Build("LIMIT ?", int64(limits.Tallies+1))
	if q.by.Top > 0 {
		limit = Build("ORDER BY ? LIMIT ?", rank, int64(q.by.Top))
	}

	var tallies []core.Tally
	query := Build("SELECT ? FROM (SELECT ? FROM ?) AS addends GROUP BY ? ?",
		Join(", ", all.outer), Join(", ", all.inner), q.from, names, limit)
	err := v.querier.Query(ctx, query, all.into, func() error {
		found := t
		found.Keys = append([]string(nil), t.Keys...)
		found.Exemplar = traceID(exemplar)
		found.Values.Sum = min(max(t.Values.Sum, -math.MaxFloat64), math.MaxFloat64)
		tallies = append(tallies, found)
		if len(tallies) > max(limits.Tallies, q.by.Top) {
			return tally.ErrTooMany
		}
		return nil
	})
	slices.SortFunc(tallies, compareGroups)
	return tallies, err
}
