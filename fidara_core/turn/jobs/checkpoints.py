"""A checkpoint as JSON, with no digit of its results lost."""

from typing import Any

from fidara_core.api.answer import Part
from fidara_core.api.jobs import Checkpoint
from fidara_core.api.wire import to_wire
from fidara_core.ir.plan import Plan
from fidara_core.turn.history import as_result

_FACTS = (
    "reading",
    "columns",
    "complete",
    "defaults",
    "filters",
    "matches",
    "notes",
    "access_notes",
    "as_of",
)


def to_json(checkpoint: Checkpoint) -> dict[str, Any]:
    results = [
        {
            "plan": result.plan.to_json(),
            "part": Part(
                **{fact: getattr(result, fact) for fact in _FACTS},
                waterfall=[plan.to_json() for plan in result.waterfall],
            ).model_dump(mode="json"),
            "rows": [[to_wire(cell) for cell in row] for row in result.rows],
        }
        for result in checkpoint.results
    ]
    return {"value": checkpoint.value, "results": results}


def from_json(kept: dict[str, Any]) -> Checkpoint:
    results = [
        as_result(Plan.model_validate(each["plan"]), Part.model_validate(each["part"]), each["rows"])
        for each in kept["results"]
    ]
    return Checkpoint(kept["value"], results)
