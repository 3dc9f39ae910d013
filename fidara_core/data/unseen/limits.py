"""The conditions by which a scope hides a table's rows, and the values that prove a row is not hidden."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from fidara_core.catalogue.access import Access
from fidara_core.catalogue.model import Rule

# One read of a table, then the (table, column) steps from there to a column, following foreign keys.
Term = tuple[object, ...]


@dataclass(frozen=True)
class Readable:
    """The fact that a value is this key, or this name, of a record that the user can read."""

    table: str
    column: str
    is_name: bool = False


# What can be known of a value: that it stands for a readable record, or that it passes a scope's rule.
Fact = Readable | Rule
Proof = frozenset[tuple[Term, Fact]]


@dataclass(frozen=True)
class Limit:
    """One condition that may hide rows of `table`. A row passes it if all of any one proof holds for that row.

    For orders scoped through customers in some regions, each of these is a proof: the order is readable, its
    customer is readable, or its customer's region is one of those regions. The condition's `source` is then customers.
    """

    table: str
    proofs: frozenset[Proof] = frozenset()
    source: str = ""

    def within(self, terms: Collection[Term]) -> "Limit":
        """The same limit with only the proofs that use these terms."""
        kept = (proof for proof in self.proofs if all(term in terms for term, _ in proof))
        return replace(self, proofs=frozenset(kept))

    def is_passed(self, known: Collection[tuple[Term, Fact]]) -> bool:
        return any(all(part in known for part in proof) for proof in self.proofs)


def limits_of(access: Access, table: str, start: Term) -> Iterator[Limit]:
    """The table's own conditions, and those of each parent that it is scoped through."""
    name, proofs = table, set[Proof]()
    while True:
        scope = access.tables[name]
        for key in unique_keys(access, name):
            proofs.add(frozenset(((*start, (name, column)), Readable(name, column)) for column in key))
        if len(names := access.catalogue.tables[name].name_columns) == 1:
            proofs.add(frozenset({((*start, (name, names[0])), Readable(name, names[0], is_name=True))}))
        if scope.row_filter and not scope.whole:
            yield Limit(table, frozenset(proofs), name)
        for rule in scope.rules:
            if rule != scope.tenant_rule and not scope.whole:
                own = frozenset({((*start, (name, rule.column)), _unnamed(rule))})
                yield Limit(table, frozenset({*proofs, own}), name)
        if (via := scope.via) is None:
            return
        pairs = zip(via.columns, via.references, strict=True)
        proofs.add(frozenset(((*start, (name, own)), Readable(via.table, key)) for own, key in pairs))
        start, name = (*start, *((name, column) for column in via.columns)), via.table


def facts_of(access: Access, table: str, column: str) -> frozenset[Fact]:
    """What holds for this column in every row that the user can read."""
    scope = access.tables[table]
    facts: set[Fact] = {_unnamed(rule) for rule in scope.rules if rule.column == column}
    facts.add(Readable(table, column))
    if scope.via and column in scope.via.columns:
        key = scope.via.references[scope.via.columns.index(column)]
        facts |= facts_of(access, scope.via.table, key)
    return frozenset(facts)


def is_split_by(access: Access, table: str, keys: Collection[tuple[str, str]]) -> bool:
    """Whether a table's scope goes by what these columns name, as a rep's goes by rep."""
    if table not in access.tables:
        return False
    own = access.catalogue.tables[table]
    columns = {own.owner, *(rule.column for rule in access.tables[table].rules)}
    parents = {key.table for key in own.foreign_keys if columns.issuperset(key.columns)}
    return any(name in parents or (name == table and column in columns) for name, column in keys)


def unique_keys(access: Access, table: str) -> set[Sequence[str]]:
    """The primary key, and the keys that other tables are scoped through."""
    keys = {each.via.references for each in access.tables.values() if each.via and each.via.table == table}
    return {key for key in (*keys, access.catalogue.tables[table].primary_key) if key}


def admits(fact: Fact, value: object) -> bool:
    """Whether a value surely passes a rule. Other tests than equality may go by the database's collation."""
    return isinstance(fact, Rule) and fact.op == "in" and value is not None and str(value) in fact.values


def _unnamed(rule: Rule) -> Rule:
    """A rule without its column, so that the same rule on two tables is equal."""
    return Rule("", "in" if rule.op == "eq" else rule.op, tuple(sorted(map(str, rule.values))))
