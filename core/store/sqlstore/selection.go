package sqlstore

import (
	"context"
	"slices"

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
	// isEmpty says that it is known to hold no row.
	isEmpty bool
	// terms must all be in one span, or in one log.
	terms []Term
	// candidates is the rows that may hold the terms, once gather has found them.
	candidates SQL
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

// runColumn returns the column of Runs that has the only value of a label's key, if there is one.
func runColumn(key string) (string, bool) {
	switch key {
	case core.LabelRootService:
		return core.LabelService, true
	case core.LabelService:
		return "", false
	case core.LabelName, core.LabelStatus, core.LabelKind:
		return key, true
	}
	return key, slices.Contains(core.CorrelationKeys[:], key)
}

func (v *view) meets(c core.Condition) SQL {
	if column, hasColumn := runColumn(c.Key); c.Absent && hasColumn {
		return Build(column+" = ?", "")
	}
	if c.Absent {
		return Build("? = 0", v.IndexOf("label_keys", c.Key))
	}
	if len(c.Values) == 0 {
		return never
	}
	hashes := make(Hashes, len(c.Values))
	for i, value := range c.Values {
		hashes[i] = labelHash(v.project, core.Label{Key: c.Key, Value: value})
	}
	return v.HasAny("labels", hashes)
}

// selectSteps applies what run and span filters have in common.
func (v *view) selectSteps(
	ctx context.Context, s *selection, ids []core.TraceID, conditions []core.Condition, query *words.Query,
) error {
	for _, c := range conditions {
		s.add(v.meets(c))
		s.inverted = true
	}
	if ids != nil {
		traces := make([]string, len(ids))
		for i, id := range ids {
			traces[i] = traceKey(id)
		}
		s.add(v.ofTraces(traces...))
		s.narrow = true
	}
	return v.selectWords(ctx, s, query)
}
