package words_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/words"
)

func termList(text string) (terms []string) {
	new(words.Tokenizer).Text(text, func(term []byte) { terms = append(terms, string(term)) })
	return terms
}

var (
	asciiWord    = regexp.MustCompile(`[a-z0-9]+`)
	notPlainText = regexp.MustCompile(`[^\x00-\x7f]|(?i:data:|\[redacted )|[A-Za-z0-9+/]{65}`)
)

// On ASCII, a word is what SQLite's unicode61 takes for one.
func FuzzASCIIWordsAreRunsOfLettersAndDigits(f *testing.F) {
	f.Add("Can't find INV-40122, a_b c+d/e:f [x]\x00y")
	f.Fuzz(func(t *testing.T, text string) {
		if !notPlainText.MatchString(text) {
			isStart := func(term string) bool { return term == words.IdentifierForm(term[1:]) }
			require.Equal(t, asciiWord.FindAllString(strings.ToLower(text), -1), slices.DeleteFunc(termList(text), isStart))
		}
	})
}

func FuzzAPastedTextFindsItself(f *testing.F) {
	f.Add("Le résumé d’Ana: 退款はまだ? INV-40122 [redacted email] ทำ 환불이", "退款 ana")
	f.Add("data:image/png;base64,AAAA then \xff\xfe", "then-aaaa")
	f.Fuzz(func(t *testing.T, text, q string) {
		if len(text)+len(q) > 400 {
			return
		}
		doc := jsonwalk.Quote(text)
		finds(t, q, doc)
		if len(termList(text)) > 0 && !strings.Contains(text, `"`) && !jsonwalk.IsDocument(text) && !strings.Contains(strings.ToLower(text), "data:") {
			require.True(t, finds(t, text, doc))
		}
	})
}

func TestEveryLetterIsFoundInAnyCaseAndComposition(t *testing.T) {
	for r := rune(0); r <= unicode.MaxRune; r++ {
		if !unicode.IsLetter(r) {
			continue
		}
		letter := string(r)
		terms := strings.Join(termList(letter), " ")
		if !utf8.ValidString(terms) {
			t.Errorf("%U gives invalid UTF-8", r)
		}
		for _, form := range []string{norm.NFD.String(letter), strings.ToUpper(letter), strings.ToLower(letter)} {
			if form != letter && strings.Join(termList(form), " ") != terms {
				t.Errorf("%+q gives %+q, and %+q gives %+q", letter, terms, form, termList(form))
			}
		}
	}
}
