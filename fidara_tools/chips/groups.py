"""The chips for what an answer is grouped by."""

from collections.abc import Iterator

from fidara_tools.chips.fields import fields_of, spoken
from fidara_tools.chips.model import Change, Chip, ChipOption, Editing
from fidara_tools.chips.wording import say
from fidara_tools.editing.steps import Unfit
from fidara_tools.followups.figures import counted
from fidara_tools.followups.groups import regroup
from fidara_tools.followups.subject import Subject
from fidara_tools.planning.direct.syntax import Group, Name, Term, record_name

GRAINS = ("day", "week", "month", "quarter", "year", "fiscal_quarter", "fiscal_year")
MOST_KEYS = 3


def chips(editing: Editing) -> Iterator[Chip]:
    subject = editing.subject
    headings = {column.ref: column.label for column in editing.data.check(subject.plan).columns}
    for key, ref in _keys(subject).items():
        table = subject.catalogue.tables.get(key)
        name = _record(editing, key) if table else headings.get(ref, ref.rpartition(".")[2])
        yield Chip(
            kind="group",
            id=key,
            label=_label(key, name, editing.locale),
            changeable=any(not each.chosen for each in options(editing, key)),
            removable=editing.fits(_swapped, key, ""),
        )


def options(editing: Editing, old: str) -> Iterator[ChipOption]:
    subject = editing.subject
    used = _keys(subject)
    grains = [
        *GRAINS[:3],
        *(GRAINS[5:] if subject.catalogue.calendar.fiscal_start_month > 1 else GRAINS[3:5]),
    ]
    over_time = any(key in GRAINS for key in used if key != old)
    names = {grain: "" for grain in grains if not over_time}
    names |= {each.id: each.label for each in fields_of(subject, editing.locale) if each.groups}
    for key, name in names.items():
        if key == old or (key not in used and editing.fits(_swapped, old, key)):
            yield ChipOption(value=key, label=_label(key, name, editing.locale), chosen=key == old)


def changed(editing: Editing, change: Change) -> Subject:
    if change.values[1:]:
        raise Unfit
    return _swapped(editing.subject, change.id, "".join(change.values))


def _label(key: str, name: str, locale: str) -> str:
    return say(f"by_{key}", locale) if key in GRAINS else say("by", locale, name=spoken(name, locale))


def _record(editing: Editing, table: str) -> str:
    labels = {each.id: each.label for each in fields_of(editing.subject, editing.locale)}
    return labels.get(table, editing.subject.catalogue.tables[table].label)


def _keys(subject: Subject) -> dict[str, str]:
    """Each grouping, as a grain, a record's table or a column, with its first ref."""
    grains = {each.name: each.fn.removeprefix("start_of_") for each in subject.times}
    keys: dict[str, str] = {}
    for ref in subject.keys:
        name, _, column = ref.rpartition(".")
        table = subject.catalogue.tables.get(name)
        is_record = table and table.name_columns and column in (*table.name_columns, *table.primary_key)
        keys.setdefault(name if is_record else grains.get(ref, ref), ref)
    return keys


def _swapped(subject: Subject, old: str, new: str) -> Subject:
    """With no `old` a grouping is added, and with no `new` one is removed."""
    keys = _keys(subject)
    if (old and old not in keys) or new in keys or not (old or new):
        raise Unfit
    if not old and (subject.is_cut or len(keys) >= MOST_KEYS):
        raise Unfit
    if old and len(keys) == 1:
        return _regrouped(subject, new, "instead")
    subject = counted(subject) if subject.is_list else subject
    subject = _regrouped(subject, old, "without") if old else subject
    return _regrouped(subject, new, "also") if new else subject


def _regrouped(subject: Subject, key: str, mode: str) -> Subject:
    found = regroup(subject, (_group(subject, key),) if key else (), mode)
    if len(found) != 1:
        raise Unfit
    return found[0]


def _group(subject: Subject, key: str) -> Group:
    if key in GRAINS:
        return Group(None, key)
    tables = subject.catalogue.tables
    if key in tables:
        return Group(record_name(key))
    table, _, column = key.rpartition(".")
    if table not in tables or column not in tables[table].columns:
        raise Unfit
    return Group(Name((Term("column", table, (column,)),)))
