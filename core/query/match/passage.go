package match

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/query/conversation"
	"github.com/mcpd/mcpd/core/words"
)

// A snippet shows this many bytes at most of the words' own stretch, and of what precedes and follows it.
const (
	stretchBytes = 400
	beforeBytes  = 60
	afterBytes   = 120
)

// prose joins what is searchable in a message's parts.
func (f *Finder) prose(parts ...conversation.Part) string {
	var text strings.Builder
	add := func(value string) {
		if value != "" {
			text.WriteString(value)
			text.WriteByte('\n')
		}
	}
	for _, part := range parts {
		add(part.Name)
		if jsonwalk.IsDocument(part.Text) {
			f.tokenizer.Values(part.Text, add)
		} else {
			add(part.Text)
		}
		if !strings.HasPrefix(part.URL, "data:") {
			add(part.URL)
		}
		f.tokenizer.Values(part.Value.JSON(), add)
	}
	return text.String()
}

// passage is a text, with the stretch of it where a query's words lie thickest.
type passage struct {
	text string
	// hits are in the order of their starts.
	hits       []words.Hit
	start, end int
	// held counts the different words in the whole text.
	held int
	// verbatim says that the stretch is all the words and no other.
	verbatim bool
}

func (p passage) beats(other passage) bool {
	return p.held > other.held || p.verbatim && !other.verbatim
}

// mostHits bounds the memory that a huge text takes. Past it, only a word's first hit is kept.
const mostHits = 1 << 16

func (f *Finder) locate(text string) passage {
	p, seen := passage{text: text}, make([]bool, len(f.query.Words))
	f.matcher.Hits(text, func(hit words.Hit) {
		if len(p.hits) < mostHits || !seen[hit.Word] {
			p.hits = append(p.hits, hit)
		}
		if !seen[hit.Word] {
			seen[hit.Word], p.held = true, p.held+1
		}
	})
	slices.SortStableFunc(p.hits, func(a, b words.Hit) int { return cmp.Compare(a.Start, b.Start) })
	if p.held < len(seen) || len(seen) < shortestQuote || !p.findQuote(len(seen)) {
		p.findThickest(len(seen))
	}
	return p
}

// findQuote looks for a chain of hits that holds every word, with only punctuation between them.
func (p *passage) findQuote(total int) bool {
	chain := map[int]bool{}
	p.end = 0
	for i, hit := range p.hits {
		if i == 0 || hit.Start > p.end && strings.ContainsFunc(p.text[p.end:hit.Start], isWordly) {
			clear(chain)
			p.start = hit.Start
		}
		chain[hit.Word], p.end = true, max(p.end, hit.End)
		if p.verbatim = len(chain) == total; p.verbatim {
			return true
		}
	}
	return false
}

func isWordly(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// findThickest takes the shortest stretch that holds the most different words.
func (p *passage) findThickest(total int) {
	counts, distinct, most, left := make([]int, total), 0, 0, 0
	for right, hit := range p.hits {
		if counts[hit.Word]++; counts[hit.Word] == 1 {
			distinct++
		}
		for ; left < right && (counts[p.hits[left].Word] > 1 || hit.End-p.hits[left].Start > stretchBytes); left++ {
			if counts[p.hits[left].Word]--; counts[p.hits[left].Word] == 0 {
				distinct--
			}
		}
		if start := p.hits[left].Start; distinct > most || distinct == most && hit.End-start < p.end-p.start {
			most, p.start, p.end = distinct, start, hit.End
		}
	}
}

// snippet cuts the stretch out with its surroundings, and turns each run of white space into one space.
func (p passage) snippet() (string, []Range) {
	from := len(core.Cut(p.text, max(0, p.start-beforeBytes)))
	end := len(core.Cut(p.text, min(p.end, p.start+stretchBytes)))
	to := len(core.Cut(p.text, end+afterBytes))
	// Whole words read better, in the scripts that have spaces.
	if space := strings.IndexAny(p.text[from:p.start], " \n"); from > 0 && space >= 0 {
		from += space
	}
	if space := strings.LastIndexAny(p.text[end:to], " \n"); to < len(p.text) && space >= 0 {
		to = end + space + 1
	}
	var line line
	if from > 0 {
		line.add("…")
	}
	ranges, done := []Range{}, from
	for _, hit := range p.hits {
		if hit.Start < from || hit.Start >= to || hit.End <= done {
			continue
		}
		if hit.Start >= done {
			line.add(p.text[done:hit.Start])
			line.settle()
			ranges, done = append(ranges, Range{Start: line.length}), hit.Start
		}
		line.add(p.text[done:min(hit.End, to)])
		ranges[len(ranges)-1].End, done = line.length, min(hit.End, to)
	}
	if line.add(p.text[done:to]); strings.TrimSpace(p.text[to:]) != "" {
		line.add("…")
	}
	return string(line.text), ranges
}

// line builds one line of text, and counts its code points.
type line struct {
	text   []byte
	length int
	// spaceOwed holds white space back, so that none ends the line.
	spaceOwed bool
}

func (l *line) add(text string) {
	for _, r := range text {
		if unicode.IsSpace(r) {
			l.spaceOwed = l.length > 0
			continue
		}
		l.settle()
		l.text, l.length = utf8.AppendRune(l.text, r), l.length+1
	}
}

func (l *line) settle() {
	if l.spaceOwed {
		l.text, l.length, l.spaceOwed = append(l.text, ' '), l.length+1, false
	}
}
