package badgerstore

import (
	"cmp"
	"context"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/tally"
)

// TallyMetric implements core.Aggregator.
func (s *Store) TallyMetric(ctx context.Context, filter core.MetricFilter, by core.Grouping) ([]core.Tally, error) {
	return searching(ctx, s, filter.Project, pointStream, nil, func(s *search) ([]core.Tally, error) {
		s.requireLabel(recordLabelTerm, core.Where(core.LabelMetricName, filter.Name))
		inWindow, table := *s, tally.New(by)
		inWindow.within(colFirstTime, colLastTime, filter.Window)
		// A stream's labels never change, but nothing here relies on it: they are applied after subtracting.
		anyLabels := core.MetricFilter{Project: filter.Project, Name: filter.Name, Window: filter.Window}
		var cumulative []core.MetricPoint
		err := inWindow.each(func(c candidate) error {
			points, err := valuesIn(&inWindow, c, anyLabels.Matches)
			for _, point := range points {
				if point.Stream != "" {
					cumulative = append(cumulative, *point)
				} else if filter.Matches(point) {
					table.AddPoint(point)
				}
			}
			return err
		})
		if err == nil && len(cumulative) > 0 {
			cumulative, err = appendPrevious(s, &filter, cumulative)
			table.AddPoints(&filter, cumulative)
		}
		return tallied(table, err)
	})
}

// appendPrevious adds each stream's last point before the window, reading backwards from there until
// it has them all.
func appendPrevious(s *search, filter *core.MetricFilter, points []core.MetricPoint) ([]core.MetricPoint, error) {
	if filter.Window.From == 0 {
		return points, nil
	}
	previous, streams := map[string]*core.MetricPoint{}, core.Condition{Key: streamKey}
	for i := range points {
		if _, listed := previous[points[i].Stream]; !listed {
			previous[points[i].Stream], streams.Values = nil, append(streams.Values, points[i].Stream)
		}
	}
	earlier := core.MetricFilter{Project: filter.Project, Name: filter.Name, Window: core.Window{To: filter.Window.From}}
	s.within(colFirstTime, colLastTime, earlier.Window)
	s.requireLabel(recordLabelTerm, streams)
	var partitions []candidate
	if err := s.each(func(c candidate) error { partitions = append(partitions, c); return nil }); err != nil {
		return nil, err
	}
	slices.SortFunc(partitions, func(a, b candidate) int { return cmp.Compare(b.key(colLastTime), a.key(colLastTime)) })
	unfound, oldest := len(previous), earlier.Window.To
	for _, c := range partitions {
		if unfound == 0 && core.Time(c.key(colLastTime)) < oldest {
			break
		}
		found, err := valuesIn(s, c, earlier.Matches)
		if err = cmp.Or(err, s.ctx.Err()); err != nil {
			return nil, err
		}
		for _, point := range found {
			known, wanted := previous[point.Stream]
			if wanted && (known == nil || cmp.Or(cmp.Compare(point.Timestamp, known.Timestamp), cmp.Compare(point.MetricID, known.MetricID)) > 0) {
				if previous[point.Stream] = point; known == nil {
					unfound, oldest = unfound-1, min(oldest, point.Timestamp)
				}
			}
		}
	}
	for _, point := range previous {
		if point != nil {
			points = append(points, *point)
		}
	}
	return points, nil
}
