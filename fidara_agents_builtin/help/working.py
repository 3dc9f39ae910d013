"""How the chat's latest answer was worked out, from its reading and the metrics that it used."""

from fidara_agents_builtin.help.definitions import definition, with_points
from fidara_agents_builtin.help.glossary import Entry
from fidara_agents_builtin.help.wording import say
from fidara_core import Earlier, Reply, Turn
from fidara_core.text import details_of, listed, many, title_of


async def working(turn: Turn, previous: Earlier) -> Reply:
    answer, locale = (await turn.answer(previous.message_id)).answer, turn.user.locale
    catalogue, reading = turn.data.catalogue, answer.reading or previous.reading
    tables = [catalogue.tables.get(name) for name in sorted(turn.data.check(previous.plan).tables)]
    rows = listed([many(table.label, locale) for table in tables if table], locale)
    lines = [
        say("read_from", locale, rows=rows) if rows else "",
        *details_of(reading),
        *(say("matched", locale, typed=each.typed, matched=each.matched) for each in answer.matches),
        *answer.notes,
        *answer.access_notes,
    ]
    names = dict.fromkeys(measure.metric for step in previous.plan.steps for measure in step.measures)
    metrics = [catalogue.metrics[name] for name in names if name and name in catalogue.metrics]
    parts = [
        with_points(say("working", locale, title=title_of(reading)), lines),
        *(definition(Entry(each, catalogue.tables[each.table]), turn) for each in metrics),
        say("see_rows", locale) if answer.component.drillable else "",
    ]
    return Reply("\n\n".join(filter(None, parts)))
