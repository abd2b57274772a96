"""Linear programs: a goal as a sum of facts with constant weights, made exact; or a point at which it fails."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement

import numpy as np
from flint import fmpq_mat

from ..kernel import proofs
from ..kernel.algebra import Frac, Monomial, tree
from ..kernel.context import Fact
from ..kernel.proofs import Proof, plus, times, weight
from ..language.tree import term
from .budget import Budget
from .combining.combination import cancelling
from .facts import UNITY, Known, coefficients, size, square_of

MAX_COLUMNS = 6000


def by_constant_weights(goal: Frac, strict: bool, facts: Sequence[Known], budget: Budget) -> Proof | None:
    """Each monomial counts as a variable of its own. A goal of 0 > 0 asks for a contradiction."""
    if len(goal.den) > 1:
        return None
    usable = [fact for fact in facts if len(fact.value.den) == 1]
    kept = cancelling(goal, usable, lambda atom: True) if goal else usable
    if not kept or len(kept) > MAX_COLUMNS:
        return None
    columns = [*kept, UNITY]
    budget.spend(5 + len(columns) / 10)
    rows = {m: i for i, m in enumerate(dict.fromkeys(m for p in (goal, *(f.value for f in columns)) for m in p.num))}
    support = _support(goal, strict, columns, rows)
    weights = None if support is None else _exact(goal, [columns[j] for j in support], list(rows), support)
    if weights is None:
        return None
    parts = [(c, columns[j]) for c, j in zip(weights, support or (), strict=True) if c]
    if any(c < 0 and fact.sign != "==" for c, fact in parts) or (strict and all(fact.sign != ">" for _, fact in parts)):
        return None
    return plus(*(times(weight(c), f.proof) if c > 0 else proofs.scale(term(c), f.proof) for c, f in parts))


def _support(goal: Frac, strict: bool, columns: list[Known], rows: dict[Monomial, int]) -> dict[int, float] | None:
    """The weights that are not zero. For a strict goal, as much as possible, up to 1, is put on strict facts."""
    from scipy.optimize import linprog
    from scipy.sparse import coo_array

    entries = [(rows[m], j, float(c)) for j, fact in enumerate(columns) for m, c in fact.value.num.items()]
    i, j, values = zip(*entries, strict=True)
    matrix = coo_array((values, (i, j)), shape=(len(rows), len(columns)))
    wanted = [float(goal.num.get(m, 0)) for m in rows]
    firm = np.array([float(fact.sign == ">") for fact in columns])
    cost = -firm if strict else np.array([0.0 if f.sign == "==" or f is UNITY else size(f.value) for f in columns])
    limits = [(None, None) if fact.sign == "==" else (0, None) for fact in columns]
    if not np.isfinite([*values, *wanted]).all():
        return None
    found = linprog(
        cost, A_ub=[firm] if strict else None, b_ub=[1] if strict else None, A_eq=matrix, b_eq=wanted, bounds=limits
    )
    return {k: x for k, x in enumerate(found.x) if abs(x) > 1e-10} if found.status == 0 else None


def _exact(goal: Frac, columns: list[Known], rows: list[Monomial], near: dict[int, float]) -> list[Fraction] | None:
    """Solve on the support. A weight that is left free takes a simple value near the one that was found."""
    augmented = fmpq_mat([[p.num.get(m, 0) for p in (*(fact.value for fact in columns), goal)] for m in rows])
    reduced, rank = augmented.rref()
    weights = [Fraction(x).limit_denominator(10**6) for x in near.values()]
    for row in reduced.tolist()[:rank]:
        *entries, wanted = (Fraction(str(entry)) for entry in row)
        pivot = next((k for k, entry in enumerate(entries) if entry), None)
        if pivot is None:
            return None
        weights[pivot] = wanted - sum(entry * weights[k] for k, entry in enumerate(entries) if entry and k != pivot)
    return weights


def breaking_point(goal: Frac, facts: Sequence[Fact]) -> dict[str, str] | None:
    """Where the goal and the facts are linear in names: values at which the facts hold and the goal is negative."""
    rows = [Fact(-goal, ">"), *facts]
    names = list(dict.fromkeys(a for fact in rows for a in fact.value.atoms))
    if any(a.op != "name" for a in names):
        return None
    slopes = [
        [coefficients(f.value, a).get(1, Frac.of(0)).constant if a.key in f.value.keys else 0 for a in names]
        for f in rows
    ]
    if any(None in row for row in slopes):
        return None
    from scipy.optimize import linprog

    # The last variable is the room that each strict relation has.
    matrix = np.array([[*row, -int(fact.sign == ">")] for row, fact in zip(slopes, rows, strict=True)], dtype=float)
    offsets = np.array([fact.value.constant_term for fact in rows], dtype=float)
    equal = np.array([fact.sign == "==" for fact in rows])
    cost, limits = [0] * len(names) + [-1], [(None, None)] * len(names) + [(0, 1)]
    found = linprog(cost, -matrix[~equal], offsets[~equal], -matrix[equal], offsets[equal], limits)
    if found.status != 0:
        return None
    return {a.label: str(Fraction(x).limit_denominator(10**6)) for a, x in zip(names, found.x, strict=False)}


def with_products(goal: Frac, facts: Sequence[Known]) -> list[Known]:
    """The facts, the squares of atoms and of their sums and differences, and the products of any two of these."""
    atoms = [Frac.atom(a) for a in dict.fromkeys(a for p in (goal, *(f.value for f in facts)) for a in p.atoms)][:16]
    roots = [*atoms, *(a + b * sign for a, b in combinations([Frac.of(1), *atoms[:8]], 2) for sign in (1, -1))]
    simple = [f for f in facts if f.sign != "=="][:40] + [Known(r * r, ">=", square_of(r)) for r in roots]
    found = [*facts, *simple]
    for a, b in combinations_with_replacement(simple, 2):
        if a.proof.rule != "square" and len(a.value.num) * len(b.value.num) < 80:
            found.append(Known(a.value * b.value, ">" if a.sign == b.sign == ">" else ">=", times(a.proof, b.proof)))
    multipliers = [*atoms, *(a * b for a, b in combinations_with_replacement(atoms[:8], 2))]
    for fact in (fact for fact in facts if fact.sign == "=="):
        found += [Known(fact.value * c, "==", proofs.scale(tree(c), fact.proof)) for c in multipliers]
    return found
