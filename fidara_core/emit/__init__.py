"""From a bound plan to scoped SQL, in passes. Each pass has a file, which opens with a before and after."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

from fidara_core.catalogue.access import Access
from fidara_core.emit.excluded import use_anti_joins
from fidara_core.emit.fence import fence
from fidara_core.emit.hints import Hint, hints_for, listed_scan
from fidara_core.emit.indexed import use_indexes
from fidara_core.emit.printer import Statement, print_statement
from fidara_core.emit.prune import prune
from fidara_core.emit.regroup import regroup
from fidara_core.emit.rejoined import drop_second_lookups
from fidara_core.emit.scope import apply_scope
from fidara_core.emit.shortcuts import take_shortcuts
from fidara_core.emit.split import split
from fidara_core.emit.stand_ins import use_stand_ins
from fidara_core.emit.unreadable import Flags, column_labels, flag_unreadable, probes
from fidara_core.engines import ENGINES, LOCAL_ENGINE, Engine
from fidara_core.ir.expressions import Field
from fidara_core.ir.relations import Relation, Scan, Select, descend, with_inputs


@dataclass(frozen=True)
class TableRead:
    """A request for a table that no SQL is sent for. If `listed`, even a part of its rows is of use."""

    scan: Scan
    columns: dict[Field, str]
    hints: tuple[Hint, ...]
    listed: bool


@dataclass(frozen=True)
class Program:
    """What to fetch and, unless one statement does it all, what the local engine then runs over those rows.

    `probes` add no rows. They tell whether a condition dropped a row because its number could not be read.
    """

    fetches: list[Statement | TableRead]
    local: Statement | None
    probes: list[Statement]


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
    engine = ENGINES[access.engine]
    capped: Relation = _capped(root, most_rows)
    if not (held or all_local):
        capped = regroup(use_stand_ins(capped, engine), access)
    divided = split(fence(capped, access), engine, held, all_local=all_local)
    divided = _tuned(divided, engine, by_app=not _fetched(divided))
    pruned = drop_second_lookups(prune(divided, wanted))

    run_by_app: Sequence[Relation] = _fetched(divided)
    looking = [
        _for_app(prune(fence(probe, access), list(flags)), flags, access)
        for part in run_by_app or [divided]
        if not _held_scan(part, held)
        for probe, flags in probes(part, access)
    ]
    if not (parts := _fetched(pruned)):
        return Program([_for_app(*flag_unreadable(pruned, access, most_rows), access)], None, looking)

    def fetch(part: Select) -> Statement | TableRead:
        if scan := _held_scan(part, held):
            columns = {field: f"c{n}" for n, field in enumerate(part.defines)}
            return TableRead(scan, columns, hints[scan], scan is listed)
        return _for_app(*flag_unreadable(_capped(part, most_rows), access, most_rows), access)

    hints = hints_for(pruned) if held else {}
    listed = listed_scan(replace(pruned, limit=root.limit)) if held and isinstance(pruned, Select) else None
    fetches = {part: fetch(part) for part in parts}
    local = print_statement(pruned, LOCAL_ENGINE, "dollar", {part: f.columns for part, f in fetches.items()})
    return Program(list(fetches.values()), local, looking)


def _tuned(part: Relation, engine: Engine, *, by_app: bool) -> Relation:
    """What the local engine runs has no index, and is left as it is."""
    by_app = by_app or (isinstance(part, Select) and part.fetched)
    part = with_inputs(part, lambda below: _tuned(below, engine, by_app=by_app))
    return take_shortcuts(use_indexes(part), engine) if by_app and isinstance(part, Select) else part


def _for_app(relation: Relation, flags: Flags, access: Access) -> Statement:
    """Every statement that the app is sent passes through here, and so through the scope."""
    engine = ENGINES[access.engine]
    scoped = apply_scope(use_anti_joins(relation, access) if engine.hashes_anti_joins else relation, access)
    statement = print_statement(scoped, engine, access.param_style)
    return replace(statement, flags=flags, labels=column_labels(relation))


def _capped(select: Select, most_rows: int) -> Select:
    return replace(select, limit=most_rows if select.limit is None else min(select.limit, most_rows))


def _fetched(root: Relation) -> list[Select]:
    return [part for part in descend(root) if isinstance(part, Select) and part.fetched]


def _held_scan(part: Relation, held: Container[str]) -> Scan | None:
    source = part.source if isinstance(part, Select) else None
    return source if isinstance(source, Scan) and source.table in held else None
