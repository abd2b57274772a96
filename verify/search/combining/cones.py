"""Semidefinite feasibility in floating point, through clarabel."""

from dataclasses import dataclass
from functools import cache

import clarabel
import numpy as np
from scipy.sparse import csc_matrix

from ...models.batched import Array

FEASIBLE = 2e-7
_LIMIT = 1e4


@cache
def triangle(n: int) -> list[tuple[int, int]]:
    """Clarabel's order: the upper triangle, column by column."""
    return [(i, j) for j in range(n) for i in range(j + 1)]


@dataclass(frozen=True)
class Cones:
    """Each row is an affine form of the unknowns, with its constant last.

    The rows are, in order: zero, nonnegative, and the triangles of semidefinite matrices of `sizes`.
    """

    zero: Array
    rest: Array
    sizes: tuple[int, ...]

    def solve(
        self, cost: Array | None = None, penalty: float = 1.0, within: float | None = None
    ) -> tuple[float, Array]:
        """The least amount by which the cones must be widened, plus the cost; and the unknowns."""
        n = self.rest.shape[1] - 1
        entries = [i == j for size in self.sizes for i, j in triangle(size)]
        scalars = len(self.rest) - len(entries)
        diagonal = np.array([True] * scalars + entries, dtype=bool)
        zero = self.zero / (abs(self.zero).max(axis=1, keepdims=True) + 1e-300)
        rest = self.rest * np.where(diagonal, 1, np.sqrt(2))[:, None]
        # Bounds: the widening is not negative, nor over `within`, and the unknowns stay moderate.
        bounds = np.zeros((3, n + 1))
        bounds[1, -1] = _LIMIT if within is None else within
        bounds[2] = -self.rest[diagonal].sum(axis=0)
        bounds[2, -1] += _LIMIT * (1 + abs(self.rest[:, -1]).max(initial=0))
        rows = np.vstack([zero, bounds, rest])
        widening = np.concatenate([np.zeros(len(zero)), [1, -1, 0], diagonal])
        if not np.isfinite(rows).all():
            return np.inf, np.zeros(n)
        cones = [clarabel.ZeroConeT(len(zero)), clarabel.NonnegativeConeT(3 + scalars)]
        cones += [clarabel.PSDTriangleConeT(size) for size in self.sizes]
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.max_iter, settings.chordal_decomposition_enable = False, 60, False
        settings.max_threads, settings.direct_solve_method = 1, "qdldl"
        objective = np.append(np.zeros(n) if cost is None else cost, penalty)
        matrix = csc_matrix(-np.column_stack([rows[:, :-1], widening]))
        try:
            solution = clarabel.DefaultSolver(
                csc_matrix((n + 1, n + 1)), objective, matrix, rows[:, -1], cones, settings
            ).solve()
        except BaseException as error:  # a panic in Rust is no `Exception`
            if type(error).__name__ != "PanicException":
                raise
            return np.inf, np.zeros(n)
        x = np.array(solution.x)
        met = "Infeasible" not in str(solution.status) and np.isfinite(x).all()
        if not met or abs(zero @ np.append(x[:-1], 1)).max(initial=0) > 1e-6 * (1 + abs(x).max()):
            return np.inf, np.zeros(n)
        return float(x[-1]), x[:-1]
