"""Marks each test with what it needs, as read from its parameters, its fixtures and the helpers that it calls."""

import inspect
from functools import cache
from types import CodeType

MARKERS = {
    "database": "needs a PostgreSQL, MariaDB or MySQL server",
    "duckdb": "repeats on DuckDB what it checks on SQLite",
    "browser": "drives Chromium",
    "process": "starts another program, such as `fidara serve`, LibreOffice or PHP",
    "server": "serves HTTP from its own process",
    "seeded": "tries many random cases",
}
# The marker of a test that has this engine as a parameter. The local engine is DuckDB too.
ENGINE_MARKERS = {
    "postgresql": "database",
    "mariadb": "database",
    "mysql": "database",
    "duckdb": "duckdb",
    "local": "duckdb",
}
# A test has the marker if it, a fixture of its or a helper of theirs uses one of these names.
SIGNS = {
    "database": {"PostgreSQL", "MariaDB", "MySQL"},
    "browser": {"async_playwright", "sync_playwright"},
    "process": {"require_program", "subprocess", "create_subprocess_exec"},
    "server": {"serve", "serving", "serving_routes", "start_server", "TestServer"},
    "seeded": {"random", "Random", "default_rng"},
}


def needs_of(item):
    """The names of the markers that the test gets."""
    fixtures = [each.func for found in item._fixtureinfo.name2fixturedefs.values() for each in found]
    names = set().union(*map(names_reached, [item.function, *fixtures]))
    needs = {marker for marker, signs in SIGNS.items() if signs & names}
    parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
    engines = [getattr(value, "db_type", None) if inspect.isclass(value) else value for value in parameters]
    named = {engine for engine in engines if isinstance(engine, str)}
    return needs | {marker for engine, marker in ENGINE_MARKERS.items() if engine in named}


@cache
def names_reached(function):
    """Every name that a function uses, itself or through other functions and classes of the tests."""
    names, seen, waiting = set(), set(), [function]
    while waiting:
        each = inspect.unwrap(waiting.pop())
        if each in seen or not each.__module__.startswith("tests."):
            continue
        seen.add(each)
        if inspect.isclass(each):
            found = vars(each).values()
        else:
            used = set(_names_in(each.__code__))
            names |= used
            found = map(each.__globals__.get, used)
        waiting += [other for other in found if inspect.isfunction(other) or inspect.isclass(other)]
    return names


def _names_in(code):
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names_in(inner)
