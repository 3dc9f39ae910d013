"""Picks the part of a catalogue that the builder is shown, where the whole does not fit."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import accumulate

from pydantic import BaseModel

from fidara_core import BadReply, Model, Prompt, estimate_tokens, prompt_size
from fidara_core.catalogue import Catalogue, Table
from fidara_tools.planning.describe import (
    aliases,
    assemble,
    clip,
    describe_column,
    describe_metric,
    describe_table,
)
from fidara_tools.planning.instructions import instructions
from fidara_tools.planning.likely_keys import likely_keys
from fidara_tools.planning.ranking import index_of, rank_columns
from fidara_tools.planning.words import names_of, word_set

MOST_PICKED = 8
TABLES_OUTLINED = 40
COLUMNS_OUTLINED = 8
RUNNERS_UP = 5
METRICS_SHARE = 0.2


class Picked(BaseModel):
    """The model's reply when asked which tables a question needs."""

    tables: list[str]


async def scout(
    model: Model, catalogue: Catalogue, question: str, room: int, note: str = ""
) -> tuple[str, list[str]]:
    """A description of at most `room` tokens, and its tables. `note` says why the last choice of tables did not do."""
    ranked = await asyncio.to_thread(lambda: index_of(catalogue).rank(question))
    tail = [f"Question: {question}", note]
    spare = model.context_tokens - prompt_size(Prompt("scout", instructions("scout"), ["", *tail]))
    listing = await asyncio.to_thread(_listing, catalogue, ranked, question, spare)
    picked: list[str] = []
    with suppress(BadReply):  # the ranking then stands alone
        reply = await model.ask(Prompt("scout", instructions("scout"), [listing, *tail]), Picked)
        by_folded_name = {name.casefold(): name for name in ranked}
        picked = [found for name in reply.tables if (found := by_folded_name.get(name.casefold()))]
    chosen = picked[:MOST_PICKED] or ranked[:RUNNERS_UP]
    return await asyncio.to_thread(_describe_part, catalogue, chosen, ranked, question, room)


def _listing(catalogue: Catalogue, ranked: Sequence[str], question: str, room: int) -> str:
    """The best tables in outline, and as many of the rest as fit by name alone."""
    outlines = _within(
        (_outline(catalogue.tables[name], question) for name in ranked[:TABLES_OUTLINED]), room // 2
    )
    names = _within(ranked[len(outlines) :], room - estimate_tokens("\n".join(outlines)) - 1)
    return "\n".join([*outlines, *names])


def _outline(table: Table, question: str) -> str:
    columns = ", ".join(rank_columns(table, question)[:COLUMNS_OUTLINED])
    return f"{table.name}{aliases(table)}: {columns}. {clip(table.description, 120)}".rstrip()


def _describe_part(
    catalogue: Catalogue, chosen: Sequence[str], ranked: Sequence[str], question: str, room: int
) -> tuple[str, list[str]]:
    """The chosen tables and their links, then parents and runners-up while there is room."""
    asked = word_set([question])
    named = [metric for metric in catalogue.metrics.values() if asked & word_set(names_of(metric))]
    needed = index_of(catalogue).connect([*chosen, *(metric.table for metric in named[:RUNNERS_UP])])
    metrics = [*named, *(m for m in catalogue.metrics.values() if m.table in needed and m not in named)]
    metrics = metrics[: len(_within(map(describe_metric, metrics), int(room * METRICS_SHARE)))]
    room -= estimate_tokens(assemble(catalogue, [], metrics))

    texts: dict[str, str] = {}
    # The narrowest go first, so that the wide ones share what those leave.
    for place, name in enumerate(sorted(needed, key=lambda name: len(catalogue.tables[name].columns))):
        if text := _fitted(catalogue, name, question, room // (len(needed) - place)):
            texts[name] = text
            room -= _cost(text)
    parents = [key.table for name in needed for key in catalogue.tables[name].foreign_keys]
    wanted = sorted(set(parents), key=ranked.index) + list(ranked[:RUNNERS_UP])
    for name in wanted:
        if name not in texts and (text := _fitted(catalogue, name, question, room // 3)):
            texts[name] = text
            room -= _cost(text)
    metrics = [metric for metric in metrics if metric.table in texts]
    return assemble(catalogue, texts.values(), metrics), list(texts)


def _fitted(catalogue: Catalogue, name: str, question: str, room: int) -> str | None:
    table, likely = catalogue.tables[name], likely_keys(catalogue)[name]
    if _cost(whole := describe_table(table, likely=likely)) <= room:
        return whole
    best = rank_columns(table, question)
    lines = (f"  {describe_column(table, table.columns[each], likely)}" for each in best)
    count = len(_within(lines, room - _cost(describe_table(table, only=()))))
    return describe_table(table, set(best[:count]), likely) if count else None


def _within(lines: Iterable[str], room: int) -> list[str]:
    """The first lines, as many as fit."""
    every = list(lines)
    return [line for line, spent in zip(every, accumulate(map(_cost, every)), strict=True) if spent <= room]


def _cost(line: str) -> int:
    return estimate_tokens(f"{line}\n")
