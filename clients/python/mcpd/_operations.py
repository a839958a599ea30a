"""One method for each operation of the API.

Generated from api/openapi.json by generate.py. DO NOT EDIT.
"""

from collections.abc import Iterator
from typing import Unpack

from . import models as m
from . import params as p
from ._transport import Transport
from ._wire import segment


class Operations(Transport):
    def get_view_metrics(self, **params: Unpack[p.GetViewMetricsParams]) -> Iterator[bytes]:
        """Each view's measures, for Prometheus."""
        return self._stream("/v1/api/alerts/metrics", params)

    def preview_alert(self, **params: Unpack[p.PreviewAlertParams]) -> m.AlertsPreview:
        """What an alert would have done in the last week."""
        return self._call(m.AlertsPreview, "GET", "/v1/api/alerts/preview", params)

    def get_cost(self, **params: Unpack[p.GetCostParams]) -> m.AnalyticsCosts:
        """Where the money went."""
        return self._call(m.AnalyticsCosts, "GET", "/v1/api/analytics/cost", params)

    def get_score_summary(self, **params: Unpack[p.GetScoreSummaryParams]) -> m.AnalyticsScores:
        """What each scorer gave."""
        return self._call(m.AnalyticsScores, "GET", "/v1/api/analytics/scores", params)

    def get_summary(self, **params: Unpack[p.GetSummaryParams]) -> m.AnalyticsSummary:
        """Volume, errors, latency, tokens and cost."""
        return self._call(m.AnalyticsSummary, "GET", "/v1/api/analytics/summary", params)

    def list_audit(self, **params: Unpack[p.ListAuditParams]) -> m.AuditList:
        """Who read payloads, and who deleted."""
        return self._call(m.AuditList, "GET", "/v1/api/audit", params)

    def iter_audit(self, **params: Unpack[p.ListAuditParams]) -> Iterator[m.AuditEntry]:
        """Every row of `list_audit`, page after page. `limit` is the size of a page."""
        return self._walk(self.list_audit, "entries", params)

    def stop_backfill(self, plugin: str) -> m.EnrichBackfill:
        """End a plugin's backfill."""
        return self._call(m.EnrichBackfill, "DELETE", f"/v1/api/backfills/{segment(plugin)}", {})

    def get_backfill(self, plugin: str) -> m.EnrichBackfill:
        """The progress of a plugin's latest backfill."""
        return self._call(m.EnrichBackfill, "GET", f"/v1/api/backfills/{segment(plugin)}", {})

    def start_backfill(self, plugin: str, **params: Unpack[p.StartBackfillParams]) -> m.EnrichBackfill:
        """Apply a plugin's scorers and facets to stored runs."""
        return self._call(m.EnrichBackfill, "POST", f"/v1/api/backfills/{segment(plugin)}", {"project": params.pop("project", None), "q": params.pop("q", None), "phrase": params.pop("phrase", None), "from": params.pop("from_", None), "to": params.pop("to", None), "tags": params.pop("tags", None), "status": params.pop("status", None), "kind": params.pop("kind", None), "name": params.pop("name", None), "tag": params.pop("tag", None), "session_id": params.pop("session_id", None), "thread_id": params.pop("thread_id", None), "user_id": params.pop("user_id", None), "environment": params.pop("environment", None), "model": params.pop("model", None), "provider": params.pop("provider", None), "entity_kind": params.pop("entity_kind", None), "entity_name": params.pop("entity_name", None), "service_name": params.pop("service_name", None), "root_service": params.pop("root_service", None), "billed_model": params.pop("billed_model", None), "agent": params.pop("agent", None), "meta_key": params.pop("meta_key", None), "service_version": params.pop("service_version", None), "release": params.pop("release", None), "resource_id": params.pop("resource_id", None), "run_id": params.pop("run_id", None), "request_id": params.pop("request_id", None), "experiment_id": params.pop("experiment_id", None), "scorer_id": params.pop("scorer_id", None), "feedback": params.pop("feedback", None), "feedback_tag": params.pop("feedback_tag", None), "reviewed": params.pop("reviewed", None), "mentions": params.pop("mentions", None), "missing": params.pop("missing", None), "meta": params.pop("meta", None), "min_duration_ms": params.pop("min_duration_ms", None), "max_duration_ms": params.pop("max_duration_ms", None), "min_cost": params.pop("min_cost", None), "max_cost": params.pop("max_cost", None), "min_tokens": params.pop("min_tokens", None), "has_score": params.pop("has_score", None), "score_below": params.pop("score_below", None), "score_above": params.pop("score_above", None), "has_feedback": params.pop("has_feedback", None), "facet": params.pop("facet", None), "view": params.pop("view", None), "arrived_from": params.pop("arrived_from", None), "arrived_to": params.pop("arrived_to", None)}, params)

    def get_backup(self) -> Iterator[bytes]:
        """The whole store as it is now."""
        return self._stream("/v1/api/backup", {})

    def get_capabilities(self, **params: Unpack[p.GetCapabilitiesParams]) -> m.Capabilities:
        """What this deployment can do."""
        return self._call(m.Capabilities, "GET", "/v1/api/capabilities", params)

    def list_channels(self, **params: Unpack[p.ListChannelsParams]) -> m.ChannelList:
        """The channels that alerts can use, and whether they deliver."""
        return self._call(m.ChannelList, "GET", "/v1/api/channels", params)

    def test_channel(self, name: str, **params: Unpack[p.TestChannelParams]) -> m.ChannelTest:
        """Send a test message, once."""
        return self._call(m.ChannelTest, "POST", f"/v1/api/channels/{segment(name)}/test", params)

    def check_store(self) -> m.StoreCheck:
        """Read the whole store, looking for damage."""
        return self._call(m.StoreCheck, "GET", "/v1/api/check", {})

    def compare(self, **params: Unpack[p.CompareParams]) -> m.Comparison:
        """Compare two sets of runs."""
        return self._call(m.Comparison, "GET", "/v1/api/compare", params)

    def list_datasets(self, **params: Unpack[p.ListDatasetsParams]) -> m.DatasetList:
        """The project's datasets."""
        return self._call(m.DatasetList, "GET", "/v1/api/datasets", params)

    def delete_dataset(self, dataset: str, **params: Unpack[p.DeleteDatasetParams]) -> m.CaseDeletion:
        """Remove a dataset with its cases."""
        return self._call(m.CaseDeletion, "DELETE", f"/v1/api/datasets/{segment(dataset)}", params)

    def list_cases(self, dataset: str, **params: Unpack[p.ListCasesParams]) -> m.CaseList:
        """A dataset's cases."""
        return self._call(m.CaseList, "GET", f"/v1/api/datasets/{segment(dataset)}/cases", params)

    def iter_cases(self, dataset: str, **params: Unpack[p.ListCasesParams]) -> Iterator[m.DatasetCase]:
        """Every row of `list_cases`, page after page. `limit` is the size of a page."""
        return self._walk(lambda **page: self.list_cases(dataset, **page), "cases", params)

    def save_cases(self, dataset: str, **params: Unpack[p.SaveCasesParams]) -> m.DatasetSaving:
        """Add cases to a dataset, or edit them."""
        return self._call(m.DatasetSaving, "POST", f"/v1/api/datasets/{segment(dataset)}/cases", {"project": params.pop("project", None)}, params)

    def delete_case(self, dataset: str, case_id: str, **params: Unpack[p.DeleteCaseParams]) -> m.CaseDeletion:
        """Remove a case."""
        return self._call(m.CaseDeletion, "DELETE", f"/v1/api/datasets/{segment(dataset)}/cases/{segment(case_id)}", params)

    def add_runs(self, dataset: str, **params: Unpack[p.AddRunsParams]) -> m.DatasetSaving:
        """Make a case of each run that the filters select."""
        return self._call(m.DatasetSaving, "POST", f"/v1/api/datasets/{segment(dataset)}/runs", {"project": params.pop("project", None), "q": params.pop("q", None), "phrase": params.pop("phrase", None), "from": params.pop("from_", None), "to": params.pop("to", None), "tags": params.pop("tags", None), "status": params.pop("status", None), "kind": params.pop("kind", None), "name": params.pop("name", None), "tag": params.pop("tag", None), "session_id": params.pop("session_id", None), "thread_id": params.pop("thread_id", None), "user_id": params.pop("user_id", None), "environment": params.pop("environment", None), "model": params.pop("model", None), "provider": params.pop("provider", None), "entity_kind": params.pop("entity_kind", None), "entity_name": params.pop("entity_name", None), "service_name": params.pop("service_name", None), "root_service": params.pop("root_service", None), "billed_model": params.pop("billed_model", None), "agent": params.pop("agent", None), "meta_key": params.pop("meta_key", None), "service_version": params.pop("service_version", None), "release": params.pop("release", None), "resource_id": params.pop("resource_id", None), "run_id": params.pop("run_id", None), "request_id": params.pop("request_id", None), "experiment_id": params.pop("experiment_id", None), "scorer_id": params.pop("scorer_id", None), "feedback": params.pop("feedback", None), "feedback_tag": params.pop("feedback_tag", None), "reviewed": params.pop("reviewed", None), "mentions": params.pop("mentions", None), "missing": params.pop("missing", None), "meta": params.pop("meta", None), "min_duration_ms": params.pop("min_duration_ms", None), "max_duration_ms": params.pop("max_duration_ms", None), "min_cost": params.pop("min_cost", None), "max_cost": params.pop("max_cost", None), "min_tokens": params.pop("min_tokens", None), "has_score": params.pop("has_score", None), "score_below": params.pop("score_below", None), "score_above": params.pop("score_above", None), "has_feedback": params.pop("has_feedback", None), "facet": params.pop("facet", None), "view": params.pop("view", None), "arrived_from": params.pop("arrived_from", None), "arrived_to": params.pop("arrived_to", None)}, params)

    def poll_deltas(self, **params: Unpack[p.PollDeltasParams]) -> m.Deltas:
        """What has arrived since a cursor."""
        return self._call(m.Deltas, "GET", "/v1/api/deltas", params)

    def discover(self, **params: Unpack[p.DiscoverParams]) -> m.Discovery:
        """The values that a facet has taken."""
        return self._call(m.Discovery, "GET", "/v1/api/discovery", params)

    def list_experiments(self, **params: Unpack[p.ListExperimentsParams]) -> m.ExperimentList:
        """The experiments that have runs, with their scores."""
        return self._call(m.ExperimentList, "GET", "/v1/api/experiments", params)

    def start_experiment(self, **params: Unpack[p.StartExperimentParams]) -> m.ExperimentProgress:
        """Begin an experiment, or resume one."""
        return self._call(m.ExperimentProgress, "POST", "/v1/api/experiments", {"project": params.pop("project", None)}, params, "experiment_id")

    def finish_experiment(self, experiment_id: str, **params: Unpack[p.FinishExperimentParams]) -> m.ExperimentScoring:
        """Score some of an experiment's runs."""
        return self._call(m.ExperimentScoring, "POST", f"/v1/api/experiments/{segment(experiment_id)}/finish", params)

    def record_results(self, experiment_id: str, **params: Unpack[p.RecordResultsParams]) -> m.ResultReceipt:
        """Record trials' results as runs."""
        return self._call(m.ResultReceipt, "POST", f"/v1/api/experiments/{segment(experiment_id)}/results", {"project": params.pop("project", None)}, params)

    def get_trials(self, experiment_id: str, **params: Unpack[p.GetTrialsParams]) -> m.ExperimentBatch:
        """Some of the trials that an experiment has yet to run."""
        return self._call(m.ExperimentBatch, "GET", f"/v1/api/experiments/{segment(experiment_id)}/trials", params)

    def export(self, **params: Unpack[p.ExportParams]) -> Iterator[bytes]:
        """Stream a whole list."""
        return self._stream("/v1/api/export", params)

    def list_feedback(self, **params: Unpack[p.ListFeedbackParams]) -> m.FeedbackList:
        """List feedback."""
        return self._call(m.FeedbackList, "GET", "/v1/api/feedback", params)

    def iter_feedback(self, **params: Unpack[p.ListFeedbackParams]) -> Iterator[m.Feedback]:
        """Every row of `list_feedback`, page after page. `limit` is the size of a page."""
        return self._walk(self.list_feedback, "feedback", params)

    def create_feedback(self, **params: Unpack[p.CreateFeedbackParams]) -> m.Feedback:
        """Leave feedback on a run or a step."""
        return self._call(m.Feedback, "POST", "/v1/api/feedback", {"project": params.pop("project", None)}, params, "feedback_id")

    def delete_feedback(self, feedback_id: str, **params: Unpack[p.DeleteFeedbackParams]) -> m.RecordDeletion:
        """Remove a piece of feedback."""
        return self._call(m.RecordDeletion, "DELETE", f"/v1/api/feedback/{segment(feedback_id)}", params)

    def get_histogram(self, **params: Unpack[p.GetHistogramParams]) -> m.AnalyticsHistogram:
        """Count a list's rows over time."""
        return self._call(m.AnalyticsHistogram, "GET", "/v1/api/histogram", params)

    def list_logs(self, **params: Unpack[p.ListLogsParams]) -> m.LogList:
        """Find logs."""
        return self._call(m.LogList, "GET", "/v1/api/logs", params)

    def iter_logs(self, **params: Unpack[p.ListLogsParams]) -> Iterator[m.ListedLog]:
        """Every row of `list_logs`, page after page. `limit` is the size of a page."""
        return self._walk(self.list_logs, "logs", params)

    def query_metrics(self, **params: Unpack[p.QueryMetricsParams]) -> m.AnalyticsMetric:
        """One metric over time."""
        return self._call(m.AnalyticsMetric, "GET", "/v1/api/metrics", params)

    def list_plugins(self, **params: Unpack[p.ListPluginsParams]) -> m.PluginList:
        """Each plugin's state and figures."""
        return self._call(m.PluginList, "GET", "/v1/api/plugins", params)

    def try_plugin(self, name: str, ability: str, **params: Unpack[p.TryPluginParams]) -> m.DryRun:
        """Try one plugin on a text or a stored run."""
        return self._call(m.DryRun, "POST", f"/v1/api/plugins/{segment(name)}/{segment(ability)}", {"project": params.pop("project", None)}, params)

    def list_projects(self, **params: Unpack[p.ListProjectsParams]) -> list[str]:
        """The projects that the key names, or else all that hold data."""
        return self._call(list[str], "GET", "/v1/api/projects", params)

    def get_pseudonym_keys(self) -> m.PseudonymKeys:
        """The keys behind this store's pseudonyms."""
        return self._call(m.PseudonymKeys, "GET", "/v1/api/pseudonym-keys", {})

    def adopt_pseudonym_keys(self, **params: Unpack[p.AdoptPseudonymKeysParams]) -> m.PseudonymKeyIDs:
        """Adopt another store's pseudonym keys."""
        return self._call(m.PseudonymKeyIDs, "POST", "/v1/api/pseudonym-keys", {}, params)

    def get_purge(self) -> m.PurgeStatus:
        """Whether deleted data is still on disk."""
        return self._call(m.PurgeStatus, "GET", "/v1/api/purge", {})

    def purge(self) -> m.PurgeStatus:
        """Take deleted data off the disk now."""
        return self._call(m.PurgeStatus, "POST", "/v1/api/purge", {})

    def redact(self, **params: Unpack[p.RedactParams]) -> m.Redaction:
        """A text as every loaded redactor leaves it."""
        return self._call(m.Redaction, "POST", "/v1/api/redact", {"project": params.pop("project", None)}, params)

    def reredact(self) -> m.Reredaction:
        """Apply the redaction rules in force to stored data."""
        return self._call(m.Reredaction, "POST", "/v1/api/reredact", {})

    def score_traces(self, **params: Unpack[p.ScoreTracesParams]) -> m.EnrichOutcome:
        """Score stored runs now."""
        return self._call(m.EnrichOutcome, "POST", "/v1/api/score", {"project": params.pop("project", None), "q": params.pop("q", None), "phrase": params.pop("phrase", None), "from": params.pop("from_", None), "to": params.pop("to", None), "tags": params.pop("tags", None), "status": params.pop("status", None), "kind": params.pop("kind", None), "name": params.pop("name", None), "tag": params.pop("tag", None), "session_id": params.pop("session_id", None), "thread_id": params.pop("thread_id", None), "user_id": params.pop("user_id", None), "environment": params.pop("environment", None), "model": params.pop("model", None), "provider": params.pop("provider", None), "entity_kind": params.pop("entity_kind", None), "entity_name": params.pop("entity_name", None), "service_name": params.pop("service_name", None), "root_service": params.pop("root_service", None), "billed_model": params.pop("billed_model", None), "agent": params.pop("agent", None), "meta_key": params.pop("meta_key", None), "service_version": params.pop("service_version", None), "release": params.pop("release", None), "resource_id": params.pop("resource_id", None), "run_id": params.pop("run_id", None), "request_id": params.pop("request_id", None), "experiment_id": params.pop("experiment_id", None), "scorer_id": params.pop("scorer_id", None), "feedback": params.pop("feedback", None), "feedback_tag": params.pop("feedback_tag", None), "reviewed": params.pop("reviewed", None), "mentions": params.pop("mentions", None), "missing": params.pop("missing", None), "meta": params.pop("meta", None), "min_duration_ms": params.pop("min_duration_ms", None), "max_duration_ms": params.pop("max_duration_ms", None), "min_cost": params.pop("min_cost", None), "max_cost": params.pop("max_cost", None), "min_tokens": params.pop("min_tokens", None), "has_score": params.pop("has_score", None), "score_below": params.pop("score_below", None), "score_above": params.pop("score_above", None), "has_feedback": params.pop("has_feedback", None), "facet": params.pop("facet", None), "view": params.pop("view", None), "arrived_from": params.pop("arrived_from", None), "arrived_to": params.pop("arrived_to", None)}, params)

    def list_scorers(self, **params: Unpack[p.ListScorersParams]) -> list[m.EnrichScorer]:
        """The scorers that plugins offer."""
        return self._call(list[m.EnrichScorer], "GET", "/v1/api/scorers", params)

    def get_agreement(self, scorer: str, **params: Unpack[p.GetAgreementParams]) -> m.Agreement:
        """How often a scorer agrees with people."""
        return self._call(m.Agreement, "GET", f"/v1/api/scorers/{segment(scorer)}/agreement", params)

    def list_scores(self, **params: Unpack[p.ListScoresParams]) -> m.ScoreList:
        """List scores, newest first."""
        return self._call(m.ScoreList, "GET", "/v1/api/scores", params)

    def iter_scores(self, **params: Unpack[p.ListScoresParams]) -> Iterator[m.Score]:
        """Every row of `list_scores`, page after page. `limit` is the size of a page."""
        return self._walk(self.list_scores, "scores", params)

    def create_score(self, **params: Unpack[p.CreateScoreParams]) -> m.Score:
        """Score a run or a step."""
        return self._call(m.Score, "POST", "/v1/api/scores", {"project": params.pop("project", None)}, params, "score_id")

    def delete_score(self, score_id: str, **params: Unpack[p.DeleteScoreParams]) -> m.RecordDeletion:
        """Remove a score."""
        return self._call(m.RecordDeletion, "DELETE", f"/v1/api/scores/{segment(score_id)}", params)

    def list_senders(self, **params: Unpack[p.ListSendersParams]) -> m.SendersReport:
        """List the senders whose model calls are not fully understood."""
        return self._call(m.SendersReport, "GET", "/v1/api/senders", params)

    def list_sessions(self, **params: Unpack[p.ListSessionsParams]) -> m.SessionList:
        """Find sessions."""
        return self._call(m.SessionList, "GET", "/v1/api/sessions", params)

    def iter_sessions(self, **params: Unpack[p.ListSessionsParams]) -> Iterator[m.Session]:
        """Every row of `list_sessions`, page after page. `limit` is the size of a page."""
        return self._walk(self.list_sessions, "sessions", params)

    def get_session(self, session_id: str, **params: Unpack[p.GetSessionParams]) -> m.SessionDetail:
        """Read a session as one conversation."""
        return self._call(m.SessionDetail, "GET", f"/v1/api/sessions/{segment(session_id)}", params)

    def list_spans(self, **params: Unpack[p.ListSpansParams]) -> m.SpanList:
        """Find steps, across runs."""
        return self._call(m.SpanList, "GET", "/v1/api/spans", params)

    def iter_spans(self, **params: Unpack[p.ListSpansParams]) -> Iterator[m.ListedSpan]:
        """Every row of `list_spans`, page after page. `limit` is the size of a page."""
        return self._walk(self.list_spans, "spans", params)

    def erase_subject(self, user_id: str, **params: Unpack[p.EraseSubjectParams]) -> m.SubjectErasure:
        """Erase a user."""
        return self._call(m.SubjectErasure, "DELETE", f"/v1/api/subjects/{segment(user_id)}", params)

    def list_traces(self, **params: Unpack[p.ListTracesParams]) -> m.TraceList:
        """Find runs."""
        return self._call(m.TraceList, "GET", "/v1/api/traces", params)

    def iter_traces(self, **params: Unpack[p.ListTracesParams]) -> Iterator[m.Trace]:
        """Every row of `list_traces`, page after page. `limit` is the size of a page."""
        return self._walk(self.list_traces, "traces", params)

    def delete_trace(self, trace_id: str, **params: Unpack[p.DeleteTraceParams]) -> m.TraceDeletion:
        """Delete a run and all that is attached to it."""
        return self._call(m.TraceDeletion, "DELETE", f"/v1/api/traces/{segment(trace_id)}", params)

    def get_trace(self, trace_id: str, **params: Unpack[p.GetTraceParams]) -> m.TraceDetail:
        """Open a run."""
        return self._call(m.TraceDetail, "GET", f"/v1/api/traces/{segment(trace_id)}", params)

    def get_trace_outline(self, trace_id: str, **params: Unpack[p.GetTraceOutlineParams]) -> m.TraceDetail:
        """Open a run without its payloads."""
        return self._call(m.TraceDetail, "GET", f"/v1/api/traces/{segment(trace_id)}/outline", params)

    def get_span(self, trace_id: str, span_id: str, **params: Unpack[p.GetSpanParams]) -> m.SpanDetail:
        """Open one step."""
        return self._call(m.SpanDetail, "GET", f"/v1/api/traces/{segment(trace_id)}/spans/{segment(span_id)}", params)

    def list_views(self, **params: Unpack[p.ListViewsParams]) -> m.ViewList:
        """The project's saved views, with their alerts' states."""
        return self._call(m.ViewList, "GET", "/v1/api/views", params)

    def delete_view(self, name: str, **params: Unpack[p.DeleteViewParams]) -> m.ViewDeletion:
        """Delete a view, with its alert and any message that it has yet to deliver."""
        return self._call(m.ViewDeletion, "DELETE", f"/v1/api/views/{segment(name)}", params)

    def get_view(self, name: str, **params: Unpack[p.GetViewParams]) -> m.View:
        """One view, with its alert's state and history."""
        return self._call(m.View, "GET", f"/v1/api/views/{segment(name)}", params)

    def save_view(self, name: str, **params: Unpack[p.SaveViewParams]) -> m.View:
        """Save a filter as a view, with or without an alert."""
        return self._call(m.View, "PUT", f"/v1/api/views/{segment(name)}", {"project": params.pop("project", None)}, params)
