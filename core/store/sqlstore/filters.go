package sqlstore

import (
	"context"

	"github.com/mcpd/mcpd/core"
)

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

// exactRuns is selectRuns for a query of all its rows.
func (v *view) exactRuns(ctx context.Context, f *core.RunFilter) (*selection, error) {
	s, err := v.selectRuns(ctx, f)
	if err != nil {
		return nil, err
	}
	return s, v.settle(ctx, s, f.Query)
}

// exactSpans is selectSpans for a query of all its rows.
func (v *view) exactSpans(ctx context.Context, f *core.SpanFilter) (*selection, error) {
	s, err := v.selectSpans(ctx, f)
	if err != nil {
		return nil, err
	}
	return s, v.settle(ctx, s, f.Query)
}

// selected is a query for some columns of all that a selection holds.
func (v *view) selected(s *selection, columns string, conditions ...SQL) SQL {
	return Build("SELECT "+columns+" FROM ?", v.From(s.table, and(append(conditions, v.conditions(s, false))...)))
}

// keepToRuns narrows a selection to the rows of the runs that a filter selects, if there is one.
func (v *view) keepToRuns(ctx context.Context, s *selection, f *core.RunFilter) error {
	if f == nil {
		return nil
	}
	runs, err := v.exactRuns(ctx, f)
	if err == nil {
		s.add(Build("trace IN (?)", v.selected(runs, "trace")))
	}
	return err
}

func (v *view) selectSpans(ctx context.Context, f *core.SpanFilter) (*selection, error) {
	s := newSelection(Spans, f.Window, f.Ranges)
	if !f.SpanID.IsZero() {
		s.equal("id", spanKey(f.SpanID))
	}
	if err := v.keepToRuns(ctx, s, f.Runs); err != nil {
		return nil, err
	}
	return s, v.selectSteps(ctx, s, f.TraceIDs, f.Conditions, f.Query)
}

func selectTarget(table *Table, t core.Target) *selection {
	s := newSelection(table, t.Window, nil)
	if !t.TraceID.IsZero() {
		s.equal("trace", traceKey(t.TraceID))
	}
	if !t.SpanID.IsZero() {
		s.equal("span", spanKey(t.SpanID))
	}
	s.narrow = !t.TraceID.IsZero() || !t.SpanID.IsZero()
	return s
}

func (v *view) selectLogs(ctx context.Context, f *core.LogFilter) (*selection, error) {
	s := selectTarget(Logs, f.Target)
	s.add(Build("severity >= ?", int64(f.Level.Rank())))
	return s, v.selectWords(ctx, s, f.Query)
}

func (v *view) selectScores(ctx context.Context, f *core.ScoreFilter) (*selection, error) {
	s := selectTarget(Scores, f.Target)
	s.equal("scorer_id", f.ScorerID)
	s.equal("source", string(f.Source))
	if f.ExperimentIDs != nil {
		named := v.OneOf("experiment_id", f.ExperimentIDs)
		ofRuns := v.selectFrom(Runs, "trace", v.meets(core.Where(core.LabelExperiment, f.ExperimentIDs...)))
		s.add(or(named, Build("experiment_id = ? AND trace IN (?)", "", ofRuns)))
	}
	s.compare("amount >= ?", f.MinValue)
	s.compare("amount <= ?", f.MaxValue)
	return s, v.keepToRuns(ctx, s, f.Runs)
}

func selectFeedback(f *core.FeedbackFilter) *selection {
	s := selectTarget(Feedback, f.Target)
	s.equal("kind", string(f.Kind))
	s.equal("author_kind", f.AuthorKind)
	return s
}
