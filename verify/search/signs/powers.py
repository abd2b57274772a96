"""Remove a root from an inequality, by raising both sides to a power."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...kernel.algebra import Frac, tree
from ...kernel.proofs import Proof, law, plus
from ..facts import coefficients

if TYPE_CHECKING:
    from .domain import Domain


def by_powers(domain: Domain, p: Frac, strict: bool, depth: int) -> Proof | None:
    """Compare the positive and the negative terms through their powers."""
    exponents = [
        (x, set(coefficients(fact.value, x))) for fact in domain.facts for x in p.atoms if x.key in fact.value.keys
    ]
    powers = [(x, max(ns)) for x, ns in exponents if max(ns) > 1 and (x.op in ("root", "norm") or ns == {0, max(ns)})]
    degrees = {n for _, n in powers}
    roots = [x for x in dict(powers) if max(coefficients(p, x)) == 1]
    sides = [Frac({m: c for m, c in p.num.items() if c > 0})]
    for x in roots:
        part = coefficients(p, x)[1] * Frac.atom(x)
        sides.insert(0, part if domain.allows(part) else p - part)
    for n in sorted(degrees) if roots and len(p.num) < 12 else []:
        for a in dict.fromkeys(sides) if n < 5 else []:
            first = domain.sign(a, False, depth) if a and a != p else None
            if first and (second := _unfactored(domain, a**n - (a - p) ** n, strict, depth)):
                return law(
                    "taking roots strictly" if strict else "taking roots",
                    tree(a),
                    tree(a - p),
                    n,
                    given=(first, second),
                )
    return None


def _unfactored(domain: Domain, p: Frac, strict: bool, depth: int) -> Proof | None:
    """Without factoring first, which would lead back to the goal that `p` was made from."""
    rest, _ = domain.remainder(p)
    if rest != p and (proof := domain.sign(rest, strict, depth)) and (zero := domain.zero(p - rest)):
        return plus(proof, zero)
    return domain.irreducible(p, strict, depth) if p.constant is None else None
