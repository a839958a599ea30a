package route

import (
	"fmt"
	"iter"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/gorilla/mux"

	"github.com/mcpd/mcpd/core"
)

// vocabulary is a route's parameters, ready to read requests with.
type vocabulary struct {
	route *Route
	query map[string]Declaration
	path  []Declaration
	// implied are those that matter even when they are absent.
	implied []Declaration
}

func newVocabulary(route *Route) *vocabulary {
	v := &vocabulary{route: route, query: map[string]Declaration{}}
	for _, param := range route.Params {
		d := param.Declared()
		if route.InPath(d) {
			v.path = append(v.path, d)
			continue
		}
		if v.query[d.Name] = d; d.IsRequired || d.Fallback != "" {
			v.implied = append(v.implied, d)
		}
	}
	return v
}

// InPath reports whether the parameter is part of the route's path.
func (r *Route) InPath(d Declaration) bool { return strings.Contains(r.Path, "{"+d.Name+"}") }

// IsFamily reports whether the declaration stands for every name that starts with its own.
func (d Declaration) IsFamily() bool { return strings.HasSuffix(d.Name, ".") }

// ShownName is the name as documents and refusals write it.
func (d Declaration) ShownName() string {
	if d.IsFamily() {
		return d.Name + "NAME"
	}
	return d.Name
}

func (v *vocabulary) lookup(name string) (Declaration, bool) {
	d, known := v.query[family(name)]
	return d, known
}

// family returns the name that a parameter is declared under.
func family(name string) string {
	if dot := strings.IndexByte(name, '.'); dot >= 0 {
		return name[:dot+1]
	}
	return name
}

// parse fills the call's values and its project.
func (v *vocabulary) parse(c *Call) (err error) {
	if err := v.parseValues(c, c.Request.URL.RawQuery); err != nil {
		return err
	}
	if _, scoped := v.query[ParamProject.Name]; scoped && !v.route.OwnProject {
		c.Project, err = c.ProjectFor(ParamProject.Of(c))
	}
	return err
}

func (v *vocabulary) parseValues(c *Call, query string) error {
	pairs, err := splitQuery(query)
	if err != nil {
		return err
	}
	c.sent = pairs
	if err := v.refuseUnknown(pairs); err != nil {
		return err
	}
	c.values = make(map[string]any, len(pairs)+len(v.path)+len(v.implied))
	for _, d := range v.path {
		text, _ := url.PathUnescape(mux.Vars(c.Request)[d.Name]) // net/http has refused bad escapes
		if err := v.set(c, d, d.Name, text); err != nil {
			return err
		}
	}
	for _, pair := range pairs {
		// A form submits its empty boxes too.
		if d, _ := v.lookup(pair.name); strings.TrimSpace(pair.value) != "" {
			if err := v.set(c, d, pair.name, pair.value); err != nil {
				return err
			}
		}
	}
	return v.fillAbsent(c)
}

func (v *vocabulary) fillAbsent(c *Call) error {
	for _, d := range v.implied {
		if _, given := c.values[d.Name]; given {
			continue
		}
		if d.IsRequired {
			return core.FieldErrorf(d.Name, "%s is required. %s", d.Name, d.Doc)
		}
		if err := v.set(c, d, d.Name, d.Fallback); err != nil {
			return err
		}
	}
	return nil
}

func (v *vocabulary) set(c *Call, d Declaration, name, text string) error {
	if err := c.server.Require(d.Capability); err != nil {
		return err
	}
	value, err := d.parse(text)
	if err != nil {
		if reason, known := v.route.Elsewhere[name+"="+strings.ToLower(text)]; known {
			return core.FieldErrorf(name, "%s=%s is not taken here: %s", name, text, reason)
		}
		return core.FieldErrorf(name, "%v", err)
	}
	if earlier, repeated := c.values[name]; repeated && !reflect.DeepEqual(earlier, value) {
		advice := ""
		if d.Schema.Type == "array" {
			advice = ": join them with commas"
		}
		return core.FieldErrorf(name, "%s is given twice, with different values%s", name, advice)
	}
	c.values[name] = value
	return nil
}

// refuseUnknown names the alphabetically first parameter that the route does not take.
func (v *vocabulary) refuseUnknown(pairs []pair) error {
	var unknown []string
	for _, pair := range pairs {
		if _, known := v.lookup(pair.name); !known {
			unknown = append(unknown, pair.name)
		}
	}
	if unknown == nil {
		return nil
	}
	slices.Sort(unknown)
	unknown = slices.Compact(unknown)
	var accepted []string
	for _, name := range slices.Sorted(maps.Keys(v.query)) {
		accepted = append(accepted, v.query[name].ShownName())
	}
	first := unknown[0]
	message := fmt.Sprintf("unknown parameter %s.%s", Quote(first), Suggest(first, accepted))
	if reason, known := v.route.Elsewhere[family(first)]; known {
		message = fmt.Sprintf("%s is not taken here: %s.", first, reason)
	}
	for _, other := range unknown[1:min(len(unknown), 10)] {
		message += fmt.Sprintf(" Nor is %s taken.", Quote(other))
	}
	if accepted == nil {
		return core.FieldErrorf(first, "%s This route takes no parameters.", message)
	}
	return core.FieldErrorf(first, "%s This route takes: %s.", message, strings.Join(accepted, ", "))
}

type pair struct{ name, value string }

// splitQuery differs from url.ParseQuery in taking a semicolon as text, and in naming the parameter
// that cannot be decoded.
func splitQuery(query string) (pairs []pair, err error) {
	for part := range strings.SplitSeq(query, "&") {
		if part == "" {
			continue
		}
		rawName, rawValue, _ := strings.Cut(part, "=")
		name, nameErr := url.QueryUnescape(rawName)
		value, valueErr := url.QueryUnescape(rawValue)
		if nameErr != nil || valueErr != nil {
			return nil, core.FieldErrorf(rawName, "%s is not URL-encoded: write a %% as %%25", Quote(part))
		}
		pairs = append(pairs, pair{name, strings.ToValidUTF8(value, "\uFFFD")})
	}
	return pairs, nil
}

// Sent yields the name and text of those of some parameters that the request's query gives a value.
func (c *Call) Sent(params []Parameter) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, pair := range c.sent {
			isGiven := strings.TrimSpace(pair.value) != "" && Named(params, family(pair.name))
			if isGiven && !yield(pair.name, pair.value) {
				return
			}
		}
	}
}
