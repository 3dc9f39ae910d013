"""From a request to a schedule that can be shown on a card, and then kept."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from fidara_agents_builtin.watch import alerts
from fidara_agents_builtin.watch.dashboards.shelf import Shelf
from fidara_agents_builtin.watch.schedule import Schedule, Subject, When
from fidara_agents_builtin.watch.settings import WatchSettings
from fidara_agents_builtin.watch.times import checked_runs
from fidara_agents_builtin.watch.wording import say
from fidara_core import Context, Invalid, Recipe, Result, Withheld

AlertKind = Literal["figure", "change", "new_rows"]


class NewSchedule(BaseModel):
    """An answer or a dashboard to be sent by a cron rule. With `when`, it is an alert that is checked by that rule."""

    model_config = ConfigDict(extra="forbid")

    message_id: str | None = Field(None, max_length=200)
    dashboard_id: str | None = Field(None, max_length=200)
    cron: str = Field(max_length=200)
    timezone: str | None = Field(None, max_length=100)
    when: When | None = None
    title: str | None = Field(None, max_length=200)


@dataclass(frozen=True)
class Draft:
    """`recipe` and `results` are those of the answer that it was set on."""

    schedule: Schedule
    next_runs: list[datetime]
    recipe: Recipe | None
    results: Sequence[Result]

    def alert_kinds(self, context: Context) -> list[AlertKind]:
        fits: dict[AlertKind, object] = {
            "figure": alerts.figure_of(self.results),
            "change": self.recipe and alerts.with_comparison(context, self.recipe, self.results),
            "new_rows": alerts.is_list(self.results),
        }
        return [kind for kind, does in fits.items() if does]


async def draft(context: Context, request: NewSchedule) -> Draft:
    """Raises `Invalid` or `NotFound`. The same request gives the same id, so a second click adds nothing."""
    locale, cron = context.user.locale, " ".join(request.cron.upper().split())
    if not await context.timers.available():
        raise Invalid(say("not_available", locale))
    if bool(request.message_id) == bool(request.dashboard_id):
        raise Invalid(say("one_subject", locale))
    zone = request.timezone or context.user.timezone
    runs = checked_runs(cron, zone, context.now, context.settings(WatchSettings).schedule_min_minutes, locale)
    results: Sequence[Result] = ()
    if request.message_id:
        recipe = await context.recipe(request.message_id)
        subject = Subject(title=recipe.question[:200], recipe=recipe)
        with suppress(*(() if request.when else (Withheld,))):
            results = (await context.answer(request.message_id)).results
    else:
        title = (await Shelf(context).open(request.dashboard_id or "")).dashboard.title
        subject = Subject(title=title, dashboard_id=request.dashboard_id)
    subject.title = (request.title or "").strip() or subject.title
    same = [
        context.user.tenant,
        context.user.id,
        request.message_id,
        request.dashboard_id,
        cron,
        zone,
        request.when,
    ]
    digest = hashlib.sha256(ascii(same).encode()).hexdigest()[:32]
    schedule = Schedule(id=digest, subject=subject, cron=cron, timezone=zone, when=request.when)
    drafted = Draft(schedule, runs, subject.recipe, results)
    if request.when:
        alerts.arm(context, schedule, results)
    return drafted


def has_fixed_dates(recipe: Recipe | None) -> bool:
    periods = [each.period for plan in (recipe.plans if recipe else ()) for each in plan.conditions()]
    return any(period and (period.year or period.end) for period in periods)
