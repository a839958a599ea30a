package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
)

// QueryParameters returns the query's vocabulary on the route with an ID, except for some names.
func QueryParameters(routes []route.Route, routeID string, except ...string) (described []types.QueryParameter) {
	declared := routes[slices.IndexFunc(routes, func(r route.Route) bool { return r.ID == routeID })]
	for _, param := range declared.Params {
		d := param.Declared()
		if declared.InPath(d) || slices.Contains(except, d.Name) {
			continue
		}
		p := types.QueryParameter{
			Name: strings.TrimSuffix(d.Name, "."), Doc: d.Doc, Default: d.Fallback, Required: d.IsRequired,
			Type: d.Schema.Type, Format: d.Schema.Format, Choices: cmp.Or(d.Schema.Items, &d.Schema).Enum,
		}
		if d.IsFamily() {
			p.Type = "object"
		}
		described = append(described, p)
	}
	return described
}
