package plugins

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

// enricher is a Plugin as core/jobs/enrich sees it.
type enricher struct {
	plugin *Plugin
	// yielded lists the plugin's scorers that a later plugin also has, each with a space after it.
	// It is a string so that enrichers can be compared.
	yielded string
}

// Enrichers returns the plugins in force that score or give facets, and a channel that is closed
// when they may have changed. Where two have a scorer of the same id, the later one has it, so that
// a plugin in the folder can take the place of one standard scorer.
func (h *Host) Enrichers() ([]enrich.Plugin, <-chan struct{}) {
	set, owners := h.Snapshot(), map[string]*Plugin{}
	for _, p := range set.With(wire.Scoring) {
		for _, scorer := range p.Scorers {
			owners[scorer.ID] = p
		}
	}
	var enrichers []enrich.Plugin
	for _, p := range set.Plugins {
		e := enricher{plugin: p}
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

// Enricher returns the plugin's scorers and facets, all of them, for a dry run.
func (p *Plugin) Enricher() enrich.Plugin { return enricher{plugin: p} }

func (e enricher) Offer() *enrich.Offer {
	p := e.plugin
	// The file was there for two looks at the folder before it was read.
	offer := &enrich.Offer{Name: p.Name, Version: p.Version, Arrived: core.TimeOf(p.created.Add(-2 * lookInterval))}
	for _, s := range p.Scorers {
		if p.Has(wire.Scoring) && !slices.Contains(strings.Fields(e.yielded), s.ID) {
			offer.Scorers = append(offer.Scorers, enrich.Scorer{
				ID: s.ID, Description: s.Description, NeedsConfig: s.NeedsConfig, Live: !s.OnDemand, Plugin: p.Name, Detail: detailOf(s.Reads),
			})
		}
	}
	for _, f := range p.Facets {
		if p.Has(wire.CustomFacets) {
			offer.Facets = append(offer.Facets, enrich.Facet{Name: f.Name, Detail: detailOf(f.Reads)})
		}
	}
	return offer
}

// CheckName says why name cannot be that of a plugin, a scorer or a facet. what says which.
func CheckName(what, name string) error {
	if !validName.MatchString(name) {
		return fmt.Errorf("%.100q cannot name a %s: use up to 64 letters, digits, dots, dashes and underscores", name, what)
	}
	return nil
}

// declared checks the names of a plugin's scorers or of its facets, and what they read.
type declared struct {
	what  string
	names []string
}

func (d *declared) add(name string, reads []string) error {
	if err := CheckName(d.what, name); err != nil {
		return err
	}
	if slices.Contains(d.names, name) {
		return fmt.Errorf("it declares the %s %s twice", d.what, name)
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
