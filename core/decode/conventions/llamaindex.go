package conventions

// llamaIndex comes as openInference, which reports one call on each method that it passes through.
var llamaIndex = Convention{
	Pauses: []string{"WaitingForEvent", "WorkflowDone"},
}
