"""The program that the child process runs. It imports nothing of Fidara's, so that it starts at once."""

import json
import math
import pickle
import sys
from datetime import date, time, timedelta
from decimal import Decimal
from importlib.util import module_from_spec, spec_from_file_location
from typing import Any


def tagged(value: object) -> dict[str, object]:
    """A value that JSON has no type for, such as {"$date": "2025-05-14"}."""
    match value:
        case Decimal():
            return {"$decimal": str(value)}
        case timedelta():
            return {"$timedelta": [value.days, value.seconds, value.microseconds]}
        case date() | time():
            return {f"${type(value).__name__}": value.isoformat()}
    raise TypeError(f"A worker cannot send back a {type(value).__name__}.")


def limit(request: dict[str, Any]) -> None:
    """Any process that the worker starts inherits these."""
    import resource

    for kind, wanted in (
        (resource.RLIMIT_DATA, request["bytes"]),
        (resource.RLIMIT_CPU, math.ceil(request["cpu_seconds"]) + 1),
        (resource.RLIMIT_FSIZE, 0),
        (resource.RLIMIT_CORE, 0),
    ):
        # To ask for more than the operator allows is an error.
        most = min({wanted, *resource.getrlimit(kind)} - {resource.RLIM_INFINITY})
        resource.setrlimit(kind, (most, most))


def main() -> None:
    request = pickle.load(sys.stdin.buffer)  # The child trusts the server, though not the other way round.
    sys.path += request["libraries"]
    if sys.platform == "linux":
        limit(request)
    spec = spec_from_file_location("worker", request["script"])
    assert spec and spec.loader
    sys.modules["worker"] = worker = module_from_spec(spec)
    spec.loader.exec_module(worker)
    replies, sys.stdout = sys.stdout.buffer, sys.stderr  # A stray print must not end up in the reply.
    for value in getattr(worker, request["function"])(*request["arguments"]):
        line = json.dumps(value, default=tagged, ensure_ascii=False, separators=(",", ":")) + "\n"
        replies.write(line.encode(errors="surrogatepass"))
    replies.flush()


if __name__ == "__main__":
    main()
