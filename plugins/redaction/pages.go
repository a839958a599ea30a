package redaction

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/mcpd/mcpd/plugins/redaction/patterns"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

// A web page's field may be named far from its value, and in the middle of a selector, where no link
// (links.go) reaches. So these are read from the other side: from the call, the tag or the record.

// field is a selector or a description, and the value that its element has or is given.
type field struct {
	locator string
	value   hit
	// end is how far the text was read.
	end int
}

// fieldSyntax is one way to write a field.
type fieldSyntax struct {
	opening *patterns.Pattern
	// read takes the end of a match of opening, and how far the text has been read before.
	read func(text string, at, covered int) field
}

func located(expression string) *patterns.Pattern {
	p, _ := patterns.Compile(expression, "")
	return p.Located()
}

const (
	anyQuote    = "[\"'`]"
	typingCalls = `\bfill|\.type|[sS]end_?[Kk]eys|setValue|press_?[Ss]equentially`
)

var fieldSyntaxes = []fieldSyntax{
	{located(`(?:(?:` + typingCalls + `)\(\s*|\)\.value = )[bufr@]?` + anyQuote), typedField},
	{located(`<(?i:input)\s`), inputField},
	{located(`(?:[Ee]lement|[Ss]elector|[Ll]ocator)["']? ?[:=]`), recordedField},
}

func (j *job) findFields(s *fieldSyntax, text string, v *view, openings []int) {
	covered := 0
	for _, at := range openings {
		if at <= covered {
			continue
		}
		f := s.read(text, at, covered)
		covered = max(at, f.end)
		if f.value.End == f.value.Start {
			continue
		}
		var m meaning
		for _, k := range j.keys.targetMasks(f.locator) {
			if k.syntax = f.value.syntax; k.Assignments || k.syntax == wire.Literal {
				m.masks = append(m.masks, k)
			}
		}
		j.addMasks(&m, f.value, text, v)
	}
}

// targetMasks takes each name in a selector as a key, and gives each rule the last that it knows.
func (k *keyRules) targetMasks(locator string) []mask {
	var target meaning
	isSyntax := func(r rune) bool { return strings.ContainsRune(`[]()'"=,:./>\`, r) }
	isKnown := func(next mask) bool { return target.keyFor(next.rule) != "" }
	for _, name := range slices.Backward(strings.FieldsFunc(lastSteps(locator), isSyntax)) {
		if m := k.lookUp(tail(name)); m != nil {
			target.masks = append(target.masks, slices.DeleteFunc(slices.Clone(m.masks), isKnown)...)
		}
	}
	return target.masks
}

// lastSteps cuts a selector before the last step that has an id or an attribute. What comes earlier only says
// where the element lies: #password-form [name=user] is no password.
func lastSteps(selector string) string {
	start, step, depth := 0, 0, 0
	for i := range len(selector) {
		switch c := selector[i]; {
		case c == '[' || c == '(':
			depth++
		case c == ']' || c == ')':
			depth--
		case depth == 0 && (c == ' ' || c == '>' || c == '/'):
			step = i + 1
		case c == '#' || c == '=' && depth > 0:
			start = step
		}
	}
	return selector[start:]
}

var (
	nextArgument = opens(anyQuote + `,\s*(?:\w+=)?` + anyQuote)
	// chained leads from the last string of the call that finds an element to the string that is typed into it.
	chained = opens(anyQuote + `[^;()]*\)+(?:\s*\.\w+(?:\(\d*\))?)*(?:\(\s*| = )[\w@]?$`)
)

// typedField reads fill("#password", "…"), and find("#password").fill("…").
func typedField(text string, at, covered int) field {
	first := stringAt(text, at-1)
	if link := nextArgument.FindString(after(text, first.End)); link != "" {
		// In send_keys("…", "\n") the second string only presses a key.
		if value := stringAt(text, first.End+len(link)-1); value.End-value.Start > len(`\n`) {
			return field{text[first.Start:first.End], hit{Match: value}, value.End + 1}
		}
	}
	lead := text[covered : at-1]
	closing := strings.LastIndexAny(lead, "\"'`")
	if closing < 0 || !chained.MatchString(lead[closing:]) {
		return field{end: first.End + 1}
	}
	opening := strings.LastIndexByte(lead[:closing], lead[closing])
	for opening > 0 && lead[opening-1] == '\\' {
		opening = strings.LastIndexByte(lead[:opening], lead[closing])
	}
	if opening < 0 {
		return field{end: first.End + 1}
	}
	return field{lead[opening+1 : closing], hit{Match: first}, first.End + 1}
}

// dialect says what comes before the value of a member, with its key as group 1, and what ends a bare one.
type dialect struct{ opening, bareEnd *regexp.Regexp }

var (
	attributes = dialect{opens(`([\w:@.()\[\]-]+)(?:\s*=\s*)?`), regexp.MustCompile(`[\s<>"'\\]|/>`)}
	record     = dialect{opens(`["']?(\w+)["']? ?[:=] *`), regexp.MustCompile(`[,;] |[\r\n\\]| \w+(?:=|: )`)}
)

// members reads keys and their values for as long as they follow each other. A key that repeats opens the
// next record.
func (d dialect) members(text string, i int) (members []item, end int) {
	const mostMembers = 64
	for len(members) < mostMembers {
		start := len(text) - len(strings.TrimLeft(text[i:], " \t\r\n,;"))
		found := d.opening.FindStringSubmatch(after(text, start))
		if found == nil || slices.ContainsFunc(members, func(it item) bool { return it.key == found[1] }) {
			break
		}
		i = start + len(found[0])
		it := item{Match: patterns.Match{Start: i, End: i}, key: found[1]}
		switch bare := text[i:]; {
		case bare == "" || found[0] == found[1]: // an attribute such as "required" has no value
		case isQuote(bare[0]):
			it.Match, it.shape = stringAt(text, i), stringShape
			i = min(it.End+1, len(text))
		default:
			it.End += len(bare)
			if stop := d.bareEnd.FindStringIndex(bare); stop != nil {
				it.End = i + stop[0]
			}
			i = it.End
		}
		members = append(members, it)
	}
	return members, i
}

// valueOf returns a member's value. Nothing says where a bare one ends in prose, so that is one word.
func valueOf(text string, it item) hit {
	if it.shape == stringShape {
		return hit{Match: it.Match}
	}
	return hit{Match: bareValue(text[:it.End], name{quoted: true}, it.Start), syntax: wire.Bare}
}

// fixedInputs have a value that the page's author wrote.
var fixedInputs = strings.Fields("submit button reset image checkbox radio")

// inputField reads an HTML input, whose attributes come in any order.
func inputField(text string, at, _ int) (f field) {
	members, end := attributes.members(text, at)
	for _, it := range members {
		switch key, written := strings.ToLower(it.key), text[it.Start:it.End]; key {
		case "value":
			f.value = valueOf(text, it)
		case "type", "name", "id", "autocomplete":
			if key == "type" && slices.Contains(fixedInputs, strings.ToLower(written)) {
				return field{end: end}
			}
			f.locator += "," + written
		}
	}
	f.end = end
	return f
}

// recordedField reads the arguments of a browser's tool, set in prose: element="Password box", text="…".
func recordedField(text string, at, covered int) (f field) {
	const reach = 4 * wire.Surroundings
	// The text may come first, if a bracket says where the record starts.
	from := max(covered, at-reach)
	var members []item
	if bracket := strings.LastIndexAny(text[from:at], "{("); bracket >= 0 {
		members, f.end = record.members(text, from+bracket+1)
	}
	if f.end < at {
		keyStart := len(strings.TrimRightFunc(strings.TrimRight(text[:at], `"' :=`), unicode.IsLetter))
		members, f.end = record.members(text, keyStart)
	}
	for _, it := range members {
		switch key := strings.ToLower(it.key); {
		case containsAny(key, locatorWords...):
			f.locator += "," + text[it.Start:it.End]
		case halves[key] == valueHalf:
			f.value = valueOf(text, it)
		case halves[key] == textHalf:
			f.value = valueOf(text, it)
			f.value.syntax = wire.Adjacent
		}
	}
	return f
}

var (
	fieldWord = opens(` (?:` + fieldWords + `)\b`)
	typedInto = closes(`\b(?i:typ|enter|input|fill)[a-z]* ` + anyQuote + `?(\S+?)` + anyQuote +
		`? in(?:to)? (?:\w+ ){0,3}["']?`)
)

// typedBefore returns the value in: Typed "…" into the password field.
func typedBefore(text string, n name) (h hit) {
	start := max(0, n.Start-2*wire.Surroundings)
	if !strings.Contains(text[start:n.Start], " in") || !fieldWord.MatchString(after(text, n.next)) {
		return h
	}
	if found := typedInto.FindStringSubmatchIndex(text[start:n.Start]); found != nil {
		h = hit{Match: patterns.Match{Start: start + found[2], End: start + found[3]}, syntax: wire.Adjacent}
	}
	return h
}
