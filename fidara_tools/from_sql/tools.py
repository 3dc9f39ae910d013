"""The route by which an admin turns SQL into a plan."""

import asyncio
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from fidara_core import Context, Http, Tool
from fidara_tools.from_sql import plan_from_sql


class FromSql(BaseModel):
    """One SELECT, and the dialect that it is written in."""

    model_config = ConfigDict(extra="forbid")

    sql: str = Field(min_length=1)
    dialect: str


class PlanFromSql(BaseModel):
    """The plan that means what the SELECT does."""

    plan: dict[str, Any]


async def from_sql(context: Context, given: FromSql) -> PlanFromSql:
    plan = await asyncio.to_thread(plan_from_sql, given.sql, given.dialect, context.data.catalogue)
    return PlanFromSql(plan=plan.to_json())


TOOLS = (
    Tool(
        "plan_from_sql",
        "Turn one SELECT into a plan. Runs nothing.",
        from_sql,
        frozenset({"read"}),
        http=Http("POST", "/admin/plans/from-sql"),
        admin_only=True,
    ),
)
