package sqlstore

import (
	"context"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/words"
)

// selection is a filter as SQL. With a phrase in the query it selects candidates: see phrases.go.
type selection struct {
	table   *Table
	filters []SQL
	// bounds holds the filters on sort keys again, by sort.
	bounds map[core.Sort][]SQL
	// inverted says that a filter goes through an inverted index, which gives rows in no order.
	inverted bool
	// narrow says that the filters name the few traces or the one span to look at.
	narrow bool
	// terms must all be in one span.
	terms Hashes
}

func newSelection(table *Table, window core.Window, ranges []core.Range) *selection {
	s := &selection{table: table, bounds: map[core.Sort][]SQL{}}
	if window.From != 0 {
		s.bound(core.SortTime, Build("start_time >= ?", int64(window.From)))
	}
	if window.To != 0 {
		s.bound(core.SortTime, Build("start_time < ?", int64(window.To)))
	}
	for _, r := range ranges {
		sort := table.sortOf(r.Sort)
		s.bound(sort, Build(string(sort)+" BETWEEN ? AND ?", max(r.Low, core.NoKey+1), r.High))
	}
	return s
}

// sortOf is the only way from a caller's sort to a column's name.
func (t *Table) sortOf(sort core.Sort) core.Sort {
	for _, own := range t.Sorts {
		if own == sort {
			return own
		}
	}
	return core.SortTime
}

func (s *selection) add(filter SQL) { s.filters = append(s.filters, filter) }

func (s *selection) bound(sort core.Sort, filter SQL) {
	s.add(filter)
	s.bounds[sort] = append(s.bounds[sort], filter)
}

// equal filters on a column unless the value is empty.
func (s *selection) equal(column, value string) {
	if value != "" {
		s.add(Build(column+" = ?", value))
	}
}

func (s *selection) compare(comparison string, value *float64) {
	if value != nil {
		s.add(Build(comparison, *value))
	}
}

func (v *view) meets(c core.Condition) SQL {
	if len(c.Values) == 0 {
		return never
	}
	hashes := make(Hashes, len(c.Values))
	for i, value := range c.Values {
		hashes[i] = labelHash(v.project, core.Label{Key: c.Key, Value: value})
	}
	return v.HasAny("labels", hashes)
}

// rareTraces is how many runs may hold a query's terms for the search to start from them.
const rareTraces = 1000

// selectSteps applies what run and span filters have in common.
func (v *view) selectSteps(ctx context.Context, s *selection, ids []core.TraceID, conditions []core.Condition, query *words.Query) error {
	for _, c := range conditions {
		s.add(v.meets(c))
		s.inverted = true
	}
	if ids != nil {
		traces := make([]string, len(ids))
		for i, id := range ids {
			traces[i] = id.String()
		}
		s.add(v.ofTraces(traces...))
		s.narrow = true
	}
	if query == nil {
		return nil
	}
	if s.terms = v.termsOf(query); len(s.terms) == 0 {
		s.add(never)
		return nil
	}
	if s.inverted = true; s.narrow {
		return nil
	}
	// A planner cannot know how rare a quote is, and a wrong guess costs a scan. The index knows.
	traces, err := column[string](ctx, v, Build("SELECT trace FROM ? LIMIT ?", v.From(Passages, v.allPassagesWith(s.terms)), int64(rareTraces+1)))
	if s.narrow = len(traces) <= rareTraces; s.narrow {
		s.add(v.ofTraces(traces...))
	}
	return err
}

// allPassagesWith leaves a database that seeks no other way than the inverted index. Terms are
// hashed with their project, and what joins the passages checks it.
func (v *view) allPassagesWith(terms Hashes) SQL {
	if v.Seeks() {
		return v.HasAll("terms", terms)
	}
	return v.where(v.HasAll("terms", terms))
}

// conditions returns all that a selection asks for. With rowByRow, the words are looked for in each
// row's own passages, which suits few rows; otherwise the index gives all passages that have them.
func (v *view) conditions(s *selection, rowByRow bool) SQL {
	conditions := v.where(s.filters...)
	if len(s.terms) == 0 {
		return conditions
	}
	passages, mask := v.allPassagesWith(s.terms), v.SpansWith(s.terms)
	correlated := v.Seeks() && (rowByRow || s.narrow)
	if correlated {
		passages = v.where(Build("passages.trace = "+s.table.Name+".trace"), passages)
	}
	if s.table == Spans {
		return and(conditions, v.SpanAmong(passages, mask))
	}
	if len(s.terms) > 1 {
		passages = and(passages, Build("? <> 0", mask))
	}
	// OFFSET 0 keeps a planner from rearranging the subquery.
	if correlated {
		return and(conditions, Build("EXISTS (SELECT 1 FROM ? OFFSET 0)", v.From(Passages, passages)))
	}
	return and(conditions, Build("trace IN (SELECT trace FROM ? OFFSET 0)", v.From(Passages, passages)))
}

func (v *view) selectRuns(ctx context.Context, f *core.RunFilter) (*selection, error) {
	s := newSelection(Runs, f.Window, f.Ranges)
	if f.Scorer != "" {
		s.add(v.meets(core.Where(core.LabelScorer, f.Scorer)))
		s.inverted = true
		place := v.IndexOf("scorers", f.Scorer)
		if f.ScoreBelow != nil {
			s.add(Build("lowest[?] < ?", place, *f.ScoreBelow))
		}
		if f.ScoreAbove != nil {
			s.add(Build("highest[?] > ?", place, *f.ScoreAbove))
		}
	}
	if f.HasFeedback != nil {
		s.add(Build("has_feedback = ?", bit(*f.HasFeedback)))
	}
	return s, v.selectSteps(ctx, s, f.TraceIDs, f.Conditions, f.Query)
}

func (v *view) selectSpans(ctx context.Context, f *core.SpanFilter) (*selection, error) {
	s := newSelection(Spans, f.Window, f.Ranges)
	if !f.SpanID.IsZero() {
		s.equal("id", f.SpanID.String())
	}
	return s, v.selectSteps(ctx, s, f.TraceIDs, f.Conditions, f.Query)
}

func selectTarget(table *Table, t core.Target) *selection {
	s := newSelection(table, t.Window, nil)
	if !t.TraceID.IsZero() {
		s.equal("trace", t.TraceID.String())
	}
	if !t.SpanID.IsZero() {
		s.equal("span", t.SpanID.String())
	}
	s.narrow = !t.TraceID.IsZero() || !t.SpanID.IsZero()
	return s
}

func (v *view) selectLogs(f *core.LogFilter) *selection {
	s := selectTarget(Logs, f.Target)
	s.add(Build("severity >= ?", int64(f.Level.Rank())))
	switch {
	case f.Query == nil:
	case len(f.Query.Words) == 0:
		s.add(never)
	default:
		s.add(v.HasAll("terms", v.termsOf(f.Query)))
		s.inverted = true
	}
	return s
}

func (v *view) selectScores(f *core.ScoreFilter) *selection {
	s := selectTarget(Scores, f.Target)
	s.equal("scorer_id", f.ScorerID)
	s.equal("source", string(f.Source))
	if f.ExperimentIDs != nil {
		s.add(v.OneOf("experiment_id", f.ExperimentIDs))
	}
	s.compare("amount >= ?", f.MinValue)
	s.compare("amount <= ?", f.MaxValue)
	return s
}

func selectFeedback(f *core.FeedbackFilter) *selection {
	s := selectTarget(Feedback, f.Target)
	s.equal("kind", string(f.Kind))
	s.equal("author_kind", f.AuthorKind)
	return s
}
