"""What a model might reply about the sample shop."""

TOTAL = {"name": "revenue", "fn": "sum", "args": [{"ref": "orders.total"}]}


def where(ref, op, *values):
    return {"ref": ref, "op": op, "args": [{"value": value} for value in values]}


def during(**period):
    return {"ref": "orders.ordered_on", "op": "in_period", "period": period}


def revenue(*conditions, reason="", **step):
    """A builder's reply that sums the orders' totals."""
    steps = [{"name": "s", "from": "orders", "where": list(conditions), "measures": [TOTAL], **step}]
    return {"outcome": "plan", "steps": steps, "reason": reason}


def short(select, *where, order=None, limit=None):
    """A reply in the short form. Each of `where` is a term, an op and a value, or the word "or"."""
    tests = [
        each if each == "or" else dict(zip(("term", "op", "value"), each, strict=True)) for each in where
    ]
    sorts = [dict(zip(("term", "direction"), order.split(), strict=True))] if order else []
    return {"query": {"select": select.split(), "where": tests, "order_by": sorts, "limit": limit}}
