"""Which of a result's figures the question was about."""

from fidara_core.api.result import Result
from fidara_core.ir.binding.derive.windows import RANKS
from fidara_core.ir.functions import FUNCTIONS
from fidara_core.ir.outline import ResultColumn
from fidara_core.ir.plan import Expression
from fidara_core.ir.references import made_from_measures


def derivation(result: Result, ref: str | None) -> Expression | None:
    """The expression, in any step, that gives this name."""
    name = (ref or "").rpartition(".")[2]
    return next((e for step in reversed(result.plan.steps) for e in step.derive if e.name == name), None)


def is_rank(result: Result, column: ResultColumn) -> bool:
    return bool((made := derivation(result, column.ref)) and made.fn in RANKS)


def is_share(result: Result, column: ResultColumn) -> bool:
    """Whether it is a part of one figure over the whole of that same figure."""
    made = derivation(result, column.ref)
    if made is None or made.fn not in ("ratio", "divide"):
        return bool(made and column.percent and FUNCTIONS[made.fn].kind == "window")
    names = {(arg.ref or "").rpartition(".")[2] for arg in made.args}
    sides = [m for step in result.plan.steps for m in step.measures if m.name in names]
    return len(sides) == 2 and len({(m.metric, m.fn, *(arg.ref for arg in m.args)) for m in sides}) == 1


def is_difference(result: Result, ref: str | None) -> bool:
    """Whether its sign matters: it is one figure less another, or that as a part of something."""
    made, seen = derivation(result, ref), list[Expression]()
    while (
        made and made not in seen and made.fn in ("ratio", "divide", "multiply", "round", "coalesce", "copy")
    ):
        seen.append(made)
        made = derivation(result, next((arg.ref for arg in made.args if arg.ref), None))
    return bool(made and made.fn in ("subtract", "change", "growth"))


def sorted_by(result: Result, figures: list[ResultColumn]) -> ResultColumn | None:
    order = result.plan.steps[-1].order
    return next((each for each in figures if order and order[0].ref in (each.ref, each.name)), None)


def groups_left_out(result: Result, *, ranked: bool = False) -> bool:
    """Whether a limit or a test of the figures may have dropped groups. With `ranked`, the last limit is no matter."""
    *earlier, last = result.plan.steps
    return bool(
        last.offset
        or (last.limit is not None and not ranked)
        or any(step.limit is not None or step.offset for step in earlier)
        or (earlier and last.where and not last.measures)
        or any(
            condition.ref in made_from_measures(step)
            for step in result.plan.steps
            for condition in step.where
        )
    )


def asked_figure(result: Result, figures: list[ResultColumn]) -> ResultColumn:
    """The one that is sorted by, or else filtered by, or else the last that is worked out from others."""
    tested = {condition.ref for condition in result.plan.steps[-1].where}
    derived = [each for each in reversed(figures) if _is_conclusion(result, each)]
    ranked = sorted_by(result, figures)
    # Changes, gaps and shares are listed by the figure that they are made from, unless a top few are asked for.
    if ranked and result.plan.steps[-1].limit is None:
        ranked = next((each for each in derived if _is_made_from(result, each, ranked)), ranked)
    ranks = [each for each in figures if is_rank(result, each)]
    if len(result.rows) == 1 and ranks and ranks[0].ref not in tested:
        return ranks[0]
    filtered = [each for each in derived if each.ref in tested]
    return next(each for each in (ranked, *filtered, *derived, *figures) if each)


def _is_made_from(result: Result, column: ResultColumn, figure: ResultColumn) -> bool:
    made = derivation(result, column.ref)
    is_gap = bool(made and made.fn == "subtract" and made.args[0].ref in (figure.ref, figure.name))
    return is_gap or column.of == figure.name or is_share(result, column)


def _is_conclusion(result: Result, column: ResultColumn) -> bool:
    """A running total, a rank or last year's figure only stands beside the figure that was asked for."""
    if column.compares:
        return column.compares != "previous"
    made = derivation(result, column.ref)
    return bool(made and (column.percent or FUNCTIONS[made.fn].kind == "scalar"))
