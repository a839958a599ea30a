// Package filters turns parameters into core's filters. Lists, polls, charts, exports and saved
// filters all read theirs here, so a filter names the same runs everywhere.
package filters

import (
	"math"
	"slices"
	"time"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/ingest"
)

// Reader reads the filters of calls.
type Reader struct {
	Store    core.Store
	Pipeline *ingest.Pipeline
	// CheckFacet refuses a label key, such as facet.topic, that cannot be filtered by.
	CheckFacet func(c *route.Call, key string) error
}

func (r *Reader) conditions(c *route.Call, labels []route.Parameter) (conditions []core.Condition, err error) {
	for _, label := range labels {
		key := label.Declared().Name
		value := c.Text(key)
		if value == "" {
			continue
		}
		forms := []string{ingest.CutName(value)}
		if core.IsIdentifier(key) {
			forms, err = r.identifierForms(c, value)
			if err != nil {
				return nil, err
			}
		}
		conditions = append(conditions, core.Where(key, forms...))
	}
	return conditions, nil
}

func ranges(c *route.Call) []core.Range {
	return slices.Concat(
		rangeOf(core.SortDuration, paramMinDuration.Optional(c), paramMaxDuration.Optional(c), nanoseconds),
		rangeOf(core.SortCost, paramMinCost.Optional(c), paramMaxCost.Optional(c), core.FloatKey),
		rangeOf(core.SortTokens, paramMinTokens.Optional(c), nil, func(tokens int64) int64 { return tokens }),
	)
}

func rangeOf[T any](sort core.Sort, least, most *T, key func(T) int64) []core.Range {
	if least == nil && most == nil {
		return nil
	}
	r := core.Range{Sort: sort, Low: core.NoKey + 1, High: math.MaxInt64}
	if least != nil {
		r.Low = key(*least)
	}
	if most != nil {
		r.High = key(*most)
	}
	return []core.Range{r}
}

// ownRuns reads savedParams.
func (r *Reader) ownRuns(c *route.Call) (f core.RunFilter, err error) {
	f = core.RunFilter{
		Project: c.Project, Ranges: ranges(c), Scorer: paramHasScore.Of(c),
		HasFeedback: paramHasFeedback.Optional(c),
	}
	if f.Scorer != "" {
		f.ScoreBelow, f.ScoreAbove = paramScoreBelow.Optional(c), paramScoreAbove.Optional(c)
	}
	for _, bound := range []route.Param[float64]{paramScoreBelow, paramScoreAbove} {
		if _, given := bound.Lookup(c); given && f.Scorer == "" {
			c.Warn(bound.Name + " filters nothing without has_score, which names the scorer")
		}
	}
	if f.Window, err = c.Window(); err != nil {
		return f, err
	}
	if f.Conditions, err = r.labelConditions(c); err != nil {
		return f, err
	}
	exact, err := r.conditions(c, runLabels)
	if err != nil {
		return f, err
	}
	f.Conditions = append(f.Conditions, exact...)
	for _, tag := range paramTags.Of(c) {
		f.Conditions = append(f.Conditions, core.Where(core.LabelTag, ingest.CutName(tag)))
	}
	for _, key := range c.Given(core.FacetPrefix) {
		if err := r.CheckFacet(c, key); err != nil {
			return f, err
		}
		f.Conditions = append(f.Conditions, core.Where(key, c.Text(key)))
	}
	f.Query, err = r.Query(c)
	return f, err
}

// Spans reads SpanParams.
func (r *Reader) Spans(c *route.Call) (f core.SpanFilter, err error) {
	f = core.SpanFilter{Project: c.Project, Ranges: ranges(c)}
	if id, given := route.ParamTraceID.Lookup(c); given {
		f.TraceIDs = []core.TraceID{id}
	}
	if f.Window, err = c.Window(); err != nil {
		return f, err
	}
	if f.Conditions, err = r.conditions(c, spanLabels); err != nil {
		return f, err
	}
	f.Query, err = r.Query(c)
	return f, err
}

func targetOf(c *route.Call) (core.Target, error) {
	window, err := c.Window()
	return core.Target{
		Project: c.Project, TraceID: route.ParamTraceID.Of(c), SpanID: route.ParamSpanID.Of(c),
		Window: window,
	}, err
}

// Logs reads LogParams.
func (r *Reader) Logs(c *route.Call) (f core.LogFilter, err error) {
	if f.Target, err = targetOf(c); err != nil {
		return f, err
	}
	f.Level = paramLevel.Of(c)
	f.Query, err = r.Query(c)
	return f, err
}

// Scores reads ScoreParams.
func (r *Reader) Scores(c *route.Call) (f core.ScoreFilter, err error) {
	f = core.ScoreFilter{
		ScorerID: paramScorer.Of(c), Source: paramSource.Of(c),
		MinValue: paramMinValue.Optional(c), MaxValue: paramMaxValue.Optional(c),
	}
	if id, given := paramExperiment.Lookup(c); given {
		if f.ExperimentIDs, err = r.identifierForms(c, id); err != nil {
			return f, err
		}
	}
	f.Target, err = targetOf(c)
	return f, err
}

// Feedback reads FeedbackParams.
func (r *Reader) Feedback(c *route.Call) (f core.FeedbackFilter, err error) {
	f = core.FeedbackFilter{Kind: paramFeedbackKind.Of(c), AuthorKind: paramAuthorKind.Of(c)}
	f.Target, err = targetOf(c)
	return f, err
}

// nanoseconds converts milliseconds. Too many become the most that can be held.
func nanoseconds(ms int64) int64 {
	return min(ms, math.MaxInt64/int64(time.Millisecond)) * int64(time.Millisecond)
}
