package plugins

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/plugins/models"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

// enricher is a Plugin as core/jobs/enrich sees it.
type enricher struct {
	plugin *Plugin
	grants Grants
	// yielded lists the plugin's scorers that a later plugin also has, each with a space after it.
	// It is a string so that enrichers can be compared.
	yielded string
}

// Enrichers returns the plugins in force that score or give facets, and a channel that is closed
// when they may have changed. Where two have a scorer of the same id, the later one has it, so that
// a plugin in the folder can take the place of one standard scorer.
func (h *Host) Enrichers() ([]enrich.Plugin, <-chan struct{}) {
	set := h.Snapshot()
	owners := map[string]*Plugin{}
	for _, p := range set.With(wire.Scoring) {
		for _, scorer := range p.Scorers {
			owners[scorer.ID] = p
		}
	}
	var enrichers []enrich.Plugin
	for _, p := range set.Plugins {
		e := enricher{plugin: p, grants: h.Grants()}
		for _, scorer := range p.Scorers {
			if owners[scorer.ID] != p {
				e.yielded += scorer.ID + " "
			}
		}
		if p.Has(wire.Scoring) || p.Has(wire.CustomFacets) {
			enrichers = append(enrichers, e)
		}
	}
	return enrichers, set.Replaced()
}

// UseModels lets the plugins ask the models that list them. Call it once, before they are put to work.
// The models come after the host, since they need its redactors.
func (h *Host) UseModels(service *models.Service) { h.models = service }

// Models returns what UseModels was given, or nil. h may be nil.
func (h *Host) Models() *models.Service {
	if h == nil {
		return nil
	}
	return h.models
}

// Grants gives the plugins those models.
func (h *Host) Grants() Grants { return configured{h.models} }

// Enricher returns the plugin's scorers and facets, all of them, for a dry run. grants may be nil.
func (p *Plugin) Enricher(grants Grants) enrich.Plugin {
	if grants == nil {
		grants = configured{}
	}
	return enricher{plugin: p, grants: grants}
}

// AsksModel reports whether any of the plugin's scorers or facets does.
func (p *Plugin) AsksModel() bool {
	return slices.ContainsFunc(p.Scorers, func(s wire.Scorer) bool { return s.AsksModel }) ||
		slices.ContainsFunc(p.Facets, func(f wire.Facet) bool { return f.AsksModel })
}

func (e enricher) Offer() *enrich.Offer {
	p := e.plugin
	// The file was there for two looks at the folder before it was read.
	offer := &enrich.Offer{Name: p.Name, Version: p.Version, Arrived: core.TimeOf(p.created.Add(-2 * lookInterval))}
	for _, s := range p.Scorers {
		if p.Has(wire.Scoring) && !slices.Contains(strings.Fields(e.yielded), s.ID) {
			offer.Scorers = append(offer.Scorers, enrich.Scorer{
				ID: s.ID, Description: s.Description, NeedsConfig: s.NeedsConfig, Live: !s.OnDemand, Plugin: p.Name,
				AsksModel: s.AsksModel, EachStep: s.EachStep, Scope: enrich.Scope{Filter: s.Filter, Sample: s.Sample},
				Needs: needsOf(s.Reads, s.EachStep != ""),
			})
		}
	}
	for _, f := range p.Facets {
		if p.Has(wire.CustomFacets) {
			offer.Facets = append(offer.Facets, enrich.Facet{
				Name: f.Name, AsksModel: f.AsksModel, Scope: enrich.Scope{Filter: f.Filter, Sample: f.Sample},
				Needs: needsOf(f.Reads, false),
			})
		}
	}
	return offer
}

// CheckName says why name cannot be that of a plugin, a scorer or a facet. what says which.
func CheckName(what, name string) error {
	if !validName.MatchString(name) {
		return fmt.Errorf("%.100q cannot name a %s: use up to 64 letters, digits, dots, dashes and underscores",
			name, what)
	}
	return nil
}

// declared checks the names of a plugin's scorers or of its facets, and what they read.
type declared struct {
	what  string
	names []string
}

func (d *declared) add(name string, reads []string, sample float64) error {
	if err := CheckName(d.what, name); err != nil {
		return err
	}
	if slices.Contains(d.names, name) {
		return fmt.Errorf("it declares the %s %s twice", d.what, name)
	}
	if !(sample >= 0 && sample <= 1) { // NaN fails too
		return fmt.Errorf("the %s %s has the sample %v, which is not a share up to 1", d.what, name, sample)
	}
	for _, field := range reads {
		if !slices.Contains(readable, field) && !strings.HasPrefix(field, wire.AttributePrefix) {
			return fmt.Errorf("the %s %s reads the unknown field %.100q: there are %s and %sKEY",
				d.what, name, field, strings.Join(readable, ", "), wire.AttributePrefix)
		}
	}
	d.names = append(d.names, name)
	return nil
}

func checkCount(what string, count, most int) error {
	if count == 0 || count > most {
		return fmt.Errorf("it declares %d %ss, and a plugin with that ability has from 1 to %d", count, what, most)
	}
	return nil
}
