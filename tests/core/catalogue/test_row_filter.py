import json

import pytest

from fidara_core.catalogue.reader import read_catalogue
from fidara_core.catalogue.row_filter import read_row_filter
from tests.support.databases import ENGINES, Sample

ALL = ["sqlite", "postgresql", "duckdb", "mariadb", "mysql"]
ADMITS_SEVEN = {
    "x % 100 = 7 AND s NOT LIKE 'a?%'": ALL,
    "x = 7 AND s <> 'it''s; ($1 :a @b /*! --'": ALL,
    "x = 7 -- why? (it's so;": ALL,
    "x /* ) ' ? */ = 14*/* half */0.5": ALL,
    "x = 7 # it's (": ["mariadb"],
    "x = 6--1": ["mariadb"],
    r"x = 7 AND s <> 'it\'s )'": ["mariadb"],
    r'x = 7 AND s <> "\" ?"': ["mariadb"],
    r"x = 7 AND s <> 'C:\'": ["sqlite", "postgresql", "duckdb"],
    r"x = 7 AND s <> E'it\'s )'": ["postgresql"],
    "x = 7 AND s <> E'a'\n'\\' )'": ["postgresql"],
    "x::int = 7 AND s <> $q$ $$ ' ; $1 $q$": ["postgresql", "duckdb"],
    "x = 7 /* a /* b */ ) */": ["postgresql", "duckdb"],
    "ARRAY[7] @> ARRAY[7] AND ARRAY[7] <@ARRAY[7] AND x # 1 = 6": ["postgresql"],
    "[x] = 7 AND `x` = 7": ["sqlite"],
}
REFUSED = {
    "": ALL,
    "-- nothing\n/* at all */": ALL,
    "x = 1; DROP TABLE t": ALL,
    "x = 1) OR (1 = 1": ALL,
    "(x = 1": ALL,
    "s = 'open": ALL,
    '"s = 1': ALL,
    "x = 1 /* open": ALL,
    "x = 1 */": ALL,
    "x = 1 /*! OR 1 */": ALL,
    "x = 1 /*M!100000 OR 1 */": ALL,
    "x = 1\0": ALL,
    **{f"x = {mark}": ALL for mark in ("?", "?1", "$1", "$name", ":name", ":1", "@x", "%s", "%(x)s")},
    r"s = 'a\' AND (s = ') OR (1'": ["mariadb", "mysql"],
    r"s = 'it\'s'": ["sqlite", "postgresql"],
    r"s = E'a\'": ["postgresql"],
    "x = 1 # (\n)": ["mariadb", "mysql"],
    "x = 1 --(\n)": ["sqlite", "postgresql"],
    "x = 1 --)": ["mariadb", "mysql"],
    "x = 1 -- a\r) OR (1": ["postgresql"],
    "x = 1 /* /* */": ["postgresql"],
    "x = 1 /* /* */ ) */": ["sqlite", "mariadb"],
    "s = $$ ( $$ )": ALL,
    "s = $a$ open $b$": ["postgresql"],
    "a$$ = 1) OR (b$$ = 1": ALL,
    "[x = 1": ["sqlite"],
    "`x = 1": ["sqlite", "mariadb"],
}


@pytest.mark.parametrize("engine", ENGINES)
def test_what_is_accepted_stays_inside_its_parentheses_on_the_real_engine(engine):
    database = ENGINES[engine]([Sample("t", {"x": "integer", "s": "string"}, [(7, "b"), (7, "c"), (8, "b")])])
    try:
        for text in (text for text, engines in ADMITS_SEVEN.items() if engine in engines):
            assert read_row_filter(text, engine) == (text, ())
            spliced = text.replace("%", "%%") if database.param_style == "format" else text
            assert database.run(f"SELECT x FROM t WHERE (\n{spliced}\n) AND s = 'b'") == [{"x": 7}], text
    finally:
        database.close()


@pytest.mark.parametrize("text", REFUSED)
def test_what_could_escape_or_take_a_parameter_is_refused(text):
    for engine in REFUSED[text]:
        for style in ("qmark", "dollar", "format"):
            with pytest.raises(ValueError, match=r"^(has|is) "):
                read_row_filter(text, engine, (), style)


@pytest.mark.parametrize(
    ("engine", "style", "text", "read", "values"),
    [
        (
            "postgresql",
            "dollar",
            "a = $2::int OR '$1' IN ($1, $2)",
            "a = \0::int OR '$1' IN (\0, \0)",
            (8, 7, 8),
        ),
        ("sqlite", "qmark", "a IN (?,?) -- ?", "a IN (\0,\0) -- ?", (7, 8)),
        ("mariadb", "format", "a % %s = %s /* %s */", "a % \0 = \0 /* %s */", (7, 8)),
    ],
)
def test_params_fill_the_placeholders_outside_quotes_and_comments(engine, style, text, read, values):
    assert read_row_filter(text, engine, [7, 8], style) == (read, values)


@pytest.mark.parametrize(
    ("style", "text"),
    [
        ("dollar", "a = $2"),
        ("dollar", "a = $0"),
        ("dollar", "a = ?"),
        ("dollar", "a = '$1'"),
        ("qmark", "a IN (?, ?)"),
        ("qmark", "a = ?1"),
        ("format", "a = %s OR b = $1"),
        ("format", "a = %(name)s"),
    ],
)
def test_params_that_do_not_fit_the_placeholders_are_refused(style, text):
    with pytest.raises(ValueError, match="placeholder"):
        read_row_filter(text, "postgresql", [7], style)


def test_other_params_are_another_access():
    def fingerprint(value):
        table = {
            "name": "t",
            "columns": [{"name": "x", "type": "integer"}],
            "row_filter": {"sql": "x = ?", "params": [value]},
        }
        return read_catalogue(
            json.dumps({"db_type": "sqlite", "tables": [table]}).encode(), tenant=None
        ).fingerprint

    assert len({fingerprint(value) for value in (7, 7, 8, "7")}) == 3
