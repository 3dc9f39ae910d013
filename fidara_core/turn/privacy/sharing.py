"""What of a turn's work may be kept for other users: a plan in the cache, and a recipe to share."""

from collections.abc import Iterable, Sequence

from fidara_core.api.recipe import Recipe
from fidara_core.ir.plan import Plan
from fidara_core.turn.privacy.question import Question
from fidara_core.turn.privacy.row_values import values_in


def may_cache(question: Question, plan: Plan) -> bool:
    """The cache is keyed by the question's text, so the plan must have come from that text alone."""
    from_rows = plan.holds_row_values or question.taint.doubtful
    return question.cacheable and not question.earlier and not from_rows


def may_share_call(question: Question, arguments: Iterable[object]) -> bool:
    """A tool's arguments cannot be looked up for a viewer, so none may have come from rows."""
    given = list(arguments)
    marked = any(arg.get("from_rows") for arg, _ in values_in(given))
    return not (marked or question.taint.inherits_period or question.taint.may_have_set(given))


def recipe_of_plans(question: Question, plans: Sequence[Plan], access_tag: str | None) -> Recipe | None:
    """`plans` are as they ran, with their values marked. `access_tag` is the access that they ran under."""
    if any(map(question.taint.may_have_set_limit, plans)):
        return None  # A value can be looked up in a viewer's rows, but a limit cannot, so nothing is shared.
    borrows_period = any(map(question.taint.may_have_set_period, plans))
    recipe = Recipe(question=question.public, plans=list(plans), borrows_period=borrows_period)
    # The stored field is named `fingerprint`, and holds a whole access tag.
    return recipe.model_copy(update={"fingerprint": access_tag}) if recipe.holds_row_values else recipe
