"""The core of Fidara. These names, with those of `ir`, `catalogue` and `testing`, are its public API."""

from typing import TYPE_CHECKING

from fidara_core import ir
from fidara_core.api.agent import Agent, Ask, Capability, Caption, Choice, Reply, Status
from fidara_core.api.answer import Answer, Component, Part
from fidara_core.api.data import Data, LocalTable, Lookup, Sighting
from fidara_core.api.explorer import Explorer
from fidara_core.api.files import FileContent, FileLink, Files, FileVersion, StoredFile, Upload
from fidara_core.api.jobs import Checkpoint, Jobs
from fidara_core.api.meter import Meter, Tokens
from fidara_core.api.page import Page, Place
from fidara_core.api.proposal import (
    Candidate,
    Change,
    Form,
    FormField,
    Match,
    Proposal,
    ProposedRow,
    Proposer,
    RowState,
)
from fidara_core.api.recipe import Recipe, ToolCall
from fidara_core.api.rejections import Conflict, Forbidden, Invalid, NotFound, Rejected, TooLarge, Withheld
from fidara_core.api.report import OpenTopic, Report, ReportSection, ReportSource, Span
from fidara_core.api.result import Cell, NameMatch, PlanChoice, Result, Row, SeveralMatches, as_number
from fidara_core.api.roles import FileTypes, Role, Switch
from fidara_core.api.timers import Done, Due, Timer, TimerRun, Timers
from fidara_core.api.tool import Command, Edited, File, Http, Tool
from fidara_core.api.turn import (
    Context,
    Earlier,
    Links,
    Model,
    Offer,
    Plans,
    Prompt,
    Site,
    State,
    StoredAnswer,
    Tools,
    Turn,
)
from fidara_core.errors import (
    AppUnavailable,
    BadCatalogue,
    BadReply,
    DataError,
    FidaraError,
    HandOver,
    MissingData,
    ModelError,
    NoMatch,
    NotAvailable,
    NotInCatalogue,
    PlanError,
    QueryFailed,
    StartupError,
    TooManyRows,
    Unauthorized,
)
from fidara_core.hooks import API_VERSION, hookimpl
from fidara_core.llm.tokens import estimate_tokens, prompt_size
from fidara_core.settings import Section
from fidara_core.text.figures import Figure, local_readings, typed_figures
from fidara_core.text.locales import babel_locale
from fidara_core.text.messages import Messages
from fidara_core.text.values import (
    NumberStyle,
    count_in_words,
    format_value,
    in_words,
    is_code,
    is_percentage,
    number_style,
)
from fidara_core.turn.cell_words import cell_in_words
from fidara_core.user import User

if TYPE_CHECKING:
    from fidara_core.runtime import Fidara

__all__ = [
    "API_VERSION",
    "Agent",
    "Answer",
    "AppUnavailable",
    "Ask",
    "BadCatalogue",
    "BadReply",
    "Candidate",
    "Capability",
    "Caption",
    "Cell",
    "Change",
    "Checkpoint",
    "Choice",
    "Command",
    "Component",
    "Conflict",
    "Context",
    "Data",
    "DataError",
    "Done",
    "Due",
    "Earlier",
    "Edited",
    "Explorer",
    "Fidara",
    "FidaraError",
    "Figure",
    "File",
    "FileContent",
    "FileLink",
    "FileTypes",
    "FileVersion",
    "Files",
    "Forbidden",
    "Form",
    "FormField",
    "HandOver",
    "Http",
    "Invalid",
    "Jobs",
    "Links",
    "LocalTable",
    "Lookup",
    "Match",
    "Messages",
    "Meter",
    "MissingData",
    "Model",
    "ModelError",
    "NameMatch",
    "NoMatch",
    "NotAvailable",
    "NotFound",
    "NotInCatalogue",
    "NumberStyle",
    "Offer",
    "OpenTopic",
    "Page",
    "Part",
    "Place",
    "PlanChoice",
    "PlanError",
    "Plans",
    "Prompt",
    "Proposal",
    "ProposedRow",
    "Proposer",
    "QueryFailed",
    "Recipe",
    "Rejected",
    "Reply",
    "Report",
    "ReportSection",
    "ReportSource",
    "Result",
    "Role",
    "Row",
    "RowState",
    "Section",
    "SeveralMatches",
    "Sighting",
    "Site",
    "Span",
    "StartupError",
    "State",
    "Status",
    "StoredAnswer",
    "StoredFile",
    "Switch",
    "Timer",
    "TimerRun",
    "Timers",
    "Tokens",
    "TooLarge",
    "TooManyRows",
    "Tool",
    "ToolCall",
    "Tools",
    "Turn",
    "Unauthorized",
    "Upload",
    "User",
    "Withheld",
    "as_number",
    "babel_locale",
    "cell_in_words",
    "count_in_words",
    "estimate_tokens",
    "format_value",
    "hookimpl",
    "in_words",
    "ir",
    "is_code",
    "is_percentage",
    "local_readings",
    "number_style",
    "prompt_size",
    "typed_figures",
]


def __getattr__(name: str) -> object:
    """The runtime brings the store and the emitter with it, so it loads when first used."""
    if name == "Fidara":
        from fidara_core.runtime import Fidara

        return Fidara
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
