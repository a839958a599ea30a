package words

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// blobChars is how many base64 characters in a row are data, not words.
const blobChars = 256

const markerPattern = `\[redacted [\w .:/-]{1,64}\]`

var (
	anyMarker     = regexp.MustCompile(markerPattern)
	leadingMarker = regexp.MustCompile(`^` + markerPattern)
	dataURLHeader = regexp.MustCompile(`^(?i:data):(?:[\w.+-]+/[\w.+-]+)?(?:;[\w.+=-]+)*,`)
)

// WithoutMarkers replaces each redaction marker with a space.
func WithoutMarkers(text string) string { return anyMarker.ReplaceAllString(text, " ") }

// MarkedKinds returns what each of a text's redaction markers says was there, such as "email".
func MarkedKinds(text string) (kinds []string) {
	for _, marker := range anyMarker.FindAllString(text, -1) {
		kinds = append(kinds, marker[len("[redacted "):len(marker)-1])
	}
	return kinds
}

// unsearchableEnd returns where a blob or redaction marker that begins with the current token ends, or 0.
func (s *scanner) unsearchableEnd() int {
	switch {
	case s.start > 0 && s.text[s.start-1] == '[' && string(s.term) == "redacted":
		if marker := leadingMarker.FindString(s.text[s.start-1:]); marker != "" {
			return s.start - 1 + len(marker)
		}
	case string(s.term) == "data":
		if header := dataURLHeader.FindString(s.text[s.start:min(len(s.text), s.start+blobChars)]); header != "" {
			return dataURLEnd(s.text, header, s.start+len(header))
		}
	}
	if s.start < s.notBlobUntil {
		return 0
	}
	first, end := s.start, base64End(s.text, s.end)
	for first > 0 && (s.text[first-1] == '+' || s.text[first-1] == '/') {
		first--
	}
	if end-first >= blobChars {
		return end
	}
	s.notBlobUntil = end
	return 0
}

func base64End(text string, i int) int {
	for i < len(text) && (lowerASCII[text[i]] != 0 || text[i] == '+' || text[i] == '/') {
		i++
	}
	return i
}

func dataURLEnd(text, header string, i int) int {
	if strings.HasSuffix(header, ";base64,") {
		for i = base64End(text, i); i < len(text) && (text[i] == '-' || text[i] == '_'); {
			i = base64End(text, i+1)
		}
		return i
	}
	if length := strings.IndexAny(text[i:], " \t\r\n\")"); length >= 0 {
		return i + length
	}
	return len(text)
}

// Without a telling key, a list of numbers is an embedding if it is mostly fractions, a fair share of them
// negative, and either fairly long with every number small, or long with most written more finely than money is.
// Lists of prices, payments and shares are not, however long.
const (
	shortestVector    = 16
	longVector        = 256
	largestCoordinate = 2
	moneyDecimals     = 2
)

// vectorEnd returns where the array whose first number is at start ends if it is an embedding, or 0.
func vectorEnd(doc string, start int, key string) int {
	var count, fractions, negatives, fine int
	small, end := true, start
	for closed := false; !closed; count++ {
		length := strings.IndexAny(doc[end:], `,]["{`)
		text := strings.TrimSpace(doc[end : end+length])
		number, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return 0
		}
		if number != math.Trunc(number) {
			fractions++
		}
		if number < 0 {
			negatives++
		}
		if _, decimals, _ := strings.Cut(text, "."); len(decimals) > moneyDecimals {
			fine++
		}
		small = small && math.Abs(number) <= largestCoordinate
		closed, end = doc[end+length] == ']', end+length+1
	}
	key = strings.TrimSuffix(strings.ToLower(key), "s")
	looksLikeOne := 2*fractions > count && 8*negatives >= count &&
		(small && count >= shortestVector || 2*fine > count && count >= longVector)
	if looksLikeOne || strings.HasSuffix(key, "embedding") || strings.HasSuffix(key, "vector") {
		return end
	}
	return 0
}
