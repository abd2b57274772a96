"""Where some polynomial facts hold, and the signs that follow there.

A goal is factored. An irreducible factor is split into simpler parts, by dividing by a fact or
completing a square, and sample points say at once which splits are worth following.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from ...kernel import proofs
from ...kernel.algebra import Frac, factors, tree
from ...kernel.normal import Normal
from ...kernel.proofs import NOTHING, POSITIVE_ONE, Proof, law, plus, times, weight
from ...language.errors import Rejected
from ...language.tree import Expr, ge, gt
from ..budget import Budget
from ..facts import UNITY, Known, as_fact, coefficients, divide, raised, size, square_of
from .admitting import admit
from .cases import by_cases
from .decompositions import decompositions
from .points import Points, sample
from .powers import by_powers

WORK = 250


class Domain:
    """Where some facts hold. An equation that is linear in an atom leads to an `inner` domain without it."""

    DEPTH = 7  # how often a polynomial may be split into simpler ones

    def __init__(self, facts: Sequence[Known], normal: Normal, budget: Budget, splits: int = 3) -> None:
        self.normal, self.budget, self.splits = normal, budget, splits
        self.facts: list[Known] = []
        self.absurd: Proof | None = None
        self.proved: dict[tuple[Frac, bool], Proof] = {}
        self.failed: dict[tuple[Frac, bool], int] = {}
        self.inner: tuple[Expr, Frac, Proof, Domain] | None = None
        self._open: set[tuple[Frac, bool]] = set()
        self._sides: dict[Frac, Domain] = {}
        self._nonzero: dict[Frac, bool] = {}
        self.settled = False
        budget.spend(0.1 * len(facts))
        waiting = sorted({(f.value, f.sign): f for f in reversed(facts)}.values(), key=lambda f: size(f.value))
        for _ in range(2):
            later = [simpler for fact in waiting if (simpler := admit(self, fact))]
            self.facts, waiting = [fact for fact in self.facts if fact not in later], later
            self.failed.clear()
        self.facts += waiting
        if not self.absurd:
            self._eliminate()
        self.settled = True
        self.failed.clear()

    def _eliminate(self) -> None:
        options = []
        for fact in self.relations:
            for x in fact.value.atoms:
                if max(by := coefficients(fact.value, x)) == 1:
                    uses = sum(x.key in other.value.keys for other in self.facts)
                    defines = any(
                        a.op in ("root", "norm") and max(coefficients(fact.value, a)) > 1 for a in fact.value.atoms
                    )
                    options.append(((size(by[1]) * (not defines), -x.size, uses, x.key), fact, x, by[1]))
        for _, fact, x, c in sorted(options, key=lambda option: option[0]):
            if equation := self.scale(Frac.of(1) / c, fact.proof, 2):
                value = Frac.atom(x) - fact.value / c
                try:
                    others = [replace(f, value=f.value.substitute(x, value)) for f in self.facts if f is not fact]
                except Rejected:
                    continue
                others += self._still_nonzero(x, value)
                self.inner = x, value, equation, Domain(others, self.normal, self.budget, self.splits)
                if absurd := self.inner[3].absurd:
                    self.absurd = as_fact(Frac.of(0), ">", proofs.eliminate(x, equation, absurd))
                return

    def _still_nonzero(self, x: Expr, value: Frac) -> list[Known]:
        changed = sorted((f for f in self.normal.nonzero if x.key in f.keys), key=lambda f: tree(f).key)
        signed = {fact.value for fact in self.facts if fact.sign == ">"}
        return [
            Known((f * f).substitute(x, value), ">", square_of(f))
            for f in changed
            if f not in signed and -f not in signed
        ]

    @property
    def relations(self) -> list[Known]:
        return [fact for fact in self.facts if fact.sign == "=="]

    @cached_property
    def points(self) -> Points | None:
        """Points of a domain that has no `inner`."""
        self.budget.spend(0.4 * len(self.facts))
        return sample(self.facts)

    @property
    def core(self) -> Domain:
        return self.inner[3].core if self.inner else self

    def reduced(self, p: Frac) -> Frac:
        """`p` in the atoms of the core."""
        return self.inner[3].reduced(p.substitute(self.inner[0], self.inner[1])) if self.inner else p

    def from_core(self, proof: Proof) -> Proof:
        """A proof of a goal here, from one in the core."""
        return proofs.eliminate(self.inner[0], self.inner[2], self.inner[3].from_core(proof)) if self.inner else proof

    @cached_property
    def powers(self) -> list[tuple[Known, Expr]]:
        """Equations that lower the power of an atom, each with that atom; the outermost atoms first."""
        found: list[tuple[Known, Expr]] = []
        for fact in self.relations:
            for x in sorted(fact.value.atoms, key=lambda a: -a.size):
                by = coefficients(fact.value, x)
                if by[max(by)].constant is not None and all(x is not other for _, other in found):
                    found.append((fact, x))
                    break
        return sorted(found, key=lambda pair: -pair[1].size)

    def remainder(self, p: Frac) -> tuple[Frac, list[tuple[Frac, Known]]]:
        """A polynomial modulo the equations, and the multiple of each that was taken off."""
        taken = []
        for fact, x in self.powers:
            if x.key in p.keys:
                quotient, p = divide(p, fact.value, x)
                if quotient:
                    taken.append((quotient, fact))
        return p, taken

    def assuming(self, p: Frac, strict: bool) -> Domain:
        """One side of `cases` on p (if strict), or on -p."""
        if p not in self._sides:
            proof = proofs.fact(gt(tree(p)) if strict else ge(-tree(-p)))
            case = Known(p, ">" if strict else ">=", proof)
            if not strict and (other := self.sign(-p)):
                case = Known(p, "==", proofs.antisymmetry(proof, other))
            self._sides[p] = Domain([*self.facts, case], self.normal, self.budget, self.splits - 1)
        return self._sides[p]

    # Proving

    def sign(self, p: Frac, strict: bool = False, depth: int | None = None) -> Proof | None:
        """A proof whose fact is exactly `p >= 0`, or `p > 0`."""
        if depth is None:
            with self.budget.at_most(WORK * (1 + self.splits)):
                return self.sign(p, strict, 2) or self.sign(p, strict, self.DEPTH)
            return None
        content, parts = factors(p)
        if not content:
            return NOTHING if not strict else self.absurd and as_fact(p, ">", self.absurd)
        if self.settled and not self.inner and depth > 2 and not self.allows(p, strict):
            return None
        found, turn = [weight(abs(content))], 1 if content > 0 else -1
        odd = [factor for factor, n in parts if n % 2]
        for factor, n in parts:
            firm = strict or n < 0
            if n % 2 == 0:
                proof = self.nonzero_square(factor, depth) if firm else square_of(factor)
            else:
                sides = [turn] if factor is odd[-1] else [1, -1]
                side, proof = next(
                    ((s, one) for s in sides if (one := self.irreducible(factor * s, firm, depth))), (0, None)
                )
                turn *= side
            if proof is None:
                return self._whole(p, strict, depth) if len(parts) > 1 or n > 1 else None
            found += raised(proof, n if n % 2 else n // 2)
        return times(*found) if turn > 0 else self._whole(p, strict, depth)

    def _whole(self, p: Frac, strict: bool, depth: int) -> Proof | None:
        """For a product whose factors have no sign of their own."""
        if p.denominator == Frac.of(1):
            return self.irreducible(p, strict, depth)
        below = self._square_of_denominator(p, depth)
        above = below and self.sign(p * p.denominator**2, strict, depth)
        return above and below and times(above, proofs.inverse(below))

    def _square_of_denominator(self, p: Frac, depth: int | None) -> Proof | None:
        content, parts = factors(p.denominator)
        found = [weight(content**2)]
        for factor, n in parts:
            if (proof := self.nonzero_square(factor, self.DEPTH if depth is None else depth)) is None:
                return None
            found += [proof] * n
        return times(*found)

    def nonzero_square(self, factor: Frac, depth: int) -> Proof | None:
        if factor in self.normal.nonzero:
            return square_of(factor)
        for side in (factor, -factor):
            if proof := self.irreducible(side, True, depth):
                return times(proof, proof)
        return self.irreducible(factor * factor, True, min(depth, 1))

    def nonzero(self, factor: Frac) -> bool:
        if factor not in self._nonzero:
            self._nonzero[factor] = False
            with self.budget.at_most(WORK / 3):
                self._nonzero[factor] = bool(self.sign(factor * factor, strict=True))
        return self._nonzero[factor]

    def scale(self, c: Frac, equation: Proof, depth: int | None = None) -> Proof | None:
        """An equation times any rational function whose denominator is not zero."""
        if c == Frac.of(1):
            return equation
        if (below := self._square_of_denominator(c, depth)) is None:
            return None
        return times(
            proofs.scale(tree(c * c.denominator**2), equation),
            POSITIVE_ONE if below is POSITIVE_ONE else proofs.inverse(below),
        )

    def zero(self, p: Frac) -> Proof | None:
        """A proof of `p == 0` from the equations, in a domain that has no `inner`."""
        rest, taken = self.remainder(p * p.denominator)
        found = [self.scale(c / p.denominator, fact.proof) for c, fact in taken]
        return None if rest or None in found else plus(*filter(None, found))

    def allows(self, p: Frac, strict: bool = False) -> bool:
        return not self.settled or self.points is None or self.points.allows(p, strict)

    def irreducible(self, p: Frac, strict: bool, depth: int) -> Proof | None:
        key = p, strict
        if key not in self.proved and self.failed.get(key, -1) < depth and key not in self._open:
            self._open.add(key)
            try:
                proof = self.proved.get((p, True)) or self._search(p, strict, depth)
            finally:
                self._open.discard(key)
            if proof:
                self.proved[key] = proof
            self.failed[key] = depth
        return self.proved.get(key)

    def _search(self, p: Frac, strict: bool, depth: int) -> Proof | None:
        self.budget.spend(0.05 + len(p.num) / 100 + (len(p.num) / 15) ** 2)
        sign = ">" if strict else ">="
        if self.absurd:
            return as_fact(p, sign, self.absurd)
        if proof := self._from_one_fact(p, strict) or (self._by_terms(p, strict, min(depth, 1)) if depth else None):
            return proof
        nonzero = (
            strict
            and depth
            and len(p.num) < 6
            and (square_of(p) if {p, -p} & self.normal.nonzero else self._from_one_fact(p * p, True))
        )
        if nonzero and (proof := self.irreducible(p, False, depth)):
            return law("taking roots strictly", tree(p), 0, 2, given=(proof, nonzero))
        if self.inner:
            x, value, equation, inner = self.inner
            proof = inner.sign(p.substitute(x, value), strict, depth)
            return proof and as_fact(p, sign, proofs.eliminate(x, equation, proof))
        if depth < 2 or not self.allows(p, strict):
            return None
        rest, taken = self.remainder(p)
        if taken and (proof := self.sign(rest, strict, depth)) and (zero := self.zero(p - rest)):
            return plus(proof, zero)
        for parts in decompositions(self, p):
            if proof := self.combine(parts, strict, depth - 1):
                return proof
        return by_powers(self, p, strict, depth - 1) or by_cases(self, p, strict, depth)

    def _from_one_fact(self, p: Frac, strict: bool) -> Proof | None:
        lead = max(p.num)
        for fact in self.facts:
            if fact.value.keys == p.keys and lead in fact.value.num:
                ratio = Fraction(str(p.num[lead] / fact.value.num[lead]))
                rest = (p - fact.value * ratio).constant
                if (
                    rest is not None
                    and (ratio > 0 or fact.sign == "==")
                    and (rest > 0 or (rest == 0 and (fact.sign == ">" or not strict)))
                ):
                    scaled = (
                        times(weight(ratio), fact.proof)
                        if ratio > 0
                        else proofs.scale(tree(Frac.of(ratio)), fact.proof)
                    )
                    return plus(scaled, weight(rest))
        return None

    def _by_terms(self, p: Frac, strict: bool, depth: int) -> Proof | None:
        if len(p.num) == 1:  # an atom, bounded by something whose sign is known
            for fact in self.facts if len(p.keys) == 1 else []:
                by = coefficients(fact.value, p.atoms[0])
                ratio = (by[1] * Frac.atom(p.atoms[0]) / p).constant if set(by) == {0, 1} else None
                if ratio and ratio > 0 and (proof := self.sign(-by[0], strict and fact.sign != ">", depth)):
                    return times(weight(1 / ratio), plus(fact.proof, proof))
            return None
        return self.combine([(Frac({m: c}), UNITY) for m, c in sorted(p.num.items())], strict, depth)

    def combine(self, parts: list[tuple[Frac, Known]], strict: bool, depth: int) -> Proof | None:
        """Prove a sum of multiples of facts, by proving the sign of each multiplier."""
        found = []
        for c, fact in parts:
            if (proof := self.sign(c, False, depth)) is None:
                return None
            found.append(times(proof, fact.proof))
        for i, (c, fact) in enumerate(parts if strict else []):
            if fact.sign == ">" and (proof := self.sign(c, True, depth)):
                return plus(*found[:i], times(proof, fact.proof), *found[i + 1 :])
        return None if strict else plus(*found)

    def by_contradiction(self, p: Frac, strict: bool) -> Proof | None:
        if self.inner:
            proof = self.core.by_contradiction(self.reduced(p), strict)
            return proof and self.from_core(proof)
        if p.denominator != Frac.of(1) or not self.allows(p, strict):
            return None
        case = p if strict else -p
        absurd = self.assuming(-p, not strict).contradiction()
        assumed = proofs.fact(gt(tree(case)) if strict else ge(-tree(case)))
        return absurd and proofs.cases(tree(case), *((assumed, absurd) if strict else (absurd, assumed)))

    def contradiction(self) -> Proof | None:
        """A proof that the facts cannot all hold."""
        if self.absurd or self.inner:
            found = self.absurd or self.core.contradiction()
            return found and (self.absurd or as_fact(Frac.of(0), ">", self.from_core(found)))
        for fact in reversed(self.facts) if self.points is None else []:
            others = Domain([f for f in self.facts if f is not fact], self.normal, self.budget, 1)
            if proof := others.sign(-fact.value, fact.sign != ">"):
                return plus(proof, fact.proof)
            if fact.sign == "==" and (proof := others.sign(fact.value, True)):
                return plus(proof, proofs.scale(tree(Frac.of(-1)), fact.proof))
        return None
