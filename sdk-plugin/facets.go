package sdk

import (
	"slices"

	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

// Facet gives runs values that they can be listed and filtered by. The server calls it when a run
// is complete or has gone quiet, and again whenever the run changes.
type Facet struct {
	// Name is the NAME of facet.NAME=: up to 64 letters, digits, dots, dashes and underscores.
	Name        string
	Description string
	Reads       Reads
	// AsksModel, Filter and Sample are as for a Scorer.
	AsksModel bool
	Filter    string
	Sample    float64

	// Values returns the run's values, which may be none.
	Values func(run *Run) []string
}

func (p *Plugin) declareFacets(manifest *wire.Manifest) {
	if len(p.Facets) > 0 {
		manifest.Abilities = append(manifest.Abilities, wire.CustomFacets)
	}
	for _, f := range p.Facets {
		manifest.Facets = append(manifest.Facets, wire.Facet{
			Name: f.Name, Description: f.Description, Reads: f.Reads.declared(),
			AsksModel: f.AsksModel, Filter: f.Filter, Sample: f.Sample,
		})
	}
}

func (p *Plugin) facetValues(request string) (wire.Record, error) {
	var asked wire.FacetRequest
	if err := wire.Decode(request, &asked); err != nil {
		return nil, err
	}
	var values wire.FacetValues
	for _, f := range p.Facets {
		if asked.Facets == nil || slices.Contains(asked.Facets, f.Name) {
			values = append(values, Attribute{Key: f.Name, Values: f.Values(&asked.Run)})
		}
	}
	return &values, nil
}
