package ingest

import (
	"crypto/rand"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/core/reuse"
)

const (
	// shortestMessage and shortestText are the least that an object in an array, and a string, must
	// measure to be worth keeping apart.
	shortestMessage = 24
	shortestText    = 256
	// longestKeyName is the most that a string may measure, with its quotes, for redaction to take it as a key.
	longestKeyName = 1<<10 + 2
	// An element longer than longestMessage is split further, to find the image or document in it.
	longestMessage = 32 << 10
	// shortestHistory is how many known pieces show a conversation, and not just a system prompt.
	shortestHistory = 2
	// deepestSplit and mostParts bound the work; what lies past them stays in the frame.
	deepestSplit = 8
	mostParts    = 8192
)

// placeholder marks a hole until the frame has been validated and compacted. No sender can know it.
var placeholder = `"` + rand.Text()[:16] + `"`

// splitter cuts a payload into a frame and its messages, without validating the ones that it knows.
// If the frame and every new piece are valid JSON then so is the whole.
type splitter struct {
	job *job
	doc string
	// frame holds doc up to copied, with placeholders for pieces.
	frame  []byte
	copied int
	pieces []*piece
	// reachesOut says that one of pieces does.
	reachesOut bool
}

// split returns the frame followed by its parts, or nil if doc is best kept whole.
func (s *splitter) split(doc string) []*core.Part {
	s.doc = doc
	s.frame = s.frame[:0]
	s.copied = 0
	s.pieces = s.pieces[:0]
	s.reachesOut = false
	start := jsonwalk.SkipSpace(doc, 0)
	if s.at(start) != '[' && s.at(start) != '{' || s.container(start, 1) < 0 || len(s.pieces) == 0 {
		return nil
	}
	s.frame = append(s.frame, doc[s.copied:]...)
	frame := s.job.pieceOf(reuse.String(s.frame), compactFrame)
	if !frame.isJSON || s.job.rules.Binds(frame.part.JSON) {
		return nil
	}
	isExposed := func(p *piece) bool { return s.job.rules.IsExposed(p.part.JSON) }
	if s.reachesOut && (isExposed(frame) || slices.ContainsFunc(s.pieces, isExposed)) {
		return nil
	}
	s.job.mentions.note(frame)
	parts := make([]*core.Part, 1+len(s.pieces))
	parts[0] = &frame.part
	for i, p := range s.pieces {
		s.job.mentions.note(p)
		parts[1+i] = &p.part
	}
	return parts
}

func compactFrame(sent string) (string, bool) {
	frame, isJSON := jsonwalk.Compact(sent)
	return strings.ReplaceAll(frame, placeholder, core.Hole), isJSON
}

func (s *splitter) at(i int) byte {
	if i < len(s.doc) {
		return s.doc[i]
	}
	return 0
}

// container goes through the array or object at i, and returns its end, or -1 if the document must stay whole.
func (s *splitter) container(i, depth int) int {
	isObject := s.doc[i] == '{'
	closing := s.doc[i] + 2 // ] and } each come two after their opening bracket
	if i = jsonwalk.SkipSpace(s.doc, i+1); s.at(i) == closing {
		return i + 1
	}
	for previous := ""; ; {
		start := i
		if isObject {
			i = s.member(i, depth)
		} else {
			i = s.element(i, depth, previous)
		}
		if i < 0 {
			return -1
		}
		previous = s.doc[start:i]
		if i = jsonwalk.SkipSpace(s.doc, i); s.at(i) == closing {
			return i + 1
		}
		if s.at(i) != ',' {
			return -1
		}
		i = jsonwalk.SkipSpace(s.doc, i+1)
	}
}

func (s *splitter) member(i, depth int) int {
	keyEnd := s.end(i, depth)
	if keyEnd < 0 || s.doc[i] != '"' {
		return -1
	}
	key, colon := s.doc[i:keyEnd], jsonwalk.SkipSpace(s.doc, keyEnd)
	if s.at(colon) != ':' {
		return -1
	}
	i = jsonwalk.SkipSpace(s.doc, colon+1)
	if c := s.at(i); (c == '[' || c == '{') && depth < deepestSplit && !s.watched(key) {
		return s.container(i, depth+1)
	}
	end := s.end(i, depth)
	if end-i >= shortestText && s.doc[i] == '"' && !s.watched(key) && !s.isName(s.doc[i:end]) {
		return s.lift(i, end)
	}
	return end
}

// watched reports whether what lies beneath a key must stay with it to be redacted.
func (s *splitter) watched(quotedKey string) bool {
	return s.job.rules.WatchesKey(jsonwalk.Unquote(quotedKey))
}

// isName recognises a value that may be the key of another, as the first of "Authorization", "..." is.
func (s *splitter) isName(value string) bool {
	fits := len(value) < shortestText || len(value) <= longestKeyName && !strings.Contains(value, " ")
	return fits && strings.HasPrefix(value, `"`) && s.watched(value)
}

func (s *splitter) element(i, depth int, previous string) int {
	if s.at(i) == '[' && depth < deepestSplit {
		return s.container(i, depth+1)
	}
	if s.at(i) == '"' {
		isDashed := s.at(i+1) == '-' // which only its command gives away
		if end := s.end(i, depth); end-i < shortestText || isDashed || s.isName(previous) || s.isName(s.doc[i:end]) {
			return end
		}
	}
	if guess := s.guess(i); guess != nil {
		return s.cut(i, guess)
	}
	end := s.end(i, depth)
	switch {
	case end-i < shortestMessage || s.doc[i] != '{' && s.doc[i] != '"':
		return end
	case end-i > longestMessage && s.doc[i] == '{' && depth < deepestSplit:
		return s.container(i, depth+1)
	}
	return s.lift(i, end)
}

func (s *splitter) end(i, depth int) int { return jsonwalk.End(s.doc, i, limits.Nesting-depth) }

// previous returns the piece that was cut last.
func (s *splitter) previous() *piece {
	if len(s.pieces) == 0 {
		return &s.job.cache.opening
	}
	return s.pieces[len(s.pieces)-1]
}

// guess returns the piece at i if it is the one that followed the previous piece last time.
func (s *splitter) guess(i int) *piece {
	next := s.previous().next.Load()
	if next == nil || len(s.pieces) == mostParts || !next.opens(s.doc[i:]) {
		return nil
	}
	return next
}

func (s *splitter) lift(start, end int) int {
	if len(s.pieces) == mostParts {
		return end
	}
	p := s.job.piece(s.doc[start:end])
	switch {
	case !p.isJSON:
		return -1
	case s.job.rules.ReachesOut(p.part.JSON): // so it must never be guessed, which asks nothing
		s.reachesOut = true
	case !p.isFresh:
		s.previous().next.Store(p)
	case len(s.pieces) >= shortestHistory && !s.pieces[shortestHistory-1].isFresh:
		p.follows = s.previous()
	}
	return s.cut(start, p)
}

func (s *splitter) cut(start int, p *piece) int {
	s.frame = append(s.frame, s.doc[s.copied:start]...)
	s.frame = append(s.frame, placeholder...)
	s.copied = start + int(p.length)
	s.pieces = append(s.pieces, p)
	return s.copied
}
