"""One record's card: the record, its key figures and its latest related rows."""

import asyncio
from collections.abc import Iterator

from fidara_core import Data, DataError, PlanError, Result
from fidara_core.catalogue import Catalogue, Table
from fidara_core.ir import Condition, Measure, Order, Plan, Step, parent_path

LATEST_ROWS = 5
MOST_LISTS = 2


async def rest_of_card(data: Data, record: Result) -> list[Result]:
    """What to show beside a result that is one whole record, asked for by its name or number."""
    catalogue, (step, *more) = data.catalogue, record.plan.steps
    if more or len(record.rows) != 1 or not catalogue.key_metrics or not _asks_for_a_record(step, catalogue):
        return []
    table = catalogue.tables[step.from_]
    steps = [*_key_figures(table, step.where, catalogue), *_related(table, step.where, catalogue)]
    results = await asyncio.gather(*(_run(data, each) for each in steps))
    return [each for each in results if each and any(cell is not None for row in each.rows for cell in row)]


async def _run(data: Data, step: Step) -> Result | None:
    try:
        return await data.run(Plan(steps=[step]))
    except (PlanError, DataError):  # The record is still worth showing.
        return None


def _asks_for_a_record(step: Step, catalogue: Catalogue) -> bool:
    if step.select or step.measures or step.join or step.derive or step.order or len(step.where) != 1:
        return False
    table, (test,) = catalogue.tables[step.from_], step.where
    own = [f"{table.name}.{column}" for column in (*table.name_columns, *table.primary_key)]
    return test.op in ("named", "eq") and test.ref in own


def _key_figures(table: Table, where: list[Condition], catalogue: Catalogue) -> Iterator[Step]:
    metrics = [catalogue.metrics[name] for name in catalogue.key_metrics]
    below = [metric for metric in metrics if parent_path(catalogue, metric.table, table.name)]
    if below:
        measures = [Measure(name=metric.name, metric=metric.name) for metric in below]
        yield Step(name="figures", from_=below[0].table, where=where, measures=measures)


def _related(table: Table, where: list[Condition], catalogue: Catalogue) -> list[Step]:
    """All of a document's lines, and the latest of what else points to the record."""
    steps: list[Step] = []
    for child in catalogue.tables.values():
        keys = [key for key in child.foreign_keys if key.table == table.name]
        if len(keys) != 1 or child is table:
            continue
        if child.part_of == keys[0]:
            steps.insert(0, Step(name="lines", from_=child.name, where=where))
        elif child.primary_date:
            order = [Order(ref=f"{child.name}.{child.primary_date}", desc=True)]
            steps.append(Step(name="latest", from_=child.name, where=where, order=order, limit=LATEST_ROWS))
    return steps[:MOST_LISTS]
