"""Experiments for a claim that has none: toy problems, scaled to the values of its parameters."""

from collections.abc import Mapping
from math import inf
from typing import Any

import numpy as np

from .. import toys
from ..claims.claim import Claim
from ..constants.setting import evaluate
from ..language.errors import InputError
from ..language.tree import clauses
from ..models.problems import Problem
from ..montecarlo.experiment import Experiment
from ..theories.declarations import Limit

LONGEST = 3e10  # trials times dimension times steps, for a horizon that the user did not choose
NOISES = {"sign": toys.signs, "gaussian": toys.gaussian, "heavy": toys.heavy}


def _start(problem: Problem, gap: float) -> Any:
    """The point on the diagonal with this gap, or with most of the greatest gap if that is less."""
    points = np.geomspace(1e-9, 1e9, 100)
    gap = min(gap, 0.9 * problem.value(np.full((1, problem.dimension), points[-1]))[0])
    for _ in range(6):
        i = max(1, int(np.searchsorted(problem.value(np.outer(points, np.ones(problem.dimension))), gap)))
        points = np.linspace(points[i - 1], points[min(i, 99)], 100)
    return np.full(problem.dimension, points[0])


def experiment(
    claim: Claim, given: Mapping[str, float], problem: str, noise: str, dimension: int, trials: int
) -> Experiment:
    """Noise has the level of a `variance`, or else of the scalar `sigma`, or else 1."""
    statement, setting, d = claim.statement, claim.model.prescribe(claim.model.completed(given)), dimension
    if setting.broken:
        raise InputError(f"these values break {' and '.join(setting.broken)}.")
    values = setting.values
    for label in set(claim.model.whole) - set(given):
        if not values[label] * trials * d < LONGEST:
            raise InputError(
                f"it prescribes {label} = {values[label]:.3g}. Raise `eps`, or set `{label}` to run it anyway."
            )
    if problem not in ("quadratic", "huber", "ratio") or noise not in NOISES:
        raise InputError(f"the problems are quadratic, huber and ratio, and the noises {', '.join(NOISES)}.")

    def constants(label: str, *limits: Limit) -> list[float]:
        found = statement.limits(statement.reference(label), *limits)
        if any(e.op in ("at", "bound") or (e.op == "name" and e.label not in values) for a in found for e in a.walk()):
            raise InputError(f"the properties of `{label}` need an experiment written in Python.")
        return [evaluate(a, values) for a in found]

    levels = [abs(level) for label in statement.names("samples") for level in constants(label, Limit.SPREAD)]
    sigma = min(levels, default=abs(values.get("sigma", values.get("σ", given.get("sigma", 1.0)))))

    def function(label: str) -> Problem:
        firm = [1 / a for a in constants(label, Limit.FIRMNESS) if a > 0]
        low = max(constants(label, Limit.CURVATURE, Limit.GROWTH), default=0.0)
        high = min([*constants(label, Limit.STRETCH), *firm], default=max(1.0, low))
        steep = min(constants(label, Limit.SLOPE), default=inf) - (sigma if statement.names("samples") else 0)
        if not (high > 0 and steep >= 0):
            raise InputError(f"no toy problem has the constants of `{label}` and this much noise.")
        if problem == "quadratic":
            return toys.quadratic(d, high / low if low > 0 else 10, smooth=high)
        return (
            toys.huber(d, steep / d**0.5 if steep < inf else high, high) if problem == "huber" else toys.ratio(d, high)
        )

    bind: dict[str, Any] = {label: function(label) for label in statement.names("functions", "maps")}
    start = _start(next(iter(bind.values())), given.get("gap", values.get("gap", 1.0))) if bind else np.ones(d)
    equations = [c for h in statement.hypotheses for c in clauses(h) if c.op == "=="]
    at_rest = {e.args[1].label for c in equations for e in c.walk() if e.op in ("grad", "call")}
    starts = {e.label for definition in statement.recursions.values() for e in definition.starts}
    for i, (label, declared) in enumerate(statement.declared.items()):
        key = declared.key(label)
        match declared.kind:
            case "scalars" | "integers" | "vectors" if declared.indexed:
                raise InputError(f"the sequence `{label}` needs an experiment written in Python.")
            case "scalars" | "integers":
                bind[key] = values[label]
            case "vectors":
                bind[key] = (
                    0 * start
                    if label in at_rest
                    else start
                    if label in starts
                    else start * np.random.default_rng(i).uniform(-1, 1, d)
                )
            case "noise":
                bind[key] = NOISES[noise](d, sigma)
            case "samples":
                means = [bind[mean.label] for mean in statement.given(statement.reference(label), "mean")]
                bind[key] = toys.additive((means or [function(label)])[0], NOISES[noise], sigma)
            case "scalings":
                lows, highs = constants(label, Limit.LEAST_ENTRY), constants(label, Limit.GREATEST_ENTRY)
                bind[key] = np.linspace(max(lows or highs or [1]), min(highs or lows or [1]), d)
    random = f", {noise} noise" if statement.names("noise", "samples") else ""
    return Experiment(problem + random, bind, trials)
