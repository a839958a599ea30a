package spec

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
)

const referenceOpening = `# HTTP API

<!-- Written by "go generate ./api" from the routes' declarations. -->

The server has the same as an OpenAPI document at ` + "`/openapi.json`" + `. [Finding a run](finding-a-run.md) shows the routes at work.

- A parameter that a route does not list, a bad value, or two different values for one name is refused by name.
- An empty or blank value is an absent one. A list is joined by commas. Words from a fixed set take any letter case.
- A *time* is RFC 3339, or so long before now: -90s, -15m, -1h, -7d. A *duration* is the same without the sign.
- A reply's fields are left out when they have no value, unless the table says "always".
- A reply's ` + "`warnings`" + ` say where the answer may differ from what was meant.

`

// Reference returns docs/api.md.
func Reference(routes []route.Route, runFilters []route.Parameter) []byte {
	r := reference{schemas: newSchemas(), runFilters: runFilters}
	r.WriteString(referenceOpening + "| Route | Scope | |\n|---|---|---|\n")
	for _, declared := range routes {
		title := declared.Method + " " + declared.Path
		r.row(fmt.Sprintf("[`%s`](#%s)", title, anchor(title)), string(declared.Scope), declared.Summary)
	}
	r.WriteString("\n## Errors\n\nEvery refusal is a [Problem](#problem), but for those of the OTLP routes, which follow that protocol.\n\n")
	r.WriteString("| Status | `error` | When |\n|---|---|---|\n")
	for _, meaning := range types.ErrorMeanings {
		r.row(fmt.Sprint(meaning.Status), code(string(meaning.Code)), meaning.When)
	}
	r.WriteString("\n## Routes\n")
	for _, declared := range routes {
		r.route(&declared)
	}
	r.WriteString("\n## Types\n")
	for _, name := range slices.Sorted(maps.Keys(r.schemas.components)) {
		r.component(name, r.schemas.components[name])
	}
	return r.Bytes()
}

type reference struct {
	bytes.Buffer
	schemas    *schemas
	runFilters []route.Parameter
}

func (r *reference) row(cells ...string) { r.WriteString("| " + strings.Join(cells, " | ") + " |\n") }

func (r *reference) paragraph(text string) {
	if text != "" {
		r.WriteString("\n" + text + "\n")
	}
}

func (r *reference) route(declared *route.Route) {
	op := r.schemas.operation(declared)
	r.paragraph("### " + declared.Method + " " + declared.Path)
	r.paragraph(strings.TrimSpace(declared.Summary + ". " + declared.Doc))
	var facts []string
	if declared.Needs != "" {
		facts = append(facts, "Needs the capability "+code(string(declared.Needs))+".")
	}
	if op.Body != nil {
		facts = append(facts, "Takes "+describeContent(op.Body.Content)+".")
	}
	if reply, succeeds := op.Responses["200"]; succeeds {
		facts = append(facts, "Returns "+describeContent(reply.Content)+".")
	}
	r.paragraph(strings.Join(facts, " "))
	r.parameters(declared, op.Parameters)
}

// parameters spells the run list's filters out once, since several routes take them all.
func (r *reference) parameters(declared *route.Route, params []parameter) {
	inherits := declared.ID != "listTraces" && !slices.ContainsFunc(r.runFilters,
		func(p route.Parameter) bool { return !route.Named(declared.Params, p.Declared().Name) })
	if inherits {
		r.paragraph("It takes the filters of [the run list](#get-v1apitraces), and:")
	}
	if len(params) > 0 {
		r.WriteString("\n| Parameter | Type | Default | |\n|---|---|---|---|\n")
	}
	for i, param := range params {
		d := declared.Params[i].Declared()
		if inherits && route.Named(r.runFilters, d.Name) {
			continue
		}
		fallback, shape := code(d.Fallback), param.Schema
		if param.Required {
			fallback = "required"
		}
		if d.IsFamily() {
			shape = &d.Schema
		}
		r.row(code(d.ShownName()), describe(shape), fallback, d.Doc)
	}
}

func (r *reference) component(name string, shape *route.Schema) {
	r.paragraph("### " + name)
	r.paragraph(shape.Description)
	if shape.Enum != nil {
		r.paragraph("One of " + describe(shape) + ".")
	}
	if len(shape.Order) > 0 {
		r.WriteString("\n| Field | Type | Present | |\n|---|---|---|---|\n")
	}
	for _, field := range shape.Order {
		present := ""
		if slices.Contains(shape.Required, field) {
			present = "always"
		}
		r.row(code(field), describe(shape.Properties[field]), present, shape.Properties[field].Description)
	}
}

func describeContent(content map[string]media) string {
	var forms []string
	for _, name := range slices.Sorted(maps.Keys(content)) {
		if shape := content[name].Schema; name == route.MediaJSON && (shape.Ref != "" || shape.Items != nil) {
			forms = append(forms, describe(shape))
		} else {
			forms = append(forms, code(name))
		}
	}
	return strings.Join(forms, " or ")
}

func describe(shape *route.Schema) string {
	name, isRef := strings.CutPrefix(shape.Ref, componentPrefix)
	switch {
	case isRef:
		return fmt.Sprintf("[%s](#%s)", name, anchor(name))
	case shape.Enum != nil:
		return code(strings.Join(shape.Enum, "`, `"))
	case shape.Items != nil:
		return "list of " + describe(shape.Items)
	case shape.AdditionalProperties != nil:
		return "map of " + describe(shape.AdditionalProperties)
	case shape.Format == "moment" || shape.Format == "date-time":
		return "time"
	case shape.Format == "duration":
		return shape.Format
	case shape.Pattern != "":
		return "hex id"
	case shape.Nullable:
		return shape.Type + " or null"
	}
	return shape.Type
}

func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + text + "`"
}

// anchor is the fragment that Markdown gives a heading.
func anchor(heading string) string {
	return strings.NewReplacer(" ", "-", "/", "", "{", "", "}", "", ".", "").Replace(strings.ToLower(heading))
}
