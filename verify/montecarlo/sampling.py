"""A run on bound problems, with one sampled path for each trial."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NoReturn
from zlib import crc32

import numpy as np

from ..language.errors import InputError
from ..language.evaluating import Key, time_of
from ..language.statement import Statement
from ..language.time import Clock
from ..language.tree import Expr, at, term
from ..models.batched import Array
from ..models.problems import Noise, Oracle, Problem
from .engine import Function, Run, constant

ENTRIES_PER_DRAW, PATHS = 2**16, 4


@dataclass(frozen=True)
class Bound:
    """A problem, or an oracle with its samples, applied to arrays with any leading axes."""

    source: Problem | Oracle
    sample: Array | None = None

    def _rows(self, function: Callable[..., Array] | None, x: Array) -> Array:
        if function is None:
            raise InputError(f"the oracle '{self.source.name}' gives no `value`, which the claim needs.")
        d = (self.source.problem if isinstance(self.source, Oracle) else self.source).dimension
        arrays = [x if x.shape[-1] == d else np.repeat(x, d, axis=-1), *([] if self.sample is None else [self.sample])]
        if x.ndim == 2 and arrays[-1].shape[:-1] == x.shape[:-1]:
            return np.reshape(function(*arrays), (len(x), -1))
        lead = np.broadcast_shapes(*(a.shape[:-1] for a in arrays))
        rows = [np.broadcast_to(a, (*lead, a.shape[-1])).reshape(-1, a.shape[-1]) for a in arrays]
        return np.reshape(function(*rows), (*lead, -1))

    def value(self, x: Array) -> Array:
        return self._rows(self.source.value, x)

    def gradient(self, x: Array) -> Array:
        return self._rows(self.source.gradient, x)

    def infimum(self) -> Array:
        assert isinstance(self.source, Problem)
        return constant(self.source.infimum)


def dimension_of(bind: Mapping[str, Any]) -> int:
    """The size of the first problem, vector or noise."""
    problems = [v.dimension for v in bind.values() if isinstance(v, Problem)]
    noises = [np.size(v.draw(np.random.default_rng(0), 1)) for v in bind.values() if isinstance(v, Noise)]
    return int(max(problems or [1, *noises, *(np.size(v) for v in bind.values())]))


class Sampled(Run):
    """`E` is left to the statistics: each term keeps one value for each trial."""

    def __init__(
        self, statement: Statement, bind: Mapping[str, Any], trials: int, seed: tuple[int, ...], dimension: int
    ) -> None:
        integers: dict[Key, int] = {(label, None): int(bind[label]) for label in statement.names("integers")}
        super().__init__(statement, integers)
        self.bind, self.trials, self.seed, self.dimension = bind, trials, seed, dimension
        self.blocks: dict[tuple[str, int], Array] = {}
        self.generator, self.steps_per_draw = np.random.Generator, max(1, ENTRIES_PER_DRAW // (trials * dimension))

    def block(self, label: str, time: int | None) -> tuple[Array, int]:
        """Draws with a row for each time and trial, and where this time starts. Blocks are seeded apart."""
        steps = 1 if time is None else self.steps_per_draw
        block, row = divmod(time or 0, steps)
        if (label, block) not in self.blocks:
            rng = self.generator(np.random.SFC64([*self.seed, crc32(label.encode()), block % 2**64]))
            self.blocks = {k: rows for k, rows in self.blocks.items() if k[0] != label or abs(k[1] - block) < 2}
            rows = np.asarray(self.bind[label].draw(rng, steps * self.trials))
            if rows.shape[:1] != (steps * self.trials,):
                raise InputError(f"asked for n rows, the `draw` of '{self.bind[label].name}' gave shape {rows.shape}.")
            self.blocks[label, block] = np.asfortranarray(rows.reshape(len(rows), -1))
        return self.blocks[label, block], row * self.trials

    def draw(self, key: Key) -> Array:
        if isinstance(key[1], tuple):
            raise InputError(f"an experiment cannot draw `{key[0]}`, which has two indices.")
        rows, start = self.block(*key)
        return rows[start : start + self.trials]

    def columns(self, label: str) -> int:
        return np.size(self.bind[label].draw(np.random.default_rng(0), 1))

    def given(self, key: Key) -> Array:
        value = self.bind[key[0]]
        if isinstance(value, Noise):
            return self.draw(key)
        if callable(value):
            value = value(*key[1]) if isinstance(key[1], tuple) else value(key[1])
        return np.reshape(np.asarray(value, dtype=float), (1, -1))

    def refuse(self, what: str) -> NoReturn:
        raise InputError(f"{what} cannot be simulated.")

    def function(self, key: Key) -> Function:
        source = self.bind[key[0]]
        return Bound(source, self.draw(key) if isinstance(source, Oracle) else None)

    def expectation(self, value: Array, time: int | None) -> Array:
        return value


class Branched(Sampled):
    """The first few paths of a run up to `time`, each continued in many ways along a new first axis."""

    def __init__(self, past: Sampled, time: int, clock: Clock, effort: int) -> None:
        self.paths, self.branches = min(PATHS, past.trials), effort * int(np.clip(4096 // past.dimension, 32, 1024))
        super().__init__(
            past.statement, past.bind, self.branches * self.paths, (*past.seed, 1, time % 2**64), past.dimension
        )
        self.past, self.time, self.clock, self.generator, self.steps_per_draw = past, time, clock, past.generator, 1

    def draw(self, key: Key) -> Array:
        if time_of(key) < self.time:
            return self.past.draw(key)[: self.paths]
        return np.reshape(super().draw(key), (self.branches, self.paths, -1))

    def member(self, key: Key) -> Array:
        label, index = key
        if label in self.statement.recursions and self.clock.known(at(label, index or 0), term(self.time)):
            return self.past.member(key)[: self.paths]
        return super().member(key)


def expectations(e: Expr, statement: Statement, clock: Clock) -> set[Expr | None]:
    """The time given to `E` in an expanded relation. It is estimated by a mean, so it must be linear in `E`."""
    inside = any(node.op == "E" for node in statement.reach(e))
    if not inside:
        return set()
    holders = [arg for arg in e.args if any(node.op == "E" for node in statement.reach(arg))]
    if e.op == "E" and not holders:
        return {e.args[1] if e.args[1:] else None}
    additive = e.op in ("add", "sub", "neg", "Sum", "diag") or e.op[0] in "<=>"
    scaled = len(holders) == 1 and (e.op in ("mul", "dot") or (e.op == "div" and holders[0] is e.args[0]))
    times = {time for arg in holders for time in expectations(arg, statement, clock)} if additive or scaled else set()
    if len(times) == 1:
        (time,) = times
        fixed = time is None or e.op != "Sum" or e.label not in time.free
        if fixed and all(clock.known(arg, time) for arg in e.args if arg not in holders):
            return times
    raise InputError("an experiment needs each relation to be linear in `E`, with one conditioning time.")
