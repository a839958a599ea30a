// Package spec describes routes: as OpenAPI, as docs/api.md, and to the terminal and MCP.
package spec

import (
	"reflect"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
)

// Version is the version of the API that the document describes.
const Version = "1.0.0"

type (
	operation struct {
		ID          string              `json:"operationId"`
		Summary     string              `json:"summary"`
		Description string              `json:"description,omitzero"`
		Scope       route.Scope         `json:"x-scope,omitzero"`
		Capability  types.Capability    `json:"x-capability,omitzero"`
		Security    []object            `json:"security,omitzero"`
		Parameters  []parameter         `json:"parameters,omitzero"`
		Body        *contents           `json:"requestBody,omitzero"`
		Responses   map[string]contents `json:"responses"`
	}
	parameter struct {
		Name        string `json:"name"`
		In          string `json:"in"`
		Description string `json:"description"`
		Required    bool   `json:"required,omitzero"`
		Explode     *bool  `json:"explode,omitzero"`
		// Prefix goes before each key of an object parameter: facet={"a":"b"} is sent as facet.a=b.
		Prefix     string           `json:"x-prefix,omitzero"`
		Capability types.Capability `json:"x-capability,omitzero"`
		Schema     *route.Schema    `json:"schema"`
	}
	contents struct {
		Description string           `json:"description,omitzero"`
		Required    bool             `json:"required,omitzero"`
		Content     map[string]media `json:"content,omitempty"`
	}
	media struct {
		Schema *route.Schema `json:"schema"`
	}
	object = map[string]any
)

func newSchemas() *schemas {
	return &schemas{components: map[string]*route.Schema{}, types: map[string]reflect.Type{}}
}

// OpenAPI returns the document that /openapi.json serves.
func OpenAPI(routes []route.Route) []byte {
	known, paths := newSchemas(), map[string]map[string]operation{}
	for _, declared := range routes {
		if paths[declared.Path] == nil {
			paths[declared.Path] = map[string]operation{}
		}
		paths[declared.Path][strings.ToLower(declared.Method)] = known.operation(&declared)
	}
	document, err := json.Marshal(object{
		"openapi": "3.0.3",
		"info": object{
			"title": "mcpd", "version": Version,
			"description": "Find LLM and agent runs by what was said in them.",
		},
		"paths": paths,
		"components": object{
			"schemas":         known.components,
			"securitySchemes": object{"key": object{"type": "http", "scheme": "bearer"}},
		},
	}, json.Deterministic(true), jsontext.WithIndent("  "))
	if err != nil {
		panic(err) // the document is made of declarations alone
	}
	return append(document, '\n')
}

func (s *schemas) operation(declared *route.Route) operation {
	op := operation{
		ID: declared.ID, Summary: declared.Summary, Description: declared.Doc, Scope: declared.Scope, Capability: declared.Needs,
		Responses: map[string]contents{
			"default": {
				Description: "A refusal.",
				Content:     map[string]media{route.MediaJSON: {s.of(reflect.TypeFor[types.Problem](), inReply)}},
			},
		},
	}
	if declared.Scope != route.ScopeOpen {
		op.Security = []object{{"key": []string{}}, {}} // a server without keys asks for none
	}
	for _, param := range declared.Params {
		op.Parameters = append(op.Parameters, s.parameter(declared, param.Declared()))
	}
	if len(declared.Handler.Body) > 0 {
		op.Body = &contents{Required: true, Content: s.content(declared.Handler.Body, inBody)}
	}
	if declared.Mandatory != nil {
		s.components[strings.TrimPrefix(op.Body.Content[route.MediaJSON].Schema.Ref,
			componentPrefix)].Required = declared.Mandatory
	}
	if len(declared.Handler.Reply) > 0 {
		op.Responses["200"] = contents{Description: "Success.", Content: s.content(declared.Handler.Reply, inReply)}
	}
	return op
}

func (s *schemas) parameter(declared *route.Route, d route.Declaration) parameter {
	p := parameter{
		Name: d.Name, In: "query", Description: d.Doc, Required: d.IsRequired, Capability: d.Capability,
		Schema: &d.Schema,
	}
	if declared.InPath(d) {
		p.In, p.Required = "path", true
	}
	switch {
	case d.IsFamily():
		p.Name, p.Prefix, p.Schema = strings.TrimSuffix(d.Name, "."), d.Name, &route.Schema{
			Type:                 "object",
			AdditionalProperties: p.Schema,
		}
	case d.Schema.Type == "array":
		p.Explode = new(false)
	case d.Enum != nil && d.Fallback == "":
		p.Schema = s.of(d.Enum, inReply)
	case d.Fallback != "" && d.Schema.Type == "string":
		p.Schema.Default = d.Fallback
	case d.Fallback != "":
		p.Schema.Default = jsontext.Value(d.Fallback)
	}
	return p
}

func (s *schemas) content(byMedia map[string]reflect.Type, way direction) map[string]media {
	content := map[string]media{}
	for name, t := range byMedia {
		switch {
		case t != nil:
			content[name] = media{s.of(t, way)}
		case name == route.MediaJSON:
			content[name] = media{&route.Schema{Type: "object"}}
		default:
			content[name] = media{&route.Schema{Type: "string", Format: "binary"}}
		}
	}
	return content
}
