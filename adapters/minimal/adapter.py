"""A whole Fidara adapter, for a help desk in SQLite. Run: python adapter.py DATABASE PORT"""

import hmac
import json
import os
import sqlite3
import sys
import time
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

SECRET = os.environ["FIDARA_WEBHOOK_SECRET"].encode()
DATABASE = Path(sys.argv[1]).resolve().as_uri() + "?mode=ro"


def select(sql, params):
    with closing(sqlite3.connect(DATABASE, uri=True)) as db:
        deadline = time.monotonic() + 20
        db.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
        db.row_factory = sqlite3.Row
        return [dict(row) for row in db.execute(sql, params)]


def verify(body):
    found = select("SELECT user_id FROM sessions WHERE token = ?", [body["token"]])
    return found[0] if found else {"error": "unknown token"}


def user(body):
    found = select("SELECT id AS user_id, email FROM users WHERE id = ? AND active", [body["user_id"]])
    return found[0] if found else {"error": "no such user"}


def catalogue(body):
    teams = select("SELECT team_id FROM members WHERE user_id = ?", [body["user_id"]])
    tickets = {
        "name": "tickets",
        "primary_key": ["id"],
        "record_scope": [{"column": "team_id", "op": "in", "value": [row["team_id"] for row in teams]}],
        "semantic_filters": [{"column": "state", "op": "neq", "value": "spam", "note": "spam excluded"}],
        "columns": [
            {"name": "id", "type": "integer"},
            {"name": "subject", "type": "string"},
            {"name": "opened_at", "type": "datetime"},
            {"name": "state", "type": "string"},
        ],
    }
    key = {"name": "ticket_id", "type": "integer", "fk": "tickets.id"}
    hours = {"name": "hours", "type": "decimal", "scale": 2}
    work = {"name": "work", "scope_via": "ticket_id", "part_of": "ticket_id", "columns": [key, hours]}
    return {"db_type": "sqlite", "tables": [tickets, work], "schedules": True}


def query(body):
    if body["language"] != "sql":
        return {"error": "only sql is run here"}
    try:
        return {"rows": select(body["query"], body["params"])}
    except sqlite3.Error as error:
        return {"error": str(error)}


class Webhooks(BaseHTTPRequestHandler):
    def do_POST(self):
        hooks = {f"/fidara/{hook.__name__}": hook for hook in (verify, user, catalogue, query)}
        if not SECRET or not hmac.compare_digest(self.headers.get("X-Fidara-Secret", "").encode(), SECRET):
            return self.send_error(401)
        if self.path not in hooks:
            return self.send_error(404)
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = json.dumps(hooks[self.path](body)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        return self.wfile.write(reply)


ThreadingHTTPServer(("127.0.0.1", int(sys.argv[2])), Webhooks).serve_forever()
