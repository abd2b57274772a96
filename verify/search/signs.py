"""Prove the sign of a rational function of scalars from polynomial facts.

A goal is factored. An irreducible factor is split into simpler parts, by dividing by a fact or
completing a square, and sample points say at once which splits are worth following.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import combinations

import numpy as np

from ..kernel.algebra import Frac, factors, tree
from ..kernel.axioms import ge, gt
from ..kernel.context import Fact
from ..kernel.normal import Normal
from ..language.errors import Rejected
from ..language.tree import ONE, Expr
from .budget import Budget
from .facts import NOTHING, Known, Proof, axiom, coefficients, divide, plus, shown, size, square, times, weight
from .points import Points, evaluate, sample

DEPTH, WORK = 7, 250


class Domain:
    """Where some facts hold. An equation that is linear in an atom leads to an `inner` domain without it."""

    def __init__(self, facts: Sequence[Known], normal: Normal, budget: Budget, splits: int = 3) -> None:
        self.normal, self.budget, self.splits = normal, budget, splits
        self.facts: list[Known] = []
        self.absurd: Proof | None = None
        self.proofs: dict[tuple[Frac, bool], Proof] = {}
        self.failed: dict[tuple[Frac, bool], int] = {}
        self.inner: tuple[Expr, Frac, Proof, Domain] | None = None
        self._open: set[tuple[Frac, bool]] = set()
        self._sides: dict[Frac, Domain] = {}
        self._nonzero: dict[Frac, bool] = {}
        self._settled = False
        budget.spend(0.1 * len(facts))
        waiting = sorted({(f.value, f.sign): f for f in reversed(facts)}.values(), key=lambda f: size(f.value))
        for _ in range(2):
            later = [simpler for fact in waiting if (simpler := self._admit(fact))]
            self.facts, waiting = [fact for fact in self.facts if fact not in later], later
            self.failed.clear()
        self.facts += waiting
        if not self.absurd:
            self._eliminate()
        self._settled = True
        self.failed.clear()

    # Building

    def _admit(self, fact: Known) -> Known | None:
        """Add a fact without its factors of known sign. Return it if it still has several."""
        content, parts = factors(fact.value)
        proofs, rest, turn = [weight(1 / abs(content) if content else 1)], [], 1 if content >= 0 else -1
        for factor, n in parts if len(parts) > 1 or fact.sign == "==" or (parts and parts[0][1] < 0) else []:
            side = next((s for s in (1, -1) if self._irreducible(factor * s, True, 1)), 0)
            if side:
                proofs += _power(self.proofs[factor * side, True], -n)
                turn *= side ** abs(n)
            elif (n < 0 or fact.sign == "==" or n > 1) and (nonzero := self._nonzero_square(factor, 0)):
                halves = n // 2 if fact.sign != "==" else (n + 1) // 2
                proofs += _power(nonzero, -halves)
                rest += [(factor, n - 2 * halves)] * (n != 2 * halves)
            else:
                rest.append((factor, n))
        if len(proofs) == 1 and not rest:
            rest = list(parts)
        value = Frac.of(turn if content else 0)
        for factor, n in rest:
            value *= factor**n
        simpler = Known(value, fact.sign, times(*proofs, fact.proof))
        if fact.sign == "==":
            simpler = Known(value * value.denominator, "==", Expr("scale", tree(value.denominator), simpler.proof))
        if Fact(simpler.value, simpler.sign).absurd:
            self.absurd = simpler.proof
        if simpler.value.constant is not None or any(n < 0 for _, n in factors(simpler.value)[1]):
            return None
        if opposite := next((f for f in self.facts if f.value == -simpler.value), None):
            if ">" in (opposite.sign, simpler.sign):
                self.absurd = plus(simpler.proof, opposite.proof)
            simpler = Known(simpler.value, "==", Expr("antisymmetry", simpler.proof, opposite.proof))
        self.facts.append(simpler)
        return simpler if len(rest) > 1 else None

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
                    self.absurd = shown(Frac.of(0), ">", Expr("eliminate", x, equation, absurd))
                return

    def _still_nonzero(self, x: Expr, value: Frac) -> list[Known]:
        changed = sorted((f for f in self.normal.nonzero if x.key in f.keys), key=lambda f: tree(f).key)
        signed = {fact.value for fact in self.facts if fact.sign == ">"}
        return [
            Known((f * f).substitute(x, value), ">", square(f)) for f in changed if f not in signed and -f not in signed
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
        return Expr("eliminate", self.inner[0], self.inner[2], self.inner[3].from_core(proof)) if self.inner else proof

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
                taken += [(quotient, fact)] * bool(quotient)
        return p, taken

    def assuming(self, p: Frac, strict: bool) -> Domain:
        """One side of `cases` on p (if strict), or on -p."""
        if p not in self._sides:
            proof = Expr("fact", gt(tree(p)) if strict else ge(-tree(-p)))
            case = Known(p, ">" if strict else ">=", proof)
            if not strict and (other := self.sign(-p)):
                case = Known(p, "==", Expr("antisymmetry", proof, other))
            self._sides[p] = Domain([*self.facts, case], self.normal, self.budget, self.splits - 1)
        return self._sides[p]

    # Proving

    def sign(self, p: Frac, strict: bool = False, depth: int | None = None) -> Proof | None:
        """A proof whose fact is exactly `p >= 0`, or `p > 0`."""
        if depth is None:
            with self.budget.at_most(WORK * (1 + self.splits)):
                return self.sign(p, strict, 2) or self.sign(p, strict, DEPTH)
            return None
        content, parts = factors(p)
        if not content:
            return NOTHING if not strict else self.absurd and shown(p, ">", self.absurd)
        if self._settled and not self.inner and depth > 2 and not self._allows(p, strict):
            return None
        proofs, turn = [weight(abs(content))], 1 if content > 0 else -1
        odd = [factor for factor, n in parts if n % 2]
        for factor, n in parts:
            firm = strict or n < 0
            if n % 2 == 0:
                proof = self._nonzero_square(factor, depth) if firm else square(factor)
            else:
                sides = [turn] if factor is odd[-1] else [1, -1]
                side, proof = next(
                    ((s, found) for s in sides if (found := self._irreducible(factor * s, firm, depth))), (0, None)
                )
                turn *= side
            if proof is None:
                return self._whole(p, strict, depth) if len(parts) > 1 or n > 1 else None
            proofs += _power(proof, n if n % 2 else n // 2)
        return times(*proofs) if turn > 0 else self._whole(p, strict, depth)

    def _whole(self, p: Frac, strict: bool, depth: int) -> Proof | None:
        """For a product whose factors have no sign of their own."""
        if p.denominator == Frac.of(1):
            return self._irreducible(p, strict, depth)
        below = self._square_of_denominator(p, depth)
        above = below and self.sign(p * p.denominator**2, strict, depth)
        return above and below and times(above, Expr("inverse", below))

    def _square_of_denominator(self, p: Frac, depth: int | None) -> Proof | None:
        content, parts = factors(p.denominator)
        proofs = [weight(content**2)]
        for factor, n in parts:
            if (proof := self._nonzero_square(factor, DEPTH if depth is None else depth)) is None:
                return None
            proofs += [proof] * n
        return times(*proofs)

    def _nonzero_square(self, factor: Frac, depth: int) -> Proof | None:
        if factor in self.normal.nonzero:
            return square(factor)
        for side in (factor, -factor):
            if proof := self._irreducible(side, True, depth):
                return times(proof, proof)
        return self._irreducible(factor * factor, True, min(depth, 1))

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
            Expr("scale", tree(c * c.denominator**2), equation), *[Expr("inverse", below)] * (below is not ONE)
        )

    def zero(self, p: Frac) -> Proof | None:
        """A proof of `p == 0` from the equations, in a domain that has no `inner`."""
        rest, taken = self.remainder(p * p.denominator)
        proofs = [self.scale(c / p.denominator, fact.proof) for c, fact in taken]
        return None if rest or None in proofs else plus(*filter(None, proofs))

    def _allows(self, p: Frac, strict: bool = False) -> bool:
        return not self._settled or self.points is None or self.points.allows(p, strict)

    def _irreducible(self, p: Frac, strict: bool, depth: int) -> Proof | None:
        key = p, strict
        if key not in self.proofs and self.failed.get(key, -1) < depth and key not in self._open:
            self._open.add(key)
            try:
                proof = self.proofs.get((p, True)) or self._search(p, strict, depth)
            finally:
                self._open.discard(key)
            if proof:
                self.proofs[key] = proof
            self.failed[key] = depth
        return self.proofs.get(key)

    def _search(self, p: Frac, strict: bool, depth: int) -> Proof | None:
        self.budget.spend(0.05 + len(p.num) / 100 + (len(p.num) / 15) ** 2)
        sign = ">" if strict else ">="
        if self.absurd:
            return shown(p, sign, self.absurd)
        if proof := self._from_one_fact(p, strict) or (self._by_terms(p, strict, min(depth, 1)) if depth else None):
            return proof
        nonzero = (
            strict
            and depth
            and len(p.num) < 6
            and (square(p) if {p, -p} & self.normal.nonzero else self._from_one_fact(p * p, True))
        )
        if nonzero and (proof := self._irreducible(p, False, depth)):
            return axiom("taking roots strictly", tree(p), 0, 2, given=(proof, nonzero))
        if self.inner:
            x, value, equation, inner = self.inner
            proof = inner.sign(p.substitute(x, value), strict, depth)
            return proof and shown(p, sign, Expr("eliminate", x, equation, proof))
        if depth < 2 or not self._allows(p, strict):
            return None
        rest, taken = self.remainder(p)
        if taken and (proof := self.sign(rest, strict, depth)) and (zero := self.zero(p - rest)):
            return plus(proof, zero)
        for parts in self._decompositions(p):
            if proof := self._combine(parts, strict, depth - 1):
                return proof
        return self._by_powers(p, strict, depth - 1) or self._by_cases(p, strict, depth)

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
                        else Expr("scale", tree(Frac.of(ratio)), fact.proof)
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
        return self._combine(
            [(Frac({m: c}), Known(Frac.of(1), ">", ONE)) for m, c in sorted(p.num.items())], strict, depth
        )

    def _combine(self, parts: list[tuple[Frac, Known]], strict: bool, depth: int) -> Proof | None:
        """Prove a sum of multiples of facts, by proving the sign of each multiplier."""
        proofs = []
        for c, fact in parts:
            if (proof := self.sign(c, False, depth)) is None:
                return None
            proofs.append(times(proof, fact.proof))
        for i, (c, fact) in enumerate(parts if strict else []):
            if fact.sign == ">" and (proof := self.sign(c, True, depth)):
                return plus(*proofs[:i], times(proof, fact.proof), *proofs[i + 1 :])
        return None if strict else plus(*proofs)

    def _decompositions(self, p: Frac) -> Iterator[list[tuple[Frac, Known]]]:
        one = Known(Frac.of(1), ">", ONE)
        atoms = sorted(
            p.atoms, key=lambda x: (max(coefficients(p, x)), -x.size, sum(x.key in f.value.keys for f in self.facts))
        )
        bounds = {x: [f for f in self.facts if x.key in f.value.keys and f.sign != "=="] for x in atoms}
        linear = {x: [f for f in bounds[x] if max(coefficients(f.value, x)) == 1] for x in atoms}

        def plausible(parts: list[tuple[Frac, Known]]) -> bool:
            self.budget.spend(0.1 + sum(len(c.num) * len(c.den) for c, _ in parts) / 30)
            return all(self._allows(c) for c, _ in parts)

        for fact in (
            f for f in self.facts if f.sign != "==" and 1 < len(f.value.num) < len(p.num) and f.value.keys <= p.keys
        ):
            lead = max(fact.value.num)  # a multiple of the fact that stands in `p` term for term
            for c in (Frac({m: a}) / Frac({lead: fact.value.num[lead]}) for m, a in sorted(p.num.items())):
                whole = all(p.num.get(m) == a for m, a in (c * fact.value).num.items())
                if whole and plausible(parts := [(p - c * fact.value, one), (c, fact)]):
                    yield parts
        for x, place in _dips(p):  # a square about a local minimum, with just enough left to hold the tangent
            root = Frac.atom(x) - place
            quotient, rest = divide(p, root * root, x)
            if height := rest.substitute(x, Frac.of(place)):
                kept = coefficients(rest, x).get(1, Frac.of(0)) ** 2 / (height * 2)
                if plausible(
                    parts := [
                        (quotient - kept, Known(root * root, ">=", square(root))),
                        (rest + kept * root * root, one),
                    ]
                ):
                    yield parts
        for close in (True, False):  # first the facts that bring in no new atom
            for x in atoms:
                for fact in bounds[x]:
                    if (fact.value.keys <= p.keys) == close and self._worth_dividing(p, fact.value, x):
                        quotient, rest = divide(p, fact.value, x)
                        if quotient and plausible(parts := [(rest, one), (quotient, fact)]):
                            yield parts
        for x in atoms:
            by = coefficients(p, x)
            if max(by) == 2 and 1 in by:
                root = Frac.atom(x) * by[2] * 2 + by[1]
                c = Frac.of(1) / (by[2] * 4)
                if plausible(parts := [(c, Known(root * root, ">=", square(root))), (p - c * root * root, one)]):
                    yield parts
            for f, g in combinations(linear[x], 2):
                a, b = coefficients(f.value, x), coefficients(g.value, x)
                if not (width := a[1] * b.get(0, 0) - b[1] * a.get(0, 0)) or not self._allows(-a[1] * b[1]):
                    continue
                quotient, rest = divide(p, f.value * g.value, x)
                r0, r1 = (coefficients(rest, x).get(n, Frac.of(0)) for n in (0, 1))
                product = Known(f.value * g.value, ">=", times(f.proof, g.proof))
                ends = [((r1 * b.get(0, 0) - r0 * b[1]) / width, f), ((r0 * a[1] - r1 * a.get(0, 0)) / width, g)]
                if plausible(parts := [(quotient, product), *ends]):
                    yield parts
                    yield from [[(quotient, product), (rest, one)]] * bool(quotient)

    def _worth_dividing(self, p: Frac, divisor: Frac, x: Expr) -> bool:
        """For a linear bound, the remainder is `p` at the bound: it must lie between 0 and `p`."""
        by = coefficients(divisor, x)
        if max(by) > 1 or not self._settled or self.points is None:
            return True
        edge = -self.points.at(by.get(0, Frac.of(0))) / self.points.at(by[1])
        value, magnitude = evaluate(p, {**{key: self.points[key] for key in p.keys}, x.key: edge})
        here, scale = evaluate(p, self.points)
        slack = 1e-9 * (magnitude + scale)
        return not ((value < -slack) | (value > here + slack)).any()

    def _by_powers(self, p: Frac, strict: bool, depth: int) -> Proof | None:
        """Compare the positive and the negative terms through their powers."""
        exponents = [
            (x, set(coefficients(fact.value, x))) for fact in self.facts for x in p.atoms if x.key in fact.value.keys
        ]
        powers = [
            (x, max(ns)) for x, ns in exponents if max(ns) > 1 and (x.op in ("root", "norm") or ns == {0, max(ns)})
        ]
        degrees = {n for _, n in powers}
        roots = [x for x in dict(powers) if max(coefficients(p, x)) == 1]
        sides = [Frac({m: c for m, c in p.num.items() if c > 0})]
        for x in roots:
            part = coefficients(p, x)[1] * Frac.atom(x)
            sides.insert(0, part if self._allows(part) else p - part)
        for n in sorted(degrees) if roots and len(p.num) < 12 else []:
            for a in dict.fromkeys(sides) if n < 5 else []:
                first = self.sign(a, False, depth) if a and a != p else None
                if first and (second := self._as_fact(a**n - (a - p) ** n, strict, depth)):
                    return axiom("taking roots" + " strictly" * strict, tree(a), tree(a - p), n, given=(first, second))
        return None

    def _as_fact(self, p: Frac, strict: bool, depth: int) -> Proof | None:
        """Without factoring first, which would lead back to the goal that `p` was made from."""
        rest, _ = self.remainder(p)
        if rest != p and (proof := self.sign(rest, strict, depth)) and (zero := self.zero(p - rest)):
            return plus(proof, zero)
        return self._irreducible(p, strict, depth) if p.constant is None else None

    def _by_cases(self, p: Frac, strict: bool, depth: int) -> Proof | None:
        if not (self._settled and self.splits and depth >= DEPTH - 2):
            return None
        for case in list(dict.fromkeys(self._cases(p)))[:4]:
            if proof := self.cases(case, p, strict):
                return proof
        return None

    def cases(self, case: Frac, p: Frac, strict: bool) -> Proof | None:
        self.budget.spend(3)
        second = self.assuming(-case, False).sign(p, strict, DEPTH)
        first = second and self.assuming(case, True).sign(p, strict, DEPTH)
        return first and second and shown(p, ">" if strict else ">=", Expr("cases", tree(case), first, second))

    def _cases(self, p: Frac) -> Iterator[Frac]:
        """Factors of facts and of leading coefficients that may vanish or change sign; the lowest point of a curve."""
        sources = [fact.value for fact in self.facts if fact.value.keys & p.keys and len(factors(fact.value)[1]) > 1]
        sources += [by[max(by)] for x in p.atoms if max(by := coefficients(p, x)) <= 2]
        sources += [p] * (len(factors(p)[1]) > 1)
        for factor, _ in (part for source in sources for part in factors(source)[1]):
            if factor not in (p, -p) and not self._nonzero_square(factor, 3):
                yield factor if self._allows(factor) or not self._allows(-factor) else -factor
            elif not self._allows(factor) and not self._allows(-factor):
                yield factor
        if self.points is not None and 0 < len(p.keys) <= 2:
            low = int(np.nanargmin(np.nan_to_num(self.points.relative(p), nan=9)))
            x, *other = map(Frac.atom, p.atoms)
            unit = other[0] if other else Frac.of(1)
            if np.isfinite(place := self.points.at(x)[low] / self.points.at(unit)[low]):
                for limit in (2, 12, 200):
                    if not self._allows(
                        case := x - unit * Fraction(place).limit_denominator(limit)
                    ) and not self._allows(-case):
                        yield case

    def by_contradiction(self, p: Frac, strict: bool) -> Proof | None:
        if self.inner:
            proof = self.core.by_contradiction(self.reduced(p), strict)
            return proof and self.from_core(proof)
        if p.denominator != Frac.of(1) or not self._allows(p, strict):
            return None
        case = p if strict else -p
        absurd = self.assuming(-p, not strict).contradiction()
        assumed = Expr("fact", gt(tree(case)) if strict else ge(-tree(case)))
        return absurd and Expr("cases", tree(case), *((assumed, absurd) if strict else (absurd, assumed)))

    def contradiction(self) -> Proof | None:
        """A proof that the facts cannot all hold."""
        if self.absurd or self.inner:
            found = self.absurd or self.core.contradiction()
            return found and (self.absurd or shown(Frac.of(0), ">", self.from_core(found)))
        for fact in reversed(self.facts) if self.points is None else []:
            others = Domain([f for f in self.facts if f is not fact], self.normal, self.budget, 1)
            if proof := others.sign(-fact.value, fact.sign != ">"):
                return plus(proof, fact.proof)
            if fact.sign == "==" and (proof := others.sign(fact.value, True)):
                return plus(proof, Expr("scale", tree(Frac.of(-1)), fact.proof))
        return None


def _dips(p: Frac) -> Iterator[tuple[Expr, Fraction]]:
    """Rationals near the local minima of a polynomial in one atom, beyond a quadratic."""
    if len(p.keys) == 1 and p.denominator == Frac.of(1) and 2 < max(by := coefficients(p, p.atoms[0])) < 13:
        curve = np.polynomial.Polynomial([float(by.get(n, Frac.of(0)).constant or 0) for n in range(max(by) + 1)])
        for z in curve.deriv().roots():
            if not z.imag and curve.deriv(2)(z.real) > 0:
                yield from ((p.atoms[0], Fraction(float(z.real)).limit_denominator(limit)) for limit in (100, 10**6))


def _power(proof: Proof, n: int) -> list[Proof]:
    return [proof if n > 0 else Expr("inverse", proof)] * abs(n)
