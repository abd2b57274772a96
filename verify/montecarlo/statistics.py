"""What a simulation reports, and the interval behind it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..models.batched import Array

Outcome = Literal["holds", "tight", "inconclusive", "violated", "overflow"]
LEVEL = 1e-9  # for each simulation, so that a thousand of them stay under 1e-6


@dataclass(frozen=True)
class Simulation:
    """Evidence from one experiment, at the relation and index that came closest to failing.

    `interval` holds left - right. `used` is the share of the bound that the smaller side takes.
    `reason` says why the outcome is inconclusive.
    """

    name: str
    outcome: Outcome
    left: float
    right: float
    interval: tuple[float, float]
    used: float | None
    trials: int
    seed: int
    relation: str = ""
    fused: bool = False
    reason: str = ""


@dataclass(frozen=True)
class Moments:
    """Enough of a sample for its interval. Those of two samples add up to those of both."""

    count: int
    mean: Array
    squares: Array  # of the deviations from the mean
    low: Array
    high: Array

    @staticmethod
    def of(rows: Array) -> Moments:
        return Moments(len(rows), rows.mean(axis=0), rows.var(axis=0) * len(rows), rows.min(axis=0), rows.max(axis=0))

    def __add__(self, other: Moments) -> Moments:
        n, shift = self.count + other.count, other.mean - self.mean
        squares = self.squares + other.squares + shift**2 * self.count * other.count / n
        return Moments(
            n,
            self.mean + shift * other.count / n,
            squares,
            np.minimum(self.low, other.low),
            np.maximum(self.high, other.high),
        )

    def half_width(self, level: float) -> Array:
        """Student's interval, plus Bernstein's term for the observed range.

        The second term is what guards against skew and heavy tails (Maurer and Pontil, 2009, Theorem 4).
        """
        from scipy.special import stdtrit

        if (n := self.count) == 1:
            return np.zeros_like(self.mean)
        student = -stdtrit(n - 1, level / 2) * np.sqrt(self.squares / (n * (n - 1)))
        result: Array = student + 7 / 3 * (self.high - self.low) * np.log(2 / level) / (n - 1)
        return result


def share(sign: str, left: float, right: float) -> float | None:
    small, large = (right, left) if sign[0] == ">" else (left, right)
    if sign == "==" or not np.isfinite([small, large]).all():
        return None
    if small < 0 and large < 0:
        return large / small
    return max(small, 0) / large if large > 0 else None
