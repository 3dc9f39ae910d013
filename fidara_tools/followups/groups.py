"""Follow-ups that regroup, rank or sort."""

from itertools import product

from fidara_core.ir import Arg, Condition, Expression, Join, Order, made_from_measures, parent_path
from fidara_tools.editing.edits import Edit
from fidara_tools.editing.periods import own_date, period_of
from fidara_tools.editing.steps import ONLY_FILTER, Unfit, is_lookup
from fidara_tools.followups.periods import YEARS
from fidara_tools.followups.subject import Subject
from fidara_tools.followups.syntax import Moved, Sort, Top
from fidara_tools.followups.words import meaning
from fidara_tools.planning.direct.comparisons import in_one_unit
from fidara_tools.planning.direct.differences import COMPARISONS, VARIANCE
from fidara_tools.planning.direct.draft import DEFAULT_TOP
from fidara_tools.planning.direct.figures import figures_of
from fidara_tools.planning.direct.meanings import DATES, NUMBERS, Field
from fidara_tools.planning.direct.question import is_figure
from fidara_tools.planning.direct.syntax import THE_AMOUNT, Group, Unreadable

Key = Field | str
"""A column or record to group by, or a grain of time."""


def keys_of(subject: Subject, group: Group) -> list[Key]:
    if group.grain or not group.name:
        return [group.grain or ""]
    try:
        fields = subject.fields(group.name)
    except Unreadable:
        # Across a table that only pairs two, as from films to their categories.
        fields = [subject.meanings.record(group.name, subject.root)]
        if not fields[0].route or not fields[0].route[-1].up:
            raise
    for field in fields:
        if len(field.columns) == 1 and subject.meanings.column(field).type in ("decimal", "number", *DATES):
            raise Unfit  # "By total" and "by due date" ask for an order sooner than for groups.
    return list(fields)


def regroup(subject: Subject, groups: tuple[Group, ...], mode: str) -> list[Subject]:
    choices = product(*(keys_of(subject, group) for group in groups))
    return [each for keys in choices for each in _regroup(subject, list(keys), mode)]


def _regroup(subject: Subject, keys: list[Key], mode: str) -> list[Subject]:
    if not subject.step.measures or mode == "versus":
        raise Unfit
    if mode == "without":
        gone = [ref for key in keys for ref in _refs(subject, key)]
        if not set(gone) <= set(subject.keys) or subject.is_cut:
            raise Unfit
        return [_grouped(subject, [], kept=[key for key in subject.keys if key not in gone])]
    if not subject.is_cut:
        fixed = {
            subject.in_full(each.ref)
            for each in subject.filters
            if len(each.args) == 1 and each.op in ("eq", "named")
        }
        finer = any(isinstance(key, str) for key in keys)
        others = [key for key in subject.keys if not (finer and key in [each.name for each in subject.times])]
        added, swapped = _grouped(subject, keys, kept=others), _grouped(subject, keys)
        # After "West vs East", "by quarter" still sets the two side by side.
        picked = [subject.in_full(each.ref) for each in subject.filters if each.any or each.args[1:]]
        if mode == "also" or (finer and mode in ("", "split") and others and set(others) <= set(picked)):
            return [added]
        if keys and (mode == "split" or subject.is_pinned) and mode != "instead" and set(others) - fixed:
            return [added] if subject.is_pinned or (subject.times and not finer) else [added, swapped]
        return [swapped]
    if mode in ("also", "split") and keys:
        pinned = subject.pinned()
        return [_grouped(pinned, keys, kept=pinned.keys)]
    overall = _grouped(subject.uncut(), keys)
    one = subject.step.limit in (None, 1) and subject.is_ranking
    if subject.is_ranking and len(keys) == 1 and _is_record(keys[0]) and not one:
        return (
            [_ranked(overall, subject.step.limit, subject.step.order[0].desc)] if subject.step.order else []
        )
    if mode == "instead" or (subject.times and not one):
        return [overall]
    # After "the top five customers", "by month" may be for those five or for all.
    pinned = subject.pinned()
    return [_grouped(pinned, keys, kept=pinned.keys if keys and not one else []), overall]


def _is_record(key: Key) -> bool:
    return isinstance(key, Field) and not key.columns


def _refs(subject: Subject, key: Key) -> list[str]:
    if isinstance(key, str):
        return [each.name for each in subject.times if each.fn == f"start_of_{key}"] or [""]
    return (key if key.columns else subject.meanings.naming(key)).refs


def _grouped(subject: Subject, keys: list[Key], kept: list[str] | None = None) -> Subject:
    """Grouped by these keys, after those of its own that are `kept`."""
    old, refs, made, draft = subject.step, list(kept or []), [], subject.draft()
    if any(
        not is_lookup(join, old.from_, subject.catalogue) for join in old.join if join.kind not in ONLY_FILTER
    ):
        raise Unfit  # Such a join may be there only for the old groups, and would repeat or drop rows in the new.
    for key in keys:
        if isinstance(key, Field):
            refs += draft.refs(key if key.columns else subject.meanings.naming(key))
        elif (known := _refs(subject, key)) != [""]:
            refs += known
        else:
            args = [Arg(ref=own_date(old, subject.catalogue))]
            name = subject.fresh(key)
            label = key.replace("_", " ").capitalize() if name != key else None
            made.append(Expression(name=name, fn=f"start_of_{key}", args=args, label=label))
            refs.append(name)
    subject = subject.joined(draft).changed(group=subject.keys, select=[])
    times = [each for each in (*subject.times, *made) if each.name in refs]
    derive = [each for each in (_along(subject, each, times, refs) for each in old.derive) if each]
    edit = Edit(op="group_by", refs=list(dict.fromkeys(refs)), derive=made)
    subject = subject.changed(derive=derive).edited(edit)
    by_size = [Order(ref=old.measures[0].name, desc=True)] if refs and not times else []
    return subject.changed(order=by_size)


def _along(subject: Subject, made: Expression, times: list[Expression], refs: list[str]) -> Expression | None:
    """A comparison, a share or a running total, for the new groups. It must mean what it did."""
    if made.fn == "share" and len(refs) != 1:
        if refs:
            raise Unfit
        return None
    if not made.along or times == subject.times:
        return made
    period = period_of(subject.plan)
    yearly = not subject.times and period and period.unit in YEARS and period.count == 1
    if made.fn in COMPARISONS and (made.against == "last_year" or yearly):
        along = times[0].name if times else own_date(subject.step, subject.catalogue)
        return made.model_copy(update={"along": along, "against": "last_year"})
    if times and subject.times:
        return made.model_copy(update={"along": times[0].name})
    raise Unfit


def top(subject: Subject, change: Top, mode: str) -> list[Subject]:
    if mode in ("without", "versus", "also"):
        raise Unfit
    way, _, about = change.end.partition(" ")
    if change.end in ("", "first"):
        if change.of and not are_its_own(subject, change.of):
            raise Unfit
        if not subject.step.order or subject.picks or change.count is None:
            raise Unfit
        return [subject.changed(limit=change.count)]
    if subject.is_list:
        return [_top_rows(subject, change, way == "desc", about)]
    if about == "date" or not subject.step.measures or (about == "good" and _less_is_better(subject)):
        raise Unfit
    # Against a budget, the worst is the one that is furthest below it.
    if about == "good" and VARIANCE in subject.step.own_names:
        subject = subject.changed(order=[Order(ref=VARIANCE, desc=way == "desc")])
    if change.of and not are_its_own(subject, change.of):
        # After "the best region", "top products" may be those of that region.
        starts = (
            [subject.pinned(), subject.uncut()]
            if subject.step.limit in (None, 1) and subject.is_ranking
            else [subject.uncut()]
        )
        if subject.picks and not subject.is_ranking:
            raise Unfit
        groups = [_grouped(start, [key]) for start in starts for key in keys_of(subject, change.of)]
        return [_ranked(each, change.count, way == "desc") for each in groups]
    order = subject.step.order
    if subject.step.limit and change.count is None and order and order[0].desc != (way == "desc"):
        starts = [subject] if subject.step.limit == 1 else [subject.pinned(), subject]
        return [_ranked(each, None, way == "desc") for each in starts]
    # Of two keys, "the top 3" may be pairs, or three of either.
    if not subject.step.group or (len({key.rpartition(".")[0] for key in subject.keys}) > 1 and change.count):
        raise Unfit
    return [_ranked(subject, change.count, way == "desc")]


def moved(subject: Subject, change: Moved) -> list[Subject]:
    """An answer that is ranked by one kind of change keeps to it."""
    mover, step = change.mover, subject.step
    kinds = {each.fn: each.name for each in step.derive if each.fn in ("change", "growth")}
    ranked_by = [fn for fn, name in kinds.items() if step.order and step.order[0].ref == name]
    if mover.by not in kinds or subject.times or step.measures[1:]:
        raise Unfit
    if not mover.all_that_did and ranked_by not in ([], [mover.by]):
        raise Unfit
    subject = subject.uncut()
    if change.of and not are_its_own(subject, change.of):
        [key] = keys_of(subject, change.of)[:1]
        subject = _grouped(subject, [key])
    if not subject.step.group:
        raise Unfit
    ref, several = kinds[mover.by], bool(change.of and change.of.name and change.of.name.plural)
    if mover.all_that_did:
        test = Condition(ref=ref, op="gt" if mover.desc else "lt", args=[Arg(value=0)])
        subject = subject.changed(where=[*subject.step.where, test])
    limit = change.count or (None if mover.all_that_did else DEFAULT_TOP if several else 1)
    return [subject.changed(order=[Order(ref=ref, desc=mover.desc)], limit=limit)]


def are_its_own(subject: Subject, group: Group) -> bool:
    keys = keys_of(subject, group)
    if subject.is_list:
        return subject.root in keys
    return any(_refs(subject, key) == subject.keys for key in keys)


def has_empty_groups(subject: Subject) -> bool:
    """Whether the groups are of a parent's records, some of which may have no rows."""
    tables = [key.rpartition(".")[0] for key in subject.keys]
    return any(table and table != subject.step.from_ for table in tables)


def _less_is_better(subject: Subject) -> bool:
    figure = subject.figures[0]
    words = (
        (figure.metric.label if figure.metric else f"{figure.table} {figure.column}")
        .replace("_", " ")
        .split()
    )
    return any(meaning("burden", word) is not None for word in words)


def _ranked(subject: Subject, count: int | None, desc: bool) -> Subject:
    """A blank is a group in a breakdown, but it takes no place in a ranking."""
    step = subject.step
    figures = made_from_measures(step) - set(subject.ranks)
    ref = step.order[0].ref if step.order and step.order[0].ref in figures else step.measures[0].name
    thresholds = [each for each in subject.picks if each.ref not in subject.ranks]
    subject = subject.uncut()
    step, tables = subject.step, subject.catalogue.tables
    where, joins = [*step.where, *thresholds], list(step.join)
    for key in subject.keys:
        table, _, column = key.rpartition(".")
        if table not in tables or any(each.fn == "share" for each in step.derive):
            continue
        path = parent_path(subject.catalogue, step.from_, table)
        if path and column in tables[table].name_columns and all(j.kind in ONLY_FILTER for j in joins):
            joins.insert(0, Join(table=table, kind="inner"))
        elif column not in tables[table].name_columns:
            where.append(Condition(ref=key, op="not_null"))
    return _cut(subject.changed(where=where, join=joins), [Order(ref=ref, desc=desc)], count)


def _cut(subject: Subject, order: list[Order], count: int | None) -> Subject:
    if count:
        return subject.edited(Edit(op="sort", order=order, limit=count))
    step, name = subject.step, subject.fresh("rank")
    shown = [*step.group, *(each for each in step.own_names if each in made_from_measures(step))]
    draft = subject.draft()
    select = step.select or shown or subject.listed(draft)
    return subject.joined(draft).changed(
        derive=[*step.derive, Expression(name=name, fn="rank", order=order)],
        where=[*step.where, Condition(ref=name, op="eq", args=[Arg(value=1)])],
        select=select,
        order=order,
    )


def _top_rows(subject: Subject, change: Top, desc: bool, about: str) -> Subject:
    if about == "good" or (change.of and not are_its_own(subject, change.of)):
        raise Unfit
    order = subject.step.order
    table, _, name = subject.in_full(order[0].ref if order else "").rpartition(".")
    column = subject.catalogue.tables[table].columns.get(name) if table in subject.catalogue.tables else None
    if about != "date" and column and column.type in NUMBERS:
        ref = order[0].ref
    elif about != "date" and order:
        raise Unfit  # Of a list by date, "the top five" may be the first five or the largest.
    else:
        ref = _row_key(subject, about or "amount")
    return _cut(subject.uncut(), [Order(ref=ref, desc=desc)], change.count)


def _row_key(subject: Subject, key: str) -> str:
    meanings = subject.meanings
    if key == "name":
        return meanings.naming(subject.root).refs[-1]
    return in_one_unit(
        subject.draft(), meanings.called(("@date",) if key == "date" else THE_AMOUNT, subject.root)
    ).refs[0]


def sort(subject: Subject, change: Sort) -> list[Subject]:
    """A ranking keeps its rows. Only their order changes."""
    if subject.is_ranking:
        subject = subject.pinned()
    step = subject.step
    if not (subject.is_list or step.group):
        raise Unfit
    if change.direction == "reverse":
        order = step.order or [Order(ref=each.name) for each in subject.times]
        if not order:
            raise Unfit
        return [subject.changed(order=[Order(ref=each.ref, desc=not each.desc) for each in order])]
    subject, ref, is_number = _sort_key(subject, change)
    desc = change.direction == "desc" if change.direction else is_number
    return [subject.changed(order=[Order(ref=ref, desc=desc)])]


def _sort_key(subject: Subject, change: Sort) -> tuple[Subject, str, bool]:
    """The ref to sort by, and whether it is a number, which is sorted from the top unless the user says otherwise."""
    step, item = subject.step, change.item
    if item and is_figure(item):
        wanted = figures_of(item, subject.meanings)
        names = [
            each.name for each, figure in zip(step.measures, subject.figures, strict=True) if figure in wanted
        ]
        if not names:
            raise Unfit
        return subject, names[0], True
    if item:
        [field], draft = subject.fields(item.name)[:1], subject.draft()
        field = field if field.columns else subject.meanings.naming(field)
        field = field if field.columns[1:] else in_one_unit(draft, field)
        ref = draft.refs(field)[-1]
        if subject.fields(item.name)[1:] or not (subject.is_list or ref in subject.keys):
            raise Unfit
        return (
            subject.joined(draft),
            ref,
            not field.columns[1:] and subject.meanings.column(field).type in NUMBERS,
        )
    if subject.is_list:
        if change.key in ("name", "date", "amount"):
            return subject, _row_key(subject, change.key), change.key == "amount"
        if change.key or not (step.order or change.direction):
            raise Unfit
        return subject, step.order[0].ref if step.order else _row_key(subject, "amount"), True
    refs = {
        "name": [key for key in step.group if "." in key],
        "date": [each.name for each in subject.times],
        "growth": [each.name for each in step.derive if each.fn in ("growth", "change")],
    }.get(change.key, [each.name for each in step.measures])
    if not change.key and step.order and step.order[0].ref in made_from_measures(step):
        refs = [step.order[0].ref]
    if len(refs) != 1:
        raise Unfit
    return subject, refs[0], change.key not in ("name", "date")
