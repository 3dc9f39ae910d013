"""A short query as a plan's steps. Code works out where to start, what to join and what to group by."""

from collections import defaultdict
from dataclasses import dataclass, field

from fidara_core import PlanError
from fidara_core.catalogue import Catalogue
from fidara_core.ir import Arg, Condition, Expression, Join, Measure, On, Order, Step, parent_path
from fidara_core.text import plural, singular
from fidara_tools.periods import period_unit
from fidara_tools.planning.figure_names import figure_name
from fidara_tools.planning.likely_keys import with_likely_keys
from fidara_tools.planning.short.conditions import conditions_of
from fidara_tools.planning.short.form import DATE_PARTS
from fidara_tools.planning.short.links import lowest_common_child, reaches
from fidara_tools.planning.short.terms import Query, Term, Test

Clause = list[Test]


def write_steps(query: Query, catalogue: Catalogue) -> list[Step]:
    return _Writer(query, catalogue).write()


@dataclass
class _Values:
    """The measures and derived values of one step, each under one name."""

    catalogue: Catalogue
    measures: dict[str, Measure] = field(default_factory=dict)
    derived: dict[str, Expression] = field(default_factory=dict)

    def ref(self, term: Term) -> str:
        if not term.fn:
            return term.ref
        if term.fn == "metric":
            return self.measures.setdefault(str(term), Measure(name=term.ref, metric=term.ref)).name
        name = self._free(term)
        args = [Arg(ref=term.ref if term.column else term.table.name)]
        if term.fn in DATE_PARTS:
            unit = period_unit(term.fn, self.catalogue.calendar)
            fn = unit if unit.endswith("year") else f"start_of_{unit}"
            return self.derived.setdefault(str(term), Expression(name=name, fn=fn, args=args)).name
        if term.fn in ("sum", "avg") and term.column and term.column.type == "string":
            args = [Arg(ref=self.as_number(term.ref))]
        return self.measures.setdefault(str(term), Measure(name=name, fn=term.fn, args=args)).name

    def as_number(self, ref: str) -> str:
        number = Expression(name=f"{ref.replace('.', '_')}_number", fn="to_number", args=[Arg(ref=ref)])
        return self.derived.setdefault(ref, number).name

    def _free(self, term: Term) -> str:
        name = term.fn if term.fn in DATE_PARTS else _name_of(term)
        taken = {each.name for each in self.measures.values()} | {each.name for each in self.derived.values()}
        taken |= {column for table in self.catalogue.tables.values() for column in table.columns}
        return f"{name}_{len(self.measures) + len(self.derived) + 1}" if name in taken else name


def _name_of(figure: Term) -> str:
    label = (figure.column or figure.table).label
    return figure_name(figure.fn, plural(singular(label)) if figure.fn.startswith("count") else label)


class _Writer:
    def __init__(self, query: Query, catalogue: Catalogue) -> None:
        self._query, self._catalogue, self._declared = query, with_likely_keys(catalogue), catalogue
        self._values = _Values(catalogue)
        self._earlier: list[Step] = []
        shown = {term.table.name for term in query.shown}
        # "Has some" and "has none" filter records. They are no figures, unless that table is shown too.
        self._existence = {
            test.term.table.name: test.wants_rows
            for test, *others in query.where
            if not others and test.wants_rows is not None and test.term.table.name not in shown
        }
        self._clauses = [
            clause
            for clause in query.where
            if len(clause) > 1 or clause[0].wants_rows is None or clause[0].term.table.name in shown
        ]
        tested = [test.term for clause in self._clauses for test in clause]
        self._figures = [term for term in (*query.shown, *tested) if term.is_figure]

    def write(self) -> list[Step]:
        query, values = self._query, self._values
        keys = [term for term in query.shown if not term.is_figure]
        self._refuse_figures_of_figures(keys)
        start, counted = self._start(keys)
        where: list[Clause] = []
        on_children: dict[str, list[Clause]] = defaultdict(list)
        for clause in self._clauses:
            child = self._child_of(clause, start, counted)
            (on_children[child] if child else where).append(clause)
        joins = [Join(table=counted, where=self._conditions(on_children.pop(counted, [])))] if counted else []
        for table, wanted in self._existence.items():
            child = lowest_common_child(self._catalogue, [self._anchor(start, table), table])
            joins.append(self._has(start, child, on_children.pop(child, []), wanted=bool(wanted)))
        for child, clauses in on_children.items():
            joins += [self._has(start, child, some, wanted=True) for some in _apart(clauses)]
        # A figure that picks or ranks the records is shown beside them.
        shown = dict.fromkeys([*query.select, *(self._figures if keys else ())])
        step = Step(
            name="result",
            from_=start,
            join=joins,
            where=self._conditions(where),
            group=[values.ref(term) for term in keys if term in query.select] if self._figures else [],
            select=[values.ref(term) for term in shown],
            distinct=query.distinct and not self._figures,
            order=[Order(ref=values.ref(term), desc=desc) for term, desc in query.order],
            limit=query.limit,
            derive=list(values.derived.values()),
            measures=list(values.measures.values()),
        )
        return [*self._earlier, step]

    def _refuse_figures_of_figures(self, keys: list[Term]) -> None:
        """To count the customers that have more than 5 orders, the orders must be counted in a step before."""
        selected = [term for term in self._query.select if term.is_figure]
        tested = {test.term for clause in self._clauses for test in clause if test.term.is_figure}
        for term in (set(self._figures) - set(selected)) | (set() if keys else tested):
            below = (
                each.table.name != term.table.name
                and reaches(self._catalogue, term.table.name, each.table.name)
                for each in selected
            )
            if not keys or any(below):
                raise PlanError(
                    f"This form cannot pick records by {term} and then work out a figure of them."
                )

    def _start(self, keys: list[Term]) -> tuple[str, str | None]:
        """The table to read, and the child to join to it where records that have none of those matter."""
        measured = list(dict.fromkeys(term.table.name for term in self._figures))
        if self._figures and all(term.fn == "metric" for term in self._figures):
            measured = measured[:1]  # metrics of other tables are worked out apart
        listed = list(dict.fromkeys(term.table.name for term in keys))
        start = lowest_common_child(self._catalogue, list(dict.fromkeys([*measured, *listed])))
        if listed and start not in listed and self._zero_matters():
            parent = lowest_common_child(self._catalogue, listed)
            if len(parent_path(self._catalogue, start, parent) or ()) != 1:
                raise PlanError(f"This form would miss the {parent} that have no {start}.")
            return parent, start
        return start, None

    def _zero_matters(self) -> bool:
        """As it does for the fewest, or for "less than 3"."""
        query, zero_if_none = self._query, ("count", "count_distinct", "sum")
        fewest = query.limit and any(term.fn in zero_if_none and not desc for term, desc in query.order[:1])
        tests = [test for clause in self._clauses for test in clause if test.term.fn in zero_if_none]
        return bool(fewest) or any(
            test.op in ("<", "<=", "!=") or (0 in test.values[:1] and test.op != ">") for test in tests
        )

    def _child_of(self, clause: Clause, start: str, counted: str | None) -> str | None:
        """The table below the start through which this clause filters it, if its own rows cannot be tested."""
        tables = {test.term.table.name for test in clause if not test.term.is_figure}
        absent = [table for table, wanted in self._existence.items() if not wanted]
        far = [table for table in tables if not reaches(self._catalogue, start, table)]
        if not far:
            return None
        if len(far) < len(tables) or any(test.term.is_figure for test in clause):
            raise PlanError(f'"or" cannot join a condition on {far[0]} with one on {start}.')
        for child in filter(None, [counted, *absent]):
            if all(reaches(self._catalogue, child, table) for table in far):
                return lowest_common_child(self._catalogue, [self._anchor(start, child), child])
        return lowest_common_child(self._catalogue, [self._anchor(start, far[0]), *far])

    def _anchor(self, start: str, table: str) -> str:
        """The start itself, or else its one direct parent that the table belongs to."""
        parents = {key.table for key in self._catalogue.tables[start].foreign_keys}
        shared = [parent for parent in parents if reaches(self._catalogue, table, parent)]
        try:
            lowest_common_child(self._catalogue, [start, table])
        except PlanError:
            if len(shared) == 1:
                return shared[0]
            raise
        return start

    def _has(self, start: str, child: str, clauses: list[Clause], *, wanted: bool) -> Join:
        anchor, kind = self._anchor(start, child), "has" if wanted else "has_no"
        path, where = parent_path(self._catalogue, child, anchor) or (), self._conditions(clauses)
        # A join's `where` reaches only the parents that declared keys lead to.
        tested = {test.term.table.name for clause in clauses for test in clause}
        is_plain = all(reaches(self._declared, child, table) for table in tested)
        if (len(path) == 1 and anchor == start and is_plain) or (not path and child != start):
            return Join(table=child, kind=kind, where=where)
        if not path:
            raise PlanError(f"count({child}.*) cannot filter {child} itself.")
        holder, key = path[-2].table if len(path) > 1 else child, path[-1]
        name = f"matching_{len(self._earlier) + 1}"
        refs = [f"{holder}.{column}" for column in key.columns]
        self._earlier.append(Step(name=name, from_=child, where=where, select=refs))
        pairs = zip(key.references, key.columns, strict=True)
        return Join(
            table=name, kind=kind, on=[On(left=f"{anchor}.{a}", right=f"{name}.{b}") for a, b in pairs]
        )

    def _conditions(self, clauses: list[Clause]) -> list[Condition]:
        conditions = []
        for number, clause in enumerate(clauses, 1):
            for test in clause:
                own = self._of_test(test)
                if len(clause) > 1 and len(own) > 1 and not own[0].any:
                    raise PlanError(f'"or" cannot join a range of {test.term}.')
                either = len(clause) > 1 or own[0].any
                conditions += [
                    each.model_copy(update={"any": f"or{number}" if either else None}) for each in own
                ]
        return conditions

    def _of_test(self, test: Test) -> list[Condition]:
        term = test.term
        # A period is tested on the date itself.
        ref = term.ref if term.fn in DATE_PARTS else self._values.ref(term)
        is_amount = all(isinstance(value, int | float | Term) for value in test.values)
        if term.type == "string" and test.op in (">", ">=", "<", "<=", "between") and is_amount:
            ref = self._values.as_number(ref)
        values = [self._compared(value) if isinstance(value, Term) else value for value in test.values]
        return conditions_of(test, ref, values, self._catalogue.calendar)

    def _compared(self, term: Term) -> Arg:
        """A figure that rows are compared with is that of its whole table."""
        if not term.is_figure:
            return Arg(ref=self._values.ref(term))
        overall, name = _Values(self._catalogue), f"overall_{len(self._earlier) + 1}"
        ref = overall.ref(term)
        derive, measures = list(overall.derived.values()), list(overall.measures.values())
        self._earlier.append(Step(name=name, from_=term.table.name, derive=derive, measures=measures))
        return Arg(ref=f"{name}.{ref}")


def _apart(clauses: list[Clause]) -> list[list[Clause]]:
    """No row has two values in one column, so "both A and B" is two rows, and each needs a join of its own."""
    by_term: dict[Term, list[Clause]] = defaultdict(list)
    for clause in clauses:
        if len(clause) == 1 and clause[0].op == "=":
            by_term[clause[0].term].append(clause)
    rivals = next((same for same in by_term.values() if len(same) > 1), None)
    if not rivals:
        return [clauses]
    return [[one, *(clause for clause in clauses if clause not in rivals)] for one in rivals]
