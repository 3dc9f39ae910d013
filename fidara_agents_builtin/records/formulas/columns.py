"""Operations on columns: a computed one, a new name, a format."""

import re
from collections.abc import Container
from dataclasses import replace

from babel.numbers import get_currency_symbol

from fidara_agents_builtin.records.formulas.editor import DECIMALS, PERCENT, Editor
from fidara_agents_builtin.records.formulas.expression import OVER_ROWS, Term, parse_expression
from fidara_agents_builtin.records.formulas.markup import child, escaped, unescaped
from fidara_agents_builtin.records.formulas.operation import Operation, check_said
from fidara_agents_builtin.records.formulas.references import Corner, Reference, address, bounds
from fidara_agents_builtin.records.formulas.totals import stored_as_values, write_totals
from fidara_agents_builtin.records.sheets.wording import counted, say
from fidara_core import Invalid, PlanError

# What a formula needs for its form, as in 1 + 20%, whatever the user typed.
PLAIN_NUMBERS = " 0 1 100"
MOST_PLACES = 10
# These pass over text in the cells that they are given.
_SKIP_TEXT = (*OVER_ROWS, "SUM", "MIN", "MAX", "AVERAGE")


def add_column(editor: Editor, operation: Operation, said: str, left_empty: Container[int] = ()) -> str:
    """A column of that name that is already there has its empty cells filled."""
    name, xml, rows = _checked_name(editor, operation, said), editor.xml, editor.rows
    term = parse_expression(operation.formula)
    check_said(_figures(term), said + PLAIN_NUMBERS)
    used = {text: editor.column(text) for text in term.named("column")}
    if name.casefold() in {column.name.casefold() for column in used.values()}:
        raise PlanError(
            f"The column {name!r} cannot be worked out from itself. Give the new one another name."
        )
    note = stored_as_values(editor, list(used.values()))
    is_new = editor.table.find(name) is None
    place = editor.new_column(name) if is_new else editor.column(name).place
    if not (empty := [row for row in rows if xml.is_blank(row, place)]):
        raise Invalid(say("column_is_full", editor.locale, column=name))
    divides = "/" in term.named("operator")
    totals = editor.table.layout.totals
    if totals and totals[0] < rows[-1] and set(OVER_ROWS) & set(term.named("call")):
        raise Invalid(say("has_subtotals", editor.locale))

    # Arithmetic on a dash or a remark gives #VALUE!, which would spoil the column's total too.
    needed = [used[text] for text in dict.fromkeys(_calculated_with(term)) if used[text].type != "string"]
    with_text = {
        each.place: found
        for each in needed
        if (found := [row for row in empty if xml.holds_text(row, each.place)])
    }

    def formula(row: int) -> str:
        def reference(text: str, over: str) -> str:
            top = Corner(rows[0], used[text].place, fixed_row=True)
            end = replace(top, row=rows[-1]) if over == "TOTAL" else Corner(row, used[text].place)
            return str(Reference(None, (top, end) if over else (end,)))

        printed = term.printed(reference)
        if term.text == "IFERROR":
            return printed
        if divides:
            return f'IFERROR({printed},"")'
        tests = ",".join(f"ISTEXT({address(row, each)})" for each in with_text)
        return f'IF({f"OR({tests})" if len(with_text) > 1 else tests},"",{printed})' if tests else printed

    first = next(iter(used.values()))
    inherits = first.is_number and not divides and term.kind != "text"
    look = _number_format(operation) or (DECIMALS if divides else None)
    for row in (row for row in empty if row not in left_empty):
        xml.write_formula(row, place, formula(row))
        style = xml.style(row, first.place if inherits and is_new else place)
        xml.set_style(row, place, xml.styles.changed(style, number_format=look) if look else style)
    is_amount = first.is_number and not term.named("text") and term.text not in ("MIN", "MAX", "AVERAGE")
    if totals and totals[0] > rows[-1] and is_amount and not xml.is_blank(totals[-1], first.place):
        write_totals(xml, totals[-1], [place], rows[0], rows[-1])
    if term.text != "IFERROR" and (lacking := {row for found in with_text.values() for row in found}):
        note += " " + counted("formulas_lack_numbers", len(lacking), editor.locale)
    shown = f"{address(empty[0], place)} ={formula(empty[0])}"
    return say("added_column", editor.locale, column=name, formula=shown) + note


def rename(editor: Editor, operation: Operation, said: str) -> str:
    column, name = editor.column(operation.column), _checked_name(editor, operation, said)
    if (header := editor.table.layout.header) is None:
        raise Invalid(say("no_header", editor.locale))
    if editor.table.find(name) not in (None, editor.table.find(column.name)):
        raise PlanError(f"There is already a column {name!r}.")
    # A merged header shows the text of its first cell.
    merged = (
        top
        for top, left, bottom, _ in editor.xml.merged()
        if top <= header <= bottom and left == column.place
    )
    editor.xml.write(next(merged, header), column.place, name)
    if (table := editor.excel_table()) is not None:
        for place, entry in enumerate(child(table, "tableColumns"), bounds(table.get("ref", "A1"))[1]):
            if place == column.place:
                _rename_in_formulas(
                    editor, table.get("displayName", ""), unescaped(entry.get("name", "")), name
                )
                entry.set("name", escaped(name))
    return say("renamed", editor.locale, old=column.name, new=name)


def set_format(editor: Editor, operation: Operation, said: str) -> str:
    """With no column, it is the header's."""
    look, layout, xml = _number_format(operation), editor.table.layout, editor.xml
    columns = [editor.column(name) for name in operation.columns or filter(None, [operation.column])]
    if not (look and columns) and operation.bold is None:
        raise PlanError("`format` needs `columns` with a `look`, or `bold`.")
    rows = [*layout.rows, *layout.totals] if columns else [] if layout.header is None else [layout.header]
    note = stored_as_values(editor, columns) if look else ""
    for column in columns or [each for each in editor.table.columns if each.place in editor.span]:
        for row in rows:
            style = xml.styles.changed(xml.style(row, column.place), number_format=look, bold=operation.bold)
            xml.set_style(row, column.place, style)
    names = ", ".join(f"“{column.name}”" for column in columns) or say("the_header", editor.locale)
    return say("formatted", editor.locale, columns=names) + note


def _checked_name(editor: Editor, operation: Operation, said: str) -> str:
    if not (name := " ".join(operation.name.split())):
        raise PlanError(f"`{operation.op}` needs a `name`.")
    check_said([name], said)
    return name


def _calculated_with(term: Term) -> list[str]:
    """The columns whose cells a formula needs to be numbers."""
    if term.kind == "column":
        return [term.text]
    skips_text = term.text == "&" or (term.kind == "call" and term.text in _SKIP_TEXT)
    inner = (each for each in term.terms if not (skips_text and each.kind == "column"))
    return [name for each in inner for name in _calculated_with(each)]


def _figures(term: Term) -> list[str]:
    """The texts and numbers in a formula, but for how many places to round to."""
    terms = term.terms
    if term.kind == "call" and term.text == "ROUND" and terms[1].text in map(str, range(MOST_PLACES)):
        terms = terms[:1] if terms[1].kind == "number" else terms
    own = [term.text] if term.kind in ("number", "text") else []
    return own + [text for each in terms for text in _figures(each)]


def _number_format(operation: Operation) -> str | None:
    places = operation.decimals
    fraction = ".00" if places is None else "." * bool(places) + "0" * places
    match operation.look or (None if places is None else "number"):
        case "integer":
            return "#,##0"
        case "number":
            return f"#,##0{fraction}"
        case "percent":
            return PERCENT if places is None else f"0{fraction}%"
        case "currency":
            sign = get_currency_symbol(operation.currency, "en") if operation.currency else ""
            return f'"{sign}"' * bool(sign) + f"#,##0{fraction}"
        case "date":
            return "yyyy-mm-dd"
    return None


def _rename_in_formulas(editor: Editor, table: str, old: str, new: str) -> None:
    """Formulas name the columns of an Excel table, as in Sales[[#This Row],[Cost]]."""

    def bracketed(name: str) -> str:
        return "[{}]".format(re.sub(r"['#\[\]]", r"'\g<0>", name))

    def renamed(found: re.Match[str]) -> str:
        text = re.sub("_x000a_", "\n", found[0], flags=re.IGNORECASE)
        changed = re.sub(re.escape(bracketed(old)), lambda _: bracketed(new), text, flags=re.IGNORECASE)
        return found[0] if changed == text else changed

    mention = re.compile(rf"(?<![\w.]){re.escape(table)}\[(?:'.|[^\[\]]|\[(?:'.|[^\]])*\])*\]", re.IGNORECASE)
    holders = [
        formula for sheet in editor.package.sheets_with_formulas() for _, _, formula in sheet.formulas()
    ]
    for part in (part for name in editor.package.sheet_paths for part in editor.package.excel_tables(name)):
        holders += part.iter("{*}calculatedColumnFormula", "{*}totalsRowFormula")
    for holder in [*holders, *editor.package.defined_names()]:
        holder.text = mention.sub(renamed, holder.text or "")
