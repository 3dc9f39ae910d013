"""English for when something runs, such as "every Monday at 9", as a cron rule. Each word must be understood."""

import re
from dataclasses import dataclass
from functools import cache
from zoneinfo import available_timezones

DAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
DAY = r"(?:sun|mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?)(?:days?)?\b"
HOURS = {"morning": 8, "afternoon": 14, "evening": 18, "night": 22, "noon": 12, "midday": 12, "midnight": 0}
USUAL_HOUR = 8
EVERY = r"(?:(?:on )?(?:every|each)|once (?:a|an|per|every)) "
ZONES = {
    "UTC": "utc gmt",
    "America/New_York": "et est edt eastern",
    "America/Chicago": "ct central",
    "America/Los_Angeles": "pt pst pdt pacific",
    "Europe/Berlin": "cet cest german",
    "Europe/London": "uk",
    "Asia/Kolkata": "india",
}
_CLOCK = re.compile(
    r"\b(?:(?:at|by) |@ ?|(?=\d\d?(?::\d\d| ?[ap]\.?m\b)))(\d\d?)(?:[:.](\d\d))? ?(?:([ap])\.?m\b\.?|o'clock)?"
)
_PART_OF_DAY = re.compile(rf"\b(?:in the |at )?({'|'.join(HOURS)})s?\b|\bfirst thing\b")
_ZONE = re.compile(r" \(?(?:in )?((?:[a-z_/]+ )?[a-z_/]+?)(?: time)?\)?$")
_OF_MONTH = r"(?: day)? of (?:the|every|each) month"
# Each pattern's day, month and weekday fields.
_DAY_RULES = (
    (rf"{EVERY}day|daily|everyday", "* * *"),
    (rf"(?:{EVERY}|on )?(?:week ?|work ?|working |business )days?", "* * 1-5"),
    (r"(?:every )?mon(?:day)? ?(?:to|-|through) ?fri(?:day)?", "* * 1-5"),
    (rf"{EVERY}week|weekly|(?:at the (?:start|beginning) of) (?:the|every|each) week", "* * 1"),
    (r"at the end of (?:the|every|each) week", "* * 5"),
    (rf"{EVERY}month|monthly|(?:on the first|at the (?:start|beginning)){_OF_MONTH}", "1 * *"),
    (rf"(?:on the last|at the end){_OF_MONTH}|(?:at|every|each) month[ -]end", "L * *"),
    (rf"{EVERY}quarter|quarterly", "1 1,4,7,10 *"),
)  # fmt: skip


@dataclass(frozen=True)
class Cadence:
    cron: str
    timezone: str | None = None


def read_cadence(text: str) -> Cadence | None:
    text = " ".join(text.lower().replace(",", " ").split())
    if cron := _cron(text):
        return Cadence(cron)
    for cut in (match.start() for match in re.finditer(" ", text)):
        named = _ZONE.fullmatch(text[cut:])
        if named and (zone := _zones().get(named[1].replace(" ", "_"))) and (cron := _cron(text[:cut])):
            return Cadence(cron, zone)
    return None


def _cron(text: str) -> str | None:
    if re.fullmatch(rf"{EVERY}hour|hourly", text):
        return "0 * * * *"
    if re.fullmatch(rf"{EVERY}half(?: an)? hour", text):
        return "*/30 * * * *"
    if every := re.fullmatch(r"every (?:(\d\d?) )?(minute|min|hour)s?", text):
        step, whole = int(every[1] or 1), 24 if every[2] == "hour" else 60
        if not step or whole % step or step == whole:
            return None
        return f"0 */{step} * * *" if every[2] == "hour" else f"*/{step} * * * *"
    clock, part = _CLOCK.search(text), _PART_OF_DAY.search(text)
    hour, minute = HOURS.get(part[1] if part else "", USUAL_HOUR), 0
    if clock:
        later = clock[3] == "p" or (not clock[3] and hour > 12)
        hour, minute = int(clock[1]), int(clock[2] or 0)
        if hour > (12 if clock[3] else 23) or minute > 59:
            return None
        hour = hour % 12 + 12 if later else hour % 12 if clock[3] else hour
    rest = " ".join(_PART_OF_DAY.sub(" ", _CLOCK.sub(" ", text, 1), 1).split())
    days = "* * *" if part and rest in ("every", "each") else _days(rest)
    return days and f"{minute} {hour} {days}"


def _days(text: str) -> str | None:
    for pattern, fields in _DAY_RULES:
        if re.fullmatch(pattern, text):
            return fields
    if re.fullmatch(
        rf"(?:{EVERY}|(?:{EVERY}week |weekly )on |on (?=\w+days)|(?=\w+days)){DAY}(?: (?:and |& )?{DAY})*",
        text,
    ):
        return "* * " + ",".join(
            str(number) for number in sorted({DAYS.index(day[:3]) for day in re.findall(rf"\b{DAY}", text)})
        )
    nth = r"on the (\d\d?)(?:st|nd|rd|th)"
    if dated := re.fullmatch(rf"{nth}{_OF_MONTH}|(?:{EVERY}month|monthly) {nth}", text):
        day = int(dated[1] or dated[2])
        return f"{day} * *" if 1 <= day <= 28 else None  # A later day would skip the months that lack it.
    return None


@cache
def _zones() -> dict[str, str]:
    """By name, by city, and by the usual short forms."""
    names = sorted(
        name for name in available_timezones() if "/" in name and not name.startswith(("Etc", "US"))
    )
    cities = {name.rpartition("/")[2].lower(): name for name in names}
    short = {word: zone for zone, words in ZONES.items() for word in words.split()}
    return cities | {name.lower(): name for name in names} | short
