"""A document: a new record and its lines, such as an order, held as one proposal.

Row 0 is the parent. The lines lack their link to it until it has been saved, so the app cannot dry-run them.
"""

from collections.abc import Iterator, Sequence

from fidara_core.api.proposal import Form, LineForm, Value
from fidara_core.api.rejections import Invalid
from fidara_core.catalogue.model import Catalogue
from fidara_core.store.held_row import UNSENT, HeldRow, digest_of
from fidara_core.writes.forms import as_key, link_of, say

MOST_LINES = 200


def line_form(parent: Form, lines: Form, catalogue: Catalogue, locale: str) -> LineForm:
    """The action that adds lines, with the field that links them to the parent. Raises `Invalid` if none does."""
    table = catalogue.tables[lines.table]
    keys = (link_of(table, field.name) for field in lines.fields if field.table == parent.table)
    links = [key for key in keys if key and key.references == (parent.target_key,)]
    links = [key for key in links if key == table.part_of] or links
    if (parent.verb, lines.verb, len(links)) != ("create", "create", 1):
        raise Invalid(say("not_lines", locale, lines=lines.label, parent=parent.label))
    return LineForm(**dict(lines), link=links[0].columns[0])


def unlinked(lines: LineForm) -> Form:
    """The form of a line whose parent has no key yet."""
    return lines.model_copy(update={"fields": [field for field in lines.fields if field.name != lines.link]})


def form_for(form: Form, lines: LineForm | None, row: HeldRow) -> Form:
    if not (lines and row.line):
        return form
    return unlinked(lines) if row.untried else lines


def by_form(
    form: Form, lines: LineForm | None, rows: Sequence[HeldRow]
) -> Iterator[tuple[Form, list[HeldRow]]]:
    """The rows in groups that have the same form."""
    for kind in sorted({(row.line, row.untried) for row in rows}):
        group = [row for row in rows if (row.line, row.untried) == kind]
        yield form_for(form, lines, group[0]), group


def parent_key(form: Form, parent: HeldRow) -> Value:
    """The parent's key, once its record is known to exist. A disputed one exists if other values were read."""
    if parent.state == "written" or (parent.state == "disputed" and parent.now):
        return parent.set.get(str(form.target_key), parent.record_id)
    return None


def link(form: Form, lines: LineForm, parent: HeldRow, rows: Sequence[HeldRow]) -> list[HeldRow]:
    """Give the parent's key, if it has one, to the lines that lack it, and return those."""
    field = lines.field(lines.link)
    key = as_key(field.type, parent_key(form, parent)) if field else None
    waiting = [row for row in rows if row.untried and key is not None]
    for row in waiting:
        row.set, row.untried = {lines.link: key} | row.set, False
    return waiting


def include_lines(rows: Sequence[HeldRow]) -> None:
    """Make an unsent parent's digest stand for the whole document.

    Two orders for one customer often differ only in their lines, and are then no repeat of each other.
    """
    parent, *lines = rows
    if parent.state in UNSENT:
        parent.digest = digest_of(
            parent.digest, sorted(row.digest for row in lines if row.state != "skipped")
        )


def can_be_sent(form: Form, rows: Sequence[HeldRow]) -> bool:
    """A document starts only when all of it is in order, and goes on only once its parent is saved."""
    parent, *lines = rows
    if parent.state == "ready":
        return all(row.state in ("ready", "skipped") for row in lines)
    return parent_key(form, parent) is not None
