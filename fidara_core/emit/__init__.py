"""From a bound plan to scoped SQL, with one profile per engine."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace

from fidara_core.catalogue.access import Access
from fidara_core.emit.fence import fence
from fidara_core.emit.hints import Hint, hints_for, listed_scan
from fidara_core.emit.printer import Statement, print_statement
from fidara_core.emit.prune import prune
from fidara_core.emit.scope import apply_scope
from fidara_core.emit.split import split
from fidara_core.engines import ENGINES, LOCAL_ENGINE
from fidara_core.ir.expressions import Field
from fidara_core.ir.relations import Relation, Scan, Select, inputs


@dataclass(frozen=True)
class TableRead:
    """The columns wanted of a table that no SQL is sent for. If `listed`, a part of its rows is of use."""

    scan: Scan
    columns: dict[Field, str]
    hints: tuple[Hint, ...]
    listed: bool


@dataclass(frozen=True)
class Program:
    """What to fetch and, unless one statement does it all, what the local engine then runs over those rows."""

    fetches: list[Statement | TableRead]
    local: Statement | None


def emit(
    root: Select,
    wanted: Sequence[Field],
    access: Access,
    *,
    most_rows: int,
    held: Container[str] = (),
    all_local: bool = False,
) -> Program:
    """No statement gives more than `most_rows`. The app is never asked for a table that is `held`."""
    relation = fence(_capped(root, most_rows), access)
    relation = split(relation, ENGINES[access.engine], held, all_local=all_local)
    relation = prune(relation, wanted)
    hints = hints_for(relation) if held else {}
    listed = (
        listed_scan(replace(relation, limit=root.limit)) if held and isinstance(relation, Select) else None
    )

    def for_app(part: Relation) -> Statement:
        return print_statement(apply_scope(part, access), ENGINES[access.engine], access.param_style)

    def fetch(part: Select) -> Statement | TableRead:
        if isinstance(part.source, Scan) and part.source.table in held:
            columns = {field: f"c{n}" for n, field in enumerate(part.defines)}
            return TableRead(part.source, columns, hints[part.source], part.source is listed)
        return for_app(_capped(part, most_rows))

    fetches = {part: fetch(part) for part in _fetched(relation)}
    if not fetches:
        return Program([for_app(relation)], None)
    columns: dict[Relation, dict[Field, str]] = {part: made.columns for part, made in fetches.items()}
    return Program(list(fetches.values()), print_statement(relation, LOCAL_ENGINE, "dollar", columns))


def _capped(select: Select, most_rows: int) -> Select:
    return replace(select, limit=most_rows if select.limit is None else min(select.limit, most_rows))


def _fetched(relation: Relation) -> Iterator[Select]:
    if isinstance(relation, Select) and relation.fetched:
        yield relation
    else:
        for part in inputs(relation):
            yield from _fetched(part)
