package main

import (
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"regexp"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/mcpd/mcpd/api"
	"github.com/mcpd/mcpd/api/types"
	client "github.com/mcpd/mcpd/clients/go"
)

// filterFlags offers a route's parameters as flags, so that the terminal never falls behind the
// API. The server checks their values.
type filterFlags struct {
	kong.Plugins
	routeID string
	params  []types.QueryParameter
}

// declareFilters must run before kong reads the commands.
func (c *commands) declareFilters() *commands {
	c.Find.declare("listTraces", "limit", "cursor", "include", "preview", "search")
	c.Sessions.declare("listSessions", "limit", "cursor")
	c.Tail.declare("pollDeltas", "limit", "cursor", "include", "preview", "wait")
	c.View.Save.declare("addRuns", "view", "arrived_from", "arrived_to")
	c.Dataset.Add.declare("addRuns")
	c.Export.declare("export")
	c.Plugin.Backfill.declare("startBackfill")
	c.Plugin.Agreement.declare("getAgreement", "limit")
	return c
}

var quotedName = regexp.MustCompile("`([a-z]+(?:_[a-z]+)+)`")

func (f *filterFlags) declare(routeID string, except ...string) {
	f.routeID, f.params = routeID, api.QueryParameters(routeID, append(except, "project", "q")...)
	filterPredictors[routeID] = f
	fields := make([]reflect.StructField, len(f.params))
	for i, p := range f.params {
		kind, placeholder := reflect.TypeFor[filterValues](), "VALUE"
		help := quotedName.ReplaceAllStringFunc(p.Doc, func(name string) string { return "--" + flagName(name) })
		switch {
		case p.Type == "boolean":
			kind = reflect.TypeFor[*bool]()
		case p.Type == "object":
			placeholder = "NAME=VALUE"
		case p.Type == "integer" || p.Type == "number":
			placeholder = "N"
		case p.Format == "moment":
			placeholder, help = "TIME", help+" RFC 3339, or how long ago: 15m, 24h, 7d."
		case len(p.Choices) > 0 && len(p.Choices) <= 8:
			help += " One of " + strings.Join(p.Choices, ", ") + "."
		}
		// No filter reads a variable: one left in the environment would narrow every answer unseen.
		fields[i] = reflect.StructField{Name: fmt.Sprint("F", i), Type: kind, Tag: reflect.StructTag(fmt.Sprintf(
			`name:%q help:%q placeholder:%q env:"-" group:"Filters" predictor:%q`,
			flagName(p.Name), strings.ReplaceAll(help, "`", ""), placeholder, routeID))}
	}
	f.Plugins = kong.Plugins{reflect.New(reflect.StructOf(fields)).Interface()}
}

func flagName(parameter string) string { return strings.ReplaceAll(parameter, "_", "-") }

// filterValues is each value that a flag was given. One may start with a hyphen, as -24h does.
type filterValues []string

// Decode implements kong.MapperValue.
func (v *filterValues) Decode(ctx *kong.DecodeContext) error {
	next := ctx.Scan.Peek()
	if next.IsEOL() || next.InferredType() == kong.FlagToken {
		return errors.New("expected a value")
	}
	*v = append(*v, ctx.Scan.Pop().String())
	return nil
}

var bareDuration = regexp.MustCompile(`^\d+[smhd]$`)

// query returns the flags that were given, and the words, as the route's parameters.
func (f *filterFlags) query(words []string) (url.Values, error) {
	query := url.Values{"q": {strings.Join(words, " ")}}
	for i, p := range f.params {
		switch given := reflect.ValueOf(f.Plugins[0]).Elem().Field(i).Interface().(type) {
		case *bool:
			if given != nil {
				query.Set(p.Name, fmt.Sprint(*given))
			}
		case filterValues:
			if p.Type == "array" && given != nil {
				given = filterValues{strings.Join(given, ",")}
			}
			for _, value := range given {
				name := p.Name
				if p.Format == "moment" && bareDuration.MatchString(value) {
					value = "-" + value
				}
				if p.Type == "object" {
					key, rest, _ := strings.Cut(value, "=")
					if key == "" || rest == "" {
						return nil, exitError{fmt.Errorf("--%s takes NAME=VALUE", p.Name), exitRefused}
					}
					name, value = name+"."+key, rest
				}
				query.Add(name, value)
			}
		}
	}
	return query, nil
}

// prepare returns the server to ask, and the question.
func (f *filterFlags) prepare(remote *remoteFlags, words []string) (*client.Client, url.Values, error) {
	server, err := remote.client()
	if err != nil {
		return nil, nil, err
	}
	query, err := f.query(words)
	return server, query, err
}
