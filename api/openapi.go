package api

import (
	"net/http"
	"reflect"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// SpecVersion is the version of the API that the document describes.
const SpecVersion = "1.0.0"

type (
	operation struct {
		ID          string              `json:"operationId"`
		Summary     string              `json:"summary"`
		Description string              `json:"description,omitzero"`
		Scope       Scope               `json:"x-scope,omitzero"`
		Capability  Capability          `json:"x-capability,omitzero"`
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
		Prefix     string     `json:"x-prefix,omitzero"`
		Capability Capability `json:"x-capability,omitzero"`
		Schema     *schema    `json:"schema"`
	}
	contents struct {
		Description string           `json:"description,omitzero"`
		Required    bool             `json:"required,omitzero"`
		Content     map[string]media `json:"content,omitempty"`
	}
	media struct {
		Schema *schema `json:"schema"`
	}
	object = map[string]any
)

func newSchemas() *schemas {
	return &schemas{components: map[string]*schema{}, types: map[string]reflect.Type{}}
}

// OpenAPI returns the document that /openapi.json serves.
func (s *Server) OpenAPI() []byte {
	types, paths := newSchemas(), map[string]map[string]operation{}
	for _, route := range s.Routes() {
		if paths[route.Path] == nil {
			paths[route.Path] = map[string]operation{}
		}
		paths[route.Path][strings.ToLower(route.Method)] = types.operation(&route)
	}
	document, err := json.Marshal(object{
		"openapi": "3.0.3",
		"info":    object{"title": "mcpd", "version": SpecVersion, "description": "Find LLM and agent runs by what was said in them."},
		"paths":   paths,
		"components": object{
			"schemas":         types.components,
			"securitySchemes": object{"key": object{"type": "http", "scheme": "bearer"}},
		},
	}, json.Deterministic(true), jsontext.WithIndent("  "))
	if err != nil {
		panic(err) // the document is made of declarations alone
	}
	return append(document, '\n')
}

func (s *schemas) operation(route *Route) operation {
	op := operation{
		ID: route.ID, Summary: route.Summary, Description: route.Doc, Scope: route.Scope, Capability: route.Needs,
		Responses: map[string]contents{
			"default": {Description: "A refusal.", Content: map[string]media{mediaJSON: {s.of(reflect.TypeFor[Problem](), inReply)}}},
		},
	}
	if route.Scope != ScopeOpen {
		op.Security = []object{{"key": []string{}}, {}} // a server without keys asks for none
	}
	for _, param := range route.Params {
		op.Parameters = append(op.Parameters, s.parameter(route, param.declared()))
	}
	if len(route.Handler.body) > 0 {
		op.Body = &contents{Required: true, Content: s.content(route.Handler.body, inBody)}
	}
	if route.Mandatory != nil {
		s.components[strings.TrimPrefix(op.Body.Content[mediaJSON].Schema.Ref, componentPrefix)].Required = route.Mandatory
	}
	if len(route.Handler.reply) > 0 {
		op.Responses["200"] = contents{Description: "Success.", Content: s.content(route.Handler.reply, inReply)}
	}
	return op
}

func (s *schemas) parameter(route *Route, d declaration) parameter {
	p := parameter{Name: d.name, In: "query", Description: d.doc, Required: d.required, Capability: d.needs, Schema: &d.schema}
	if route.inPath(d) {
		p.In, p.Required = "path", true
	}
	switch {
	case d.isFamily():
		p.Name, p.Prefix, p.Schema = strings.TrimSuffix(d.name, "."), d.name, &schema{Type: "object", AdditionalProperties: p.Schema}
	case d.schema.Type == "array":
		p.Explode = new(false)
	case d.enum != nil && d.fallback == "":
		p.Schema = s.of(d.enum, inReply)
	case d.fallback != "" && d.schema.Type == "string":
		p.Schema.Default = d.fallback
	case d.fallback != "":
		p.Schema.Default = jsontext.Value(d.fallback)
	}
	return p
}

func (s *schemas) content(types map[string]reflect.Type, way direction) map[string]media {
	content := map[string]media{}
	for name, t := range types {
		switch {
		case t != nil:
			content[name] = media{s.of(t, way)}
		case name == mediaJSON:
			content[name] = media{&schema{Type: "object"}}
		default:
			content[name] = media{&schema{Type: "string", Format: "binary"}}
		}
	}
	return content
}

func (s *Server) documentRoutes() []Route {
	return []Route{{
		Method: http.MethodGet, Path: "/openapi.json", ID: "getOpenAPI", Summary: "This API as an OpenAPI 3.0 document",
		Handler: Raw(func(c *Call) error {
			c.Writer.Header().Set("Content-Type", mediaJSON)
			_, err := c.Writer.Write(s.document())
			return err
		}).Gives(mediaJSON, nil),
	}}
}
