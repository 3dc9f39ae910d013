"""What the user has said that a name in a file means. It is said once, for all its rows, fills and imports."""

from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass

from pydantic import BaseModel, Field, TypeAdapter

from fidara_agents_builtin.records.sheets.facts import Candidate, Gap
from fidara_core import Context

NOTE = "names"


class Pick(BaseModel):
    """`name` is another spelling to look up, and `key` one of the candidates. `skip` leaves its rows alone."""

    name: str | None = Field(None, max_length=200)
    key: str | None = Field(None, max_length=200)
    skip: bool = False


Picks = dict[str, dict[str, Pick]]
# For each text, how well it matched and what it may mean.
Find = Callable[[Sequence[str]], Awaitable[Mapping[str, tuple[str, list[Candidate]]]]]
_PICKS = TypeAdapter(Picks)


@dataclass(frozen=True)
class Settled:
    records: dict[str, Candidate]
    gaps: list[Gap]


async def picks_of(context: Context, file_id: str) -> Picks:
    return _PICKS.validate_python(await context.files.note(file_id, NOTE) or {})


async def keep_pick(context: Context, file_id: str, column: str, text: str, pick: Pick) -> None:
    picks = await picks_of(context, file_id)
    if pick.key and not pick.name and (before := picks.get(column, {}).get(text)):
        pick = pick.model_copy(update={"name": before.name})
    picks.setdefault(column, {})[text] = pick
    await context.files.keep_note(file_id, NOTE, _PICKS.dump_python(picks, mode="json"))


async def copy_picks(context: Context, source_id: str, copy_id: str) -> None:
    """Give a copy of a file the picks of its source, unless it has its own."""
    if not await context.files.note(copy_id, NOTE) and (picks := await context.files.note(source_id, NOTE)):
        await context.files.keep_note(copy_id, NOTE, picks)


async def settle_names(
    column: str, cells: Sequence[str], picks: Picks, find: Find, *, exactly: bool = False
) -> Settled:
    """A picked key counts only while it is among the candidates, which are read in the user's present scope."""
    texts, own = Counter(filter(None, cells)), picks.get(column, {})
    nothing = Pick()
    sought = {text: own.get(text, nothing).name or text for text in texts if not own.get(text, nothing).skip}
    found = await find(list(dict.fromkeys(sought.values())))
    records, gaps = {}, []
    for text, name in sought.items():
        kind, candidates = found[name]
        if picked := [each for each in candidates if each.key == own.get(text, nothing).key]:
            kind, candidates = "exact", picked
        kind = "several" if kind == "probable" and exactly else kind
        if kind in ("exact", "probable"):
            records[text] = candidates[0]
        if kind != "exact":
            gaps.append(
                Gap.model_validate(
                    {
                        "column": column,
                        "text": text,
                        "kind": kind,
                        "candidates": candidates,
                        "rows": texts[text],
                    }
                )
            )
    return Settled(records, gaps)
