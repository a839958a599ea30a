package match

import (
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core/words"
)

// Miss says why a search found nothing.
type Miss struct {
	AbsentWords   []string `json:"absent_words" doc:"The words that find nothing even alone."`
	ApartWords    []string `json:"apart_words" doc:"The words that are found, but never in one step with the rest."`
	Suggestion    string   `json:"suggestion,omitzero" doc:"q without those words. It finds something."`
	OutsideWindow bool     `json:"outside_window" doc:"The search finds something without from and to."`
	OtherFilters  bool     `json:"other_filters" doc:"The search finds something once every other filter is dropped."`
}

// Reach is how many of a search's filters a Probe applies.
type Reach int

// Reaches, from the narrowest.
const (
	AsAsked Reach = iota
	AnyTime
	WholeProject
)

// Probe reports whether anything matches. A nil query is no words at all.
type Probe func(query *words.Query, reach Reach) (bool, error)

// Finding the one word that is apart costs a search of them all for each of them.
const mostWordsToLeaveOneOut = 64

// Explain finds what keeps a query from matching.
func Explain(query *words.Query, probe Probe) (*Miss, error) {
	e := explainer{probe: probe}
	miss := &Miss{}
	if len(query.Words) == 0 {
		return miss, nil
	}
	var typed []string
	for _, word := range query.Words {
		typed = append(typed, word.Typed)
	}
	typed = slices.Compact(typed)
	miss.OtherFilters = e.finds(typed, WholeProject)
	miss.OutsideWindow = miss.OtherFilters && e.finds(typed, AnyTime)
	// Where the filters alone leave nothing, they would make every word look guilty.
	reach := AsAsked
	if !e.finds(nil, AsAsked) {
		reach = WholeProject
	}
	var present []string
	for _, word := range typed {
		if e.finds([]string{word}, reach) {
			present = append(present, word)
		} else {
			miss.AbsentWords = append(miss.AbsentWords, word)
		}
	}
	if len(present) == 0 {
		return miss, e.err
	}
	kept := e.together(typed, present, reach)
	miss.ApartWords = without(present, kept)
	if reach == AsAsked {
		miss.Suggestion = strings.Join(kept, " ")
	}
	return miss, e.err
}

// explainer keeps the first error, after which it finds nothing.
type explainer struct {
	probe Probe
	err   error
}

func (e *explainer) finds(typed []string, reach Reach) (found bool) {
	if e.err != nil {
		return false
	}
	query, _ := words.Parse(strings.Join(typed, " ")) // some of a query's words are never too many
	found, e.err = e.probe(query, reach)
	return found
}

func without(typed, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(typed), func(word string) bool { return slices.Contains(unwanted, word) })
}

// together returns present words that one step holds: all, else all but one, else the longest
// stretch and whichever others are found with it.
func (e *explainer) together(typed, present []string, reach Reach) []string {
	if e.finds(present, reach) {
		return present
	}
	for i := len(present) - 1; i >= 0 && len(present) <= mostWordsToLeaveOneOut; i-- {
		if rest := without(present, present[i:i+1]); e.finds(rest, reach) {
			return rest
		}
	}
	kept := slices.Clone(e.longestStretch(typed, present, reach))
	for _, word := range without(present, kept) {
		if e.finds(append(kept, word), reach) {
			kept = append(kept, word)
		}
	}
	return without(present, without(present, kept))
}

// longestStretch returns the neighbours that one step holds and that have the most letters. In a
// complaint that is the quote, where the small words around it would lead to any run at all.
func (e *explainer) longestStretch(typed, present []string, reach Reach) (longest []string) {
	start := 0
	for end, word := range typed {
		if !slices.Contains(present, word) {
			start = end + 1
		}
		for ; letters(typed[start:end+1]) > letters(longest); start++ {
			if stretch := typed[start : end+1]; e.finds(stretch, reach) {
				longest = stretch
				break
			}
		}
	}
	return longest
}

// letters counts bytes, so that one ideograph weighs as much as a few Latin letters.
func letters(typed []string) (count int) {
	for _, word := range typed {
		count += len(word)
	}
	return count
}
