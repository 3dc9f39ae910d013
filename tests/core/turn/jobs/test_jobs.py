import asyncio
import sqlite3
from contextlib import closing, suppress
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import pytest

from fidara_core import Agent, NotFound, Reply, Unauthorized
from fidara_core.store import chats, jobs, tables
from fidara_core.testing import ScriptedModel
from fidara_core.testing.sample import sample_app
from fidara_core.turn import history
from fidara_core.turn.jobs import runner
from tests.support.research import begin, until
from tests.support.servers import eventually
from tests.support.turns import PLANS, agent, chat_with


class Slow(Agent):
    """Reads the revenue, waits until it is released, then reads it again."""

    name, capabilities, route = "slow", frozenset({"read", "jobs"}), None

    def __init__(self, released=False):
        self.release, self.waiting, self.runs, self.first_reads = asyncio.Event(), asyncio.Event(), 0, 0
        if released:
            self.release.set()

    async def run(self, turn):
        return await turn.jobs.start("Begun.", {"word": "Done"})

    async def background(self, turn, arguments):
        self.runs += 1
        if "first" not in await turn.jobs.checkpoints():
            self.first_reads += 1
            result = await turn.data.run(PLANS["revenue"])
            await turn.jobs.checkpoint("first", None, [result])
            await turn.jobs.progress("first", f"Found {result.rows[0][0]}", "done")
        self.waiting.set()
        await self.release.wait()
        results = list((await turn.jobs.checkpoints())["first"].results)
        with suppress(Exception):
            results.append(await turn.data.run(PLANS["revenue"]))
        return Reply(arguments["word"], results)


@pytest.fixture(autouse=True)
def quick_polls(monkeypatch):
    monkeypatch.setattr(runner, "POLL_SECONDS", 0.05)
    monkeypatch.setattr(jobs.LEASE, "renewal_seconds", 0.05)


async def under_way(harness, agent, token="admin"):
    answer = await begin(harness, token, "go", "slow")
    await asyncio.wait_for(agent.waiting.wait(), 30)
    return answer


async def attempts(harness):
    """The tasks of the jobs that this process runs, once it has looked for free ones."""
    await harness.fidara._jobs._take_up()
    return [task for _, task in harness.fidara._jobs._running.values()]


def totals(answer):
    return [Decimal(part.rows[0][0]) for part in answer.parts]


def with_context(context):
    app = sample_app()
    verify = app.verify

    async def verify_with_context(token):
        return replace(await verify(token), context=context)

    app.verify = verify_with_context
    return app


async def test_a_job_shows_its_progress_and_then_replaces_its_answer(store_url):
    async with chat_with(agent := Slow(), database_url=store_url) as harness:
        begun = await under_way(harness, agent)
        assert (begun.text, begun.job.state, begun.job.id) == ("Begun.", "running", begun.message_id)
        going = await until(harness, "admin", begun.message_id, lambda job: job.steps)
        assert [(step.text, step.state) for step in going.job.steps] == [("Found 26950.75", "done")]
        agent.release.set()
        done = await until(harness, "admin", begun.message_id)
        assert (done.text, done.job.state, totals(done)) == ("Done", "done", [Decimal("26950.75")] * 2)
        assert await harness.fidara.store.all(tables.checkpoints.select()) == []


async def test_after_a_restart_one_of_two_processes_goes_on_from_the_checkpoint(store_url):
    async with chat_with(agent := Slow(), database_url=store_url) as harness:
        begun = await under_way(harness, agent)
    later = Slow()
    async with (
        chat_with(later, database_url=store_url) as one,
        chat_with(later, database_url=store_url) as two,
    ):
        await asyncio.wait_for(later.waiting.wait(), 30)
        assert len(await attempts(one) + await attempts(two)) == 1
        later.release.set()
        assert totals(await until(one, "admin", begun.message_id)) == [Decimal("26950.75")] * 2
    assert (later.runs, later.first_reads) == (1, 0)


async def test_a_stalled_process_loses_its_job_and_can_write_no_more(store_url):
    async with chat_with(agent := Slow(), database_url=store_url) as harness:
        begun = await under_way(harness, agent)
        held, user = harness.fidara.store, harness.app.users["admin"].user
        assert await jobs.claim(held, begun.message_id) is None
        [row] = await held.all(tables.jobs.select())
        await held.change(
            tables.jobs.update().values(lease="a process that then died", leased_until=tables.now())
        )
        stale = jobs.ClaimedJob(held, user, begun.message_id, row.lease)
        assert not await stale.keep("late", {}, 0, "")
        assert not await stale.finish(chats.Ending({"answer": {}}))

        async def is_taken_up_again():
            return agent.runs == 2

        await eventually(is_taken_up_again)
        agent.release.set()
        assert (await until(harness, "admin", begun.message_id)).text == "Done"
        assert (agent.runs, agent.first_reads) == (2, 1)


async def test_only_its_owner_cancels_a_job_and_any_process_will_do(store_url):
    async with chat_with(agent := Slow(), database_url=store_url) as one:
        begun = await under_way(one, agent)
        running = await attempts(one)
        async with chat_with(agent, database_url=store_url) as other:
            for stranger in ("west", "outsider"):
                with pytest.raises(NotFound):
                    await other.fidara.stop(await other.fidara.visit(stranger), begun.message_id)
            stopped = await other.fidara.stop(await other.fidara.visit("admin"), begun.message_id)
        assert (stopped.job.state, stopped.text) == ("cancelled", "Stopped.")
        agent.release.set()
        await asyncio.wait(running)
        assert await until(one, "admin", begun.message_id) == stopped


async def test_deleting_the_conversation_takes_the_job_and_its_rows():
    async with chat_with(agent := Slow()) as harness:
        begun = await under_way(harness, agent)
        await chats.delete(harness.fidara.store, harness.app.users["admin"].user, begun.conversation_id)
        for table in (tables.jobs, tables.checkpoints):
            assert await harness.fidara.store.all(table.select()) == []


async def test_a_change_of_access_hides_the_steps_and_starts_the_job_over():
    async with chat_with(agent := Slow()) as harness:
        begun = await under_way(harness, agent, "west")
        harness.app.users["west"].tables = harness.app.users["east"].tables
        meanwhile = (await history.exchange(await harness.fidara.visit("west"), begun.message_id)).answer
        assert (meanwhile.job.state, meanwhile.job.steps) == ("running", [])
        agent.release.set()
        assert totals(await until(harness, "west", begun.message_id)) == [Decimal("8450.75")] * 2
        assert agent.first_reads == 2


async def test_no_token_or_context_is_stored_so_such_a_job_waits_for_its_owner(tmp_path):
    def app(company):
        made = with_context({"company": company})
        made.users["secret-token"] = made.users["admin"]
        return made

    file = tmp_path / "store.sqlite"
    options = {"database_url": f"sqlite:///{file}"}
    async with chat_with(agent := Slow(), app=app("secret-company"), **options) as harness:
        begun = await under_way(harness, agent, "secret-token")
    with closing(sqlite3.connect(file)) as database:
        dump = "".join(database.iterdump())
    assert "26950.75" in dump and "secret-" not in dump
    later = Slow(released=True)
    async with chat_with(later, app=app("another"), **options) as harness:
        await harness.fidara.visit("admin")
        assert await attempts(harness) == []
    async with chat_with(later, app=app("secret-company"), **options) as harness:
        assert await attempts(harness) == []
        assert later.runs == 0
        assert (await until(harness, "admin", begun.message_id)).text == "Done"
        assert later.first_reads == 0


async def test_a_job_whose_token_expires_waits_for_a_new_one():
    app, expired = sample_app(), set()
    app.needs_token, app.users["renewed"], query = True, app.users["admin"], app.query

    async def checking(caller, sql, params):
        if caller.token in expired or not caller.token:
            raise Unauthorized
        return await query(caller, sql, params)

    app.query = checking
    async with chat_with(agent := Slow(), app=app) as harness:
        begun = await under_way(harness, agent)
        running = await attempts(harness)
        expired.add("admin")
        agent.release.set()
        await asyncio.wait(running)
        assert await attempts(harness) == []
        assert agent.runs == 1
        assert len((await until(harness, "renewed", begun.message_id)).parts) == 2


@pytest.mark.parametrize("change", [{"attempts": 5}, {"created_at": tables.now() - timedelta(days=2)}])
async def test_a_job_that_keeps_dying_or_has_waited_a_day_is_given_up(change):
    async with chat_with(agent := Slow()) as harness:
        begun = await under_way(harness, agent)
        await harness.fidara.store.change(
            tables.jobs.update().values(lease="", leased_until=tables.now(), **change)
        )
        ended = await until(harness, "admin", begun.message_id)
        assert (ended.job.state, ended.status, agent.runs) == ("failed", "error", 1)


async def test_a_crash_ends_the_job_with_a_plain_message():
    class Broken(Slow):
        async def background(self, turn, arguments):
            raise KeyError("internal")

    async with chat_with(Broken()) as harness:
        ended = await until(harness, "admin", (await begin(harness, agent="slow")).message_id)
        assert ended.job.state == "failed" and "internal" not in ended.text


async def test_a_user_has_at_most_three_jobs():
    async with chat_with(Slow()) as harness:
        answers = [await begin(harness, agent="slow") for _ in range(4)]
        assert [bool(answer.job) for answer in answers] == [True, True, True, False]
        assert (await begin(harness, "west", agent="slow")).job


async def test_a_job_keeps_what_its_question_took_from_rows_away_from_admins():
    async def run(turn):
        return await turn.jobs.start("Begun.")

    async def background(turn, arguments):
        return Reply(turn.question, status="unsure")

    digger = agent("digger", capabilities=["jobs"], run=run, background=background)
    model = ScriptedModel(resolve={"kind": "new", "question": "dig into Harbor Supply"})
    async with chat_with(agent(), digger, model=model) as chat:
        first = await chat.ask("east", "revenue by customer")
        model.says("triage", {"kind": "route", "target": "digger"})
        begun = await chat.ask("east", "dig into the top one", after=first)
        assert (await until(chat, "east", begun.message_id)).text == "dig into Harbor Supply"
        listed = await chat.fidara.store.all(tables.failed_questions.select())
    assert [row.question for row in listed] == ["dig into the top one"]
