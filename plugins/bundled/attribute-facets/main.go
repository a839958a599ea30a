// Command attribute-facets is the bundled plugin that makes a facet of any attribute of a span or
// of its resource. It loads only when it has settings, which map facets' names to attributes' keys:
//
//	{"facets": {"plan": "app.plan", "region": ["cloud.region", "app.region"]}}
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

func init() {
	sdk.Register(sdk.Plugin{
		Version: "1", Description: "Facets made of span and resource attributes.",
		Configure: configure,
	})
}

func main() {}

const shape = `the settings are like {"facets": {"plan": "app.plan"}}: ` +
	`each facet's name, with an attribute's key or a list of them`

func configure(p *sdk.Plugin, text []byte) error {
	var settings struct {
		Facets map[string]keys `json:"facets"`
		Filter string          `json:"filter"`
		Sample float64         `json:"sample"`
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&settings); err != nil || len(settings.Facets) == 0 {
		return errors.New(shape)
	}
	for _, name := range slices.Sorted(maps.Keys(settings.Facets)) {
		sources := settings.Facets[name]
		if len(sources) == 0 || slices.Contains(sources, "") {
			return errors.New("the facet " + name + " lacks an attribute's key")
		}
		facet := sources.facet(name)
		facet.Filter = settings.Filter
		facet.Sample = settings.Sample
		p.Facets = append(p.Facets, facet)
	}
	return nil
}

// keys is written as one string or as a list.
type keys []string

func (k *keys) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		text = slices.Concat([]byte("["), text, []byte("]"))
	}
	return json.Unmarshal(text, (*[]string)(k))
}

func (k keys) facet(name string) sdk.Facet {
	facet := sdk.Facet{Name: name, Description: "The values of " + strings.Join(k, " and ") + "."}
	for _, key := range k {
		facet.Reads = append(facet.Reads, sdk.AttributeKey(key))
	}
	facet.Values = func(run *sdk.Run) (values []string) {
		for _, key := range k {
			values = append(values, run.Attribute(key)...)
		}
		return values
	}
	return facet
}
