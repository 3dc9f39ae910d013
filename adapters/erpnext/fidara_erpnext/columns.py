"""Turns a doctype's fields into catalogue columns. A field is a mapping with the keys of a DocField."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from fidara_erpnext.exposed import Exposed

Field = Mapping[str, Any]
Column = dict[str, Any]

TYPES = {
    **dict.fromkeys(
        ("Data", "Link", "Dynamic Link", "Select", "Read Only", "Phone", "Autocomplete"), "string"
    ),
    **dict.fromkeys(("Small Text", "Text", "Long Text"), "string"),
    **dict.fromkeys(("Currency", "Float", "Percent", "Duration", "Rating"), "decimal"),
    **dict.fromkeys(("Int", "Long Int"), "integer"),
    "Check": "boolean",
    "Date": "date",
    "Datetime": "datetime",
}
SHORT_TEXT = {"Data", "Link", "Dynamic Link", "Read Only", "Phone", "Autocomplete"}
# Printing, form state and bookkeeping, which would crowd out the fields that people ask about.
CLUTTER = re.compile(
    r"naming_series|letter_head|select_print_heading|language|tc_name|group_same_items|page_break|scan_barcode"
    r"|lft|rgt|old_parent|title|pricing_rules|item_tax_rate|plc_conversion_rate|auto_repeat|last_scanned_warehouse"
    r"|(base_)?in_words|.*address(_display|_name)?|(ignore|disable|allow|use|apply|set|enable)_.*|.*_account"
    r"|(base_)?rate_with_margin|margin_type|margin_rate_or_amount|hold_type|default_material_request_type"
    r"|valuation_method|update_(billed|outstanding)_.*|write_off_outstanding_.*|allocate_.*|only_include_.*"
    r"|(so|dn)_required|company_tax_id|price_list_currency|variant_based_on"
)
# Records whose id may be a serial number. A link to one is labelled as an id, so "by customer" gives names.
NUMBERED = {"Customer", "Supplier", "Item"}
# An invoice that is late or paid in part has another status, so this one is not all that is unpaid.
OPTION_LABELS = {"Unpaid": "Unpaid and not yet due"}
LINE_QUANTITIES = {"qty", "received_qty", "rejected_qty", "delivered_qty"}
WEIGHTS = {"weight_per_unit", "total_weight"}
# Plain numbers to Frappe, which mean nothing without a unit. A document's `total_qty` adds boxes to kilograms.
MEASURED = re.compile(r"(.*_)?(qty|quantity|weight|outstanding)(_.*)?")
STOCK_QUANTITIES = {"stock_qty", "actual_qty", "safety_stock", "min_order_qty"}
# Amounts in the company's currency whose metadata does not say so.
COMPANY_AMOUNTS = {
    "Item": {"valuation_rate", "standard_rate", "last_purchase_rate"},
    "Bin": {"valuation_rate", "stock_value"},
}
DOCSTATUS: Column = {
    "name": "docstatus",
    "type": "integer",
    "label": "Submission state",
    "note": "0 is a draft, 1 is submitted, 2 is cancelled",
    "values": {"kind": "enum", "options": [0, 1, 2]},
}
LINE_NUMBER: Column = {"name": "idx", "type": "integer", "label": "Line number"}
HISTORY: list[Column] = [
    {"name": "owner", "type": "string", "label": "Created by", "note": "A user's id"},
    {"name": "creation", "type": "datetime", "label": "Created on"},
    {"name": "modified", "type": "datetime", "label": "Last updated on"},
]


@dataclass(frozen=True)
class Site:
    """`company_currency` is None where companies differ, and `currencies_readable` then says whether this user's
    view of Company tells them all apart. `masters` are the doctypes that keys may lead to.
    """

    company_currency: str | None
    currencies_readable: bool
    default_currency: str
    currency_places: int
    masters: Collection[str]


def table_name(doctype: str) -> str:
    return f"tab{doctype}"


def sentence_case(title: str) -> str:
    """Frappe capitalises every word, and Fidara uses labels within sentences. Abbreviations stay as they are."""
    return re.sub(r"(?<=[ (/-])[A-Z][a-z]+\b", lambda word: word[0].lower(), title)


def submitted_only(doctype: str, columns: Sequence[Column]) -> dict[str, Any]:
    """The default of a submittable doctype. Asking for a status lifts it only if that status tells drafts apart."""
    statuses = next(
        (column["values"].get("options", ()) for column in columns if column["name"] == "status"), ()
    )
    return {
        "column": "docstatus",
        "op": "eq",
        "value": 1,
        "note": f"any draft or cancelled {doctype.lower()} excluded",
        "same_fact_as": ["status"] if "Draft" in statuses and "Cancelled" in statuses else [],
    }


def columns_of(
    exposed: Exposed,
    fields: Sequence[Field],
    parent_fields: Sequence[Field],
    site: Site,
    *,
    submittable: bool,
) -> list[Column]:
    stored = {field["fieldname"]: field for field in fields if not field.get("is_virtual")}
    units = _Units(exposed, stored, {field["fieldname"] for field in parent_fields}, site)
    # The form hides some fields that amounts and defaults rest on.
    needed = {field.get("options") for field in fields if field["fieldtype"] == "Currency"}
    needed |= {default["column"] for default in exposed.defaults} | {"company", "is_opening", "status"}
    columns = [
        column
        for name, field in stored.items()
        if field["fieldtype"] in TYPES and name not in exposed.omitted
        if name in needed or _is_worth_asking_about(field)
        if (column := _column(exposed, field, units, site))
    ]
    by_name = {column["name"]: column for column in columns}
    for name, column in by_name.items():
        base = by_name.get("amount" if name == "amount_in_account_currency" else f"base_{name}")
        if base and isinstance(column.get("unit"), dict) and isinstance(base.get("unit"), str):
            column["base"] = base["name"]
    if submittable:
        columns.append(DOCSTATUS)
    last = [LINE_NUMBER] if exposed.parent else [] if exposed.category else HISTORY
    return [*_keys(exposed), *columns, *last]


def _is_worth_asking_about(field: Field) -> bool:
    return not field.get("hidden") and bool(
        field.get("is_custom_field") or not CLUTTER.fullmatch(field["fieldname"])
    )


def _keys(exposed: Exposed) -> list[Column]:
    label = f"{sentence_case(exposed.doctype)} ID"
    keys: list[Column] = [{"name": "name", "type": "string", "label": label, "unique": True}]
    if exposed.parent:
        target = f"{table_name(exposed.parent)}.name"
        keys.append(
            {"name": "parent", "type": "string", "label": sentence_case(exposed.parent), "fk": target}
        )
    return keys


def _column(exposed: Exposed, field: Field, units: "_Units", site: Site) -> Column | None:
    name, fieldtype = field["fieldname"], field["fieldtype"]
    column: Column = {
        "name": name,
        "type": TYPES[fieldtype],
        "label": re.sub("^%", "Percent", sentence_case(field.get("label") or "")) or None,
    }
    if unit := units.of(field):
        column["unit"] = unit
    elif _needs_unit(exposed, field):
        return None  # It would be added to amounts in other currencies or units.
    if column["type"] == "decimal":
        column["scale"] = _places(field, site)
    if field.get("unique") or field.get("search_index"):
        column["unique" if field.get("unique") else "indexed"] = True
    if name in exposed.levels:
        column["balance"] = "current"
    if fieldtype == "Link" and field["options"] in site.masters and _is_main_link(exposed, field):
        column["fk"] = f"{table_name(field['options'])}.name"
        if field["options"] in NUMBERED:
            column["label"] = f"{column['label'] or field['options']} ID".replace(" code ID", " ID")
    column["values"] = {"kind": "reference"} if "fk" in column else _domain(field)
    return column


def _needs_unit(exposed: Exposed, field: Field) -> bool:
    name, fieldtype = field["fieldname"], field["fieldtype"]
    measured = fieldtype == "Float" and not field.get("is_custom_field") and MEASURED.fullmatch(name)
    return fieldtype == "Currency" or name in COMPANY_AMOUNTS.get(exposed.doctype, ()) or bool(measured)


def _is_main_link(exposed: Exposed, field: Field) -> bool:
    """Only these become keys, so that one path leads from any row to its customer, item or company.

    Otherwise "revenue by customer" could also go by the order, and "by company" by the warehouse.
    """
    name, target = field["fieldname"], field["options"].lower().replace(" ", "_")
    if field.get("is_custom_field"):
        return True
    return name in (target, f"{target}_code", f"parent_{target}") and name not in exposed.side_links


def _places(field: Field, site: Site) -> int:
    """Frappe rounds the amounts of a document, but stores valuations and quantities with up to nine places."""
    rounded = field["fieldtype"] == "Currency" and not re.search("rate|stock_value", field["fieldname"])
    return int(field.get("precision") or site.currency_places) if rounded else 9


def _domain(field: Field) -> dict[str, Any]:
    fieldtype, kind = field["fieldtype"], TYPES[field["fieldtype"]]
    options = [option for option in (field.get("options") or "").splitlines() if option.strip()]
    # `is_opening` is a bookkeeper's flag. With choices, it would be suggested as a breakdown of every figure.
    if fieldtype == "Select" and options and field["fieldname"] != "is_opening":
        return {"kind": "enum", "options": [_option(value) for value in dict.fromkeys(options)]}
    if kind == "string":
        return {
            "kind": "text",
            "max_length": (field.get("length") or 140) if fieldtype in SHORT_TEXT else None,
        }
    if kind in ("decimal", "integer"):
        return {"kind": "number", "min": 0 if field.get("non_negative") else None}
    return {"kind": "boolean" if kind == "boolean" else "date"}


def _option(value: str) -> str | dict[str, str]:
    return {"value": value, "label": OPTION_LABELS[value]} if value in OPTION_LABELS else value


@dataclass(frozen=True)
class _Units:
    exposed: Exposed
    fields: Mapping[str, Field]
    parent_fields: Collection[str]
    site: Site

    def of(self, field: Field) -> str | dict[str, str] | None:
        name, options = field["fieldname"], field.get("options") or ""
        if name in COMPANY_AMOUNTS.get(self.exposed.doctype, ()) or (
            field["fieldtype"] == "Currency" and options == "Company:company:default_currency"
        ):
            return self._company_currency(name)
        if field["fieldtype"] == "Currency":
            if not options:
                # The desk shows it in the default currency, which is wrong for several standard fields.
                return self.site.default_currency if field.get("is_custom_field") else None
            return self._named_by(options)
        if name in LINE_QUANTITIES and "uom" in self.fields:
            return {"column": "uom"}
        if name in WEIGHTS and "weight_uom" in self.fields:
            return {"column": "weight_uom"}
        in_stock_unit = name in STOCK_QUANTITIES or name in self.exposed.levels
        return {"column": "stock_uom"} if in_stock_unit and "stock_uom" in self.fields else None

    def _company_currency(self, name: str) -> str | dict[str, str] | None:
        if self.site.company_currency:
            return self.site.company_currency
        if self.exposed.doctype == "Item":
            return None  # All companies share it.
        if self.site.currencies_readable:
            return {"column": f"{table_name('Company')}.default_currency"}
        # A company's name keeps totals apart, but Fidara does not know it for money: a quantity times a rate
        # would be totalled by the quantity's unit.
        return None if "rate" in name else self._named_by("company")

    def _named_by(self, name: str) -> dict[str, str] | None:
        if name in self.fields:
            return {"column": name}
        if self.exposed.parent and name in self.parent_fields:
            return {"column": f"{table_name(self.exposed.parent)}.{name}"}
        return None
