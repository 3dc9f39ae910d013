import pytest

from fidara_core.testing import Harness, ScriptedModel, sample_app
from tests.support.writes import full_shop


def draft(action, target=None, by=None, **values):
    settings = [{"field": name} | (v if isinstance(v, dict) else {"value": v}) for name, v in values.items()]
    return {
        "outcome": "propose",
        "action": action,
        "changes": [{"target": target, "by": by, "set": settings}],
    }


@pytest.fixture
def model():
    return ScriptedModel(triage={"kind": "route", "target": "write"}, resolve={"kind": "new", "question": ""})


@pytest.fixture
async def chat(model):
    async with Harness.open(sample_app(writable=True), model=model) as harness:
        yield harness


async def test_a_request_becomes_a_proposal_and_the_model_sees_no_row(chat, model):
    model.says("write", draft("update_customer", "Pioner Machine", region="North"))
    answer = await chat.ask("west", "Move Pioner Machine to North")
    [row] = answer.proposal.rows
    assert (answer.status, answer.agent, row.target, row.set) == ("success", "write", 1, {"region": "North"})
    assert "to mean Pioneer Machine" in answer.text
    assert model.steps.count("write") == 1
    assert not {"Pioneer", "desk-7731", "purchase_cost"} & set(model.sent("write").split())
    assert chat.app.writes == []


async def test_an_unclear_name_is_asked_about_with_no_second_model_call(chat, model):
    model.says("write", draft("create_order", customer_id="Pioneer", total=250))
    asked = await chat.ask("west", "New order of 250 for Pioneer")
    assert sorted(option.label for option in asked.ask.options) == [
        "Cancel",
        "Pioneer Foods",
        "Pioneer Machine",
    ]
    assert (await chat.choose("west", asked, "Cancel")).proposal is None
    answer = await chat.choose("west", asked, "Foods")
    assert (answer.proposal.rows[0].set, answer.model_calls) == ({"customer_id": 2, "total": "250.00"}, 0)


async def test_a_record_outside_the_scope_is_not_found(chat, model):
    for target in ("Harbor Supply", "3"):
        model.says("write", draft("update_customer", target, region="North"))
        answer = await chat.ask("west", f"Move {target} to North")
        assert (answer.status, answer.proposal) == ("unsure", None)
    assert chat.app.dry_runs == []


async def test_what_is_missing_is_asked_for_by_options_or_by_a_form(chat, model):
    model.says("write", draft("create_order", customer_id="Pioneer Foods"))
    asked = await chat.ask("west", "New order for Pioneer Foods")
    assert (asked.status, "Total" in asked.text) == ("ambiguous", True)
    [row] = (await chat.choose("west", asked, "form")).proposal.rows
    assert (row.state, row.field, row.set) == ("invalid", "total", {"customer_id": 2})
    chat.app.users["west"].catalogue["actions"][2]["required"] = ["status"]
    asked = await chat.ask("west", "New order for Pioneer Foods")
    assert (await chat.choose("west", asked, "open")).proposal.rows[0].set["status"] == "open"


@pytest.mark.parametrize(
    ("adjust", "amount", "total"), [("percent", "3.335", "930.02"), ("add", -0.1, "899.90")]
)
async def test_code_does_the_arithmetic_even_on_a_record_that_a_default_hides(
    chat, model, adjust, amount, total
):
    model.says("write", draft("update_order", 4, total={"value": amount, "adjust": adjust}))
    assert (await chat.ask("west", "Adjust order 4")).proposal.rows[0].set == {"total": total}


@pytest.mark.parametrize(
    "bad",
    [
        draft("drop_customer", "Pioneer Foods", region="North"),
        draft("update_customer", "Pioneer Foods", desk="North"),
        draft("update_customer", "Pioneer Foods", region="Invented"),
        draft("update_customer", "Pioneer Machine", region="North"),
        draft("update_customer", "Pioneer Foods", by="secret", region="North"),
        "no JSON",
    ],
)
async def test_a_faulty_draft_is_sent_back_once_and_never_proposed(chat, model, bad):
    model.says("write", bad)
    assert (await chat.ask("west", "Move Pioneer Foods to North")).status == "unsure"
    assert (model.steps.count("write"), chat.app.dry_runs) == (2, [])
    model.says("write", bad, draft("update_customer", "Pioneer Foods", region="North"))
    assert (await chat.ask("west", "Move Pioneer Foods to North")).proposal.counts == {"ready": 1}


async def test_undo_proposes_what_the_last_approved_change_replaced(chat, model):
    model.says(
        "write", {"outcome": "undo"}, draft("update_customer", "2", region="North"), {"outcome": "undo"}
    )
    assert (await chat.ask("west", "undo")).proposal is None
    await chat.apply("west", (await chat.ask("west", "Move customer 2 to North")).proposal.id)
    assert (await chat.ask("west", "undo")).proposal.rows[0].set == {"region": "West"}
    assert len(chat.app.writes) == 1


async def test_what_cannot_be_done_gets_fixed_words(chat, model):
    model.says("write", {"outcome": "unsupported"}, {"outcome": "approve"})
    assert (await chat.ask("west", "Delete Pioneer Foods")).status == "refused"
    assert "press Apply" in (await chat.ask("west", "yes")).text
    chat.app.users["west"].catalogue["actions"] = []
    assert (await chat.ask("west", "Add Acme")).status == "refused"
    assert model.steps.count("write") == 2


def order_of(customer, *lines):
    entries = [draft("create_line", item=item, quantity=quantity)["changes"][0] for item, quantity in lines]
    return draft("create_order", customer_id=customer) | {
        "lines": {"action": "create_line", "changes": entries}
    }


async def test_a_whole_order_is_one_card_and_that_order_is_the_one_just_written(model):
    async with Harness.open(full_shop(), model=model) as chat:

        async def add_a_cog():
            model.says("write", draft("create_line", order_id="@that", item="Cog", quantity=3))
            return await chat.ask("west", "add 3 Cog to that order")

        for _ in range(2):
            model.says("write", order_of("Pioneer", ("Bolt", 2), ("Nut", len(chat.app.writes) + 1)))
            asked = await chat.ask("west", "New order for Pioneer: 2 Bolt and some Nut")
            order = (await chat.choose("west", asked, "Foods")).proposal
            assert order.counts == {"ready": 3}
            # An older order is not taken for the one that has yet to be applied.
            assert "apply that first" in (await add_a_cog()).text
            await chat.apply("west", order.id)
        await chat.apply("west", (await add_a_cog()).proposal.id)
        model.says("write", draft("update_order", "@that", status="shipped"))
        assert (await chat.ask("west", "ship that order")).proposal.rows[0].target == 9
        assert [write["set"].get("order_id") for write in chat.app.writes] == [None, 8, 8, None, 9, 9, 9]


async def test_a_name_that_is_in_the_app_already_is_held_back(chat, model):
    model.says("write", draft("create_customer", name="Cut Ltd"))
    await chat.apply("west", (await chat.ask("west", "add Cut Ltd")).proposal.id)
    for name in ("cut ltd", "Cut Ltd"):
        model.says("write", draft("create_customer", name=name))
        answer = await chat.ask("west", f"add {name}")
        assert (answer.proposal.counts, answer.text[:23]) == ({"repeat": 1}, "This looks like Cut Ltd")


async def test_that_order_is_this_chats_whatever_another_chat_has_written_since(model):
    async with Harness.open(full_shop(), model=model) as chat:
        chats = []
        for item in ("Bolt", "Nut"):
            model.says("write", order_of("Pioneer Foods", (item, 2)))
            chats.append(await chat.ask("west", f"New order for Pioneer Foods: 2 {item}"))
            await chat.apply("west", chats[-1].proposal.id)
        model.says("write", draft("update_customer", "2", region="North"))
        chats.append(await chat.ask("west", "Move customer 2 to North"))
        model.says("write", draft("create_line", order_id="@that", item="Cog", quantity=3))
        answers = [await chat.ask("west", "add 3 Cog to that order", after=each) for each in (None, *chats)]
    assert [each.proposal and each.proposal.rows[0].set["order_id"] for each in answers] == [9, 8, 9, None]


async def test_undo_takes_back_this_chats_change_and_no_other_chats(chat, model):
    chats = []
    for target in ("1", "2", "Pioneer Foods"):
        model.says("write", draft("update_customer", target, region=f"North {len(chats)}"))
        chats.append(await chat.ask("west", f"Move {target} to North {len(chats)}"))
        if target.isdigit():
            await chat.apply("west", chats[-1].proposal.id)
    model.says("write", {"outcome": "undo"})
    assert (await chat.ask("west", "undo that", after=chats[0])).proposal.rows[0].target == 1
    assert "Nothing has been saved from this chat" in (await chat.ask("west", "undo", after=chats[2])).text
