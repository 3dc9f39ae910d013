"""The catalogue's `access_version`, which changes when a record that the user's queries could read is taken from them.

A row filter reads the same after a customer has moved to another territory. A digest of the visible records would
also change with each new one. So each query notes the records that it could read, and each catalogue looks for one
of them that exists and is now hidden.
"""

import base64
import json
import secrets
import zlib
from collections.abc import Iterable
from typing import Any

import frappe
from frappe.model.db_query import DatabaseQuery

from fidara_erpnext.catalogue import offered_doctypes
from fidara_erpnext.scope import document_scope
from fidara_erpnext.settings import read_settings

NAMES_PER_QUERY = 1000
RowFilters = dict[str, str]


def access_version(tables: Iterable[dict[str, Any]]) -> str:
    filters = {
        each["name"].removeprefix("tab"): each["row_filter"] for each in tables if "row_filter" in each
    }
    version, digests = _noted()
    return _review({doctype: filters[doctype] for doctype in digests if doctype in filters}, version, digests)


def note(sql: str) -> None:
    named = (name for name, each in offered_doctypes().items() if not each.parent and f"`tab{name}`" in sql)
    scopes = {doctype: document_scope(doctype) or {} for doctype in named}
    filters = {doctype: scope["row_filter"] for doctype, scope in scopes.items() if "row_filter" in scope}
    if filters:
        frappe.db.rollback()  # This request's snapshot is older than the query's.
        _review(filters, *_noted())


def _noted() -> tuple[str | None, dict[str, str]]:
    row = frappe.db.get_value("Fidara Access", frappe.session.user, ["access_version", "digests"])
    return (row[0], json.loads(row[1])) if row else (None, {})


def _review(filters: RowFilters, version: str | None, digests: dict[str, str]) -> str:
    """Brings the notes on these doctypes up to date, and commits."""
    frappe.db.set_execution_timeout(read_settings(frappe.conf).query_seconds)
    changed = [name for name, row_filter in filters.items() if _digest(name, row_filter) != digests.get(name)]
    if version and not changed:
        return version
    version, digests, records = _locked_notes()
    for doctype in changed:
        row_filter = filters[doctype]
        names = set(map(str, frappe.db.sql(f"select name {_watched(doctype, row_filter)}", pluck=True)))
        if doctype in records and _any_hidden(doctype, row_filter, _unpack(records[doctype]) - names):
            # All that Fidara has stored is withheld from here on, so none of it needs watching.
            version, digests, records = secrets.token_hex(), {}, {}
            break
        digests[doctype], records[doctype] = _digest(doctype, row_filter), _pack(names)
    frappe.db.sql(
        "update `tabFidara Access` set access_version = %s, digests = %s, records = %s where name = %s",
        (version, json.dumps(digests), json.dumps(records), frappe.session.user),
    )
    frappe.db.commit()
    return version


def _locked_notes() -> tuple[str, dict[str, str], dict[str, str]]:
    """Starts a transaction with the lock, so that a user's parallel requests each see all that came before."""
    frappe.db.rollback()
    frappe.db.sql(
        """insert into `tabFidara Access` (name, access_version, digests, records, modified)
        values (%s, %s, '{}', '{}', %s) on duplicate key update modified = values(modified)""",
        (frappe.session.user, secrets.token_hex(), frappe.utils.now()),
    )
    fields = ["access_version", "digests", "records"]
    version, digests, records = frappe.db.get_value("Fidara Access", frappe.session.user, fields)
    return version, json.loads(digests), json.loads(records)


def _watched(doctype: str, row_filter: str) -> str:
    """Submitted documents make up the large tables. They keep their owner, and all links but a few such as Project."""
    meta = frappe.get_meta(doctype)
    metas = [meta, *(frappe.get_meta(grid.options) for grid in meta.get_table_fields())]
    links = [link for each in metas for link in each.get_link_fields()]
    settled = (
        meta.is_submittable
        and not any(link.allow_on_submit and link.fieldname in row_filter for link in links)
        and not DatabaseQuery(doctype).get_permission_query_conditions()
    )
    return f"from `tab{doctype}` where {'docstatus = 0 and ' if settled else ''}(\n{row_filter}\n)"


def _digest(doctype: str, row_filter: str) -> str:
    mixed = "bit_xor(cast(conv(left(md5(name), 16), 16, 10) as unsigned))"
    [[digest]] = frappe.db.sql(f"select concat(count(*), ':', {mixed}) {_watched(doctype, row_filter)}")
    return str(digest)


def _any_hidden(doctype: str, row_filter: str, names: set[str]) -> bool:
    """A record that was deleted or renamed has gone for everyone, which is no loss of access."""
    hidden = f"select 1 from `tab{doctype}` where (\n{row_filter}\n) is not true"
    quoted = [frappe.db.escape(name, percent=False) for name in names]
    batches = frappe.utils.create_batch(quoted, NAMES_PER_QUERY)
    return any(frappe.db.sql(f"{hidden} and name in ({', '.join(batch)}) limit 1") for batch in batches)


def _pack(names: Iterable[str]) -> str:
    return base64.b64encode(zlib.compress(json.dumps(sorted(names)).encode())).decode()


def _unpack(packed: str) -> set[str]:
    return set(json.loads(zlib.decompress(base64.b64decode(packed))))
