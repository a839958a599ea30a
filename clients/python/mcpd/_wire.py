"""Turns Python values into queries and bodies, and replies into models."""

import dataclasses
import functools
import json
import types
import typing
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any, Self
from urllib.parse import quote, urlencode


class OpenEnum(StrEnum):
    """An enum that also takes the values that a newer server has added."""

    @classmethod
    def _missing_(cls, value: object) -> Self:
        member = str.__new__(cls, value)
        member._name_, member._value_ = str(value).upper(), str(value)
        return member


def wire_name(name: str) -> str:
    """Drops the underscore that a Python keyword such as `from_` needs."""
    return name.removesuffix("_")


def segment(value: str) -> str:
    if not value:
        raise ValueError("an id is empty")  # and the path would be another route's
    return quote(value, safe="")


def _timestamp(moment: datetime) -> str:
    # A naive time is local, as everywhere in Python.
    return moment.astimezone().isoformat()


def _text(value: object) -> str:
    match value:
        case bool():
            return str(value).lower()
        case datetime():
            return _timestamp(value)
        case timedelta():
            return f"{round(value.total_seconds())}s"
        case Iterable() if not isinstance(value, str):
            return ",".join(map(_text, value))
    return str(value)


def encode_query(params: Mapping[str, object]) -> str:
    pairs: list[tuple[str, object]] = []
    for name, value in params.items():
        if isinstance(value, Mapping):
            pairs += [(f"{name}.{key}", item) for key, item in value.items()]
        else:
            pairs.append((wire_name(name), value))
    return urlencode([(name, _text(value)) for name, value in pairs if value is not None])


def _jsonable(value: object) -> object:
    if isinstance(value, datetime):
        return _timestamp(value)
    raise TypeError(f"{type(value).__name__} is not JSON")


def encode_body(fields: Mapping[str, object]) -> bytes:
    body = {wire_name(name): value for name, value in fields.items()}
    return json.dumps(body, default=_jsonable, allow_nan=False).encode()


@functools.cache
def decoder(hint: Any) -> Callable[[Any], Any]:
    """Returns what turns parsed JSON into a type. Payloads, typed `Any`, are left as they are."""
    origin, args = typing.get_origin(hint), typing.get_args(hint)
    if origin in (types.UnionType, typing.Union):
        present = decoder(args[0])
        return lambda value: None if value is None else present(value)
    if origin is list:
        return lambda items: list(map(decoder(args[0]), items))
    if origin is dict:
        return lambda items: {key: decoder(args[1])(item) for key, item in items.items()}
    if hint is datetime:
        return datetime.fromisoformat
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        fields = {wire_name(name): (name, decoder(field)) for name, field in typing.get_type_hints(hint).items()}
        return lambda item: hint(**{name: decode(item[key]) for key, (name, decode) in fields.items() if key in item})
    if isinstance(hint, type) and issubclass(hint, OpenEnum | float):
        return hint
    return lambda value: value
