package conventions

import "github.com/mcpd/mcpd/core"

// strands adds to genAI, whose events carry its messages. Its agent's span repeats the sum of its calls.
var strands = Convention{
	Keys: map[Field][]string{Instructions: {"system_prompt"}},
	Implies: map[string]core.SpanKind{
		"agent_loop.cycle_id": core.KindModelStep, "event_loop.cycle_id": core.KindModelStep,
	},
	Fails:        map[string]string{"gen_ai.tool.status": "error", "tool.status": "error"},
	NotProviders: []string{"strands-agents"},
	Pauses:       []string{"InterruptException"},
}
