package core

import (
	"context"
	"time"
)

// Store keeps signals and answers questions about them. It sees redacted data only.
// core/store/storetest holds the suite that every Store passes.
//
// Methods are safe for concurrent use. One that runs out of time returns an error, never a short
// answer. Passing trouble is ErrUnavailable. What a method returns belongs to the caller.
type Store interface {
	Reader
	Ranker
	Aggregator
	Eraser
	DocumentStore
	Coordinator

	// Write stores a batch durably, by the rules in batch.go, and makes it searchable before it
	// returns. It may be retried after any error, does not change the batch, and keeps no pointer
	// to the batch's records, whose memory the next request uses.
	// If the batch's ingest key was written before, it stores nothing and returns ErrReplayed.
	Write(ctx context.Context, batch *Batch) error

	Traits() Traits
	// Ready returns why the store cannot take writes just now, or nil.
	Ready(ctx context.Context) error
	Close() error
}

// Detail says how much of a span to read.
type Detail int

const (
	// Whole is the span as it was stored, with the messages that came as its logs: see transcript.Join.
	Whole Detail = iota
	// Outline leaves out what Span.Strip removes.
	Outline
)

// Reader lists what is stored. Each call sees one consistent state.
type Reader interface {
	Runs(ctx context.Context, filter RunFilter, page Page) ([]Run, error)
	// Run returns a run and all its spans by start time, then span id. Without spans there is no
	// run, and the error is ErrNotFound.
	Run(ctx context.Context, project string, id TraceID, detail Detail) (Run, []Span, error)
	// Sessions lists the sessions in which the filter selects any run. A row covers all the session's runs.
	Sessions(ctx context.Context, filter RunFilter, page Page) ([]Session, error)
	Spans(ctx context.Context, filter SpanFilter, page Page, detail Detail) ([]Span, error)
	Logs(ctx context.Context, filter LogFilter, page Page) ([]LogRecord, error)
	Scores(ctx context.Context, filter ScoreFilter, page Page) ([]Score, error)
	Feedback(ctx context.Context, filter FeedbackFilter, page Page) ([]Feedback, error)
	Audit(ctx context.Context, project string, window Window, page Page) ([]AuditEntry, error)
	// Deletions lists the runs that DeleteRun and DeleteSubject removed in the last
	// limits.DeletionHours. page.Sort is SortArrival, whose promise holds for these rows too.
	Deletions(ctx context.Context, project string, page Page) ([]Deletion, error)
	// Projects lists the projects that hold signals, sorted.
	Projects(ctx context.Context) ([]string, error)
	// Discover lists, bytewise by value, the first limit values that start with prefix among the
	// Discoverable labels of the project's runs, logs, metric points, scores and feedback.
	Discover(ctx context.Context, project, key, prefix string, limit int) ([]FacetValue, error)
}

// Deletion says that a run was removed.
type Deletion struct {
	TraceID TraceID
	At      Time
}

// Position returns the row's place in the order of arrival.
func (d *Deletion) Position(Sort) Position { return Position{int64(d.At), d.TraceID.String()} }

// FacetValue is a value that something stored carries.
type FacetValue struct {
	Value string `json:"value"`
	// LastSeen is when something that carries it was last written.
	LastSeen Time `json:"last_seen"`
}

// Aggregator totals what is stored. Tallies come sorted by keys, then by start. Past
// limits.Tallies of them the error is ErrTooLarge, unless the Grouping has a Top.
type Aggregator interface {
	TallyRuns(ctx context.Context, filter RunFilter, by Grouping) ([]Tally, error)
	TallySpans(ctx context.Context, filter SpanFilter, by Grouping) ([]Tally, error)
	TallyScores(ctx context.Context, filter ScoreFilter, by Grouping) ([]Tally, error)
	// TallyMetric turns cumulative points into differences first: see MetricPoint.Stream.
	// The previous point may lie before the window.
	TallyMetric(ctx context.Context, filter MetricFilter, by Grouping) ([]Tally, error)
}

// Eraser removes data. On return it is in no answer; its bytes leave the disk with the next Purge.
type Eraser interface {
	// DeleteRun removes everything that names the trace, or that names no trace and one of its spans.
	// That includes documents, even those of a run that has expired.
	DeleteRun(ctx context.Context, project string, id TraceID) (Deleted, error)
	// DeleteSubject removes every run that has one of the ids as LabelSubject, as DeleteRun does,
	// and every other record and document that has. Ids are in the form that SubjectOf gives.
	DeleteSubject(ctx context.Context, project string, userIDs []string) (Deleted, error)
	// DeleteRecord removes one score or piece of feedback, named by its signal, project, trace and
	// id, and reports whether it was there.
	DeleteRecord(ctx context.Context, record Ref) (bool, error)
	// Expire removes what arrived before a time: a trace whole, by the latest write that renewed its
	// retention. Documents and the audit log never expire.
	Expire(ctx context.Context, project string, before Time) (Deleted, error)
	// Purge returns when the bytes of everything removed before the call have left the store's files,
	// as far as Traits.Purge promises.
	Purge(ctx context.Context) error
	PurgeState(ctx context.Context) (PurgeState, error)
}

// Deleted counts what was removed.
type Deleted struct {
	Traces   int `json:"traces"`
	Spans    int `json:"spans"`
	Logs     int `json:"logs"`
	Metrics  int `json:"metrics"`
	Scores   int `json:"scores"`
	Feedback int `json:"feedback"`
	// Documents are such things as a dataset's cases.
	Documents int `json:"documents"`
}

// Add adds the counts of other.
func (d *Deleted) Add(other Deleted) {
	d.Traces += other.Traces
	d.Spans += other.Spans
	d.Logs += other.Logs
	d.Metrics += other.Metrics
	d.Scores += other.Scores
	d.Feedback += other.Feedback
	d.Documents += other.Documents
}

// Total sums the counts.
func (d Deleted) Total() int {
	return d.Traces + d.Spans + d.Logs + d.Metrics + d.Scores + d.Feedback + d.Documents
}

// PurgeState says whether removed data is still on disk. It survives a restart.
type PurgeState struct {
	// PendingSince is when the oldest removal that awaits a purge happened, or zero.
	PendingSince Time `json:"pending_since,omitzero"`
	LastPurge    Time `json:"last_purge,omitzero"`
}

// Coordinator holds the little state that the servers on one store share. It must hold no users' text.
type Coordinator interface {
	// State returns nil for a key that was never set.
	State(ctx context.Context, key string) ([]byte, error)
	SetState(ctx context.Context, key string, value []byte) error
	// InitState sets a key unless it is set, and returns the value that it then has.
	InitState(ctx context.Context, key string, value []byte) ([]byte, error)
	// Lease takes or renews a job for this server, and reports whether this server has it.
	Lease(ctx context.Context, job string, term time.Duration) (bool, error)
}

// Traits is how backends differ. Capabilities publish it.
type Traits struct {
	Backend string `json:"backend"`
	// ImmediateDeletes says that a delete is done when its call returns.
	ImmediateDeletes bool `json:"immediate_deletes"`
	// Purge says in a sentence what a purge does to the bytes on disk.
	Purge                  string `json:"purge"`
	DeclarativeRetention   bool   `json:"declarative_retention"`
	Partitioning           string `json:"partitioning"`
	PartitionDropRetention bool   `json:"partition_drop_retention"`
	// Writers is "one_server" or "all_servers".
	Writers string `json:"writers"`
	// IndexLimit is how many bytes of a span's input and of its output are searchable. Zero is all.
	IndexLimit int `json:"index_limit"`
	// IsEmbedded says that a read costs no round trip.
	IsEmbedded bool `json:"-"`
}
