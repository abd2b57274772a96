"""Simplify a fact as it joins a domain."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...kernel import proofs
from ...kernel.algebra import Frac, factors, tree
from ...kernel.context import Fact
from ...kernel.proofs import plus, times, weight
from ..facts import Known, raised

if TYPE_CHECKING:
    from .domain import Domain


def admit(domain: Domain, fact: Known) -> Known | None:
    """Add a fact without its factors of known sign. Return it if it still has several."""
    content, parts = factors(fact.value)
    found, rest, turn = [weight(1 / abs(content) if content else 1)], [], 1 if content >= 0 else -1
    for factor, n in parts if len(parts) > 1 or fact.sign == "==" or (parts and parts[0][1] < 0) else []:
        side = next((s for s in (1, -1) if domain.irreducible(factor * s, True, 1)), 0)
        if side:
            found += raised(domain.proved[factor * side, True], -n)
            turn *= side ** abs(n)
        elif (n < 0 or fact.sign == "==" or n > 1) and (nonzero := domain.nonzero_square(factor, 0)):
            halves = n // 2 if fact.sign != "==" else (n + 1) // 2
            found += raised(nonzero, -halves)
            if n != 2 * halves:
                rest.append((factor, n - 2 * halves))
        else:
            rest.append((factor, n))
    if len(found) == 1 and not rest:
        rest = list(parts)
    value = Frac.of(turn if content else 0)
    for factor, n in rest:
        value *= factor**n
    simpler = Known(value, fact.sign, times(*found, fact.proof))
    if fact.sign == "==":
        simpler = Known(value * value.denominator, "==", proofs.scale(tree(value.denominator), simpler.proof))
    if Fact(simpler.value, simpler.sign).absurd:
        domain.absurd = simpler.proof
    if simpler.value.constant is not None or any(n < 0 for _, n in factors(simpler.value)[1]):
        return None
    if opposite := next((f for f in domain.facts if f.value == -simpler.value), None):
        if ">" in (opposite.sign, simpler.sign):
            domain.absurd = plus(simpler.proof, opposite.proof)
        simpler = Known(simpler.value, "==", proofs.antisymmetry(simpler.proof, opposite.proof))
    domain.facts.append(simpler)
    return simpler if len(rest) > 1 else None
