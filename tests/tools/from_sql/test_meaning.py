"""Each query in queries/ runs as written on its own engine, and as a plan. The rows must be the same."""

import random
import re
from collections import Counter
from contextlib import ExitStack, closing
from decimal import Decimal
from functools import cache
from pathlib import Path

import pytest

from fidara_tools.from_sql import plan_from_sql
from tests.property.shop import TABLES, entries, shop
from tests.support.databases import ENGINES, Sample
from tests.support.reader import reader

SEEDS = (1, 2)


def queries(name):
    lines = (Path(__file__).parent / "queries" / f"{name}.sql").read_text().splitlines()
    return [(f"{name}:{number}", line) for number, line in enumerate(lines, 1) if not line.startswith("--")]


CASES = [
    pytest.param(dialect, sql, id=f"{dialect}-{place}")
    for dialect in ENGINES
    for place, sql in queries("common") + queries(dialect)
]


@pytest.fixture(scope="module")
def loaded():
    with ExitStack() as opened:

        @cache
        def load(engine, seed):
            rows = {sample.name: [row[:-2] for row in sample.rows] for sample in shop(random.Random(seed))}
            samples = [Sample(name, columns, rows[name]) for name, columns in TABLES.items()]
            return opened.enter_context(closing(ENGINES[engine](samples)))

        yield load


def plain(value):
    """Engines spell the same value differently: numbers to ten digits, and midnight as its date."""
    if isinstance(value, int | float | Decimal):
        return f"{round(float(value), 9) + 0.0:.10g}"
    return None if value is None else re.sub(r"(?<=\d{4}-\d\d-\d\d) 00:00:00$", "", str(value))


@pytest.mark.parametrize(("dialect", "sql"), CASES)
async def test_a_plan_gives_the_rows_that_its_sql_does(loaded, dialect, sql):
    for seed in SEEDS:
        cursor = loaded(dialect, seed).connection.cursor()
        cursor.execute(sql)
        expected = [tuple(map(plain, row)) for row in cursor.fetchall()]
        # The second run is on an engine other than the dialect's own.
        engine = dialect if seed == SEEDS[0] else "postgresql" if dialect == "sqlite" else "sqlite"
        data = reader(loaded(engine, seed), entries())

        result = await data.run(plan_from_sql(sql, dialect, data.catalogue))

        got = [tuple(map(plain, row)) for row in result.rows]
        assert Counter(got) == Counter(expected)
        if re.search(r"ORDER BY [^()]*(\(\*\)[^()]*)?$", sql):
            assert got == expected
