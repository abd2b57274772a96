"""Floating-point points that satisfy polynomial facts. They only guide the search."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from ...kernel.algebra import ATOMS, Frac, Polynomial
from ...models.batched import Array
from ..facts import Known, coefficients

COUNT, TOLERANCE = 160, 1e-10


@lru_cache(maxsize=1 << 14)
def _floats(p: Frac) -> tuple[list[tuple[Any, Any]], ...]:
    def convert(polynomial: Polynomial) -> list[tuple[float, Any]]:
        return [(float(c) if c.height_bits() < 1000 else np.nan, m) for m, c in polynomial.items()]

    return convert(p.num), convert(p.den)


def evaluate(p: Frac, values: Mapping[int, Array]) -> tuple[Array, Array]:
    """The value, and the size of the terms that were added."""
    sums: list[Any] = []
    for terms in _floats(p):
        value: Any = 0.0
        magnitude: Any = 0.0
        for part, m in terms:
            for key, n in m:
                part = part * (values[key] if n == 1 else values[key] ** n)
            value, magnitude = value + part, magnitude + abs(part)
        sums += [value, magnitude]
    return np.asarray(sums[0] / sums[2]), np.asarray(sums[1] / abs(sums[2]))


def _meets(fact: Known, values: Mapping[int, Array]) -> Array:
    value, magnitude = evaluate(fact.value, values)
    if fact.sign == ">":
        return value > 1e-6 * magnitude + 1e-30
    return (value if fact.sign == ">=" else -abs(value)) >= -1e-13 * magnitude


class Points(dict[int, Array]):
    """An array of values for each atom's key. An atom that no fact mentions is drawn when it is asked for."""

    def __init__(self, values: Mapping[int, Array], count: int = COUNT) -> None:
        super().__init__(values)
        self.count = count
        self.cache: dict[Frac, Array] = {}

    def __missing__(self, key: int) -> Array:
        self[key] = np.random.default_rng(key).normal(size=self.count)
        return self[key]

    def at(self, p: Frac) -> Array:
        if p not in self.cache:
            self.cache[p] = evaluate(p, self)[0] + np.zeros(self.count)
        return self.cache[p]

    def relative(self, p: Frac) -> Array:
        value, magnitude = evaluate(p, self)
        return np.asarray(value / (magnitude + 1e-300) + np.zeros(self.count))

    def allows(self, p: Frac, strict: bool = False) -> bool:
        """False if some point shows that `p` is not nonnegative, or not positive."""
        return not (self.relative(p) < (1e-14 if strict else -TOLERANCE)).any()

    def rows(self, chosen: Array) -> Points:
        return Points({key: values[chosen] for key, values in self.items()}, len(chosen))


def _roots(fact: Known, key: int, values: Points) -> Array:
    by = coefficients(fact.value * fact.value.denominator, ATOMS[key])
    degree = max(by)
    if not 0 < degree <= 8:
        return np.empty((0, COUNT))
    c = np.stack([np.broadcast_to(evaluate(by.get(n, Frac.of(0)), values)[0], (COUNT,)) for n in range(degree + 1)])
    if degree == 1:
        return np.asarray(-c[:1] / c[1])
    companion = np.tile(np.eye(degree, k=-1), (COUNT, 1, 1))
    companion[:, :, -1] = np.nan_to_num(-c[:-1] / c[-1], posinf=0, neginf=0).T
    roots = np.linalg.eigvals(companion).T
    return np.where(abs(roots.imag) < 1e-9, roots.real, np.nan)


def _attempt(facts: Sequence[Known], order: list[int], rng: np.random.Generator) -> tuple[Points | None, int]:
    """Give the atoms values in turn. A point that cannot go on is replaced by a copy of one that can."""
    values, waiting = Points({}), list(facts)
    for key in order:
        ready = [fact for fact in waiting if fact.value.keys <= {*values, key}]
        waiting = [fact for fact in waiting if not fact.value.keys <= {*values, key}]
        roots = np.sort(np.vstack([np.empty((0, COUNT)), *(_roots(fact, key, values) for fact in ready)]), axis=0)
        roots = roots if len(roots) else np.zeros((1, COUNT))
        spread = np.exp(rng.normal(size=COUNT) * np.where(np.arange(COUNT) < COUNT // 2, 0.6, 2.0))
        share = np.clip(rng.beta(0.8, 0.8, COUNT), 0.01, 0.99)
        reach = spread * np.maximum(abs(np.nan_to_num(roots)).max(axis=0) / 2, 0.7)
        options = np.vstack(
            [roots, roots[:-1] + share * np.diff(roots, axis=0), roots[:1] - reach, np.fmax.reduce(roots)[None] + reach]
        )
        fits = np.isfinite(options)
        for fact in ready:
            fits &= _meets(fact, {**values, key: options})
        on_edge = (np.arange(len(options)) < len(roots))[:, None] == (
            rng.random(COUNT) < 0.12 * (np.arange(COUNT) % 3 > 0)
        )
        values[key] = options[np.argmax(fits * (1 + on_edge + rng.random(options.shape)), axis=0), np.arange(COUNT)]
        if len(alive := np.flatnonzero(fits.any(axis=0))) < 3:
            return None, key
        if len(alive) < COUNT:
            values = values.rows(np.where(fits.any(axis=0), np.arange(COUNT), rng.choice(alive, COUNT)))
    return values, 0


def sample(facts: Sequence[Known]) -> Points | None:
    uses = Counter(key for fact in facts for key in fact.value.keys)
    order = sorted(uses, key=lambda key: (ATOMS[key].size, -uses[key], key))
    rng = np.random.default_rng(0)
    for _ in range(4):
        points, stuck = _attempt(facts, order, rng)
        if points is not None:
            return points
        order.remove(stuck)
        order.insert(0, stuck)
    return None
