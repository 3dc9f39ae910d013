"""What a scoped user is told as a fact is true in the whole database."""

import random
from collections import Counter

import pytest

from tests.support.databases import ENGINES, Sample
from tests.support.reader import plan, reader
from tests.support.shop import KEYED, cond, fk, fn

KEYS = {
    "regions": {},
    "staff": {"region_id": "regions"},
    "customers": {"region_id": "regions", "staff_id": "staff"},
    "rentals": {"customer_id": "customers", "staff_id": "staff"},
    "payments": {"rental_id": "rentals", "customer_id": "customers", "staff_id": "staff"},
}
SIZES = {"regions": 4, "staff": 5, "customers": 8, "rentals": 10, "payments": 10}
LINKS = [(child, key, parent) for child, keys in KEYS.items() for key, parent in keys.items()]


def some_table(dice, name):
    keys = KEYS[name]
    rows = [
        (id, *(dice.randint(1, SIZES[parent]) for parent in keys.values()), dice.randint(1, 3))
        for id in range(1, SIZES[name] + 1)
    ]
    columns = {
        "id": "integer",
        **{key: fk(f"{parent}.id") for key, parent in keys.items()},
        "size": "integer",
    }
    return Sample(name, columns, rows, KEYED)


def some_scope(dice, name):
    keys = list(KEYS[name])
    rule = {"record_scope": [{"column": dice.choice([*keys, "id", "size"]), "op": "in", "value": [1, 2]}]}
    via = {"scope_via": dice.choice(keys)} if keys else {}
    return dice.choice([{}, {}, rule, via, via, via | rule, {"row_filter": "size < 3"}])


def some_steps(dice):
    """A plan each of whose rows says, of one record, what it has none of or how many it has."""
    child, key, parent = dice.choice(LINKS)
    own, theirs = f"{parent}.id", f"{child}.id"
    join = {"table": child, "on": [{"left": own, "right": f"{child}.{key}"}]}
    where = dice.choice([[], [], [cond(own, "in", 1, 2)], [cond(own, "in", 2, 3)]])
    base = {"name": "answer", "from": parent, "join": [join], "where": where, "select": [own]}
    counts = base | {"group": [own], "measures": [fn("n", "count", theirs)], "select": [own, "n"]}
    tally = {"name": "tally", "from": child, "group": [key], "measures": [fn("n", "count")]}
    to_tally = {"table": "tally", "on": [{"left": own, "right": f"tally.{key}"}]}
    used = {"name": "used", "from": child, "select": [key]}
    kinds = [
        [base | {"join": [join | {"kind": "has_no"}]}],
        [base | {"join": [join | {"kind": "has_no", "where": [cond(f"{child}.size", "eq", 1)]}]}],
        [base | {"where": [*where, cond(theirs, "is_null")]}],
        [base | {"select": [own, theirs]}],
        [counts],
        [counts | {"where": [*where, cond("n", "lt", 1)], "select": [own]}],
        [tally, base | {"join": [to_tally], "derive": [fn("m", "coalesce", "n", 0)], "select": [own, "m"]}],
        [used, base | {"join": [], "combine": [{"op": "except", "step": "used"}]}],
        [
            {
                "name": "answer",
                "from": child,
                "where": [cond(key, "eq", dice.randint(1, 3))],
                "measures": [fn("n", "count")],
            }
        ],
    ]
    for grandchild, link, _ in (each for each in LINKS if each[2] == child):
        further = {"table": grandchild, "on": [{"left": theirs, "right": f"{grandchild}.{link}"}]}
        kinds.append([counts | {"join": [join, further], "measures": [fn("n", "count", f"{grandchild}.id")]}])
    return dice.choice(kinds)


@pytest.mark.parametrize("engine", ENGINES)
async def test_an_absence_that_is_stated_as_a_fact_is_true_in_the_whole_database(engine):
    database, seen = ENGINES[engine](), Counter()
    try:
        for seed in range(12 if engine == "sqlite" else 2):
            dice = random.Random(seed)
            samples = [some_table(dice, name) for name in KEYS]
            database.load(samples)
            everyone = reader(database, [sample.describe() for sample in samples])
            for _ in range(40):
                tables = [sample.describe() | some_scope(dice, sample.name) for sample in samples]
                steps = some_steps(dice)
                told, truth = (
                    await reader(database, tables).run(plan(*steps)),
                    await everyone.run(plan(*steps)),
                )
                case = (seed, steps, tables)
                if not told.access_notes:
                    assert Counter(told.rows) == Counter(truth.rows), case
                elif not told.unseen.misleads:
                    absences = [row for row in told.rows if not row[-1] or told.columns[-1].name == "id"]
                    assert told.rows and set(absences) <= set(truth.rows), case
                    seen["facts"] += bool(absences)
                else:
                    seen["untrue"] += not set(told.rows) <= set(truth.rows)
    finally:
        database.close()
    assert seen["facts"] and seen["untrue"], seen
