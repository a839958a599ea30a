package core

// Span is one step of a run.
type Span struct {
	TraceID              TraceID    `json:"trace_id"`
	SpanID               SpanID     `json:"span_id"`
	ParentSpanID         SpanID     `json:"parent_span_id,omitzero"`
	ExternalParentSpanID SpanID     `json:"external_parent_span_id,omitzero"`
	Name                 string     `json:"name"`
	Kind                 SpanKind   `json:"kind"`
	Status               Status     `json:"status"`
	StartTime            Time       `json:"start_time"`
	EndTime              Time       `json:"end_time,omitzero"`
	DurationNS           *int64     `json:"duration_ns,omitzero"`
	IsRoot               bool       `json:"is_root"`
	IsEvent              bool       `json:"is_event"`
	EntityKind           EntityKind `json:"entity_kind,omitzero"`
	EntityID             string     `json:"entity_id,omitzero"`
	EntityName           string     `json:"entity_name,omitzero"`
	Input                Payload    `json:"input,omitzero"`
	Output               Payload    `json:"output,omitzero"`
	Attributes           Payload    `json:"attributes,omitzero"`
	Metadata             Payload    `json:"metadata,omitzero"`
	Resource             Payload    `json:"resource,omitzero"`
	// Scope is the instrumentation scope: {"name","version","attributes"}.
	Scope Payload `json:"scope,omitzero"`
	Usage *Usage  `json:"usage,omitzero"`
	Cost  *Cost   `json:"cost,omitzero"`
	// IsBilled says that Usage and Cost count towards the run. A Store sets it on reading.
	IsBilled        bool        `json:"is_billed,omitzero"`
	ModelParameters Payload     `json:"model_parameters,omitzero"`
	Error           *SpanError  `json:"error,omitzero"`
	Events          []SpanEvent `json:"events,omitempty"`
	Links           []SpanLink  `json:"links,omitempty"`
	Dropped         Dropped     `json:"dropped,omitzero"`
	Tags            []string    `json:"tags,omitempty"`
	Correlation     Correlation `json:"correlation"`
	// OtherUserIDs are the users that the span names besides Correlation.UserID. Erasure follows them.
	OtherUserIDs []string `json:"other_user_ids,omitempty"`
	// Mentions are keyed hashes of the e-mail addresses that were masked in the span, sorted.
	Mentions []string `json:"mentions,omitempty" doc:"Keyed hashes of the e-mail addresses that were masked in it."`
	// Model is the one that answered if the sender says so, else the one requested.
	Model string `json:"model,omitzero"`
	// RequestModel is set when it differs from Model.
	RequestModel string `json:"request_model,omitzero"`
	Provider     string `json:"provider,omitzero"`
	// ResponseID is the provider's id for its answer. Spans that share one report the same call.
	ResponseID string `json:"response_id,omitzero"`
	// Rates are set on a span that names a priced model and has no counts. They price the counts
	// that another span of the same call has.
	Rates *Rates `json:"-"`
	// RunName is the name that the sender gave the whole run, in place of its root's.
	RunName    string `json:"run_name,omitzero"`
	ReceivedAt Time   `json:"received_at"`
}

// Derive sets the fields that follow from the others, whatever the sender said of them.
func (s *Span) Derive() {
	s.IsRoot = s.ParentSpanID.IsZero()
	s.DurationNS = nil
	if s.IsEvent {
		s.EndTime = 0
	}
	if s.EndTime != 0 {
		s.DurationNS = new(int64(max(s.EndTime-s.StartTime, 0)))
	}
}

// IsAnsweredCall reports whether the span is a call of a named model that ended well, and so used tokens.
func (s *Span) IsAnsweredCall() bool {
	return s.Kind.IsModel() && s.Model != "" && s.EndTime != 0 && s.Status != StatusError
}

// Payloads lists the span's own JSON values: input and output first. Stores rely on the order.
func (s *Span) Payloads() [7]*Payload {
	return [...]*Payload{&s.Input, &s.Output, &s.Attributes, &s.Metadata, &s.Resource, &s.Scope, &s.ModelParameters}
}

// Strip removes everything but the span's outline: see Outline.
func (s *Span) Strip() {
	for _, p := range s.Payloads() {
		*p = Payload{}
	}
	s.Events, s.Links = nil, nil
	if s.Error != nil {
		s.Error = &SpanError{Message: s.Error.Message, Kind: s.Error.Kind}
	}
}

// Correlation ties a signal to its project, and to who and what produced it.
type Correlation struct {
	Project        string `json:"project"`
	Environment    string `json:"environment,omitzero"`
	ServiceName    string `json:"service_name,omitzero"`
	ServiceVersion string `json:"service_version,omitzero"`
	SessionID      string `json:"session_id,omitzero"`
	ThreadID       string `json:"thread_id,omitzero"`
	UserID         string `json:"user_id,omitzero"`
	ResourceID     string `json:"resource_id,omitzero"`
	RunID          string `json:"run_id,omitzero"`
	RequestID      string `json:"request_id,omitzero"`
	ExperimentID   string `json:"experiment_id,omitzero"`
	Release        string `json:"release,omitzero"`
}

// CorrelationKeys names the fields that Correlation.Fields returns, in the same order.
var CorrelationKeys = [...]string{
	"environment", "service_name", "service_version", "session_id", "thread_id", "user_id",
	"resource_id", "run_id", "request_id", "experiment_id", "release",
}

// Fields lists every field but the project. Stores rely on the order.
func (c *Correlation) Fields() [len(CorrelationKeys)]*string {
	return [...]*string{
		&c.Environment, &c.ServiceName, &c.ServiceVersion, &c.SessionID, &c.ThreadID, &c.UserID,
		&c.ResourceID, &c.RunID, &c.RequestID, &c.ExperimentID, &c.Release,
	}
}

// SpanError says why a step failed.
type SpanError struct {
	Message   string  `json:"message"`
	Kind      string  `json:"kind,omitzero"`
	Stack     string  `json:"stack,omitzero"`
	Domain    string  `json:"domain,omitzero"`
	Retryable *bool   `json:"retryable,omitzero"`
	Details   Payload `json:"details,omitzero"`
}

// SpanEvent is something that happened during a step.
type SpanEvent struct {
	Name       string  `json:"name"`
	Time       Time    `json:"time,omitzero"`
	Attributes Payload `json:"attributes,omitzero"`
}

// SpanLink points from a step to another run.
type SpanLink struct {
	TraceID    TraceID `json:"trace_id"`
	SpanID     SpanID  `json:"span_id,omitzero"`
	Kind       string  `json:"kind,omitzero"`
	Attributes Payload `json:"attributes,omitzero"`
}

// Dropped counts what was left out of a span before it was stored.
type Dropped struct {
	Attributes int `json:"attributes,omitzero"`
	Events     int `json:"events,omitzero"`
	Links      int `json:"links,omitzero"`
}
