"""A PostgreSQL address as libpq takes it, and as hosting services print it, in asyncpg's terms."""

import ssl
from typing import Any
from urllib.parse import urlencode

from sqlalchemy import URL

# SQLAlchemy reads these from the address itself.
_SQLALCHEMYS = ("host", "port", "prepared_statement_cache_size")
# These tune libpq or another client, and change nothing that is stored or who can read it.
_IGNORED = (
    *("keepalives", "tcp_user_timeout", "sslcompression", "sslsni", "client_encoding"),
    *("fallback_application_name", "load_balance_hosts", "pgbouncer", "supa"),
)


def for_asyncpg(url: URL) -> tuple[URL, dict[str, Any]]:
    """The address for SQLAlchemy, and the arguments for `asyncpg.connect`. Raises `ValueError`."""
    given = {
        name: values[-1]
        for name, values in url.normalized_query.items()
        if name not in _SQLALCHEMYS and not name.startswith(_IGNORED)
    }
    arguments: dict[str, Any] = {}
    if (seconds := int(given.pop("connect_timeout", 0))) > 0:
        arguments["timeout"] = seconds
    if given.pop("gssencmode", None) == "require":
        raise ValueError("gssencmode=require is not supported, so use sslmode=verify-full")
    _settle_tls(given)
    # asyncpg knows libpq's other names when they come in an address, and sends the rest to the server.
    arguments["dsn"] = f"postgresql://?{urlencode({'application_name': 'fidara'} | given)}"
    kept = {name: value for name, value in url.query.items() if name in _SQLALCHEMYS}
    return url.set(drivername="postgresql+asyncpg", query=kept), arguments


def _settle_tls(given: dict[str, str]) -> None:
    if "ssl" in given:
        given["sslmode"] = given.pop("ssl")
    # asyncpg cannot bind a channel. Checking the server's certificate keeps out the same impostor.
    must_verify = given.pop("channel_binding", None) == "require" or given.get("sslrootcert") == "system"
    if must_verify and given.get("sslmode") != "verify-ca":
        given["sslmode"] = "verify-full"
    if must_verify and given.get("sslrootcert", "system") == "system":
        if not (roots := ssl.get_default_verify_paths().cafile):
            raise ValueError("this system has no file of root certificates, so name one in sslrootcert")
        given["sslrootcert"] = roots
