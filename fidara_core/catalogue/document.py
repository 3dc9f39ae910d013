"""The JSON that an app sends as its catalogue. A key or value not described here refuses all of it."""

import json
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from fidara_core.catalogue.model import Rule, RuleOp
from fidara_core.catalogue.nodes import Scalar, ValueType
from fidara_core.catalogue.storage import FORM_TYPES, PLACES, TICKS_PER_SECOND, JsonKey, StoredForm
from fidara_core.catalogue.wording import Translator, Wording, Words
from fidara_core.engines import ENGINES
from fidara_core.engines.engine import ParamStyle
from fidara_core.errors import BadCatalogue

# Each takes about a kilobyte once it is read.
MOST_OBJECTS = 250_000
Name = Annotated[str, Field(min_length=1, pattern=r"^[^\x00]*$")]
# Not every engine's JSON paths can spell a quote, a backslash or a control character.
JsonName = Annotated[str, Field(pattern=r'^[^"\\\x00-\x1f]+$')]
Names = Annotated[list[Name], Field(min_length=1)]


class Entry(BaseModel):
    model_config = ConfigDict(
        extra="forbid", strict=True, frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )


class ConditionEntry(Entry):
    column: Name
    op: RuleOp
    value: Scalar | list[Scalar] | None = None
    """A list for in and not_in, nothing for is_null and not_null, and otherwise one value."""
    type: ValueType | None = None
    """The type of a column that the catalogue does not list."""

    @model_validator(mode="after")
    def _value_fits_op(self) -> Self:
        if self.op in ("is_null", "not_null"):
            if self.value is not None and self.value is not True:
                raise ValueError(f"{self.op} takes no value")
        elif self.value is None:
            raise ValueError(f"{self.op} needs a value")
        elif isinstance(self.value, list) != (self.op in ("in", "not_in")):
            raise ValueError(f"{self.op} needs {'one value' if isinstance(self.value, list) else 'a list'}")
        return self

    def rule(self, table: str, column_type: ValueType | None) -> Rule:
        known = column_type or self.type
        if known is None and self.op in ("lt", "lte", "gt", "gte"):
            raise BadCatalogue(f"{table}: {self.op} on the unlisted column {self.column} needs a type.")
        if self.value is None or self.op in ("is_null", "not_null"):
            return Rule(self.column, self.op, (), known)
        values = self.value if isinstance(self.value, list) else [self.value]
        return Rule(self.column, self.op, tuple(values), known)


class FilterEntry(ConditionEntry):
    """A business default: rows that fail the condition are left out."""

    kind: Literal["optional", "required"] = "optional"
    """A question can lift an optional default, but not a required one."""
    note: Wording = ""
    """What answers say about it, such as "cancelled orders excluded"."""
    same_fact_as: Name | list[Name] = []
    """Other columns that record the same fact. Lifting one lifts them all."""

    @property
    def twins(self) -> list[str]:
        return [self.same_fact_as] if isinstance(self.same_fact_as, str) else self.same_fact_as


class OptionEntry(Entry):
    value: Scalar
    label: Wording = ""


class ValuesEntry(Entry):
    kind: Literal["enum", "text", "number", "date", "boolean", "reference"]
    options: list[Scalar | OptionEntry] = []
    max_length: int | None = Field(None, ge=0)
    min: float | None = None
    max: float | None = None


class UnitEntry(Entry):
    column: Name
    """The column with each row's unit: "currency", or a parent's "orders.currency"."""


class ColumnMeaning(Entry):
    """What both the app and an overlay may say of a column."""

    label: Wording = ""
    """What people call it."""
    note: Wording = ""
    """What a planner should know about it."""
    synonyms: Words = []
    unit: Name | UnitEntry | None = None
    """A fixed currency or unit, such as EUR, or the column that holds each row's."""
    base: Name | None = None
    """The column with the same amount in one base unit."""
    balance: Literal["current", "snapshot"] | None = None
    """Marks a level, which is never added up over time: today's, or one per date."""
    additive: bool | None = None
    """False for a price, rate or score, whose sum means nothing. Left out, it goes by the unit and the name."""


class JsonEntry(Entry):
    column: Name
    """The JSON column, which need not be listed. Denying it denies all its keys."""
    path: list[JsonName | Annotated[int, Field(ge=0, lt=2**31)]] = Field(min_length=1, max_length=16)
    """The keys that lead to the value. A number is a position in a list, from 0."""


class ColumnEntry(ColumnMeaning):
    name: Name
    type: ValueType
    fk: Annotated[str, Field(pattern=r"^.+\..+$")] | None = None
    values: ValuesEntry | None = None
    scale: int = Field(6, ge=0, le=38)
    instant: bool = False
    stored: StoredForm | None = None
    """How the database holds a value. Plans and answers see the real value; scopes and writes the stored one."""
    json_: JsonEntry | None = Field(None, alias="json")
    """Makes the column a key of a JSON column."""
    precision: int | None = Field(None, ge=1)
    """Says that the database's own type is DECIMAL(precision, scale), which needs fewer checks than a float."""
    indexed: bool = False
    """An index begins with this column, so the first rows in its order are found quickly."""
    unique: bool = False
    """No two rows have the same value, so one that is typed exactly is not searched for."""

    @model_validator(mode="after")
    def _form_fits_type(self) -> Self:
        if self.stored and self.type not in FORM_TYPES[self.stored]:
            raise ValueError(f"stored as {self.stored}, its type must be {FORM_TYPES[self.stored][0]}")
        return self

    def storage(self) -> dict[str, Any]:
        """The fields of a `Column` that say how it is read. A stored form settles the scale, or the zone."""
        form = self.stored or ""
        return {
            "type": "decimal" if form in PLACES else self.type,
            "scale": PLACES.get(form, self.scale),
            "instant": self.type == "datetime" if form in TICKS_PER_SECOND else self.instant,
            "stored": self.stored,
            "json": self.json_ and JsonKey(self.json_.column, tuple(self.json_.path)),
            "precision": self.precision,
            "indexed": self.indexed or self.unique,
            "unique": self.unique,
        }


class KeyEntry(Entry):
    columns: Names
    table: Name
    references: Names

    @model_validator(mode="after")
    def _columns_pair_up(self) -> Self:
        if len(self.columns) != len(self.references):
            raise ValueError("columns and references differ in length")
        return self


class TableMeaning(Entry):
    """What both the app and an overlay may say of a table."""

    label: Wording = ""
    """What people call one of its rows."""
    description: Wording = ""
    synonyms: Words = []
    display_column: Name | None = None
    """The column that names a record."""
    primary_date: Name | None = None
    """The date that "last month" refers to."""
    part_of: Name | None = None
    """The key column of the row's parent, whose business defaults it inherits."""
    owner: Name | None = None
    """The column that holds the user id of whoever a row belongs to. It gives "my" a meaning, and is not security."""
    semantic_filters: list[FilterEntry] = []


class TableEntry(TableMeaning):
    """A table without its scope, which is read apart because it is what differs from user to user."""

    name: Name
    columns: list[ColumnEntry]
    schema_: Name | None = Field(None, alias="schema")
    primary_key: list[Name] = []
    foreign_keys: list[KeyEntry] = []
    denied_columns: list[Name] = []


class BoundFilterEntry(Entry):
    sql: str
    """A condition with placeholders in the catalogue's param_style, numbered from 1."""
    params: list[Scalar] = []


class ScopeEntry(Entry):
    record_scope: list[ConditionEntry] | None = None
    row_filter: str | BoundFilterEntry | None = None
    scope_via: Name | None = None
    scope_note: Wording = Field("", max_length=200)
    """Plain words for what the scope admits, such as "payments that you took". The user reads them."""
    scope_whole: bool | None = None
    """True where the scope only keeps other organisations' rows out, so that no answer needs a note."""

    @property
    def is_stated(self) -> bool:
        return not self.model_fields_set <= {"scope_note", "scope_whole"}


class ActionEntry(Entry):
    name: Name
    verb: Literal["create", "update"]
    table: Name
    fields: list[Name]
    required: list[Name] = []
    target_key: Name | None = None
    description: Wording = ""


class Document(Entry):
    tables: list[TableEntry]
    db_type: Literal[*ENGINES]  # type: ignore[valid-type]
    app_prompt: Wording = ""
    param_style: ParamStyle | None = None
    timezone: Name | None = None
    max_rows: int | None = Field(None, ge=1)
    schedules: bool = False
    restricted: Words = []
    actions: list[ActionEntry] = []


def parse_json(raw: bytes, locale: str = "en") -> Any:
    """The JSON in one language, without null values and the app's own `x_` keys."""
    if raw.count(b"{") > MOST_OBJECTS:
        raise BadCatalogue(f"The catalogue has more than {MOST_OBJECTS:,} tables, columns and other objects.")
    translate = Translator(locale)
    try:
        return json.loads(raw, object_pairs_hook=lambda pairs: translate(_present_keys(pairs)))
    except (ValueError, RecursionError) as error:
        raise BadCatalogue(f"The catalogue is not valid JSON: {error}") from None


def _present_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    kept = [(key, value) for key, value in pairs if value is not None and not key.startswith("x_")]
    entry = dict(kept)
    if len(entry) < len(kept):
        # Letting the last one win could swap a scope for an empty one.
        raise BadCatalogue(f"An object with the keys {', '.join(entry)} gives one of them twice.")
    return entry
