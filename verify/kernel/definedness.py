"""The relations under which a formula is defined."""

from collections.abc import Iterator, Mapping

from ..language.schemas import conditions
from ..language.tree import BINDERS, INDEX, ZERO, Expr, for_all, ge, gt, number, term
from ..theories import OPERATIONS
from .normal import Normal

FALSE = gt(ZERO)
FOREVER = Expr("forever")  # the end of a `ForAll` that has none


def at_root(e: Expr, normal: Normal, horizons: Mapping[str, Expr]) -> Iterator[Expr]:
    """The conditions of the outermost operation alone."""
    statement = normal.statement
    if e.op == "pow":
        yield from _of_power(e.args[0], e.args[1], normal)
    elif e.op == "inf" and not statement.has_infimum(e.args[0]):
        yield FALSE
    elif e.op == "at" and e.label in statement.recursions:
        yield ge(e.args[0], statement.recursions[e.label].first)
        if e.label in horizons:
            yield ge(horizons[e.label], e.args[0])
    elif e.op in OPERATIONS and OPERATIONS[e.op].defined:
        yield from (condition for condition in conditions(e) if not _is_plain_arithmetic(condition))


def _is_plain_arithmetic(relation: Expr) -> bool:
    """Such as 2*2 > 0, which a division by 2 would ask for."""
    left, right = map(number, relation.args)
    return relation.op == ">" and left is not None and right is not None and left > right


def _of_power(base: Expr, exponent: Expr, normal: Normal) -> Iterator[Expr]:
    """A fractional power needs a base that is not negative, and a negative power one that is not zero."""
    fixed = number(exponent)
    if fixed is not None:
        if fixed.denominator > 1:
            yield ge(base)
        if fixed < 0:
            yield gt(base * base)
    elif normal.is_whole(normal(exponent)):
        yield gt(Expr("max", base * base, exponent + 1))
    else:
        yield from (ge(base), gt(Expr("max", base, exponent)))


def _conditions(e: Expr, normal: Normal, horizons: Mapping[str, Expr], necessary: bool) -> list[Expr]:
    found: dict[Expr, list[Expr]] = {}

    def visit(node: Expr) -> list[Expr]:
        if node not in found:
            parts = [visit(arg) for arg in node.args]
            if node.op in BINDERS:
                parts[0] = [for_all(part, node.label, *node.args[1:]) for part in parts[0]]
            only_sufficient = node.op == "inf" or (node.op == "pow" and number(node.args[1]) is None)
            own = [] if necessary and only_sufficient else at_root(node, normal, horizons)
            found[node] = list(dict.fromkeys([*(c for part in parts for c in part), *own]))
        return found[node]

    return visit(e)


def implied(formula: Expr, normal: Normal) -> list[Expr]:
    """Relations that hold wherever the formula is defined."""
    return _conditions(formula, normal, {}, necessary=True)


def required(formula: Expr, normal: Normal, horizons: Mapping[str, Expr]) -> list[Expr]:
    """Relations that make the formula defined.

    Each recursion that it uses must be defined up to its horizon: at every index, if it has none.
    """
    statement = normal.statement
    terms = []
    for label in sorted({e.label for e in statement.reach(formula) if e.op == "at"} & set(statement.recursions)):
        d = statement.recursions[label]
        terms += [*d.starts, for_all(d.rule, INDEX.label, term(d.last + 1), horizons.get(label, FOREVER))]
    return list(dict.fromkeys(c for e in (*terms, formula) for c in _conditions(e, normal, horizons, necessary=False)))
