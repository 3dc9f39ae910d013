"""The funnel that users ask for, and the routes by which an admin defines one."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from pydantic import BaseModel

from fidara_core import Context, Messages, Reply, Tool, count_in_words, format_value
from fidara_core.ir import Period, ResultColumn, period_words
from fidara_tools.definitions import Named, Saving, Shelf
from fidara_tools.funnels.plan import Funnel, funnel_plan
from fidara_tools.planning.direct import read_period

say = Messages(Path(__file__).with_name("wording"))
shelf = Shelf(
    "funnel",
    frozenset({"funnel", "conversion"}),
    Funnel,
    lambda context, funnel: funnel_plan(funnel, context.data.catalogue),
)


class FunnelCall(Named):
    period: Period | None = None


class FunnelSaving(Saving, Funnel):
    pass


class FunnelList(BaseModel):
    funnels: list[Funnel]


async def run_funnel(context: Context, call: FunnelCall) -> Reply:
    funnel, catalogue, locale = (
        await shelf.get(context, call.name),
        context.data.catalogue,
        context.user.locale,
    )
    counted = await context.data.run(funnel_plan(funnel, catalogue, call.period))
    counts = cast(Sequence[int], counted.rows[0])
    labels = [step.label for step in funnel.steps]
    rows = [
        (label, count, _rate(count, counts[number - 1]) if number else None, _rate(count, counts[0]))
        for number, (label, count) in enumerate(zip(labels, counts, strict=True))
    ]
    columns = (
        ResultColumn(name="step", label=say("step", locale), type="string", role="dimension"),
        ResultColumn(name="reached", label=say("reached", locale), type="integer", role="measure"),
        *(
            ResultColumn(name=name, label=say(name, locale), type="number", role="measure", percent=True)
            for name in ("of_previous", "of_first")
        ),
    )
    when = say("all_time", locale)
    if call.period:
        when = say("begun_in", locale, period=period_words(call.period, context.today, catalogue.calendar))
    reading = say("reading", locale, name=funnel.name, steps=" → ".join(labels), when=when)
    # A default is lifted by running a plan again, and this table is more than its plan.
    defaults = tuple(default.model_copy(update={"lift": None}) for default in counted.defaults)
    result = replace(counted, columns=columns, rows=[*rows], reading=reading, defaults=defaults)
    return Reply(_summary(labels, counts, locale), [result])


def _rate(count: int, among: int) -> float | None:
    return count / among if among else None


def _summary(labels: Sequence[str], counts: Sequence[int], locale: str) -> str:
    if not counts[0]:
        return say("empty", locale, first=labels[0])

    def rate(share: float) -> str:
        column = ResultColumn(name="rate", label="", type="number", role="measure", percent=True)
        return format_value(share, column, locale, in_sentence=True)

    text = say(
        "summary",
        locale,
        first=labels[0],
        last=labels[-1],
        first_count=count_in_words(counts[0], locale),
        last_count=count_in_words(counts[-1], locale),
        rate=rate(counts[-1] / counts[0]),
    )
    kept, step = min((counts[n] / counts[n - 1], labels[n]) for n in range(1, len(counts)) if counts[n - 1])
    if len(counts) == 2 or kept == 1:
        return text
    return f"{text} {say('biggest_drop', locale, step=step, rate=rate(kept))}"


async def _recognise(context: Context, question: str) -> dict[str, Any] | None:
    for funnel, rest in await shelf.asked_for(context, question):
        if not rest:
            return {"name": funnel.name}
        if period := read_period(" ".join(rest), context.data.catalogue, context.user.locale):
            return {"name": funnel.name, "period": period.to_json()}
    return None


async def list_funnels(context: Context) -> FunnelList:
    return FunnelList(funnels=await shelf.usable(context))


async def save_funnel(context: Context, request: FunnelSaving) -> Funnel:
    return await shelf.put(context, request)


TOOLS = (
    Tool(
        "funnel",
        "Run a funnel that an admin has defined.",
        run_funnel,
        frozenset({"read"}),
        agent=True,
        offers=shelf.offers,
        shortcut=_recognise,
    ),
    *shelf.admin_tools(list_funnels, save_funnel),
)
