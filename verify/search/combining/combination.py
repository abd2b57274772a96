"""Write a goal as a combination of facts and squares, with multipliers that depend on the parameters."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ...kernel.algebra import Frac, Monomial, factors, total
from ...kernel.proofs import Proof, plus, times
from ...language.tree import Expr
from ...models.batched import Array
from ..facts import UNITY, Known, linked, size, square_of
from ..signs.domain import Domain
from ..signs.points import Points
from .cones import FEASIBLE, Cones, triangle
from .multipliers import Chooser, Matrix, Weights, eliminated, simplified, unknown

POINTS = 7
_MARGIN = 1e-3  # how much of the strict facts a strict goal must use


@dataclass(frozen=True)
class Squares:
    """The facts `lift(weight * v**2)`, for every combination v of the basis."""

    basis: tuple[Frac, ...]
    weight: Known
    lift: Callable[[Frac], Frac]
    lift_proof: Callable[[Proof], Proof]


@dataclass
class Combination:
    """`linear` picks the atoms whose monomials are matched; all others are parameters of `domain`.

    If the search fails only because a denominator may vanish, `doubts` has that factor.
    """

    goal: Frac
    strict: bool
    facts: Sequence[Known]
    squares: Callable[[Sequence[Frac]], list[Squares]]
    linear: Callable[[Expr], bool]
    domain: Domain
    doubts: list[Frac]

    def __post_init__(self) -> None:
        self.core = self.domain.core
        self._columns: dict[Frac, dict[Monomial, Frac]] = {}

    def column(self, value: Frac) -> dict[Monomial, Frac]:
        if value not in self._columns:
            parts = self.domain.reduced(value).split(self.linear)
            self._columns[value] = {m: c for m, part in parts.items() if (c := simplified(part, self.core))}
        return self._columns[value]

    def columns(self, facts: Sequence[Known]) -> tuple[list[dict[Monomial, Frac]], list[Squares]]:
        """One for each fact, one for a nonnegative remainder, and one for each entry of each Gram matrix."""
        blocks = self.squares([self.goal, *(fact.value for fact in facts)])
        entries = [
            block.lift(block.weight.value * block.basis[i] * block.basis[j]) * (1 if i == j else 2)
            for block in blocks
            for i, j in triangle(len(block.basis))
        ]
        self.core.budget.spend(len(entries) / 20)
        return [self.column(value) for value in (*(fact.value for fact in facts), Frac.of(1), *entries)], blocks

    def prove(self) -> Proof | None:
        if self.core.points is None:
            return None
        facts = [fact for fact in self.facts if any(self.column(fact.value))]
        pool = self.core.points
        for column in (self.column(self.goal), *(self.column(fact.value) for fact in facts)):
            for c in column.values():
                pool.at(c)
        chosen = _telling(pool, self.core)
        for _ in range(3):
            points = pool.rows(np.array(chosen))
            if (needed := self._prune(facts, points)) is None:
                return None
            solutions, blocks = self._solutions(needed)
            vocabulary = [fact.value for fact in self.core.facts if fact.sign != "=="]
            missed = None
            for choice in islice(Chooser(points, vocabulary).choices(solutions), 4) if solutions else []:
                if (missed := _failing_point(choice, pool, chosen)) is not None:
                    break
                if proof := self._assemble(needed, blocks, choice):
                    return self.domain.from_core(proof)
            if missed is None:
                return None
            chosen.insert(0, missed)
        return None

    # In floating point: which facts are needed

    def _problems(self, facts: Sequence[Known], points: Points) -> Callable[[int, Array], Cones]:
        columns, blocks = self.columns(facts)
        columns.append({m: -c for m, c in self.column(self.goal).items()})
        row = {m: i for i, m in enumerate(dict.fromkeys(m for column in columns for m in column))}
        system = np.zeros((points.count, len(row), len(columns)))
        for j, column in enumerate(columns):
            for m, c in column.items():
                system[:, row[m], j] = points.at(c)
        for j in (*range(len(facts)), -1):
            system[:, :, j] /= abs(system[:, :, j]).max(axis=1, keepdims=True) + 1e-300
        signed = np.array([fact.sign != "==" for fact in facts] + [True] * (len(columns) - len(facts) - 1) + [False])
        strict = np.zeros(len(columns))
        strict[: len(facts) + 1], strict[-1] = [fact.sign == ">" for fact in facts] + [True], -_MARGIN

        def problem(point: int, used: Array) -> Cones:
            kept = np.concatenate([used, np.ones(len(columns) - len(facts), dtype=bool)])
            rest = np.eye(kept.sum())[signed[kept]]
            self.core.budget.spend(0.5 + (kept.sum() / 30) ** 2)
            return Cones(
                system[point][:, kept],
                np.vstack([strict[kept], rest]) if self.strict else rest,
                tuple(len(b.basis) for b in blocks),
            )

        return problem

    def _prune(self, facts: list[Known], points: Points) -> list[Known] | None:
        facts = self._relevant(facts)
        problem, used = self._problems(facts, points), np.zeros(len(facts), dtype=bool)
        everything = ~used
        for point in range(points.count):  # grow a support, by the least total weight wherever it falls short
            if (point or not facts) and problem(point, used).solve()[0] <= FEASIBLE:
                continue
            whole = problem(point, everything)
            if whole.solve()[0] > FEASIBLE:
                return None
            cost = np.zeros(whole.rest.shape[1] - 1)
            cost[: len(facts)] = [
                0 if f.sign == "==" else 0.1 if u else 1 + size(f.value) / 1000
                for f, u in zip(facts, used, strict=True)
            ]
            weights = abs(whole.solve(cost, 1e5)[1][: len(facts)])
            for threshold in (1e-3, 1e-6, -1):
                if (
                    problem(point, larger := used | (weights > threshold * weights.max(initial=0))).solve()[0]
                    <= FEASIBLE
                ):
                    break
            used = larger
        facts = [fact for fact, u in zip(facts, used, strict=True) if u]
        problem, used, order = self._problems(facts, points), np.ones(len(facts), dtype=bool), list(range(points.count))
        for i in sorted(range(len(facts)), key=lambda i: -size(facts[i].value)):
            used[i] = False
            if (failed := next((k for k in order if problem(k, used).solve()[0] > FEASIBLE), None)) is not None:
                used[i] = True
                order.sort(key=lambda k: k != failed)
        return [fact for fact, u in zip(facts, used, strict=True) if u]

    def _relevant(self, facts: list[Known]) -> list[Known]:
        """Drop a fact that has a monomial which nothing else can cancel."""
        while True:
            uses: dict[Monomial, int] = {}
            for column in (self.column(self.goal), *self.columns(facts)[0]):
                for m in column:
                    uses[m] = uses.get(m, 0) + 1
            kept = [fact for fact in facts if all(uses[m] > 1 for m in self.column(fact.value))]
            if len(kept) == len(facts):
                return facts
            facts = kept

    # Exactly

    def _solutions(self, facts: list[Known]) -> tuple[Weights | None, list[Squares]]:
        columns, blocks = self.columns(facts)
        unknowns = [unknown(i) for i in range(len(columns))]
        equations = {m: -c for m, c in self.column(self.goal).items()}
        for z, column in zip(unknowns, columns, strict=True):
            for m, c in column.items():
                equations[m] = equations.get(m, Frac.of(0)) + c * z
        entries, matrices = iter(unknowns[len(facts) + 1 :]), []
        for n in (len(block.basis) for block in blocks):
            upper = {place: next(entries) for place in triangle(n)}
            matrices.append(tuple(tuple(upper[min(i, j), max(i, j)] for j in range(n)) for i in range(n)))
        weights = list(zip(unknowns, [*(fact.sign for fact in facts), ">"], strict=False))
        signed = [z for z, sign in weights if sign != "=="]
        positive = total(z for z, sign in weights if sign == ">") if self.strict else Frac.of(1)
        solutions = Weights(
            tuple(z for z, sign in weights if sign == "=="), tuple(signed), positive, tuple(matrices), self.core
        )
        scale = [] if self.goal else [signed[0] - 1]  # any positive multiple of a contradiction is one
        return solutions.subject_to([*equations.values(), *scale]), blocks

    def _assemble(self, facts: list[Known], blocks: list[Squares], choice: Weights) -> Proof | None:
        free, signed = iter(choice.free), iter(choice.nonnegative)
        terms = [(next(free if fact.sign == "==" else signed), fact) for fact in (*facts, UNITY)]
        for block, matrix in zip(blocks, choice.matrices, strict=True):
            if (parts := self._squares_of(matrix, block)) is None:
                return None
            terms += parts
        terms = [(c, fact) for c, fact in terms if c]
        weighted = [self._weighted(c, fact, False) for c, fact in terms]
        if self.strict:
            firm = ((i, self._weighted(c, fact, True)) for i, (c, fact) in enumerate(terms) if fact.sign == ">")
            if not (found := next(((i, proof) for i, proof in firm if proof), None)):
                return None
            weighted[found[0]] = found[1]
        if self.core.powers:
            weighted.append(self.core.zero(self.domain.reduced(self.goal - total(c * fact.value for c, fact in terms))))
        return None if None in weighted else plus(*filter(None, weighted))

    def _weighted(self, c: Frac, fact: Known, strict: bool) -> Proof | None:
        if vanishing := [part for part, n in factors(c)[1] if n < 0 and not self.core.nonzero(part)]:
            self.doubts += vanishing
            return None
        if fact.sign == "==":
            return self.core.scale(c, fact.proof)
        proof = self.core.sign(c, strict)
        return proof and times(proof, fact.proof)

    def _squares_of(self, matrix: Matrix, block: Squares) -> list[tuple[Frac, Known]] | None:
        """Complete squares one at a time, where possible on a pivot whose factors cannot vanish."""
        found = []
        while live := [i for i, row in enumerate(matrix) if row[i]]:

            def risk(i: int, rows: Matrix = matrix) -> tuple[int, int]:
                below = {part for entry in rows[i] for part, n in factors(entry / rows[i][i])[1] if n < 0}
                return sum(not self.core.nonzero(part) for part in below), size(rows[i][i])

            i = min(live, key=risk)
            v = total(entry / matrix[i][i] * b for entry, b in zip(matrix[i], block.basis, strict=True))
            root = v * v.denominator
            value = block.lift(block.weight.value * root * root)
            found.append(
                (
                    matrix[i][i] / v.denominator**2,
                    Known(value, ">=", block.lift_proof(times(block.weight.proof, square_of(root)))),
                )
            )
            matrix = eliminated(matrix, i, self.core)
        return None if any(entry for row in matrix for entry in row) else found


def cancelling(goal: Frac, facts: list[Known], linear: Callable[[Expr], bool]) -> list[Known] | None:
    """The facts that can take part in a sum without squares; None if a term of the goal is in none of them."""
    wanted, terms = set(goal.split(linear)) - {()}, {fact: set(fact.value.split(linear)) - {()} for fact in facts}
    while True:
        uses = Counter(m for found in (wanted, *terms.values()) for m in found)
        kept = {fact: found for fact, found in terms.items() if all(uses[m] > 1 for m in found)}
        if len(kept) == len(terms):
            break
        terms = kept
    reached = linked(wanted, terms.values())
    return [fact for fact, found in terms.items() if found & reached] if all(uses[m] > 1 for m in wanted) else None


def _interior(pool: Points, core: Domain) -> Array:
    rooms = [pool.relative(fact.value) for fact in core.facts if fact.sign != "=="]
    result: Array = np.min([np.ones(pool.count), *rooms], axis=0)
    return result


def _telling(pool: Points, core: Domain) -> list[int]:
    """A few well-scaled points off the boundary, far from each other."""
    if not pool:
        return [0]
    logs = np.log(abs(np.array(list(pool.values()))) + 1e-12)
    room = _interior(pool, core)
    badness = abs(logs).max(axis=0) + 100 * (room < 1e-3)
    good = np.argsort(badness, kind="stable")[: max(POINTS, min(40, int((badness < 100).sum()) // 2))]
    features = np.array([*logs, *np.sign(list(pool.values())), *(3 * pool.relative(f.value) for f in core.facts)])[
        :, good
    ]
    chosen = [0]
    while len(chosen) < POINTS:
        chosen.append(int(np.min([((features - features[:, [k]]) ** 2).sum(axis=0) for k in chosen], axis=0).argmax()))
    return list(dict.fromkeys(int(good[k]) for k in chosen))


def _failing_point(choice: Weights, pool: Points, chosen: list[int]) -> int | None:
    """Another point at which the multipliers are clearly not what they must be."""
    worst = [pool.relative(form) for form in choice.nonnegative]
    for matrix in choice.matrices:
        values = np.nan_to_num(
            np.array([[pool.at(entry) for entry in row] for row in matrix]).transpose(2, 0, 1), posinf=0, neginf=0
        )
        worst.append(np.linalg.eigvalsh(values)[:, 0] / (abs(values).max(axis=(1, 2)) + 1e-12))
    least = np.where(_interior(pool, choice.domain) > 1e-6, np.nan_to_num(np.min(worst, axis=0)), 0)
    least[chosen] = 0
    return int(least.argmin()) if least.min() < -1e-6 else None
