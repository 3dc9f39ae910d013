"""Which columns of a table of snapshots say when each was taken, and of what."""

import re

from fidara_core.catalogue.inference import plain_words
from fidara_core.errors import PlanError
from fidara_core.ir.binding.model.state import TableUse
from fidara_core.ir.binding.model.values import Snapshot

# Columns that describe one snapshot, and not the thing that it is of: when it was taken, and how that thing stood.
PERIOD = re.compile(r"\b(period|year|quarter|month|week|snapshot|statement|run)\b")
STATE = re.compile(r"\b(notes?|comments?|remarks?|memo|status|by)\b")


def snapshot_of(source: TableUse) -> Snapshot:
    table = source.table
    own = {name: table.columns[name] for name in table.own_columns}
    dates = [name for name, column in own.items() if column.type in ("date", "datetime")]
    on = table.primary_date or (dates[0] if len(dates) == 1 else None)
    if on is None:
        raise PlanError(
            f"{table.name} holds snapshots, but the catalogue does not say which date they are of."
        )
    spoken = {n: " ".join(plain_words(n)) for n, c in own.items() if n != on and not c.balance}
    periods = [name for name in spoken if PERIOD.search(spoken[name]) or table.primary_key == (name,)]
    states = [name for name in spoken if STATE.search(spoken[name])]
    lasting = [name for name in spoken if name not in (*periods, *states)]
    texts = [name for name in lasting if table.columns[name].type == "string"]
    linked = [name for name in lasting if any(name in key.columns for key in table.foreign_keys)]
    series = (
        [name for name in table.primary_key if name != on] if on in table.primary_key else linked or texts
    )
    things, whens, hows = (tuple(map(source.field, names)) for names in (series, periods, states))
    return Snapshot(source.field(on), things, whens, hows, source)
