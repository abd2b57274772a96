"""Ways to write a polynomial as a sum of multiples of facts and squares, whose multipliers are simpler than it."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, combinations
from typing import TYPE_CHECKING

import numpy as np

from ...kernel.algebra import Frac
from ...kernel.proofs import times
from ...language.tree import Expr
from ..facts import UNITY, Known, coefficients, divide, square_of
from .points import evaluate

if TYPE_CHECKING:
    from .domain import Domain


Parts = list[tuple[Frac, Known]]  # multipliers, each with its fact


def decompositions(domain: Domain, p: Frac) -> Iterator[Parts]:
    """Those whose multipliers are not negative at any sample point."""

    def simplicity(x: Expr) -> tuple[int, int, int]:
        return max(coefficients(p, x)), -x.size, sum(x.key in fact.value.keys for fact in domain.facts)

    atoms = sorted(p.atoms, key=simplicity)
    bounds = {x: [f for f in domain.facts if x.key in f.value.keys and f.sign != "=="] for x in atoms}
    options = chain(
        _term_for_term(domain, p),
        _about_a_minimum(p),
        _by_division(domain, p, bounds),
        *(chain(_completed_square(p, x), between_bounds(domain, p, x, bounds[x])) for x in atoms),
    )
    for parts in options:
        domain.budget.spend(0.1 + sum(len(c.num) * len(c.den) for c, _ in parts) / 30)
        if all(domain.allows(c) for c, _ in parts):
            yield parts


def _square(root: Frac) -> Known:
    return Known(root * root, ">=", square_of(root))


def _term_for_term(domain: Domain, p: Frac) -> Iterator[Parts]:
    """Take out a multiple of a fact whose terms all stand in `p`."""
    for fact in domain.facts:
        if fact.sign != "==" and 1 < len(fact.value.num) < len(p.num) and fact.value.keys <= p.keys:
            lead = max(fact.value.num)
            for c in (Frac({m: a}) / Frac({lead: fact.value.num[lead]}) for m, a in sorted(p.num.items())):
                if all(p.num.get(m) == a for m, a in (c * fact.value).num.items()):
                    yield [(p - c * fact.value, UNITY), (c, fact)]


def _about_a_minimum(p: Frac) -> Iterator[Parts]:
    """Take out a square about a local minimum, and leave just enough of it to hold the tangent."""
    for x, place in _dips(p):
        root = Frac.atom(x) - place
        quotient, rest = divide(p, root * root, x)
        if height := rest.substitute(x, Frac.of(place)):
            kept = coefficients(rest, x).get(1, Frac.of(0)) ** 2 / (height * 2)
            yield [(quotient - kept, _square(root)), (rest + kept * root * root, UNITY)]


def _by_division(domain: Domain, p: Frac, bounds: dict[Expr, list[Known]]) -> Iterator[Parts]:
    """Divide by a fact, as a polynomial in one atom. The facts that bring in no new atom come first."""
    for close in (True, False):
        for x, facts in bounds.items():
            for fact in facts:
                if (fact.value.keys <= p.keys) == close and _worth_dividing(domain, p, fact.value, x):
                    quotient, rest = divide(p, fact.value, x)
                    if quotient:
                        yield [(rest, UNITY), (quotient, fact)]


def _completed_square(p: Frac, x: Expr) -> Iterator[Parts]:
    by = coefficients(p, x)
    if max(by) == 2 and 1 in by:
        root, c = Frac.atom(x) * by[2] * 2 + by[1], Frac.of(1) / (by[2] * 4)
        yield [(c, _square(root)), (p - c * root * root, UNITY)]


def between_bounds(domain: Domain, p: Frac, x: Expr, bounds: list[Known]) -> Iterator[Parts]:
    """Between a lower and an upper bound on x, `p` is its chord plus a multiple of their product."""
    for f, g in combinations([fact for fact in bounds if max(coefficients(fact.value, x)) == 1], 2):
        a, b = coefficients(f.value, x), coefficients(g.value, x)
        width = a[1] * b.get(0, 0) - b[1] * a.get(0, 0)
        if width and domain.allows(-a[1] * b[1]):
            quotient, rest = divide(p, f.value * g.value, x)
            r0, r1 = (coefficients(rest, x).get(n, Frac.of(0)) for n in (0, 1))
            product = Known(f.value * g.value, ">=", times(f.proof, g.proof))
            ends = [((r1 * b.get(0, 0) - r0 * b[1]) / width, f), ((r0 * a[1] - r1 * a.get(0, 0)) / width, g)]
            yield [(quotient, product), *ends]
            if quotient:
                yield [(quotient, product), (rest, UNITY)]


def _worth_dividing(domain: Domain, p: Frac, divisor: Frac, x: Expr) -> bool:
    """For a linear bound, the remainder is `p` at the bound: it must lie between 0 and `p`."""
    by = coefficients(divisor, x)
    if max(by) > 1 or not domain.settled or domain.points is None:
        return True
    edge = -domain.points.at(by.get(0, Frac.of(0))) / domain.points.at(by[1])
    value, magnitude = evaluate(p, {**{key: domain.points[key] for key in p.keys}, x.key: edge})
    here, scale = evaluate(p, domain.points)
    slack = 1e-9 * (magnitude + scale)
    return not ((value < -slack) | (value > here + slack)).any()


def _dips(p: Frac) -> Iterator[tuple[Expr, Fraction]]:
    """Rationals near the local minima of a polynomial in one atom, beyond a quadratic."""
    if len(p.keys) == 1 and p.denominator == Frac.of(1) and 2 < max(by := coefficients(p, p.atoms[0])) < 13:
        curve = np.polynomial.Polynomial([float(by.get(n, Frac.of(0)).constant or 0) for n in range(max(by) + 1)])
        for z in curve.deriv().roots():
            if not z.imag and curve.deriv(2)(z.real) > 0:
                yield from ((p.atoms[0], Fraction(float(z.real)).limit_denominator(limit)) for limit in (100, 10**6))
