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

// noteCommand keeps a list of strings that has an option, with room for a command that stands beside it.
func (p *placer) noteCommand(list container) {
	isString := func(it item) bool { return it.shape == stringShape }
	if !slices.ContainsFunc(list.items, func(it item) bool { return isString(it) && isFlag(it.name) }) {
		return
	}
	arguments := slices.DeleteFunc(slices.Clone(list.items), func(it item) bool { return it.shape > stringShape })
	hasOption := slices.ContainsFunc(arguments, func(it item) bool { return isOption(it.name) })
	p.binds = p.binds || hasOption && slices.ContainsFunc(arguments, p.hasHole)
	if slices.Contains(argumentKeys, list.key) {
		p.argumentLists = append(p.argumentLists, argumentList{pending{list.Match, list.depth}, len(p.commands)})
		arguments = append([]item{{}}, arguments...)
	}
	p.commands = append(p.commands, arguments)
}

// isOption is isFlag without the dashes that open a list or a document in Markdown.
func isOption(text string) bool {
	name := strings.TrimLeft(text, "-")
	return isFlag(text) && name != "" && isNameByte(name[0])
}

// argumentList is one of placer.commands that waits for its command.
type argumentList struct {
	pending
	index int
}

// joinCommands gives the lists of arguments among some members their command. It may stand before or after
// them, and where calls follow each other without brackets nothing tells which, so they get the nearest of both.
func (p *placer) joinCommands(depth int, members []item) {
	for last := len(p.argumentLists) - 1; last >= 0 && p.argumentLists[last].depth > depth; last-- {
		list := p.argumentLists[last]
		var earlier, later string
		for _, it := range members {
			if !slices.Contains(commandKeys, it.key) {
				continue
			}
			written := tail(p.text[it.Start:it.End])
			if it.Start > list.Start {
				later = written
				break
			}
			earlier = written
		}
		isGap := func(r rune) bool { return r <= ' ' || strings.ContainsRune(`[]"',`, r) }
		p.commands[list.index][0].name = strings.Join(strings.FieldsFunc(earlier+" "+later, isGap), " ")
		p.argumentLists = p.argumentLists[:last]
	}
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
