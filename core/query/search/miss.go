package search

import (
	"context"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/core/query/match"
	"github.com/mcpd/mcpd/core/words"
)

// Explain finds what keeps a question from finding anything, or anything better than weak.
// No word is blamed where the filters are the cause.
func Explain[T any](ctx context.Context, source Source[T], q *Question) (miss *match.Miss, err error) {
	miss = &match.Miss{}
	project, isNarrowed := source.Widened(WholeProject)
	if isNarrowed {
		if miss.OtherFilters, err = finds(ctx, project, q); err != nil {
			return nil, err
		}
	}
	switch anyTime, hasWindow := source.Widened(AnyTime); {
	case miss.OtherFilters && hasWindow:
		miss.OutsideWindow, err = finds(ctx, anyTime, q)
	case miss.OtherFilters:
	case q.text != nil:
		miss.AbsentWords = q.text.AbsentWords()
	default:
		err = blameWords(ctx, source, project, q, miss)
	}
	return miss, err
}

func finds[T any](ctx context.Context, source Source[T], q *Question) (bool, error) {
	for _, way := range q.exact {
		if count, err := source.Count(ctx, way.query, 1); count > 0 || err != nil {
			return true, err
		}
	}
	if q.text == nil {
		return false, nil
	}
	best, err := rank(ctx, source, q, 1, nil)
	return len(best) > 0 && !best[0].isWeak(), err
}

// blameWords keeps the words that the closest step holds. In a complaint those are the quote's,
// where the small words around it would lead to any run at all.
func blameWords[T any](ctx context.Context, source, project Source[T], q *Question, miss *match.Miss) error {
	var present []string
	for _, typed := range typedWords(q.exact[0].query) {
		count, err := project.Count(ctx, queryOf(typed), 1)
		if err != nil {
			return err
		}
		if count > 0 {
			present = append(present, typed)
		} else {
			miss.AbsentWords = append(miss.AbsentWords, typed)
		}
	}
	closest, err := q.project.Like(core.Cut(strings.Join(present, " "), limits.LikeBytes))
	if err != nil {
		return err
	}
	best, err := rank(ctx, source, closest, 1, nil)
	if _, isNarrowed := source.Widened(WholeProject); err == nil && isNarrowed && len(best) == 0 {
		best, err = rank(ctx, project, closest, 1, nil)
	}
	if err != nil || len(best) == 0 {
		return err
	}
	_, in := closest.text.InSpans(best[0].Spans, q.project.indexLimit())
	var kept []string
	for _, typed := range present {
		if core.NewSearcher(queryOf(typed), q.project.indexLimit()).MatchesSpan(&best[0].Spans[in]) {
			kept = append(kept, typed)
		} else {
			miss.ApartWords = append(miss.ApartWords, typed)
		}
	}
	if kept == nil {
		return nil
	}
	count, err := source.Count(ctx, queryOf(kept...), 1)
	if count > 0 {
		miss.Suggestion = strings.Join(kept, " ")
	}
	return err
}

// typedWords takes a phrase apart, since some of it may be found.
func typedWords(query *words.Query) (all []string) {
	for _, word := range query.Words {
		for typed := range strings.FieldsSeq(words.WithoutMarkers(word.Typed)) {
			if words.Count(typed) > 0 && !slices.Contains(all, typed) {
				all = append(all, typed)
			}
		}
	}
	return all[:min(len(all), limits.QueryWords)]
}

func queryOf(typed ...string) *words.Query {
	query, _ := words.Parse(strings.Join(typed, " ")) // typedWords are never too many
	return query
}
