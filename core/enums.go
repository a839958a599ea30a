package core

import "slices"

// Enum is a closed set of names. Parsers and the OpenAPI document read the set from here.
type Enum interface{ Values() []string }

// Valid reports whether e is one of its type's values.
func Valid[E interface {
	~string
	Enum
}](e E) bool {
	return slices.Contains(e.Values(), string(e))
}

// SpanKind says what a step did.
type SpanKind string

// The kinds that mcpd's own rules name. Values lists all of them.
const (
	KindAgentRun         SpanKind = "agent_run"
	KindModelGeneration  SpanKind = "model_generation"
	KindModelStep        SpanKind = "model_step"
	KindModelInference   SpanKind = "model_inference"
	KindModelChunk       SpanKind = "model_chunk"
	KindToolCall         SpanKind = "tool_call"
	KindClientToolCall   SpanKind = "client_tool_call"
	KindProviderToolCall SpanKind = "provider_tool_call"
	KindMCPToolCall      SpanKind = "mcp_tool_call"
	KindWorkflowRun      SpanKind = "workflow_run"
	KindWorkflowStep     SpanKind = "workflow_step"
	KindRAGEmbedding     SpanKind = "rag_embedding"
	KindRAGAction        SpanKind = "rag_action"
	KindProcessorRun     SpanKind = "processor_run"
	KindScorerRun        SpanKind = "scorer_run"
	KindGuardrail        SpanKind = "guardrail"
	KindRetrieval        SpanKind = "retrieval"
	KindHTTPRequest      SpanKind = "http_request"
	KindGeneric          SpanKind = "generic"
)

var spanKinds = []string{
	"agent_run", "model_generation", "model_step", "model_inference", "model_chunk", "tool_call",
	"client_tool_call", "provider_tool_call", "mcp_tool_call", "workflow_run", "workflow_step",
	"workflow_conditional", "workflow_conditional_eval", "workflow_parallel", "workflow_loop",
	"workflow_sleep", "workflow_wait_event", "memory_operation", "rag_ingestion", "rag_embedding",
	"rag_vector_operation", "rag_action", "graph_action", "processor_run", "scorer_run", "scorer_step",
	"guardrail", "retrieval", "mapping", "skill_resolution", "workspace_action", "http_request", "generic",
}

// Values implements Enum.
func (SpanKind) Values() []string { return spanKinds }

// IsModel reports whether the step is a call to a model.
func (k SpanKind) IsModel() bool { return k == KindModelGeneration || k == KindModelInference }

// IsTool reports whether the step is a call to a tool.
func (k SpanKind) IsTool() bool {
	return k == KindToolCall || k == KindClientToolCall || k == KindProviderToolCall || k == KindMCPToolCall
}

// Status says how a step or a run ended.
type Status string

// Statuses. StatusUnset is running or unstated.
const (
	StatusUnset     Status = "unset"
	StatusOK        Status = "ok"
	StatusError     Status = "error"
	StatusCancelled Status = "cancelled"
)

var statuses = []string{"unset", "ok", "error", "cancelled"}

// Values implements Enum.
func (Status) Values() []string { return statuses }

// EntityKind says what sort of thing a step's entity_name names.
type EntityKind string

var entityKinds = []string{"agent", "workflow", "tool", "model", "scorer", "processor", "pipeline", "service"}

// Values implements Enum.
func (EntityKind) Values() []string { return entityKinds }

// LogLevel is a log record's severity.
type LogLevel string

var logLevels = []string{"trace", "debug", "info", "warn", "error", "fatal"}

// Values implements Enum, from the least severe to the most.
func (LogLevel) Values() []string { return logLevels }

// Rank orders levels by severity. The empty level ranks below all others.
func (l LogLevel) Rank() int { return slices.Index(l.Values(), string(l)) }

// MetricKind says how a metric's points combine.
type MetricKind string

// Metric kinds.
const (
	MetricCounter   MetricKind = "counter"
	MetricGauge     MetricKind = "gauge"
	MetricHistogram MetricKind = "histogram"
)

// Values implements Enum.
func (MetricKind) Values() []string { return []string{"counter", "gauge", "histogram"} }

// ScoreSource says where a score came from.
type ScoreSource string

// The sources that mcpd itself assigns.
const (
	SourceLive       ScoreSource = "live"
	SourceExperiment ScoreSource = "experiment"
	SourceOffline    ScoreSource = "offline"
	SourceManual     ScoreSource = "manual"
)

// Values implements Enum.
func (ScoreSource) Values() []string { return []string{"live", "offline", "experiment", "manual"} }

// FeedbackKind says what a piece of feedback's value is.
type FeedbackKind string

// The kinds of feedback that mcpd itself reads.
const (
	FeedbackThumbs     FeedbackKind = "thumbs"
	FeedbackCorrection FeedbackKind = "correction"
	FeedbackTag        FeedbackKind = "tag"
)

// Values implements Enum.
func (FeedbackKind) Values() []string {
	return []string{"thumbs", "rating", "correction", "tag", "comment"}
}
