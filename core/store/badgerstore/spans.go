package badgerstore

import (
	"context"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/rollup"
)

// spanColumns has the columns between which a partition's spans have their keys in each sort.
var spanColumns = map[core.Sort][2]column{
	core.SortTime:     {colStart, colLastStart},
	core.SortDuration: {colShortestSpan, colDuration},
	core.SortCost:     {colCheapestSpan, colDearestSpan},
	core.SortArrival:  {colFirstArrival, colSpansAt},
}

func spanOverlap(sort core.Sort, keys extent) overlap {
	ends, known := spanColumns[sort]
	if !known {
		ends = spanColumns[core.SortTime]
	}
	return overlap{ends[0], ends[1], keys}
}

// spanSearch is a search for the spans that a filter selects.
type spanSearch struct {
	*search
	filter   core.SpanFilter
	searcher *core.Searcher
}

func searchSpans(s *search, filter core.SpanFilter) *spanSearch {
	s.within(colStart, colLastStart, filter.Window)
	for _, keys := range filter.Ranges {
		s.overlaps = append(s.overlaps, spanOverlap(keys.Sort, extent{keys.Low, keys.High}))
	}
	for _, c := range filter.Conditions {
		if isIndexed(core.Label{Key: c.Key}) {
			s.requireLabel(runLabelTerm, c)
		} else {
			s.requireLabel(spanLabelTerm, c)
		}
	}
	filter.TraceIDs = nil // the search has applied them
	return &spanSearch{search: s, filter: filter, searcher: s.requireWords(filter.Query)}
}

// withinRunsOf applies a filter's Runs, to no more runs than have a span in its window.
func (s *search) withinRunsOf(filter *core.SpanFilter) error {
	if filter.Runs != nil {
		s.within(colStart, colLastStart, filter.Window)
	}
	return s.withinRuns(filter.Runs)
}

// read puts a partition's spans in list, and returns the places of those that the filter and wanted select.
func (s *spanSearch) read(c candidate, list *spanList, wanted func(*core.Span) bool) ([]int, error) {
	h, err := s.headStart(c.number)
	if err != nil {
		return nil, err
	}
	if err := s.readSpans(list, h); err != nil {
		return nil, err
	}
	var places []int
	for i := range list.spans {
		span := &list.spans[i]
		if !wanted(span) || !s.filter.Matches(span) {
			continue
		}
		matches := s.searcher == nil
		if !matches {
			if err := list.visit(i, func(span *core.Span) { matches = s.searcher.MatchesSpan(span) }); err != nil {
				return nil, err
			}
		}
		if matches {
			places = append(places, i)
		}
	}
	return places, nil
}

// listedSpan is a span that may end up on the page, and is completed only if it does.
type listedSpan struct {
	list  *spanList
	place int
}

func (l *listedSpan) position(sort core.Sort) core.Position {
	return l.list.spans[l.place].Position(sort)
}

// Spans implements core.Reader.
func (s *Store) Spans(
	ctx context.Context, filter core.SpanFilter, page core.Page, detail core.Detail,
) ([]core.Span, error) {
	return searching(ctx, s, filter.Project, spanStream, filter.TraceIDs, func(s *search) ([]core.Span, error) {
		if err := s.withinRunsOf(&filter); err != nil {
			return nil, err
		}
		spans := searchSpans(s, filter)
		p := &pager[listedSpan]{Page: page, position: (*listedSpan).position}
		p.read = func(c candidate, keys extent) ([]*listedSpan, error) {
			list := new(spanList)
			places, err := spans.read(c, list, func(span *core.Span) bool {
				key := span.Key(page.Sort)
				return keys.holds(key) && p.mayTake(key)
			})
			rows := make([]*listedSpan, len(places))
			for i, place := range places {
				rows[i] = &listedSpan{list, place}
			}
			return rows, err
		}
		listed, err := p.result(spans.fill(p))
		if err != nil {
			return nil, err
		}
		return complete(ctx, listed, detail)
	})
}

func (s *spanSearch) fill(p *pager[listedSpan]) error {
	if err := s.fillKeyed(p); err != nil {
		return err
	}
	if p.Sort == core.SortDuration {
		s.accept(func(e entry) bool { return e.has(hasOpenSpan) })
	} else if p.Sort != core.SortCost {
		return nil
	}
	return p.fillMissing(s.search)
}

// fillKeyed goes through durations band by band when it can, since a run's own duration says little
// of how long one of its tools took.
func (s *spanSearch) fillKeyed(p *pager[listedSpan]) error {
	timed, isTimed := s.timedCondition()
	if p.Sort != core.SortDuration || !isTimed || s.among != nil && s.among.count() <= fewRuns {
		return p.fill(s.search, spanOverlap(p.Sort, everyKey), nil)
	}
	bands := durationBand(everyKey.high) + 1
	for i := 0; i < bands && !p.isFull(); i++ {
		band := inOrder(i, bands, !p.Ascending)
		terms := labelTerms(durationTerm, timed, byte(band))
		if err := p.fill(s.search, spanOverlap(p.Sort, bandExtent(band)), terms); err != nil {
			return err
		}
	}
	return nil
}

func (s *spanSearch) timedCondition() (core.Condition, bool) {
	for _, key := range timedKeys {
		if i := slices.IndexFunc(s.filter.Conditions, func(c core.Condition) bool { return c.Key == key }); i >= 0 {
			return s.filter.Conditions[i], len(s.filter.Conditions[i].Values) > 0
		}
	}
	return core.Condition{}, false
}

func complete(ctx context.Context, listed []listedSpan, detail core.Detail) ([]core.Span, error) {
	spans := make([]core.Span, 0, len(listed))
	billed := map[*spanList]bool{}
	share := &readShare{ctx: ctx}
	for _, l := range listed {
		l.list.text.share = share
		span := &l.list.spans[l.place]
		if !billed[l.list] {
			billed[l.list] = true
			rollup.MarkBilled(l.list.spans)
		}
		if detail == core.Outline {
			span.Strip()
		} else if err := l.list.fill(l.place); err != nil {
			return nil, err
		}
		spans = append(spans, *span)
	}
	return spans, nil
}
