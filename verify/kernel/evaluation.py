"""Evaluate a claim on a concrete instance, at every outcome."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import Any

from flint import fmpq

from ..language.errors import require
from ..language.evaluating import Evaluator, Indices, Key, time_of
from ..language.statement import Statement
from ..language.tree import INDEX, Expr, clauses
from ..models.exact import Vector, inner, largest
from ..models.reals import OPERATIONS, Real, Undefined, length, rational
from .witness import Witness

MAX_WORK, MAX_STEPS = 3_000_000, 100_000
_TOO_LONG = f"a run of over {MAX_STEPS:,} steps can only be bounded, and no bound was found that settles it"


@dataclass(frozen=True)
class Random:
    """A value for each outcome of the draws at `times`. A scalar is a vector of length 1."""

    times: tuple[Any, ...]
    table: dict[tuple[int, ...], Any]

    @staticmethod
    def sure(value: Any) -> Random:
        return Random((), {(): value})


@dataclass(frozen=True)
class Failure:
    """Where a formula is false, with both sides; or, without sides, the subterm that is undefined."""

    where: Expr
    indices: dict[str, Any]
    sides: tuple[Real, Real] | None = None


class UndefinedTerm(Exception):
    pass


def _entrywise(operation: Callable[..., Real]) -> Callable[..., Vector]:
    def apply(*args: Vector) -> Vector:
        return tuple(operation(*(v[i if len(v) > 1 else 0] for v in args)) for i in range(max(map(len, args))))

    return apply


def _truth(sign: str, a: Real, b: Real) -> tuple[bool, bool]:
    """Whether a relation certainly holds, and whether it certainly fails."""
    if sign == "==":
        return a == b, a < b or a > b
    a, b = (b, a) if sign[0] == ">" else (a, b)
    return (a <= b, a > b) if "=" in sign else (a < b, a >= b)


class Evaluation(Evaluator[Random]):
    """Each value is a table over the outcomes of the draws that it depends on."""

    def __init__(self, statement: Statement, witness: Witness) -> None:
        self.statement, self.witness = statement, witness
        self.known: dict[Any, Random | Failure] = {}
        self.reached: dict[str, int] = {}
        self.work = 0
        full = self.full
        self.primitives = {op: _entrywise(operation) for op, operation in OPERATIONS.items()} | {
            "call": lambda f, x: (f.value(full(x)),),
            "grad": lambda f, x: f.gradient(full(x)),
            "inf": lambda f: (f.infimum(),),
            "dot": lambda u, v: (inner(full(u), full(v)),),
            "norm": lambda v: (length(inner(full(v), full(v))),),
            "maxnorm": lambda v: (largest(v),),
            "trace": lambda v: (sum(full(v)),),
        }

    def apply(self, primitive: Callable[..., Any], values: Sequence[Any]) -> Random:
        return self.lift(primitive, *values)

    def lift(self, function: Callable[..., Any], *args: Random) -> Random:
        times = tuple(dict.fromkeys(time for arg in args for time in arg.times))
        self.work += len(self.witness.probabilities) ** len(times) * (1 + self.witness.dimension // 16)
        require(self.work <= MAX_WORK, "the instance has too many outcomes or steps")
        if not times:
            return Random.sure(function(*(arg.table[()] for arg in args)))
        places = [[times.index(time) for time in arg.times] for arg in args]
        outcomes = product(range(len(self.witness.probabilities)), repeat=len(times))
        return Random(
            times,
            {
                w: function(*(a.table[tuple(w[i] for i in p)] for a, p in zip(args, places, strict=True)))
                for w in outcomes
            },
        )

    def whole(self, e: Expr, at: Indices) -> Any:
        return int(self.value(e, at).table[()][0].p)

    def span(self, binder: Expr, at: Indices) -> Iterator[tuple[Any, int]]:
        """Each index of a range, and how many indices it stands for."""
        low, high = self.whole(binder.args[1], at), self.whole(binder.args[2], at)
        require(high - low < MAX_STEPS, _TOO_LONG)
        return ((i, 1) for i in range(low, high + 1))

    def full(self, v: Vector) -> Vector:
        return v if len(v) == self.witness.dimension else v * self.witness.dimension

    def value(self, e: Expr, at: Indices) -> Random:
        key = (e, *(at[index] for index in sorted(e.free)))
        if key not in self.known:
            try:
                self.known[key] = self.compute(e, at)
            except Undefined:
                self.known[key] = Failure(e, {index: at[index] for index in e.free})
            except UndefinedTerm as error:
                self.known[key] = error.args[0]
        if isinstance(found := self.known[key], Failure):
            raise UndefinedTerm(found)
        return found

    def literal(self, e: Expr) -> Random:
        return Random.sure((rational(e.label),))

    def counted(self, index: Any) -> Random:
        return Random.sure((fmpq(index),))

    def folded(self, e: Expr, at: Indices) -> Random:
        result = Random.sure((fmpq(1 if e.op == "Product" else 0),))
        for index, count in self.span(e, at):
            part = self.repeated(e.op, self.value(e.args[0], {**at, e.label: index}), count)
            result = self.lift(self.primitives["add" if e.op == "Sum" else "mul"], result, part)
        return result

    def repeated(self, op: str, part: Random, count: int) -> Random:
        return part

    def function(self, key: Key) -> Random:
        return self.named(key, {})

    def named(self, key: Key, at: Indices) -> Random:
        label, index = key
        if label in self.statement.declared:
            outcomes = self.witness.outcomes(key)
            if len(set(outcomes)) == 1:
                return Random.sure(outcomes[0])
            if label in self.witness.echoes:  # given the past, the factor is known, so the mean stays zero
                factors, time = self.witness.echoes[label], time_of(key)
                pairs = product(enumerate(factors), enumerate(outcomes))
                return Random((time - 1, time), {(i, j): tuple(c * a for a in v) for (i, c), (j, v) in pairs})
            return Random((time_of(key),), {(i,): value for i, value in enumerate(outcomes)})
        d = self.statement.definitions[label]
        if not d.starts:
            return self.value(d.rule, {INDEX.label: index})
        if index < d.first:
            raise Undefined
        if index <= d.last:
            return self.value(d.starts[index - d.first], {})
        require(index - d.last < MAX_STEPS, _TOO_LONG)
        while (i := self.reached.get(label, d.last) + 1) < index:  # from below, to keep the stack short
            self.reached[label] = i
            with suppress(UndefinedTerm):
                self.value(d.rule, {INDEX.label: i})
        return self.value(d.rule, {INDEX.label: index})

    def mean(self, e: Expr, time: Any, at: Indices) -> Random:
        x = self.value(e, at)
        for drawn in [t for t in x.times if time is None or t >= time]:
            i, table = x.times.index(drawn), {}
            for rest in {w[:i] + w[i + 1 :] for w in x.table}:
                values = [x.table[(*rest[:i], k, *rest[i:])] for k in range(len(self.witness.probabilities))]
                table[rest] = _entrywise(lambda *entries: inner(self.witness.probabilities, entries))(*values)
            x = Random(x.times[:i] + x.times[i + 1 :], table)
        return x

    def comparisons(self, formula: Expr, at: Indices) -> Iterator[tuple[bool, Failure | None]]:
        """For each relation, index, outcome and coordinate: whether it certainly holds, and how it certainly fails."""
        for clause in clauses(formula):
            if clause.op == "ForAll":
                for index, _ in self.span(clause, at):
                    yield from self.comparisons(clause.args[0], {**at, clause.label: index})
                continue
            try:
                pairs = self.lift(_entrywise(lambda a, b: (a, b)), *(self.value(side, at) for side in clause.args))
            except UndefinedTerm as error:
                yield False, error.args[0]
                continue
            for a, b in (pair for entries in pairs.table.values() for pair in entries):
                holds, fails = _truth(clause.op, a, b)
                yield holds, Failure(clause, {index: at[index] for index in clause.free}, (a, b)) if fails else None

    def failure(self, formula: Expr) -> Failure | None:
        """A place where the formula is false or, failing that, undefined. None if it certainly holds."""
        undefined, certain = None, True
        for holds, found in self.comparisons(formula, {}):
            if found and found.sides:
                return found
            undefined, certain = undefined or found, certain and holds
        require(undefined or certain, "the two sides are too close for interval arithmetic to tell apart")
        return undefined
