"""Choose exact multipliers, as functions of the parameters, from those that floating point says is feasible.

Unknowns are fixed one at a time, by equations that keep the problem feasible at every sample point.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations, islice, product

import numpy as np

from ...kernel.algebra import ATOMS, Frac, factors, total, tree
from ...language.tree import Expr, bound
from ...models.batched import Array
from ..facts import coefficients, size
from ..signs.domain import Domain
from ..signs.points import Points
from .cones import FEASIBLE, Cones, triangle

Matrix = tuple[tuple[Frac, ...], ...]


def unknown(i: int) -> Frac:
    return Frac.atom(bound(f"?{i}"))


def _is_unknown(atom: Expr) -> bool:
    return atom.op == "bound" and atom.label.startswith("?")


def unknowns_of(*forms: Frac) -> list[Expr]:
    found = {ATOMS[key] for form in forms for key in form.keys}
    return sorted(filter(_is_unknown, found), key=lambda z: int(z.label[1:]))


def simplified(p: Frac, domain: Domain) -> Frac:
    if not any(x.key in p.keys for _, x in domain.powers):
        return p
    return domain.remainder(p * p.denominator)[0] / domain.remainder(p.denominator)[0]


def eliminated(matrix: Matrix, i: int, domain: Domain) -> Matrix:
    """The Schur complement, with row and column `i` left as zeros."""
    ratios = [entry / matrix[i][i] for entry in matrix[i]]
    rows = [
        [
            simplified(entry - row[i] * ratio, domain) if row[i] and ratio else entry
            for entry, ratio in zip(row, ratios, strict=True)
        ]
        for row in matrix
    ]
    return tuple(map(tuple, rows))


@dataclass(frozen=True)
class Weights:
    """Affine forms in the unknowns: some are free, some must be nonnegative, and the matrices semidefinite."""

    free: tuple[Frac, ...]
    nonnegative: tuple[Frac, ...]
    positive: Frac
    matrices: tuple[Matrix, ...]
    domain: Domain

    def map(self, change: Callable[[Frac], Frac]) -> Weights:
        matrices = tuple(tuple(tuple(map(change, row)) for row in matrix) for matrix in self.matrices)
        return replace(
            self,
            free=tuple(map(change, self.free)),
            nonnegative=tuple(map(change, self.nonnegative)),
            positive=change(self.positive),
            matrices=matrices,
        )

    @property
    def forms(self) -> list[Frac]:
        return [
            self.positive,
            *self.nonnegative,
            *(matrix[i][j] for matrix in self.matrices for i, j in triangle(len(matrix))),
        ]

    @property
    def divisors(self) -> set[Frac]:
        return {part for form in (*self.free, *self.forms) for part, _ in factors(form.denominator)[1]}

    def subject_to(self, equations: list[Frac]) -> Weights | None:
        """Solve each equation for its simplest unknown, and among those for the last."""
        solved: dict[Expr, Frac] = {}

        def put(form: Frac) -> Frac:
            for z in unknowns_of(form):
                form = form.substitute(z, solved[z]) if z in solved else form
            return simplified(form, self.domain)

        for equation in sorted(equations, key=lambda e: len(unknowns_of(e))):
            self.domain.budget.spend(0.2 + len(equation.num) / 20)
            if not (equation := put(equation)):
                continue
            if not (options := [(coefficients(equation, z)[1], z) for z in reversed(unknowns_of(equation))]):
                return None
            c, z = min(options, key=lambda option: len(option[0].num))
            value = simplified(Frac.atom(z) - equation / c, self.domain)
            solved = {other: simplified(form.substitute(z, value), self.domain) for other, form in solved.items()} | {
                z: value
            }
        return self.map(put)


class Chooser:
    def __init__(self, points: Points, vocabulary: list[Frac]) -> None:
        self.points, self.vocabulary = points, vocabulary
        self.order = list(range(points.count))

    def _rows(self, forms: list[Frac], unknowns: list[Expr]) -> Array:
        rows = np.zeros((self.points.count, len(forms), len(unknowns) + 1))
        column: dict[object, int] = {((z.key, 1),): j for j, z in enumerate(unknowns)}
        for i, form in enumerate(forms):
            for m, c in form.split(_is_unknown).items():
                rows[:, i, column[m] if m else -1] = self.points.at(c)
        return rows

    def problems(self, weights: Weights, equations: list[Frac]) -> list[Cones]:
        unknowns = unknowns_of(*weights.forms, *equations)
        zero, rest = self._rows(equations, unknowns), self._rows(weights.forms, unknowns)
        rest /= np.clip(abs(rest[:, 1:, -1]).max(axis=1, initial=0), 1e-3, None)[:, None, None]
        rest[:, 0, -1] = rest[:, 0, -1] - 20 * FEASIBLE if weights.positive != Frac.of(1) else 1
        return [Cones(z, r, tuple(map(len, weights.matrices))) for z, r in zip(zero, rest, strict=True)]

    def feasible(self, weights: Weights, equations: list[Frac]) -> bool:
        problems = self.problems(weights, equations)
        for i in list(self.order):
            weights.domain.budget.spend(0.5 + problems[i].rest.size / 300)
            if problems[i].solve()[0] > FEASIBLE:
                self.order.sort(key=lambda j: j != i)  # a point that failed once is tried first
                return False
        return True

    def choices(self, weights: Weights, tries: int = 3) -> Iterator[Weights]:
        """Families without unknowns. Only the first few decisions are ever revisited."""
        if not unknowns_of(*weights.forms):
            yield weights.map(lambda form: form.split(_is_unknown).get((), Frac.of(0)))
            return
        for smaller in islice(self._narrowed(weights), tries):
            tries = max(1, tries - 1)
            yield from self.choices(smaller, tries)

    def _narrowed(self, weights: Weights) -> Iterator[Weights]:
        """Feasible families with fewer unknowns. A few that divide by something that may vanish are put off."""
        seen: set[object] = set()
        risky: list[Weights] = []
        for equations in self._candidates(weights):
            key = frozenset(part for e in equations for part, _ in factors(e)[1] if unknowns_of(part))
            if key and key not in seen:
                seen.add(key)
                if self.feasible(weights, equations) and (smaller := weights.subject_to(equations)):
                    divisors = sorted(smaller.divisors - weights.divisors, key=lambda p: tree(p).key)
                    if all(map(weights.domain.nonzero, divisors)) or len(risky) >= 4:
                        yield smaller
                    else:
                        risky.append(smaller)
                        yield from risky if len(risky) == 4 else []
        yield from risky if len(risky) < 4 else []

    def _candidates(self, weights: Weights) -> Iterator[list[Frac]]:
        unknowns = unknowns_of(*weights.forms)
        rows = [(row[i], list(row)) for matrix in weights.matrices for i, row in enumerate(matrix)]
        yield from ([entry for entry in row if entry] for pivot, row in rows if not pivot)
        yield from ([form] for form in weights.nonnegative)
        yield from (
            [entry for entry in row if entry]
            for matrix in weights.matrices
            for pivot, row in reversed([(row[i], row) for i, row in enumerate(matrix)])
            if unknowns_of(pivot)
        )
        if len(unknowns) <= 4:
            yield from ([equation] for equation in self._from_minors(weights))
        yield from ([entry] for _, row in rows for entry in row)
        for z in unknowns[:6]:
            yield from ([Frac.atom(z) - value] for value in self._fitted(weights, z))

    def _from_minors(self, weights: Weights) -> Iterator[Frac]:
        """Make a pivot vanish where it is linear in the unknowns, or make it greatest."""
        later = []
        for matrix in weights.matrices:
            while live := [i for i, row in enumerate(matrix) if row[i]]:
                i = min(live, key=lambda i: (len(unknowns_of(matrix[i][i])), size(matrix[i][i])))
                weights.domain.budget.spend(len(live) ** 2 * size(matrix[i][i]) / 20)
                if size(matrix[i][i]) > 400:
                    break
                matrix = eliminated(matrix, i, weights.domain)
                for entry in (matrix[j][k] for j in live for k in live if j <= k and unknowns_of(matrix[j][k])):
                    for part, n in factors(entry)[1]:
                        degree = max(sum(power for _, power in m) for m in part.split(_is_unknown))
                        if n > 0 and degree == 1:
                            yield part
                        elif n > 0 and degree == 2:
                            later += [
                                total(c * Frac.atom(z) ** (k - 1) * k for k, c in coefficients(part, z).items() if k)
                                for z in unknowns_of(part)
                            ]
        yield from later

    def _fitted(self, weights: Weights, z: Expr) -> Iterator[Frac]:
        """Products of a few familiar factors that stay within the feasible interval at every point."""
        unknowns = unknowns_of(*weights.forms)
        cost = np.array([float(other is z) for other in unknowns])
        problems = self.problems(weights, [])
        weights.domain.budget.spend(len(problems) * (2 + problems[0].rest.size / 150))
        ends = np.array([[p.solve(cost * side, 0.0, FEASIBLE / 10)[1] @ cost for side in (1, -1)] for p in problems])
        parts = [part for form in weights.forms for c in form.split(_is_unknown).values() for part, _ in factors(c)[1]]
        words = sorted(dict.fromkeys([*self.vocabulary, *parts]), key=lambda p: (size(p), tree(p).key))
        words = [word for word in words if (abs(self.points.at(word)) > 1e-9).all()][:14]
        values = np.array([self.points.at(word) for word in words]).reshape(len(words), self.points.count)
        found = 0
        for count in range(min(len(words), 4) + 1):
            powers = np.array(list(product((1, -1, 2, -2), repeat=count))).reshape(-1 if count else 1, count)
            for chosen in combinations(range(len(words)), count):
                ratios = ends[None] / (values[list(chosen)][None] ** powers[:, :, None]).prod(axis=1)[:, :, None]
                low, high = ratios.min(axis=2).max(axis=1), ratios.max(axis=2).min(axis=1)
                for k in np.flatnonzero(high - low > -1e-4 * abs(high)):
                    value = Frac.of(_simplest(*sorted([low[k], high[k]])))
                    for i, n in zip(chosen, powers[k], strict=True):
                        value *= words[i] ** int(n)
                    yield value
                    if (found := found + 1) > 3:
                        return


def _simplest(low: float, high: float) -> Fraction:
    middle, slack = Fraction((low + high) / 2), (high - low) / 2 + 1e-5 * abs(high)
    if low <= 1 <= high:
        return Fraction(1)
    options = (middle.limit_denominator(n) for n in (1, 2, 4, 8, 16, 64, 256, 10**4, 10**6))
    return next((option for option in options if abs(option - middle) <= slack), middle.limit_denominator(10**9))
