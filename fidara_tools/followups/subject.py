"""The plan that a follow-up changes, with what each kind of change asks of it."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any

from fidara_core.catalogue import Catalogue, Column
from fidara_core.ir import Condition, Expression, Join, On, Order, Plan, Step, made_from_measures, refs_of
from fidara_tools.editing.edits import Edit, apply_edit
from fidara_tools.editing.steps import (
    ONLY_FILTER,
    Unfit,
    figure_of,
    in_full,
    is_lookup,
    main_step,
    reaches,
    refs_in,
    time_keys,
    with_step,
)
from fidara_tools.planning.direct.doubts import is_of_today
from fidara_tools.planning.direct.draft import Draft
from fidara_tools.planning.direct.figures import Figure
from fidara_tools.planning.direct.lexicon import lexicon_of
from fidara_tools.planning.direct.meanings import Field, Meanings
from fidara_tools.planning.direct.routes import Link
from fidara_tools.planning.direct.syntax import Ambiguous, Name, Unreadable
from fidara_tools.planning.direct.words import is_a, stems

RANKS = ("rank", "dense_rank", "row_number")


@dataclass(frozen=True)
class Subject:
    """`cues` are those of the message that is changing the plan."""

    plan: Plan
    catalogue: Catalogue
    today: date
    cues: frozenset[str] = frozenset()
    locale: str = "en"

    @cached_property
    def meanings(self) -> Meanings:
        return Meanings(lexicon_of(self.catalogue))

    @cached_property
    def step(self) -> Step:
        """The step that reads the rows. Later steps would be left stale by most changes, so there must be none."""
        if (step := main_step(self.plan, self.catalogue)) is not self.plan.steps[-1] or step.offset:
            raise Unfit
        return step

    @property
    def root(self) -> Field:
        return Field((), self.step.from_)

    @property
    def is_list(self) -> bool:
        return not (self.step.measures or self.step.group or self.step.distinct)

    @property
    def figures(self) -> list[Figure]:
        return [figure_of(each, self.step, self.catalogue) for each in self.step.measures]

    @property
    def times(self) -> list[Expression]:
        return time_keys(self.step)

    @property
    def keys(self) -> list[str]:
        return [self.in_full(key) for key in self.step.group]

    @property
    def ranks(self) -> list[str]:
        return [each.name for each in self.step.derive if each.fn in RANKS]

    @property
    def picks(self) -> list[Condition]:
        """The conditions that pick among groups or ranked rows."""
        late = {*made_from_measures(self.step), *self.ranks}
        return [each for each in self.step.where if late.intersection(refs_of(each))]

    @property
    def is_ranking(self) -> bool:
        return self.step.limit is not None or any(each.ref in self.ranks for each in self.picks)

    @property
    def is_cut(self) -> bool:
        """Whether the answer shows only some of its groups or rows."""
        return self.is_ranking or bool(self.picks)

    @property
    def filters(self) -> list[Condition]:
        """The conditions on rows, other than the period and those that keep blanks out of a ranking."""
        return [
            each
            for each in self.step.where
            if not (
                each.period or each in self.picks or (each.op == "not_null" and each.ref in self.step.group)
            )
        ]

    @property
    def unsettled(self) -> list[Column]:
        """The balance columns of rows that were picked for having something left to pay."""
        words = [word for each in self.filters for word in stems(each.ref.rpartition(".")[2])]
        if not any(is_a("unsettled", word) or is_a("late", word) for word in words):
            return []
        return [each for each in self.meanings.table(self.root).columns.values() if each.balance == "current"]

    def is_of_today(self, figure: Figure) -> bool:
        return figure.metric is not None and is_of_today(figure.metric, self.catalogue)

    def in_full(self, ref: str) -> str:
        return in_full(ref, self.step, self.catalogue)

    def with_plan(self, plan: Plan) -> "Subject":
        return replace(self, plan=plan)

    def changed(self, **parts: Any) -> "Subject":
        return self.with_plan(with_step(self.plan, self.step.model_copy(update=parts)))

    def edited(self, edit: Edit) -> "Subject":
        return self.with_plan(with_step(self.plan, apply_edit(self.step, edit)))

    def draft(self) -> Draft:
        """An empty step on the same table, for the direct planner to write a part in."""
        return Draft(self.meanings, self.step.from_, list(self.plan.steps[:-1]))

    def listed(self, draft: Draft) -> list[str]:
        """A list's own columns, with each parent by its name."""
        table, meanings = self.meanings.table(self.root), self.meanings
        parents = {key.columns: self.root.onward((Link(table.name, key),)) for key in table.foreign_keys}
        refs = []
        for column in table.listed_columns:
            parent = parents.get((column,))
            is_named = parent and parent.table != table.name and meanings.table(parent).name_columns
            refs += draft.refs(meanings.naming(parent) if parent and is_named else self.root.at(column))
        return refs

    def joined(self, draft: Draft) -> "Subject":
        """With the joins and steps that a draft's refs need. Each table must keep the one role that it has."""
        step, joins = self.step, draft.step("part").join
        own = [join for join in joins if not is_lookup(join, step.from_, self.catalogue)]
        added = [join for join in own if join not in step.join]
        used = {ref.rpartition(".")[0] for ref in refs_in(step)} | {join.table for join in step.join}
        usual = set(draft.routes) - {join.table for join in own}
        if any(join.table in used for join in added) or not all(
            reaches(step, table, self.catalogue) for table in usual
        ):
            raise Unfit
        if any(join.kind not in ONLY_FILTER for join in added):
            added = [join for join in joins if join.table not in {each.table for each in step.join}]
        last = step.model_copy(update={"join": [*step.join, *added]})
        return self.with_plan(self.plan.model_copy(update={"steps": [*draft.earlier, last]}))

    def fresh(self, wanted: str) -> str:
        draft = self.draft()
        draft.derive, draft.measures = list(self.step.derive), list(self.step.measures)
        return draft.fresh(wanted)

    def fields(self, name: Name) -> list[Field]:
        """What a column's or record's name can mean here: one thing, or the few that the user must choose from."""
        try:
            return [self.meanings.find(name, self.root, "record", "column")]
        except Ambiguous:
            found = []
            for term in name.terms:
                try:
                    found.append(
                        self.meanings.find(replace(name, terms=(term,)), self.root, "record", "column")
                    )
                except (Unreadable, Ambiguous):
                    continue
            tables = self.likeliest([each.table for each in found])
            return list(dict.fromkeys(each for each in found if each.table in tables))

    def likeliest(self, tables: list[str]) -> list[str]:
        """Of tables with a column alike, the customer's is meant, unless the answer is about one of the others."""
        party = self.meanings.party(self.root)
        used = {self.in_full(ref).rpartition(".")[0] for ref in refs_in(self.step)} - {self.step.from_}
        if party and party.table in tables and used.intersection(tables) <= {party.table}:
            return [party.table]
        return tables

    def from_its_rows(self) -> "Subject":
        """A figure for every record, even those with none, as the plain breakdown that most changes expect."""
        step = self.step
        if len(step.measures) != 1 or self.figures[0].table == step.from_ or self.is_cut or not step.group:
            raise Unfit
        measure = step.measures[0]
        if any(join.kind != "left" for join in step.join) or any(
            each.fn != "coalesce" for each in step.derive
        ):
            raise Unfit
        return self.changed(
            from_=self.figures[0].table,
            join=[],
            derive=[],
            select=[],
            where=[*step.where, *measure.where],
            measures=[measure.model_copy(update={"where": []})],
            order=[Order(ref=measure.name, desc=True)],
        )

    def uncut(self) -> "Subject":
        """Every group or row again, with the blank ones that a ranking leaves out."""
        step, ranks = self.step, self.ranks
        blanks = [each for each in step.where if each.op == "not_null" and each.ref in step.group]
        lookups = [join for join in step.join if is_lookup(join, step.from_, self.catalogue)]
        ranked = {key.rpartition(".")[0] for key in self.keys} if self.is_ranking else set()
        plain = len(lookups) == len([join for join in step.join if join.kind not in ONLY_FILTER])
        return self.changed(
            where=[each for each in step.where if each not in (*self.picks, *blanks)],
            derive=[each for each in step.derive if each.name not in ranks],
            select=[] if ranks and step.measures else [ref for ref in step.select if ref not in ranks],
            order=[each for each in step.order if each.ref not in ranks],
            join=[join for join in step.join if not (plain and ranked and join in lookups)],
            limit=None,
        )

    def pinned(self) -> "Subject":
        """The same rows, held by a step of their own, so that a change can no longer alter which they are."""
        step, tables = self.step, self.catalogue.tables
        holders = {key.rpartition(".")[0] for key in self.keys} or {step.from_}
        if len(holders) != 1 or not holders <= set(tables):
            raise Unfit
        table, keys = tables[holders.pop()], self.keys
        if self.is_list or f"{table.name}.{(*table.name_columns, '')[0]}" in keys:
            keys = [f"{table.name}.{column}" for column in table.primary_key]
        if not keys:
            raise Unfit
        name = (
            f"the_ones_shown{'_' * sum(each.name.startswith('the_ones_shown') for each in self.plan.steps)}"
        )
        group = list(dict.fromkeys([*step.group, *keys])) if step.group else []
        held = step.model_copy(update={"name": name, "group": group, "select": keys})
        on = [On(left=key, right=f"{name}.{key.rpartition('.')[2]}") for key in keys]
        rest = self.uncut().step
        rest = rest.model_copy(update={"join": [*rest.join, Join(table=name, kind="has", on=on)]})
        return self.with_plan(self.plan.model_copy(update={"steps": [*self.plan.steps[:-1], held, rest]}))

    @property
    def is_pinned(self) -> bool:
        return any(each.name.startswith("the_ones_shown") for each in self.plan.steps)
