package sqlstore

import (
	"context"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// TallyMetric implements core.Aggregator.
func (s *Store) TallyMetric(ctx context.Context, filter core.MetricFilter, by core.Grouping) ([]core.Tally, error) {
	return read(ctx, s, filter.Project, func(v *view) ([]core.Tally, error) {
		label := func(key string) SQL { return Build("label_values[?]", v.IndexOf("label_keys", key)) }
		wanted := []SQL{Build("start_time >= ? AND added_observations > 0", int64(filter.Window.From))}
		for key, value := range filter.Labels {
			wanted = append(wanted, Build("? > 0 AND ? = ?", v.IndexOf("label_keys", key), label(key), value))
		}
		var keys []SQL
		for _, name := range by.By {
			keys = append(keys, Build("coalesce(?, ?)", label(name), ""))
		}
		points := v.increments(&filter)
		q := &tallyQuery{
			from: Build("? WHERE ?", points, and(wanted...)), by: by,
			keys: keys, time: Build("start_time"), counted: always,
			measured: always, amount: Build("added_amount"), observations: Build("added_observations"),
			unit: Build("unit"),
		}
		tallies, err := v.tally(ctx, q)
		if err != nil || !by.Quantiles || len(tallies) == 0 {
			return tallies, err
		}
		wanted = append(wanted, Build("(subtracted < 2 OR bounds = last_bounds)"))
		q.from = Build("? ? WHERE ?", points, v.EachIndex("counts"), and(wanted...))
		return tallies, v.addBuckets(ctx, q, tallies)
	})
}

// increments selects a metric's points in a window, and each stream's last one before it, with what
// each adds: a cumulative point its difference from the one before, unless it has fallen.
func (v *view) increments(f *core.MetricFilter) SQL {
	const columns = "trace, id, start_time, stream, unit, amount, is_histogram, observations, bounds, counts, " +
		"label_keys, label_values"
	named, from := Build("name = ?", f.Name), int64(f.Window.From)
	inWindow := append(newSelection(Points, f.Window, nil).filters, named)
	cumulative := Build("stream <> ?", "")

	lastBefore := Build("? GROUP BY stream",
		v.selectFrom(Points, "stream, max(start_time)", named, cumulative, Build("start_time < ?", from)))
	if v.Seeks() {
		lastBefore = Build("SELECT live, (?) FROM (?) AS streams",
			v.selectFrom(Points, "max(start_time)", named, Build("stream = live AND start_time < ?", from)),
			v.selectFrom(Points, "DISTINCT stream AS live", append(inWindow, cumulative)...))
	}
	points := Build("? UNION ALL ?",
		v.selectFrom(Points, columns, inWindow...),
		v.selectFrom(Points, columns, named, v.AcrossTraces("(stream, start_time)", lastBefore)))

	paired := Build(`SELECT *, row_number() OVER earlier AS place, lag(amount) OVER earlier AS last_amount,
			lag(is_histogram) OVER earlier AS last_is_histogram, lag(observations) OVER earlier AS last_observations,
			lag(bounds) OVER earlier AS last_bounds, lag(counts) OVER earlier AS last_counts
		FROM (?) AS selected WINDOW earlier AS (PARTITION BY stream ORDER BY start_time, id)`, points)
	// What is subtracted is 0 for nothing, 1 for the amount, or 2 for the observations and buckets too.
	judged := Build(`SELECT *, CASE
			WHEN stream = ? OR place = 1 THEN 0
			WHEN is_histogram = 1 AND last_is_histogram = 1
				THEN CASE WHEN observations >= last_observations THEN 2 ELSE 0 END
			WHEN amount >= last_amount THEN 1
			ELSE 0 END AS subtracted
		FROM (?) AS paired`, "", paired)
	return Build(`(SELECT *,
			CASE WHEN subtracted > 0 THEN amount - last_amount ELSE amount END AS added_amount,
			CASE WHEN subtracted = 2 THEN observations - last_observations ELSE observations END AS added_observations
		FROM (?) AS judged) AS increments`, judged)
}

// addBuckets fills in the Buckets of sorted tallies, from rows that are repeated for each bucket i.
func (v *view) addBuckets(ctx context.Context, q *tallyQuery, tallies []core.Tally) error {
	groups, names := v.groups(q)
	query := Build(`SELECT ?, bound, CAST(sum(added) AS bigint) FROM (
			SELECT ?, bounds[i] AS bound, CASE WHEN subtracted = 2 THEN counts[i] - last_counts[i]
				ELSE counts[i] END AS added FROM ?
		) AS buckets GROUP BY ?, bound`, names, groups, q.from, names)
	group := core.Tally{Keys: make([]string, len(q.by.By))}
	var bound float64
	var count int64
	return v.querier.Query(ctx, query, append(groupOf(&group), &bound, &count), func() error {
		if at, found := slices.BinarySearchFunc(tallies, group, compareGroups); found {
			if tallies[at].Buckets == nil {
				tallies[at].Buckets = map[float64]int64{}
			}
			tallies[at].Buckets[bound] = count
		}
		return nil
	})
}
