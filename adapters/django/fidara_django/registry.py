"""What the app has listed: the models that may be read, and the changes that may be made."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from django.core.exceptions import ImproperlyConfigured
from django.db.models import Model

Rows = Callable[[Any], Any]


@dataclass(frozen=True)
class Exposed:
    """A listed model. `expose` describes the fields."""

    model: type[Model]
    rows: Rows | None = None
    via: tuple[str, ...] = ()
    shared: bool = False
    fields: Sequence[str] | None = None
    exclude: Sequence[str] = ()
    json_keys: Mapping[str, str] = field(default_factory=dict)
    owner: str | None = None
    catalogue: Mapping[str, Any] = field(default_factory=dict)

    def shows(self, name: str) -> bool:
        return name not in self.exclude and (self.fields is None or name in self.fields)


@dataclass(frozen=True)
class Action:
    """A change that users may ask for. `allow` describes the fields."""

    name: str
    verb: str
    model: type[Model]
    fields: Sequence[str]
    form: Any
    form_kwargs: Callable[[Any, Any], Mapping[str, Any]] | None
    function: Callable[[Any, Any, dict[str, Any]], Any] | None
    when: Callable[[Any], bool] | None
    rows: Rows | None
    description: str

    def is_open_to(self, user: Any) -> bool:
        if self.when:
            return bool(self.when(user))
        meta, verb = self.model._meta, "add" if self.verb == "create" else "change"
        return bool(user.has_perm(f"{meta.app_label}.{verb}_{meta.model_name}"))


EXPOSED: dict[str, Exposed] = {}  # by table name
ACTIONS: dict[str, Action] = {}


def expose(
    model: type[Model],
    rows: Rows | None = None,
    *,
    via: str | Sequence[str] = (),
    shared: bool = False,
    fields: Sequence[str] | None = None,
    exclude: Sequence[str] = (),
    json_keys: Mapping[str, str] | None = None,
    owner: str | None = None,
    **catalogue: Any,
) -> None:
    """Lets users ask about a model.

    `rows(user)` gives the queryset that the user may read, or None to hide the table. With `via`, a row is
    readable only if the records that those foreign keys point to are. `shared` opens the default manager's rows
    to everyone. `fields` and `exclude` choose the columns, and `json_keys` adds some, as in
    `{"prefs__weekly": "boolean"}`. `owner` is the key to the user that "my" means. Other keywords, such as
    `scope_note`, go into the table's catalogue entry.
    """
    meta, via = model._meta, (via,) if isinstance(via, str) else tuple(via)
    if shared == bool(rows or via):
        raise ImproperlyConfigured(f"Say who may read {meta.label}: give rows or via, or else shared=True.")
    if meta.db_table in EXPOSED:
        raise ImproperlyConfigured(f"The table of {meta.label} is exposed twice.")
    if taken := catalogue.keys() & {"name", "record_scope", "row_filter", "scope_via"}:
        raise ImproperlyConfigured(f"{meta.label}: {taken.pop()} is derived, and cannot be given.")
    # A misspelt name must not leave a column showing.
    for name in (*(fields or ()), *exclude, *(key.split("__")[0] for key in json_keys or ())):
        meta.get_field(name)
    keys = {each.name for each in (meta.concrete_model or model)._meta.local_fields if each.is_relation}
    if unknown := {*via, *filter(None, [owner])} - keys:
        raise ImproperlyConfigured(f"{unknown.pop()} is not a foreign key in the table of {meta.label}.")
    EXPOSED[meta.db_table] = Exposed(
        model, rows, via, shared, fields, exclude, json_keys or {}, owner, catalogue
    )


def allow(
    verb: Literal["create", "update"],
    model: type[Model],
    fields: Sequence[str],
    *,
    form: Any = None,
    form_kwargs: Callable[[Any, Any], Mapping[str, Any]] | None = None,
    function: Callable[[Any, Any, dict[str, Any]], Any] | None = None,
    when: Callable[[Any], bool] | None = None,
    rows: Rows | None = None,
    name: str | None = None,
    description: str = "",
) -> None:
    """Lets users create or update records of an exposed model, setting only `fields`.

    The change is saved by `form`, a ModelForm that also gets `form_kwargs(user, record)`, or by
    `function(user, record, values)`, which returns the saved record. For a create, `record` is None.
    `when(user)` replaces the model's add or change permission. `rows(user)` narrows what may be updated.
    """
    meta = model._meta
    name = name or f"{verb}_{meta.model_name}"
    if verb not in ("create", "update") or (form is None) == (function is None):
        raise ImproperlyConfigured(
            f"{name} needs the verb create or update, and either a form or a function."
        )
    if meta.db_table not in EXPOSED:
        raise ImproperlyConfigured(f"Expose {meta.label} before you allow changes to it.")
    if name in ACTIONS:
        raise ImproperlyConfigured(f"There are two actions called {name}. Give one another name.")
    own = {each.name for each in (meta.concrete_model or model)._meta.local_fields}
    if unknown := [each for each in fields if each not in own or not EXPOSED[meta.db_table].shows(each)]:
        raise ImproperlyConfigured(f"{unknown[0]} is not an exposed column in the table of {meta.label}.")
    ACTIONS[name] = Action(name, verb, model, fields, form, form_kwargs, function, when, rows, description)
