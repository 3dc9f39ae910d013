"""Timers, as any plug-in gets them."""

import asyncio
from dataclasses import replace

from fidara_core import Agent, Done, Reply, Timer, User
from fidara_core.store import tables
from fidara_core.testing import Harness, plugin_of, sample_app
from fidara_core.user import Caller
from tests.support.stores import contents, count

CUSTOMERS = {"steps": [{"name": "all", "from": "customers", "select": ["name"]}]}


class Reminder(Agent):
    name, capabilities, route = "reminder", frozenset({"read", "jobs"}), None

    def __init__(self):
        self.calls, self.called, self.go_on, self.broken = [], asyncio.Event(), asyncio.Event(), False
        self.go_on.set()

    def recognises(self, message, locale):
        return message in ("remind", "cancel")

    async def run(self, turn):
        timers = turn.timers
        await (
            timers.set(Timer("one", self.name, turn.now))
            if turn.question == "remind"
            else timers.cancel("one")
        )
        return Reply("Done.")

    async def on_time(self, turn, due):
        self.calls.append(due.fault)
        self.called.set()
        await self.go_on.wait()
        if self.broken:
            raise ValueError
        reply = None if due.fault else Reply(results=[await turn.data.run(CUSTOMERS)])
        return Done(note={}, question="Customers", reply=reply)


def open_with(agent, app=None):
    return Harness.open(app, plugins={"reminder": plugin_of(agent)}, timers_per_second=1000)


async def test_the_context_goes_back_to_the_app_and_neither_it_nor_the_token_is_readable():
    agent, app, asked = Reminder(), sample_app(), []

    async def verify(token):
        return Caller(app.users["west"].user, token, {"branch": "secret-branch"})

    async def user(caller):
        asked.append((caller.token, caller.context))
        return replace(caller, user=User("1")), None

    app.verify, app.user = verify, user
    agent.go_on.clear()
    async with open_with(agent, app) as chat:
        await chat.ask("secret-token", "remind")
        assert "secret-" not in repr(await contents(chat.fidara.store))
        agent.go_on.set()
        await chat.fidara.run_timers()
    assert asked == [("", {"branch": "secret-branch"})]
    assert (agent.calls, app.queries) == (["refused"], [])  # The app answered about someone else.


async def test_a_run_whose_timer_is_cancelled_meanwhile_leaves_nothing():
    agent = Reminder()
    agent.go_on.clear()
    async with open_with(agent) as chat:
        await chat.ask("west", "remind")
        running = asyncio.create_task(chat.fidara.run_timers())
        await agent.called.wait()
        await chat.ask("west", "cancel")
        agent.go_on.set()
        await running
        store = chat.fidara.store
        assert [await count(store, each) for each in (tables.timer_runs, tables.messages)] == [0, 2]


async def test_a_timer_that_keeps_failing_is_paused():
    agent = Reminder()
    agent.broken = True
    async with open_with(agent) as chat:
        await chat.ask("west", "remind")
        for _ in range(8):
            await chat.fidara.run_timers()
            await chat.fidara.store.change(tables.timers.update().values(leased_until=tables.now()))
        assert (len(agent.calls), (await chat.fidara.store.first(tables.timers.select())).due_at) == (5, None)
