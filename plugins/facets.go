package plugins

import (
	"context"
	"fmt"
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
		if err := seen.add(facet.Name, facet.Reads, facet.Sample); err != nil {
			return err
		}
	}
	return nil
}

// facetCalls gives each facet that asks a model a call of its own. The others share one.
func (e enricher) facetCalls(subject *enrich.Subject, asked []enrich.Facet) (calls []*call) {
	add := func(names, reads []string, mayAsk bool) {
		request := &wire.FacetRequest{Run: present(subject, reads), Facets: names}
		calls = append(calls, &call{
			ability: wire.CustomFacets, request: request, run: &request.Run, reply: &wire.FacetValues{}, mayAsk: mayAsk,
		})
	}
	var plain, plainReads []string
	for _, facet := range e.plugin.Facets {
		switch {
		case !slices.ContainsFunc(asked, func(f enrich.Facet) bool { return f.Name == facet.Name }):
		case facet.AsksModel:
			add([]string{facet.Name}, facet.Reads, true)
		default:
			plain = append(plain, facet.Name)
			plainReads = append(plainReads, facet.Reads...)
		}
	}
	if plain != nil {
		add(plain, plainReads, false)
	}
	return calls
}

func (e enricher) FacetValues(
	ctx context.Context, subject *enrich.Subject, facets []enrich.Facet,
) (map[string][]string, error) {
	calls := e.facetCalls(subject, facets)
	e.callAll(ctx, subject, calls)
	values := map[string][]string{}
	var errs []error
	for _, c := range calls {
		if c.err == nil {
			c.err = e.addValues(values, c.request.(*wire.FacetRequest).Facets, *c.reply.(*wire.FacetValues))
		}
		errs = append(errs, c.err)
	}
	return values, joinDistinct(errs)
}

// addValues takes the wanted facets from a reply. A plugin may give the values of its others too.
func (e enricher) addValues(into map[string][]string, wanted []string, reply wire.FacetValues) error {
	p, given := e.plugin, map[string][]string{}
	for _, facet := range reply {
		if !slices.ContainsFunc(p.Facets, func(f wire.Facet) bool { return f.Name == facet.Key }) {
			return p.Reject("it gave values to a facet that it does not declare")
		}
		for _, value := range facet.Values {
			if value := strings.ToValidUTF8(strings.TrimSpace(value), "\uFFFD"); value != "" {
				given[facet.Key] = append(given[facet.Key], value)
			}
		}
	}
	var errs []error
	for _, name := range wanted {
		values := slices.Compact(slices.Sorted(slices.Values(given[name])))
		if len(values) > limits.FacetValuesOfRun {
			errs = append(errs,
				p.Reject(fmt.Sprintf("it gave the facet %s over %d values", name, limits.FacetValuesOfRun)))
			continue
		}
		into[name] = values
	}
	return joinDistinct(errs)
}
