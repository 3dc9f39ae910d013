"""What SQL's operators, functions and casts mean in a metric."""

from collections.abc import Mapping
from functools import partial

from sqlglot import exp

from fidara_core.catalogue.sql.comparisons import compare, truth_of, value_of
from fidara_core.catalogue.sql.date_text import FORMATTERS
from fidara_core.catalogue.sql.dates import DATE_FUNCTIONS, PART_FUNCTIONS, part, unit_named
from fidara_core.catalogue.sql.parse import POSTGRES, shown
from fidara_core.catalogue.sql.scalars import SCALARS, Scalar, null_if
from fidara_core.catalogue.sql.terms import Term, Truth, call, cannot
from fidara_core.catalogue.sql.types import (
    TRUTHS,
    as_date,
    as_datetime,
    as_number,
    as_text,
    as_whole,
    retyped,
)


class Dialect:
    """The dialect of metrics: PostgreSQL's syntax, with the functions of other databases too. `/` keeps its fraction.

    Another dialect is a subclass that overrides what it means differently. `name` is sqlglot's name for its syntax.
    """

    name = POSTGRES
    default_schema = "public"
    like_escape: str | None = "\\"
    like_ignores_case = False
    # Whether a plain STDDEV or VARIANCE is the population's rather than the sample's.
    spread_of_population = False
    functions: Mapping[str, Scalar] = {
        name: build
        for names, build in (SCALARS | DATE_FUNCTIONS | FORMATTERS).items()
        for name in names.split()
    }

    def function(self, name: str) -> Scalar | None:
        """What builds a call of this function or operator from its arguments."""
        if name in PART_FUNCTIONS:
            return partial(self.extract, unit_named(name))
        return partial(null_if, self.compare) if name == "nullif" else self.functions.get(name)

    def compare(self, op: str, left: Term, right: Term) -> Truth:
        return compare(op, left, right)

    def number(self, value: Term) -> Term:
        """A value where a number is expected."""
        return as_number(value)

    def extract(self, unit: str, value: Term) -> Term:
        return part(value, unit)

    def cast(self, value: Term, target: exp.DataType) -> Term:
        sizes = [int(size.name) for size in target.expressions if size.name.isdigit()]
        if target.is_type(*exp.DataType.TEXT_TYPES):
            if value.type == "boolean":
                return call("case", "string", truth_of(value).true, "true", truth_of(value).false, "false")
            return call("substring", "string", as_text(value), 1, sizes[0]) if sizes else as_text(value)
        if target.is_type("boolean"):
            return TRUTHS.get(str(value.value).lower()) or value_of(truth_of(value))
        if target.is_type("date"):
            return as_date(value)
        if target.is_type("timestamp", "datetime", "timestamptz", "timestampntz"):
            return as_datetime(value)
        if not target.is_type(*exp.DataType.NUMERIC_TYPES):
            raise cannot(f"a cast to {shown(target)}")
        number = self.number(value)
        if target.is_type(*exp.DataType.INTEGER_TYPES):
            rounds = number.type != "integer" and value.type != "string"
            return call("round", "integer", number) if rounds else as_whole(number)
        if not target.is_type("decimal"):
            return retyped(number, "number")
        places = sizes[1] if len(sizes) > 1 else 0
        return call("round", "decimal", number, min(places, 12)) if sizes else retyped(number, "decimal")
