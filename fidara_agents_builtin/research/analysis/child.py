"""Runs a model's analysis in a child process, and says why it failed in words that the model can act on."""

import shutil
import sys
import sysconfig
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from fidara_core import FidaraError, Row
from fidara_tools.isolation import ChildFailed, ChildLimits, ChildReplyTooLarge, ChildTimedOut, Worker

Language = Literal["sql", "python"]
# Each column's name with its DuckDB type, and the rows.
Input = tuple[Mapping[str, str], Sequence[Row]]

MOST_ROWS = 10_000
MONTY = shutil.which("monty", path=sysconfig.get_path("scripts")) or shutil.which("monty") or "monty"
WORKER = Worker(Path(__file__).with_name("worker.py"), ["duckdb", "pydantic-monty"], [MONTY])


class AnalysisFailed(FidaraError):
    """An analysis that gave no result. The text is for its author, and may quote rows, so it is never logged."""


async def run_in_child(
    language: Language, code: str, tables: Mapping[str, Input], limits: ChildLimits
) -> tuple[list[str], list[Row]]:
    """The names of the columns, and the rows. Raises `AnalysisFailed`."""
    if sys.platform != "linux":  # Elsewhere a child has no limit on its memory.
        raise AnalysisFailed("Analysis needs Linux.")
    request = {
        "language": language,
        "code": code,
        "tables": tables,
        "bytes": limits.megabytes * 2**20,
        "most_rows": MOST_ROWS,
        "monty": MONTY,
    }
    try:
        [reply] = await WORKER.run("analyse", request, limits=limits)
    except ChildTimedOut:
        raise AnalysisFailed(f"It took more than {limits.seconds:g} seconds.") from None
    except ChildReplyTooLarge:
        raise AnalysisFailed("Its result is too large.") from None
    except ChildFailed:
        raise AnalysisFailed("It was stopped, most likely for using too much memory.") from None
    if "error" in reply:
        raise AnalysisFailed(reply["error"])
    return reply["names"], list(map(tuple, reply["rows"]))
