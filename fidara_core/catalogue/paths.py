"""The chains of foreign keys that lead from a table up to its parents."""

from fidara_core.catalogue.model import Catalogue, ForeignKey


def parent_paths(catalogue: Catalogue, child: str, parent: str) -> list[tuple[ForeignKey, ...]]:
    """The shortest chains of foreign keys from a table up to another: none, one, or two of those that tie."""
    reached: dict[str, list[tuple[ForeignKey, ...]]] = {child: [()]}
    seen = {child}
    while reached and parent not in reached:
        further: dict[str, list[tuple[ForeignKey, ...]]] = {}
        for name, paths in reached.items():
            for key in catalogue.tables[name].foreign_keys:
                if key.table not in seen:
                    further[key.table] = [*further.get(key.table, ()), *((*path, key) for path in paths)][:2]
        reached = further
        seen.update(further)
    return reached.get(parent, [])
