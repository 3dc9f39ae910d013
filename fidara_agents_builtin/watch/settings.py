"""The plug-in's settings."""

from email.headerregistry import Address
from email.utils import parseaddr
from urllib.parse import urlsplit

from pydantic import Field, ValidationInfo, field_validator

from fidara_core import Section


class WatchSettings(Section):
    prefix = ""

    smtp_url: str | None = Field(None, repr=False)
    mail_from: str | None = Field(None, validate_default=True)
    schedules_per_user: int = Field(25, ge=1)
    schedule_min_minutes: int = Field(15, ge=1)

    @field_validator("smtp_url")
    @classmethod
    def _is_a_mail_server(cls, url: str | None) -> str | None:
        try:
            parts = urlsplit(url or "")
            fits = parts.scheme in ("smtp", "smtps") and parts.hostname and parts.port != 0
        except ValueError:  # Its text may quote a part of the password.
            fits = False
        if url and not fits:
            raise ValueError("it must look like smtp://host:port or smtps://user:password@host:port")
        return url

    @field_validator("mail_from")
    @classmethod
    def _is_an_address(cls, sender: str | None, others: ValidationInfo) -> str | None:
        if not sender and others.data.get("smtp_url"):
            raise ValueError("it is required with FIDARA_SMTP_URL")
        address = parseaddr(sender or "")[1]
        if sender and not (sender.isprintable() and address.isascii() and one_address(address)):
            raise ValueError("it must be a mail address, such as Reports <reports@example.com>")
        return sender


def one_address(text: str | None) -> Address | None:
    """None unless the text is exactly one mail address."""
    name, _, domain = (text or "").strip().rpartition("@")
    try:
        address = Address(addr_spec=f"{name}@{domain.encode('idna').decode()}")
    except Exception:  # The parser raises several kinds.
        return None
    return address if name.isascii() and address.username and address.domain else None
