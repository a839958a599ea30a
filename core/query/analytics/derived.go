package analytics

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
)

// derivedMetric is computed from spans when it is asked for, so it follows their rewrites and deletions.
type derivedMetric struct {
	unit, measure string
	// kinds is empty for tokens, which count on whichever span is billed, as they do in a run's row.
	kinds []string
}

var derivedMetrics = func() map[string]derivedMetric {
	duration := func(kinds ...core.SpanKind) derivedMetric {
		metric := derivedMetric{unit: "ms", measure: core.MeasureDuration}
		for _, kind := range kinds {
			metric.kinds = append(metric.kinds, string(kind))
		}
		return metric
	}
	metrics := map[string]derivedMetric{
		"mcpd.agent.duration":     duration(core.KindAgentRun),
		"mcpd.model.duration":     duration(core.KindModelGeneration),
		"mcpd.processor.duration": duration(core.KindProcessorRun),
		"mcpd.tool.duration": duration(core.KindToolCall, core.KindClientToolCall, core.KindProviderToolCall,
			core.KindMCPToolCall),
		"mcpd.workflow.duration": duration(core.KindWorkflowRun),
		totalInputTokens:         {unit: "{token}", measure: "input"},
		totalOutputTokens:        {unit: "{token}", measure: "output"},
	}
	for _, key := range core.UsageKeys {
		if strings.Contains(key, "_") {
			metrics["mcpd.model."+key+"_tokens"] = derivedMetric{unit: "{token}", measure: key}
		}
	}
	return metrics
}()

const (
	totalInputTokens  = "mcpd.model.total_input_tokens"
	totalOutputTokens = "mcpd.model.total_output_tokens"
)

// DerivedLabels are the labels of every derived metric.
var DerivedLabels = []string{
	core.LabelEntityName, core.LabelKind, core.LabelModel, core.LabelName, core.LabelProvider, core.LabelStatus,
}

// DerivedMetrics lists the metrics that are computed from spans, sorted.
func DerivedMetrics() []string { return slices.Sorted(maps.Keys(derivedMetrics)) }

func checkDerivedLabels(field string, keys []string) error {
	if slices.ContainsFunc(keys, func(key string) bool { return !slices.Contains(DerivedLabels, key) }) {
		return core.FieldErrorf(field, "this metric is computed from steps, and its only labels are %s",
			strings.Join(DerivedLabels, ", "))
	}
	return nil
}

// from returns what stands in for the store's TallyMetric.
func (m derivedMetric) from(
	store core.Store,
) func(context.Context, core.MetricFilter, core.Grouping) ([]core.Tally, error) {
	return func(ctx context.Context, filter core.MetricFilter, by core.Grouping) ([]core.Tally, error) {
		if err := checkDerivedLabels("group_by", by.By); err != nil {
			return nil, err
		}
		if err := checkDerivedLabels("filter", slices.Collect(maps.Keys(filter.Labels))); err != nil {
			return nil, err
		}
		spans := core.SpanFilter{Project: filter.Project, Window: filter.Window}
		if m.kinds != nil {
			spans.Conditions = []core.Condition{core.Where(core.LabelKind, m.kinds...)}
		}
		for key, value := range filter.Labels {
			spans.Conditions = append(spans.Conditions, core.Where(key, value))
		}
		by.Measure, by.Calls = m.measure, slices.Contains(m.kinds, string(core.KindModelGeneration))
		tallies, err := store.TallySpans(ctx, spans, by)
		for i := range tallies {
			tallies[i].Unit = m.unit
		}
		return tallies, err
	}
}
