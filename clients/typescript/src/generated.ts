// Generated from api/openapi.json by scripts/generate.mjs. Do not edit.
import { rowsOf } from './pages.js'
import { type CallOptions, type Route, Transport } from './transport.js'
import type { Shapes } from './wire.js'

export interface AddRunsRequest {
  /** Only so many, the newest. Without it, more than 10,000 runs are refused. */
  limit?: number
  /** Only these runs. */
  traceIds?: string[]
}

export interface Agreement {
  bothBad: number
  bothGood: number
  /** The runs that both it and a person have judged. */
  compared: number
  /** The newest first. */
  disagreements: AgreementDisagreement[]
  /** Only the newest runs were compared. */
  isPartial?: boolean
  /** Cohen's kappa: 0 is what chance gives, and 1 is full agreement. */
  kappa?: number
  /** The runs that are left out, because people differ on them. */
  peopleDiffer: number
  /** The share of them on which they agree. */
  rate?: number
  scorerId: string
  /** It found them good, and people bad. */
  tooLenient: number
  /** It found them bad, and people good. */
  tooStrict: number
}

export interface AgreementDisagreement {
  /** What people gave: thumbs, or the id of their scores. */
  basis: string
  label?: string
  name: string
  /** People found the run good, and the scorer did not. */
  peopleGood: boolean
  reason?: string
  startTime: string
  traceId: string
  value: number
}

export interface Alert {
  /** It fires when the figure is strictly above this. */
  above?: number
  /** It fires when the figure is strictly below this. */
  below?: number
  /** The name of a channel in the server's config file. */
  channel?: string
  /** runs, error_rate (0 to 1), cost (USD), duration_p95 (milliseconds), or score:ID (that scorer's mean). */
  measure: string
  /** With fewer runs the state is unknown. The default is 20, but 0 for runs and cost. */
  minRuns?: number
  /** The figure covers the runs that arrived this long before now, such as 10m. */
  over: string
}

export interface AlertChange {
  alert: Alert
  at: string
  delivery?: AlertDelivery
  /** The same in every attempt to deliver it. */
  id: string
  reason?: string
  /** The runs that the figure covers. */
  runs: number
  state: AlertState
  value?: number
}

export interface AlertDelivery {
  attempts: number
  deliveredAt?: string
  lastError?: string
  nextAttempt?: string
}

export interface AlertInput {
  /** It fires when the figure is strictly above this. */
  above?: number
  /** It fires when the figure is strictly below this. */
  below?: number
  /** The name of a channel in the server's config file. */
  channel?: string
  /** runs, error_rate (0 to 1), cost (USD), duration_p95 (milliseconds), or score:ID (that scorer's mean). */
  measure?: string
  /** With fewer runs the state is unknown. The default is 20, but 0 for runs and cost. */
  minRuns?: number
  /** The figure covers the runs that arrived this long before now, such as 10m. */
  over?: string
}

export const alertStateValues = ['ok', 'firing', 'resolved', 'unknown'] as const
export type AlertState = (typeof alertStateValues)[number]

export interface AlertStatus {
  /** While it still fires: since when the figure has been within bounds. */
  calmSince?: string
  /** It has fired and has not been resolved, even if its state is unknown now. */
  isOpen: boolean
  /** Why the state is unknown. */
  reason?: string
  since: string
  state: AlertState
}

export interface AlertsChannelStatus {
  /** Absent if an alert names a channel that the config file no longer has. */
  format?: string
  /** A message has failed more than once, or the channel is gone. */
  isFailing: boolean
  lastError?: string
  name: string
  /** The messages that have yet to be delivered. */
  waiting: number
}

export interface AlertsPreview {
  /** How many messages would have said firing. */
  fired: number
  points: AlertsPreviewPoint[]
}

export interface AlertsPreviewPoint {
  at: string
  isFiring?: boolean
  /** Null where there were too few runs to tell. */
  value: number | null
}

export interface AnalyticsCostPoint {
  inputTokens: number
  /** Some calls have no price, and are not in total_cost. */
  isPartial?: boolean
  key: string
  /** A query string. Set over the reply's filter, it lists exactly what this counts. Absent where no filter does. */
  narrow?: string
  outputTokens: number
  timestamp: string
  /** In USD. Absent when there were calls and none of them has a price. */
  totalCost?: number
  /** How many calls have no price. */
  unpricedCount?: number
}

export interface AnalyticsCosts {
  /** The buckets' width in seconds, as in 60s. Without tz they are aligned to 1970 in UTC. */
  bucket?: string
  currency: string
  /** With tz: where every bucket starts, and where the last one ends. */
  edges?: string[]
  /** A query string that lists exactly the runs that spent this. Absent where steps count by their own start. */
  filter?: string
  from: string
  /** The most costly first. A run that has several values is in the group of each. */
  groups: AnalyticsGroup[]
  inputTokens: number
  /** Some calls have no price, and are not in total_cost. */
  isPartial?: boolean
  outputTokens: number
  /** With bucket: the listed groups over time, oldest first. */
  series?: AnalyticsCostPoint[]
  to: string
  /** In USD. Absent when there were calls and none of them has a price. */
  totalCost?: number
  /** How many calls have no price. */
  unpricedCount?: number
  warnings?: string[]
}

export interface AnalyticsGroup {
  /** Calls when grouped by model, provider or agent, steps by entity_name, and otherwise runs. By entity_name, (none) has the billed calls alone, and no latency. */
  count: number
  errorCount: number
  inputTokens: number
  /** Some calls have no price, and are not in total_cost. */
  isPartial?: boolean
  key: string
  latency: AnalyticsLatency
  /** A query string. Set over the reply's filter, it lists exactly what this counts. Absent where no filter does. */
  narrow?: string
  outputTokens: number
  /** In USD. Absent when there were calls and none of them has a price. */
  totalCost?: number
  /** How many runs those belong to. Absent where steps count by their own start. */
  traceCount?: number
  /** How many calls have no price. */
  unpricedCount?: number
}

export interface AnalyticsHistogram {
  /** The buckets' width in seconds, as in 60s. Without tz they are aligned to 1970 in UTC. */
  bucket?: string
  /** Oldest first, empty ones included. */
  buckets: AnalyticsHistogramBucket[]
  /** With tz: where every bucket starts, and where the last one ends. */
  edges?: string[]
  from: string
  /** Without from or to: the rows of total that are in no bucket, because their time cannot be right. */
  outside?: number
  to: string
  total: number
  warnings?: string[]
}

export interface AnalyticsHistogramBucket {
  count: number
  /** Failed runs or steps, or logs of level error and above. */
  errorCount: number
  /** A query string. Set over the reply's filter, it lists exactly what this counts. Absent where no filter does. */
  narrow?: string
  timestamp: string
}

export interface AnalyticsLatency {
  max?: number
  mean?: number
  p50?: number
  p90?: number
  p95?: number
  p99?: number
}

export interface AnalyticsMetric {
  /** The buckets' width in seconds, as in 60s. Without tz they are aligned to 1970 in UTC. */
  bucket?: string
  /** With tz: where every bucket starts, and where the last one ends. */
  edges?: string[]
  from: string
  name: string
  /** One for each combination of the group_by labels. */
  series: AnalyticsSeries[]
  to: string
  unit?: string
  warnings?: string[]
}

export interface AnalyticsPoint {
  /** How many measurements it stands for. */
  count: number
  /** One of the runs behind it. */
  exemplarTraceId?: string
  timestamp: string
  value: number
}

export interface AnalyticsScoreGroup {
  count: number
  key: string
  max: number
  mean: number
  min: number
  /** A query string. Set over the reply's filter, it lists exactly what this counts. Absent where no filter does. */
  narrow?: string
  /** How many runs the scores belong to. */
  traceCount: number
}

export interface AnalyticsScorePoint {
  count: number
  max: number
  mean: number
  min: number
  /** A query string. Set over the reply's filter, it lists exactly what this counts. Absent where no filter does. */
  narrow?: string
  timestamp: string
  /** How many runs the scores belong to. */
  traceCount: number
}

export interface AnalyticsScorer {
  count: number
  /** With group_by: the largest first. */
  groups?: AnalyticsScoreGroup[]
  max: number
  mean: number
  min: number
  /** A query string. Set over the reply's filter, it lists exactly what this counts. Absent where no filter does. */
  narrow?: string
  scorerId: string
  /** With bucket: oldest first, without the empty ones. */
  series?: AnalyticsScorePoint[]
  /** How many runs the scores belong to. */
  traceCount: number
}

export interface AnalyticsScores {
  /** The buckets' width in seconds, as in 60s. Without tz they are aligned to 1970 in UTC. */
  bucket?: string
  /** With tz: where every bucket starts, and where the last one ends. */
  edges?: string[]
  /** With by=run: the query string of the runs whose scores these are. */
  filter?: string
  from: string
  /** By id. */
  scorers: AnalyticsScorer[]
  to: string
  warnings?: string[]
}

export interface AnalyticsSeries {
  labels?: Record<string, string>
  /** Oldest first, without the empty buckets. */
  points: AnalyticsPoint[]
}

export interface AnalyticsSummary {
  /** The buckets' width in seconds, as in 60s. Without tz they are aligned to 1970 in UTC. */
  bucket?: string
  currency: string
  /** With tz: where every bucket starts, and where the last one ends. */
  edges?: string[]
  /** How many runs failed. */
  errorCount: number
  /** From 0 to 1. */
  errorRate: number
  /** A query string that lists exactly these runs. */
  filter: string
  from: string
  /** With group_by: the largest first. A run that has several values is in the group of each. */
  groups?: AnalyticsGroup[]
  inputTokens: number
  /** Some calls have no price, and are not in total_cost. */
  isPartial?: boolean
  latency: AnalyticsLatency
  outputTokens: number
  /** With bucket: oldest first, without the empty ones. */
  series?: AnalyticsSummaryPoint[]
  spanCount: number
  to: string
  /** In USD. Absent when there were calls and none of them has a price. */
  totalCost?: number
  traceCount: number
  /** How many calls have no price. */
  unpricedCount?: number
  warnings?: string[]
}

export interface AnalyticsSummaryPoint {
  /** How many runs failed. */
  errorCount: number
  /** From 0 to 1. */
  errorRate: number
  inputTokens: number
  /** Some calls have no price, and are not in total_cost. */
  isPartial?: boolean
  latency: AnalyticsLatency
  /** A query string. Set over the reply's filter, it lists exactly what this counts. Absent where no filter does. */
  narrow?: string
  outputTokens: number
  spanCount: number
  timestamp: string
  /** In USD. Absent when there were calls and none of them has a price. */
  totalCost?: number
  traceCount: number
  /** How many calls have no price. */
  unpricedCount?: number
}

export interface AuditEntry {
  action: string
  actor: string
  auditId: string
  count?: number
  project: string
  target?: string
  timestamp: string
}

export interface AuditList {
  entries: AuditEntry[]
  page: Page
}

export interface BackfillRequest {
  /** Accept the cost. A backfill that calls a model does not start without it. */
  confirm?: boolean
  /** Count the runs and estimate the cost, and start nothing. */
  dryRun?: boolean
  /** The earliest start, as RFC 3339 or like -7d. Without it: all runs. */
  from?: string
  /** Without it or the X-Mcpd-Project header: every project that the key reaches. */
  project?: string
  /** Without any: the plugin's scorers that are live or need no config. */
  scorers?: string[]
}

export interface BatchInput {
  feedback?: FeedbackInput[]
  ingestKey?: string
  logs?: LogRecordInput[]
  metrics?: MetricPointInput[]
  scores?: ScoreInput[]
  spans?: SpanInput[]
}

export interface BucketsInput {
  bounds?: number[]
  count?: number
  counts?: number[]
}

export interface Capabilities {
  /** The config file has a channel, so views can alert. */
  alerts: boolean
  backend: string
  customFacets: boolean
  declarativeRetention: boolean
  /** The project of this caller's requests that name none. */
  defaultProject: string
  deltaPolling: boolean
  discovery: boolean
  discoveryLabelValues: boolean
  idempotentSchemaInit: boolean
  immediateDeletes: boolean
  indexLimit: number
  /** The server backs up and checks its store. */
  maintenance: boolean
  /** The config file has a model for plugins to ask. */
  modelCalls: boolean
  partitionDropRetention: boolean
  partitioning: string
  perSignalRetention: boolean
  plugins: Plugin[]
  purge: string
  /** A purge starts at most this long after a delete. */
  purgeWithinSeconds: number
  redaction: boolean
  /** How long this project's data is kept after it arrived. Zero is for ever. */
  retentionDays: number
  scoring: boolean
  /** What q matches: words. */
  textSearch: string
  themeAnalysis: boolean
  unicodeCaseFolding: boolean
  writers: string
}

export const capabilityValues = ['alerts', 'custom_facets', 'maintenance', 'model_calls', 'redaction', 'scoring'] as const
export type Capability = (typeof capabilityValues)[number]

export interface Case {
  expected?: Payload
  /** Without one, it gets a hash of its content. */
  id?: string
  input: Payload
  metadata?: Payload
  traceId?: string
}

export interface CaseDeletion {
  deleted: number
}

export interface CaseInput {
  expected?: Payload
  /** Without one, it gets a hash of its content. */
  id?: string
  input?: Payload
  metadata?: Payload
  traceId?: string
}

export interface CaseList {
  cases: DatasetCase[]
  page: Page
}

export interface ChannelList {
  channels: AlertsChannelStatus[]
}

export interface ChannelTest {
  failure?: string
  isDelivered: boolean
}

export interface Comparison {
  baselineRuns: number
  candidateRuns: number
  /** The candidate's cases, the worst first. */
  cases: ComparisonCase[]
  /** One of the measures is, or no case has a scored answer, or more new cases failed than the tolerance allows. */
  isRegression: boolean
  measures: ComparisonMeasure[]
  /** The cases that both sides ran. If there are any, only they are compared. */
  pairs: number
  warnings?: string[]
}

export interface ComparisonCase {
  baseline?: ComparisonRun
  candidate: ComparisonRun
  caseId: string
  /** The candidate gave no answer, in at least one run. */
  isFailed: boolean
  /** A scorer that was asked for gave the candidate's answer no score. */
  isUnscored: boolean
  /** A score fell, or it failed or went unscored more often than in the baseline. */
  isWorse: boolean
  /** Texts come with the first 100 cases only, and are cut at 2,000 bytes. */
  question?: string
}

export interface ComparisonMeasure {
  baseline?: number
  candidate?: number
  /** The interval's level, such as 0.97. It rises with the number of measures. */
  confidence?: number
  /** The pairs that have it, or else the runs of the smaller side. */
  count: number
  high?: number
  /** It is worse by more than chance, or than the tolerance. Duration and cost never are. */
  isRegression: boolean
  /** The interval of the difference, candidate minus baseline. */
  low?: number
  /** score:ID, failed (a share), unscored:ID (a share), duration (milliseconds) or cost (USD a run). */
  name: string
  outcome?: ComparisonOutcome
}

export const comparisonOutcomeValues = ['worse', 'better', 'no_clear_change', 'too_few_to_tell'] as const
export type ComparisonOutcome = (typeof comparisonOutcomeValues)[number]

export interface ComparisonRun {
  answer?: string
  error?: string
  scores: Record<string, number>
  traceId: string
}

export interface ConversationMessage {
  name?: string
  parts: ConversationPart[]
  role?: ConversationRole
}

export interface ConversationPart {
  id?: string
  isError?: boolean
  mediaType?: string
  name?: string
  text?: string
  type: ConversationPartType
  url?: string
  value?: Payload
}

export const conversationPartTypeValues = ['text', 'reasoning', 'tool_call', 'tool_result', 'document', 'image', 'file', 'json'] as const
export type ConversationPartType = (typeof conversationPartTypeValues)[number]

export const conversationRoleValues = ['system', 'user', 'assistant', 'tool'] as const
export type ConversationRole = (typeof conversationRoleValues)[number]

export interface ConversationSide {
  messages: ConversationMessage[]
  rest?: Payload
}

export interface ConversationView {
  input: ConversationSide
  output: ConversationSide
}

export interface Correlation {
  environment?: string
  experimentId?: string
  project: string
  release?: string
  requestId?: string
  resourceId?: string
  runId?: string
  serviceName?: string
  serviceVersion?: string
  sessionId?: string
  threadId?: string
  userId?: string
}

export interface CorrelationInput {
  environment?: string
  experimentId?: string
  project?: string
  release?: string
  requestId?: string
  resourceId?: string
  runId?: string
  serviceName?: string
  serviceVersion?: string
  sessionId?: string
  threadId?: string
  userId?: string
}

export interface Cost {
  currency: string
  inputCost?: number
  isEstimated: boolean
  isPartial?: boolean
  outputCost?: number
  priceBook?: string
  totalCost: number
}

export interface CostInput {
  currency?: string
  inputCost?: number
  isEstimated?: boolean
  isPartial?: boolean
  outputCost?: number
  priceBook?: string
  totalCost?: number
}

export interface Dataset {
  caseCount: number
  name: string
}

export interface DatasetCase {
  /** Sorting by it gives the order in which the cases were added. */
  addedAt: string
  expected?: Payload
  /** Without one, it gets a hash of its content. */
  id?: string
  input: Payload
  metadata?: Payload
  traceId?: string
}

export interface DatasetList {
  datasets: Dataset[]
}

export interface DatasetSaving {
  added: number
  changed: number
  /** Runs in which no question was found. */
  skipped?: number
  unchanged: number
}

export interface Deltas {
  /** Send it with the next poll. It is unchanged if nothing has arrived. */
  cursor: string
  /** The runs that were deleted or erased, whatever the filters. Drop their rows before you take this reply's. */
  deleted?: string[]
  /** More has arrived already: poll again at once. */
  hasMore: boolean
  logs?: ListedLog[]
  /** The trace, span or log ids of the changed rows that the filters reject. Drop any that you hold. */
  removed?: string[]
  /** The steps in removed, each with its run: a span id alone may be another run's too. */
  removedSpans?: StepID[]
  signal: string
  spans?: ListedSpan[]
  traces?: Trace[]
  warnings?: string[]
}

export interface Discovery {
  facet: string
  /** The limit cut the list short: narrow it with prefix. */
  hasMore?: boolean
  key?: string
  /** Ordered by value, byte by byte. */
  values: FacetValue[]
  warnings?: string[]
}

export interface Dropped {
  attributes?: number
  events?: number
  links?: number
}

export interface DroppedInput {
  attributes?: number
  events?: number
  links?: number
}

export interface DryRun {
  ability: Capability
  facets?: Record<string, string[]>
  /** Why the plugin gave no result, with what it said itself. */
  failure?: string
  hits?: RedactionHit[]
  plugin: string
  scores?: Score[]
  skipped?: EnrichSkip[]
  /** For a stored run: a JSON array of its names, messages and attributes. */
  text?: string
  timeMs: number
}

export interface DryRunRequest {
  config?: Payload
  expected?: Payload
  /** That run's question. Without it, the text is the question too. */
  question?: string
  /** A text to redact, or the answer of a run of one step. */
  text?: string
  traceId?: string
}

export interface EnrichActivity {
  failedRuns: number
  /** Why it cannot go on just now. It will catch up. */
  heldUp?: string
  lastError?: string
  lastFailedRun?: string
  /** The runs that it was given, live or in a backfill. */
  runs: number
}

export interface EnrichBackfill {
  /** The runs done so far, failed ones included. */
  done: number
  estimate?: EnrichEstimate
  failed: number
  /** It was started with filters. */
  filtered?: boolean
  finishedAt?: string
  from?: string
  plugin: string
  projects: string[]
  scorers: string[]
  /** The runs that a scorer declined to score, or that no filter or sample took. */
  skipped: number
  /** Absent in a dry run. */
  startedAt?: string
  /** It was ended before it was done. */
  stopped?: boolean
  /** The runs that there were to do at the start. */
  total: number
}

export interface EnrichBacklog {
  /** How many of them are the backfill's. */
  inBackfill?: number
  /** There may be more: the count was cut short. */
  isPartial?: boolean
  /** The new runs that wait for it, and what is left of its backfill. */
  runs: number
}

export interface EnrichEstimate {
  /** The calls to the model. An answer that it gave before is not paid for again. */
  calls: number
  /** Their likely cost, if the model has a price. */
  dollars?: number
  /** Their cost if every reply were as long as is allowed. */
  mostDollars?: number
}

export interface EnrichOutcome {
  scores: Score[]
  scoresWritten: number
  skipped: EnrichSkip[]
  /** The runs that were found. */
  tracesScored: number
}

export interface EnrichScorer {
  asksModel?: boolean
  description: string
  /** The kind of step that it scores, if it scores single steps. */
  eachStep?: string
  /** The runs that it is for, as a query string of the run list. */
  filter?: string
  id: string
  /** It scores new runs by itself. */
  live: boolean
  /** It runs only when it is named, and needs config. */
  needsConfig: boolean
  plugin: string
  /** The share of them that it takes, chosen by trace id. */
  sample?: number
}

export interface EnrichSkip {
  /** The plugin or its model failed, rather than declined. */
  failed?: boolean
  reason: string
  /** * for a run that was not found. */
  scorerId: string
  /** The step, for a scorer of single steps. */
  spanId?: string
  traceId: string
}

export const entityKindValues = ['agent', 'workflow', 'tool', 'model', 'scorer', 'processor', 'pipeline', 'service'] as const
export type EntityKind = (typeof entityKindValues)[number]

export const errorCodeValues = ['bad_parameter', 'invalid_query', 'bad_request', 'unauthorized', 'forbidden', 'not_found', 'method_not_allowed', 'conflict', 'payload_too_large', 'storage_error', 'store_damaged', 'internal_error', 'not_implemented', 'store_busy', 'timeout', 'unavailable'] as const
export type ErrorCode = (typeof errorCodeValues)[number]

export interface Experiment {
  /** Absent if an application sent the runs. */
  dataset?: string
  errorCount: number
  experimentId: string
  finishedAt?: string
  runCount: number
  /** Each scorer's mean. */
  scores: Record<string, number>
  startedAt?: string
}

export interface ExperimentBatch {
  /** Send it as after. It is absent from the last batch. */
  next?: string
  trials: ExperimentTrial[]
}

export interface ExperimentList {
  experiments: Experiment[]
}

export interface ExperimentProgress {
  /** The trials that were recorded before. */
  done: number
  /** The dataset's cases, times repeat. */
  total: number
}

export interface ExperimentResultInput {
  caseId?: string
  caseVersion?: string
  endTime?: string
  /** Why it gave none. */
  error?: string
  /** It was interrupted, and is to be run again. Its steps are deleted. */
  isAbandoned?: boolean
  /** The program's answer. */
  output?: string
  spanId?: string
  startTime?: string
  traceId?: string
}

export interface ExperimentScoring {
  /** Send it as after. Without it, the experiment is finished. */
  next?: string
  /** The runs that this step looked at. */
  runs: number
  /** Why a scorer gave one of them no score. */
  skipped: EnrichSkip[]
}

export interface ExperimentTrial {
  case: Case
  caseId: string
  caseVersion: string
  spanId: string
  traceId: string
}

export interface FacetValue {
  lastSeen: string
  value: string
}

export interface Feedback {
  authorId?: string
  authorKind?: string
  comment?: string
  correlation: Correlation
  feedbackId: string
  kind: FeedbackKind
  metadata?: Payload
  spanId?: string
  timestamp: string
  traceId?: string
  value: Payload
}

export interface FeedbackInput {
  authorId?: string
  authorKind?: string
  comment?: string
  correlation?: CorrelationInput
  feedbackId?: string
  kind: FeedbackKind
  metadata?: Payload
  spanId?: string
  timestamp?: string
  traceId?: string
  value: Payload
}

export const feedbackKindValues = ['thumbs', 'rating', 'correction', 'tag', 'comment'] as const
export type FeedbackKind = (typeof feedbackKindValues)[number]

export interface FeedbackList {
  feedback: Feedback[]
  page: Page
}

export interface Health {
  /** What is wrong. */
  detail?: string
  specVersion: string
  /** ok, or degraded. */
  status: string
  storage: string
  uptimeSeconds: number
  version: string
}

export interface IngestReceipt {
  accepted: number
  /** Records of batches whose ingest_key was written before. */
  duplicate: number
  /** The first 100 rejections. */
  errors?: NativeRejection[]
  /** Records that can never be stored. */
  rejected: number
}

export interface InputDetails {
  audio?: number
  cacheRead?: number
  cacheReadAudio?: number
  cacheWrite?: number
  cacheWrite1h?: number
  cacheWrite5m?: number
  image?: number
  text?: number
}

export interface InputDetailsInput {
  audio?: number
  cacheRead?: number
  cacheReadAudio?: number
  cacheWrite?: number
  cacheWrite1h?: number
  cacheWrite5m?: number
  image?: number
  text?: number
}

export const likeClosenessValues = ['exact', 'close', 'weak'] as const
export type LikeCloseness = (typeof likeClosenessValues)[number]

export interface LikeDifference {
  /** What the passage has there. Empty if it lacks the words. */
  said: string
  /** What the search has there. Empty if it left the words out. */
  typed: string
}

export interface ListedLog {
  correlation: Correlation
  eventName?: string
  fields?: Payload
  level: LogLevel
  logId: string
  logger?: string
  /** With match: what to mark in the message and in the fields' values. */
  marks?: MatchMarks[]
  match?: MatchExcerpt
  /** Keyed hashes of the e-mail addresses that were masked in it. */
  mentions?: string[]
  message: string
  ordinal?: number
  otherUserIds?: string[]
  receivedAt: string
  spanId?: string
  timestamp: string
  traceId?: string
}

export interface ListedSpan {
  attributes?: Payload
  correlation: Correlation
  cost?: Cost
  dropped?: Dropped
  durationNs?: number
  endTime?: string
  entityId?: string
  entityKind?: EntityKind
  entityName?: string
  error?: SpanError
  events?: SpanEvent[]
  externalParentSpanId?: string
  input?: Payload
  isBilled?: boolean
  isEvent: boolean
  isRoot: boolean
  kind: SpanKind
  links?: SpanLink[]
  match?: Match
  /** Keyed hashes of the e-mail addresses that were masked in it. */
  mentions?: string[]
  metadata?: Payload
  model?: string
  modelParameters?: Payload
  name: string
  otherUserIds?: string[]
  output?: Payload
  parentSpanId?: string
  provider?: string
  receivedAt: string
  requestModel?: string
  resource?: Payload
  responseId?: string
  runName?: string
  scope?: Payload
  spanId: string
  startTime: string
  status: Status
  tags?: string[]
  traceId: string
  usage?: Usage
}

export interface ListedView {
  alert?: Alert
  /** A query string of the run list's filters, without what redaction masks. */
  filter: string
  /** The alert's latest changes of state, oldest first. */
  history?: AlertChange[]
  name: string
  /** With counts: why the filter cannot be applied, such as a plugin that is gone. */
  problem?: string
  /** With counts: the runs that it lists. */
  runCount?: number
  status?: AlertStatus
}

export const logLevelValues = ['trace', 'debug', 'info', 'warn', 'error', 'fatal'] as const
export type LogLevel = (typeof logLevelValues)[number]

export interface LogList {
  /** With search, on the first page: how many rows were found in each way. */
  groups?: SearchGroup[]
  logs: ListedLog[]
  /** What was left out of the search, because redaction removes it before it is stored. */
  masked?: Masked[]
  noMatch?: MatchMiss
  page: Page
  warnings?: string[]
}

export interface LogRecord {
  correlation: Correlation
  eventName?: string
  fields?: Payload
  level: LogLevel
  logId: string
  logger?: string
  /** Keyed hashes of the e-mail addresses that were masked in it. */
  mentions?: string[]
  message: string
  ordinal?: number
  otherUserIds?: string[]
  receivedAt: string
  spanId?: string
  timestamp: string
  traceId?: string
}

export interface LogRecordInput {
  correlation?: CorrelationInput
  eventName?: string
  fields?: Payload
  level?: LogLevel
  logId?: string
  logger?: string
  /** Keyed hashes of the e-mail addresses that were masked in it. */
  mentions?: string[]
  message?: string
  ordinal?: number
  otherUserIds?: string[]
  receivedAt?: string
  spanId?: string
  timestamp?: string
  traceId?: string
}

export interface Masked {
  /** As in its redaction marker, such as email. */
  kind: string
  /** Send text as mentions to find the runs that had it. */
  mentions: boolean
  /** Only an e-mail address is named. */
  text?: string
}

export interface Match {
  closeness?: LikeCloseness
  /** Where the passage departs from what was searched for, in order. */
  differences?: LikeDifference[]
  field: MatchField
  foundBy?: MatchFoundBy
  /** The message's index in that side of the step's conversation. Absent if the words are in none. */
  message?: number
  /** Where the words are in snippet, in order and apart. */
  ranges: MatchRange[]
  role?: ConversationRole
  /** Plain text around the words, on one line. An ellipsis marks a cut. */
  snippet: string
  spanId: string
  spanKind: SpanKind
  spanName: string
}

export interface MatchExcerpt {
  closeness?: LikeCloseness
  /** Where the passage departs from what was searched for, in order. */
  differences?: LikeDifference[]
  foundBy?: MatchFoundBy
  /** Where the words are in snippet, in order and apart. */
  ranges: MatchRange[]
  /** Plain text around the words, on one line. An ellipsis marks a cut. */
  snippet: string
}

export const matchFieldValues = ['name', 'input', 'output', 'error'] as const
export type MatchField = (typeof matchFieldValues)[number]

export const matchFoundByValues = ['phrase', 'words', 'like'] as const
export type MatchFoundBy = (typeof matchFoundByValues)[number]

export interface MatchMarks {
  /** The stretches of text to mark, in order and apart. */
  ranges: MatchRange[]
  /** One whole string of the step: a name, its error, a part's text, or a value in its JSON. */
  text: string
  /** The most words that one of the ranges has. The greatest weight is the place to show first. */
  weight: number
}

export interface MatchMiss {
  /** The words that are nowhere in the project. */
  absentWords: string[]
  /** The words that are found, but not in the step that comes closest. */
  apartWords: string[]
  /** The search finds something once every other filter is dropped. */
  otherFilters: boolean
  /** The search finds something without from and to. */
  outsideWindow: boolean
  /** q without those words. It finds something. */
  suggestion?: string
}

export interface MatchRange {
  /** In Unicode code points, exclusive. */
  end: number
  /** In Unicode code points, inclusive: snippet[start:end] in Python, [...snippet].slice(start, end) in JavaScript. */
  start: number
}

export const metricKindValues = ['counter', 'gauge', 'histogram'] as const
export type MetricKind = (typeof metricKindValues)[number]

export interface MetricPointInput {
  buckets?: BucketsInput
  correlation?: CorrelationInput
  kind?: MetricKind
  labels?: Record<string, string>
  metricId?: string
  name?: string
  receivedAt?: string
  spanId?: string
  stream?: string
  timestamp?: string
  traceId?: string
  unit?: string
  value?: number
}

export interface ModelSpend {
  calls: number
  /** Absent for a model without a price. */
  dollars?: number
  inputTokens: number
  outputTokens: number
}

export interface ModelUse {
  allToday: ModelSpend
  callsPerDay: number
  /** Absent for a model without a price. */
  dollarsPerDay?: number
  /** The latest trouble in calling the model from this server. */
  lastError?: string
  lastErrorAt?: string
  /** Its provider's name for it. Absent if the plugin is granted none. */
  model?: string
  /** Its name in the config file. */
  name?: string
  today: ModelSpend
  total: ModelSpend
  /** Why no call is made just now, such as a spent budget. */
  waiting?: string
}

export interface NativeRejection {
  /** The record's place in its batch's list. */
  index: number
  message: string
  /** span, log, metric, score, feedback or aspect_note. */
  signal: string
}

export interface OutputDetails {
  audio?: number
  image?: number
  reasoning?: number
  text?: number
}

export interface OutputDetailsInput {
  audio?: number
  image?: number
  reasoning?: number
  text?: number
}

export interface Page {
  hasMore: boolean
  /** Send it as cursor, with the same filters, sort and order. */
  nextCursor?: string
  /** Only the feedback list has it, and only when it fits on one page. */
  total?: number
}

/** Any JSON value, as it was sent. Its keys are the sender's own. */
export type Payload = unknown

export interface Plugin {
  abilities: Capability[]
  facets: string[]
  name: string
  rules: string[]
  scorers: string[]
  sha256: string
  version: string
}

export interface PluginList {
  /** Why the config file, as it is now, is not in force. */
  configProblem?: string
  plugins: PluginStatus[]
}

export const pluginStateValues = ['serving', 'stale', 'failed'] as const
export type PluginState = (typeof pluginStateValues)[number]

export interface PluginStatus {
  abilities: Capability[]
  activity?: EnrichActivity
  backlog?: EnrichBacklog
  bundled: boolean
  calls: number
  description?: string
  facets: string[]
  failures: number
  /** Its name in the plugins folder. */
  file?: string
  /** The stretches of text redacted, by rule. */
  hits: Record<string, number>
  lastFailure?: string
  lastFailureAt?: string
  model?: ModelUse
  name: string
  /** Why the file does not load. If the state is stale, an earlier version serves. */
  problem?: string
  rules: string[]
  scorers: string[]
  sha256: string
  state: PluginState
  /** The time that those calls took. */
  timeMs: number
  version: string
}

export interface Problem {
  capability?: Capability
  error: ErrorCode
  /** The parameter or field at fault. */
  field?: string
  message: string
  /** The plugin that the request named. */
  plugin?: string
}

export interface PseudonymKeyIDs {
  /** As an export's pseudonym_keys names them. */
  ids: string[]
}

export interface PseudonymKeys {
  /** The store's own, then those that it adopted. */
  keys: string[]
}

export interface PseudonymKeysInput {
  /** The store's own, then those that it adopted. */
  keys: string[]
}

export interface PurgeStatus {
  lastPurge?: string
  /** Something has been deleted and not yet purged. */
  pending: boolean
  pendingSince?: string
  /** The latest time at which the pending purge starts. */
  startsBy?: string
}

export interface RecordDeletion {
  records: number
}

export interface RecordResultsRequest {
  results: ExperimentResultInput[]
}

export interface RedactRequest {
  text: string | null
}

export interface Redaction {
  hits: RedactionHit[]
  text: string
}

export interface RedactionHit {
  plugin: string
  rule: string
}

export interface Reredaction {
  purge: PurgeStatus
  /** Runs, and groups of records outside any run, that were written anew. */
  rewritten: number
}

export interface ResultReceipt {
  /** A result is passed over if its case was changed or removed meanwhile. */
  recorded: number
}

export interface SaveCasesRequest {
  cases: CaseInput[]
}

export interface SaveViewRequest {
  alert?: AlertInput
  /** A query string of the run list's filters, such as phrase=full+refund&environment=production. */
  filter: string
}

export interface Score {
  correlation: Correlation
  cost?: Cost
  label?: string
  max: number | null
  metadata?: Payload
  min: number | null
  reason?: string
  scoreId: string
  scoreTraceId?: string
  scorerId: string
  scorerVersion?: string
  source: ScoreSource
  spanId?: string
  timestamp: string
  traceId?: string
  value: number
}

export interface ScoreInput {
  correlation?: CorrelationInput
  cost?: CostInput
  label?: string
  max?: number | null
  metadata?: Payload
  min?: number | null
  reason?: string
  scoreId?: string
  scoreTraceId?: string
  scorerId: string
  scorerVersion?: string
  source?: ScoreSource
  spanId?: string
  timestamp?: string
  traceId?: string
  value: number
}

export interface ScoreList {
  page: Page
  scores: Score[]
}

export interface ScoreRunsRequest {
  config?: Payload
  /** Return the scores and store none. */
  dryRun?: boolean
  /** The right answer of some of trace_ids, by id. */
  expected?: Record<string, Payload>
  /** Without trace_ids: the earliest start, as RFC 3339 or like -1h. */
  from?: string
  /** Without trace_ids: how many runs. The default is 100, and above 500 it counts as 500. */
  limit?: number
  project?: string
  /** Without any, all that need no config are used. */
  scorers?: string[]
  source?: ScoreSource
  /** The runs to score. Without any, the newest are taken. */
  traceIds?: string[]
}

export const scoreSourceValues = ['live', 'offline', 'experiment', 'manual'] as const
export type ScoreSource = (typeof scoreSourceValues)[number]

export interface SearchGroup {
  /** How many rows it has that no group before it has. */
  count: number
  foundBy: MatchFoundBy
  /** Counting stopped early: there are at least count. */
  more: boolean
  /** The parameter that, in place of search, asks for this group and the exact ones before it. */
  param: string
  /** That parameter's value. */
  value: string
}

export interface SendersReport {
  /** How many of the latest steps that look like model calls were examined. */
  examined: number
  /** By scope. Empty if all is understood. */
  senders: SendersSender[]
}

export interface SendersSender {
  calls: number
  scope: string
  spanId: string
  /** With span_id, the latest example. */
  traceId: string
  /** Attributes of those calls that mean nothing to mcpd. */
  unknownKeys: string[]
  unpricedModels: string[]
  /** Failed calls are left out. */
  withoutCounts: number
  /** Of those with counts. */
  withoutPrice: number
  withoutText: number
}

export interface Session {
  cost?: Cost
  /** How many of its runs failed. */
  errorCount: number
  /** When its latest run started. */
  lastTime: string
  lowestScore?: number
  /** How many of its runs the filters select. */
  matchingRuns: number
  runCount: number
  sessionId: string
  /** When its first run started. */
  startTime: string
  userId?: string
}

export interface SessionDetail {
  page: Page
  session: Session
  /** Oldest first. */
  turns: Turn[]
}

export interface SessionList {
  page: Page
  sessions: Session[]
  warnings?: string[]
}

export interface Span {
  attributes?: Payload
  correlation: Correlation
  cost?: Cost
  dropped?: Dropped
  durationNs?: number
  endTime?: string
  entityId?: string
  entityKind?: EntityKind
  entityName?: string
  error?: SpanError
  events?: SpanEvent[]
  externalParentSpanId?: string
  input?: Payload
  isBilled?: boolean
  isEvent: boolean
  isRoot: boolean
  kind: SpanKind
  links?: SpanLink[]
  /** Keyed hashes of the e-mail addresses that were masked in it. */
  mentions?: string[]
  metadata?: Payload
  model?: string
  modelParameters?: Payload
  name: string
  otherUserIds?: string[]
  output?: Payload
  parentSpanId?: string
  provider?: string
  receivedAt: string
  requestModel?: string
  resource?: Payload
  responseId?: string
  runName?: string
  scope?: Payload
  spanId: string
  startTime: string
  status: Status
  tags?: string[]
  traceId: string
  usage?: Usage
}

export interface SpanDetail {
  conversation: ConversationView
  /** With words to locate: what to mark, for each different text of the step that has any. */
  marks?: MatchMarks[]
  match?: Match
  span: Span
  warnings?: string[]
}

export interface SpanError {
  details?: Payload
  domain?: string
  kind?: string
  message: string
  retryable?: boolean
  stack?: string
}

export interface SpanErrorInput {
  details?: Payload
  domain?: string
  kind?: string
  message?: string
  retryable?: boolean
  stack?: string
}

export interface SpanEvent {
  attributes?: Payload
  name: string
  time?: string
}

export interface SpanEventInput {
  attributes?: Payload
  name?: string
  time?: string
}

export interface SpanInput {
  attributes?: Payload
  correlation?: CorrelationInput
  cost?: CostInput
  dropped?: DroppedInput
  durationNs?: number
  endTime?: string
  entityId?: string
  entityKind?: EntityKind
  entityName?: string
  error?: SpanErrorInput
  events?: SpanEventInput[]
  externalParentSpanId?: string
  input?: Payload
  isBilled?: boolean
  isEvent?: boolean
  isRoot?: boolean
  kind?: SpanKind
  links?: SpanLinkInput[]
  /** Keyed hashes of the e-mail addresses that were masked in it. */
  mentions?: string[]
  metadata?: Payload
  model?: string
  modelParameters?: Payload
  name?: string
  otherUserIds?: string[]
  output?: Payload
  parentSpanId?: string
  provider?: string
  receivedAt?: string
  requestModel?: string
  resource?: Payload
  responseId?: string
  runName?: string
  scope?: Payload
  spanId?: string
  startTime?: string
  status?: Status
  tags?: string[]
  traceId?: string
  usage?: UsageInput
}

export const spanKindValues = ['agent_run', 'model_generation', 'model_step', 'model_inference', 'model_chunk', 'tool_call', 'client_tool_call', 'provider_tool_call', 'mcp_tool_call', 'workflow_run', 'workflow_step', 'workflow_conditional', 'workflow_conditional_eval', 'workflow_parallel', 'workflow_loop', 'workflow_sleep', 'workflow_wait_event', 'memory_operation', 'rag_ingestion', 'rag_embedding', 'rag_vector_operation', 'rag_action', 'graph_action', 'processor_run', 'scorer_run', 'scorer_step', 'guardrail', 'retrieval', 'mapping', 'skill_resolution', 'workspace_action', 'http_request', 'generic'] as const
export type SpanKind = (typeof spanKindValues)[number]

export interface SpanLink {
  attributes?: Payload
  kind?: string
  spanId?: string
  traceId: string
}

export interface SpanLinkInput {
  attributes?: Payload
  kind?: string
  spanId?: string
  traceId?: string
}

export interface SpanList {
  /** With search, on the first page: how many rows were found in each way. */
  groups?: SearchGroup[]
  /** What was left out of the search, because redaction removes it before it is stored. */
  masked?: Masked[]
  noMatch?: MatchMiss
  page: Page
  spans: ListedSpan[]
  warnings?: string[]
}

export interface StartExperimentRequest {
  /** The experiment that it will be compared with, which is checked now. */
  baseline?: string
  dataset: string
  experimentId: string
  /** Anything that identifies the program. Only a hash is kept, so that another does not resume this one. */
  program?: string
  /** How often each case is run. The default is 1. */
  repeat?: number
  /** Delete the runs that an experiment of this id has recorded, and start afresh. */
  replace?: boolean
  scorers?: string[]
}

export const statusValues = ['unset', 'ok', 'error', 'cancelled'] as const
export type Status = (typeof statusValues)[number]

export interface StepID {
  spanId: string
  traceId: string
}

export interface StepsHighlights {
  /** The step that first said the run's answer. */
  answer?: string
  /** The call with the highest cost in USD. */
  costliest?: string
  /** The step that spent the most time in itself, while none of its children ran. */
  slowest?: string
  /** The largest call without a price, if it has more tokens than costliest: it may have cost more. */
  unpriced?: string
}

export interface StoreCheck {
  problem?: string
  sound: boolean
}

export interface SubjectErasure {
  /** The run's row, spans, logs, metric points, scores and feedback together. */
  deleted: number
  /** The backend applies the delete after this reply, and the counts say what matched. */
  deletesPending: boolean
  documents: number
  feedback: number
  logs: number
  metrics: number
  note?: string
  project: string
  purge: PurgeStatus
  scores: number
  spans: number
  /** What the audit log calls this user: a keyed hash. */
  subject: string
  traces: number
  /** How many keys to imported pseudonyms this server lacks. Unless it is 0, records of the user may remain. */
  unmatchableIdentifiers: number
}

export interface Trace {
  correlation: Correlation
  cost?: Cost
  durationNs?: number
  endTime?: string
  errorCount: number
  facets?: Record<string, string[]>
  feedbackSummary: Record<string, number>
  /** With preview: how the user's question starts. */
  inputPreview?: string
  isComplete: boolean
  kind: SpanKind
  match?: Match
  modelCount: number
  name: string
  /** With preview: how the answer starts. */
  outputPreview?: string
  receivedAt: string
  rootSpanId?: string
  scoreSummary: Record<string, number>
  spanCount: number
  startTime: string
  status: Status
  tags?: string[]
  toolCount: number
  traceId: string
  usage?: Usage
}

export interface TraceDeletion {
  /** The run's row, spans, logs, metric points, scores and feedback together. */
  deleted: number
  /** The backend applies the delete after this reply, and the counts say what matched. */
  deletesPending: boolean
  purge: PurgeStatus
}

export interface TraceDetail {
  feedback?: Feedback[]
  highlights: StepsHighlights
  logs?: LogRecord[]
  /** With words to locate: every step that holds them, in the order of spans. trace.match has the one that said them first. */
  matchingSpans?: string[]
  /** The values in all the steps' metadata, by key, as meta.KEY takes them. */
  metadata?: Record<string, string[]>
  scores?: Score[]
  /** By start time. Of steps that start together, a parent comes first, then the first to end, then the lower id. */
  spans: Span[]
  trace: Trace
  warnings?: string[]
}

export interface TraceList {
  /** With search, on the first page: how many rows were found in each way. */
  groups?: SearchGroup[]
  /** What was left out of the search, because redaction removes it before it is stored. */
  masked?: Masked[]
  noMatch?: MatchMiss
  page: Page
  traces: Trace[]
  warnings?: string[]
}

export interface Turn {
  answer: string
  correlation: Correlation
  cost?: Cost
  durationNs?: number
  endTime?: string
  errorCount: number
  facets?: Record<string, string[]>
  feedbackSummary: Record<string, number>
  isComplete: boolean
  /** The question or the answer goes on: the run has all of it. */
  isCut?: boolean
  kind: SpanKind
  modelCount: number
  name: string
  question: string
  receivedAt: string
  rootSpanId?: string
  scoreSummary: Record<string, number>
  spanCount: number
  startTime: string
  status: Status
  tags?: string[]
  toolCount: number
  traceId: string
  usage?: Usage
}

export interface Usage {
  inputDetails?: InputDetails
  inputTokens?: number
  outputDetails?: OutputDetails
  outputTokens?: number
  reading?: string
  totalTokens?: number
}

export interface UsageInput {
  inputDetails?: InputDetailsInput
  inputTokens?: number
  outputDetails?: OutputDetailsInput
  outputTokens?: number
  reading?: string
  totalTokens?: number
}

export interface View {
  alert?: Alert
  /** A query string of the run list's filters, without what redaction masks. */
  filter: string
  /** The alert's latest changes of state, oldest first. */
  history?: AlertChange[]
  name: string
  status?: AlertStatus
}

export interface ViewDeletion {
  name: string
}

export interface ViewList {
  views: ListedView[]
}

export interface GetViewMetricsParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
  /** The length of the window. */
  over?: string | undefined
}

export interface PreviewAlertParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
  /** Words that must all be in one step's name, input, output or error, or in one log. There are no operators. */
  q?: string | undefined
  /** Words that must be next to each other and in this order, in one message. */
  phrase?: string | undefined
  /** The window's start, inclusive. */
  from?: string | Date | undefined
  /** The window's end, exclusive. */
  to?: string | Date | undefined
  /** Tags that the run must all carry. */
  tags?: string[] | undefined
  /** The run's status: `error` if any step failed, and otherwise the root's. */
  status?: Status | undefined
  /** The root step's kind. */
  kind?: SpanKind | undefined
  /** The root step's whole name. */
  name?: string | undefined
  /** One tag of any step, taken as it is, commas included. */
  tag?: string | undefined
  /** The session. */
  sessionId?: string | undefined
  /** The thread. */
  threadId?: string | undefined
  /** The user. Send the plain id, even if a pseudonym was stored. */
  userId?: string | undefined
  /** The environment. */
  environment?: string | undefined
  /** A model that any step asked for or was answered by, with or without its date suffix. */
  model?: string | undefined
  /** The provider of any step. */
  provider?: string | undefined
  /** The entity kind of any step. */
  entityKind?: EntityKind | undefined
  /** The agent, tool or workflow of any step. */
  entityName?: string | undefined
  /** The service of any step. */
  serviceName?: string | undefined
  /** The service in the run's own row, which `group_by=service_name` goes by. */
  rootService?: string | undefined
  /** A model under exactly the name by which cost and other figures count its calls. */
  billedModel?: string | undefined
  /** An agent that worked on the run. */
  agent?: string | undefined
  /** A key that has a value in any step's metadata. */
  metaKey?: string | undefined
  /** The service's version. */
  serviceVersion?: string | undefined
  /** The release. */
  release?: string | undefined
  /** The sender's resource id. */
  resourceId?: string | undefined
  /** The sender's own id for the run. */
  runId?: string | undefined
  /** The sender's request id. */
  requestId?: string | undefined
  /** The experiment. */
  experimentId?: string | undefined
  /** A scorer that has scored the run, as with `has_score`. */
  scorerId?: string | undefined
  /** The run's thumbs, of which each author's latest counts. `none` is no thumb. */
  feedback?: 'up' | 'down' | 'none' | undefined
  /** A tag that was left as feedback. */
  feedbackTag?: string | undefined
  /** Whether the run has the tag `reviewed` as feedback, which a review leaves. */
  reviewed?: boolean | undefined
  /** An e-mail address that was masked somewhere in the run, in any letter case. */
  mentions?: string | undefined
  /** Filters for which the run has no value at all, such as `user_id` or `meta.tenant`. */
  missing?: string[] | undefined
  /** A value in any step's metadata. Nested keys join with dots, and numbers and booleans match by their text. */
  meta?: Record<string, string> | undefined
  /** The least duration. A row without one is left out. */
  minDurationMs?: number | undefined
  /** The greatest duration. */
  maxDurationMs?: number | undefined
  /** The least cost in USD. A row without a price is left out. */
  minCost?: number | undefined
  /** The greatest cost in USD. */
  maxCost?: number | undefined
  /** The least input and output tokens, together. */
  minTokens?: number | undefined
  /** A scorer that has scored the run. */
  hasScore?: string | undefined
  /** With `has_score`: that scorer gave a value strictly below this. */
  scoreBelow?: number | undefined
  /** With `has_score`: that scorer gave a value strictly above this. */
  scoreAbove?: number | undefined
  /** Whether the run has feedback. */
  hasFeedback?: boolean | undefined
  /** A value that a plugin's facet gave the run. */
  facet?: Record<string, string> | undefined
  /** A saved view, whose filter the other parameters narrow. */
  view?: string | undefined
  /** The earliest time at which the run's last step reached the server, or with a filter on feedback or `has_score`, at which that was given. It takes the place of a view's own window. */
  arrivedFrom?: string | undefined
  /** The end of that window, exclusive. */
  arrivedTo?: string | undefined
  /** `runs`, `error_rate`, `cost`, `duration_p95`, or `score:ID`. */
  measure: string
  /** The alert fires strictly above this. */
  above?: number | undefined
  /** The alert fires strictly below this. */
  below?: number | undefined
  /** The length of the window. */
  over: string
  /** The fewest runs that give a figure. */
  minRuns?: number | undefined
}

export interface GetCostParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
  /** Words that must all be in one step's name, input, output or error, or in one log. There are no operators. */
  q?: string | undefined
  /** Words that must be next to each other and in this order, in one message. */
  phrase?: string | undefined
  /** The window's start, inclusive. */
  from?: string | Date | undefined
  /** The window's end, exclusive. */
  to?: string | Date | undefined
  /** Tags that the run must all carry. */
  tags?: string[] | undefined
  /** The run's status: `error` if any step failed, and otherwise the root's. */
  status?: Status | undefined
  /** The root step's kind. */
  kind?: SpanKind | undefined
  /** The root step's whole name. */
  name?: string | undefined
  /** One tag of any step, taken as it is, commas included. */
  tag?: string | undefined
  /** The session. */
  sessionId?: string | undefined
  /** The thread. */
  threadId?: string | undefined
  /** The user. Send the plain id, even if a pseudonym was stored. */
  userId?: string | undefined
  /** The environment. */
  environment?: string | undefined
  /** A model that any step asked for or was answered by, with or without its date suffix. */
  model?: string | undefined
  /** The provider of any step. */
  provider?: string | undefined
  /** The entity kind of any step. */
  entityKind?: EntityKind | undefined
  /** The agent, tool or workflow of any step. */
  entityName?: string | undefined
  /** The service of any step. */
  serviceName?: string | undefined
  /** The service in the run's own row, which `group_by=service_name` goes by. */
  rootService?: string | undefined
  /** A model under exactly the name by which cost and other figures count its calls. */
  billedModel?: string | undefined
  /** An agent that worked on the run. */
  agent?: string | undefined
  /** A key that has a value in any step's metadata. */
  metaKey?: string | undefined
  /** The service's version. */
  serviceVersion?: string | undefined
  /** The release. */
  release?: string | undefined
  /** The sender's resource id. */
  resourceId?: string | undefined
  /** The sender's own id for the run. */
  runId?: string | undefined
  /** The sender's request id. */
  requestId?: string | undefined
  /** The experiment. */
  experimentId?: string | undefined
  /** A scorer that has scored the run, as with `has_score`. */
  scorerId?: string | undefined
  /** The run's thumbs, of which each author's latest counts. `none` is no thumb. */
  feedback?: 'up' | 'down' | 'none' | undefined
  /** A tag that was left as feedback. */
  feedbackTag?: string | undefined
  /** Whether the run has the tag `reviewed` as feedback, which a review leaves. */
  reviewed?: boolean | undefined
  /** An e-mail address that was masked somewhere in the run, in any letter case. */
  mentions?: string | undefined
  /** Filters for which the run has no value at all, such as `user_id` or `meta.tenant`. */
  missing?: string[] | undefined
  /** A value in any step's metadata. Nested keys join with dots, and numbers and booleans match by their text. */
  meta?: Record<string, string> | undefined
  /** The least duration. A row without one is left out. */
  minDurationMs?: number | undefined
  /** The greatest duration. */
  maxDurationMs?: number | undefined
  /** The least cost in USD. A row without a price is left out. */
  minCost?: number | undefined
  /** The greatest cost in USD. */
  maxCost?: number | undefined
  /** The least input and output tokens, together. */
  minTokens?: number | undefined
  /** A scorer that has scored the run. */
  hasScore?: string | undefined
  /** With `has_score`: that scorer gave a value strictly below this. */
  scoreBelow?: number | undefined
  /** With `has_score`: that scorer gave a value strictly above this. */
  scoreAbove?: number | undefined
  /** Whether the run has feedback. */
  hasFeedback?: boolean | undefined
  /** A value that a plugin's facet gave the run. */
  facet?: Record<string, string> | undefined
  /** A saved view, whose filter the other parameters narrow. */
  view?: string | undefined
  /** The earliest time at which the run's last step reached the server, or with a filter on feedback or `has_score`, at which that was given. It takes the place of a view's own window. */
  arrivedFrom?: string | undefined
  /** The end of that window, exclusive. */
  arrivedTo?: string | undefined
  /** What to total by: `meta.KEY`, `facet.NAME`, or one of `model`, `provider`, `agent`, `entity_name`, `name`, `kind`, `status`, `tag`, `feedback`, `feedback_tag`, `environment`, `service_name`, `service_version`, `session_id`, `thread_id`, `user_id`, `resource_id`, `run_id`, `request_id`, `experiment_id`, `release`. The first four of these count steps, and all others runs. */
  groupBy?: string | undefined
  /** The width of a series' buckets, such as `5m`. */
  bucket?: string | undefined
  /** The time zone whose hours and days the buckets follow, such as `Europe/Paris`. */
  tz?: string | undefined
  /** When a step or a score counts: at its `own` time, or at the start of its `run`. With `run`, every figure can say which runs it covers. */
  by?: 'own' | 'run' | undefined
}

export interface GetScoreSummaryParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
  /** The scorer. */
  scorerId?: string | undefined
  /** Where the score came from. */
  source?: ScoreSource | undefined
  /** The experiment. */
  experimentId?: string | undefined
  /** The least value, inclusive. */
  minValue?: number | undefined
  /** The greatest value, inclusive. */
  maxValue?: number | undefined
  /** The run's id. */
  traceId?: string | undefined
  /** The step's id. */
  spanId?: string | undefined
  /** The window's start, inclusive. */
  from?: string | Date | undefined
  /** The window's end, exclusive. */
  to?: string | Date | undefined
  /** Words that must all be in one step's name, input, output or error, or in one log. There are no operators. */
  q?: string | undefined
  /** Words that must be next to each other and in this order, in one message. */
  phrase?: string | undefined
  /** Tags that the run must all carry. */
  tags?: string[] | undefined
  /** The run's status: `error` if any step failed, and otherwise the root's. */
  status?: Status | undefined
  /** The root step's kind. */
  kind?: SpanKind | undefined
  /** The root step's whole name. */
  name?: string | undefined
  /** One tag of any step, taken as it is, commas included. */
  tag?: string | undefined
  /** The session. */
  sessionId?: string | undefined
  /** The thread. */
  threadId?: string | undefined
  /** The user. Send the plain id, even if a pseudonym was stored. */
  userId?: string | undefined
  /** The environment. */
  environment?: string | undefined
  /** A model that any step asked for or was answered by, with or without its date suffix. */
  model?: string | undefined
  /** The provider of any step. */
  provider?: string | undefined
  /** The entity kind of any step. */
  entityKind?: EntityKind | undefined
  /** The agent, tool or workflow of any step. */
  entityName?: string | undefined
  /** The service of any step. */
  serviceName?: string | undefined
  /** The service in the run's own row, which `group_by=service_name` goes by. */
  rootService?: string | undefined
  /** A model under exactly the name by which cost and other figures count its calls. */
  billedModel?: string | undefined
  /** An agent that worked on the run. */
  agent?: string | undefined
  /** A key that has a value in any step's metadata. */
  metaKey?: string | undefined
  /** The service's version. */
  serviceVersion?: string | undefined
  /** The release. */
  release?: string | undefined
  /** The sender's resource id. */
  resourceId?: string | undefined
  /** The sender's own id for the run. */
  runId?: string | undefined
  /** The sender's request id. */
  requestId?: string | undefined
  /** The run's thumbs, of which each author's latest counts. `none` is no thumb. */
  feedback?: 'up' | 'down' | 'none' | undefined
  /** A tag that was left as feedback. */
  feedbackTag?: string | undefined
  /** Whether the run has the tag `reviewed` as feedback, which a review leaves. */
  reviewed?: boolean | undefined
  /** An e-mail address that was masked somewhere in the run, in any letter case. */
  mentions?: string | undefined
  /** Filters for which the run has no value at all, such as `user_id` or `meta.tenant`. */
  missing?: string[] | undefined
  /** A value in any step's metadata. Nested keys join with dots, and numbers and booleans match by their text. */
  meta?: Record<string, string> | undefined
  /** The least duration. A row without one is left out. */
  minDurationMs?: number | undefined
  /** The greatest duration. */
  maxDurationMs?: number | undefined
  /** The least cost in USD. A row without a price is left out. */
  minCost?: number | undefined
  /** The greatest cost in USD. */
  maxCost?: number | undefined
  /** The least input and output tokens, together. */
  minTokens?: number | undefined
  /** A scorer that has scored the run. */
  hasScore?: string | undefined
  /** With `has_score`: that scorer gave a value strictly below this. */
  scoreBelow?: number | undefined
  /** With `has_score`: that scorer gave a value strictly above this. */
  scoreAbove?: number | undefined
  /** Whether the run has feedback. */
  hasFeedback?: boolean | undefined
  /** A value that a plugin's facet gave the run. */
  facet?: Record<string, string> | undefined
  /** A saved view, whose filter the other parameters narrow. */
  view?: string | undefined
  /** The earliest time at which the run's last step reached the server, or with a filter on feedback or `has_score`, at which that was given. It takes the place of a view's own window. */
  arrivedFrom?: string | undefined
  /** The end of that window, exclusive. */
  arrivedTo?: string | undefined
  /** What to total by: `meta.KEY`, `facet.NAME`, or one of `model`, `provider`, `agent`, `entity_name`, `name`, `kind`, `status`, `tag`, `feedback`, `feedback_tag`, `environment`, `service_name`, `service_version`, `session_id`, `thread_id`, `user_id`, `resource_id`, `run_id`, `request_id`, `experiment_id`, `release`. The first four of these count steps, and all others runs. */
  groupBy?: string | undefined
  /** The width of a series' buckets, such as `5m`. */
  bucket?: string | undefined
  /** The time zone whose hours and days the buckets follow, such as `Europe/Paris`. */
  tz?: string | undefined
  /** When a step or a score counts: at its `own` time, or at the start of its `run`. With `run`, every figure can say which runs it covers. */
  by?: 'own' | 'run' | undefined
}

export interface GetSummaryParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
  /** Words that must all be in one step's name, input, output or error, or in one log. There are no operators. */
  q?: string | undefined
  /** Words that must be next to each other and in this order, in one message. */
  phrase?: string | undefined
  /** The window's start, inclusive. */
  from?: string | Date | undefined
  /** The window's end, exclusive. */
  to?: string | Date | undefined
  /** Tags that the run must all carry. */
  tags?: string[] | undefined
  /** The run's status: `error` if any step failed, and otherwise the root's. */
  status?: Status | undefined
  /** The root step's kind. */
  kind?: SpanKind | undefined
  /** The root step's whole name. */
  name?: string | undefined
  /** One tag of any step, taken as it is, commas included. */
  tag?: string | undefined
  /** The session. */
  sessionId?: string | undefined
  /** The thread. */
  threadId?: string | undefined
  /** The user. Send the plain id, even if a pseudonym was stored. */
  userId?: string | undefined
  /** The environment. */
  environment?: string | undefined
  /** A model that any step asked for or was answered by, with or without its date suffix. */
  model?: string | undefined
  /** The provider of any step. */
  provider?: string | undefined
  /** The entity kind of any step. */
  entityKind?: EntityKind | undefined
  /** The agent, tool or workflow of any step. */
  entityName?: string | undefined
  /** The service of any step. */
  serviceName?: string | undefined
  /** The service in the run's own row, which `group_by=service_name` goes by. */
  rootService?: string | undefined
  /** A model under exactly the name by which cost and other figures count its calls. */
  billedModel?: string | undefined
  /** An agent that worked on the run. */
  agent?: string | undefined
  /** A key that has a value in any step's metadata. */
  metaKey?: string | undefined
  /** The service's version. */
  serviceVersion?: string | undefined
  /** The release. */
  release?: string | undefined
  /** The sender's resource id. */
  resourceId?: string | undefined
  /** The sender's own id for the run. */
  runId?: string | undefined
  /** The sender's request id. */
  requestId?: string | undefined
  /** The experiment. */
  experimentId?: string | undefined
  /** A scorer that has scored the run, as with `has_score`. */
  scorerId?: string | undefined
  /** The run's thumbs, of which each author's latest counts. `none` is no thumb. */
  feedback?: 'up' | 'down' | 'none' | undefined
  /** A tag that was left as feedback. */
  feedbackTag?: string | undefined
  /** Whether the run has the tag `reviewed` as feedback, which a review leaves. */
  reviewed?: boolean | undefined
  /** An e-mail address that was masked somewhere in the run, in any letter case. */
  mentions?: string | undefined
  /** Filters for which the run has no value at all, such as `user_id` or `meta.tenant`. */
  missing?: string[] | undefined
  /** A value in any step's metadata. Nested keys join with dots, and numbers and booleans match by their text. */
  meta?: Record<string, string> | undefined
  /** The least duration. A row without one is left out. */
  minDurationMs?: number | undefined
  /** The greatest duration. */
  maxDurationMs?: number | undefined
  /** The least cost in USD. A row without a price is left out. */
  minCost?: number | undefined
  /** The greatest cost in USD. */
  maxCost?: number | undefined
  /** The least input and output tokens, together. */
  minTokens?: number | undefined
  /** A scorer that has scored the run. */
  hasScore?: string | undefined
  /** With `has_score`: that scorer gave a value strictly below this. */
  scoreBelow?: number | undefined
  /** With `has_score`: that scorer gave a value strictly above this. */
  scoreAbove?: number | undefined
  /** Whether the run has feedback. */
  hasFeedback?: boolean | undefined
  /** A value that a plugin's facet gave the run. */
  facet?: Record<string, string> | undefined
  /** A saved view, whose filter the other parameters narrow. */
  view?: string | undefined
  /** The earliest time at which the run's last step reached the server, or with a filter on feedback or `has_score`, at which that was given. It takes the place of a view's own window. */
  arrivedFrom?: string | undefined
  /** The end of that window, exclusive. */
  arrivedTo?: string | undefined
  /** What to total by: `meta.KEY`, `facet.NAME`, or one of `model`, `provider`, `agent`, `entity_name`, `name`, `kind`, `status`, `tag`, `feedback`, `feedback_tag`, `environment`, `service_name`, `service_version`, `session_id`, `thread_id`, `user_id`, `resource_id`, `run_id`, `request_id`, `experiment_id`, `release`. The first four of these count steps, and all others runs. */
  groupBy?: string | undefined
  /** The width of a series' buckets, such as `5m`. */
  bucket?: string | undefined
  /** The time zone whose hours and days the buckets follow, such as `Europe/Paris`. */
  tz?: string | undefined
  /** When a step or a score counts: at its `own` time, or at the start of its `run`. With `run`, every figure can say which runs it covers. */
  by?: 'own' | 'run' | undefined
}

export interface ListAuditParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
  /** The window's start, inclusive. */
  from?: string | Date | undefined
  /** The window's end, exclusive. */
  to?: string | Date | undefined
  /** The sort's direction. */
  order?: 'desc' | 'asc' | undefined
  /** The most rows to return. Above 1000 it counts as 1000. */
  limit?: number | undefined
  /** `page.next_cursor` of the page before. */
  cursor?: string | undefined
}

export interface StartBackfillParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
  /** Words that must all be in one step's name, input, output or error, or in one log. There are no operators. */
  q?: string | undefined
  /** Words that must be next to each other and in this order, in one message. */
  phrase?: string | undefined
  /** The window's start, inclusive. */
  from?: string | Date | undefined
  /** The window's end, exclusive. */
  to?: string | Date | undefined
  /** Tags that the run must all carry. */
  tags?: string[] | undefined
  /** The run's status: `error` if any step failed, and otherwise the root's. */
  status?: Status | undefined
  /** The root step's kind. */
  kind?: SpanKind | undefined
  /** The root step's whole name. */
  name?: string | undefined
  /** One tag of any step, taken as it is, commas included. */
  tag?: string | undefined
  /** The session. */
  sessionId?: string | undefined
  /** The thread. */
  threadId?: string | undefined
  /** The user. Send the plain id, even if a pseudonym was stored. */
  userId?: string | undefined
  /** The environment. */
  environment?: string | undefined
  /** A model that any step asked for or was answered by, with or without its date suffix. */
  model?: string | undefined
  /** The provider of any step. */
  provider?: string | undefined
  /** The entity kind of any step. */
  entityKind?: EntityKind | undefined
  /** The agent, tool or workflow of any step. */
  entityName?: string | undefined
  /** The service of any step. */
  serviceName?: string | undefined
  /** The service in the run's own row, which `group_by=service_name` goes by. */
  rootService?: string | undefined
  /** A model under exactly the name by which cost and other figures count its calls. */
  billedModel?: string | undefined
  /** An agent that worked on the run. */
  agent?: string | undefined
  /** A key that has a value in any step's metadata. */
  metaKey?: string | undefined
  /** The service's version. */
  serviceVersion?: string | undefined
  /** The release. */
  release?: string | undefined
  /** The sender's resource id. */
  resourceId?: string | undefined
  /** The sender's own id for the run. */
  runId?: string | undefined
  /** The sender's request id. */
  requestId?: string | undefined
  /** The experiment. */
  experimentId?: string | undefined
  /** A scorer that has scored the run, as with `has_score`. */
  scorerId?: string | undefined
  /** The run's thumbs, of which each author's latest counts. `none` is no thumb. */
  feedback?: 'up' | 'down' | 'none' | undefined
  /** A tag that was left as feedback. */
  feedbackTag?: string | undefined
  /** Whether the run has the tag `reviewed` as feedback, which a review leaves. */
  reviewed?: boolean | undefined
  /** An e-mail address that was masked somewhere in the run, in any letter case. */
  mentions?: string | undefined
  /** Filters for which the run has no value at all, such as `user_id` or `meta.tenant`. */
  missing?: string[] | undefined
  /** A value in any step's metadata. Nested keys join with dots, and numbers and booleans match by their text. */
  meta?: Record<string, string> | undefined
  /** The least duration. A row without one is left out. */
  minDurationMs?: number | undefined
  /** The greatest duration. */
  maxDurationMs?: number | undefined
  /** The least cost in USD. A row without a price is left out. */
  minCost?: number | undefined
  /** The greatest cost in USD. */
  maxCost?: number | undefined
  /** The least input and output tokens, together. */
  minTokens?: number | undefined
  /** A scorer that has scored the run. */
  hasScore?: string | undefined
  /** With `has_score`: that scorer gave a value strictly below this. */
  scoreBelow?: number | undefined
  /** With `has_score`: that scorer gave a value strictly above this. */
  scoreAbove?: number | undefined
  /** Whether the run has feedback. */
  hasFeedback?: boolean | undefined
  /** A value that a plugin's facet gave the run. */
  facet?: Record<string, string> | undefined
  /** A saved view, whose filter the other parameters narrow. */
  view?: string | undefined
  /** The earliest time at which the run's last step reached the server, or with a filter on feedback or `has_score`, at which that was given. It takes the place of a view's own window. */
  arrivedFrom?: string | undefined
  /** The end of that window, exclusive. */
  arrivedTo?: string | undefined
}

export interface GetCapabilitiesParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
}

export interface ListChannelsParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
}

export interface TestChannelParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
  /** The view that the message names. */
  view?: string | undefined
}

export interface CompareParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
  /** A query string of run filters, such as `release=r41`. Without it, the candidate is only described. */
  baseline?: string | undefined
  /** The same for the runs to judge, such as `experiment_id=my-fix`. */
  candidate: string
  /** Compare only these scorers, and count the runs that lack their scores. */
  scorers?: string[] | undefined
  /** Call any fall beyond this a regression, and no smaller one, whatever chance says. */
  tolerance?: number | undefined
  /** How many cases to list. */
  limit?: number | undefined
}

export interface ListDatasetsParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
}

export interface DeleteDatasetParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
}

export interface ListCasesParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
  /** The most rows to return. Above 1000 it counts as 1000. */
  limit?: number | undefined
  /** `page.next_cursor` of the page before. */
  cursor?: string | undefined
}

export interface SaveCasesParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
}

export interface DeleteCaseParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
}

export interface AddRunsParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
  /** Words that must all be in one step's name, input, output or error, or in one log. There are no operators. */
  q?: string | undefined
  /** Words that must be next to each other and in this order, in one message. */
  phrase?: string | undefined
  /** The window's start, inclusive. */
  from?: string | Date | undefined
  /** The window's end, exclusive. */
  to?: string | Date | undefined
  /** Tags that the run must all carry. */
  tags?: string[] | undefined
  /** The run's status: `error` if any step failed, and otherwise the root's. */
  status?: Status | undefined
  /** The root step's kind. */
  kind?: SpanKind | undefined
  /** The root step's whole name. */
  name?: string | undefined
  /** One tag of any step, taken as it is, commas included. */
  tag?: string | undefined
  /** The session. */
  sessionId?: string | undefined
  /** The thread. */
  threadId?: string | undefined
  /** The user. Send the plain id, even if a pseudonym was stored. */
  userId?: string | undefined
  /** The environment. */
  environment?: string | undefined
  /** A model that any step asked for or was answered by, with or without its date suffix. */
  model?: string | undefined
  /** The provider of any step. */
  provider?: string | undefined
  /** The entity kind of any step. */
  entityKind?: EntityKind | undefined
  /** The agent, tool or workflow of any step. */
  entityName?: string | undefined
  /** The service of any step. */
  serviceName?: string | undefined
  /** The service in the run's own row, which `group_by=service_name` goes by. */
  rootService?: string | undefined
  /** A model under exactly the name by which cost and other figures count its calls. */
  billedModel?: string | undefined
  /** An agent that worked on the run. */
  agent?: string | undefined
  /** A key that has a value in any step's metadata. */
  metaKey?: string | undefined
  /** The service's version. */
  serviceVersion?: string | undefined
  /** The release. */
  release?: string | undefined
  /** The sender's resource id. */
  resourceId?: string | undefined
  /** The sender's own id for the run. */
  runId?: string | undefined
  /** The sender's request id. */
  requestId?: string | undefined
  /** The experiment. */
  experimentId?: string | undefined
  /** A scorer that has scored the run, as with `has_score`. */
  scorerId?: string | undefined
  /** The run's thumbs, of which each author's latest counts. `none` is no thumb. */
  feedback?: 'up' | 'down' | 'none' | undefined
  /** A tag that was left as feedback. */
  feedbackTag?: string | undefined
  /** Whether the run has the tag `reviewed` as feedback, which a review leaves. */
  reviewed?: boolean | undefined
  /** An e-mail address that was masked somewhere in the run, in any letter case. */
  mentions?: string | undefined
  /** Filters for which the run has no value at all, such as `user_id` or `meta.tenant`. */
  missing?: string[] | undefined
  /** A value in any step's metadata. Nested keys join with dots, and numbers and booleans match by their text. */
  meta?: Record<string, string> | undefined
  /** The least duration. A row without one is left out. */
  minDurationMs?: number | undefined
  /** The greatest duration. */
  maxDurationMs?: number | undefined
  /** The least cost in USD. A row without a price is left out. */
  minCost?: number | undefined
  /** The greatest cost in USD. */
  maxCost?: number | undefined
  /** The least input and output tokens, together. */
  minTokens?: number | undefined
  /** A scorer that has scored the run. */
  hasScore?: string | undefined
  /** With `has_score`: that scorer gave a value strictly below this. */
  scoreBelow?: number | undefined
  /** With `has_score`: that scorer gave a value strictly above this. */
  scoreAbove?: number | undefined
  /** Whether the run has feedback. */
  hasFeedback?: boolean | undefined
  /** A value that a plugin's facet gave the run. */
  facet?: Record<string, string> | undefined
  /** A saved view, whose filter the other parameters narrow. */
  view?: string | undefined
  /** The earliest time at which the run's last step reached the server, or with a filter on feedback or `has_score`, at which that was given. It takes the place of a view's own window. */
  arrivedFrom?: string | undefined
  /** The end of that window, exclusive. */
  arrivedTo?: string | undefined
}

export interface PollDeltasParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
  /** The list. Its filters mean what they mean on its own route. */
  signal?: 'traces' | 'spans' | 'logs' | undefined
  /** Words that must all be in one step's name, input, output or error, or in one log. There are no operators. */
  q?: string | undefined
  /** Words that must be next to each other and in this order, in one message. */
  phrase?: string | undefined
  /** The window's start, inclusive. */
  from?: string | Date | undefined
  /** The window's end, exclusive. */
  to?: string | Date | undefined
  /** Tags that the run must all carry. For traces. */
  tags?: string[] | undefined
  /** The run's status: `error` if any step failed, and otherwise the root's. For traces and spans. */
  status?: Status | undefined
  /** The root step's kind. For traces and spans. */
  kind?: SpanKind | undefined
  /** The root step's whole name. For traces and spans. */
  name?: string | undefined
  /** One tag of any step, taken as it is, commas included. For traces. */
  tag?: string | undefined
  /** The session. For traces. */
  sessionId?: string | undefined
  /** The thread. For traces. */
  threadId?: string | undefined
  /** The user. Send the plain id, even if a pseudonym was stored. For traces. */
  userId?: string | undefined
  /** The environment. For traces. */
  environment?: string | undefined
  /** A model that any step asked for or was answered by, with or without its date suffix. For traces and spans. */
  model?: string | undefined
  /** The provider of any step. For traces and spans. */
  provider?: string | undefined
  /** The entity kind of any step. For traces and spans. */
  entityKind?: EntityKind | undefined
  /** The agent, tool or workflow of any step. For traces and spans. */
  entityName?: string | undefined
  /** The service of any step. For traces. */
  serviceName?: string | undefined
  /** The service in the run's own row, which `group_by=service_name` goes by. For traces. */
  rootService?: string | undefined
  /** A model under exactly the name by which cost and other figures count its calls. For traces. */
  billedModel?: string | undefined
  /** An agent that worked on the run. For traces. */
  agent?: string | undefined
  /** A key that has a value in any step's metadata. For traces. */
  metaKey?: string | undefined
  /** The service's version. For traces. */
  serviceVersion?: string | undefined
  /** The release. For traces. */
  release?: string | undefined
  /** The sender's resource id. For traces. */
  resourceId?: string | undefined
  /** The sender's own id for the run. For traces. */
  runId?: string | undefined
  /** The sender's request id. For traces. */
  requestId?: string | undefined
  /** The experiment. For traces. */
  experimentId?: string | undefined
  /** A scorer that has scored the run, as with `has_score`. For traces. */
  scorerId?: string | undefined
  /** The run's thumbs, of which each author's latest counts. `none` is no thumb. For traces. */
  feedback?: 'up' | 'down' | 'none' | undefined
  /** A tag that was left as feedback. For traces. */
  feedbackTag?: string | undefined
  /** Whether the run has the tag `reviewed` as feedback, which a review leaves. For traces. */
  reviewed?: boolean | undefined
  /** An e-mail address that was masked somewhere in the run, in any letter case. For traces. */
  mentions?: string | undefined
  /** Filters for which the run has no value at all, such as `user_id` or `meta.tenant`. For traces. */
  missing?: string[] | undefined
  /** A value in any step's metadata. Nested keys join with dots, and numbers and booleans match by their text. For traces. */
  meta?: Record<string, string> | undefined
  /** The least duration. A row without one is left out. For traces and spans. */
  minDurationMs?: number | undefined
  /** The greatest duration. For traces and spans. */
  maxDurationMs?: number | undefined
  /** The least cost in USD. A row without a price is left out. For traces and spans. */
  minCost?: number | undefined
  /** The greatest cost in USD. For traces and spans. */
  maxCost?: number | undefined
  /** The least input and output tokens, together. For traces. */
  minTokens?: number | undefined
  /** A scorer that has scored the run. For traces. */
  hasScore?: string | undefined
  /** With `has_score`: that scorer gave a value strictly below this. For traces. */
  scoreBelow?: number | undefined
  /** With `has_score`: that scorer gave a value strictly above this. For traces. */
  scoreAbove?: number | undefined
  /** Whether the run has feedback. For traces. */
  hasFeedback?: boolean | undefined
  /** A value that a plugin's facet gave the run. For traces. */
  facet?: Record<string, string> | undefined
  /** A saved view, whose filter the other parameters narrow. For traces. */
  view?: string | undefined
  /** The earliest time at which the run's last step reached the server, or with a filter on feedback or `has_score`, at which that was given. It takes the place of a view's own window. For traces. */
  arrivedFrom?: string | undefined
  /** The end of that window, exclusive. For traces. */
  arrivedTo?: string | undefined
  /** `match` adds to each row where the words were first said, or `no_match` to an empty list. `like` and `search` imply it. */
  include?: ('match')[] | undefined
  /** Adds `input_preview` and `output_preview` to each run. For traces. */
  preview?: boolean | undefined
  /** The run's id. For spans and logs. */
  traceId?: string | undefined
  /** `false` sends steps as an outline does, without what was said in them. For spans. */
  payloads?: boolean | undefined
  /** The least severity. For logs. */
  level?: LogLevel | undefined
  /** The step's id. For logs. */
  spanId?: string | undefined
  /** `cursor` of the poll before. A list's cursor is refused. */
  cursor?: string | undefined
  /** Without a cursor: the arrival time to start at, inclusive. Without either, the poll starts at the oldest row. */
  since?: string | Date | undefined
  /** The most rows to return. Above 1000 it counts as 1000. */
  limit?: number | undefined
  /** How long to hold the request while nothing has arrived, such as `25s`. */
  wait?: string | undefined
}

export interface DiscoverParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
  /** One of `agent`, `entity_kind`, `entity_name`, `environment`, `feedback_tag`, `meta_key`, `model`, `name`, `provider`, `release`, `scorer_id`, `service_name`, `service_version`, `tag`, `metric_name`, `metric_label_key`, `metric_label_value`, a key of metadata as `meta.KEY`, or a plugin's facet as `NAME` or `facet.NAME`. */
  facet: string
  /** With `facet=metric_label_value`: the label. */
  key?: string | undefined
  /** What the values start with, literally and in the same case. */
  prefix?: string | undefined
  /** The most rows to return. Above 1000 it counts as 1000. */
  limit?: number | undefined
}

export interface ListExperimentsParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
}

export interface StartExperimentParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
}

export interface FinishExperimentParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
  /** `next` of the reply before. */
  after?: string | undefined
}

export interface RecordResultsParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
}

export interface GetTrialsParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
  /** `next` of the reply before. */
  after?: string | undefined
}

export interface ExportParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
  /** The list. Its filters mean what they mean on its own route. */
  signal?: 'traces' | 'spans' | 'logs' | 'scores' | 'feedback' | undefined
  /** Words that must all be in one step's name, input, output or error, or in one log. There are no operators. For traces and spans and logs. */
  q?: string | undefined
  /** Words that must be next to each other and in this order, in one message. For traces and spans and logs. */
  phrase?: string | undefined
  /** The window's start, inclusive. */
  from?: string | Date | undefined
  /** The window's end, exclusive. */
  to?: string | Date | undefined
  /** Tags that the run must all carry. For traces. */
  tags?: string[] | undefined
  /** The run's status: `error` if any step failed, and otherwise the root's. For traces and spans. */
  status?: Status | undefined
  /** As on the signal's own list. For traces and spans and feedback. */
  kind?: string | undefined
  /** The root step's whole name. For traces and spans. */
  name?: string | undefined
  /** One tag of any step, taken as it is, commas included. For traces. */
  tag?: string | undefined
  /** The session. For traces. */
  sessionId?: string | undefined
  /** The thread. For traces. */
  threadId?: string | undefined
  /** The user. Send the plain id, even if a pseudonym was stored. For traces. */
  userId?: string | undefined
  /** The environment. For traces. */
  environment?: string | undefined
  /** A model that any step asked for or was answered by, with or without its date suffix. For traces and spans. */
  model?: string | undefined
  /** The provider of any step. For traces and spans. */
  provider?: string | undefined
  /** The entity kind of any step. For traces and spans. */
  entityKind?: EntityKind | undefined
  /** The agent, tool or workflow of any step. For traces and spans. */
  entityName?: string | undefined
  /** The service of any step. For traces. */
  serviceName?: string | undefined
  /** The service in the run's own row, which `group_by=service_name` goes by. For traces. */
  rootService?: string | undefined
  /** A model under exactly the name by which cost and other figures count its calls. For traces. */
  billedModel?: string | undefined
  /** An agent that worked on the run. For traces. */
  agent?: string | undefined
  /** A key that has a value in any step's metadata. For traces. */
  metaKey?: string | undefined
  /** The service's version. For traces. */
  serviceVersion?: string | undefined
  /** The release. For traces. */
  release?: string | undefined
  /** The sender's resource id. For traces. */
  resourceId?: string | undefined
  /** The sender's own id for the run. For traces. */
  runId?: string | undefined
  /** The sender's request id. For traces. */
  requestId?: string | undefined
  /** The experiment. For traces and scores. */
  experimentId?: string | undefined
  /** A scorer that has scored the run, as with `has_score`. For traces and scores. */
  scorerId?: string | undefined
  /** The run's thumbs, of which each author's latest counts. `none` is no thumb. For traces. */
  feedback?: 'up' | 'down' | 'none' | undefined
  /** A tag that was left as feedback. For traces. */
  feedbackTag?: string | undefined
  /** Whether the run has the tag `reviewed` as feedback, which a review leaves. For traces. */
  reviewed?: boolean | undefined
  /** An e-mail address that was masked somewhere in the run, in any letter case. For traces. */
  mentions?: string | undefined
  /** Filters for which the run has no value at all, such as `user_id` or `meta.tenant`. For traces. */
  missing?: string[] | undefined
  /** A value in any step's metadata. Nested keys join with dots, and numbers and booleans match by their text. For traces. */
  meta?: Record<string, string> | undefined
  /** The least duration. A row without one is left out. For traces and spans. */
  minDurationMs?: number | undefined
  /** The greatest duration. For traces and spans. */
  maxDurationMs?: number | undefined
  /** The least cost in USD. A row without a price is left out. For traces and spans. */
  minCost?: number | undefined
  /** The greatest cost in USD. For traces and spans. */
  maxCost?: number | undefined
  /** The least input and output tokens, together. For traces. */
  minTokens?: number | undefined
  /** A scorer that has scored the run. For traces. */
  hasScore?: string | undefined
  /** With `has_score`: that scorer gave a value strictly below this. For traces. */
  scoreBelow?: number | undefined
  /** With `has_score`: that scorer gave a value strictly above this. For traces. */
  scoreAbove?: number | undefined
  /** Whether the run has feedback. For traces. */
  hasFeedback?: boolean | undefined
  /** A value that a plugin's facet gave the run. For traces. */
  facet?: Record<string, string> | undefined
  /** A saved view, whose filter the other parameters narrow. For traces. */
  view?: string | undefined
  /** The earliest time at which the run's last step reached the server, or with a filter on feedback or `has_score`, at which that was given. It takes the place of a view's own window. For traces. */
  arrivedFrom?: string | undefined
  /** The end of that window, exclusive. For traces. */
  arrivedTo?: string | undefined
  /** As on the signal's own list. For traces and spans. */
  sort?: string | undefined
  /** The run's id. For spans and logs and scores and feedback. */
  traceId?: string | undefined
  /** The least severity. For logs. */
  level?: LogLevel | undefined
  /** The step's id. For logs and scores and feedback. */
  spanId?: string | undefined
  /** Where the score came from. For scores. */
  source?: ScoreSource | undefined
  /** The least value, inclusive. For scores. */
  minValue?: number | undefined
  /** The greatest value, inclusive. For scores. */
  maxValue?: number | undefined
  /** Who gave it, such as `end_user`. For feedback. */
  authorKind?: string | undefined
  /** The sort's direction. */
  order?: 'desc' | 'asc' | undefined
  /** The most rows to export. Without it, all of them. */
  limit?: number | undefined
  /** JSON Lines of mcpd's own batches, CSV, or JSON Lines of OTLP. */
  format?: 'jsonl' | 'csv' | 'otlp' | undefined
}

export interface ListFeedbackParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
  /** The kind of feedback. */
  kind?: FeedbackKind | undefined
  /** Who gave it, such as `end_user`. */
  authorKind?: string | undefined
  /** The run's id. */
  traceId?: string | undefined
  /** The step's id. */
  spanId?: string | undefined
  /** The window's start, inclusive. */
  from?: string | Date | undefined
  /** The window's end, exclusive. */
  to?: string | Date | undefined
  /** By default one run's feedback comes oldest first, as a thread does, and a project's newest first. */
  order?: 'desc' | 'asc' | undefined
  /** The most rows to return. Above 500 it counts as 500. */
  limit?: number | undefined
  /** `page.next_cursor` of the page before. */
  cursor?: string | undefined
}

export interface CreateFeedbackParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
}

export interface DeleteFeedbackParams {
  /** The run that it names. Leave it out only if it names none. */
  traceId?: string | undefined
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
}

export interface GetHistogramParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
  /** The list. Its filters mean what they mean on its own route. */
  signal?: 'traces' | 'spans' | 'logs' | undefined
  /** Words that must all be in one step's name, input, output or error, or in one log. There are no operators. */
  q?: string | undefined
  /** Words that must be next to each other and in this order, in one message. */
  phrase?: string | undefined
  /** The window's start, inclusive. */
  from?: string | Date | undefined
  /** The window's end, exclusive. */
  to?: string | Date | undefined
  /** Tags that the run must all carry. For traces. */
  tags?: string[] | undefined
  /** The run's status: `error` if any step failed, and otherwise the root's. For traces and spans. */
  status?: Status | undefined
  /** The root step's kind. For traces and spans. */
  kind?: SpanKind | undefined
  /** The root step's whole name. For traces and spans. */
  name?: string | undefined
  /** One tag of any step, taken as it is, commas included. For traces. */
  tag?: string | undefined
  /** The session. For traces. */
  sessionId?: string | undefined
  /** The thread. For traces. */
  threadId?: string | undefined
  /** The user. Send the plain id, even if a pseudonym was stored. For traces. */
  userId?: string | undefined
  /** The environment. For traces. */
  environment?: string | undefined
  /** A model that any step asked for or was answered by, with or without its date suffix. For traces and spans. */
  model?: string | undefined
  /** The provider of any step. For traces and spans. */
  provider?: string | undefined
  /** The entity kind of any step. For traces and spans. */
  entityKind?: EntityKind | undefined
  /** The agent, tool or workflow of any step. For traces and spans. */
  entityName?: string | undefined
  /** The service of any step. For traces. */
  serviceName?: string | undefined
  /** The service in the run's own row, which `group_by=service_name` goes by. For traces. */
  rootService?: string | undefined
  /** A model under exactly the name by which cost and other figures count its calls. For traces. */
  billedModel?: string | undefined
  /** An agent that worked on the run. For traces. */
  agent?: string | undefined
  /** A key that has a value in any step's metadata. For traces. */
  metaKey?: string | undefined
  /** The service's version. For traces. */
  serviceVersion?: string | undefined
  /** The release. For traces. */
  release?: string | undefined
  /** The sender's resource id. For traces. */
  resourceId?: string | undefined
  /** The sender's own id for the run. For traces. */
  runId?: string | undefined
  /** The sender's request id. For traces. */
  requestId?: string | undefined
  /** The experiment. For traces. */
  experimentId?: string | undefined
  /** A scorer that has scored the run, as with `has_score`. For traces. */
  scorerId?: string | undefined
  /** The run's thumbs, of which each author's latest counts. `none` is no thumb. For traces. */
  feedback?: 'up' | 'down' | 'none' | undefined
  /** A tag that was left as feedback. For traces. */
  feedbackTag?: string | undefined
  /** Whether the run has the tag `reviewed` as feedback, which a review leaves. For traces. */
  reviewed?: boolean | undefined
  /** An e-mail address that was masked somewhere in the run, in any letter case. For traces. */
  mentions?: string | undefined
  /** Filters for which the run has no value at all, such as `user_id` or `meta.tenant`. For traces. */
  missing?: string[] | undefined
  /** A value in any step's metadata. Nested keys join with dots, and numbers and booleans match by their text. For traces. */
  meta?: Record<string, string> | undefined
  /** The least duration. A row without one is left out. For traces and spans. */
  minDurationMs?: number | undefined
  /** The greatest duration. For traces and spans. */
  maxDurationMs?: number | undefined
  /** The least cost in USD. A row without a price is left out. For traces and spans. */
  minCost?: number | undefined
  /** The greatest cost in USD. For traces and spans. */
  maxCost?: number | undefined
  /** The least input and output tokens, together. For traces. */
  minTokens?: number | undefined
  /** A scorer that has scored the run. For traces. */
  hasScore?: string | undefined
  /** With `has_score`: that scorer gave a value strictly below this. For traces. */
  scoreBelow?: number | undefined
  /** With `has_score`: that scorer gave a value strictly above this. For traces. */
  scoreAbove?: number | undefined
  /** Whether the run has feedback. For traces. */
  hasFeedback?: boolean | undefined
  /** A value that a plugin's facet gave the run. For traces. */
  facet?: Record<string, string> | undefined
  /** A saved view, whose filter the other parameters narrow. For traces. */
  view?: string | undefined
  /** The earliest time at which the run's last step reached the server, or with a filter on feedback or `has_score`, at which that was given. It takes the place of a view's own window. For traces. */
  arrivedFrom?: string | undefined
  /** The end of that window, exclusive. For traces. */
  arrivedTo?: string | undefined
  /** The run's id. For spans and logs. */
  traceId?: string | undefined
  /** The least severity. For logs. */
  level?: LogLevel | undefined
  /** The step's id. For logs. */
  spanId?: string | undefined
  /** The width of a series' buckets, such as `5m`. */
  bucket?: string | undefined
  /** The time zone whose hours and days the buckets follow, such as `Europe/Paris`. */
  tz?: string | undefined
}

export interface ListLogsParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
  /** Words that must all be in one step's name, input, output or error, or in one log. There are no operators. */
  q?: string | undefined
  /** Words that must be next to each other and in this order, in one message. */
  phrase?: string | undefined
  /** The least severity. */
  level?: LogLevel | undefined
  /** The run's id. */
  traceId?: string | undefined
  /** The step's id. */
  spanId?: string | undefined
  /** The window's start, inclusive. */
  from?: string | Date | undefined
  /** The window's end, exclusive. */
  to?: string | Date | undefined
  /** Any text, such as a pasted complaint. Rows that say it word for word come first, then those with all its words, then the closest. `match.found_by` says which. */
  search?: string | undefined
  /** A text to come close to, from two words to a whole e-mail. It forgives typos, endings, changed words and text around the quote. The one page has the closest row first. */
  like?: string | undefined
  /** The sort's direction. */
  order?: 'desc' | 'asc' | undefined
  /** `page.next_cursor` of the page before. */
  cursor?: string | undefined
  /** `match` adds to each row where the words were first said, or `no_match` to an empty list. `like` and `search` imply it. */
  include?: ('match')[] | undefined
  /** The most rows to return. Above 1000 it counts as 1000. */
  limit?: number | undefined
}

export interface QueryMetricsParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
  /** The metric: one that was sent, or one that is computed from steps. */
  name: string
  /** The window's start, inclusive. */
  from?: string | Date | undefined
  /** The window's end, exclusive. */
  to?: string | Date | undefined
  /** The width of a series' buckets, such as `5m`. */
  bucket?: string | undefined
  /** The time zone whose hours and days the buckets follow, such as `Europe/Paris`. */
  tz?: string | undefined
  /** How the values in a bucket become one. */
  agg?: 'mean' | 'sum' | 'count' | 'min' | 'max' | 'p50' | 'p90' | 'p95' | 'p99' | undefined
  /** Label keys, each combination of whose values makes a series. */
  groupBy?: string[] | undefined
  /** Labels that the points must all have, each as `key:value`. */
  filter?: string[] | undefined
}

export interface ListPluginsParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
}

export interface TryPluginParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
}

export interface ListProjectsParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
}

export interface RedactParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
}

export interface ScoreTracesParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
  /** Words that must all be in one step's name, input, output or error, or in one log. There are no operators. */
  q?: string | undefined
  /** Words that must be next to each other and in this order, in one message. */
  phrase?: string | undefined
  /** The window's start, inclusive. */
  from?: string | Date | undefined
  /** The window's end, exclusive. */
  to?: string | Date | undefined
  /** Tags that the run must all carry. */
  tags?: string[] | undefined
  /** The run's status: `error` if any step failed, and otherwise the root's. */
  status?: Status | undefined
  /** The root step's kind. */
  kind?: SpanKind | undefined
  /** The root step's whole name. */
  name?: string | undefined
  /** One tag of any step, taken as it is, commas included. */
  tag?: string | undefined
  /** The session. */
  sessionId?: string | undefined
  /** The thread. */
  threadId?: string | undefined
  /** The user. Send the plain id, even if a pseudonym was stored. */
  userId?: string | undefined
  /** The environment. */
  environment?: string | undefined
  /** A model that any step asked for or was answered by, with or without its date suffix. */
  model?: string | undefined
  /** The provider of any step. */
  provider?: string | undefined
  /** The entity kind of any step. */
  entityKind?: EntityKind | undefined
  /** The agent, tool or workflow of any step. */
  entityName?: string | undefined
  /** The service of any step. */
  serviceName?: string | undefined
  /** The service in the run's own row, which `group_by=service_name` goes by. */
  rootService?: string | undefined
  /** A model under exactly the name by which cost and other figures count its calls. */
  billedModel?: string | undefined
  /** An agent that worked on the run. */
  agent?: string | undefined
  /** A key that has a value in any step's metadata. */
  metaKey?: string | undefined
  /** The service's version. */
  serviceVersion?: string | undefined
  /** The release. */
  release?: string | undefined
  /** The sender's resource id. */
  resourceId?: string | undefined
  /** The sender's own id for the run. */
  runId?: string | undefined
  /** The sender's request id. */
  requestId?: string | undefined
  /** The experiment. */
  experimentId?: string | undefined
  /** A scorer that has scored the run, as with `has_score`. */
  scorerId?: string | undefined
  /** The run's thumbs, of which each author's latest counts. `none` is no thumb. */
  feedback?: 'up' | 'down' | 'none' | undefined
  /** A tag that was left as feedback. */
  feedbackTag?: string | undefined
  /** Whether the run has the tag `reviewed` as feedback, which a review leaves. */
  reviewed?: boolean | undefined
  /** An e-mail address that was masked somewhere in the run, in any letter case. */
  mentions?: string | undefined
  /** Filters for which the run has no value at all, such as `user_id` or `meta.tenant`. */
  missing?: string[] | undefined
  /** A value in any step's metadata. Nested keys join with dots, and numbers and booleans match by their text. */
  meta?: Record<string, string> | undefined
  /** The least duration. A row without one is left out. */
  minDurationMs?: number | undefined
  /** The greatest duration. */
  maxDurationMs?: number | undefined
  /** The least cost in USD. A row without a price is left out. */
  minCost?: number | undefined
  /** The greatest cost in USD. */
  maxCost?: number | undefined
  /** The least input and output tokens, together. */
  minTokens?: number | undefined
  /** A scorer that has scored the run. */
  hasScore?: string | undefined
  /** With `has_score`: that scorer gave a value strictly below this. */
  scoreBelow?: number | undefined
  /** With `has_score`: that scorer gave a value strictly above this. */
  scoreAbove?: number | undefined
  /** Whether the run has feedback. */
  hasFeedback?: boolean | undefined
  /** A value that a plugin's facet gave the run. */
  facet?: Record<string, string> | undefined
  /** A saved view, whose filter the other parameters narrow. */
  view?: string | undefined
  /** The earliest time at which the run's last step reached the server, or with a filter on feedback or `has_score`, at which that was given. It takes the place of a view's own window. */
  arrivedFrom?: string | undefined
  /** The end of that window, exclusive. */
  arrivedTo?: string | undefined
}

export interface ListScorersParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
}

export interface GetAgreementParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
  /** Words that must all be in one step's name, input, output or error, or in one log. There are no operators. */
  q?: string | undefined
  /** Words that must be next to each other and in this order, in one message. */
  phrase?: string | undefined
  /** The window's start, inclusive. */
  from?: string | Date | undefined
  /** The window's end, exclusive. */
  to?: string | Date | undefined
  /** Tags that the run must all carry. */
  tags?: string[] | undefined
  /** The run's status: `error` if any step failed, and otherwise the root's. */
  status?: Status | undefined
  /** The root step's kind. */
  kind?: SpanKind | undefined
  /** The root step's whole name. */
  name?: string | undefined
  /** One tag of any step, taken as it is, commas included. */
  tag?: string | undefined
  /** The session. */
  sessionId?: string | undefined
  /** The thread. */
  threadId?: string | undefined
  /** The user. Send the plain id, even if a pseudonym was stored. */
  userId?: string | undefined
  /** The environment. */
  environment?: string | undefined
  /** A model that any step asked for or was answered by, with or without its date suffix. */
  model?: string | undefined
  /** The provider of any step. */
  provider?: string | undefined
  /** The entity kind of any step. */
  entityKind?: EntityKind | undefined
  /** The agent, tool or workflow of any step. */
  entityName?: string | undefined
  /** The service of any step. */
  serviceName?: string | undefined
  /** The service in the run's own row, which `group_by=service_name` goes by. */
  rootService?: string | undefined
  /** A model under exactly the name by which cost and other figures count its calls. */
  billedModel?: string | undefined
  /** An agent that worked on the run. */
  agent?: string | undefined
  /** A key that has a value in any step's metadata. */
  metaKey?: string | undefined
  /** The service's version. */
  serviceVersion?: string | undefined
  /** The release. */
  release?: string | undefined
  /** The sender's resource id. */
  resourceId?: string | undefined
  /** The sender's own id for the run. */
  runId?: string | undefined
  /** The sender's request id. */
  requestId?: string | undefined
  /** The experiment. */
  experimentId?: string | undefined
  /** A scorer that has scored the run, as with `has_score`. */
  scorerId?: string | undefined
  /** The run's thumbs, of which each author's latest counts. `none` is no thumb. */
  feedback?: 'up' | 'down' | 'none' | undefined
  /** A tag that was left as feedback. */
  feedbackTag?: string | undefined
  /** Whether the run has the tag `reviewed` as feedback, which a review leaves. */
  reviewed?: boolean | undefined
  /** An e-mail address that was masked somewhere in the run, in any letter case. */
  mentions?: string | undefined
  /** Filters for which the run has no value at all, such as `user_id` or `meta.tenant`. */
  missing?: string[] | undefined
  /** A value in any step's metadata. Nested keys join with dots, and numbers and booleans match by their text. */
  meta?: Record<string, string> | undefined
  /** The least duration. A row without one is left out. */
  minDurationMs?: number | undefined
  /** The greatest duration. */
  maxDurationMs?: number | undefined
  /** The least cost in USD. A row without a price is left out. */
  minCost?: number | undefined
  /** The greatest cost in USD. */
  maxCost?: number | undefined
  /** The least input and output tokens, together. */
  minTokens?: number | undefined
  /** A scorer that has scored the run. */
  hasScore?: string | undefined
  /** With `has_score`: that scorer gave a value strictly below this. */
  scoreBelow?: number | undefined
  /** With `has_score`: that scorer gave a value strictly above this. */
  scoreAbove?: number | undefined
  /** Whether the run has feedback. */
  hasFeedback?: boolean | undefined
  /** A value that a plugin's facet gave the run. */
  facet?: Record<string, string> | undefined
  /** A saved view, whose filter the other parameters narrow. */
  view?: string | undefined
  /** The earliest time at which the run's last step reached the server, or with a filter on feedback or `has_score`, at which that was given. It takes the place of a view's own window. */
  arrivedFrom?: string | undefined
  /** The end of that window, exclusive. */
  arrivedTo?: string | undefined
  /** How many disagreements to list. */
  limit?: number | undefined
}

export interface ListScoresParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
  /** The scorer. */
  scorerId?: string | undefined
  /** Where the score came from. */
  source?: ScoreSource | undefined
  /** The experiment. */
  experimentId?: string | undefined
  /** The least value, inclusive. */
  minValue?: number | undefined
  /** The greatest value, inclusive. */
  maxValue?: number | undefined
  /** The run's id. */
  traceId?: string | undefined
  /** The step's id. */
  spanId?: string | undefined
  /** The window's start, inclusive. */
  from?: string | Date | undefined
  /** The window's end, exclusive. */
  to?: string | Date | undefined
  /** The most rows to return. Above 500 it counts as 500. */
  limit?: number | undefined
  /** `page.next_cursor` of the page before. */
  cursor?: string | undefined
}

export interface CreateScoreParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
}

export interface DeleteScoreParams {
  /** The run that it names. Leave it out only if it names none. */
  traceId?: string | undefined
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
}

export interface ListSendersParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
}

export interface ListSessionsParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
  /** Words that must all be in one step's name, input, output or error, or in one log. There are no operators. */
  q?: string | undefined
  /** Words that must be next to each other and in this order, in one message. */
  phrase?: string | undefined
  /** The window's start, inclusive. */
  from?: string | Date | undefined
  /** The window's end, exclusive. */
  to?: string | Date | undefined
  /** Tags that the run must all carry. */
  tags?: string[] | undefined
  /** The run's status: `error` if any step failed, and otherwise the root's. */
  status?: Status | undefined
  /** The root step's kind. */
  kind?: SpanKind | undefined
  /** The root step's whole name. */
  name?: string | undefined
  /** One tag of any step, taken as it is, commas included. */
  tag?: string | undefined
  /** The session. */
  sessionId?: string | undefined
  /** The thread. */
  threadId?: string | undefined
  /** The user. Send the plain id, even if a pseudonym was stored. */
  userId?: string | undefined
  /** The environment. */
  environment?: string | undefined
  /** A model that any step asked for or was answered by, with or without its date suffix. */
  model?: string | undefined
  /** The provider of any step. */
  provider?: string | undefined
  /** The entity kind of any step. */
  entityKind?: EntityKind | undefined
  /** The agent, tool or workflow of any step. */
  entityName?: string | undefined
  /** The service of any step. */
  serviceName?: string | undefined
  /** The service in the run's own row, which `group_by=service_name` goes by. */
  rootService?: string | undefined
  /** A model under exactly the name by which cost and other figures count its calls. */
  billedModel?: string | undefined
  /** An agent that worked on the run. */
  agent?: string | undefined
  /** A key that has a value in any step's metadata. */
  metaKey?: string | undefined
  /** The service's version. */
  serviceVersion?: string | undefined
  /** The release. */
  release?: string | undefined
  /** The sender's resource id. */
  resourceId?: string | undefined
  /** The sender's own id for the run. */
  runId?: string | undefined
  /** The sender's request id. */
  requestId?: string | undefined
  /** The experiment. */
  experimentId?: string | undefined
  /** A scorer that has scored the run, as with `has_score`. */
  scorerId?: string | undefined
  /** The run's thumbs, of which each author's latest counts. `none` is no thumb. */
  feedback?: 'up' | 'down' | 'none' | undefined
  /** A tag that was left as feedback. */
  feedbackTag?: string | undefined
  /** Whether the run has the tag `reviewed` as feedback, which a review leaves. */
  reviewed?: boolean | undefined
  /** An e-mail address that was masked somewhere in the run, in any letter case. */
  mentions?: string | undefined
  /** Filters for which the run has no value at all, such as `user_id` or `meta.tenant`. */
  missing?: string[] | undefined
  /** A value in any step's metadata. Nested keys join with dots, and numbers and booleans match by their text. */
  meta?: Record<string, string> | undefined
  /** The least duration. A row without one is left out. */
  minDurationMs?: number | undefined
  /** The greatest duration. */
  maxDurationMs?: number | undefined
  /** The least cost in USD. A row without a price is left out. */
  minCost?: number | undefined
  /** The greatest cost in USD. */
  maxCost?: number | undefined
  /** The least input and output tokens, together. */
  minTokens?: number | undefined
  /** A scorer that has scored the run. */
  hasScore?: string | undefined
  /** With `has_score`: that scorer gave a value strictly below this. */
  scoreBelow?: number | undefined
  /** With `has_score`: that scorer gave a value strictly above this. */
  scoreAbove?: number | undefined
  /** Whether the run has feedback. */
  hasFeedback?: boolean | undefined
  /** A value that a plugin's facet gave the run. */
  facet?: Record<string, string> | undefined
  /** A saved view, whose filter the other parameters narrow. */
  view?: string | undefined
  /** The earliest time at which the run's last step reached the server, or with a filter on feedback or `has_score`, at which that was given. It takes the place of a view's own window. */
  arrivedFrom?: string | undefined
  /** The end of that window, exclusive. */
  arrivedTo?: string | undefined
  /** What to order by. `score` is the lowest of any run. Rows without the value come last in both orders. */
  sort?: 'last_time' | 'start_time' | 'run_count' | 'cost' | 'score' | undefined
  /** The sort's direction. */
  order?: 'desc' | 'asc' | undefined
  /** The most rows to return. Above 500 it counts as 500. */
  limit?: number | undefined
  /** `page.next_cursor` of the page before. */
  cursor?: string | undefined
}

export interface GetSessionParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
  /** The most rows to return. Above 500 it counts as 500. */
  limit?: number | undefined
  /** `page.next_cursor` of the page before. */
  cursor?: string | undefined
}

export interface ListSpansParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
  /** Words that must all be in one step's name, input, output or error, or in one log. There are no operators. */
  q?: string | undefined
  /** Words that must be next to each other and in this order, in one message. */
  phrase?: string | undefined
  /** The window's start, inclusive. */
  from?: string | Date | undefined
  /** The window's end, exclusive. */
  to?: string | Date | undefined
  /** The run's id. */
  traceId?: string | undefined
  /** The step's status. */
  status?: Status | undefined
  /** The step's kind. */
  kind?: SpanKind | undefined
  /** The step's whole name. */
  name?: string | undefined
  /** The model that the step asked for or was answered by, with or without its date suffix. */
  model?: string | undefined
  /** The step's provider. */
  provider?: string | undefined
  /** The step's entity kind. */
  entityKind?: EntityKind | undefined
  /** The step's agent, tool or workflow. */
  entityName?: string | undefined
  /** The least duration. A row without one is left out. */
  minDurationMs?: number | undefined
  /** The greatest duration. */
  maxDurationMs?: number | undefined
  /** The least cost in USD. A row without a price is left out. */
  minCost?: number | undefined
  /** The greatest cost in USD. */
  maxCost?: number | undefined
  /** Any text, such as a pasted complaint. Rows that say it word for word come first, then those with all its words, then the closest. `match.found_by` says which. */
  search?: string | undefined
  /** A text to come close to, from two words to a whole e-mail. It forgives typos, endings, changed words and text around the quote. The one page has the closest row first. */
  like?: string | undefined
  /** The sort's direction. */
  order?: 'desc' | 'asc' | undefined
  /** `page.next_cursor` of the page before. */
  cursor?: string | undefined
  /** `match` adds to each row where the words were first said, or `no_match` to an empty list. `like` and `search` imply it. */
  include?: ('match')[] | undefined
  /** What to order by. Rows without the value come last in both orders. */
  sort?: 'start_time' | 'duration' | 'cost' | undefined
  /** The most rows to return. Above 500 it counts as 500. */
  limit?: number | undefined
  /** `false` sends steps as an outline does, without what was said in them. */
  payloads?: boolean | undefined
}

export interface EraseSubjectParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
}

export interface ListTracesParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
  /** Words that must all be in one step's name, input, output or error, or in one log. There are no operators. */
  q?: string | undefined
  /** Words that must be next to each other and in this order, in one message. */
  phrase?: string | undefined
  /** The window's start, inclusive. */
  from?: string | Date | undefined
  /** The window's end, exclusive. */
  to?: string | Date | undefined
  /** Tags that the run must all carry. */
  tags?: string[] | undefined
  /** The run's status: `error` if any step failed, and otherwise the root's. */
  status?: Status | undefined
  /** The root step's kind. */
  kind?: SpanKind | undefined
  /** The root step's whole name. */
  name?: string | undefined
  /** One tag of any step, taken as it is, commas included. */
  tag?: string | undefined
  /** The session. */
  sessionId?: string | undefined
  /** The thread. */
  threadId?: string | undefined
  /** The user. Send the plain id, even if a pseudonym was stored. */
  userId?: string | undefined
  /** The environment. */
  environment?: string | undefined
  /** A model that any step asked for or was answered by, with or without its date suffix. */
  model?: string | undefined
  /** The provider of any step. */
  provider?: string | undefined
  /** The entity kind of any step. */
  entityKind?: EntityKind | undefined
  /** The agent, tool or workflow of any step. */
  entityName?: string | undefined
  /** The service of any step. */
  serviceName?: string | undefined
  /** The service in the run's own row, which `group_by=service_name` goes by. */
  rootService?: string | undefined
  /** A model under exactly the name by which cost and other figures count its calls. */
  billedModel?: string | undefined
  /** An agent that worked on the run. */
  agent?: string | undefined
  /** A key that has a value in any step's metadata. */
  metaKey?: string | undefined
  /** The service's version. */
  serviceVersion?: string | undefined
  /** The release. */
  release?: string | undefined
  /** The sender's resource id. */
  resourceId?: string | undefined
  /** The sender's own id for the run. */
  runId?: string | undefined
  /** The sender's request id. */
  requestId?: string | undefined
  /** The experiment. */
  experimentId?: string | undefined
  /** A scorer that has scored the run, as with `has_score`. */
  scorerId?: string | undefined
  /** The run's thumbs, of which each author's latest counts. `none` is no thumb. */
  feedback?: 'up' | 'down' | 'none' | undefined
  /** A tag that was left as feedback. */
  feedbackTag?: string | undefined
  /** Whether the run has the tag `reviewed` as feedback, which a review leaves. */
  reviewed?: boolean | undefined
  /** An e-mail address that was masked somewhere in the run, in any letter case. */
  mentions?: string | undefined
  /** Filters for which the run has no value at all, such as `user_id` or `meta.tenant`. */
  missing?: string[] | undefined
  /** A value in any step's metadata. Nested keys join with dots, and numbers and booleans match by their text. */
  meta?: Record<string, string> | undefined
  /** The least duration. A row without one is left out. */
  minDurationMs?: number | undefined
  /** The greatest duration. */
  maxDurationMs?: number | undefined
  /** The least cost in USD. A row without a price is left out. */
  minCost?: number | undefined
  /** The greatest cost in USD. */
  maxCost?: number | undefined
  /** The least input and output tokens, together. */
  minTokens?: number | undefined
  /** A scorer that has scored the run. */
  hasScore?: string | undefined
  /** With `has_score`: that scorer gave a value strictly below this. */
  scoreBelow?: number | undefined
  /** With `has_score`: that scorer gave a value strictly above this. */
  scoreAbove?: number | undefined
  /** Whether the run has feedback. */
  hasFeedback?: boolean | undefined
  /** A value that a plugin's facet gave the run. */
  facet?: Record<string, string> | undefined
  /** A saved view, whose filter the other parameters narrow. */
  view?: string | undefined
  /** The earliest time at which the run's last step reached the server, or with a filter on feedback or `has_score`, at which that was given. It takes the place of a view's own window. */
  arrivedFrom?: string | undefined
  /** The end of that window, exclusive. */
  arrivedTo?: string | undefined
  /** Any text, such as a pasted complaint. Rows that say it word for word come first, then those with all its words, then the closest. `match.found_by` says which. */
  search?: string | undefined
  /** A text to come close to, from two words to a whole e-mail. It forgives typos, endings, changed words and text around the quote. The one page has the closest row first. */
  like?: string | undefined
  /** The sort's direction. */
  order?: 'desc' | 'asc' | undefined
  /** `page.next_cursor` of the page before. */
  cursor?: string | undefined
  /** `match` adds to each row where the words were first said, or `no_match` to an empty list. `like` and `search` imply it. */
  include?: ('match')[] | undefined
  /** What to order by. `score` is the run's lowest. Rows without the value come last in both orders. */
  sort?: 'start_time' | 'duration' | 'cost' | 'span_count' | 'score' | 'tokens' | undefined
  /** The most rows to return. Above 500 it counts as 500. */
  limit?: number | undefined
  /** Adds `input_preview` and `output_preview` to each run. */
  preview?: boolean | undefined
}

export interface DeleteTraceParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
}

export interface GetTraceParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
  /** What to send with the run, oldest first and at most 5000 of each. `metrics` adds only a warning. */
  include?: ('logs' | 'scores' | 'feedback' | 'metrics')[] | undefined
  /** Words to locate. They filter nothing here. */
  q?: string | undefined
  /** A phrase to locate. */
  phrase?: string | undefined
  /** A text whose closest passage to locate. */
  like?: string | undefined
  /** A text to locate word for word, else by all its words, else by the closest passage. */
  search?: string | undefined
}

export interface GetTraceOutlineParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
  /** What to send with the run, oldest first and at most 5000 of each. `metrics` adds only a warning. */
  include?: ('logs' | 'scores' | 'feedback' | 'metrics')[] | undefined
  /** Words to locate. They filter nothing here. */
  q?: string | undefined
  /** A phrase to locate. */
  phrase?: string | undefined
  /** A text whose closest passage to locate. */
  like?: string | undefined
  /** A text to locate word for word, else by all its words, else by the closest passage. */
  search?: string | undefined
}

export interface GetSpanParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
  /** Words to locate. They filter nothing here. */
  q?: string | undefined
  /** A phrase to locate. */
  phrase?: string | undefined
  /** A text whose closest passage to locate. */
  like?: string | undefined
  /** A text to locate word for word, else by all its words, else by the closest passage. */
  search?: string | undefined
}

export interface ListViewsParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
  /** Adds `run_count` to each view. */
  counts?: boolean | undefined
}

export interface DeleteViewParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
}

export interface GetViewParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
}

export interface SaveViewParams {
  /** The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's default. */
  project?: string | undefined
}

export interface IngestParams {
  /** What to do with an export's pseudonyms whose key this server lacks. If they are taken, every erasure says so until it has the key. */
  foreignUsers?: 'take' | 'refuse' | undefined
}

const shapes: Shapes = {
  AddRunsRequest: { limit: '', trace_ids: '' },
  Agreement: { both_bad: '', both_good: '', compared: '', disagreements: 'AgreementDisagreement', is_partial: '', kappa: '', people_differ: '', rate: '', scorer_id: '', too_lenient: '', too_strict: '' },
  AgreementDisagreement: { basis: '', label: '', name: '', people_good: '', reason: '', start_time: '', trace_id: '', value: '' },
  Alert: { above: '', below: '', channel: '', measure: '', min_runs: '', over: '' },
  AlertChange: { alert: 'Alert', at: '', delivery: 'AlertDelivery', id: '', reason: '', runs: '', state: '', value: '' },
  AlertDelivery: { attempts: '', delivered_at: '', last_error: '', next_attempt: '' },
  AlertInput: { above: '', below: '', channel: '', measure: '', min_runs: '', over: '' },
  AlertStatus: { calm_since: '', is_open: '', reason: '', since: '', state: '' },
  AlertsChannelStatus: { format: '', is_failing: '', last_error: '', name: '', waiting: '' },
  AlertsPreview: { fired: '', points: 'AlertsPreviewPoint' },
  AlertsPreviewPoint: { at: '', is_firing: '', value: '' },
  AnalyticsCostPoint: { input_tokens: '', is_partial: '', key: '', narrow: '', output_tokens: '', timestamp: '', total_cost: '', unpriced_count: '' },
  AnalyticsCosts: { bucket: '', currency: '', edges: '', filter: '', from: '', groups: 'AnalyticsGroup', input_tokens: '', is_partial: '', output_tokens: '', series: 'AnalyticsCostPoint', to: '', total_cost: '', unpriced_count: '', warnings: '' },
  AnalyticsGroup: { count: '', error_count: '', input_tokens: '', is_partial: '', key: '', latency: 'AnalyticsLatency', narrow: '', output_tokens: '', total_cost: '', trace_count: '', unpriced_count: '' },
  AnalyticsHistogram: { bucket: '', buckets: 'AnalyticsHistogramBucket', edges: '', from: '', outside: '', to: '', total: '', warnings: '' },
  AnalyticsHistogramBucket: { count: '', error_count: '', narrow: '', timestamp: '' },
  AnalyticsLatency: { max: '', mean: '', p50: '', p90: '', p95: '', p99: '' },
  AnalyticsMetric: { bucket: '', edges: '', from: '', name: '', series: 'AnalyticsSeries', to: '', unit: '', warnings: '' },
  AnalyticsPoint: { count: '', exemplar_trace_id: '', timestamp: '', value: '' },
  AnalyticsScoreGroup: { count: '', key: '', max: '', mean: '', min: '', narrow: '', trace_count: '' },
  AnalyticsScorePoint: { count: '', max: '', mean: '', min: '', narrow: '', timestamp: '', trace_count: '' },
  AnalyticsScorer: { count: '', groups: 'AnalyticsScoreGroup', max: '', mean: '', min: '', narrow: '', scorer_id: '', series: 'AnalyticsScorePoint', trace_count: '' },
  AnalyticsScores: { bucket: '', edges: '', filter: '', from: '', scorers: 'AnalyticsScorer', to: '', warnings: '' },
  AnalyticsSeries: { labels: '*', points: 'AnalyticsPoint' },
  AnalyticsSummary: { bucket: '', currency: '', edges: '', error_count: '', error_rate: '', filter: '', from: '', groups: 'AnalyticsGroup', input_tokens: '', is_partial: '', latency: 'AnalyticsLatency', output_tokens: '', series: 'AnalyticsSummaryPoint', span_count: '', to: '', total_cost: '', trace_count: '', unpriced_count: '', warnings: '' },
  AnalyticsSummaryPoint: { error_count: '', error_rate: '', input_tokens: '', is_partial: '', latency: 'AnalyticsLatency', narrow: '', output_tokens: '', span_count: '', timestamp: '', total_cost: '', trace_count: '', unpriced_count: '' },
  AuditEntry: { action: '', actor: '', audit_id: '', count: '', project: '', target: '', timestamp: '' },
  AuditList: { entries: 'AuditEntry', page: 'Page' },
  BackfillRequest: { confirm: '', dry_run: '', from: '', project: '', scorers: '' },
  BatchInput: { feedback: 'FeedbackInput', ingest_key: '', logs: 'LogRecordInput', metrics: 'MetricPointInput', scores: 'ScoreInput', spans: 'SpanInput' },
  BucketsInput: { bounds: '', count: '', counts: '' },
  Capabilities: { alerts: '', backend: '', custom_facets: '', declarative_retention: '', default_project: '', delta_polling: '', discovery: '', discovery_label_values: '', idempotent_schema_init: '', immediate_deletes: '', index_limit: '', maintenance: '', model_calls: '', partition_drop_retention: '', partitioning: '', per_signal_retention: '', plugins: 'Plugin', purge: '', purge_within_seconds: '', redaction: '', retention_days: '', scoring: '', text_search: '', theme_analysis: '', unicode_case_folding: '', writers: '' },
  Case: { expected: 'Payload', id: '', input: 'Payload', metadata: 'Payload', trace_id: '' },
  CaseDeletion: { deleted: '' },
  CaseInput: { expected: 'Payload', id: '', input: 'Payload', metadata: 'Payload', trace_id: '' },
  CaseList: { cases: 'DatasetCase', page: 'Page' },
  ChannelList: { channels: 'AlertsChannelStatus' },
  ChannelTest: { failure: '', is_delivered: '' },
  Comparison: { baseline_runs: '', candidate_runs: '', cases: 'ComparisonCase', is_regression: '', measures: 'ComparisonMeasure', pairs: '', warnings: '' },
  ComparisonCase: { baseline: 'ComparisonRun', candidate: 'ComparisonRun', case_id: '', is_failed: '', is_unscored: '', is_worse: '', question: '' },
  ComparisonMeasure: { baseline: '', candidate: '', confidence: '', count: '', high: '', is_regression: '', low: '', name: '', outcome: '' },
  ComparisonRun: { answer: '', error: '', scores: '*', trace_id: '' },
  ConversationMessage: { name: '', parts: 'ConversationPart', role: '' },
  ConversationPart: { id: '', is_error: '', media_type: '', name: '', text: '', type: '', url: '', value: 'Payload' },
  ConversationSide: { messages: 'ConversationMessage', rest: 'Payload' },
  ConversationView: { input: 'ConversationSide', output: 'ConversationSide' },
  Correlation: { environment: '', experiment_id: '', project: '', release: '', request_id: '', resource_id: '', run_id: '', service_name: '', service_version: '', session_id: '', thread_id: '', user_id: '' },
  CorrelationInput: { environment: '', experiment_id: '', project: '', release: '', request_id: '', resource_id: '', run_id: '', service_name: '', service_version: '', session_id: '', thread_id: '', user_id: '' },
  Cost: { currency: '', input_cost: '', is_estimated: '', is_partial: '', output_cost: '', price_book: '', total_cost: '' },
  CostInput: { currency: '', input_cost: '', is_estimated: '', is_partial: '', output_cost: '', price_book: '', total_cost: '' },
  Dataset: { case_count: '', name: '' },
  DatasetCase: { added_at: '', expected: 'Payload', id: '', input: 'Payload', metadata: 'Payload', trace_id: '' },
  DatasetList: { datasets: 'Dataset' },
  DatasetSaving: { added: '', changed: '', skipped: '', unchanged: '' },
  Deltas: { cursor: '', deleted: '', has_more: '', logs: 'ListedLog', removed: '', removed_spans: 'StepID', signal: '', spans: 'ListedSpan', traces: 'Trace', warnings: '' },
  Discovery: { facet: '', has_more: '', key: '', values: 'FacetValue', warnings: '' },
  Dropped: { attributes: '', events: '', links: '' },
  DroppedInput: { attributes: '', events: '', links: '' },
  DryRun: { ability: '', facets: '*', failure: '', hits: 'RedactionHit', plugin: '', scores: 'Score', skipped: 'EnrichSkip', text: '', time_ms: '' },
  DryRunRequest: { config: 'Payload', expected: 'Payload', question: '', text: '', trace_id: '' },
  EnrichActivity: { failed_runs: '', held_up: '', last_error: '', last_failed_run: '', runs: '' },
  EnrichBackfill: { done: '', estimate: 'EnrichEstimate', failed: '', filtered: '', finished_at: '', from: '', plugin: '', projects: '', scorers: '', skipped: '', started_at: '', stopped: '', total: '' },
  EnrichBacklog: { in_backfill: '', is_partial: '', runs: '' },
  EnrichEstimate: { calls: '', dollars: '', most_dollars: '' },
  EnrichOutcome: { scores: 'Score', scores_written: '', skipped: 'EnrichSkip', traces_scored: '' },
  EnrichScorer: { asks_model: '', description: '', each_step: '', filter: '', id: '', live: '', needs_config: '', plugin: '', sample: '' },
  EnrichSkip: { failed: '', reason: '', scorer_id: '', span_id: '', trace_id: '' },
  Experiment: { dataset: '', error_count: '', experiment_id: '', finished_at: '', run_count: '', scores: '*', started_at: '' },
  ExperimentBatch: { next: '', trials: 'ExperimentTrial' },
  ExperimentList: { experiments: 'Experiment' },
  ExperimentProgress: { done: '', total: '' },
  ExperimentResultInput: { case_id: '', case_version: '', end_time: '', error: '', is_abandoned: '', output: '', span_id: '', start_time: '', trace_id: '' },
  ExperimentScoring: { next: '', runs: '', skipped: 'EnrichSkip' },
  ExperimentTrial: { case: 'Case', case_id: '', case_version: '', span_id: '', trace_id: '' },
  FacetValue: { last_seen: '', value: '' },
  Feedback: { author_id: '', author_kind: '', comment: '', correlation: 'Correlation', feedback_id: '', kind: '', metadata: 'Payload', span_id: '', timestamp: '', trace_id: '', value: 'Payload' },
  FeedbackInput: { author_id: '', author_kind: '', comment: '', correlation: 'CorrelationInput', feedback_id: '', kind: '', metadata: 'Payload', span_id: '', timestamp: '', trace_id: '', value: 'Payload' },
  FeedbackList: { feedback: 'Feedback', page: 'Page' },
  Health: { detail: '', spec_version: '', status: '', storage: '', uptime_seconds: '', version: '' },
  IngestReceipt: { accepted: '', duplicate: '', errors: 'NativeRejection', rejected: '' },
  InputDetails: { audio: '', cache_read: '', cache_read_audio: '', cache_write: '', cache_write_1h: '', cache_write_5m: '', image: '', text: '' },
  InputDetailsInput: { audio: '', cache_read: '', cache_read_audio: '', cache_write: '', cache_write_1h: '', cache_write_5m: '', image: '', text: '' },
  LikeDifference: { said: '', typed: '' },
  ListedLog: { correlation: 'Correlation', event_name: '', fields: 'Payload', level: '', log_id: '', logger: '', marks: 'MatchMarks', match: 'MatchExcerpt', mentions: '', message: '', ordinal: '', other_user_ids: '', received_at: '', span_id: '', timestamp: '', trace_id: '' },
  ListedSpan: { attributes: 'Payload', correlation: 'Correlation', cost: 'Cost', dropped: 'Dropped', duration_ns: '', end_time: '', entity_id: '', entity_kind: '', entity_name: '', error: 'SpanError', events: 'SpanEvent', external_parent_span_id: '', input: 'Payload', is_billed: '', is_event: '', is_root: '', kind: '', links: 'SpanLink', match: 'Match', mentions: '', metadata: 'Payload', model: '', model_parameters: 'Payload', name: '', other_user_ids: '', output: 'Payload', parent_span_id: '', provider: '', received_at: '', request_model: '', resource: 'Payload', response_id: '', run_name: '', scope: 'Payload', span_id: '', start_time: '', status: '', tags: '', trace_id: '', usage: 'Usage' },
  ListedView: { alert: 'Alert', filter: '', history: 'AlertChange', name: '', problem: '', run_count: '', status: 'AlertStatus' },
  LogList: { groups: 'SearchGroup', logs: 'ListedLog', masked: 'Masked', no_match: 'MatchMiss', page: 'Page', warnings: '' },
  LogRecord: { correlation: 'Correlation', event_name: '', fields: 'Payload', level: '', log_id: '', logger: '', mentions: '', message: '', ordinal: '', other_user_ids: '', received_at: '', span_id: '', timestamp: '', trace_id: '' },
  LogRecordInput: { correlation: 'CorrelationInput', event_name: '', fields: 'Payload', level: '', log_id: '', logger: '', mentions: '', message: '', ordinal: '', other_user_ids: '', received_at: '', span_id: '', timestamp: '', trace_id: '' },
  Masked: { kind: '', mentions: '', text: '' },
  Match: { closeness: '', differences: 'LikeDifference', field: '', found_by: '', message: '', ranges: 'MatchRange', role: '', snippet: '', span_id: '', span_kind: '', span_name: '' },
  MatchExcerpt: { closeness: '', differences: 'LikeDifference', found_by: '', ranges: 'MatchRange', snippet: '' },
  MatchMarks: { ranges: 'MatchRange', text: '', weight: '' },
  MatchMiss: { absent_words: '', apart_words: '', other_filters: '', outside_window: '', suggestion: '' },
  MatchRange: { end: '', start: '' },
  MetricPointInput: { buckets: 'BucketsInput', correlation: 'CorrelationInput', kind: '', labels: '*', metric_id: '', name: '', received_at: '', span_id: '', stream: '', timestamp: '', trace_id: '', unit: '', value: '' },
  ModelSpend: { calls: '', dollars: '', input_tokens: '', output_tokens: '' },
  ModelUse: { all_today: 'ModelSpend', calls_per_day: '', dollars_per_day: '', last_error: '', last_error_at: '', model: '', name: '', today: 'ModelSpend', total: 'ModelSpend', waiting: '' },
  NativeRejection: { index: '', message: '', signal: '' },
  OutputDetails: { audio: '', image: '', reasoning: '', text: '' },
  OutputDetailsInput: { audio: '', image: '', reasoning: '', text: '' },
  Page: { has_more: '', next_cursor: '', total: '' },
  Plugin: { abilities: '', facets: '', name: '', rules: '', scorers: '', sha256: '', version: '' },
  PluginList: { config_problem: '', plugins: 'PluginStatus' },
  PluginStatus: { abilities: '', activity: 'EnrichActivity', backlog: 'EnrichBacklog', bundled: '', calls: '', description: '', facets: '', failures: '', file: '', hits: '*', last_failure: '', last_failure_at: '', model: 'ModelUse', name: '', problem: '', rules: '', scorers: '', sha256: '', state: '', time_ms: '', version: '' },
  Problem: { capability: '', error: '', field: '', message: '', plugin: '' },
  PseudonymKeyIDs: { ids: '' },
  PseudonymKeys: { keys: '' },
  PseudonymKeysInput: { keys: '' },
  PurgeStatus: { last_purge: '', pending: '', pending_since: '', starts_by: '' },
  RecordDeletion: { records: '' },
  RecordResultsRequest: { results: 'ExperimentResultInput' },
  RedactRequest: { text: '' },
  Redaction: { hits: 'RedactionHit', text: '' },
  RedactionHit: { plugin: '', rule: '' },
  Reredaction: { purge: 'PurgeStatus', rewritten: '' },
  ResultReceipt: { recorded: '' },
  SaveCasesRequest: { cases: 'CaseInput' },
  SaveViewRequest: { alert: 'AlertInput', filter: '' },
  Score: { correlation: 'Correlation', cost: 'Cost', label: '', max: '', metadata: 'Payload', min: '', reason: '', score_id: '', score_trace_id: '', scorer_id: '', scorer_version: '', source: '', span_id: '', timestamp: '', trace_id: '', value: '' },
  ScoreInput: { correlation: 'CorrelationInput', cost: 'CostInput', label: '', max: '', metadata: 'Payload', min: '', reason: '', score_id: '', score_trace_id: '', scorer_id: '', scorer_version: '', source: '', span_id: '', timestamp: '', trace_id: '', value: '' },
  ScoreList: { page: 'Page', scores: 'Score' },
  ScoreRunsRequest: { config: 'Payload', dry_run: '', expected: '*Payload', from: '', limit: '', project: '', scorers: '', source: '', trace_ids: '' },
  SearchGroup: { count: '', found_by: '', more: '', param: '', value: '' },
  SendersReport: { examined: '', senders: 'SendersSender' },
  SendersSender: { calls: '', scope: '', span_id: '', trace_id: '', unknown_keys: '', unpriced_models: '', without_counts: '', without_price: '', without_text: '' },
  Session: { cost: 'Cost', error_count: '', last_time: '', lowest_score: '', matching_runs: '', run_count: '', session_id: '', start_time: '', user_id: '' },
  SessionDetail: { page: 'Page', session: 'Session', turns: 'Turn' },
  SessionList: { page: 'Page', sessions: 'Session', warnings: '' },
  Span: { attributes: 'Payload', correlation: 'Correlation', cost: 'Cost', dropped: 'Dropped', duration_ns: '', end_time: '', entity_id: '', entity_kind: '', entity_name: '', error: 'SpanError', events: 'SpanEvent', external_parent_span_id: '', input: 'Payload', is_billed: '', is_event: '', is_root: '', kind: '', links: 'SpanLink', mentions: '', metadata: 'Payload', model: '', model_parameters: 'Payload', name: '', other_user_ids: '', output: 'Payload', parent_span_id: '', provider: '', received_at: '', request_model: '', resource: 'Payload', response_id: '', run_name: '', scope: 'Payload', span_id: '', start_time: '', status: '', tags: '', trace_id: '', usage: 'Usage' },
  SpanDetail: { conversation: 'ConversationView', marks: 'MatchMarks', match: 'Match', span: 'Span', warnings: '' },
  SpanError: { details: 'Payload', domain: '', kind: '', message: '', retryable: '', stack: '' },
  SpanErrorInput: { details: 'Payload', domain: '', kind: '', message: '', retryable: '', stack: '' },
  SpanEvent: { attributes: 'Payload', name: '', time: '' },
  SpanEventInput: { attributes: 'Payload', name: '', time: '' },
  SpanInput: { attributes: 'Payload', correlation: 'CorrelationInput', cost: 'CostInput', dropped: 'DroppedInput', duration_ns: '', end_time: '', entity_id: '', entity_kind: '', entity_name: '', error: 'SpanErrorInput', events: 'SpanEventInput', external_parent_span_id: '', input: 'Payload', is_billed: '', is_event: '', is_root: '', kind: '', links: 'SpanLinkInput', mentions: '', metadata: 'Payload', model: '', model_parameters: 'Payload', name: '', other_user_ids: '', output: 'Payload', parent_span_id: '', provider: '', received_at: '', request_model: '', resource: 'Payload', response_id: '', run_name: '', scope: 'Payload', span_id: '', start_time: '', status: '', tags: '', trace_id: '', usage: 'UsageInput' },
  SpanLink: { attributes: 'Payload', kind: '', span_id: '', trace_id: '' },
  SpanLinkInput: { attributes: 'Payload', kind: '', span_id: '', trace_id: '' },
  SpanList: { groups: 'SearchGroup', masked: 'Masked', no_match: 'MatchMiss', page: 'Page', spans: 'ListedSpan', warnings: '' },
  StartExperimentRequest: { baseline: '', dataset: '', experiment_id: '', program: '', repeat: '', replace: '', scorers: '' },
  StepID: { span_id: '', trace_id: '' },
  StepsHighlights: { answer: '', costliest: '', slowest: '', unpriced: '' },
  StoreCheck: { problem: '', sound: '' },
  SubjectErasure: { deleted: '', deletes_pending: '', documents: '', feedback: '', logs: '', metrics: '', note: '', project: '', purge: 'PurgeStatus', scores: '', spans: '', subject: '', traces: '', unmatchable_identifiers: '' },
  Trace: { correlation: 'Correlation', cost: 'Cost', duration_ns: '', end_time: '', error_count: '', facets: '*', feedback_summary: '*', input_preview: '', is_complete: '', kind: '', match: 'Match', model_count: '', name: '', output_preview: '', received_at: '', root_span_id: '', score_summary: '*', span_count: '', start_time: '', status: '', tags: '', tool_count: '', trace_id: '', usage: 'Usage' },
  TraceDeletion: { deleted: '', deletes_pending: '', purge: 'PurgeStatus' },
  TraceDetail: { feedback: 'Feedback', highlights: 'StepsHighlights', logs: 'LogRecord', matching_spans: '', metadata: '*', scores: 'Score', spans: 'Span', trace: 'Trace', warnings: '' },
  TraceList: { groups: 'SearchGroup', masked: 'Masked', no_match: 'MatchMiss', page: 'Page', traces: 'Trace', warnings: '' },
  Turn: { answer: '', correlation: 'Correlation', cost: 'Cost', duration_ns: '', end_time: '', error_count: '', facets: '*', feedback_summary: '*', is_complete: '', is_cut: '', kind: '', model_count: '', name: '', question: '', received_at: '', root_span_id: '', score_summary: '*', span_count: '', start_time: '', status: '', tags: '', tool_count: '', trace_id: '', usage: 'Usage' },
  Usage: { input_details: 'InputDetails', input_tokens: '', output_details: 'OutputDetails', output_tokens: '', reading: '', total_tokens: '' },
  UsageInput: { input_details: 'InputDetailsInput', input_tokens: '', output_details: 'OutputDetailsInput', output_tokens: '', reading: '', total_tokens: '' },
  View: { alert: 'Alert', filter: '', history: 'AlertChange', name: '', status: 'AlertStatus' },
  ViewDeletion: { name: '' },
  ViewList: { views: 'ListedView' },
}

export const routes = {
  ingestLangfuseScores: { method: 'POST', path: '/api/public/ingestion', query: [], body: 'Payload', reply: 'Payload' },
  createLangfuseScore: { method: 'POST', path: '/api/public/scores', query: [], body: 'Payload', reply: 'Payload' },
  getHealth: { method: 'GET', path: '/healthz', query: [], reply: 'Health' },
  getPrometheusMetrics: { method: 'GET', path: '/metrics', query: [] },
  getOpenAPI: { method: 'GET', path: '/openapi.json', query: [], reply: 'Payload' },
  getReadiness: { method: 'GET', path: '/readyz', query: [], reply: 'Health' },
  getViewMetrics: { method: 'GET', path: '/v1/api/alerts/metrics', query: ['project', 'over'] },
  previewAlert: { method: 'GET', path: '/v1/api/alerts/preview', query: ['project', 'q', 'phrase', 'from', 'to', 'tags', 'status', 'kind', 'name', 'tag', 'session_id', 'thread_id', 'user_id', 'environment', 'model', 'provider', 'entity_kind', 'entity_name', 'service_name', 'root_service', 'billed_model', 'agent', 'meta_key', 'service_version', 'release', 'resource_id', 'run_id', 'request_id', 'experiment_id', 'scorer_id', 'feedback', 'feedback_tag', 'reviewed', 'mentions', 'missing', 'meta.', 'min_duration_ms', 'max_duration_ms', 'min_cost', 'max_cost', 'min_tokens', 'has_score', 'score_below', 'score_above', 'has_feedback', 'facet.', 'view', 'arrived_from', 'arrived_to', 'measure', 'above', 'below', 'over', 'min_runs'], reply: 'AlertsPreview' },
  getCost: { method: 'GET', path: '/v1/api/analytics/cost', query: ['project', 'q', 'phrase', 'from', 'to', 'tags', 'status', 'kind', 'name', 'tag', 'session_id', 'thread_id', 'user_id', 'environment', 'model', 'provider', 'entity_kind', 'entity_name', 'service_name', 'root_service', 'billed_model', 'agent', 'meta_key', 'service_version', 'release', 'resource_id', 'run_id', 'request_id', 'experiment_id', 'scorer_id', 'feedback', 'feedback_tag', 'reviewed', 'mentions', 'missing', 'meta.', 'min_duration_ms', 'max_duration_ms', 'min_cost', 'max_cost', 'min_tokens', 'has_score', 'score_below', 'score_above', 'has_feedback', 'facet.', 'view', 'arrived_from', 'arrived_to', 'group_by', 'bucket', 'tz', 'by'], reply: 'AnalyticsCosts' },
  getScoreSummary: { method: 'GET', path: '/v1/api/analytics/scores', query: ['project', 'scorer_id', 'source', 'experiment_id', 'min_value', 'max_value', 'trace_id', 'span_id', 'from', 'to', 'q', 'phrase', 'tags', 'status', 'kind', 'name', 'tag', 'session_id', 'thread_id', 'user_id', 'environment', 'model', 'provider', 'entity_kind', 'entity_name', 'service_name', 'root_service', 'billed_model', 'agent', 'meta_key', 'service_version', 'release', 'resource_id', 'run_id', 'request_id', 'feedback', 'feedback_tag', 'reviewed', 'mentions', 'missing', 'meta.', 'min_duration_ms', 'max_duration_ms', 'min_cost', 'max_cost', 'min_tokens', 'has_score', 'score_below', 'score_above', 'has_feedback', 'facet.', 'view', 'arrived_from', 'arrived_to', 'group_by', 'bucket', 'tz', 'by'], reply: 'AnalyticsScores' },
  getSummary: { method: 'GET', path: '/v1/api/analytics/summary', query: ['project', 'q', 'phrase', 'from', 'to', 'tags', 'status', 'kind', 'name', 'tag', 'session_id', 'thread_id', 'user_id', 'environment', 'model', 'provider', 'entity_kind', 'entity_name', 'service_name', 'root_service', 'billed_model', 'agent', 'meta_key', 'service_version', 'release', 'resource_id', 'run_id', 'request_id', 'experiment_id', 'scorer_id', 'feedback', 'feedback_tag', 'reviewed', 'mentions', 'missing', 'meta.', 'min_duration_ms', 'max_duration_ms', 'min_cost', 'max_cost', 'min_tokens', 'has_score', 'score_below', 'score_above', 'has_feedback', 'facet.', 'view', 'arrived_from', 'arrived_to', 'group_by', 'bucket', 'tz', 'by'], reply: 'AnalyticsSummary' },
  listAudit: { method: 'GET', path: '/v1/api/audit', query: ['project', 'from', 'to', 'order', 'limit', 'cursor'], reply: 'AuditList' },
  stopBackfill: { method: 'DELETE', path: '/v1/api/backfills/{plugin}', query: [], reply: 'EnrichBackfill' },
  getBackfill: { method: 'GET', path: '/v1/api/backfills/{plugin}', query: [], reply: 'EnrichBackfill' },
  startBackfill: { method: 'POST', path: '/v1/api/backfills/{plugin}', query: ['project', 'q', 'phrase', 'from', 'to', 'tags', 'status', 'kind', 'name', 'tag', 'session_id', 'thread_id', 'user_id', 'environment', 'model', 'provider', 'entity_kind', 'entity_name', 'service_name', 'root_service', 'billed_model', 'agent', 'meta_key', 'service_version', 'release', 'resource_id', 'run_id', 'request_id', 'experiment_id', 'scorer_id', 'feedback', 'feedback_tag', 'reviewed', 'mentions', 'missing', 'meta.', 'min_duration_ms', 'max_duration_ms', 'min_cost', 'max_cost', 'min_tokens', 'has_score', 'score_below', 'score_above', 'has_feedback', 'facet.', 'view', 'arrived_from', 'arrived_to'], body: 'BackfillRequest', reply: 'EnrichBackfill' },
  getBackup: { method: 'GET', path: '/v1/api/backup', query: [] },
  getCapabilities: { method: 'GET', path: '/v1/api/capabilities', query: ['project'], reply: 'Capabilities' },
  listChannels: { method: 'GET', path: '/v1/api/channels', query: ['project'], reply: 'ChannelList' },
  testChannel: { method: 'POST', path: '/v1/api/channels/{name}/test', query: ['project', 'view'], reply: 'ChannelTest' },
  checkStore: { method: 'GET', path: '/v1/api/check', query: [], reply: 'StoreCheck' },
  compare: { method: 'GET', path: '/v1/api/compare', query: ['project', 'baseline', 'candidate', 'scorers', 'tolerance', 'limit'], reply: 'Comparison' },
  listDatasets: { method: 'GET', path: '/v1/api/datasets', query: ['project'], reply: 'DatasetList' },
  deleteDataset: { method: 'DELETE', path: '/v1/api/datasets/{dataset}', query: ['project'], reply: 'CaseDeletion' },
  listCases: { method: 'GET', path: '/v1/api/datasets/{dataset}/cases', query: ['project', 'limit', 'cursor'], reply: 'CaseList' },
  saveCases: { method: 'POST', path: '/v1/api/datasets/{dataset}/cases', query: ['project'], body: 'SaveCasesRequest', reply: 'DatasetSaving' },
  deleteCase: { method: 'DELETE', path: '/v1/api/datasets/{dataset}/cases/{case_id}', query: ['project'], reply: 'CaseDeletion' },
  addRuns: { method: 'POST', path: '/v1/api/datasets/{dataset}/runs', query: ['project', 'q', 'phrase', 'from', 'to', 'tags', 'status', 'kind', 'name', 'tag', 'session_id', 'thread_id', 'user_id', 'environment', 'model', 'provider', 'entity_kind', 'entity_name', 'service_name', 'root_service', 'billed_model', 'agent', 'meta_key', 'service_version', 'release', 'resource_id', 'run_id', 'request_id', 'experiment_id', 'scorer_id', 'feedback', 'feedback_tag', 'reviewed', 'mentions', 'missing', 'meta.', 'min_duration_ms', 'max_duration_ms', 'min_cost', 'max_cost', 'min_tokens', 'has_score', 'score_below', 'score_above', 'has_feedback', 'facet.', 'view', 'arrived_from', 'arrived_to'], body: 'AddRunsRequest', reply: 'DatasetSaving' },
  pollDeltas: { method: 'GET', path: '/v1/api/deltas', query: ['project', 'signal', 'q', 'phrase', 'from', 'to', 'tags', 'status', 'kind', 'name', 'tag', 'session_id', 'thread_id', 'user_id', 'environment', 'model', 'provider', 'entity_kind', 'entity_name', 'service_name', 'root_service', 'billed_model', 'agent', 'meta_key', 'service_version', 'release', 'resource_id', 'run_id', 'request_id', 'experiment_id', 'scorer_id', 'feedback', 'feedback_tag', 'reviewed', 'mentions', 'missing', 'meta.', 'min_duration_ms', 'max_duration_ms', 'min_cost', 'max_cost', 'min_tokens', 'has_score', 'score_below', 'score_above', 'has_feedback', 'facet.', 'view', 'arrived_from', 'arrived_to', 'include', 'preview', 'trace_id', 'payloads', 'level', 'span_id', 'cursor', 'since', 'limit', 'wait'], reply: 'Deltas' },
  discover: { method: 'GET', path: '/v1/api/discovery', query: ['project', 'facet', 'key', 'prefix', 'limit'], reply: 'Discovery' },
  listExperiments: { method: 'GET', path: '/v1/api/experiments', query: ['project'], reply: 'ExperimentList' },
  startExperiment: { method: 'POST', path: '/v1/api/experiments', query: ['project'], body: 'StartExperimentRequest', reply: 'ExperimentProgress' },
  finishExperiment: { method: 'POST', path: '/v1/api/experiments/{experiment_id}/finish', query: ['project', 'after'], reply: 'ExperimentScoring' },
  recordResults: { method: 'POST', path: '/v1/api/experiments/{experiment_id}/results', query: ['project'], body: 'RecordResultsRequest', reply: 'ResultReceipt' },
  getTrials: { method: 'GET', path: '/v1/api/experiments/{experiment_id}/trials', query: ['project', 'after'], reply: 'ExperimentBatch' },
  export: { method: 'GET', path: '/v1/api/export', query: ['project', 'signal', 'q', 'phrase', 'from', 'to', 'tags', 'status', 'kind', 'name', 'tag', 'session_id', 'thread_id', 'user_id', 'environment', 'model', 'provider', 'entity_kind', 'entity_name', 'service_name', 'root_service', 'billed_model', 'agent', 'meta_key', 'service_version', 'release', 'resource_id', 'run_id', 'request_id', 'experiment_id', 'scorer_id', 'feedback', 'feedback_tag', 'reviewed', 'mentions', 'missing', 'meta.', 'min_duration_ms', 'max_duration_ms', 'min_cost', 'max_cost', 'min_tokens', 'has_score', 'score_below', 'score_above', 'has_feedback', 'facet.', 'view', 'arrived_from', 'arrived_to', 'sort', 'trace_id', 'level', 'span_id', 'source', 'min_value', 'max_value', 'author_kind', 'order', 'limit', 'format'] },
  listFeedback: { method: 'GET', path: '/v1/api/feedback', query: ['project', 'kind', 'author_kind', 'trace_id', 'span_id', 'from', 'to', 'order', 'limit', 'cursor'], reply: 'FeedbackList' },
  createFeedback: { method: 'POST', path: '/v1/api/feedback', query: ['project'], body: 'FeedbackInput', reply: 'Feedback' },
  deleteFeedback: { method: 'DELETE', path: '/v1/api/feedback/{feedback_id}', query: ['trace_id', 'project'], reply: 'RecordDeletion' },
  getHistogram: { method: 'GET', path: '/v1/api/histogram', query: ['project', 'signal', 'q', 'phrase', 'from', 'to', 'tags', 'status', 'kind', 'name', 'tag', 'session_id', 'thread_id', 'user_id', 'environment', 'model', 'provider', 'entity_kind', 'entity_name', 'service_name', 'root_service', 'billed_model', 'agent', 'meta_key', 'service_version', 'release', 'resource_id', 'run_id', 'request_id', 'experiment_id', 'scorer_id', 'feedback', 'feedback_tag', 'reviewed', 'mentions', 'missing', 'meta.', 'min_duration_ms', 'max_duration_ms', 'min_cost', 'max_cost', 'min_tokens', 'has_score', 'score_below', 'score_above', 'has_feedback', 'facet.', 'view', 'arrived_from', 'arrived_to', 'trace_id', 'level', 'span_id', 'bucket', 'tz'], reply: 'AnalyticsHistogram' },
  listLogs: { method: 'GET', path: '/v1/api/logs', query: ['project', 'q', 'phrase', 'level', 'trace_id', 'span_id', 'from', 'to', 'search', 'like', 'order', 'cursor', 'include', 'limit'], reply: 'LogList' },
  queryMetrics: { method: 'GET', path: '/v1/api/metrics', query: ['project', 'name', 'from', 'to', 'bucket', 'tz', 'agg', 'group_by', 'filter'], reply: 'AnalyticsMetric' },
  listPlugins: { method: 'GET', path: '/v1/api/plugins', query: ['project'], reply: 'PluginList' },
  tryPlugin: { method: 'POST', path: '/v1/api/plugins/{name}/{ability}', query: ['project'], body: 'DryRunRequest', reply: 'DryRun' },
  listProjects: { method: 'GET', path: '/v1/api/projects', query: ['project'], reply: '' },
  getPseudonymKeys: { method: 'GET', path: '/v1/api/pseudonym-keys', query: [], reply: 'PseudonymKeys' },
  adoptPseudonymKeys: { method: 'POST', path: '/v1/api/pseudonym-keys', query: [], body: 'PseudonymKeysInput', reply: 'PseudonymKeyIDs' },
  getPurge: { method: 'GET', path: '/v1/api/purge', query: [], reply: 'PurgeStatus' },
  purge: { method: 'POST', path: '/v1/api/purge', query: [], reply: 'PurgeStatus' },
  redact: { method: 'POST', path: '/v1/api/redact', query: ['project'], body: 'RedactRequest', reply: 'Redaction' },
  reredact: { method: 'POST', path: '/v1/api/reredact', query: [], reply: 'Reredaction' },
  scoreTraces: { method: 'POST', path: '/v1/api/score', query: ['project', 'q', 'phrase', 'from', 'to', 'tags', 'status', 'kind', 'name', 'tag', 'session_id', 'thread_id', 'user_id', 'environment', 'model', 'provider', 'entity_kind', 'entity_name', 'service_name', 'root_service', 'billed_model', 'agent', 'meta_key', 'service_version', 'release', 'resource_id', 'run_id', 'request_id', 'experiment_id', 'scorer_id', 'feedback', 'feedback_tag', 'reviewed', 'mentions', 'missing', 'meta.', 'min_duration_ms', 'max_duration_ms', 'min_cost', 'max_cost', 'min_tokens', 'has_score', 'score_below', 'score_above', 'has_feedback', 'facet.', 'view', 'arrived_from', 'arrived_to'], body: 'ScoreRunsRequest', reply: 'EnrichOutcome' },
  listScorers: { method: 'GET', path: '/v1/api/scorers', query: ['project'], reply: 'EnrichScorer' },
  getAgreement: { method: 'GET', path: '/v1/api/scorers/{scorer}/agreement', query: ['project', 'q', 'phrase', 'from', 'to', 'tags', 'status', 'kind', 'name', 'tag', 'session_id', 'thread_id', 'user_id', 'environment', 'model', 'provider', 'entity_kind', 'entity_name', 'service_name', 'root_service', 'billed_model', 'agent', 'meta_key', 'service_version', 'release', 'resource_id', 'run_id', 'request_id', 'experiment_id', 'scorer_id', 'feedback', 'feedback_tag', 'reviewed', 'mentions', 'missing', 'meta.', 'min_duration_ms', 'max_duration_ms', 'min_cost', 'max_cost', 'min_tokens', 'has_score', 'score_below', 'score_above', 'has_feedback', 'facet.', 'view', 'arrived_from', 'arrived_to', 'limit'], reply: 'Agreement' },
  listScores: { method: 'GET', path: '/v1/api/scores', query: ['project', 'scorer_id', 'source', 'experiment_id', 'min_value', 'max_value', 'trace_id', 'span_id', 'from', 'to', 'limit', 'cursor'], reply: 'ScoreList' },
  createScore: { method: 'POST', path: '/v1/api/scores', query: ['project'], body: 'ScoreInput', reply: 'Score' },
  deleteScore: { method: 'DELETE', path: '/v1/api/scores/{score_id}', query: ['trace_id', 'project'], reply: 'RecordDeletion' },
  listSenders: { method: 'GET', path: '/v1/api/senders', query: ['project'], reply: 'SendersReport' },
  listSessions: { method: 'GET', path: '/v1/api/sessions', query: ['project', 'q', 'phrase', 'from', 'to', 'tags', 'status', 'kind', 'name', 'tag', 'session_id', 'thread_id', 'user_id', 'environment', 'model', 'provider', 'entity_kind', 'entity_name', 'service_name', 'root_service', 'billed_model', 'agent', 'meta_key', 'service_version', 'release', 'resource_id', 'run_id', 'request_id', 'experiment_id', 'scorer_id', 'feedback', 'feedback_tag', 'reviewed', 'mentions', 'missing', 'meta.', 'min_duration_ms', 'max_duration_ms', 'min_cost', 'max_cost', 'min_tokens', 'has_score', 'score_below', 'score_above', 'has_feedback', 'facet.', 'view', 'arrived_from', 'arrived_to', 'sort', 'order', 'limit', 'cursor'], reply: 'SessionList' },
  getSession: { method: 'GET', path: '/v1/api/sessions/{session_id}', query: ['project', 'limit', 'cursor'], reply: 'SessionDetail' },
  listSpans: { method: 'GET', path: '/v1/api/spans', query: ['project', 'q', 'phrase', 'from', 'to', 'trace_id', 'status', 'kind', 'name', 'model', 'provider', 'entity_kind', 'entity_name', 'min_duration_ms', 'max_duration_ms', 'min_cost', 'max_cost', 'search', 'like', 'order', 'cursor', 'include', 'sort', 'limit', 'payloads'], reply: 'SpanList' },
  eraseSubject: { method: 'DELETE', path: '/v1/api/subjects/{user_id}', query: ['project'], reply: 'SubjectErasure' },
  listTraces: { method: 'GET', path: '/v1/api/traces', query: ['project', 'q', 'phrase', 'from', 'to', 'tags', 'status', 'kind', 'name', 'tag', 'session_id', 'thread_id', 'user_id', 'environment', 'model', 'provider', 'entity_kind', 'entity_name', 'service_name', 'root_service', 'billed_model', 'agent', 'meta_key', 'service_version', 'release', 'resource_id', 'run_id', 'request_id', 'experiment_id', 'scorer_id', 'feedback', 'feedback_tag', 'reviewed', 'mentions', 'missing', 'meta.', 'min_duration_ms', 'max_duration_ms', 'min_cost', 'max_cost', 'min_tokens', 'has_score', 'score_below', 'score_above', 'has_feedback', 'facet.', 'view', 'arrived_from', 'arrived_to', 'search', 'like', 'order', 'cursor', 'include', 'sort', 'limit', 'preview'], reply: 'TraceList' },
  deleteTrace: { method: 'DELETE', path: '/v1/api/traces/{trace_id}', query: ['project'], reply: 'TraceDeletion' },
  getTrace: { method: 'GET', path: '/v1/api/traces/{trace_id}', query: ['project', 'include', 'q', 'phrase', 'like', 'search'], reply: 'TraceDetail' },
  getTraceOutline: { method: 'GET', path: '/v1/api/traces/{trace_id}/outline', query: ['project', 'include', 'q', 'phrase', 'like', 'search'], reply: 'TraceDetail' },
  getSpan: { method: 'GET', path: '/v1/api/traces/{trace_id}/spans/{span_id}', query: ['project', 'q', 'phrase', 'like', 'search'], reply: 'SpanDetail' },
  listViews: { method: 'GET', path: '/v1/api/views', query: ['project', 'counts'], reply: 'ViewList' },
  deleteView: { method: 'DELETE', path: '/v1/api/views/{name}', query: ['project'], reply: 'ViewDeletion' },
  getView: { method: 'GET', path: '/v1/api/views/{name}', query: ['project'], reply: 'View' },
  saveView: { method: 'PUT', path: '/v1/api/views/{name}', query: ['project'], body: 'SaveViewRequest', reply: 'View' },
  ingest: { method: 'POST', path: '/v1/ingest', query: ['foreign_users'], body: 'BatchInput', reply: 'IngestReceipt' },
} satisfies Record<string, Route>

/** One method for each route. */
export class Operations extends Transport<keyof typeof routes> {
  protected readonly routes = routes
  protected readonly shapes = shapes

  /** Send scores, at the path that Langfuse's SDKs use. */
  ingestLangfuseScores(body: Record<string, unknown>, options?: CallOptions): Promise<Record<string, unknown>> {
    return this.call('ingestLangfuseScores', { body, ...options })
  }

  /** Send one score, as Langfuse's API takes it. */
  createLangfuseScore(body: Record<string, unknown>, options?: CallOptions): Promise<Record<string, unknown>> {
    return this.call('createLangfuseScore', { body, ...options })
  }

  /** Whether the process is alive. */
  getHealth(options?: CallOptions): Promise<Health> {
    return this.call('getHealth', { ...options })
  }

  /** The server's own metrics, for Prometheus. */
  getPrometheusMetrics(options?: CallOptions): Promise<Response> {
    return this.request('getPrometheusMetrics', { ...options })
  }

  /** This API as an OpenAPI 3.0 document. */
  getOpenAPI(options?: CallOptions): Promise<Record<string, unknown>> {
    return this.call('getOpenAPI', { ...options })
  }

  /** Whether the server takes data. */
  getReadiness(options?: CallOptions): Promise<Health> {
    return this.call('getReadiness', { ...options })
  }

  /** Each view's measures, for Prometheus. */
  getViewMetrics(params: GetViewMetricsParams = {}, options?: CallOptions): Promise<Response> {
    return this.request('getViewMetrics', { params, ...options })
  }

  /** What an alert would have done in the last week. */
  previewAlert(params: PreviewAlertParams, options?: CallOptions): Promise<AlertsPreview> {
    return this.call('previewAlert', { params, ...options })
  }

  /** Where the money went. */
  getCost(params: GetCostParams = {}, options?: CallOptions): Promise<AnalyticsCosts> {
    return this.call('getCost', { params, ...options })
  }

  /** What each scorer gave. */
  getScoreSummary(params: GetScoreSummaryParams = {}, options?: CallOptions): Promise<AnalyticsScores> {
    return this.call('getScoreSummary', { params, ...options })
  }

  /** Volume, errors, latency, tokens and cost. */
  getSummary(params: GetSummaryParams = {}, options?: CallOptions): Promise<AnalyticsSummary> {
    return this.call('getSummary', { params, ...options })
  }

  /** Who read payloads, and who deleted. */
  listAudit(params: ListAuditParams = {}, options?: CallOptions): Promise<AuditList> {
    return this.call('listAudit', { params, ...options })
  }

  /** Every row of listAudit, page after page. */
  iterateAudit(params: ListAuditParams = {}, options?: CallOptions): AsyncGenerator<AuditEntry> {
    return rowsOf((cursor) => this.listAudit({ ...params, cursor }, options), (reply) => reply.entries, params.cursor)
  }

  /** End a plugin's backfill. */
  stopBackfill(plugin: string, options?: CallOptions): Promise<EnrichBackfill> {
    return this.call('stopBackfill', { ids: [plugin], ...options })
  }

  /** The progress of a plugin's latest backfill. */
  getBackfill(plugin: string, options?: CallOptions): Promise<EnrichBackfill> {
    return this.call('getBackfill', { ids: [plugin], ...options })
  }

  /** Apply a plugin's scorers and facets to stored runs. */
  startBackfill(plugin: string, body: BackfillRequest, params: StartBackfillParams = {}, options?: CallOptions): Promise<EnrichBackfill> {
    return this.call('startBackfill', { ids: [plugin], body, params, ...options })
  }

  /** The whole store as it is now. */
  getBackup(options?: CallOptions): Promise<Response> {
    return this.request('getBackup', { ...options })
  }

  /** What this deployment can do. */
  getCapabilities(params: GetCapabilitiesParams = {}, options?: CallOptions): Promise<Capabilities> {
    return this.call('getCapabilities', { params, ...options })
  }

  /** The channels that alerts can use, and whether they deliver. */
  listChannels(params: ListChannelsParams = {}, options?: CallOptions): Promise<ChannelList> {
    return this.call('listChannels', { params, ...options })
  }

  /** Send a test message, once. */
  testChannel(name: string, params: TestChannelParams = {}, options?: CallOptions): Promise<ChannelTest> {
    return this.call('testChannel', { ids: [name], params, ...options })
  }

  /** Read the whole store, looking for damage. */
  checkStore(options?: CallOptions): Promise<StoreCheck> {
    return this.call('checkStore', { ...options })
  }

  /** Compare two sets of runs. */
  compare(params: CompareParams, options?: CallOptions): Promise<Comparison> {
    return this.call('compare', { params, ...options })
  }

  /** The project's datasets. */
  listDatasets(params: ListDatasetsParams = {}, options?: CallOptions): Promise<DatasetList> {
    return this.call('listDatasets', { params, ...options })
  }

  /** Remove a dataset with its cases. */
  deleteDataset(dataset: string, params: DeleteDatasetParams = {}, options?: CallOptions): Promise<CaseDeletion> {
    return this.call('deleteDataset', { ids: [dataset], params, ...options })
  }

  /** A dataset's cases. */
  listCases(dataset: string, params: ListCasesParams = {}, options?: CallOptions): Promise<CaseList> {
    return this.call('listCases', { ids: [dataset], params, ...options })
  }

  /** Every row of listCases, page after page. */
  iterateCases(dataset: string, params: ListCasesParams = {}, options?: CallOptions): AsyncGenerator<DatasetCase> {
    return rowsOf((cursor) => this.listCases(dataset, { ...params, cursor }, options), (reply) => reply.cases, params.cursor)
  }

  /** Add cases to a dataset, or edit them. */
  saveCases(dataset: string, body: SaveCasesRequest, params: SaveCasesParams = {}, options?: CallOptions): Promise<DatasetSaving> {
    return this.call('saveCases', { ids: [dataset], body, params, ...options })
  }

  /** Remove a case. */
  deleteCase(dataset: string, caseId: string, params: DeleteCaseParams = {}, options?: CallOptions): Promise<CaseDeletion> {
    return this.call('deleteCase', { ids: [dataset, caseId], params, ...options })
  }

  /** Make a case of each run that the filters select. */
  addRuns(dataset: string, body: AddRunsRequest, params: AddRunsParams = {}, options?: CallOptions): Promise<DatasetSaving> {
    return this.call('addRuns', { ids: [dataset], body, params, ...options })
  }

  /** What has arrived since a cursor. */
  pollDeltas(params: PollDeltasParams = {}, options?: CallOptions): Promise<Deltas> {
    return this.call('pollDeltas', { params, ...options })
  }

  /** The values that a facet has taken. */
  discover(params: DiscoverParams, options?: CallOptions): Promise<Discovery> {
    return this.call('discover', { params, ...options })
  }

  /** The experiments that have runs, with their scores. */
  listExperiments(params: ListExperimentsParams = {}, options?: CallOptions): Promise<ExperimentList> {
    return this.call('listExperiments', { params, ...options })
  }

  /** Begin an experiment, or resume one. */
  startExperiment(body: StartExperimentRequest, params: StartExperimentParams = {}, options?: CallOptions): Promise<ExperimentProgress> {
    return this.call('startExperiment', { body, params, ...options })
  }

  /** Score some of an experiment's runs. */
  finishExperiment(experimentId: string, params: FinishExperimentParams = {}, options?: CallOptions): Promise<ExperimentScoring> {
    return this.call('finishExperiment', { ids: [experimentId], params, ...options })
  }

  /** Record trials' results as runs. */
  recordResults(experimentId: string, body: RecordResultsRequest, params: RecordResultsParams = {}, options?: CallOptions): Promise<ResultReceipt> {
    return this.call('recordResults', { ids: [experimentId], body, params, ...options })
  }

  /** Some of the trials that an experiment has yet to run. */
  getTrials(experimentId: string, params: GetTrialsParams = {}, options?: CallOptions): Promise<ExperimentBatch> {
    return this.call('getTrials', { ids: [experimentId], params, ...options })
  }

  /** Stream a whole list. */
  export(params: ExportParams = {}, options?: CallOptions): Promise<Response> {
    return this.request('export', { params, ...options })
  }

  /** List feedback. */
  listFeedback(params: ListFeedbackParams = {}, options?: CallOptions): Promise<FeedbackList> {
    return this.call('listFeedback', { params, ...options })
  }

  /** Every row of listFeedback, page after page. */
  iterateFeedback(params: ListFeedbackParams = {}, options?: CallOptions): AsyncGenerator<Feedback> {
    return rowsOf((cursor) => this.listFeedback({ ...params, cursor }, options), (reply) => reply.feedback, params.cursor)
  }

  /** Leave feedback on a run or a step. */
  createFeedback(body: FeedbackInput, params: CreateFeedbackParams = {}, options?: CallOptions): Promise<Feedback> {
    return this.call('createFeedback', { body, params, ...options })
  }

  /** Remove a piece of feedback. */
  deleteFeedback(feedbackId: string, params: DeleteFeedbackParams = {}, options?: CallOptions): Promise<RecordDeletion> {
    return this.call('deleteFeedback', { ids: [feedbackId], params, ...options })
  }

  /** Count a list's rows over time. */
  getHistogram(params: GetHistogramParams = {}, options?: CallOptions): Promise<AnalyticsHistogram> {
    return this.call('getHistogram', { params, ...options })
  }

  /** Find logs. */
  listLogs(params: ListLogsParams = {}, options?: CallOptions): Promise<LogList> {
    return this.call('listLogs', { params, ...options })
  }

  /** Every row of listLogs, page after page. */
  iterateLogs(params: ListLogsParams = {}, options?: CallOptions): AsyncGenerator<ListedLog> {
    return rowsOf((cursor) => this.listLogs({ ...params, cursor }, options), (reply) => reply.logs, params.cursor)
  }

  /** One metric over time. */
  queryMetrics(params: QueryMetricsParams, options?: CallOptions): Promise<AnalyticsMetric> {
    return this.call('queryMetrics', { params, ...options })
  }

  /** Each plugin's state and figures. */
  listPlugins(params: ListPluginsParams = {}, options?: CallOptions): Promise<PluginList> {
    return this.call('listPlugins', { params, ...options })
  }

  /** Try one plugin on a text or a stored run. */
  tryPlugin(name: string, ability: 'redaction' | 'scoring' | 'custom_facets', body: DryRunRequest, params: TryPluginParams = {}, options?: CallOptions): Promise<DryRun> {
    return this.call('tryPlugin', { ids: [name, ability], body, params, ...options })
  }

  /** The projects that the key names, or else all that hold data. */
  listProjects(params: ListProjectsParams = {}, options?: CallOptions): Promise<string[]> {
    return this.call('listProjects', { params, ...options })
  }

  /** The keys behind this store's pseudonyms. */
  getPseudonymKeys(options?: CallOptions): Promise<PseudonymKeys> {
    return this.call('getPseudonymKeys', { ...options })
  }

  /** Adopt another store's pseudonym keys. */
  adoptPseudonymKeys(body: PseudonymKeysInput, options?: CallOptions): Promise<PseudonymKeyIDs> {
    return this.call('adoptPseudonymKeys', { body, ...options })
  }

  /** Whether deleted data is still on disk. */
  getPurge(options?: CallOptions): Promise<PurgeStatus> {
    return this.call('getPurge', { ...options })
  }

  /** Take deleted data off the disk now. */
  purge(options?: CallOptions): Promise<PurgeStatus> {
    return this.call('purge', { ...options })
  }

  /** A text as every loaded redactor leaves it. */
  redact(body: RedactRequest, params: RedactParams = {}, options?: CallOptions): Promise<Redaction> {
    return this.call('redact', { body, params, ...options })
  }

  /** Apply the redaction rules in force to stored data. */
  reredact(options?: CallOptions): Promise<Reredaction> {
    return this.call('reredact', { ...options })
  }

  /** Score stored runs now. */
  scoreTraces(body: ScoreRunsRequest, params: ScoreTracesParams = {}, options?: CallOptions): Promise<EnrichOutcome> {
    return this.call('scoreTraces', { body, params, ...options })
  }

  /** The scorers that plugins offer. */
  listScorers(params: ListScorersParams = {}, options?: CallOptions): Promise<EnrichScorer[]> {
    return this.call('listScorers', { params, ...options })
  }

  /** How often a scorer agrees with people. */
  getAgreement(scorer: string, params: GetAgreementParams = {}, options?: CallOptions): Promise<Agreement> {
    return this.call('getAgreement', { ids: [scorer], params, ...options })
  }

  /** List scores, newest first. */
  listScores(params: ListScoresParams = {}, options?: CallOptions): Promise<ScoreList> {
    return this.call('listScores', { params, ...options })
  }

  /** Every row of listScores, page after page. */
  iterateScores(params: ListScoresParams = {}, options?: CallOptions): AsyncGenerator<Score> {
    return rowsOf((cursor) => this.listScores({ ...params, cursor }, options), (reply) => reply.scores, params.cursor)
  }

  /** Score a run or a step. */
  createScore(body: ScoreInput, params: CreateScoreParams = {}, options?: CallOptions): Promise<Score> {
    return this.call('createScore', { body, params, ...options })
  }

  /** Remove a score. */
  deleteScore(scoreId: string, params: DeleteScoreParams = {}, options?: CallOptions): Promise<RecordDeletion> {
    return this.call('deleteScore', { ids: [scoreId], params, ...options })
  }

  /** List the senders whose model calls are not fully understood. */
  listSenders(params: ListSendersParams = {}, options?: CallOptions): Promise<SendersReport> {
    return this.call('listSenders', { params, ...options })
  }

  /** Find sessions. */
  listSessions(params: ListSessionsParams = {}, options?: CallOptions): Promise<SessionList> {
    return this.call('listSessions', { params, ...options })
  }

  /** Every row of listSessions, page after page. */
  iterateSessions(params: ListSessionsParams = {}, options?: CallOptions): AsyncGenerator<Session> {
    return rowsOf((cursor) => this.listSessions({ ...params, cursor }, options), (reply) => reply.sessions, params.cursor)
  }

  /** Read a session as one conversation. */
  getSession(sessionId: string, params: GetSessionParams = {}, options?: CallOptions): Promise<SessionDetail> {
    return this.call('getSession', { ids: [sessionId], params, ...options })
  }

  /** Find steps, across runs. */
  listSpans(params: ListSpansParams = {}, options?: CallOptions): Promise<SpanList> {
    return this.call('listSpans', { params, ...options })
  }

  /** Every row of listSpans, page after page. */
  iterateSpans(params: ListSpansParams = {}, options?: CallOptions): AsyncGenerator<ListedSpan> {
    return rowsOf((cursor) => this.listSpans({ ...params, cursor }, options), (reply) => reply.spans, params.cursor)
  }

  /** Erase a user. */
  eraseSubject(userId: string, params: EraseSubjectParams = {}, options?: CallOptions): Promise<SubjectErasure> {
    return this.call('eraseSubject', { ids: [userId], params, ...options })
  }

  /** Find runs. */
  listTraces(params: ListTracesParams = {}, options?: CallOptions): Promise<TraceList> {
    return this.call('listTraces', { params, ...options })
  }

  /** Every row of listTraces, page after page. */
  iterateTraces(params: ListTracesParams = {}, options?: CallOptions): AsyncGenerator<Trace> {
    return rowsOf((cursor) => this.listTraces({ ...params, cursor }, options), (reply) => reply.traces, params.cursor)
  }

  /** Delete a run and all that is attached to it. */
  deleteTrace(traceId: string, params: DeleteTraceParams = {}, options?: CallOptions): Promise<TraceDeletion> {
    return this.call('deleteTrace', { ids: [traceId], params, ...options })
  }

  /** Open a run. */
  getTrace(traceId: string, params: GetTraceParams = {}, options?: CallOptions): Promise<TraceDetail> {
    return this.call('getTrace', { ids: [traceId], params, ...options })
  }

  /** Open a run without its payloads. */
  getTraceOutline(traceId: string, params: GetTraceOutlineParams = {}, options?: CallOptions): Promise<TraceDetail> {
    return this.call('getTraceOutline', { ids: [traceId], params, ...options })
  }

  /** Open one step. */
  getSpan(traceId: string, spanId: string, params: GetSpanParams = {}, options?: CallOptions): Promise<SpanDetail> {
    return this.call('getSpan', { ids: [traceId, spanId], params, ...options })
  }

  /** The project's saved views, with their alerts' states. */
  listViews(params: ListViewsParams = {}, options?: CallOptions): Promise<ViewList> {
    return this.call('listViews', { params, ...options })
  }

  /** Delete a view, with its alert and any message that it has yet to deliver. */
  deleteView(name: string, params: DeleteViewParams = {}, options?: CallOptions): Promise<ViewDeletion> {
    return this.call('deleteView', { ids: [name], params, ...options })
  }

  /** One view, with its alert's state and history. */
  getView(name: string, params: GetViewParams = {}, options?: CallOptions): Promise<View> {
    return this.call('getView', { ids: [name], params, ...options })
  }

  /** Save a filter as a view, with or without an alert. */
  saveView(name: string, body: SaveViewRequest, params: SaveViewParams = {}, options?: CallOptions): Promise<View> {
    return this.call('saveView', { ids: [name], body, params, ...options })
  }

  /** Send records in mcpd's own format. */
  ingest(body: BatchInput, params: IngestParams = {}, options?: CallOptions): Promise<IngestReceipt> {
    return this.call('ingest', { body, params, ...options })
  }
}
