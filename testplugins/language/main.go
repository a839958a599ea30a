// Command language is a facet of the language that a run's question is in, as an ISO 639-1 code.
// It goes by script, and among Latin-script languages by their commonest words. A text that gives
// too little away gets no value.
package main

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

func init() {
	sdk.Register(sdk.Plugin{Version: "1.0.0", Facets: []sdk.Facet{{
		Name:        "language",
		Description: "The language of the question, or of the answer if there is no question.",
		Reads:       sdk.Reads{sdk.Question, sdk.Answer},
		Values:      func(run *sdk.Run) []string { return languageOf(cmp.Or(run.Question, run.Answer)) },
	}}})
}

func main() {}

// scripts holds those that point to one language. Cyrillic and Arabic, for two, do not.
var scripts = map[*unicode.RangeTable]string{
	unicode.Hiragana: "ja", unicode.Katakana: "ja", unicode.Han: "zh", unicode.Hangul: "ko",
	unicode.Thai: "th", unicode.Greek: "el", unicode.Hebrew: "he",
}

var commonWords = map[string][]string{
	"en": strings.Fields("the is and of to my i you what where how for it this have has not with was"),
	"fr": strings.Fields("le la les est et des du mon ma je vous où pour pas une que ce avec dans de"),
	"de": strings.Fields("der die das ist und mein meine ich sie wo wie für nicht ein eine mit was zu"),
	"es": strings.Fields("el la los las está y mi yo dónde cómo para por una que con qué es de en no"),
	"it": strings.Fields("il la gli è e mio mia io dove come per non una che con di sono ho"),
	"pt": strings.Fields("o os está e meu minha eu onde como para não uma que com de do da é"),
	"nl": strings.Fields("de het is en mijn ik waar hoe voor niet een met van wat dat"),
}

// sample is enough to tell, and bounds the work on a pasted book.
const sample = 2000

func languageOf(text string) []string {
	text = strings.ToLower(text[:min(len(text), sample)])
	votes := map[string]int{}
	for _, r := range text {
		for script, language := range scripts {
			if r > unicode.MaxLatin1 && unicode.Is(script, r) {
				votes[language]++
			}
		}
	}
	if votes["ja"] > 0 { // Japanese uses Han characters too
		votes["ja"], votes["zh"] = votes["ja"]+votes["zh"], 0
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		for language, words := range commonWords {
			if slices.Contains(words, word) {
				votes[language]++
			}
		}
	}
	var leaders []string
	most := 2 // one word proves nothing
	for language, count := range votes {
		if count > most {
			leaders, most = nil, count
		}
		if count == most {
			leaders = append(leaders, language)
		}
	}
	if len(leaders) > 1 {
		return nil
	}
	return leaders
}
