"""YAML, read as its author meant it: keys are text, and so are the country NO, the account 0100 and dates.

Values are built straight from the parser's events. That is several times as fast as `yaml.load`, which
matters for an OpenAPI document of some megabytes.
"""

import re
from pathlib import Path
from typing import Any

import yaml

from fidara_core.errors import StartupError

_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_WHOLE = re.compile(r"[-+]?(0|[1-9][0-9]*)")
_FRACTION = re.compile(r"[-+]?([0-9]+\.[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_TYPED_TAGS = {f"tag:yaml.org,2002:{kind}" for kind in ("int", "float", "bool", "null")}
_KNOWN_TAGS = {None, "!", *_TYPED_TAGS, *(f"tag:yaml.org,2002:{kind}" for kind in ("str", "seq", "map"))}


class YamlError(ValueError):
    """An error in YAML text. `line` counts from 1, and is None where no line is to blame."""

    def __init__(self, problem: str, line: int | None = None) -> None:
        super().__init__(problem)
        self.line = line


def read_yaml(path: Path, *, as_text: bool = False) -> Any:
    """A file's value. An empty file is an empty mapping. Raises `StartupError`, naming the file and the line."""
    try:
        data = parse_yaml(path.read_bytes(), as_text=as_text)
    except OSError as error:
        raise StartupError(f"{path}: cannot be read: {error.strerror}.") from None
    except YamlError as error:
        raise StartupError(f"{path}{f', line {error.line}' if error.line else ''}: {error}.") from None
    return {} if data is None else data


def parse_yaml(raw: bytes, *, as_text: bool = False, strict: bool = True) -> Any:
    """The value of some YAML text.

    With `as_text`, numbers, `true` and `null` stay text too. Raises `YamlError`.

    A key given twice is nearly always a slip that loses the first value, so it is refused, as are unknown
    tags and a second document. `strict=False` lets them pass, for a document that the user cannot mend.
    """
    try:
        return _Builder(raw, as_text, strict).document()
    except yaml.MarkedYAMLError as error:
        # The parser does not say which character it found, and these are all that it can be.
        problem = str(error.problem).replace("found character that", "found a tab, @, ` or %, which")
        raise YamlError(problem, error.problem_mark.line + 1 if error.problem_mark else None) from None
    except YamlError:
        raise
    except (yaml.YAMLError, ValueError, RecursionError):
        raise YamlError("is not YAML text in UTF-8 or UTF-16") from None


class _Builder:
    """A reader of the parser's events that makes dicts, lists and scalars of them."""

    def __init__(self, raw: bytes, as_text: bool, strict: bool) -> None:
        self._events = yaml.parse(raw, yaml.CSafeLoader)
        self._anchors: dict[str | None, Any] = {}
        self._as_text, self._strict = as_text, strict

    def document(self) -> Any:
        roots = (event for event in self._events if isinstance(event, yaml.NodeEvent))
        value = next(map(self._value, roots), None)
        if self._strict and (second := next(roots, None)):
            raise _fault("a second document starts here", second)
        return value

    def _value(self, event: Any, *, is_key: bool = False) -> Any:
        made: Any
        if isinstance(event, yaml.AliasEvent):
            if self._strict and event.anchor not in self._anchors:
                raise _fault(f"*{event.anchor} is recursive, or has no &{event.anchor} before it", event)
            return self._anchors.get(event.anchor)
        if self._strict and event.tag not in _KNOWN_TAGS:
            raise _fault(f"the tag {event.tag} is not known. Text that starts with ! needs quotes", event)
        if isinstance(event, yaml.ScalarEvent):
            is_typed = (event.implicit[0] or event.tag in _TYPED_TAGS) and not (is_key or self._as_text)
            made = _scalar(event.value) if is_typed else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            made = []
            while not isinstance(item := next(self._events), yaml.SequenceEndEvent):
                made.append(self._value(item))
        else:
            made = self._mapping(event)
        self._anchors[event.anchor] = made
        return made

    def _mapping(self, start: Any) -> dict[str, Any]:
        made: dict[str, Any] = {}
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            key = self._value(event, is_key=True)
            if not isinstance(key, str):
                raise _fault("a key must be text. Text that starts with { or [ needs quotes", event)
            if self._strict and key in made:
                raise _fault(f"{key} is given twice", event)
            made[key] = self._value(next(self._events))
        merged = made.pop("<<", [])
        for more in merged if isinstance(merged, list) else [merged]:
            if isinstance(more, dict):
                made = more | made
            elif self._strict:
                raise _fault("<< takes a mapping or a list of mappings", start)
        return made


def _scalar(text: str) -> Any:
    if _WHOLE.fullmatch(text):
        return int(text)
    return float(text) if _FRACTION.fullmatch(text) else _WORDS.get(text.lower(), text)


def _fault(problem: str, event: Any) -> YamlError:
    return YamlError(problem, event.start_mark.line + 1)
