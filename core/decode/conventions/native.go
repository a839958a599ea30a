package conventions

// native is mcpd's own attributes, for what no other convention can say and to overrule them.
var native = Convention{
	Kinds: ownKinds(),
	Keys: map[Field][]string{
		Project: {"mcpd.project"}, Kind: {"mcpd.span.kind"}, Tags: {"mcpd.tags"}, RunName: {"mcpd.run_name"},
		Input: {"mcpd.input"}, Output: {"mcpd.output"}, Metadata: {"mcpd.metadata"},
		ResponseModel: {"mcpd.model"}, Provider: {"mcpd.provider"},
		EntityKind: {"mcpd.entity.kind"}, EntityID: {"mcpd.entity.id"}, EntityName: {"mcpd.entity.name"},

		Environment: {"mcpd.environment"}, Release: {"mcpd.release"}, SessionID: {"mcpd.session_id"},
		ThreadID: {"mcpd.thread_id"}, UserID: {"mcpd.user_id"}, RequestID: {"mcpd.request_id"},
		ResourceID: {"mcpd.resource_id"}, RunID: {"mcpd.run_id"}, ExperimentID: {"mcpd.experiment_id"},
	},
	Counts:   []string{"mcpd.usage.", "mcpd.cost"},
	Metadata: []string{"mcpd.metadata."},
}
