"""The server's log: one JSON object a line, each with the turn that it belongs to."""

import json
import logging
import traceback
from datetime import UTC, datetime
from typing import Any

from fidara_core.trail import current

OUR_LOGGERS = ("fidara", "fidara_core", "fidara_web", "fidara_tools", "fidara_agents_builtin")


class LogFormat(logging.Formatter):
    """An exception's text may quote a row, so it is left out unless the lines are `verbose`."""

    def __init__(self, *, as_json: bool = True, verbose: bool = False) -> None:
        super().__init__()
        self._as_json, self._verbose = as_json, verbose

    def format(self, record: logging.LogRecord) -> str:
        message = record.getMessage()
        if record.name == "asyncio" and not self._verbose:  # Its later lines show a task's result.
            message = message.partition("\n")[0]
        line: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": message,
        }
        facts = ({"turn": trail.turn} if (trail := current.get()) else {}) | getattr(record, "facts", {})
        failure = self._failure(record.exc_info[1]) if record.exc_info else []
        if self._as_json:
            return json.dumps(line | facts | ({"error": failure} if failure else {}), default=str)
        words = [*line.values(), *(f"{name}={value}" for name, value in facts.items())]
        return "\n  ".join([" ".join(words), *failure])

    def _failure(self, error: BaseException | None) -> list[str]:
        """The exception and its causes, each followed by where it was raised."""
        lines: list[str] = []
        seen = set()
        while error is not None and id(error) not in seen:
            seen.add(id(error))
            lines.append(type(error).__name__ + (f": {error}" if self._verbose else ""))
            lines += [
                f"at {frame.f_code.co_filename}:{number} in {frame.f_code.co_name}"
                for frame, number in traceback.walk_tb(error.__traceback__)
            ]
            error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
        return lines


def start_logging(level: str, style: str) -> None:
    """Libraries stay at WARNING, since below that they log addresses, headers and bodies."""
    handler = logging.StreamHandler()
    handler.setFormatter(LogFormat(as_json=style == "json", verbose=level == "debug"))
    logging.basicConfig(handlers=[handler], force=True)
    logging.captureWarnings(True)
    for name in OUR_LOGGERS:
        logging.getLogger(name).setLevel(level.upper())
