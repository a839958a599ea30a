package redaction

import (
	"strings"

	"github.com/mcpd/mcpd/plugins/redaction/patterns"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

var (
	// stringOpening runs up to a string's quote, past what languages put before it.
	stringOpening = opens(`(?:(?:SecretStr|Some|String::from|\[\]byte)\()?[bufrNE@]?["'` + "`]")
	listOpening   = opens(`[\[({]\s*b?["']`)
	blockOpening  = opens(`[|>][+-]?[ \t]*\r?\n`)
	closesPair    = opens(`["']\s*(?:[)\]]|$)|$`)
	// nextSetting ends a bare value, as in a=1&b=2, a=1;User Id=2 or {a:1,b:2}.
	nextSetting   = opens(`[&;,](?:[A-Za-z_][\w.-]+|[a-z])=|;[A-Z][a-z]+(?: \w+){1,2}=|,[a-z_]\w+:|,["']`)
	blockMember   = opens(`\s*([\w.-]+): +["']?([^\s"']+)["']?\s*$`)
	valueThenName = closes(`- value: ["']?([^\n]*[^\s"'])["']?\r?\n +name: `)
	// shortLine is the rest of a line that may be a passphrase, and nextLine a value on a line of its own.
	shortLine = opens(`[a-z\d]+(?: [a-z\d]+){1,23}(?m:\r?$)`)
	nextLine  = opens(`(\r?\n\s*(?:- )?)\S*[^\s:](?m:\r?$)`)
)

// valuesAt returns the values after a link, as hits without a rule. A list or an object is one value
// if asWhole, and otherwise each string and number in it is one.
func valuesAt(text string, n name, l link, asWhole bool) []hit {
	at, rest := l.end, after(text, l.end)
	one := func(m patterns.Match, syntax wire.Syntax) []hit {
		if l.isAdjacent {
			syntax = wire.Adjacent
		}
		return []hit{{Match: m, syntax: syntax}}
	}
	switch quote := quoteAt(text, at); {
	case l.form == elementForm:
		return one(elementText(text, at), wire.Literal)
	case l.form == lineForm:
		return one(patterns.Match{Start: at, End: lineEnd(text, at)}, wire.Literal)
	case quote >= 0:
		value := stringAt(text, quote)
		if l.form == pairForm && !closesPair.MatchString(after(text, value.End)) {
			return one(value, wire.Adjacent)
		}
		values := one(value, wire.Literal)
		for _, more := range laterLines(text, value) {
			values = append(values, one(more, wire.Literal)...)
		}
		return values
	case l.form != anyForm:
		return nil
	case l.isAdjacent:
		return adjacentValue(text, n, at)
	case n.quoted && (text[at] == '[' || text[at] == '{') || listOpening.MatchString(rest):
		return structureAt(text, at, asWhole)
	case blockOpening.MatchString(rest):
		return one(indentedBlock(text, n, at), wire.Literal)
	case text[at] == '\r' || text[at] == '\n':
		if found := nextLine.FindStringSubmatch(rest); found != nil && strings.HasSuffix(trimEnd(text[:at]), ":") {
			return adjacentValue(text, n, at+len(found[1]))
		}
		return blockMembers(text, n, at)
	}
	if body, found := heredocAt(text, at); found {
		return one(body, wire.Literal)
	}
	value := bareValue(text, n, at)
	if n.quoted && strings.Trim(text[at:value.End], "0123456789+-.") == "" {
		return one(value, wire.Literal)
	}
	values := one(value, wire.Bare)
	if strings.HasPrefix(text[value.End:], " ") && n.opensLine(text) {
		line := shortLine.FindString(text[at:min(len(text), at+4*wire.Surroundings)])
		wholeLine := patterns.Match{Start: at, End: at + len(strings.TrimSuffix(line, "\r"))}
		values = append(values, one(wholeLine, wire.Bare)...)
	}
	return values
}

// adjacentValue leaves out plain words, which are nearly always prose or code.
func adjacentValue(text string, n name, at int) []hit {
	value := bareValue(text, n, at)
	written := text[at:value.End]
	isWords := len(written) < 20 && strings.Trim(strings.ToLower(written), smallLetters+"_-.:/(*`") == ""
	if isWords || len(written) < 3 {
		value.Start = value.End
	}
	return []hit{{Match: value, syntax: wire.Adjacent}}
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

// quoteAt returns the offset of the quote of the string that starts at i, or -1.
func quoteAt(text string, i int) int {
	if isQuote(text[i]) {
		return i
	}
	if opening := stringOpening.FindString(after(text, i)); opening != "" {
		return i + len(opening) - 1
	}
	return -1
}

// stringAt returns the inside of the string whose quote is at i.
func stringAt(text string, i int) patterns.Match {
	if triple := strings.Repeat(text[i:i+1], 3); strings.HasPrefix(text[i:], triple) {
		inside, _, _ := strings.Cut(text[i+3:], triple)
		return patterns.Match{Start: i + 3, End: i + 3 + len(inside)}
	}
	return patterns.Match{Start: i + 1, End: closingQuote(text, i)}
}

// closingQuote returns where the string that opens at i closes, or else where its line ends.
func closingQuote(text string, i int) int { return quoteEnd(text, i, true) }

func quoteEnd(text string, i int, staysOnLine bool) int {
	quote, start := text[i], i+1
	for i++; i < len(text) && (text[i] != '\n' || !staysOnLine); i++ {
		// SQL and YAML write a quote inside a string twice.
		isDoubled := text[i] == '\'' && quote == '\'' && i > start && strings.HasPrefix(text[i+1:], "'")
		if text[i] == '\\' || isDoubled {
			i++
		} else if text[i] == quote {
			break
		}
	}
	return min(i, len(text))
}

// structureAt reads the list or object that opens at start. One that is cut short runs to the end.
func structureAt(text string, start int, asWhole bool) (values []hit) {
	end, member := start, ""
	for depth := 0; end < len(text) && (depth > 0 || end == start); end++ {
		switch c := text[end]; {
		case c == '[' || c == '{' || c == '(':
			depth++
		case c == ']' || c == '}' || c == ')':
			depth--
		case isQuote(c):
			inside := patterns.Match{Start: end + 1, End: closingQuote(text, end)}
			if more := laterLines(text, inside); len(more) > 0 && more[0].Start == inside.Start {
				inside = more[0]
			}
			end = min(inside.End, len(text)-1)
			if strings.HasPrefix(text[end+1:], ":") {
				member = tail(text[inside.Start:inside.End])
			} else {
				values = append(values, hit{Match: inside, member: member})
			}
		case isDigit(c) && !isNameByte(text[end-1]):
			number := patterns.Match{Start: end, End: len(text) - len(strings.TrimLeft(text[end:], "0123456789."))}
			values = append(values, hit{Match: number, member: member})
			end = number.End - 1
		}
	}
	if asWhole && len(values) > 0 && !printedSchema.MatchString(text[start:end]) {
		return []hit{{Match: patterns.Match{Start: start, End: end}}}
	} else if asWhole {
		values = nil
	}
	// The empty value at the end tells the caller how far the text was read.
	return append(values, hit{Match: patterns.Match{Start: end, End: end}})
}

// elementText returns the text of the XML element whose content starts at i, if it has nothing else.
func elementText(text string, i int) patterns.Match {
	i = len(text) - len(strings.TrimLeft(text[i:], " \t\r\n"))
	if rest, isData := strings.CutPrefix(text[i:], "<![CDATA["); isData {
		inside, _, _ := strings.Cut(rest, "]]>")
		return patterns.Match{Start: len(text) - len(rest), End: len(text) - len(rest) + len(inside)}
	}
	inside, rest, _ := strings.Cut(text[i:], "<")
	if !strings.HasPrefix(rest, "/") {
		return patterns.Match{}
	}
	return patterns.Match{Start: i, End: i + len(trimEnd(inside))}
}

func lineEnd(text string, i int) int {
	if length := strings.IndexAny(text[i:], "\r\n"); length >= 0 {
		return i + length
	}
	return len(text)
}

func (n name) opensLine(text string) bool {
	lead := strings.TrimRight(before(text, n.Start), " \t-")
	return lead == "" || strings.HasSuffix(lead, "\n")
}

// bareValue returns the value without quotes that starts at i. A generated password may hold any
// punctuation, so only the name's surroundings can say which of it ends the value.
func bareValue(text string, n name, start int) patterns.Match {
	lead := text[max(0, n.Start-1):n.Start]
	inURL := lead == "?" || lead == "&"
	isVariable := !inURL && lead != ";" && !n.quoted && !strings.ContainsAny(text[n.Start:n.End], smallLetters)
	// Settings that follow one another without a space do not have one before their values either.
	inRow := lead == ";" || !isVariable && text[start-1] != ' '
	end := start
scan:
	for ; end < len(text); end++ {
		switch c, next := text[end], text[end+1:]; {
		case c <= ' ' || c >= 0xe3 && c < 0xf0: // a space, or Chinese or Japanese
			break scan
		case c == '\\' && strings.HasPrefix(next, " ") && isVariable:
			end++
		case c == '\\' && next != "" && strings.IndexByte(`nr"'`, next[0]) >= 0, c == '<' && isClosingTag(next):
			break scan
		case (isQuote(c) || c == '`') && !isVariable && (next == "" || strings.IndexByte(" \n\\,;:)]}>", next[0]) >= 0):
			break scan
		case inURL && (c == '#' || c == '&' && (next == "" || !isDigit(next[0]))):
			break scan
		case (c == '&' || c == ';' || c == ',') && inRow && nextSetting.MatchString(after(text, end)):
			break scan
		}
	}
	if isVariable && n.opensLine(text) && text[start-1] == '=' {
		return patterns.Match{Start: start, End: end}
	}
	punctuation := ".,;:]}\"'`\\"
	if !strings.Contains(text[start:end], "(") {
		punctuation += ")"
	}
	return patterns.Match{Start: start, End: start + len(strings.TrimRight(text[start:end], punctuation))}
}

var closingTag = opens(`/[a-z]+>|br\b`)

func isClosingTag(text string) bool { return closingTag.MatchString(after(text, 0)) }
