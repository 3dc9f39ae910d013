"""Connections that say how much CPU time the database spent on each statement."""

import json
import sqlite3
import time
from decimal import Decimal
from pathlib import Path

from fidara_core.api.source import Fetched


class Meter:
    """Serves as the app's query webhook too. `sent` keeps each statement with its seconds."""

    def __init__(self, url):
        self.sent = []
        self.connection = self.connect(url)

    def run(self, sql, params=None):
        cursor, start = self.connection.cursor(), self.cpu_seconds()
        cursor.execute(sql, *([] if params is None else [tuple(params)]))
        rows = cursor.fetchall()
        self.sent.append((sql, params, self.cpu_seconds() - start))
        return [column[0] for column in cursor.description], rows

    async def query(self, caller, sql, params):
        names, rows = self.run(sql, params)
        records = [dict(zip(names, row, strict=True)) for row in rows]
        return Fetched(json.loads(json.dumps(records, default=str), parse_float=Decimal))

    def cpu_seconds(self):
        """Of the server's process or thread for this connection. Linux adds it up when that goes to sleep."""
        task = Path(f"/proc/{self.task}")
        while (task / "stat").read_text().rpartition(")")[2].split()[0] == "R":
            time.sleep(0.0002)
        return int((task / "schedstat").read_text().split()[0]) / 1e9


class SQLite(Meter):
    month, explain = r"date(\1, 'start of month')", "EXPLAIN QUERY PLAN"

    def connect(self, url):
        return sqlite3.connect(url.database)

    def cpu_seconds(self):
        return time.thread_time()


class PostgreSQL(Meter):
    month, explain = r"CAST(date_trunc('month', CAST(\1 AS timestamp)) AS date)", "EXPLAIN ANALYZE"

    def connect(self, url):
        import psycopg

        address = url.set(drivername="postgresql").render_as_string(hide_password=False)
        connection = psycopg.connect(
            address, autocommit=True, cursor_factory=psycopg.RawCursor, prepare_threshold=None
        )
        connection.execute("SET max_parallel_workers_per_gather = 0; SET jit = off")
        self.task = connection.info.backend_pid
        return connection


class MariaDB(Meter):
    month, explain = r"DATE_FORMAT(\1, '%Y-%m-01')", "EXPLAIN"

    def connect(self, url):
        import pymysql

        connection = pymysql.connect(**url.translate_connect_args(username="user"), autocommit=True)
        cursor = connection.cursor()
        cursor.execute("SELECT tid FROM information_schema.processlist WHERE id = CONNECTION_ID()")
        (self.task,) = cursor.fetchone()
        return connection


METERS = {"sqlite": SQLite, "postgresql": PostgreSQL, "mariadb": MariaDB}
