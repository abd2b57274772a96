"""The functions and maps of a witness, and their properties."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import groupby, pairwise

FAR = 10**15  # stands for both ends of the line
TINY = Fraction(1, 10**60)


class Undefined(Exception):
    pass


class Unclear(Exception):
    """Too close to call, or too much work."""


def sign(x):
    if x and abs(x) < TINY:
        raise Unclear
    return (x > 0) - (x < 0)


def runs(*columns):
    """Each row of the columns, and how often it stands in a row. In a large dimension, most coordinates are alike."""
    return [(row, len(list(group))) for row, group in groupby(zip(*columns, strict=True))]


def mapped(function, *columns):
    """As `map`, with one call for each run of equal rows."""
    return [value for row, count in runs(*columns) for value in [function(*row)] * count]


def dot(u, v):
    return sum(a * b if count == 1 else a * b * count for (a, b), count in runs(u, v))


def vector(data, dimension):
    if isinstance(data, dict):
        return (Fraction(data.get("first", 0)), *vector(data.get("rest", 0), dimension - 1))
    return tuple(map(Fraction, data)) if isinstance(data, list | tuple) else (Fraction(data),) * dimension


@dataclass(frozen=True)
class Curve:
    knots: tuple
    curvatures: tuple
    slope: Fraction

    def at(self, u):
        """The value and the slope, by walking from 0."""
        value, slope = 0, self.slope
        stops = sorted({0, u, *(k for k in self.knots if min(0, u) < k < max(0, u))}, reverse=u < 0)
        for a, b in pairwise(stops):
            curvature = self.curvatures[sum(k <= min(a, b) for k in self.knots)]
            value, slope = value + (b - a) * (slope + curvature * (b - a) / 2), slope + curvature * (b - a)
        return value, slope

    @cached_property
    def landmarks(self):
        """The ends, the knots and the flat points."""
        ends = [-FAR, *self.knots, FAR]
        return ends + [u - self.at(u)[1] / c for u, c in zip(ends, self.curvatures, strict=False) if c]

    @cached_property
    def least(self):
        if self.at(-FAR)[1] > 0 or self.at(FAR)[1] < 0:
            raise Undefined
        return min(self.at(u)[0] for u in self.landmarks)


@dataclass(frozen=True)
class Function:
    """`rotation` is empty if the axes are those of the coordinates."""

    axes: tuple
    rotation: tuple
    height: Fraction

    @cached_property
    def curves(self):
        """Each curve, and along how many axes in a row it runs."""
        return [(curve, count) for (curve,), count in runs(self.axes)]

    def along(self, x):
        return mapped(Curve.at, self.axes, [dot(row, x) for row in self.rotation] or x)

    def value(self, x):
        return self.height + sum(value * count for ((value, _),), count in runs(self.along(x)))

    def gradient(self, x):
        slopes = tuple(slope for _, slope in self.along(x))
        return tuple(dot(column, slopes) for column in zip(*self.rotation, strict=True)) or slopes

    def infimum(self):
        return self.height + sum(curve.least * count for curve, count in self.curves)

    def jacobians(self):
        """In the frame of one axis, each is a matrix with one entry."""
        return [((c,),) for curve, _ in self.curves for c in curve.curvatures]


@dataclass(frozen=True)
class Affine:
    matrix: tuple
    offset: tuple

    def gradient(self, x):
        return tuple(dot(row, x) + b for row, b in zip(self.matrix, self.offset, strict=True))

    def jacobians(self):
        return [self.matrix]


def read_function(data, d):
    if "matrix" in data:
        return Affine(tuple(vector(row, d) for row in data["matrix"]), vector(data.get("offset", 0), d))
    axes = []
    for axis in data.get("axes", [data]):
        knots = vector(axis.get("knots", []), 0)
        axes.append(Curve(knots, vector(axis.get("curvatures", 0), len(knots) + 1), Fraction(axis.get("slope", 0))))
    rotation = tuple(vector(row, d) for row in data.get("rotation", []))
    is_turned = any(entry != (i == j) for i, row in enumerate(rotation) for j, entry in enumerate(row))
    height = Fraction(data.get("height", 0))
    return Function(tuple(axes) * (d // len(axes)), rotation if is_turned else (), height)


def is_semidefinite(m):
    if not m:
        return True
    (pivot, *top), *rest = m
    if sign(pivot) < 0 or (not pivot and any(top)):
        return False
    return is_semidefinite([[x - r[0] * y / (pivot or 1) for x, y in zip(r[1:], top, strict=True)] for r in rest])


def is_never_negative(function, distance=0, inner=0, image=0):
    """Whether distance*|x - y|^2 + inner*<g(x) - g(y), x - y> + image*|g(x) - g(y)|^2 >= 0 for its gradient g."""

    def form(m):
        columns = list(enumerate(zip(*m, strict=True)))
        return [
            [distance * (i == j) + inner * (u[j] + v[i]) / 2 + image * dot(u, v) for j, v in columns]
            for i, u in columns
        ]

    return all(is_semidefinite(form(m)) for m in function.jacobians())


def deviations(mean, samples):
    """For each run of axes: at each landmark, how far the slope of each sample is from the mean's; and its length."""
    if any(f.rotation != mean.rotation for f in samples):
        raise Unclear
    for (centre, *curves), count in runs(mean.axes, *(f.axes for f in samples)):
        points = {-FAR, FAR, *centre.knots, *(k for curve in curves for k in curve.knots)}
        yield [[curve.at(u)[1] - centre.at(u)[1] for curve in curves] for u in points], count


def has_property(kind, what, args, outcomes, law):
    a = args[0] if args else 0
    match what:
        case "centred":
            return not any(dot(law, column) for column, _ in runs(*outcomes))
        case "between":
            return all(sign(x - a) >= 0 and sign(args[1] - x) >= 0 for column, _ in runs(*outcomes) for x in column)
        case "mean":
            level = dot(law, [f.height for f in outcomes]) == a.height
            return level and not any(dot(law, errors) for axis, _ in deviations(a, outcomes) for errors in axis)
        case "variance":
            axes = deviations(args[1], outcomes)
            worst = (count * max(dot(law, [e * e for e in errors]) for errors in axis) for axis, count in axes)
            return sign(a * a - sum(worst)) >= 0
    return all(function_has(f, "smooth" if (kind, what) == ("maps", "lipschitz") else what, a) for f in outcomes)


def function_has(f, what, a):
    match what:
        case "smooth":
            return a >= 0 and is_never_negative(f, distance=a * a, image=-1)
        case "convex" | "strongly_convex" | "monotone" | "strongly_monotone":
            return is_never_negative(f, distance=-a, inner=1)
        case "cocoercive":
            # With a < 0, slopes just below 0 are ruled out, and a chord takes every slope between two curvatures.
            crosses = any(min(c.curvatures) < 0 <= max(c.curvatures) for c, _ in getattr(f, "curves", []))
            return not crosses and is_never_negative(f, inner=1, image=-a)
        case "lipschitz":
            steepest = sum(count * max(c.at(u)[1] ** 2 for u in c.landmarks) for c, count in f.curves)
            return a >= 0 and sign(a * a - steepest) >= 0
        case "pl":
            return all(c.at(u)[1] ** 2 >= 2 * a * (c.at(u)[0] - c.least) for c, _ in f.curves for u in c.landmarks)
        case "bounded":
            return f.infimum() is not None
    raise ValueError(what)
