"""The basic families from which instances are drawn: piecewise quadratics and turning maps."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def total(x: Array) -> Array:
    """The sum over coordinates."""
    result: Array = x if x.shape[-1] == 1 else x.sum(axis=-1, keepdims=True)
    return result


def turn(x: Array, tangent: Array) -> Array:
    """Rotate each pair of coordinates by the angle whose half has this tangent, which keeps rationals rational."""
    if x.shape[-1] == 1:
        return x
    cos, sin = (1 - tangent**2) / (1 + tangent**2), 2 * tangent / (1 + tangent**2)
    a, b = x[..., :1], x[..., 1:2]
    first = cos * a - sin * b
    rest = np.broadcast_to(x[..., 2:], (*first.shape[:-1], x.shape[-1] - 2))
    return np.concatenate([first, sin * a + cos * b, rest], axis=-1)


@dataclass(frozen=True)
class Pieces:
    """F(x) = height + sum of phi_i(u_i), with u = turn(x) - centre.

    Each phi has `slope` at 0, and four curvatures that change at -left, 0 and right.
    """

    tangent: Array
    centre: Array
    left: Array
    right: Array
    curvatures: tuple[Array, ...]
    slope: Array
    height: Array

    def _segments(self, u: Array) -> tuple[Array, ...]:
        below, above = np.minimum(u, 0), np.maximum(u, 0)
        inner_left, inner_right = np.maximum(below, -self.left), np.minimum(above, self.right)
        return below - inner_left, inner_left, inner_right, above - inner_right

    def derivative(self, u: Array) -> Array:
        return sum((c * s for c, s in zip(self.curvatures, self._segments(u), strict=True)), self.slope)

    def profile(self, u: Array) -> Array:
        s, c = self._segments(u), self.curvatures
        bends = c[0] * s[0] ** 2 + c[1] * s[1] * (s[1] + 2 * s[0]) + c[2] * s[2] * (s[2] + 2 * s[3]) + c[3] * s[3] ** 2
        result: Array = self.slope * u + bends / 2
        return result

    def _local(self, x: Array) -> Array:
        result: Array = turn(x + 0 * self.centre, self.tangent) - self.centre
        return result

    def value(self, x: Array) -> Array:
        result: Array = total(self.profile(self._local(x))) + self.height
        return result

    def gradient(self, x: Array) -> Array:
        return turn(self.derivative(self._local(x)), -self.tangent)

    def knots(self) -> list[Array]:
        return [-self.left, 0 * self.left, self.right]

    def _critical(self) -> list[Array]:
        """The knots, and the point where each piece would be flat."""
        anchors = [self.knots()[i] for i in (0, 1, 1, 2)]
        flat = [
            u - self.derivative(u) / np.where(c == 0, np.inf, c) for u, c in zip(anchors, self.curvatures, strict=True)
        ]
        return [*self.knots(), *flat]

    def _least(self) -> Array:
        c = self.curvatures
        falls_left = (c[0] < 0) | ((c[0] == 0) & (self.derivative(-self.left) > 1e-12))
        falls_right = (c[3] < 0) | ((c[3] == 0) & (self.derivative(self.right) < -1e-12))
        return np.where(falls_left | falls_right, np.nan, np.min([self.profile(u) for u in self._critical()], axis=0))

    def infimum(self) -> Array:
        result: Array = total(self._least()) + self.height
        return result

    def is_pl(self, mu: Array) -> Array:
        least = self._least()
        met = [self.derivative(u) ** 2 >= 2 * mu * (self.profile(u) - least) - 1e-12 for u in self._critical()]
        result: Array = np.all(met, axis=0) & (self.curvatures[0] >= mu) & (self.curvatures[3] >= mu)
        return result

    def plus(self, other: Pieces, weight: Array) -> Pieces:
        curvatures = tuple(a + weight * b for a, b in zip(self.curvatures, other.curvatures, strict=True))
        return replace(self, curvatures=curvatures, slope=self.slope + weight * other.slope)


@dataclass(frozen=True)
class Turning:
    """The map x -> radius*turn(x) + offset of the plane."""

    tangent: Array
    radius: Array
    offset: Array

    def gradient(self, x: Array) -> Array:
        result: Array = self.radius * turn(x + 0 * self.offset, self.tangent) + self.offset
        return result

    def value(self, x: Array) -> Array:
        raise TypeError("a map has no potential")

    def infimum(self) -> Array:
        raise TypeError("a map has no potential")
