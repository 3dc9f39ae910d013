"""A turn, with only that part of its message which is a question."""

from typing import Any, cast

from fidara_core import Turn


class _Asking:
    def __init__(self, turn: Turn, question: str) -> None:
        self._turn, self.question = turn, question

    def __getattr__(self, name: str) -> Any:
        return getattr(self._turn, name)


def asking(turn: Turn, question: str) -> Turn:
    return cast(Turn, _Asking(turn, question))
