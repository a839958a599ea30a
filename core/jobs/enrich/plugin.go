package enrich

import (
	"context"

	"github.com/mcpd/mcpd/core"
)

// Plugin is one loaded version of something that scores runs or gives them facets. It is comparable,
// and safe for concurrent use. An error that is core.ErrUnavailable is worth another try; any other
// is the plugin's failure on that run, and holds none of the run's text.
type Plugin interface {
	Offer() *Offer
	// Score returns a verdict for each of the scorers, in order. config is a JSON object, or empty.
	Score(ctx context.Context, subject *Subject, scorers []Scorer, config string) ([]Verdict, error)
	// FacetValues returns each facet's different values, and leaves out the facets that have none.
	FacetValues(ctx context.Context, subject *Subject) (map[string][]string, error)
}

// Offer describes a Plugin. It never changes.
type Offer struct {
	Name, Version string
	// Arrived is when the server came upon the plugin.
	Arrived core.Time
	Scorers []Scorer
	Facets  []Facet
}

// Scorer is one of a plugin's ways of scoring.
type Scorer struct {
	ID          string `json:"id"`
	Description string `json:"description"`
	NeedsConfig bool   `json:"needs_config" doc:"It runs only when it is named, and needs config."`
	Live        bool   `json:"live" doc:"It scores new runs by itself."`
	Plugin      string `json:"plugin"`
	// Detail is how much of each span it needs.
	Detail core.Detail `json:"-"`
}

// Facet is one of a plugin's dimensions.
type Facet struct {
	Name   string
	Detail core.Detail
}

// Verdict is what a scorer makes of a run.
type Verdict struct {
	Value, Min, Max float64
	Label, Reason   string
	// Skipped means that there is no score, and Reason says why.
	Skipped bool
}

// scorersWhere returns the scorers that keep accepts.
func (o *Offer) scorersWhere(keep func(Scorer) bool) (scorers []Scorer) {
	for _, scorer := range o.Scorers {
		if keep(scorer) {
			scorers = append(scorers, scorer)
		}
	}
	return scorers
}

// detailFor returns the least that satisfies all the scorers and facets.
func detailFor(scorers []Scorer, facets []Facet) core.Detail {
	detail := core.Outline
	for _, scorer := range scorers {
		detail = min(detail, scorer.Detail)
	}
	for _, facet := range facets {
		detail = min(detail, facet.Detail)
	}
	return detail
}
