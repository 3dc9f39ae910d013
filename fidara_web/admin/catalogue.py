"""The catalogue as an admin's screen shows it."""

from collections.abc import Iterator

from fidara_core.catalogue import Catalogue, Table
from fidara_core.catalogue.overlay_faults import OverlayFault
from fidara_core.ir import parent_path
from fidara_web.admin.schemas import CatalogueView, ColumnView, FaultView, KeyView, NamedView, TableView
from fidara_web.admin.words import say

# Far enough to get from a payment, through its invoice and order, to the customer.
PARENTS_FOLLOWED = 2


def catalogue_view(catalogue: Catalogue, faults: list[OverlayFault], locale: str) -> CatalogueView:
    return CatalogueView(
        tables=[_table_view(table, catalogue, locale) for table in catalogue.tables.values()],
        metrics=[NamedView.model_validate(each, from_attributes=True) for each in catalogue.metrics.values()],
        restricted=list(catalogue.restricted),
        faults=[FaultView(place=each.place, message=each.message) for each in faults],
    )


def _table_view(table: Table, catalogue: Catalogue, locale: str) -> TableView:
    parents = {column: key.table for key in table.foreign_keys for column in key.columns}
    return TableView(
        name=table.name,
        label=table.label,
        description=table.description,
        synonyms=list(table.synonyms),
        primary_date=table.primary_date,
        defaults=[
            default.note or say("default_on", locale, column=default.rule.column)
            for default in table.defaults
        ],
        columns=[
            ColumnView(
                name=column.name,
                label=column.label,
                type=column.type,
                note=column.note,
                synonyms=list(column.synonyms),
                references=parents.get(column.name),
                hidden=column.hidden,
                computed=column.formula is not None,
            )
            for column in table.columns.values()
        ],
        filters=[
            NamedView.model_validate(vars(each) | {"table": table.name}) for each in table.filters.values()
        ],
        keys=list(_keys(table, catalogue)),
    )


def _keys(table: Table, catalogue: Catalogue) -> Iterator[KeyView]:
    """What a funnel's step can follow: the row's own key, its foreign keys, and then its parents'."""
    if len(table.primary_key) == 1:
        yield KeyView(ref=table.primary_key[0], of=table.name, label=table.label)
    level, seen = [table], {table.name}
    for depth in range(PARENTS_FOLLOWED + 1):
        links = [(holder, key) for holder in level for key in holder.foreign_keys]
        level = []
        for holder, key in links:
            parent = catalogue.tables[key.table]
            if len(key.columns) == 1 and not (depth and parent.name in seen):
                ref = f"{holder.name}.{key.columns[0]}" if depth else key.columns[0]
                yield KeyView(ref=ref, of=parent.name, label=f"{parent.label} ({ref})")
        for name in dict.fromkeys(key.table for _, key in links if key.table not in seen):
            seen.add(name)
            if depth < PARENTS_FOLLOWED and parent_path(catalogue, table.name, name):
                level.append(catalogue.tables[name])
