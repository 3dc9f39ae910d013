"""Finding a catalogue's tables, columns and paths, with errors that list what there is."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import TypeVar

from fidara_core.catalogue.model import Catalogue, ForeignKey, Table
from fidara_core.catalogue.paths import parent_paths
from fidara_core.errors import NotInCatalogue

CHOICES_SHOWN = 30
Item = TypeVar("Item")


def spelt(names: Mapping[str, Item], name: str) -> str | None:
    """The name as `names` spells it. Case is forgiven where that leaves one."""
    if name in names:
        return name
    alike = [known for known in names if known.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 else None


def choices(names: Iterable[str], near: str = "") -> str:
    listed = list(names)
    if len(listed) > CHOICES_SHOWN:
        return ", ".join(get_close_matches(near[:80], listed, CHOICES_SHOWN, cutoff=0)) + " and others"
    return ", ".join(listed) or "none"


def find_table(catalogue: Catalogue, name: str) -> Table:
    """The table of this name. Raises `NotInCatalogue`, which lists the valid names."""
    if (found := spelt(catalogue.tables, name)) is None:
        raise NotInCatalogue(f"There is no table {name!r}. Tables: {choices(catalogue.tables, name)}.")
    return catalogue.tables[found]


def record_key(catalogue: Catalogue, table: Table) -> tuple[str, ...]:
    """What other tables point at is unique, so it serves where no primary key is declared."""
    links = (link for other in catalogue.tables.values() for link in other.foreign_keys)
    return table.primary_key or next((link.references for link in links if link.table == table.name), ())


def parent_path(catalogue: Catalogue, child: str, parent: str) -> tuple[ForeignKey, ...] | None:
    """The one shortest chain of foreign keys from a table up to another, if there is just one."""
    paths = parent_paths(catalogue, child, parent)
    return paths[0] if len(paths) == 1 else None
