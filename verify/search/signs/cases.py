"""Prove a sign in two cases."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from ...kernel import proofs
from ...kernel.algebra import Frac, factors, tree
from ...kernel.proofs import Proof
from ..facts import as_fact, coefficients

if TYPE_CHECKING:
    from .domain import Domain


def by_cases(domain: Domain, p: Frac, strict: bool, depth: int) -> Proof | None:
    if not (domain.settled and domain.splits and depth >= domain.DEPTH - 2):
        return None
    for case in list(dict.fromkeys(_splits(domain, p)))[:4]:
        if proof := _split(domain, case, p, strict):
            return proof
    return None


def _split(domain: Domain, case: Frac, p: Frac, strict: bool) -> Proof | None:
    domain.budget.spend(3)
    second = domain.assuming(-case, False).sign(p, strict, domain.DEPTH)
    first = second and domain.assuming(case, True).sign(p, strict, domain.DEPTH)
    return first and second and as_fact(p, ">" if strict else ">=", proofs.cases(tree(case), first, second))


def _splits(domain: Domain, p: Frac) -> Iterator[Frac]:
    """Factors of facts and of leading coefficients that may vanish or change sign; the lowest point of a curve."""
    sources = [fact.value for fact in domain.facts if fact.value.keys & p.keys and len(factors(fact.value)[1]) > 1]
    sources += [by[max(by)] for x in p.atoms if max(by := coefficients(p, x)) <= 2]
    if len(factors(p)[1]) > 1:
        sources.append(p)
    for factor, _ in (part for source in sources for part in factors(source)[1]):
        if factor not in (p, -p) and not domain.nonzero_square(factor, 3):
            yield factor if domain.allows(factor) or not domain.allows(-factor) else -factor
        elif not domain.allows(factor) and not domain.allows(-factor):
            yield factor
    if domain.points is not None and 0 < len(p.keys) <= 2:
        low = int(np.nanargmin(np.nan_to_num(domain.points.relative(p), nan=9)))
        x, *other = map(Frac.atom, p.atoms)
        unit = other[0] if other else Frac.of(1)
        if np.isfinite(place := domain.points.at(x)[low] / domain.points.at(unit)[low]):
            for limit in (2, 12, 200):
                case = x - unit * Fraction(place).limit_denominator(limit)
                if not domain.allows(case) and not domain.allows(-case):
                    yield case
