"""A second schema, unlike Arcwell: a chain of rental shops in the manner of Sakila.

Its tenant is text on every table, its amounts are floats, its times have microseconds, and its people two names.
"""

import random
from datetime import datetime, timedelta

from sqlalchemy import (
    Column,
    DateTime,
    Double,
    ForeignKey,
    Integer,
    MetaData,
    String,
    Table,
    create_engine,
    inspect,
)

CUSTOMERS, FILMS, RENTALS = 60_000, 1_000, 300_000
CHAINS = ["north", "south", "east", "west"]
GENRES = ["Action", "Comedy", "Drama", "Family", "Horror", "Music", "Sports", "Travel"]
SYLLABLES = [
    "an",
    "bel",
    "cor",
    "da",
    "el",
    "fin",
    "gar",
    "ha",
    "is",
    "jo",
    "ka",
    "lu",
    "mar",
    "no",
    "or",
    "pe",
]
metadata = MetaData()


def _key():
    return Column("id", Integer, primary_key=True, autoincrement=False)


def _link(name, table):
    return Column(name, ForeignKey(f"{table}.id"), index=True)


Table("genre", metadata, _key(), Column("name", String(25)))
Table("film", metadata, _key(), Column("title", String(60), index=True), Column("length", Integer))
Table("film_genre", metadata, _key(), _link("film_id", "film"), _link("genre_id", "genre"))
Table(
    "customer",
    metadata,
    _key(),
    Column("chain", String(10), index=True),
    Column("first_name", String(45)),
    Column("last_name", String(45), index=True),
    Column("email", String(60), unique=True, index=True),
)
Table(
    "rental",
    metadata,
    _key(),
    Column("chain", String(10), index=True),
    _link("customer_id", "customer"),
    _link("film_id", "film"),
    Column("rented_at", DateTime, index=True),
    Column("returned_at", DateTime),
    Column("fee", Double),
)

_TENANT = {"record_scope": [{"column": "chain", "op": "eq", "user": "chain"}]}
ACCESS = {
    "users": {"owner": {"role": "owner"}, "north": {"role": "chain", "attributes": {"chain": "north"}}},
    "roles": {
        "owner": {"all_tables": True},
        "chain": {"all_tables": True, "tables": {"customer": _TENANT, "rental": _TENANT}},
    },
}


def _rows():
    dice = random.Random(1)

    def name():
        return "".join(dice.choices(SYLLABLES, k=3)).title()

    def rental(n):
        who, at = dice.randrange(CUSTOMERS), datetime(2023, 7, 1) + timedelta(seconds=n * 310.001)
        back = at + timedelta(hours=dice.randrange(240)) if dice.random() < 0.99 else None
        return n, CHAINS[who % 4], who, dice.randrange(FILMS), at, back, dice.randrange(99, 1200) / 100

    return {
        "genre": list(enumerate(GENRES)),
        "film": [(n, f"{name()} {name()}", dice.randrange(60, 180)) for n in range(FILMS)],
        "film_genre": [(n, n % FILMS, (n + n // FILMS) % len(GENRES)) for n in range(FILMS * 3 // 2)],
        "customer": [(n, CHAINS[n % 4], name(), name(), f"c{n}@example.com") for n in range(CUSTOMERS)],
        "rental": [rental(n) for n in range(RENTALS)],
    }


def build(url):
    driver = {"postgresql": "postgresql+psycopg", "mysql": "mysql+pymysql"}.get(
        url.get_backend_name(), "sqlite"
    )
    with create_engine(url.set(drivername=driver)).begin() as connection:
        if inspect(connection).has_table("rental"):
            return
        metadata.create_all(connection)
        for name, rows in _rows().items():
            table = metadata.tables[name]
            connection.execute(table.insert(), [dict(zip(table.c.keys(), row, strict=True)) for row in rows])
            connection.exec_driver_sql(f"ANALYZE {'TABLE ' * ('mysql' in driver)}{name}")
