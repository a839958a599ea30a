package badgerstore

import (
	"context"
	"math"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/rollup"
	"github.com/mcpd/mcpd/core/store/tally"
)

func tallied(table *tally.Table, err error) ([]core.Tally, error) {
	if err != nil {
		return nil, err
	}
	return table.Result()
}

// TallyRuns implements core.Aggregator. It reads no partition whose entry in the catalog says enough.
func (s *Store) TallyRuns(ctx context.Context, filter core.RunFilter, by core.Grouping) ([]core.Tally, error) {
	needsRows := slices.ContainsFunc(by.By, func(key string) bool { return key != core.LabelStatus && key != core.LabelKind })
	return searching(ctx, s, filter.Project, spanStream, filter.TraceIDs, func(s *search) ([]core.Tally, error) {
		runs, table, sketch := searchRuns(s, &filter), tally.New(by), new(runSketch)
		return tallied(table, s.each(func(c candidate) error {
			if !needsRows && runs.isCertain(c) {
				table.AddRun(sketch.of(c.entry))
				return nil
			}
			run, err := runs.read(c)
			if run != nil && err == nil {
				table.AddRun(run)
			}
			return err
		}))
	})
}

// runSketch is a row with just the fields that the catalog has, made without allocating.
type runSketch struct {
	run           core.Run
	usage         core.Usage
	cost          core.Cost
	input, output int64
}

func (s *runSketch) of(e *entry) *core.Run {
	r := &s.run
	r.TraceID, r.StartTime, r.SpanCount, r.Unpriced = e.trace, core.Time(e.keys[colStart]), int(e.keys[colSpanCount]), int(e.unpriced)
	r.Kind, r.Status = core.SpanKind(valueAt(r.Kind.Values(), e.kind)), core.Status(valueAt(r.Status.Values(), e.status))
	r.Labels = append(r.Labels[:0], core.Label{Key: core.LabelKind, Value: string(r.Kind)}, core.Label{Key: core.LabelStatus, Value: string(r.Status)})
	r.DurationNS, r.Usage, r.Cost = nil, nil, nil
	if e.keys[colDuration] != core.NoKey {
		r.DurationNS = &e.keys[colDuration]
	}
	if tokens := e.keys[colTokens]; tokens != core.NoKey {
		s.input, s.output = e.inputTokens, tokens-e.inputTokens
		s.usage.InputTokens, s.usage.OutputTokens, r.Usage = &s.input, &s.output, &s.usage
	}
	if key := e.keys[colCost]; key != core.NoKey {
		s.cost.Currency, s.cost.TotalCost, r.Cost = core.USD, math.Copysign(math.Float64frombits(uint64(max(key, -key))), float64(key)), &s.cost
	}
	return r
}

func valueAt(values []string, ordinal uint8) string {
	if int(ordinal) < len(values) {
		return values[ordinal]
	}
	return ""
}

// TallySpans implements core.Aggregator.
func (s *Store) TallySpans(ctx context.Context, filter core.SpanFilter, by core.Grouping) ([]core.Tally, error) {
	return searching(ctx, s, filter.Project, spanStream, filter.TraceIDs, func(s *search) ([]core.Tally, error) {
		if err := s.withinRuns(filter.Runs); err != nil {
			return nil, err
		}
		spans, table, list := searchSpans(s, filter), tally.New(by), new(spanList)
		return tallied(table, s.each(func(c candidate) error {
			places, err := spans.read(c, list, func(*core.Span) bool { return true })
			if len(places) == 0 {
				return err
			}
			shares := rollup.Shares(list.spans)
			for _, place := range places {
				table.AddSpan(&list.spans[place], &shares[place], core.Time(c.keys[colStart]))
			}
			return err
		}))
	})
}

// TallyScores implements core.Aggregator.
func (s *Store) TallyScores(ctx context.Context, filter core.ScoreFilter, by core.Grouping) ([]core.Tally, error) {
	return searchTarget(ctx, s, scoreStream, filter.Target, func(s *search) ([]core.Tally, error) {
		if err := s.narrowToScores(&filter); err != nil {
			return nil, err
		}
		table := tally.New(by)
		return tallied(table, s.each(func(c candidate) error {
			scores, run, err := s.scoresIn(c, &filter)
			for _, score := range scores {
				table.AddScore(score, run)
			}
			return err
		}))
	})
}
