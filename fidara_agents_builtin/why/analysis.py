"""One analysis, from a subject and its two periods to the reply."""

from collections.abc import Sequence
from decimal import Decimal

from fidara_agents_builtin.why.periods import Sides
from fidara_agents_builtin.why.prices import item_of, price_bars
from fidara_agents_builtin.why.queries import Group, Queries, Sums, dimensions_of, total_of
from fidara_agents_builtin.why.question import Direction, read_why
from fidara_agents_builtin.why.search import Findings, search
from fidara_agents_builtin.why.splits import effect_of, rate_effect
from fidara_agents_builtin.why.subject import Subject
from fidara_agents_builtin.why.waterfall import Bar, Waterfalls
from fidara_agents_builtin.why.wording import CannotExplain, say
from fidara_core import Context, NotInCatalogue, PlanError, Reply, Result
from fidara_core.ir import Period, period_bounds, period_words
from fidara_core.text import capitalised, listed, lowered
from fidara_tools.offered import in_language

LARGEST_PARTS = 6
MOST = Decimal("0.5")
WORTH_SAYING = Decimal("0.25")


async def analyse(
    context: Context, subject: Subject, sides: Sides, direction: Direction, used: int, *, search_note: bool
) -> Reply:
    """`direction` is what the user took the change to be. `used` counts the queries that found the period."""
    queries = Queries(context, subject, sides, used)
    try:
        totals, whole = await queries.totals()
    except NotInCatalogue:
        raise
    except PlanError:  # Such as a balance that is only known as of today.
        raise CannotExplain("no_history") from None
    analysis = _Analysis(context, queries, totals, whole)
    return await analysis.reply(direction, search_note)


class _Analysis:
    def __init__(self, context: Context, queries: Queries, totals: Result, whole: Sums) -> None:
        self._catalogue, self._locale = context.data.catalogue, context.user.locale
        self._context, self._queries, self._totals, self._whole = context, queries, totals, whole
        self._falls = Waterfalls(context, queries, totals, whole)
        self._dimensions = dimensions_of(queries.subject, self._catalogue, context.user.locale)

    async def reply(self, direction: Direction, search_note: bool) -> Reply:
        locale, headline = self._locale, self._headline(direction)
        found = await search(self._queries, self._dimensions, self._whole)
        if not found.tried:
            text = f"{headline} {say('no_dimensions', locale)}"
            return Reply(text, access_notes=self._totals.access_notes)
        sentences, notes = self._drivers(found.drivers), []
        # Groups that only pulled the other way explain nothing of the change.
        if any(not self._opposes(self._effect(each.sums)) for each in found.drivers):
            groups, title = found.drivers, say("title_drivers", locale)
            bars = self._bars(groups, overlapping=True)
            if len({each.ref for each in groups}) > 1:
                notes.append(say("overlap", locale))
        else:
            dimension, members = min(found.tried.items(), key=lambda each: len(each[1]) > 2 * LARGEST_PARTS)
            groups = sorted(members.values(), key=lambda each: -abs(self._effect(each.sums)))[:LARGEST_PARTS]
            bars, title = self._bars(groups), say("title_dimension", locale, dimension=dimension.label)
            tried = list(dict.fromkeys(each.label for each in found.tried))
            kinds = listed(tried, locale, "or", most=len(tried))
            key = "no_cause" if found.drivers else self._why_no_driver(found)
            sentences.insert(0, say(key, locale, dimension=dimension.label, dimensions=kinds))
        bars.sort(key=lambda bar: (self._opposes(bar.effect), -abs(bar.effect)))
        explained = self._explain_most(found.drivers)
        prices, causes = await self._price_and_volume(explained)
        sentences = [*sentences, *causes] if explained else [*causes, *sentences]
        if self._queries.sides.running:
            sentences.append(say("running", locale))
        rest = self._whole - total_of(groups)
        others = Bar(say("rest", locale), where=[each.outside for each in groups], sums=rest)
        split = [*self._rate_and_mix([*(each.sums for each in groups), rest]), *prices]
        notes += self._notes(found, search_note)
        first = self._falls.result(title, bars, None if rest == Sums() else others, notes)
        return Reply(" ".join([headline, *sentences]), [first, *split], suggestions=self._related())

    def _effect(self, part: Sums) -> Decimal:
        return effect_of(part, self._whole, self._falls.is_ratio)

    def _opposes(self, effect: Decimal) -> bool:
        return effect * (self._falls.new - self._falls.old) < 0

    def _bars(self, groups: Sequence[Group], overlapping: bool = False) -> list[Bar]:
        """Groups of several dimensions are `overlapping`: each leaves out the rows of those before it."""
        bars = []
        for place, group in enumerate(groups):
            earlier = [each.outside for each in groups[:place] if overlapping and each.ref != group.ref]
            title = capitalised(group.dimension)
            label = (
                say("member", self._locale, dimension=title, name=group.name) if overlapping else group.name
            )
            bars.append(Bar(label, self._effect(group.sums), [group.inside, *earlier], group.sums))
        return bars

    def _why_no_driver(self, found: Findings) -> str:
        """The change is even if no group strays from its share of it by as much as half of the change."""
        whole, change = self._whole, self._effect(self._whole)
        base = whole.bottom if self._falls.is_ratio else whole.top
        for group in (each.sums for groups in found.tried.values() for each in groups.values()):
            weight = (group.bottom if self._falls.is_ratio else group.top)[0] / (base[0] or 1)
            if abs(self._effect(group) - weight * change) * 2 >= abs(change):
                return "too_few_days" if found.too_few_days else "noise"
        return "even"

    def _headline(self, direction: Direction) -> str:
        falls = self._falls
        key = "rose" if falls.new > falls.old else "fell" if falls.new < falls.old else "unchanged"
        if (key, direction) in (("rose", "down"), ("fell", "up")):
            key += "_instead"
        return say(
            key,
            self._locale,
            figure=falls.level.label,
            change=falls.in_words(abs(falls.new - falls.old), falls.effect),
            old=falls.in_words(falls.old, falls.level),
            new=falls.in_words(falls.new, falls.level),
            before=falls.before,
            after=falls.after,
        )

    def _explain_most(self, drivers: Sequence[Group]) -> bool:
        along = total_of(each for each in drivers if not self._opposes(self._effect(each.sums)))
        return abs(self._effect(along)) / (abs(self._effect(self._whole)) or 1) >= MOST

    def _drivers(self, drivers: Sequence[Group]) -> list[str]:
        ranked = sorted(drivers, key=lambda each: -abs(self._effect(each.sums)))
        against = [each for each in ranked if self._opposes(self._effect(each.sums))]
        along = [each for each in ranked if each not in against]
        sentences = []
        for key, groups in (
            ("drivers" if self._explain_most(drivers) else "minor", along),
            ("against", against),
        ):
            parts = [
                say("driver", self._locale, dimension=each.dimension, name=each.name, effect=effect)
                for each in groups
                for effect in [self._falls.signed(self._effect(each.sums))]
            ]
            if parts:
                sentences.append(say(key, self._locale, parts=self._listed(parts)))
        return sentences

    def _related(self) -> list[str]:
        """An amount can rise while its rate falls, so the question may have been about a ratio built on it."""
        subject, locale = self._queries.subject, self._locale
        metric = subject.step.measures[0].metric
        if not metric or subject.step.where:
            return []
        ratios = [
            lowered(each.label, "en")
            for each in self._catalogue.metrics.values()
            if each.percent and each.measures[0].metric == metric
        ]
        asked = (f"Why did {each} change {self._when()}?" for each in ratios)
        return [each for each in in_language(asked, self._catalogue, locale) if read_why(each, self._context)]

    def _when(self) -> str:
        """The later period in English, as an offered question has it."""
        after, today, calendar = self._queries.sides.after, self._context.today, self._catalogue.calendar
        span = period_bounds(after, today, calendar)
        for unit in ("month", "quarter"):
            last = period_bounds(Period(unit=unit, offset=-1), today, calendar)
            if (last.start, last.end) == (span.start, span.end):
                return f"last {unit}"
        return f"in {period_words(after, today, calendar, 'en')}"

    def _listed(self, words: Sequence[str]) -> str:
        return listed(named := list(dict.fromkeys(words)), self._locale, most=len(named))

    def _notes(self, found: Findings, search_note: bool) -> list[str]:
        queries, locale = self._queries, self._locale
        tried = self._listed([each.label for each in found.tried])
        notes = []
        if search_note:
            notes.append(say("tried", locale, dimensions=tried, used=queries.used, budget=queries.budget))
        if found.skipped:
            notes.append(say("skipped", locale, dimensions=self._listed([e.label for e in found.skipped])))
        return notes

    def _rate_and_mix(self, parts: Sequence[Sums]) -> list[Result]:
        if not self._falls.is_ratio:
            return []
        locale = self._locale
        rate, mix = Bar(say("rate", locale), rate_effect(parts, self._whole)), Bar(say("mix", locale))
        return [self._falls.result(say("title_mix", locale), [rate], mix, [say("about_mix", locale)])]

    async def _price_and_volume(self, explained: bool) -> tuple[list[Result], list[str]]:
        """A waterfall and its sentence. That is left out where groups have `explained` a change in volume."""
        locale, falls, item = self._locale, self._falls, item_of(self._dimensions)
        if not (item and (falls.level.unit or falls.is_ratio)):
            return [], []
        volume, per_unit = await price_bars(self._queries, item, self._whole, self._catalogue, locale)
        if not per_unit:
            return [], []
        bars, change = [*volume, *per_unit], falls.new - falls.old
        mix = Bar(say("mix", locale), change - sum(falls.rounded(bar.effect) for bar in bars))
        note = say("about_price" if volume else "about_inputs", locale, dimension=item.label)
        result = falls.result(say("title_price" if volume else "title_inputs", locale), bars, mix, [note])
        parts = [
            say("cause", locale, name=lowered(bar.label, locale), effect=falls.signed(bar.effect))
            for bar in sorted([*bars, mix], key=lambda bar: (self._opposes(bar.effect), -abs(bar.effect)))
            if falls.rounded(bar.effect)
        ]
        matters = not explained or any(abs(bar.effect) >= abs(change) * WORTH_SAYING for bar in per_unit)
        key = "also_causes" if explained else "causes"
        return [result], [say(key, locale, parts=self._listed(parts))] if parts and matters else []
