package otlp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/transcript"
)

// carrier is one of the places in which a sender put a span's input or output.
type carrier struct {
	name, text string
	said       transcript.Sayings
}

func (a *attributes) setContent(s *core.Span, events *transcript.Transcript) {
	in := a.gather(input, events.Input())
	if system := cmp.Or(a.take(instructions), events.Instructions); system != "" {
		in = transcript.WithInstructions(system, in)
	}
	s.Input = core.SentPayload(in)
	s.Output = core.SentPayload(a.gather(output, events.Output()))
}

// gather returns all that was sent as one side of a span. With one carrier, as is usual, that is
// its text untouched.
func (a *attributes) gather(side slot, fromEvents string) string {
	found := make([]*attribute, 0, 4)
	flattened := false
	for i := range a.all {
		at := &a.all[i]
		if at.slot == side {
			at.carried, found = true, append(found, at)
		}
		flattened = flattened || at.list != nil && at.list.side == side
	}
	if len(found) > 1 {
		slices.SortStableFunc(found, func(x, y *attribute) int { return cmp.Compare(x.rank, y.rank) })
	}
	carriers := make([]carrier, 0, 4)
	for i, at := range found {
		if i+1 == len(found) || found[i+1].rank != at.rank { // of a repeated key, the last counts
			carriers = append(carriers, carrier{name: at.key, text: at.text()})
		}
	}
	if flattened {
		carriers = a.appendLists(carriers, side)
	}
	if fromEvents != "" {
		carriers = append(carriers, carrier{name: "messages", text: fromEvents})
	}
	switch len(carriers) {
	case 0:
		return ""
	case 1:
		return carriers[0].text
	}
	return merge(carriers)
}

// merge drops each carrier that says nothing beyond another, and sets the rest side by side.
func merge(carriers []carrier) string {
	kept := make([]carrier, 0, len(carriers))
	for _, c := range carriers {
		c.said = transcript.SayingsOf(c.text)
		if !slices.ContainsFunc(kept, func(k carrier) bool { return k.said.Covers(c.said) }) {
			kept = append(slices.DeleteFunc(kept, func(k carrier) bool { return c.said.Covers(k.said) }), c)
		}
	}
	if len(kept) == 1 {
		return kept[0].text
	}
	doc := []byte{'{'}
	for i, c := range kept {
		if slices.ContainsFunc(kept[:i], func(k carrier) bool { return k.name == c.name }) {
			c.name += strings.Repeat("_", i)
		}
		doc = append(jsonwalk.AppendKey(doc, c.name), jsonwalk.Normalize(c.text)...)
	}
	return alias(append(doc, '}'))
}
