"""What Fidara's SQL costs the app's database, beside SQL written by hand. The servers must run on this machine.

python -m tests.bench.sql_cost [--schema arcwell] [--engine sqlite] [--only WORDS] [--show]
"""

import argparse
import asyncio
import json
import math
import re
from datetime import date
from decimal import Decimal
from itertools import compress
from pathlib import Path
from statistics import geometric_mean

from fidara_core.catalogue.reader import read_catalogue
from fidara_core.data.path import ScopedData
from fidara_core.text import read_yaml
from fidara_core.user import Caller, User
from fidara_sandbox.sandbox import open_sandbox
from tests.bench.sql_cost.meters import METERS
from tests.bench.sql_cost.schemas import FOLDER, NOW, SCHEMAS, address
from tests.support.reader import plan

# Added to each side, as the least that a request costs an app.
FLOOR = 0.002


def same_rows(ours, theirs):
    """In any order. Hand-written SQL adds floats on SQLite and keeps four places of a quotient on MariaDB."""

    def cells(row):
        dated = (str(cell) if isinstance(cell, date) else cell for cell in row)
        return [float(cell) if isinstance(cell, int | Decimal) else cell for cell in dated]

    def close(one, other):
        floats = isinstance(one, float) and isinstance(other, float)
        return math.isclose(one, other, rel_tol=1e-11, abs_tol=1e-4) if floats else one == other

    def in_order(rows):
        return sorted(map(cells, rows), key=lambda row: [(cell is None, cell) for cell in row])

    return len(ours) == len(theirs) and all(
        len(one) == len(other) and all(map(close, one, other))
        for one, other in zip(in_order(ours), in_order(theirs), strict=True)
    )


async def measure(meter, access, question, repeats):
    """The least CPU seconds of each side, and Fidara's statements. The sides take turns."""
    sql = re.sub(r"\bmonth\(([\w.]+)\)", meter.month, question["sql"])
    ours, theirs = [], []
    for _ in range(repeats):
        meter.sent.clear()
        _, expected = meter.run(sql)
        theirs.append(meter.sent.pop()[2])
        data = ScopedData(meter, Caller(User("1")), access, row_cap=50_000, now=NOW)
        result = await data.run(plan(*question["plan"]))
        ours.append(sum(seconds for *_, seconds in meter.sent))
        assert expected, "The question has no rows."
        shown = [column.role != "key" for column in result.columns]
        rows = [list(compress(row, shown)) for row in result.rows]
        assert same_rows(rows, expected), f"{rows[:3]} is not {expected[:3]}"
    return min(ours), min(theirs), [*meter.sent, (sql, None, theirs[-1])]


async def score(schema, engine, options):
    url = address(schema, engine)
    roles, overlay = await SCHEMAS[schema](url)
    async with open_sandbox(url, roles, FOLDER) as sandbox:
        catalogues = {account.login: account.catalogue for account in sandbox.accounts.values()}
    meter, ratios = METERS[engine](url), {}
    print(f"\n{schema} on {engine}: ratio, Fidara's ms, hand-written ms, queries")
    for name, question in read_yaml(Path(__file__).with_name(f"{schema}.yaml")).items():
        if not re.search(options.only, name):
            continue
        access = read_catalogue(
            json.dumps(catalogues[question["user"]]).encode(), tenant=None, overlay=overlay
        )
        ours, theirs, sent = await measure(meter, access, question, options.repeats)
        ratios[name] = (ours + FLOOR) / (theirs + FLOOR)
        print(
            f"{ratios[name]:7.2f} {ours * 1e3:8.1f} {theirs * 1e3:8.1f} {len(sent) - 1:2d}  {name}",
            flush=True,
        )
        for sql, params, seconds in sent if options.show else ():
            steps = meter.run(f"{meter.explain} {sql}", params)[1]
            print(
                f"\n{seconds * 1e3:.1f} ms: {sql} {params}", *(" ".join(map(str, s)) for s in steps), sep="\n"
            )
    print(f"Geometric mean {geometric_mean(ratios.values()):.2f}, worst {max(ratios.values()):.2f}")
    meter.connection.close()


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--schema", nargs="+", choices=SCHEMAS, default=list(SCHEMAS))
    parser.add_argument("--engine", nargs="+", choices=METERS, default=list(METERS))
    parser.add_argument("--only", default="", help="a regular expression for the questions' names")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--show", action="store_true", help="print each statement and the engine's plan")
    options = parser.parse_args()
    for schema in options.schema:
        for engine in options.engine:
            await score(schema, engine, options)


if __name__ == "__main__":
    asyncio.run(main())
