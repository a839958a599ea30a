package otlp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/conventions"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/reuse"
	"github.com/mcpd/mcpd/core/transcript"
)

// carrier is one of the places in which a sender put a span's input or output.
type carrier struct {
	name, text string
	said       transcript.Sayings
}

// content returns a span's input and output. With mayGuess, keys that no table lists serve for a
// side that is otherwise missing.
func (a *attributes) content(kind core.SpanKind, events *spanEventsRead, mayGuess bool) (in, out string) {
	if kind.IsTool() {
		in, out = events.transcript.ToolContent()
	} else {
		in, out = events.transcript.Input(), events.transcript.Output()
	}
	a.joinInputValues()
	if a.hasAny(conventions.OutputText, conventions.OutputToolCalls) {
		a.joinOutputPieces()
	}
	in, out = a.gather(conventions.Input, in), a.gather(conventions.Output, out)
	if in == "" {
		in = a.take(conventions.PlainInput)
	}
	if out == "" {
		out = a.take(conventions.PlainOutput)
	}
	if mayGuess && (in == "" || out == "") && (a.mayHaveSaid || events.others != nil) {
		in, out = a.guess(kind, in, out, events.others)
	}
	if !a.has(conventions.Instructions) && events.transcript.Instructions == "" {
		return in, out
	}
	if system := cmp.Or(plainText(a.take(conventions.Instructions)), events.transcript.Instructions); system != "" {
		in = transcript.WithInstructions(system, in)
	}
	return in, out
}

// namesContent reports whether a span has content under a key or an event that is named for it.
func (a *attributes) namesContent(events *spanEventsRead) bool {
	for i := range a.all {
		at := &a.all[i]
		isContent := at.field >= conventions.Input && at.field <= conventions.OutputToolCalls
		if isContent || at.meaning.List != nil || at.meaning.IsNamed && at.kind == stringValue {
			return true
		}
	}
	return events.transcript.Input() != "" || events.transcript.Output() != ""
}

// readTranscript takes the GenAI events that came as the JSON of one attribute.
func (a *attributes) readTranscript(t *transcript.Transcript) {
	if !a.has(conventions.Events) {
		return
	}
	list, _ := document(a.text(conventions.Events))
	for event := range jsonwalk.Items(list) {
		if name := eventNameOf(event); name == "" || !transcript.IsConversationEvent(name) {
			a.get(conventions.Events).meaning, a.mayHaveSaid = unexplained, true
			return
		}
	}
	for event := range jsonwalk.Items(list) {
		t.Add(eventNameOf(event), event)
		a.take(conventions.Events)
	}
}

// unexplained is the meaning of a key whose value turned out not to be what its table says.
var unexplained = &conventions.Meaning{Rank: conventions.PlainRank, MayBeSaid: true}

func eventNameOf(event string) string {
	for key, member := range jsonwalk.Members(event) {
		if key == "event.name" {
			return plainText(member)
		}
	}
	return ""
}

// joinInputValues reads an array in which each item is JSON text.
func (a *attributes) joinInputValues() {
	values := a.get(conventions.InputValues)
	if values == nil {
		return
	}
	values.carried = true
	if values.kind != arrayValue {
		a.append(conventions.Input, values.value)
		return
	}
	doc := append(a.scratch, '[')
	for item := range each(reuse.Bytes(values.raw), listValues) {
		doc = append(jsonwalk.AppendComma(doc), jsonwalk.Normalize(readValue(item).text())...)
	}
	a.append(conventions.Input, textValue(a.keep(append(doc, ']'))))
}

// joinOutputPieces makes one output of the attributes that a response is spread over.
func (a *attributes) joinOutputPieces() {
	text, reasoning := a.take(conventions.OutputText), a.take(conventions.OutputReasoning)
	calls := a.take(conventions.OutputToolCalls)
	if reasoning != "" || calls != "" && calls != "[]" {
		doc := append(a.scratch, '{')
		if reasoning != "" {
			doc = jsonwalk.AppendQuote(jsonwalk.AppendKey(doc, "reasoning"), reasoning)
		}
		doc = jsonwalk.AppendQuote(jsonwalk.AppendKey(doc, "text"), text)
		if calls != "" {
			doc = append(jsonwalk.AppendKey(doc, "toolCalls"), jsonwalk.Normalize(calls)...)
		}
		text = a.keep(append(doc, '}'))
	}
	if text != "" {
		a.append(conventions.Output, textValue(text))
	}
}

// gather returns all that was sent as one side of a span. With one carrier, as is usual, that is
// its text untouched.
func (a *attributes) gather(side conventions.Field, fromEvents string) string {
	switch {
	case !a.hasLists && !a.has(side):
		return fromEvents
	case !a.hasLists && !a.contested.Has(side) && fromEvents == "":
		return a.take(side)
	}
	return a.gatherSeveral(side, fromEvents)
}

func (a *attributes) gatherSeveral(side conventions.Field, fromEvents string) string {
	found := make([]*attribute, 0, 4)
	for i := range a.all {
		if at := &a.all[i]; at.field == side {
			at.carried, found = true, append(found, at)
		}
	}
	if len(found) > 1 {
		slices.SortStableFunc(found, func(x, y *attribute) int { return cmp.Compare(x.meaning.Rank, y.meaning.Rank) })
	}
	carriers := make([]carrier, 0, 4)
	for i, at := range found {
		if i+1 == len(found) || found[i+1].key != at.key { // of a repeated key, the last counts
			carriers = append(carriers, carrier{name: at.key, text: at.text()})
		}
	}
	if a.hasLists {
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
	return reuse.String(append(doc, '}'))
}
