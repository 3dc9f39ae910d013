"""One analysis, from a subject and its two periods to the reply."""

from collections.abc import Sequence
from decimal import Decimal

from fidara_agents_builtin.why.periods import Sides
from fidara_agents_builtin.why.queries import Dimension, Group, Queries, Sums, dimensions_of, total_of
from fidara_agents_builtin.why.question import Direction, is_a, read_why
from fidara_agents_builtin.why.search import Findings, search
from fidara_agents_builtin.why.splits import effect_of, rate_effect, volume_and_price
from fidara_agents_builtin.why.subject import Subject
from fidara_agents_builtin.why.waterfall import Bar, Waterfalls
from fidara_agents_builtin.why.wording import CannotExplain, say
from fidara_core import Context, NotInCatalogue, PlanError, Reply, Result, TooManyRows
from fidara_core.catalogue import Catalogue
from fidara_core.ir import Arg, Measure, Period, period_bounds, period_words
from fidara_core.text import NUMERIC, capitalised, listed, lowered, singular
from fidara_tools.offered import in_language

LARGEST_PARTS = 6
MOST = Decimal("0.5")


async def analyse(context: Context, subject: Subject, sides: Sides, direction: Direction, used: int) -> Reply:
    """`direction` is what the user took the change to be. `used` counts the queries that found the period."""
    queries = Queries(context, subject, sides, used)
    try:
        totals, whole = await queries.totals()
    except NotInCatalogue:
        raise
    except PlanError:  # Such as a balance that is only known as of today.
        raise CannotExplain("no_history") from None
    analysis = _Analysis(context, queries, totals, whole)
    return await analysis.reply(direction)


class _Analysis:
    def __init__(self, context: Context, queries: Queries, totals: Result, whole: Sums) -> None:
        self._catalogue, self._locale = context.data.catalogue, context.user.locale
        self._context, self._queries, self._totals, self._whole = context, queries, totals, whole
        self._falls = Waterfalls(context, queries, totals, whole)
        self._dimensions = dimensions_of(queries.subject, self._catalogue, context.user.locale)

    async def reply(self, direction: Direction) -> Reply:
        locale, headline = self._locale, self._headline(direction)
        found = await search(self._queries, self._dimensions, self._whole)
        if not found.tried:
            text = f"{headline} {say('no_dimensions', locale)}"
            return Reply(text, access_notes=self._totals.access_notes)
        if found.drivers:
            groups, title = found.drivers, say("title_drivers", locale)
            bars = self._bars(groups, overlapping=True)
            bars.sort(key=lambda bar: (self._opposes(bar.effect), -abs(bar.effect)))
            sentences = self._drivers(groups)
        else:
            dimension, members = min(found.tried.items(), key=lambda each: len(each[1]) > 2 * LARGEST_PARTS)
            groups = sorted(members.values(), key=lambda each: -abs(self._effect(each.sums)))[:LARGEST_PARTS]
            bars, title = self._bars(groups), say("title_dimension", locale, dimension=dimension.label)
            sentences = [say(self._why_no_driver(found), locale, dimension=dimension.label)]
        if self._queries.sides.running:
            sentences.append(say("running", locale))
        rest = self._whole - total_of(groups)
        others = Bar(say("rest", locale), where=[each.outside for each in groups], sums=rest)
        split = self._rate_and_mix([*(each.sums for each in groups), rest]) or await self._price_and_volume()
        first = self._falls.result(title, bars, None if rest == Sums() else others, self._notes(found))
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

    def _drivers(self, drivers: Sequence[Group]) -> list[str]:
        ranked = sorted(drivers, key=lambda each: -abs(self._effect(each.sums)))
        against = [each for each in ranked if self._opposes(self._effect(each.sums))]
        along = [each for each in ranked if each not in against]
        explained = abs(self._effect(total_of(along))) / (abs(self._effect(self._whole)) or 1)
        sentences = []
        for key, groups in (("drivers" if explained >= MOST else "minor", along), ("against", against)):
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

    def _notes(self, found: Findings) -> list[str]:
        queries, locale = self._queries, self._locale
        tried = self._listed([each.label for each in found.tried])
        notes = []
        if len({each.ref for each in found.drivers}) > 1:
            notes.append(say("overlap", locale))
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

    async def _price_and_volume(self) -> list[Result]:
        """For money summed over lines that have a quantity of some item."""
        subject, locale = self._queries.subject, self._locale
        quantity, item = _quantity(subject, self._catalogue), _item(self._dimensions)
        if not (quantity and item and self._falls.level.unit and self._queries.left):
            return []
        try:
            items = await self._queries.per_unit(item, quantity)
        except (PlanError, TooManyRows):
            return []
        whole = total_of(items.values())
        if whole.top != self._whole.top or min(whole.bottom) <= 0:
            return []
        volume, price = volume_and_price([each.sums for each in items.values()], whole)
        per_unit = (
            "price" if _summed(subject, self._catalogue).args[0].ref in _columns(subject) else "per_unit"
        )
        bars = [Bar(say("volume", locale), volume), Bar(say(per_unit, locale), price)]
        note = say("about_price", locale, dimension=item.label)
        return [self._falls.result(say("title_price", locale), bars, Bar(say("mix", locale)), [note])]


def _columns(subject: Subject) -> set[str]:
    return {ref for name in subject.table.columns for ref in (name, f"{subject.table.name}.{name}")}


def _summed(subject: Subject, catalogue: Catalogue) -> Measure:
    measure = subject.figure.measures[0]
    return catalogue.metrics[measure.metric].measures[0] if measure.metric else measure


def _quantity(subject: Subject, catalogue: Catalogue) -> Measure | None:
    """Only where the figure is one sum of all rows, so that the quantities are those of the same rows."""
    measure, *others = subject.figure.measures
    metric, summed = catalogue.metrics.get(measure.metric or ""), _summed(subject, catalogue)
    if others or summed.fn != "sum" or summed.where or (metric and (metric.where or metric.measures[1:])):
        return None
    for name, column in subject.table.columns.items():
        if is_a("quantity_column", name) and column.additive and column.type in NUMERIC:
            args = [Arg(ref=f"{subject.table.name}.{name}")]
            return Measure(name="quantity_sold", fn="sum", args=args, where=measure.where)
    return None


def _item(dimensions: Sequence[Dimension]) -> Dimension | None:
    return next(
        (each for each in dimensions if is_a("item_table", singular(each.refs[0].rpartition(".")[0]))), None
    )
