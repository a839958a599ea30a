package redaction

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/plugins/redaction/patterns"
)

// placement is what a stretch of text means because of where it lies in a structure.
type placement struct {
	patterns.Match
	// meaning is that of a key that the stretch is treated as lying beneath. It may be nil.
	meaning *meaning
	// hits are those that an argument has in its command's line.
	hits []hit
}

// placer works out the placements of one text.
type placer struct {
	structureReader
	keys *keyRules

	placements []placement
	tables     tables
	// secretData are the data members of objects that may yet turn out to be in a list of Secrets.
	secretData    []pending
	commands      [][]item
	argumentLists []argumentList
	// binds says that the text has a heading, a kind, a command or a name that bears on other values.
	binds bool
	// reachesOut says that a heading has found no rows in it, and isExposed that a row has found no heading.
	reachesOut, isExposed bool
}

// pending is a part of a structure that waits for the container that will explain it.
type pending struct {
	patterns.Match
	depth int
}

// farthest is how many levels above a part that container may lie.
const farthest = 4

func newPlacer(keys *keyRules, text string) *placer {
	p := &placer{keys: keys}
	p.text = text
	p.closed = func(c container) {
		p.joinCommands(c.depth, c.items)
		if c.shape == listShape {
			p.noteTableParts(c)
			p.noteCommand(c)
		} else {
			p.noteManifest(c)
			p.noteBoundMembers(c)
		}
		if c.depth == 0 {
			p.reachesOut = slices.ContainsFunc(p.tables.headings, heading.masksAny)
			p.isExposed = len(p.tables.rows) > 0
		}
		p.joinTables(c)
	}
	p.readAll(func(items []item) { p.joinCommands(0, items) })
	return p
}

// structureOpenings matches in the texts, other than JSON documents, that may have placements.
var structureOpenings, _ = patterns.Compile(
	`["'](?:Secret(?:List)?["']|Opaque["']|kubernetes\.io/[a-z-]+["'])|`+
		`(?i:`+strings.Join(headingWords, "|")+`|names|metadata|info)["']? ?[:=]\s*[\[(]\s*[\[({"']|`+
		`\[\s*[\[(]\s*["']|(?:["'],|\[)\s*["']-[A-Za-z-]`,
	"",
)

// placementsIn returns those of a text in order. textOf gives a string's text.
func (j *job) placementsIn(text string, textOf func(item) string) []placement {
	p := newPlacer(j.keys, text)
	for _, arguments := range p.commands {
		p.placements = append(p.placements, j.placeArguments(arguments, textOf)...)
	}
	slices.SortStableFunc(p.placements, func(a, b placement) int { return cmp.Compare(a.Start, b.Start) })
	// What lies inside a placed object is covered by that, and would be read again for each level.
	var outer patterns.Match
	return slices.DeleteFunc(p.placements, func(next placement) bool {
		if next.Start >= outer.End {
			outer = next.Match
		}
		return next.Match != outer
	})
}

// findPlaced notes the hits of placements in text that is not JSON.
func (j *job) findPlaced(text string, v *view) {
	for _, p := range j.placementsIn(text, func(it item) string { return it.name }) {
		for _, h := range p.hits {
			h.view = h.view.movedTo(p.Start, v)
			j.hits = append(j.hits, h)
		}
		if p.meaning == nil || p.Start == p.End {
			continue
		}
		values := []hit{{Match: p.Match}}
		if text[p.Start] == '{' && !isQuote(text[p.Start-1]) {
			values = structureAt(text[:p.End], p.Start, false)
		}
		for _, h := range values {
			j.addMasks(p.meaning, h, text, v)
		}
	}
}

// addMasks notes a value as a hit of each rule that a meaning has for it.
func (j *job) addMasks(m *meaning, value hit, text string, v *view) {
	written := text[value.Start:value.End]
	for _, k := range m.masks {
		if written != "" && k.admits(written) {
			value.rule, value.key, value.syntax, value.view = k.rule, k.key, k.syntax, v
			j.hits = append(j.hits, value)
		}
	}
}

// placementsAt drops the placements that end before a leaf, and also returns those that it lies in.
func placementsAt(placements []placement, leaf patterns.Match) (left, around []placement) {
	for len(placements) > 0 && placements[0].End <= leaf.Start {
		placements = placements[1:]
	}
	count := 0
	for count < len(placements) && placements[count].Start < leaf.End {
		count++
	}
	return placements, placements[:count]
}
