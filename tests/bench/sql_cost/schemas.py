"""The databases that the questions are asked of. Each is built once, and kept for the next run."""

import os
import tempfile
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path

from fidara_core.catalogue.overlay import load_overlay
from fidara_core.text import read_yaml
from fidara_sandbox import arcwell
from fidara_sandbox.access import Access, load_access
from fidara_sandbox.arcwell.loading import _create_database
from fidara_sandbox.engines import parse_address
from tests.bench.sql_cost import rentals
from tests.support.arcwell import execute
from tests.support.services import MARIADB, POSTGRES

NOW = datetime(2026, 6, 17, 12, tzinfo=UTC)
FOLDER = Path(os.environ.get("FIDARA_BENCH_DIR") or Path(tempfile.gettempdir(), "fidara-bench"))


def address(schema, engine):
    name = f"fidara_bench_{schema}"
    if engine == "sqlite":
        return parse_address(str(FOLDER / f"{name}.sqlite"))
    return parse_address(f"{POSTGRES if engine == 'postgresql' else MARIADB}/lobby").set(database=name)


async def open_arcwell(url):
    """Gives the access file and the overlay."""
    await arcwell.refresh(url, NOW.date(), 1_000_000)
    if url.get_backend_name() == "postgresql":
        execute(url, "VACUUM")
    overlay = read_yaml(Path(str(files("fidara_semantics") / "arcwell.yaml")))
    return load_access(arcwell.ACCESS_FILE), load_overlay([overlay])


async def open_rentals(url):
    FOLDER.mkdir(parents=True, exist_ok=True)
    await _create_database(url)
    rentals.build(url)
    if url.get_backend_name() == "postgresql":
        execute(url, "VACUUM")
    return Access.model_validate(rentals.ACCESS), None


SCHEMAS = {"arcwell": open_arcwell, "rentals": open_rentals}
