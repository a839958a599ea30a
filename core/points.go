package core

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core/limits"
)

// perRequestLabels name what differs with every request, or who made it. As labels they would give
// each point a series of its own. They are written without underscores.
var perRequestLabels = []string{
	"traceid", "spanid", "userid", "sessionid", "requestid", "runid", "threadid", "messageid",
	"email", "ip", "ipaddress", "url", "path", "query", "timestamp", "uuid", "id",
}

// Tidy drops the labels that no one could group by, and a distribution that makes no sense.
// The point keeps its value and count.
func (m *MetricPoint) Tidy() {
	maps.DeleteFunc(m.Labels, func(key, value string) bool {
		name := strings.ReplaceAll(strings.ToLower(key[strings.LastIndexByte(key, '.')+1:]), "_", "")
		return len(value) > limits.LabelBytes || slices.Contains(perRequestLabels, name)
	})
	if len(m.Labels) > limits.Labels {
		for _, key := range slices.Sorted(maps.Keys(m.Labels))[limits.Labels:] {
			delete(m.Labels, key)
		}
	}
	b := m.Buckets
	if b == nil {
		return
	}
	if len(b.Counts) != len(b.Bounds)+1 || len(b.Counts) > limits.Buckets || !slices.IsSorted(b.Bounds) ||
		slices.ContainsFunc(b.Bounds, func(bound float64) bool { return math.IsNaN(bound) || math.IsInf(bound, 0) }) {
		b.Bounds, b.Counts = nil, nil
	}
	b.Count = min(max(b.Count, 0), limits.Observations)
	for i, count := range b.Counts {
		b.Counts[i] = min(max(count, 0), limits.Observations)
	}
}
