"""Test the constants that a problem or oracle states, and hold them against a claim's properties."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from ..models.batched import Array
from ..models.problems import Oracle, Problem
from ..theories.declarations import Limit
from .statistics import LEVEL, Moments

SLACK = 1e-6


def _length(v: Array) -> Array:
    result: Array = np.linalg.norm(v, axis=-1)
    return result


def _exceeds(left: Array, right: Array | float) -> bool:
    return bool((~(left <= right + SLACK * (1 + np.abs(left)))).any())


def _broken_constant(source: Problem | Oracle, gradient: Callable[[Array], Array], x: Array, step: Array) -> str | None:
    g = gradient(x)
    if np.shape(g) != x.shape:
        return f"a gradient for each row (it gave shape {np.shape(g)} for {x.shape})"
    if _exceeds(_length(g), source.lipschitz):
        return "lipschitz"
    for _ in range(8):  # power iteration turns each step towards the greatest curvature
        change = gradient(x + step) - g
        if _exceeds(_length(change) / _length(step), source.smooth):
            return "smooth"
        if _exceeds(-(change * step).sum(-1) / _length(step) ** 2, -source.strongly_convex):
            return "strongly_convex"
        moved = _length(change)[:, None] > 1e-9
        step = np.where(moved, change * (_length(step) / (_length(change) + 1e-300))[:, None], step)
    return None


@lru_cache(maxsize=256)
def broken(source: Problem | Oracle) -> str | None:
    """The first stated fact that fails at random points, if any."""
    rng = np.random.default_rng(0)
    problem = source.problem if isinstance(source, Oracle) else source
    probes = int(np.clip(4096 // problem.dimension, 16, 512))
    x, step = rng.normal(size=(2, probes, problem.dimension)) * 10 ** rng.uniform(-2, 1, (2, probes, 1))
    if isinstance(source, Problem):
        if fault := _broken_constant(source, source.gradient, x, step):
            return fault
        g, value = source.gradient(x), source.value(x)
        if np.shape(value) != (probes,):
            return f"a value for each row (it gave shape {np.shape(value)} for {x.shape})"
        unit = step / _length(step)[:, None]
        slope = (source.value(x + 1e-6 * unit) - source.value(x - 1e-6 * unit)) / 2e-6
        if np.median(np.abs(slope - (g * unit).sum(-1)) / (1 + _length(g) + np.abs(value))) > 1e-5:
            return "a gradient that matches its values"
        if _exceeds(-value, -source.infimum):
            return "infimum"
        return "pl" if source.pl and _exceeds(2 * source.pl * (value - source.infimum), _length(g) ** 2) else None
    sample = source.draw(rng, probes)
    if fault := broken(problem) or _broken_constant(source, lambda at: source.gradient(at, sample), x, step):
        return fault
    for point in x[:4]:
        g = problem.gradient(point[None])
        error = source.gradient(np.tile(point, (16 * probes, 1)), source.draw(rng, 16 * probes)) - g
        if _exceeds(np.abs(error.mean(axis=0)), Moments.of(error).half_width(LEVEL)):
            return "mean"
        squares = _length(error) ** 2
        bound = source.sigma**2 * (1 + source.growth * _length(g)[0] ** 2)
        if _exceeds(squares.mean() - Moments.of(squares).half_width(LEVEL), bound):
            return "sigma"
    return None


def meets(source: Problem | Oracle, limit: Limit, argument: float) -> bool:
    """Whether the stated constants put a problem or an oracle within a limit."""
    low, high = argument - 1e-12 * abs(argument), argument + 1e-12 * abs(argument)
    match limit:
        case Limit.STRETCH:
            return source.smooth <= high
        case Limit.SLOPE:
            return source.lipschitz <= high
        case Limit.CURVATURE:
            return max(source.strongly_convex, -source.smooth) >= low
        case Limit.FIRMNESS:
            return source.strongly_convex >= 0 and source.smooth * low <= 1
        case Limit.GROWTH:
            return max(source.pl, source.strongly_convex) >= low
        case Limit.SPREAD:
            return isinstance(source, Oracle) and source.growth == 0 and source.sigma <= abs(argument) * (1 + 1e-12)
    return limit == Limit.ONE_LAW
