// Package core says what a run is: its records, the questions that can be asked about them, and
// the Store that answers. It imports neither api nor plugins, and declares the interfaces that they meet.
package core

// Run is a trace's list row. It holds nothing that a model said or was told.
// Only core/store/rollup makes one.
type Run struct {
	TraceID         TraceID            `json:"trace_id"`
	RootSpanID      SpanID             `json:"root_span_id,omitzero"`
	Name            string             `json:"name"`
	Kind            SpanKind           `json:"kind"`
	Status          Status             `json:"status"`
	StartTime       Time               `json:"start_time"`
	EndTime         Time               `json:"end_time,omitzero"`
	DurationNS      *int64             `json:"duration_ns,omitzero"`
	SpanCount       int                `json:"span_count"`
	ErrorCount      int                `json:"error_count"`
	Usage           *Usage             `json:"usage,omitzero"`
	Cost            *Cost              `json:"cost,omitzero"`
	ModelCount      int                `json:"model_count"`
	ToolCount       int                `json:"tool_count"`
	Tags            []string           `json:"tags,omitempty"`
	Correlation     Correlation        `json:"correlation"`
	ScoreSummary    map[string]float64 `json:"score_summary"`
	FeedbackSummary map[string]int     `json:"feedback_summary"`
	// Facets holds the values that plugins gave the run, by facet name.
	Facets     map[string][]string `json:"facets,omitempty"`
	IsComplete bool                `json:"is_complete"`
	// ReceivedAt is the arrival of the last write that changed the run.
	ReceivedAt Time `json:"received_at"`

	// SpansAt is the arrival of the last write that changed one of its spans.
	SpansAt Time `json:"-"`
	// Labels is every value that an equality filter can find the run by, sorted.
	Labels []Label `json:"-"`
	// ScoreRanges holds each scorer's lowest and highest value.
	ScoreRanges map[string]ScoreRange `json:"-"`
	// Unpriced counts the billed calls that have no price in USD.
	Unpriced int `json:"-"`
}

// TraceIDsOf returns the runs' ids, in their order.
func TraceIDsOf(runs []Run) []TraceID {
	ids := make([]TraceID, len(runs))
	for i := range runs {
		ids[i] = runs[i].TraceID
	}
	return ids
}

// ScoreRange is the lowest and highest value that one scorer gave a run.
type ScoreRange struct{ Low, High float64 }

// FacetSet is all that one plugin says of a run. It replaces what the plugin said before.
type FacetSet struct {
	Project string              `json:"project"`
	TraceID TraceID             `json:"trace_id"`
	Plugin  string              `json:"plugin"`
	Values  map[string][]string `json:"values"`
}
