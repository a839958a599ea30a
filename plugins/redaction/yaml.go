package redaction

import (
	"strings"

	"github.com/mcpd/mcpd/plugins/redaction/patterns"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

// This file reads the values that YAML puts on other lines than their names.

func (n name) column(text string) int {
	lead := before(text, n.Start)
	return len(lead) - 1 - strings.LastIndexByte(lead, '\n')
}

// indentedBlock returns the lines after the one at i that lie deeper than the name, as in YAML.
func indentedBlock(text string, n name, i int) (block patterns.Match) {
	column := n.column(text)
	i += strings.IndexByte(text[i:], '\n') + 1
	for line := range strings.Lines(text[i:]) {
		if content := strings.TrimSpace(line); content != "" {
			indent := len(line) - len(strings.TrimLeft(line, " \t"))
			if indent <= column {
				break
			}
			if block.End == 0 {
				block.Start = i + indent
			}
			block.End = i + len(trimEnd(line))
		}
		i += len(line)
	}
	return block
}

// blockMembers returns the values of the mapping beneath a name in YAML. Python's blocks look much
// alike, so they are only adjacent.
func blockMembers(text string, n name, at int) (values []hit) {
	if !n.opensLine(text) || text[at-1] != ':' || !strings.Contains(after(text, at), "\n") {
		return nil
	}
	// A block is read again for each other key around it, so only those that lie deep are cut short.
	const deepestWhole, longest = 16, 1 << 10
	if n.column(text) > deepestWhole {
		text = text[:min(len(text), at+longest)]
	} else if n.isRepeated {
		return nil
	}
	block := indentedBlock(text, n, at)
	start := block.Start
	for line := range strings.Lines(text[block.Start:block.End]) {
		if found := blockMember.FindStringSubmatchIndex(line); found != nil {
			value := patterns.Match{Start: start + found[4], End: start + found[5]}
			values = append(values, hit{Match: value, member: tail(line[found[2]:found[3]]), syntax: wire.Adjacent})
		}
		start += len(line)
	}
	return values
}

// valueBefore returns the value of a list's item that has it on the line above its name.
func valueBefore(text string, n name) (h hit) {
	if !strings.HasSuffix(text[:n.Start], " name: ") {
		return h
	}
	lead := before(text, n.Start)
	lineBreak := strings.LastIndexByte(lead, '\n')
	if lineBreak < 0 || strings.TrimLeft(lead[lineBreak+1:], " ") != "name: " {
		return h
	}
	start := 1 + strings.LastIndexByte(text[:n.Start-len(lead)+lineBreak], '\n')
	if found := valueThenName.FindStringSubmatchIndex(text[start:n.Start]); found != nil {
		h.Match = patterns.Match{Start: start + found[2], End: start + found[3]}
	}
	return h
}
