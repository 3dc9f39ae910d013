"""YAML as OpenAPI means it: keys are text, and so are NO, on and 2024-01-01.

Values are built straight from the parser's events, which is several times as fast as `yaml.load`.
"""

import re
from typing import Any

import yaml

_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_WHOLE = re.compile(r"-?(0|[1-9][0-9]*)")
_FRACTION = re.compile(r"-?[0-9]+\.[0-9]+([eE][-+]?[0-9]+)?")


def parse_yaml(raw: bytes) -> Any:
    """Raises `yaml.YAMLError` or `RecursionError`."""
    events = yaml.parse(raw, yaml.CSafeLoader)
    anchors: dict[str | None, Any] = {}

    def value(event: Any) -> Any:
        made: Any
        if isinstance(event, yaml.ScalarEvent):
            made = _scalar(event.value) if event.implicit[0] else event.value
        elif isinstance(event, yaml.AliasEvent):
            return anchors.get(event.anchor)
        elif isinstance(event, yaml.SequenceStartEvent):
            made = []
            while not isinstance(item := next(events), yaml.SequenceEndEvent):
                made.append(value(item))
        else:
            made = {}
            while not isinstance(key := next(events), yaml.MappingEndEvent):
                if not isinstance(key, yaml.ScalarEvent):
                    raise yaml.YAMLError
                made[key.value] = value(next(events))
            merged = made.pop("<<", [])
            for more in merged if isinstance(merged, list) else [merged]:
                made = (more if isinstance(more, dict) else {}) | made
        anchors[event.anchor] = made
        return made

    return next((value(event) for event in events if isinstance(event, yaml.NodeEvent)), None)


def _scalar(text: str) -> Any:
    if _WHOLE.fullmatch(text):
        return int(text)
    return float(text) if _FRACTION.fullmatch(text) else _WORDS.get(text.lower(), text)
