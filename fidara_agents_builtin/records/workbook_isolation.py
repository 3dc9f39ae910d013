"""Runs the native workbook libraries in a child process.

A small file can ask them for any amount of memory or time, and they abort when they cannot have it.
"""

import pickle
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any, Literal

SECONDS = 120
WORKER = Path(__file__).with_name("workbook_worker.py")
_places = threading.BoundedSemaphore(4)


class WorkerFailed(Exception):
    pass


class WorkerExhausted(WorkerFailed):
    """It ran out of memory or time."""


def isolated(job: Literal["read", "calculate"], *arguments: object) -> Any:
    """Blocks, so call it off the event loop."""
    try:
        with _places:
            done = subprocess.run(
                [sys.executable, "-P", WORKER],
                input=pickle.dumps((job, arguments)),
                capture_output=True,
                timeout=SECONDS,
                check=True,
            )
    except subprocess.TimeoutExpired as error:
        raise WorkerExhausted from error
    except subprocess.CalledProcessError as error:
        # The kernel kills, Rust aborts, and Python says so.
        exhausted = error.returncode < 0 or b"MemoryError" in error.stderr
        raise (WorkerExhausted if exhausted else WorkerFailed) from error
    return pickle.loads(done.stdout)
