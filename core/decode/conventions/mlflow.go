package conventions

import "github.com/mcpd/mcpd/core"

// mlflow writes every value as JSON, a plain name too. Its session and user are under general's keys.
var mlflow = Convention{
	Kinds: map[string]core.SpanKind{
		"llm": core.KindModelGeneration, "chat_model": core.KindModelGeneration, "embedding": core.KindRAGEmbedding,
		"tool": core.KindToolCall, "agent": core.KindAgentRun, "chain": core.KindWorkflowRun,
		"workflow": core.KindWorkflowRun, "task": core.KindWorkflowStep, "parser": core.KindGeneric,
		"retriever": core.KindRetrieval, "reranker": core.KindRAGAction, "memory": "memory_operation",
		"guardrail": core.KindGuardrail, "evaluator": core.KindScorerRun,
	},
	Keys: map[Field][]string{
		Kind: {"mlflow.spanType"}, Input: {"mlflow.spanInputs"}, Output: {"mlflow.spanOutputs"},
		ResponseModel: {"mlflow.llm.model"}, Provider: {"mlflow.llm.provider"},
		UsageObject: {"mlflow.chat.tokenUsage"}, CostObject: {"mlflow.llm.cost"},
		Ignored: {"mlflow.experimentId"}, // where its runs are filed, like a project
	},
}
