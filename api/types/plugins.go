package types

import (
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/enrich"
)

// PluginState says whether a plugin is what its file holds.
type PluginState string

// Plugin states.
const (
	PluginServing PluginState = "serving"
	// PluginStale is an earlier version that serves on, because the file is broken or gone.
	PluginStale  PluginState = "stale"
	PluginFailed PluginState = "failed"
)

// Values implements core.Enum.
func (PluginState) Values() []string { return []string{"serving", "stale", "failed"} }

// PluginStatus is a plugin, or a file that ought to be one, with its figures since it was loaded.
type PluginStatus struct {
	Plugin
	Description string      `json:"description,omitzero"`
	Bundled     bool        `json:"bundled"`
	File        string      `json:"file,omitzero" doc:"Its name in the plugins folder."`
	State       PluginState `json:"state"`
	Problem     string      `json:"problem,omitzero" doc:"Why the file does not load. If the state is stale, an earlier version serves."`

	Calls         int64            `json:"calls"`
	TimeMS        float64          `json:"time_ms" doc:"The time that those calls took."`
	Failures      int64            `json:"failures"`
	LastFailure   string           `json:"last_failure,omitzero"`
	LastFailureAt core.Time        `json:"last_failure_at,omitzero"`
	Hits          map[string]int64 `json:"hits" doc:"The stretches of text redacted, by rule."`
	Activity      *enrich.Activity `json:"activity,omitzero"`
	Backlog       *enrich.Backlog  `json:"backlog,omitzero"`
	Model         *ModelUse        `json:"model,omitzero" doc:"Set for a plugin that asks a model."`
}

// ModelUse is what a plugin has used of its model. The figures hold for all servers, across restarts.
type ModelUse struct {
	Name  string `json:"name,omitzero" doc:"Its name in the config file."`
	Model string `json:"model,omitzero" doc:"Its provider's name for it. Absent if the plugin is granted none."`

	Today         ModelSpend `json:"today" doc:"Since midnight UTC."`
	Total         ModelSpend `json:"total"`
	AllToday      ModelSpend `json:"all_today" doc:"Of all the model's plugins, which is what the budget bounds."`
	CallsPerDay   int64      `json:"calls_per_day"`
	DollarsPerDay *float64   `json:"dollars_per_day,omitzero" doc:"Absent for a model without a price."`

	Waiting     string    `json:"waiting,omitzero" doc:"Why no call is made just now, such as a spent budget."`
	LastError   string    `json:"last_error,omitzero" doc:"The latest trouble in calling the model from this server."`
	LastErrorAt core.Time `json:"last_error_at,omitzero"`
}

// ModelSpend counts calls to a model. One that is under way or next, or whose end is unknown, counts
// with the most that it could cost. One that the provider turned away does not count.
type ModelSpend struct {
	Calls        int64    `json:"calls"`
	InputTokens  int64    `json:"input_tokens"`
	OutputTokens int64    `json:"output_tokens"`
	Dollars      *float64 `json:"dollars,omitzero" doc:"Absent for a model without a price."`
}

// PluginList is the reply of GET /v1/api/plugins.
type PluginList struct {
	Plugins       []PluginStatus `json:"plugins"`
	ConfigProblem string         `json:"config_problem,omitzero" doc:"Why the config file, as it is now, is not in force."`
}

// RedactRequest is a text to try the redaction rules on.
type RedactRequest struct {
	Text *string `json:"text"`
}

// Redaction is a text as it would be stored.
type Redaction struct {
	Text string              `json:"text"`
	Hits []core.RedactionHit `json:"hits"`
}

// DryRunRequest gives a plugin either a text or a stored run.
type DryRunRequest struct {
	Text     *string      `json:"text,omitzero" doc:"A text to redact, or the answer of a run of one step."`
	Question string       `json:"question,omitzero" doc:"That run's question. Without it, the text is the question too."`
	TraceID  core.TraceID `json:"trace_id,omitzero"`
	Config   core.Payload `json:"config,omitzero"`
	Expected core.Payload `json:"expected,omitzero" doc:"The right answer, for the scorers that compare with one."`
}

// DryRun is what one plugin made of its input. It has the fields of the ability that was asked for.
type DryRun struct {
	Plugin  string              `json:"plugin"`
	Ability Capability          `json:"ability"`
	Text    *string             `json:"text,omitzero" doc:"For a stored run: a JSON array of its names, messages and attributes."`
	Hits    []core.RedactionHit `json:"hits,omitzero"`
	Scores  []core.Score        `json:"scores,omitzero"`
	Skipped []enrich.Skip       `json:"skipped,omitzero"`
	Facets  map[string][]string `json:"facets,omitzero"`
	Failure string              `json:"failure,omitzero" doc:"Why the plugin gave no result, with what it said itself."`
	TimeMS  float64             `json:"time_ms"`
}

// ScoreRunsRequest asks for runs to be scored now.
type ScoreRunsRequest struct {
	Project  string           `json:"project,omitzero"`
	TraceIDs []core.TraceID   `json:"trace_ids,omitempty" doc:"The runs to score. Without any, the newest are taken."`
	From     string           `json:"from,omitzero" doc:"Without trace_ids: the earliest start, as RFC 3339 or like -1h."`
	Limit    int              `json:"limit,omitzero" doc:"Without trace_ids: how many runs. The default is 100, and above 500 it counts as 500."`
	Scorers  []string         `json:"scorers,omitempty" doc:"Without any, all that need no config are used."`
	Config   core.Payload     `json:"config,omitzero"`
	Source   core.ScoreSource `json:"source,omitzero"`
	DryRun   bool             `json:"dry_run,omitzero" doc:"Return the scores and store none."`

	Expected map[core.TraceID]core.Payload `json:"expected,omitempty" doc:"The right answer of some of trace_ids, by id."`
}

// BackfillRequest says which runs a plugin is to be applied to.
type BackfillRequest struct {
	Project string   `json:"project,omitzero" doc:"Without it or the X-Mcpd-Project header: every project that the key reaches."`
	From    string   `json:"from,omitzero" doc:"The earliest start, as RFC 3339 or like -7d. Without it: all runs."`
	Scorers []string `json:"scorers,omitempty" doc:"Without any: the plugin's scorers that are live or need no config."`
	DryRun  bool     `json:"dry_run,omitzero" doc:"Count the runs and estimate the cost, and start nothing."`
	Confirm bool     `json:"confirm,omitzero" doc:"Accept the cost. A backfill that calls a model does not start without it."`
}
