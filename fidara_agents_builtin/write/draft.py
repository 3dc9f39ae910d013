"""The one model call: from a message to a draft that names a declared action. The model is shown no row."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, StrictBool

from fidara_core import BadReply, Form, FormField, Model, Prompt, Turn, estimate_tokens
from fidara_core.catalogue import Catalogue

INSTRUCTIONS = Path(__file__).with_name("write.md").read_text(encoding="utf-8")
# Stands for the record that was just written, as a target or as a reference.
THAT = "@that"
MOST_OPTIONS = 40
MOST_LOOKUPS = 12
LONGEST_NOTE = 120


class Loose(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class Setting(Loose):
    field: str
    # Strict, or a quantity of 1 would be read as true.
    value: StrictBool | str | None = None
    by: str | None = None
    adjust: Literal["add", "percent"] | None = None


class Entry(Loose):
    target: str | None = None
    by: str | None = None
    set: list[Setting] = []


class Lines(Loose):
    """The lines of a new document, such as an order. Code links them to it."""

    action: str
    changes: list[Entry] = []


class Draft(Loose):
    outcome: Literal["propose", "undo", "approve", "unsupported", "bulk", "mixed", "unclear", "question"]
    action: str | None = None
    changes: list[Entry] = []
    lines: Lines | None = None


async def draft_of(turn: Turn, model: Model, forms: Sequence[Form]) -> Draft:
    """A draft with a fault is sent back once, and is then `unclear`."""
    catalogue = turn.data.catalogue
    parts = [
        "Actions:\n" + _described(forms, catalogue, turn.question, model.context_tokens // 2),
        f"Today is {turn.today:%A} {turn.today}. The user's locale is {turn.user.locale}.",
        f"Request: {turn.question}",
    ]
    for _ in range(2):
        try:
            draft = await model.ask(Prompt("write", INSTRUCTIONS, list(parts)), Draft)
            fault = next(_faults(draft, forms, catalogue, turn.question), None)
        except BadReply as error:
            fault = str(error)
        if fault is None:
            return draft
        parts.append(f"Your last reply was not usable: {fault}")
    return Draft(outcome="unclear")


def _faults(draft: Draft, forms: Sequence[Form], catalogue: Catalogue, question: str) -> Iterator[str]:
    if draft.outcome != "propose":
        return
    form = next((each for each in forms if each.action == draft.action), None)
    if form is None:
        yield f"There is no action {draft.action!r}."
        return
    if form.verb == "update" and not (draft.changes and all(entry.set for entry in draft.changes)):
        yield "An update needs a field to set. If none is given, the outcome is unclear."
    yield from _entry_faults(draft.changes, form, catalogue, question)
    if draft.lines and draft.lines.changes:
        lines = next((each for each in forms if each.action == draft.lines.action), None)
        if lines is None or not is_line_of(lines, form):
            yield f"`lines` need a new record, and an action that creates records which refer to {form.table}."
        else:
            yield from _entry_faults(draft.lines.changes, lines, catalogue, question)


def is_line_of(lines: Form, parent: Form) -> bool:
    return lines.verb == parent.verb == "create" and any(
        field.table == parent.table for field in lines.fields
    )


def _entry_faults(entries: Sequence[Entry], form: Form, catalogue: Catalogue, question: str) -> Iterator[str]:
    for entry in entries:
        if entry.by and entry.by not in catalogue.tables[form.table].columns:
            yield f"{form.table} has no column {entry.by!r}."
        if (
            form.verb == "update"
            and entry.target not in (None, THAT)
            and not _typed(str(entry.target), question)
        ):
            yield f"The request does not say {entry.target!r}. Copy the target as it was typed."
        if len({setting.field for setting in entry.set}) < len(entry.set):
            yield "A field is set twice. Each record needs an entry of its own."
        for setting in entry.set:
            yield from _setting_faults(setting, form, catalogue, question)


def _setting_faults(setting: Setting, form: Form, catalogue: Catalogue, question: str) -> Iterator[str]:
    field = form.field(setting.field)
    if field is None:
        yield f"{form.action} has no field {setting.field!r}. If it is needed, the outcome is unsupported."
    elif setting.by and field.table and setting.by not in catalogue.tables[field.table].columns:
        yield f"{field.table} has no column {setting.by!r}."
    elif setting.adjust and (field.kind != "number" or form.verb != "update"):
        yield "adjust is only for a number in an update."
    elif setting.adjust and not re.fullmatch(r"[-+]?[0-9]{1,18}(\.[0-9]{1,12})?", str(setting.value)):
        yield "With adjust, the value is a plain signed number."
    elif field.kind == "text" and setting.value and not _typed(str(setting.value), question):
        yield f"The request does not say {setting.value!r}. Copy {field.name} as it was typed, or leave it out."


def _typed(text: str, question: str) -> bool:
    """So that a model cannot invent a value, or mistype a digit of one."""
    return re.sub(r"[\W_]", "", text).casefold() in re.sub(r"[\W_]", "", question).casefold()


def _described(forms: Sequence[Form], catalogue: Catalogue, question: str, tokens: int) -> str:
    """All the actions where they fit, and otherwise those that share the most words with the request."""
    texts = [_action(form, catalogue) for form in forms]
    if estimate_tokens("\n".join(texts)) <= tokens:
        return "\n".join(texts)
    stems = {word[:5] for word in re.findall(r"\w{3,}", question.casefold())}

    def nearness(text: str) -> tuple[int, int]:
        heading = text.partition("\n")[0].casefold()
        return sum(stem in heading for stem in stems), sum(stem in text.casefold() for stem in stems)

    kept = []
    for text in sorted(texts, key=nearness, reverse=True):
        if (cost := estimate_tokens(text)) <= tokens:
            kept.append(text)
            tokens -= cost
    return "\n".join(kept)


def _action(form: Form, catalogue: Catalogue) -> str:
    table = catalogue.tables[form.table]
    known_as = ", ".join((form.label, *table.synonyms))
    lines = [f"{form.action}: {form.verb} one of {form.table} ({known_as}). {form.description}".strip()]
    if form.verb == "update":
        others = [
            column.name
            for column in table.columns.values()
            if column.type == "string"
            and column.name not in table.name_columns
            and not (column.values and column.values.options)
        ]
        named = " ".join(table.name_columns) or form.target_key
        lines.append(f"  target: its {named}" + f", or by: {', '.join(others[:MOST_LOOKUPS])}" * bool(others))
    return "\n".join(lines + [f"  {_field(field)}" for field in form.fields])


def _field(field: FormField) -> str:
    options = [
        option.value
        if str(option.value).casefold() == option.label.casefold()
        else f"{option.value} = {option.label}"
        for option in field.options[:MOST_OPTIONS]
    ]
    kind = {
        "enum": f"one of {json.dumps(options, ensure_ascii=False)}",
        "reference": f"refers to {field.table}",
        "boolean": "yes/no",
        "date": "date and time" if field.type == "datetime" else "date",
    }.get(field.kind, field.kind)
    note = f". {field.note[:LONGEST_NOTE]}" if field.note else ""
    return f"{field.name} ({field.label}): {kind}{', required' * field.required}{note}"
