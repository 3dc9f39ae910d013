"""Looks for a typed name in every column that could hold it, through the user's own access."""

import asyncio
from dataclasses import dataclass, replace
from enum import IntEnum

from fidara_core import Data, NoMatch, PlanError, QueryFailed, SeveralMatches, TooManyRows
from fidara_core.ir import Arg, Condition, Plan, Step
from fidara_core.text import plural, singular
from fidara_tools.planning.direct.phrases import tables_named
from fidara_tools.planning.direct.text import Span, Text
from fidara_tools.planning.direct.typed_names import Home, homes, is_marked, stands_as_a_name
from fidara_tools.planning.words import words

MOST_OF_A_KIND = 200


class Fit(IntEnum):
    """How well a stored name fits the typed one. With `WORDS`, it has all the typed words and more."""

    NONE = 0
    SIMILAR = 1
    SLIP = 2
    WORDS = 3
    EXACT = 4


Fits = dict[tuple[Home, str], tuple[Fit, NoMatch | None]]
"""How well each typed name fits each place where it was looked for."""


@dataclass
class Finder:
    """The look-ups for one wording of a question. Its other wordings share `fits`."""

    data: Data
    text: Text
    fits: Fits

    def __post_init__(self) -> None:
        self._missed: dict[Span, NoMatch] = {}
        self._found: dict[Span, list[Home]] = {}

    async def homes_of(self, span: Span) -> list[Home]:
        """The places where the name fits best."""
        if span not in self._found:
            typed = self.text.typed(*span)
            tried = await asyncio.to_thread(homes, self.text, typed)
            seen = await asyncio.gather(*(self._fit(home, typed) for home in tried))
            best = max((fit for fit, _ in seen), default=Fit.NONE)
            fitting = [home for home, (fit, _) in zip(tried, seen, strict=True) if fit == best]
            enough = best >= self._least(span)
            of_an_owner = best == Fit.WORDS and all(map(self._is_an_owner, fitting))
            self._found[span] = fitting if enough else []
            if best < Fit.EXACT and (kind := await self._goods_of_a_kind(tried, span)):
                self._found[span] = [kind]
            elif (not enough or of_an_owner) and (inflected := await self._in_another_form(tried, typed)):
                self._found[span] = inflected
            elif of_an_owner:
                self._found[span] = fitting  # A colleague's first name is no adjective: "anna revenue".
            elif not enough and _looks_like_a_name(self.text, span) and " and " not in typed:
                errors = [error for _, error in seen if error]
                if errors:
                    self._missed[span] = min(errors, key=lambda error: not error.access_notes)
        return self._found[span]

    def missed(self, spans: list[Span]) -> NoMatch | None:
        """The error from the likeliest table, if each of these that was not found does look like a name."""
        errors = [self._missed.get(span) for span in spans if not self._found[span]]
        return errors[0] if errors and all(errors) else None

    async def _in_another_form(self, tried: list[Home], typed: str) -> list[Home]:
        """ "Pump sales" are those of the category Pumps, and "annas orders" are Anna's."""
        if not typed.endswith("s"):
            form, least = plural(typed), Fit.EXACT
            tried = [home for home in tried if self.text.lexicon.describes_goods(home.table)]
        elif " " not in typed:
            form, least = typed.removesuffix("s"), Fit.WORDS
            tried = list(filter(self._is_an_owner, tried))
        else:
            return []
        seen = await asyncio.gather(*(self._fit(home, form) for home in tried))
        return [replace(home, form=form) for home, (fit, _) in zip(tried, seen, strict=True) if fit >= least]

    async def _goods_of_a_kind(self, tried: list[Home], span: Span) -> Home | None:
        """ "Ball valves" and "a ball valve" are all the goods with "ball valve" in their name, as whole words."""
        goods, (*first, last) = self.text.lexicon.goods, self.text.typed(*span).split() or [""]
        is_any = any(
            span[0] in self.text.past(p, at) for p in ("any", "superlative") for at in range(span[0])
        )
        home = next((h for h in tried if goods and h.is_record and h.table == goods.terms[0].table), None)
        if not home or home.columns[1:] or (singular(last.lower()) == last.lower() and not is_any):
            return None
        part, ref = " ".join([*first, singular(last.lower())]), f"{home.table}.{home.columns[0]}"
        where = [Condition(ref=ref, op="contains", args=[Arg(value=part)])]
        step = Step(name="found", from_=home.table, where=where, select=[ref], limit=MOST_OF_A_KIND)
        try:
            rows = (await self.data.run(Plan(steps=[step]))).rows
        except (PlanError, QueryFailed):
            return None
        whole = 0 < len(rows) < MOST_OF_A_KIND and all(_has_words(str(row[0]), part) for row in rows)
        return replace(home, part=part) if whole else None

    def _is_an_owner(self, home: Home) -> bool:
        owner = self.text.lexicon.owner
        return owner is not None and home.is_record and home.table in tables_named(owner)

    def _least(self, span: Span) -> Fit:
        """A word in small letters may be no name at all, so it must fit better."""
        if not stands_as_a_name(self.text, span):
            return Fit.EXACT
        return Fit.SLIP if is_marked(self.text, span) or span[1] > span[0] + 1 else Fit.WORDS

    async def _fit(self, home: Home, typed: str) -> tuple[Fit, NoMatch | None]:
        if (home, typed) not in self.fits:
            self.fits[home, typed] = await self._look(home, typed)
        return self.fits[home, typed]

    async def _look(self, home: Home, typed: str) -> tuple[Fit, NoMatch | None]:
        ref = f"{home.table}.{home.columns[-1]}"
        where = [Condition(ref=ref, op="named", args=[Arg(value=typed)])]
        try:
            result = await self.data.run(
                Plan(steps=[Step(name="found", from_=home.table, where=where, select=[ref], limit=1)])
            )
        except NoMatch as error:
            return Fit.NONE, error
        except (PlanError, QueryFailed, TooManyRows):
            return Fit.NONE, None
        except SeveralMatches as several:
            holds = any(_has_words(choice.label, typed) for choice in several.choices)
            return Fit.WORDS if holds and home.is_record else Fit.SIMILAR, None
        if not result.matches:
            return Fit.EXACT, None
        return Fit.WORDS if _has_words(result.matches[0].matched, typed) else Fit.SLIP, None


def _looks_like_a_name(text: Text, span: Span) -> bool:
    """ "Acme corp" does. A capital or a digit among other words, as in "jeden Montag um 9", makes none."""
    start = span[0]
    if text.tokens[start].quoted:
        return True
    small = [
        at
        for at in range(*span)
        if (word := text.tokens[at].typed).isalpha() and not (word[0].isupper() or text.past("name_glue", at))
    ]
    if small and (small[1:] or start in (0, *small) or text.names(start)):
        return False
    return is_marked(text, span)


def _has_words(stored: str, typed: str) -> bool:
    return set(words(typed)) <= set(words(stored))
