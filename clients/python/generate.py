"""Writes mcpd/models.py, params.py and _operations.py from api/openapi.json. With --check, only compares."""

import json
import keyword
import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]

HERE = Path(__file__).parent
DOCUMENT: Json = json.loads((HERE / "../../api/openapi.json").read_text(encoding="utf-8"))
SCHEMAS: dict[str, Json] = DOCUMENT["components"]["schemas"]
JSON = "application/json"
SCALARS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "object": "dict[str, Any]"}

HEADER = '''"""{}

Generated from api/openapi.json by generate.py. DO NOT EDIT.
"""

'''


def identifier(name: str) -> str:
    return name + "_" if keyword.iskeyword(name) else name


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()


def docstring(text: str | None, indent: int) -> list[str]:
    if not text:
        return []
    text = text.replace("\\", "\\\\").replace('"""', "'''").removesuffix(".")
    return textwrap.wrap(f'"""{text}."""', 110, initial_indent=" " * indent, subsequent_indent=" " * indent)


class Module:
    """The classes that one direction needs, each written once."""

    def __init__(self) -> None:
        self.classes: dict[str, list[str]] = {}

    def hint(self, schema: Json) -> str:
        if "$ref" in schema:
            name: str = schema["$ref"].rpartition("/")[2]
            return "Any" if name == "Payload" else self.named(name, SCHEMAS[name])
        if schema["type"] == "array":
            return self.sequence(self.hint(schema["items"]))
        if "additionalProperties" in schema:
            return f"dict[str, {self.hint(schema['additionalProperties'])}]"
        return self.scalar(schema)

    def named(self, name: str, schema: Json) -> str:
        raise NotImplementedError

    def sequence(self, item: str) -> str:
        return f"list[{item}]"

    def scalar(self, schema: Json) -> str:
        return "datetime" if schema.get("format") == "date-time" else SCALARS[schema["type"]]

    def source(self) -> str:
        return "".join("\n\n" + "\n".join(lines) + "\n" for lines in self.classes.values())


class Models(Module):
    """Replies: dataclasses and enums."""

    def named(self, name: str, schema: Json) -> str:
        if name not in self.classes:
            self.classes[name] = []  # a type may refer to itself
            self.classes[name] = list(self.enum(name, schema) if "enum" in schema else self.dataclass(name, schema))
        return name

    def enum(self, name: str, schema: Json) -> Iterator[str]:
        yield f"class {name}(OpenEnum):"
        yield from (f'    {value.upper()} = "{value}"' for value in schema["enum"])

    def dataclass(self, name: str, schema: Json) -> Iterator[str]:
        yield from ("@dataclass(frozen=True, kw_only=True)", f"class {name}:")
        for field, shape in schema["properties"].items():
            hint = self.hint(shape)
            if field in schema.get("required", ()):
                hint += " | None" if shape.get("nullable") else ""
            elif hint.startswith(("list[", "dict[")):
                hint += f" = _field(default_factory={hint[:4]})"
            else:
                hint += " = None" if hint == "Any" else " | None = None"
            yield f"    {identifier(field)}: {hint}"
            yield from docstring(shape.get("description"), 4)


class Params(Module):
    """Queries and bodies: the keyword arguments of each method."""

    def named(self, name: str, schema: Json) -> str:
        if "enum" in schema:
            return f"models.{MODELS.named(name, schema)} | str"
        self.typed_dict(name, schema["properties"], schema.get("required", []))
        return name

    def sequence(self, item: str) -> str:
        return f"Sequence[{item}]"

    def scalar(self, schema: Json) -> str:
        if "enum" in schema:
            return f"Literal[{', '.join(map(json.dumps, schema['enum']))}]"
        if schema.get("format") in ("date-time", "moment"):
            return "datetime | str"
        if schema.get("format") == "duration":
            return "timedelta | str"
        return SCALARS[schema["type"]]

    def typed_dict(self, name: str, fields: dict[str, Json], required: list[str]) -> None:
        lines = [f"class {name}(TypedDict, total=False):"]
        for field, shape in fields.items():
            hint = self.hint(shape)
            lines.append(
                f"    {identifier(field)}: " + (f"Required[{hint}]" if field in required else f"{hint} | None")
            )
            lines += docstring(shape.get("description"), 4)
        self.classes[name] = lines


MODELS, PARAMS = Models(), Params()


def methods(verb: str, path: str, operation: Json) -> Iterator[str]:
    name = snake_case(operation["operationId"])
    arguments = [p["name"] for p in operation.get("parameters", []) if p["in"] == "path"]
    query = [p for p in operation.get("parameters", []) if p["in"] == "query"]
    fields = {p["name"]: {**p["schema"], "description": p["description"]} for p in query}
    required = [p["name"] for p in query if p.get("required")]
    target = ("f" if arguments else "") + json.dumps(re.sub(r"{(\w+)}", r"{segment(\1)}", path))
    sent = "params" if query else "{}"

    if "requestBody" in operation:
        body = SCHEMAS[operation["requestBody"]["content"][JSON]["schema"]["$ref"].rpartition("/")[2]]
        # The caller gives the query's and the body's fields together.
        sent = "{" + ", ".join(f'"{key}": params.pop("{identifier(key)}", None)' for key in fields) + "}, params"
        fields, required = fields | body["properties"], required + body.get("required", [])
        if (own_id := name.partition("_")[2] + "_id") in fields:
            sent += f', "{own_id}"'

    signature = ["self", *(f"{argument}: str" for argument in arguments)]
    if fields:
        class_name = name.title().replace("_", "") + "Params"
        PARAMS.typed_dict(class_name, fields, required)
        signature.append(f"**params: Unpack[p.{class_name}]")

    def method(name: str, result: str, summary: str, statement: str) -> list[str]:
        return [
            "",
            f"    def {name}({', '.join(signature)}) -> {result}:",
            *docstring(summary, 8),
            f"        {statement}",
        ]

    content = operation["responses"]["200"]["content"]
    if JSON not in content:
        yield from method(name, "Iterator[bytes]", operation["summary"], f"return self._stream({target}, {sent})")
        return

    def qualified(schema: Json) -> str:
        return re.sub(r"\b(?!Any)(?=[A-Z])", "m.", MODELS.hint(schema))

    reply = content[JSON]["schema"]
    call = f'return self._call({qualified(reply)}, "{verb.upper()}", {target}, {sent})'
    yield from method(name, qualified(reply), operation["summary"], call)

    page = SCHEMAS.get(MODELS.hint(reply), {})
    if name.startswith("list_") and "cursor" in fields and "page" in page.get("properties", ()):
        rows = next(key for key in page["required"] if page["properties"][key].get("type") == "array")
        read = f"lambda **page: self.{name}({', '.join(arguments)}, **page)" if arguments else f"self.{name}"
        yield from method(
            name.replace("list_", "iter_"),
            f"Iterator[{qualified(page['properties'][rows]['items'])}]",
            f"Every row of `{name}`, page after page. `limit` is the size of a page.",
            f'return self._walk({read}, "{rows}", params)',
        )


def is_covered(path: str, operation: Json) -> bool:
    """Sending traces is left to OpenTelemetry, and watching the server to its operator."""
    return path.startswith("/v1/api/") and "200" in operation["responses"]


def sources() -> dict[str, str]:
    lines = [
        line
        for path, verbs in DOCUMENT["paths"].items()
        for verb, operation in verbs.items()
        if is_covered(path, operation)
        for line in methods(verb, path, operation)
    ]
    return {
        "_operations.py": HEADER.format("One method for each operation of the API.")
        + "from collections.abc import Iterator\nfrom typing import Unpack\n\n"
        + "from . import models as m\nfrom . import params as p\n"
        + "from ._transport import Transport\nfrom ._wire import segment\n\n\nclass Operations(Transport):"
        + "\n".join(lines)
        + "\n",
        "params.py": HEADER.format("The keyword arguments of each method. None is the same as leaving one out.")
        + "from __future__ import annotations\n\nfrom collections.abc import Sequence\n"
        + "from datetime import datetime, timedelta\n"
        + "from typing import Any, Literal, Required, TypedDict\n\nfrom . import models\n"
        + PARAMS.source(),
        "models.py": HEADER.format("What the methods return. A list or a map that the server left out is empty.")
        + "from __future__ import annotations\n\nfrom dataclasses import dataclass\n"
        + "from dataclasses import field as _field\nfrom datetime import datetime\nfrom typing import Any\n\n"
        + "from ._wire import OpenEnum\n"
        + MODELS.source(),
    }


def main() -> None:
    for name, source in sources().items():
        file = HERE / "mcpd" / name
        if "--check" not in sys.argv:
            file.write_text(source, encoding="utf-8")
        elif file.read_text(encoding="utf-8") != source:
            sys.exit(f"{file} is behind api/openapi.json: run `go generate ./clients/python`")


if __name__ == "__main__":
    main()
