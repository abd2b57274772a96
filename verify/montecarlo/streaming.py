"""Look at the relations of a sampled run in one pass over time, keeping only the last steps."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from ..language.evaluating import Indices, time_of
from ..language.tree import BINDERS, Expr
from ..theories import FUNCTIONS
from .fusion import Leap
from .sampling import Sampled

KEPT_STEPS, SHORTEST_LEAP = 4, 2


@dataclass
class Stream:
    """`observe` gets a clause, its relation and where to evaluate it.

    A `ForAll` is observed at the indices that `stops` picks from its range and, if it is among the `guarded`,
    also wherever it fails. With `fused`, compiled code takes the steps in between, if it can.
    """

    run: Sampled
    observe: Callable[[Expr, Expr, Indices], None]
    stops: Callable[[Expr, range], Sequence[int]]
    guarded: set[Expr]
    fused: bool
    leaps: int = field(default=0, init=False)

    def through(self, clauses: Sequence[Expr]) -> None:
        if self.fused:
            from .normals import Generator

            self.run.generator = Generator
        self._sweep(clauses)
        for clause in (clause for clause in clauses if clause.op != "ForAll"):
            self.observe(clause, clause, {})

    def _timed(self, e: Expr, seen: set[Expr]) -> Iterator[Expr]:
        """The outermost terms of `e` that have no free index and take time to reach."""
        if e in seen or e in self.run.closed or self.run.statement.kind(e) in FUNCTIONS:
            return
        seen.add(e)
        if not e.free and e.op in ("at", *BINDERS):
            yield e
            return
        definition = self.run.statement.definitions.get(e.label) if e.op in ("name", "at") else None
        for part in (*e.args, *([definition.rule] if definition and not definition.starts else [])):
            yield from self._timed(part, seen)

    def _sweep(self, terms: Sequence[Expr]) -> None:
        run, seen = self.run, set[Expr]()
        if not (jobs := [job for e in terms for job in self._timed(e, seen)]):
            return
        self._sweep([job.args[0] for job in jobs if job.op in BINDERS])
        spans = {
            job: run.span(job, {}) if job.op in BINDERS else range(i := run.whole(job.args[0], {}), i + 1)
            for job in jobs
        }
        spans = {job: span for job, span in spans.items() if span}
        stops = {job: set(self.stops(job, span)) for job, span in spans.items() if job.op == "ForAll"}
        starts = {t for d in run.statement.recursions.values() for t in range(d.first, d.last + 1)}
        end = max((span[-1] for span in spans.values()), default=0)
        marks = starts.union(*stops.values(), *((span[0], span[-1]) for span in spans.values()))
        marks = {t for t in marks if t <= end}
        leaps: dict[tuple[Expr, ...], Leap] = {}
        for mark, following in pairwise([*sorted(marks), end + 1]):
            self._step(mark, spans, stops)
            active = tuple(job for job, span in spans.items() if mark + 1 in span)
            if (
                following - mark <= SHORTEST_LEAP
                or mark < max(starts, default=mark)
                or not self._leap(leaps, active, mark + 1, following)
            ):
                for t in range(mark + 1, following):
                    self._step(t, spans, stops)

    def _leap(self, leaps: dict[tuple[Expr, ...], Leap], active: tuple[Expr, ...], start: int, stop: int) -> bool:
        if self.fused and active not in leaps:
            sums, relations = ([job for job in active if (job.op == "ForAll") == wanted] for wanted in (False, True))
            try:
                leaps[active] = Leap(
                    self.run, sums, [job for job in relations if job in self.guarded], relations, start
                )
            except Exception:  # a problem may be any Python code, and numpy runs what cannot be traced
                self.fused = False
        self.fused = self.fused and leaps[active].over(start, stop)
        self.leaps += self.fused
        return self.fused

    def _step(self, t: int, spans: Mapping[Expr, range], stops: Mapping[Expr, set[int]]) -> None:
        run = self.run
        for label in run.statement.recursions:
            run.member((label, t))
        for job, span in ((job, span) for job, span in spans.items() if t in span):
            if job.op != "ForAll":
                run.value(job, {}) if t == span[-1] else run.fold(job, {}, range(span.start, t + 1))
            elif t in stops[job] or job in self.guarded:
                for relation, at in run.instances(job.args[0], {job.label: t}):
                    if t in stops[job] or np.any(run.failures(relation, at)):
                        self.observe(job, relation, at)
        run.values = {
            key: value for key, value in run.values.items() if key[1] is None or time_of(key) > t - KEPT_STEPS
        }
