"""Sends calls, and tries again where that is safe."""

import gzip
import json
import os
import random
import time
import uuid
import warnings
from collections.abc import Callable, Iterator, Mapping
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from typing import Any, TypeVar, cast
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from ._wire import decoder, encode_body, encode_query
from .errors import McpdError, TransportError, _refusal

T = TypeVar("T")

# These say that the call was not carried out, so any call may be sent again.
_NOT_CARRIED_OUT = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)
_OUTCOME_UNKNOWN = (HTTPStatus.BAD_GATEWAY, HTTPStatus.GATEWAY_TIMEOUT)
_LONGEST_PAUSE = 30.0


class _NoRedirects(HTTPRedirectHandler):
    """Following one would hand the key to another host, and turn a write into a read."""

    def redirect_request(self, *args: object) -> None:
        return None


class Transport:
    def __init__(
        self,
        endpoint: str | None = None,
        *,
        api_key: str | None = None,
        project: str | None = None,
        timeout: float = 60,
        retries: int = 2,
    ) -> None:
        """Arguments left out come from MCPD_ENDPOINT, MCPD_API_KEY and MCPD_PROJECT.

        `timeout` is how many seconds the server may stay silent.
        """
        self.endpoint = (endpoint or _variable("MCPD_ENDPOINT") or "http://localhost:4317").rstrip("/")
        if urlsplit(self.endpoint).scheme not in ("http", "https"):
            raise ValueError(f"the endpoint {self.endpoint!r} is not an address such as http://localhost:4317")
        self.project = project or _variable("MCPD_PROJECT")
        self.timeout = timeout
        self.retries = retries
        self._api_key = (api_key or _variable("MCPD_API_KEY")).strip()
        self._opener = build_opener(_NoRedirects)

    def _call(
        self,
        reply: type[T],
        method: str,
        path: str,
        params: Mapping[str, object],
        body: Mapping[str, object] | None = None,
        own_id: str | None = None,
    ) -> T:
        """`own_id` names the body's id field. With an id, a record that is sent twice is stored once."""
        if body is not None and own_id:
            body = {**body, own_id: body.get(own_id) or uuid.uuid4().hex}
        request = self._request(method, path, params)
        request.add_header("Accept-Encoding", "gzip")
        if body is not None:
            request.data = encode_body(body)
            request.add_header("Content-Type", "application/json")
        text = self._send(request, _read, repeatable=method == "GET" or own_id is not None)
        try:
            result: T = decoder(cast(Any, reply))(json.loads(text))
        except (ValueError, TypeError) as error:
            raise TransportError(f"the answer from {self.endpoint} is not mcpd's") from error
        return result

    def _walk(self, read: Callable[..., Any], rows: str, params: Mapping[str, object]) -> Iterator[Any]:
        while True:
            reply = read(**params)
            for warning in getattr(reply, "warnings", ()):
                warnings.warn(warning, stacklevel=2)  # rows alone have nowhere to carry it
            yield from getattr(reply, rows)
            if not reply.page.has_more:
                return
            params = {**params, "cursor": reply.page.next_cursor}

    def _stream(self, path: str, params: Mapping[str, object]) -> Iterator[bytes]:
        with self._send(self._request("GET", path, params), lambda response: response, repeatable=True) as response:
            try:
                # read raises on a reply that breaks off, which readline does not.
                while chunk := response.read(1 << 16):
                    yield chunk
            except (OSError, HTTPException) as error:
                raise TransportError(f"the answer from {self.endpoint} broke off") from error

    def _request(self, method: str, path: str, params: Mapping[str, object]) -> Request:
        query = encode_query(params)
        request = Request(self.endpoint + path + (query and "?" + query), method=method)
        if self._api_key:
            request.add_header("Authorization", "Bearer " + self._api_key)
        if self.project:
            request.add_header("X-Mcpd-Project", self.project.encode().decode("latin-1"))  # sent as UTF-8
        return request

    def _send(self, request: Request, take: Callable[[HTTPResponse], T], *, repeatable: bool) -> T:
        attempt = 0
        while True:
            pause = 0.25 * 2**attempt * (1 + random.random())
            failure: McpdError
            try:
                return take(self._opener.open(request, timeout=self.timeout))
            except HTTPError as error:
                failure = _refusal(error.code, _read(error))
                again = error.code in _NOT_CARRIED_OUT or (repeatable and error.code in _OUTCOME_UNKNOWN)
                if (asked := error.headers.get("Retry-After", "")).isdigit():
                    pause = float(asked)
            except (OSError, HTTPException) as error:
                failure, again = TransportError(f"no answer from mcpd at {self.endpoint}: {error}"), repeatable
                failure.__cause__ = error
            if not again or attempt >= self.retries:
                raise failure
            attempt += 1
            time.sleep(min(pause, _LONGEST_PAUSE))


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def _read(response: HTTPResponse | HTTPError) -> bytes:
    with response:
        body = response.read()
    return gzip.decompress(body) if response.headers.get("Content-Encoding") == "gzip" else body
