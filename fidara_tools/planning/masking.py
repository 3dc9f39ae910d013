"""Keeps the values that came from rows out of prompts, and puts them back with their mark."""

import json
from collections.abc import Callable
from typing import Any

from fidara_core.ir import Plan


class Mask:
    """The placeholders that stand for an earlier plan's row values in a prompt. A model need only copy them."""

    def __init__(self, earlier: Plan | None = None) -> None:
        marked = dict.fromkeys(
            compact(arg.to_json())
            for arg in (earlier.args() if earlier else ())
            if arg.from_rows or arg.label
        )
        self._placeholders = {arg: f"<picked {number}>" for number, arg in enumerate(marked, 1)}
        self._args = {placeholder: json.loads(arg) for arg, placeholder in self._placeholders.items()}

    def hide(self, plan: Plan) -> list[Any]:
        """The plan's steps, as a model may see them."""

        def swap(node: dict[str, Any]) -> Any:
            placeholder = self._placeholders.get(compact(node))
            return {"value": placeholder} if placeholder else None

        return list(_rewrite(plan.to_json()["steps"], swap))

    def restore(self, plan: Plan) -> Plan:
        if not self._args:
            return plan
        return Plan.model_validate(
            _rewrite(plan.to_json(), lambda node: self._args.get(node.get("value", "")))
        )

    def scrub(self, text: str) -> str:
        """A message about a restored plan may quote its values."""
        for placeholder, arg in self._args.items():
            for value in filter(None, (arg.get("label"), str(arg.get("value", "")))):
                for spelling in (repr(value)[1:-1], compact(value)[1:-1], value):
                    text = text.replace(spelling, placeholder)
        return text


def compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _rewrite(value: Any, swap: Callable[[dict[str, Any]], Any]) -> Any:
    if isinstance(value, list):
        return [_rewrite(item, swap) for item in value]
    if isinstance(value, dict):
        return swap(value) or {key: _rewrite(item, swap) for key, item in value.items()}
    return value
