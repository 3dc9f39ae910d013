"""What an app may list, and what is kept back whatever it lists."""

import json

import pytest
from sqlalchemy import Column, Integer, MetaData, String, Table, create_engine
from sqlalchemy.orm import sessionmaker

from fidara_sqlalchemy import Adapter
from fidara_sqlalchemy.wire import is_secret

SECRET = "s" * 16
PEOPLE = Table("people", MetaData(), Column("id", Integer, primary_key=True), Column("salary", String))


def adapter(**options):
    sessions = sessionmaker(create_engine("sqlite://", **options))
    return Adapter(sessions, url="http://127.0.0.1", secret=SECRET, user=lambda session, user_id: user_id)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "Say who may read"),
        ({"shared": True, "rows": lambda user: None}, "Say who may read"),
        ({"shared": True, "exclude": ["salery"]}, "no attribute salery"),
        ({"shared": True, "row_filter": "1 = 1"}, "cannot be given"),
        ({"via": "salary"}, "not a foreign key"),
    ],
)
def test_a_listing_that_could_leave_something_open_is_refused(options, words):
    with pytest.raises(ValueError, match=words):
        adapter().expose(PEOPLE, **options)


def test_a_session_that_commits_by_itself_is_refused():
    body = json.dumps({"user_id": "1", "language": "sql", "query": "SELECT 1 AS n"}).encode()
    assert adapter().answer("query", SECRET, body)[1]["rows"] == [{"n": 1}]
    with pytest.raises(RuntimeError, match="AUTOCOMMIT"):
        adapter(isolation_level="AUTOCOMMIT").answer("query", SECRET, body)


def test_secrets_are_known_by_their_names():
    secret = ["password_hash", "resetToken", "client_secret", "apiKey", "session_key", "otp", "pwd"]
    plain = ["secretary", "passport", "key", "code", "footprint", "bypass_reason"]
    assert [name for name in (*secret, *plain) if is_secret("people", name)] == secret
    assert is_secret("authtoken_token", "key") and is_secret("api_keys", "value")
