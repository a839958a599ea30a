package badgerstore

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/rollup"
	"github.com/mcpd/mcpd/index"
)

// runSearch is a search for the runs that a filter selects.
type runSearch struct {
	*search
	filter   core.RunFilter
	searcher *core.Searcher
	isPhrase bool
	// scores is room for a run's lines.
	scores []line
}

// searchRuns narrows a search that has been given the filter's project and trace ids.
func searchRuns(s *search, filter core.RunFilter) *runSearch {
	filter.TraceIDs = nil
	r := &runSearch{search: s, filter: filter, searcher: s.requireWords(filter.Query)}
	r.isPhrase = filter.Query != nil && filter.Query.HasPhrase()
	s.within(colStart, colStart, filter.Window)
	for _, keys := range filter.Ranges {
		s.between(runColumn(keys.Sort), keys.Low, keys.High)
	}
	for _, c := range filter.Conditions {
		s.requireOfRun(c)
	}
	if filter.Scorer != "" {
		s.requireLabel(runLabelTerm, core.Where(core.LabelScorer, filter.Scorer))
		if below := filter.ScoreBelow; below != nil {
			s.between(colScore, everyKey.low, core.FloatKey(*below)-1)
		}
		if r.boundsScores() {
			s.accept(r.mayMeetScoreBounds)
		}
	}
	if wanted := filter.HasFeedback; wanted != nil {
		s.accept(func(e entry) bool { return *wanted == e.holds(feedbackStream) })
	}
	return r
}

func (s *search) requireOfRun(c core.Condition) {
	switch {
	case c.Absent:
		s.absent = append(s.absent, c.Key)
	case c.Key == core.LabelName:
		s.acceptAny(colName, c.Values, hashName)
	case c.Key == core.LabelKind:
		s.acceptAny(colKind, c.Values, func(kind string) int64 { return ordinal(core.SpanKind(kind)) })
	case c.Key == core.LabelStatus:
		s.acceptAny(colStatus, c.Values, func(status string) int64 { return ordinal(core.Status(status)) })
	default:
		s.requireLabel(runLabelTerm, c)
	}
}

func (s *search) acceptAny(c column, values []string, keyOf func(string) int64) {
	wanted := make([]int64, len(values))
	for i, value := range values {
		wanted[i] = keyOf(value)
	}
	if c < boundedColumns && len(wanted) == 1 {
		s.between(c, wanted[0], wanted[0])
		return
	}
	s.accept(func(e entry) bool { return slices.Contains(wanted, e.key(c)) })
}

func (r *runSearch) boundsScores() bool {
	return r.filter.Scorer != "" && (r.filter.ScoreBelow != nil || r.filter.ScoreAbove != nil)
}

// mayMeetScoreBounds is exact for a run whose lines the catalog has.
func (r *runSearch) mayMeetScoreBounds(e entry) bool {
	below, above := r.filter.ScoreBelow, r.filter.ScoreAbove
	isBelow, isAbove := below == nil, above == nil
	r.scores = e.appendLines(r.scores[:0], scoreLines)
	for i := range r.scores {
		if scorer, _ := cutText(r.scores[i].names); scorer == r.filter.Scorer {
			value := floatOf(r.scores[i].numbers[lineAmount])
			isBelow = isBelow || value < *below
			isAbove = isAbove || value > *above
		}
	}
	return isBelow && isAbove || e.key(colHasLines) == 0
}

// holdsQuery reports whether q is known to match without reading the run's text.
func (r *runSearch) holdsQuery(c candidate) bool {
	return r.searcher == nil || c.holdsWords && !r.isPhrase
}

// isCertain reports whether the filter is known to select the run without reading anything.
func (r *runSearch) isCertain(c candidate) bool {
	return r.holdsQuery(c) && (len(r.query.AnyOf) == 0 || !c.has(lostLabels)) &&
		(!r.boundsScores() || c.key(colHasLines) == 1) && !slices.Contains(r.absent, core.LabelSubject)
}

// selects reports whether the filter selects a candidate, and reads it only if it must.
func (r *runSearch) selects(c candidate) (bool, error) {
	if r.isCertain(c) {
		return true, nil
	}
	run, err := r.read(c)
	return run != nil, err
}

// selection returns exactly the runs that the filter selects.
func (r *runSearch) selection() (selection, error) {
	selected, doubtful := r.newSelection(), r.newSelection()
	err := r.walkGroups(false, everywhere, func(g chosenGroup) error {
		plain := r.plainlySelected(g)
		selected.addGroup(g, plain)
		doubtful.addGroup(g, g.chosen&^plain)
		return nil
	})
	if err != nil {
		return selected, err
	}
	r.among = doubtful
	return selected, r.each(func(c candidate) error {
		isSelected, err := r.selects(c)
		if isSelected {
			selected.add(c.number)
		}
		return err
	})
}

// plainlySelected is isCertain for the usual runs of a whole group at once. It may leave out any.
func (r *runSearch) plainlySelected(g chosenGroup) uint64 {
	switch {
	case r.isPhrase || r.boundsScores() || slices.Contains(r.absent, core.LabelSubject):
		return 0
	case r.query.IsEmpty():
		return g.chosen
	}
	plain, sh := g.chosen&g.certain, r.shards[g.shard]
	for left := plain; left != 0; left &= left - 1 {
		if bit := bits.TrailingZeros64(left); sh.entry(g.group*index.GroupSize + bit).has(lostWords | lostLabels) {
			plain &^= 1 << bit
		}
	}
	return plain
}

// selectRuns returns those of the search's runs that a filter selects. Its trace ids have been applied.
func (s *search) selectRuns(filter core.RunFilter) (selection, error) {
	parts, err := sideBySide(s.divided(), func(part *search) (selection, error) {
		return searchRuns(part, filter).selection()
	})
	selected := parts[0]
	for _, part := range parts[1:] {
		for shard, places := range part {
			selected[shard] = cmp.Or(selected[shard], places)
		}
	}
	return selected, err
}

// withinRuns narrows the search to the runs that a filter selects, unless that is nil.
func (s *search) withinRuns(filter *core.RunFilter) (err error) {
	if filter == nil {
		return nil
	}
	runs := s.newSearch(s.ctx, s.project, spanStream)
	runs.among, runs.overlaps = s.among, slices.Clip(s.overlaps)
	if ids := filter.TraceIDs; ids != nil {
		runs.accept(func(e entry) bool { return slices.Contains(ids, e.trace()) })
	}
	s.among, err = runs.selectRuns(*filter)
	return err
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
		runs, sorted := searchRuns(s, filter), runColumn(page.Sort)
		p := &pager[core.Run]{Page: page, position: (*core.Run).Position}
		p.read = func(c candidate, _ extent) ([]*core.Run, error) {
			run, err := runs.read(c)
			if run == nil || err != nil {
				return nil, err
			}
			return []*core.Run{run}, nil
		}
		err := p.fill(s, overlap{sorted, sorted, everyKey}, nil)
		if err == nil && sorted != colStart && sorted != colRowAt && sorted != colSpansAt {
			s.accept(func(e entry) bool { return e.key(sorted) == core.NoKey })
			err = p.fillMissing(s)
		}
		return p.result(err)
	})
}

// Run implements core.Reader.
func (s *Store) Run(
	ctx context.Context, project string, id core.TraceID, detail core.Detail,
) (core.Run, []core.Span, error) {
	list, err := searching(ctx, s, project, spanStream, []core.TraceID{id}, func(s *search) (*spanList, error) {
		number, found := s.among.first()
		if !found || !s.entry(number).holds(spanStream) {
			return nil, core.Errorf(core.ErrNotFound, "the project has no run %s", id)
		}
		h, err := s.head(number)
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
