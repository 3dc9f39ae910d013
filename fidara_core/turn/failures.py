"""Every failure as a status and one fixed message. No text of the app's, or of a model's, is passed on."""

import logging
from collections.abc import Sequence

from fidara_core.api.agent import Reply, Status
from fidara_core.api.rejections import Forbidden, Rejected, Withheld
from fidara_core.api.result import SeveralMatches
from fidara_core.data.unseen.sentences import say as say_of_access
from fidara_core.errors import (
    AppBusy,
    AppUnavailable,
    BadCatalogue,
    BadReply,
    CutFetch,
    FidaraError,
    MissingData,
    ModelError,
    NoMatch,
    NotAvailable,
    NotInCatalogue,
    PlanError,
    QueryFailed,
    StoreUnavailable,
    TooManyRows,
    Unauthorized,
)
from fidara_core.llm.faults import ModelFault
from fidara_core.text import lowered
from fidara_core.text.messages import say
from fidara_core.text.values import count_in_words

log = logging.getLogger(__name__)

_CRASHED: tuple[Status, str] = ("error", "crashed")

# A subclass stands before its parent.
_FIXED: tuple[tuple[type[BaseException], Status, str], ...] = (
    (PlanError, "unsure", "unsure"),
    (QueryFailed, "error", "query_failed"),
    (Unauthorized, "error", "session_expired"),
    (AppBusy, "error", "app_busy"),
    (AppUnavailable, "error", "app_unavailable"),
    (StoreUnavailable, "error", "store_unavailable"),
    (BadCatalogue, "error", "bad_catalogue"),
    (BadReply, "error", "model_rubbish"),
)


def fixed(status: Status, key: str, locale: str) -> Reply:
    return Reply(say(key, locale), status=status)


def unavailable(restricted: Sequence[str], locale: str) -> Reply:
    key = "unavailable_restricted" if restricted else "unavailable"
    return Reply(say(key, locale, labels=", ".join(restricted)), status="unavailable")


def about_a_name(key: str, error: NoMatch | SeveralMatches, locale: str) -> str:
    """A label is capitalised as a heading, and here stands within a sentence. "SKU" stays as it is."""
    label = error.label
    within = lowered(label, locale) if label[1:].islower() else label
    if isinstance(error, NoMatch) and error.access_notes:
        return " ".join([say_of_access(key, locale, typed=error.typed, label=within), *error.access_notes])
    return say(key, locale, typed=error.typed, label=within)


def explain(error: BaseException, locale: str, restricted: Sequence[str] = ()) -> Reply:
    """The reply that the user gets for an error. The cause goes to the operator's log."""
    match error:
        case NotInCatalogue() | NotAvailable() | Forbidden():
            return unavailable(restricted, locale)
        case NoMatch():
            return Reply(
                about_a_name("no_match", error, locale), status="unsure", access_notes=error.access_notes
            )
        case SeveralMatches():
            return Reply(about_a_name("several_matches", error, locale), status="unsure")
        case CutFetch():
            return fixed("unsure", "cut_fetch", locale)
        case TooManyRows():
            return Reply(
                say("too_many_rows", locale, limit=count_in_words(error.limit, locale)), status="unsure"
            )
        case Withheld():
            return Reply(str(error), status="unavailable")
        case MissingData() | Rejected():
            return Reply(str(error), status="unsure")
    if not isinstance(error, FidaraError):
        log.error("A turn failed.", exc_info=error)
    elif isinstance(error, PlanError | BadReply):  # Their texts may quote a value from rows.
        log.warning("A turn failed with %s.", type(error).__name__)
    else:
        log.warning("A turn failed with %s: %s", type(error).__name__, error)
    if isinstance(error, ModelFault):
        return Reply(say("model_failed", locale, cause=error.worded(locale)), status="error")
    if type(error) is ModelError:  # A plug-in's own wording.
        return Reply(say("model_failed", locale, cause=error), status="error")
    status, key = next(((status, key) for kind, status, key in _FIXED if isinstance(error, kind)), _CRASHED)
    return fixed(status, key, locale)
