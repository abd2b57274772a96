"""A batch of small instances of a claim, each with a finite law, so that `E` is a finite sum."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import reduce
from typing import Any, NoReturn

import numpy as np

from ..language.evaluating import Indices, Key, time_of
from ..language.statement import Statement
from ..language.tree import Expr, at, clauses
from ..language.units import F, X
from ..models.batched import Array, Pieces, Turning, total
from ..theories.declarations import Limit
from .engine import Run, constant, room

Gene = tuple[str, Any, str]  # a name, its index, and which part of its value
MAX_ENTRIES, MAX_OPERATIONS = 1_500_000, 100_000
_ELSEWHERE = 10**6  # an index near this one stands for all those that have no value of their own
_SIZES = np.array([1, 1, 1, 1, 1, 2, 2, 1 / 2, 1 / 2, 3, 4, 1 / 4, 3 / 2, 3 / 4, 1 / 3, 2 / 3, 5, 1 / 10, 9 / 10, 10])
_PARTS = {  # the values that are drawn, and the range that a search may explore
    "number": (
        np.concatenate([_SIZES, _SIZES, -_SIZES[::2], np.zeros(4), [1 / 100, 99 / 100, 100, 9, 8]]),
        -np.inf,
        np.inf,
    ),
    "entry": (np.concatenate([_SIZES, -_SIZES, np.zeros(12), [1 / 100, -1 / 100]]), -np.inf, np.inf),
    "shift": (np.concatenate([_SIZES[:10], -_SIZES[:10], np.zeros(30)]), -np.inf, np.inf),
    "width": (_SIZES, 1e-3, np.inf),
    "weight": (np.array([1.0, 1, 1, 1, 1, 1, 2, 3, 9]), 0.02, np.inf),
    "share": (np.array([0, 0, 0, 1, 1, 1, 1, 1 / 2, 1 / 4, 3 / 4, 1 / 10, 9 / 10]), 0, 1),
    "tangent": (np.array([0, 0, 1, 1, 1 / 2, -1 / 2, 1 / 3, -1 / 3, 2 / 3, 1 / 5, 1 / 7, 2, 3 / 4]), -np.inf, np.inf),
}
_DECADES = [0, 0, 0, 1, 2, 3, 4, 6, 9, -1, -2, -3, -4, -6]
_UNIT = {1: [1.0], 2: [3 / 5, 4 / 5], 3: [1 / 3, 2 / 3, 2 / 3]}


class TooLarge(Exception):
    """The instances have more outcomes or steps than can be enumerated, or a form that they cannot have."""


@dataclass(frozen=True)
class Shape:
    """What the instances of a batch share. Without `varying`, a random sequence has one law.

    With `echoing`, the size of a noise depends on the last outcome. With `extreme`, numbers are far from 1.
    In a dimension above 3, the coordinates after the first are equal; in a long run, so are a sequence's later members.
    """

    dimension: int
    outcomes: int
    integers: Mapping[str, int]
    bent: bool = False
    varying: bool = False
    turning: bool = False
    echoing: bool = False
    extreme: bool = False

    @property
    def is_wide(self) -> bool:
        return self.dimension > 3

    @property
    def is_long(self) -> bool:
        return any(abs(n) > 50 for n in self.integers.values())


@dataclass
class Population:
    """Each gene is an array with a row for each instance, drawn from small rationals when first needed."""

    statement: Statement
    shape: Shape
    size: int
    rng: np.random.Generator
    genes: dict[Gene, Array] = field(default_factory=dict)

    def rows(self, chosen: Array) -> Population:
        return replace(self, size=len(chosen), genes={key: gene[chosen] for key, gene in self.genes.items()})

    def changed(self, genes: Mapping[Gene, Array]) -> Population:
        return replace(self, genes={**self.genes, **genes})

    def rescaled(self, exponents: Mapping[str, Fraction], factor: float) -> Population:
        """The same instances in other units."""
        x, value = exponents[X], exponents[F]

        def exponent(label: str, part: str) -> Fraction:
            slope = exponents[label] if label and self.statement.declared[label].kind == "maps" else value - x
            own = {
                "centre": x,
                "l": x,
                "r": x,
                "height": slope + x,
                "slope": slope,
                "tilt": slope,
                "bend": slope - x,
                "curvature": slope - x,
            }
            return exponents[label] if part in ("number", "entry") else own.get(part.split()[-1], Fraction(0))

        return self.changed({key: gene * factor ** float(exponent(key[0], key[2])) for key, gene in self.genes.items()})

    @staticmethod
    def limits(key: Gene) -> tuple[float, float]:
        return _PARTS[key[2].split()[0]][1:]


class Enumerated(Run):
    """The draw at each time has an axis of its own. `valid` marks instances whose properties hold."""

    tiny = 1e-13

    def __init__(self, population: Population) -> None:
        super().__init__(population.statement, {(k, None): v for k, v in population.shape.integers.items()})
        self.population, self.shape = population, population.shape
        self.axes: dict[int, int] = {}
        self.functions: dict[Key, Pieces | Turning] = {}
        self.building: set[str] = set()  # the names whose limits are being evaluated
        self.operations = 0
        self.used: dict[Gene, None] = {}
        self.valid = np.ones(population.size, dtype=bool)

    def changed(self, gene: Gene, value: Array) -> Enumerated:
        """A run with one gene changed, which keeps the functions unless they may depend on it."""
        run, statement = Enumerated(self.population.changed({gene: value})), self.statement
        if gene[2] in ("number", "entry") and all(e.label != gene[0] for e in statement.reach(*statement.stated)):
            run.functions, run.axes = self.functions, self.axes
        return run

    def gene(self, key: Key, part: str, *shape: int) -> Array:
        population, name = self.population, (*key, part)
        kind, is_wide = part.split()[0], self.shape.is_wide and shape[-1] == self.shape.dimension
        if name not in population.genes:
            own = (*shape[:-1], 2 if part == "entry" else 1) if is_wide else shape
            gene = population.rng.choice(_PARTS[kind][0], (population.size, *own))
            if is_wide and part == "entry":  # half of the vectors are flat
                gene[::2, ..., 0] = gene[::2, ..., 1]
            if self.shape.extreme and kind in ("number", "entry"):
                gene *= 10.0 ** population.rng.choice(_DECADES, (population.size, *[1] * len(own)))
            population.genes[name] = gene
        self.used[name] = None
        gene = population.genes[name]
        if is_wide:
            return np.concatenate([gene[..., :1], np.repeat(gene[..., -1:], shape[-1] - 1, axis=-1)], axis=-1)
        return gene

    def require(self, met: Array) -> None:
        self.valid = self.valid & self.each_instance(met).all(axis=0)

    def each_instance(self, value: Array) -> Array:
        """A row for each outcome and coordinate, and a column for each instance."""
        full = np.broadcast_to(value, (*value.shape[:-2], self.population.size, value.shape[-1]))
        return np.swapaxes(full, -1, -2).reshape(-1, self.population.size)

    def span(self, binder: Expr, at: Indices) -> range:
        if binder.args[2].op == "forever":
            return range(first := self.whole(binder.args[1], at), first + 3)
        if len(span := super().span(binder, at)) > 2000:
            raise TooLarge
        return span

    def key(self, e: Expr, at: Indices) -> Key:
        label, index = super().key(e, at)
        indices = index if isinstance(index, tuple) else (index or 0,)
        if label in self.statement.declared and all(abs(i - _ELSEWHERE) < 2000 for i in indices):
            return label, None
        if self.shape.is_long and self.statement.kind(e) and max(indices) > 1:
            return (label, index) if self.statement.declared[label].drawn else (label, None)
        if any(abs(i) > 2000 for i in indices):
            raise TooLarge
        return label, index

    def compute(self, e: Expr, at: Indices) -> Array:
        self.operations += 1
        if self.shape.is_long and self.operations > MAX_OPERATIONS:
            raise TooLarge
        return super().compute(e, at)

    def refuse(self, what: str) -> NoReturn:
        raise TooLarge

    def reference(self, key: Key) -> Expr:
        label, index = key
        if isinstance(index, tuple):
            return at(label, *index)
        return self.statement.reference(label, _ELSEWHERE if index is None else index)

    def limit_values(self, key: Key, limit: Limit) -> list[Array]:
        if key[0] in self.building:  # a property speaks of its own name
            raise TooLarge
        self.building.add(key[0])
        values = [self.value(e, {}) for e in self.statement.limits(self.reference(key), limit)]
        self.building.remove(key[0])
        return values

    def mean_of(self, key: Key) -> Key | None:
        means = self.statement.limits(self.reference(key), Limit.MEAN)
        return self.key(means[0], {}) if means else None

    def probabilities(self) -> Array:
        weights = self.gene(("", None), "weight", self.shape.outcomes)
        result: Array = (weights / weights.sum(axis=1, keepdims=True)).T[:, :, None]
        return result

    def law(self, key: Key) -> Key:
        """The member whose genes this one shares."""
        own = self.shape.varying and not self.statement.limits(self.reference(key), Limit.ONE_LAW)
        return key if own else (key[0], None)

    def outcomes(self, key: Key, part: str, centred: bool = False) -> Array:
        values = np.swapaxes(self.gene(self.law(key), part, self.shape.outcomes, self.shape.dimension), 0, 1)
        return values - (self.probabilities() * values).sum(axis=0) if centred else values

    def on_axis(self, values: Array, time: int) -> Array:
        """Move the outcomes, which are the first of three axes, to the axis of their time."""
        if self.shape.outcomes == 1:
            return values.reshape(values.shape[-2:])
        axis = self.axes.setdefault(time, len(self.axes))
        if self.shape.outcomes ** len(self.axes) * self.population.size * self.shape.dimension > MAX_ENTRIES:
            raise TooLarge
        return values.reshape(len(values), *[1] * axis, *values.shape[1:])

    def expectation(self, value: Array, time: int | None) -> Array:
        for drawn, axis in self.axes.items():
            if (time is None or drawn >= time) and value.ndim > axis + 2 and value.shape[-axis - 3] > 1:
                value = (value * self.on_axis(self.probabilities(), drawn)).sum(axis=-axis - 3, keepdims=True)
        return value

    def given(self, key: Key) -> Array:
        match self.statement.declared[key[0]].kind:
            case "scalars":
                return self.gene(key, "number", 1)
            case "integers":
                return constant(self.shape.integers[key[0]])
            case "vectors":
                return self.gene(key, "entry", self.shape.dimension)
        value = self.on_axis(self.drawn(key), time_of(key))
        if self.shape.echoing and self.statement.declared[key[0]].kind == "noise":
            factors = self.gene((key[0], None), "share echo", self.shape.outcomes).T[:, :, None]
            return value * self.on_axis(factors, time_of(key) - 1)
        return value

    def drawn(self, key: Key) -> Array:
        """The outcomes of a noise or scaling."""
        if self.statement.declared[key[0]].kind == "noise":
            return self.outcomes(key, "entry", centred=True)
        lows, highs = self.limit_values(key, Limit.LEAST_ENTRY), self.limit_values(key, Limit.GREATEST_ENTRY)
        if not lows and not highs:
            return self.outcomes(key, "number")
        low = reduce(np.maximum, lows) if lows else reduce(np.minimum, highs) - 1
        high = reduce(np.minimum, highs) if highs else low + 1
        self.require(low <= high)
        result: Array = low + (high - low) * self.outcomes(key, "share")
        return result

    def function(self, key: Key) -> Pieces | Turning:
        if key not in self.functions:
            kind = self.statement.declared[key[0]].kind
            if kind == "samples":
                sample = self.sample(key)
                curvatures = tuple(self.on_axis(c, time_of(key)) for c in sample.curvatures)
                self.functions[key] = replace(
                    sample, curvatures=curvatures, slope=self.on_axis(sample.slope, time_of(key))
                )
            else:
                self.functions[key] = self._turning(key) if kind == "maps" and self.shape.turning else self._pieces(key)
        return self.functions[key]

    def _limits(self, key: Key) -> tuple[Array, Array, Array]:
        """The least and greatest curvature, and the greatest slope on each axis, that the properties allow."""
        smooth, firm = self.limit_values(key, Limit.STRETCH), self.limit_values(key, Limit.FIRMNESS)
        convex = self.limit_values(key, Limit.CURVATURE)
        low = reduce(np.maximum, [*convex, *(-a for a in smooth), *(0 * a for a in firm)], constant(-np.inf))
        high = reduce(np.minimum, [*smooth, *(np.where(a > 0, 1 / a, np.inf) for a in firm)], constant(np.inf))
        steep = reduce(np.minimum, self.limit_values(key, Limit.SLOPE), constant(np.inf))
        self.require((low <= high) & (steep >= 0))
        return low, high, steep * np.array(_UNIT.get(self.shape.dimension, [self.shape.dimension**-0.5]))

    def _pieces(self, key: Key) -> Pieces:
        statement, d, label = self.statement, self.shape.dimension, key[0]
        samples = statement.samples_of(self.reference(key))
        low, high, steep = self._limits(key)
        pl = self.limit_values(key, Limit.GROWTH)
        key = self.law(key) if statement.declared[label].kind != "samples" else (label, None)
        reach = self.gene(key, "width curvature", 1)
        high = np.where(np.isinf(high), np.maximum(low, 0) + reach, high)
        low = np.where(np.isinf(low), np.minimum(high, 0) - reach, low)
        floor = reduce(np.maximum, pl, np.maximum(low, 0) if label in statement.bounded_below else low)
        shares = [self.gene(key, f"share {i * self.shape.bent}", d) for i in range(4)]
        lows = [floor, low, low, floor] if self.shape.bent else [floor] * 4
        curvatures = [a + (high - a) * share for a, share in zip(lows, shares, strict=True)]
        slope = self.gene(key, "shift slope", d)
        left, right = (self.gene(key, f"width {side}", d) if self.shape.bent else np.ones((1, d)) for side in "lr")
        if np.isfinite(steep).any():  # flat ends, reached no later than where the slope meets its limit
            steep = steep * (self.gene(key, "share steep", 1) if samples else 1)
            self.require((low <= 0) & (high >= 0))
            slope = np.clip(slope, -steep, steep)
            ends = [
                (steep + sign * np.sign(c) * slope) / np.abs(c) for sign, c in ((1, curvatures[1]), (-1, curvatures[2]))
            ]
            left, right = (
                np.where(np.isfinite(e), np.minimum(e, w) if self.shape.bent else e, w)
                for e, w in zip(ends, (left, right), strict=True)
            )
            curvatures[0] = curvatures[3] = 0 * curvatures[0]
        self.require(floor <= high)
        tangent = self.gene(key, "tangent", 1) if d > 1 and not self.shape.is_wide else constant(0)
        pieces = Pieces(
            tangent,
            self.gene(key, "shift centre", d),
            left,
            right,
            tuple(curvatures),
            slope,
            self.gene(key, "shift height", 1),
        )
        if label in statement.bounded_below:
            self.require(np.isfinite(pieces.infimum()))
        for mu in pl:
            self.require(pieces.is_pl(mu))
        return pieces

    def sample(self, key: Key) -> Pieces:
        """The mean, plus a centred change that is scaled down until each outcome has its properties."""
        mean_key = self.mean_of(key)
        mean = self.function(mean_key) if mean_key else self._pieces(key)
        assert isinstance(mean, Pieces)
        low, high, steep = self._limits(key)
        sigmas = self.limit_values(key, Limit.SPREAD)
        bend = self.outcomes(key, "shift bend", centred=True)
        outer = 0 * bend if sigmas or np.isfinite(steep).any() else bend
        change = replace(
            mean, curvatures=(outer, bend, bend, outer), slope=self.outcomes(key, "shift tilt", centred=True)
        )
        limits = [(a, b, low, high) for a, b in zip(mean.curvatures, change.curvatures, strict=True)]
        limits += [(mean.derivative(u), change.derivative(u), -steep, steep) for u in mean.knots()]
        rooms = [np.where(np.abs(b) < 1e-12, np.inf, (np.where(b > 0, hi, lo) - a) / b) for a, b, lo, hi in limits]
        spread = total(
            np.max([(self.probabilities() * change.derivative(u) ** 2).sum(axis=0) for u in mean.knots()], axis=0)
        )
        weight = reduce(np.minimum, rooms).min(axis=0).min(axis=-1, keepdims=True)
        weight = reduce(np.fmin, [np.abs(sigma) / np.sqrt(spread) for sigma in sigmas], weight)
        sample = mean.plus(change, np.where(weight < 1e6, np.maximum(weight, 0), 1))
        for mu in self.limit_values(key, Limit.GROWTH):
            self.require(sample.is_pl(mu))
        return sample

    def _turning(self, key: Key) -> Turning:
        lows, lengths = self.limit_values(key, Limit.CURVATURE), self.limit_values(key, Limit.STRETCH)
        firm, key = self.limit_values(key, Limit.FIRMNESS), self.law(key)
        tangent = self.gene(key, "tangent", 1)
        cos = (1 - tangent**2) / (1 + tangent**2)
        low = reduce(np.maximum, [np.where(cos > 0, mu / cos, 0) for mu in lows], constant(0))
        high = reduce(
            np.minimum, [*lengths, *(np.where(beta > 0, cos / beta, np.inf) for beta in firm)], constant(np.inf)
        )
        high = np.where(np.isinf(high), low + self.gene(key, "width curvature", 1), high)
        radius = low + (high - low) * self.gene(key, "share 0", 1)
        for met in [
            low <= high,
            *(radius * cos >= mu - 1e-14 for mu in lows),
            *(cos >= beta * radius - 1e-14 for beta in firm),
        ]:
            self.require(met)
        return Turning(tangent, radius, self.gene(key, "shift slope", self.shape.dimension))

    def require_properties(self) -> None:
        """Build every function and scaling, used or not: an instance must have them all."""
        for label in self.statement.names("functions", "maps", "samples", "scalings"):
            kind = self.statement.declared[label].kind
            build = {"samples": self.sample, "scalings": self.drawn}.get(kind, self.function)
            for index in (None, *self.own_members(label)):
                build((label, index))

    def own_members(self, label: str) -> list[int]:
        """Where properties depend on the index, the indices at which some sequence has a value of its own."""
        declared = self.statement.declared[label]
        if not declared.varies_by_index:
            return []
        if len(declared.indices) > 1:
            raise TooLarge
        read = {e.label for e in self.statement.reach(*declared.properties)}
        return sorted(
            {index for other, index, _ in list(self.population.genes) if other in read and isinstance(index, int)}
        )

    def margin(self, relation: Expr, at: Indices, floor: float = 1e-3) -> Array:
        """For each instance, the least room in a relation, as a share of the size of its terms."""
        left, right = (self.value(side, at) for side in relation.args)
        result: Array = self.each_instance(
            room(relation.op, left - right) / (self.magnitude(relation, at) + floor)
        ).min(axis=0)
        return result

    def least_margin(self, formula: Expr, at: Indices | None = None) -> Array:
        margins = [
            self.margin(*instance) for clause in clauses(formula) for instance in self.instances(clause, at or {})
        ]
        return reduce(np.minimum, margins, np.ones(self.population.size))

    def holds(self, relation: Expr, at: Indices) -> Array:
        if relation.op in ("<", ">"):
            return self.margin(relation, at, 1e-2) > 1e-7
        return self.margin(relation, at, 1e-2 if relation.op == "==" else 1e-300) > -1e-13

    def admissible(self) -> Array:
        """Which instances meet every hypothesis."""
        self.require_properties()
        parts = [clause for formula in self.statement.assume for clause in clauses(formula)]
        met = [self.holds(*instance) for clause in parts for instance in self.instances(clause, {})]
        return reduce(np.logical_and, met, self.valid)
