"""Each pass of the emitter opens with a before and after. Here the pass is run, and must give what it shows."""

import json
from importlib import import_module
from textwrap import indent

import pytest

from fidara_core.catalogue.reader import read_catalogue
from fidara_core.emit.fence import fence
from fidara_core.emit.hints import hints_for
from fidara_core.emit.printer import print_statement
from fidara_core.emit.prune import prune
from fidara_core.emit.scope import ScopedTable, apply_scope
from fidara_core.emit.split import split
from fidara_core.emit.unreadable import flag_unreadable
from fidara_core.engines import ENGINES
from fidara_core.ir.expressions import BOOLEAN, INTEGER, NUMBER, TEXT, Call, Const, Field, Sql, column_type
from fidara_core.ir.functions.logic import EQUAL, ORDERINGS, among
from fidara_core.ir.functions.text import UPPER
from fidara_core.ir.relations import Joined, Read, Scan, Select

TABLES = [
    {
        "name": "staff",
        "columns": [{"name": "team", "type": "string"}, {"name": "salary", "type": "number"}],
        "row_filter": "office = 7",
    },
    {"name": "teams", "columns": [{"name": "code", "type": "string"}]},
]
ACCESS = read_catalogue(json.dumps({"tables": TABLES, "db_type": "sqlite"}).encode(), tenant=None)
SQLITE = ENGINES["sqlite"]


def scan(table):
    columns = ACCESS.catalogue.tables[table].columns.values()
    return Scan(table, {Field(column_type(column, None)): Read(column) for column in columns})


STAFF, TEAMS = scan("staff"), scan("teams")
(TEAM, SALARY), (CODE,) = STAFF.reads, TEAMS.reads
IN_SALES = among(TEAM, [Const("sales", TEXT)])
JUST_TEAM = Select(STAFF, {TEAM: TEAM})


def sketch(root):
    """A relation as an outline, with what each select reads from indented below it."""
    names = {}

    def said(expr):
        if isinstance(expr, Call):
            args = [said(arg) for arg in expr.args]
            template = (expr.sql.standard or f"{expr.sql.name.upper()}({{0}})").replace(":}", "}")
            text = template.format(*args, over="")
            return f"unreadable({args[1]})" if "IS NULL" in text else text[1:-1] if expr.sql.test else text
        return repr(expr.value) if isinstance(expr, Const) else names[expr]

    def outline(part):
        if isinstance(part, Scan | ScopedTable):
            names.update({field: "stored " * of.stored + of.column.name for field, of in part.reads.items()})
            names.update({field: said(expr) for field, expr in part.defines.items()})
            columns = ", ".join(map(said, (*part.reads, *part.defines)))
            if isinstance(part, Scan):
                return f"{part.table}({columns})"
            return f"{part.table.name}({columns}) WHERE {part.row_filter}"
        below = [indent(outline(each), "  ") for each in part.inputs]
        names.update({field: said(expr) for field, expr in part.defines.items()})
        clauses = {
            "SELECT": ", ".join(map(said, part.defines)) or "*",
            "LOOKUP ON": " AND ".join(said(test) for join in part.joins for test in join.on),
            "WHERE": " AND ".join(map(said, part.where)),
            "GROUP BY": ", ".join(map(said, part.group or ())),
        }
        head = " ".join(f"{word} {text}" for word, text in clauses.items() if text)
        return "\n".join([head + " (fenced)" * part.fenced + " (fetched)" * part.fetched, *below])

    return outline(root)


def fencing():
    yearly = Sql("{0} * 12")(NUMBER, SALARY)
    well_paid = ORDERINGS["gt"](BOOLEAN, yearly, Const(90000, INTEGER))
    before = Select(STAFF, {TEAM: TEAM}, where=(IN_SALES, well_paid))
    return before, sketch(fence(before, ACCESS))


def splitting():
    before = Select(STAFF, {Field(TEXT): UPPER(TEXT, TEAM)}, where=(IN_SALES,))
    return before, sketch(split(before, SQLITE, (), all_local=False))


def pruning():
    lookup = Joined(TEAMS, (EQUAL(BOOLEAN, TEAM, CODE),), "lookup")
    before = Select(STAFF, {SALARY: SALARY}, (lookup,), (IN_SALES,))
    return before, sketch(prune(before, [SALARY]))


def flagging():
    total = Sql("SUM({0})", aggregate=True)(NUMBER, SALARY)
    before = Select(STAFF, {TEAM: TEAM, Field(NUMBER): total}, group=(TEAM,))
    return before, sketch(flag_unreadable(before, ACCESS, 100)[0])


def scoping():
    return JUST_TEAM, sketch(apply_scope(JUST_TEAM, ACCESS))


def hinting():
    before = Select(STAFF, {SALARY: SALARY}, where=(IN_SALES,))
    [hint] = hints_for(before)[STAFF]
    return before, f"staff: {hint.column} {hint.op} {list(hint.values)}"


def printing():
    before = apply_scope(prune(Select(STAFF, where=(IN_SALES,)), [TEAM]), ACCESS)
    statement = print_statement(before, SQLITE, "qmark")
    return before, f"{statement.sql} with {statement.params}"


EXAMPLES = {
    "fence": fencing,
    "split": splitting,
    "prune": pruning,
    "unreadable": flagging,
    "scope": scoping,
    "hints": hinting,
    "printer": printing,
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_pass_does_what_its_docstring_shows(name):
    before, after = EXAMPLES[name]()
    shown = import_module(f"fidara_core.emit.{name}").__doc__.partition("Before:")[2]

    assert " ".join(shown.split()) == " ".join(f"{sketch(before)} After: {after}".split())
