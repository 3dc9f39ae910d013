"""A message in other words or another language, read by the model. It is shown no rows."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from pydantic import BaseModel

from fidara_agents_builtin.watch.dashboards.chat.reading import Order
from fidara_agents_builtin.watch.dashboards.model import MOST_TILES
from fidara_core import BadReply, Model, Prompt
from fidara_core.catalogue import Catalogue

INSTRUCTIONS = Path(__file__).with_name("dashboards.md").read_text(encoding="utf-8")
NAMES_SHOWN = 60


class Orders(BaseModel):
    """The model's reply."""

    orders: list[Order]


async def ask_model(model: Model, message: str, catalogue: Catalogue, tiles: Sequence[str]) -> list[Order]:
    metrics = ", ".join(each.label for each in islice(catalogue.metrics.values(), NAMES_SHOWN)) or "none"
    tables = ", ".join(each.label for each in islice(catalogue.tables.values(), NAMES_SHOWN)) or "none"
    listed = "".join(f"\n{number}. {title}" for number, title in enumerate(tiles, 1))
    parts = [
        f"Metrics: {metrics}\nTables: {tables}",
        f"Tiles at hand: {listed or 'none'}",
        f"Message: {message}",
    ]
    try:
        return (await model.ask(Prompt("dashboards", INSTRUCTIONS, parts), Orders)).orders[:MOST_TILES]
    except BadReply:
        return []
