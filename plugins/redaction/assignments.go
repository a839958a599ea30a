package redaction

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpd/mcpd/plugins/redaction/patterns"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

// Keys also count in text that is not JSON. The one pass over a text says where a rule's words end.
// From there the whole name is read, then the link that joins it to a value (links.go), then the
// value (values.go). A rule that asks for assignments gets every syntax. Any other gets only text
// that is nearly JSON: cut short, set in prose, or a dictionary as Python or Ruby prints it.

// name is what may be a key.
type name struct {
	patterns.Match
	// next is the offset past it, and past its closing quote if it is quoted.
	next   int
	quoted bool
	// isCaption is what looksLikeCaption says of a quoted name that is too wordy for a key.
	isCaption bool
	// isRepeated says that it lies in a YAML block that has been read for the same key.
	isRepeated bool
}

func (j *job) findAssignments(r *rule, text string, v *view, wordEnds []int) {
	// Nothing is read twice, or a text full of names would take quadratic time.
	named, covered := 0, 0
	blockKey, blockEnd := "", 0
	for _, wordEnd := range wordEnds {
		if wordEnd <= named || !r.hasKeyParts && wordEnd < len(text) && isSmall(text[wordEnd]) {
			continue
		}
		n := nameAround(text, wordEnd)
		named = n.End
		if !n.quoted && !r.Assignments || !mayLink(text, n) || !fitsName(text[n.Start:n.End]) {
			continue
		}
		key := j.keys.lookUp(n.key(text)).keyFor(r)
		if key == "" {
			continue
		}
		for _, h := range [...]hit{valueBefore(text, n), typedBefore(text, n)} {
			if h.End > h.Start && r.Assignments && r.admits(text[h.Start:h.End]) {
				h.rule, h.view, h.key = r, v, key
				j.hits = append(j.hits, h)
			}
		}
		l, linked := linkAfter(text, n)
		if !linked || l.end < covered && quoteAt(text, l.end) < 0 {
			continue
		}
		n.isRepeated = key == blockKey && n.End < blockEnd
		for i, h := range valuesAt(text, n, l, r.masksOutright()) {
			isMember := h.syntax == wire.Adjacent && h.member != ""
			if isMember && h.End > blockEnd {
				blockKey, blockEnd = key, h.End
			}
			// The rest of a line and the members of a block are guesses, and may hold names of their own.
			if isGuess := isMember || h.syntax == wire.Bare && i > 0; !isGuess {
				covered = max(covered, h.End)
			}
			isWanted := r.Assignments || h.syntax == wire.Literal
			if isWanted && h.End > h.Start && r.admits(text[h.Start:h.End]) {
				h.rule, h.view, h.key = r, v, key
				j.hits = append(j.hits, h)
			}
		}
	}
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func isSmall(c byte) bool { return c >= 'a' && c <= 'z' }

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isNameByte(c byte) bool { return nameBytes[c] }

var nameBytes = func() (table [256]bool) {
	for c := range byte(utf8.RuneSelf) {
		table[c] = isLetter(c) || isDigit(c) || c == '_' || c == '-' || c == '.'
	}
	return table
}()

// nameAround returns the name that holds the word which ends at an offset.
func nameAround(text string, wordEnd int) name {
	start, end := wordEnd, wordEnd
	for end < len(text) && isNameByte(text[end]) {
		end++
	}
	if end < len(text) && isQuote(text[end]) {
		lead := text[max(0, end-longestKeyName):end]
		if opening := strings.LastIndexByte(lead, text[end]); opening >= 0 {
			inside := lead[opening+1:]
			isApostrophe := end+1 < len(text) && isLetter(text[end+1])
			if isKey := looksLikeKey(inside); isKey || !isApostrophe && looksLikeCaption(inside) {
				at := patterns.Match{Start: end - len(inside), End: end}
				return name{Match: at, next: end + 1, quoted: true, isCaption: !isKey}
			}
		}
	}
	limit := wordEnd - len(before(text, wordEnd))
	for start > limit && (isNameByte(text[start-1]) || text[start-1] >= 0x80) {
		start--
	}
	// What stands before a name counts too, as a tag's bracket or an indent does, so a long one is read whole.
	whole := start
	for whole > 0 && isNameByte(text[whole-1]) {
		whole--
	}
	if whole < start && fitsName(text[whole:end]) {
		start = whole
	}
	return name{Match: patterns.Match{Start: start, End: end}, next: end}
}

// key returns the name. One that is a plain word comes with the word before it, as in "API key".
func (n name) key(text string) string {
	isPlain := func(c rune) bool { return c < 0x80 && isLetter(byte(c)) }
	lead, isSpaced := strings.CutSuffix(before(text, n.Start), " ")
	if n.quoted || !isSpaced || strings.TrimRightFunc(text[n.Start:n.End], isPlain) != "" {
		return text[n.Start:n.End]
	}
	previous := len(lead) - len(strings.TrimRightFunc(lead, isPlain))
	if previous == 0 {
		return text[n.Start:n.End]
	}
	return text[n.Start-1-previous : n.End]
}

var linkingWords = strings.Split(copulas+"|"+fieldWords+"|for|of|or|value|string", "|")

// mayLink quickly turns away a word in the middle of a sentence, which most are.
func mayLink(text string, n name) bool {
	if n.next+1 >= len(text) || text[n.End-1] == '.' {
		return strings.HasSuffix(text[:n.Start], "name: ")
	}
	switch text[n.next] {
	case ',':
		return n.quoted || strings.Contains(after(text, n.next), "alue")
	case '(':
		return !isLetter(text[n.next+1])
	case ' ':
		if n.quoted && strings.HasPrefix(text[n.next:], " })") { // the end of getByRole(…, { name: "Password" })
			return false
		}
		word, isWord := wordAt(text, n.next+1)
		return !isWord || slices.Contains(linkingWords, word) || n.isCommanded(text)
	}
	return true
}

// wordAt returns the word at i, if it is an ordinary one.
func wordAt(text string, i int) (word string, ok bool) {
	const longest = 20
	end := i
	for end < len(text) && end-i < longest && (isSmall(text[end]) || end == i && isLetter(text[end])) {
		end++
	}
	rest := text[end:]
	endsWord := rest == "" || rest[0] <= ' ' ||
		strings.IndexByte(".,:;)", rest[0]) >= 0 && (len(rest) == 1 || rest[1] <= ' ')
	return text[i:end], end > i && endsWord
}

const smallLetters = "abcdefghijklmnopqrstuvwxyz"

var setsVariable = regexp.MustCompile(`(?:\bENV|\bset(?:x|env| -\w+)?|#define) $`)

// isCommanded reports whether the word after the name is its value: --name, or ENV NAME.
func (n name) isCommanded(text string) bool {
	written := text[n.Start:n.End]
	isVariable := strings.Contains(written, "_") || !strings.ContainsAny(written, smallLetters)
	lead := before(text, n.Start)
	return isFlag(written) ||
		isVariable && containsAny(lead, "ENV ", "set", "#define ") && setsVariable.MatchString(lead)
}
