package conventions

// opik is what programs set for Opik's OTLP endpoint, besides genAI and bare keys for content and the thread.
var opik = Convention{
	Keys: map[Field][]string{Tags: {"opik.tags"}, Metadata: {"opik.metadata"}},
}
