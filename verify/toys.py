"""Toy problems and noise with known constants. Points are the rows of an array."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .models.problems import Noise, Oracle, Problem

_RATIO_SLOPE = 3 * 3**0.5 / 8  # the greatest slope of x^2/(1 + x^2), whose curvature lies in [-1/2, 2]
_SIGNS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1) * 2.0 - 1  # eight for each byte
_CUT = 10.0


def quadratic(d: int = 4, condition: float = 1.0, rotated: bool = False, smooth: float = 1.0) -> Problem:
    """x'Ax/2, with eigenvalues from smooth/condition to `smooth`."""
    curvatures = smooth * np.geomspace(1, 1 / condition, d)
    basis: Any = np.linalg.qr(np.random.default_rng(d).normal(size=(d, d)))[0] if rotated else None

    def gradient(x: Any) -> Any:
        return x @ basis * curvatures @ basis.T if rotated else x * curvatures

    name = ("rotated " if rotated else "") + ("ill-conditioned " if condition > 1 else "") + "quadratic"
    return Problem(
        name, d, lambda x: (gradient(x) * x).sum(-1) / 2, gradient, 0, smooth, strongly_convex=smooth / condition
    )


def huber(d: int = 4, slope: float = 1.0, smooth: float = 1.0) -> Problem:
    """In each coordinate smooth*x^2/2 until its slope is `slope`, and linear beyond."""

    def gradient(x: Any) -> Any:
        return np.minimum(np.maximum(smooth * x, -slope), slope)

    def value(x: Any) -> Any:
        return (gradient(x) * (x - gradient(x) / (2 * smooth))).sum(-1)

    return Problem("Huber", d, value, gradient, 0, smooth, lipschitz=slope * d**0.5, strongly_convex=0)


def ratio(d: int = 4, smooth: float = 2.0) -> Problem:
    """The sum of x^2/(1 + x^2), times smooth/2."""

    def value(x: Any) -> Any:
        return (x * x / (1 + x * x)).sum(-1) * (smooth / 2)

    return Problem(
        "ratio", d, value, lambda x: smooth * x / (1 + x * x) ** 2, 0, smooth, smooth / 2 * _RATIO_SLOPE * d**0.5
    )


def cosine(d: int = 4) -> Problem:
    """The sum of 1 - cos(x)."""
    return Problem("cosine", d, lambda x: (1 - np.cos(x)).sum(-1), np.sin, 0, smooth=1, lipschitz=d**0.5)


def gaussian(d: int, sigma: float) -> Noise:
    """Like the other noises, it has mean zero and E norm^2 <= sigma^2."""

    def draw(rng: np.random.Generator, n: int) -> Any:
        rows = rng.standard_normal((d, n)).T  # the engines work on one coordinate of many trials at once
        rows *= sigma / d**0.5
        return rows

    return Noise("Gaussian", draw)


def signs(d: int, sigma: float) -> Noise:
    """Each coordinate is plus or minus sigma/sqrt(d)."""

    def draw(rng: np.random.Generator, n: int) -> Any:
        octets = rng.bit_generator.random_raw(n * d // 64 + 1).astype("<u8").view(np.uint8)
        return (_SIGNS * (sigma / d**0.5)).take(octets, axis=0).ravel()[: n * d].reshape(d, n).T

    return Noise("sign", draw, largest=sigma)


def heavy(d: int, sigma: float) -> Noise:
    """Student's t with 3 degrees of freedom, cut off at ten standard deviations."""

    def draw(rng: np.random.Generator, n: int) -> Any:
        return np.clip(rng.standard_t(3, (d, n)).T / 3**0.5, -_CUT, _CUT) * (sigma / d**0.5)

    return Noise("heavy-tailed", draw, largest=_CUT * sigma)


def additive(problem: Problem, noise: Callable[[int, float], Noise], sigma: float) -> Oracle:
    """The samples F(x) + dot(noise, x)."""
    law = noise(problem.dimension, sigma)
    return Oracle(
        f"{problem.name}, {law.name if sigma else 'no'} noise",
        problem,
        law.draw,
        lambda x, rows: problem.gradient(x) + rows,
        lambda x, rows: problem.value(x) + (rows * x).sum(-1),
        sigma=sigma,
        smooth=problem.smooth,
        lipschitz=problem.lipschitz + law.largest,
        strongly_convex=problem.strongly_convex,
    )
