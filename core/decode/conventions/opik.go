package conventions

// opik is what programs set for Opik's OTLP endpoint, besides genAI and bare keys for content.
var opik = Convention{
	Keys: map[Field][]string{Tags: {"opik.tags"}, Metadata: {"opik.metadata"}, ThreadID: {"opik.thread_id"}},
}
