"""The database engines, one file each. No other part of Fidara writes SQL for a particular engine."""

from fidara_core.engines.duckdb import DUCKDB
from fidara_core.engines.engine import Engine
from fidara_core.engines.mariadb import MARIADB
from fidara_core.engines.mysql import MYSQL
from fidara_core.engines.postgresql import POSTGRESQL
from fidara_core.engines.sqlite import SQLITE

__all__ = ["ENGINES", "LOCAL_ENGINE", "Engine"]

ENGINES = {engine.name: engine for engine in (SQLITE, POSTGRESQL, MARIADB, MYSQL, DUCKDB)}
# Runs inside Fidara, and does whatever the app's engine cannot.
LOCAL_ENGINE = DUCKDB
