"""The settings: the environment beats the YAML file, which beats `.env`."""

import difflib
import json
import logging
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, TypeVar
from urllib.parse import urlsplit

from dotenv import dotenv_values
from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
)

from fidara_core.errors import StartupError
from fidara_core.text import YamlError, parse_yaml

PREFIX = "FIDARA_"
NEAR_MISS = 0.75  # how alike two names are, from 0 to 1
_A_MODEL_ADDRESS = re.compile(
    r"((LLM|MODEL|AI|OPENAI|AZURE|OLLAMA)_\w*(URL|URI|BASE|HOST|ENDPOINT|ADDRESS|SERVER)|API_BASE(_URL)?)"
)
_DOCKERS_HOST = ("host.docker.internal", "host.containers.internal")
log = logging.getLogger(__name__)


def _web_address(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("it must be an address that starts with http:// or https://")
    return url.rstrip("/")


def _store_address(url: str) -> str:
    if url.partition("://")[0].partition("+")[0] not in ("sqlite", "postgresql", "postgres"):
        raise ValueError("it must start with postgresql:// or sqlite:///")
    return url


def _header_text(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        raise ValueError("it travels in a header, so it must be printable ASCII")
    return text


def _listed(value: Any) -> Any:
    return [item.strip() for item in value.split(",") if item.strip()] if isinstance(value, str) else value


def _origins(value: Any) -> Any:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _lowered(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


def _from_json(value: Any) -> Any:
    return json.loads(value) if isinstance(value, str) else value


WebAddress = Annotated[str, AfterValidator(_web_address)]
HeaderText = Annotated[str, AfterValidator(_header_text)]
Names = Annotated[tuple[str, ...], BeforeValidator(_listed)]
Origins = Annotated[tuple[Annotated[str, Field(pattern=r"^[!-:<-~]+$")], ...], BeforeValidator(_origins)]
UserPath = Annotated[Path, AfterValidator(Path.expanduser)]
Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Section(BaseModel):
    """A plug-in's own settings. With `prefix = "churn"`, the field `days` is set by `FIDARA_CHURN_DAYS`."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)
    prefix: ClassVar[str] = ""

    @classmethod
    def names(cls) -> dict[str, str]:
        """Each setting's name without `FIDARA_`, and its field."""
        return {f"{cls.prefix}_{field}".strip("_").upper(): field for field in cls.model_fields}


class Settings(Section):
    """The core's settings. docs/settings.md describes each."""

    config_file: UserPath | None = None
    app_url: WebAddress | None = None
    webhook_secret: HeaderText | None = Field(None, repr=False)
    webhook_timeout: Seconds = 30
    approval_seconds: float = Field(900, gt=0, le=7 * 86_400)
    write_concurrency: int = Field(4, ge=1, le=32)
    source: Literal["webhook", "openapi"] = "webhook"
    openapi_url: str | None = None
    openapi_me_path: Annotated[str, AfterValidator(lambda path: "/" + path.lstrip("/"))] | None = None
    openapi_corrections: UserPath | None = None
    openapi_request_budget: int = Field(500, ge=1)
    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    data_dir: UserPath = Field(default_factory=lambda: user_data_path("fidara", appauthor=False))
    database_url: Annotated[str, AfterValidator(_store_address)] | None = Field(None, repr=False)
    store_timeout: float = Field(120, gt=0, le=86_400)
    retention_days: int | None = Field(None, ge=1, le=36_500)
    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(_lowered)] = "info"
    log_format: Annotated[Literal["json", "text"], BeforeValidator(_lowered)] = "json"
    otel_url: WebAddress | None = Field(None, repr=False)
    llm_model: str | None = None
    llm_api_key: HeaderText | None = Field(None, repr=False)
    llm_base_url: WebAddress | None = None
    llm_provider: Annotated[str, BeforeValidator(_lowered)] | None = None
    llm_fast_model: str | None = None
    llm_timeout: Seconds = 60
    llm_context_tokens: int = Field(12_000, ge=1000)
    llm_concurrency: int | None = Field(None, ge=1)
    llm_extra_body: Annotated[dict[str, Any] | None, BeforeValidator(_from_json)] = None
    llm_sees_data: bool = True
    semantics_file: UserPath | None = None
    row_cap: int = Field(50_000, ge=1)
    file_quota_mb: float = Field(500, gt=0, allow_inf_nan=False)
    row_quota_mb: float = Field(200, ge=0, allow_inf_nan=False)
    query_concurrency: int = Field(100, ge=1)
    queries_per_tenant: int = Field(32, ge=1)
    queries_per_user: int = Field(6, ge=1)
    query_wait: Seconds = 120
    turns_per_minute: int = Field(60, ge=0)
    turn_timeout: Seconds | None = None
    timers_per_second: float = Field(5, gt=0, allow_inf_nan=False)
    plan_cache_size: int = Field(5000, ge=0)
    admin_roles: Names = ()
    frame_ancestors: Origins = ()
    public_shares_enabled: bool = False
    disabled_plugins: Names = ()
    public_url: WebAddress | None = None
    mcp_enabled: bool = False
    mcp_origins: Origins = ()
    # Clients compare it with the server's `issuer` letter for letter, so a last slash stays.
    mcp_authorization_server: Annotated[str, Field(pattern=r"^https?://\S+$")] | None = None
    page_probes_enabled: bool = False
    product_name: str = Field("Fidara", max_length=60)
    accent_color: str = Field("#4f46e5", pattern=r"^#[0-9a-fA-F]{6}$")

    @field_validator("public_shares_enabled")
    @classmethod
    def _needs_webhooks(cls, enabled: bool, others: ValidationInfo) -> bool:
        if enabled and others.data.get("source") == "openapi":
            raise ValueError(
                "an API cannot be asked, without their token, what a link's owner may still read"
            )
        return enabled

    @field_validator("llm_extra_body")
    @classmethod
    def _bound_is_whole(cls, extra: dict[str, Any] | None) -> dict[str, Any] | None:
        for name in ("max_tokens", "max_completion_tokens"):
            if not isinstance((extra or {}).get(name), int | None):
                raise ValueError(f"{name} must be a whole number")
        return extra

    @field_validator("mcp_authorization_server")
    @classmethod
    def _needs_public_url(cls, server: str | None, others: ValidationInfo) -> str | None:
        if server and not others.data.get("public_url"):
            raise ValueError(f"it needs {PREFIX}PUBLIC_URL, the address at which clients reach Fidara")
        return server

    @property
    def store_url(self) -> str:
        return self.database_url or f"sqlite:///{self.data_dir / 'fidara.sqlite'}"

    @property
    def turn_seconds(self) -> float:
        return self.turn_timeout or 10 * max(self.llm_timeout, self.webhook_timeout)

    @property
    def app_origin(self) -> str | None:
        """Where users open the app, as far as the settings tell."""
        return next((origin for origin in self.framed_by if "://" in origin and "*" not in origin), None)

    @property
    def framed_by(self) -> tuple[str, ...]:
        """The origins that may frame the chat."""
        if self.frame_ancestors or not self.app_url:
            return self.frame_ancestors
        app = urlsplit(self.app_url)
        if app.hostname in _DOCKERS_HOST:  # A browser knows that machine by other names.
            port = f":{app.port}" if app.port else ""
            return tuple(f"{app.scheme}://{name}{port}" for name in ("localhost", "127.0.0.1", app.hostname))
        return (f"{app.scheme}://{app.netloc.rpartition('@')[2]}",)


AnySection = TypeVar("AnySection", bound=Section)


def read_values(environ: Mapping[str, str] | None = None, dotenv: Path = Path(".env")) -> dict[str, Any]:
    """Every value that is set, by its name without `FIDARA_`. An empty one stands for the default."""
    try:
        lowest = _prefixed(dotenv_values(dotenv, encoding="utf-8-sig", interpolate=False))
    except (OSError, UnicodeError) as error:
        raise StartupError(f"{dotenv} cannot be read as UTF-8 text.") from error
    highest = _prefixed(os.environ if environ is None else environ)
    config_file = (lowest | highest).get("CONFIG_FILE")
    values = lowest | (_read_config_file(Path(config_file).expanduser()) if config_file else {}) | highest
    return {name: value for name, value in values.items() if value not in (None, "")}


def _prefixed(variables: Mapping[str, str | None]) -> dict[str, Any]:
    for name in variables:
        start, _, rest = name.upper().partition("LLM_")
        misspelt = not start.startswith(PREFIX) and difflib.get_close_matches(start, [PREFIX], cutoff=0.8)
        if misspelt and f"LLM_{rest}" in Settings.names():
            raise StartupError(f"{name} is not a setting. Did you mean {PREFIX}LLM_{rest}?")
    return {
        name.upper().removeprefix(PREFIX): (value or "").strip()
        for name, value in variables.items()
        if name.upper().startswith(PREFIX)
    }


def _read_config_file(path: Path) -> dict[str, Any]:
    try:
        raw = path.read_bytes()
        # A value stays text, as in the environment, or the secret 1.10 would become 1.1.
        texts, typed = (parse_yaml(raw, as_text=as_text) or {} for as_text in (True, False))
    except OSError as error:
        raise StartupError(f"{PREFIX}CONFIG_FILE: {path} cannot be read ({error.strerror}).") from error
    except YamlError as error:
        # The parser's own words may quote a secret.
        place = f" at line {error.line}" if error.line else ""
        hint = "Look for a tab, a no-break space, a name given twice, or a value that needs quotes."
        raise StartupError(f"{PREFIX}CONFIG_FILE: {path} is not valid YAML{place}. {hint}") from None
    if not isinstance(texts, dict):
        raise StartupError(f"{PREFIX}CONFIG_FILE: {path} must hold lines of the form `name: value`.")
    values = texts | {name: typed[name] for name in texts if isinstance(typed[name], dict | None)}
    return {name.upper().removeprefix(PREFIX): value for name, value in values.items()}


def read_section(section: type[AnySection], values: Mapping[str, Any]) -> AnySection:
    """Raises `StartupError`, naming the setting but never repeating its value, which may be a secret."""
    names = section.names()
    try:
        return section.model_validate(
            {field: values[name] for name, field in names.items() if name in values}
        )
    except ValidationError as error:
        fault = error.errors()[0]
        name = next((name for name, field in names.items() if (field,) == fault["loc"][:1]), section.prefix)
        reason = (
            "it is required" if fault["type"] == "missing" else fault["msg"].removeprefix("Value error, ")
        )
        raise StartupError(f"{PREFIX}{name.upper()} is not valid: {reason}.") from None


def report_unknown(values: Mapping[str, Any], sections: Iterable[type[Section]]) -> None:
    """Logs each name that is no setting. Raises `StartupError` for a near miss of an `LLM_` setting.

    With a misspelt address or `LLM_SEES_DATA` ignored, the data would go where it was not meant to.
    """
    known = [name for section in sections for name in section.names()]
    for name in sorted(values.keys() - set(known)):
        nearest = difflib.get_close_matches(name, known, n=1, cutoff=0)[0]
        if name == "LLM" and isinstance(values[name], dict):
            raise StartupError(
                f"{PREFIX}CONFIG_FILE: settings do not nest. Write `llm_base_url: …` and so on."
            )
        is_address = _A_MODEL_ADDRESS.fullmatch(name)
        if is_address or (
            nearest.startswith("LLM_") and difflib.get_close_matches(name, [nearest], cutoff=NEAR_MISS)
        ):
            meant = "LLM_BASE_URL" if is_address else nearest
            raise StartupError(f"{PREFIX}{name} is not a setting. Did you mean {PREFIX}{meant}?")
        log.warning("%s is not a setting and is ignored. The nearest is %s.", PREFIX + name, PREFIX + nearest)
