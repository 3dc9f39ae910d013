"""What is wrong with a request, in words for the person who sent it. Pydantic's own are for programmers."""

from pydantic import ValidationError

from fidara_core.text.messages import say

_WORDED = {
    "no_letter",
    *("missing", "extra_forbidden", "literal_error", "string_pattern_mismatch"),
    *(
        "string_too_short",
        "string_too_long",
        "too_short",
        "too_long",
        "greater_than_equal",
        "less_than_equal",
    ),
}


def first_fault(error: ValidationError, locale: str = "en") -> str:
    fault = error.errors()[0]
    place = " ".join(
        say("item_number", locale, number=step + 1) if isinstance(step, int) else step
        for step in fault["loc"]
    )
    if fault["type"] == "value_error":  # One of our own validators worded it.
        reason = fault["msg"].removeprefix("Value error, ").rstrip(".")
    else:
        kind = fault["type"] if fault["type"] in _WORDED else "other"
        reason = say(f"input_{kind}", locale, **fault.get("ctx", {}))
    return say("bad_argument", locale, name=place[:100] or say("the_request", locale), reason=reason)
