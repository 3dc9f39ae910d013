"""One line that says what is wrong in a catalogue or an overlay, and where. It never quotes a value."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any, get_args

from pydantic import BaseModel, ValidationError


def describe_fault(
    error: ValidationError, data: Any, model: type[BaseModel], *, more_keys: tuple[str, ...] = ()
) -> str:
    """A validation error as one sentence that says where the fault is.

    `more_keys` are also valid somewhere in `data`, though `model` does not read them.
    """
    faults = error.errors(include_input=False, include_url=False)
    fault = next((fault for fault in faults if fault["type"] == "extra_forbidden"), faults[0])
    place = _place(data, fault["loc"])
    key = str(fault["loc"][-1]) if fault["loc"] else ""
    if fault["type"] == "extra_forbidden":
        known = {*_keys_at(model, fault["loc"][:-1]), *more_keys} - {key}
        nearest = get_close_matches(key.lower(), sorted(known), n=1, cutoff=0.5)
        return f"unknown key {place}" + (f"; did you mean {nearest[0]}?" if nearest else ".")
    if fault["type"] == "missing":
        return f"{place or 'the top level'} lacks the key {key}."
    reason = "Input should be an object" if fault["type"] == "model_type" else fault["msg"]
    return f"{place or 'the top level'}: {reason.removeprefix('Value error, ')}."


def _place(data: Any, steps: tuple[int | str, ...]) -> str:
    """The path, with names in place of list positions, and without pydantic's names for a union's arms."""
    place = ""
    for step in steps:
        if isinstance(data, list) and isinstance(step, int):
            data = data[step]
            name = data.get("name") if isinstance(data, Mapping) else None
            place += f".{name}" if isinstance(name, str) else f"[{step}]"
        elif isinstance(data, Mapping) and step in data:
            data = data[step]
            place += f".{step}"
    return place.removeprefix(".")


def _keys_at(model: type[BaseModel], steps: tuple[int | str, ...]) -> list[str]:
    for step in steps:
        if isinstance(step, str) and step in model.model_fields:
            model = next(_models_in(model.model_fields[step].annotation), model)
    return [field.alias or name for name, field in model.model_fields.items()]


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for inner in get_args(annotation):
        yield from _models_in(inner)
