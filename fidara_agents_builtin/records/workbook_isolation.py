"""Runs the native workbook libraries in a child process.

A small file can ask them for any amount of memory or time, and they abort when they cannot have it.
"""

import os
import threading
from pathlib import Path
from typing import Any, Literal

from fidara_tools.isolation import ChildLimits, Worker

LIMITS = ChildLimits(seconds=120, megabytes=3072, reply_megabytes=1024, cores=os.cpu_count() or 1)
WORKER = Worker(Path(__file__).with_name("workbook_worker.py"), ["python-calamine", "formualizer"])
_places = threading.BoundedSemaphore(4)


def isolated(job: Literal["read", "calculate"], *arguments: object) -> list[Any]:
    """What that function of the worker yields. Raises `ChildFailed`. It blocks, so call it off the event loop."""
    with _places:
        return WORKER.run_blocking(job, *arguments, limits=LIMITS)
