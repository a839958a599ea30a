package conventions

import "github.com/mcpd/mcpd/core"

// langfuse is the convention of Langfuse's SDKs. Its plain type, "span", leaves the kind to others.
var langfuse = Convention{
	Kinds: map[string]core.SpanKind{
		"generation": core.KindModelGeneration, "embedding": core.KindRAGEmbedding, "tool": core.KindToolCall,
		"agent": core.KindAgentRun, "chain": core.KindWorkflowRun, "retriever": core.KindRetrieval,
		"guardrail": core.KindGuardrail, "evaluator": core.KindScorerRun,
	},
	Keys: map[Field][]string{
		Kind: {"langfuse.observation.type"}, RunName: {"langfuse.trace.name"},
		Input:  {"langfuse.observation.input", "langfuse.trace.input"},
		Output: {"langfuse.observation.output", "langfuse.trace.output"},

		ResponseModel: {"langfuse.observation.model.name", "langfuse.observation.model"},
		Parameters:    {"langfuse.observation.model.parameters"},
		UsageObject:   {"langfuse.observation.usage_details"}, CostObject: {"langfuse.observation.cost_details"},
		Metadata:  {"langfuse.observation.metadata", "langfuse.trace.metadata"},
		SessionID: {"langfuse.session.id"}, UserID: {"langfuse.user.id"},
		Tags:        {"langfuse.trace.tags", "langfuse.tags"},
		Environment: {"langfuse.environment"}, Release: {"langfuse.release"},
		ErrorMessage: {"langfuse.observation.status_message"},
	},
	Fails: map[string]string{"langfuse.observation.level": "error"}, // the OpenTelemetry status stays unset
}
