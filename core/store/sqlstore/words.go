package sqlstore

import (
	"context"

	"github.com/mcpd/mcpd/core/words"
)

// There are three ways to the rows that hold a query's words. If few do, the search starts from those.
// If many do, a page checks rows one by one in its order. Otherwise all that do are gathered.
const (
	// rareRows is how many rows may hold a query's terms for the search to start from them.
	rareRows = 1000
	// narrowingHolders and gatheringHolders are how many rows may hold a term for its list to be worth reading.
	narrowingHolders = 30_000
	gatheringHolders = 4_000_000
)

// termTable returns the table that has the terms of a selection's rows.
func (s *selection) termTable() *Table {
	if s.table == Logs {
		return Logs
	}
	return Passages
}

// selectWords keeps a selection to the rows that have a query's terms, if there is a query.
func (v *view) selectWords(ctx context.Context, s *selection, query *words.Query) error {
	if query == nil {
		return nil
	}
	s.terms = v.hashTerms(query.Terms())
	if len(s.terms) == 0 {
		s.add(never)
		return nil
	}
	s.inverted = true
	switch {
	case s.narrow:
	case v.Seeks():
		return v.narrowByIndex(ctx, s)
	case query.HasPhrase() && s.table != Logs:
		return v.narrowByScan(ctx, s)
	}
	return nil
}

// narrowByIndex starts from the candidates, if they are few. A planner cannot know how rare a quote is,
// and a wrong guess costs a scan.
func (v *view) narrowByIndex(ctx context.Context, s *selection) error {
	candidates, count, err := v.Candidates(ctx, v.querier, s.termTable(), v.project, narrowingHolders, allOf(s.terms))
	if err != nil || count > rareRows {
		return err
	}
	s.narrow = true
	s.isEmpty = count == 0
	if s.table == Logs {
		s.add(candidates)
		return nil
	}
	s.add(Build("trace = ANY(ARRAY(?))", v.selectFrom(Passages, "trace", candidates)))
	if len(s.terms) == 1 && s.table == Runs {
		s.terms = nil
	}
	return nil
}

// narrowByScan names the traces that hold the terms, if they are few, since phrases have a selection asked
// again and again.
func (v *view) narrowByScan(ctx context.Context, s *selection) error {
	query := Build("? LIMIT ?", v.tracesWith(s, always), int64(rareRows+1))
	traces, err := column[string](ctx, v, query)
	if err != nil || len(traces) > rareRows {
		return err
	}
	s.narrow = true
	s.isEmpty = len(traces) == 0
	s.add(v.ofTraces(traces...))
	if s.table == Runs {
		s.terms = nil
	}
	return nil
}

// gather prepares a selection for a query of all its rows.
func (v *view) gather(ctx context.Context, s *selection) error {
	if len(s.terms) == 0 || s.narrow || s.candidates.Text != "" {
		return nil
	}
	candidates, count, err := v.Candidates(ctx, v.querier, s.termTable(), v.project, gatheringHolders, allOf(s.terms))
	if err != nil || count == Uncounted {
		return err
	}
	if len(s.filters) > 0 {
		// The other filters may leave so few rows that checking each is quicker.
		enough := int64(count / 2)
		left, err := v.count(ctx, Build("? LIMIT ?", v.selectFrom(s.table, "1", s.filters...), enough))
		if err != nil || left < enough {
			return err
		}
	}
	s.candidates = candidates
	return nil
}

// meeting is Dialect.Meeting for a selection's terms, among some of the project's passages.
func (v *view) meeting(s *selection, among SQL) SQL {
	// Nearly all candidates hold the terms, so asking that first would save nothing.
	if v.Seeks() && (s.narrow || s.candidates.Text != "") {
		return v.Meeting(v.where(among), s.terms)
	}
	return v.Meeting(v.where(among, v.Holds(allOf(s.terms))), s.terms)
}

// tracesWith selects the trace of each of some passages in which a span has all of a selection's terms.
func (v *view) tracesWith(s *selection, among SQL) SQL {
	if len(s.terms) == 1 {
		return v.selectFrom(Passages, "trace", among, v.Holds(allOf(s.terms)))
	}
	return Build("SELECT trace FROM (?) AS meeting", v.meeting(s, among))
}

// conditions returns all that a selection asks for. A database that seeks looks for the words in each
// row's own passages, unless the candidates have been gathered and rowByRow is false.
func (v *view) conditions(s *selection, rowByRow bool) SQL {
	conditions := v.where(s.filters...)
	if len(s.terms) == 0 {
		return conditions
	}
	among := always
	isGathered := s.candidates.Text != "" && !rowByRow
	if isGathered {
		among = s.candidates
	}
	isExact := isGathered && len(s.terms) == 1
	correlated := v.Seeks() && !isGathered
	switch {
	case s.table == Logs && isExact:
		return and(conditions, among)
	case s.table == Logs:
		return and(conditions, among, v.Holds(allOf(s.terms)))
	case s.table == Runs && isExact:
		return and(conditions, Build("trace IN (? OFFSET 0)", v.selectFrom(Passages, "trace", among)))
	case s.table == Runs && correlated:
		among = Build("passages.trace = runs.trace")
	case correlated:
		among = Build("passages.trace = spans.trace AND passages.id = spans.passage")
	}
	if s.table == Spans {
		return and(conditions, v.SpanAmong(v.meeting(s, among)))
	}
	// OFFSET 0 keeps a planner from rearranging the subquery.
	holders := Build("? OFFSET 0", v.tracesWith(s, among))
	if correlated {
		return and(conditions, Build("EXISTS (?)", holders))
	}
	return and(conditions, Build("trace IN (?)", holders))
}
