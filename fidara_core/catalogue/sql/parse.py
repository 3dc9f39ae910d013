"""From text to sqlglot's tree, within limits."""

from functools import cache

from sqlglot import Dialect, Parser, exp
from sqlglot.errors import ParseError, SqlglotError
from sqlglot.tokenizer_core import Token, TokenType

from fidara_core.catalogue.sql.terms import cannot
from fidara_core.errors import PlanError

MAX_CHARACTERS = 20_000
MAX_NESTING = 25
POSTGRES = "postgres"


# Calls with a syntax of their own. sqlglot would also rewrite the rest, and lose what their dialect means.
_SPECIAL_CALLS = ("CAST", "TRY_CAST", "CONVERT", "EXTRACT", "POSITION", "SUBSTRING", "TRIM")
_JOINING_CALLS = ("STRING_AGG", "GROUP_CONCAT")


def parse_expression(sql: str) -> exp.Expr:
    return parse_tokens(sql, tokenize(sql, POSTGRES), POSTGRES, exp.Condition)


def shown(node: exp.Expr) -> str:
    """A piece of the input, short enough for a message."""
    text = node.sql(comments=False)
    return f"`{text if len(text) <= 80 else text[:79] + '…'}`"


def allow_only(node: exp.Expr, *understood: str) -> None:
    """Refuse a clause of a parsed node that is not `understood`, and so would be passed over in silence."""
    for key, value in node.args.items():
        if value and key not in understood:
            raise cannot(f"the {key.strip('_').replace('_', ' ').upper()} in {shown(node)}")


def unwrapped(node: exp.Expr) -> exp.Expr:
    """A parsed node without the parentheses around it."""
    while isinstance(node, exp.Paren):
        node = node.this
    return node


def is_nocase(node: exp.Expr) -> bool:
    """Whether a parsed node is `COLLATE NOCASE`."""
    return isinstance(node, exp.Collate) and node.expression.name.lower() == "nocase"


def tokenize(sql: str, dialect: str) -> list[Token]:
    """The tokens of some SQL. Raises `PlanError`."""
    if len(sql) > MAX_CHARACTERS:
        raise PlanError(f"The SQL is longer than {MAX_CHARACTERS:,} characters.")
    try:
        tokens = Dialect.get_or_raise(dialect).tokenize(sql.replace("\ufeff", " ", sql[:1] == "\ufeff"))
    except SqlglotError:
        raise PlanError("The SQL cannot be read: a quote or a comment is left open.") from None
    while tokens and tokens[-1].token_type == TokenType.SEMICOLON:
        tokens.pop()
    depth = 0
    for token in tokens:
        if token.token_type == TokenType.SEMICOLON:
            raise PlanError("Only one statement can become a plan.")
        depth += token.token_type in (TokenType.L_PAREN, TokenType.L_BRACKET, TokenType.L_BRACE)
        depth -= token.token_type in (TokenType.R_PAREN, TokenType.R_BRACKET, TokenType.R_BRACE)
        if depth > MAX_NESTING:
            raise PlanError(f"The SQL has brackets more than {MAX_NESTING} deep.")
    return tokens


def parse_tokens(sql: str, tokens: list[Token], dialect: str, into: type[exp.Expr] | None = None) -> exp.Expr:
    """The syntax tree of tokenized SQL. Raises `PlanError`."""
    parser = _parser_class(dialect)(dialect=dialect)
    try:
        trees = parser.parse_into(into, tokens, sql) if into else parser.parse(tokens, sql)
    except ParseError as error:
        place = "".join(
            f" at line {fault['line']}, near `{fault['highlight'][:40]}`" for fault in error.errors[:1]
        )
        raise PlanError(f"The SQL cannot be read{place}.") from None
    if trees[0] is None:
        raise PlanError("The SQL is empty.")
    return trees[0]


@cache
def _parser_class(dialect: str) -> type[Parser]:
    base = Dialect.get_or_raise(dialect).parser_class
    kept = {
        name: read for name, read in base.FUNCTION_PARSERS.items() if name in _SPECIAL_CALLS + _JOINING_CALLS
    }
    return type("PlainCalls", (base,), {"FUNCTIONS": {}, "FUNCTION_PARSERS": kept})
