package redaction

import (
	"slices"
	"strings"
)

// The pipeline cuts a document into a frame and the values for its holes, and has each redacted alone.
// This file says when that would part a secret from what gives it away. It errs towards keeping the
// document whole, but seldom, since a history that is not cut is stored again with every call.

// Binds does what core.Rules asks of it.
func (e *Engine) Binds(frame string) bool {
	return strings.Contains(frame, `"`) && newPlacer(e.keys, frame).binds
}

// ReachesOut does what core.Rules asks of it.
func (e *Engine) ReachesOut(value string) bool {
	return e.keys.hasHeadingKey(value) && newPlacer(e.keys, value).reachesOut
}

// IsExposed does what core.Rules asks of it.
func (e *Engine) IsExposed(value string) bool {
	return strings.Contains(value, "[") && newPlacer(e.keys, value).isExposed
}

// hasHeadingKey reports whether a compact document has a list beneath a key that headsTable. Every new
// message is asked, so it looks only at the brackets.
func (k *keyRules) hasHeadingKey(doc string) bool {
	for stretch := range strings.SplitAfterSeq(doc, "[") {
		lead, followsKey := strings.CutSuffix(stretch, `":[`)
		if followsKey && !strings.HasSuffix(lead, `\`) && k.headsTable(lead[strings.LastIndexByte(lead, '"')+1:]) {
			return true
		}
	}
	return false
}

// hasHole reports whether an item of a frame is a hole, or has one. Only a hole ends in a line break.
func (p *placer) hasHole(it item) bool {
	return strings.Contains(p.text[it.Start:min(it.End+1, len(p.text))], "\n")
}

// noteBoundMembers notes a hole that is the command for some arguments, is typed into a field that masks it,
// or names a field.
func (p *placer) noteBoundMembers(object container) {
	has := func(test func(item) bool) bool { return slices.ContainsFunc(object.items, test) }
	keyOf := func(it item) *meaning { return p.keys.lookUp(tail(it.key)) }
	isHole := func(it item) bool { return it.shape == bareShape && p.hasHole(it) }
	isCommand := func(it item) bool { return slices.Contains(commandKeys, it.key) && p.hasHole(it) }
	isArguments := func(it item) bool { return slices.Contains(argumentKeys, it.key) && it.shape == listShape }
	isTyped := func(it item) bool { return isHole(it) && keyOf(it).isHalf(textHalf) }
	isField := func(it item) bool {
		key := keyOf(it)
		return key.isHalf(nameHalf) && p.keys.asName(key, it.name) != nil
	}
	isLocator := func(it item) bool {
		if !isHole(it) {
			return false
		}
		key := keyOf(it)
		return key.isHalf(nameHalf) && key.locates
	}
	p.binds = p.binds || has(isCommand) && has(isArguments) || has(isTyped) && has(isField) || has(isLocator)
}
