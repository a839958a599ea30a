"""What the methods return. A list or a map that the server left out is empty.

Generated from api/openapi.json by generate.py. DO NOT EDIT.
"""

from __future__ import annotations

from dataclasses import dataclass
from dataclasses import field as _field
from datetime import datetime
from typing import Any

from ._wire import OpenEnum


class Status(OpenEnum):
    UNSET = "unset"
    OK = "ok"
    ERROR = "error"
    CANCELLED = "cancelled"


class SpanKind(OpenEnum):
    AGENT_RUN = "agent_run"
    MODEL_GENERATION = "model_generation"
    MODEL_STEP = "model_step"
    MODEL_INFERENCE = "model_inference"
    MODEL_CHUNK = "model_chunk"
    TOOL_CALL = "tool_call"
    CLIENT_TOOL_CALL = "client_tool_call"
    PROVIDER_TOOL_CALL = "provider_tool_call"
    MCP_TOOL_CALL = "mcp_tool_call"
    WORKFLOW_RUN = "workflow_run"
    WORKFLOW_STEP = "workflow_step"
    WORKFLOW_CONDITIONAL = "workflow_conditional"
    WORKFLOW_CONDITIONAL_EVAL = "workflow_conditional_eval"
    WORKFLOW_PARALLEL = "workflow_parallel"
    WORKFLOW_LOOP = "workflow_loop"
    WORKFLOW_SLEEP = "workflow_sleep"
    WORKFLOW_WAIT_EVENT = "workflow_wait_event"
    MEMORY_OPERATION = "memory_operation"
    RAG_INGESTION = "rag_ingestion"
    RAG_EMBEDDING = "rag_embedding"
    RAG_VECTOR_OPERATION = "rag_vector_operation"
    RAG_ACTION = "rag_action"
    GRAPH_ACTION = "graph_action"
    PROCESSOR_RUN = "processor_run"
    SCORER_RUN = "scorer_run"
    SCORER_STEP = "scorer_step"
    GUARDRAIL = "guardrail"
    RETRIEVAL = "retrieval"
    MAPPING = "mapping"
    SKILL_RESOLUTION = "skill_resolution"
    WORKSPACE_ACTION = "workspace_action"
    HTTP_REQUEST = "http_request"
    GENERIC = "generic"


class EntityKind(OpenEnum):
    AGENT = "agent"
    WORKFLOW = "workflow"
    TOOL = "tool"
    MODEL = "model"
    SCORER = "scorer"
    PROCESSOR = "processor"
    PIPELINE = "pipeline"
    SERVICE = "service"


@dataclass(frozen=True, kw_only=True)
class AlertsPreview:
    fired: int
    """How many messages would have said firing."""
    points: list[AlertsPreviewPoint]


@dataclass(frozen=True, kw_only=True)
class AlertsPreviewPoint:
    at: datetime
    is_firing: bool | None = None
    value: float | None
    """Null where there were too few runs to tell."""


@dataclass(frozen=True, kw_only=True)
class AnalyticsCosts:
    bucket: str | None = None
    """The buckets' width in seconds, as in 60s. Without tz they are aligned to 1970 in UTC."""
    currency: str
    edges: list[datetime] = _field(default_factory=list)
    """With tz: where every bucket starts, and where the last one ends."""
    filter: str | None = None
    """A query string that lists exactly the runs that spent this. Absent where steps count by their own
    start."""
    from_: datetime
    groups: list[AnalyticsGroup]
    """The most costly first. A run that has several values is in the group of each."""
    input_tokens: int
    is_partial: bool | None = None
    """Some calls have no price, and are not in total_cost."""
    output_tokens: int
    series: list[AnalyticsCostPoint] = _field(default_factory=list)
    """With bucket: the listed groups over time, oldest first."""
    to: datetime
    total_cost: float | None = None
    """In USD. Absent when there were calls and none of them has a price."""
    unpriced_count: int | None = None
    """How many calls have no price."""
    warnings: list[str] = _field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class AnalyticsGroup:
    count: int
    """Calls when grouped by model, provider or agent, steps by entity_name, and otherwise runs. By
    entity_name, (none) has the billed calls alone, and no latency."""
    error_count: int
    input_tokens: int
    is_partial: bool | None = None
    """Some calls have no price, and are not in total_cost."""
    key: str
    latency: AnalyticsLatency
    narrow: str | None = None
    """A query string. Set over the reply's filter, it lists exactly what this counts. Absent where no filter
    does."""
    output_tokens: int
    total_cost: float | None = None
    """In USD. Absent when there were calls and none of them has a price."""
    trace_count: int | None = None
    """How many runs those belong to. Absent where steps count by their own start."""
    unpriced_count: int | None = None
    """How many calls have no price."""


@dataclass(frozen=True, kw_only=True)
class AnalyticsLatency:
    max: float | None = None
    mean: float | None = None
    p50: float | None = None
    p90: float | None = None
    p95: float | None = None
    p99: float | None = None


@dataclass(frozen=True, kw_only=True)
class AnalyticsCostPoint:
    input_tokens: int
    is_partial: bool | None = None
    """Some calls have no price, and are not in total_cost."""
    key: str
    narrow: str | None = None
    """A query string. Set over the reply's filter, it lists exactly what this counts. Absent where no filter
    does."""
    output_tokens: int
    timestamp: datetime
    total_cost: float | None = None
    """In USD. Absent when there were calls and none of them has a price."""
    unpriced_count: int | None = None
    """How many calls have no price."""


class ScoreSource(OpenEnum):
    LIVE = "live"
    OFFLINE = "offline"
    EXPERIMENT = "experiment"
    MANUAL = "manual"


@dataclass(frozen=True, kw_only=True)
class AnalyticsScores:
    bucket: str | None = None
    """The buckets' width in seconds, as in 60s. Without tz they are aligned to 1970 in UTC."""
    edges: list[datetime] = _field(default_factory=list)
    """With tz: where every bucket starts, and where the last one ends."""
    filter: str | None = None
    """With by=run: the query string of the runs whose scores these are."""
    from_: datetime
    scorers: list[AnalyticsScorer]
    """By id."""
    to: datetime
    warnings: list[str] = _field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class AnalyticsScorer:
    count: int
    groups: list[AnalyticsScoreGroup] = _field(default_factory=list)
    """With group_by: the largest first."""
    max: float
    mean: float
    min: float
    narrow: str | None = None
    """A query string. Set over the reply's filter, it lists exactly what this counts. Absent where no filter
    does."""
    scorer_id: str
    series: list[AnalyticsScorePoint] = _field(default_factory=list)
    """With bucket: oldest first, without the empty ones."""
    trace_count: int
    """How many runs the scores belong to."""


@dataclass(frozen=True, kw_only=True)
class AnalyticsScoreGroup:
    count: int
    key: str
    max: float
    mean: float
    min: float
    narrow: str | None = None
    """A query string. Set over the reply's filter, it lists exactly what this counts. Absent where no filter
    does."""
    trace_count: int
    """How many runs the scores belong to."""


@dataclass(frozen=True, kw_only=True)
class AnalyticsScorePoint:
    count: int
    max: float
    mean: float
    min: float
    narrow: str | None = None
    """A query string. Set over the reply's filter, it lists exactly what this counts. Absent where no filter
    does."""
    timestamp: datetime
    trace_count: int
    """How many runs the scores belong to."""


@dataclass(frozen=True, kw_only=True)
class AnalyticsSummary:
    bucket: str | None = None
    """The buckets' width in seconds, as in 60s. Without tz they are aligned to 1970 in UTC."""
    currency: str
    edges: list[datetime] = _field(default_factory=list)
    """With tz: where every bucket starts, and where the last one ends."""
    error_count: int
    """How many runs failed."""
    error_rate: float
    """From 0 to 1."""
    filter: str
    """A query string that lists exactly these runs."""
    from_: datetime
    groups: list[AnalyticsGroup] = _field(default_factory=list)
    """With group_by: the largest first. A run that has several values is in the group of each."""
    input_tokens: int
    is_partial: bool | None = None
    """Some calls have no price, and are not in total_cost."""
    latency: AnalyticsLatency
    output_tokens: int
    series: list[AnalyticsSummaryPoint] = _field(default_factory=list)
    """With bucket: oldest first, without the empty ones."""
    span_count: int
    to: datetime
    total_cost: float | None = None
    """In USD. Absent when there were calls and none of them has a price."""
    trace_count: int
    unpriced_count: int | None = None
    """How many calls have no price."""
    warnings: list[str] = _field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class AnalyticsSummaryPoint:
    error_count: int
    """How many runs failed."""
    error_rate: float
    """From 0 to 1."""
    input_tokens: int
    is_partial: bool | None = None
    """Some calls have no price, and are not in total_cost."""
    latency: AnalyticsLatency
    narrow: str | None = None
    """A query string. Set over the reply's filter, it lists exactly what this counts. Absent where no filter
    does."""
    output_tokens: int
    span_count: int
    timestamp: datetime
    total_cost: float | None = None
    """In USD. Absent when there were calls and none of them has a price."""
    trace_count: int
    unpriced_count: int | None = None
    """How many calls have no price."""


@dataclass(frozen=True, kw_only=True)
class AuditList:
    entries: list[AuditEntry]
    page: Page


@dataclass(frozen=True, kw_only=True)
class AuditEntry:
    action: str
    actor: str
    audit_id: str
    count: int | None = None
    project: str
    target: str | None = None
    timestamp: datetime


@dataclass(frozen=True, kw_only=True)
class Page:
    has_more: bool
    next_cursor: str | None = None
    """Send it as cursor, with the same filters, sort and order."""
    total: int | None = None
    """Only the feedback list has it, and only when it fits on one page."""


@dataclass(frozen=True, kw_only=True)
class EnrichBackfill:
    done: int
    """The runs done so far, failed ones included."""
    estimate: EnrichEstimate | None = None
    failed: int
    filtered: bool | None = None
    """It was started with filters."""
    finished_at: datetime | None = None
    from_: datetime | None = None
    plugin: str
    projects: list[str]
    scorers: list[str]
    skipped: int
    """The runs that a scorer declined to score, or that no filter or sample took."""
    started_at: datetime | None = None
    """Absent in a dry run."""
    stopped: bool | None = None
    """It was ended before it was done."""
    total: int
    """The runs that there were to do at the start."""


@dataclass(frozen=True, kw_only=True)
class EnrichEstimate:
    calls: int
    """The calls to the model. An answer that it gave before is not paid for again."""
    dollars: float | None = None
    """Their likely cost, if the model has a price."""
    most_dollars: float | None = None
    """Their cost if every reply were as long as is allowed."""


@dataclass(frozen=True, kw_only=True)
class Capabilities:
    alerts: bool
    """The config file has a channel, so views can alert."""
    backend: str
    custom_facets: bool
    declarative_retention: bool
    default_project: str
    """The project of this caller's requests that name none."""
    delta_polling: bool
    discovery: bool
    discovery_label_values: bool
    idempotent_schema_init: bool
    immediate_deletes: bool
    index_limit: int
    maintenance: bool
    """The server backs up and checks its store."""
    model_calls: bool
    """The config file has a model for plugins to ask."""
    partition_drop_retention: bool
    partitioning: str
    per_signal_retention: bool
    plugins: list[Plugin]
    purge: str
    purge_within_seconds: float
    """A purge starts at most this long after a delete."""
    redaction: bool
    retention_days: int
    """How long this project's data is kept after it arrived. Zero is for ever."""
    scoring: bool
    text_search: str
    """What q matches: words."""
    theme_analysis: bool
    unicode_case_folding: bool
    writers: str


@dataclass(frozen=True, kw_only=True)
class Plugin:
    abilities: list[Capability]
    facets: list[str]
    name: str
    rules: list[str]
    scorers: list[str]
    sha256: str
    version: str


class Capability(OpenEnum):
    ALERTS = "alerts"
    CUSTOM_FACETS = "custom_facets"
    MAINTENANCE = "maintenance"
    MODEL_CALLS = "model_calls"
    REDACTION = "redaction"
    SCORING = "scoring"


@dataclass(frozen=True, kw_only=True)
class ChannelList:
    channels: list[AlertsChannelStatus]


@dataclass(frozen=True, kw_only=True)
class AlertsChannelStatus:
    format: str | None = None
    """Absent if an alert names a channel that the config file no longer has."""
    is_failing: bool
    """A message has failed more than once, or the channel is gone."""
    last_error: str | None = None
    name: str
    waiting: int
    """The messages that have yet to be delivered."""


@dataclass(frozen=True, kw_only=True)
class ChannelTest:
    failure: str | None = None
    is_delivered: bool


@dataclass(frozen=True, kw_only=True)
class StoreCheck:
    problem: str | None = None
    sound: bool


@dataclass(frozen=True, kw_only=True)
class Comparison:
    baseline_runs: int
    candidate_runs: int
    cases: list[ComparisonCase]
    """The candidate's cases, the worst first."""
    is_regression: bool
    """One of the measures is, or no case has a scored answer, or more new cases failed than the tolerance
    allows."""
    measures: list[ComparisonMeasure]
    pairs: int
    """The cases that both sides ran. If there are any, only they are compared."""
    warnings: list[str] = _field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class ComparisonCase:
    baseline: ComparisonRun | None = None
    candidate: ComparisonRun
    case_id: str
    is_failed: bool
    """The candidate gave no answer, in at least one run."""
    is_unscored: bool
    """A scorer that was asked for gave the candidate's answer no score."""
    is_worse: bool
    """A score fell, or it failed or went unscored more often than in the baseline."""
    question: str | None = None
    """Texts come with the first 100 cases only, and are cut at 2,000 bytes."""


@dataclass(frozen=True, kw_only=True)
class ComparisonRun:
    answer: str | None = None
    error: str | None = None
    scores: dict[str, float]
    trace_id: str


@dataclass(frozen=True, kw_only=True)
class ComparisonMeasure:
    baseline: float | None = None
    candidate: float | None = None
    confidence: float | None = None
    """The interval's level, such as 0.97. It rises with the number of measures."""
    count: int
    """The pairs that have it, or else the runs of the smaller side."""
    high: float | None = None
    is_regression: bool
    """It is worse by more than chance, or than the tolerance. Duration and cost never are."""
    low: float | None = None
    """The interval of the difference, candidate minus baseline."""
    name: str
    """score:ID, failed (a share), unscored:ID (a share), duration (milliseconds) or cost (USD a run)."""
    outcome: ComparisonOutcome | None = None


class ComparisonOutcome(OpenEnum):
    WORSE = "worse"
    BETTER = "better"
    NO_CLEAR_CHANGE = "no_clear_change"
    TOO_FEW_TO_TELL = "too_few_to_tell"


@dataclass(frozen=True, kw_only=True)
class DatasetList:
    datasets: list[Dataset]


@dataclass(frozen=True, kw_only=True)
class Dataset:
    case_count: int
    name: str


@dataclass(frozen=True, kw_only=True)
class CaseDeletion:
    deleted: int


@dataclass(frozen=True, kw_only=True)
class CaseList:
    cases: list[DatasetCase]
    page: Page


@dataclass(frozen=True, kw_only=True)
class DatasetCase:
    added_at: datetime
    """Sorting by it gives the order in which the cases were added."""
    expected: Any = None
    id: str | None = None
    """Without one, it gets a hash of its content."""
    input: Any
    metadata: Any = None
    trace_id: str | None = None


@dataclass(frozen=True, kw_only=True)
class DatasetSaving:
    added: int
    changed: int
    skipped: int | None = None
    """Runs in which no question was found."""
    unchanged: int


class LogLevel(OpenEnum):
    TRACE = "trace"
    DEBUG = "debug"
    INFO = "info"
    WARN = "warn"
    ERROR = "error"
    FATAL = "fatal"


@dataclass(frozen=True, kw_only=True)
class Deltas:
    cursor: str
    """Send it with the next poll. It is unchanged if nothing has arrived."""
    deleted: list[str] = _field(default_factory=list)
    """The runs that were deleted or erased, whatever the filters. Drop their rows before you take this
    reply's."""
    has_more: bool
    """More has arrived already: poll again at once."""
    logs: list[ListedLog] = _field(default_factory=list)
    removed: list[str] = _field(default_factory=list)
    """The trace, span or log ids of the changed rows that the filters reject. Drop any that you hold."""
    removed_spans: list[StepID] = _field(default_factory=list)
    """The steps in removed, each with its run: a span id alone may be another run's too."""
    signal: str
    spans: list[ListedSpan] = _field(default_factory=list)
    traces: list[Trace] = _field(default_factory=list)
    warnings: list[str] = _field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class ListedLog:
    correlation: Correlation
    event_name: str | None = None
    fields: Any = None
    level: LogLevel
    log_id: str
    logger: str | None = None
    marks: list[MatchMarks] = _field(default_factory=list)
    """With match: what to mark in the message and in the fields' values."""
    match: MatchExcerpt | None = None
    mentions: list[str] = _field(default_factory=list)
    """Keyed hashes of the e-mail addresses that were masked in it."""
    message: str
    ordinal: int | None = None
    other_user_ids: list[str] = _field(default_factory=list)
    received_at: datetime
    span_id: str | None = None
    timestamp: datetime
    trace_id: str | None = None


@dataclass(frozen=True, kw_only=True)
class Correlation:
    environment: str | None = None
    experiment_id: str | None = None
    project: str
    release: str | None = None
    request_id: str | None = None
    resource_id: str | None = None
    run_id: str | None = None
    service_name: str | None = None
    service_version: str | None = None
    session_id: str | None = None
    thread_id: str | None = None
    user_id: str | None = None


@dataclass(frozen=True, kw_only=True)
class MatchMarks:
    ranges: list[MatchRange]
    """The stretches of text to mark, in order and apart."""
    text: str
    """One whole string of the step: a name, its error, a part's text, or a value in its JSON."""
    weight: int
    """The most words that one of the ranges has. The greatest weight is the place to show first."""


@dataclass(frozen=True, kw_only=True)
class MatchRange:
    end: int
    """In Unicode code points, exclusive."""
    start: int
    """In Unicode code points, inclusive: snippet[start:end] in Python, [...snippet].slice(start, end) in
    JavaScript."""


@dataclass(frozen=True, kw_only=True)
class MatchExcerpt:
    closeness: LikeCloseness | None = None
    differences: list[LikeDifference] = _field(default_factory=list)
    """Where the passage departs from what was searched for, in order."""
    found_by: MatchFoundBy | None = None
    ranges: list[MatchRange]
    """Where the words are in snippet, in order and apart."""
    snippet: str
    """Plain text around the words, on one line. An ellipsis marks a cut."""


class LikeCloseness(OpenEnum):
    EXACT = "exact"
    CLOSE = "close"
    WEAK = "weak"


@dataclass(frozen=True, kw_only=True)
class LikeDifference:
    said: str
    """What the passage has there. Empty if it lacks the words."""
    typed: str
    """What the search has there. Empty if it left the words out."""


class MatchFoundBy(OpenEnum):
    PHRASE = "phrase"
    WORDS = "words"
    LIKE = "like"


@dataclass(frozen=True, kw_only=True)
class StepID:
    span_id: str
    trace_id: str


@dataclass(frozen=True, kw_only=True)
class ListedSpan:
    attributes: Any = None
    correlation: Correlation
    cost: Cost | None = None
    dropped: Dropped | None = None
    duration_ns: int | None = None
    end_time: datetime | None = None
    entity_id: str | None = None
    entity_kind: EntityKind | None = None
    entity_name: str | None = None
    error: SpanError | None = None
    events: list[SpanEvent] = _field(default_factory=list)
    external_parent_span_id: str | None = None
    input: Any = None
    is_billed: bool | None = None
    is_event: bool
    is_root: bool
    kind: SpanKind
    links: list[SpanLink] = _field(default_factory=list)
    match: Match | None = None
    mentions: list[str] = _field(default_factory=list)
    """Keyed hashes of the e-mail addresses that were masked in it."""
    metadata: Any = None
    model: str | None = None
    model_parameters: Any = None
    name: str
    other_user_ids: list[str] = _field(default_factory=list)
    output: Any = None
    parent_span_id: str | None = None
    provider: str | None = None
    received_at: datetime
    request_model: str | None = None
    resource: Any = None
    response_id: str | None = None
    run_name: str | None = None
    scope: Any = None
    span_id: str
    start_time: datetime
    status: Status
    tags: list[str] = _field(default_factory=list)
    trace_id: str
    usage: Usage | None = None


@dataclass(frozen=True, kw_only=True)
class Cost:
    currency: str
    input_cost: float | None = None
    is_estimated: bool
    is_partial: bool | None = None
    output_cost: float | None = None
    price_book: str | None = None
    total_cost: float


@dataclass(frozen=True, kw_only=True)
class Dropped:
    attributes: int | None = None
    events: int | None = None
    links: int | None = None


@dataclass(frozen=True, kw_only=True)
class SpanError:
    details: Any = None
    domain: str | None = None
    kind: str | None = None
    message: str
    retryable: bool | None = None
    stack: str | None = None


@dataclass(frozen=True, kw_only=True)
class SpanEvent:
    attributes: Any = None
    name: str
    time: datetime | None = None


@dataclass(frozen=True, kw_only=True)
class SpanLink:
    attributes: Any = None
    kind: str | None = None
    span_id: str | None = None
    trace_id: str


@dataclass(frozen=True, kw_only=True)
class Match:
    closeness: LikeCloseness | None = None
    differences: list[LikeDifference] = _field(default_factory=list)
    """Where the passage departs from what was searched for, in order."""
    field: MatchField
    found_by: MatchFoundBy | None = None
    message: int | None = None
    """The message's index in that side of the step's conversation. Absent if the words are in none."""
    ranges: list[MatchRange]
    """Where the words are in snippet, in order and apart."""
    role: ConversationRole | None = None
    snippet: str
    """Plain text around the words, on one line. An ellipsis marks a cut."""
    span_id: str
    span_kind: SpanKind
    span_name: str


class MatchField(OpenEnum):
    NAME = "name"
    INPUT = "input"
    OUTPUT = "output"
    ERROR = "error"


class ConversationRole(OpenEnum):
    SYSTEM = "system"
    USER = "user"
    ASSISTANT = "assistant"
    TOOL = "tool"


@dataclass(frozen=True, kw_only=True)
class Usage:
    input_details: InputDetails | None = None
    input_tokens: int | None = None
    output_details: OutputDetails | None = None
    output_tokens: int | None = None
    reading: str | None = None
    total_tokens: int | None = None


@dataclass(frozen=True, kw_only=True)
class InputDetails:
    audio: int | None = None
    cache_read: int | None = None
    cache_read_audio: int | None = None
    cache_write: int | None = None
    cache_write_1h: int | None = None
    cache_write_5m: int | None = None
    image: int | None = None
    text: int | None = None


@dataclass(frozen=True, kw_only=True)
class OutputDetails:
    audio: int | None = None
    image: int | None = None
    reasoning: int | None = None
    text: int | None = None


@dataclass(frozen=True, kw_only=True)
class Trace:
    correlation: Correlation
    cost: Cost | None = None
    duration_ns: int | None = None
    end_time: datetime | None = None
    error_count: int
    facets: dict[str, list[str]] = _field(default_factory=dict)
    feedback_summary: dict[str, int]
    input_preview: str | None = None
    """With preview: how the user's question starts."""
    is_complete: bool
    kind: SpanKind
    match: Match | None = None
    model_count: int
    name: str
    output_preview: str | None = None
    """With preview: how the answer starts."""
    received_at: datetime
    root_span_id: str | None = None
    score_summary: dict[str, float]
    span_count: int
    start_time: datetime
    status: Status
    tags: list[str] = _field(default_factory=list)
    tool_count: int
    trace_id: str
    usage: Usage | None = None


@dataclass(frozen=True, kw_only=True)
class Discovery:
    facet: str
    has_more: bool | None = None
    """The limit cut the list short: narrow it with prefix."""
    key: str | None = None
    values: list[FacetValue]
    """Ordered by value, byte by byte."""
    warnings: list[str] = _field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class FacetValue:
    last_seen: datetime
    value: str


@dataclass(frozen=True, kw_only=True)
class ExperimentList:
    experiments: list[Experiment]


@dataclass(frozen=True, kw_only=True)
class Experiment:
    dataset: str | None = None
    """Absent if an application sent the runs."""
    error_count: int
    experiment_id: str
    finished_at: datetime | None = None
    run_count: int
    scores: dict[str, float]
    """Each scorer's mean."""
    started_at: datetime | None = None


@dataclass(frozen=True, kw_only=True)
class ExperimentProgress:
    done: int
    """The trials that were recorded before."""
    total: int
    """The dataset's cases, times repeat."""


@dataclass(frozen=True, kw_only=True)
class ExperimentScoring:
    next: str | None = None
    """Send it as after. Without it, the experiment is finished."""
    runs: int
    """The runs that this step looked at."""
    skipped: list[EnrichSkip]
    """Why a scorer gave one of them no score."""


@dataclass(frozen=True, kw_only=True)
class EnrichSkip:
    failed: bool | None = None
    """The plugin or its model failed, rather than declined."""
    reason: str
    scorer_id: str
    """* for a run that was not found."""
    span_id: str | None = None
    """The step, for a scorer of single steps."""
    trace_id: str


@dataclass(frozen=True, kw_only=True)
class ResultReceipt:
    recorded: int
    """A result is passed over if its case was changed or removed meanwhile."""


@dataclass(frozen=True, kw_only=True)
class ExperimentBatch:
    next: str | None = None
    """Send it as after. It is absent from the last batch."""
    trials: list[ExperimentTrial]


@dataclass(frozen=True, kw_only=True)
class ExperimentTrial:
    case: Case
    case_id: str
    case_version: str
    span_id: str
    trace_id: str


@dataclass(frozen=True, kw_only=True)
class Case:
    expected: Any = None
    id: str | None = None
    """Without one, it gets a hash of its content."""
    input: Any
    metadata: Any = None
    trace_id: str | None = None


class FeedbackKind(OpenEnum):
    THUMBS = "thumbs"
    RATING = "rating"
    CORRECTION = "correction"
    TAG = "tag"
    COMMENT = "comment"


@dataclass(frozen=True, kw_only=True)
class FeedbackList:
    feedback: list[Feedback]
    page: Page


@dataclass(frozen=True, kw_only=True)
class Feedback:
    author_id: str | None = None
    author_kind: str | None = None
    comment: str | None = None
    correlation: Correlation
    feedback_id: str
    kind: FeedbackKind
    metadata: Any = None
    span_id: str | None = None
    timestamp: datetime
    trace_id: str | None = None
    value: Any


@dataclass(frozen=True, kw_only=True)
class RecordDeletion:
    records: int


@dataclass(frozen=True, kw_only=True)
class AnalyticsHistogram:
    bucket: str | None = None
    """The buckets' width in seconds, as in 60s. Without tz they are aligned to 1970 in UTC."""
    buckets: list[AnalyticsHistogramBucket]
    """Oldest first, empty ones included."""
    edges: list[datetime] = _field(default_factory=list)
    """With tz: where every bucket starts, and where the last one ends."""
    from_: datetime
    outside: int | None = None
    """Without from or to: the rows of total that are in no bucket, because their time cannot be right."""
    to: datetime
    total: int
    warnings: list[str] = _field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class AnalyticsHistogramBucket:
    count: int
    error_count: int
    """Failed runs or steps, or logs of level error and above."""
    narrow: str | None = None
    """A query string. Set over the reply's filter, it lists exactly what this counts. Absent where no filter
    does."""
    timestamp: datetime


@dataclass(frozen=True, kw_only=True)
class LogList:
    groups: list[SearchGroup] = _field(default_factory=list)
    """With search, on the first page: how many rows were found in each way."""
    logs: list[ListedLog]
    masked: list[Masked] = _field(default_factory=list)
    """What was left out of the search, because redaction removes it before it is stored."""
    no_match: MatchMiss | None = None
    page: Page
    warnings: list[str] = _field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class SearchGroup:
    count: int
    """How many rows it has that no group before it has."""
    found_by: MatchFoundBy
    more: bool
    """Counting stopped early: there are at least count."""
    param: str
    """The parameter that, in place of search, asks for this group and the exact ones before it."""
    value: str
    """That parameter's value."""


@dataclass(frozen=True, kw_only=True)
class Masked:
    kind: str
    """As in its redaction marker, such as email."""
    mentions: bool
    """Send text as mentions to find the runs that had it."""
    text: str | None = None
    """Only an e-mail address is named."""


@dataclass(frozen=True, kw_only=True)
class MatchMiss:
    absent_words: list[str]
    """The words that are nowhere in the project."""
    apart_words: list[str]
    """The words that are found, but not in the step that comes closest."""
    other_filters: bool
    """The search finds something once every other filter is dropped."""
    outside_window: bool
    """The search finds something without from and to."""
    suggestion: str | None = None
    """q without those words. It finds something."""


@dataclass(frozen=True, kw_only=True)
class AnalyticsMetric:
    bucket: str | None = None
    """The buckets' width in seconds, as in 60s. Without tz they are aligned to 1970 in UTC."""
    edges: list[datetime] = _field(default_factory=list)
    """With tz: where every bucket starts, and where the last one ends."""
    from_: datetime
    name: str
    series: list[AnalyticsSeries]
    """One for each combination of the group_by labels."""
    to: datetime
    unit: str | None = None
    warnings: list[str] = _field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class AnalyticsSeries:
    labels: dict[str, str] = _field(default_factory=dict)
    points: list[AnalyticsPoint]
    """Oldest first, without the empty buckets."""


@dataclass(frozen=True, kw_only=True)
class AnalyticsPoint:
    count: int
    """How many measurements it stands for."""
    exemplar_trace_id: str | None = None
    """One of the runs behind it."""
    timestamp: datetime
    value: float


@dataclass(frozen=True, kw_only=True)
class PluginList:
    config_problem: str | None = None
    """Why the config file, as it is now, is not in force."""
    plugins: list[PluginStatus]


@dataclass(frozen=True, kw_only=True)
class PluginStatus:
    abilities: list[Capability]
    activity: EnrichActivity | None = None
    backlog: EnrichBacklog | None = None
    bundled: bool
    calls: int
    description: str | None = None
    facets: list[str]
    failures: int
    file: str | None = None
    """Its name in the plugins folder."""
    hits: dict[str, int]
    """The stretches of text redacted, by rule."""
    last_failure: str | None = None
    last_failure_at: datetime | None = None
    model: ModelUse | None = None
    name: str
    problem: str | None = None
    """Why the file does not load. If the state is stale, an earlier version serves."""
    rules: list[str]
    scorers: list[str]
    sha256: str
    state: PluginState
    time_ms: float
    """The time that those calls took."""
    version: str


@dataclass(frozen=True, kw_only=True)
class EnrichActivity:
    failed_runs: int
    held_up: str | None = None
    """Why it cannot go on just now. It will catch up."""
    last_error: str | None = None
    last_failed_run: str | None = None
    runs: int
    """The runs that it was given, live or in a backfill."""


@dataclass(frozen=True, kw_only=True)
class EnrichBacklog:
    in_backfill: int | None = None
    """How many of them are the backfill's."""
    is_partial: bool | None = None
    """There may be more: the count was cut short."""
    runs: int
    """The new runs that wait for it, and what is left of its backfill."""


@dataclass(frozen=True, kw_only=True)
class ModelUse:
    all_today: ModelSpend
    calls_per_day: int
    dollars_per_day: float | None = None
    """Absent for a model without a price."""
    last_error: str | None = None
    """The latest trouble in calling the model from this server."""
    last_error_at: datetime | None = None
    model: str | None = None
    """Its provider's name for it. Absent if the plugin is granted none."""
    name: str | None = None
    """Its name in the config file."""
    today: ModelSpend
    total: ModelSpend
    waiting: str | None = None
    """Why no call is made just now, such as a spent budget."""


@dataclass(frozen=True, kw_only=True)
class ModelSpend:
    calls: int
    dollars: float | None = None
    """Absent for a model without a price."""
    input_tokens: int
    output_tokens: int


class PluginState(OpenEnum):
    SERVING = "serving"
    STALE = "stale"
    FAILED = "failed"


@dataclass(frozen=True, kw_only=True)
class DryRun:
    ability: Capability
    facets: dict[str, list[str]] = _field(default_factory=dict)
    failure: str | None = None
    """Why the plugin gave no result, with what it said itself."""
    hits: list[RedactionHit] = _field(default_factory=list)
    plugin: str
    scores: list[Score] = _field(default_factory=list)
    skipped: list[EnrichSkip] = _field(default_factory=list)
    text: str | None = None
    """For a stored run: a JSON array of its names, messages and attributes."""
    time_ms: float


@dataclass(frozen=True, kw_only=True)
class RedactionHit:
    plugin: str
    rule: str


@dataclass(frozen=True, kw_only=True)
class Score:
    correlation: Correlation
    cost: Cost | None = None
    label: str | None = None
    max: float | None
    metadata: Any = None
    min: float | None
    reason: str | None = None
    score_id: str
    score_trace_id: str | None = None
    scorer_id: str
    scorer_version: str | None = None
    source: ScoreSource
    span_id: str | None = None
    timestamp: datetime
    trace_id: str | None = None
    value: float


@dataclass(frozen=True, kw_only=True)
class PseudonymKeys:
    keys: list[str]
    """The store's own, then those that it adopted."""


@dataclass(frozen=True, kw_only=True)
class PseudonymKeyIDs:
    ids: list[str]
    """As an export's pseudonym_keys names them."""


@dataclass(frozen=True, kw_only=True)
class PurgeStatus:
    last_purge: datetime | None = None
    pending: bool
    """Something has been deleted and not yet purged."""
    pending_since: datetime | None = None
    starts_by: datetime | None = None
    """The latest time at which the pending purge starts."""


@dataclass(frozen=True, kw_only=True)
class Redaction:
    hits: list[RedactionHit]
    text: str


@dataclass(frozen=True, kw_only=True)
class Reredaction:
    purge: PurgeStatus
    rewritten: int
    """Runs, and groups of records outside any run, that were written anew."""


@dataclass(frozen=True, kw_only=True)
class EnrichOutcome:
    scores: list[Score]
    scores_written: int
    skipped: list[EnrichSkip]
    traces_scored: int
    """The runs that were found."""


@dataclass(frozen=True, kw_only=True)
class EnrichScorer:
    asks_model: bool | None = None
    description: str
    each_step: str | None = None
    """The kind of step that it scores, if it scores single steps."""
    filter: str | None = None
    """The runs that it is for, as a query string of the run list."""
    id: str
    live: bool
    """It scores new runs by itself."""
    needs_config: bool
    """It runs only when it is named, and needs config."""
    plugin: str
    sample: float | None = None
    """The share of them that it takes, chosen by trace id."""


@dataclass(frozen=True, kw_only=True)
class Agreement:
    both_bad: int
    both_good: int
    compared: int
    """The runs that both it and a person have judged."""
    disagreements: list[AgreementDisagreement]
    """The newest first."""
    is_partial: bool | None = None
    """Only the newest runs were compared."""
    kappa: float | None = None
    """Cohen's kappa: 0 is what chance gives, and 1 is full agreement."""
    people_differ: int
    """The runs that are left out, because people differ on them."""
    rate: float | None = None
    """The share of them on which they agree."""
    scorer_id: str
    too_lenient: int
    """It found them good, and people bad."""
    too_strict: int
    """It found them bad, and people good."""


@dataclass(frozen=True, kw_only=True)
class AgreementDisagreement:
    basis: str
    """What people gave: thumbs, or the id of their scores."""
    label: str | None = None
    name: str
    people_good: bool
    """People found the run good, and the scorer did not."""
    reason: str | None = None
    start_time: datetime
    trace_id: str
    value: float


@dataclass(frozen=True, kw_only=True)
class ScoreList:
    page: Page
    scores: list[Score]


@dataclass(frozen=True, kw_only=True)
class SendersReport:
    examined: int
    """How many of the latest steps that look like model calls were examined."""
    senders: list[SendersSender]
    """By scope. Empty if all is understood."""


@dataclass(frozen=True, kw_only=True)
class SendersSender:
    calls: int
    scope: str
    span_id: str
    trace_id: str
    """With span_id, the latest example."""
    unknown_keys: list[str]
    """Attributes of those calls that mean nothing to mcpd."""
    unpriced_models: list[str]
    without_counts: int
    """Failed calls are left out."""
    without_price: int
    """Of those with counts."""
    without_text: int


@dataclass(frozen=True, kw_only=True)
class SessionList:
    page: Page
    sessions: list[Session]
    warnings: list[str] = _field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Session:
    cost: Cost | None = None
    error_count: int
    """How many of its runs failed."""
    last_time: datetime
    """When its latest run started."""
    lowest_score: float | None = None
    matching_runs: int
    """How many of its runs the filters select."""
    run_count: int
    session_id: str
    start_time: datetime
    """When its first run started."""
    user_id: str | None = None


@dataclass(frozen=True, kw_only=True)
class SessionDetail:
    page: Page
    session: Session
    turns: list[Turn]
    """Oldest first."""


@dataclass(frozen=True, kw_only=True)
class Turn:
    answer: str
    correlation: Correlation
    cost: Cost | None = None
    duration_ns: int | None = None
    end_time: datetime | None = None
    error_count: int
    facets: dict[str, list[str]] = _field(default_factory=dict)
    feedback_summary: dict[str, int]
    is_complete: bool
    is_cut: bool | None = None
    """The question or the answer goes on: the run has all of it."""
    kind: SpanKind
    model_count: int
    name: str
    question: str
    received_at: datetime
    root_span_id: str | None = None
    score_summary: dict[str, float]
    span_count: int
    start_time: datetime
    status: Status
    tags: list[str] = _field(default_factory=list)
    tool_count: int
    trace_id: str
    usage: Usage | None = None


@dataclass(frozen=True, kw_only=True)
class SpanList:
    groups: list[SearchGroup] = _field(default_factory=list)
    """With search, on the first page: how many rows were found in each way."""
    masked: list[Masked] = _field(default_factory=list)
    """What was left out of the search, because redaction removes it before it is stored."""
    no_match: MatchMiss | None = None
    page: Page
    spans: list[ListedSpan]
    warnings: list[str] = _field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class SubjectErasure:
    deleted: int
    """The run's row, spans, logs, metric points, scores and feedback together."""
    deletes_pending: bool
    """The backend applies the delete after this reply, and the counts say what matched."""
    documents: int
    feedback: int
    logs: int
    metrics: int
    note: str | None = None
    project: str
    purge: PurgeStatus
    scores: int
    spans: int
    subject: str
    """What the audit log calls this user: a keyed hash."""
    traces: int
    unmatchable_identifiers: int
    """How many keys to imported pseudonyms this server lacks. Unless it is 0, records of the user may
    remain."""


@dataclass(frozen=True, kw_only=True)
class TraceList:
    groups: list[SearchGroup] = _field(default_factory=list)
    """With search, on the first page: how many rows were found in each way."""
    masked: list[Masked] = _field(default_factory=list)
    """What was left out of the search, because redaction removes it before it is stored."""
    no_match: MatchMiss | None = None
    page: Page
    traces: list[Trace]
    warnings: list[str] = _field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class TraceDeletion:
    deleted: int
    """The run's row, spans, logs, metric points, scores and feedback together."""
    deletes_pending: bool
    """The backend applies the delete after this reply, and the counts say what matched."""
    purge: PurgeStatus


@dataclass(frozen=True, kw_only=True)
class TraceDetail:
    feedback: list[Feedback] = _field(default_factory=list)
    highlights: StepsHighlights
    logs: list[LogRecord] = _field(default_factory=list)
    matching_spans: list[str] = _field(default_factory=list)
    """With words to locate: every step that holds them, in the order of spans. trace.match has the one that
    said them first."""
    metadata: dict[str, list[str]] = _field(default_factory=dict)
    """The values in all the steps' metadata, by key, as meta.KEY takes them."""
    scores: list[Score] = _field(default_factory=list)
    spans: list[Span]
    """By start time. Of steps that start together, a parent comes first, then the first to end, then the
    lower id."""
    trace: Trace
    warnings: list[str] = _field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class StepsHighlights:
    answer: str | None = None
    """The step that first said the run's answer."""
    costliest: str | None = None
    """The call with the highest cost in USD."""
    slowest: str | None = None
    """The step that spent the most time in itself, while none of its children ran."""
    unpriced: str | None = None
    """The largest call without a price, if it has more tokens than costliest: it may have cost more."""


@dataclass(frozen=True, kw_only=True)
class LogRecord:
    correlation: Correlation
    event_name: str | None = None
    fields: Any = None
    level: LogLevel
    log_id: str
    logger: str | None = None
    mentions: list[str] = _field(default_factory=list)
    """Keyed hashes of the e-mail addresses that were masked in it."""
    message: str
    ordinal: int | None = None
    other_user_ids: list[str] = _field(default_factory=list)
    received_at: datetime
    span_id: str | None = None
    timestamp: datetime
    trace_id: str | None = None


@dataclass(frozen=True, kw_only=True)
class Span:
    attributes: Any = None
    correlation: Correlation
    cost: Cost | None = None
    dropped: Dropped | None = None
    duration_ns: int | None = None
    end_time: datetime | None = None
    entity_id: str | None = None
    entity_kind: EntityKind | None = None
    entity_name: str | None = None
    error: SpanError | None = None
    events: list[SpanEvent] = _field(default_factory=list)
    external_parent_span_id: str | None = None
    input: Any = None
    is_billed: bool | None = None
    is_event: bool
    is_root: bool
    kind: SpanKind
    links: list[SpanLink] = _field(default_factory=list)
    mentions: list[str] = _field(default_factory=list)
    """Keyed hashes of the e-mail addresses that were masked in it."""
    metadata: Any = None
    model: str | None = None
    model_parameters: Any = None
    name: str
    other_user_ids: list[str] = _field(default_factory=list)
    output: Any = None
    parent_span_id: str | None = None
    provider: str | None = None
    received_at: datetime
    request_model: str | None = None
    resource: Any = None
    response_id: str | None = None
    run_name: str | None = None
    scope: Any = None
    span_id: str
    start_time: datetime
    status: Status
    tags: list[str] = _field(default_factory=list)
    trace_id: str
    usage: Usage | None = None


@dataclass(frozen=True, kw_only=True)
class SpanDetail:
    conversation: ConversationView
    marks: list[MatchMarks] = _field(default_factory=list)
    """With words to locate: what to mark, for each different text of the step that has any."""
    match: Match | None = None
    span: Span
    warnings: list[str] = _field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class ConversationView:
    input: ConversationSide
    output: ConversationSide


@dataclass(frozen=True, kw_only=True)
class ConversationSide:
    messages: list[ConversationMessage]
    rest: Any = None


@dataclass(frozen=True, kw_only=True)
class ConversationMessage:
    name: str | None = None
    parts: list[ConversationPart]
    role: ConversationRole | None = None


@dataclass(frozen=True, kw_only=True)
class ConversationPart:
    id: str | None = None
    is_error: bool | None = None
    media_type: str | None = None
    name: str | None = None
    text: str | None = None
    type: ConversationPartType
    url: str | None = None
    value: Any = None


class ConversationPartType(OpenEnum):
    TEXT = "text"
    REASONING = "reasoning"
    TOOL_CALL = "tool_call"
    TOOL_RESULT = "tool_result"
    DOCUMENT = "document"
    IMAGE = "image"
    FILE = "file"
    JSON = "json"


@dataclass(frozen=True, kw_only=True)
class ViewList:
    views: list[ListedView]


@dataclass(frozen=True, kw_only=True)
class ListedView:
    alert: Alert | None = None
    filter: str
    """A query string of the run list's filters, without what redaction masks."""
    history: list[AlertChange] = _field(default_factory=list)
    """The alert's latest changes of state, oldest first."""
    name: str
    problem: str | None = None
    """With counts: why the filter cannot be applied, such as a plugin that is gone."""
    run_count: int | None = None
    """With counts: the runs that it lists."""
    status: AlertStatus | None = None


@dataclass(frozen=True, kw_only=True)
class Alert:
    above: float | None = None
    """It fires when the figure is strictly above this."""
    below: float | None = None
    """It fires when the figure is strictly below this."""
    channel: str | None = None
    """The name of a channel in the server's config file."""
    measure: str
    """runs, error_rate (0 to 1), cost (USD), duration_p95 (milliseconds), or score:ID (that scorer's
    mean)."""
    min_runs: int | None = None
    """With fewer runs the state is unknown. The default is 20, but 0 for runs and cost."""
    over: str
    """The figure covers the runs that arrived this long before now, such as 10m."""


@dataclass(frozen=True, kw_only=True)
class AlertChange:
    alert: Alert
    at: datetime
    delivery: AlertDelivery | None = None
    id: str
    """The same in every attempt to deliver it."""
    reason: str | None = None
    runs: int
    """The runs that the figure covers."""
    state: AlertState
    value: float | None = None


@dataclass(frozen=True, kw_only=True)
class AlertDelivery:
    attempts: int
    delivered_at: datetime | None = None
    last_error: str | None = None
    next_attempt: datetime | None = None


class AlertState(OpenEnum):
    OK = "ok"
    FIRING = "firing"
    RESOLVED = "resolved"
    UNKNOWN = "unknown"


@dataclass(frozen=True, kw_only=True)
class AlertStatus:
    calm_since: datetime | None = None
    """While it still fires: since when the figure has been within bounds."""
    is_open: bool
    """It has fired and has not been resolved, even if its state is unknown now."""
    reason: str | None = None
    """Why the state is unknown."""
    since: datetime
    state: AlertState


@dataclass(frozen=True, kw_only=True)
class ViewDeletion:
    name: str


@dataclass(frozen=True, kw_only=True)
class View:
    alert: Alert | None = None
    filter: str
    """A query string of the run list's filters, without what redaction masks."""
    history: list[AlertChange] = _field(default_factory=list)
    """The alert's latest changes of state, oldest first."""
    name: str
    status: AlertStatus | None = None
