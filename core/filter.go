package core

import (
	"slices"

	"github.com/mcpd/mcpd/core/words"
)

// A filter's zero fields are not applied, except for Project. Each Matches method is the definition
// of its filter, apart from Query, which needs the record's text, and Runs, which needs its run.

// Condition holds when a record has a label with this key and any of these values.
type Condition struct {
	Key    string
	Values []string
	// Absent takes the place of Values: the condition holds when no label has the key. Only runs take it.
	Absent bool
}

// Where makes a Condition.
func Where(key string, anyOf ...string) Condition { return Condition{Key: key, Values: anyOf} }

// Without makes the Condition that a run has no label with a key.
func Without(key string) Condition { return Condition{Key: key, Absent: true} }

func (c Condition) holds(labels []Label) bool {
	for _, label := range labels {
		if label.Key == c.Key && (c.Absent || slices.Contains(c.Values, label.Value)) {
			return !c.Absent
		}
	}
	return c.Absent
}

func meets(labels []Label, conditions []Condition) bool {
	for _, c := range conditions {
		if !c.holds(labels) {
			return false
		}
	}
	return true
}

// Range bounds a sort key, inclusively. A row that lacks the value is in no range.
type Range struct {
	Sort      Sort
	Low, High int64
}

// Holds reports whether key is within the range.
func (r Range) Holds(key int64) bool { return key != NoKey && key >= r.Low && key <= r.High }

func within(key func(Sort) int64, ranges []Range) bool {
	return !slices.ContainsFunc(ranges, func(r Range) bool { return !r.Holds(key(r.Sort)) })
}

func wanted[T comparable](want, have T) bool {
	var unset T
	return want == unset || want == have
}

func listed(ids []TraceID, id TraceID) bool { return ids == nil || slices.Contains(ids, id) }

// RunFilter selects runs.
type RunFilter struct {
	Project  string
	TraceIDs []TraceID
	// Query must match within one of the run's spans.
	Query      *words.Query
	Conditions []Condition
	Window     Window
	Ranges     []Range
	// Scorer must have scored the run: with a value strictly below ScoreBelow, and with one
	// strictly above ScoreAbove, where these are set.
	Scorer                 string
	ScoreBelow, ScoreAbove *float64
	HasFeedback            *bool
}

// Matches applies everything but Query.
func (f *RunFilter) Matches(r *Run) bool {
	if f.Scorer != "" {
		scores, scored := r.ScoreRanges[f.Scorer]
		isBelow := f.ScoreBelow == nil || scores.Low < *f.ScoreBelow
		isAbove := f.ScoreAbove == nil || scores.High > *f.ScoreAbove
		if !scored || !isBelow || !isAbove {
			return false
		}
	}
	return f.Project == r.Correlation.Project && listed(f.TraceIDs, r.TraceID) && f.Window.Holds(r.StartTime) &&
		(f.HasFeedback == nil || *f.HasFeedback == (len(r.FeedbackSummary) > 0)) &&
		within(r.Key, f.Ranges) && meets(r.Labels, f.Conditions)
}

// Narrows reports whether the filter asks for more than a project and a window.
func (f *RunFilter) Narrows() bool {
	return f.TraceIDs != nil || f.Query != nil || len(f.Conditions)+len(f.Ranges) > 0 || f.Scorer != "" ||
		f.HasFeedback != nil
}

// SpanFilter selects spans across runs.
type SpanFilter struct {
	Project    string
	TraceIDs   []TraceID
	SpanID     SpanID
	Query      *words.Query
	Conditions []Condition
	Window     Window
	Ranges     []Range
	// Runs, if it is set, must select the span's run. It names the same project.
	Runs *RunFilter
}

// Matches applies everything but Query and Runs.
func (f *SpanFilter) Matches(s *Span) bool {
	var room [16]Label
	return f.Project == s.Correlation.Project && listed(f.TraceIDs, s.TraceID) && wanted(f.SpanID, s.SpanID) &&
		f.Window.Holds(s.StartTime) && within(s.Key, f.Ranges) &&
		(len(f.Conditions) == 0 || meets(s.AppendLabels(room[:0]), f.Conditions))
}

// Target is what logs, scores and feedback are all selected by.
type Target struct {
	Project string
	TraceID TraceID
	SpanID  SpanID
	Window  Window
}

func (t Target) matches(c *Correlation, trace TraceID, span SpanID, at Time) bool {
	return t.Project == c.Project && wanted(t.TraceID, trace) && wanted(t.SpanID, span) && t.Window.Holds(at)
}

// LogFilter selects logs.
type LogFilter struct {
	Target
	// Query must match within the record's message and the values of its fields.
	Query *words.Query
	// Level is the least severity.
	Level LogLevel
}

// Matches applies everything but Query.
func (f *LogFilter) Matches(l *LogRecord) bool {
	return f.matches(&l.Correlation, l.TraceID, l.SpanID, l.Timestamp) && l.Level.Rank() >= f.Level.Rank()
}

// ScoreFilter selects scores.
type ScoreFilter struct {
	Target
	ScorerID string
	Source   ScoreSource
	// ExperimentIDs holds the forms in which one id may have been stored. See Score.Experiment.
	ExperimentIDs []string
	// MinValue and MaxValue are inclusive.
	MinValue, MaxValue *float64
	// Runs, if it is set, must select the score's run, so the score must have one. It names the same project.
	Runs *RunFilter
}

// Matches applies everything but Runs. run is the score's, or nil if it has none.
func (f *ScoreFilter) Matches(s *Score, run *Run) bool {
	return f.matches(&s.Correlation, s.TraceID, s.SpanID, s.Timestamp) &&
		wanted(f.ScorerID, s.ScorerID) && wanted(f.Source, s.Source) &&
		(f.ExperimentIDs == nil || slices.Contains(f.ExperimentIDs, s.Experiment(run))) &&
		(f.MinValue == nil || s.Value >= *f.MinValue) && (f.MaxValue == nil || s.Value <= *f.MaxValue)
}

// FeedbackFilter selects feedback.
type FeedbackFilter struct {
	Target
	Kind       FeedbackKind
	AuthorKind string
}

// Matches applies the filter.
func (f *FeedbackFilter) Matches(b *Feedback) bool {
	return f.matches(&b.Correlation, b.TraceID, b.SpanID, b.Timestamp) && wanted(f.Kind, b.Kind) &&
		wanted(f.AuthorKind, b.AuthorKind)
}

// MetricFilter selects the points of one metric.
type MetricFilter struct {
	Project, Name string
	Window        Window
	// Labels must all be on the point.
	Labels map[string]string
}

// Matches applies the filter.
func (f *MetricFilter) Matches(m *MetricPoint) bool {
	for key, value := range f.Labels {
		if have, ok := m.Labels[key]; !ok || have != value {
			return false
		}
	}
	return f.Project == m.Correlation.Project && f.Name == m.Name && f.Window.Holds(m.Timestamp)
}
