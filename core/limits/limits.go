// Package limits states every limit on what mcpd takes in. Each lies well above what real senders bring.
package limits

const (
	// BodyBytes bounds a request's body, before and after inflating.
	BodyBytes = 64 << 20
	// HeaderBytes bounds a request's address and headers together.
	HeaderBytes = 1 << 20
	// StallSeconds bounds how long a client may keep its request or its reply standing still.
	StallSeconds = 20
	// SlowestBytesPerSecond bounds how slowly a client may send a body or take a reply.
	SlowestBytesPerSecond = 8 << 10
	// BodySeconds bounds the time that one body takes to arrive.
	BodySeconds = 120
	// DrainBytes bounds how much of a body over the limit is read and thrown away, so that its sender hears the refusal.
	DrainBytes = 64 << 20
	// ZstdWindowBytes bounds the memory that a zstd body may ask for. HTTP allows it no more.
	ZstdWindowBytes = 8 << 20
	// Signals bounds the spans, logs, points, scores and feedback in one request.
	Signals = 50_000
	// Events bounds the span events and links in one request.
	Events = 500_000
	// Attributes bounds the attributes of one record. Further ones are counted as dropped.
	Attributes = 100_000
	// Tags bounds the tags of one span, since its run's row carries them all.
	Tags = 1000
	// Tokens bounds one count of tokens, so that no sum overflows. A larger one is not read as a count.
	Tokens = 10_000_000_000
	// Cost bounds the cost that a sender states for one call, so that sums stay finite.
	Cost = 1e9
	// Value bounds the size of a metric's or a score's value, so that sums stay finite.
	Value = 1e100
	// Labels bounds a metric point's labels. Further ones, in the order of their keys, are dropped.
	Labels = 24
	// LabelBytes bounds the value of a metric's label. A longer one is dropped.
	LabelBytes = 120
	// Buckets bounds a histogram point's buckets. With more, only its count and sum are kept.
	Buckets = 2048
	// Observations bounds one count of a histogram, so that no sum overflows.
	Observations = 1 << 48
	// Nesting bounds the depth of a request. A payload's own text that nests deeper is kept as a string.
	Nesting = 200
	// NameBytes bounds a name, tag, model or identifier. A longer one is cut and given a hash of the whole.
	NameBytes = 1024
	// MetaKeyBytes bounds a metadata key that can be filtered by, with the keys above it. A longer one is stored too.
	MetaKeyBytes = 256
	// ProjectBytes bounds a project's name.
	ProjectBytes = 128
	// PayloadReads bounds the searches and reads of runs that are served at once. Further ones wait their turn.
	PayloadReads = 32
	// QueryWords bounds the different words in q, and the words in phrase.
	QueryWords = 512
	// LikeBytes bounds the text of like and of search. A long e-mail has a tenth of it.
	LikeBytes = 64 << 10
	// Tallies bounds the groups times the stretches of time in one aggregate.
	Tallies = 200_000
	// SeriesPoints bounds the points of a chart, which no screen has more pixels for.
	SeriesPoints = 20_000
	// Groups bounds the groups that a summary or a cost report lists. Its totals cover them all.
	Groups = 100
	// Attached bounds the logs, the scores and the feedback sent with a run. Their own lists page through more.
	Attached = 5000
	// TurnBytes bounds the question and the answer that a session shows of one run. The run has them whole.
	TurnBytes = 32 << 10
	// WaitSeconds bounds how long a poll is held. Proxies tend to cut a request that is silent for longer.
	WaitSeconds = 60
	// DeletionHours bounds how long after a run is deleted a poll still reports that.
	DeletionHours = 24
	// SpanWaitMinutes bounds how long a score or feedback that names only a span waits for it to arrive.
	SpanWaitMinutes = 60
	// DocumentBytes bounds one stored document, such as a view or a dataset's case.
	DocumentBytes = 4 << 20
	// FacetValuesOfRun bounds the values that one run has under one facet. More are the plugin's failure.
	FacetValuesOfRun = 1000
	// ScoredRuns bounds the runs that one request has scored on demand.
	ScoredRuns = 500
)

// Datasets and experiments.
const (
	// CaseIDBytes bounds a case's id.
	CaseIDBytes = 120
	// CasesAtOnce bounds the cases that one request adds, and the results that it records.
	CasesAtOnce = 10_000
	// Repeats bounds how often an experiment runs each case.
	Repeats = 100
	// AnswerBytes bounds what a program prints for one case. With more, the case fails.
	AnswerBytes = 1 << 20
	// ComparedCases bounds the cases on one side of a comparison.
	ComparedCases = 200_000
)

// Views and alerts.
const (
	// Views bounds a project's saved views.
	Views = 1000
	// GivenNameBytes bounds the name of a view, a dataset or an experiment.
	GivenNameBytes = 120
	// ViewFilterBytes bounds a view's filter.
	ViewFilterBytes = 64 << 10
	// AlertLeastSeconds bounds how short an alert's window is, so that no run passes between two checks.
	AlertLeastSeconds = 10
	// AlertMostDays bounds how long an alert's window is.
	AlertMostDays = 7
	// AlertHistory bounds the changes of state that a view remembers. One that has yet to be delivered is never dropped.
	AlertHistory = 100
	// ArrivedFeedback bounds the feedback or the scores in the window of an alert whose view selects by them.
	ArrivedFeedback = 50_000
)

// What a plugin may use.
const (
	// PluginFileBytes bounds a .wasm file. One in Go with JSON and regular expressions has about 4 MiB.
	PluginFileBytes = 32 << 20
	// PluginMemoryBytes bounds the memory of each running copy of a plugin.
	PluginMemoryBytes = 128 << 20
	// PluginRequestBytes bounds one request, which a plugin must hold a few times over.
	PluginRequestBytes = 16 << 20
	// PluginReplyBytes bounds one reply.
	PluginReplyBytes = 4 << 20
	// PluginScorers bounds a plugin's scorers.
	PluginScorers = 100
	// PluginFacets bounds a plugin's facets.
	PluginFacets = 100
	// PluginReasonBytes bounds a score's reason. A longer one is cut.
	PluginReasonBytes = 4 << 10
	// PluginRules bounds a plugin's redaction rules.
	PluginRules = 1000
	// ScoredSteps bounds the steps of one run that a scorer of single steps is given. It skips the rest.
	ScoredSteps = 100
	// HistoryTurns bounds the earlier turns of a session that a plugin is given. They are the latest.
	HistoryTurns = 10
	// ModelPrompts bounds the prompts that a scorer or a facet puts to a model for one run or step.
	ModelPrompts = 16
	// ModelPromptBytes bounds one prompt. A longer one is a failure, since a cut could change the answer.
	ModelPromptBytes = 512 << 10
	// ModelChoices bounds the choices of one prompt.
	ModelChoices = 250
	// ModelReplyBytes bounds a model's reply.
	ModelReplyBytes = 1 << 20
	// ModelCalls bounds a model's concurrent_calls.
	ModelCalls = 256
	// BacklogRuns bounds the runs that are looked at to count a plugin's backlog in a project.
	BacklogRuns = 5000
	// ComparedRuns bounds the runs in which a scorer is compared with people. They are the newest.
	ComparedRuns = 2000
)
