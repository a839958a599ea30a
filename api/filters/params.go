package filters

import (
	"slices"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
)

// The parameters that hold words. Only lists take ParamLike and ParamSearch, since they choose an order too.
var (
	ParamQuery = route.Text("q",
		"Words that must all be in one step's name, input, output or error, or in one log. There are no operators.")
	ParamPhrase = route.Text("phrase", "Words that must be next to each other and in this order, in one message.")
	ParamLike   = route.Text("like", "A text to come close to, from two words to a whole e-mail. "+
		"It forgives typos, endings, changed words and text around the quote. The one page has the closest row first.")
	ParamSearch = route.Text("search",
		"Any text, such as a pasted complaint. Rows that say it word for word come first, "+
			"then those with all its words, then the closest. `match.found_by` says which.")
)

var (
	paramTags  = route.List(route.Text("tags", "Tags that the run must all carry."))
	paramFacet = route.Text(core.FacetPrefix, "A value that a plugin's facet gave the run.").
			Needs(types.CapCustomFacets)

	paramMinDuration = route.Count("min_duration_ms", "The least duration. A row without one is left out.")
	paramMaxDuration = route.Count("max_duration_ms", "The greatest duration.")
	paramMinCost     = route.Number("min_cost", "The least cost in USD. A row without a price is left out.")
	paramMaxCost     = route.Number("max_cost", "The greatest cost in USD.")
	paramMinTokens   = route.Count("min_tokens", "The least input and output tokens, together.")

	paramHasScore    = route.Text("has_score", "A scorer that has scored the run.")
	paramScoreBelow  = route.Number("score_below", "With `has_score`: that scorer gave a value strictly below this.")
	paramScoreAbove  = route.Number("score_above", "With `has_score`: that scorer gave a value strictly above this.")
	paramHasFeedback = route.Flag("has_feedback", "Whether the run has feedback.")

	paramLevel = route.Enum[core.LogLevel]("level", "The least severity.")

	paramScorer     = route.Text("scorer_id", "The scorer.")
	paramSource     = route.Enum[core.ScoreSource]("source", "Where the score came from.")
	paramExperiment = route.Text("experiment_id", "The experiment.")
	paramMinValue   = route.Number("min_value", "The least value, inclusive.")
	paramMaxValue   = route.Number("max_value", "The greatest value, inclusive.")

	paramFeedbackKind = route.Enum[core.FeedbackKind]("kind", "The kind of feedback.")
	paramAuthorKind   = route.Text("author_kind", "Who gave it, such as `end_user`.")
)

// runLabels and spanLabels are the equality filters. Each is named after the label that it tests.
var (
	runLabels = []route.Parameter{
		route.Enum[core.Status](core.LabelStatus,
			"The run's status: `error` if any step failed, and otherwise the root's."),
		route.Enum[core.SpanKind](core.LabelKind, "The root step's kind."),
		route.Text(core.LabelName, "The root step's whole name."),
		route.Text(core.LabelTag, "One tag of any step, taken as it is, commas included."),
		route.Text("session_id", "The session."),
		route.Text("thread_id", "The thread."),
		route.Text("user_id", "The user. Send the plain id, even if a pseudonym was stored."),
		route.Text("environment", "The environment."),
		route.Text(core.LabelModel,
			"A model that any step asked for or was answered by, with or without its date suffix."),
		route.Text(core.LabelProvider, "The provider of any step."),
		route.Enum[core.EntityKind](core.LabelEntityKind, "The entity kind of any step."),
		route.Text(core.LabelEntityName, "The agent, tool or workflow of any step."),
		route.Text(core.LabelService, "The service of any step."),
		route.Text(core.LabelRootService, "The service in the run's own row, which `group_by=service_name` goes by."),
		route.Text(core.LabelBilledModel,
			"A model under exactly the name by which cost and other figures count its calls."),
		route.Text(core.LabelAgent, "An agent that worked on the run."),
		route.Text(core.LabelMetaKey, "A key that has a value in any step's metadata."),
		route.Text("service_version", "The service's version."),
		route.Text("release", "The release."),
		route.Text("resource_id", "The sender's resource id."),
		route.Text("run_id", "The sender's own id for the run."),
		route.Text("request_id", "The sender's request id."),
		paramExperiment,
		route.Text(core.LabelScorer, "A scorer that has scored the run, as with `has_score`."),
	}
	spanLabels = []route.Parameter{
		route.Enum[core.Status](core.LabelStatus, "The step's status."),
		route.Enum[core.SpanKind](core.LabelKind, "The step's kind."),
		route.Text(core.LabelName, "The step's whole name."),
		route.Text(core.LabelModel,
			"The model that the step asked for or was answered by, with or without its date suffix."),
		route.Text(core.LabelProvider, "The step's provider."),
		route.Enum[core.EntityKind](core.LabelEntityKind, "The step's entity kind."),
		route.Text(core.LabelEntityName, "The step's agent, tool or workflow."),
	}
)

// What chooses the rows of each list. Polls, histograms, analytics and exports take the same.
var (
	bounds      = []route.Parameter{paramMinDuration, paramMaxDuration, paramMinCost, paramMaxCost}
	target      = []route.Parameter{route.ParamTraceID, route.ParamSpanID, route.ParamFrom, route.ParamTo}
	savedParams = slices.Concat([]route.Parameter{ParamQuery, ParamPhrase, route.ParamFrom, route.ParamTo, paramTags},
		runLabels, labelParams, bounds,
		[]route.Parameter{
			paramMinTokens, paramHasScore, paramScoreBelow, paramScoreAbove,
			paramHasFeedback, paramFacet,
		})
	// RunParams adds to what a view can hold.
	RunParams  = slices.Concat(savedParams, []route.Parameter{ParamView, paramArrivedFrom, paramArrivedTo})
	SpanParams = slices.Concat([]route.Parameter{
		ParamQuery, ParamPhrase, route.ParamFrom, route.ParamTo,
		route.ParamTraceID,
	}, spanLabels, bounds)
	LogParams   = slices.Concat([]route.Parameter{ParamQuery, ParamPhrase, paramLevel}, target)
	ScoreParams = slices.Concat([]route.Parameter{
		paramScorer, paramSource, paramExperiment, paramMinValue,
		paramMaxValue,
	}, target)
	FeedbackParams = slices.Concat([]route.Parameter{paramFeedbackKind, paramAuthorKind}, target)
)

// The orders of the lists.
var (
	ParamRunSort = route.Choice("sort",
		"What to order by. `score` is the run's lowest. Rows without the value come last in both orders.",
		core.SortTime, core.SortDuration, core.SortCost, core.SortSpanCount, core.SortScore, core.SortTokens).Default(string(core.SortTime))

	ParamSpanSort = route.Choice("sort", "What to order by. Rows without the value come last in both orders.",
		core.SortTime, core.SortDuration, core.SortCost).Default(string(core.SortTime))
)
