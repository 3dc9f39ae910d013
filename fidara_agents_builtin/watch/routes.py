"""The routes for schedules and the inbox."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from fidara_agents_builtin.watch import alerts
from fidara_agents_builtin.watch.drafts import AlertKind, NewSchedule, draft, has_fixed_dates
from fidara_agents_builtin.watch.mail.sending import LETTER_KEY
from fidara_agents_builtin.watch.schedule import KEY, Note, Outcome, Schedule, When
from fidara_agents_builtin.watch.settings import WatchSettings
from fidara_agents_builtin.watch.times import cadence, next_run
from fidara_agents_builtin.watch.wording import say
from fidara_core import (
    Capability,
    Context,
    Http,
    NotFound,
    Recipe,
    Rejected,
    Timer,
    Tool,
    TooLarge,
    is_percentage,
)

SEEN = "inbox/seen"


class ScheduleId(BaseModel):
    id: str


class SchedulePause(ScheduleId):
    paused: bool


class ScheduleView(BaseModel):
    """A schedule or an alert. A paused one has no `next_run`."""

    id: str
    title: str
    cron: str
    cadence: str
    timezone: str
    when: When | None
    condition: str
    next_run: datetime | None


class SchedulePreview(ScheduleView):
    """What a request would create, and whether that `exists`. `alerts` are the kinds that its answer allows."""

    reading: str
    next_runs: list[datetime]
    notes: list[str]
    alerts: list[AlertKind]
    is_percentage: bool
    by_mail: bool
    exists: bool


class ScheduleList(BaseModel):
    """The user's schedules. Where they are not `available`, none can be added."""

    available: bool
    schedules: list[ScheduleView]


class ScheduleRun(BaseModel):
    """One line of a schedule's history."""

    at: datetime
    outcome: Outcome
    by_hand: bool
    message_id: str | None


class ScheduleHistory(BaseModel):
    runs: list[ScheduleRun]


class Delivery(BaseModel):
    """Whether the run put an answer in the inbox. A note that it failed does not count."""

    delivered: bool
    outcome: Outcome
    message_id: str | None


class InboxItem(BaseModel):
    """What a run left for the user, as the one message of a chat."""

    schedule_id: str
    message_id: str
    conversation_id: str
    title: str
    kind: Literal["answer", "alert", "failure"]
    at: datetime
    unread: bool


class Inbox(BaseModel):
    items: list[InboxItem]
    unread: int


class InboxRead(BaseModel):
    message_ids: list[str] = Field(max_length=100)


class ScheduledRecipes(BaseModel):
    """What each schedule and each alert runs, the oldest first."""

    schedules: list[Recipe] = []
    alerts: list[Recipe] = []


async def preview_schedule(context: Context, request: NewSchedule) -> SchedulePreview:
    """What a schedule would send, and when. It creates nothing."""
    drafted = await draft(context, request)
    schedule, figure = drafted.schedule, alerts.figure_of(drafted.results)
    return SchedulePreview(
        **dict(_view(context, schedule, drafted.next_runs[0])),
        reading=drafted.results[0].reading if len(drafted.results) == 1 else "",
        next_runs=drafted.next_runs,
        notes=[say("fixed_dates", context.user.locale)] if has_fixed_dates(schedule.subject.recipe) else [],
        alerts=drafted.alert_kinds(context),
        is_percentage=bool(figure and is_percentage(figure)),
        by_mail=bool(context.settings(WatchSettings).smtp_url),
        exists=await context.timers.get(KEY + schedule.id) is not None,
    )


async def add_schedule(context: Context, request: NewSchedule) -> ScheduleView:
    """Create a schedule or an alert. The same request again gives the same one."""
    drafted, limit = await draft(context, request), context.settings(WatchSettings).schedules_per_user
    schedule, others = drafted.schedule, {timer.key: timer for timer in await context.timers.all(KEY)}
    if same := others.get(KEY + schedule.id):
        return _view(context, schedule, same.at)
    if len(others) >= limit:
        raise TooLarge(say("too_many", context.user.locale, limit=limit))
    await context.timers.set(schedule.timer(drafted.next_runs[0]))
    if all(timer.key != KEY + schedule.id for timer in (await context.timers.all(KEY))[:limit]):
        await context.timers.cancel(KEY + schedule.id)  # Requests that came together passed the limit.
        raise TooLarge(say("too_many", context.user.locale, limit=limit))
    return _view(context, schedule, drafted.next_runs[0])


async def list_schedules(context: Context) -> ScheduleList:
    """The user's schedules and alerts, the newest first."""
    timers = reversed(await context.timers.all(KEY))
    views = [_view(context, Schedule.model_validate(timer.value), timer.at) for timer in timers]
    return ScheduleList(available=await context.timers.available(), schedules=views)


async def scheduled_recipes(context: Context) -> ScheduledRecipes:
    """Of all the tenant's users, paused ones too. Recipes may hold values from rows, so this has no route."""
    found = ScheduledRecipes()
    for timer in await context.timers.of_everyone(KEY):
        schedule = Schedule.model_validate(timer.value)
        if schedule.subject.recipe:
            (found.alerts if schedule.when else found.schedules).append(schedule.subject.recipe)
    return found


async def pause_schedule(context: Context, change: SchedulePause) -> ScheduleView:
    """Pause a schedule, or resume it. Runs that it missed are not made up."""
    timer = await _timer(context, change)
    schedule, at = Schedule.model_validate(timer.value), timer.at
    if change.paused != (at is None):
        at = None if change.paused else next_run(schedule.cron, schedule.timezone, context.now)
        await context.timers.move(timer.key, at)
    return _view(context, schedule, at)


async def delete_schedule(context: Context, which: ScheduleId) -> None:
    """Delete a schedule. What it has delivered stays in the inbox."""
    await context.timers.cancel((await _timer(context, which)).key)


async def run_schedule(context: Context, which: ScheduleId) -> Delivery:
    """Run a schedule now, as the clock would."""
    done = await context.timers.run_now((await _timer(context, which)).key)
    [latest, *_] = await context.timers.runs(KEY + which.id, replies=True) if done.reply else [None]
    for timer in done.timers:
        if timer.key.startswith(LETTER_KEY):
            with suppress(Rejected):  # The clock has taken it up, or will.
                await context.timers.run_now(timer.key)
    outcome = Note.model_validate(done.note).outcome
    return Delivery(delivered=outcome == "delivered", outcome=outcome, message_id=latest and latest.id)


async def schedule_history(context: Context, which: ScheduleId) -> ScheduleHistory:
    """A schedule's latest runs and mails, the newest first."""
    runs = await context.timers.runs((await _timer(context, which)).key)
    lines = [run.note | {"at": run.at, "message_id": run.id if run.has_reply else None} for run in runs]
    return ScheduleHistory.model_validate({"runs": lines})


async def inbox(context: Context) -> Inbox:
    """What the user's schedules have delivered, the newest first."""
    seen, items = set(await context.state.get(SEEN) or ()), []
    for run in await context.timers.runs(replies=True):
        note = Note.model_validate(run.note)
        item = InboxItem(
            schedule_id=run.key.removeprefix(KEY),
            message_id=run.id,
            conversation_id=run.id,
            title=note.title,
            kind="failure" if note.outcome == "failed" else "alert" if note.is_alert else "answer",
            at=run.at,
            unread=run.id not in seen,
        )
        items.append(item)
    return Inbox(items=items, unread=sum(item.unread for item in items))


async def mark_read(context: Context, read: InboxRead) -> Inbox:
    """Mark items of the inbox as read."""
    items = (await inbox(context)).items
    seen = [item.message_id for item in items if not item.unread or item.message_id in read.message_ids]
    await context.state.put(SEEN, seen)
    return await inbox(context)


async def _timer(context: Context, which: ScheduleId) -> Timer:
    if timer := await context.timers.get(KEY + which.id):
        return timer
    raise NotFound(say("no_schedule", context.user.locale))


def _view(context: Context, schedule: Schedule, at: datetime | None) -> ScheduleView:
    words = cadence(schedule.cron, context.user.locale)
    return ScheduleView(**dict(schedule), title=schedule.subject.title, cadence=words, next_run=at)


def _route(run: Callable[..., Awaitable[Any]], http: Http | None, *reading: Capability) -> Tool:
    return Tool(run.__name__, run.__doc__ or "", run, frozenset({"jobs", *reading}), http=http)


TOOLS = (
    _route(preview_schedule, Http("POST", "/schedules/preview"), "read"),
    _route(add_schedule, Http("POST", "/schedules"), "read"),
    _route(list_schedules, Http("GET", "/schedules")),
    _route(pause_schedule, Http("PATCH", "/schedules/{id}")),
    _route(delete_schedule, Http("DELETE", "/schedules/{id}")),
    _route(run_schedule, Http("POST", "/schedules/{id}/run")),
    _route(schedule_history, Http("GET", "/schedules/{id}/runs")),
    _route(inbox, Http("GET", "/inbox")),
    _route(mark_read, Http("POST", "/inbox/read")),
    replace(_route(scheduled_recipes, None), admin_only=True),
)
