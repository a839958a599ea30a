package otlp

import (
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/conventions"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/limits"
)

type attribute struct {
	key string
	value
	meaning *conventions.Meaning
	// field is the meaning's, unless the value cannot fill it.
	field conventions.Field
	// carried marks an attribute that became a payload, and so is not repeated.
	carried bool
}

// attributes holds one record's attributes, sorted into fields. It is reused from record to record.
type attributes struct {
	keys *conventions.Reader
	all  []attribute
	// best holds, for each field, one more than the place in all of its most trusted attribute.
	best [conventions.FieldCount]int32
	// implied is the kind that the first telling key gives, and failed says that one tells of failure.
	implied core.SpanKind
	failed  bool
	// These save a search for what most records lack.
	hasCounts, hasLists, hasScores, hasMetadata, mayHaveSaid bool
	// surplus counts the attributes past the limit.
	surplus int
}

func (a *attributes) reset() { *a = attributes{keys: a.keys, all: a.all[:0]} }

// read starts afresh on the pairs that a message holds under a tag.
func (a *attributes) read(message []byte, pairs tag) {
	a.reset()
	for pair := range each(message, pairs) {
		a.add(readPair(pair))
	}
}

func (a *attributes) add(key string, v value) {
	if len(a.all) >= limits.Attributes {
		a.surplus++
		return
	}
	m := a.keys.Meaning(key)
	a.all = append(a.all, attribute{key: key, value: v, meaning: m})
	if v.isEmpty() && m.List == nil {
		return
	}
	if a.implied == "" {
		a.implied = m.Implies
	}
	a.failed = a.failed || m.Fails != "" && strings.EqualFold(v.text(), m.Fails)
	a.hasMetadata = a.hasMetadata || m.MetadataAt > 0
	a.mayHaveSaid = a.mayHaveSaid || m.MayBeSaid
	switch {
	case m.List != nil:
		a.hasLists, a.hasScores = true, a.hasScores || m.List.Field >= conventions.StepScores
	case m.Field != conventions.Unknown && fits(m, v):
		a.all[len(a.all)-1].field = m.Field
		a.hasCounts = a.hasCounts || m.Field >= conventions.Count && m.Field <= conventions.ProviderObject
		if rival := a.get(m.Field); rival == nil || m.Rank <= rival.meaning.Rank {
			a.best[m.Field] = int32(len(a.all)) //nolint:gosec // limits.Attributes bounds it
		}
	}
}

// fits reports whether a value can fill its field. One that cannot leaves it to the next key.
func fits(m *conventions.Meaning, v value) bool {
	if m.Rank < conventions.PlainRank {
		return m.Field != conventions.ErrorMessage || v.kind != boolValue
	}
	switch m.Field {
	case conventions.Count, conventions.Tags, conventions.CacheHit:
		return true
	case conventions.Metadata:
		return v.kind == objectValue || v.kind == stringValue && v.raw[0] == '{'
	case conventions.SessionID, conventions.UserID, conventions.Release:
		return v.kind == stringValue || v.kind == intValue
	}
	return v.kind == stringValue // a thread with a number is the operating system's
}

// supplied is the meaning of what the decoder worked out, which is trusted less than any attribute.
var supplied = &conventions.Meaning{Rank: conventions.PlainRank - 1}

// supply fills a field that is empty.
func (a *attributes) supply(field conventions.Field, v value) {
	if a.get(field) == nil && !v.isEmpty() {
		a.append(field, v)
	}
}

// append adds a value beside those that a field has.
func (a *attributes) append(field conventions.Field, v value) {
	a.all = append(a.all, attribute{key: "value", value: v, meaning: supplied, field: field, carried: true})
	if !a.has(field) {
		a.best[field] = int32(len(a.all)) //nolint:gosec // as in add
	}
}

func textValue(text string) value { return value{kind: stringValue, raw: text} }

// get returns nil for an empty field.
func (a *attributes) get(field conventions.Field) *attribute {
	if a.best[field] == 0 {
		return nil
	}
	return &a.all[a.best[field]-1]
}

func (a *attributes) has(field conventions.Field) bool { return a.best[field] != 0 }

// isListed reports whether a field is filled, and by more than a plain name.
func (a *attributes) isListed(field conventions.Field) bool {
	return a.has(field) && a.get(field).meaning.Rank < conventions.PlainRank
}

func (a *attributes) text(field conventions.Field) string {
	if found := a.get(field); found != nil {
		return found.text()
	}
	return ""
}

// name returns a field that is plain text.
func (a *attributes) name(field conventions.Field) string {
	if !a.has(field) { // as most are, so this much is inlined
		return ""
	}
	return a.statedName(field)
}

func (a *attributes) statedName(field conventions.Field) string {
	return plainText(a.get(field).text())
}

// plainText undoes the JSON in which some senders write every value.
func plainText(text string) string {
	if text == "null" {
		return ""
	}
	if len(text) >= 2 && text[0] == '"' && jsonwalk.End(text, 0, 0) == len(text) {
		return jsonwalk.Unquote(jsonwalk.Normalize(text))
	}
	return text
}

// take returns a field's text as a payload, and keeps it out of the attributes.
func (a *attributes) take(field conventions.Field) string {
	if found := a.get(field); found != nil {
		found.carried = true
	}
	return a.text(field)
}

// find returns the value under a key, or one that is empty.
func (a *attributes) find(key string) value {
	for i := range a.all {
		if a.all[i].key == key {
			return a.all[i].value
		}
	}
	return value{}
}

// correlate overwrites the fields that the attributes name.
func (a *attributes) correlate(c *core.Correlation) {
	for i, field := range c.Fields() {
		if which := conventions.Environment + conventions.Field(i); a.has(which) { //nolint:gosec // there are eleven
			*field = a.name(which)
		}
	}
	if name := strings.TrimSpace(a.text(conventions.Project)); name != "" {
		c.Project = name
	}
}

// appendUsers adds every user that the attributes name, but for one.
func (a *attributes) appendUsers(users []string, except string) []string {
	if !a.has(conventions.UserID) && !a.has(conventions.OtherUserID) {
		return users
	}
	known := len(users)
	for i := range a.all {
		if at := &a.all[i]; at.field == conventions.UserID || at.field == conventions.OtherUserID {
			if id := plainText(at.text()); id != except && id != "" {
				users = append(users, id)
			}
		}
	}
	if len(users) > known {
		slices.Sort(users)
	}
	return slices.Compact(users)
}

// appendMembers adds to an open JSON object the attributes that carried no payload.
func appendMembers(dst []byte, all []attribute) []byte {
	var w jsonWriter
	for i := range all {
		a := &all[i]
		switch {
		case a.carried:
		case a.meaning.IsBare:
			dst = w.value(append(append(append(jsonwalk.AppendComma(dst), '"'), a.key...), `":`...), a.value)
		default:
			dst = w.value(jsonwalk.AppendKey(dst, a.key), a.value)
		}
	}
	return dst
}
