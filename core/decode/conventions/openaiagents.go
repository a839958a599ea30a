package conventions

// openAIAgents is what the instrumentations of OpenAI's Agents SDK add to openInference and to pydanticAI.
var openAIAgents = Convention{
	Keys: map[Field][]string{EntityName: {"graph.node.id"}, SessionID: {"group_id"}},
}
