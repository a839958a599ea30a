package conventions

// crewAI is what CrewAI's instrumentations add to openInference and to openLLMetry.
var crewAI = Convention{
	Keys: map[Field][]string{
		AgentName: {"crewai.agent.role"}, PlainInput: {"crew_inputs", "crewai.task.description"},
	},
	// These describe the whole crew, and are the same in every run.
	Unsaid: []string{"crew_agents", "crew_tasks", "crewai.crew.", "crewai.agent."},
	Pauses: []string{"HumanFeedbackPending"},
}
