package otlp

import (
	"cmp"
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
	// best holds, for each field that is filled, the place in all of its most trusted attribute.
	best [conventions.FieldCount]int32
	findings
	// leaves is room for the pieces of flattened lists.
	leaves []leaf
	*texts
}

// findings is what one record's attributes have shown so far.
type findings struct {
	// filled has the fields that some attribute fills, and contested those that several do.
	filled, contested conventions.Fields
	// implied is the kind that the first telling key gives, and failed says that one tells of failure.
	implied core.SpanKind
	failed  bool
	// These save a search for what most records lack.
	hasCounts, hasLists, hasScores, hasMetadata, mayHaveSaid bool
	// isGuessed says of the input and of the output that it is an object of guesses.
	isGuessed [2]bool
	// surplus counts the attributes past the limit.
	surplus int
}

func (a *attributes) reset() { a.all, a.findings = a.all[:0], findings{} }

// forget drops every reference to a request.
func (a *attributes) forget() {
	clear(a.all[:cap(a.all)])
	clear(a.leaves[:cap(a.leaves)])
	a.keys = nil
}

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
	a.all = append(a.all, attribute{})
	added := &a.all[len(a.all)-1] // filled in place, which is much faster than to copy it there
	added.key, added.value, added.meaning = key, v, m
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
		added.field = m.Field
		a.hasCounts = a.hasCounts || m.Field >= conventions.Count && m.Field <= conventions.ProviderObject
		rival := a.get(m.Field)
		a.fill(m.Field, rival == nil || m.Rank <= rival.meaning.Rank)
	}
}

// fill notes that the last attribute fills a field.
func (a *attributes) fill(field conventions.Field, isBest bool) {
	a.contested |= a.filled & (1 << field)
	a.filled |= 1 << field
	if isBest {
		a.best[field] = int32(len(a.all) - 1) //nolint:gosec // limits.Attributes bounds it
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
	case conventions.Metadata, conventions.ProviderObject:
		return v.isObject()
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
	a.fill(field, !a.has(field))
}

func textValue(text string) value { return value{kind: stringValue, raw: text} }

// get returns nil for an empty field.
func (a *attributes) get(field conventions.Field) *attribute {
	if !a.has(field) {
		return nil
	}
	return &a.all[a.best[field]]
}

func (a *attributes) has(field conventions.Field) bool { return a.filled.Has(field) }

// hasAny reports whether any of the fields from first to last is filled.
func (a *attributes) hasAny(first, last conventions.Field) bool {
	return a.filled&conventions.Between(first, last) != 0
}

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
	if !a.has(field) {
		return ""
	}
	found := &a.all[a.best[field]]
	found.carried = true
	return found.text()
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
	if a.has(conventions.Project) {
		c.Project = cmp.Or(strings.TrimSpace(a.text(conventions.Project)), c.Project)
	}
	if !a.hasAny(conventions.Environment, conventions.Release) {
		return
	}
	for i, field := range c.Fields() {
		if which := conventions.Environment + conventions.Field(i); a.has(which) { //nolint:gosec // there are eleven
			*field = a.name(which)
		}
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
