"""All of a catalogue but its row scope: the part that users of one role have in common."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from hashlib import sha256
from zoneinfo import ZoneInfo

from fidara_core.catalogue.access import Access
from fidara_core.catalogue.denials import Denials
from fidara_core.catalogue.document import Document
from fidara_core.catalogue.formulas import FormulaBuilder
from fidara_core.catalogue.keys import key_through
from fidara_core.catalogue.metrics import readable_metrics
from fidara_core.catalogue.model import Action, Catalogue, ForeignKey
from fidara_core.catalogue.nodes import ValueType
from fidara_core.catalogue.overlay import Overlay
from fidara_core.catalogue.overlay_faults import FaultLog, nearest
from fidara_core.catalogue.overlay_names import check_names
from fidara_core.catalogue.tables import TableBuilder
from fidara_core.engines import ENGINES
from fidara_core.errors import BadCatalogue


@dataclass(frozen=True)
class Shape:
    """A catalogue before row scopes are applied, with what is needed to apply them.

    `keys` and `types` include denied columns, which a scope may use. `owners` are the `part_of` keys that the app
    itself declares. An overlay's are left out, as it cannot set a scope.
    """

    unscoped: Access
    keys: Mapping[str, tuple[ForeignKey, ...]]
    types: Mapping[str, Mapping[str, ValueType]]
    owners: Mapping[str, ForeignKey]


def fingerprint(*parts: object) -> str:
    return sha256(ascii(parts).encode()).hexdigest()


def build_shape(document: Document, overlay: Overlay) -> Shape:
    denials = Denials(document.tables)
    builder = TableBuilder(document.tables, overlay.tables, denials)
    built = [builder.build(entry) for entry in document.tables]
    tables = {table.name: table for table, _ in built}
    log = FaultLog(overlay, tables, denials)
    FormulaBuilder(tables, builder, denials, log).add(overlay.tables)
    check_names(overlay.tables, tables, log)
    prompts = (denials.scrub(document.app_prompt), denials.scrub(overlay.app_prompt))
    catalogue = Catalogue(
        tables=tables,
        calendar=overlay.calendar.settled(),
        app_prompt="\n".join(filter(None, prompts)),
        restricted=tuple(document.restricted),
    )
    metrics = readable_metrics(overlay.metrics, catalogue, denials, log)
    for name in overlay.key_metrics:
        if name not in overlay.metrics:
            log.add(f"key_metrics.{name}", f"There is no metric `{name}`.{nearest(name, overlay.metrics)}")
    catalogue = replace(
        catalogue,
        metrics=metrics,
        key_metrics=tuple(name for name in overlay.key_metrics if name in metrics),
        actions=tuple(_actions(document, catalogue, denials)),
    )
    readable = sorted((table.name, table.schema or "", sorted(table.columns)) for table, _ in built)
    unscoped = Access(
        catalogue=replace(catalogue, fingerprint=fingerprint(catalogue)),
        tables={table.name: unseen for table, unseen in built},
        engine=document.db_type,
        param_style=document.param_style or ENGINES[document.db_type].param_style,
        timezone=_known_zone(document.timezone),
        max_rows=document.max_rows,
        schedules=document.schedules,
        fingerprint=fingerprint(document.db_type, readable),
        overlay_faults=tuple(log.faults.values()),
    )
    types = {table.name: {column.name: column.type for column in table.columns} for table in document.tables}
    owners = {
        table.name: key
        for table in document.tables
        if table.part_of and (key := key_through(builder.keys[table.name], table.part_of))
    }
    return Shape(unscoped, builder.keys, types, owners)


def _actions(document: Document, catalogue: Catalogue, denials: Denials) -> Iterator[Action]:
    """An action loses its denied fields, and goes altogether if it cannot do without them."""
    for entry in document.actions:
        table = entry.table
        fields = tuple(field for field in entry.fields if not denials.covers(table, field))
        needed = [*entry.required, *filter(None, [entry.target_key])]
        if table not in catalogue.tables or any(denials.covers(table, column) for column in needed):
            continue
        named_for_denied = len(fields) < len(entry.fields) and denials.mentioned(entry.name, table)
        if fields and not named_for_denied:
            description = denials.scrub(entry.description, table)
            required = tuple(entry.required)
            yield Action(entry.name, entry.verb, table, fields, required, entry.target_key, description)


def _known_zone(name: str | None) -> str | None:
    try:
        return ZoneInfo(name).key if name else None
    except (KeyError, ValueError, OSError):
        raise BadCatalogue(f"timezone: {name!r} is not a zone name such as Europe/Berlin.") from None
