package filters

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/alerts"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/core/store/rollup"
)

// ParamView names a saved view.
var ParamView = route.Text("view", "A saved view, whose filter the other parameters narrow.")

var (
	paramArrivedFrom = route.Moment("arrived_from",
		"The earliest time at which the run's last step reached the server, "+
			"or with a filter on feedback or `has_score`, at which that was given. It takes the place of a view's own window.")
	paramArrivedTo = route.Moment("arrived_to", "The end of that window, exclusive.")
	paramReviewed  = route.Flag(core.LabelReviewed,
		"Whether the run has the tag `reviewed` as feedback, which a review leaves.")
)

// Runs reads RunParams.
func (r *Reader) Runs(c *route.Call) (core.RunFilter, error) {
	filter, err := r.ownRuns(c)
	if err != nil {
		return filter, err
	}
	if err := r.warnOfMissingKeys(c); err != nil {
		return filter, err
	}
	if name, given := ParamView.Lookup(c); given {
		saved, err := r.viewRuns(c, name)
		if err != nil {
			return filter, err
		}
		if _, byArrival := paramArrivedFrom.Lookup(c); byArrival {
			saved.Window = core.Window{}
		}
		if filter, err = intersect(saved, filter); err != nil {
			return filter, err
		}
	}
	return r.byArrival(c, filter)
}

func (r *Reader) viewRuns(c *route.Call, name string) (core.RunFilter, error) {
	view, err := alerts.Read(c, r.Store, c.Project, name)
	if errors.Is(err, core.ErrNotFound) {
		return core.RunFilter{}, core.FieldErrorf(ParamView.Name,
			"the project %s has no view %s. GET /v1/api/views lists them.", route.Quote(c.Project), route.Quote(name))
	}
	if err != nil {
		return core.RunFilter{}, err
	}
	saved, err := c.Parse(savedParams, view.Filter)
	if err != nil {
		return core.RunFilter{}, err
	}
	return r.ownRuns(saved)
}

// intersect returns the filter for the runs that both select. Their words must meet in one step.
func intersect(saved, own core.RunFilter) (both core.RunFilter, err error) {
	both = own
	both.Conditions = slices.Concat(saved.Conditions, own.Conditions)
	both.Ranges = slices.Concat(saved.Ranges, own.Ranges)
	both.Window.From = max(saved.Window.From, own.Window.From)
	if saved.Window.To != 0 && (own.Window.To == 0 || saved.Window.To < own.Window.To) {
		both.Window.To = saved.Window.To
	}
	if both.Query, err = saved.Query.And(own.Query); err != nil {
		return both, core.FieldErrorf(ParamQuery.Name, "%v", err)
	}
	both.HasFeedback = cmp.Or(own.HasFeedback, saved.HasFeedback)
	if saved.HasFeedback != nil && *saved.HasFeedback != *both.HasFeedback {
		both.TraceIDs = []core.TraceID{}
	}
	if saved.Scorer == "" {
		return both, nil
	}
	if own.Scorer != "" && own.Scorer != saved.Scorer {
		return both, core.FieldErrorf(paramHasScore.Name,
			"the view has a has_score of its own, and only one scorer can be bounded at once")
	}
	both.Scorer = saved.Scorer
	both.ScoreBelow = tighter(saved.ScoreBelow, own.ScoreBelow, math.Min)
	both.ScoreAbove = tighter(saved.ScoreAbove, own.ScoreAbove, math.Max)
	return both, nil
}

func tighter(a, b *float64, choose func(a, b float64) float64) *float64 {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return new(choose(*a, *b))
}

// byArrival applies arrived_from and arrived_to. A backfill is no arrival, so it sets off no alert.
func (r *Reader) byArrival(c *route.Call, filter core.RunFilter) (core.RunFilter, error) {
	from, hasFrom := c.TimeOf(paramArrivedFrom)
	to, hasTo := c.TimeOf(paramArrivedTo)
	if !hasFrom && !hasTo {
		return filter, nil
	}
	if !hasFrom {
		from = 1
	}
	if !hasTo {
		to = math.MaxInt64
	}
	window, page := core.Window{From: from, To: to}, core.Page{Sort: core.SortTime, Limit: limits.ArrivedFeedback + 1}
	target := core.Target{Project: filter.Project, Window: window}
	// A thumb or a score may come days after its run, and is news when it does.
	var judged []core.TraceID
	var read int
	var err error
	if kind, values, byFeedback := feedbackAsked(&filter); byFeedback {
		var feedback []core.Feedback
		feedback, err = r.Store.Feedback(c, core.FeedbackFilter{Target: target, Kind: kind}, page)
		read = len(feedback)
		isAsked := func(value string) bool { return slices.Contains(values, value) }
		for i := range feedback {
			if values == nil || slices.ContainsFunc(rollup.FeedbackValues(&feedback[i]), isAsked) {
				judged = append(judged, feedback[i].TraceID)
			}
		}
	} else if filter.Scorer != "" {
		judged, err = r.newlyScored(c, &filter, target, page)
		read = len(judged)
	} else {
		filter.Ranges = append(filter.Ranges,
			core.Range{Sort: core.SortSpanArrival, Low: int64(from), High: int64(to - 1)})
		return filter, nil
	}
	if read > limits.ArrivedFeedback {
		return filter, core.Errorf(core.ErrTooLarge, "more than %d runs were judged in that window: shorten it",
			limits.ArrivedFeedback)
	}
	if filter.TraceIDs == nil {
		slices.SortFunc(judged, func(a, b core.TraceID) int { return bytes.Compare(a[:], b[:]) })
		filter.TraceIDs = append([]core.TraceID{}, slices.DeleteFunc(slices.Compact(judged), core.TraceID.IsZero)...)
	}
	return filter, err
}

// newlyScored lists the runs that the filter's scorer scored in a window, leaving out backfills.
func (r *Reader) newlyScored(
	c *route.Call, filter *core.RunFilter, target core.Target, page core.Page,
) (ids []core.TraceID, err error) {
	for _, source := range []core.ScoreSource{core.SourceLive, core.SourceManual, core.SourceExperiment} {
		wanted := core.ScoreFilter{Target: target, ScorerID: filter.Scorer, Source: source, MaxValue: filter.ScoreBelow}
		if filter.ScoreBelow == nil {
			wanted.MinValue = filter.ScoreAbove
		}
		scores, err := r.Store.Scores(c, wanted, page)
		if err != nil {
			return nil, err
		}
		for i := range scores {
			ids = append(ids, scores[i].TraceID)
		}
	}
	return ids, nil
}

// feedbackAsked reports whether a filter selects runs for having feedback, and of which kind and values if it says.
func feedbackAsked(filter *core.RunFilter) (core.FeedbackKind, []string, bool) {
	for _, condition := range filter.Conditions {
		switch {
		case condition.Absent:
		case condition.Key == core.LabelFeedback:
			return core.FeedbackThumbs, condition.Values, true
		case condition.Key == core.LabelFeedbackTag:
			return core.FeedbackTag, condition.Values, true
		}
	}
	return "", nil, core.OrZero(filter.HasFeedback)
}

// Exact reads a query string of RunParams. Where a list would warn that it may differ from what was
// meant, it refuses, since nobody reads the warnings of a gate or an alert.
func (r *Reader) Exact(c *route.Call, query string) (core.RunFilter, error) {
	parsed, err := c.Parse(RunParams, query)
	if err != nil {
		return core.RunFilter{}, err
	}
	filter, err := r.Runs(parsed)
	if warnings := parsed.Warnings(); err == nil && len(warnings) > 0 {
		err = core.FieldErrorf("filter", "this filter may not find what you mean: %s", warnings[0])
	}
	return filter, err
}
