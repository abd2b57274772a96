"""Simulate a claim that has no experiment: draw instances, and look for the one that comes closest."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from ..language.evaluating import Indices
from ..language.printing import text
from ..language.statement import Statement
from ..language.tree import REAL, Expr, clauses
from ..language.units import mismatches, terms_of
from ..models.batched import Array
from .drawing import draw, far_shapes, repair, shapes
from .engine import room
from .population import Enumerated, Population, TooLarge
from .statistics import Outcome, Simulation, share

ALLOWANCE = 1e-6  # for rounding, in the hypotheses as well as in the conclusion
_NO_MARGIN = 2.0
_INDICES, _REALS = (0, 1, 2, 3), (-3, -0.7, -0.2, 0.1, 0.4, 0.9, 1.5, 4)


def margins(population: Population, formula: Expr) -> Array:
    """The margin of each instance: NaN where the formula is undefined."""
    try:
        return Enumerated(population).least_margin(formula)
    except TooLarge:
        return np.ones(population.size)


def _fails(run: Enumerated, formula: Expr, cases: Sequence[Expr], at: Indices) -> bool:
    met = np.ones(run.population.size, dtype=bool)
    for case in cases:
        met &= run.holds(case, at)
        if not met.any():
            return False
    return bool((met & (run.least_margin(formula, at) < -1e-4)).any())


@dataclass
class Survey:
    """The batches of admissible instances drawn so far."""

    statement: Statement
    seed: int = 0
    batches: list[Population] = field(default_factory=list)
    rounds: int = 0

    def __post_init__(self) -> None:
        self.rng = np.random.default_rng(self.seed)
        self._runs: list[Enumerated] = []
        self._far: list[Population] = []
        self._far_shapes = far_shapes(self.statement)
        self.shapes = shapes(self.statement, self.rng)

    def up_to(self, rounds: int) -> Iterator[Population]:
        """The batches, with more drawn as they are asked for."""
        yield from list(self.batches)
        while self.rounds < rounds:
            self.rounds += 1
            if batch := draw(self.statement, next(self.shapes), self.rng):
                self.batches.append(batch)
                yield batch

    def breaks(self, formula: Expr, cases: Sequence[Expr] = ()) -> bool:
        """Whether one of the first instances clearly fails a formula, where it meets the `cases`.

        A few values are tried for each free index or real number.
        """
        free = sorted(formula.free.union(*(case.free for case in cases)))
        places = list(product(*(_REALS if label.startswith(REAL) else _INDICES for label in free)))
        for run in self._probes():
            for place in places[:: 1 + len(places) // 12]:
                with suppress(TooLarge):
                    if _fails(run, formula, cases, dict(zip(free, place, strict=True))):
                        return True
        return False

    def _probes(self) -> list[Enumerated]:
        """Runs on a few rows of the first batches. They remember what they have evaluated."""
        for batch in self.batches[len(self._runs) : 8]:
            self._runs.append(Enumerated(batch.rows(np.arange(min(batch.size, 64)))))
        return self._runs

    def far(self, tick: Callable[[], None]) -> Iterator[Population]:
        """Batches of the shapes that are too dear to draw for every claim."""
        yield from list(self._far)
        for shape in self._far_shapes:
            tick()
            if batch := draw(self.statement, shape, self.rng):
                self._far.append(batch)
                yield batch

    def rescaled(self) -> Iterator[Population]:
        """The first batches in very different units, if a term of `show` scales differently from the rest."""
        for mismatch, batch, factor in product(mismatches(self.statement), self.batches[:6], (2.0**-12, 2.0**12)):
            moved = batch.rescaled(mismatch.exponents, factor)
            with suppress(TooLarge):
                if len(rows := np.flatnonzero(Enumerated(moved).admissible())):
                    yield moved.rows(rows)

    def closest(self, formula: Expr, generations: int, tick: Callable[[], None] = lambda: None) -> Iterator[Population]:
        """Push the most promising batches towards failure, by differential evolution."""
        scored = [
            (np.quantile(_promise(margins(batch, formula)), 0.1), i)
            for i, batch in enumerate(self.batches)
            if batch.size >= 5
        ]
        for _, i in sorted(scored)[:3]:
            if found := _evolve(self.batches[i], formula, generations, tick):
                self.batches.append(found)
                yield found

    def tightest(self, formula: Expr) -> tuple[float, Population] | None:
        """The instance with the least room in a formula, among those in which no term vanishes if there are any."""
        options = []
        for batch in (batch for batch in self.batches if _tests_something(batch, formula)):
            margin, trivial = margins(batch, formula), _trivial(batch, formula)
            row = int(np.argmin(np.nan_to_num(margin + 4 * (trivial & (margin > -ALLOWANCE)), nan=9)))
            if np.isfinite(margin[row]):
                options.append((bool(trivial[row] and margin[row] > -ALLOWANCE), float(margin[row]), batch, row))
        if not options:
            return None
        _, least, batch, row = min(options, key=lambda option: (option[0], round(option[1], 6)))
        return least, batch.rows(np.array([row]))

    def simulation(self, is_exact: Callable[[Population], bool], doubtful: bool) -> Simulation | None:
        """The instance that comes closest to breaking `show`.

        An instance meets an equality, or a boundary, only up to rounding. So a violation counts only if `is_exact`
        finds one in exact arithmetic. Otherwise it is left out or, if the claim is `doubtful`, inconclusive.
        """
        show = self.statement.show
        scored = [(margins(batch, show), batch) for batch in self.batches if _tests_something(batch, show)]
        failing = [batch.rows(np.flatnonzero(m < -ALLOWANCE)) for m, batch in scored if (m < -ALLOWANCE).any()]
        confirmed = any(map(is_exact, failing[:4]))
        if not confirmed and not doubtful:
            scored = [(np.where(m < -ALLOWANCE, np.nan, m), batch) for m, batch in scored]
        scored = [(m, batch) for m, batch in scored if not np.isnan(m).all()]
        if not scored:
            return None
        trials = sum(int(np.isfinite(m).sum()) for m, _ in scored)
        telling = [
            (np.where(_trivial(batch, show) & (np.abs(m) <= ALLOWANCE), np.nan, m), batch) for m, batch in scored
        ]
        scored = [(m, batch) for m, batch in telling if not np.isnan(m).all()] or scored
        least = min(np.nanmin(m) for m, _ in scored)
        outcome: Outcome = "violated" if least < -ALLOWANCE else "tight" if least <= ALLOWANCE else "holds"
        reason = ""
        if outcome == "violated" and not confirmed:
            outcome, reason = "inconclusive", "an instance breaks it in floating point, but none does so exactly"
        m, batch = min(scored, key=lambda pair: np.nanmin(pair[0]))
        run = Enumerated(batch.rows(np.array([np.nanargmin(m)])))
        instances = [(clause, *instance) for clause in clauses(show) for instance in run.instances(clause, {})]
        clause, relation, at = min(instances, key=lambda found: run.margin(*found[1:])[0])
        sides = np.broadcast_arrays(*(run.value(side, at) for side in relation.args))
        left, right = (float(side.flat[np.argmin(room(relation.op, sides[0] - sides[1]))]) for side in sides)
        width = ALLOWANCE * float(run.magnitude(relation, at).max() + 1e-3)
        interval = (left - right - width, left - right + width)
        return Simulation(
            "drawn instances",
            outcome,
            left,
            right,
            interval,
            share(relation.op, left, right),
            trials,
            self.seed,
            text(clause),
            reason=reason,
        )


def _tests_something(batch: Population, formula: Expr) -> bool:
    run = Enumerated(batch.rows(np.arange(1)))
    try:
        return bool([run.margin(*instance) for clause in clauses(formula) for instance in run.instances(clause, {})])
    except TooLarge:
        return False


def _trivial(batch: Population, formula: Expr) -> Array:
    """Where a term of a side vanishes, equality says nothing about the constants."""
    run, found = Enumerated(batch), np.zeros(batch.size, dtype=bool)
    for relation, at in (instance for clause in clauses(formula) for instance in run.instances(clause, {})):
        for part in (part for side in relation.args for part in terms_of(side) if part.op != "num"):
            found |= run.each_instance(np.abs(run.value(part, at)) < ALLOWANCE).all(axis=0)
    return found


def _promise(margin: Array) -> Array:
    """Exact equality is mostly a trivial instance, and no place to start from."""
    return np.where(np.isnan(margin) | (np.abs(margin) < 1e-13), _NO_MARGIN, margin)


def _evolve(batch: Population, formula: Expr, generations: int, tick: Callable[[], None]) -> Population | None:
    from scipy.optimize import differential_evolution

    start = batch.rows(np.argsort(_promise(margins(batch, formula)), kind="stable")[:64])
    if not (keys := list(start.genes)):
        return None
    flat = [start.genes[key].reshape(start.size, -1) for key in keys]
    bounds = [
        (max(low, -2 * np.abs(column).max() - 1), min(high, 2 * np.abs(column).max() + 1))
        for key, columns in zip(keys, flat, strict=True)
        for column, (low, high) in ((column, start.limits(key)) for column in columns.T)
    ]
    best: list[tuple[float, Population]] = []

    def cost(x: Array) -> Array:
        tick()
        parts = np.split(x.T, np.cumsum([columns.shape[1] for columns in flat])[:-1], axis=1)
        genes = {key: part.reshape(-1, *start.genes[key].shape[1:]) for key, part in zip(keys, parts, strict=True)}
        trial = repair(Population(start.statement, start.shape, x.shape[1], start.rng, genes), boundary=0)
        costs = np.where(Enumerated(trial).admissible(), _promise(margins(trial, formula)), _NO_MARGIN)
        if costs.min() < min([_NO_MARGIN, *(found[0] for found in best)]):
            best.append((costs.min(), trial.rows(np.array([costs.argmin()]))))
        return costs

    def done(intermediate_result: object) -> bool:
        return bool(best) and best[-1][0] < -1e-3

    options = {"vectorized": True, "updating": "deferred", "polish": False, "tol": 0, "strategy": "currenttobest1bin"}
    differential_evolution(
        cost, bounds, init=np.hstack(flat), maxiter=generations, rng=start.rng, callback=done, **options
    )
    return best[-1][1] if best else None
