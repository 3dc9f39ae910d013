"""The reply to a question that code could not read, where there is no model to try."""

import asyncio
import re
from functools import partial

from fidara_core import Reply, Turn
from fidara_core.text import fold, listed
from fidara_tools.offered import in_language
from fidara_tools.planning.direct import unknown_words
from fidara_tools.planning.words import holds, names_of, words
from fidara_tools.suggestions.nearest import nearest_questions
from fidara_tools.suggestions.offers import follow_ups, starter_questions
from fidara_tools.suggestions.wording import say

MOST_UNKNOWN = 3
LONGEST_UNKNOWN = 40
# The grammar has no use for these, but nobody would be helped by hearing that they are unknown.
_SMALL_WORDS = (
    "about am as be been being can could doing going had how i i'd i'm including it its me might much must my "
    "our really shall should some something that them there this us we well what when where why will would you your"
)
_REQUEST = r"^(?:(?:please|now|can you|could you|can i|i want to|i need to|i'd like to|go ahead and) )*"
# Requests that other words would not help. They are looked for only once all else has failed.
_BEYOND = {
    "cannot_delete": _REQUEST + r"(?:delete|erase|wipe|purge|truncate|drop table)\b",
    "cannot_contact": _REQUEST
    + r"(?:(?:call|phone|text|chase|remind|contact) (?:the|all|my|our|them|everyone)\b"
    r"|send (?:them )?(?:an? )?(?:payment )?reminders?(?: to (?!me\b|us\b)|$)"
    r"|(?:e-?mail|write to) (?:the |all |my |our )*(?:customer|client|supplier)s?(?: who| that| about|$))",
    "cannot_pay": _REQUEST + r"(?:pay|refund|wire) (?:the|this|that|an?|all|our|my)\b",
    "cannot_run_sql": r"^(?:select (?:\*|count\(|[\w.]+, ?[\w.]+).* from|insert into|update \S+ set|alter table)\b",
    "use_download": _REQUEST + r"(?:export|download|print) (?:this|that|it|these|them|to|as)\b",
    "cannot_draw": r"\b(?:on|as) a map\b",
    "cannot_advise": r"^(?:what should|should) (?:i|we)\b|^how (?:can|do|could) (?:i|we) (?:improve|increase|grow)\b",
}
_ELSEWHERE = r"\b(?:weather|jokes?|news|poem|capital of|internet|google)\b"
_WRITE = _REQUEST + (
    r"(?:(?:create|add) (?:an? |new )+(?!chart|report|dashboard|alert|schedule|list|table|filter|column)"
    r"|(?:update|cancel|rename) (?!on\b|me\b|rate)|(?:set|change) .+ to |mark .+ as )"
)


async def declined(turn: Turn) -> Reply:
    """Says which words were not known, or that the request is beyond the chat, and offers questions that work."""
    return await asyncio.to_thread(_declined, turn)


def _declined(turn: Turn) -> Reply:
    catalogue, locale, question = turn.data.catalogue, turn.user.locale, turn.question
    worded = partial(in_language, catalogue=catalogue, locale=locale)
    nearest = worded(nearest_questions(question, catalogue, turn.today))
    related = worded(follow_ups(turn.previous.plan, catalogue, turn.today)) if turn.previous else []
    questions = nearest or related or worded(starter_questions(catalogue, turn.today))
    plain = " ".join(fold(question).replace("’", "'").split())
    if key := next((key for key, pattern in _BEYOND.items() if re.search(pattern, plain)), None):
        return Reply(say(key, locale), status="refused", suggestions=questions)
    if not nearest and re.search(_ELSEWHERE, plain):
        return Reply(say("cannot_browse", locale), status="refused", suggestions=questions)
    writable = (catalogue.tables[each.table] for each in catalogue.actions if each.table in catalogue.tables)
    nouns = (words(name) for table in writable for name in names_of(table))
    if re.search(_WRITE, plain) and any(holds(words(question), noun) for noun in nouns):
        return Reply(say("write_needs_model", locale), status="unsure", suggestions=questions)
    unknown = [core for each in unknown_words(question, catalogue, locale) if (core := _trimmed(each))]
    if re.search(r"\b(?:forecast|predict)", fold(" ".join(unknown))):
        return Reply(say("no_forecast", locale), status="refused", suggestions=questions)
    quoted = [say("quoted", locale, words=each) for each in unknown]
    if not unknown:
        reason = say("words_do_not_fit", locale)
    elif len(unknown) > MOST_UNKNOWN or max(map(len, unknown)) > LONGEST_UNKNOWN:
        reason = say("mostly_unknown", locale)
    else:
        reason = say("unknown", locale, words=listed(quoted, locale, "or"))
    offer = say("nearest" if nearest else "others", locale) if questions else ""
    return Reply(
        f"{reason} {say('no_model', locale)} {offer}".strip(), status="unsure", suggestions=questions
    )


def _trimmed(phrase: str) -> str:
    """The phrase without the small words at its ends."""
    typed, small = phrase.split(), _SMALL_WORDS.split()
    kept = [at for at, word in enumerate(typed) if re.sub("['’]s$", "", word.lower()) not in small]
    return " ".join(typed[kept[0] : kept[-1] + 1]) if kept else ""
