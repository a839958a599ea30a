package api

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/analytics"
)

// Discovery is the values that a facet has taken.
type Discovery struct {
	Facet    string            `json:"facet"`
	Key      string            `json:"key,omitzero"`
	Values   []core.FacetValue `json:"values" doc:"Ordered by value, byte by byte."`
	HasMore  bool              `json:"has_more,omitzero" doc:"The limit cut the list short: narrow it with prefix."`
	Warnings []string          `json:"warnings,omitempty"`
}

const facetLabelValue = "metric_label_value"

var (
	builtInFacets = slices.Concat(core.RunFacets, []string{core.LabelMetricName, core.LabelMetricLabelKey, facetLabelValue})

	paramDiscovered = Text("facet", "One of `"+strings.Join(builtInFacets, "`, `")+"`, or a plugin's, as `NAME` or `facet.NAME`.").Required()
	paramLabelKey   = Text("key", "With `facet=metric_label_value`: the label.")
	paramPrefix     = Text("prefix", "What the values start with, literally and in the same case.")
)

func (s *Server) discoveryRoutes() []Route {
	return []Route{{
		Method: http.MethodGet, Path: "/v1/api/discovery", ID: "discover", Scope: ScopeRead, Needs: CapDiscovery,
		Summary: "The values that a facet has taken",
		Doc:     "Every facet but the three `metric_` ones is also a filter of the run list, under the same name.",
		Params:  []Parameter{paramProject, paramDiscovered, paramLabelKey, paramPrefix, Limit(100, 1000, 100)},
		Handler: Replies(s.discover),
	}, {
		Method: http.MethodGet, Path: "/v1/api/projects", ID: "listProjects", Scope: ScopeRead,
		Summary: "The projects that hold data and that the key reaches",
		Doc:     "`project` is taken, so that a client can send it with every request, and changes nothing.",
		Params:  []Parameter{paramProject}, OwnProject: true,
		Handler: Replies(func(c *Call) ([]string, error) {
			projects, err := s.Store.Projects(c)
			return slices.DeleteFunc(projects, func(project string) bool { return !c.Caller.Reaches(project) }), err
		}),
	}}
}

func (s *Server) discover(c *Call) (*Discovery, error) {
	reply := &Discovery{Facet: strings.TrimSpace(paramDiscovered.Of(c)), Key: paramLabelKey.Of(c)}
	if builtIn := strings.ToLower(reply.Facet); slices.Contains(builtInFacets, builtIn) {
		reply.Facet = builtIn
	}
	label, err := s.labelOf(reply.Facet, reply.Key)
	if err == nil {
		err = c.warnIfCapped(label)
	}
	if err != nil {
		return nil, err
	}
	reply.Warnings = c.warnings
	prefix, limit := paramPrefix.Of(c), paramLimit.Of(c)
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
	case !ofPlugin && !slices.Contains(builtInFacets, facet):
		return "", core.FieldErrorf(paramDiscovered.name, "%s is not a facet.%s The facets are %s, and facet.NAME for a plugin's.",
			quote(facet), suggest(facet, builtInFacets), strings.Join(builtInFacets, ", "))
	case facet == facetLabelValue && key == "":
		return "", core.FieldErrorf(paramLabelKey.name, "facet=%s needs key, the label whose values to list", facet)
	case facet == facetLabelValue:
		return core.MetricLabelPrefix + key, nil
	case key != "":
		return "", core.FieldErrorf(paramLabelKey.name, "key goes only with facet=%s: it would not narrow this list", facetLabelValue)
	case ofPlugin:
		return facet, cmp.Or(s.require(CapCustomFacets), s.knowsFacet(paramDiscovered.name, facet))
	}
	return facet, nil
}
