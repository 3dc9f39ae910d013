"""The access file: who the users are, what each role may read, and what the tables mean."""

import re
from collections.abc import Hashable
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from zoneinfo import available_timezones

import yaml
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from fidara_sandbox.errors import SandboxError

Scalar = bool | int | float | str
Value = Scalar | list[Scalar]
Wording = str | dict[str, str]  # one text, or one per language
Op = Literal["eq", "neq", "in", "not_in", "lt", "lte", "gt", "gte", "is_null", "not_null"]
StoredForm = Literal[
    "hundredths", "thousandths", "unix_seconds", "unix_millis", "yyyymmdd", "text", "float32", "y_n"
]


def _known_zone(name: str) -> str:
    if name not in available_timezones():
        raise ValueError(f"{name} is not a time zone")
    return name


Zone = Annotated[str, AfterValidator(_known_zone)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    @model_validator(mode="before")
    @classmethod
    def _no_blank_key(cls, data: Any) -> Any:
        """`row_filter:` with nothing after it must not mean "every row"."""
        for key, value in data.items() if isinstance(data, dict) else ():
            if value is None or value == "":
                raise ValueError(f"{key} is blank")
        return data

    def stated(self, *without: str) -> dict[str, Any]:
        return self.model_dump(exclude_unset=True, exclude=set(without), by_alias=True)


class Condition(Section):
    """Compares a column with a `value`, or with the attribute of the asking `user` that this names."""

    column: str
    op: Op
    value: Value | None = None
    user: str | None = None

    @model_validator(mode="after")
    def _one_operand(self) -> Self:
        given = (self.value is not None) + (self.user is not None)
        if self.op in ("is_null", "not_null"):
            if given:
                raise ValueError(f"{self.op} takes no value")
        elif given != 1:
            raise ValueError(f"{self.op} needs either value or user")
        return self


class Grant(Section):
    """What a role may read of one table. With no key set, that is all that its `part_of` parent admits."""

    record_scope: list[Condition] = []
    row_filter: str | None = None
    scope_via: str | None = None
    scope_note: Wording | None = None
    scope_whole: bool = False
    denied_columns: list[str] = []

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if self.record_scope and self.row_filter:
            raise ValueError("give record_scope or row_filter, not both")
        return self


class Role(Section):
    """Reads the tables that it lists, and the rest only with `all_tables`. `actions` are Arcwell's writes."""

    all_tables: bool = False
    tables: dict[str, Grant] = {}
    restricted: list[str] | dict[str, list[str]] = []
    actions: list[str] = []


class User(Section):
    role: str
    id: int | str | None = None
    name: str | None = None
    title: str | None = None
    email: str | None = None
    locale: str | None = None
    timezone: Zone | None = None
    attributes: dict[str, Value] = {}


class Default(Section):
    column: str
    op: Op
    value: Value | None = None
    kind: Literal["optional", "required"] = "optional"
    note: Wording | None = None
    same_fact_as: list[str] = []


class UnitColumn(Section):
    column: str


class JsonKey(Section):
    column: str
    path: list[str | int] = Field(min_length=1)


class ColumnFacts(Section):
    type: Literal["string", "integer", "decimal", "number", "boolean", "date", "datetime"] | None = None
    fk: str | None = None
    label: Wording | None = None
    note: Wording | None = None
    synonyms: list[str] | dict[str, list[str]] = []
    values: dict[str, Any] | None = None
    scale: int | None = None
    stored: StoredForm | None = None
    json_: JsonKey | None = Field(None, alias="json")
    unit: str | UnitColumn | None = None
    base: str | None = None
    balance: Literal["current", "snapshot"] | None = None


class TableFacts(Section):
    label: Wording | None = None
    description: Wording | None = None
    synonyms: list[str] | dict[str, list[str]] = []
    primary_key: list[str] = []
    display_column: str | None = None
    primary_date: str | None = None
    part_of: str | None = None
    semantic_filters: list[Default] = []
    columns: dict[str, ColumnFacts] = {}


class Access(Section):
    users: dict[str, User] = Field(min_length=1)
    roles: dict[str, Role]
    tables: dict[str, TableFacts] = {}
    name: str | None = None
    app_prompt: str | None = None
    timezone: Zone | None = None
    schema_: str | None = Field(None, alias="schema")

    @model_validator(mode="after")
    def _users_fit(self) -> Self:
        owners: dict[str, str] = {}
        for login, user in self.users.items():
            if user.role not in self.roles:
                raise ValueError(f"users.{login}: there is no role {user.role}")
            if (other := owners.setdefault(str(self.id_of(login)), login)) != login:
                raise ValueError(f"users {other} and {login} have the same id")
        return self

    def id_of(self, login: str) -> int | str:
        given = self.users[login].id
        return login if given is None else given

    def table_names(self) -> set[str]:
        return {*self.tables, *(name for role in self.roles.values() for name in role.tables)}


ONE_ADMIN = Access(users={"admin": User(role="admin", name="Admin")}, roles={"admin": Role(all_tables=True)})


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, which would silently replace a scope."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value} is given twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def _as_written(_: yaml.SafeLoader, node: yaml.Node) -> Any:
    """YAML would read the country NO as false, and the shop 010 as 8: a scope would admit other rows."""
    text = node.value
    if re.fullmatch(r"-?(0|[1-9][0-9]*)", text):
        return int(text)
    return {"true": True, "false": False}.get(text.lower(), text)


for _tag in ("bool", "int", "timestamp"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", _as_written)


def load_access(path: Path) -> Access:
    try:
        return Access.model_validate(yaml.load(path.read_bytes(), _Loader))
    except OSError as error:
        raise SandboxError(f"Cannot read {path}: {error.strerror}.") from None
    except yaml.YAMLError as error:
        raise SandboxError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    except ValidationError as error:
        faults = error.errors()
        fault = next((f for f in faults if f["type"] == "extra_forbidden"), faults[0])
        problem = {
            "extra_forbidden": "unknown key",
            "model_type": "keys and values are expected ({} for none)",
        }.get(fault["type"], fault["msg"].removeprefix("Value error, "))
        place = ".".join(map(str, fault["loc"]))
        raise SandboxError(": ".join(filter(None, (str(path), place, problem)))) from None
