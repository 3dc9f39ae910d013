"""Every function runs on every engine, or is declared to be left to the local one."""

from contextlib import closing, suppress
from importlib import import_module
from itertools import product
from pkgutil import walk_packages

import pytest

from fidara_core import emit, ir
from fidara_core.engines import ENGINES, LOCAL_ENGINE
from fidara_core.errors import PlanError
from fidara_core.ir import FUNCTIONS
from fidara_core.ir.expressions import Sql
from tests.support import databases
from tests.support.databases import Sample
from tests.support.reader import plan, reader
from tests.support.shop import fn, ref

# These need the local engine for at least some kinds of argument.
LOCAL_NEARLY_EVERYWHERE = {
    *("lower", "upper", "list", "text_date", "text_datetime", "float_text"),
    *("contains", "starts_with", "ends_with", "like", "like_exact"),
}
# These are used only on an engine that spells them.
SHORTCUTS = {"no_truth", "sum_column", "sum_float_column", "stored_day"}
LOCAL_STATISTICS = {"percentile", "correlation"}
LOCAL_OPERATIONS = {
    "sqlite": LOCAL_NEARLY_EVERYWHERE
    | LOCAL_STATISTICS
    | {"stddev", "variance", "power", "sqrt", "ln", "exp"},
    "postgresql": LOCAL_NEARLY_EVERYWHERE,
    "mariadb": LOCAL_NEARLY_EVERYWHERE | LOCAL_STATISTICS,
    "mysql": LOCAL_NEARLY_EVERYWHERE | LOCAL_STATISTICS,
    "duckdb": set(),
}
VALUES = {
    "string": "12",
    "integer": 3,
    "decimal": 2.5,
    "number": 0.5,
    "boolean": True,
    "date": "2024-02-29",
    "datetime": "2024-03-31 01:30:00",
}
THINGS = Sample("things", {f"a_{kind}": kind for kind in VALUES}, [tuple(VALUES.values())])
KINDS = {
    "any": list(VALUES),
    "number": ["integer", "decimal", "number"],
    "text": ["string"],
    "date": ["date", "datetime"],
    "test": ["boolean"],
}
# They take their meaning from a period or a name search, and bring no SQL of their own.
NOT_CALLS = {"in_period", "named", "not_named"}


def operations_in(value):
    if isinstance(value, dict | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from operations_in(each)
    elif isinstance(value, Sql) and value.name:
        yield value


def named_operations():
    """Each is a constant of a module, alone or in a table."""
    modules = [each.name for top in (ir, emit) for each in walk_packages(top.__path__, f"{top.__name__}.")]
    constants = [
        value
        for each in modules
        for name, value in vars(import_module(each)).items()
        if name.lstrip("_").isupper()
    ]
    return list({id(sql): sql for sql in operations_in(tuple(constants))}.values())


@pytest.mark.parametrize("name", ENGINES)
def test_an_engine_spells_each_operation_that_is_not_declared_local(name):
    operations, engine = named_operations(), ENGINES[name]

    assert {sql.name for sql in operations if sql.spelling(engine) is None} - SHORTCUTS == LOCAL_OPERATIONS[
        name
    ]
    assert engine.operations.keys() <= {sql.name for sql in operations}, "a misspelt operation"


def test_the_local_engine_spells_everything_and_no_name_is_taken_twice():
    operations = named_operations()

    assert all(sql.spelling(LOCAL_ENGINE) for sql in operations if sql.name not in SHORTCUTS)
    assert len({sql.name for sql in operations}) == len(operations)


def test_an_operation_takes_no_sql_for_a_particular_engine():
    with pytest.raises(TypeError, match="postgres"):
        Sql("LENGTH({0})", postgres="CHAR_LENGTH({0})")


def calls(function):
    """A step for each kind of column that the function takes first, with plain values or columns after it."""
    params = [param.rstrip(".") for param in function.params.split() if "?" not in param]
    for kind, plain in product(KINDS.get(params[0], [None]) if params else [None], (False, True)):
        column = [
            f"a_{kind if kind in KINDS.get(param, ()) else KINDS.get(param, 'x')[0]}" for param in params
        ]
        args = [1 if param == "whole" or (plain and n) else column[n] for n, param in enumerate(params)]
        call = fn("x", function.name, *args)
        if function.kind == "aggregate":
            yield {"from": "things", "measures": [call]}
        else:
            order = {"order": [ref("a_integer")]} if function.kind == "window" else {}
            yield {"from": "things", "derive": [call | order], "select": ["x"]}


@pytest.mark.parametrize("name", [name for name in databases.ENGINES if name != "duckdb"])
async def test_each_function_gives_what_the_local_engine_gives(name):
    with closing(databases.ENGINES[name]([THINGS])) as database:
        own, local = (reader(database, [THINGS.describe()], all_local=each) for each in (False, True))
        for function in FUNCTIONS.values():
            if function.kind == "period" or function.name in NOT_CALLS:
                continue
            for step in calls(function):
                with suppress(PlanError):
                    [(expected,)] = (await local.run(plan(step))).rows
                    assert (await own.run(plan(step))).rows == [(expected,)], step
                    break
            else:
                pytest.fail(f"No call of {function.name} was accepted.")
