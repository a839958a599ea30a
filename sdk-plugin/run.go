package sdk

import "github.com/mcpd/mcpd/sdk-plugin/wire"

type (
	// Run is a stored run, after redaction, and the same whichever library traced it.
	Run = wire.Run
	// Step is one of Run.Steps.
	Step = wire.Step
	// ToolCall is one of Run.ToolCalls.
	ToolCall = wire.ToolCall
	// Turn is one of Run.History.
	Turn = wire.Turn
	// Attribute is one of Run.Attributes or Run.Metadata.
	Attribute = wire.Attribute
)

// Reads names the fields of a Run that a scorer or a facet needs, so that the server prepares no
// others. A run's totals always come. A nil Reads is Question, Answer, Steps, ToolResults and Documents.
type Reads []string

// What Reads may hold.
const (
	Question = wire.Question
	Answer   = wire.Answer
	Steps    = wire.Steps
	// StepTexts is Steps with their Input and Output.
	StepTexts = wire.StepTexts
	ToolCalls = wire.ToolCalls
	// ToolResults is ToolCalls with their Result.
	ToolResults  = wire.ToolResults
	Documents    = wire.Documents
	Metadata     = wire.Metadata
	History      = wire.History
	SystemPrompt = wire.SystemPrompt
)

// AttributeKey is the entry of Reads that makes Run.Attribute know a key.
func AttributeKey(key string) string { return wire.AttributePrefix + key }

func (r Reads) declared() []string {
	if r == nil {
		return []string{Question, Answer, Steps, ToolResults, Documents}
	}
	return r
}
