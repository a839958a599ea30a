"""The keyword arguments of each method. None is the same as leaving one out.

Generated from api/openapi.json by generate.py. DO NOT EDIT.
"""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, Literal, Required, TypedDict

from . import models


class GetViewMetricsParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    over: timedelta | str | None
    """The length of the window."""


class PreviewAlertParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    q: str | None
    """Words that must all be in one step's name, input, output or error, or in one log. There are no
    operators."""
    phrase: str | None
    """Words that must be next to each other and in this order, in one message."""
    from_: datetime | str | None
    """The window's start, inclusive."""
    to: datetime | str | None
    """The window's end, exclusive."""
    tags: Sequence[str] | None
    """Tags that the run must all carry."""
    status: models.Status | str | None
    """The run's status: `error` if any step failed, and otherwise the root's."""
    kind: models.SpanKind | str | None
    """The root step's kind."""
    name: str | None
    """The root step's whole name."""
    tag: str | None
    """One tag of any step, taken as it is, commas included."""
    session_id: str | None
    """The session."""
    thread_id: str | None
    """The thread."""
    user_id: str | None
    """The user. Send the plain id, even if a pseudonym was stored."""
    environment: str | None
    """The environment."""
    model: str | None
    """A model that any step asked for or was answered by, with or without its date suffix."""
    provider: str | None
    """The provider of any step."""
    entity_kind: models.EntityKind | str | None
    """The entity kind of any step."""
    entity_name: str | None
    """The agent, tool or workflow of any step."""
    service_name: str | None
    """The service of any step."""
    root_service: str | None
    """The service in the run's own row, which `group_by=service_name` goes by."""
    billed_model: str | None
    """A model under exactly the name by which cost and other figures count its calls."""
    agent: str | None
    """An agent that worked on the run."""
    meta_key: str | None
    """A key that has a value in any step's metadata."""
    service_version: str | None
    """The service's version."""
    release: str | None
    """The release."""
    resource_id: str | None
    """The sender's resource id."""
    run_id: str | None
    """The sender's own id for the run."""
    request_id: str | None
    """The sender's request id."""
    experiment_id: str | None
    """The experiment."""
    scorer_id: str | None
    """A scorer that has scored the run, as with `has_score`."""
    feedback: Literal["up", "down", "none"] | None
    """The run's thumbs, of which each author's latest counts. `none` is no thumb."""
    feedback_tag: str | None
    """A tag that was left as feedback."""
    reviewed: bool | None
    """Whether the run has the tag `reviewed` as feedback, which a review leaves."""
    mentions: str | None
    """An e-mail address that was masked somewhere in the run, in any letter case."""
    missing: Sequence[str] | None
    """Filters for which the run has no value at all, such as `user_id` or `meta.tenant`."""
    meta: dict[str, str] | None
    """A value in any step's metadata. Nested keys join with dots, and numbers and booleans match by their
    text."""
    min_duration_ms: int | None
    """The least duration. A row without one is left out."""
    max_duration_ms: int | None
    """The greatest duration."""
    min_cost: float | None
    """The least cost in USD. A row without a price is left out."""
    max_cost: float | None
    """The greatest cost in USD."""
    min_tokens: int | None
    """The least input and output tokens, together."""
    has_score: str | None
    """A scorer that has scored the run."""
    score_below: float | None
    """With `has_score`: that scorer gave a value strictly below this."""
    score_above: float | None
    """With `has_score`: that scorer gave a value strictly above this."""
    has_feedback: bool | None
    """Whether the run has feedback."""
    facet: dict[str, str] | None
    """A value that a plugin's facet gave the run."""
    view: str | None
    """A saved view, whose filter the other parameters narrow."""
    arrived_from: datetime | str | None
    """The earliest time at which the run's last step reached the server, or with a filter on feedback or
    `has_score`, at which that was given. It takes the place of a view's own window."""
    arrived_to: datetime | str | None
    """The end of that window, exclusive."""
    measure: Required[str]
    """`runs`, `error_rate`, `cost`, `duration_p95`, or `score:ID`."""
    above: float | None
    """The alert fires strictly above this."""
    below: float | None
    """The alert fires strictly below this."""
    over: Required[timedelta | str]
    """The length of the window."""
    min_runs: int | None
    """The fewest runs that give a figure."""


class GetCostParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    q: str | None
    """Words that must all be in one step's name, input, output or error, or in one log. There are no
    operators."""
    phrase: str | None
    """Words that must be next to each other and in this order, in one message."""
    from_: datetime | str | None
    """The window's start, inclusive."""
    to: datetime | str | None
    """The window's end, exclusive."""
    tags: Sequence[str] | None
    """Tags that the run must all carry."""
    status: models.Status | str | None
    """The run's status: `error` if any step failed, and otherwise the root's."""
    kind: models.SpanKind | str | None
    """The root step's kind."""
    name: str | None
    """The root step's whole name."""
    tag: str | None
    """One tag of any step, taken as it is, commas included."""
    session_id: str | None
    """The session."""
    thread_id: str | None
    """The thread."""
    user_id: str | None
    """The user. Send the plain id, even if a pseudonym was stored."""
    environment: str | None
    """The environment."""
    model: str | None
    """A model that any step asked for or was answered by, with or without its date suffix."""
    provider: str | None
    """The provider of any step."""
    entity_kind: models.EntityKind | str | None
    """The entity kind of any step."""
    entity_name: str | None
    """The agent, tool or workflow of any step."""
    service_name: str | None
    """The service of any step."""
    root_service: str | None
    """The service in the run's own row, which `group_by=service_name` goes by."""
    billed_model: str | None
    """A model under exactly the name by which cost and other figures count its calls."""
    agent: str | None
    """An agent that worked on the run."""
    meta_key: str | None
    """A key that has a value in any step's metadata."""
    service_version: str | None
    """The service's version."""
    release: str | None
    """The release."""
    resource_id: str | None
    """The sender's resource id."""
    run_id: str | None
    """The sender's own id for the run."""
    request_id: str | None
    """The sender's request id."""
    experiment_id: str | None
    """The experiment."""
    scorer_id: str | None
    """A scorer that has scored the run, as with `has_score`."""
    feedback: Literal["up", "down", "none"] | None
    """The run's thumbs, of which each author's latest counts. `none` is no thumb."""
    feedback_tag: str | None
    """A tag that was left as feedback."""
    reviewed: bool | None
    """Whether the run has the tag `reviewed` as feedback, which a review leaves."""
    mentions: str | None
    """An e-mail address that was masked somewhere in the run, in any letter case."""
    missing: Sequence[str] | None
    """Filters for which the run has no value at all, such as `user_id` or `meta.tenant`."""
    meta: dict[str, str] | None
    """A value in any step's metadata. Nested keys join with dots, and numbers and booleans match by their
    text."""
    min_duration_ms: int | None
    """The least duration. A row without one is left out."""
    max_duration_ms: int | None
    """The greatest duration."""
    min_cost: float | None
    """The least cost in USD. A row without a price is left out."""
    max_cost: float | None
    """The greatest cost in USD."""
    min_tokens: int | None
    """The least input and output tokens, together."""
    has_score: str | None
    """A scorer that has scored the run."""
    score_below: float | None
    """With `has_score`: that scorer gave a value strictly below this."""
    score_above: float | None
    """With `has_score`: that scorer gave a value strictly above this."""
    has_feedback: bool | None
    """Whether the run has feedback."""
    facet: dict[str, str] | None
    """A value that a plugin's facet gave the run."""
    view: str | None
    """A saved view, whose filter the other parameters narrow."""
    arrived_from: datetime | str | None
    """The earliest time at which the run's last step reached the server, or with a filter on feedback or
    `has_score`, at which that was given. It takes the place of a view's own window."""
    arrived_to: datetime | str | None
    """The end of that window, exclusive."""
    group_by: str | None
    """What to total by: `meta.KEY`, `facet.NAME`, or one of `model`, `provider`, `agent`, `entity_name`,
    `name`, `kind`, `status`, `tag`, `feedback`, `feedback_tag`, `environment`, `service_name`,
    `service_version`, `session_id`, `thread_id`, `user_id`, `resource_id`, `run_id`, `request_id`,
    `experiment_id`, `release`. The first four of these count steps, and all others runs."""
    bucket: timedelta | str | None
    """The width of a series' buckets, such as `5m`."""
    tz: str | None
    """The time zone whose hours and days the buckets follow, such as `Europe/Paris`."""
    by: Literal["own", "run"] | None
    """When a step or a score counts: at its `own` time, or at the start of its `run`. With `run`, every
    figure can say which runs it covers."""


class GetScoreSummaryParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    scorer_id: str | None
    """The scorer."""
    source: models.ScoreSource | str | None
    """Where the score came from."""
    experiment_id: str | None
    """The experiment."""
    min_value: float | None
    """The least value, inclusive."""
    max_value: float | None
    """The greatest value, inclusive."""
    trace_id: str | None
    """The run's id."""
    span_id: str | None
    """The step's id."""
    from_: datetime | str | None
    """The window's start, inclusive."""
    to: datetime | str | None
    """The window's end, exclusive."""
    q: str | None
    """Words that must all be in one step's name, input, output or error, or in one log. There are no
    operators."""
    phrase: str | None
    """Words that must be next to each other and in this order, in one message."""
    tags: Sequence[str] | None
    """Tags that the run must all carry."""
    status: models.Status | str | None
    """The run's status: `error` if any step failed, and otherwise the root's."""
    kind: models.SpanKind | str | None
    """The root step's kind."""
    name: str | None
    """The root step's whole name."""
    tag: str | None
    """One tag of any step, taken as it is, commas included."""
    session_id: str | None
    """The session."""
    thread_id: str | None
    """The thread."""
    user_id: str | None
    """The user. Send the plain id, even if a pseudonym was stored."""
    environment: str | None
    """The environment."""
    model: str | None
    """A model that any step asked for or was answered by, with or without its date suffix."""
    provider: str | None
    """The provider of any step."""
    entity_kind: models.EntityKind | str | None
    """The entity kind of any step."""
    entity_name: str | None
    """The agent, tool or workflow of any step."""
    service_name: str | None
    """The service of any step."""
    root_service: str | None
    """The service in the run's own row, which `group_by=service_name` goes by."""
    billed_model: str | None
    """A model under exactly the name by which cost and other figures count its calls."""
    agent: str | None
    """An agent that worked on the run."""
    meta_key: str | None
    """A key that has a value in any step's metadata."""
    service_version: str | None
    """The service's version."""
    release: str | None
    """The release."""
    resource_id: str | None
    """The sender's resource id."""
    run_id: str | None
    """The sender's own id for the run."""
    request_id: str | None
    """The sender's request id."""
    feedback: Literal["up", "down", "none"] | None
    """The run's thumbs, of which each author's latest counts. `none` is no thumb."""
    feedback_tag: str | None
    """A tag that was left as feedback."""
    reviewed: bool | None
    """Whether the run has the tag `reviewed` as feedback, which a review leaves."""
    mentions: str | None
    """An e-mail address that was masked somewhere in the run, in any letter case."""
    missing: Sequence[str] | None
    """Filters for which the run has no value at all, such as `user_id` or `meta.tenant`."""
    meta: dict[str, str] | None
    """A value in any step's metadata. Nested keys join with dots, and numbers and booleans match by their
    text."""
    min_duration_ms: int | None
    """The least duration. A row without one is left out."""
    max_duration_ms: int | None
    """The greatest duration."""
    min_cost: float | None
    """The least cost in USD. A row without a price is left out."""
    max_cost: float | None
    """The greatest cost in USD."""
    min_tokens: int | None
    """The least input and output tokens, together."""
    has_score: str | None
    """A scorer that has scored the run."""
    score_below: float | None
    """With `has_score`: that scorer gave a value strictly below this."""
    score_above: float | None
    """With `has_score`: that scorer gave a value strictly above this."""
    has_feedback: bool | None
    """Whether the run has feedback."""
    facet: dict[str, str] | None
    """A value that a plugin's facet gave the run."""
    view: str | None
    """A saved view, whose filter the other parameters narrow."""
    arrived_from: datetime | str | None
    """The earliest time at which the run's last step reached the server, or with a filter on feedback or
    `has_score`, at which that was given. It takes the place of a view's own window."""
    arrived_to: datetime | str | None
    """The end of that window, exclusive."""
    group_by: str | None
    """What to total by: `meta.KEY`, `facet.NAME`, or one of `model`, `provider`, `agent`, `entity_name`,
    `name`, `kind`, `status`, `tag`, `feedback`, `feedback_tag`, `environment`, `service_name`,
    `service_version`, `session_id`, `thread_id`, `user_id`, `resource_id`, `run_id`, `request_id`,
    `experiment_id`, `release`. The first four of these count steps, and all others runs."""
    bucket: timedelta | str | None
    """The width of a series' buckets, such as `5m`."""
    tz: str | None
    """The time zone whose hours and days the buckets follow, such as `Europe/Paris`."""
    by: Literal["own", "run"] | None
    """When a step or a score counts: at its `own` time, or at the start of its `run`. With `run`, every
    figure can say which runs it covers."""


class GetSummaryParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    q: str | None
    """Words that must all be in one step's name, input, output or error, or in one log. There are no
    operators."""
    phrase: str | None
    """Words that must be next to each other and in this order, in one message."""
    from_: datetime | str | None
    """The window's start, inclusive."""
    to: datetime | str | None
    """The window's end, exclusive."""
    tags: Sequence[str] | None
    """Tags that the run must all carry."""
    status: models.Status | str | None
    """The run's status: `error` if any step failed, and otherwise the root's."""
    kind: models.SpanKind | str | None
    """The root step's kind."""
    name: str | None
    """The root step's whole name."""
    tag: str | None
    """One tag of any step, taken as it is, commas included."""
    session_id: str | None
    """The session."""
    thread_id: str | None
    """The thread."""
    user_id: str | None
    """The user. Send the plain id, even if a pseudonym was stored."""
    environment: str | None
    """The environment."""
    model: str | None
    """A model that any step asked for or was answered by, with or without its date suffix."""
    provider: str | None
    """The provider of any step."""
    entity_kind: models.EntityKind | str | None
    """The entity kind of any step."""
    entity_name: str | None
    """The agent, tool or workflow of any step."""
    service_name: str | None
    """The service of any step."""
    root_service: str | None
    """The service in the run's own row, which `group_by=service_name` goes by."""
    billed_model: str | None
    """A model under exactly the name by which cost and other figures count its calls."""
    agent: str | None
    """An agent that worked on the run."""
    meta_key: str | None
    """A key that has a value in any step's metadata."""
    service_version: str | None
    """The service's version."""
    release: str | None
    """The release."""
    resource_id: str | None
    """The sender's resource id."""
    run_id: str | None
    """The sender's own id for the run."""
    request_id: str | None
    """The sender's request id."""
    experiment_id: str | None
    """The experiment."""
    scorer_id: str | None
    """A scorer that has scored the run, as with `has_score`."""
    feedback: Literal["up", "down", "none"] | None
    """The run's thumbs, of which each author's latest counts. `none` is no thumb."""
    feedback_tag: str | None
    """A tag that was left as feedback."""
    reviewed: bool | None
    """Whether the run has the tag `reviewed` as feedback, which a review leaves."""
    mentions: str | None
    """An e-mail address that was masked somewhere in the run, in any letter case."""
    missing: Sequence[str] | None
    """Filters for which the run has no value at all, such as `user_id` or `meta.tenant`."""
    meta: dict[str, str] | None
    """A value in any step's metadata. Nested keys join with dots, and numbers and booleans match by their
    text."""
    min_duration_ms: int | None
    """The least duration. A row without one is left out."""
    max_duration_ms: int | None
    """The greatest duration."""
    min_cost: float | None
    """The least cost in USD. A row without a price is left out."""
    max_cost: float | None
    """The greatest cost in USD."""
    min_tokens: int | None
    """The least input and output tokens, together."""
    has_score: str | None
    """A scorer that has scored the run."""
    score_below: float | None
    """With `has_score`: that scorer gave a value strictly below this."""
    score_above: float | None
    """With `has_score`: that scorer gave a value strictly above this."""
    has_feedback: bool | None
    """Whether the run has feedback."""
    facet: dict[str, str] | None
    """A value that a plugin's facet gave the run."""
    view: str | None
    """A saved view, whose filter the other parameters narrow."""
    arrived_from: datetime | str | None
    """The earliest time at which the run's last step reached the server, or with a filter on feedback or
    `has_score`, at which that was given. It takes the place of a view's own window."""
    arrived_to: datetime | str | None
    """The end of that window, exclusive."""
    group_by: str | None
    """What to total by: `meta.KEY`, `facet.NAME`, or one of `model`, `provider`, `agent`, `entity_name`,
    `name`, `kind`, `status`, `tag`, `feedback`, `feedback_tag`, `environment`, `service_name`,
    `service_version`, `session_id`, `thread_id`, `user_id`, `resource_id`, `run_id`, `request_id`,
    `experiment_id`, `release`. The first four of these count steps, and all others runs."""
    bucket: timedelta | str | None
    """The width of a series' buckets, such as `5m`."""
    tz: str | None
    """The time zone whose hours and days the buckets follow, such as `Europe/Paris`."""
    by: Literal["own", "run"] | None
    """When a step or a score counts: at its `own` time, or at the start of its `run`. With `run`, every
    figure can say which runs it covers."""


class ListAuditParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    from_: datetime | str | None
    """The window's start, inclusive."""
    to: datetime | str | None
    """The window's end, exclusive."""
    order: Literal["desc", "asc"] | None
    """The sort's direction."""
    limit: int | None
    """The most rows to return. Above 1000 it counts as 1000."""
    cursor: str | None
    """`page.next_cursor` of the page before."""


class StartBackfillParams(TypedDict, total=False):
    project: str | None
    """Without it or the X-Mcpd-Project header: every project that the key reaches."""
    q: str | None
    """Words that must all be in one step's name, input, output or error, or in one log. There are no
    operators."""
    phrase: str | None
    """Words that must be next to each other and in this order, in one message."""
    from_: str | None
    """The earliest start, as RFC 3339 or like -7d. Without it: all runs."""
    to: datetime | str | None
    """The window's end, exclusive."""
    tags: Sequence[str] | None
    """Tags that the run must all carry."""
    status: models.Status | str | None
    """The run's status: `error` if any step failed, and otherwise the root's."""
    kind: models.SpanKind | str | None
    """The root step's kind."""
    name: str | None
    """The root step's whole name."""
    tag: str | None
    """One tag of any step, taken as it is, commas included."""
    session_id: str | None
    """The session."""
    thread_id: str | None
    """The thread."""
    user_id: str | None
    """The user. Send the plain id, even if a pseudonym was stored."""
    environment: str | None
    """The environment."""
    model: str | None
    """A model that any step asked for or was answered by, with or without its date suffix."""
    provider: str | None
    """The provider of any step."""
    entity_kind: models.EntityKind | str | None
    """The entity kind of any step."""
    entity_name: str | None
    """The agent, tool or workflow of any step."""
    service_name: str | None
    """The service of any step."""
    root_service: str | None
    """The service in the run's own row, which `group_by=service_name` goes by."""
    billed_model: str | None
    """A model under exactly the name by which cost and other figures count its calls."""
    agent: str | None
    """An agent that worked on the run."""
    meta_key: str | None
    """A key that has a value in any step's metadata."""
    service_version: str | None
    """The service's version."""
    release: str | None
    """The release."""
    resource_id: str | None
    """The sender's resource id."""
    run_id: str | None
    """The sender's own id for the run."""
    request_id: str | None
    """The sender's request id."""
    experiment_id: str | None
    """The experiment."""
    scorer_id: str | None
    """A scorer that has scored the run, as with `has_score`."""
    feedback: Literal["up", "down", "none"] | None
    """The run's thumbs, of which each author's latest counts. `none` is no thumb."""
    feedback_tag: str | None
    """A tag that was left as feedback."""
    reviewed: bool | None
    """Whether the run has the tag `reviewed` as feedback, which a review leaves."""
    mentions: str | None
    """An e-mail address that was masked somewhere in the run, in any letter case."""
    missing: Sequence[str] | None
    """Filters for which the run has no value at all, such as `user_id` or `meta.tenant`."""
    meta: dict[str, str] | None
    """A value in any step's metadata. Nested keys join with dots, and numbers and booleans match by their
    text."""
    min_duration_ms: int | None
    """The least duration. A row without one is left out."""
    max_duration_ms: int | None
    """The greatest duration."""
    min_cost: float | None
    """The least cost in USD. A row without a price is left out."""
    max_cost: float | None
    """The greatest cost in USD."""
    min_tokens: int | None
    """The least input and output tokens, together."""
    has_score: str | None
    """A scorer that has scored the run."""
    score_below: float | None
    """With `has_score`: that scorer gave a value strictly below this."""
    score_above: float | None
    """With `has_score`: that scorer gave a value strictly above this."""
    has_feedback: bool | None
    """Whether the run has feedback."""
    facet: dict[str, str] | None
    """A value that a plugin's facet gave the run."""
    view: str | None
    """A saved view, whose filter the other parameters narrow."""
    arrived_from: datetime | str | None
    """The earliest time at which the run's last step reached the server, or with a filter on feedback or
    `has_score`, at which that was given. It takes the place of a view's own window."""
    arrived_to: datetime | str | None
    """The end of that window, exclusive."""
    confirm: bool | None
    """Accept the cost. A backfill that calls a model does not start without it."""
    dry_run: bool | None
    """Count the runs and estimate the cost, and start nothing."""
    scorers: Sequence[str] | None
    """Without any: the plugin's scorers that are live or need no config."""


class GetCapabilitiesParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""


class ListChannelsParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""


class TestChannelParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    view: str | None
    """The view that the message names."""


class CompareParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    baseline: str | None
    """A query string of run filters, such as `release=r41`. Without it, the candidate is only described."""
    candidate: Required[str]
    """The same for the runs to judge, such as `experiment_id=my-fix`."""
    scorers: Sequence[str] | None
    """Compare only these scorers, and count the runs that lack their scores."""
    tolerance: float | None
    """Call any fall beyond this a regression, and no smaller one, whatever chance says."""
    limit: int | None
    """How many cases to list."""


class ListDatasetsParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""


class DeleteDatasetParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""


class ListCasesParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    limit: int | None
    """The most rows to return. Above 1000 it counts as 1000."""
    cursor: str | None
    """`page.next_cursor` of the page before."""


class CaseInput(TypedDict, total=False):
    expected: Any | None
    id: str | None
    """Without one, it gets a hash of its content."""
    input: Any | None
    metadata: Any | None
    trace_id: str | None


class SaveCasesParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    cases: Required[Sequence[CaseInput]]


class DeleteCaseParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""


class AddRunsParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    q: str | None
    """Words that must all be in one step's name, input, output or error, or in one log. There are no
    operators."""
    phrase: str | None
    """Words that must be next to each other and in this order, in one message."""
    from_: datetime | str | None
    """The window's start, inclusive."""
    to: datetime | str | None
    """The window's end, exclusive."""
    tags: Sequence[str] | None
    """Tags that the run must all carry."""
    status: models.Status | str | None
    """The run's status: `error` if any step failed, and otherwise the root's."""
    kind: models.SpanKind | str | None
    """The root step's kind."""
    name: str | None
    """The root step's whole name."""
    tag: str | None
    """One tag of any step, taken as it is, commas included."""
    session_id: str | None
    """The session."""
    thread_id: str | None
    """The thread."""
    user_id: str | None
    """The user. Send the plain id, even if a pseudonym was stored."""
    environment: str | None
    """The environment."""
    model: str | None
    """A model that any step asked for or was answered by, with or without its date suffix."""
    provider: str | None
    """The provider of any step."""
    entity_kind: models.EntityKind | str | None
    """The entity kind of any step."""
    entity_name: str | None
    """The agent, tool or workflow of any step."""
    service_name: str | None
    """The service of any step."""
    root_service: str | None
    """The service in the run's own row, which `group_by=service_name` goes by."""
    billed_model: str | None
    """A model under exactly the name by which cost and other figures count its calls."""
    agent: str | None
    """An agent that worked on the run."""
    meta_key: str | None
    """A key that has a value in any step's metadata."""
    service_version: str | None
    """The service's version."""
    release: str | None
    """The release."""
    resource_id: str | None
    """The sender's resource id."""
    run_id: str | None
    """The sender's own id for the run."""
    request_id: str | None
    """The sender's request id."""
    experiment_id: str | None
    """The experiment."""
    scorer_id: str | None
    """A scorer that has scored the run, as with `has_score`."""
    feedback: Literal["up", "down", "none"] | None
    """The run's thumbs, of which each author's latest counts. `none` is no thumb."""
    feedback_tag: str | None
    """A tag that was left as feedback."""
    reviewed: bool | None
    """Whether the run has the tag `reviewed` as feedback, which a review leaves."""
    mentions: str | None
    """An e-mail address that was masked somewhere in the run, in any letter case."""
    missing: Sequence[str] | None
    """Filters for which the run has no value at all, such as `user_id` or `meta.tenant`."""
    meta: dict[str, str] | None
    """A value in any step's metadata. Nested keys join with dots, and numbers and booleans match by their
    text."""
    min_duration_ms: int | None
    """The least duration. A row without one is left out."""
    max_duration_ms: int | None
    """The greatest duration."""
    min_cost: float | None
    """The least cost in USD. A row without a price is left out."""
    max_cost: float | None
    """The greatest cost in USD."""
    min_tokens: int | None
    """The least input and output tokens, together."""
    has_score: str | None
    """A scorer that has scored the run."""
    score_below: float | None
    """With `has_score`: that scorer gave a value strictly below this."""
    score_above: float | None
    """With `has_score`: that scorer gave a value strictly above this."""
    has_feedback: bool | None
    """Whether the run has feedback."""
    facet: dict[str, str] | None
    """A value that a plugin's facet gave the run."""
    view: str | None
    """A saved view, whose filter the other parameters narrow."""
    arrived_from: datetime | str | None
    """The earliest time at which the run's last step reached the server, or with a filter on feedback or
    `has_score`, at which that was given. It takes the place of a view's own window."""
    arrived_to: datetime | str | None
    """The end of that window, exclusive."""
    limit: int | None
    """Only so many, the newest. Without it, more than 10,000 runs are refused."""
    trace_ids: Sequence[str] | None
    """Only these runs."""


class PollDeltasParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    signal: Literal["traces", "spans", "logs"] | None
    """The list. Its filters mean what they mean on its own route."""
    q: str | None
    """Words that must all be in one step's name, input, output or error, or in one log. There are no
    operators."""
    phrase: str | None
    """Words that must be next to each other and in this order, in one message."""
    from_: datetime | str | None
    """The window's start, inclusive."""
    to: datetime | str | None
    """The window's end, exclusive."""
    tags: Sequence[str] | None
    """Tags that the run must all carry. For traces."""
    status: models.Status | str | None
    """The run's status: `error` if any step failed, and otherwise the root's. For traces and spans."""
    kind: models.SpanKind | str | None
    """The root step's kind. For traces and spans."""
    name: str | None
    """The root step's whole name. For traces and spans."""
    tag: str | None
    """One tag of any step, taken as it is, commas included. For traces."""
    session_id: str | None
    """The session. For traces."""
    thread_id: str | None
    """The thread. For traces."""
    user_id: str | None
    """The user. Send the plain id, even if a pseudonym was stored. For traces."""
    environment: str | None
    """The environment. For traces."""
    model: str | None
    """A model that any step asked for or was answered by, with or without its date suffix. For traces and
    spans."""
    provider: str | None
    """The provider of any step. For traces and spans."""
    entity_kind: models.EntityKind | str | None
    """The entity kind of any step. For traces and spans."""
    entity_name: str | None
    """The agent, tool or workflow of any step. For traces and spans."""
    service_name: str | None
    """The service of any step. For traces."""
    root_service: str | None
    """The service in the run's own row, which `group_by=service_name` goes by. For traces."""
    billed_model: str | None
    """A model under exactly the name by which cost and other figures count its calls. For traces."""
    agent: str | None
    """An agent that worked on the run. For traces."""
    meta_key: str | None
    """A key that has a value in any step's metadata. For traces."""
    service_version: str | None
    """The service's version. For traces."""
    release: str | None
    """The release. For traces."""
    resource_id: str | None
    """The sender's resource id. For traces."""
    run_id: str | None
    """The sender's own id for the run. For traces."""
    request_id: str | None
    """The sender's request id. For traces."""
    experiment_id: str | None
    """The experiment. For traces."""
    scorer_id: str | None
    """A scorer that has scored the run, as with `has_score`. For traces."""
    feedback: Literal["up", "down", "none"] | None
    """The run's thumbs, of which each author's latest counts. `none` is no thumb. For traces."""
    feedback_tag: str | None
    """A tag that was left as feedback. For traces."""
    reviewed: bool | None
    """Whether the run has the tag `reviewed` as feedback, which a review leaves. For traces."""
    mentions: str | None
    """An e-mail address that was masked somewhere in the run, in any letter case. For traces."""
    missing: Sequence[str] | None
    """Filters for which the run has no value at all, such as `user_id` or `meta.tenant`. For traces."""
    meta: dict[str, str] | None
    """A value in any step's metadata. Nested keys join with dots, and numbers and booleans match by their
    text. For traces."""
    min_duration_ms: int | None
    """The least duration. A row without one is left out. For traces and spans."""
    max_duration_ms: int | None
    """The greatest duration. For traces and spans."""
    min_cost: float | None
    """The least cost in USD. A row without a price is left out. For traces and spans."""
    max_cost: float | None
    """The greatest cost in USD. For traces and spans."""
    min_tokens: int | None
    """The least input and output tokens, together. For traces."""
    has_score: str | None
    """A scorer that has scored the run. For traces."""
    score_below: float | None
    """With `has_score`: that scorer gave a value strictly below this. For traces."""
    score_above: float | None
    """With `has_score`: that scorer gave a value strictly above this. For traces."""
    has_feedback: bool | None
    """Whether the run has feedback. For traces."""
    facet: dict[str, str] | None
    """A value that a plugin's facet gave the run. For traces."""
    view: str | None
    """A saved view, whose filter the other parameters narrow. For traces."""
    arrived_from: datetime | str | None
    """The earliest time at which the run's last step reached the server, or with a filter on feedback or
    `has_score`, at which that was given. It takes the place of a view's own window. For traces."""
    arrived_to: datetime | str | None
    """The end of that window, exclusive. For traces."""
    include: Sequence[Literal["match"]] | None
    """`match` adds to each row where the words were first said, or `no_match` to an empty list. `like` and
    `search` imply it."""
    preview: bool | None
    """Adds `input_preview` and `output_preview` to each run. For traces."""
    trace_id: str | None
    """The run's id. For spans and logs."""
    payloads: bool | None
    """`false` sends steps as an outline does, without what was said in them. For spans."""
    level: models.LogLevel | str | None
    """The least severity. For logs."""
    span_id: str | None
    """The step's id. For logs."""
    cursor: str | None
    """`cursor` of the poll before. A list's cursor is refused."""
    since: datetime | str | None
    """Without a cursor: the arrival time to start at, inclusive. Without either, the poll starts at the
    oldest row."""
    limit: int | None
    """The most rows to return. Above 1000 it counts as 1000."""
    wait: timedelta | str | None
    """How long to hold the request while nothing has arrived, such as `25s`."""


class DiscoverParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    facet: Required[str]
    """One of `agent`, `entity_kind`, `entity_name`, `environment`, `feedback_tag`, `meta_key`, `model`,
    `name`, `provider`, `release`, `scorer_id`, `service_name`, `service_version`, `tag`, `metric_name`,
    `metric_label_key`, `metric_label_value`, a key of metadata as `meta.KEY`, or a plugin's facet as `NAME`
    or `facet.NAME`."""
    key: str | None
    """With `facet=metric_label_value`: the label."""
    prefix: str | None
    """What the values start with, literally and in the same case."""
    limit: int | None
    """The most rows to return. Above 1000 it counts as 1000."""


class ListExperimentsParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""


class StartExperimentParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    baseline: str | None
    """The experiment that it will be compared with, which is checked now."""
    dataset: Required[str]
    experiment_id: Required[str]
    program: str | None
    """Anything that identifies the program. Only a hash is kept, so that another does not resume this one."""
    repeat: int | None
    """How often each case is run. The default is 1."""
    replace: bool | None
    """Delete the runs that an experiment of this id has recorded, and start afresh."""
    scorers: Sequence[str] | None


class FinishExperimentParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    after: str | None
    """`next` of the reply before."""


class ExperimentResultInput(TypedDict, total=False):
    case_id: str | None
    case_version: str | None
    end_time: datetime | str | None
    error: str | None
    """Why it gave none."""
    is_abandoned: bool | None
    """It was interrupted, and is to be run again. Its steps are deleted."""
    output: str | None
    """The program's answer."""
    span_id: str | None
    start_time: datetime | str | None
    trace_id: str | None


class RecordResultsParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    results: Required[Sequence[ExperimentResultInput]]


class GetTrialsParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    after: str | None
    """`next` of the reply before."""


class ExportParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    signal: Literal["traces", "spans", "logs", "scores", "feedback"] | None
    """The list. Its filters mean what they mean on its own route."""
    q: str | None
    """Words that must all be in one step's name, input, output or error, or in one log. There are no
    operators. For traces and spans and logs."""
    phrase: str | None
    """Words that must be next to each other and in this order, in one message. For traces and spans and
    logs."""
    from_: datetime | str | None
    """The window's start, inclusive."""
    to: datetime | str | None
    """The window's end, exclusive."""
    tags: Sequence[str] | None
    """Tags that the run must all carry. For traces."""
    status: models.Status | str | None
    """The run's status: `error` if any step failed, and otherwise the root's. For traces and spans."""
    kind: str | None
    """As on the signal's own list. For traces and spans and feedback."""
    name: str | None
    """The root step's whole name. For traces and spans."""
    tag: str | None
    """One tag of any step, taken as it is, commas included. For traces."""
    session_id: str | None
    """The session. For traces."""
    thread_id: str | None
    """The thread. For traces."""
    user_id: str | None
    """The user. Send the plain id, even if a pseudonym was stored. For traces."""
    environment: str | None
    """The environment. For traces."""
    model: str | None
    """A model that any step asked for or was answered by, with or without its date suffix. For traces and
    spans."""
    provider: str | None
    """The provider of any step. For traces and spans."""
    entity_kind: models.EntityKind | str | None
    """The entity kind of any step. For traces and spans."""
    entity_name: str | None
    """The agent, tool or workflow of any step. For traces and spans."""
    service_name: str | None
    """The service of any step. For traces."""
    root_service: str | None
    """The service in the run's own row, which `group_by=service_name` goes by. For traces."""
    billed_model: str | None
    """A model under exactly the name by which cost and other figures count its calls. For traces."""
    agent: str | None
    """An agent that worked on the run. For traces."""
    meta_key: str | None
    """A key that has a value in any step's metadata. For traces."""
    service_version: str | None
    """The service's version. For traces."""
    release: str | None
    """The release. For traces."""
    resource_id: str | None
    """The sender's resource id. For traces."""
    run_id: str | None
    """The sender's own id for the run. For traces."""
    request_id: str | None
    """The sender's request id. For traces."""
    experiment_id: str | None
    """The experiment. For traces and scores."""
    scorer_id: str | None
    """A scorer that has scored the run, as with `has_score`. For traces and scores."""
    feedback: Literal["up", "down", "none"] | None
    """The run's thumbs, of which each author's latest counts. `none` is no thumb. For traces."""
    feedback_tag: str | None
    """A tag that was left as feedback. For traces."""
    reviewed: bool | None
    """Whether the run has the tag `reviewed` as feedback, which a review leaves. For traces."""
    mentions: str | None
    """An e-mail address that was masked somewhere in the run, in any letter case. For traces."""
    missing: Sequence[str] | None
    """Filters for which the run has no value at all, such as `user_id` or `meta.tenant`. For traces."""
    meta: dict[str, str] | None
    """A value in any step's metadata. Nested keys join with dots, and numbers and booleans match by their
    text. For traces."""
    min_duration_ms: int | None
    """The least duration. A row without one is left out. For traces and spans."""
    max_duration_ms: int | None
    """The greatest duration. For traces and spans."""
    min_cost: float | None
    """The least cost in USD. A row without a price is left out. For traces and spans."""
    max_cost: float | None
    """The greatest cost in USD. For traces and spans."""
    min_tokens: int | None
    """The least input and output tokens, together. For traces."""
    has_score: str | None
    """A scorer that has scored the run. For traces."""
    score_below: float | None
    """With `has_score`: that scorer gave a value strictly below this. For traces."""
    score_above: float | None
    """With `has_score`: that scorer gave a value strictly above this. For traces."""
    has_feedback: bool | None
    """Whether the run has feedback. For traces."""
    facet: dict[str, str] | None
    """A value that a plugin's facet gave the run. For traces."""
    view: str | None
    """A saved view, whose filter the other parameters narrow. For traces."""
    arrived_from: datetime | str | None
    """The earliest time at which the run's last step reached the server, or with a filter on feedback or
    `has_score`, at which that was given. It takes the place of a view's own window. For traces."""
    arrived_to: datetime | str | None
    """The end of that window, exclusive. For traces."""
    sort: str | None
    """As on the signal's own list. For traces and spans."""
    trace_id: str | None
    """The run's id. For spans and logs and scores and feedback."""
    level: models.LogLevel | str | None
    """The least severity. For logs."""
    span_id: str | None
    """The step's id. For logs and scores and feedback."""
    source: models.ScoreSource | str | None
    """Where the score came from. For scores."""
    min_value: float | None
    """The least value, inclusive. For scores."""
    max_value: float | None
    """The greatest value, inclusive. For scores."""
    author_kind: str | None
    """Who gave it, such as `end_user`. For feedback."""
    order: Literal["desc", "asc"] | None
    """The sort's direction."""
    limit: int | None
    """The most rows to export. Without it, all of them."""
    format: Literal["jsonl", "csv", "otlp"] | None
    """JSON Lines of mcpd's own batches, CSV, or JSON Lines of OTLP."""


class ListFeedbackParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    kind: models.FeedbackKind | str | None
    """The kind of feedback."""
    author_kind: str | None
    """Who gave it, such as `end_user`."""
    trace_id: str | None
    """The run's id."""
    span_id: str | None
    """The step's id."""
    from_: datetime | str | None
    """The window's start, inclusive."""
    to: datetime | str | None
    """The window's end, exclusive."""
    order: Literal["desc", "asc"] | None
    """By default one run's feedback comes oldest first, as a thread does, and a project's newest first."""
    limit: int | None
    """The most rows to return. Above 500 it counts as 500."""
    cursor: str | None
    """`page.next_cursor` of the page before."""


class CorrelationInput(TypedDict, total=False):
    environment: str | None
    experiment_id: str | None
    project: str | None
    release: str | None
    request_id: str | None
    resource_id: str | None
    run_id: str | None
    service_name: str | None
    service_version: str | None
    session_id: str | None
    thread_id: str | None
    user_id: str | None


class CreateFeedbackParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    author_id: str | None
    author_kind: str | None
    comment: str | None
    correlation: CorrelationInput | None
    feedback_id: str | None
    kind: Required[models.FeedbackKind | str]
    metadata: Any | None
    span_id: str | None
    timestamp: datetime | str | None
    trace_id: str | None
    value: Required[Any]


class DeleteFeedbackParams(TypedDict, total=False):
    trace_id: str | None
    """The run that it names. Leave it out only if it names none."""
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""


class GetHistogramParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    signal: Literal["traces", "spans", "logs"] | None
    """The list. Its filters mean what they mean on its own route."""
    q: str | None
    """Words that must all be in one step's name, input, output or error, or in one log. There are no
    operators."""
    phrase: str | None
    """Words that must be next to each other and in this order, in one message."""
    from_: datetime | str | None
    """The window's start, inclusive."""
    to: datetime | str | None
    """The window's end, exclusive."""
    tags: Sequence[str] | None
    """Tags that the run must all carry. For traces."""
    status: models.Status | str | None
    """The run's status: `error` if any step failed, and otherwise the root's. For traces and spans."""
    kind: models.SpanKind | str | None
    """The root step's kind. For traces and spans."""
    name: str | None
    """The root step's whole name. For traces and spans."""
    tag: str | None
    """One tag of any step, taken as it is, commas included. For traces."""
    session_id: str | None
    """The session. For traces."""
    thread_id: str | None
    """The thread. For traces."""
    user_id: str | None
    """The user. Send the plain id, even if a pseudonym was stored. For traces."""
    environment: str | None
    """The environment. For traces."""
    model: str | None
    """A model that any step asked for or was answered by, with or without its date suffix. For traces and
    spans."""
    provider: str | None
    """The provider of any step. For traces and spans."""
    entity_kind: models.EntityKind | str | None
    """The entity kind of any step. For traces and spans."""
    entity_name: str | None
    """The agent, tool or workflow of any step. For traces and spans."""
    service_name: str | None
    """The service of any step. For traces."""
    root_service: str | None
    """The service in the run's own row, which `group_by=service_name` goes by. For traces."""
    billed_model: str | None
    """A model under exactly the name by which cost and other figures count its calls. For traces."""
    agent: str | None
    """An agent that worked on the run. For traces."""
    meta_key: str | None
    """A key that has a value in any step's metadata. For traces."""
    service_version: str | None
    """The service's version. For traces."""
    release: str | None
    """The release. For traces."""
    resource_id: str | None
    """The sender's resource id. For traces."""
    run_id: str | None
    """The sender's own id for the run. For traces."""
    request_id: str | None
    """The sender's request id. For traces."""
    experiment_id: str | None
    """The experiment. For traces."""
    scorer_id: str | None
    """A scorer that has scored the run, as with `has_score`. For traces."""
    feedback: Literal["up", "down", "none"] | None
    """The run's thumbs, of which each author's latest counts. `none` is no thumb. For traces."""
    feedback_tag: str | None
    """A tag that was left as feedback. For traces."""
    reviewed: bool | None
    """Whether the run has the tag `reviewed` as feedback, which a review leaves. For traces."""
    mentions: str | None
    """An e-mail address that was masked somewhere in the run, in any letter case. For traces."""
    missing: Sequence[str] | None
    """Filters for which the run has no value at all, such as `user_id` or `meta.tenant`. For traces."""
    meta: dict[str, str] | None
    """A value in any step's metadata. Nested keys join with dots, and numbers and booleans match by their
    text. For traces."""
    min_duration_ms: int | None
    """The least duration. A row without one is left out. For traces and spans."""
    max_duration_ms: int | None
    """The greatest duration. For traces and spans."""
    min_cost: float | None
    """The least cost in USD. A row without a price is left out. For traces and spans."""
    max_cost: float | None
    """The greatest cost in USD. For traces and spans."""
    min_tokens: int | None
    """The least input and output tokens, together. For traces."""
    has_score: str | None
    """A scorer that has scored the run. For traces."""
    score_below: float | None
    """With `has_score`: that scorer gave a value strictly below this. For traces."""
    score_above: float | None
    """With `has_score`: that scorer gave a value strictly above this. For traces."""
    has_feedback: bool | None
    """Whether the run has feedback. For traces."""
    facet: dict[str, str] | None
    """A value that a plugin's facet gave the run. For traces."""
    view: str | None
    """A saved view, whose filter the other parameters narrow. For traces."""
    arrived_from: datetime | str | None
    """The earliest time at which the run's last step reached the server, or with a filter on feedback or
    `has_score`, at which that was given. It takes the place of a view's own window. For traces."""
    arrived_to: datetime | str | None
    """The end of that window, exclusive. For traces."""
    trace_id: str | None
    """The run's id. For spans and logs."""
    level: models.LogLevel | str | None
    """The least severity. For logs."""
    span_id: str | None
    """The step's id. For logs."""
    bucket: timedelta | str | None
    """The width of a series' buckets, such as `5m`."""
    tz: str | None
    """The time zone whose hours and days the buckets follow, such as `Europe/Paris`."""


class ListLogsParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    q: str | None
    """Words that must all be in one step's name, input, output or error, or in one log. There are no
    operators."""
    phrase: str | None
    """Words that must be next to each other and in this order, in one message."""
    level: models.LogLevel | str | None
    """The least severity."""
    trace_id: str | None
    """The run's id."""
    span_id: str | None
    """The step's id."""
    from_: datetime | str | None
    """The window's start, inclusive."""
    to: datetime | str | None
    """The window's end, exclusive."""
    search: str | None
    """Any text, such as a pasted complaint. Rows that say it word for word come first, then those with all
    its words, then the closest. `match.found_by` says which."""
    like: str | None
    """A text to come close to, from two words to a whole e-mail. It forgives typos, endings, changed words
    and text around the quote. The one page has the closest row first."""
    order: Literal["desc", "asc"] | None
    """The sort's direction."""
    cursor: str | None
    """`page.next_cursor` of the page before."""
    include: Sequence[Literal["match"]] | None
    """`match` adds to each row where the words were first said, or `no_match` to an empty list. `like` and
    `search` imply it."""
    limit: int | None
    """The most rows to return. Above 1000 it counts as 1000."""


class QueryMetricsParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    name: Required[str]
    """The metric: one that was sent, or one that is computed from steps."""
    from_: datetime | str | None
    """The window's start, inclusive."""
    to: datetime | str | None
    """The window's end, exclusive."""
    bucket: timedelta | str | None
    """The width of a series' buckets, such as `5m`."""
    tz: str | None
    """The time zone whose hours and days the buckets follow, such as `Europe/Paris`."""
    agg: Literal["mean", "sum", "count", "min", "max", "p50", "p90", "p95", "p99"] | None
    """How the values in a bucket become one."""
    group_by: Sequence[str] | None
    """Label keys, each combination of whose values makes a series."""
    filter: Sequence[str] | None
    """Labels that the points must all have, each as `key:value`."""


class ListPluginsParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""


class TryPluginParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    config: Any | None
    expected: Any | None
    question: str | None
    """That run's question. Without it, the text is the question too."""
    text: str | None
    """A text to redact, or the answer of a run of one step."""
    trace_id: str | None


class ListProjectsParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""


class AdoptPseudonymKeysParams(TypedDict, total=False):
    keys: Required[Sequence[str]]
    """The store's own, then those that it adopted."""


class RedactParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    text: Required[str]


class ScoreTracesParams(TypedDict, total=False):
    project: str | None
    q: str | None
    """Words that must all be in one step's name, input, output or error, or in one log. There are no
    operators."""
    phrase: str | None
    """Words that must be next to each other and in this order, in one message."""
    from_: str | None
    """Without trace_ids: the earliest start, as RFC 3339 or like -1h."""
    to: datetime | str | None
    """The window's end, exclusive."""
    tags: Sequence[str] | None
    """Tags that the run must all carry."""
    status: models.Status | str | None
    """The run's status: `error` if any step failed, and otherwise the root's."""
    kind: models.SpanKind | str | None
    """The root step's kind."""
    name: str | None
    """The root step's whole name."""
    tag: str | None
    """One tag of any step, taken as it is, commas included."""
    session_id: str | None
    """The session."""
    thread_id: str | None
    """The thread."""
    user_id: str | None
    """The user. Send the plain id, even if a pseudonym was stored."""
    environment: str | None
    """The environment."""
    model: str | None
    """A model that any step asked for or was answered by, with or without its date suffix."""
    provider: str | None
    """The provider of any step."""
    entity_kind: models.EntityKind | str | None
    """The entity kind of any step."""
    entity_name: str | None
    """The agent, tool or workflow of any step."""
    service_name: str | None
    """The service of any step."""
    root_service: str | None
    """The service in the run's own row, which `group_by=service_name` goes by."""
    billed_model: str | None
    """A model under exactly the name by which cost and other figures count its calls."""
    agent: str | None
    """An agent that worked on the run."""
    meta_key: str | None
    """A key that has a value in any step's metadata."""
    service_version: str | None
    """The service's version."""
    release: str | None
    """The release."""
    resource_id: str | None
    """The sender's resource id."""
    run_id: str | None
    """The sender's own id for the run."""
    request_id: str | None
    """The sender's request id."""
    experiment_id: str | None
    """The experiment."""
    scorer_id: str | None
    """A scorer that has scored the run, as with `has_score`."""
    feedback: Literal["up", "down", "none"] | None
    """The run's thumbs, of which each author's latest counts. `none` is no thumb."""
    feedback_tag: str | None
    """A tag that was left as feedback."""
    reviewed: bool | None
    """Whether the run has the tag `reviewed` as feedback, which a review leaves."""
    mentions: str | None
    """An e-mail address that was masked somewhere in the run, in any letter case."""
    missing: Sequence[str] | None
    """Filters for which the run has no value at all, such as `user_id` or `meta.tenant`."""
    meta: dict[str, str] | None
    """A value in any step's metadata. Nested keys join with dots, and numbers and booleans match by their
    text."""
    min_duration_ms: int | None
    """The least duration. A row without one is left out."""
    max_duration_ms: int | None
    """The greatest duration."""
    min_cost: float | None
    """The least cost in USD. A row without a price is left out."""
    max_cost: float | None
    """The greatest cost in USD."""
    min_tokens: int | None
    """The least input and output tokens, together."""
    has_score: str | None
    """A scorer that has scored the run."""
    score_below: float | None
    """With `has_score`: that scorer gave a value strictly below this."""
    score_above: float | None
    """With `has_score`: that scorer gave a value strictly above this."""
    has_feedback: bool | None
    """Whether the run has feedback."""
    facet: dict[str, str] | None
    """A value that a plugin's facet gave the run."""
    view: str | None
    """A saved view, whose filter the other parameters narrow."""
    arrived_from: datetime | str | None
    """The earliest time at which the run's last step reached the server, or with a filter on feedback or
    `has_score`, at which that was given. It takes the place of a view's own window."""
    arrived_to: datetime | str | None
    """The end of that window, exclusive."""
    config: Any | None
    dry_run: bool | None
    """Return the scores and store none."""
    expected: dict[str, Any] | None
    """The right answer of some of trace_ids, by id."""
    limit: int | None
    """Without trace_ids: how many runs. The default is 100, and above 500 it counts as 500."""
    scorers: Sequence[str] | None
    """Without any, all that need no config are used."""
    source: models.ScoreSource | str | None
    trace_ids: Sequence[str] | None
    """The runs to score. Without any, the newest are taken."""


class ListScorersParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""


class GetAgreementParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    q: str | None
    """Words that must all be in one step's name, input, output or error, or in one log. There are no
    operators."""
    phrase: str | None
    """Words that must be next to each other and in this order, in one message."""
    from_: datetime | str | None
    """The window's start, inclusive."""
    to: datetime | str | None
    """The window's end, exclusive."""
    tags: Sequence[str] | None
    """Tags that the run must all carry."""
    status: models.Status | str | None
    """The run's status: `error` if any step failed, and otherwise the root's."""
    kind: models.SpanKind | str | None
    """The root step's kind."""
    name: str | None
    """The root step's whole name."""
    tag: str | None
    """One tag of any step, taken as it is, commas included."""
    session_id: str | None
    """The session."""
    thread_id: str | None
    """The thread."""
    user_id: str | None
    """The user. Send the plain id, even if a pseudonym was stored."""
    environment: str | None
    """The environment."""
    model: str | None
    """A model that any step asked for or was answered by, with or without its date suffix."""
    provider: str | None
    """The provider of any step."""
    entity_kind: models.EntityKind | str | None
    """The entity kind of any step."""
    entity_name: str | None
    """The agent, tool or workflow of any step."""
    service_name: str | None
    """The service of any step."""
    root_service: str | None
    """The service in the run's own row, which `group_by=service_name` goes by."""
    billed_model: str | None
    """A model under exactly the name by which cost and other figures count its calls."""
    agent: str | None
    """An agent that worked on the run."""
    meta_key: str | None
    """A key that has a value in any step's metadata."""
    service_version: str | None
    """The service's version."""
    release: str | None
    """The release."""
    resource_id: str | None
    """The sender's resource id."""
    run_id: str | None
    """The sender's own id for the run."""
    request_id: str | None
    """The sender's request id."""
    experiment_id: str | None
    """The experiment."""
    scorer_id: str | None
    """A scorer that has scored the run, as with `has_score`."""
    feedback: Literal["up", "down", "none"] | None
    """The run's thumbs, of which each author's latest counts. `none` is no thumb."""
    feedback_tag: str | None
    """A tag that was left as feedback."""
    reviewed: bool | None
    """Whether the run has the tag `reviewed` as feedback, which a review leaves."""
    mentions: str | None
    """An e-mail address that was masked somewhere in the run, in any letter case."""
    missing: Sequence[str] | None
    """Filters for which the run has no value at all, such as `user_id` or `meta.tenant`."""
    meta: dict[str, str] | None
    """A value in any step's metadata. Nested keys join with dots, and numbers and booleans match by their
    text."""
    min_duration_ms: int | None
    """The least duration. A row without one is left out."""
    max_duration_ms: int | None
    """The greatest duration."""
    min_cost: float | None
    """The least cost in USD. A row without a price is left out."""
    max_cost: float | None
    """The greatest cost in USD."""
    min_tokens: int | None
    """The least input and output tokens, together."""
    has_score: str | None
    """A scorer that has scored the run."""
    score_below: float | None
    """With `has_score`: that scorer gave a value strictly below this."""
    score_above: float | None
    """With `has_score`: that scorer gave a value strictly above this."""
    has_feedback: bool | None
    """Whether the run has feedback."""
    facet: dict[str, str] | None
    """A value that a plugin's facet gave the run."""
    view: str | None
    """A saved view, whose filter the other parameters narrow."""
    arrived_from: datetime | str | None
    """The earliest time at which the run's last step reached the server, or with a filter on feedback or
    `has_score`, at which that was given. It takes the place of a view's own window."""
    arrived_to: datetime | str | None
    """The end of that window, exclusive."""
    limit: int | None
    """How many disagreements to list."""


class ListScoresParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    scorer_id: str | None
    """The scorer."""
    source: models.ScoreSource | str | None
    """Where the score came from."""
    experiment_id: str | None
    """The experiment."""
    min_value: float | None
    """The least value, inclusive."""
    max_value: float | None
    """The greatest value, inclusive."""
    trace_id: str | None
    """The run's id."""
    span_id: str | None
    """The step's id."""
    from_: datetime | str | None
    """The window's start, inclusive."""
    to: datetime | str | None
    """The window's end, exclusive."""
    limit: int | None
    """The most rows to return. Above 500 it counts as 500."""
    cursor: str | None
    """`page.next_cursor` of the page before."""


class CostInput(TypedDict, total=False):
    currency: str | None
    input_cost: float | None
    is_estimated: bool | None
    is_partial: bool | None
    output_cost: float | None
    price_book: str | None
    total_cost: float | None


class CreateScoreParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    correlation: CorrelationInput | None
    cost: CostInput | None
    label: str | None
    max: float | None
    metadata: Any | None
    min: float | None
    reason: str | None
    score_id: str | None
    score_trace_id: str | None
    scorer_id: Required[str]
    scorer_version: str | None
    source: models.ScoreSource | str | None
    span_id: str | None
    timestamp: datetime | str | None
    trace_id: str | None
    value: Required[float]


class DeleteScoreParams(TypedDict, total=False):
    trace_id: str | None
    """The run that it names. Leave it out only if it names none."""
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""


class ListSendersParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""


class ListSessionsParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    q: str | None
    """Words that must all be in one step's name, input, output or error, or in one log. There are no
    operators."""
    phrase: str | None
    """Words that must be next to each other and in this order, in one message."""
    from_: datetime | str | None
    """The window's start, inclusive."""
    to: datetime | str | None
    """The window's end, exclusive."""
    tags: Sequence[str] | None
    """Tags that the run must all carry."""
    status: models.Status | str | None
    """The run's status: `error` if any step failed, and otherwise the root's."""
    kind: models.SpanKind | str | None
    """The root step's kind."""
    name: str | None
    """The root step's whole name."""
    tag: str | None
    """One tag of any step, taken as it is, commas included."""
    session_id: str | None
    """The session."""
    thread_id: str | None
    """The thread."""
    user_id: str | None
    """The user. Send the plain id, even if a pseudonym was stored."""
    environment: str | None
    """The environment."""
    model: str | None
    """A model that any step asked for or was answered by, with or without its date suffix."""
    provider: str | None
    """The provider of any step."""
    entity_kind: models.EntityKind | str | None
    """The entity kind of any step."""
    entity_name: str | None
    """The agent, tool or workflow of any step."""
    service_name: str | None
    """The service of any step."""
    root_service: str | None
    """The service in the run's own row, which `group_by=service_name` goes by."""
    billed_model: str | None
    """A model under exactly the name by which cost and other figures count its calls."""
    agent: str | None
    """An agent that worked on the run."""
    meta_key: str | None
    """A key that has a value in any step's metadata."""
    service_version: str | None
    """The service's version."""
    release: str | None
    """The release."""
    resource_id: str | None
    """The sender's resource id."""
    run_id: str | None
    """The sender's own id for the run."""
    request_id: str | None
    """The sender's request id."""
    experiment_id: str | None
    """The experiment."""
    scorer_id: str | None
    """A scorer that has scored the run, as with `has_score`."""
    feedback: Literal["up", "down", "none"] | None
    """The run's thumbs, of which each author's latest counts. `none` is no thumb."""
    feedback_tag: str | None
    """A tag that was left as feedback."""
    reviewed: bool | None
    """Whether the run has the tag `reviewed` as feedback, which a review leaves."""
    mentions: str | None
    """An e-mail address that was masked somewhere in the run, in any letter case."""
    missing: Sequence[str] | None
    """Filters for which the run has no value at all, such as `user_id` or `meta.tenant`."""
    meta: dict[str, str] | None
    """A value in any step's metadata. Nested keys join with dots, and numbers and booleans match by their
    text."""
    min_duration_ms: int | None
    """The least duration. A row without one is left out."""
    max_duration_ms: int | None
    """The greatest duration."""
    min_cost: float | None
    """The least cost in USD. A row without a price is left out."""
    max_cost: float | None
    """The greatest cost in USD."""
    min_tokens: int | None
    """The least input and output tokens, together."""
    has_score: str | None
    """A scorer that has scored the run."""
    score_below: float | None
    """With `has_score`: that scorer gave a value strictly below this."""
    score_above: float | None
    """With `has_score`: that scorer gave a value strictly above this."""
    has_feedback: bool | None
    """Whether the run has feedback."""
    facet: dict[str, str] | None
    """A value that a plugin's facet gave the run."""
    view: str | None
    """A saved view, whose filter the other parameters narrow."""
    arrived_from: datetime | str | None
    """The earliest time at which the run's last step reached the server, or with a filter on feedback or
    `has_score`, at which that was given. It takes the place of a view's own window."""
    arrived_to: datetime | str | None
    """The end of that window, exclusive."""
    sort: Literal["last_time", "start_time", "run_count", "cost", "score"] | None
    """What to order by. `score` is the lowest of any run. Rows without the value come last in both orders."""
    order: Literal["desc", "asc"] | None
    """The sort's direction."""
    limit: int | None
    """The most rows to return. Above 500 it counts as 500."""
    cursor: str | None
    """`page.next_cursor` of the page before."""


class GetSessionParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    limit: int | None
    """The most rows to return. Above 500 it counts as 500."""
    cursor: str | None
    """`page.next_cursor` of the page before."""


class ListSpansParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    q: str | None
    """Words that must all be in one step's name, input, output or error, or in one log. There are no
    operators."""
    phrase: str | None
    """Words that must be next to each other and in this order, in one message."""
    from_: datetime | str | None
    """The window's start, inclusive."""
    to: datetime | str | None
    """The window's end, exclusive."""
    trace_id: str | None
    """The run's id."""
    status: models.Status | str | None
    """The step's status."""
    kind: models.SpanKind | str | None
    """The step's kind."""
    name: str | None
    """The step's whole name."""
    model: str | None
    """The model that the step asked for or was answered by, with or without its date suffix."""
    provider: str | None
    """The step's provider."""
    entity_kind: models.EntityKind | str | None
    """The step's entity kind."""
    entity_name: str | None
    """The step's agent, tool or workflow."""
    min_duration_ms: int | None
    """The least duration. A row without one is left out."""
    max_duration_ms: int | None
    """The greatest duration."""
    min_cost: float | None
    """The least cost in USD. A row without a price is left out."""
    max_cost: float | None
    """The greatest cost in USD."""
    search: str | None
    """Any text, such as a pasted complaint. Rows that say it word for word come first, then those with all
    its words, then the closest. `match.found_by` says which."""
    like: str | None
    """A text to come close to, from two words to a whole e-mail. It forgives typos, endings, changed words
    and text around the quote. The one page has the closest row first."""
    order: Literal["desc", "asc"] | None
    """The sort's direction."""
    cursor: str | None
    """`page.next_cursor` of the page before."""
    include: Sequence[Literal["match"]] | None
    """`match` adds to each row where the words were first said, or `no_match` to an empty list. `like` and
    `search` imply it."""
    sort: Literal["start_time", "duration", "cost"] | None
    """What to order by. Rows without the value come last in both orders."""
    limit: int | None
    """The most rows to return. Above 500 it counts as 500."""
    payloads: bool | None
    """`false` sends steps as an outline does, without what was said in them."""


class EraseSubjectParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""


class ListTracesParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    q: str | None
    """Words that must all be in one step's name, input, output or error, or in one log. There are no
    operators."""
    phrase: str | None
    """Words that must be next to each other and in this order, in one message."""
    from_: datetime | str | None
    """The window's start, inclusive."""
    to: datetime | str | None
    """The window's end, exclusive."""
    tags: Sequence[str] | None
    """Tags that the run must all carry."""
    status: models.Status | str | None
    """The run's status: `error` if any step failed, and otherwise the root's."""
    kind: models.SpanKind | str | None
    """The root step's kind."""
    name: str | None
    """The root step's whole name."""
    tag: str | None
    """One tag of any step, taken as it is, commas included."""
    session_id: str | None
    """The session."""
    thread_id: str | None
    """The thread."""
    user_id: str | None
    """The user. Send the plain id, even if a pseudonym was stored."""
    environment: str | None
    """The environment."""
    model: str | None
    """A model that any step asked for or was answered by, with or without its date suffix."""
    provider: str | None
    """The provider of any step."""
    entity_kind: models.EntityKind | str | None
    """The entity kind of any step."""
    entity_name: str | None
    """The agent, tool or workflow of any step."""
    service_name: str | None
    """The service of any step."""
    root_service: str | None
    """The service in the run's own row, which `group_by=service_name` goes by."""
    billed_model: str | None
    """A model under exactly the name by which cost and other figures count its calls."""
    agent: str | None
    """An agent that worked on the run."""
    meta_key: str | None
    """A key that has a value in any step's metadata."""
    service_version: str | None
    """The service's version."""
    release: str | None
    """The release."""
    resource_id: str | None
    """The sender's resource id."""
    run_id: str | None
    """The sender's own id for the run."""
    request_id: str | None
    """The sender's request id."""
    experiment_id: str | None
    """The experiment."""
    scorer_id: str | None
    """A scorer that has scored the run, as with `has_score`."""
    feedback: Literal["up", "down", "none"] | None
    """The run's thumbs, of which each author's latest counts. `none` is no thumb."""
    feedback_tag: str | None
    """A tag that was left as feedback."""
    reviewed: bool | None
    """Whether the run has the tag `reviewed` as feedback, which a review leaves."""
    mentions: str | None
    """An e-mail address that was masked somewhere in the run, in any letter case."""
    missing: Sequence[str] | None
    """Filters for which the run has no value at all, such as `user_id` or `meta.tenant`."""
    meta: dict[str, str] | None
    """A value in any step's metadata. Nested keys join with dots, and numbers and booleans match by their
    text."""
    min_duration_ms: int | None
    """The least duration. A row without one is left out."""
    max_duration_ms: int | None
    """The greatest duration."""
    min_cost: float | None
    """The least cost in USD. A row without a price is left out."""
    max_cost: float | None
    """The greatest cost in USD."""
    min_tokens: int | None
    """The least input and output tokens, together."""
    has_score: str | None
    """A scorer that has scored the run."""
    score_below: float | None
    """With `has_score`: that scorer gave a value strictly below this."""
    score_above: float | None
    """With `has_score`: that scorer gave a value strictly above this."""
    has_feedback: bool | None
    """Whether the run has feedback."""
    facet: dict[str, str] | None
    """A value that a plugin's facet gave the run."""
    view: str | None
    """A saved view, whose filter the other parameters narrow."""
    arrived_from: datetime | str | None
    """The earliest time at which the run's last step reached the server, or with a filter on feedback or
    `has_score`, at which that was given. It takes the place of a view's own window."""
    arrived_to: datetime | str | None
    """The end of that window, exclusive."""
    search: str | None
    """Any text, such as a pasted complaint. Rows that say it word for word come first, then those with all
    its words, then the closest. `match.found_by` says which."""
    like: str | None
    """A text to come close to, from two words to a whole e-mail. It forgives typos, endings, changed words
    and text around the quote. The one page has the closest row first."""
    order: Literal["desc", "asc"] | None
    """The sort's direction."""
    cursor: str | None
    """`page.next_cursor` of the page before."""
    include: Sequence[Literal["match"]] | None
    """`match` adds to each row where the words were first said, or `no_match` to an empty list. `like` and
    `search` imply it."""
    sort: Literal["start_time", "duration", "cost", "span_count", "score", "tokens"] | None
    """What to order by. `score` is the run's lowest. Rows without the value come last in both orders."""
    limit: int | None
    """The most rows to return. Above 500 it counts as 500."""
    preview: bool | None
    """Adds `input_preview` and `output_preview` to each run."""


class DeleteTraceParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""


class GetTraceParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    include: Sequence[Literal["logs", "scores", "feedback", "metrics"]] | None
    """What to send with the run, oldest first and at most 5000 of each. `metrics` adds only a warning."""
    q: str | None
    """Words to locate. They filter nothing here."""
    phrase: str | None
    """A phrase to locate."""
    like: str | None
    """A text whose closest passage to locate."""
    search: str | None
    """A text to locate word for word, else by all its words, else by the closest passage."""


class GetTraceOutlineParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    include: Sequence[Literal["logs", "scores", "feedback", "metrics"]] | None
    """What to send with the run, oldest first and at most 5000 of each. `metrics` adds only a warning."""
    q: str | None
    """Words to locate. They filter nothing here."""
    phrase: str | None
    """A phrase to locate."""
    like: str | None
    """A text whose closest passage to locate."""
    search: str | None
    """A text to locate word for word, else by all its words, else by the closest passage."""


class GetSpanParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    q: str | None
    """Words to locate. They filter nothing here."""
    phrase: str | None
    """A phrase to locate."""
    like: str | None
    """A text whose closest passage to locate."""
    search: str | None
    """A text to locate word for word, else by all its words, else by the closest passage."""


class ListViewsParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    counts: bool | None
    """Adds `run_count` to each view."""


class DeleteViewParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""


class GetViewParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""


class AlertInput(TypedDict, total=False):
    above: float | None
    """It fires when the figure is strictly above this."""
    below: float | None
    """It fires when the figure is strictly below this."""
    channel: str | None
    """The name of a channel in the server's config file."""
    measure: str | None
    """runs, error_rate (0 to 1), cost (USD), duration_p95 (milliseconds), or score:ID (that scorer's
    mean)."""
    min_runs: int | None
    """With fewer runs the state is unknown. The default is 20, but 0 for runs and cost."""
    over: str | None
    """The figure covers the runs that arrived this long before now, such as 10m."""


class SaveViewParams(TypedDict, total=False):
    project: str | None
    """The project. Without it: the `X-Mcpd-Project` header, the key's only project, or the server's
    default."""
    alert: AlertInput | None
    filter: Required[str]
    """A query string of the run list's filters, such as phrase=full+refund&environment=production."""
