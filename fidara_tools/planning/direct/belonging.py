"""Whose rows they are: the user's own, or those of a team."""

from fidara_core.ir import Arg, Condition
from fidara_tools.planning.direct.draft import Draft
from fidara_tools.planning.direct.meanings import Field
from fidara_tools.planning.direct.phrases import tables_named
from fidara_tools.planning.direct.routes import Link
from fidara_tools.planning.direct.syntax import Team, Unreadable


def mine(draft: Draft, anchor: Field) -> list[Condition]:
    """The owner is the user. "My reps" are the user's team."""
    if owner := draft.meanings.owned(anchor):
        return [Condition(ref=draft.ref(owner), op="eq", args=[Arg(user="id")])]
    if not _are_owners(draft, anchor):
        raise Unreadable
    return team(draft, anchor, Team())


def _are_owners(draft: Draft, record: Field) -> bool:
    """Whether these records are the app's users, so that the user's id is one of their keys."""
    role = draft.meanings.lexicon.owner
    return role is not None and record.table in tables_named(role)


def team(draft: Draft, anchor: Field, each: Team) -> list[Condition]:
    """People are in the team of the one they report to. Their rows count for everyone above them."""
    meanings, people = draft.meanings, anchor
    if each.leader:
        table = each.leader.terms[0].table
        route = meanings.routes.up(anchor.table, table)
        if route is None:
            raise Unreadable
        people = anchor.onward(route)
    elif owner := meanings.owned(anchor):
        keys = [key for key in meanings.table(owner).foreign_keys if key.columns == owner.columns]
        people = owner.onward(tuple(Link(owner.table, key) for key in keys))
    upward = [key for key in meanings.table(people).foreign_keys if key.table == people.table]
    if len(upward) != 1 or not (each.leader or _are_owners(draft, people)):
        raise Unreadable
    ref = draft.ref(people.at(*upward[0].columns))
    if each.leader:
        return [
            Condition(
                ref=ref, op="named", args=[Arg(value=each.leader.terms[0].value)], below=people != anchor
            )
        ]
    return [Condition(ref=ref, op="eq", args=[Arg(user="id")], below=people != anchor or bool(draft.group))]
