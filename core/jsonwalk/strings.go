package jsonwalk

import (
	"encoding/binary"
	"math/bits"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/core/reuse"
)

// Most of a document is the inside of its strings, so this file reads them eight bytes at a time.

const (
	wordBytes = 8
	eachByte  = 0x0101010101010101
	topBits   = 0x80 * eachByte
)

func wordAt(doc string, i int) uint64 {
	return binary.LittleEndian.Uint64(reuse.Bytes(doc[i : i+wordBytes]))
}

// stopsIn sets the top bit of a word's first quote, backslash or control character, and perhaps of
// later bytes. It is 0 if there is none. A subtraction sets the top bit of a byte that was too small.
func stopsIn(word uint64) uint64 {
	quotesAndControls := (word ^ 2*eachByte) - 0x21*eachByte // the flipped bit moves the quote down to 0x20
	backslashes := (word ^ '\\'*eachByte) - eachByte
	return (quotesAndControls | backslashes) &^ word & topBits
}

// nextStop returns the offset of the first quote, backslash or control character from i on, or len(doc).
func nextStop(doc string, i int) int {
	for ; i+wordBytes <= len(doc); i += wordBytes {
		if stops := stopsIn(wordAt(doc, i)); stops != 0 {
			return i + bits.TrailingZeros64(stops)/8
		}
	}
	for i < len(doc) && doc[i] != '"' && doc[i] != '\\' && doc[i] >= ' ' {
		i++
	}
	return i
}

// stringEnd returns the offset past the string that opens at start, or -1.
func stringEnd(doc string, start int) int {
	for i := start + 1; i < len(doc); {
		// The library's search is faster than a word at a time, but only over a distance.
		if i+wordBytes <= len(doc) {
			if stops := stopsIn(wordAt(doc, i)); stops != 0 {
				i += bits.TrailingZeros64(stops) / 8
			} else if i = nextQuote(doc, i); i < 0 {
				return -1
			}
		}
		switch doc[i] {
		case '"':
			return i + 1
		case '\\':
			i++
		}
		i++
	}
	return -1
}

// nextQuote returns the offset of the next quote, or of the backslash that escapes it, or -1.
// No escape may be under way at from.
func nextQuote(doc string, from int) int {
	distance := strings.IndexByte(doc[from:], '"')
	if distance < 0 {
		return -1
	}
	quote := from + distance
	backslashes := 0
	for backslashes < distance && doc[quote-1-backslashes] == '\\' {
		backslashes++
	}
	return quote - backslashes%2
}

// appendUnquoted appends the text of the valid string that opens at start, and returns the offset past it.
func appendUnquoted(dst []byte, doc string, start int) (text []byte, end int) {
	text = dst
	for i := start + 1; i < len(doc); {
		if i+wordBytes <= len(doc) {
			word := wordAt(doc, i)
			text = binary.LittleEndian.AppendUint64(text, word)
			stops := stopsIn(word)
			if stops == 0 {
				i += wordBytes
				continue
			}
			plain := bits.TrailingZeros64(stops) / 8
			text = text[:len(text)-wordBytes+plain]
			i += plain
		}
		switch c := doc[i]; {
		case c == '"':
			return text, i + 1
		case c != '\\':
			text = append(text, c)
			i++
		case doc[i+1] == 'u': // Compact leaves few of these
			end = stringEnd(doc, start)
			text, _ = jsontext.AppendUnquote(text[:len(dst)], reuse.Bytes(doc[start:end])) // as in AppendQuote
			return text, end
		default:
			text = append(text, unescaped[doc[i+1]])
			i += 2
		}
	}
	return text, len(doc)
}

var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}
