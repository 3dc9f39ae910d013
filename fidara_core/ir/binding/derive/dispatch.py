"""Sends each entry of a step's `derive` to the code for its kind of function."""

from abc import abstractmethod
from dataclasses import replace

from fidara_core.errors import PlanError
from fidara_core.ir.binding.derive.predicates import bind_predicate
from fidara_core.ir.binding.derive.resolver import Resolver
from fidara_core.ir.binding.derive.windows import window
from fidara_core.ir.binding.model import words
from fidara_core.ir.binding.model.values import Value
from fidara_core.ir.functions import Function, find_function
from fidara_core.ir.plan import Expression


class DerivingResolver(Resolver):
    """A resolver that can bind every kind of function: the base of those for rows and for groups."""

    @abstractmethod
    def across_periods(self, function: Function, expression: Expression) -> Value:
        """Binds a comparison with another period, such as `growth`."""

    def derived(self, expression: Expression) -> Value:
        function = find_function(expression.fn, "scalar", "test", "window", "period")
        if function.name in ("named", "not_named"):
            raise PlanError(
                f"{function.name} is an op for `where`, in a step, a join or a measure. It cannot be derived."
            )
        if function.kind == "period":
            value = self.across_periods(function, expression)
        elif function.kind == "window":
            value = window(self, function, expression)
        elif function.kind == "test":
            value = bind_predicate(
                self, function, list(map(self.argument, expression.args)), expression.period
            )
        else:
            value = self.call(function, list(map(self.argument, expression.args)), expression.unit)
        return replace(
            value, label=expression.label or words.heading(expression.name, value.words, expression.fn)
        )
