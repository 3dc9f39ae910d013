"""One SELECT as a checked plan."""

from datetime import UTC, datetime

from sqlglot import exp
from sqlglot.tokenizer_core import TokenType

from fidara_core import PlanError
from fidara_core.catalogue import Catalogue
from fidara_core.catalogue.sql import (
    DUCKDB,
    MYSQL,
    POSTGRES,
    SQLITE,
    Flavour,
    depth_refused,
    parse_tokens,
    tokenize,
)
from fidara_core.ir import Plan, check
from fidara_tools.from_sql.reader import QueryReader
from fidara_tools.from_sql.scope import QueryScope
from fidara_tools.from_sql.steps import Steps

FLAVOURS = {
    "sqlite": SQLITE,
    "postgres": POSTGRES,
    "postgresql": POSTGRES,
    "mysql": MYSQL,
    "mariadb": MYSQL,
    "duckdb": DUCKDB,
}
_QUERY_STARTS = (TokenType.SELECT, TokenType.WITH, TokenType.L_PAREN, TokenType.FROM)


def read_statement(sql: str, dialect: str, catalogue: Catalogue) -> Plan:
    flavour, steps = _flavour_named(dialect), Steps(catalogue)
    with depth_refused():
        plan = steps.plan(
            QueryReader(flavour, QueryScope(), catalogue, steps).query(_parse_query(sql, flavour))
        )
    check(plan, catalogue, today=datetime.now(UTC).date())
    return plan


def _flavour_named(dialect: str) -> Flavour:
    if flavour := FLAVOURS.get(dialect.strip().lower()):
        return flavour
    raise PlanError(f"The dialect must be one of: {', '.join(FLAVOURS)}.")


def _parse_query(sql: str, flavour: Flavour) -> exp.Expr:
    tokens = tokenize(sql, flavour)
    if not tokens or tokens[0].token_type not in _QUERY_STARTS:
        raise PlanError("Only a SELECT can become a plan.")
    return parse_tokens(sql, tokens, flavour)
