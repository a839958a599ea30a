package badgerstore

import (
	"context"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/rollup"
	"github.com/mcpd/mcpd/core/store/tally"
)

// Runs by one label, calls and scores are totalled from the catalog, without reading a partition.
// Any other question reads the rows or the spans that it counts.

func tallied(table *tally.Table, err error) ([]core.Tally, error) {
	if err != nil {
		return nil, err
	}
	return table.Result()
}

// catalogKey returns the one label among some keys, or "" if there is none, and whether the catalog can group by them.
func catalogKey(keys []string) (key string, isInCatalog bool) {
	if len(keys) == 0 {
		return "", true
	}
	return keys[0], len(keys) == 1 && keys[0] != core.LabelSubject && keys[0] != projectKey
}

// TallyRuns implements core.Aggregator.
func (s *Store) TallyRuns(ctx context.Context, filter core.RunFilter, by core.Grouping) ([]core.Tally, error) {
	return searching(ctx, s, filter.Project, spanStream, filter.TraceIDs, func(s *search) ([]core.Tally, error) {
		runs, table := searchRuns(s, filter), tally.New(by)
		if key, isInCatalog := catalogKey(by.By); isInCatalog {
			return tallied(table, runs.tallyEntries(table, key, &by))
		}
		return tallied(table, s.each(func(c candidate) error {
			run, err := runs.read(c)
			if run != nil {
				table.AddRun(run)
			}
			return err
		}))
	})
}

var failedOrdinal = ordinal(core.StatusError)

func (r *runSearch) tallyEntries(table *tally.Table, key string, by *core.Grouping) error {
	chosen, err := r.selection()
	var only []string
	if err == nil && ranksValues(by) {
		only, err = r.topValues(chosen, key, by, func(w *weight, m *members) error {
			w.rows += int64(len(m.places))
			for i := 0; by.TopByCost && i < len(m.places); i++ {
				if cost := m.shard.entry(m.places[i]).key(colCost); cost != core.NoKey {
					w.cost.Add(floatOf(cost))
				}
			}
			return nil
		})
	}
	if err != nil {
		return err
	}
	row := tally.Row{Counts: true, DurationNS: core.NoKey}
	return r.eachGroup(chosen, key, only, func(value string, m *members) error {
		group := table.Group([]string{value}[:len(by.By)]...)
		for _, place := range m.places {
			e := m.shard.entry(place)
			row.Failed = e.key(colStatus) == failedOrdinal
			row.Spans, row.Unpriced = e.key(colSpanCount), e.key(colUnpriced)
			row.InputTokens = e.key(colInputTokens)
			row.OutputTokens = max(e.key(colTokens), row.InputTokens) - row.InputTokens
			row.Dollars, row.IsPriced = dollarsOf(e.key(colCost))
			if by.Measure == core.MeasureDuration {
				row.DurationNS, row.Trace = e.key(colDuration), e.trace()
			}
			table.AddRow(group, core.Time(e.key(colStart)), &row)
		}
		return nil
	})
}

func dollarsOf(key int64) (dollars float64, isPriced bool) {
	if key == core.NoKey {
		return 0, false
	}
	return floatOf(key), true
}

// TallySpans implements core.Aggregator.
func (s *Store) TallySpans(ctx context.Context, filter core.SpanFilter, by core.Grouping) ([]core.Tally, error) {
	return searching(ctx, s, filter.Project, spanStream, filter.TraceIDs, func(s *search) ([]core.Tally, error) {
		if err := s.withinRuns(filter.Runs); err != nil {
			return nil, err
		}
		spans, table, list := searchSpans(s, filter), tally.New(by), new(spanList)
		if needsOnlyCalls(&filter, &by) {
			return tallied(table, s.tallyCalls(table, filter.Window, &by))
		}
		return tallied(table, s.each(func(c candidate) error {
			places, err := spans.read(c, list, func(*core.Span) bool { return true })
			if len(places) == 0 {
				return err
			}
			shares := rollup.Shares(list.spans)
			for _, place := range places {
				table.AddSpan(&list.spans[place], &shares[place], core.Time(c.key(colStart)))
			}
			return err
		}))
	})
}

// callKeys are the names of a call's line, in their order.
var callKeys = []string{core.LabelModel, core.LabelProvider, core.LabelAgent}

func needsOnlyCalls(filter *core.SpanFilter, by *core.Grouping) bool {
	picksSpans := !filter.SpanID.IsZero() || filter.Query != nil || len(filter.Conditions)+len(filter.Ranges) > 0
	isOtherKey := func(key string) bool { return !slices.Contains(callKeys, key) }
	return !picksSpans && by.CountsCalls() && !slices.ContainsFunc(by.By, isOtherKey) &&
		(by.Measure == "" || by.Measure == core.MeasureDuration)
}

func (s *search) tallyCalls(table *tally.Table, window core.Window, by *core.Grouping) error {
	groups := map[string]*tally.Group{}
	groupOf := func(call *line) *tally.Group {
		group := groups[call.names]
		if group == nil {
			names, keys := call.splitNames(), make([]string, len(by.By))
			for i, key := range by.By {
				keys[i] = names[slices.Index(callKeys, key)]
			}
			group = table.Group(keys...)
			groups[call.names] = group
		}
		return group
	}
	var calls []line
	return s.each(func(c candidate) (err error) {
		calls, err = s.lines(c, callLines, calls)
		start := c.key(colStart)
		row := tally.Row{Trace: c.trace(), IsOfRun: true}
		for i := range calls {
			call := &calls[i]
			at := lineEpoch(start) + core.Time(call.numbers[lineOffset])
			if !window.Holds(at) {
				continue
			}
			if by.ByRunStart {
				at = core.Time(start)
			}
			call.fill(&row)
			table.AddRow(groupOf(call), at, &row)
		}
		return err
	})
}

// fill gives a row what a call adds to totals.
func (l *line) fill(row *tally.Row) {
	row.Counts, row.Failed = l.has(lineIsCall), l.has(lineFailed)
	row.DurationNS = l.numbers[lineDuration]
	row.InputTokens, row.OutputTokens = l.numbers[lineInputTokens], l.numbers[lineOutputTokens]
	row.Dollars, row.IsPriced = dollarsOf(l.numbers[lineAmount])
	row.Unpriced = 0
	if l.has(lineUnpriced) {
		row.Unpriced = 1
	}
}
