package plugins

import (
	"context"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

func checkFacets(_ context.Context, p *Plugin) error {
	if err := checkCount("facet", len(p.Facets), limits.PluginFacets); err != nil {
		return err
	}
	seen := declared{what: "facet"}
	for _, facet := range p.Facets {
		if err := seen.add(facet.Name, facet.Reads); err != nil {
			return err
		}
	}
	return nil
}

func (e enricher) FacetValues(ctx context.Context, subject *enrich.Subject) (map[string][]string, error) {
	p := e.plugin
	var reads []string
	for _, facet := range p.Facets {
		reads = append(reads, facet.Reads...)
	}
	var reply wire.FacetValues
	if err := p.Call(ctx, wire.CustomFacets, new(present(subject, reads)), &reply); err != nil {
		return nil, err
	}
	values := map[string][]string{}
	for _, given := range reply {
		if !slices.ContainsFunc(p.Facets, func(f wire.Facet) bool { return f.Name == given.Key }) {
			return nil, p.Reject("it gave values to a facet that it does not declare")
		}
		for _, value := range given.Values {
			if value = strings.ToValidUTF8(strings.TrimSpace(value), "\uFFFD"); value != "" {
				values[given.Key] = append(values[given.Key], value)
			}
		}
	}
	for name := range values {
		slices.Sort(values[name])
		values[name] = slices.Compact(values[name])
	}
	return values, nil
}
