package route

import (
	"encoding"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
)

// Parameter is a Param of any type.
type Parameter interface{ Declared() Declaration }

// Declaration is what parsing and the documents know of a parameter.
type Declaration struct {
	// A name that ends in a dot stands for every name that starts with it.
	Name, Doc string
	Schema    Schema
	// Enum is set where the parameter's values are a named component.
	Enum       reflect.Type
	IsRequired bool
	// Fallback is the default, as a caller would type it.
	Fallback   string
	Capability types.Capability
	// cosmetic parameters do not choose or order rows, so they may change from page to page.
	cosmetic bool
	// deferred parameters are parsed once the signal is known.
	deferred bool
	parse    func(text string) (any, error)
}

// Param declares a parameter of the query, or of the path where the route's path names it.
type Param[T any] struct{ Declaration }

// Declared implements Parameter.
func (d Declaration) Declared() Declaration { return d }

func newParam[T any](name, doc string, shape Schema, parse func(string) (T, error)) Param[T] {
	return Param[T]{Declaration{
		Name: name, Doc: doc, Schema: shape,
		parse: func(text string) (any, error) { return parse(text) },
	}}
}

// Required refuses a request without the parameter.
func (p Param[T]) Required() Param[T] {
	p.IsRequired = true
	return p
}

// Default gives the parameter a value when it is absent, written as a caller would.
func (p Param[T]) Default(text string) Param[T] {
	p.Fallback = text
	return p
}

// Cosmetic marks a parameter that neither chooses nor orders rows, so that a cursor is not bound to it.
func (p Param[T]) Cosmetic() Param[T] {
	p.cosmetic = true
	return p
}

// Lookup returns the value, and whether the parameter was given or has a default.
func (p Param[T]) Lookup(c *Call) (T, bool) {
	value, given := c.values[p.Name].(T)
	return value, given
}

// Of returns the value, which is the zero one if the parameter is absent.
func (p Param[T]) Of(c *Call) T {
	value, _ := p.Lookup(c)
	return value
}

// Optional returns the value, or nil if the parameter is absent.
func (p Param[T]) Optional(c *Call) *T {
	if value, given := p.Lookup(c); given {
		return &value
	}
	return nil
}

// Text returns the value of a parameter of any string type, or "".
func (c *Call) Text(name string) string {
	if value, given := c.values[name]; given {
		return reflect.ValueOf(value).String()
	}
	return ""
}

// Text is a parameter that is taken as it is.
func Text(name, doc string) Param[string] {
	return newParam(name, doc, Schema{Type: "string"}, func(text string) (string, error) { return text, nil })
}

// Choice is one of a few words, in any letter case.
func Choice[E ~string](name, doc string, choices ...E) Param[E] {
	var names []string
	for _, choice := range choices {
		names = append(names, string(choice))
	}
	return newParam(name, doc, Schema{Type: "string", Enum: names}, func(text string) (E, error) {
		word := strings.ToLower(strings.TrimSpace(text))
		if !slices.Contains(names, word) {
			return "", fmt.Errorf("%s is not one of %s.%s", Quote(text), strings.Join(names, ", "),
				Suggest(word, names))
		}
		return E(word), nil
	})
}

// Enum is one of a core.Enum's values.
func Enum[E interface {
	~string
	core.Enum
}](name, doc string) Param[E] {
	var none E
	var choices []E
	for _, value := range none.Values() {
		choices = append(choices, E(value))
	}
	p := Choice(name, doc, choices...)
	p.Enum = reflect.TypeFor[E]()
	return p
}

// List is several of a parameter, joined by commas. Blank and repeated items are dropped.
func List[T comparable](item Param[T]) Param[[]T] {
	return newParam(item.Name, item.Doc, Schema{Type: "array", Items: &item.Schema},
		func(text string) (items []T, err error) {
			seen := map[any]bool{}
			for part := range strings.SplitSeq(text, ",") {
				if part = strings.TrimSpace(part); part == "" {
					continue
				}
				value, err := item.parse(part)
				if err != nil {
					return nil, err
				}
				if !seen[value] {
					seen[value], items = true, append(items, value.(T))
				}
			}
			return items, nil
		})
}

// Flag is true or false.
func Flag(name, doc string) Param[bool] {
	return newParam(name, doc, Schema{Type: "boolean"}, func(text string) (bool, error) {
		value, err := strconv.ParseBool(strings.ToLower(strings.TrimSpace(text)))
		if err != nil {
			return false, fmt.Errorf("%s is neither true nor false", Quote(text))
		}
		return value, nil
	})
}

// Count is a whole number, zero or more.
func Count(name, doc string) Param[int64] {
	return newParam(name, doc, Schema{Type: "integer", Minimum: new(0)}, parseCount)
}

func parseCount(text string) (int64, error) {
	value, err := strconv.ParseUint(strings.TrimSpace(text), 10, 63)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		return 0, fmt.Errorf("%s is not a whole number, zero or more", Quote(text))
	}
	return int64(value), nil
}

// Limit is the most rows to return. One that is too high is lowered to most, and 0 becomes ifZero.
func Limit(usual, most, ifZero int) Param[int] {
	doc := fmt.Sprintf("The most rows to return. Above %d it counts as %[1]d.", most)
	return newParam("limit", doc, Schema{Type: "integer", Minimum: new(0)}, func(text string) (int, error) {
		limit, err := parseCount(text)
		if limit == 0 {
			return ifZero, err
		}
		return int(min(limit, int64(most))), err
	}).Default(strconv.Itoa(usual)).Cosmetic()
}

// Number is a finite number.
func Number(name, doc string) Param[float64] {
	return newParam(name, doc, Schema{Type: "number"}, func(text string) (float64, error) {
		value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
			return 0, fmt.Errorf("%s is not a number like 0.5", Quote(text))
		}
		return value, nil
	})
}

// ID is a trace id or a span id, in hexadecimal.
func ID[T interface{ IsZero() bool }, P interface {
	*T
	encoding.TextUnmarshaler
}](name, doc string) Param[T] {
	return newParam(name, doc, Schema{Type: "string"}, func(text string) (id T, err error) {
		if err := P(&id).UnmarshalText([]byte(strings.TrimSpace(text))); err != nil {
			return id, fmt.Errorf("%s is not an id: %w", Quote(text), err)
		}
		if id.IsZero() {
			return id, errors.New("an id is never all zeros")
		}
		return id, nil
	})
}

// The parameters that many routes share.
var (
	ParamProject = Text("project",
		"The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default.")
	ParamTraceID = ID[core.TraceID]("trace_id", "The run's id.")
	ParamSpanID  = ID[core.SpanID]("span_id", "The step's id.")
)

// Needs refuses the parameter, with a named 501, where the deployment lacks a capability.
func (p Param[T]) Needs(capability types.Capability) Param[T] {
	p.Capability = capability
	return p
}

// Given lists the names that have a value and start with prefix, sorted.
func (c *Call) Given(prefix string) []string {
	names := slices.Sorted(maps.Keys(c.values))
	return slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, prefix) })
}

// InProject makes a route's vocabulary from the project, its filters and its other parameters.
func InProject(filters []Parameter, others ...Parameter) []Parameter {
	return slices.Concat([]Parameter{ParamProject}, filters, others)
}
