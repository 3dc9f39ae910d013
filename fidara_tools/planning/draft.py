"""A model's reply in one round, and the record of a round that failed."""

from dataclasses import dataclass
from typing import Any, Literal, TypeVar, cast

from pydantic import BaseModel, ConfigDict, SkipValidation, field_validator, model_validator

from fidara_core import PlanError
from fidara_core.ir import Plan, Step, parse_plan
from fidara_tools.planning.short import ShortQuery

Shape = TypeVar("Shape", bound=BaseModel)


class ModelReply(BaseModel):
    """The base of a model's reply that holds pieces of a plan. Its schema omits the keys that only code may set."""

    model_config = ConfigDict(json_schema_extra={"required": ["thought", "outcome"]})

    thought: str = ""

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, data: Any) -> Any:
        return {k: v for k, v in data.items() if v is not None} if isinstance(data, dict) else data

    @classmethod
    def model_json_schema(cls, *args: Any, **kwargs: Any) -> dict[str, Any]:
        schema = super().model_json_schema(*args, **kwargs)
        for mark in ("from_rows", "label"):
            del schema["$defs"]["Arg"]["properties"][mark]
        return schema


class Reading(BaseModel):
    """One meaning of an ambiguous question, to be offered to the user."""

    label: str
    steps: SkipValidation[list[Step]]


class Draft(ModelReply):
    """A model's unchecked answer to a question: a plan's steps, several readings, or why there is no plan.

    Steps stay as written until `read_plan`, so that a faulty one can be shown to the model again.
    """

    outcome: Literal["plan", "choose", "report", "missing", "unsure"] = "plan"
    steps: SkipValidation[list[Step]] = []
    options: list[Reading] = []
    report: str = ""
    reason: str = ""


class ShortDraft(Draft):
    """A reply in the short form. Code makes the steps from its `query`."""

    query: ShortQuery | Literal["complex", "missing", "unsure"] | None = None

    @field_validator("query", mode="before")
    @classmethod
    def _way_out(cls, query: Any) -> Any:
        return query.get("cannot") or query if isinstance(query, dict) else query


def with_schema(shape: type[Shape], schema: dict[str, Any]) -> type[Shape]:
    """The same class, which asks for its replies by this schema."""
    own = {"model_json_schema": classmethod(lambda *_, **__: schema), "__module__": __name__}
    return cast(type[Shape], type(shape.__name__, (shape,), own))


@dataclass(frozen=True)
class FailedAttempt:
    """A round that failed: the fault, and the draft that had it. `new_tables` says that other tables might help."""

    fault: str
    draft: Draft | None = None
    new_tables: bool = False

    @property
    def query(self) -> ShortQuery | None:
        """The draft's short form, if it had one."""
        return short_query(self.draft)


def short_query(draft: Draft | None) -> ShortQuery | None:
    return draft.query if isinstance(draft, ShortDraft) and isinstance(draft.query, ShortQuery) else None


def read_plan(steps: Any) -> Plan:
    """The plan that a model wrote. Only its steps are read, so it cannot be `verbatim`."""
    plan = parse_plan({"steps": steps})
    if any(arg.from_rows or arg.label for arg in plan.args()):
        raise PlanError("An arg takes no `from_rows` and no `label`. Leave them out.")
    return plan
