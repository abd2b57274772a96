"""Tally the two sides of each relation over the blocks of a sampled run."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..language.errors import InputError
from ..language.evaluating import Indices
from ..language.printing import text
from ..language.statement import Statement
from ..language.time import Clock
from ..language.tree import Expr
from ..models.batched import Array
from .doubts import shaken, unreliable
from .engine import ROUNDING, room
from .sampling import Branched, Sampled, expectations
from .statistics import LEVEL, Moments, Outcome, Simulation, share
from .streaming import Stream

_SMALLEST = 1e-290  # below this, numbers lose their digits
SHORT = 256  # a goal with a range up to this long is looked at everywhere
_SEVERITY = ("holds", "tight", "inconclusive", "violated", "overflow")


class Improbable(InputError):
    """A hypothesis fails by an estimate, which a larger sample may correct."""


class Judge:
    """Keeps, for each clause, the instance that comes closest to failing.

    A relation without `E` is watched at every index of every trial. One with `E` is estimated at some indices:
    from all trials if it is a goal or the run is `confirming`, and else from the first block. A conditional
    one is estimated by branching a few trials of the first block.

    A `confirming` run has shaken twins of its definitions, which measure the error of the arithmetic.
    """

    def __init__(
        self, statement: Statement, goals: Sequence[Expr], hypotheses: Sequence[Expr], confirming: bool
    ) -> None:
        self.confirming = confirming
        self.clock, self.goals, self.hypotheses = Clock(statement), goals, hypotheses
        relations = {clause: next(e for e in clause.walk() if e.op != "ForAll") for clause in (*hypotheses, *goals)}
        self.times = {
            clause: expectations(statement.expand(e), statement, self.clock) for clause, e in relations.items()
        }
        self.worst: dict[Expr, tuple[tuple[int, float], Simulation]] = {}
        self.tallies: dict[tuple[Expr, Expr, object], Moments] = {}
        self.twins = {shaken(goal, statement): goal for goal in goals} if confirming else {}
        self.twins = {twin: goal for twin, goal in self.twins.items() if twin not in self.times}
        self.reasons: dict[tuple[Expr, Expr, object], str] = {}
        self.blocks = self.leaps = 0

    def _stops(self, clause: Expr, span: range) -> Sequence[int]:
        clause = self.twins.get(clause, clause)
        if clause in self.goals and len(span) <= SHORT and self.times[clause] <= {None}:
            return span
        base = 2 if clause in self.goals else 16
        return (
            [span[-1], *(span[base**n - 1] for n in range(40) if base**n < len(span))]
            if clause in self.goals or self.times[clause]
            else []
        )

    def watch(self, run: Sampled, fused: bool) -> None:
        def observe(clause: Expr, relation: Expr, where: Indices) -> None:
            if clause not in self.twins:
                self._observe(run, clause, relation, where)

        guarded = {clause for clause, times in self.times.items() if not times}
        wanted = [
            c
            for c in self.times
            if not self.blocks or c in guarded or ((self.confirming or c in self.goals) and self.times[c] == {None})
        ]
        (stream := Stream(run, observe, self._stops, guarded, fused)).through([*wanted, *self.twins])
        self.blocks, self.leaps = self.blocks + 1, self.leaps + stream.leaps

    def _observe(self, run: Sampled, clause: Expr, relation: Expr, where: Indices) -> None:
        time = next(iter(self.times[clause]), None)
        source = run
        if time is not None:
            source = Branched(run, run.whole(time, where), self.clock, 32 if self.confirming else 1)
        left, right = (source.value(side, where) for side in relation.args)
        error: Array | float = 0.0
        if self.confirming and clause in self.goals:
            error = left - right - source.value(shaken(relation.args[0], run.statement), where)
            error += source.value(shaken(relation.args[1], run.statement), where)
        columns = np.broadcast_arrays(left, right, source.magnitude(relation, where), left - right, error)
        if not self.times[clause]:
            self._rank(clause, relation, np.stack(columns), 0.0)
            return
        has_trials = time is None or max(left.ndim, right.ndim) == 3
        rows = np.stack(columns, axis=1) if has_trials else np.stack(columns)[None]
        key = clause, relation, tuple(where.items())
        if key in self.tallies:
            self.tallies[key] += Moments.of(rows)
        else:
            self.tallies[key] = Moments.of(rows)
            self.reasons[key] = next(unreliable(run, relation, rows[:, 3]), "")

    def _rank(self, clause: Expr, relation: Expr, values: Array, doubt: Array | float, reason: str = "") -> None:
        left, right, size, difference, error = values
        width = ROUNDING * size + doubt + 2 * np.abs(error) + _SMALLEST
        scaled = np.nan_to_num(room(relation.op, difference) / width, nan=-np.inf)
        least = float(scaled.flat[place := int(np.argmin(scaled))])
        is_goal = clause in self.goals
        broken = least < -1 or (relation.op in ("<", ">") and not is_goal and not self.times[clause] and least <= 0)
        outcome: Outcome = "violated" if broken else "tight" if least <= 1 else "holds"
        if reason:
            outcome = "inconclusive"
        if not (np.isfinite(difference).all() and np.isfinite(width).all()):
            outcome = "violated" if not is_goal and clause.op != "ForAll" and not self.times[clause] else "overflow"
        if clause not in self.worst or self.worst[clause][0] < (_SEVERITY.index(outcome), -least):
            a, b, w = (float(v.flat[place]) for v in (left, right, width))
            found = Simulation("", outcome, a, b, (a - b - w, a - b + w), share(relation.op, a, b), 0, 0, text(clause))
            if outcome == "tight" and not self.times[clause] and (found.used or 0) > 1:
                found = replace(found, used=1.0)  # the excess is rounding
            found = replace(found, reason=reason if outcome == "inconclusive" else "")
            self.worst[clause] = (_SEVERITY.index(outcome), -least), found

    def simulation(self, name: str, trials: int, seed: int) -> Simulation:
        for key, moments in self.tallies.items():
            doubt = moments.half_width(LEVEL / (len(self.tallies) * moments.mean[0].size))[3]
            self._rank(key[0], key[1], moments.mean, doubt, self.reasons[key])
        seen = {clause: self.worst[clause][1] for clause in self.hypotheses if clause in self.worst}
        for clause, found in ((clause, found) for clause, found in seen.items() if found.outcome == "violated"):
            raise (Improbable if self.times[clause] else InputError)(
                f"it breaks the hypothesis {text(clause)}: left {found.left:.6g}, right {found.right:.6g}."
            )
        if not (ranked := [self.worst[clause] for clause in self.goals if clause in self.worst]):
            raise InputError("every range of `show` is empty, so nothing is tested.")
        result = replace(
            max(ranked, key=lambda pair: pair[0])[1], name=name, trials=trials, seed=seed, fused=self.leaps > 0
        )
        if any(found.outcome == "overflow" for found in seen.values()):
            return replace(result, outcome="overflow")
        for found in seen.values():
            if found.outcome == "inconclusive" and result.outcome == "violated":
                return replace(result, outcome="inconclusive", reason=f"in {found.relation}, {found.reason}")
        return result
