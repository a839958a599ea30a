package conventions

import "github.com/mcpd/mcpd/core"

// liveKitPrefixes are where LiveKit Agents keeps what was said: from version 1.8, and before.
var liveKitPrefixes = []string{"lk.pii.", "lk."}

// liveKit adds to genAI, which it uses for the request inside each of its own steps.
var liveKit = Convention{
	Keys: map[Field][]string{
		Input: under(liveKitPrefixes, "chat_ctx", "user_input", "user_transcript", "function_tool.arguments",
			"input_text"),
		Instructions:    under(liveKitPrefixes, "instructions"),
		Output:          under(liveKitPrefixes, "function_tool.output"),
		OutputText:      under(liveKitPrefixes, "response.text"),
		OutputToolCalls: under(liveKitPrefixes, "response.function_calls"),

		SessionID: under(liveKitPrefixes, "room_name"), UserID: under(liveKitPrefixes, "participant_identity"),
		AgentName: {"lk.agent_label", "lk.agent_name"}, ToolName: {"lk.function_tool.name"},
		ProviderObject: {"lk.llm_metrics"},
	},
	Implies: map[string]core.SpanKind{
		"lk.llm_metrics": core.KindModelGeneration, "lk.speech_id": core.KindModelStep,
		"lk.chat_ctx": core.KindModelStep, "lk.pii.chat_ctx": core.KindModelStep,
	},
	Fails:  map[string]string{"lk.function_tool.is_error": "true"},
	Unsaid: []string{"lk.session_options", "lk.tts_metrics"},
}
