package conventions

import "github.com/mcpd/mcpd/core"

// langSmith adds to genAI, whose keys it fills loosely: a prompt template is a "chat" there, and a
// retriever "embeddings". LangGraph's runs come through it, or through openInference or langfuse.
var langSmith = Convention{
	Kinds: map[string]core.SpanKind{
		"llm": core.KindModelGeneration, "embedding": core.KindRAGEmbedding, "tool": core.KindToolCall,
		"chain": core.KindWorkflowRun, "retriever": core.KindRetrieval, "prompt": core.KindGeneric,
		"parser": core.KindGeneric,
	},
	Keys: map[Field][]string{
		Kind: {"langsmith.span.kind"}, Tags: {"langsmith.span.tags"},
		UsageObject: {"langsmith.usage_metadata", "langsmith.metadata.usage_metadata"},
		// gen_ai.system is only its guess from the model's name.
		Provider: {"langsmith.metadata.ls_provider"},
	},
	// Its trace's name is the span's own, and its session is a LangSmith project.
	Unsaid:       []string{"langsmith.trace.", "langsmith.span.", "langsmith.request.", "gen_ai.serialized."},
	NotProviders: []string{"langchain"},
	Pauses:       []string{"GraphInterrupt", "NodeInterrupt", "Interrupt", "ParentCommand", "GraphBubbleUp"},
}
