package analytics

import (
	"cmp"
	"context"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// Costs says where the money went.
type Costs struct {
	Period
	Currency string `json:"currency"`
	Spend
	Groups   []Group     `json:"groups" doc:"The most costly first."`
	Series   []CostPoint `json:"series,omitzero" doc:"With bucket: the listed groups over time, oldest first."`
	Warnings []string    `json:"warnings,omitempty"`
}

// CostPoint is what one group spent in one bucket.
type CostPoint struct {
	Timestamp core.Time `json:"timestamp"`
	Key       string    `json:"key"`
	Spend
}

// CostsOf groups what the selected runs spent. q.GroupBy must be set.
func CostsOf(ctx context.Context, store core.Store, q Question) (*Costs, error) {
	buckets, err := tallyGroups(ctx, store, q, q.Bucket)
	if err != nil {
		return nil, err
	}
	costs := &Costs{Period: periodOf(q.Runs.Window, q.Bucket), Currency: core.USD, Spend: spendOf(new(sum(buckets)))}
	costs.Groups, costs.Warnings = leading(merge(buckets, byKeys), mostCostly)
	if q.Bucket == 0 {
		return costs, nil
	}
	listed := map[string]bool{}
	for _, group := range costs.Groups {
		listed[group.Key] = true
	}
	costs.Series = []CostPoint{}
	for i := range buckets {
		if key := cmp.Or(buckets[i].Keys[0], None); listed[key] {
			costs.Series = append(costs.Series, CostPoint{buckets[i].Start, key, spendOf(&buckets[i])})
		}
	}
	slices.SortStableFunc(costs.Series, func(a, b CostPoint) int { return cmp.Compare(a.Timestamp, b.Timestamp) })
	return costs, checkPoints(int64(len(costs.Series)))
}
