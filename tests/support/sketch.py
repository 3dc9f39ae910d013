"""Draws a tree of relations as a short outline, for the examples that open the compiler's files."""

from string import Formatter, ascii_lowercase
from textwrap import indent

from fidara_core.emit.scope import ScopedTable
from fidara_core.engines.patterns import as_glob
from fidara_core.ir.expressions import Call, Const, Pattern
from fidara_core.ir.relations import Scan, Union


class Template(Formatter):
    """Fills an operation's template, and ignores how it asks for each argument to be typed."""

    def format_field(self, value, spec):
        return spec.join(value) if isinstance(value, list) else str(value)


def sketch(root, *, lettered=False):
    """What each select reads from is indented below it. A field is shown as its expression, or as a letter."""
    names, letters = {}, iter(ascii_lowercase)

    def said(expr):
        if isinstance(expr, Const):
            return (
                "NULL" if expr.value is None else repr(str(expr.value) if expr.type.temporal else expr.value)
            )
        if isinstance(expr, Pattern):
            return repr(as_glob(expr.parts))
        if not isinstance(expr, Call):
            return names[expr]
        args = [said(arg) for arg in expr.args]
        template = expr.sql.standard or f"{expr.sql.name.upper()}({{all:, }})"
        over = f" OVER ({clauses(window(expr.over))})" if expr.over else ""
        text = Template().format(template, *args, all=args, over=over, **expr.options)
        if expr.sql.predicate and "IS NULL" in template and len(args) == 2:
            return f"unreadable({args[1]})"
        return text[1:-1] if expr.sql.predicate and text.startswith("(") else text

    def window(over):
        return {"PARTITION BY": ", ".join(map(said, over.partition)), "ORDER BY": sorts(over.order)}

    def sorts(order):
        return ", ".join(said(sort.by) + " DESC" * sort.desc for sort in order)

    def clauses(texts):
        return " ".join(f"{word} {text}" for word, text in texts.items() if text)

    def defined(part):
        texts = {field: said(expr) for field, expr in part.defines.items()}
        for field, expr in part.defines.items():
            names[field] = (
                next(letters) if lettered and isinstance(expr, Call) and part is not root else texts[field]
            )
        return [
            text if text == names[field] else f"{text} AS {names[field]}" for field, text in texts.items()
        ]

    def outline(part):
        if isinstance(part, Scan | ScopedTable):
            names.update({field: "stored " * of.stored + of.column.name for field, of in part.reads.items()})
            columns = ", ".join([*map(said, part.reads), *defined(part)])
            if isinstance(part, Scan):
                return f"{part.table}({columns})"
            return f"{part.table.name}({columns}) WHERE {part.row_filter}"
        if isinstance(part, Union):
            below = [indent(outline(branch.relation), "  ") for branch in part.branches]
            for field, *values in zip(part.fields, *(branch.values for branch in part.branches), strict=True):
                names[field] = said(next(value for value in values if not isinstance(value, Const)))
            return "\n".join(["UNION ALL", *below])
        below = [indent(outline(each), "  ") for each in part.inputs]
        joins = [f"{join.kind.upper()} ON {' AND '.join(map(said, join.on))}" for join in part.joins]
        head = clauses(
            {
                "SELECT": " ".join([", ".join(defined(part)) or "*", *joins]),
                "WHERE": " AND ".join(map(said, part.where)),
                "GROUP BY": ", ".join(map(said, part.group or ())),
                "ORDER BY": sorts(part.order),
                "LIMIT": part.limit,
            }
        )
        return "\n".join([head + " (fenced)" * part.fenced + " (fetched)" * part.fetched, *below])

    return outline(root)
