package otlp

import "github.com/mcpd/mcpd/core"

// mastra adds to genAI. Its span types have the names of mcpd's kinds, and each has its own keys
// for input and output.
var mastra = convention{
	kinds: mastraKinds(),
	keys: map[slot][]string{
		kind: {"mastra.span.type"}, input: mastraKeys("input"), output: mastraKeys("output"), tags: {"mastra.tags"},
		userID: {"mastra.metadata.userId"}, sessionID: {"mastra.metadata.sessionId"}, threadID: {"mastra.metadata.threadId"},
		resourceID: {"mastra.metadata.resourceId"}, runID: {"mastra.metadata.runId"},
	},
}

func mastraKinds() map[string]core.SpanKind {
	kinds := sameKinds()
	// A real call says "chat" in gen_ai.operation.name, which is trusted more. This one only wraps the calls.
	kinds["model_generation"] = core.KindModelStep
	return kinds
}

func mastraKeys(side string) (keys []string) {
	for _, name := range core.KindGeneric.Values() {
		keys = append(keys, "mastra."+name+"."+side)
	}
	return append(keys, "mastra."+side)
}
