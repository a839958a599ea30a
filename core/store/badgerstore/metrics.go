package badgerstore

import (
	"cmp"
	"context"
	"maps"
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
		if err != nil {
			return nil, err
		}
		return table.Result()
	})
}

// appendPrevious adds each stream's last point before the window.
func appendPrevious(s *search, filter *core.MetricFilter, points []core.MetricPoint) ([]core.MetricPoint, error) {
	if filter.Window.From == 0 {
		return points, nil
	}
	previous := map[string]*core.MetricPoint{}
	for i := range points {
		previous[points[i].Stream] = nil
	}
	earlier := core.MetricFilter{Project: filter.Project, Name: filter.Name}
	earlier.Window.To = filter.Window.From
	if err := findLatest(s, &earlier, previous); err != nil {
		return nil, err
	}
	for _, point := range previous {
		if point != nil {
			points = append(points, *point)
		}
	}
	return points, nil
}

// findLatest gives each stream in latest its last point that the filter selects, if it has one. It
// reads backwards until it has them all, and no partition that is left could hold a later one.
func findLatest(s *search, filter *core.MetricFilter, latest map[string]*core.MetricPoint) error {
	s.within(colFirstTime, colLastTime, filter.Window)
	s.requireLabel(recordLabelTerm, core.Where(streamKey, slices.Collect(maps.Keys(latest))...))
	var partitions []candidate
	err := s.walk(true, everywhere, func(c candidate) error {
		partitions = append(partitions, c)
		return nil
	})
	if err != nil {
		return err
	}
	slices.SortFunc(partitions, func(a, b candidate) int { return cmp.Compare(b.key(colLastTime), a.key(colLastTime)) })
	unfound, oldest := len(latest), filter.Window.To
	for _, c := range partitions {
		if unfound == 0 && core.Time(c.key(colLastTime)) < oldest {
			break
		}
		points, err := valuesIn(s, c, filter.Matches)
		if err = cmp.Or(err, s.ctx.Err()); err != nil {
			return err
		}
		for _, point := range points {
			known, isWanted := latest[point.Stream]
			if !isWanted || known != nil && !isLater(point, known) {
				continue
			}
			latest[point.Stream] = point
			if known == nil {
				unfound--
				oldest = min(oldest, point.Timestamp)
			}
		}
	}
	return nil
}

func isLater(a, b *core.MetricPoint) bool {
	return cmp.Or(cmp.Compare(a.Timestamp, b.Timestamp), cmp.Compare(a.MetricID, b.MetricID)) > 0
}
