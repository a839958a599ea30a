package otlp

import (
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
)

// LacksContent reports whether a stored span is a model call whose messages may be in logs.
// It does not depend on the size of what the span has.
func LacksContent(s *core.Span) bool {
	if !s.Kind.IsModel() {
		return false
	}
	if s.Input.IsZero() || s.Output.IsZero() {
		return true
	}
	parts := s.Input.Parts()
	first := strings.TrimPrefix(parts[0].JSON, "[")
	if first == core.Hole+"]" {
		first = parts[1].JSON
	}
	return strings.HasPrefix(first, systemPrefix) && len(messagesOf(s.Input.JSON())) == 1
}

// Amend gives a stored span the transcript's messages, and reports whether that changed it. A side
// that the span brought itself is left alone. One that an earlier, shorter transcript gave it is
// replaced, so the outcome does not depend on how the events were spread over requests.
func (t *Transcript) Amend(s *core.Span) bool {
	in := joinMessages(t.input)
	if t.instructions != "" {
		in = withInstructions(t.instructions, in)
	}
	changedInput := amend(&s.Input, in)
	return amend(&s.Output, joinMessages(t.output)) || changedInput
}

func amend(side *core.Payload, logged string) bool {
	if logged == "" {
		return false
	}
	if !side.IsZero() {
		stored := side.JSON()
		have := messagesOf(stored)
		if len(have) > 0 && strings.HasPrefix(have[0], systemPrefix) {
			if !covers(logged, have[0]) {
				logged = "[" + have[0] + "," + logged[1:]
			}
			have = have[1:]
		} else if have == nil && stored != "[]" {
			return false
		}
		known := messagesOf(logged)
		slices.Sort(known)
		if stored == logged || slices.ContainsFunc(have, func(message string) bool {
			_, found := slices.BinarySearch(known, message)
			return !found
		}) {
			return false
		}
	}
	*side = core.SentPayload(logged)
	return true
}
