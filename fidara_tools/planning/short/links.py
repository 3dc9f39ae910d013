"""How the tables of a short query are linked. Where the keys allow two ways, code takes neither."""

from collections.abc import Collection

from fidara_core import PlanError
from fidara_core.catalogue import Catalogue
from fidara_core.ir import parent_path


def reaches(catalogue: Catalogue, child: str, parent: str) -> bool:
    return parent_path(catalogue, child, parent) is not None


def lowest_common_child(catalogue: Catalogue, tables: Collection[str]) -> str:
    """The table that has all of these among its parents, by the fewest keys. It may be one of them."""
    lengths = {}
    for name in catalogue.tables:
        paths = [parent_path(catalogue, name, table) for table in tables]
        if None not in paths:
            lengths[name] = (name not in tables, sum(len(path or ()) for path in paths))
    nearest = [name for name, length in lengths.items() if length == min(lengths.values())]
    if len(nearest) != 1 and not (nearest and nearest[0] in tables):
        raise PlanError(f"No single chain of keys links {' and '.join(tables)}.")
    return nearest[0]
