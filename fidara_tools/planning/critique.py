"""A second opinion on a plan that both joins and aggregates."""

from pydantic import BaseModel, ConfigDict

from fidara_core import Model, Prompt, prompt_size
from fidara_core.ir import Outline, Plan
from fidara_tools.planning.builder import Builder
from fidara_tools.planning.instructions import instructions
from fidara_tools.planning.masking import compact


class Verdict(BaseModel):
    """The reviewing model's reply: whether the plan answers the question, and if not, why."""

    model_config = ConfigDict(json_schema_extra={"required": ["problem", "ok"]})

    problem: str | None = None
    ok: bool


async def critique(model: Model, builder: Builder, plan: Plan, outline: Outline) -> str | None:
    """What is wrong with the plan, if anything."""
    case = [builder.request, f"Plan: {compact(builder.mask.hide(plan))}"]
    if not plan.holds_row_values:  # the reading would spell them out
        case.append(f"Reading: {outline.reading}")
    prompt = Prompt("critique", instructions("critique"), [*filter(None, builder.shown), "\n".join(case)])
    if prompt_size(prompt) > model.context_tokens:
        prompt = Prompt("critique", prompt.instructions, prompt.parts[-1:])
    verdict = await model.ask(prompt, Verdict)
    return None if verdict.ok else verdict.problem or "The plan does not answer the question."
