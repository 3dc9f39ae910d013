"""MySQL: as MariaDB, with other names for its collations."""

from dataclasses import replace

from fidara_core.engines.mariadb import MARIADB

_EXACT = "CONVERT({} USING utf8mb4) COLLATE utf8mb4_0900_bin"

MYSQL = replace(
    MARIADB,
    name="mysql",
    # Its years are unsigned, and could not be subtracted.
    operations={**MARIADB.operations, "month_number": "CAST({0} * 12 + {1} AS SIGNED)"},
    exact=_EXACT,
    mixed=_EXACT,
)
