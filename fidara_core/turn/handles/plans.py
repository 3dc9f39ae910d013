"""The `plans` handle."""

import re
from collections.abc import Sequence

from fidara_core.api.data import Data
from fidara_core.api.turn import Earlier
from fidara_core.errors import PlanError
from fidara_core.ir.plan import Plan
from fidara_core.store import plans
from fidara_core.turn.privacy.sharing import may_cache
from fidara_core.turn.state import TurnState
from fidara_core.turn.timeout import pauses_timeout


class KeptPlans:
    """The verified or cached plan of one turn's question."""

    def __init__(self, state: TurnState, data: Data) -> None:
        self._state, self._data = state, data
        self._store, self._user = state.session.services.store, state.session.user
        self._key = plans.cache_key(state.question.text, self._user, data.catalogue.fingerprint)

    @pauses_timeout
    async def find(self) -> Plan | None:
        if self._state.question.earlier:
            return None
        verified, cached = await plans.kept(self._store, self._user, self._state.question.text, self._key)
        if plan := self._if_valid(verified):
            return plan
        if self._state.unresolved:
            return None  # Those words opened a chat when they were cached. Here they may mean something else.
        if plan := self._if_valid(cached):
            self._state.effects.cache_key = self._key
        return plan

    @pauses_timeout
    async def keep(self, plan: Plan, shape: tuple[str, Plan] | None = None) -> None:
        state = self._state
        question, saw_files = state.question, state.tables and state.tables.ever_had_files
        if may_cache(question, plan) and not saw_files and not _assumes_a_year(plan, question.text):
            size = state.session.services.settings.plan_cache_size
            keyed = shape and (self._shape_key(shape[0]), shape[1])
            await plans.cache(self._store, self._user, self._key, plan, size, keyed)
            state.effects.cache_key = self._key

    @pauses_timeout
    async def find_shape(self, wordings: Sequence[str]) -> tuple[str, Plan] | None:
        if self._state.question.earlier or not wordings:
            return None
        by_key = {self._shape_key(wording): wording for wording in wordings}
        found = await plans.cached(self._store, self._user, list(by_key))
        self._state.effects.cache_key = key = min(found, key=list(by_key).index, default=None)
        return (by_key[key], found[key]) if key else None

    @pauses_timeout
    async def approved(self) -> Sequence[Earlier]:
        found = await plans.approved(self._store, self._user)
        return [Earlier(question, "", plan) for question, plan in found if not plan.holds_row_values]

    def _shape_key(self, wording: str) -> str:
        return plans.cache_key(wording, self._user, f"shape {self._data.catalogue.fingerprint}")

    def _if_valid(self, plan: Plan | None) -> Plan | None:
        try:
            return plan if plan and self._data.check(plan) else None
        except PlanError:
            return None


def _assumes_a_year(plan: Plan, question: str) -> bool:
    """A date that the question does not state was worked out from today, and would go stale in the cache."""
    text = plan.model_dump_json(exclude_defaults=True)
    years = {dated or named for dated, named in re.findall(r'"(\d{4})-\d\d-\d\d|"year":(\d+)', text)}
    years |= {str(arg.value) for arg in plan.args() if re.fullmatch(r"20\d\d", str(arg.value))}
    return any(year not in question for year in years)
