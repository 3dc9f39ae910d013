import pytest
from pydantic import BaseModel

from fidara_core import Forbidden, Invalid, NotFound, Offer, Reply, Tool
from fidara_core.turn import history
from fidara_core.turn.handles.data import CapabilityError
from tests.support.turns import PLANS, agent, chat_with

READ = frozenset({"read"})


class Named(BaseModel):
    name: str


async def report(context, which: Named):
    return Reply(f"Report {which.name}", [await context.data.run(PLANS[which.name])])


async def offers(context):
    return [Offer("", "Takings", arguments={"name": "revenue"})]


async def shortcut(context, question):
    return {"name": "revenue"} if question == "takings" else None


async def broken(context, question=None):
    raise KeyError


async def through_tools(turn):
    listed = [(offer.tool, offer.title) for offer in await turn.tools.offers()]
    return await turn.tools.shortcut() or Reply(f"{list(turn.tools.describe())} {listed}")


REPORT = Tool("report", "", report, READ, agent=True, offers=offers, shortcut=shortcut)


async def test_an_agent_finds_a_tool_by_name_and_a_share_calls_it_again():
    faulty = Tool("faulty", "", report, READ, agent=True, offers=broken, shortcut=broken)
    async with chat_with(agent(run=through_tools), faulty, REPORT) as chat:
        answer = await chat.ask("west", "takings")
        recipe = await history.recipe(await chat.fidara.visit("west"), answer.message_id)
        shared = await chat.fidara.replay(await chat.fidara.visit("east"), recipe)
    assert (answer.rows, shared.text, shared.rows) == ([["18500.00"]], "Report revenue", [["8450.75"]])


async def test_an_agent_sees_only_the_tools_that_it_and_its_user_may_call():
    others = (
        Tool("closed", "", report, READ),
        Tool("stronger", "", report, frozenset({"propose"}), agent=True),
        Tool("for_admins", "", report, READ, agent=True, admin_only=True),
    )
    async with chat_with(agent(run=through_tools), REPORT, *others) as chat:
        assert (await chat.ask("west", "list")).text == "['report'] [('report', 'Takings')]"
        assert (await chat.ask("admin", "list")).text.startswith("['report', 'for_admins']")


async def test_guards_of_a_direct_call():
    tools = Tool("for_admins", "", report, READ, admin_only=True), Tool("undeclared", "", report)
    async with chat_with(*tools) as chat:
        admin, west = await chat.fidara.visit("admin"), await chat.fidara.visit("west")
        assert (await chat.fidara.call_tool(admin, "for_admins", {"name": "revenue"})).rows == [["26950.75"]]
        for visit, name, arguments, error in (
            (west, "for_admins", {"name": "revenue"}, Forbidden),
            (admin, "for_admins", {}, Invalid),
            (admin, "absent", {}, NotFound),
            (admin, "undeclared", {"name": "revenue"}, CapabilityError),
        ):
            with pytest.raises(error):
                await chat.fidara.call_tool(visit, name, arguments)


async def test_a_tool_loads_only_its_users_own_answers():
    async def count(context, which: Named):
        return len((await context.answer(which.name)).results[0].rows)

    async with chat_with(agent(), Tool("count", "", count, READ)) as chat:
        arguments = {"name": (await chat.ask("admin", "orders")).message_id}
        assert await chat.fidara.call_tool(await chat.fidara.visit("admin"), "count", arguments) == 6
        with pytest.raises(NotFound):
            await chat.fidara.call_tool(await chat.fidara.visit("outsider"), "count", arguments)
