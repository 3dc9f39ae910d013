"""The binder: from a plan's names to a tree of typed relations, refusing whatever has no one right meaning.

Read it in this order. Each stage imports only those before it.

1. `model`: what a bound expression is (`Value`), whose rows it belongs to (`Grain`), and what a plan's steps share.
2. `sources`: tables, with their business defaults and their parents, and earlier steps.
3. `derive`: calls, predicates and windows.
4. `rows`: FROM and WHERE, which join and filter the sources.
5. `groups`: GROUP BY, with measures, fan-out, metrics, snapshots and earlier periods.
6. `steps`: columns, set operations, ORDER BY and LIMIT. `steps.bind_step` is the entry point.

A step that reads an earlier step needs all six stages for it. That recursion is passed in, through
`sources/earlier_steps.py`.

A step is bound afresh for each use, so two uses never share a column. Relations are built only after the
whole plan is bound, since a later step can still lift a default or ask for an earlier period.

The main files' docstrings show a step (Before) and its bound tree (After), which a test checks. Indented lines are a
select's inputs. `stored id` is the column `id` read without conversion, so that its index can be used.
"""
