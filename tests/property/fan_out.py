"""Random questions over joins that repeat rows, each as a plan and as worked out in plain Python."""

import statistics
from collections import defaultdict
from dataclasses import dataclass

from hypothesis import strategies as st

from tests.property.shop import KEYS
from tests.support.reader import plan

AMOUNTS = {
    "customers": "credit",
    "orders": "total",
    "products": "cost",
    "items": "charge",
    "payments": "amount",
}
LABELS = {
    "customers": "active",
    "orders": "status",
    "products": "code",
    "items": "quantity",
    "payments": "method",
}
AGGREGATES = {
    "sum": lambda values: sum(values) if values else None,
    "avg": lambda values: float(statistics.mean(values)) if values else None,
    "median": lambda values: float(statistics.median(values)) if values else None,
    "count": len,
}


@dataclass
class Question:
    """Each join is a kind, and the table and column on each side. A measure is a function, its table, and a
    table whose amount must be above 1, if any. `positive` is such a table for the whole step."""

    first: str
    joins: list
    group: list
    measures: list
    positive: str | None
    in_two_steps: bool


@st.composite
def questions(draw):
    tables, joins = [draw(st.sampled_from(sorted(AMOUNTS)))], []
    for _ in range(draw(st.integers(1, 4))):
        ends = [((child, column), (parent, "id")) for child, column, parent in KEYS if parent != "regions"]
        links = [
            (a, b) for pair in ends for a, b in (pair, pair[::-1]) if a[0] in tables and b[0] not in tables
        ]
        held, new = draw(st.sampled_from(links))
        joins.append((draw(st.sampled_from(["left", "inner", "left", "full"])), held, new))
        tables.append(new[0])
    table = st.sampled_from(tables)
    measure = st.tuples(st.sampled_from([*AGGREGATES, "rows"]), table, st.none() | table)
    group, measures = (
        draw(st.lists(table, max_size=2, unique=True)),
        draw(st.lists(measure, min_size=1, max_size=4)),
    )
    return Question(tables[0], joins, group, measures, draw(st.none() | table), draw(st.booleans()))


def as_plan(question):
    """In two steps, the first only joins, and the second must still know whose rows it adds up."""
    tables = [question.first, *(new for _, _, (new, _) in question.joins)]
    joining = {
        "from": question.first,
        "join": [{"table": new, "kind": kind} for kind, _, (new, _) in question.joins],
    }
    split = question.in_two_steps and all(fn != "rows" for fn, _, _ in question.measures)

    def ref(table, columns):
        return f"{'step1' if split else table}.{columns[table]}"

    def above_one(table):
        return [{"ref": ref(table, AMOUNTS), "op": "gt", "args": [{"value": 1}]}] if table else []

    measures = [
        {"name": f"m{i}", "fn": "count" if fn == "rows" else fn, "whole": True, "where": above_one(tested),
         "args": [{"ref": table if fn == "rows" else ref(table, AMOUNTS)}]}
        for i, (fn, table, tested) in enumerate(question.measures)
    ]  # fmt: skip
    group = [ref(table, LABELS) for table in question.group]
    select = [*group, *(measure["name"] for measure in measures)]
    grouping = {"where": above_one(question.positive), "group": group, "measures": measures, "select": select}
    if not split:
        return plan(joining | grouping)
    columns = [f"{table}.{names[table]}" for table in tables for names in (AMOUNTS, LABELS)]
    return plan(joining | {"select": columns}, {"from": "step1"} | grouping)


def by_hand(question, data):
    """A joined row maps each table to one of its records. Equal records are still different rows."""

    def cell(row, table, column):
        return row[table][column] if table in row else None

    def label(row, table):
        value = cell(row, table, LABELS[table])
        return None if isinstance(value, str) and not value.strip(" ") else value

    def passes(row, table):
        return table is None or (cell(row, table, AMOUNTS[table]) or 0) > 1

    rows = [{question.first: record} for record in data[question.first]]
    for kind, held, (table, column) in question.joins:
        joined = []
        for row in rows:
            matches = [
                row | {table: r}
                for r in data[table]
                if r[column] is not None and r[column] == cell(row, *held)
            ]
            joined += matches or ([] if kind == "inner" else [row])
        matched = {id(row[table]) for row in joined if table in row}
        rows = joined + [{table: r} for r in data[table] if kind == "full" and id(r) not in matched]

    groups = defaultdict(list, {} if question.group else {(): []})
    for row in rows:
        if passes(row, question.positive):
            groups[tuple(label(row, table) for table in question.group)].append(row)

    def figure(members, fn, table, tested):
        once = {
            id(row[table]): row[table] for row in members if table in row and passes(row, tested)
        }.values()
        amounts = [record[AMOUNTS[table]] for record in once if record[AMOUNTS[table]] is not None]
        return len(once) if fn == "rows" else AGGREGATES[fn](amounts)

    return [(*key, *(figure(members, *m) for m in question.measures)) for key, members in groups.items()]
