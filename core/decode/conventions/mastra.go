package conventions

import "github.com/mcpd/mcpd/core"

// mastra adds to genAI. Its span types have the names of mcpd's kinds, and each has its own keys
// for input and output.
var mastra = Convention{
	Kinds: mastraKinds(),
	Keys: map[Field][]string{
		Kind: {"mastra.span.type"}, Input: mastraKeys("input"), Output: mastraKeys("output"), Tags: {"mastra.tags"},
		ResourceID: {"mastra.metadata.resourceId"}, RunID: {"mastra.metadata.runId"},
	},
	OwnVersion: map[string]string{"telemetry.sdk.name": "@mastra/otel-exporter"},
}

func mastraKinds() map[string]core.SpanKind {
	kinds := ownKinds()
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
