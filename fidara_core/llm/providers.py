"""Which provider an address belongs to, and how a request must be addressed to it."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from fidara_core.errors import StartupError
from fidara_core.llm.request import Dialect
from fidara_core.text import read_yaml

AZURE_DEPLOYMENT, AZURE_VERSION = "/openai/deployments/", "2024-10-21"


@cache
def quirks() -> Any:
    return read_yaml(Path(__file__).with_name("quirks.yaml"))


@dataclass(frozen=True)
class Endpoint:
    """`provider` is None for a server that we know nothing of."""

    provider: str | None
    url: str
    query: dict[str, str]

    @property
    def key_header(self) -> str:
        return "api-key" if AZURE_DEPLOYMENT in self.url else "Authorization"

    def first_dialect(self, model: str) -> Dialect:
        fields = dict(quirks()["providers"].get(self.provider, {}).get("dialect", {}))
        for pattern, dialect in quirks()["models"].items():
            if re.search(pattern, model.lower()):
                fields |= dialect
        return Dialect(**fields)


def find_endpoint(address: str | None, provider: str | None = None, key: str | None = None) -> Endpoint:
    """Takes an address as a provider's console shows it. Raises `StartupError`."""
    providers = quirks()["providers"]
    if provider and provider not in providers:
        raise StartupError(f"FIDARA_LLM_PROVIDER is not valid: it must be one of {', '.join(providers)}.")
    parts = urlsplit(address or _usual_address(provider, key or ""))
    path, query = parts.path.rstrip("/").removesuffix("/chat/completions"), dict(parse_qsl(parts.query))
    for name, known in providers.items():
        if "host" in known and re.fullmatch(rf"(.+\.)?{known['host']}", parts.hostname or ""):
            provider = provider or name
            path = path or urlsplit(known.get("address", "")).path
    if AZURE_DEPLOYMENT in path:
        provider, query = provider or "azure", {"api-version": AZURE_VERSION} | query
    elif provider == "azure" and path in ("", "/openai"):
        path, query = "/openai/v1", {}
    return Endpoint(provider, parts._replace(path=path, query="", fragment="").geturl(), query)


def _usual_address(provider: str | None, key: str) -> str:
    providers = quirks()["providers"]
    for name, known in providers.items():
        if not provider and "keys" in known and key.startswith(known["keys"]):
            raise StartupError(
                f"FIDARA_LLM_API_KEY looks like a key for {name}, but would be sent to OpenAI. "
                f"Set FIDARA_LLM_PROVIDER={name}, or FIDARA_LLM_BASE_URL."
            )
    if address := providers[provider or "openai"].get("address"):
        return str(address)
    raise StartupError(f"FIDARA_LLM_BASE_URL is not set. With {provider}, it is your resource's address.")
