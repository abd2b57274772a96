"""Turn instances that fail in floating point into simple exact ones, for the kernel to check."""

import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np

from ..kernel.evaluation import Failure
from ..kernel.verdicts import failure
from ..language.errors import Rejected
from ..language.evaluating import Key
from ..language.tree import Expr
from ..models.batched import Array, Pieces, Turning
from ..montecarlo.drawing import repair
from ..montecarlo.population import Enumerated, Population, TooLarge
from ..montecarlo.survey import margins
from ..theories import RANDOM

Witness = dict[str, Any]


def _rational(x: Any, nudge: int = 0) -> Fraction:
    """The simple fraction that a float stands for; or else a near one, moved a little up or down."""
    exact = Fraction(float(x))
    if 0 < abs(exact) < 1e-2 and (short := Fraction(f"{x:.6g}")) and abs(short / exact - 1) < 1e-14:
        return short
    for limit in (100, 10**4, 10**7):
        if abs((simple := exact.limit_denominator(limit)) - exact) <= 2e-13 * max(1.0, abs(float(x))) / (
            1 + limit // 10**6 * 10
        ):
            return simple
    return (exact * (1 + Fraction(nudge, 10**7))).limit_denominator(10**9)


class _Exporter:
    """Reads the one instance of a population as the plain data that the kernel takes."""

    def __init__(self, one: Population, formula: Expr | None, nudge: int) -> None:
        self.run, self.nudge, self.d = Enumerated(one), nudge, 2 if one.shape.is_wide else one.shape.dimension
        self.run.admissible()
        if formula:
            self.run.least_margin(formula)
        weights = [_rational(w) for w in self.run.gene(("", None), "weight", one.shape.outcomes)[0]]
        self.probabilities = [w / sum(weights) for w in weights]

    def vector(self, x: Array) -> list[Fraction]:
        """In a wide shape, only the first coordinate and one of the others."""
        return [_rational(entry) for entry in np.broadcast_to(x, (1, self.run.shape.dimension))[0, : self.d]]

    def written(self, v: list[Fraction]) -> Any:
        if not self.run.shape.is_wide:
            return v
        return v[0] if v[0] == v[1] else {"first": v[0], "rest": v[1]}

    def with_mean(self, outcomes: list[list[Fraction]], mean: list[Fraction]) -> list[list[Fraction]]:
        """The same outcomes, with the last one set so that the mean is exact."""
        *first, last = self.probabilities
        known = [sum(p * outcome[i] for p, outcome in zip(first, outcomes, strict=False)) for i in range(len(mean))]
        return [*outcomes[:-1], [(m - k) / last for m, k in zip(mean, known, strict=True)]]

    def rotation(self, tangent: Array) -> list[list[Fraction]]:
        t = _rational(tangent.item())
        rows = [[Fraction(i == j) for j in range(self.d)] for i in range(self.d)]
        if self.d > 1:
            cos, sin = (1 - t * t) / (1 + t * t), 2 * t / (1 + t * t)
            rows[0][:2], rows[1][:2] = (cos, -sin), (sin, cos)
        return rows

    def coefficients(self, f: Pieces, outcome: int | None = None) -> list[Fraction]:
        parts = [part if outcome is None else part[outcome] for part in (*f.curvatures, f.slope)]
        return [entry for part in parts for entry in self.vector(part)]

    def function(self, f: Pieces, coefficients: list[Fraction]) -> Witness:
        axes, height = [], _rational(f.height.item())
        for i, (centre, left, right) in enumerate(zip(*map(self.vector, (f.centre, f.left, f.right)), strict=True)):
            *curvatures, slope = coefficients[i :: self.d]
            u = -centre  # the origin, seen from the centre
            s = [min(u + left, 0), min(max(u, -left), 0), min(max(u, 0), right), max(u - right, 0)]
            bends = [s[0] ** 2, s[1] * (s[1] + 2 * s[0]), s[2] * (s[2] + 2 * s[3]), s[3] ** 2]
            height += slope * u + sum(c * b for c, b in zip(curvatures, bends, strict=True)) / 2
            slope += sum(c * part for c, part in zip(curvatures, s, strict=True))
            knots = [centre - left, centre, centre + right]
            pieces = [(k, c) for k, end, c in zip(knots, [*knots[1:], None], curvatures[1:], strict=True) if k != end]
            kept = [
                pair
                for pair, before in zip(pieces, [curvatures[0], *(c for _, c in pieces)], strict=False)
                if pair[1] != before
            ]
            axes.append(
                {"knots": [k for k, _ in kept], "curvatures": [curvatures[0], *(c for _, c in kept)], "slope": slope}
            )
        if self.run.shape.is_wide:
            return {**axes[0], "height": 0}
        turned = {"rotation": self.rotation(f.tangent)} if f.tangent.item() else {}
        return {**(axes[0] if self.d == 1 else {"axes": axes}), **turned, "height": height}

    def value(self, key: Key) -> Any:
        run, declared = self.run, self.run.statement.declared[key[0]]
        match declared.kind:
            case "scalars" | "integers":
                return _rational(run.given(key).item(), self.nudge)
            case "vectors":
                return self.written(self.vector(run.given(key)))
            case "scalings":
                return [self.written(self.vector(outcome)) for outcome in run.drawn(key)]
            case "noise":
                vectors = [self.vector(outcome) for outcome in run.drawn(key)]
                return list(map(self.written, self.with_mean(vectors, [Fraction(0)] * self.d)))
            case "samples":
                sample = run.sample(key)
                outcomes = [self.coefficients(sample, i) for i in range(len(self.probabilities))]
                if mean := run.mean_of(key):
                    base = run.function(mean)
                    assert isinstance(base, Pieces)
                    outcomes = self.with_mean(outcomes, self.coefficients(base))
                return [self.function(sample, outcome) for outcome in outcomes]
        f = run.function(key)
        if isinstance(f, Turning):
            matrix = [[_rational(f.radius.item()) * entry for entry in row] for row in self.rotation(f.tangent)]
            return {"matrix": matrix, "offset": self.vector(f.offset)}
        return self.function(f, self.coefficients(f))

    def witness(self) -> Witness:
        statement, values = self.run.statement, dict[str, Any]()
        for label in sorted(statement.declared, key=lambda label: not statement.declared[label].varies_by_index):
            declared = statement.declared[label]
            indices = {index for other, index, _ in self.run.used if other == label and index is not None}
            for index in sorted(indices | set(self.run.own_members(label))):
                values[f"{label}[{str(index).strip('()')}]"] = self.value((label, index))
            is_read = any(gene[:2] == (label, None) for gene in self.run.used)
            if is_read or not declared.indexed or declared.kind not in ("scalars", "vectors"):
                values[declared.key(label)] = self.value((label, None))
        random: Witness = {"probabilities": self.probabilities} if statement.names(*RANDOM) else {}
        if self.run.shape.echoing:
            genes = {label: self.run.gene((label, None), "share echo", 2) for label in statement.names("noise")}
            random["echoes"] = {label: list(map(_rational, gene[0])) for label, gene in genes.items()}
        result: Witness = _as_text({"dimension": self.run.shape.dimension, **random, "values": values})
        return result


def _as_text(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _as_text(value) for key, value in data.items()}
    return (
        [_as_text(item) for item in data]
        if isinstance(data, list)
        else str(data)
        if isinstance(data, Fraction)
        else data
    )


def checked(one: Population, formula: Expr | None) -> tuple[Witness, Failure | None] | None:
    """The instance, if the kernel finds that it meets the hypotheses and breaks the formula."""
    tried = []
    for nudge in (0, 1, -1):
        try:
            witness = _Exporter(one, formula, nudge).witness()
            if witness not in tried:
                tried.append(witness)
                if (found := failure(one.statement, witness, formula)) or not formula:
                    return witness, found
        except (Rejected, TooLarge, ValueError, OverflowError):  # the last two: a value is not finite
            continue
    return None


def _cost(values: Array) -> Array:
    """How hard each number is to work with on paper."""
    denominators = np.arange(1, 101)
    scaled = values[..., None] * denominators
    first = np.where(
        (whole := abs(scaled - scaled.round()) < 1e-9).any(axis=-1),
        denominators[whole.argmax(axis=-1)],
        1e4 + 1e4 * (abs(values * 1e4 - (values * 1e4).round()) > 1e-6),
    )
    result: Array = np.log(first) + np.log1p(abs(values) * first) + 0.2 * (values < 0)
    return result


def complexity(batch: Population) -> Array:
    return sum((_cost(gene).reshape(batch.size, -1).sum(axis=1) for gene in batch.genes.values()), np.zeros(batch.size))


def _breaks(margin: Array, undefined: bool) -> Array:
    return np.isnan(margin) if undefined else margin < -1e-14


def simplify(one: Population, formula: Expr, undefined: bool) -> Population:
    """Round one number after another, for as long as the instance still breaks the formula."""
    for _ in range(2 if one.shape.is_long else 24):
        changes = []
        for key, gene in one.genes.items():
            low, high = one.limits(key)
            for place, x in np.ndenumerate(gene[0]):
                options = (
                    {
                        0.0,
                        1.0,
                        float(np.sign(x)),
                        *(f(x * n) / n for n in (1, 2, 4, 10, 100) for f in (np.floor, np.ceil)),
                    }
                    if x
                    else set()
                )
                changes += [(key, place, y) for y in sorted(options) if low <= y <= high and y != x]
        if not changes:
            break
        batch = one.rows(np.zeros(len(changes) * 2, dtype=int))
        for i, (key, place, y) in enumerate(changes):
            batch.genes[key][(i, *place)] = batch.genes[key][(len(changes) + i, *place)] = y
            other, where, z = changes[int(one.rng.integers(len(changes)))]
            batch.genes[other][(len(changes) + i, *where)] = z
        try:
            batch = repair(batch, boundary=0)
            costs = np.where(
                Enumerated(batch).admissible() & _breaks(margins(batch, formula), undefined), complexity(batch), np.inf
            )
        except TooLarge:
            break
        if not costs.min() < complexity(one)[0] - 1e-9:
            break
        one = batch.rows(np.array([costs.argmin()]))
    return one


def counterexamples(batch: Population, formula: Expr, only_false: bool) -> Iterator[tuple[Witness, Failure]]:
    """Checked ones: first those that make the formula false, then those that leave it undefined."""
    margin = margins(batch, formula)
    strict = any(e.op in ("<", ">") for e in formula.walk())
    for undefined, rows in (
        (False, _breaks(margin, False)),
        (False, strict & (abs(margin) <= 1e-14)),
        (True, np.isnan(margin) & (not only_false)),
    ):
        chosen = np.flatnonzero(rows)
        doubt = 100 * (margin[chosen] > -1e-11)  # a failure this small may be rounding
        for row in chosen[np.argsort(complexity(batch.rows(chosen)) + doubt, kind="stable")[:3]] if len(chosen) else []:
            one = batch.rows(np.array([row]))
            found = checked(one, formula)
            if found or margin[row] < -1e-9:
                found = checked(simplify(one, formula, undefined), formula) or found
            if found and found[1]:
                yield found[0], found[1]
                break


def example(batch: Population) -> Witness | None:
    """An instance that meets the hypotheses, with no range empty."""
    run = Enumerated(batch.rows(np.arange(1)))
    ranges = [
        e
        for e in batch.statement.reach(*batch.statement.assume, batch.statement.show)
        if e.op in ("Sum", "Product", "ForAll")
    ]
    if all(run.span(e, {}) for e in ranges if not e.args[1].free | e.args[2].free):
        for row in np.argsort(complexity(batch), kind="stable")[:3]:
            if found := checked(batch.rows(np.array([row])), None):
                return found[0]
    return None


def tightest(batch: Population, formula: Expr) -> Witness | None:
    """The instance with the least room, with one value for all members of each sequence. It is not checked."""
    margin = np.nan_to_num(margins(batch, formula), nan=9)
    row = np.argmin(np.where(np.abs(margin) < 1e-13, 9, margin))
    with suppress(TooLarge, ValueError, OverflowError):
        witness = _Exporter(batch.rows(np.array([row])), formula, 0).witness()
        return {**witness, "values": {k: v for k, v in witness["values"].items() if not re.search(r"\[-?\d", k)}}
    return None
