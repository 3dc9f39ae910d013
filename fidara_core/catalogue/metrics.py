"""The overlay's metrics that exist for one user."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from fidara_core.catalogue.denials import Denials
from fidara_core.catalogue.formulas import date_column
from fidara_core.catalogue.inference import plain_label
from fidara_core.catalogue.model import Catalogue, Metric
from fidara_core.catalogue.nodes import Condition, Expression, Measure
from fidara_core.catalogue.overlay import MetricDefinition
from fidara_core.catalogue.overlay_faults import FaultLog
from fidara_core.errors import PlanError, UnknownName


@dataclass(frozen=True)
class MetricParts:
    """A metric as pieces of a plan. `result` names one of the measures or derives. `where` limits every measure."""

    result: str
    measures: tuple[Measure, ...]
    derive: tuple[Expression, ...]
    where: tuple[Condition, ...]


def read_metric(
    sql: str, where: str | None, table: str, catalogue: Catalogue, metric_names: Collection[str]
) -> MetricParts:
    """A metric read from SQL.

    An aggregate expression over `table` and its parents, which may name other metrics.

    Raises NotInCatalogue for a table or column that this user lacks, and PlanError for any other fault.
    """
    from fidara_core.catalogue.sql.metric import read_parts  # sqlglot is slow to load

    return MetricParts(*read_parts(sql, where, table, catalogue, metric_names))


def readable_metrics(
    definitions: Mapping[str, MetricDefinition], catalogue: Catalogue, denials: Denials, log: FaultLog
) -> dict[str, Metric]:
    """Leaves out each metric that uses something the user lacks, and each that is built on such a metric."""
    read = {}
    for name, definition in definitions.items():
        try:
            read[name] = _read(name, definition, catalogue, denials, frozenset(definitions))
        except PlanError as error:
            log.failed(f"metrics.{name}", definition.table, error)
    # Built from the bottom up, so that metrics defined in a circle never qualify.
    usable: set[str] = set()
    waiting = dict(read)
    while ready := [name for name, metric in waiting.items() if not _parts(metric) & waiting.keys()]:
        for name in ready:
            if lacking := sorted(_parts(waiting.pop(name)) - usable):
                log.built_on(f"metrics.{name}", f"metrics.{lacking[0]}")
            else:
                usable.add(name)
    for name in waiting:
        log.add(f"metrics.{name}", "It is built on itself.")
    return {name: metric for name, metric in read.items() if name in usable}


def _parts(metric: Metric) -> set[str]:
    return {measure.metric for measure in metric.measures if measure.metric}


def _read(
    name: str, definition: MetricDefinition, catalogue: Catalogue, denials: Denials, names: Collection[str]
) -> Metric:
    table = definition.table
    if table not in catalogue.tables:
        raise UnknownName(f"There is no table `{table}`.", table)
    parts = read_metric(definition.sql, definition.where, table, catalogue, names)
    return Metric(
        name=name,
        label=denials.first_clean([definition.label], table) or plain_label(name),
        table=table,
        result=parts.result,
        measures=tuple(parts.measures),
        derive=tuple(parts.derive),
        where=tuple(parts.where),
        date=_date_ref(definition.date, table, catalogue) if definition.date else None,
        description=denials.scrub(definition.description, table),
        synonyms=denials.all_clean(definition.synonyms, table),
        percent=definition.percent,
        unit=definition.unit,
    )


def _date_ref(ref: str, table: str, catalogue: Catalogue) -> str:
    owner, _, name = (table, "", ref) if ref in catalogue.tables[table].columns else ref.rpartition(".")
    owner = owner or table
    if owner not in catalogue.tables:
        raise UnknownName(f"There is no table `{owner}`.", owner)
    return f"{owner}.{date_column(catalogue.tables[owner], name)}"
