package otlp

// native is mcpd's own attributes, for what no other convention can say and to overrule them.
var native = convention{
	kinds: sameKinds(),
	keys: map[slot][]string{
		project: {"mcpd.project"}, kind: {"mcpd.span.kind"}, tags: {"mcpd.tags"},
		input: {"mcpd.input"}, output: {"mcpd.output"}, metadata: {"mcpd.metadata"},
		responseModel: {"mcpd.model"}, provider: {"mcpd.provider"},
		entityKind: {"mcpd.entity.kind"}, entityID: {"mcpd.entity.id"}, entityName: {"mcpd.entity.name"},

		environment: {"mcpd.environment"}, release: {"mcpd.release"}, sessionID: {"mcpd.session_id"},
		threadID: {"mcpd.thread_id"}, userID: {"mcpd.user_id"}, requestID: {"mcpd.request_id"},
		resourceID: {"mcpd.resource_id"}, runID: {"mcpd.run_id"}, experimentID: {"mcpd.experiment_id"},

		inputTokens: {"mcpd.usage.input_tokens"}, outputTokens: {"mcpd.usage.output_tokens"},
		totalTokens: {"mcpd.usage.total_tokens"}, reasoningTokens: {"mcpd.usage.reasoning_tokens"},
		cacheReadTokens: {"mcpd.usage.cache_read_tokens"}, cacheWriteTokens: {"mcpd.usage.cache_write_tokens"},
		totalCost: {"mcpd.cost"},
	},
}
