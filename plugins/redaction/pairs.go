package redaction

import (
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

// A key may also be written as data, beside its value: {"name":"password","value":"..."}, as forms,
// Kubernetes and OTLP do, or [["Authorization","..."]], as lists of headers do. A flat list,
// such as Node's raw headers or a command's arguments, only suggests that two neighbours belong together.

// half says which half of such a pair a member is, going by its key's last word.
type half uint8

const (
	nameHalf half = iota + 1
	valueHalf
	// textHalf is what a browser's tool types into the element that it names. The key is far too
	// common to say more than that the two are adjacent.
	textHalf
)

var halves = map[string]half{
	"name": nameHalf, "key": nameHalf, "header": nameHalf, "field": nameHalf, "label": nameHalf,
	"selector": nameHalf, "element": nameHalf, "locator": nameHalf, "variable": nameHalf, "param": nameHalf,
	"value": valueHalf, "values": valueHalf, "val": valueHalf, "text": textHalf,
}

// isHalf is false of a nil meaning.
func (m *meaning) isHalf(h half) bool { return m != nil && m.half == h }

var locatorWords = []string{"selector", "element", "locator"}

// label is a name half, in an object that is still open.
type label struct {
	depth int
	key   *meaning
	text  string
	// name is what the text means, once isRead. It may be long, and have many values.
	name   *meaning
	isRead bool
}

const (
	// nearestLabels is how many labels back a value's own may lie.
	nearestLabels = 4
	// deepestValue bounds the look past a value for its name, which would otherwise be quadratic.
	deepestValue = 3
)

// stillOpen drops the labels of objects that closed before the key that w is at.
func stillOpen(labels []label, doc string, w *jsonwalk.Walker) []label {
	depth := len(w.Keys)
	if strings.HasSuffix(trimEnd(doc[:w.Start]), "{") {
		depth--
	}
	for len(labels) > 0 && labels[len(labels)-1].depth > depth+1 {
		labels = labels[:len(labels)-1]
	}
	return labels
}

// named returns the meaning of the value half that w is at: own, and that of the name beside it.
func (k *keyRules) named(own *meaning, labels []label, doc string, w *jsonwalk.Walker) *meaning {
	for i := max(0, len(labels)-nearestLabels); i < len(labels); i++ {
		if l := &labels[i]; l.depth == len(w.Keys)+1 && l.key.stem == own.stem {
			if !l.isRead {
				l.name, l.isRead = k.asName(l.key, l.text), true
			}
			own = own.with(l.name)
		}
	}
	if own.half == textHalf {
		return own
	}
	value := jsonwalk.SkipSpace(doc, jsonwalk.SkipSpace(doc, w.End)+1)
	key, keyEnd := stringAfter(doc, jsonwalk.End(doc, value, deepestValue), ',')
	if keyEnd < 0 {
		return own
	}
	if m := k.lookUp(key); m.isHalf(nameHalf) && m.stem == own.stem {
		name, _ := stringAfter(doc, keyEnd, ':')
		own = own.with(k.asName(m, name))
	}
	return own
}

// opensPair reports whether the string that w is at is the first of a list in a list.
func opensPair(doc string, w *jsonwalk.Walker) bool {
	lead, isFirst := strings.CutSuffix(trimEnd(doc[:w.Start]), "[")
	lead = trimEnd(lead)
	return isFirst && (strings.HasSuffix(lead, "[") || strings.HasSuffix(lead, ","))
}

// nameInList returns what the string that w is at, in a list, would mean as a key.
func (k *keyRules) nameInList(doc string, w *jsonwalk.Walker) *meaning {
	if !opensPair(doc, w) && !k.mayHoldKey(w.Text) {
		return nil
	}
	return k.asKey(w.Text)
}

// listed returns what that string means for the one that follows it.
func (k *keyRules) listed(m *meaning, doc string, w *jsonwalk.Walker) *meaning {
	if m == nil {
		return nil
	}
	value, end := stringAfter(doc, w.End, ',')
	switch {
	case end < 0:
		return nil
	case isFlag(w.Text) && !isFlag(value):
		return m
	// Two keys in a row are the heading of a table.
	case opensPair(doc, w) && doc[jsonwalk.SkipSpace(doc, end)] == ']' && !k.lookUp(value).isHeading():
		return m
	case !looksLikeKey(w.Text): // a caption is a guess already
		return nil
	}
	return m.adjacent()
}

// isHeading reports whether a key means enough to be taken for one where a value might stand.
func (m *meaning) isHeading() bool {
	return m != nil && (m.addsRules() || m.spares != nil || m.half != 0 || m.describes)
}

func isFlag(text string) bool { return strings.HasPrefix(text, "-") }

// adjacent returns the meaning for a value that only comes next, which few rules ask for.
func (m *meaning) adjacent() *meaning {
	next := &meaning{}
	for _, k := range m.masks {
		if k.Assignments {
			next.masks = append(next.masks, mask{k.rule, k.key, wire.Adjacent})
		}
	}
	return next
}

// asKey returns what text would mean as a key, if that is to mask or to be a keyword.
func (k *keyRules) asKey(text string) *meaning {
	if looksLikeKey(text) {
		return k.telling(text)
	}
	if !looksLikeCaption(text) || !k.mayHoldKey(text) {
		return nil
	}
	if m := k.telling(strings.TrimSuffix(strings.TrimRight(text, ": "), " is")); m != nil {
		return m.adjacent()
	}
	return nil
}

// asName is asKey for the text of a name half, which lies beneath key.
func (k *keyRules) asName(key *meaning, text string) *meaning {
	if key.locates && !strings.Contains(text, "\n") {
		whole := k.telling(tail(text))
		if masks := k.targetMasks(text); masks != nil {
			return (&meaning{masks: masks}).with(whole)
		}
		return whole
	}
	return k.asKey(text)
}

func (k *keyRules) telling(text string) *meaning {
	if m := k.lookUp(text); m != nil && len(m.masks)+len(m.keywordOf) > 0 {
		return m
	}
	return nil
}

// looksLikeKey turns away a sentence, and a name that has its value with it.
func looksLikeKey(text string) bool {
	if !fitsName(text) {
		return false
	}
	_, value, _ := strings.Cut(text, "=")
	return strings.Count(text, " ") < 4 && !strings.Contains(text, "\n") &&
		(value == "" || strings.HasSuffix(value, "]"))
}

// speechWords show that someone talks about a secret, and does not name one.
var speechWords = strings.Fields("I i we We how How why Why")

// looksLikeCaption recognises a name of more words than a key has, such as a form's label. A title looks the
// same, so what follows it is only adjacent.
func looksLikeCaption(text string) bool {
	const mostWords = 10
	if len(text) > longestRecentKey || strings.ContainsAny(text, "\n=.,;?!") || strings.Count(text, " ") >= mostWords {
		return false
	}
	for word := range strings.FieldsSeq(text) {
		if slices.Contains(speechWords, word) {
			return false
		}
	}
	return true
}

func (m *meaning) with(name *meaning) *meaning {
	if name == nil {
		return m
	}
	if m.half == textHalf {
		name = name.adjacent()
	}
	both := *m
	both.masks, both.keywordOf = slices.Concat(m.masks, name.masks), slices.Concat(m.keywordOf, name.keywordOf)
	return &both
}

// stringAfter returns the string that follows a separator at i, and its end, or else -1.
func stringAfter(doc string, i int, separator byte) (text string, end int) {
	if i < 0 {
		return "", -1
	}
	if i = jsonwalk.SkipSpace(doc, i); doc[i] != separator {
		return "", -1
	}
	if i = jsonwalk.SkipSpace(doc, i+1); doc[i] != '"' {
		return "", -1
	}
	end = jsonwalk.End(doc, i, 0)
	return jsonwalk.Unquote(doc[i:end]), end
}

func trimEnd(text string) string {
	for text != "" && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	return text
}
