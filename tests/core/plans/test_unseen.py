"""What a result says about rows that its user cannot read."""

from decimal import Decimal

import pytest

from fidara_core import LocalTable, NoMatch
from fidara_core.catalogue import Column, Table
from fidara_core.turn.summary import summarise
from tests.support.databases import Sample
from tests.support.shop import KEYED, cond, fk, fn

REGIONS = Sample(
    "regions", {"id": "integer", "name": "string"}, [(1, "West"), (2, "East"), (3, "Europe")], KEYED
)
CUSTOMERS = Sample(
    "customers",
    {"id": "integer", "name": "string", "region_id": fk("regions.id")},
    [(1, "Acme", 1), (2, "Birch", 1), (3, "Cedar", 3)],
    KEYED,
)
RENTALS = Sample(
    "rentals", {"id": "integer", "customer_id": fk("customers.id")}, [(1, 1), (2, 1), (3, 3), (4, 3)], KEYED
)
PAYMENTS = Sample(
    "payments",
    {"id": "integer", "rental_id": fk("rentals.id"), "staff_id": "integer", "amount": "decimal"},
    [(1, 1, 7, "4.99"), (2, 2, 8, "2.00"), (3, 3, 8, "3.00")],
    KEYED,
)
SAMPLES = [REGIONS, CUSTOMERS, RENTALS, PAYMENTS]
CLERK = {
    "payments": {
        "record_scope": [{"column": "staff_id", "op": "eq", "value": 7}],
        "scope_note": "payments that you took",
    }
}
MANAGER = {
    "customers": {
        "record_scope": [{"column": "region_id", "op": "in", "value": [1, 2]}],
        "scope_note": "customers in your regions",
    },
    "rentals": {"scope_via": "customer_id"},
    "payments": {"part_of": "rental_id"},
}
YOURS, REGIONAL = ("Limited to payments that you took.",), ("Limited to customers in your regions.",)
TAKINGS = {"name": "takings", "from": "payments", "measures": [fn("revenue", "sum", "amount")]}
UNPAID = {"name": "unpaid", "from": "rentals", "join": [{"table": "payments", "kind": "has_no"}]}
JOINED = {"name": "joined", "from": "rentals", "join": [{"table": "payments"}]}
COUNTED = JOINED | {"group": ["rentals.id"], "measures": [fn("n", "count", "payments.id")]}
BY_REGION = TAKINGS | {"group": ["regions.id"]}
ABSENCES = {
    "has no": [UNPAID],
    "null test": [JOINED | {"where": [cond("payments.id", "is_null")]}],
    "blank cell": [JOINED | {"select": ["rentals.id", "payments.amount"]}],
    "zero count": [COUNTED],
    "test of a count": [COUNTED | {"where": [cond("n", "eq", 0)], "select": ["rentals.id"]}],
    "except": [
        {"name": "paid", "from": "payments", "select": ["rental_id"]},
        {"name": "rest", "from": "rentals", "select": ["id"], "combine": [{"op": "except", "step": "paid"}]},
    ],
}
PER_RENTAL = TAKINGS | {"group": ["rental_id"]}
COMPARISONS = {
    "share": [PER_RENTAL | {"derive": [fn("part", "share", "revenue")]}],
    "rank": [PER_RENTAL | {"derive": [fn("place", "rank", order=[{"ref": "revenue"}])]}],
    "top": [PER_RENTAL | {"order": [{"ref": "revenue", "desc": True}], "limit": 1}],
    "average": [COUNTED, {"name": "mean", "from": "joined", "measures": [fn("mean", "avg", "n")]}],
    "no rows": [{"name": "large", "from": "payments", "where": [cond("amount", "gt", 100)]}],
}


@pytest.mark.parametrize("kind", [*ABSENCES, *COMPARISONS])
async def test_what_unseen_rows_could_make_untrue_is_said_of_those_that_you_can_see(load, kind):
    result = await load(SAMPLES, CLERK)(*(ABSENCES | COMPARISONS)[kind])
    assert result.access_notes == YOURS
    assert "the payments that you can see. Limited to payments that you took." in summarise(result, "en")


@pytest.mark.parametrize("kind", ABSENCES)
async def test_an_absence_is_a_fact_where_the_rows_are_scoped_only_through_their_record(load, kind):
    result = await load(SAMPLES, MANAGER | {"payments": {"scope_via": "rental_id"}})(
        *ABSENCES[kind][:-1], ABSENCES[kind][-1] | {"name": "answer"}
    )
    assert result.access_notes == REGIONAL
    # Both of this user's rentals are paid. That no other is unpaid cannot be known.
    assert result.unseen.misleads == (not result.rows)


async def test_a_customer_with_no_rentals_is_stated_as_a_fact(load):
    idle = {"name": "idle", "from": "customers", "join": [{"table": "rentals", "kind": "has_no"}]}
    result = await load(SAMPLES, MANAGER)(idle | {"select": ["name"]})
    assert result.rows == [("Birch",)] and "can see" not in summarise(result, "en")


async def test_a_narrowed_total_says_whose_rows_it_has(load):
    run = load(SAMPLES, CLERK)
    result = await run(TAKINGS)
    assert (result.rows, result.access_notes, result.is_whole("revenue")) == (
        [(Decimal("4.99"),)],
        YOURS,
        False,
    )
    assert (await run({"name": "all", "from": "rentals"})).access_notes == ()
    assert (await run(TAKINGS | {"where": [cond("staff_id", "eq", 7)]})).access_notes == ()


async def test_no_value_outside_the_scope_reads_the_same_whether_or_not_rows_are_hidden(load):
    europe = TAKINGS | {"where": [cond("regions.name", "named", "Europe")]}
    hidden = summarise(await load(SAMPLES, MANAGER)(europe), "en")
    none = Sample("payments", PAYMENTS.columns, PAYMENTS.rows[:2], KEYED)
    assert hidden == summarise(await load([*SAMPLES[:3], none], MANAGER)(europe), "en")
    assert hidden == (
        "Revenue: none, as no rows match, going by the payments that you can see. "
        f"{REGIONAL[0]} That does not show that there are none."
    )


async def test_a_named_record_that_the_user_can_read_is_whole(load):
    result = await load(SAMPLES, MANAGER)(TAKINGS | {"where": [cond("customers.name", "named", "Birch")]})
    assert (result.rows, result.access_notes) == ([(None,)], ())


async def test_a_name_that_matches_nothing_carries_the_note(load):
    with pytest.raises(NoMatch) as raised:
        await load(SAMPLES, MANAGER)(TAKINGS | {"where": [cond("customers.name", "named", "Cedar")]})
    assert raised.value.access_notes == REGIONAL


async def test_zero_is_told_from_unseen_for_each_key(load):
    result = await load(SAMPLES, MANAGER)(BY_REGION)
    key = result.columns[0].name
    assert result.rows == [(1, Decimal("6.99"))]
    assert [result.is_whole("revenue", {key: region}) for region in (1, 2, 3)] == [True, True, False]


async def test_a_difference_from_a_sheet_stays_empty_where_rows_may_be_unseen(load):
    columns = {name: Column(name, "integer", name) for name in ("region", "budget")}
    sheet = LocalTable(Table("sheet", "Sheet", columns), [(1, 10), (2, 10), (3, 10)])
    against = {
        "name": "against",
        "from": "sheet",
        "join": [{"table": "takings", "on": [{"left": "region", "right": "takings.id"}]}],
        "derive": [fn("actual", "coalesce", "revenue", 0), fn("gap", "subtract", "budget", "actual")],
        "select": ["region", "gap"],
        "order": [{"ref": "region"}],
    }
    result = await load(SAMPLES, MANAGER).data.with_tables([sheet]).run({"steps": [BY_REGION, against]})
    assert result.rows == [(1, Decimal("3.01")), (2, 10), (3, None)]
    assert "left empty" in summarise(result, "en")


@pytest.mark.parametrize(
    ("keys", "notes"),
    [({}, ("Limited to the payments that your access allows.",)), ({"scope_whole": True}, ())],
)
async def test_a_scope_without_words_gets_plain_ones_unless_it_is_whole(load, keys, notes):
    result = await load(SAMPLES, {"payments": {"row_filter": "staff_id = 7"} | keys})(UNPAID)
    assert result.access_notes == notes


async def test_a_difference_of_two_unseen_totals_is_empty_and_not_zero(load):
    figures = [fn("paid", "sum", "payments.amount"), fn("rented", "sum", "rentals.id")]
    step = {
        "from": "regions",
        "join": [{"table": table} for table in ("customers", "rentals", "payments")],
        "group": ["regions.id"],
        "measures": figures,
        "derive": [fn("gap", "subtract", "paid", "rented")],
        "select": ["regions.id", "gap"],
        "order": [{"ref": "regions.id"}],
    }
    # East is the manager's and has nothing. Europe is not theirs.
    assert (await load(SAMPLES, MANAGER)(step)).rows == [(1, Decimal("3.99")), (2, 0), (3, None)]


async def test_a_ratio_with_one_limited_side_says_which(load):
    rentals = {"name": "all", "from": "rentals", "measures": [fn("n", "count", "rentals")]}
    ratio = TAKINGS | {"derive": [fn("each", "divide", "revenue", "all.n", label="Per rental")]}
    [note] = (await load(SAMPLES, CLERK)(rentals, ratio)).notes
    assert (
        note
        == "“Per rental” rests in part on only the payments that you can see, so it is not the overall figure."
    )
    assert (await load(SAMPLES, MANAGER)(rentals, ratio)).notes == ()


async def test_no_rows_is_not_taken_for_no(load):
    text = summarise(await load(SAMPLES, CLERK)(*COMPARISONS["no rows"]), "en")
    assert text.endswith("Limited to payments that you took. That does not show that there are none.")


async def test_a_has_none_names_the_rows_that_may_be_hidden(load):
    text = summarise(await load(SAMPLES, CLERK)(UNPAID), "en")
    assert text.endswith("The records found may still have payments that you cannot see.")


async def test_a_has_none_that_is_a_fact_gets_no_warning_beside_a_rank(load):
    unpaid = Sample("payments", PAYMENTS.columns, PAYMENTS.rows[2:], KEYED)
    ranked = {
        "derive": [fn("place", "rank", order=[{"ref": "rentals.id"}])],
        "where": [cond("place", "eq", 1)],
    }
    result = await load([*SAMPLES[:3], unpaid], MANAGER)(UNPAID | ranked)
    assert len(result.rows) == 1 and result.unseen.misleads
    assert "cannot see" not in summarise(result, "en")


async def test_a_total_for_a_name_says_in_its_sentence_that_it_is_a_part(load):
    result = await load(SAMPLES, CLERK)(TAKINGS | {"where": [cond("regions.name", "named", "West")]})
    assert summarise(result, "en") == f"Revenue: 4.99, going by the payments that you can see. {YOURS[0]}"
