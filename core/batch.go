package core

// The rules of a write stand here, and every store follows them.
//
// Identity. A span is identified by its project, trace id and span id; any other record by its
// project, signal, trace id if it has one, and its own id. A record that equals the stored one
// changes nothing.
//
// Versions. Of two versions of a span, the one that Supersedes the other is kept. Any other record
// replaces the stored one. A run stays the subject of every user that any version of its spans has
// named, winning or not, because a replaced version's bytes may still be on disk.
//
// Derived records are worked out from a stored run, which may be deleted before they are written.
// They must not bring it back, and must not keep it longer: see Admits and RenewsRetention.

// Batch is what one request writes. Every record names its project.
type Batch struct {
	Spans    []Span        `json:"spans,omitempty"`
	Logs     []LogRecord   `json:"logs,omitempty"`
	Metrics  []MetricPoint `json:"metrics,omitempty"`
	Scores   []Score       `json:"scores,omitempty"`
	Feedback []Feedback    `json:"feedback,omitempty"`
	// IngestKey makes a replay store nothing. The pipeline scopes it by project and hashes it.
	IngestKey string `json:"ingest_key,omitzero"`

	Facets []FacetSet   `json:"-"`
	Audit  []AuditEntry `json:"-"`
	// Derived marks what mcpd computed from stored runs, such as a plugin's scores.
	Derived bool `json:"-"`
	// Copied marks records from another store, so that retention and scoring carry on where they
	// were. Only the stores that can be migrated into honour it.
	Copied bool `json:"-"`
}

// Supersedes reports whether a span that ends at newEnd replaces a stored version that ends at
// oldEnd. An open span ends at zero, so a late start record never replaces a finished span.
func Supersedes(newEnd, oldEnd Time) bool { return newEnd >= oldEnd }

// Admits reports whether one of the batch's records is stored, given whether its trace has spans.
func (b *Batch) Admits(record Ref, traceHasSpans bool) bool {
	return !b.Derived || traceHasSpans || record.TraceID.IsZero()
}

// ArrivalOf returns the ReceivedAt of one of the batch's records, in a write that is stamped now.
func (b *Batch) ArrivalOf(record Ref, now Time) Time {
	if b.Copied {
		return record.ReceivedAt
	}
	return now
}

// RenewsRetention reports whether the batch's arrival is the one that its traces expire by. Only
// what senders send is. A derived record still moves its run's ReceivedAt, so that polls see it.
func (b *Batch) RenewsRetention() bool { return !b.Derived }

// Len counts the signals that a sender supplied.
func (b *Batch) Len() int {
	return len(b.Spans) + len(b.Logs) + len(b.Metrics) + len(b.Scores) + len(b.Feedback)
}

// Project returns the project of the batch's first record, which is the one that its ingest key belongs to.
func (b *Batch) Project() string {
	for record := range b.Records() {
		return record.Ref().Project
	}
	return ""
}
