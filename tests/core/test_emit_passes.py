"""Each pass of the emitter opens with a before and after. Here the pass is run, and must give what it shows."""

import json
from importlib import import_module

import pytest

from fidara_core.catalogue.reader import read_catalogue
from fidara_core.emit.excluded import use_anti_joins
from fidara_core.emit.fence import fence
from fidara_core.emit.hints import hints_for
from fidara_core.emit.indexed import use_indexes
from fidara_core.emit.printer import print_statement
from fidara_core.emit.prune import prune
from fidara_core.emit.regroup import regroup
from fidara_core.emit.rejoined import drop_second_lookups
from fidara_core.emit.scope import apply_scope
from fidara_core.emit.shortcuts import take_shortcuts
from fidara_core.emit.split import split
from fidara_core.emit.stand_ins import use_stand_ins
from fidara_core.emit.unreadable import flag_unreadable
from fidara_core.engines import ENGINES
from fidara_core.ir.expressions import (
    BOOLEAN,
    INTEGER,
    NUMBER,
    TEXT,
    Const,
    Field,
    Sql,
    column_type,
    stored_field,
    whole,
)
from fidara_core.ir.functions.aggregates import SUM_EXACT
from fidara_core.ir.functions.logic import EQUAL, IS_NULL, ORDERINGS, among, any_of
from fidara_core.ir.functions.text import UPPER
from fidara_core.ir.relations import Joined, Read, Scan, Select
from tests.support.sketch import sketch

TABLES = [
    {
        "name": "staff",
        "columns": [{"name": "team", "type": "string"}, {"name": "salary", "type": "number"}],
        "row_filter": "office = 7",
    },
    {"name": "teams", "columns": [{"name": "code", "type": "string"}]},
    {"name": "people", "columns": [{"name": "unit", "type": "integer"}, {"name": "pay", "type": "integer"}]},
    {
        "name": "units",
        "columns": [{"name": "id", "type": "integer", "unique": True}, {"name": "title", "type": "string"}],
    },
    {"name": "awards", "columns": [{"name": "bonus", "type": "decimal", "stored": "hundredths"}]},
]
ACCESS = read_catalogue(json.dumps({"tables": TABLES, "db_type": "sqlite"}).encode(), tenant=None)
SQLITE = ENGINES["sqlite"]


def scan(table):
    columns = ACCESS.catalogue.tables[table].columns.values()
    return Scan(table, {Field(column_type(column, None)): Read(column) for column in columns})


def keyed(table):
    """A scan whose `fields` give each column as it is read and as it is stored."""
    made = Scan(table)
    made.fields = {}
    for column in ACCESS.catalogue.tables[table].columns.values():
        stored = stored_field(column, column_type(column, None))
        made.fields[column.name] = read, _ = Field(stored.type, stored), stored
        made.reads |= {read: Read(column), stored: Read(column, stored=True)}
    return made


STAFF, TEAMS = scan("staff"), scan("teams")
(TEAM, SALARY), (CODE,) = STAFF.reads, TEAMS.reads
IN_SALES = among(TEAM, [Const("sales", TEXT)])
JUST_TEAM = Select(STAFF, {TEAM: TEAM})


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


def turning():
    column = ACCESS.catalogue.tables["awards"].columns["bonus"]
    stored = stored_field(column, NUMBER)
    bonus = Field(column_type(column, None), stored)
    awards = Scan("awards", {bonus: Read(column), stored: Read(column, stored=True)})
    before = Select(awards, {bonus: bonus}, where=(ORDERINGS["gt"](BOOLEAN, bonus, Const(10, bonus.type)),))
    return before, sketch(use_indexes(before))


def hinting():
    before = Select(STAFF, {SALARY: SALARY}, where=(IN_SALES,))
    [hint] = hints_for(before)[STAFF]
    return before, f"staff: {hint.column} {hint.op} {list(hint.values)}"


def printing():
    before = apply_scope(prune(Select(STAFF, where=(IN_SALES,)), [TEAM]), ACCESS)
    statement = print_statement(before, SQLITE, "qmark")
    return before, f"{statement.sql} with {statement.params}"


def lookup_of_unit():
    """People, their units, a unit's title and code, and the test that joins the two."""
    people, units = keyed("people"), keyed("units")
    (_, near), (code, far), (title, _) = people.fields["unit"], units.fields["id"], units.fields["title"]
    return people, units, title, code, EQUAL(BOOLEAN, near, far)


def regrouping():
    people, units, title, code, on = lookup_of_unit()
    pay, total = people.fields["pay"][0], Field(INTEGER)
    rows = Select(people, joins=(Joined(units, (on,), "lookup"),))
    before = Select(rows, {total: SUM_EXACT(INTEGER, pay)}, group=(title, code))
    return prune(before, [title, code, total]), sketch(prune(regroup(before, ACCESS), [title, code, total]))


def rejoining():
    people, again, its_title, _, on = lookup_of_unit()
    units, pay = keyed("units"), people.fields["pay"][0]
    in_sales = Select(
        people, joins=(Joined(again, (on,), "lookup"),), where=(among(its_title, [Const("Sales", TEXT)]),)
    )
    joined = Joined(in_sales, (EQUAL(BOOLEAN, units.fields["id"][1], on.args[0]),))
    before = prune(Select(units, joins=(joined,)), [units.fields["title"][0], pay])
    return before, sketch(drop_second_lookups(before))


def excluding():
    people, units, title, _, on = lookup_of_unit()
    found = Field(INTEGER)
    units.defines[found] = whole(1)
    kept = any_of([among(title, [Const("Sales", TEXT)]), IS_NULL(BOOLEAN, found)])
    before = prune(Select(people, {}, (Joined(units, (on,), "lookup"),), (kept,)), [people.fields["pay"][0]])
    return before, sketch(use_anti_joins(before, ACCESS))


def shortening():
    people, total = keyed("people"), Field(INTEGER)
    before = Select(Select(people, {}), {total: SUM_EXACT(INTEGER, people.fields["pay"][0])}, group=())
    return prune(before, [total]), sketch(prune(take_shortcuts(before, SQLITE), [total]))


def standing_in():
    before = Select(STAFF, {TEAM: TEAM}, where=(among(UPPER(TEXT, TEAM), [Const("HR", TEXT)]),))
    return before, sketch(use_stand_ins(before, SQLITE))


EXAMPLES = {
    "regroup": regrouping,
    "rejoined": rejoining,
    "excluded": excluding,
    "shortcuts": shortening,
    "stand_ins": standing_in,
    "fence": fencing,
    "split": splitting,
    "prune": pruning,
    "unreadable": flagging,
    "scope": scoping,
    "hints": hinting,
    "indexed": turning,
    "printer": printing,
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_pass_does_what_its_docstring_shows(name):
    before, after = EXAMPLES[name]()
    shown = import_module(f"fidara_core.emit.{name}").__doc__.partition("Before:")[2]

    assert " ".join(shown.split()) == " ".join(f"{sketch(before)} After: {after}".split())
