package spec

import (
	"encoding"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/core"
)

const componentPrefix = "#/components/schemas/"

// schemas derives schemas from Go types, and collects the named ones.
type schemas struct {
	components map[string]*route.Schema
	types      map[string]reflect.Type
}

// direction tells a reply, which always has the fields that are not omitted when empty, from a
// body, in which the server fills in what it can.
type direction bool

const (
	inReply direction = false
	inBody  direction = true
)

var fixedSchemas = map[reflect.Type]route.Schema{
	reflect.TypeFor[core.Time]():    {Type: "string", Format: "date-time"},
	reflect.TypeFor[core.TraceID](): {Type: "string", Pattern: "^[0-9a-f]{32}$"},
	reflect.TypeFor[core.SpanID]():  {Type: "string", Pattern: "^[0-9a-f]{16}$"},
}

func (s *schemas) of(t reflect.Type, way direction) *route.Schema {
	if fixed, ok := fixedSchemas[t]; ok {
		return &fixed
	}
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return s.of(t.Elem(), way)
	case t == reflect.TypeFor[core.Payload]() || kind == reflect.Interface ||
		t.Implements(reflect.TypeFor[interface{ MarshalJSON() ([]byte, error) }]()) && kind == reflect.Slice:
		return s.named("Payload", reflect.TypeFor[core.Payload](), func() *route.Schema {
			return &route.Schema{
				Nullable:    true,
				Description: "Any JSON value, as it was sent. Its keys are the sender's own.",
			}
		})
	case t.Implements(reflect.TypeFor[core.Enum]()):
		return s.named(componentName(t), t, func() *route.Schema {
			return &route.Schema{Type: "string", Enum: reflect.Zero(t).Interface().(core.Enum).Values()}
		})
	case t.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return &route.Schema{Type: "string"}
	case kind == reflect.Slice || kind == reflect.Array:
		return &route.Schema{Type: "array", Items: s.of(t.Elem(), way)}
	case kind == reflect.Map:
		return &route.Schema{Type: "object", AdditionalProperties: s.of(t.Elem(), way)}
	case kind == reflect.Struct:
		name := componentName(t)
		if way == inBody && !strings.HasSuffix(name, "Request") {
			name += "Input"
		}
		return s.named(name, t, func() *route.Schema {
			object := &route.Schema{Type: "object", Properties: map[string]*route.Schema{}}
			s.addFields(object, t, way)
			return object
		})
	}
	return &route.Schema{Type: route.JSONType(t)}
}

func (s *schemas) named(name string, t reflect.Type, build func() *route.Schema) *route.Schema {
	if other, seen := s.types[name]; !seen {
		s.types[name] = t // before building, since a type may refer to itself
		s.components[name] = build()
	} else if other != t {
		panic(fmt.Sprintf("api: %v and %v would both be the schema %s", t, other, name))
	}
	return &route.Schema{Ref: componentPrefix + name}
}

// componentName is the type's own name in core and api/types, and has the package's before it elsewhere.
func componentName(t reflect.Type) string {
	name, pkg := capitalize(t.Name()), path.Base(t.PkgPath())
	if pkg == "core" || pkg == "types" || strings.HasPrefix(name, capitalize(pkg)) {
		return name
	}
	return capitalize(pkg) + name
}

func capitalize(name string) string { return strings.ToUpper(name[:1]) + name[1:] }

func (s *schemas) addFields(object *route.Schema, t reflect.Type, way direction) {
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
		object.Properties[tag[0]], object.Order = property, append(object.Order, tag[0])
		if always && way == inReply {
			object.Required = append(object.Required, tag[0])
		}
	}
}
