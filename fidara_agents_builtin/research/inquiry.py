"""Plan sub-topics, query them side by side, and follow up. Each finished piece is a checkpoint."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from fidara_agents_builtin.research.analysis import Analysis, AnalysisFailed, analyse
from fidara_agents_builtin.research.budget import Budget, ResearchSettings, Spent
from fidara_agents_builtin.research.findings import Finding, Gap, describe
from fidara_agents_builtin.research.texts import head, say
from fidara_agents_builtin.research.topic import SETBACKS, query, reason_for, why_missing
from fidara_core import BadReply, Checkpoint, Model, Prompt, Result, Turn, prompt_size
from fidara_tools.isolation import ChildLimits
from fidara_tools.planning import Builder

SIDE_BY_SIDE = 6
MOST_PER_ROUND = 7
LONGEST_TITLE = 120
# Kept free in a review's prompt, for a failed analysis and its error.
MENDING_ROOM = 900


class Topic(BaseModel):
    title: str
    question: str


class Calculation(Analysis):
    title: str


class Agenda(BaseModel):
    thought: str = ""
    topics: list[Topic] = []
    analyses: list[Calculation] = []
    missing: list[str] = []


class Inquiry:
    def __init__(self, turn: Turn, model: Model, kept: Mapping[str, Checkpoint]) -> None:
        self._turn, self._kept, self._settings = turn, kept, turn.settings(ResearchSettings)
        before = [Spent(**each.value["spent"]) for each in kept.values()]
        self._budget = Budget(
            model, self._settings, max(before, key=lambda each: each.seconds, default=Spent())
        )
        self._builder = Builder(turn, self._budget)
        self._queries, self._child = asyncio.Semaphore(SIDE_BY_SIDE), asyncio.Lock()
        self._findings: list[Finding] = []
        self._gaps: list[Gap] = []
        self._asked = 0

    async def pursue(self) -> tuple[list[Finding], list[Gap]]:
        for number in range(self._settings.follow_ups + 1):
            agenda = await self._agenda(number)
            missing = agenda.missing[:MOST_PER_ROUND]
            self._gaps += [Gap(_short(title), why_missing(self._turn, title)) for title in missing]
            tasks: list[Topic | Calculation] = [*agenda.analyses, *agenda.topics]
            room = min(self._settings.topics - self._asked, MOST_PER_ROUND)
            self._gaps += [Gap(_short(task.title), "out_of_budget") for task in tasks[room:MOST_PER_ROUND]]
            async with asyncio.TaskGroup() as group:
                keyed = enumerate(tasks[:room], self._asked + 1)
                running = [group.create_task(self._settle(f"R{place}", task)) for place, task in keyed]
            self._asked += len(running)
            self._findings += [found for each in running if isinstance(found := each.result(), Finding)]
            self._gaps += [found for each in running if isinstance(found := each.result(), Gap)]
            if not (running and self._findings) or self._asked >= self._settings.topics:
                break
        answered = {finding.title for finding in self._findings}
        return self._findings, [gap for gap in dict.fromkeys(self._gaps) if gap.title not in answered]

    async def _agenda(self, number: int) -> Agenda:
        key = f"round {number}"
        step = say("step_review" if number else "step_outline", self._turn.user.locale)
        if key in self._kept:
            await self._turn.jobs.progress(key, step, "done")
            return Agenda(**self._kept[key].value["agenda"])
        await self._turn.jobs.progress(key, step)
        agenda = await (self._review() if number else self._outline())
        await self._keep(key, {"agenda": agenda.model_dump(mode="json")})
        await self._turn.jobs.progress(key, step, "done")
        return agenda

    async def _outline(self) -> Agenda:
        prompt = await self._builder.prompt("research_outline", head("research_outline"), [])
        try:
            return await self._budget.ask(prompt, Agenda)
        except BadReply as error:
            again = replace(prompt, parts=[*prompt.parts, f"Your last reply was not usable: {error}"])
            return await self._budget.ask(again, Agenda)

    async def _review(self) -> Agenda:
        """A review that fails costs only the following up."""
        try:
            async with asyncio.timeout(self._budget.seconds_left):
                return await self._budget.ask(await self._review_prompt(), Agenda)
        except SETBACKS:
            return Agenda()

    async def _review_prompt(self, *more: str) -> Prompt:
        prompt = await self._builder.prompt("research_review", head("research_review"), [])
        gaps = [f"Not answered: {gap.title}. {say(gap.reason)}" for gap in self._gaps]
        tail = "\n".join([*gaps, f"You may ask for {self._settings.topics - self._asked} more in all."])
        room = self._budget.context_tokens - MENDING_ROOM
        room -= prompt_size(replace(prompt, parts=[*prompt.parts, "", tail]))
        results = await asyncio.to_thread(describe, self._findings, room, with_keys=True)
        return replace(prompt, parts=[*prompt.parts, results, tail, *more])

    async def _settle(self, key: str, task: Topic | Calculation) -> Finding | Gap:
        title, kept = _short(task.title), self._kept.get(key)
        if kept is None:
            await self._turn.jobs.progress(key, title)
            try:
                async with asyncio.timeout(self._budget.seconds_left), self._queries:
                    facts, results = await self._work_on(task)
            except SETBACKS as error:
                facts, results = {"reason": reason_for(error)}, []
            kept = await self._keep(key, facts, results)
        await self._turn.jobs.progress(key, title, "done" if kept.results else "failed")
        if not kept.results:
            return Gap(title, kept.value["reason"])
        return Finding(key, title, kept.results[0], kept.value.get("made_from", ()), kept.value.get("code"))

    async def _work_on(self, task: Topic | Calculation) -> tuple[dict[str, Any], list[Result]]:
        if isinstance(task, Topic):
            found = await query(self._turn, self._budget, task.question)
            return ({"reason": found}, []) if isinstance(found, str) else ({}, [found])
        try:
            return await self._calculate(task)
        except AnalysisFailed as error:
            fault = f"This analysis failed: {task.code[:1500]}\n{error}\nReply with only that one, mended."
            mended = (await self._budget.ask(await self._review_prompt(fault), Agenda)).analyses
            if not mended:
                raise
        return await self._calculate(mended[0])

    async def _calculate(self, task: Calculation) -> tuple[dict[str, Any], list[Result]]:
        results = {finding.key: finding.result for finding in self._findings}
        limits = ChildLimits(self._settings.analysis_seconds, self._settings.analysis_megabytes)
        async with self._child:
            result, made_from = await analyse(task, results, self._turn.question, limits)
        return {"made_from": made_from, "code": task.code}, [replace(result, reading=_short(task.title))]

    async def _keep(self, key: str, facts: dict[str, Any], results: Sequence[Result] = ()) -> Checkpoint:
        kept = Checkpoint(facts | {"spent": self._budget.spent.model_dump()}, results)
        await self._turn.jobs.checkpoint(key, kept.value, results)
        return kept


def _short(title: str) -> str:
    return " ".join(title.split())[:LONGEST_TITLE]
