"""Finds the JSON object in what a model wrote."""

import json
import re
from collections.abc import Iterator
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from fidara_core.errors import BadReply
from fidara_core.text.surrogates import without_half_pairs

Shape = TypeVar("Shape", bound=BaseModel)

# Some templates open the tag themselves, so a reply may hold only its end.
_THOUGHT_END = re.compile(r"</(?:think|thinking|thought|reasoning)>|\[/THINK\]", re.IGNORECASE)
_THOUGHT_START = re.compile(r"\s*(?:<(?:think|thinking|thought|reasoning)>|\[THINK\])", re.IGNORECASE)
_OBJECT_START = re.compile(r'\{\s*["}]')
_DECODER = json.JSONDecoder(strict=False)
FAULTS_SHOWN = 5


def without_thoughts(text: str) -> str:
    if text.lstrip().startswith("{") and text.rstrip().endswith("}") and _is_json(text):
        return text  # a tag here is inside a string
    answer = _THOUGHT_END.split(text)[-1]
    return "" if _THOUGHT_START.match(answer) else answer.strip()


def read_reply(text: str, shape: type[Shape]) -> Shape:
    """The last object of the reply, whatever prose or fences surround it: an earlier one is a draft."""
    mended = without_half_pairs(text.encode(errors="surrogatepass")).decode()
    objects = list(_objects(without_thoughts(mended)))
    if not objects:
        raise BadReply("The reply held no JSON object.")
    try:
        return shape.model_validate(objects[-1])
    except ValidationError as error:
        faults = [
            f"{'.'.join(map(str, fault['loc'])) or 'reply'}: {fault['msg']}"
            for fault in error.errors()[:FAULTS_SHOWN]
        ]
        raise BadReply(f"The reply was not in the shape asked for. {'; '.join(faults)}") from None


def _objects(text: str) -> Iterator[Any]:
    position = 0
    while start := _OBJECT_START.search(text, position):
        try:
            value, position = _DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            # Looking further would find a piece of the broken object, and take it for the whole.
            raise BadReply(f"The reply was not valid JSON: {error}") from None
        yield value


def _is_json(text: str) -> bool:
    try:
        _DECODER.decode(text)
    except (ValueError, RecursionError):
        return False
    return True
