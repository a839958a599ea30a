package redaction

import (
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/plugins/redaction/patterns"
)

// document notes the hits in doc, and returns the leaves that have any, in order.
//
// Few documents have placements, so they are looked for only after a walk has met a sign of one. The
// walk is then repeated. From there on they are looked for first, or each level of JSON inside
// strings would double the work.
func (j *job) document(doc string, quoting int) []*site {
	first := len(j.hits)
	textOf := func(it item) string { return jsonwalk.Unquote(doc[it.Start-1 : it.End+1]) }
	if j.expectsPlacements {
		sites, _ := j.walk(doc, quoting, j.placementsIn(doc, textOf))
		return sites
	}
	sites, hasSign := j.walk(doc, quoting, nil)
	if !hasSign {
		return sites
	}
	if placements := j.placementsIn(doc, textOf); placements != nil {
		j.expectsPlacements = true
		j.hits = j.hits[:first]
		sites, _ = j.walk(doc, quoting, placements)
	}
	return sites
}

func (j *job) walk(doc string, quoting int, placements []placement) (sites []*site, hasSign bool) {
	outer, outerMember := len(j.beneath), j.member
	w := &j.scanner.walkers[quoting]
	labels := make([]label, 0, 2*nearestLabels)
	// listed is the meaning of the previous leaf, if that is the name in a pair.
	var listed *meaning
	hasData := false
	for w.Reset(doc); w.Next(); {
		j.beneath = j.beneath[:outer+len(w.Keys)]
		if listed != nil {
			j.beneath = append(j.beneath, listed)
			listed = nil
		}
		var key *knownKey
		var placed []hit
		if w.Kind == jsonwalk.Key {
			key = j.keys.known(w.Text)
		} else if len(placements) > 0 {
			placements, placed = j.enterPlacements(placements, patterns.Match{Start: w.Start, End: w.End})
		}
		if isPlain := placed == nil && !j.anyKey((*meaning).addsRules); !isPlain || !j.isQuiet(w.Text, key) {
			j.member = outerMember
			if len(w.Keys) > 0 {
				j.member = w.Keys[len(w.Keys)-1]
			}
			if s := j.leaf(w.Text, key != nil, quoting, placed); s != nil {
				w.Keep()
				s.start, s.end = w.Start, w.End
				sites = append(sites, s)
			} else if key != nil && isPlain {
				key.isQuiet.Store(true)
			}
		}
		switch {
		case key != nil:
			if len(labels) > 0 {
				labels = stillOpen(labels, doc, w)
			}
			if m := key.meaning; m != nil {
				hasSign = hasSign || m.headsTable && valueOpens(doc, w.End, '[')
				hasData = hasData || m.holdsData && valueOpens(doc, w.End, '{')
			}
			j.beneath = append(j.beneath, j.keyMeaning(key.meaning, labels, doc, w))
		case w.Kind == jsonwalk.Number || trimEnd(doc[:w.Start]) == "": // a string alone is in no list
		case strings.HasSuffix(trimEnd(doc[:w.Start]), ":"):
			m := j.beneath[outer+len(w.Keys)-1]
			if m.isHalf(nameHalf) && (m.locates || fitsName(w.Text)) {
				w.Keep()
				labels = append(labels, label{depth: len(w.Keys), key: m, text: w.Text})
			}
		case !fitsName(w.Text):
			hasSign = hasSign || isOption(w.Text)
		default:
			name := j.keys.nameInList(doc, w)
			listed = j.keys.listed(name, doc, w)
			hasSign = hasSign || name != nil || isFlag(w.Text)
		}
	}
	j.beneath = j.beneath[:outer]
	return sites, hasSign || hasData && containsAny(doc, `"Secret`, `"Opaque"`, `"kubernetes.io`)
}

// valueOpens reports whether the value of the key that ends at i starts with a bracket.
func valueOpens(doc string, i int, bracket byte) bool {
	return doc[jsonwalk.SkipSpace(doc, jsonwalk.SkipSpace(doc, i)+1)] == bracket
}

// enterPlacements puts a value beneath the meanings of its placements, and returns their hits.
func (j *job) enterPlacements(placements []placement, leaf patterns.Match) (left []placement, hits []hit) {
	left, around := placementsAt(placements, leaf)
	for _, p := range around {
		hits = append(hits, p.hits...)
		if p.meaning != nil {
			j.beneath = append(j.beneath, p.meaning)
		}
	}
	return left, hits
}

// isQuiet quickly recognises the usual leaf, which has no hits unless a key above it adds rules.
// key is nil for a value.
func (j *job) isQuiet(text string, key *knownKey) bool {
	if key != nil {
		return key.isQuiet.Load()
	}
	return len(j.allText) == 0 && !mayBeDocument(text) && j.scanner.IsSurelyQuiet(text)
}

func mayBeDocument(text string) bool {
	return text != "" && (text[0] <= ' ' || text[0] == '"' || text[0] == '[' || text[0] == '{')
}

// keyMeaning returns what the key that w is at means in its place, given what it means alone.
func (j *job) keyMeaning(m *meaning, labels []label, doc string, w *jsonwalk.Walker) *meaning {
	switch {
	case m == nil:
		return nil
	case m.half == valueHalf || m.half == textHalf:
		return j.keys.named(m, labels, doc, w)
	case m.describes && len(m.masks) == 0 && j.inSchema(w.Keys):
		return described
	}
	return m
}

// leaf returns nil for a leaf without hits. placed are those that it is known to have.
func (j *job) leaf(text string, isKey bool, quoting int, placed []hit) *site {
	if text == "" || placed == nil && j.isQuietDocument(text) {
		return nil
	}
	isWhole := placed != nil || !isKey && !j.isDescribed() && j.anyKey(func(m *meaning) bool {
		return slices.ContainsFunc(m.masks, mask.masksOutright)
	})
	if !isWhole && quoting < jsonwalk.MaxQuoting && jsonwalk.IsDocument(text) {
		if inner := j.document(text, quoting+1); inner != nil {
			return &site{text: text, inner: inner}
		}
		return nil
	}
	first := len(j.hits)
	j.hits = append(j.hits, placed...)
	j.find(text, isKey)
	if len(j.hits) == first {
		return nil
	}
	s := &site{doc: j.doc, text: text, sent: text, isKey: isKey, beneath: slices.Clone(j.beneath), member: j.member}
	j.assign(first, s)
	return s
}
