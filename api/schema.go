package api

import (
	"encoding"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
)

// schema is the part of an OpenAPI 3.0 schema object that mcpd needs.
type schema struct {
	Ref                  string             `json:"$ref,omitzero"`
	Type                 string             `json:"type,omitzero"`
	Format               string             `json:"format,omitzero"`
	Description          string             `json:"description,omitzero"`
	Nullable             bool               `json:"nullable,omitzero"`
	Pattern              string             `json:"pattern,omitzero"`
	Minimum              *int               `json:"minimum,omitzero"`
	Default              any                `json:"default,omitzero"`
	Enum                 []string           `json:"enum,omitzero"`
	Items                *schema            `json:"items,omitzero"`
	Required             []string           `json:"required,omitzero"`
	Properties           map[string]*schema `json:"properties,omitzero"`
	AdditionalProperties *schema            `json:"additionalProperties,omitzero"`
	// order lists Properties as the Go type does.
	order []string
}

const componentPrefix = "#/components/schemas/"

// schemas derives schemas from Go types, and collects the named ones.
type schemas struct {
	components map[string]*schema
	types      map[string]reflect.Type
}

// direction tells a reply, which always has the fields that are not omitted when empty, from a
// body, in which the server fills in what it can.
type direction bool

const (
	inReply direction = false
	inBody  direction = true
)

var fixedSchemas = map[reflect.Type]schema{
	reflect.TypeFor[core.Time]():    {Type: "string", Format: "date-time"},
	reflect.TypeFor[core.TraceID](): {Type: "string", Pattern: "^[0-9a-f]{32}$"},
	reflect.TypeFor[core.SpanID]():  {Type: "string", Pattern: "^[0-9a-f]{16}$"},
}

func (s *schemas) of(t reflect.Type, way direction) *schema {
	if fixed, ok := fixedSchemas[t]; ok {
		return &fixed
	}
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return s.of(t.Elem(), way)
	case t == reflect.TypeFor[core.Payload]() || kind == reflect.Interface || t.Implements(reflect.TypeFor[interface{ MarshalJSON() ([]byte, error) }]()) && kind == reflect.Slice:
		return s.named("Payload", reflect.TypeFor[core.Payload](), func() *schema {
			return &schema{Nullable: true, Description: "Any JSON value, as it was sent. Its keys are the sender's own."}
		})
	case t.Implements(reflect.TypeFor[core.Enum]()):
		return s.named(componentName(t), t, func() *schema {
			return &schema{Type: "string", Enum: reflect.Zero(t).Interface().(core.Enum).Values()}
		})
	case t.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return &schema{Type: "string"}
	case kind == reflect.Slice || kind == reflect.Array:
		return &schema{Type: "array", Items: s.of(t.Elem(), way)}
	case kind == reflect.Map:
		return &schema{Type: "object", AdditionalProperties: s.of(t.Elem(), way)}
	case kind == reflect.Struct:
		name := componentName(t)
		if way == inBody && !strings.HasSuffix(name, "Request") {
			name += "Input"
		}
		return s.named(name, t, func() *schema {
			object := &schema{Type: "object", Properties: map[string]*schema{}}
			s.addFields(object, t, way)
			return object
		})
	}
	return &schema{Type: jsonType(t)}
}

func jsonType(t reflect.Type) string {
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.String || t.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return "string"
	case t.Kind() == reflect.Bool:
		return "boolean"
	case zero.CanInt() || zero.CanUint():
		return "integer"
	case zero.CanFloat():
		return "number"
	case t.Kind() == reflect.Slice:
		return "array"
	}
	return "object"
}

// describeType says in a refusal what a field takes.
func describeType(t reflect.Type) string { return "a JSON " + jsonType(t) }

func (s *schemas) named(name string, t reflect.Type, build func() *schema) *schema {
	if other, seen := s.types[name]; !seen {
		s.types[name] = t // before building, since a type may refer to itself
		s.components[name] = build()
	} else if other != t {
		panic(fmt.Sprintf("api: %v and %v would both be the schema %s", t, other, name))
	}
	return &schema{Ref: componentPrefix + name}
}

// componentName is the type's own name in core and api, and has the package's before it elsewhere.
func componentName(t reflect.Type) string {
	name, pkg := capitalize(t.Name()), path.Base(t.PkgPath())
	if pkg == "core" || pkg == "api" || strings.HasPrefix(name, capitalize(pkg)) {
		return name
	}
	return capitalize(pkg) + name
}

func capitalize(name string) string { return strings.ToUpper(name[:1]) + name[1:] }

func (s *schemas) addFields(object *schema, t reflect.Type, way direction) {
	for field := range t.Fields() {
		tag := strings.Split(field.Tag.Get("json"), ",")
		if field.Anonymous && tag[0] == "" {
			s.addFields(object, field.Type, way)
			continue
		}
		if !field.IsExported() || tag[0] == "-" {
			continue
		}
		property := s.of(field.Type, way)
		always := !slices.Contains(tag, "omitzero") && !slices.Contains(tag, "omitempty")
		if property.Ref == "" { // OpenAPI 3.0 allows nothing beside a reference
			property.Description = field.Tag.Get("doc")
			property.Nullable = always && field.Type.Kind() == reflect.Pointer
		}
		object.Properties[tag[0]], object.order = property, append(object.order, tag[0])
		if always && way == inReply {
			object.Required = append(object.Required, tag[0])
		}
	}
}
