"""One SELECT as a checked plan."""

from datetime import UTC, datetime

from sqlglot import exp
from sqlglot.tokenizer_core import TokenType

from fidara_core import PlanError
from fidara_core.catalogue import Catalogue
from fidara_core.catalogue.sql import Dialect, depth_refused, parse_tokens, tokenize
from fidara_core.ir import Plan, check
from fidara_tools.from_sql.dialects import DuckDB, MySQL, PostgreSQL, SQLite
from fidara_tools.from_sql.reader import QueryReader
from fidara_tools.from_sql.scope import QueryScope
from fidara_tools.from_sql.steps import Steps

DIALECTS = {
    "sqlite": SQLite(),
    "postgres": PostgreSQL(),
    "postgresql": PostgreSQL(),
    "mysql": MySQL(),
    "mariadb": MySQL(),
    "duckdb": DuckDB(),
}
_QUERY_STARTS = (TokenType.SELECT, TokenType.WITH, TokenType.L_PAREN, TokenType.FROM)


def read_statement(sql: str, dialect_name: str, catalogue: Catalogue) -> Plan:
    dialect, steps = _dialect_named(dialect_name), Steps(catalogue)
    with depth_refused():
        plan = steps.plan(
            QueryReader(dialect, QueryScope(), catalogue, steps).query(_parse_query(sql, dialect))
        )
    try:
        check(plan, catalogue, today=datetime.now(UTC).date())
    except PlanError as error:
        # Whoever wrote the SQL has never seen the plan's steps. Where nothing plainer is left, the whole reason stays.
        error.args = (error.in_plain_words() or str(error),)
        raise
    return plan


def _dialect_named(name: str) -> Dialect:
    if dialect := DIALECTS.get(name.strip().lower()):
        return dialect
    raise PlanError(f"The dialect must be one of: {', '.join(DIALECTS)}.")


def _parse_query(sql: str, dialect: Dialect) -> exp.Expr:
    tokens = tokenize(sql, dialect.name)
    if not tokens or tokens[0].token_type not in _QUERY_STARTS:
        raise PlanError("Only a SELECT can become a plan.")
    return parse_tokens(sql, tokens, dialect.name)
