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
		p.argumentLists = append(p.argumentLists, argumentList{list.depth, len(p.commands)})
		arguments = append([]item{{name: p.commandAmong(list.siblings)}}, arguments...)
	}
	p.commands = append(p.commands, arguments)
}

// argumentList is one of placer.commands whose command may follow it, as it does when keys are sorted.
type argumentList struct{ depth, index int }

// joinCommands gives the lists of arguments in a container that has closed their command, wherever that stands.
func (p *placer) joinCommands(c container) {
	for last := len(p.argumentLists) - 1; last >= 0 && p.argumentLists[last].depth > c.depth; last-- {
		command := &p.commands[p.argumentLists[last].index][0]
		if command.name == "" {
			command.name = p.commandAmong(c.items)
		}
		p.argumentLists = p.argumentLists[:last]
	}
}

// commandAmong returns the words of the command among some members, which may be a string or a list.
func (p *placer) commandAmong(members []item) string {
	i := slices.IndexFunc(members, func(it item) bool { return slices.Contains(commandKeys, it.key) })
	if i < 0 {
		return ""
	}
	isGap := func(r rune) bool { return r <= ' ' || strings.ContainsRune(`[]"',`, r) }
	return strings.Join(strings.FieldsFunc(tail(p.text[members[i].Start:members[i].End]), isGap), " ")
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
