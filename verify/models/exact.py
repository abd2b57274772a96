"""The concrete functions and maps of an instance, and exact tests of their properties."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import pairwise

from flint import fmpq, fmpq_mat

from ..language.errors import Rejected
from ..theories.declarations import Limit
from .reals import Real, Undefined, maximum, times

Vector = tuple[Real, ...]


def inner(u: Sequence[Real], v: Sequence[Real]) -> Real:
    return sum((times(a, b) for a, b in zip(u, v, strict=True)), fmpq(0))


@dataclass(frozen=True)
class Profile:
    """A function of one variable that is 0 at 0, with `slope` there, and one curvature between knots."""

    knots: Vector
    curvatures: Vector
    slope: Real

    def _ramps(self, u: Real) -> list[tuple[Real, Real, Real]]:
        """For each knot: the jump in curvature, and how far `u` and 0 lie past it."""
        jumps = (after - before for before, after in pairwise(self.curvatures))
        return [
            (jump, maximum(u - k, fmpq(0)), maximum(-k, fmpq(0))) for jump, k in zip(jumps, self.knots, strict=True)
        ]

    def derivative(self, u: Real) -> Real:
        if self.knots and not isinstance(u, fmpq):  # in a flat end, a ball has an exact slope
            for end, beyond in ((0, u <= self.knots[0]), (-1, u >= self.knots[-1])):
                if beyond and self.curvatures[end] == 0:
                    return self.derivative(self.knots[end])
        return self.slope + times(self.curvatures[0], u) + sum(times(jump, a - b) for jump, a, b in self._ramps(u))

    def value(self, u: Real) -> Real:
        bends = sum(times(jump, (a * a - b * b) / 2 - times(b, u)) for jump, a, b in self._ramps(u))
        return times(self.slope, u) + times(self.curvatures[0], u * u / 2) + bends

    @cached_property
    def critical(self) -> list[Real]:
        """The knots, and where each piece, continued, would be flat."""
        knots = self.knots or (fmpq(0),)
        anchors = zip((knots[0], *self.knots), self.curvatures, strict=True)
        return [*knots, *(u - self.derivative(u) / c for u, c in anchors if c != 0)]

    @cached_property
    def infimum(self) -> Real | None:
        knots = self.knots or (fmpq(0),)
        for end, outward in ((0, -1), (-1, 1)):
            if self.curvatures[end] < 0 or (self.curvatures[end] == 0 and outward * self.derivative(knots[end]) < 0):
                return None
        return min(map(self.value, self.critical))

    def is_pl(self, mu: Real) -> bool:
        """On a piece, the gap in the inequality is a quadratic whose vertex is where the piece is flat."""
        if self.infimum is None:
            return False
        knots = self.knots or (fmpq(0),)
        ends = [(self.curvatures[end], self.derivative(knots[end])) for end in (0, -1)]
        gaps = (self.derivative(u) ** 2 - 2 * mu * (self.value(u) - self.infimum) for u in self.critical)
        return all(gap >= 0 for gap in gaps) and all(c >= mu or c == slope == 0 for c, slope in ends)


def probes(profiles: Sequence[Profile]) -> list[Real]:
    """Points that fix piecewise linear slopes: all the knots, and one beyond each end."""
    knots = sorted({fmpq(0), *(k for profile in profiles for k in profile.knots)})
    return [knots[0] - 1, *knots, knots[-1] + 1]


@dataclass(frozen=True)
class Separable:
    """height + the sum of `axes[i]` at the inner product of x with row i of the orthogonal `rotation`, if any."""

    axes: tuple[Profile, ...]
    rotation: tuple[Vector, ...] | None
    height: Real

    def _along_axes(self, x: Vector) -> Vector:
        return x if self.rotation is None else tuple(inner(row, x) for row in self.rotation)

    def value(self, x: Vector) -> Real:
        return self.height + sum(p.value(u) for p, u in zip(self.axes, self._along_axes(x), strict=True))

    def gradient(self, x: Vector) -> Vector:
        slopes = tuple(p.derivative(u) for p, u in zip(self.axes, self._along_axes(x), strict=True))
        if self.rotation is None:
            return slopes
        return tuple(inner(column, slopes) for column in zip(*self.rotation, strict=True))

    def infimum(self) -> Real:
        least: list[Real] = [p.infimum for p in self.axes]
        if any(value is None for value in least):
            raise Undefined
        return self.height + sum(least)

    def is_within(self, limit: Limit, a: Real) -> bool:
        """The curvatures are the eigenvalues of the Hessian, wherever there is one."""
        curvatures = [c for p in self.axes for c in p.curvatures]
        match limit:
            case Limit.CURVATURE:
                return all(c >= a for c in curvatures)
            case Limit.STRETCH:
                return all(abs(c) <= a for c in curvatures)
            case Limit.FIRMNESS:
                return all(c >= 0 and a * c <= 1 for c in curvatures)
            case Limit.SLOPE:
                flat = all(p.curvatures[0] == p.curvatures[-1] == 0 for p in self.axes)
                steepest = sum(max(p.derivative(u) ** 2 for u in probes([p])) for p in self.axes)
                return flat and a >= 0 and steepest <= a * a
            case Limit.GROWTH:
                return all(p.is_pl(a) for p in self.axes)
        return False


def is_mean(mean: Separable, samples: Sequence[Separable], probabilities: Vector) -> bool:
    if (
        any(f.rotation != mean.rotation for f in samples)
        or inner(probabilities, [f.height for f in samples]) != mean.height
    ):
        return False
    for profile, *others in zip(mean.axes, *(f.axes for f in samples), strict=True):
        if any(
            inner(probabilities, [p.derivative(u) for p in others]) != profile.derivative(u)
            for u in probes([profile, *others])
        ):
            return False
    return True


def greatest_variance(mean: Separable, samples: Sequence[Separable], probabilities: Vector) -> Real:
    """Between knots the variance is convex, so it is greatest at one, or else unbounded."""
    result = fmpq(0)
    for profile, *others in zip(mean.axes, *(f.axes for f in samples), strict=True):
        if any(p.curvatures[end] != profile.curvatures[end] for p in others for end in (0, -1)):
            raise Rejected("the variance of a sample is unbounded")
        errors = ([(p.derivative(u) - profile.derivative(u)) ** 2 for p in others] for u in probes([profile, *others]))
        result += max(inner(probabilities, squares) for squares in errors)
    return result


def _semidefinite(m: fmpq_mat) -> bool:
    """A symmetric matrix has no negative eigenvalue exactly when det(x + m) has no negative coefficient."""
    return all(c >= 0 for c in (-m).charpoly().coeffs())


@dataclass(frozen=True)
class Affine:
    """The map x -> matrix*x + offset."""

    matrix: tuple[Vector, ...]
    offset: Vector

    def gradient(self, x: Vector) -> Vector:
        return tuple(inner(row, x) + b for row, b in zip(self.matrix, self.offset, strict=True))

    def is_within(self, limit: Limit, a: Real) -> bool:
        if not isinstance(a, fmpq):
            raise Rejected("the constant of an affine map must be rational")
        m = fmpq_mat([list(row) for row in self.matrix])
        one, symmetric, square = m**0, (m + m.transpose()) / 2, m.transpose() * m
        match limit:
            case Limit.CURVATURE:
                return _semidefinite(symmetric - one * a)
            case Limit.STRETCH:
                return bool(a >= 0) and _semidefinite(one * a * a - square)
            case Limit.FIRMNESS:
                return _semidefinite(symmetric - square * a)
        return False


def largest(v: Vector) -> Real:
    return reduce(maximum, map(abs, v))
