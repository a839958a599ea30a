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

// tally has fill count the rows of each part of a search, and joins their tables.
func (s *search) tally(by core.Grouping, fill func(part *search, table *tally.Table) error) ([]core.Tally, error) {
	tables, err := sideBySide(s.divided(), func(part *search) (*tally.Table, error) {
		table := tally.New(by)
		return table, fill(part, table)
	})
	if err != nil {
		return nil, err
	}
	for _, other := range tables[1:] {
		tables[0].Merge(other)
	}
	return tables[0].Result()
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
		if key, isInCatalog := catalogKey(by.By); isInCatalog {
			return s.tallyEntries(filter, key, by)
		}
		return s.tally(by, func(part *search, table *tally.Table) error {
			runs := searchRuns(part, filter)
			return part.each(func(c candidate) error {
				run, err := runs.read(c)
				if run != nil {
					table.AddRun(run)
				}
				return err
			})
		})
	})
}

func (s *search) tallyEntries(filter core.RunFilter, key string, by core.Grouping) (_ []core.Tally, err error) {
	s.among, err = s.selectRuns(filter)
	values := everyValue
	if err == nil && ranksValues(&by) {
		values, err = s.topValues(s.among, key, &by, func(w *weight, m *members) error {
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
		return nil, err
	}
	return s.tally(by, func(part *search, table *tally.Table) error {
		block := new(runBlock)
		return part.eachGroup(part.among, key, values, func(value string, m *members) error {
			group := table.Group([]string{value}[:len(by.By)]...)
			for places := range slices.Chunk(m.places, blockRuns) {
				block.read(m.shard, places, by.Measure == core.MeasureDuration)
				block.addTo(table, group)
			}
			return nil
		})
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
		if err := s.withinRunsOf(&filter); err != nil {
			return nil, err
		}
		return s.tally(by, func(part *search, table *tally.Table) error {
			spans := searchSpans(part, filter)
			if needsOnlyCalls(&filter, &by) {
				return part.tallyCalls(table, filter.Window, &by)
			}
			return spans.tallySpans(table)
		})
	})
}

func (s *spanSearch) tallySpans(table *tally.Table) error {
	list := new(spanList)
	return s.each(func(c candidate) error {
		places, err := s.read(c, list, func(*core.Span) bool { return true })
		if len(places) == 0 {
			return err
		}
		shares := rollup.Shares(list.spans)
		for _, place := range places {
			table.AddSpan(&list.spans[place], &shares[place], core.Time(c.key(colStart)))
		}
		return err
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
