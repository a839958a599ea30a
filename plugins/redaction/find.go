package redaction

import (
	"slices"
	"time"

	"github.com/mcpd/mcpd/plugins/redaction/patterns"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

// job is one call of Redact.
type job struct {
	*Engine
	scanner *scanner
	// doc is the index of the document that is being walked.
	doc int
	// beneath has the meaning, often nil, of each key around the current leaf, outermost first.
	beneath []*meaning
	// member is the innermost of those keys.
	member string
	// expectsPlacements is set once the document has had some, at any depth of quoting.
	expectsPlacements bool
	// offsets is room for Scanner.Ends.
	offsets []int

	// hits await a decision. Those of one site lie together.
	hits   []hit
	report Report
	// wasted is the time spent on calls that failed.
	wasted time.Duration
}

// hit is a stretch of a site's text, or of a view of it, that a rule asked for.
type hit struct {
	patterns.Match
	rule *rule
	view *view
	site *site
	// key, member and syntax are as in wire.Hit.
	key, member string
	syntax      wire.Syntax
}

func (j *job) anyKey(test func(*meaning) bool) bool {
	for _, m := range j.beneath {
		if m != nil && test(m) {
			return true
		}
	}
	return false
}

func (j *job) findAgain(sites []*site) {
	for _, s := range sites {
		first := len(j.hits)
		j.beneath, j.member = s.beneath, s.member
		j.find(s.text, s.isKey)
		j.assign(first, s)
	}
}

// assign gives the hits from first on their site, and drops those that lie within a marker.
func (j *job) assign(first int, s *site) {
	s.markers = j.markersIn(s.text)
	kept := j.hits[:first]
	for _, h := range j.hits[first:] {
		h.site = s
		if len(s.markers) == 0 || len(s.outsideMarkers(h.view.inOriginal(h.Match))) > 0 {
			kept = append(kept, h)
		}
	}
	j.hits = kept
}

// find notes the hits in one key, string or number.
func (j *job) find(text string, isKey bool) {
	whole := patterns.Match{End: len(text)}
	if !isKey && len(j.beneath) > 0 && !j.isDescribed() {
		j.findBeneathKeys(text)
		if m := j.beneath[len(j.beneath)-1]; m != nil && m.spares != nil && m.spares(text) {
			return
		}
	}
	for _, r := range j.allText {
		j.hits = append(j.hits, hit{Match: whole, rule: r})
	}
	first := len(j.hits)
	hasEscapes := j.findPatterns(text, nil)
	for v := (*view)(nil); hasEscapes; {
		v = unescape(text, v)
		if v == nil {
			break
		}
		deeper := len(j.hits)
		text = v.text
		hasEscapes = j.findPatterns(text, v)
		j.preferDeeper(first, deeper)
	}
}

// findBeneathKeys notes a value as a hit of the rules whose keys lie above it.
func (j *job) findBeneathKeys(text string) {
	for depth, m := range j.beneath {
		if m == nil {
			continue
		}
		for _, k := range m.masks {
			if !k.admits(text) {
				continue
			}
			h := hit{Match: patterns.Match{End: len(text)}, rule: k.rule, key: k.key, syntax: k.syntax}
			if depth < len(j.beneath)-1 {
				h.member = tail(j.member)
			}
			j.hits = append(j.hits, h)
		}
	}
}

// preferDeeper drops the hits from first up to deeper that were found again with more escapes
// decoded. Otherwise the n of "\nana@example.org" would go with the address.
func (j *job) preferDeeper(first, deeper int) {
	if first == deeper {
		return
	}
	type ending struct {
		rule *rule
		end  int
	}
	startOf := map[ending]int{}
	for _, h := range j.hits[deeper:] {
		m := h.view.inOriginal(h.Match)
		startOf[ending{h.rule, m.End}] = m.Start
	}
	shallow := slices.DeleteFunc(j.hits[first:deeper], func(h hit) bool {
		m := h.view.inOriginal(h.Match)
		start, again := startOf[ending{h.rule, m.End}]
		return again && start-m.Start < len(`\u0000`)
	})
	j.hits = append(j.hits[:first+len(shallow)], j.hits[deeper:]...)
}

// findPatterns searches text, which is a leaf's own if v is nil, and otherwise v's.
func (j *job) findPatterns(text string, v *view) (hasEscapes bool) {
	hasStructures := false
	for _, number := range j.scanner.Present(text) {
		switch role := j.roles[number]; {
		case role.finds == findsEscapes:
			hasEscapes = true
		case role.finds == findsStructures:
			hasStructures = true
		case role.finds == findsFields:
			j.offsets = j.scanner.Ends(j.offsets[:0], number)
			j.findFields(role.fields, text, v, j.offsets)
		case role.finds == findsKeys:
			j.offsets = j.scanner.Ends(j.offsets[:0], number)
			j.findAssignments(role.rule, text, v, j.offsets)
		case role.finds == findsTriggers && role.rule.pattern == nil:
			j.hits = append(j.hits, hit{Match: patterns.Match{End: len(text)}, rule: role.rule, view: v})
		default:
			j.addMatches(role.rule, text, v)
		}
	}
	for _, m := range j.beneath {
		if m == nil {
			continue
		}
		for _, r := range m.triggerOf {
			j.addMatches(r, text, v)
		}
	}
	if hasStructures {
		j.findPlaced(text, v)
	}
	return hasEscapes
}

func (j *job) addMatches(r *rule, text string, v *view) {
	needsKeyword := len(r.keywords) > 0 && !j.anyKey(func(m *meaning) bool { return slices.Contains(m.keywordOf, r) })
	for _, m := range j.scanner.Matches(j.patternOf[r], text) {
		if !needsKeyword || r.hasKeyword(leadIn(text, m.Start)) {
			j.hits = append(j.hits, hit{Match: m, rule: r, view: v})
		}
	}
}
