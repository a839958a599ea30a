"""What a call can raise. Each status that the server refuses with has a class."""

import json
from http import HTTPStatus
from http.client import responses


class McpdError(Exception):
    """The base of every error of this package."""


class TransportError(McpdError):
    """No whole answer came, or what came was not mcpd's."""


class ApiError(McpdError):
    """The server refused the call."""

    status: int
    code: str | None
    """A word such as `bad_parameter`. A refusal by a proxy has none."""
    field: str | None
    """The parameter or field at fault."""
    capability: str | None
    """The key of `get_capabilities()` that is false."""
    plugin: str | None
    """The plugin that the call named."""


class BadRequestError(ApiError):
    """A parameter, a cursor or the body is wrong. See `field`."""


class UnauthorizedError(ApiError):
    """The key is missing or unknown."""


class ForbiddenError(ApiError):
    """The key lacks the scope or the project."""


class NotFoundError(ApiError):
    """There is no such run, step or plugin."""


class TooLargeError(ApiError):
    """The call or its answer is over a limit."""


class CapabilityError(ApiError):
    """This deployment lacks the ability. See `capability`."""


class UnavailableError(ApiError):
    """The server is busy, or something that it needs is down."""


_CLASSES: dict[int, type[ApiError]] = {
    HTTPStatus.BAD_REQUEST: BadRequestError,
    HTTPStatus.UNAUTHORIZED: UnauthorizedError,
    HTTPStatus.FORBIDDEN: ForbiddenError,
    HTTPStatus.NOT_FOUND: NotFoundError,
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: TooLargeError,
    HTTPStatus.NOT_IMPLEMENTED: CapabilityError,
    HTTPStatus.SERVICE_UNAVAILABLE: UnavailableError,
}


def _refusal(status: int, body: bytes) -> ApiError:
    try:
        problem = dict(json.loads(body))
    except (ValueError, TypeError):
        problem = {}
    error = _CLASSES.get(status, ApiError)(f"{problem.get('message') or responses.get(status)} (HTTP {status})")
    error.status, error.code = status, problem.get("error")
    error.field, error.capability, error.plugin = problem.get("field"), problem.get("capability"), problem.get("plugin")
    return error
