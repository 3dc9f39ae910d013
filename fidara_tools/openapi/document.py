"""An OpenAPI 3 or Swagger 2 document, as one kind of operation and one kind of schema."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import unquote, urlsplit

from fidara_core import StartupError
from fidara_core.text import YamlError, parse_yaml

Json = Mapping[str, Any]
DEEPEST = 20


class Unreadable(Exception):
    """A part of the document that gives no table. The text says why."""


@dataclass(frozen=True)
class Schema:
    """`name` is that of the component it refers to. `facts` has its references and compositions worked in."""

    name: str = ""
    facts: Json = field(default_factory=dict)

    @property
    def type(self) -> str:
        stated = self.facts.get("type")
        kinds = [
            kind for kind in (stated if isinstance(stated, list) else [stated]) if kind not in (None, "null")
        ]
        if kinds:
            return str(kinds[0]) if len(kinds) == 1 else "number" if "string" not in kinds else "string"
        if self.options:
            return {bool: "boolean", int: "integer"}.get(type(self.options[0]), "string")
        return "object" if "properties" in self.facts else "array" if "items" in self.facts else ""

    @property
    def options(self) -> tuple[Any, ...]:
        listed = self.facts.get("enum", [self.facts.get("const")])
        plain = [value for value in sequence(listed) if isinstance(value, str | int) and value != ""]
        return tuple(dict.fromkeys(plain))

    def text(self, key: str) -> str:
        return " ".join(str(self.facts.get(key) or "").split())

    def whole(self, key: str) -> int | None:
        value = self.facts.get(key)
        return int(value) if isinstance(value, int | float) and abs(value) < 2**63 else None


@dataclass(frozen=True)
class Parameter:
    """The schema holds the parameter's description too."""

    name: str
    place: str
    required: bool
    schema: Schema


@dataclass(frozen=True)
class Operation:
    path: str
    summary: str
    parameters: tuple[Parameter, ...]
    reply: Schema


class Document:
    """A reference to anything outside the document is never followed."""

    def __init__(self, raw: bytes) -> None:
        try:
            try:
                data = json.loads(raw)
            except ValueError:
                data = parse_yaml(raw, strict=False)
        except (YamlError, RecursionError):
            raise StartupError("The OpenAPI document is neither JSON nor YAML.") from None
        self.root = mapping(data)
        if not ({"openapi", "swagger"} & self.root.keys() and mapping(self.root.get("paths"))):
            raise StartupError("The OpenAPI document has no version or no paths.")
        self._schemas: dict[int, Schema] = {}

    @property
    def base_path(self) -> str:
        """Only ever a hint for the operator: requests go where the settings say."""
        server = mapping(next(iter(sequence(self.root.get("servers"))), None))
        return re.sub(r"^\w*:?//[^/]*", "", str(self.root.get("basePath") or server.get("url") or "")).rstrip(
            "/"
        )

    def gets(self) -> Iterator[tuple[str, Json]]:
        for path, item in self.root["paths"].items():
            if str(path).startswith("/") and {"get", "$ref"} & mapping(item).keys():
                yield path, item

    def argument_after(self, path: str) -> str:
        """The parameter of the path that gives one record of this list, if there is such a path."""
        one = re.compile(re.escape(re.sub(r"(\.json|/)$", "", path)) + r"/\{([^}]+)\}(\.json|/)?")
        return next((found[1] for other in self.root["paths"] if (found := one.fullmatch(str(other)))), "")

    def operation(self, path: str, item: Json) -> Operation:
        """Raises `Unreadable`."""
        item = self.resolved(item)
        get = mapping(item.get("get"))
        given = map(self.resolved, (*sequence(item.get("parameters")), *sequence(get.get("parameters"))))
        parameters = {(each.place, each.name): each for one in given for each in self._exploded(one)}
        replies = mapping(get.get("responses"))
        reply = self.resolved(
            next((replies[s] for s in ("200", "206", "2XX", "default") if s in replies), {})
        )
        bodies = [
            body for kind, body in mapping(reply.get("content")).items() if re.search(r"json|\*", str(kind))
        ]
        schema = self.schema(mapping(bodies[0] if bodies else reply).get("schema"))
        summary = " ".join(str(get.get("summary") or get.get("description") or "").split())
        return Operation(path, summary, tuple(parameters.values()), schema)

    def _exploded(self, given: Json) -> list[Parameter]:
        """An object in the query is sent as its fields: `limit=5`, or `page[limit]=5` in the deepObject style."""
        whole, deep = self._parameter(given), given.get("style") == "deepObject"
        fields = self.properties(whole.schema)
        if whole.place != "query" or not fields or not (deep or given.get("explode", True)):
            return [whole]
        needed = sequence(whole.schema.facts.get("required")) if whole.required else []
        return [
            Parameter(f"{whole.name}[{name}]" if deep else name, "query", name in needed, schema)
            for name, schema in fields.items()
        ]

    def _parameter(self, given: Json) -> Parameter:
        schema = self.schema(given.get("schema", given))
        described = {"description": given["description"]} if "description" in given else {}
        schema = replace(schema, facts={**schema.facts, **described})
        return Parameter(str(given.get("name")), str(given.get("in")), given.get("required") is True, schema)

    def resolved(self, node: Any) -> Json:
        for _ in range(DEEPEST):
            if not isinstance(ref := mapping(node).get("$ref"), str):
                return mapping(node)
            node = self._target(ref)
        raise Unreadable("its references lead round in a circle")

    def _target(self, ref: str) -> Any:
        if not ref.startswith("#/"):
            raise Unreadable(
                f"it refers to another document, {urlsplit(ref).path[-60:]}, which is never fetched"
            )
        node: Any = self.root
        for part in unquote(ref[2:]).split("/"):
            step = part.replace("~1", "/").replace("~0", "~")
            node = (
                {str(n): item for n, item in enumerate(node)} if isinstance(node, list) else mapping(node)
            ).get(step)
        if node is None:
            raise Unreadable(f"it refers to {ref}, which is missing")
        return node

    def schema(self, node: Any, depth: int = 0) -> Schema:
        """Raises `Unreadable`."""
        if depth > DEEPEST:
            raise Unreadable("its schemas lead round in a circle")
        if not (node := mapping(node)):
            return Schema()
        if id(node) not in self._schemas:
            self._schemas[id(node)] = self._composed(node, depth)
        return self._schemas[id(node)]

    def _composed(self, node: Json, depth: int) -> Schema:
        parts = [self.schema(part, depth + 1) for part in sequence(node.get("allOf"))]
        if isinstance(ref := node.get("$ref"), str):
            parts.append(Schema(ref.rpartition("/")[2], self.schema(self._target(ref), depth + 1).facts))
        if choices := [*sequence(node.get("oneOf")), *sequence(node.get("anyOf"))]:
            parts.append(_either([self.schema(choice, depth + 1) for choice in choices]))
        names = [part.name for part in parts if part.name]
        return Schema(
            names[0] if len(names) == 1 and "properties" not in node else "",
            _merged([*parts, Schema("", node)]),
        )

    def properties(self, schema: Schema) -> dict[str, Schema]:
        """Those that a reply can hold, and that can be read."""
        found = {}
        for name, node in mapping(schema.facts.get("properties")).items():
            try:
                found[str(name)] = self.schema(node)
            except Unreadable:
                continue
        return {name: each for name, each in found.items() if not each.facts.get("writeOnly")}

    def items(self, schema: Schema) -> Schema:
        return self.schema(schema.facts.get("items"))


def mapping(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def sequence(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _merged(parts: list[Schema]) -> Json:
    facts = {key: value for part in parts for key, value in part.facts.items()}
    if "properties" in facts:
        facts["properties"] = {
            k: v for part in parts for k, v in mapping(part.facts.get("properties")).items()
        }
    return facts


def _either(choices: list[Schema]) -> Schema:
    """One schema that holds whatever any of the choices can."""
    real = [choice for choice in choices if choice.type]
    kinds = {choice.type for choice in real}
    if len(real) == 1:
        return real[0]
    if kinds == {"object"}:
        return Schema("", _merged(real))
    if kinds == {"number", "string"}:
        return Schema("", {"type": "string", "format": "decimal"})
    if len(kinds) != 1:
        return Schema("", {"type": "number" if kinds == {"integer", "number"} else "string"} if kinds else {})
    shared = {
        key: value for key, value in real[0].facts.items() if all(c.facts.get(key) == value for c in real)
    }
    options = [option for choice in real for option in choice.options] * all(
        choice.options for choice in real
    )
    return Schema("", {**shared, "type": kinds.pop(), "enum": options})
