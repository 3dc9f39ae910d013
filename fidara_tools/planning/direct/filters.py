"""Turning the conditions of a question into those of a step."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from fidara_core.ir import Arg, Condition, Join, On
from fidara_tools.planning.direct.belonging import mine, team
from fidara_tools.planning.direct.comparisons import (
    OPPOSITE,
    compare,
    named,
    one_of,
)
from fidara_tools.planning.direct.doubts import may_cover_others
from fidara_tools.planning.direct.draft import Draft
from fidara_tools.planning.direct.figures import Figure, date_of, measure, only_figure
from fidara_tools.planning.direct.meanings import DATES, NUMBERS, Field, is_amount, last_word
from fidara_tools.planning.direct.places import kind_of_place
from fidara_tools.planning.direct.routes import backwards
from fidara_tools.planning.direct.syntax import (
    THE_AMOUNT,
    THE_PRICE,
    Ambiguous,
    Called,
    During,
    Either,
    Filter,
    Item,
    Lasting,
    Mine,
    Name,
    OneOf,
    Place,
    Related,
    Team,
    Term,
    Test,
    Threshold,
    Turn,
    Unreadable,
    Value,
    record_name,
    shared_terms,
)
from fidara_tools.planning.direct.thresholds import admits_no_rows, bounds, takes_in_none, up_to_today
from fidara_tools.planning.direct.words import is_a, meaning, parts, plural, stems

Dated = Callable[[], Field]


class Filtering:
    """Applies conditions to the rows at `anchor`. `dated` gives the date that a bare period is about."""

    def __init__(self, draft: Draft, anchor: Field, dated: Dated | None = None) -> None:
        self.draft, self.anchor, self.meanings = draft, anchor, draft.meanings
        self.dated = dated or (lambda: self.meanings.date(anchor))
        self._reaches_across = False

    def all(self, filters: Sequence[Filter]) -> list[Condition]:
        conditions: list[Condition] = []
        waiting = list(filters)
        while waiting:
            first = waiting.pop(0)
            if isinstance(first, Related | Threshold):
                first = self._with_its_own(first, waiting)
            conditions += self.one(first)
        # An invoice that was "paid late" is not one that is paid and still overdue.
        settled = any(is_a("settling", str(arg.value).lower()) for each in conditions for arg in each.args)
        owing = (stems(each.ref.rpartition(".")[2]) for each in conditions if each.op == "is_true")
        if settled and any(is_a("late", *name) or is_a("unsettled", *name) for name in owing):
            raise Unreadable
        # A product that is low on stock, and is kept in Reno, need not be "low on stock in Reno".
        if self._reaches_across and any(map(self._may_read_children, conditions)):
            raise Unreadable
        return conditions

    def _may_read_children(self, condition: Condition) -> bool:
        table = self.meanings.table(self.anchor)
        name = condition.ref.removeprefix(f"{table.name}.")
        return name in table.filters or (name in table.columns and table.columns[name].reads_children)

    def one(self, each: Filter) -> list[Condition]:
        match each:
            case Test():
                return self._test(each)
            case OneOf():
                return self._one_of(each)
            case Place():
                return self._place(each)
            case Lasting():
                return self._lasting(each)
            case Called():
                return self.called(each)
            case During():
                return self._during(each)
            case Related():
                return self._related(each)
            case Threshold():
                return self._threshold(each)
            case Either():
                return self._either(each)
            case Mine():
                return self._mine()
            case Team():
                return team(self.draft, self.anchor, each)
            case Turn():
                return []

    def tables_used(self, each: Filter, table: str) -> set[str] | None:
        """The other tables that a condition would read if it were about `table`; None if it cannot be."""
        trial = Draft(self.meanings, table)
        try:
            Filtering(trial, trial.root).one(each)
        except Unreadable:
            return None
        return {
            *trial.routes,
            *(step.from_ for step in trial.earlier),
            *(j.table for j in trial.filtering),
        } - {table}

    def _with_its_own(self, head: Related | Threshold, waiting: list[Filter]) -> Filter:
        """In "customers with orders in March", what follows "orders" is about orders while it can be."""
        if isinstance(head, Related):
            head = self._metric_as_rows(head)
            item, record = head.item, self.meanings.record(head.item.name, self.anchor)
            table, below = record.table, not all(link.up for link in record.route[len(self.anchor.route) :])
        else:
            item, table, below = head.figure, only_figure(head.figure, self.meanings).table, True
        taken: list[Filter] = []
        while waiting:
            turned = isinstance(waiting[0], Turn) and len(waiting) > 1
            each = waiting[turned]
            if isinstance(each, During) and not each.date:
                if not below or (turned and not any(isinstance(known, During) for known in taken)):
                    break
            else:
                # "Customer Welding" is a customer's name, or nothing.
                is_typed = isinstance(each, OneOf) and each.names[0].is_typed
                if (
                    is_typed
                    and isinstance(head, Related)
                    and not (head.having or item.name.plural or item.filters)
                ):
                    raise Unreadable
                used = self.tables_used(each, table)
                if used is None or self.anchor.table in used:
                    break
                outer = self.tables_used(each, self.anchor.table)
                if turned and outer is not None and (below or table not in outer):
                    if isinstance(each, Related | Threshold):
                        break
                    raise Ambiguous
            taken.append(each)
            del waiting[: turned + 1]
        item = replace(item, filters=(*item.filters, *taken))
        return replace(head, item=item) if isinstance(head, Related) else replace(head, figure=item)

    def _metric_as_rows(self, each: Related) -> Related:
        """To have "no sales" is to have none of the rows that they are added up from."""
        name = each.item.name
        if name.of_kind("record") or len(name.of_kind("metric")) != 1:
            return each
        metric = self.meanings.catalogue.metrics[str(name.of_kind("metric")[0].value)]
        sold = self.meanings.lexicon.first((" ".join(noun) for noun in parts()["sales_figure"]), "metric")
        if not sold or sold.terms[0] not in name.terms or metric.where or not each.having:
            raise Unreadable
        rows = Field((), metric.table)
        if date_of(Figure(metric.table, metric=metric), self.meanings, rows) != self.meanings.date(rows):
            raise Unreadable
        return replace(each, item=replace(each.item, name=record_name(metric.table, plural=True)))

    def _mine(self) -> list[Condition]:
        """The user's regions are those where they have a customer, and their budget is that of those regions."""
        party = self.meanings.lexicon.party
        is_plan = is_a("plan_figure", *stems(self.anchor.table)[-1:])
        area = self.meanings.only_parent(self.anchor) if is_plan else self.anchor
        is_area = area and meaning("place_column", *stems(area.table)) == "area"
        if party and area and is_area and not self.meanings.owned(self.anchor):
            return Filtering(self.draft, area).one(Related(Item(party, filters=(Mine(),)), having=True))
        return mine(self.draft, self.anchor)

    def _typed(self, each: OneOf) -> list[Condition]:
        """Names that were found in the data: of these rows, of a parent, or of something paired with them."""
        terms = shared_terms(each.names)
        values = tuple(Value(str(name.terms[0].value)) for name in each.names)
        if any(term.table in self.meanings.routes.ancestors(self.anchor.table) for term in terms):
            field = self.meanings.find(Name(terms), self.anchor, "value")
            if not any(name.terms[0].is_part for name in each.names):
                return named(self.draft, field, values, negated=each.negated)
            if values[1:]:
                raise Unreadable
            return compare(self.draft, field, "contains", values, each.negated)
        route = self.meanings.routes.between(self.anchor.table, terms[0].table)
        between = [self.meanings.catalogue.tables[link.child] for link in route if not link.up]
        self.draft.by_its_lines |= any(is_amount(c) for table in between for c in table.columns.values())
        rows = Item(record_name(terms[0].table), filters=(replace(each, negated=False),))
        return self._related(Related(rows, negated=each.negated))

    def _test(self, test: Test) -> list[Condition]:
        if test.name and test.op == "not_null" and all(term.is_filter for term in test.name.terms):
            return self._one_of(OneOf((test.name,), test.negated))  # "With low stock".
        if test.name is None:
            by_price = test.about == THE_AMOUNT and is_a("sold_record", *stems(self.anchor.table)[-1:])
            priced = by_price and all(value.currency for value in test.values)
            field = self.meanings.called(THE_PRICE if priced else test.about, self.anchor)
        elif rows := self._of_its_rows(test):
            return self._related(rows)
        else:
            field = self.meanings.find(test.name, self.anchor, "column", "record", "event")
            if not all(link.up for link in field.route[len(self.anchor.route) :]):
                raise Unreadable
            if not field.columns:
                if test.op != "eq" or field == self.anchor:
                    raise Unreadable
                return Filtering(self.draft, field).called(Called(test.values), negated=test.negated)
        if not test.average:
            return compare(self.draft, field, test.op, test.values, test.negated)
        if test.negated or field.route or self.meanings.column(field).type not in NUMBERS:
            raise Unreadable
        overall = Draft(self.meanings, field.table, self.draft.earlier)
        mean = measure(overall, Figure(field.table, "avg", field.columns[0]), overall.root)
        args = [Arg(ref=f"{overall.keep('overall')}.{mean}")]
        return [Condition(ref=self.draft.ref(field), op=test.op, args=args)]

    def _of_its_rows(self, test: Test) -> Related | None:
        """Customers "more than 60 days overdue" have an invoice that is, and orders "over 5% off" such a line."""
        terms = test.name.of_kind("column") if test.name and test.op in ("gt", "gte") else []
        if len(terms) != 1 or test.negated:
            return None
        rows = Field((), terms[0].table, terms[0].columns)
        table, party, whole = rows.table, self.meanings.party(rows), self.meanings.routes.owner(rows.table)
        is_late = (
            is_a("several", stems(rows.columns[0])[0] + "s") and party and party.table == self.anchor.table
        )
        is_rate = self.meanings.column(rows).unit == "%" and whole and whole.target == self.anchor.table
        if not (is_late or is_rate):
            return None
        return Related(Item(record_name(table, plural=True), filters=(test,)), having=True)

    def _place(self, each: Place) -> list[Condition]:
        self.meanings.guessed = True
        if each.said != "in" and not any(kind_of_place(value.text) for value in each.values):
            find = self.meanings.only_parent if each.said == "by" else self.meanings.party
            if party := find(self.anchor):
                return Filtering(self.draft, party).called(Called(each.values), negated=each.negated)
            if each.said != "from":
                raise Unreadable
        fields = {self.meanings.place(value.text, self.anchor) for value in each.values}
        if len(fields) > 1:
            raise Unreadable
        return named(self.draft, fields.pop(), each.values, negated=each.negated)

    def _lasting(self, each: Lasting) -> list[Condition]:
        columns = self.meanings.table(self.anchor).columns.values()
        timed = [(c, unit) for c in columns if (unit := meaning("duration", c.unit or last_word(c)))]
        if len(timed) != 1:
            raise Unreadable
        bound = Value("", each.milliseconds / int(timed[0][1]))
        return compare(self.draft, self.anchor.at(timed[0][0].name), each.op, (bound,), False)

    def _one_of(self, each: OneOf) -> list[Condition]:
        if any(name.is_typed for name in each.names):
            return self._typed(each)
        found = [self.meanings.find_term(name, self.anchor, "value") for name in each.names]
        if any(term.is_filter for _, term in found):
            return self._named_filters(found, negated=each.negated)
        if len({field for field, _ in found}) > 1:
            raise Unreadable
        # In "payments received", a table is meant sooner than some parent's value of that name.
        if found[0][0].route and any(not term.key for name in each.names for term in name.of_kind("record")):
            raise Unreadable
        # "In USD" is more often a wish to convert than to leave other currencies out.
        units = {column.unit_column for column in self.meanings.table(found[0][0]).columns.values()}
        if found[0][0].columns[0] in units:
            raise Unreadable
        column = self.meanings.column(found[0][0])
        if any(not term.covers and may_cover_others(column, term.value) for _, term in found):
            raise Unreadable
        values = list(dict.fromkeys(value for _, term in found for value in term.covers or (term.value,)))
        return [one_of(self.draft.ref(found[0][0]), values, negated=each.negated)]

    def _named_filters(self, found: list[tuple[Field, Term]], *, negated: bool) -> list[Condition]:
        # "New orders" are not the orders of new customers, so a parent's word does not count.
        if any(not term.is_filter or field.route != self.anchor.route for field, term in found):
            raise Unreadable
        conditions = [
            Condition(ref=self.draft.ref(field), op="is_false" if term.value == negated else "is_true")
            for field, term in found
        ]
        return conditions if negated else self.draft.any_of(conditions)

    def called(self, each: Called, *, negated: bool = False) -> list[Condition]:
        table = self.meanings.table(self.anchor)
        if any(value.number is None for value in each.values):
            columns = table.name_columns
        else:
            # "Order 1042" could be the key or the number that people see.
            numbered = any(
                words[:-1] in ((), stems(table.name)) and is_a("record_number", *words[-1:])
                for words in map(stems, set(table.columns) - set(table.primary_key))
            )
            columns = () if numbered or table.primary_key[1:] else table.primary_key
        if not columns:
            raise Unreadable
        return compare(self.draft, self.anchor.at(*columns), "eq", each.values, negated)

    def _during(self, each: During) -> list[Condition]:
        if each.date:
            field, term = self.meanings.find_term(each.date, self.anchor, "event", "column")
            # Credit notes "issued in May" are not those of the invoices that were issued then.
            if (
                term.kind == "event"
                and field.table != self.anchor.table
                and self.meanings.table(self.anchor).primary_date
            ):
                raise Unreadable
        else:
            table = self.meanings.table(self.anchor)
            years = [name for name in table.columns if is_a("year_column", *stems(name))]
            field = self.anchor.at(*years) if years and not table.primary_date else self.dated()
        column, period = self.meanings.column(field), each.period
        if each.closing and not any(
            c.balance == "snapshot" for c in self.meanings.table(field).columns.values()
        ):
            raise Unreadable
        if column.type in DATES:
            dated = Condition(ref=self.draft.ref(field), op=each.op, period=period)
            return [dated, *self._despite_defaults(each.date, field)]
        if "year" not in stems(column.name) or period.unit != "year" or not period.year:
            raise Unreadable
        if column.type not in NUMBERS and each.op != "in_period":
            raise Unreadable
        year = Arg(value=period.year if column.type in NUMBERS else str(period.year))
        return [Condition(ref=self.draft.ref(field), op=each.op.replace("in_period", "eq"), args=[year])]

    def _despite_defaults(self, verb: Name | None, date: Field) -> list[Condition]:
        """Rows "cancelled in May" must be selected as cancelled, or a default would leave them all out."""
        rules = [default.rule for default in self.meanings.table(date).defaults]
        return [
            one_of(self.draft.ref(date.at(rule.column)), [term.value], negated=False)
            for term in (verb.of_kind("value") if verb else ())
            for rule in rules
            if (term.table, term.columns) == (date.table, (rule.column,))
            and (term.value in rule.values) == (rule.op in ("neq", "not_in"))
        ]

    def _either(self, each: Either) -> list[Condition]:
        joins, conditions = len(self.draft.filtering), []
        for choice in each.choices:
            made = self.one(choice)
            if len(made) != 1 and len({condition.any for condition in made} - {None}) != 1:
                raise Unreadable
            if len(self.draft.filtering) > joins or len({condition.any for condition in made}) > 1:
                raise Unreadable
            conditions += made
        if all(condition.op == "eq" and condition.ref == conditions[0].ref for condition in conditions):
            return [Condition(ref=conditions[0].ref, op="in", args=[each.args[0] for each in conditions])]
        return self.draft.any_of(conditions)

    def _related(self, each: Related) -> list[Condition]:
        record = self.meanings.record(each.item.name, self.anchor)
        route, filters = record.route[len(self.anchor.route) :], each.item.filters
        if not route or not (each.having or filters):
            raise Unreadable
        if each.verb and any(
            t.table == self.anchor.table and t.kind in ("value", "event") for t in each.verb.terms
        ):
            raise Unreadable
        if each.negated:
            filters = tuple(map(up_to_today, filters))
        if not all(link.up for link in route):
            if not each.having and not any(link.up for link in route):
                raise Unreadable
            self._reaches_across |= not each.having
            inner = Draft(self.meanings, record.table, self.draft.earlier)
            inner.where = Filtering(inner, inner.root).all(filters)
            self._keep_matching(record, inner, "has_no" if each.negated else "has")
            return []
        if not filters:
            key = self.anchor.onward(route[:-1]).at(route[-1].key.columns[0])
            return [Condition(ref=self.draft.ref(key), op="is_null" if each.negated else "not_null")]
        parent = Filtering(self.draft, record)
        match filters:
            case _ if not each.negated:
                conditions = parent.all(filters)
                # Revenue "with cancelled orders" may be theirs alone, or include them.
                left_out = [f"{record.table}.{d.rule.column}" for d in self.meanings.table(record).defaults]
                if each.having and any(condition.ref in left_out for condition in conditions):
                    raise Unreadable
                return conditions
            case [Called() as called]:
                return parent.called(called, negated=True)
            case [OneOf() | Place() as only]:
                return parent.one(replace(only, negated=not only.negated))
        raise Unreadable

    def _threshold(self, each: Threshold) -> list[Condition]:
        """Records with no rows are in no group, so "below 100" is written as "not 100 or more"."""
        figure = only_figure(each.figure, self.meanings)
        record = self.anchor.onward(self.meanings.routes.between(self.anchor.table, figure.table))
        inner = Draft(self.meanings, figure.table, self.draft.earlier)
        dated = partial(date_of, figure, self.meanings, inner.root)
        inner.where = Filtering(inner, inner.root, dated).all(figure.filters)
        flipped = admits_no_rows(each, figure)
        if flipped and each.op == "between":
            raise Unreadable
        if (
            flipped
            and figure.fn == "count"
            and each.op != "eq"
            and not takes_in_none(each, figure, self.anchor.table)
        ):
            raise Unreadable
        op = OPPOSITE[each.op] if flipped else each.op
        total = measure(inner, figure, inner.root)
        inner.where.append(Condition(ref=total, op=op, args=bounds(each, figure, self.meanings)))
        self._keep_matching(record, inner, "has_no" if flipped else "has")
        return []

    def _keep_matching(self, record: Field, inner: Draft, kind: str) -> None:
        """Keep the rows that have, or lack, a row of `inner`, whose table stands at `record`."""
        route = record.route[len(self.anchor.route) :]
        down = next((place for place, link in enumerate(route) if not link.up), None)
        if down is None:
            raise Unreadable
        link, parent = route[down], self.anchor.onward(route[:down])
        targets = self.draft.refs(parent.at(*link.key.references))
        in_use = {*self.draft.routes, *(join.table for join in self.draft.filtering)}
        plain = len(inner.routes) == 1 and not (inner.measures or inner.filtering or record.route[1:])
        if plain and record.table not in in_use:
            table, on, where = record.table, self.draft.pairs(link), inner.where
        else:
            keys = inner.root.onward(backwards(route[down + 1 :])).at(*link.key.columns)
            inner.select = inner.refs(keys, required=not all(hop.up for hop in keys.route))
            inner.group = inner.select if inner.measures else []
            table, where = inner.keep(f"qualifying {plural(self.meanings.table(parent).label)}"), []
            on = [On(left=a, right=f"{table}.{b}") for a, b in zip(targets, link.key.columns, strict=True)]
        self.draft.filtering.append(
            Join.model_validate({"table": table, "kind": kind, "on": on, "where": where})
        )
