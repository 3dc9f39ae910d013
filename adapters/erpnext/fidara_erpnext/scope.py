"""The rows and fields that the current user may read, by Frappe's own rules."""

from collections.abc import Iterator
from typing import Any

import frappe
from frappe.model import get_permitted_fields
from frappe.model.base_document import get_controller
from frappe.model.document import Document
from frappe.permissions import get_allowed_docs_for_doctype, get_role_permissions, get_user_permissions
from frappe.utils.caching import request_cache

from fidara_erpnext.guards import guarded_only_in_python
from fidara_erpnext.line_permissions import RestrictedLink, no_forbidden_line


def document_scope(doctype: str) -> dict[str, Any] | None:
    """The catalogue's scope keys for a doctype, or None if it is to be left out.

    The scope is the very SQL of the user's list view: `build_match_conditions` alone is empty for someone who
    has only shares. A list also admits rows that the user may pick in a link field but not read, and all rows
    where a User Permission names a doctype that no role grants. `_readable` takes those away, and
    `_opens_despite_lines` the documents that a User Permission closes by one of their lines.
    """
    if _decided_only_in_python(doctype) or (readable := _readable(doctype)) is None:
        return None
    try:
        listed = frappe.get_list(doctype, fields=["name"], order_by="", limit_page_length=0, run=0)
    except frappe.PermissionError:
        return None
    if not isinstance(listed, str):
        return None
    table = f"`tab{doctype}`"
    whole = " ".join(listed.split()) in (f"select {name} from {table}" for name in ("name", "`name`"))
    tests = readable if whole else [f"{table}.`name` in (\n{listed}\n)", *readable]
    tests = [*tests, *_opens_despite_lines(doctype)]
    if doctype == "Payment Ledger Entry":
        tests = [*tests, *_of_visible_parties(table)]
    if not tests:
        return {"record_scope": []}
    note = f"the {doctype} records that your permissions in ERPNext let you open"
    return {"row_filter": " and ".join(tests), "scope_note": note}


def line_scope(doctype: str, parent: str) -> dict[str, Any] | None:
    """Frappe gives a child table no condition. Its rows go with their parent, if the user may see the grid."""
    meta = frappe.get_meta(parent)
    levels = {0, *meta.get_permlevel_access("read")}
    grids = [
        grid.fieldname
        for grid in meta.get_table_fields()
        if grid.options == doctype and (grid.permlevel in levels or frappe.session.user == "Administrator")
    ]
    if not grids:
        return None
    return {
        "scope_via": "parent",
        # The conditions below hide no line of a readable document, unless one of its grids is closed to the user.
        "scope_whole": len(grids) == sum(grid.options == doctype for grid in meta.get_table_fields()),
        "record_scope": [
            {"column": "parenttype", "op": "eq", "value": parent},
            {"column": "parentfield", "op": "in", "value": grids},
        ],
    }


def readable_fields(doctype: str, parent: str | None) -> set[str]:
    return set(get_permitted_fields(doctype, parent, permission_type="read", ignore_virtual=True))


def _of_visible_parties(table: str) -> Iterator[str]:
    """The ledger's list ignores a User Permission on territory or group, but the ageing reports obey it."""
    for party in ("Customer", "Supplier"):
        scope = document_scope(party) if _readable(party) == [] else None
        if scope and "row_filter" in scope:
            visible = f"select name from `tab{party}` where {scope['row_filter']}"
            yield f"({table}.`party_type` <> '{party}' or {table}.`party` in ({visible}))"


def _decided_only_in_python(doctype: str) -> bool:
    """A controller's own `has_permission` is such a rule too. Administrator passes every hook."""
    if get_controller(doctype).has_permission is not Document.has_permission:
        return True
    return frappe.session.user != "Administrator" and guarded_only_in_python(doctype, _hooks_by_app())


@request_cache  # type: ignore[untyped-decorator]
def _hooks_by_app() -> list[dict[str, Any]]:
    return [frappe.get_hooks(app_name=app) for app in frappe.get_installed_apps()]


def _readable(doctype: str) -> list[str] | None:
    """Conditions for the right to read: none if a role gives it outright, and None if nothing gives it."""
    rights = get_role_permissions(doctype, frappe.session.user)
    if rights.get("read") and "read" not in rights.get("if_owner", {}):
        return []
    ways = _owned_or_shared(doctype)
    return [f"({' or '.join(ways)})"] if ways else None


def _owned_or_shared(doctype: str) -> list[str]:
    """The ways to read a document that hold whatever the user's other roles and User Permissions say."""
    user, table = frappe.session.user, f"`tab{doctype}`"
    as_owner = "read" in get_role_permissions(doctype, user).get("if_owner", {})
    ways = [f"{table}.`owner` = {_quoted(user)}"] if as_owner else []
    if shared := sorted(set(frappe.share.get_shared(doctype, user))):
        ways.append(f"{table}.`name` in ({', '.join(map(_quoted, shared))})")
    return ways


def _opens_despite_lines(doctype: str) -> list[str]:
    """No condition if no User Permission bears on the doctype's lines, else one."""
    permissions = get_user_permissions(frappe.session.user)
    links = [
        RestrictedLink(grid.options, grid.fieldname, link.fieldname, allowed)
        for grid in frappe.get_meta(doctype).get_table_fields()
        if not (lines := frappe.get_meta(grid.options)).is_virtual
        for link in lines.get_link_fields()
        if not link.ignore_user_permissions and not link.is_virtual
        if (allowed := get_allowed_docs_for_doctype(permissions.get(link.options, []), doctype))
    ]
    if not links:
        return []
    strict = bool(frappe.get_system_settings("apply_strict_user_permissions"))
    ways = [no_forbidden_line(doctype, links, _quoted, strict=strict), *_owned_or_shared(doctype)]
    return [f"({' or '.join(ways)})"]


def _quoted(text: str) -> str:
    return str(frappe.db.escape(text, percent=False))
