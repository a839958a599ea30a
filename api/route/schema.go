package route

import (
	"encoding"
	"reflect"
)

// Schema is the part of an OpenAPI 3.0 schema object that mcpd needs.
type Schema struct {
	Ref                  string             `json:"$ref,omitzero"`
	Type                 string             `json:"type,omitzero"`
	Format               string             `json:"format,omitzero"`
	Description          string             `json:"description,omitzero"`
	Nullable             bool               `json:"nullable,omitzero"`
	Pattern              string             `json:"pattern,omitzero"`
	Minimum              *int               `json:"minimum,omitzero"`
	Default              any                `json:"default,omitzero"`
	Enum                 []string           `json:"enum,omitzero"`
	Items                *Schema            `json:"items,omitzero"`
	Required             []string           `json:"required,omitzero"`
	Properties           map[string]*Schema `json:"properties,omitzero"`
	AdditionalProperties *Schema            `json:"additionalProperties,omitzero"`
	// Order lists Properties as the Go type does.
	Order []string `json:"-"`
}

// JSONType returns the JSON Schema type that a Go type is written as.
func JSONType(t reflect.Type) string {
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
func describeType(t reflect.Type) string { return "a JSON " + JSONType(t) }
