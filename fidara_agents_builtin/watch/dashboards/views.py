"""What the routes take and give. No view holds a plan."""

from typing import Literal

from pydantic import BaseModel, Field

from fidara_agents_builtin.watch.dashboards.controls import (
    FilterOption,
    PeriodOption,
    filter_label,
    in_force,
    offered_filters,
    offered_periods,
    value_labels,
)
from fidara_agents_builtin.watch.dashboards.model import (
    MOST_TILES,
    DashboardControls,
    Height,
    Title,
    View,
    Width,
)
from fidara_agents_builtin.watch.dashboards.shelf import Opened, Origin
from fidara_core import Context, Part, Status


class NewDashboard(BaseModel):
    title: Title = ""
    message_ids: list[str] = Field([], max_length=MOST_TILES)


class DashboardId(BaseModel):
    id: str
    browser_timezone: str | None = None


class DashboardChange(DashboardId):
    title: Title | None = None
    controls: DashboardControls | None = None


class DashboardRun(DashboardId):
    """With no `controls`, the saved ones apply."""

    controls: DashboardControls | None = None


class DashboardShow(DashboardRun):
    linked: bool = False


class DashboardExport(DashboardRun):
    format: Literal["xlsx", "pdf"]


class DashboardRoles(DashboardId):
    roles: list[Title] = Field(max_length=100)
    confirm: bool = False


class DashboardMessage(DashboardId):
    message: str = Field(min_length=1, max_length=600)


class NewTiles(DashboardId):
    """Every result of the answer, or only that `part`."""

    message_id: str
    part: int | None = Field(None, ge=0)


class TileId(DashboardId):
    tile: str


class TileChange(TileId):
    """An empty `title` brings back the tile's own. `position` counts from 0."""

    title: Title | None = None
    view: View | None = None
    width: Width | None = None
    height: Height | None = None
    position: int | None = Field(None, ge=0, le=MOST_TILES)


class TileRequest(DashboardRun):
    tile: str


class ValueSearch(DashboardId):
    ref: str = Field(max_length=300)
    q: str = Field("", max_length=200)


class FilterOptions(BaseModel):
    """There are `more` than are listed where a search would help."""

    options: list[FilterOption]
    more: bool


class DashboardSummary(BaseModel):
    id: str
    title: str
    origin: Origin
    can_edit: bool


class DashboardList(BaseModel):
    """`start` is the id of the user's start page."""

    dashboards: list[DashboardSummary]
    start: str | None


class KnownRoles(BaseModel):
    roles: list[str]


class WorkingTiles(BaseModel):
    """The title of each tile's dashboard, by the tile's id."""

    dashboard_titles: dict[str, str]


class DashboardLink(BaseModel):
    """`id` is null where the link is not to a dashboard."""

    id: str | None


class TileView(BaseModel):
    """A tile's place. Its title comes with its result, since it may not be for every viewer.

    `revision` changes when what it shows does.
    """

    id: str
    width: int
    height: int
    revision: int


class FilterView(FilterOption):
    """`labels` are the words for a column's declared values."""

    labels: dict[str, str]


class DashboardView(DashboardSummary):
    """`periods` and `filters` are what its controls offer. `roles` is empty for all but an admin."""

    tiles: list[TileView]
    controls: DashboardControls
    periods: list[PeriodOption]
    filters: list[FilterView]
    roles: list[str]


class TileResult(BaseModel):
    """`unfit` has a sentence for each control that does not apply to it, and `text` says why it failed."""

    title: str
    status: Status
    text: str
    unfit: list[str]
    parts: list[Part]


class DashboardReply(BaseModel):
    """Whether the message was `understood`, and what came of it."""

    understood: bool
    text: str
    dashboard: DashboardView


def summary_of(opened: Opened) -> DashboardSummary:
    return DashboardSummary(
        id=opened.id, title=opened.dashboard.title, origin=opened.origin, can_edit=opened.can_edit
    )


async def view_of(context: Context, opened: Opened) -> DashboardView:
    dashboard, catalogue = opened.dashboard, context.data.catalogue
    controls = await in_force(context, opened, None)
    refs = [each.ref for each in controls.filters] + [
        each.value for each in offered_filters(dashboard, catalogue)
    ]
    return DashboardView(
        **dict(summary_of(opened)),
        tiles=[TileView(**dict(tile)) for tile in dashboard.tiles],
        controls=controls,
        periods=offered_periods(context, controls.period),
        filters=[
            FilterView(value=ref, label=filter_label(ref, catalogue), labels=value_labels(ref, catalogue))
            for ref in dict.fromkeys(refs)
        ],
        roles=dashboard.roles if context.is_admin else [],
    )
