"""A guess at which amount is revenue."""

import re
from collections.abc import Sequence

from fidara_core.catalogue.model import Table
from fidara_core.text import NUMERIC
from fidara_web.commands.draft.document import Draft
from fidara_web.commands.draft.forms import in_sql, may_be_cents
from fidara_web.commands.draft.probes import Read, one_row, spoken

# The tables and then the columns that revenue may be, the likeliest first. Those without tax lead.
SALES = ("sale", "sales order", "order", "sales invoice", "invoice", "booking", "payment", "charge")
TOTALS = (
    *("net total", "net amount", "subtotal", "sub total"),
    *("total", "total amount", "grand total", "total price", "amount", "amt", "revenue"),
)
DISCOUNT = re.compile(r"\b(discount|disc|coupon|rebate)\b")
TAX = re.compile(r"\b(tax|vat|gst)\b")


def whole_of(draft: Draft, table: Table) -> str | None:
    """The table that this one holds the lines of, as the app declares it or as guessed."""
    if table.part_of:
        return table.part_of.table
    column = draft.guessed("tables", table.name, "part_of")
    return next((key.table for key in table.foreign_keys if key.columns == (column,)), None)


def guess_revenue(draft: Draft, tables: Sequence[Read]) -> None:
    """The lines of a sale come before its total, since only they can be split by product."""
    by_name = {sample.table.name: sample.table for sample, _ in tables}
    found = []
    for sample, columns in tables:
        table = sample.table
        sale = by_name.get(whole_of(draft, table) or "", table)
        if one_row(table.name) in SALES:
            sale = table
        noun, is_line = one_row(sale.name), sale is not table
        if noun not in SALES or (is_line and not one_row(table.name).endswith(("line", "item", "detail"))):
            continue
        # A discount on the whole sale is in neither its lines nor its subtotal.
        is_discounted = _has(sale, DISCOUNT)
        for name, column in columns.items():
            words = spoken(column.label).removeprefix(f"{noun} ").removeprefix("line ")
            # A wrong guess at cents would be out by a factor of 100.
            is_unsure = column.name == name and may_be_cents(column, sample)
            if column.type in NUMERIC and words in TOTALS and not is_unsure:
                overstates = is_discounted and (is_line or words.startswith("sub"))
                rank = (SALES.index(noun), overstates, not is_line, TOTALS.index(words))
                found.append((rank, table.name, column.name, sale.name, words))
    if not found:
        draft.notes.append("No amount is plainly revenue. Define that metric yourself.")
        return
    (_, source, amount, sold, words), *others = sorted(found)
    evidence = "the amount that is named most like revenue"
    evidence += f"; it could also be {', '.join(f'{t}.{c}' for _, t, c, *_ in others)}" if others else ""
    metric = {"table": source, "sql": f"SUM({in_sql(amount)})", "synonyms": ["sales", "turnover", "income"]}
    if sold != source and (date := draft.guessed("tables", sold, "primary_date")):
        metric["date"] = f"{sold}.{date}"
    draft.guess(("metrics", "revenue"), metric, evidence)
    draft.guess(("key_metrics",), ["revenue"], 'what "best" and "top" rank by')
    if _has(by_name[source], TAX) and not words.startswith(("net", "sub")):
        draft.notes.append(f"Revenue is the sum of {source}.{amount}. If that includes tax, subtract it.")


def _has(table: Table, word: re.Pattern[str]) -> bool:
    return any(word.search(spoken(name)) for name in table.columns)
