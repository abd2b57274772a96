"""Leap over a stretch of a sampled run in compiled code, which is traced from the numpy engine itself."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..language.evaluating import Indices, Key
from ..language.tree import INDEX, Expr
from ..models.batched import Array
from ..models.problems import Noise, Oracle
from .engine import ROUNDING, Function, Run
from .sampling import Bound, Sampled
from .tracing import COORDINATE, Graph, Loop, Node, Untraceable, kind_of

_FAR = 10**9  # a step is traced at a time that no claim names


class _Traced(Bound):
    def _rows(self, function: Callable[..., Array] | None, x: Any) -> Array:
        assert function
        return function(x, *([] if self.sample is None else [self.sample]))


class _Tracer(Run):
    """The step at time `now`, in which each recursion gains its value at `now + lead`."""

    def __init__(self, run: Sampled, now: int, lead: int, kinds: dict[str, int]) -> None:
        super().__init__(run.statement, run.integers)
        self.run, self.now, self.lead, self.kinds, self.graph = run, now, lead, kinds, Graph(run.dimension)
        self.state: dict[tuple[str, int], Node] = {}
        self.draws: dict[tuple[str, int], Node] = {}
        self.ahead = 0

    def value(self, e: Expr, at: Indices) -> Any:
        if not e.free:
            return self.run.value(e, {})
        if e.op in ("Sum", "Product"):
            raise Untraceable
        return self.graph.leaf("time", None, 0) + (at[e.label] - self.now) if e.op == "bound" else self.compute(e, at)

    def _offset(self, key: Key) -> int:
        if isinstance(key[1], tuple) or abs(offset := (key[1] or 0) - self.now) > 8:
            raise Untraceable
        return offset

    def member(self, key: Key) -> Any:
        label, offset = key[0], self._offset(key)
        if label not in self.statement.recursions:
            return super().member(key)
        self.ahead = max(self.ahead, offset)
        if offset != self.lead:
            return self.state.setdefault((label, offset), self.graph.leaf("state", key, self.kinds[label]))
        if key not in self.values:
            self.values[key] = self.value(self.statement.definitions[label].rule, {INDEX.label: self.now + offset})
        return self.values[key]

    def _draw(self, key: Key) -> Any:
        place, shape = (key[0], self._offset(key)), (2, self.run.columns(key[0]))
        return self.draws.setdefault(place, self.graph.leaf("draw", key, kind_of(np.empty(shape))))

    def given(self, key: Key) -> Any:
        source = self.run.bind[key[0]]
        if callable(source):
            raise Untraceable
        return self._draw(key) if isinstance(source, Noise) else self.run.given(key)

    def function(self, key: Key) -> Function:
        source = self.run.bind[key[0]]
        if not isinstance(source, Oracle):
            return _Traced(source)
        return _Traced(source, self.run.draw(key) if key[1] is None else self._draw(key))

    def expectation(self, value: Array, time: int | None) -> Array:
        return value


class Leap:
    """Advances the recursions and some sums of a run, and counts where some relations fail.

    `glimpsed` are relations that numpy will look at afterwards, so what they read is kept.
    """

    def __init__(
        self, run: Sampled, sums: Sequence[Expr], guards: Sequence[Expr], glimpsed: Sequence[Expr], start: int
    ) -> None:
        self.run, self.sums, self.guards, self.glimpsed = run, sums, guards, glimpsed
        self.width = 16 if run.trials <= 16 or run.dimension > 100 else 32
        kinds = {label: kind_of(run.member((label, start))) for label in run.statement.recursions}
        self.scales = {label: np.abs(run.member((label, start))).max() for label in kinds}
        lead = 0
        for _ in range(len(kinds) + 4):  # until the kinds and the lead are those that the step needs
            tracer, _ = self._trace(_FAR, lead, kinds)
            needed = {
                label: max(kinds[label], tracer.graph.lifted(tracer.member((label, _FAR + lead))).kind)
                for label in kinds
            }
            if (needed, max(lead, tracer.ahead)) == (kinds, lead):
                break
            kinds, lead = needed, max(lead, tracer.ahead)
        else:
            raise Untraceable
        if len(self._trace(_FAR, lead + 1, kinds)[0].graph.nodes) < len(tracer.graph.nodes):
            lead += 1  # the sums then share terms with the rules
        tracer, updates = self._trace(_FAR, lead, kinds)
        self.tracer, self.loop = tracer, Loop(tracer.graph, updates, list(tracer.draws.values()), self.width)

    def _trace(self, now: int, lead: int, kinds: dict[str, int]) -> tuple[_Tracer, dict[Node, Node]]:
        tracer, updates = _Tracer(self.run, now, lead, kinds), {}
        graph = tracer.graph
        for label in kinds:
            tracer.member((label, now + lead - 1))
            tracer.member((label, now + lead))
        terms = {job: graph.lifted(tracer.value(job.args[0], {job.label: now})) for job in self.sums}
        failures = graph.lifted(sum(tracer.failures(job.args[0], {job.label: now}) for job in self.guards))
        self.totals = {job: graph.leaf("state", job, term.kind) for job, term in terms.items()}
        self.failures = graph.leaf("state", None, failures.kind)
        updates[self.failures] = graph.node("add", self.failures, failures)
        for job, total in self.totals.items():
            updates[total] = graph.node("add" if job.op == "Sum" else "multiply", total, terms[job])
        for e in (e for job in self.glimpsed for e in self.run.statement.expand(job.args[0]).walk()):
            for job in self.glimpsed if e.op == "at" and e.label in kinds else []:
                if e.free == {job.label}:
                    tracer.value(e, {job.label: now})
        for label, offset in list(tracer.state):
            for later in range(offset, lead):
                updates[tracer.member((label, now + later))] = graph.lifted(tracer.member((label, now + later + 1)))
        graph.stored |= dict.fromkeys(updates, 0.0)
        return tracer, updates

    def over(self, start: int, stop: int) -> bool:
        """Take the steps from `start` up to `stop`, or none if a guarded relation fails or the engines differ.

        The first and the last step are taken by both engines, on the run's own state and draws.
        """
        run = self.run
        before = dict(run.values), dict(run.partial)
        if self._agrees(start) and self._take(start + 1, stop - 1) and self._agrees(stop - 1):
            return True
        run.values, run.partial = before
        return False

    def _agrees(self, t: int) -> bool:
        """Take one step in numpy, and say whether the compiled step gives the same up to rounding."""
        run, compiled = self.run, self._advanced(t, t + 1)
        if compiled is None or any(run.failures(job.args[0], {job.label: t}).any() for job in self.guards):
            return False
        states, totals = compiled
        pairs = [(value, run.member(key), self.scales[key[0]]) for key, value in states.items()]
        pairs += [(value, run.fold(job, {}, range(run.span(job, {}).start, t + 1)), 0) for job, value in totals.items()]
        return all(
            np.allclose(ours, theirs, ROUNDING, ROUNDING * np.fmax(scale, np.abs(theirs).max()), equal_nan=True)
            for ours, theirs, scale in pairs
        )

    def _take(self, start: int, stop: int) -> bool:
        run, compiled = self.run, self._advanced(start, stop)
        if compiled:
            states, totals = compiled
            run.values |= states
            run.partial |= {job: ((run.span(job, {}).start, []), stop, value) for job, value in totals.items()}
        return bool(compiled)

    def _advanced(self, start: int, stop: int) -> tuple[dict[Key, Array], dict[Expr, Array]] | None:
        """The recursions and the sums at `stop`, by compiled code; None if a guarded relation fails on the way."""
        from .compiling import compiled_step

        run, loop, width, state = self.run, self.loop, self.width, self.tracer.state
        tiles = -(-run.trials // width)
        memory = [np.zeros((tiles, d, size, width)) for d, size in zip((1, run.dimension), loop.sizes, strict=True)]

        def slot(node: Node) -> Array:
            """A view with the axes tile, trial, coordinate."""
            return memory[node.kind == COORDINATE][:, :, loop.slots[node]].transpose(0, 2, 1)

        def padded(rows: Array) -> Array:
            spare = -rows.shape[-2] % width
            return np.pad(rows, [*[(0, 0)] * (rows.ndim - 2), (0, spare), (0, 0)], "edge") if spare else rows

        first = self.tracer.graph.stored | {
            node: run.member((label, start + offset)) for (label, offset), node in state.items()
        }
        first |= {node: run.fold(job, {}, range(run.span(job, {}).start, start)) for job, node in self.totals.items()}
        for node, value in ((node, np.atleast_2d(value)) for node, value in first.items() if node in loop.slots):
            slot(node)[...] = value if len(value) == 1 else padded(value).reshape(tiles, width, -1)
        advance, t = compiled_step(loop.source), start
        arrays = memory[0].reshape(tiles, -1), memory[1].reshape(tiles, run.dimension, -1)
        while t < stop:
            blocks = [run.block(label, t + offset) for label, offset in self.tracer.draws]
            steps = min([stop - t, 2**16, *((len(rows) - skip) // run.trials for rows, skip in blocks)])
            if run.trials % width:
                blocks = [
                    (
                        padded(rows[skip : skip + steps * run.trials].reshape(-1, run.trials, rows.shape[1])).reshape(
                            -1, rows.shape[1]
                        ),
                        0,
                    )
                    for rows, skip in blocks
                ]
            given = [np.ascontiguousarray(rows.T, dtype=float) for rows, _ in blocks]
            advance(
                t,
                steps,
                np.array([skip for _, skip in blocks], dtype=int),
                *arrays,
                *given,
                *self.tracer.graph.matrices.values(),
            )
            t += steps

        def result(node: Node) -> Array:
            return slot(node).reshape(tiles * width, -1)[: run.trials if node.kind else 1].copy()

        if result(self.failures).any():
            return None
        states: dict[Key, Array] = {(label, stop + offset): result(node) for (label, offset), node in state.items()}
        return states, {job: result(node) for job, node in self.totals.items()}
