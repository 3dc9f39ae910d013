"""The comparisons. Each tries about `count` plans, many to a data set, and fails at the first difference."""

import asyncio
import math
from contextlib import contextmanager
from unittest.mock import patch

from hypothesis import strategies as st

from fidara_core.data.unseen import among_the_seen
from fidara_core.data.unseen.peers import lacks_peers
from tests.property.computed import formulas_for, in_parts, keys_first, parts_entry
from tests.property.fan_out import as_plan, by_hand, questions
from tests.property.plans import plans
from tests.property.shop import SCOPES, TABLES, cut_down, entries, records, shops
from tests.property.trials import PLANS_PER_SHOP, comparing, drawn, for_each, same, surroundings
from tests.support.reader import reader
from tests.support.stored_forms import FORMS, TICKS, in_forms, use_json_type

VIA_ORDERS = ("items", "payments")


def worlds(count, *strategies):
    """Numbered data sets, each with its share of the plans."""
    needed = math.ceil(count / PLANS_PER_SHOP)
    return [
        (n, math.ceil(count / needed), *world)
        for n, world in enumerate(drawn(st.tuples(*strategies), needed))
    ]


def with_facts(tables):
    """The facts that let queries take shortcuts. No result may rest on an index being there."""
    facts = {"indexed": True, "precision": 24}
    return [table | {"columns": [column | facts for column in table["columns"]]} for table in tables]


def compare_engines(databases, count, local=True):
    with comparing(plans()) as (compare, tally):
        for number, share, samples, around in worlds(count, shops(), surroundings()):
            tables = entries(primary_keys=number % 3 != 2)
            for database in databases:
                database.load(samples)
            told = with_facts(tables) if number % 2 == 0 else tables
            readers = {database.db_type: reader(database, told, **around) for database in databases}
            if local:
                readers["local"] = reader(
                    databases[number % len(databases)], tables, all_local=True, **around
                )
            compare(readers, share, salt=number)
    return tally


@contextmanager
def as_fetched():
    """An answer blanks or drops figures that unseen rows could make untrue. These are the rows before that."""
    with (
        patch("fidara_core.data.unseen.notes._Cells.is_of_nothing", return_value=False),
        patch("fidara_core.data.unseen.notes._Cells.is_outside", return_value=False),
        patch("fidara_core.data.unseen.notes.lacks_peers", side_effect=_asked_but_ignored),
        patch("fidara_core.data.path.among_the_seen", side_effect=_left_as_it_is),
    ):
        yield


async def _asked_but_ignored(*args):
    """Its queries must still run, whatever the plan."""
    await lacks_peers(*args)
    return False


async def _left_as_it_is(plan, *args):
    await among_the_seen(plan, *args)
    return plan, {}


def compare_scoped(whole, cut, count):
    scopes = st.randoms(use_true_random=True).map(lambda dice: {name: dice.choice(SCOPES) for name in TABLES})
    with as_fetched(), comparing(plans()) as (compare, tally):
        for number, share, samples, around, scope in worlds(count, shops(), surroundings(), scopes):
            via = VIA_ORDERS[: (number + 1) % 3]
            whole.load(samples)
            cut.load(cut_down(samples, via))
            scoped = [
                t | scope[t["name"]] | {"scope_via": "order_id" if t["name"] in via else None}
                for t in entries()
            ]
            readers = {
                "cut down": reader(cut, entries(), **around),
                "scoped": reader(whole, with_facts(scoped), **around),
            }
            compare(readers, share, salt=f"{whole.db_type}.{number}")
    return tally


def compare_stored(plain, encoded, count):
    """One database holds the values plainly, and the other in stored forms and JSON keys that are drawn afresh."""
    with comparing(plans()) as (compare, tally):
        all_dice = st.randoms(use_true_random=True)
        for number, share, samples, around, dice in worlds(count, shops(), surroundings(), all_dice):
            dice.seed(f"{dice.random()}.{plain.db_type}")
            plain_tables, encoded_tables, held = [], [], []
            for sample, table in zip(samples, entries(), strict=True):
                kinds = {name: kind for name, kind in TABLES[sample.name].items() if not name.endswith("id")}
                forms = {name: dice.choice(FORMS[kind]) for name, kind in kinds.items()}
                in_json = [name for name in kinds if dice.random() < 0.35]
                copy, columns = in_forms(sample, forms, in_json, around["timezone"])
                held.append(copy)
                scope = dice.choice(SCOPES)
                pairs = list(zip(table["columns"], columns, strict=False))
                plain_tables.append(
                    table | scope | {"columns": [own | _implied(other) for own, other in pairs]}
                )
                encoded_tables.append(table | scope | {"columns": [own | other for own, other in pairs]})
            use_json_type(encoded, number + dice.randrange(3))
            _load_in_utc(plain, samples, plain_tables)
            encoded.load(held)
            readers = {
                "plain": reader(plain, plain_tables, **around),
                "stored": reader(encoded, encoded_tables, **around),
                "stored, local": reader(encoded, encoded_tables, all_local=True, **around),
            }
            compare(readers, share, salt=f"stored.{plain.db_type}.{number}")
    return tally


def compare_computed(plain, coded, count):
    """One database holds the values plainly. The other holds what the overlay's formulas work them out from."""
    with comparing(plans()) as (compare, tally):
        for number, share, samples, around in worlds(count, shops(), surroundings()):
            # Whole, since a narrowing scope leaves a zero empty sooner where it rests on a formula.
            scope = SCOPES[number % len(SCOPES)] | {"scope_whole": True}
            tables = [table | scope for table in entries(primary_keys=number % 3 != 2)]
            plain.load(samples)
            coded.load([in_parts(sample) for sample in samples])
            expected = reader(plain, [keys_first(table) for table in tables], **around)
            formulas = around | {"overlay": around["overlay"].merged_with(formulas_for(expected.catalogue))}
            parts = [parts_entry(table) for table in tables]
            readers = {
                "plain": expected,
                "computed": reader(coded, parts, **formulas),
                "computed, local": reader(coded, parts, all_local=True, **formulas),
            }
            compare(readers, share, salt=f"computed.{plain.db_type}.{number}")
    return tally


def _load_in_utc(database, samples, tables):
    """An instant needs a column with a zone, and a session in UTC to be written as it is meant."""
    has_instant = any(column.get("instant") for table in tables for column in table["columns"])
    usual = type(database).types
    if database.db_type in ("postgresql", "duckdb"):
        database.run("SET timezone = 'UTC'")
        database.types = usual | ({"datetime": "TIMESTAMPTZ"} if has_instant else {})
    elif database.db_type != "sqlite":
        database.run("SET time_zone = '+00:00'")
    database.load(samples)


def _implied(column):
    """What a plain column must declare to mean the same as one in this stored form."""
    if column["stored"] in TICKS and column["type"] == "datetime":
        return {"instant": True}
    return {"scale": 3} if column["stored"] == "thousandths" else {}


def compare_with_python(database, count, primary_keys):
    checked = []
    for number, share, samples in worlds(count, shops(empty_tables=False)):
        database.load(samples)
        data, held = (
            reader(database, entries(primary_keys)),
            dict(zip(TABLES, map(records, samples), strict=True)),
        )

        def check(question, data=data, held=held):
            got, expected = asyncio.run(data.run(as_plan(question))).rows, by_hand(question, held)
            assert same(got, expected), (
                f"Here the plan and plain Python differ.\n{question}\n{got}\n{expected}"
            )
            checked.append(question)

        for_each(questions(), share, check, salt=f"{database.db_type}.{primary_keys}.{number}")
    return len(checked)
