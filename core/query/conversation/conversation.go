// Package conversation reads a step's input and output as messages, whichever library wrote them.
// It is the one place that knows those libraries' shapes: the page and the scorers both rely on it.
package conversation

import (
	"cmp"
	"iter"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

// Role says who spoke.
type Role string

// Roles. A tool's result is always Tool's, even where a provider files it under the user.
const (
	System    Role = "system"
	User      Role = "user"
	Assistant Role = "assistant"
	Tool      Role = "tool"
)

// Values implements core.Enum.
func (Role) Values() []string { return []string{"system", "user", "assistant", "tool"} }

// PartType says what a Part holds.
type PartType string

// Types of part. JSON is whatever has no better one.
const (
	Text       PartType = "text"
	Reasoning  PartType = "reasoning"
	ToolCall   PartType = "tool_call"
	ToolResult PartType = "tool_result"
	Document   PartType = "document"
	Image      PartType = "image"
	File       PartType = "file"
	JSON       PartType = "json"
)

// Values implements core.Enum.
func (PartType) Values() []string {
	return []string{"text", "reasoning", "tool_call", "tool_result", "document", "image", "file", "json"}
}

// Part is one piece of a message.
type Part struct {
	Type PartType `json:"type"`
	// ID ties a tool's result to its call, or names a document.
	ID string `json:"id,omitzero"`
	// Name is a tool's name, a document's title or a file's name.
	Name string `json:"name,omitzero"`
	// Text is prose: also a document's, and a tool's arguments or result when they are not JSON.
	Text string `json:"text,omitzero"`
	// Value is a tool's arguments or result, all else that is known of a document, or other JSON.
	Value core.Payload `json:"value,omitzero"`
	// URL is an image's or a file's address, or its bytes as a data: URL. It is the sender's, and not checked.
	URL       string `json:"url,omitzero"`
	MediaType string `json:"media_type,omitzero"`
	IsError   bool   `json:"is_error,omitzero"`
}

// Message is what one speaker said in one turn.
type Message struct {
	// Role is absent when neither the payload nor the kind of step says who spoke.
	Role Role `json:"role,omitzero"`
	// Name is the speaker's own name, or a role that is none of the four.
	Name  string `json:"name,omitzero"`
	Parts []Part `json:"parts"`
}

// Side is a step's input or its output. Each value of the payload is in Messages or in Rest.
type Side struct {
	Messages []Message `json:"messages"`
	// Rest is what remains of the payload: settings, tool definitions, token counts and the like.
	Rest core.Payload `json:"rest,omitzero"`
}

// Parts yields the side's parts of one type.
func (s Side) Parts(of PartType) iter.Seq[Part] {
	return func(yield func(Part) bool) {
		for _, message := range s.Messages {
			for _, part := range message.Parts {
				if part.Type == of && !yield(part) {
					return
				}
			}
		}
	}
}

// View is a step as messages.
type View struct {
	Input  Side `json:"input"`
	Output Side `json:"output"`
}

// Of reads both sides of a step.
func Of(span *core.Span) View { return View{Input(span), Output(span)} }

// Input reads what a step was given.
func Input(span *core.Span) Side {
	return read(span.Input, func(r *reader, n *node) {
		if span.Kind.IsTool() {
			r.add(Assistant, filled(Part{Type: ToolCall, Name: ToolName(span)}, arguments(n)))
		} else {
			r.payload(n, implied(span, User))
		}
	})
}

// Output reads what a step returned.
func Output(span *core.Span) Side {
	return read(span.Output, func(r *reader, n *node) {
		r.isOutput = true
		switch {
		case span.Kind.IsTool():
			r.result(Part{Name: ToolName(span), IsError: span.Status == core.StatusError}, n)
		case span.Kind == core.KindRetrieval || span.Kind == core.KindRAGAction:
			r.documents(n)
		default:
			r.payload(n, implied(span, Assistant))
		}
	})
}

// implied returns role for the steps that speak with a user, and no role for the others.
func implied(span *core.Span, role Role) Role {
	switch kind := span.Kind; {
	case kind == core.KindRAGEmbedding, kind == core.KindRetrieval:
		return ""
	case span.ParentSpanID.IsZero(), kind.IsModel(), kind == core.KindAgentRun,
		kind == core.KindModelStep, kind == core.KindModelChunk:
		return role
	}
	return ""
}

// ToolName returns the name of the tool that a tool step called.
func ToolName(span *core.Span) string {
	if span.EntityKind == "" || span.EntityKind == "tool" {
		return cmp.Or(span.EntityName, span.Name)
	}
	return span.Name
}

// Text returns the message's prose, without its reasoning, tool calls or documents.
func (m Message) Text() string {
	var texts []string
	for _, part := range m.Parts {
		if part.Type == Text {
			texts = append(texts, part.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// Content returns all the words of the message, a line for each text and each value of its JSON.
func (m Message) Content() string {
	var lines []string
	var walker jsonwalk.Walker
	for _, part := range m.Parts {
		for _, text := range [...]string{part.Name, part.Text} {
			if text != "" {
				lines = append(lines, text)
			}
		}
		for walker.Reset(part.Value.JSON()); walker.Next(); {
			if walker.Kind != jsonwalk.Key {
				lines = append(lines, walker.Text)
			}
		}
	}
	return strings.Join(lines, "\n")
}
