// Package limits states every limit on what mcpd takes in. Each lies well above what real senders bring.
package limits

const (
	// BodyBytes bounds a request's body, before and after inflating.
	BodyBytes = 64 << 20
	// Signals bounds the spans, logs, points, scores and feedback in one request.
	Signals = 50_000
	// Nesting bounds the depth of a request. A payload's own text that nests deeper is kept as a string.
	Nesting = 200
	// NameBytes bounds a name, tag, model or identifier. A longer one is cut and given a hash of the whole.
	NameBytes = 1024
	// ProjectBytes bounds a project's name.
	ProjectBytes = 128
	// QueryWords bounds the different words in q.
	QueryWords = 512
	// Tallies bounds the groups times the stretches of time in one aggregate.
	Tallies = 200_000
	// FacetValues bounds the different values of a plugin's facet in one project, so that a facet made
	// of an id by mistake stays small. With the mark that it is met, discovery can list them all at once.
	FacetValues = 999
	// FacetValuesOfRun bounds the values that one run has under one facet.
	FacetValuesOfRun = 100
	// ScoredRuns bounds the runs that one request has scored on demand.
	ScoredRuns = 500
)
