"""The admin's route, and the budget that each model call must pass."""

from datetime import UTC, datetime, time, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from babel.dates import format_time
from pydantic import BaseModel, Field

from fidara_core import Context, Http, Messages, Meter, ModelError, Section, Tool, babel_locale
from fidara_tools.usage.ledger import DayUsage, record, today, usage_on

say = Messages(Path(__file__).with_name("wording"))


class UsageSettings(Section):
    prefix = "usage"

    daily_tokens: int | None = Field(None, ge=1)


class UsageQuery(BaseModel):
    days: int = Field(30, ge=1, le=366, description="How many days to list, ending today.")


class UsageReport(BaseModel):
    """The latest day is first. Days are UTC's."""

    daily_tokens: int | None
    days: list[DayUsage]


async def model_usage(context: Context, query: UsageQuery) -> UsageReport:
    days = [today(context) - timedelta(days=back) for back in range(query.days)]
    budget = context.settings(UsageSettings).daily_tokens
    return UsageReport(daily_tokens=budget, days=await usage_on(context, days))


async def admit(context: Context) -> None:
    if budget := context.settings(UsageSettings).daily_tokens:
        [spent] = await usage_on(context, [today(context)])
        if spent.prompt_tokens + spent.completion_tokens >= budget:
            user, midnight = context.user, datetime.combine(spent.day + timedelta(days=1), time(), UTC)
            zone = ZoneInfo(user.timezone)
            renews = format_time(midnight, "short", tzinfo=zone, locale=babel_locale(user.locale))
            raise ModelError(say("over_budget", user.locale, time=f"{renews} ({zone.key})"))


USAGE = Tool(
    "model_usage",
    "The tenant's model calls and tokens by day, and its daily budget.",
    model_usage,
    http=Http("GET", "/admin/usage"),
    admin_only=True,
    meter=Meter(admit, record),
)
