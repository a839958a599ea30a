package main

import (
	"slices"
	"strings"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

// part is something of a run that the model can be shown.
type part struct {
	// reads is what the server must prepare for it, if anything.
	reads string
	texts func(*sdk.Run) []string
}

var parts = map[string]part{
	"system_prompt": {sdk.SystemPrompt, func(run *sdk.Run) []string { return present(run.SystemPrompt) }},
	"question":      {sdk.Question, func(run *sdk.Run) []string { return present(run.Question) }},
	"answer":        {sdk.Answer, func(run *sdk.Run) []string { return present(run.Answer) }},
	"expected":      {"", func(run *sdk.Run) []string { return present(run.Expected) }},
	"documents":     {sdk.Documents, func(run *sdk.Run) []string { return present(run.Documents...) }},
	"tool_calls":    {sdk.ToolResults, func(run *sdk.Run) []string { return each(run.ToolCalls, describeCall) }},
	"history":       {sdk.History, func(run *sdk.Run) []string { return each(run.History, describeTurn) }},
	"metadata":      {sdk.Metadata, func(run *sdk.Run) []string { return each(run.Metadata, describeEntry) }},
	"steps":         {sdk.StepTexts, func(run *sdk.Run) []string { return each(run.Steps, describeStep) }},
}

func (a *asking) declaredReads() sdk.Reads {
	reads := sdk.Reads{}
	for _, name := range slices.Concat(a.Reads, a.needs) {
		if read := parts[name].reads; read != "" && !slices.Contains(reads, read) {
			reads = append(reads, read)
		}
	}
	return reads
}

// prompt returns what to ask about a run, or else what the run lacks for that.
func (a *asking) prompt(run *sdk.Run, choices []string) (prompt sdk.Prompt, lack string) {
	for _, name := range a.needs {
		if len(parts[name].texts(run)) == 0 {
			return prompt, strings.Replace(name, "expected", "expected answer", 1)
		}
	}
	prompt = sdk.Prompt{Instructions: a.Question, Choices: choices}
	for _, name := range a.Reads {
		if texts := parts[name].texts(run); len(texts) > 0 {
			prompt.Data = append(prompt.Data, sdk.Part(name, texts...))
		}
	}
	if run.Step.ID != "" {
		prompt.Data = append(prompt.Data, sdk.Part("step_to_judge", describeStep(run.Step)))
	}
	if len(prompt.Data) == 0 {
		return prompt, "text to judge"
	}
	return prompt, ""
}

// present returns the texts that are not blank.
func present(texts ...string) []string {
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return strings.TrimSpace(text) == "" })
}

func each[T any](items []T, describe func(T) string) (texts []string) {
	for _, item := range items {
		texts = append(texts, describe(item))
	}
	return texts
}

func describeCall(call sdk.ToolCall) string {
	text := call.Name + line("arguments", call.Arguments) + line("result", call.Result)
	if call.Status == "error" {
		text += "\nIt failed."
	}
	return text
}

func describeTurn(turn sdk.Turn) string {
	return "user: " + turn.Question + line("assistant", turn.Answer)
}

func describeEntry(entry sdk.Attribute) string {
	return entry.Key + ": " + strings.Join(entry.Values, ", ")
}

func describeStep(step sdk.Step) string {
	return step.Kind + " " + step.Name + line("input", step.Input) + line("output", step.Output) +
		line("error", step.Error)
}

func line(label, text string) string {
	if text == "" {
		return ""
	}
	return "\n" + label + ": " + text
}
