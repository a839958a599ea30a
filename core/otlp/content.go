package otlp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

// carrier is one of the places in which a sender put a span's input or output.
type carrier struct {
	name, text string
	said       sayings
}

func (a *attributes) setContent(s *core.Span, events *Transcript) {
	in := a.gather(input, joinMessages(events.input))
	if system := cmp.Or(a.take(instructions), events.instructions); system != "" {
		in = withInstructions(system, in)
	}
	s.Input = core.SentPayload(in)
	s.Output = core.SentPayload(a.gather(output, joinMessages(events.output)))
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
		c.said = sayingsOf(c.text)
		if !slices.ContainsFunc(kept, func(k carrier) bool { return k.said.covers(c.said) }) {
			kept = append(slices.DeleteFunc(kept, func(k carrier) bool { return c.said.covers(k.said) }), c)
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
		doc = append(appendKey(doc, c.name), jsonwalk.Normalize(c.text)...)
	}
	return alias(append(doc, '}'))
}

// sayings is the set of strings and numbers in a text, whatever JSON is around them.
type sayings map[string]struct{}

func sayingsOf(text string) sayings {
	said := sayings{}
	eachSaying(text, 0, func(saying string) { said[saying] = struct{}{} })
	return said
}

func (s sayings) covers(part sayings) bool {
	for saying := range part {
		if _, found := s[saying]; !found {
			return false
		}
	}
	return true
}

// covers reports whether everything said in part is also in whole.
func covers(whole, part string) bool { return sayingsOf(whole).covers(sayingsOf(part)) }

// structuralKeys hold words that one form of a message has and another leaves implied.
var structuralKeys = []string{"role", "type", "finish_reason", "index"}

// eachSaying visits the strings and numbers of a text that may be JSON, or JSON within JSON.
func eachSaying(text string, quoting int, visit func(string)) {
	if quoting == jsonwalk.MaxQuoting || !jsonwalk.IsDocument(text) {
		if text != "" {
			visit(text)
		}
		return
	}
	var w jsonwalk.Walker
	for w.Reset(text); w.Next(); {
		if w.Kind != jsonwalk.Key && (len(w.Keys) == 0 || !isStructural(w.Keys[len(w.Keys)-1], w.Text)) {
			eachSaying(w.Text, quoting+1, visit)
		}
	}
}

func isStructural(key, text string) bool {
	return slices.Contains(structuralKeys, key) && !strings.Contains(text, " ")
}

// withInstructions puts system instructions at the head of an input. A list of messages is not
// parsed for that, unless it begins with a system message that may say the same.
func withInstructions(system, in string) string {
	const glance = 40
	message := systemMessage(system)
	list, isList := strings.CutPrefix(strings.TrimSpace(in), "[")
	switch {
	case in == "" || isList && strings.TrimSpace(list) == "]":
		return "[" + message + "]"
	case (!isList || strings.Contains(list[:min(len(list), glance)], `"system"`)) && covers(in, system):
		return in
	case isList && strings.HasPrefix(strings.TrimSpace(list), "{"):
		return "[" + message + "," + list
	}
	return "[" + message + `,{"role":"user","content":` + jsonwalk.Normalize(in) + "}]"
}

// systemPrefix begins the message that is made of a span's system instructions.
const systemPrefix = `{"role":"system","parts":`

func systemMessage(system string) string {
	if isPartList(system) {
		return systemPrefix + system + "}"
	}
	return systemPrefix + `[{"type":"text","content":` + jsonwalk.Quote(system) + "}]}"
}

// isPartList reports whether text is the JSON of a message's parts, and not something that was said.
func isPartList(text string) bool {
	list, isList := strings.CutPrefix(text, "[")
	return isList && strings.HasPrefix(strings.TrimSpace(list), "{") && strings.Contains(list, `"type"`) && jsonwalk.IsDocument(text)
}
