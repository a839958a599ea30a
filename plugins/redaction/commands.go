package redaction

import (
	"slices"
	"strings"
)

// An argument such as -pSECRET has no name: only its command gives it away. The rules know commands
// as a shell has them, so a list of arguments is put together as one line for them.

var (
	argumentKeys = strings.Fields("args Args arguments argv Cmd")
	commandKeys  = strings.Fields("command Command cmd program executable Entrypoint Path")
)

// noteCommand keeps a list of strings that has an option, with the command that stands beside it.
func (p *placer) noteCommand(list container) {
	isString := func(it item) bool { return it.shape == stringShape }
	if !slices.ContainsFunc(list.items, func(it item) bool { return isString(it) && isFlag(it.name) }) {
		return
	}
	arguments := slices.DeleteFunc(slices.Clone(list.items), func(it item) bool { return it.shape > stringShape })
	hasOption := slices.ContainsFunc(arguments, func(it item) bool { return isOption(it.name) })
	p.binds = p.binds || hasOption && slices.ContainsFunc(arguments, p.hasHole)
	if slices.Contains(argumentKeys, list.key) {
		arguments = append([]item{{name: p.commandBeside(list)}}, arguments...)
	}
	p.commands = append(p.commands, arguments)
}

// commandAfter is a command that follows its arguments and any plain members, as it does when keys are sorted.
var commandAfter = opens(`(?:,\s*["']?\w+["']? ?[:=] ?(?:"[^"]*"|'[^']*'|[\w.]+))*?` +
	`,\s*["']?(?:` + strings.Join(commandKeys, "|") + `)["']? ?[:=] ?(\[[^\]]*|["'][^"']+)`)

// commandBeside returns the words of the command, which may be a string or a list.
func (p *placer) commandBeside(arguments container) string {
	var written string
	isCommand := func(it item) bool { return slices.Contains(commandKeys, it.key) }
	if i := slices.IndexFunc(arguments.siblings, isCommand); i >= 0 {
		written = tail(p.text[arguments.siblings[i].Start:arguments.siblings[i].End])
	} else if found := commandAfter.FindStringSubmatch(after(p.text, arguments.End)); found != nil {
		written = found[1]
	}
	isGap := func(r rune) bool { return r <= ' ' || strings.ContainsRune(`[]"',`, r) }
	return strings.Join(strings.FieldsFunc(written, isGap), " ")
}

// placeArguments searches a command's line, and gives each argument the hits that lie within it.
// The view of such a hit leads from the line to the argument's own text.
func (j *job) placeArguments(arguments []item, textOf func(item) string) (placements []placement) {
	var joined strings.Builder
	starts, ends := make([]int, len(arguments)), make([]int, len(arguments))
	for i, argument := range arguments {
		text, quote := argument.name, ""
		if argument.shape == stringShape {
			text = textOf(argument)
		}
		if argument.shape == stringShape && !isFlag(text) {
			quote = quoteFor(text)
		}
		joined.WriteString(quote)
		starts[i] = joined.Len()
		joined.WriteString(text)
		ends[i] = joined.Len()
		joined.WriteString(quote + " ")
	}
	line := joined.String()
	first := len(j.hits)
	for _, number := range j.scanner.Present(line) {
		if role := j.roles[number]; role.finds == findsTriggers && role.rule.pattern != nil {
			j.addMatches(role.rule, line, nil)
		}
	}
	for _, h := range j.hits[first:] {
		i, _ := slices.BinarySearch(ends, h.End)
		if i == len(ends) || h.Start < starts[i] || arguments[i].shape != stringShape {
			continue
		}
		if h.Start <= starts[i]+len("-p") { // a space or a quote would end the value in a shell, but not here
			h.End = ends[i]
		}
		h.view = &view{text: line, shifts: []shift{{here: starts[i]}}}
		placements = append(placements, placement{Match: arguments[i].Match, hits: []hit{h}})
	}
	j.hits = j.hits[:first]
	return placements
}

func quoteFor(argument string) string {
	switch {
	case strings.Contains(argument, `"`):
		return "'"
	case strings.ContainsAny(argument, " '`"):
		return `"`
	}
	return ""
}

// movedTo returns an argument's view for when the argument starts at an offset of outer's text.
func (v *view) movedTo(at int, outer *view) *view {
	return &view{text: v.text, outer: outer, shifts: []shift{{here: v.shifts[0].here, outside: at}}}
}
