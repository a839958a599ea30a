package analytics

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
)

// Discover is Store.Discover, with what the derived metrics add to the three metric facets.
func Discover(
	ctx context.Context, store core.Store, project, label, prefix string, limit int,
) ([]core.FacetValue, error) {
	stored, err := store.Discover(ctx, project, label, prefix, limit)
	if err != nil {
		return nil, err
	}
	var derived []core.FacetValue
	switch d := (discoverer{store, project}); {
	case label == core.LabelMetricName:
		derived, err = d.names(ctx, prefix)
	case label == core.LabelMetricLabelKey:
		derived, err = d.keys(ctx)
	case strings.HasPrefix(label, core.MetricLabelPrefix):
		derived, err = d.values(ctx, strings.TrimPrefix(label, core.MetricLabelPrefix), prefix, limit)
	default:
		return stored, nil
	}
	values := slices.DeleteFunc(append(stored, derived...), func(v core.FacetValue) bool {
		return !strings.HasPrefix(v.Value, prefix)
	})
	slices.SortFunc(values, func(a, b core.FacetValue) int {
		return cmp.Or(cmp.Compare(a.Value, b.Value), cmp.Compare(b.LastSeen, a.LastSeen))
	})
	values = slices.CompactFunc(values, func(a, b core.FacetValue) bool { return a.Value == b.Value })
	return values[:min(len(values), limit)], err
}

// discoverer tells from a project's steps what its derived metrics hold.
type discoverer struct {
	store   core.Store
	project string
}

// names lists the durations that have steps, and the two token totals with the models' duration.
func (d discoverer) names(ctx context.Context, prefix string) (names []core.FacetValue, err error) {
	for name, metric := range derivedMetrics {
		kinds := metric.kinds
		if name == totalInputTokens || name == totalOutputTokens {
			kinds = []string{string(core.KindModelGeneration)}
		}
		if kinds == nil || !strings.HasPrefix(name, prefix) {
			continue
		}
		if names, err = d.appendIfSeen(ctx, names, name, core.Where(core.LabelKind, kinds...)); err != nil {
			return nil, err
		}
	}
	return names, nil
}

// keys lists the labels whose values can be listed, and that have any.
func (d discoverer) keys(ctx context.Context) (keys []core.FacetValue, err error) {
	for _, key := range []string{core.LabelModel, core.LabelProvider, core.LabelStatus} {
		values, err := d.values(ctx, key, "", mostValuesToDateAKey)
		if err != nil {
			return nil, err
		}
		for _, value := range values {
			keys = append(keys, core.FacetValue{Value: key, LastSeen: value.LastSeen})
		}
	}
	return keys, nil
}

const mostValuesToDateAKey = 1000

func (d discoverer) values(ctx context.Context, key, prefix string, limit int) (values []core.FacetValue, err error) {
	switch key {
	case core.LabelModel, core.LabelProvider:
		return d.store.Discover(ctx, d.project, key, prefix, limit)
	case core.LabelStatus:
		var timed []string
		for _, metric := range derivedMetrics {
			timed = append(timed, metric.kinds...)
		}
		for _, status := range []core.Status{core.StatusOK, core.StatusError, core.StatusCancelled} {
			values, err = d.appendIfSeen(ctx, values, string(status), core.Where(core.LabelKind, timed...),
				core.Where(key, string(status)))
			if err != nil {
				return nil, err
			}
		}
	}
	return values, nil
}

// appendIfSeen adds value if some step meets the conditions.
func (d discoverer) appendIfSeen(
	ctx context.Context, values []core.FacetValue, value string, conditions ...core.Condition,
) ([]core.FacetValue, error) {
	filter := core.SpanFilter{Project: d.project, Conditions: conditions}
	latest, err := d.store.Spans(ctx, filter, core.Page{Sort: core.SortArrival, Limit: 1}, core.Outline)
	if len(latest) > 0 {
		values = append(values, core.FacetValue{Value: value, LastSeen: latest[0].ReceivedAt})
	}
	return values, err
}
