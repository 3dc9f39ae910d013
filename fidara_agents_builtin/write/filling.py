"""From a draft to changes, by code: names become keys, and what is unclear or missing is asked for."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal, localcontext
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from fidara_agents_builtin.write.draft import THAT, Draft, Entry, Setting
from fidara_core import Ask, Cell, Change, Choice, Form, FormField, Messages, MissingData, NoMatch, Turn
from fidara_core.catalogue import Catalogue, Table
from fidara_core.ir import Arg, Condition, Plan, Step

say = Messages(Path(__file__).with_name("wording"))

MOST_OPTIONS_OFFERED = 8
CANCEL, USE_FORM = "cancel", "form"


class Progress(BaseModel):
    """All that an ask must remember. `chosen` holds the user's answers, by topic."""

    draft: Draft
    chosen: dict[str, Any] = {}
    use_form: bool = False


class MustAsk(Exception):
    def __init__(self, ask: Ask) -> None:
        super().__init__(ask.question)
        self.ask = ask


class Filler:
    """Turns a draft's entries into one action's changes. `notes` say which record each inexact name was taken for."""

    def __init__(self, turn: Turn, form: Form, progress: Progress) -> None:
        self._turn, self._form, self._progress = turn, form, progress
        self._locale = turn.user.locale
        self.notes: list[str] = []

    async def changes(self, entries: Sequence[Entry]) -> list[Change]:
        """Raises `MustAsk`, `NoMatch` or `MissingData`."""
        return [await self._change(place, entry) for place, entry in enumerate(entries)]

    async def _change(self, place: int, entry: Entry) -> Change:
        form, target = self._form, None
        if form.verb == "update":
            if not entry.target:
                raise MissingData(say("which_target", self._locale, label=form.label))
            target = await self._key(None, form.label, entry.target, entry.by)
        values: dict[str, Cell] = {}
        for setting in entry.set:
            if field := form.field(setting.field):
                values[field.name] = await self._value(field, setting, target)
        missing = [field for field in form.fields if field.required and values.get(field.name) in (None, "")]
        if missing and not self._progress.use_form:
            values |= self._asked_for(place, missing)
        return Change(values, target)

    async def _value(self, field: FormField, setting: Setting, target: Cell) -> Cell:
        if setting.adjust:
            return await self._adjusted(field, setting, target)
        if field.kind != "reference" or setting.value in (None, ""):
            return setting.value
        if setting.value == "me":
            return await self._key(field.name, field.label, self._turn.user.display_name, None)
        return await self._key(field.name, field.label, str(setting.value), setting.by)

    async def _key(self, field: str | None, label: str, typed: str, by: str | None) -> Cell:
        topic = f"{field or ''}/{by or ''}/{typed}"
        if topic in self._progress.chosen:
            chosen: Cell = self._progress.chosen[topic]
            return chosen
        if typed == THAT:
            return await self._just_written(topic, field, label)
        match = (await self._turn.propose.match(self._form.action, field, [typed], by=by))[typed]
        if match.kind == "none" and by:
            match = (await self._turn.propose.match(self._form.action, field, [typed]))[typed]
        if match.kind == "none":
            raise NoMatch(typed, label, match.access_notes)
        if match.kind == "several":
            choices = [Choice(each.label, [topic, each.key]) for each in match.candidates]
            raise self._asking(say("which", self._locale, label=label, typed=typed), choices)
        if match.kind == "probable":
            self.notes.append(say("taken_as", self._locale, typed=typed, name=match.candidates[0].label))
        return match.candidates[0].key

    async def _just_written(self, topic: str, field: str | None, label: str) -> Cell:
        table = (
            next((each.table for each in self._form.fields if each.name == field), None) or self._form.table
        )
        match = await self._turn.propose.just_written(table)
        if match.kind == "none":
            raise MissingData(say("none_written", self._locale, label=label))
        if match.kind == "several":
            choices = [Choice(each.label, [topic, each.key]) for each in match.candidates]
            raise self._asking(say("which_written", self._locale, label=label), choices)
        self.notes.append(say("taken_as_written", self._locale, name=match.candidates[0].label))
        return match.candidates[0].key

    def _asked_for(self, place: int, missing: list[FormField]) -> dict[str, Cell]:
        """A few options are offered as buttons. Anything else is typed, or filled in on the card."""
        if not all(0 < len(field.options) <= MOST_OPTIONS_OFFERED for field in missing):
            question = say("missing", self._locale, fields=", ".join(field.label for field in missing))
            raise self._asking(question, [Choice(say("use_form", self._locale), USE_FORM)])
        part = "" if self._form.action == self._progress.draft.action else "line "
        topics = {field.name: f"{part}{place}:{field.name}" for field in missing}
        for field in missing:
            if topics[field.name] not in self._progress.chosen:
                choices = [Choice(each.label, [topics[field.name], each.value]) for each in field.options]
                raise self._asking(say("missing_option", self._locale, label=field.label), choices)
        return {name: self._progress.chosen[topic] for name, topic in topics.items()}

    def _asking(self, question: str, choices: list[Choice]) -> MustAsk:
        cancel = Choice(say("cancel", self._locale), CANCEL)
        return MustAsk(Ask(question, [*choices, cancel], self._progress.model_dump(mode="json")))

    async def _adjusted(self, field: FormField, setting: Setting, target: Any) -> Decimal:
        """The arithmetic of "up 5%" is done here, on the stored value."""
        table, catalogue = self._form.table, self._turn.data.catalogue
        ref, key = f"{table}.{field.name}", Arg(value=target, from_rows=True)
        step = Step(
            name="current",
            from_=table,
            where=[Condition(ref=f"{table}.{self._form.target_key}", op="eq", args=[key])],
            select=[ref],
            lift=_lifts(catalogue.tables[table], catalogue),
        )
        result = await self._turn.data.run(Plan(steps=[step]))
        place = [column.source for column in result.columns].index(ref)
        if not result.rows or result.rows[0][place] is None:
            raise MissingData(say("no_amount", self._locale, label=field.label))
        with localcontext(prec=100):
            current, amount = Decimal(str(result.rows[0][place])), Decimal(str(setting.value))
            if setting.adjust == "add":
                return current + amount
            places = 0 if field.type == "integer" else 6 if field.scale is None else field.scale
            return (current + current * amount / 100).quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)


def _lifts(table: Table, catalogue: Catalogue) -> list[str]:
    return table.lifts + (_lifts(catalogue.tables[table.part_of.table], catalogue) if table.part_of else [])
