package enrich

import (
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/mcpd/mcpd/core"
)

// Plugin is one loaded version of something that scores runs or gives them facets. It is comparable,
// and safe for concurrent use. An error that is core.ErrUnavailable is worth another try; any other
// is the plugin's failure on that run, and holds none of the run's text.
type Plugin interface {
	Offer() *Offer
	// Capacity is how many runs are worth giving it at once just now. It is zero while its model is
	// down or out of budget.
	Capacity() int
	// Score returns the results of the scorers. Those of a scorer that failed are
	// skipped for that reason, beside the error. config is a JSON object, or empty.
	Score(ctx context.Context, subject *Subject, scorers []Scorer, config string) ([]Result, error)
	// FacetValues returns the different values, if any, of each facet that did not fail.
	FacetValues(ctx context.Context, subject *Subject, facets []Facet) (map[string][]string, error)
	// Estimate says what the two would spend on a model, and spends nothing.
	Estimate(ctx context.Context, subject *Subject, work Work) (Estimate, error)
}

// Offer describes a Plugin. It never changes.
type Offer struct {
	Name, Version string
	// Arrived is when the server came upon the plugin.
	Arrived core.Time
	Work
}

// Work is some of a plugin's scorers and facets.
type Work struct {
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
	AsksModel   bool   `json:"asks_model,omitzero"`
	EachStep    string `json:"each_step,omitzero" doc:"The kind of step that it scores, if it scores single steps."`
	Scope
	Needs Needs `json:"-"`
}

// Facet is one of a plugin's dimensions.
type Facet struct {
	Name      string
	AsksModel bool
	Scope
	Needs Needs
}

// Scope says which runs a scorer or a facet is for.
type Scope struct {
	Filter string  `json:"filter,omitzero" doc:"The runs that it is for, as a query string of the run list."`
	Sample float64 `json:"sample,omitzero" doc:"The share of them that it takes, chosen by trace id."`
}

// Needs says how much must be read for a scorer or a facet, besides the outlines of the run's spans.
type Needs struct{ Texts, History bool }

// Result is what a scorer makes of a run, or of one of its steps.
type Result struct {
	ScorerID string
	// SpanID is zero for the whole run.
	SpanID          core.SpanID
	Value, Min, Max float64
	Label, Reason   string
	// Skipped means that there is no score, and Reason says why.
	Skipped bool
	// Failed means that the scorer did not decline, but failed.
	Failed bool
	// IfNamed means that the scorer may not apply, so that the score counts only if it was asked for by name.
	IfNamed bool
	// Model is the one that was asked, and Cost what its answers cost, if it has a price.
	Model string
	Cost  *core.Cost
}

// Estimate is what some work would spend on a model.
type Estimate struct {
	Calls       int64   `json:"calls" doc:"The calls to the model. An answer that it gave before is not paid for again."`
	Dollars     float64 `json:"dollars,omitzero" doc:"Their likely cost, if the model has a price."`
	MostDollars float64 `json:"most_dollars,omitzero" doc:"Their cost if every reply were as long as is allowed."`
}

// String is a phrase such as "about 12 calls to the model, for about $0.0031 and at most $0.1020".
func (e *Estimate) String() string {
	calls := "about " + english.Plural(int(e.Calls), "call", "") + " to the model"
	if e.MostDollars == 0 {
		return calls + ", which has no known price"
	}
	return fmt.Sprintf("%s, for about $%.4f and at most $%.4f", calls, e.Dollars, e.MostDollars)
}

// Add adds other, a number of times.
func (e *Estimate) Add(other Estimate, times float64) {
	e.Calls += int64(float64(other.Calls)*times + 0.5)
	e.Dollars += other.Dollars * times
	e.MostDollars += other.MostDollars * times
}

func (w Work) isEmpty() bool { return len(w.Scorers)+len(w.Facets) == 0 }

// AsksModel reports whether any of the work does.
func (w Work) AsksModel() bool {
	return slices.ContainsFunc(w.Scorers, func(s Scorer) bool { return s.AsksModel }) ||
		slices.ContainsFunc(w.Facets, func(f Facet) bool { return f.AsksModel })
}

// Needs returns the least that satisfies all the scorers and facets.
func (w Work) Needs() (all Needs) {
	add := func(needs Needs) { all = Needs{all.Texts || needs.Texts, all.History || needs.History} }
	for _, scorer := range w.Scorers {
		add(scorer.Needs)
	}
	for _, facet := range w.Facets {
		add(facet.Needs)
	}
	return all
}

// Filters returns the different filters that the scorers and facets have.
func (w Work) Filters() (filters []string) {
	for _, scorer := range w.Scorers {
		filters = append(filters, scorer.Filter)
	}
	for _, facet := range w.Facets {
		filters = append(filters, facet.Filter)
	}
	slices.Sort(filters)
	return where(slices.Compact(filters), func(filter string) bool { return filter != "" })
}

// within returns the scorers and facets whose scope keep accepts.
func (w Work) within(keep func(Scope) bool) Work {
	return Work{
		where(w.Scorers, func(s Scorer) bool { return keep(s.Scope) }),
		where(w.Facets, func(f Facet) bool { return keep(f.Scope) }),
	}
}

// missingFrom returns the scorers and facets of which a run has no result.
func (w Work) missingFrom(run *core.Run) Work {
	return Work{
		where(w.Scorers, func(s Scorer) bool { return !isScored(run, s.ID) }),
		where(w.Facets, func(f Facet) bool { return len(run.Facets[f.Name]) == 0 }),
	}
}

func (w Work) size() int { return len(w.Scorers) + len(w.Facets) }

func isScored(run *core.Run, scorer string) bool {
	_, scored := run.ScoreSummary[scorer]
	return scored
}

func where[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
