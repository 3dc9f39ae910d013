"""What the user may read and change, worked out from Odoo's metadata and rules on every request."""

import re
from typing import Any

from odoo.models import BaseModel

from .company_rules import admits_whole_company
from .exposed import CURRENT_COMPANY, ROW_COMPANY, Action
from .query import MAX_ROWS
from .sightings import access_version
from .standard import CHOICE_LABELS
from .views import TYPES, Resolved, Site, View

APP_PROMPT = (
    "This is Odoo. Credit notes are among the invoices and bills, and refunds among the payments, with negative "
    "amounts, so sums are already net of them. The tables of credit notes repeat those rows. A quotation is a sales "
    "order whose state is draft or sent, and its lines are sales order lines."
)
DOMAINS = {"string": "text", "integer": "number", "decimal": "number", "boolean": "boolean"}


def describe(site: Site) -> dict[str, Any]:
    views = readable_views(site)
    lacking = [each.name.replace("_", " ") for each in site.offered.values() if each.name not in views]
    return {
        "db_type": "postgresql",
        "param_style": "format",
        "timezone": "UTC",
        "schedules": True,
        "max_rows": MAX_ROWS,
        "access_version": access_version(site),
        "app_prompt": APP_PROMPT,
        "restricted": [*lacking, *(["costs and margins"] if site.env.user.share else [])],
        "tables": [_table(view) for view in views.values()],
        "actions": [entry for view in views.values() for _, entry in actions_of(view)],
    }


def readable_views(site: Site) -> dict[str, View]:
    """Lines need their document, without which a draft could not be told from the rest."""
    views: dict[str, View] = {}
    for exposed in filter(site.may_read, site.offered.values()):
        view = View(site, exposed)
        owner = view.columns.get(exposed.part_of or "")
        has_defaults = all(rule["column"] in view.columns for rule in _defaults(view))
        if has_defaults and (not exposed.part_of or (owner and owner.table in views)):
            views[exposed.name] = view
    return views


def actions_of(view: View) -> list[tuple[Action, dict[str, Any]]]:
    if not view.site.settings.writes or view.site.env.user.share:
        return []
    settable = {name: each.field for name, each in view.columns.items() if _is_settable(view, each)}
    custom = [name for name, field in settable.items() if view.is_custom(field)]
    return [
        (
            action,
            {
                "name": action.name,
                "verb": action.verb,
                "table": view.exposed.name,
                "target_key": "id",
                "description": action.description,
                "fields": [name for name in (*action.fields, *custom) if name in settable],
                "required": action.required,
            },
        )
        for action in view.exposed.actions
        if view.model.has_access("create" if action.verb == "create" else "write")
        and settable.keys() >= set(action.required)
    ]


def _is_settable(view: View, each: Resolved) -> bool:
    if not each.field or each.column.sql or each.field.readonly or each.kind != each.field.type:
        return False
    target = view.site.offered.get(each.table or "")
    return not each.table or bool(target and view.site.may_read(target))


def _defaults(view: View) -> list[dict[str, Any]]:
    archived = view.model._active_name
    if view.exposed.columns or not archived:
        return list(view.exposed.defaults)
    return [{"column": archived, "op": "eq", "value": True, "note": "archived records excluded"}]


def _table(view: View) -> dict[str, Any]:
    exposed = view.exposed
    units = {ROW_COMPANY: _company_currency(view), CURRENT_COMPANY: view.site.env.company.currency_id.name}
    titles = ("name", "move_name", "reference", view.model._rec_name)
    texts = {name for name, each in view.columns.items() if each.kind in ("char", "text")}
    return {
        "name": exposed.name,
        "label": exposed.label,
        "primary_key": ["id"],
        "display_column": next((name for name in titles if name in texts), None),
        "primary_date": exposed.date,
        "part_of": exposed.part_of,
        "semantic_filters": _defaults(view),
        "row_filter": view.row_filter(),
        "scope_via": exposed.part_of,
        **_scope_words(view),
        "denied_columns": [column.name for column in view.denied],
        "columns": [_column(view, each, units) for each in view.columns.values()],
    }


def _scope_words(view: View) -> dict[str, Any]:
    """A model that the site added may also hide rows in its own `_search`, which no record rule shows."""
    model = view.model
    by_rules = bool(view.exposed.columns) or type(model)._search is BaseModel._search
    if by_rules and admits_whole_company(model._name, view.site.env["ir.rule"]._compute_domain(model._name)):
        return {"scope_whole": True}
    return {"scope_note": f"the {view.exposed.name.replace('_', ' ')} that your rights in Odoo let you open"}


def _company_currency(view: View) -> str | None:
    """The one currency that the user's rows are booked in, or None if they are in several."""
    env = view.site.env
    if "company_currency" not in view.columns:
        return None
    others = env["res.company"].sudo().search([("currency_id", "!=", env.company.currency_id.id)])
    if others and view.model.search_count([("company_id", "in", others.ids)], limit=1):
        return None
    return str(env.company.currency_id.name)


def _label(view: View, field: Any, label: str) -> str:
    """Odoo's English labels are in title case, which reads badly inside Fidara's sentences."""
    if view.is_custom(field) or not view.site.env.lang.startswith("en"):
        return label
    return re.sub(r"(?<=[ /])[A-Z](?=[a-z])", lambda initial: initial[0].lower(), label)


def _column(view: View, each: Resolved, units: dict[str, str | None]) -> dict[str, Any]:
    column, kind = each.column, TYPES[each.kind]
    described = (
        each.field.get_description(view.site.env, ("string", "selection", "digits", "size"))
        if each.field
        else {}
    )
    entry: dict[str, Any] = {
        "name": column.name,
        "type": kind,
        "label": column.label or _label(view, each.field, described["string"]),
        "note": column.note or (each.field.help if each.field and view.is_custom(each.field) else None),
        "balance": "current" if column.current else None,
        "values": {"kind": DOMAINS.get(kind, "date"), "max_length": described.get("size")},
    }
    if each.table:
        entry |= {"fk": f"{each.table}.id", "values": {"kind": "reference"}}
    elif options := described.get("selection"):
        for _, _, held in (term for term in view.exposed.domain if term[:2] == (column.name, "in")):
            options = [option for option in options if option[0] in held]
        labelled = [{"value": value, "label": CHOICE_LABELS.get(label, label)} for value, label in options]
        entry["values"] = {"kind": "enum", "options": labelled}
    elif each.kind == "monetary":
        entry["scale"] = view.site.constants["PLACES"]
    elif digits := described.get("digits"):
        entry["scale"] = digits[1]
    elif each.kind == "float" and each.field and each.field.column_type[0] != "numeric":
        entry["type"] = "number"
    if column.unit:
        entry["unit"] = units.get(column.unit) or {
            "column": "company_currency" if column.unit == ROW_COMPANY else column.unit
        }
        # A base must be in one unit throughout.
        entry["base"] = column.base if units[ROW_COMPANY] else None
    return {key: value for key, value in entry.items() if value is not None}
