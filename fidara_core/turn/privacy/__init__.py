"""Keeps one user's row values out of the questions and plans that other users can see.

Three things outlive a turn and can be seen by others: the question (failure lists, share titles), a cached plan
and a shared recipe. A model that was shown rows may have copied a value from them into any of the three.

1. `taint`: whenever rows reach a model, the words that may have come from them join the turn's `Taint`. Taints
   are immutable and combine only by union, so no step can lose one, whatever the order of the steps.
2. `question`: a `Question` carries that taint. Its `public` wording falls back to what the user typed.
3. `sharing`: the only code that lets a plan outlive its turn. A tainted plan is never cached, and a recipe says
   which of its values came from rows.
4. `row_values`: someone else may run such a recipe only if their own rows hold each of those values.

Stored rows are a separate matter: `turn/history.py` withholds them once their owner's access has changed.
"""
