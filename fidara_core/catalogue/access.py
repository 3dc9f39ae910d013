"""The secret half of a catalogue. No plug-in, prompt, log or answer may hold any of it but a scope's `note`."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from fidara_core.catalogue.model import Catalogue, Column, Default, ForeignKey, Rule
from fidara_core.catalogue.nodes import Scalar
from fidara_core.catalogue.overlay_faults import OverlayFault
from fidara_core.engines.engine import ParamStyle


@dataclass(frozen=True)
class TableAccess:
    """Which rows of one table the user may read: those that pass all of `rules`, `row_filter` and `via`.

    `row_filter` has a NUL where each of its `row_filter_params` is to be bound.
    A rule's `type` is its column's where that is known, and `via` never leads round in a circle.
    `note` is the app's plain words for what the scope admits. The `tenant_rule`, and all the table's own
    conditions if it is `whole`, only keep other organisations' rows out, so they narrow no figure. A `changeable`
    scope can admit other rows tomorrow under the same fingerprint.
    The `unnamed_` fields are business meaning that rests on a denied column: it applies, but is never named.
    `denied_forms` are the denied columns with a stored form or a JSON key, for the scopes and defaults that use them.
    """

    rules: tuple[Rule, ...] = field(default=(), repr=False)
    row_filter: str | None = field(default=None, repr=False)
    row_filter_params: tuple[Scalar, ...] = field(default=(), repr=False)
    via: ForeignKey | None = None
    note: str = ""
    whole: bool = False
    tenant_rule: Rule | None = field(default=None, repr=False)
    changeable: bool = False
    unnamed_defaults: tuple[Default, ...] = ()
    unnamed_part_of: ForeignKey | None = None
    denied_forms: Mapping[str, Column] = field(default_factory=dict, repr=False)


@dataclass(frozen=True, eq=False)
class Access:
    """A user's catalogue with its scope, and the facts about the database behind it.

    `tables` has an entry for each table of the catalogue. `fingerprint` changes whenever what the user
    may read does, and is stored beside fetched rows. `overlay_faults` are for the operator and admins.
    """

    catalogue: Catalogue
    tables: Mapping[str, TableAccess]
    engine: str
    param_style: ParamStyle
    timezone: str | None = None
    max_rows: int | None = None
    schedules: bool = False
    fingerprint: str = ""
    overlay_faults: tuple[OverlayFault, ...] = ()

    def column(self, table: str, name: str) -> Column | None:
        """A column that the user may read, or else a denied one that needs more than its name to be read."""
        column = self.catalogue.tables[table].columns.get(name)
        # An overlay may give a computed column the name of an unlisted one, which must not change a scope.
        return column if column and not column.formula else self.tables[table].denied_forms.get(name)

    @property
    def is_changeable(self) -> bool:
        return any(table.changeable for table in self.tables.values())
