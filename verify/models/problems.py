"""What an experiment binds a claim's functions, samples and noise to."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf

import numpy as np

from .batched import Array


@dataclass(frozen=True, eq=False)
class Problem:
    """A function on R^d. `value` and `gradient` take points as the rows of an array.

    The other fields are constants that it is known to have. Bound to a map, it stands for its gradient.
    """

    name: str
    dimension: int
    value: Callable[[Array], Array]
    gradient: Callable[[Array], Array]
    infimum: float = -inf
    smooth: float = inf
    lipschitz: float = inf
    strongly_convex: float = -inf
    pl: float = 0.0


@dataclass(frozen=True, eq=False)
class Noise:
    """`draw(rng, n)` gives `n` independent rows, none longer than `largest`."""

    name: str
    draw: Callable[[np.random.Generator, int], Array]
    largest: float = inf


@dataclass(frozen=True, eq=False)
class Oracle:
    """Random functions whose mean is `problem`. `gradient(x, sample)` pairs the rows of both.

    The variance at x is at most `sigma**2 * (1 + growth*norm(grad F(x))**2)`.
    The other constants hold for each sample.
    """

    name: str
    problem: Problem
    draw: Callable[[np.random.Generator, int], Array]
    gradient: Callable[[Array, Array], Array]
    value: Callable[[Array, Array], Array] | None = None
    sigma: float = inf
    growth: float = 0.0
    smooth: float = inf
    lipschitz: float = inf
    strongly_convex: float = -inf
    pl: float = 0.0
