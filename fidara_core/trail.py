"""What a turn leaves for operators: its id on each log line, a span for each step, and the plans that it ran."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from fidara_core.errors import StartupError

if TYPE_CHECKING:
    from opentelemetry.trace import Tracer


@dataclass
class Trail:
    """The record of one turn. `runs` holds the JSON of each plan that gave rows, and how many."""

    turn: str
    runs: list[tuple[dict[str, Any], int]] = field(default_factory=list)


current: ContextVar[Trail | None] = ContextVar("trail", default=None)
_tracers: list["Tracer"] = []


@contextmanager
def following(turn: str, kind: str) -> Iterator[Trail]:
    """The block, and every task and thread that it starts, belongs to this turn."""
    before = current.set(trail := Trail(turn))
    try:
        with span(kind, turn=turn):
            yield trail
    finally:
        current.reset(before)


def note_run(plan: dict[str, Any], rows: int) -> None:
    if trail := current.get():
        trail.runs.append((plan, rows))


def span(name: str, **facts: str) -> AbstractContextManager[None]:
    return _span(_tracers[-1], name, facts) if _tracers else nullcontext()


@contextmanager
def _span(tracer: "Tracer", name: str, facts: dict[str, str]) -> Iterator[None]:
    """A failure is given by its type alone, since its text may quote a row."""
    from opentelemetry.trace import StatusCode

    attributes = {f"fidara.{key}": value for key, value in facts.items()}
    with tracer.start_as_current_span(
        name, attributes=attributes, record_exception=False, set_status_on_exception=False
    ) as started:
        try:
            yield
        except Exception as error:
            started.set_status(StatusCode.ERROR, type(error).__name__)
            raise


@asynccontextmanager
async def exporting_spans(collector_url: str) -> AsyncIterator[None]:
    try:
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor
    except ImportError:
        raise StartupError("FIDARA_OTEL_URL needs the otel extra: pip install 'fidara[otel]'.") from None
    provider = TracerProvider(resource=Resource.create({"service.name": "fidara"}))
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(f"{collector_url}/v1/traces")))
    _tracers.append(tracer := provider.get_tracer("fidara"))
    try:
        yield
    finally:
        _tracers.remove(tracer)
        await asyncio.to_thread(provider.shutdown)
