package conventions

import (
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/usage"
)

// openLLMetry is Traceloop's convention. Newer versions use genAI for model calls, and older ones
// flatten the messages.
var openLLMetry = Convention{
	Kinds: map[string]core.SpanKind{
		"agent": core.KindAgentRun, "tool": core.KindToolCall, "workflow": core.KindWorkflowRun,
		"task": core.KindWorkflowStep,
		"chat": core.KindModelGeneration, "completion": core.KindModelGeneration,
		"embedding": core.KindRAGEmbedding, "rerank": core.KindRAGAction,
	},
	Keys: map[Field][]string{
		Kind:  {"llm.request.type", "traceloop.span.kind"},
		Input: {"traceloop.entity.input"}, Output: {"traceloop.entity.output"}, EntityName: {"traceloop.entity.name"},
	},
	Counts:   []string{"llm.usage."},
	Metadata: []string{"traceloop.association.properties."},
	Lists: []List{
		{Prefix: "gen_ai.prompt.", Field: Input, Name: "messages", Role: "user"},
		{Prefix: "gen_ai.completion.", Field: Output, Name: "messages", Role: "assistant"},
	},
	// The JavaScript library passes Anthropic's counts on as they are, and the Python one adds the cache in.
	Counting: []CountingRule{
		{Scope: "@traceloop/instrumentation-anthropic", Counting: usage.WithoutCache},
		{Scope: "opentelemetry.instrumentation.anthropic", Counting: usage.LikelyInclusive},
	},
	Unsaid: []string{"llm.request.functions.", "llm.headers"},
}
