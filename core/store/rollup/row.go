package rollup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
)

// Row returns the run's list row, without ReceivedAt and SpansAt. A run without spans has none.
func (r *Run) Row() (row core.Run, hasSpans bool) {
	hasSpans = r.FillRow(&row)
	return row, hasSpans
}

// FillRow is Row in the memory of another row, which nothing else may be using.
func (r *Run) FillRow(row *core.Run) (hasSpans bool) {
	r.followShares()
	t := &r.totals
	if t.spans == 0 {
		return false
	}
	root, b := r.root(), t.spending.whole()
	*row = core.Run{
		TraceID: r.id, RootSpanID: root.id, Name: root.name, Kind: root.kind, Status: root.status,
		StartTime: t.earliest.start, EndTime: t.end,
		SpanCount: t.spans, ErrorCount: t.errors, ModelCount: int(b.models), ToolCount: t.tools,
		Correlation: *root.correlation, Unpriced: int(b.unpriced + b.uncounted),
		IsComplete: root.parent.IsZero() && root.end != 0 && t.open == 0 && len(r.steps) == t.spans,

		Labels: row.Labels[:0], ScoreSummary: emptied(row.ScoreSummary), FeedbackSummary: emptied(row.FeedbackSummary),
	}
	if t.namer != nil {
		row.Name = cmp.Or(root.runName, t.namer.runName)
	}
	if t.errors > 0 {
		row.Status = core.StatusError
	}
	if t.end != 0 {
		row.DurationNS = new(int64(max(t.end-row.StartTime, 0)))
	}
	if b.input != 0 || b.output != 0 {
		row.Usage = &core.Usage{InputTokens: new(b.input), OutputTokens: new(b.output)}
	}
	if b.priced > 0 {
		row.Cost = &core.Cost{
			Currency: core.USD, TotalCost: b.dollars.Dollars(),
			IsEstimated: b.estimated > 0, IsPartial: row.Unpriced > 0,
		}
	}
	row.Correlation.Project = r.project
	for i, field := range row.Correlation.Fields() {
		if holder := t.holders[i]; holder != nil && *field == "" {
			*field = *holder.correlation.Fields()[i]
		}
	}
	t.sortLabels()
	row.Labels = append(slices.Grow(row.Labels, len(t.labels)+usualOtherLabels), t.labels...)
	for label := range r.callLabels {
		row.Labels = append(row.Labels, label)
	}
	r.notes.describe(row)
	Relabel(row)
	if len(r.aside) > 0 {
		row.Labels = slices.DeleteFunc(row.Labels, r.IsAside)
	}
	return true
}

// usualOtherLabels is about how many labels a row has besides those of its steps.
const usualOtherLabels = 12

// emptied never returns nil, which a reply would show as null.
func emptied[V any](m map[string]V) map[string]V {
	if m == nil {
		return map[string]V{}
	}
	clear(m)
	return m
}

// IsRestated reports whether a label only repeats the row's fields or other labels, so that Relabel
// can add it again. A store need not keep such labels.
func IsRestated(l core.Label) bool {
	switch l.Key {
	case core.LabelName, core.LabelKind, core.LabelStatus, core.LabelRootService, core.LabelMetaKey:
		return true
	case core.LabelService:
		return false
	}
	return slices.Contains(core.CorrelationKeys[:], l.Key)
}

// Relabel adds the labels that restate the row's fields, sorts them all, and fills in Tags and Facets from them.
func Relabel(row *core.Run) {
	labels := core.AppendLabel(row.Labels, core.LabelName, row.Name)
	labels = core.AppendLabel(labels, core.LabelKind, string(row.Kind))
	labels = core.AppendLabel(labels, core.LabelStatus, string(row.Status))
	labels = core.AppendLabel(labels, core.LabelRootService, row.Correlation.ServiceName)
	for i, field := range row.Correlation.Fields() {
		labels = core.AppendLabel(labels, core.CorrelationKeys[i], *field)
	}
	for i, l := range row.Labels {
		key, isMeta := strings.CutPrefix(l.Key, core.MetaPrefix)
		if isMeta && (i == 0 || row.Labels[i-1].Key != l.Key) {
			labels = append(labels, core.Label{Key: core.LabelMetaKey, Value: key})
		}
	}
	slices.SortFunc(labels, core.Label.Compare)
	row.Labels, row.Tags, row.Facets = slices.Compact(labels), nil, nil
	for _, l := range row.Labels {
		if l.Key == core.LabelTag {
			row.Tags = append(row.Tags, l.Value)
		} else if name, ok := strings.CutPrefix(l.Key, core.FacetPrefix); ok {
			put(&row.Facets, name, append(row.Facets[name], l.Value))
		}
	}
}
