"""Finds the keys that keep two records with the same name from being grouped or joined as one."""

from collections.abc import Callable, Sequence

from fidara_core.catalogue.inference import names_another_thing
from fidara_core.catalogue.model import Catalogue, Table
from fidara_core.ir.binding.model.values import Value
from fidara_core.ir.lookup import record_key


def identifying_columns(catalogue: Catalogue, table: Table) -> tuple[str, ...]:
    """The columns that tell apart records with one name.

    There are none where the name is another thing's, as a customer's name is in a flat table of sales.
    """
    referred_to = any(key.table == table.name for t in catalogue.tables.values() for key in t.foreign_keys)
    if not referred_to and names_another_thing(table.name, table.name_columns[0]):
        return ()
    return record_key(catalogue, table) or tuple(name for name in table.columns if name.casefold() == "id")


def keys_of_names(
    catalogue: Catalogue, names: Sequence[Value], keys: Callable[[], list[Value]]
) -> list[Value]:
    """The key of each record whose whole name is among `names`.

    It is read from the record's row or, if an earlier step grouped those rows, found among that step's `keys`.
    """
    origins = [(value, value.origin) for value in names if value.origin]
    found: list[Value] = []
    for value, origin in origins:
        source, table = origin.source, origin.source.table
        named = {other.column.name for _, other in origins if other.source is source}
        if table.name_columns[:1] != (origin.column.name,) or not named.issuperset(table.name_columns):
            continue
        columns = identifying_columns(catalogue, table)
        if value.direct_origin:
            found += map(origin.sibling, columns)
        else:
            found += [
                k
                for k in keys()
                if k.origin and k.origin.source is source and k.origin.column.name in columns
            ]
    return found
