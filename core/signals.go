package core

// LogRecord is one log line.
type LogRecord struct {
	LogID       string      `json:"log_id"`
	TraceID     TraceID     `json:"trace_id,omitzero"`
	SpanID      SpanID      `json:"span_id,omitzero"`
	Timestamp   Time        `json:"timestamp"`
	Level       LogLevel    `json:"level"`
	Message     string      `json:"message"`
	Fields      Payload     `json:"fields,omitzero"`
	Logger      string      `json:"logger,omitzero"`
	Correlation Correlation `json:"correlation"`
	ReceivedAt  Time        `json:"received_at"`
	// OtherUserIDs and Mentions are as on a Span.
	OtherUserIDs []string `json:"other_user_ids,omitempty"`
	Mentions     []string `json:"mentions,omitempty" doc:"Keyed hashes of the e-mail addresses that were masked in it."`
	// EventName is the OpenTelemetry event name. GenAI events carry their span's messages.
	EventName string `json:"event_name,omitzero"`
	// Ordinal is the record's place in its request, which orders events that share a timestamp.
	Ordinal int `json:"ordinal,omitzero"`
}

// MetricPoint is one measurement.
type MetricPoint struct {
	MetricID string     `json:"metric_id"`
	Name     string     `json:"name"`
	Kind     MetricKind `json:"kind"`
	// Value is a histogram's sum.
	Value     float64           `json:"value"`
	Unit      string            `json:"unit,omitzero"`
	Timestamp Time              `json:"timestamp"`
	Labels    map[string]string `json:"labels,omitempty"`
	Buckets   *Buckets          `json:"buckets,omitzero"`
	// Stream is set on cumulative points only: a hash that is the same for all the points that count
	// up from one start. Such a point adds its difference from the stream's previous point, or its
	// whole value if it is the first or the lower of the two.
	Stream      string      `json:"stream,omitzero"`
	TraceID     TraceID     `json:"trace_id,omitzero"`
	SpanID      SpanID      `json:"span_id,omitzero"`
	Correlation Correlation `json:"correlation"`
	ReceivedAt  Time        `json:"received_at"`
}

// Buckets is a histogram point's distribution. Counts has one more entry than Bounds, or none.
type Buckets struct {
	Bounds []float64 `json:"bounds,omitempty"`
	Counts []int64   `json:"counts,omitempty"`
	Count  int64     `json:"count"`
}

// Score is a scorer's judgement of a run or a step.
type Score struct {
	ScoreID       string      `json:"score_id"`
	TraceID       TraceID     `json:"trace_id,omitzero"`
	SpanID        SpanID      `json:"span_id,omitzero"`
	ScorerID      string      `json:"scorer_id"`
	ScorerVersion string      `json:"scorer_version,omitzero"`
	Source        ScoreSource `json:"source"`
	Value         float64     `json:"value"`
	Min           *float64    `json:"min"`
	Max           *float64    `json:"max"`
	Label         string      `json:"label,omitzero"`
	Reason        string      `json:"reason,omitzero"`
	ScoreTraceID  TraceID     `json:"score_trace_id,omitzero"`
	Cost          *Cost       `json:"cost,omitzero"`
	Metadata      Payload     `json:"metadata,omitzero"`
	Timestamp     Time        `json:"timestamp"`
	Correlation   Correlation `json:"correlation"`
	// ReceivedAt is read only in a Batch that is Copied.
	ReceivedAt Time `json:"-"`
}

// Experiment returns the experiment that the score names, or else that of its run, which may be nil.
func (s *Score) Experiment(run *Run) string {
	if s.Correlation.ExperimentID == "" && run != nil {
		return run.Correlation.ExperimentID
	}
	return s.Correlation.ExperimentID
}

// Feedback is what a person said of a run or a step.
type Feedback struct {
	FeedbackID  string       `json:"feedback_id"`
	TraceID     TraceID      `json:"trace_id,omitzero"`
	SpanID      SpanID       `json:"span_id,omitzero"`
	Kind        FeedbackKind `json:"kind"`
	Value       Payload      `json:"value"`
	Comment     string       `json:"comment,omitzero"`
	AuthorID    string       `json:"author_id,omitzero"`
	AuthorKind  string       `json:"author_kind,omitzero"`
	Timestamp   Time         `json:"timestamp"`
	Metadata    Payload      `json:"metadata,omitzero"`
	Correlation Correlation  `json:"correlation"`
	// ReceivedAt is read only in a Batch that is Copied.
	ReceivedAt Time `json:"-"`
}

// AuditEntry records that someone read payloads or deleted data. It holds no payload and no plain user id.
type AuditEntry struct {
	AuditID   string `json:"audit_id"`
	Timestamp Time   `json:"timestamp"`
	Project   string `json:"project"`
	Action    string `json:"action"`
	Actor     string `json:"actor"`
	Target    string `json:"target,omitzero"`
	Count     int    `json:"count,omitzero"`
}
