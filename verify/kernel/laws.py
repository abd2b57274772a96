"""A law of the theories at an instance: what must hold there, and what follows."""

from functools import cache, lru_cache

from ..language.errors import require
from ..language.schemas import schema
from ..language.tree import INDICES, Expr, instantiate, number
from ..theories import LAWS
from ..theories.declarations import COUNT, FUNCTION, INTEGER, MAP, SCALAR, SEQUENCE, TABLE, VECTOR
from .normal import Normal

Instance = tuple[tuple[Expr, ...], Expr]  # premises, and a conclusion
_INDICES_OF = {SEQUENCE: {INDICES[0].label}, TABLE: {index.label for index in INDICES}}


def free_indices(title: str, terms: tuple[Expr, ...]) -> set[str]:
    """The indices that must be bound where the law is used. A sequence is written at `INDICES`, which it binds."""
    require(title in LAWS, f"there is no law '{title}'")
    sorts = schema(title).variables.values()
    return {label for e, sort in zip(terms, sorts, strict=False) for label in e.free - _INDICES_OF.get(sort, set())}


def law_instance(normal: Normal, title: str, terms: tuple[Expr, ...]) -> Instance:
    """`terms` has a value for each variable of the law, in order."""
    require(title in LAWS and len(terms) == len(schema(title).variables), f"there is no law '{title}' for these terms")
    statement, values = normal.statement, dict(zip(schema(title).variables, terms, strict=True))
    for label, sort in schema(title).variables.items():
        require(_has_sort(normal, values[label], sort), f"`{label}` of the law '{title}' must be a {sort}")
    for prop in _properties(title, terms):
        require(statement.kind(terms[0]) and prop in statement.has(terms[0]), f"'{title}' needs `{prop.op}`")
    for label in _bounded_below(title):
        require(statement.has_infimum(values[label]), f"'{title}' needs a finite infimum")
    if not _takes_means(title):
        return _instance(title, terms, None)
    require(statement.kind(terms[0]) and statement.declared[terms[0].label].drawn, f"'{title}' is about a draw")
    time = statement.drawn_at(terms[0])
    for label, sort in schema(title).variables.items():
        require(sort != VECTOR or normal.clock.known(values[label], time), f"`{label}` is not known before the draw")
    return _instance(title, terms, time if terms[0].args else None)


def _has_sort(normal: Normal, e: Expr, sort: str) -> bool:
    statement = normal.statement
    if sort in (FUNCTION, MAP):
        return statement.sort(e) == sort and bool(normal.reference(e))
    if sort == INTEGER:
        return normal.is_whole(normal(e))
    if sort == COUNT:
        count = number(e)
        return count is not None and count.denominator == 1 and 1 <= count <= 10_000
    return sort != SCALAR or not statement.varies(e)  # any term has entries, and stands for the vector of them


@lru_cache(maxsize=1 << 16)
def _instance(title: str, terms: tuple[Expr, ...], time: Expr | None) -> Instance:
    law, values = schema(title), dict(zip(schema(title).variables, terms, strict=True))
    return tuple(instantiate(premise, values, time) for premise in law.assume), instantiate(law.show, values, time)


@lru_cache(maxsize=1 << 16)
def _properties(title: str, terms: tuple[Expr, ...]) -> tuple[Expr, ...]:
    values = dict(zip(schema(title).variables, terms, strict=True))
    return tuple(instantiate(prop, values) for prop in schema(title).has)


def _nodes(title: str, op: str) -> list[Expr]:
    return [e for formula in (*schema(title).assume, schema(title).show) for e in formula.walk() if e.op == op]


@cache
def _bounded_below(title: str) -> list[str]:
    return [e.args[0].label for e in _nodes(title, "inf")]


@cache
def _takes_means(title: str) -> bool:
    return bool(_nodes(title, "E"))
