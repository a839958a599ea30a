package badgerstore

import (
	"context"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/rollup"
)

// runSearch is a search for the runs that a filter selects.
type runSearch struct {
	*search
	filter   *core.RunFilter
	searcher *core.Searcher
	isPhrase bool
	// needsRow says that only the row can tell whether the filter selects it.
	needsRow bool
}

func searchRuns(s *search, filter *core.RunFilter) *runSearch {
	r := &runSearch{search: s, filter: filter, searcher: s.requireWords(filter.Query)}
	r.isPhrase = filter.Query != nil && filter.Query.HasPhrase()
	s.within(colStart, colStart, filter.Window)
	for _, keys := range filter.Ranges {
		s.overlaps = append(s.overlaps, overlap{runColumn(keys.Sort), runColumn(keys.Sort), extent{keys.Low, keys.High}})
	}
	for _, c := range filter.Conditions {
		if c.Absent {
			r.needsRow = true
			continue
		}
		switch c.Key {
		case core.LabelName:
			acceptAny(s, c.Values, hashName, func(e *entry) uint64 { return e.name })
		case core.LabelKind:
			acceptAny(s, c.Values, func(kind string) uint8 { return ordinal(core.SpanKind(kind)) }, func(e *entry) uint8 { return e.kind })
		case core.LabelStatus:
			acceptAny(s, c.Values, func(status string) uint8 { return ordinal(core.Status(status)) }, func(e *entry) uint8 { return e.status })
		default:
			s.requireLabel(runLabelTerm, c)
		}
	}
	if filter.Scorer != "" {
		s.requireLabel(runLabelTerm, core.Where(core.LabelScorer, filter.Scorer))
		if below := filter.ScoreBelow; below != nil {
			s.overlaps = append(s.overlaps, overlap{colScore, colScore, extent{everyKey.low, core.FloatKey(*below) - 1}})
		}
	}
	if wanted := filter.HasFeedback; wanted != nil {
		s.accept(func(e *entry) bool { return *wanted == (e.streams>>feedbackStream&1 == 1) })
	}
	return r
}

func acceptAny[T comparable](s *search, values []string, convert func(string) T, field func(*entry) T) {
	wanted := make([]T, len(values))
	for i, value := range values {
		wanted[i] = convert(value)
	}
	s.accept(func(e *entry) bool { return slices.Contains(wanted, field(e)) })
}

// holdsQuery reports whether q is known to match without reading the run's text.
func (r *runSearch) holdsQuery(c candidate) bool {
	return r.searcher == nil || c.holdsWords && !r.isPhrase
}

// isCertain reports whether the filter is known to select the run without reading anything.
func (r *runSearch) isCertain(c candidate) bool {
	return r.holdsQuery(c) && (len(r.query.AnyOf) == 0 || c.flags&lostLabels == 0) &&
		!r.needsRow && r.filter.ScoreBelow == nil && r.filter.ScoreAbove == nil
}

// read returns the candidate's row, or nil if the filter does not select it after all.
func (r *runSearch) read(c candidate) (*core.Run, error) {
	h, err := r.head(c.number)
	if err != nil || !r.filter.Matches(h.run) {
		return nil, err
	}
	if r.holdsQuery(c) {
		return h.run, nil
	}
	list, err := r.spans(h)
	if err != nil {
		return nil, err
	}
	for i := range slices.Backward(list.spans) { // the last call has the most history
		matches := false
		err := list.visit(i, func(span *core.Span) { matches = r.searcher.MatchesSpan(span) })
		if err != nil || matches {
			return h.run, err
		}
	}
	return nil, nil
}

// Runs implements core.Reader.
func (s *Store) Runs(ctx context.Context, filter core.RunFilter, page core.Page) ([]core.Run, error) {
	return searching(ctx, s, filter.Project, spanStream, filter.TraceIDs, func(s *search) ([]core.Run, error) {
		runs, sorted := searchRuns(s, &filter), runColumn(page.Sort)
		filter.TraceIDs = nil // the search has applied them
		p := &pager[core.Run]{Page: page, position: (*core.Run).Position, read: func(c candidate, _ extent) ([]*core.Run, error) {
			run, err := runs.read(c)
			if run == nil || err != nil {
				return nil, err
			}
			return []*core.Run{run}, nil
		}}
		err := p.fill(s, overlap{sorted, sorted, everyKey}, nil)
		if err == nil && sorted != colStart && sorted != colRowAt && sorted != colSpansAt {
			s.accept(func(e *entry) bool { return e.keys[sorted] == core.NoKey })
			err = p.fillMissing(s)
		}
		return p.result(err)
	})
}

// Run implements core.Reader.
func (s *Store) Run(ctx context.Context, project string, id core.TraceID, detail core.Detail) (core.Run, []core.Span, error) {
	list, err := searching(ctx, s, project, spanStream, []core.TraceID{id}, func(s *search) (*spanList, error) {
		if len(s.only) == 0 || s.entry(s.only[0]).streams>>spanStream&1 == 0 {
			return nil, core.Errorf(core.ErrNotFound, "the project has no run %s", id)
		}
		h, err := s.head(s.only[0])
		if err != nil {
			return nil, err
		}
		list, err := s.spans(h)
		if err == nil && detail == core.Whole {
			list.text.share = &readShare{ctx: ctx}
			err = list.fillAll()
		}
		return list, err
	})
	if err != nil {
		return core.Run{}, nil, err
	}
	rollup.MarkBilled(list.spans)
	return *list.head.run, list.waterfall(), nil
}
