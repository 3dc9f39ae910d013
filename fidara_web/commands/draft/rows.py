"""Guesses at which rows count, and at the words for some of them: business defaults and named filters."""

import re
from collections.abc import Mapping
from typing import Any

from fidara_core.catalogue.model import Column
from fidara_core.text import listed, many
from fidara_web.commands.draft.document import Draft
from fidara_web.commands.draft.forms import in_sql, is_money
from fidara_web.commands.draft.probes import STATUS, Sample, spoken

# A status is quoted only if it is one of these words, so no row's own text is copied.
CANCELLED = ("cancelled", "canceled", "cancel", "void", "voided", "deleted")
# A row with an amount and such a status moved no money. Elsewhere, as with a failed job, it counts.
NO_MONEY_MOVED = ("draft", "failed", "declined", "rejected", "abandoned")
# Whether these count differs from one business to the next.
DOUBTFUL = ("refunded", "returned", "pending", "quote", "expired", "paused")
TEST = re.compile(r"is test|test (mode|flag)")
REMOVED = re.compile(r"(is |date )?(deleted|removed|discarded|cancell?ed|voided|void)( at| on| date| flag)?")
ACTIVE = re.compile(r"(is )?(active|enabled)( flag| bool| yn)?")
# A date that is empty until something happens, and the word for the rows that still wait.
WAITING = {
    r"paid": "unpaid",
    r"ship(ped)?": "unshipped",
    r"return(ed)?": "unreturned",
    r"deliver(ed|y)": "undelivered",
    r"closed|resolved|completed": "open",
}


def guess_defaults(draft: Draft, sample: Sample) -> None:
    table, has_default = sample.table, {default.rule.column for default in sample.table.defaults}
    has_default |= {twin for default in table.defaults for twin in default.same_fact_as}
    markers = {c.name: found[2] for c in sample.columns() if (found := REMOVED.fullmatch(spoken(c.name)))}

    rows = many(draft.guessed("tables", table.name, "label") or table.label, "en")
    has_money = any(is_money(column.name) for column in sample.columns())
    uncounted = CANCELLED + NO_MONEY_MOVED if has_money else CANCELLED

    def leave_out(column: str, rule: Mapping[str, Any], word: str, evidence: str) -> None:
        if column not in has_default:
            default = {"column": column, **rule, "note": f"{word} {rows} excluded"}
            draft.guess(("tables", table.name, "semantic_filters"), [default], evidence)

    for name, counts in sample.states.items():
        domain = table.columns[name].values
        known = dict.fromkeys([*counts, *(option.value for option in (domain.options if domain else ()))])
        if gone := [value for value in known if str(value).lower() in uncounted]:
            twins = [marker for marker, word in markers.items() if word[:4] in str(gone).lower()]
            rule = {"op": "not_in", "value": gone} | ({"same_fact_as": twins} if twins else {})
            share = f"{sum(counts.get(value, 0) for value in gone):,} of {sum(counts.values()):,} rows"
            words = listed(sorted({str(value).lower() for value in gone}), "en")
            leave_out(name, rule, words, f"{share} have such a {spoken(name)}")
            has_default.update(twins)
        doubtful = sorted({str(value).lower() for value in known}.intersection(DOUBTFUL))
        if doubtful and has_money:
            draft.notes.append(f"Totals count {listed(doubtful, 'en')} {rows}. Should they?")
    for column in sample.columns():
        name, words = column.name, spoken(column.name)
        if TEST.fullmatch(words) and (yes := _yes_of(column, sample.filled(name))) is not None:
            leave_out(name, {"op": "neq", "value": yes}, "test", f"{name} is named like a mark of test rows")
        if STATUS.search(words) and column.type == "integer" and not column.values:
            draft.notes.append(f"{table.name}.{name} holds codes. Give their `values` in your catalogue.")
    for name, word in markers.items():
        column, values = table.columns[name], sample.filled(name)
        evidence = f"{name} is named like a mark of {word} rows, and is {sample.share_filled(name)}"
        if (yes := _yes_of(column, values)) is not None:
            leave_out(name, {"op": "neq", "value": yes}, word, evidence)
        elif column.type != "string" and 0 not in values:
            leave_out(name, {"op": "is_null"}, word, evidence)
        else:
            draft.notes.append(f"{table.name}.{name} may mark {word} rows. Which value do the others have?")


def _yes_of(column: Column, values: list[Any]) -> bool | int | str | None:
    """How a column that holds only yes and no spells yes."""
    if column.type == "boolean":
        return True
    pairs = ((1, 0), ("1", "0"), ("Y", "N"), ("y", "n"), ("t", "f"), ("true", "false"), ("yes", "no"))
    return next((yes for yes, no in pairs if values and set(values) <= {yes, no}), None)


def guess_filters(draft: Draft, sample: Sample, columns: Mapping[str, Column]) -> None:
    """`columns` are those that the table has once its stored forms are read."""
    table, waits = sample.table, {}

    def name_rows(word: str, sql: str, evidence: str) -> None:
        name = f"{word}_rows" if word in map(str.lower, table.columns) else word
        draft.guess(
            ("tables", table.name, "filters", name), {"sql": sql, "label": word.capitalize()}, evidence
        )

    for own in sample.columns():
        words, column = spoken(own.name), columns[own.name]
        if ACTIVE.fullmatch(words) and (yes := _yes_of(own, sample.filled(own.name))) is not None:
            test = f"'{yes}'" if isinstance(yes, str) else str(yes).upper()
            evidence = f"{own.name} holds a yes or a no"
            if own.type != "boolean":
                name_rows("active", f"{in_sql(own.name)} = {test}", evidence)
            name_rows("inactive", f"{in_sql(own.name)} <> {test}", evidence)
        # The date of the row's own event, such as a payment's, is never waited for.
        dated_by = draft.guessed("tables", table.name, "primary_date")
        may_wait = column.type in ("date", "datetime") and dated_by != column.name
        for event, word in WAITING.items() if may_wait else ():
            if re.fullmatch(f"(date )?({event})( at| on| date)?", spoken(column.label)):
                waits[word] = f"{in_sql(column.name)} IS NULL"
                name_rows(word, waits[word], f"{own.name} is {sample.share_filled(own.name)}")
    owed = [c.name for c in columns.values() if spoken(c.label) in ("balance", "balance due", "amount due")]
    dues = [c.name for c in columns.values() if "due" in spoken(c.name).split() and c.type.startswith("date")]
    pending = f"{in_sql(owed[0])} > 0" if owed else next(iter(waits.values()), None)
    if pending and len(dues) == 1:
        sql = f"{in_sql(dues[0])} < CURRENT_DATE AND {pending}"
        name_rows("overdue", sql, "it has a due date, and a column that tells whether it is settled")
