"""Typed names against a million stored ones, through the scoped path on SQLite with no index.

    python -m tests.bench.name_scale FILE

The stored names pair first and last words of the `left` column of the CSV file.
"""

import asyncio
import csv
import random
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

from fidara_core.api.result import SeveralMatches
from fidara_core.errors import NoMatch
from tests.support.databases import Sample, SQLite
from tests.support.reader import plan, reader

STORED, TYPED = 1_000_000, 20


def mistyped(name, chance):
    place = chance.choice([i for i in range(1, len(name)) if " " not in name[i - 1 : i + 1]])
    return name[:place] + name[place + 1 :]


async def outcome(data, typed, meant):
    where = [{"ref": "name", "op": "named", "args": [{"value": typed}]}]
    try:
        result = await data.run(plan({"from": "people", "where": where, "select": ["name"]}))
    except SeveralMatches as ask:
        return "offered" if any(choice.label == meant for choice in ask.choices) else "missed"
    except NoMatch:
        return "missed"
    return "picked" if result.rows == [(meant,)] else "wrong"


async def main(path):
    chance = random.Random(1)
    with path.open(encoding="utf-8-sig", newline="") as file:
        words = [row["left"].split() for row in csv.DictReader(file)]
    firsts, lasts = (sorted({name[end] for name in words if len(name) > 1}) for end in (0, -1))
    pairs = chance.sample(range(len(firsts) * len(lasts)), STORED)
    names = [f"{firsts[n % len(firsts)]} {lasts[n // len(firsts)]}".title() for n in pairs]
    people = Sample(
        "people", {"id": "integer", "name": "string"}, list(enumerate(names)), {"primary_key": ["id"]}
    )
    database = SQLite([people])
    statements = []
    database.connection.set_trace_callback(statements.append)
    for case, typing in (("as stored", str.lower), ("a letter dropped", lambda name: mistyped(name, chance))):
        tally, reads, seconds = Counter(), [], []
        for meant in chance.sample(names, TYPED):
            statements.clear()
            start = time.process_time()
            tally[await outcome(reader(database, [people.describe()]), typing(meant), meant)] += 1
            seconds.append(time.process_time() - start)
            reads.append(len(statements))
        print(f"{case}: {dict(tally)}; up to {max(reads)} queries; median {statistics.median(seconds):.2f} s")


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
