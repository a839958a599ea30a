package conventions

import "github.com/mcpd/mcpd/core"

// laminar adds to genAI and openLLMetry, which it uses for model calls.
var laminar = Convention{
	Kinds: map[string]core.SpanKind{
		"llm": core.KindModelGeneration, "tool": core.KindToolCall, "evaluator": core.KindScorerRun,
		"pipeline": core.KindWorkflowRun,
	},
	Keys: map[Field][]string{
		Kind: {"lmnr.span.type"}, PlainInput: {"lmnr.span.input"}, PlainOutput: {"lmnr.span.output"},
	},
	Unsaid:     []string{"lmnr.span.", "lmnr.internal."},
	OwnVersion: map[string]string{"service.name": "laminar-tracer-resource"},
}
