"""Which names of a step depend on which."""

from collections.abc import Collection, Iterable

from fidara_core.ir.plan import Condition, Expression, Measure, Step


def refs_of(holder: Expression | Measure | Condition) -> list[str]:
    """The columns, derived values and measures that it names."""
    refs = [arg.ref for arg in holder.args if arg.ref]
    if isinstance(holder, Expression):
        refs += [
            *filter(None, [holder.along]),
            *(holder.within or ()),
            *(order.ref for order in holder.order),
        ]
    return [holder.ref, *refs] if isinstance(holder, Condition) else refs


def made_from_measures(step: Step) -> set[str]:
    """The names of a step's measures, and of all that it derives from them."""
    names = {measure.name for measure in step.measures}
    while later := {each.name for each in step.derive if names.intersection(refs_of(each))} - names:
        names |= later
    return names


def picks_lowest(step: Step, figures: Collection[str]) -> bool:
    """Whether a step keeps the low end of one of these figures: by an upper bound, a rank or a limit."""
    orders = [each.order for each in step.derive] + ([step.order] if step.limit is not None else [])
    low = [order[0].ref for order in orders if order and not order[0].desc]
    low += [each.ref for each in step.where if each.op in ("eq", "lt", "lte")]
    return any(ref.rpartition(".")[2] in figures for ref in low)


def needed_derives(step: Step, refs: Iterable[str]) -> list[Expression]:
    """The step's derived values that these refs need, directly or through one another."""
    wanted = set(refs)
    while more := {ref for each in step.derive if each.name in wanted for ref in refs_of(each)} - wanted:
        wanted |= more
    return [each for each in step.derive if each.name in wanted]
