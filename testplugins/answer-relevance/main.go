// Command answer-relevance scores how much of a question's vocabulary its answer takes up.
//
// It counts words, and no model reads anything. So it finds the answer that is about something else
// or is boilerplate, and it is wrong about one that is right in other words ("Yes, on Friday") or
// that repeats the question without answering it. Every score says which words it counted.
package main

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

func init() {
	sdk.Register(sdk.Plugin{Version: "1.0.0", Scorers: []sdk.Scorer{{
		ID: "answer_relevance",
		Description: "The share of the question's content words that the answer uses. " +
			"Word overlap, tuned for English: not a model's judgement.",
		Reads: sdk.Reads{sdk.Question, sdk.Answer},
		Score: score,
	}}})
}

func main() {}

func score(run *sdk.Run, _ []byte) sdk.Score {
	asked := contentWords(run.Question)
	if len(asked) == 0 {
		return sdk.Skip("the run has no question with content words")
	}
	if strings.TrimSpace(run.Answer) == "" {
		return sdk.Skip("the run has no answer")
	}
	answered := contentWords(run.Answer)
	var missing []string
	for stem, word := range asked {
		if answered[stem] == "" {
			missing = append(missing, word)
		}
	}
	used := len(asked) - len(missing)
	reason := "By word overlap: the answer uses " + strconv.Itoa(used) + " of the question's " +
		strconv.Itoa(len(asked)) + " content words."
	if slices.Sort(missing); len(missing) > 0 {
		reason += " It lacks: " + strings.Join(missing[:min(len(missing), 8)], ", ") + "."
	}
	return sdk.Score{Value: float64(used) / float64(len(asked)), Reason: reason}
}

var commonWords = strings.Fields(`about after again all also and any are been before but can could did does don
	for from get had has have hello her him his how into its just may more much not now our out please redacted
	she should some still than thank thanks
	that the their them then there these they this those was were what when where which who why will with would you your`)

// contentWords maps each stem to a word of the text that has it. Scripts that are written without
// spaces have no words to count here, and are left out.
func contentWords(text string) map[string]string {
	words := map[string]string{}
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool {
		return !unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Digit)
	}) {
		if len(word) > 2 && !slices.Contains(commonWords, word) {
			words[stem(word)] = word
		}
	}
	return words
}

// stem makes "charge", "charges", "charged" and "charging" equal.
func stem(word string) string {
	for _, ending := range []string{"s", "ing", "ed", "e"} {
		if rest := strings.TrimSuffix(word, ending); len(rest) > 2 {
			word = rest
		}
	}
	return word
}
