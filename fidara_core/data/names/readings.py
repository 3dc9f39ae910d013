"""What one typed name can be taken to mean: one thing for sure, or a few for the user to choose from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from fidara_core.catalogue.model import Catalogue, Option
from fidara_core.data.names.candidates import Candidates, Found, Read, read_about
from fidara_core.data.names.labels import labels_for, telling_refs
from fidara_core.data.names.ranking import MAX_OFFERED, NameList
from fidara_core.data.names.spelling import spell
from fidara_core.data.names.subject import Record, Subject, Target
from fidara_core.errors import NoMatch
from fidara_core.text.locales import english_country
from fidara_core.text.messages import say

MAX_NAMESAKES_OFFERED = 10
# A choice of this many records still fits in a plan.
MAX_TAKEN_TOGETHER = 100


@dataclass(frozen=True)
class Reading:
    """One possible meaning of a typed name: some records, each with its label.

    `by_name` says that filtering by their names gives no other record. `lift` names the defaults that would hide one
    of them.
    """

    label: str
    records: Mapping[Record, str]
    by_name: bool = True
    lift: tuple[str, ...] = ()


@dataclass(frozen=True)
class Readings:
    """The possible meanings of a typed name: one if `sure`. If `noted`, the answer says which was taken."""

    options: Sequence[Reading] = field(default_factory=tuple)
    sure: bool = False
    noted: bool = False


def among_options(typed: str, options: Sequence[Option], label: str, locale: str) -> Readings:
    """A declared value is known by its label and by the value itself."""
    known = [(text, option) for option in options for text in (option.label, str(option.value))]
    if not (meant := [option for option in options if typed.strip() == option.label]):
        # A label that spells its value would otherwise be its own rival.
        texts = [text for text, o in known if text == o.label or spell(text).joined != spell(o.label).joined]
        exact = [option for text, option in known if spell(text).literal == spell(typed).literal]
        verdict = NameList(texts, by_part=False).judge(typed)
        meant = exact or [option for name in verdict.names for text, option in known if text == name]
        meant = list(dict.fromkeys(meant))
        if not meant:
            raise NoMatch(typed, label)
        if not exact:
            return _inexact_options(meant, locale, clear=verdict.kind == "clear")
    return Readings([_of_options(meant[0].label, meant)], sure=True)


def _inexact_options(meant: Sequence[Option], locale: str, *, clear: bool) -> Readings:
    if clear:
        return Readings([_of_options(meant[0].label, meant)], sure=True, noted=True)
    each = [_of_options(option.label, [option]) for option in meant[:MAX_OFFERED]]
    return Readings(each + [_of_options(_all_label(len(meant), len(each), locale), meant)] * (len(meant) > 1))


def _of_options(label: str, options: Sequence[Option]) -> Reading:
    return Reading(label, {Record((option.value,)): option.label for option in options})


def _all_label(taken: int, shown: int, locale: str) -> str:
    return say("all_of_these" if taken == shown else "all_and_more", locale, count=taken - shown)


class StoredNames:
    """A lookup of typed names among the rows that one user may read."""

    def __init__(self, catalogue: Catalogue, read: Read, locale: str) -> None:
        self._catalogue, self._read, self._locale = catalogue, read, locale
        self._candidates: dict[tuple[object, ...], Candidates] = {}

    async def readings(self, typed: str, target: Target, *, negated: bool) -> Readings:
        subject = target.subject
        candidates = self._candidates.setdefault(subject.identity, Candidates(subject, self._read))
        found = await candidates.find(typed)
        if found.verdict.kind != "exact" and (keyed := await self._keyed(typed, target)):
            return Readings([Reading(keyed.name, {keyed: keyed.name}, by_name=False)], sure=True, noted=True)
        if not found.records:
            raise NoMatch(typed, subject.called(self._locale))
        records = found.records[:MAX_TAKEN_TOGETHER]
        # Leaving out a record that a default leaves out anyway needs no word with the user.
        excluded = set() if negated else await self._excluded(records, subject)
        settled = found.verdict.kind in ("exact", "clear")
        if settled:
            records = tuple(record for record in records if record not in excluded) or records
            if excluded.isdisjoint(records) and self._are_one(records, found, subject):
                taken = {record: record.name for record in records}
                reading = Reading(records[0].name, taken, by_name=len(records) == len(found.records))
                return Readings([reading], sure=True, noted=found.verdict.kind == "clear")
        return Readings(await self._choices(records, found, excluded, subject, namesakes=settled))

    async def country(self, typed: str, target: Target) -> Readings | None:
        """A country that is typed in the user's language, where the data has only its English name."""
        english, subject = english_country(typed, self._locale), target.subject
        if not english:
            return None
        candidates = self._candidates.setdefault(subject.identity, Candidates(subject, self._read))
        if [(await candidates.find(name)).verdict.kind == "exact" for name in (typed, english)] != [
            False,
            True,
        ]:
            return None
        return replace(await self.readings(english, target, negated=False), noted=True)

    async def _keyed(self, typed: str, target: Target) -> Record | None:
        """The record whose text key was typed, where the plan tests a column that holds that key."""
        subject = target.subject
        if target.name_refs or not target.key_refs or subject.table.columns[subject.key[0]].type != "string":
            return None
        keys = list(dict.fromkeys([typed, typed.upper(), typed.lower()]))
        nameless = (None,) * len(subject.columns)
        wanted = [Record(nameless, (key,)) for key in keys]
        records = list(await read_about(wanted, [], subject, self._read, subject.lift))
        return records[0] if len(records) == 1 else None

    def _are_one(self, records: Sequence[Record], found: Found, subject: Subject) -> bool:
        if not subject.key or (len(records) == 1 and found.complete):
            return True
        # In a bare list of names, such as genres, two ways of writing one name are one thing.
        variants = len({record.name for record in records}) == len(records)
        return variants and found.complete and not telling_refs(subject, self._catalogue)

    async def _excluded(self, records: Sequence[Record], subject: Subject) -> set[Record]:
        if not subject.excluding:
            return set()
        holding = {lift for lift, _ in subject.excluding}
        lift = [name for name in subject.lift if name not in holding]
        return set(records) - (await read_about(records, [], subject, self._read, lift)).keys()

    async def _choices(
        self,
        records: Sequence[Record],
        found: Found,
        excluded: set[Record],
        subject: Subject,
        *,
        namesakes: bool,
    ) -> list[Reading]:
        shown = records[: MAX_NAMESAKES_OFFERED if namesakes else MAX_OFFERED]
        labels = await labels_for(shown, subject, self._catalogue, self._read)
        lift = tuple(dict.fromkeys(name for name, _ in subject.excluding))
        notes = "; ".join(dict.fromkeys(default.note for _, default in subject.excluding if default.note))
        caution = "left_out_as" if notes else "left_out"
        offered = labels | {
            record: say(caution, self._locale, name=labels[record], notes=notes)
            for record in excluded & {*shown}
        }

        def reading(label: str, chosen: Sequence[Record]) -> Reading:
            names = {record.parts for record in chosen}
            bearers = sum(record.parts in names for record in found.records)
            return Reading(
                label,
                {record: labels.get(record, record.name) for record in chosen},
                by_name=found.complete and bearers == len(chosen),
                lift=() if excluded.isdisjoint(chosen) else lift,
            )

        choices = [reading(offered[record], [record]) for record in shown]
        every_one_seen = found.complete and len(found.records) <= MAX_TAKEN_TOGETHER
        if namesakes and not every_one_seen:
            # Only the name itself reaches the namesakes that were not read.
            spellings = {Record(record.parts): record.name for record in found.records}
            return [*choices, Reading(say("all_namesakes", self._locale), spellings)]
        together = records if every_one_seen and found.verdict.kind != "unclear" else shown
        return choices + [reading(_all_label(len(together), len(shown), self._locale), together)] * (
            len(together) > 1
        )
