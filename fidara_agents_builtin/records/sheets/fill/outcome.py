"""What a fill did, in words."""

from fidara_agents_builtin.records.sheets.fill.filling import Filled
from fidara_agents_builtin.records.sheets.wording import counted, say

MOST_NAMED = 3


def fill_words(filled: Filled, *, is_refresh: bool) -> str:
    locale, tally, fills = filled.book.locale, filled.tally, filled.fills
    if is_refresh:
        changed = tally.filled + tally.changed
        sentences = [counted("refreshed", changed, locale) if changed else say("refreshed_none", locale)]
    else:
        readings = dict.fromkeys(query.reading for fill in fills for query in fill.queries.values())
        periods = list(
            dict.fromkeys(p for fill in fills for row in fill.cells.values() for _, p in row.values() if p)
        )
        during = ", ".join(periods) if len(periods) <= MOST_NAMED else f"{periods[0]} … {periods[-1]}"
        sentences = [counted("filled", tally.filled, locale)]
        sentences += [f"{'; '.join(readings)}{f' ({during})' * bool(during)}."] if readings else []
    if tally.kept:
        sentences.append(counted("edits_kept" if is_refresh else "cells_kept", tally.kept, locale))
    for kind in ("probable", "several", "none"):
        if gaps := [gap for gap in filled.gaps if gap.kind == kind]:
            names = [
                f"“{gap.text}”" + (f" → {gap.candidates[0].label}" if kind == "probable" else "")
                for gap in gaps
            ]
            listed = ", ".join(names[:MOST_NAMED]) + ", …" * (len(names) > MOST_NAMED)
            sentences.append(counted(f"gaps_{kind}", len(gaps), locale, names=listed))
    if unfilled := sum(len(fill.unfilled) for fill in fills):
        sentences.append(counted("rows_unfilled", unfilled, locale))
    if filled.access_notes:
        sentences += [say("filled_from_seen", locale), *filled.access_notes]
    return " ".join([*sentences, *filled.book.notes])
