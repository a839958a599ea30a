package conventions

import "github.com/mcpd/mcpd/core"

// genkit has no counts of its own: they are in a model's output.
var genkit = Convention{
	Kinds: map[string]core.SpanKind{
		"model": core.KindModelGeneration, "embedder": core.KindRAGEmbedding, "tool": core.KindToolCall,
		"flow": core.KindWorkflowRun, "flowstep": core.KindWorkflowStep, "agent": core.KindAgentRun,
		"retriever": core.KindRetrieval, "reranker": core.KindRAGAction, "evaluator": core.KindScorerRun,
		"util": core.KindGeneric,
	},
	Keys: map[Field][]string{
		Kind:  {"genkit:metadata:subtype", "genkit:type"},
		Input: {"genkit:input"}, Output: {"genkit:output"}, Callee: {"genkit:name"}, ThreadID: {"genkit:threadName"},
	},
	Fails:    map[string]string{"genkit:state": "error"},
	Metadata: []string{"genkit:metadata:"},
	Pauses:   []string{"ToolInterruptError"},
}
