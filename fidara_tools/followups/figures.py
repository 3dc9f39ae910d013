"""Follow-ups that change what is shown: another figure, a count of a list, or the records behind a count."""

from dataclasses import replace

from fidara_core.ir import Arg, Condition, Measure, Order, made_from_measures, parent_path, refs_of
from fidara_tools.editing.edits import Edit
from fidara_tools.editing.periods import date_for, period_of
from fidara_tools.editing.steps import MISFITS, ONLY_FILTER, Unfit, is_lookup, refs_in
from fidara_tools.followups.filters import where
from fidara_tools.followups.groups import regroup
from fidara_tools.followups.subject import RANKS, Subject
from fidara_tools.followups.syntax import Where
from fidara_tools.planning.direct.differences import COMPARISONS, add_gap
from fidara_tools.planning.direct.draft import Draft
from fidara_tools.planning.direct.figures import Figure, are_actual_and_budget, figures_of, measure
from fidara_tools.planning.direct.meanings import NUMBERS, is_amount
from fidara_tools.planning.direct.question import is_figure
from fidara_tools.planning.direct.syntax import Gap, Group, Item
from fidara_tools.planning.direct.words import is_a, stems

ADDING_UP = ("share", "running_total")


def show(subject: Subject, item: Item, mode: str) -> list[Subject]:
    if is_figure(item):
        # After the top five customers, "how much is overdue" may be about those five.
        if item.name.of_kind("value") and not mode:
            subject = replace(subject, cues=subject.cues | {"about"})
        found = [
            each
            for figure in figures_of(replace(item, filters=()), subject.meanings, subject.step.from_)
            for each in _with_figure(subject, figure, mode)
        ]
        if item.filters and mode in ("also", "versus", "without"):
            raise Unfit
        return (
            [then for each in found for then in where(each, Where(item.filters), "")]
            if item.filters
            else found
        )
    if subject.is_list:
        return [_with_column(subject, item, mode)]
    if item.name.of_kind("value"):
        raise Unfit
    tables = [term.table for term in item.name.of_kind("record") if not term.key]
    if len(tables) == 1 and _happens(subject, tables[0]):
        return _records_or_their_number(subject, item, tables[0], mode)
    if not subject.step.group and mode != "also":
        raise Unfit
    # "Their emails" go beside the groups, and "what about channel" takes their place.
    implied = "also" if "they" in subject.cues else "instead" if "about" in subject.cues else ""
    return regroup(subject, (Group(item.name),), mode or implied)


def _records_or_their_number(subject: Subject, item: Item, table: str, mode: str) -> list[Subject]:
    """ "Show the orders" lists them, and "what about orders" counts them."""
    if not item.name.plural:
        raise Unfit
    leaning = bool(mode) or "about" in subject.cues
    found = [rows(subject, table)] if not mode and (not leaning or subject.cues & {"list", "show"}) else []
    if not leaning or "list" in subject.cues:
        return found
    # After a sum of money, "what about invoices" may be their amount.
    owner = subject.meanings.routes.owner(subject.step.from_)
    counts = subject.figures[0].fn == "count" or (owner and owner.target == table)
    if not counts or is_a("money_record", *stems(table)[-1:]):
        raise Unfit
    return [*found, *_with_figure(subject, Figure(table, "count"), mode)]


def _happens(subject: Subject, table: str) -> bool:
    """Whether the table's rows are events, or the very rows that the answer counts."""
    noun = stems(table)[-1:]
    return table == subject.step.from_ or is_a("event_record", *noun) or is_a("money_record", *noun)


def _with_column(subject: Subject, item: Item, mode: str) -> Subject:
    step, draft = subject.step, subject.draft()
    [field, *others] = subject.fields(item.name)
    if field == subject.root and not step.select and mode in ("", "only"):
        return subject
    refs = draft.refs(field if field.columns else subject.meanings.naming(field))
    table = subject.meanings.table(subject.root)
    shown = [subject.in_full(ref) for ref in step.select] or subject.listed(draft)
    if others or mode in ("versus", "split") or (mode == "without" and not set(refs) < set(shown)):
        raise Unfit
    if mode == "without":
        return subject.changed(select=[ref for ref in shown if ref not in refs])
    # "Which customers were those" and "who was that for" ask for a parent's name.
    asks_of_them = "they" in subject.cues or (subject.is_ranking and "about" not in subject.cues and not mode)
    if mode == "only" or (mode != "also" and asks_of_them and (field.columns or field.route)):
        shown = subject.meanings.naming(subject.root).refs if table.name_columns or mode == "only" else shown
    elif mode != "also":
        raise Unfit
    return subject.joined(draft).changed(select=list(dict.fromkeys([*shown, *refs])))


def _with_figure(subject: Subject, figure: Figure, mode: str) -> list[Subject]:
    if mode == "split":
        raise Unfit
    if subject.is_list:
        if mode in ("also", "versus", "without") or figure.table != subject.step.from_:
            raise Unfit
        return [_measured(subject, figure)]
    known = [
        each.name for each, old in zip(subject.step.measures, subject.figures, strict=True) if old == figure
    ]
    if mode == "without":
        if len(known) != 1 or len(subject.figures) == 1:
            raise Unfit
        return [_kept(subject, [each for each in subject.step.measures if each.name not in known])]
    if known:
        return [
            subject
            if mode in ("also", "versus")
            else _kept(subject, [m for m in subject.step.measures if m.name in known])
        ]
    if mode in ("also", "versus"):
        return [_added(subject, figure)]
    # After "the top five customers", "what about margin" may be theirs, or the top five by margin.
    if subject.is_cut and "about" in subject.cues and mode != "instead":
        return [_added(subject, figure), *([] if subject.picks else [_swapped(subject, figure)])]
    return [_swapped(subject, figure)]


def _measure(subject: Subject, figure: Figure) -> Measure:
    draft = Draft(subject.meanings, figure.table)
    measure(draft, figure, draft.root)
    return draft.measures[0].model_copy(update={"name": subject.fresh(draft.measures[0].name)})


def _measured(subject: Subject, figure: Figure) -> Subject:
    """A figure of a list's rows."""
    subject = subject.pinned() if subject.is_cut else subject
    return subject.changed(measures=[_measure(subject, figure)], select=[], order=[])


def _kept(subject: Subject, measures: list[Measure]) -> Subject:
    step = subject.step
    if measures == step.measures:
        return subject
    alone = step.model_copy(update={"measures": [each for each in step.measures if each not in measures]})
    gone = sorted(made_from_measures(alone))
    if any(each.ref in gone for each in step.order) and subject.is_cut:
        subject = subject.pinned()
    subject = subject.edited(Edit(op="drop", refs=gone))
    if step.order and not subject.step.order:
        return subject.changed(order=[Order(ref=measures[0].name, desc=True)])
    return subject


def _added(subject: Subject, figure: Figure) -> Subject:
    step, catalogue = subject.step, subject.catalogue
    # The binder reads each metric from its own table and date. Any other figure must be of the step's own rows.
    owner = subject.meanings.routes.owner(step.from_)
    if not figure.metric and figure.table not in (step.from_, owner and owner.target):
        raise Unfit
    if any(each.where for each in step.measures):
        raise Unfit
    if subject.times or any(each.period for each in step.where):
        date_for([figure], catalogue)
        if figure.metric and figure.table != step.from_:
            _dated_as_usual(subject)
    subject = subject.edited(Edit(op="add", measures=[_measure(subject, figure)]))
    return _with_variance(subject) if are_actual_and_budget(subject.figures, subject.meanings) else subject


def _with_variance(subject: Subject) -> Subject:
    """A variance makes both figures cover the same months."""
    step, draft = subject.step, subject.draft()
    if step.select or any(each.fn in COMPARISONS for each in step.derive) or not period_of(subject.plan):
        raise Unfit
    measures = step.measures[::-1] if subject.figures[0].is_planned else step.measures
    add_gap(draft, Gap(), [each.name for each in measures])
    return subject.changed(measures=measures, derive=[*step.derive, *draft.derive])


def _dated_as_usual(subject: Subject) -> str | None:
    """The date that the answer goes by. Another table's figure has no counterpart to any but the usual one."""
    used = [each.ref for each in subject.step.where if each.period] + [
        e.args[0].ref or "" for e in subject.times
    ]
    if not used:
        return None
    usual = date_for(subject.figures or [Figure(subject.step.from_, "count")], subject.catalogue)
    if {subject.in_full(ref) for ref in used} != {usual}:
        raise Unfit
    return usual


def _swapped(subject: Subject, figure: Figure) -> Subject:
    step = subject.step
    old = step.measures[0].name if step.measures else None
    made = [each for each in step.derive if each.name in made_from_measures(step)]
    if old is None or step.distinct or any(each.where for each in step.measures):
        raise Unfit
    if any(each.ref not in subject.ranks for each in subject.picks):
        raise Unfit
    if any(each.fn not in (*COMPARISONS, *ADDING_UP, *RANKS) or refs_of(each)[0] != old for each in made):
        raise Unfit
    if not figure.adds_up and any(each.fn in ADDING_UP for each in made):
        raise Unfit
    if "part" in subject.cues and subject.is_of_today(figure):
        raise Unfit
    if not figure.metric or "part" in subject.cues:
        subject = _with_its_conditions(subject, figure.table)
    elif subject.is_of_today(figure) and not (subject.times or made):
        _dated_as_usual(subject)  # "Customers since May" picks customers, and is no period of the figure.
        subject = subject.changed(where=[each for each in subject.step.where if not each.period])
    subject = _moved(subject, figure)
    new = _measure(subject.changed(measures=[]), figure)
    names = {each.name: new.name for each in step.measures}
    step = subject.step

    def orders(some: list[Order]) -> list[Order]:
        return [Order(ref=names.get(each.ref, each.ref), desc=each.desc) for each in some]

    derive = [
        each.model_copy(
            update={
                "args": [Arg(ref=new.name)] if each.args else [],
                "order": orders(each.order),
                "label": None,
            }
        )
        if each.name in {one.name for one in made}
        else each
        for each in step.derive
    ]
    select = list(dict.fromkeys(names.get(ref, ref) for ref in step.select))
    return subject.changed(measures=[new], derive=derive, order=orders(step.order), select=select)


def _with_its_conditions(subject: Subject, table: str) -> Subject:
    """After "overdue receivables", "how many invoices" are the overdue ones. After a balance, those that have one."""
    added = []
    for figure in subject.figures:
        metric = figure.metric
        if not metric:
            continue
        columns = subject.catalogue.tables[metric.table].columns
        inner = [
            each
            for each in metric.measures
            if each.where or (each.metric and each.metric not in _plain(subject))
        ]
        balances = [
            ref
            for each in metric.measures
            for ref in refs_of(each)
            if (column := columns.get(ref.rpartition(".")[2])) and column.balance == "current"
        ]
        own = metric.where or [Condition(ref=ref, op="neq", args=[Arg(value=0)]) for ref in balances[:1]]
        if inner or (own and (metric.table != table or metric.derive or subject.figures[1:])):
            raise Unfit
        added += [c.model_copy(update={"ref": c.ref if "." in c.ref else f"{table}.{c.ref}"}) for c in own]
    return subject.edited(Edit(op="add_filter", where=added))


def _plain(subject: Subject) -> set[str]:
    """The metrics that take all the rows of the answer's own table."""
    metrics = subject.catalogue.metrics.values()
    return {each.name for each in metrics if each.table == subject.step.from_ and not each.where}


def _moved(subject: Subject, figure: Figure) -> Subject:
    """The same groups and conditions, on the rows of the figure's table and by its date."""
    step, catalogue, table = subject.step, subject.catalogue, figure.table
    dated = subject.times or any(each.period for each in step.where)
    if table == step.from_ and not (dated and figure.metric and figure.metric.date):
        if dated and figure.metric:
            date_for([figure], catalogue)
        return subject
    if any(not is_lookup(join, step.from_, catalogue) for join in step.join if join.kind not in ONLY_FILTER):
        raise Unfit
    # "How much of that was collected" is about the same invoices, whenever they were paid.
    old = None if "part" in subject.cues else _dated_as_usual(subject)
    dates = {old: date_for([figure], catalogue)} if old else {}

    def moved(ref: str) -> str:
        return dates.get(subject.in_full(ref), subject.in_full(ref))

    derive = [
        each.model_copy(
            update={
                "args": [
                    arg.model_copy(update={"ref": moved(arg.ref)}) if arg.ref else arg for arg in each.args
                ],
                "along": each.along and moved(each.along),
            }
        )
        for each in step.derive
    ]
    there = subject.changed(
        derive=derive,
        where=[each.model_copy(update={"ref": moved(each.ref)}) for each in step.where],
        group=subject.keys,
        select=[subject.in_full(ref) for ref in step.select],
    )
    bare = there.step.model_copy(update={"measures": []})
    sides = [on.left for join in step.join if join.kind in ONLY_FILTER for on in join.on]
    needed = {ref.rpartition(".")[0] for ref in (*refs_in(bare), *sides) if "." in ref}
    needed |= {step.from_ for join in step.join if join.kind in ONLY_FILTER and not join.on}
    if any(parent_path(catalogue, table, each) is None for each in needed):
        # The orders behind one product's revenue can still be counted from their lines.
        owner = subject.meanings.routes.owner(step.from_)
        if figure.fn == "count" and owner and owner.target == table:
            return subject
        raise Unfit
    ranked = [key.rpartition(".")[0] for key in subject.keys]
    joins = [
        join if join.kind in ONLY_FILTER else join.model_copy(update={"on": []})
        for join in step.join
        if join.kind in ONLY_FILTER or (join.table in ranked and join.table != table)
    ]
    lifts = [each for each in step.lift if parent_path(catalogue, table, each.rpartition(".")[0]) is not None]
    return there.changed(from_=table, join=joins, lift=lifts)


def count(subject: Subject, mode: str) -> list[Subject]:
    """ "How many?" of a list, or of the records behind a figure."""
    tables = {figure.table for figure in subject.figures} or {subject.step.from_}
    if subject.is_list:
        return _with_figure(subject, Figure(subject.step.from_, "count"), mode)
    # Of a breakdown it may be the groups, and of revenue the orders, their lines or the units.
    if len(tables) > 1 or (subject.step.group and mode != "also" and subject.figures[0].fn != "count"):
        raise Unfit
    table = tables.pop()
    if subject.meanings.routes.owner(table):
        raise Unfit
    if subject.step.group and mode != "also":
        return regroup(subject, (), "")
    return _with_figure(subject, Figure(table, "count"), mode)


def worth(subject: Subject, mode: str) -> list[Subject]:
    """The sum of the rows' amount. Where they have several, such as a total and a balance, each is a choice."""
    if not subject.is_list and [each.fn for each in subject.figures] != ["count"]:
        # After units sold, "in dollars" is their revenue.
        sales = subject.meanings.lexicon.first(["sales", "revenue"], "metric")
        units = subject.meanings.lexicon.first(["units_sold"], "metric")
        if sales and units and subject.figures == figures_of(Item(units), subject.meanings):
            return show(subject, Item(sales), mode or "instead")
        return regroup(subject, (), "")
    table = subject.meanings.table(subject.root)
    columns = [
        each for each in table.columns.values() if is_amount(each) or (each.balance and each.type in NUMBERS)
    ]
    if any(each.period for each in subject.step.where):
        columns = [each for each in columns if each.balance != "current"]
    columns = subject.unsettled or columns
    names = dict.fromkeys(each.base or each.name for each in columns)
    found = []
    for name in names:
        try:
            found += _with_figure(subject, Figure(table.name, "sum", name), mode)
        except MISFITS:
            continue
    return found


def counted(subject: Subject) -> Subject:
    """A list that is asked for by some kind is counted. Payments by month could as well be their amount."""
    if are_money(subject):
        raise Unfit
    return _measured(subject, Figure(subject.step.from_, "count"))


def as_a_rate(subject: Subject) -> Item | None:
    """The metric that is named as the rate of the answer's one figure."""
    metrics = [each.metric for each in subject.step.measures]
    if len(metrics) != 1 or not metrics[0]:
        return None
    rate = subject.meanings.lexicon.first([f"{metrics[0]}_rate"], "metric")
    return Item(rate) if rate else None


def are_money(subject: Subject) -> bool:
    """Whether each row is a sum of money, as a payment is."""
    return any(is_a("money_record", word) for word in stems(subject.step.from_))


def rows(subject: Subject, table: str | None = None) -> Subject:
    """The records behind a figure."""
    if subject.is_list:
        if table not in (None, subject.step.from_):
            raise Unfit
        return subject
    figures = subject.figures
    if not figures or any(each.where for each in subject.step.measures):
        raise Unfit
    if table is None:
        owner = subject.meanings.routes.owner(figures[0].table)
        # Behind revenue there are orders and lines, and behind "the top five customers" those very five.
        if (
            owner
            or subject.is_cut
            or any(each.fn == "count_distinct" or each.table != figures[0].table for each in figures)
        ):
            raise Unfit
        table = figures[0].table
    subject = _with_its_conditions(subject.pinned() if subject.is_cut else subject, table)
    subject = _moved(subject, Figure(table, "count"))
    step = subject.step
    if step.from_ != table or any(
        join.kind not in ONLY_FILTER and not is_lookup(join, table, subject.catalogue) for join in step.join
    ):
        raise Unfit
    gone = {*made_from_measures(step), *step.group}
    return subject.changed(
        measures=[],
        group=[],
        select=[],
        fill=None,
        derive=[each for each in step.derive if each.name not in gone],
        order=[],
    )
