"""A dashboard as it is kept. It holds recipes and no rows, and never leaves the server whole."""

import secrets
from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

from fidara_core import Part, Recipe
from fidara_core.ir import Period

MOST_DASHBOARDS = 50
MOST_TILES = 24
MOST_FILTERS = 6
MOST_VALUES = 50
COLUMNS = 12
HALF_WIDTH_COLUMNS = 4
LONGEST_TITLE = 120

Title = Annotated[str, StringConstraints(strip_whitespace=True, max_length=LONGEST_TITLE)]
View = Literal["table", "bar", "line", "area", "pie", "scatter"]
Width = Annotated[int, Field(ge=2, le=COLUMNS)]
Height = Annotated[int, Field(ge=2, le=12)]
Value = Annotated[str, StringConstraints(max_length=500)]


def new_id() -> str:
    return secrets.token_hex(12)


class Tile(BaseModel):
    """With no `title` it takes that of its reading, which is in the viewer's language and holds for any period."""

    id: str = Field(default_factory=new_id)
    recipe: Recipe
    title: str = ""
    view: View | None = None
    width: Width = 6
    height: Height = 5
    revision: int = 0

    def sized_for(self, part: Part) -> "Tile":
        component = part.component
        if component.kind == "stat":
            self.width, self.height = min(3 * max(len(component.y), 1), COLUMNS), 2
        elif component.kind in ("pivot", "heatmap", "waterfall"):
            self.width = COLUMNS
        elif component.kind == "table" and len(part.columns) > HALF_WIDTH_COLUMNS:
            self.width, self.height = COLUMNS, 6
        return self


class DashboardFilter(BaseModel):
    """Keeps the rows whose `table.column` has one of the values. With none, it keeps all."""

    ref: str = Field(max_length=300)
    values: list[Value] = Field([], max_length=MOST_VALUES)


class DashboardControls(BaseModel):
    """What applies to every tile that it fits. With no `period` each tile keeps its own; an empty one is all time."""

    period: Period | None = None
    filters: list[DashboardFilter] = Field([], max_length=MOST_FILTERS)


class Dashboard(BaseModel):
    """Its tiles fill rows of twelve columns, in their order. One that has `roles` is published to them."""

    id: str = Field(default_factory=new_id)
    title: str
    tiles: list[Tile] = []
    controls: DashboardControls = DashboardControls()
    roles: list[str] = []
    published_at: datetime | None = None

    def add(self, tiles: list[Tile]) -> None:
        """One that it already has is not added again."""
        kept = [each.recipe for each in self.tiles]
        self.tiles += [tile for tile in tiles if not any(map(tile.recipe.runs_same, kept))]

    def move(self, tile: Tile, position: int) -> None:
        self.tiles.remove(tile)
        self.tiles.insert(position, tile)
