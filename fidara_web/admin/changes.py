"""Saving and deleting a definition. Whatever a change would take or break is told first, with a 409."""

from collections.abc import Iterator, Mapping

from fidara_core.api.rejections import Conflict, Invalid, NotFound
from fidara_core.catalogue import Catalogue, Column, Filter, Metric, Table
from fidara_core.text import fold, listed
from fidara_web.admin.dependents import KEPT_BY_TOOLS, Working, built_on, in_words, working
from fidara_web.admin.drafts import Change, Key, subject_of, supposing
from fidara_web.admin.schemas import Intent
from fidara_web.admin.words import say
from fidara_web.queries import curated
from fidara_web.routing import Call

# Every request reads all of a tenant's metrics, filters and wording.
MOST_OF_A_KIND = 2000
Worded = Table | Column | Metric | Filter


async def save(call: Call, change: Change, intent: Intent) -> None:
    store, admin, (kind, _) = call.fidara.store, call.session.user, change.key
    stored = await curated.of_kind(store, admin, kind)
    if stored.get(change.key[1]) == change.definition:
        return
    if kind != "verified" and len(stored.keys() - {change.key[1]}) >= MOST_OF_A_KIND:
        raise Invalid(say("too_many", admin.locale, limit=MOST_OF_A_KIND))
    if not intent.confirm and (
        warnings := await _warnings(call, change, change.key[1] in stored, intent.new)
    ):
        raise Conflict(" ".join(warnings))
    await curated.replace(store, admin, *change.key, change.definition)


async def delete(call: Call, key: Key, *, confirm: bool) -> None:
    """What cannot work without it goes too, or it would come back on a new definition of that name."""
    fidara, session, locale = call.fidara, call.session, call.session.user.locale
    if key[1] not in await curated.of_kind(fidara.store, session.user, key[0]):
        raise NotFound(say("not_found", locale))
    doomed: Working = {}
    if key[0] != "verified":
        before = await working(fidara, session)
        after = await working(fidara, await supposing(session, Change(key, None)))
        dependents, own = await built_on(fidara, session, key, before), await session.definitions()
        broken = {each: name for each, name in dependents.items() if each not in after}
        doomed = {k: name for k, name in broken.items() if k in own or k[0] in ("verified", *KEPT_BY_TOOLS)}
        warnings = [
            *([say("uncovers", locale)] if key in after and dependents else []),
            *_told("changes", {k: name for k, name in dependents.items() if k in after}, locale),
            *_told("breaks", {k: name for k, name in broken.items() if k not in doomed}, locale),
            *_told("also_deletes", doomed, locale),
        ]
        if warnings and not confirm:
            raise Conflict(" ".join(warnings))
    for kind, name in (*doomed, key):
        if kind in KEPT_BY_TOOLS:
            await fidara.call_tool(session, f"delete_{kind.removesuffix('s')}", {"name": name})
        else:
            await curated.replace(fidara.store, session.user, kind, name, None)


async def _warnings(call: Call, change: Change, is_stored: bool, is_new: bool) -> list[str]:
    """An admin who edits their own definition means what is built on it to follow, and is not stopped for that."""
    fidara, session, key, locale = call.fidara, call.session, change.key, call.session.user.locale
    changed = await supposing(session, change)
    warnings = list(
        _words_taken(key, (await session.data()).catalogue, (await changed.data()).catalogue, locale)
    )
    if key[0] == "wording":
        return warnings
    before, replaced = await working(fidara, session), []
    if is_stored and key not in before:
        replaced = [say("replaces_unseen", locale)]
    elif key in before and (is_new or not is_stored):
        replaced = _told("replaces_own" if is_stored else "replaces_operators", {key: before[key]}, locale)
    if key[0] == "verified":
        return replaced
    after = await working(fidara, changed)
    dependents = await built_on(fidara, session, key, before) if replaced else {}
    return [
        *replaced,
        *_told("changes", {k: name for k, name in dependents.items() if k in after}, locale),
        *_told("breaks", {k: name for k, name in before.items() if k not in after}, locale),
        *_told("revives", {k: name for k, name in after.items() if k not in before and k != key}, locale),
        *warnings,
    ]


def _told(message: str, things: Working, locale: str) -> list[str]:
    named = in_words(things.items(), locale)
    return [say(message, locale, what=listed(named, locale, most=len(named)))] if named else []


def _words_taken(key: Key, before: Catalogue, after: Catalogue, locale: str) -> Iterator[str]:
    """A word that comes to mean two things makes questions that had an answer unclear."""
    (was, _), (now, rivals) = _among_rivals(key, before), _among_rivals(key, after)
    new_words = {folded: word for folded, word in _words(now).items() if folded not in _words(was)}
    for kind, others in rivals.items():
        for other in others.values():
            for folded in sorted(new_words.keys() & _words(other).keys()) if other is not now else ():
                yield say(
                    "word_taken", locale, word=new_words[folded], what=say(kind, locale, name=other.name)
                )


def _among_rivals(key: Key, catalogue: Catalogue) -> tuple[Worded | None, dict[str, Mapping[str, Worded]]]:
    """What a definition names, and the things of each kind that a question could mean in its place."""
    kind, name = key
    if kind == "filters":
        table, _, word = name.rpartition(".")
        return catalogue.tables[table].filters.get(word), {"filters": catalogue.tables[table].filters}
    place, subject = subject_of(f"metric:{name}" if kind == "metrics" else name, catalogue) or ({}, None)
    if isinstance(subject, Column):
        return subject, {"columns": catalogue.tables[place["table"]].columns}
    if isinstance(subject, Table):
        return subject, {"tables": catalogue.tables, "metrics": catalogue.metrics}
    return subject, {"metrics": catalogue.metrics}


def _words(thing: Worded | None) -> dict[str, str]:
    words = (thing.name, thing.label, *thing.synonyms) if thing else ()
    return {fold(word.replace("_", " ")): word for word in words}
