package api

import (
	"math"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/words"
)

var (
	paramQuery = Text("q", "Words that must all be in one step's name, input or output, or in one log. There are no operators.")
	paramTags  = List(Text("tags", "Tags that the run must all carry."))
	paramFacet = func() Param[string] {
		p := Text(core.FacetPrefix, "A value that a plugin's facet gave the run.")
		p.needs = CapCustomFacets
		return p
	}()

	paramMinDuration = Count("min_duration_ms", "The least duration. A row without one is left out.")
	paramMaxDuration = Count("max_duration_ms", "The greatest duration.")
	paramMinCost     = Number("min_cost", "The least cost in USD. A row without a price is left out.")
	paramMaxCost     = Number("max_cost", "The greatest cost in USD.")
	paramMinTokens   = Count("min_tokens", "The least input and output tokens, together.")

	paramHasScore    = Text("has_score", "A scorer that has scored the run.")
	paramScoreBelow  = Number("score_below", "With `has_score`: that scorer gave a value strictly below this.")
	paramScoreAbove  = Number("score_above", "With `has_score`: that scorer gave a value strictly above this.")
	paramHasFeedback = Flag("has_feedback", "Whether the run has feedback.")

	paramLevel = Enum[core.LogLevel]("level", "The least severity.")

	paramScorer     = Text("scorer_id", "The scorer.")
	paramSource     = Enum[core.ScoreSource]("source", "Where the score came from.")
	paramExperiment = Text("experiment_id", "The experiment.")
	paramMinValue   = Number("min_value", "The least value, inclusive.")
	paramMaxValue   = Number("max_value", "The greatest value, inclusive.")

	paramFeedbackKind = Enum[core.FeedbackKind]("kind", "The kind of feedback.")
	paramAuthorKind   = Text("author_kind", "Who gave it, such as `end_user`.")
)

// runLabels and spanLabels are the equality filters. Each is named after the label that it tests.
var (
	runLabels = []Parameter{
		Enum[core.Status](core.LabelStatus, "The run's status: `error` if any step failed, and otherwise the root's."),
		Enum[core.SpanKind](core.LabelKind, "The root step's kind."),
		Text(core.LabelName, "The root step's whole name."),
		Text(core.LabelTag, "One tag of any step, taken as it is, commas included."),
		Text("session_id", "The session."),
		Text("thread_id", "The thread."),
		Text("user_id", "The user. Send the plain id, even if a pseudonym was stored."),
		Text("environment", "The environment."),
		Text(core.LabelModel, "A model that any step asked for or was answered by, with or without its date suffix."),
		Text(core.LabelProvider, "The provider of any step."),
		Enum[core.EntityKind](core.LabelEntityKind, "The entity kind of any step."),
		Text(core.LabelEntityName, "The agent, tool or workflow of any step."),
		Text(core.LabelService, "The service of any step."),
		Text("service_version", "The service's version."),
		Text("release", "The release."),
		Text("resource_id", "The sender's resource id."),
		Text("run_id", "The sender's own id for the run."),
		Text("request_id", "The sender's request id."),
		paramExperiment,
		Text(core.LabelScorer, "A scorer that has scored the run, as with `has_score`."),
	}
	spanLabels = []Parameter{
		Enum[core.Status](core.LabelStatus, "The step's status."),
		Enum[core.SpanKind](core.LabelKind, "The step's kind."),
		Text(core.LabelName, "The step's whole name."),
		Text(core.LabelModel, "The model that the step asked for or was answered by, with or without its date suffix."),
		Text(core.LabelProvider, "The step's provider."),
		Enum[core.EntityKind](core.LabelEntityKind, "The step's entity kind."),
		Text(core.LabelEntityName, "The step's agent, tool or workflow."),
	}
)

// What chooses the rows of each list. Polls, histograms, analytics and exports take the same.
var (
	bounds     = []Parameter{paramMinDuration, paramMaxDuration, paramMinCost, paramMaxCost}
	target     = []Parameter{paramTraceID, paramSpanID, paramFrom, paramTo}
	runFilters = slices.Concat([]Parameter{paramQuery, paramFrom, paramTo, paramTags}, runLabels, bounds,
		[]Parameter{paramMinTokens, paramHasScore, paramScoreBelow, paramScoreAbove, paramHasFeedback, paramFacet})
	spanFilters     = slices.Concat([]Parameter{paramQuery, paramFrom, paramTo, paramTraceID}, spanLabels, bounds)
	logFilters      = slices.Concat([]Parameter{paramQuery, paramLevel}, target)
	scoreFilters    = slices.Concat([]Parameter{paramScorer, paramSource, paramExperiment, paramMinValue, paramMaxValue}, target)
	feedbackFilters = slices.Concat([]Parameter{paramFeedbackKind, paramAuthorKind}, target)
)

// inProject makes a route's vocabulary from the project, its filters and its other parameters.
func inProject(filters []Parameter, others ...Parameter) []Parameter {
	return slices.Concat([]Parameter{paramProject}, filters, others)
}

func (c *Call) warn(warning string) {
	if !slices.Contains(c.warnings, warning) {
		c.warnings = append(c.warnings, warning)
	}
}

// query reads q, without what redaction would have kept out of the store. It is nil without q.
func (c *Call) query() (*words.Query, error) {
	q, given := paramQuery.Lookup(c)
	if !given {
		return nil, nil
	}
	q, dropped, err := c.server.Pipeline.CleanQuery(c, q)
	if err != nil {
		return nil, err
	}
	if dropped {
		c.warn("part of q was dropped, because redaction removes such text before it is stored")
	}
	query, err := words.Parse(q)
	if err != nil {
		return nil, core.FieldErrorf(paramQuery.name, "%v", err)
	}
	if query != nil && len(query.Words) == 0 {
		c.warn("q holds no word that can be searched for, so nothing matches")
	}
	return query, nil
}

func (c *Call) conditions(labels []Parameter) (conditions []core.Condition) {
	for _, label := range labels {
		key := label.declared().name
		value := c.text(key)
		if value == "" {
			continue
		}
		forms := []string{value}
		if core.IsIdentifier(key) {
			forms = c.server.Pipeline.Forms(value)
		}
		conditions = append(conditions, core.Where(key, forms...))
	}
	return conditions
}

func (c *Call) facetConditions() (conditions []core.Condition, err error) {
	for name := range c.values {
		if strings.HasPrefix(name, core.FacetPrefix) {
			if err := c.server.knowsFacet(name, name); err != nil {
				return nil, err
			}
			if err := c.warnIfCapped(name); err != nil {
				return nil, err
			}
			conditions = append(conditions, core.Where(name, c.text(name)))
		}
	}
	return conditions, nil
}

// knowsFacet refuses a label key, such as facet.topic, that no loaded plugin gives.
func (s *Server) knowsFacet(field, key string) error {
	var known []string
	for _, plugin := range s.loadedPlugins() {
		for _, name := range plugin.Facets {
			known = append(known, core.FacetPrefix+name)
		}
	}
	if slices.Contains(known, key) {
		return nil
	}
	slices.Sort(known)
	return core.FieldErrorf(field, "no loaded plugin gives %s.%s The known ones are: %s.", quote(key), suggest(key, known), strings.Join(known, ", "))
}

func (c *Call) ranges() []core.Range {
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

func (c *Call) runFilter() (f core.RunFilter, err error) {
	f = core.RunFilter{Project: c.Project, Ranges: c.ranges(), Scorer: paramHasScore.Of(c), HasFeedback: paramHasFeedback.Optional(c)}
	if f.Scorer != "" {
		f.ScoreBelow, f.ScoreAbove = paramScoreBelow.Optional(c), paramScoreAbove.Optional(c)
	}
	for _, bound := range []Param[float64]{paramScoreBelow, paramScoreAbove} {
		if _, given := bound.Lookup(c); given && f.Scorer == "" {
			c.warn(bound.name + " filters nothing without has_score, which names the scorer")
		}
	}
	if f.Window, err = c.window(); err != nil {
		return f, err
	}
	f.Conditions = c.conditions(runLabels)
	for _, tag := range paramTags.Of(c) {
		f.Conditions = append(f.Conditions, core.Where(core.LabelTag, tag))
	}
	facets, err := c.facetConditions()
	if err != nil {
		return f, err
	}
	f.Conditions = append(f.Conditions, facets...)
	f.Query, err = c.query()
	return f, err
}

func (c *Call) spanFilter() (f core.SpanFilter, err error) {
	f = core.SpanFilter{Project: c.Project, Ranges: c.ranges()}
	if id, given := paramTraceID.Lookup(c); given {
		f.TraceIDs = []core.TraceID{id}
	}
	if f.Window, err = c.window(); err != nil {
		return f, err
	}
	f.Conditions = c.conditions(spanLabels)
	f.Query, err = c.query()
	return f, err
}

func (c *Call) target() (core.Target, error) {
	window, err := c.window()
	return core.Target{Project: c.Project, TraceID: paramTraceID.Of(c), SpanID: paramSpanID.Of(c), Window: window}, err
}

func (c *Call) logFilter() (f core.LogFilter, err error) {
	if f.Target, err = c.target(); err != nil {
		return f, err
	}
	f.Level = paramLevel.Of(c)
	f.Query, err = c.query()
	return f, err
}

func (c *Call) scoreFilter() (f core.ScoreFilter, err error) {
	f = core.ScoreFilter{
		ScorerID: paramScorer.Of(c), Source: paramSource.Of(c),
		MinValue: paramMinValue.Optional(c), MaxValue: paramMaxValue.Optional(c),
	}
	if id, given := paramExperiment.Lookup(c); given {
		f.ExperimentIDs = c.server.Pipeline.Forms(id)
	}
	f.Target, err = c.target()
	return f, err
}

func (c *Call) feedbackFilter() (f core.FeedbackFilter, err error) {
	f = core.FeedbackFilter{Kind: paramFeedbackKind.Of(c), AuthorKind: paramAuthorKind.Of(c)}
	f.Target, err = c.target()
	return f, err
}
