"""The run of a whole suite."""

import asyncio
import json
import time
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from contextlib import AsyncExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import aiohttp
from tqdm import tqdm

from fidara_core import Fidara, StartupError, Unauthorized
from fidara_tools.evaluation import ARCWELL_SUITE
from fidara_tools.evaluation.apps import App, configured_app, sandbox_app
from fidara_tools.evaluation.cases import Case, load_cases
from fidara_tools.evaluation.reference import Reference
from fidara_tools.evaluation.report import Outcome, as_json, describe_miss, summary
from fidara_tools.evaluation.runner import Runner
from fidara_tools.openapi import SOURCES


async def evaluate(options: Namespace) -> int:
    """Exits with 1 if any answer is wrong or any case is broken. A stored plan must be right."""
    cases = _cases(options)
    async with AsyncExitStack() as stack:
        scratch = Path(stack.enter_context(TemporaryDirectory(prefix="fidara-eval-")))
        if options.demo or options.database is not None:
            app = await stack.enter_async_context(sandbox_app(scratch, options.database, options.access))
        else:
            folder = options.folder if options.folder.is_dir() else options.folder.parent
            app = configured_app(options.tokens or folder / "tokens.json")
        # A store of its own: the run leaves no chats behind, and gains nothing from earlier cached plans.
        own = {"data_dir": scratch, "database_url": None, "turns_per_minute": 0}
        fidara = await stack.enter_async_context(Fidara.open(sources=SOURCES, **{**app.settings, **own}))
        await _check_users(fidara, app, cases)
        settings = fidara.settings
        timeout = aiohttp.ClientTimeout(total=settings.webhook_timeout)
        client = await stack.enter_async_context(aiohttp.ClientSession(timeout=timeout))
        runner = Runner(
            fidara, Reference(client, str(settings.app_url), str(settings.webhook_secret)), app.tokens
        )
        started = time.perf_counter()
        outcomes = await _run_all(runner, cases, options)
        seconds = time.perf_counter() - started

    for outcome in outcomes:
        if outcome.verdict != "right":
            print(describe_miss(outcome), end="\n\n")
    print(summary(outcomes, seconds))
    if not options.plans:
        print(f"Model: {settings.llm_model or 'none is set, so only everyday questions are answered'}")
    if options.report:
        _write_report(options.report, json.dumps(as_json(outcomes, seconds), indent=1, default=str))
    passing = ("right",) if options.plans else ("right", "asked", "unanswered")
    return int(any(outcome.verdict not in passing for outcome in outcomes))


def _cases(options: Namespace) -> list[Case]:
    if options.folder is None and not options.demo:
        raise StartupError("Name a folder of cases, or use --demo to run the demo company's own.")
    if options.access and not options.demo and options.database is None:
        raise StartupError("--access is for the sandbox adapter, so it needs --database or --demo.")
    if options.report and not options.report.parent.is_dir():
        raise StartupError(f"--report: there is no folder {options.report.parent}.")
    cases = load_cases(options.folder or ARCWELL_SUITE, options.only or ())
    if options.plans and not (cases := [case for case in cases if case.plan]):
        raise StartupError("None of these cases has a stored plan.")
    return cases


async def _check_users(fidara: Fidara, app: App, cases: Sequence[Case]) -> None:
    for user in sorted({case.user for case in cases}):
        if user not in app.tokens:
            raise StartupError(
                f"A case is asked as {user}, but there are tokens only for {', '.join(app.tokens)}."
            )
        try:
            await fidara.visit(app.tokens[user])
        except Unauthorized:
            raise StartupError(f"The app does not accept the token of {user}.") from None


async def _run_all(runner: Runner, cases: Sequence[Case], options: Namespace) -> list[Outcome]:
    places, counts = asyncio.Semaphore(options.jobs), Counter[str]()

    async def run(case: Case) -> Outcome:
        async with places:
            outcome = await runner.run(case, stored_plan=options.plans)
        counts[outcome.verdict] += 1
        progress.set_postfix(counts, refresh=False)
        progress.update()
        return outcome

    with tqdm(total=len(cases), unit="case", leave=False, disable=None) as progress:
        return await asyncio.gather(*map(run, cases))


def _write_report(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise StartupError(f"--report: {path} cannot be written ({error.strerror}).") from None
