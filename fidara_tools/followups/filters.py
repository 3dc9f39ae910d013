"""Follow-ups that change which rows count: "only the West", "without web orders", "all regions"."""

from contextlib import suppress
from dataclasses import replace

from fidara_core import Data, NoMatch, SeveralMatches
from fidara_core.catalogue import Column
from fidara_core.ir import Arg, Condition, Order, Plan, Step
from fidara_tools.editing.filters import filtered, unfiltered
from fidara_tools.editing.steps import Unfit, reaches, with_step
from fidara_tools.followups.lookup import NameColumn, holders, name_columns
from fidara_tools.followups.subject import Subject
from fidara_tools.followups.syntax import Named, Unfilter, Where
from fidara_tools.planning.direct.figures import Figure, figures_of, measure
from fidara_tools.planning.direct.filters import Filtering
from fidara_tools.planning.direct.meanings import Field
from fidara_tools.planning.direct.phrases import tables_named
from fidara_tools.planning.direct.syntax import (
    THE_AMOUNT,
    Item,
    Name,
    OneOf,
    Related,
    Team,
    Term,
    Test,
    Threshold,
)
from fidara_tools.planning.direct.thresholds import bounds
from fidara_tools.planning.direct.typed_names import Home

PICKING = ("eq", "in", "named", "is_true")
EXCLUDING = ("neq", "not_in", "not_named", "is_false")


class NoSuchName(Unfit):
    """The words were taken for a name, but no row has it. They may be something else."""


def where(subject: Subject, change: Where, mode: str) -> list[Subject]:
    if threshold := _on_the_figure(subject, change):
        if mode == "without":
            raise Unfit
        return [_having(subject, threshold)]
    if bounded := _amount_or_balance(subject, change):
        return [each for test in bounded for each in where(subject, replace(change, filters=(test,)), mode)]
    filters, anchor, draft = change.filters, subject.root, subject.draft()
    if change.noun:
        anchor = subject.meanings.find(change.noun, anchor, "record")
    if mode == "without":
        if filters[1:] or not isinstance(filters[0], OneOf | Related) or filters[0].negated:
            raise Unfit
        filters = (replace(filters[0], negated=True),)
    conditions = Filtering(draft, anchor).all(filters)
    # Of what was invoiced, "how much is still outstanding" is not the whole amount of the unpaid invoices.
    sums = [each for each in subject.figures if each.fn != "count" and not subject.is_of_today(each)]
    if sums and "they" in subject.cues and (balances := subject.changed(where=conditions).unsettled):
        subject = _as_its_balance(subject, balances)
    # Beside figures for a period, "with no orders" may or may not mean in that period.
    if draft.derive or (draft.filtering and any(each.period for each in subject.step.where)):
        raise Unfit
    return _narrowed(subject.joined(draft), conditions, mode) if conditions else [subject.joined(draft)]


def _as_its_balance(subject: Subject, balances: list[Column]) -> Subject:
    """What is left today of the amount that the answer adds up."""
    step, names = subject.step, {each.base or each.name for each in balances}
    metric = subject.figures[0].metric
    is_whole = not metric or not (metric.where or metric.derive or metric.measures[1:])
    if len(names) != 1 or step.measures[1:] or step.derive or subject.is_cut or not is_whole:
        raise Unfit
    if subject.figures[0].table != step.from_ or not subject.figures[0].adds_up:
        raise Unfit
    draft = subject.draft()
    column = subject.meanings.column(subject.root.at(*names))
    left = measure(draft, Figure(step.from_, "sum", column.name, label=column.label), draft.root)
    order = [Order(ref=left, desc=each.desc) if each.ref in step.own_names else each for each in step.order]
    return subject.changed(measures=draft.measures, order=order, select=[], balances_now=True)


def _amount_or_balance(subject: Subject, change: Where) -> list[Test]:
    """Of unpaid invoices, "over 500" may be their amount or what is left of it."""
    test, table = change.filters[0], subject.meanings.table(subject.root)
    if change.filters[1:] or not (isinstance(test, Test) and test.about == THE_AMOUNT and subject.unsettled):
        return []
    amount = subject.meanings.called(THE_AMOUNT, subject.root).columns[0]
    columns = dict.fromkeys(each.base or each.name for each in (table.columns[amount], *subject.unsettled))
    return [replace(test, name=Name((Term("column", table.name, (name,)),)), about=()) for name in columns]


def _on_the_figure(subject: Subject, change: Where) -> Threshold | None:
    """ "Over 10k" of a breakdown is about its figure, and so is "with more than 5 orders" if that is the figure."""
    if not subject.step.group or change.filters[1:]:
        return None
    first, grouped = change.filters[0], {key.rpartition(".")[0] for key in subject.keys}
    if change.noun and subject.meanings.find(change.noun, subject.root, "record").table not in grouped:
        return None
    if isinstance(first, Threshold):
        return first if figures_of(first.figure, subject.meanings) == subject.figures[:1] else None
    if not (isinstance(first, Test) and first.about == THE_AMOUNT):
        return None
    if first.negated or len(subject.figures) != 1:
        raise Unfit
    # Of a count, "over 500" may as well be each record's amount.
    if subject.figures[0].fn == "count" and not change.noun:
        raise Unfit
    return Threshold(Item(Name(())), first.op, first.values)


def _having(subject: Subject, threshold: Threshold) -> Subject:
    name = subject.step.measures[0].name
    test = Condition(ref=name, op=threshold.op, args=bounds(threshold, subject.figures[0], subject.meanings))
    kept = [each for each in subject.step.where if (each.ref, each.op[0]) != (name, test.op[0])]
    return subject.changed(where=[*kept, test])


async def named(subject: Subject, change: Named, mode: str, data: Data) -> list[Subject]:
    if change.is_team:
        return _of_team(subject, change, mode)
    if mode in ("", "instead") and not change.kind and (other := await _in_its_place(subject, change, data)):
        return [other]
    found = []
    for column in await _columns_with(subject, change, data):
        args = [Arg(value=text) for text in change.texts]
        test = Condition(ref=column.ref, op="not_named" if mode == "without" else "named", args=args)
        found += _narrowed(subject, [test], mode)
    return found


def _of_team(subject: Subject, change: Named, mode: str) -> list[Subject]:
    owner = subject.meanings.lexicon.owner
    if not owner or change.texts[1:] or mode not in ("", "only"):
        raise Unfit
    table = subject.catalogue.tables[tables_named(owner).pop()]
    leader = Name((Home(table.name, table.name_columns, table.label, True).term(change.texts[0]),))
    kept = [each for each in subject.step.where if not each.below]
    return where(subject.changed(where=kept), Where((Team(leader),)), "only")


async def _in_its_place(subject: Subject, change: Named, data: Data) -> Subject | None:
    """Another name for one that is out of the main step's plain reach: a film's category, or a far parent."""
    near = {each.ref for each in name_columns(subject.step.from_, subject.catalogue)}
    for place, step in enumerate(subject.plan.steps):
        for test in step.where:
            name, _, column = test.ref.rpartition(".")
            table = subject.catalogue.tables.get(name)
            if not table or test.op != "named" or test.any or test.ref in near:
                continue
            columns = table.name_columns if column in table.name_columns else (column,)
            if (await holders(data, [NameColumn(name, columns)], change.texts))[0]:
                new = test.model_copy(update={"args": [Arg(value=text) for text in change.texts]})
                steps = list(subject.plan.steps)
                steps[place] = step.model_copy(
                    update={"where": [new if c is test else c for c in step.where]}
                )
                return subject.with_plan(subject.plan.model_copy(update={"steps": steps}))
    return None


async def _columns_with(subject: Subject, change: Named, data: Data) -> list[NameColumn]:
    """A column that the answer already uses comes first, and a whole name before a part of one."""
    step, catalogue = subject.step, subject.catalogue
    columns = [each for each in name_columns(step.from_, catalogue) if reaches(step, each.table, catalogue)]
    used = {*subject.keys, *(subject.in_full(each.ref) for each in subject.filters)}
    likely = [each for each in columns if each.ref in used]
    if change.kind:
        refs = {_ref(subject, field) for field in subject.fields(change.kind)}
        likely = [each for each in columns if each.ref in refs]
        # In "West customers" the noun is not what the name is of.
        columns = columns if change.kind.plural else likely
    if whole := (await holders(data, likely, change.texts))[0]:
        return whole
    whole, partial = await holders(data, columns, change.texts)
    if len({each.columns for each in whole}) == 1 and all(_is_kind(subject, each) for each in whole):
        tables = subject.likeliest([each.table for each in whole])
        whole = [each for each in whole if each.table in tables]
    if found := whole or [each for each in partial if each in likely] or partial:
        return found
    # The name matcher forgives a missing accent or a slip of spelling, and says so.
    picked = [each for each in likely if each.ref not in subject.keys]
    likely = picked or likely
    if len(likely) == 1 and (change.kind or all(len(text) > 4 for text in change.texts)):
        ref = likely[0].ref
        test = Condition(ref=ref, op="named", args=[Arg(value=text) for text in change.texts])
        with suppress(NoMatch, SeveralMatches):
            await data.run(
                Plan(steps=[Step(name="found", from_=likely[0].table, where=[test], select=[ref], limit=1)])
            )
            return likely
    raise NoSuchName


def _is_kind(subject: Subject, column: NameColumn) -> bool:
    return column.columns != subject.catalogue.tables[column.table].name_columns


def _ref(subject: Subject, field: Field) -> str:
    return (field if field.columns else subject.meanings.naming(field)).refs[-1]


def _narrowed(subject: Subject, conditions: list[Condition], mode: str) -> list[Subject]:
    if (
        mode in ("also", "versus")
        and conditions[0].op in PICKING
        and (wider := _widened(subject, conditions))
    ):
        return [_beside(wider, conditions[0]) if mode == "versus" else wider]
    if mode in ("versus", "split") or (mode == "also" and conditions[0].op in PICKING):
        raise Unfit
    if all(each.op in EXCLUDING for each in conditions):
        return [_excluding(subject, conditions)]
    if not all(each.op in PICKING for each in conditions):
        bounded = [(each.ref, each.op[0]) for each in conditions]
        kept = [each for each in subject.step.where if (subject.in_full(each.ref), each.op[0]) not in bounded]
        return [_with(subject.changed(where=kept), conditions)]
    refs = [ref for each in conditions for ref in _same_matter(subject, each.ref)]
    if mode == "only" or "they" in subject.cues:
        refs = [each.ref for each in conditions]
    added = _with(_without(subject, refs), conditions)
    others = [
        ref for each in added.filters if each.op in PICKING and (ref := added.in_full(each.ref)) not in refs
    ]
    rivals = [ref for ref in others if any(_are_rivals(subject, ref, each.ref) for each in conditions)]
    if mode == "only" or "they" in subject.cues or not rivals:
        return [added]
    # After an answer for one customer, "what about the West" may be instead of that customer, or within it.
    swapped = _with(_without(subject, [*refs, *rivals]), conditions)
    return [swapped] if mode == "instead" and not rivals[1:] else [swapped, added]


def _are_rivals(subject: Subject, old: str, new: str) -> bool:
    """Whether two columns describe the same thing, so that one's value may be meant in place of the other's."""
    tables = [ref.rpartition(".")[0] for ref in (old, new)]
    if tables[0] == tables[1]:
        listed = [
            subject.catalogue.tables[tables[0]].columns.get(ref.rpartition(".")[2]) for ref in (old, new)
        ]
        return not all(column and column.values and column.values.options for column in listed)
    party, routes = subject.meanings.party(subject.root), subject.meanings.routes
    names = {each.ref for each in name_columns(subject.step.from_, subject.catalogue)}
    related = tables[0] in routes.ancestors(tables[1]) or tables[1] in routes.ancestors(tables[0])
    of_the_party = bool(party) and all(party and each in routes.ancestors(party.table) for each in tables)
    return {old, new} <= names and (related or of_the_party)


def _same_matter(subject: Subject, ref: str) -> list[str]:
    """The ref, and those of the answer's filters that test the same columns: "open" is a matter of status."""

    def tested(each: str) -> set[str]:
        table, _, name = each.rpartition(".")
        known = (
            subject.catalogue.tables[table].filters.get(name) if table in subject.catalogue.tables else None
        )
        return {f"{table}.{test.ref.rpartition('.')[2]}" for test in known.formula.where} if known else {each}

    olds = [subject.in_full(each.ref) for each in subject.filters]
    return [ref, *(old for old in olds if tested(old) == tested(ref))]


def _with(subject: Subject, conditions: list[Condition]) -> Subject:
    return subject.with_plan(filtered(subject.plan, conditions, subject.catalogue))


def _without(subject: Subject, refs: list[str]) -> Subject:
    return subject.with_plan(with_step(subject.plan, unfiltered(subject.step, refs, subject.catalogue)))


def _values(condition: Condition) -> set[str]:
    return {str(arg.value).casefold() for arg in condition.args}


def _defaults_on(subject: Subject, condition: Condition) -> list[str]:
    """The lift that would bring back the rows with these values, if a default leaves them out."""
    table, _, column = condition.ref.rpartition(".")
    rules = [each.rule for each in subject.catalogue.tables[table].defaults if not each.required]
    left_out = {
        str(v).casefold() for r in rules if r.column == column and r.op in ("neq", "not_in") for v in r.values
    }
    return [condition.ref] if left_out and left_out == _values(condition) else []


def _excluding(subject: Subject, conditions: list[Condition]) -> Subject:
    first = conditions[0]
    if lifts := _defaults_on(subject, first) if not conditions[1:] else []:
        subject = subject.changed(lift=[each for each in subject.step.lift if each not in lifts])
    same = [each for each in subject.filters if subject.in_full(each.ref) == first.ref and each.op in PICKING]
    if same and not conditions[1:] and all(_values(each) <= _values(first) for each in same):
        raise Unfit  # After "only the West", "drop the West" may mean its rows or the filter.
    return subject if lifts and not same else _with(subject, conditions)


def _widened(subject: Subject, conditions: list[Condition]) -> Subject | None:
    """ "Include cancelled orders" lifts a default, and "the East too" adds to a filter or ends an exclusion."""
    new = conditions[0]
    same = [each for each in subject.filters if subject.in_full(each.ref) == new.ref]
    if conditions[1:] or _same_matter(subject, new.ref)[len(same) + 1 :]:
        return None
    if undone := [each for each in same if each.op in EXCLUDING and _values(each) == _values(new)]:
        return subject.changed(where=[each for each in subject.step.where if each not in undone])
    if same and all(each.op in ("eq", "in", "named") for each in same) and (not same[1:] or same[0].any):
        args = [arg for each in (*same, new) for arg in each.args]
        op = "named" if any(each.op == "named" for each in (*same, new)) else "in"
        return _with(_without(subject, [new.ref]), [Condition(ref=new.ref, op=op, args=args)])
    if lifts := _defaults_on(subject, new):
        return subject.changed(lift=list(dict.fromkeys([*subject.step.lift, *lifts])))
    return None


def _beside(subject: Subject, condition: Condition) -> Subject:
    """To compare two values of a column, the answer is grouped by it."""
    step = subject.step
    if not step.measures or subject.is_cut or step.select:
        raise Unfit
    return subject if condition.ref in subject.keys else subject.changed(group=[condition.ref, *step.group])


def unfilter(subject: Subject, change: Unfilter) -> list[Subject]:
    refs = [subject.in_full(each.ref) for each in subject.filters]
    if change.name is None:
        if change.said_filter:
            return [_without(subject, refs)]
        found = [subject.uncut()] * subject.is_cut + [_without(subject, refs)] * bool(refs)
        return found[:1] if subject.is_ranking else found
    values = {f"{term.table}.{term.columns[0]}" for term in change.name.of_kind("value")} & set(refs)
    if values and change.said_filter:
        return [_without(subject, list(values))]
    fields = subject.fields(change.name)
    own = {_ref(subject, field) for field in fields}
    if own & set(subject.keys) and subject.is_cut and not change.said_filter:
        return [subject.uncut()]
    if own & set(refs):
        return [_without(subject, list(own))]
    # "All customers" ends whatever picks among them.
    tables = {field.table for field in fields if not field.columns}
    above = {name for table in tables for name in subject.meanings.routes.ancestors(table)}
    on_them = [ref for ref in refs if ref.rpartition(".")[0] in tables]
    on_parents = [ref for ref in refs if ref.rpartition(".")[0] in above - tables]
    if on_them and not on_parents:
        return [_without(subject, on_them)]
    raise Unfit
