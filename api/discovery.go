package api

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/analytics"
)

const facetLabelValue = "metric_label_value"

var (
	builtInFacets = slices.Concat(core.RunFacets,
		[]string{core.LabelMetricName, core.LabelMetricLabelKey, facetLabelValue})

	paramDiscovered = route.Text("facet", "One of `"+strings.Join(builtInFacets, "`, `")+
		"`, a key of metadata as `meta.KEY`, or a plugin's facet as `NAME` or `facet.NAME`.").Required()
	paramLabelKey = route.Text("key", "With `facet=metric_label_value`: the label.")
	paramPrefix   = route.Text("prefix", "What the values start with, literally and in the same case.")
)

func (s *Server) discoveryRoutes() []route.Route {
	return []route.Route{{
		Method: http.MethodGet, Path: "/v1/api/discovery", ID: "discover", Scope: route.ScopeRead,
		Summary: "The values that a facet has taken",
		Doc:     "Every facet but the three `metric_` ones is also a filter of the run list, under the same name.",
		Params: []route.Parameter{
			route.ParamProject, paramDiscovered, paramLabelKey, paramPrefix,
			route.Limit(100, 1000, 100),
		},
		Handler: route.Replies(s.discover),
	}, {
		Method: http.MethodGet, Path: "/v1/api/projects", ID: "listProjects", Scope: route.ScopeRead,
		Summary: "The projects that the key names, or else all that hold data",
		Doc:     "`project` is taken, so that a client can send it with every request, and changes nothing.",
		Params:  []route.Parameter{route.ParamProject}, OwnProject: true,
		Handler: route.Replies(func(c *route.Call) ([]string, error) {
			if c.Caller.Projects != nil {
				return slices.Sorted(slices.Values(c.Caller.Projects)), nil
			}
			return s.Store.Projects(c)
		}),
	}}
}

func (s *Server) discover(c *route.Call) (*types.Discovery, error) {
	reply := &types.Discovery{Facet: strings.TrimSpace(paramDiscovered.Of(c)), Key: paramLabelKey.Of(c)}
	if builtIn := strings.ToLower(reply.Facet); slices.Contains(builtInFacets, builtIn) {
		reply.Facet = builtIn
	}
	label, err := s.labelOf(reply.Facet, reply.Key)
	if err != nil {
		return nil, err
	}
	reply.Warnings = c.Warnings()
	prefix, limit := paramPrefix.Of(c), route.ParamLimit.Of(c)
	values, err := analytics.Discover(c, s.Store, c.Project, label, prefix, limit+1)
	reply.Values, reply.HasMore = values[:min(len(values), limit)], len(values) > limit
	return reply, err
}

// labelOf returns the key under which the store has a facet's values.
func (s *Server) labelOf(facet, key string) (string, error) {
	if !slices.Contains(builtInFacets, facet) && s.knowsFacet("", core.FacetPrefix+facet) == nil {
		facet = core.FacetPrefix + facet
	}
	ofPlugin := strings.HasPrefix(facet, core.FacetPrefix)
	switch {
	case !analytics.IsOpenGrouping(facet) && !slices.Contains(builtInFacets, facet):
		return "", core.FieldErrorf(paramDiscovered.Name,
			"%s is not a facet.%s The facets are %s, meta.KEY, and facet.NAME for a plugin's.",
			route.Quote(facet), route.Suggest(facet, builtInFacets), strings.Join(builtInFacets, ", "))
	case facet == facetLabelValue && key == "":
		return "", core.FieldErrorf(paramLabelKey.Name, "facet=%s needs key, the label whose values to list", facet)
	case facet == facetLabelValue:
		return core.MetricLabelPrefix + key, nil
	case key != "":
		return "", core.FieldErrorf(paramLabelKey.Name, "key goes only with facet=%s: it would not narrow this list",
			facetLabelValue)
	case ofPlugin:
		return facet, cmp.Or(s.require(types.CapCustomFacets), s.knowsFacet(paramDiscovered.Name, facet))
	}
	return facet, nil
}
