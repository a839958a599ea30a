package sqlstore

import (
	"context"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/words"
)

// The index knows which spans hold a word's terms, but not whether they stand next to each other,
// as those of INV-40122 must. For such a query the candidates' own text is read.

func hasPhrase(query *words.Query) bool { return query != nil && query.HasPhrase() }

// tracesChecked bounds the runs whose text is in memory at once.
const tracesChecked = 100

// keepMatching completes spans and returns those that match.
func (v *view) keepMatching(ctx context.Context, searcher *core.Searcher, spans []storedSpan) ([]storedSpan, error) {
	if err := v.complete(ctx, spans); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(spans, func(s storedSpan) bool { return !searcher.MatchesSpan(s.Span) }), nil
}

// matchingSpans calls visit with each span of the traces that matches a query.
func (v *view) matchingSpans(ctx context.Context, query *words.Query, traces []string, visit func(Key)) error {
	searcher := core.NewSearcher(query, v.indexLimit)
	terms := v.hashTerms(query.Terms())
	for some := range slices.Chunk(traces, tracesChecked) {
		s := &selection{table: Spans, filters: []SQL{v.ofTraces(some...)}, narrow: true, terms: terms}
		from := v.From(Spans, v.conditions(s, true))
		candidates, err := v.storedSpans(ctx, Build("SELECT "+v.spanColumns(core.Whole)+" FROM ?", from))
		if err != nil {
			return err
		}
		if candidates, err = v.keepMatching(ctx, searcher, candidates); err != nil {
			return err
		}
		for i := range candidates {
			visit(Key{traceKey(candidates[i].TraceID), spanKey(candidates[i].SpanID)})
		}
	}
	return nil
}

func (v *view) keepMatchingRuns(ctx context.Context, query *words.Query, runs []core.Run) ([]core.Run, error) {
	traces := make([]string, len(runs))
	for i := range runs {
		traces[i] = traceKey(runs[i].TraceID)
	}
	matched := map[string]bool{}
	err := v.matchingSpans(ctx, query, traces, func(span Key) { matched[span.Trace] = true })
	return slices.DeleteFunc(runs, func(r core.Run) bool { return !matched[traceKey(r.TraceID)] }), err
}

// settle makes a selection exact, and ready for a query of all its rows.
func (v *view) settle(ctx context.Context, s *selection, query *words.Query) error {
	if err := v.gather(ctx, s); err != nil || !hasPhrase(query) {
		return err
	}
	find := v.stepsWithPhrases
	if s.table == Logs {
		find = v.logsWithPhrases
	}
	matched, err := find(ctx, s, query)
	s.terms = nil
	s.add(v.withKeys(matched))
	return err
}

// stepsWithPhrases names the runs or spans of a selection that match.
func (v *view) stepsWithPhrases(ctx context.Context, s *selection, query *words.Query) (matched []Key, err error) {
	traces, err := column[string](ctx, v, v.selected(s, "DISTINCT trace"))
	if err != nil {
		return nil, err
	}
	seen := map[Key]bool{}
	err = v.matchingSpans(ctx, query, traces, func(key Key) {
		if s.table == Runs {
			key.ID = ""
		}
		if !seen[key] {
			seen[key] = true
			matched = append(matched, key)
		}
	})
	return matched, err
}

func (v *view) logsWithPhrases(ctx context.Context, s *selection, query *words.Query) (matched []Key, err error) {
	searcher := core.NewSearcher(query, v.indexLimit)
	err = v.scanRecords(ctx, Logs, v.selected(s, v.recordColumns(Logs)), func(log *storedRecord) {
		if searcher.MatchesLog(log.Record.(*core.LogRecord)) {
			matched = append(matched, log.key.Key)
		}
	})
	return matched, err
}
