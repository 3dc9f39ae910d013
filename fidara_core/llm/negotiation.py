"""One call's attempts: what to change after a refusal or a cut reply, and when to give up."""

import logging
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from fidara_core.errors import BadReply
from fidara_core.llm.faults import ModelFault, kind_of
from fidara_core.llm.reply import without_thoughts
from fidara_core.llm.request import REPLY_TOKENS, THINKING_REPLY_TOKENS, Dialect
from fidara_core.llm.tokens import estimate_tokens

log = logging.getLogger(__name__)

LEAST_REPLY_TOKENS = 256
_ALLOWANCE = re.compile(r"limit:? (\d+), requested:? (\d+)")
_ABOUT_STORE = re.compile(r"(parameter|argument|name|field)[^.]{0,20}\bstore\b")


@dataclass
class Negotiation:
    """`own_bound` is the operator's limit on a reply. Each method changes `dialect`, or raises."""

    dialect: Dialect
    extra: Mapping[str, Any]
    own_bound: int | None = None
    # The fields that were given up on a guess, or for this one schema.
    guessed: set[str] = field(default_factory=set)
    _squeezed: bool = False

    def after_cut(self, text: str = "") -> None:
        """Thinking, shown or not, spends the bound too. A reply that is itself long has run on, and gets no more."""
        answer = without_thoughts(text)
        ran_on = answer and estimate_tokens(text[text.rfind(answer) :]) > REPLY_TOKENS // 2
        bound = self.dialect.bound
        if ran_on or self._squeezed or not self.dialect.bound_name or bound >= THINKING_REPLY_TOKENS:
            raise BadReply("The reply was cut off at the length limit. Write a shorter one.")
        if self.own_bound and bound >= self.own_bound:
            raise ModelFault("bound_too_low", bound=bound)
        self._change(bound=min(4 * bound, self.own_bound or THINKING_REPLY_TOKENS))

    def after_error(self, status: int, complaint: str) -> None:
        kind = kind_of(status, complaint)
        if kind == "cut_off":
            return self.after_cut()
        if kind == "bad_json":  # The endpoint checked the model's reply itself.
            raise BadReply("The reply was not valid JSON in the shape asked for.")
        if self._gives_way(kind, complaint):
            return None
        # A complaint may quote the prompt, and one about a key often quotes part of the key.
        log.warning("The model's endpoint answered %s. Its reason is logged at DEBUG level only.", status)
        log.debug("The endpoint's reason: %s", "" if kind in ("bad_key", "forbidden") else complaint[:300])
        if kind not in ("refused", "bad_schema", "no_format", "other"):
            raise ModelFault(kind, status=status)
        if named := [name for name in self.extra if re.search(rf"\b{re.escape(name.lower())}\b", complaint)]:
            raise ModelFault("extra_refused", field=named[0])
        raise ModelFault("refused", status=status)

    def _gives_way(self, kind: str, complaint: str) -> bool:
        dialect = self.dialect
        if kind == "over_allowance" and (figures := _ALLOWANCE.search(complaint)):
            room = dialect.bound - max(int(figures[2]) - int(figures[1]), 1)
            fits = room >= LEAST_REPLY_TOKENS and not self._squeezed
            self._squeezed = True
            return fits and self._change(bound=room)
        if kind in ("refused", "too_long") and dialect.bound_name and dialect.bound_name in complaint:
            if dialect.bound_name == "max_tokens":
                return self._change(bound_name="max_completion_tokens")
            return not self.own_bound and self._change(bound_name=None)
        if kind == "refused":
            if dialect.temperature and "temperature" in complaint:
                return self._change(temperature=False)
            if dialect.store and _ABOUT_STORE.search(complaint):
                return self._change(store=False)
            if dialect.breakpoints:  # Gateways refuse them in many wordings.
                if "prompt_cache" not in complaint:
                    self.guessed.add("breakpoints")
                return self._change(breakpoints=False)
        if kind in ("refused", "bad_schema", "no_format") and dialect.format != "text":
            if kind != "no_format":
                self.guessed.add("format")
            return self._change(format="json_object" if dialect.format == "json_schema" else "text")
        return False

    def _change(self, **fields: Any) -> bool:
        self.dialect = replace(self.dialect, **fields)
        return True
