"""The overlay's metrics that exist for one user."""

import logging
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from fidara_core.catalogue.denials import Denials
from fidara_core.catalogue.inference import plain_label
from fidara_core.catalogue.model import Catalogue, Metric
from fidara_core.catalogue.nodes import Condition, Expression, Measure
from fidara_core.catalogue.overlay import MetricDefinition
from fidara_core.errors import NotInCatalogue, PlanError

log = logging.getLogger(__name__)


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
    definitions: Mapping[str, MetricDefinition], catalogue: Catalogue, denials: Denials
) -> dict[str, Metric]:
    """Leaves out each metric that uses something the user lacks, and each that is built on such a metric."""
    read = {}
    for name, definition in definitions.items():
        try:
            read[name] = _read(name, definition, catalogue, denials, frozenset(definitions))
        except NotInCatalogue as error:
            log.info("The metric %s does not exist for this catalogue: %s", name, error)
        except PlanError as error:
            log.warning("The metric %s cannot be used: %s", name, error)
    # Built from the bottom up, so that metrics defined in a circle never qualify.
    usable: set[str] = set()
    while ready := {name for name in read.keys() - usable if _parts(read[name]) <= usable}:
        usable |= ready
    for name in read.keys() - usable:
        log.info("The metric %s is built on itself, or on one that this catalogue lacks.", name)
    return {name: metric for name, metric in read.items() if name in usable}


def _parts(metric: Metric) -> set[str]:
    return {measure.metric for measure in metric.measures if measure.metric}


def _read(
    name: str, definition: MetricDefinition, catalogue: Catalogue, denials: Denials, names: Collection[str]
) -> Metric:
    table = definition.table
    if table not in catalogue.tables:
        raise NotInCatalogue(f"There is no table {table}.")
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
    )


def _date_ref(ref: str, table: str, catalogue: Catalogue) -> str:
    owner, _, name = (table, "", ref) if ref in catalogue.tables[table].columns else ref.rpartition(".")
    column = catalogue.tables[owner].columns.get(name) if owner in catalogue.tables else None
    if column is None:
        raise NotInCatalogue(f"There is no column {ref}.")
    if column.type not in ("date", "datetime"):
        raise PlanError(f"Its date, {ref}, is of type {column.type}.")
    return f"{owner}.{name}"
