package sdk

import "github.com/mcpd/mcpd/sdk-plugin/wire"

type (
	// Prompt is a question for the model, with the answers that it may choose from.
	Prompt = wire.Prompt
	// Reply is the model's choice, and its reason.
	Reply = wire.Reply
)

// Part names one part of a Prompt's Data.
func Part(name string, texts ...string) Attribute { return Attribute{Key: name, Values: texts} }

// Ask puts a question to the model that the operator granted the plugin. The scorer or facet must
// declare AsksModel. If the model gives none of the choices, Ask does not return, and the failure
// is counted.
//
// Nothing waits inside the plugin. Ask ends the call, and the server makes it again from the start
// once it has the reply. So what comes before Ask must do the same each time, and must not recover
// from panics. In a test, put the replies in run.Replies.
func Ask(run *Run, prompt Prompt) Reply { return AskAll(run, prompt)[0] }

// AskAll is Ask for several questions at once.
func AskAll(run *Run, prompts ...Prompt) []Reply {
	if len(run.Replies) < len(prompts) {
		panic(unanswered(prompts))
	}
	replies := run.Replies[:len(prompts)]
	run.Replies = run.Replies[len(prompts):]
	return replies
}

// unanswered carries prompts from AskAll up to Plugin.answer.
type unanswered wire.Prompts

// Error is seen only in a test, where nothing recovers it.
func (unanswered) Error() string { return "sdk.Ask has no reply to give: add one to run.Replies" }
