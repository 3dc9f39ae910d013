"""What the current user may read and change, worked out from the site's metadata on every request."""

from typing import Any

import frappe
from frappe.model.meta import get_field_precision
from frappe.utils import get_system_timezone

from fidara_erpnext.actions import actions_for
from fidara_erpnext.columns import Column, Site, columns_of, sentence_case, submitted_only, table_name
from fidara_erpnext.exposed import STANDARD, Exposed
from fidara_erpnext.parties import link_parties
from fidara_erpnext.scope import document_scope, line_scope, readable_fields
from fidara_erpnext.settings import read_settings

APP_PROMPT = (
    "This is ERPNext. A record's `name` is its id. Returns and credit notes are documents with `is_return` set "
    "and negative amounts, so sums are already net of them."
)


def describe() -> dict[str, Any]:
    offered = offered_doctypes()
    scopes = _scopes(offered)
    site = _site(scopes)
    tables = {each: _table(offered[each], site) | scope for each, scope in scopes.items()}
    link_parties(tables)
    writes = read_settings(frappe.conf).writes
    return {
        "db_type": "mariadb",
        "schedules": True,
        "param_style": "format",
        "timezone": get_system_timezone(),
        "app_prompt": APP_PROMPT,
        "restricted": [
            sentence_case(name) for name, each in offered.items() if name not in scopes and not each.parent
        ],
        "tables": list(tables.values()),
        "actions": [
            action for each in tables if writes for action in actions_for(offered[each], tables[each])
        ],
    }


def offered_doctypes() -> dict[str, Exposed]:
    """The standard doctypes, then those that the site adds, each with the child tables that are still free."""
    offered = {each.doctype: each for each in STANDARD}
    for doctype in read_settings(frappe.conf).doctypes:
        if frappe.db.get_value("DocType", doctype) != doctype or not _has_rows(doctype, child=False):
            frappe.logger("fidara").error(
                f"fidara_doctypes: {doctype!r} is not a doctype with a list of records."
            )
            continue
        offered.setdefault(doctype, Exposed(doctype))
        for grid in frappe.get_meta(doctype).get_table_fields():
            if _has_rows(grid.options, child=True):
                offered.setdefault(grid.options, Exposed(grid.options, parent=doctype))
    return offered


def _has_rows(doctype: str, *, child: bool) -> bool:
    meta = frappe.get_meta(doctype)
    return not meta.issingle and not meta.is_virtual and bool(meta.istable) == child


def _scopes(offered: dict[str, Exposed]) -> dict[str, dict[str, Any]]:
    scopes: dict[str, dict[str, Any]] = {}
    for doctype, each in offered.items():
        if each.parent is None:
            scope = document_scope(doctype)
        else:
            scope = line_scope(doctype, each.parent) if each.parent in scopes else None
        if scope is not None:
            scopes[doctype] = scope
    return scopes


def _site(scopes: dict[str, dict[str, Any]]) -> Site:
    currencies = set(frappe.get_all("Company", pluck="default_currency"))
    shared = currencies.pop() if len(currencies) == 1 else None
    return Site(
        company_currency=shared,
        currencies_readable="Company" in scopes and not shared and len(_unseen_currencies(scopes)) <= 1,
        default_currency=frappe.db.get_default("currency"),
        currency_places=get_field_precision(frappe._dict(fieldtype="Currency")),
        masters={doctype for doctype in scopes if not frappe.get_meta(doctype).is_submittable},
    )


def _unseen_currencies(scopes: dict[str, dict[str, Any]]) -> list[str]:
    """Those of rows whose company is out of the user's sight. They share one blank group, so one is the most.

    A stock level has its company through its warehouse.
    """
    company, warehouse, level = (
        f"({scopes[doctype].get('row_filter', 'true') if doctype in scopes else 'false'})"
        for doctype in ("Company", "Warehouse", "Bin")
    )
    unseen = f"""select distinct default_currency from tabCompany where {company} is not true or name in (
        select company from tabWarehouse where {warehouse} is not true
        and name in (select warehouse from tabBin where {level}))"""
    return list(frappe.db.sql(unseen, pluck=True))


def _table(exposed: Exposed, site: Site) -> dict[str, Any]:
    meta = frappe.get_meta(exposed.doctype)
    # Ledger rows count whether or not they are marked as submitted, and have defaults of their own.
    submittable = bool(meta.is_submittable) and not exposed.defaults
    parent_fields = frappe.get_meta(exposed.parent).fields if exposed.parent else []
    columns = columns_of(
        exposed, list(map(vars, meta.fields)), list(map(vars, parent_fields)), site, submittable=submittable
    )
    permitted = readable_fields(exposed.doctype, exposed.parent) | {"parent"}
    names = [column["name"] for column in columns]
    defaults = [submitted_only(exposed.doctype, columns)] if submittable else list(exposed.defaults)
    translated = frappe._(exposed.doctype)
    return {
        "name": table_name(exposed.doctype),
        "label": sentence_case(exposed.doctype),
        "synonyms": [translated] if translated != exposed.doctype else [],
        "primary_key": ["name"],
        "display_column": _display_column(meta, columns),
        "primary_date": exposed.date,
        "part_of": "parent" if exposed.parent else None,
        "semantic_filters": defaults,
        "denied_columns": [name for name in names if name not in permitted],
        "columns": columns,
    }


def _display_column(meta: Any, columns: list[Column]) -> str:
    """A transaction's title is its party's name, so it goes by its number."""
    titled = not meta.is_submittable and any(column["name"] == meta.title_field for column in columns)
    return str(meta.title_field) if titled else "name"
