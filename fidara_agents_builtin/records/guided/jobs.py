"""Takes a job as far as the answers allow, and then does it as a model's task would be done."""

import asyncio
from dataclasses import replace

from fidara_agents_builtin.records import tasks
from fidara_agents_builtin.records.drafting import Task
from fidara_agents_builtin.records.formulas.operation import Operation
from fidara_agents_builtin.records.guided.answers import Answers, Job, OpenQuestion
from fidara_agents_builtin.records.guided.figures import Figures
from fidara_agents_builtin.records.guided.keys import find_keys, period_column
from fidara_agents_builtin.records.guided.mapping import import_plan
from fidara_agents_builtin.records.guided.request import adds_nothing, job_of, read_request
from fidara_agents_builtin.records.guided.targets import Targets
from fidara_agents_builtin.records.sheets.book import Book, InDoubt, open_book
from fidara_agents_builtin.records.sheets.fill.periods import Periods
from fidara_agents_builtin.records.sheets.fill.plan import FillPlan
from fidara_agents_builtin.records.sheets.imports.review import Mapping
from fidara_agents_builtin.records.sheets.reading import Sheet
from fidara_agents_builtin.records.tasks import say
from fidara_core import Ask, Invalid, PlanError, Reply, Turn


async def start(turn: Turn, file_id: str) -> Reply | Ask:
    # A file that is attached with no words is sent under its name, and "budget vs actual.xlsx" asks for nothing.
    is_bare = turn.question.strip() == (await turn.files.get(file_id)).name
    request = "" if is_bare else turn.question
    job = job_of(request)
    # These jobs take no details, so other words may ask for something else: "import only the West".
    if job in ("import", "total", "refresh") and not adds_nothing(request, job):
        job = None
    return await go_on(turn, Answers(file_id=file_id, request=request, job=job))


async def go_on(turn: Turn, answers: Answers) -> Reply | Ask:
    book = await open_book(turn, answers.file_id)
    try:
        return await _do(turn, book, answers)
    except OpenQuestion as question:
        return question.as_ask(answers)
    except InDoubt as error:
        ask = tasks.ask_about(error, book)
        return replace(ask, state=ask.state | {"answers": answers.model_dump(mode="json")})
    except PlanError as error:  # Its text is meant for a model, which could have tried again.
        raise Invalid(say("needs_model", book.locale)) from error


async def _do(turn: Turn, book: Book, answers: Answers) -> Reply | Ask:
    if not any(sheet.rows for sheet in book.sheets):
        book.settled(None)  # It raises, since no job can be done.
    if answers.job is None:
        raise await _which_job(turn, book, answers.request)
    if answers.job == "refresh":
        return await tasks.refresh(turn, answers.file_id)
    if answers.sheet is None and len(tables := [each for each in book.sheets if each.rows]) > 1:
        options = {tasks.sheet_in_words(each, book.locale): {"sheet": each.name} for each in tables}
        raise OpenQuestion(say("which_table", book.locale), options)
    sheet = book.settled(answers.sheet)
    if answers.job == "import":
        if not (forms := await turn.propose.forms()):
            return Reply(say("read_only", book.locale), status="refused")
        plan, told = await asyncio.to_thread(import_plan, book, sheet, forms, turn.data.catalogue, answers)
        return await tasks.propose_import(turn, book, Mapping(sheet=sheet.name, plan=plan), told)
    if answers.job == "total":
        task = Task(outcome="change", operations=[Operation(op="total_row")])
        return await tasks.change(turn, book, sheet.name, task)
    task = await _fill_task(turn, sheet, answers, answers.job)
    return await (tasks.compare if answers.job == "compare" else tasks.change)(turn, book, sheet.name, task)


async def _which_job(turn: Turn, book: Book, request: str) -> OpenQuestion:
    locale, columns = book.locale, [column for sheet in book.sheets for column in sheet.columns]
    has_numbers = any(column.is_number for column in columns)
    possible: dict[Job, object] = {
        "refresh": book.facts.fills,
        "import": await turn.propose.forms(),
        "fill": True,
        "total": has_numbers,
        "compare": has_numbers,
    }
    options = {
        say(f"job_{job}", locale): {"job": job} for job, is_possible in possible.items() if is_possible
    }
    opening = tasks.file_in_words(book, book.sheets[0])
    return OpenQuestion(say("which_job_instead" if request else "which_job", locale, file=opening), options)


async def _fill_task(turn: Turn, sheet: Sheet, answers: Answers, job: Job) -> Task:
    periods = Periods(turn.today, turn.data.catalogue.calendar)
    period, grain = period_column(sheet, periods)
    keys = await find_keys(turn, sheet, period, answers)
    taken, request = (
        [*(key.column for key in keys), *filter(None, [period])],
        read_request(answers.request, job, sheet),
    )
    finder = Targets(sheet, taken, bool(period), Figures(turn, keys), periods, request, answers)
    plan = {
        "keys": keys,
        "period_column": period,
        "grain": grain,
        "targets": await asyncio.to_thread(finder.find),
    }
    return Task(
        outcome="compare" if job == "compare" else "change",
        fill=FillPlan.model_validate(plan),
        per_period=bool(request.split),
    )
