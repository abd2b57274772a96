"""The squares that a proof may use: Gram matrices of a goal's vectors, under the expectations that it takes."""

from collections.abc import Callable, Sequence
from itertools import combinations, product
from typing import Any

from flint import fmpq_mat

from ..kernel import proofs
from ..kernel.algebra import ATOMS, Frac, total, tree
from ..kernel.proofs import Proof, mean, times
from ..language.tree import Expr
from ..theories import RANDOM
from .combining.combination import Squares
from .facts import UNITY, Known, by_terms
from .scene import Scene
from .terms import deep_atoms, is_moment

MAX_BASIS = 22
Lift = tuple[Expr | None, ...]  # () leaves a fact at its outcome; (time,) takes its expectation


def lifts_of(scene: Scene, goal: Frac) -> list[Lift]:
    """The expectations that a proof of the goal may take."""
    clock = scene.context.normal.clock
    if not clock.random(tree(goal)):
        return [(None,)] if scene.context.outer is None and scene.statement.names(*RANDOM) else [()]
    moments = list(dict.fromkeys(e.args[1] if e.args[1:] else None for e in deep_atoms(goal) if e.op == "E"))
    covered = any(clock.known(tree(goal), time) for time in moments)
    return [(time,) for time in moments] + ([] if covered else [()])


def lifted(scene: Scene, facts: Sequence[Known], lifts: list[Lift]) -> list[Known]:
    normal, found = scene.context.normal, {}
    for fact, lift in product(facts, lifts):
        if lift and not normal.clock.known(tree(fact.value), lift[0]):
            if scene.context.outer is not None:
                found[fact.value] = scene.known(mean(fact.proof, lift[0]))
                continue
            fact = Known(normal.mean(fact.value, lift[0]), fact.sign, mean(fact.proof, lift[0]))
        if fact.value or fact.sign == ">":
            found.setdefault(fact.value, fact)
            found[fact.value] = fact if fact.sign != ">=" else found[fact.value]
    return [fact for fact in found.values() if fact]


def _flat(e: Expr, scene: Scene) -> list[Expr]:
    """The factors of a monomial, with expectations opened."""
    (m,) = scene.context.normal(e).num if len(scene.context.normal(e).num) == 1 else [()]
    return [
        part
        for key, n in m
        for part in (_flat(ATOMS[key].args[0], scene) if ATOMS[key].op == "E" else [ATOMS[key]]) * n
    ]


def gram_matrices(
    scene: Scene, lifts: list[Lift], facts: Sequence[Known], scalars: bool
) -> Callable[[Sequence[Frac]], list[Squares]]:
    normal, statement = scene.context.normal, scene.statement
    limits: dict[Expr, list[Known]] = {}
    for fact in sorted(facts, key=lambda fact: len(fact.value.num) == 1):
        varying = [a for a in fact.value.atoms if normal.statement.varies(a)]
        if (
            len(varying) == 1
            and not statement.is_vector(varying[0])
            and fact.sign != "=="
            and len(limits.setdefault(varying[0], [])) < 2
        ):
            limits[varying[0]].append(fact)

    def block(basis: Sequence[Frac], weight: Known, lift: Lift, vectors: bool) -> Squares:
        def value(p: Frac) -> Frac:
            p = normal.trace(p) if vectors else p
            return normal.mean(p, lift[0]) if lift else p

        def proof(inner: Proof) -> Proof:
            inner = proofs.trace(inner) if vectors else inner
            return mean(inner, *lift) if lift else inner

        return Squares(tuple(basis), weight, value, proof)

    def blocks(values: Sequence[Frac]) -> list[Squares]:
        plain: dict[Frac, None] = {}
        scaled: dict[Expr, dict[Frac, None]] = {}
        for atom in sorted({a for value in values for a in value.atoms if a.op == "trace"}, key=lambda a: a.key):
            parts = _flat(atom.args[0], scene)
            vectors = [Frac.atom(a) for a in parts if statement.is_vector(a)]
            diagonals = [a for a in parts if normal.statement.varies(a) and not statement.is_vector(a)]
            if len(vectors) == 2 and len(diagonals) <= 2:
                means = [Frac.atom(a) for a in normal(atom.args[0]).atoms if a.op == "E" and statement.is_vector(a)]
                degree = sum(n for m in normal(atom.args[0]).num for key, n in m if Frac.atom(ATOMS[key]) in means)
                plain |= dict.fromkeys(vectors + means if degree == 2 else vectors)
                plain |= dict.fromkeys(Frac.atom(s) * v for s in diagonals for v in vectors if len(diagonals) == 2)
                for s in diagonals:
                    scaled.setdefault(s, {}).update(dict.fromkeys(vectors))
        basis = list(plain) if scaled or lifts != [()] else _spanning(scene, list(plain), values)
        found = [block(basis, UNITY, lift, True) for lift in lifts if 0 < len(basis) <= MAX_BASIS]
        for s, vectors_of_s in scaled.items():
            bounds = limits.get(s, [])
            both = [Known(a.value * b.value, ">=", times(a.proof, b.proof)) for a, b in combinations(bounds, 2)]
            quadratic = [v for v in vectors_of_s if Frac.atom(s) * v in plain]
            found += [block(list(vectors_of_s), w, lift, True) for w in bounds for lift in lifts]
            found += [block(quadratic, w, lift, True) for w in both for lift in lifts if quadratic]
        return found + [
            block(numbers, UNITY, lift, False)
            for lift in lifts
            if scalars and 1 < len(numbers := _scalar_basis(scene, values, lift)) <= 10
        ]

    return blocks


def _spanning(scene: Scene, vectors: list[Frac], values: Sequence[Frac]) -> list[Frac]:
    """Fewer vectors that span what the values speak of: x - y, if x and y only ever come as their difference.

    A direction that nothing depends on leaves the semidefinite program without an interior, and inaccurate.
    """
    place, rows = {vector: i for i, vector in enumerate(vectors)}, dict[object, list[Any]]()
    for k, value in enumerate(values):
        for m, c in value.num.items():
            traces = [pair for pair in m if ATOMS[pair[0]].op == "trace"]
            if not traces:
                continue
            pair = [place.get(Frac.atom(a)) for a in _flat(ATOMS[traces[0][0]].args[0], scene)]
            if len(traces) > 1 or traces[0][1] != 1 or len(pair) != 2 or None in pair:
                return vectors
            others = tuple(factor for factor in m if factor not in traces)
            for i, j in (pair, pair[::-1]):
                rows.setdefault((k, others, i), [0] * len(vectors))[j or 0] += c
    if not rows:
        return vectors
    reduced, rank = fmpq_mat(list(map(list, {tuple(row) for row in rows.values()}))).rref()
    return [total(v * Frac({(): c}) for v, c in zip(vectors, row, strict=True) if c) for row in reduced.tolist()[:rank]]


def _scalar_basis(scene: Scene, values: Sequence[Frac], lift: Lift) -> list[Frac]:
    """1, each scalar moment that is multiplied by another, and the factors inside an expectation."""
    normal, basis = scene.context.normal, {Frac.of(1): None}
    for m in (m for value in values for m in by_terms(value, lambda a: is_moment(a, normal))):
        atoms = [ATOMS[key] for key, _ in m]
        basis |= dict.fromkeys(map(Frac.atom, atoms if sum(n for _, n in m) == 2 else []))
        basis |= dict.fromkeys(
            Frac.atom(part) for a in atoms if a.op == "E" and lift for part in _flat(a.args[0], scene)
        )
    return [b for b in basis if not normal.statement.varies(tree(b))]
