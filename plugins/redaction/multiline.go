package redaction

import (
	"strings"

	"github.com/mcpd/mcpd/plugins/redaction/patterns"
)

// This file reads the quoted values that go on past the end of their first line.

var (
	// endsValue is what may follow a closing quote. One that is followed by anything else opens another string.
	endsValue = opens(`$|[\s,;)\]}>/]`)
	// joinsNext leads from a string's closing quote to the quote of the one that is added to it.
	joinsNext = opens(`["'](?:[ \t]*[+\\]\s*\n\s*|\s*\n\s*\+ ?)["']`)
	heredoc   = opens(`<<<?[-~]?["']?([A-Za-z_]\w*)["']?[ \t\r,;)]*\n`)
)

// laterLines returns the rest of the string whose first line is given, if it has more: all of it as
// one value, and then each line, for the rules that take only what looks like a token.
func laterLines(text string, first patterns.Match) (values []patterns.Match) {
	opening := first.Start - 1
	if first.End == len(text) || text[first.End] != '\n' {
		return joinedStrings(text, first.End)
	}
	// In print("Password: " + name) the quote after the name closes a string.
	lead := before(text, opening)
	if strings.Count(lead[strings.LastIndexByte(lead, '\n')+1:], text[opening:first.Start])%2 == 1 {
		return nil
	}
	end := quoteEnd(text, opening, false)
	if end == len(text) || !endsValue.MatchString(after(text, end+1)) {
		return nil
	}
	values = append(values, patterns.Match{Start: first.Start, End: end})
	start := first.End + 1
	for line := range strings.Lines(text[start:end]) {
		content := start + len(line) - len(strings.TrimLeft(line, " \t"))
		values = append(values, patterns.Match{Start: content, End: max(content, start+len(trimEnd(line)))})
		start += len(line)
	}
	return values
}

// joinedStrings returns the strings that later lines add to the one whose closing quote is at i.
func joinedStrings(text string, i int) (values []patterns.Match) {
	for {
		link := joinsNext.FindString(after(text, i))
		if link == "" {
			return values
		}
		next := stringAt(text, i+len(link)-1)
		values = append(values, next)
		i = next.End
	}
}

// heredocAt returns the lines of the here-document that opens at i, as in Terraform, Ruby, PHP and shells.
func heredocAt(text string, i int) (body patterns.Match, found bool) {
	opening := heredoc.FindStringSubmatch(after(text, i))
	if opening == nil {
		return body, false
	}
	body.Start = i + len(opening[0])
	body.End = body.Start
	at := body.Start
	for line := range strings.Lines(text[body.Start:]) {
		if strings.Trim(line, " \t\r\n,;)") == opening[1] {
			break
		}
		body.End = at + len(trimEnd(line))
		at += len(line)
	}
	return body, true
}
