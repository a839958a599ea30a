package conventions

import "github.com/mcpd/mcpd/core"

// vLLM is the span of the server that answers a call. It has counts, and often no model.
var vLLM = Convention{
	Keys: map[Field][]string{ResponseID: {"gen_ai.request.id"}},
	Implies: map[string]core.SpanKind{
		"gen_ai.request.id": core.KindModelGeneration, "gen_ai.latency.e2e": core.KindModelGeneration,
	},
}
