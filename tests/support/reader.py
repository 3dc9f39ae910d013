"""The scoped path over a scratch database, with no server between them."""

import json
from datetime import UTC, datetime
from decimal import Decimal

from fidara_core.api.source import Fetched
from fidara_core.catalogue.reader import read_catalogue
from fidara_core.data.path import ScopedData
from fidara_core.ir.plan import Plan
from fidara_core.user import Caller, User

NOW = datetime(2025, 5, 14, 12, tzinfo=UTC)


class DatabaseSource:
    """Values pass through JSON both ways, as they do through a webhook. `sent` keeps each statement."""

    def __init__(self, database):
        self.database, self.sent = database, []

    async def query(self, caller, sql, params):
        self.sent.append((sql, params))
        rows = self.database.run(sql, json.loads(json.dumps(params)))
        return Fetched(json.loads(json.dumps(rows, default=str), parse_float=Decimal))


def reader(
    database, tables, *, user=None, now=NOW, row_cap=50_000, overlay=None, all_local=False, **catalogue
):
    """`tables` are catalogue entries. `all_local` fetches whole tables and leaves the rest to the local engine."""
    user = user or User("1")
    document = {
        "tables": tables,
        "db_type": database.db_type,
        "param_style": database.param_style,
    } | catalogue
    access = read_catalogue(json.dumps(document).encode(), tenant=user.tenant, overlay=overlay)
    source = DatabaseSource(database)
    return ScopedData(source, Caller(user), access, row_cap=row_cap, now=now, all_local=all_local)


def plan(*steps):
    return Plan.model_validate({"steps": [{"name": f"step{i + 1}"} | step for i, step in enumerate(steps)]})
