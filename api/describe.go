package api

import (
	"cmp"
	"slices"
	"strings"
)

// QueryParameter describes a parameter to the programs that offer it under their own syntax: the
// terminal's flags and the MCP tools.
type QueryParameter struct {
	Name, Doc, Default string
	// Type and Format are those of JSON Schema. An object's entries are each sent as NAME.KEY=VALUE,
	// and an array's items joined by commas.
	Type, Format string
	Choices      []string
	Required     bool
}

// QueryParameters returns the query's vocabulary on the route with an ID, except for some names.
func QueryParameters(routeID string, except ...string) (described []QueryParameter) {
	routes := new(Server).Routes()
	route := routes[slices.IndexFunc(routes, func(r Route) bool { return r.ID == routeID })]
	for _, param := range route.Params {
		d := param.declared()
		if route.inPath(d) || slices.Contains(except, d.name) {
			continue
		}
		p := QueryParameter{
			Name: strings.TrimSuffix(d.name, "."), Doc: d.doc, Default: d.fallback, Required: d.required,
			Type: d.schema.Type, Format: d.schema.Format, Choices: cmp.Or(d.schema.Items, &d.schema).Enum,
		}
		if d.isFamily() {
			p.Type = "object"
		}
		described = append(described, p)
	}
	return described
}
