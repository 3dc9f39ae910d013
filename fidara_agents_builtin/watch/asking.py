"""A turn, with only that part of its message which is a question."""

from typing import Any, cast

from fidara_core import Plans, Turn
from fidara_core.ir import Plan


class _Uncached:
    """Plans are cached under the whole message, which the plan for a part of it does not answer."""

    def __init__(self, plans: Plans) -> None:
        self.find_shape, self.approved = plans.find_shape, plans.approved

    async def find(self) -> None:
        return None

    async def keep(self, plan: Plan, shape: tuple[str, Plan] | None = None) -> None:
        return None


class _Asking:
    def __init__(self, turn: Turn, question: str) -> None:
        self._turn, self.question, self.plans = turn, question, _Uncached(turn.plans)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._turn, name)


def asking(turn: Turn, question: str) -> Turn:
    return cast(Turn, _Asking(turn, question))
