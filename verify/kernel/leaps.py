"""Bound a run that is too long to evaluate, by an invariant for each block of time.

For a block, a box is accepted when every step that starts in it stays in it, whatever is drawn.
All values are then balls that hold at every outcome, so they hold the expectations too.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

from flint import arb, fmpq

from ..language.errors import Rejected, require
from ..language.evaluating import Indices, Key
from ..language.names import Definition
from ..language.statement import Statement
from ..language.time import Time
from ..language.tree import INDEX, Expr, bound
from ..models.exact import Vector
from ..models.reals import Real, hull, times
from .evaluation import Evaluation, Failure, Random, UndefinedTerm
from .witness import Witness

Box = dict[str, Vector]
BLOCKS, LAST = 400, 10**18  # about so many blocks, of growing length


@dataclass(frozen=True)
class Some:
    """t + offset, for any one t from `low` to `high`. `name` tells such unknowns apart."""

    low: int
    high: int
    name: object
    offset: int = 0


def _join(u: Vector, v: Vector) -> Vector:
    n = max(len(u), len(v))
    return tuple(map(hull, u * (n // len(u)), v * (n // len(v))))


def _ball(x: Random) -> Vector:
    return reduce(_join, x.table.values())


def _inside(a: Real, b: Real) -> bool:
    return bool(a == b if isinstance(b, fmpq) else not b.is_finite() or (arb(a).is_finite() and b.contains(arb(a))))


def _increment(label: str, d: Definition) -> Expr | None:
    """The change in one step, if the rule is written as the last value plus or minus it."""
    previous = d.rule.args[0] if d.rule.op in ("add", "sub") else None
    if previous and (previous.op, previous.label) == ("at", label) and Time.of(previous.args[0]) == Time.of(INDEX - 1):
        return d.rule.args[1] if d.rule.op == "add" else -d.rule.args[1]
    return None


class Leaps(Evaluation):
    def __init__(self, statement: Statement, witness: Witness) -> None:
        super().__init__(statement, witness)
        require(all(index is None for _, index in witness.values), "a long run cannot set single indices")
        require(not witness.echoes, "a long run has independent draws")
        self.rules = {label: statement.definitions[label] for label in statement.recursions}
        self.start = max((d.last for d in self.rules.values()), default=0)
        self.blocks: list[tuple[int, int, Box]] = []
        self.state: Box = {}
        self.trying = False
        horizon = max(int(abs(witness.values[label, None][0][0]).p) for label in statement.names("integers"))
        self.growth = max(2, BLOCKS // max(8, horizon.bit_length()))

    def _end(self, t: int) -> int:
        return t + max(1, (t - self.start) // self.growth)

    def span(self, binder: Expr, at: Indices) -> Iterator[tuple[Any, int]]:
        t, last = self.whole(binder.args[1], at), self.whole(binder.args[2], at)
        require(isinstance(t, int) and isinstance(last, int) and t > -1000 and last < LAST, "a range cannot be bounded")
        while t <= last:
            end = min(self._end(t), last + 1)
            yield t if end == t + 1 else Some(t, end - 1, object()), end - t
            t = end

    def whole(self, e: Expr, at: Indices) -> Any:
        if not (unknown := [label for label in e.free if isinstance(at[label], Some)]):
            return super().whole(e, at)
        time, some = Time.of(e), at[unknown[0]]
        require(time.terms == Time.of(bound(unknown[0])).terms, "in a long run, an index must look like t + 1")
        return replace(some, offset=some.offset + int(time.offset))

    def counted(self, index: Any) -> Random:
        if isinstance(index, Some):
            return Random.sure((hull(fmpq(index.low + index.offset), fmpq(index.high + index.offset)),))
        return super().counted(index)

    def repeated(self, op: str, part: Random, count: int) -> Random:
        require(op == "Sum" or count == 1, "a long product cannot be bounded")
        return Random.sure(tuple(times(a, fmpq(count)) for a in _ball(part)))

    def mean(self, e: Expr, time: Any, at: Indices) -> Random:
        return Random.sure(_ball(self.value(e, at)))

    def comparisons(self, formula: Expr, at: Indices) -> Iterator[tuple[bool, Failure | None]]:
        """One time may go by two names here, so a table may list outcomes that cannot occur: all must fail."""
        if formula.op in ("and", "ForAll"):
            for part in formula.args if formula.op == "and" else formula.args[:1]:
                for index, _ in self.span(formula, at) if formula.op == "ForAll" else [(None, 1)]:
                    yield from self.comparisons(part, {**at, formula.label: index})
            return
        found = list(super().comparisons(formula, at))
        failures = [failure for _, failure in found if failure and failure.sides]
        yield all(holds for holds, _ in found), failures[0] if len(failures) == len(found) else None

    def named(self, key: Key, at: Indices) -> Random:
        label, index = key
        if label not in self.rules or (isinstance(index, int) and index <= self.start):
            return super().named(key, at)
        if isinstance(index, Some) and index.offset > 0:
            require(index.low + index.offset > self.start, "a block starts too early")
            return self.value(self.rules[label].rule, {INDEX.label: index})
        low, high = (index, index) if isinstance(index, int) else (index.low + index.offset, index.high + index.offset)
        require(high < LAST, "a run is too long")
        while not self.blocks or self.blocks[-1][1] < high:
            self._leap()
        early = [_ball(super(Leaps, self).named((label, i), {})) for i in range(low, min(high + 1, self.start))]
        return Random.sure(reduce(_join, early + [box[label] for _, _, box in self._blocks(low, high)]))

    def _blocks(self, low: int, high: int) -> list[tuple[int, int, Box]]:
        """Those that meet a stretch of time."""
        return self.blocks[
            bisect_left(self.blocks, low, key=lambda b: b[1]) : bisect_right(self.blocks, high, key=lambda b: b[0])
        ]

    def _leap(self) -> None:
        """Extend the blocks by one."""
        require(not self.trying, "a recursion looks ahead")
        a = self.blocks[-1][1] if self.blocks else self.start
        state = self.state or {label: _ball(self.named((label, a), {})) for label in self.rules}
        b, box = self._end(a), dict(state)
        widened: Counter[tuple[str, int]] = Counter()
        for _ in range(16 + 2 * len(box)):
            reached, _ = self._assuming(box, state, a, b)
            box = {label: box[label] * (len(reached[label]) // len(box[label])) for label in box}
            escaped = [(k, i) for k in box for i, old in enumerate(box[k]) if not _inside(reached[k][i], old)]
            if not escaped:
                reached, self.state = self._assuming(reached, state, a, b)  # the run is in `reached`: narrow once more
                self.blocks.append((a, b, reached))
                return
            widened.update(escaped)
            for k, i in escaped:
                box[k] = (*box[k][:i], _widen(reached[k][i], box[k][i], widened[k, i] > 4), *box[k][i + 1 :])
        raise Rejected("no invariant was found for a long run")

    def _assuming(self, box: Box, state: Box, a: int, b: int) -> tuple[Box, Box]:
        """While a box is tried it stands in `blocks`, as the induction hypothesis."""
        known, self.known, self.trying = self.known, {}, True
        self.blocks.append((a, b, box))
        try:
            return self._step(state, a, b)
        except UndefinedTerm:
            raise Rejected("a long run may be undefined") from None
        finally:
            self.known, self.trying = known, False
            self.blocks.pop()

    def _step(self, state: Box, a: int, b: int) -> tuple[Box, Box]:
        """Bounds on each sequence from time a to b, and at b, if the steps start in the box."""
        at, reached, end = {INDEX.label: Some(a, b - 1, object(), 1)}, {}, {}
        for label, d in self.rules.items():
            if increment := _increment(label, d):
                change = _ball(self.value(increment, at))
                n = max(len(change), len(state[label]))
                pairs = zip(state[label] * (n // len(state[label])), change * (n // len(change)), strict=True)
                end[label] = tuple(x + times(step, fmpq(b - a)) for x, step in pairs)
            else:
                end[label] = _ball(self.value(d.rule, at))
            reached[label] = _join(state[label], end[label])
        return reached, end


def _widen(new: Real, old: Real, fully: bool) -> Real:
    both = arb(hull(new, old))
    return arb(0, "inf") if fully or not both.is_finite() else both + arb(0, both.rad() / 8)
