"""Evaluate a claim's terms on a batch, in vectorized numpy.

Coordinates are the last axis, and the batch is the one before. A scalar has one coordinate.
Further axes on the left hold outcomes. NaN stands for "undefined".
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from functools import reduce
from typing import Any, Protocol

import numpy as np

from ..language.evaluating import Evaluator, Indices, Key
from ..language.statement import Statement
from ..language.tree import INDEX, Expr
from ..models.batched import Array, total

ROUNDING = 1e-9


class Function(Protocol):
    def value(self, x: Array) -> Array: ...
    def gradient(self, x: Array) -> Array: ...
    def infimum(self) -> Array: ...


def room(sign: str, difference: Array) -> Array:
    """How far `left - right` is from breaking the relation; negative when it is broken."""
    return -np.abs(difference) if sign == "==" else difference if sign[0] == ">" else -difference


def constant(value: float) -> Array:
    return np.full((1, 1), value, dtype=float)


PRIMITIVES: dict[str, Callable[..., Array]] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "neg": np.negative,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "abs": np.abs,
    "log": lambda a: np.log(np.where(a > 0, a, np.nan)),
    "min": lambda *args: reduce(np.minimum, args),
    "max": lambda *args: reduce(np.maximum, args),
    "diag": lambda a: a,
    "trace": total,
    "call": lambda f, x: f.value(x),
    "grad": lambda f, x: f.gradient(x),
    "inf": lambda f: f.infimum(),
    "dot": lambda a, b: total(a * b),
    "norm": lambda a: np.sqrt(total(a * a)),
    "maxnorm": lambda a: np.abs(a).max(axis=-1, keepdims=True),
}


class Run(Evaluator[Array]):
    """One evaluation of a statement. A subclass says what the declared names and `E` mean."""

    tiny = 0.0  # a divisor no larger than this counts as zero

    def __init__(self, statement: Statement, integers: Mapping[Key, int]) -> None:
        self.statement, self.integers = statement, integers
        self.primitives = PRIMITIVES | {"div": self._divide, "pow": self._power}
        self.values: dict[Key, Array] = {}
        self.closed: dict[Expr, Array] = {}
        self.partial: dict[Expr, tuple[Any, int, Array]] = {}

    @abstractmethod
    def given(self, key: Key) -> Array: ...

    @abstractmethod
    def function(self, key: Key) -> Function: ...

    @abstractmethod
    def expectation(self, value: Array, time: int | None) -> Array: ...

    def whole(self, e: Expr, at: Indices) -> int:
        match e.op:
            case "bound":
                return int(at[e.label])
            case "num":
                return int(e.label)
            case "add" | "sub" | "mul":
                a, b = self.whole(e.args[0], at), self.whole(e.args[1], at)
                return a + b if e.op == "add" else a - b if e.op == "sub" else a * b
            case "name" if (e.label, None) in self.integers:
                return self.integers[e.label, None]
        return int(np.nan_to_num(self.value(e, at).flat[0]))

    def span(self, binder: Expr, at: Indices) -> range:
        return range(self.whole(binder.args[1], at), self.whole(binder.args[2], at) + 1)

    def value(self, e: Expr, at: Indices) -> Array:
        if e.free:
            return self.compute(e, at)
        if e not in self.closed:
            self.closed[e] = self.compute(e, at)
        return self.closed[e]

    def literal(self, e: Expr) -> Array:
        top, _, bottom = e.label.partition("/")
        return constant(float(top)) / float(bottom or 1)

    def counted(self, index: int) -> Array:
        return constant(index)

    def mean(self, e: Expr, time: int | None, at: Indices) -> Array:
        return self.expectation(self.value(e, at), time)

    def folded(self, e: Expr, at: Indices) -> Array:
        return self.fold(e, at, self.span(e, at))

    def _divisor(self, a: Array) -> Array:
        return np.where(np.abs(a) > self.tiny, a, np.nan)

    def _divide(self, a: Array, b: Array) -> Array:
        quotient: Array = a / self._divisor(b)
        return quotient

    def _power(self, a: Array, b: Array) -> Array:
        if isinstance(b, np.ndarray) and b.size == 1 and b.flat[0] > 0:
            result: Array = a ** float(b.flat[0])
            return result
        power: Array = np.where(b < 0, self._divisor(a), a) ** b + 0 * a  # NaN^0 must stay undefined
        return power

    def fold(self, e: Expr, at: Indices, span: range) -> Array:
        """A sum or product, continued from where it last stopped if it has only grown."""
        place = (span.start, [at[index] for index in sorted(e.args[0].free - {e.label})])
        seen, stop, result = self.partial.get(e, (None, 0, constant(0)))
        if seen != place or stop > span.stop:
            stop, result = span.start, constant(e.op == "Product")
        for index in range(stop, span.stop):
            term = self.value(e.args[0], {**at, e.label: index})
            result = result + term if e.op == "Sum" else result * term
        self.partial[e] = place, max(span.start, span.stop), result
        return result

    def named(self, key: Key, at: Indices) -> Array:
        return self.member(key)

    def member(self, key: Key) -> Array:
        """The value of a declared or defined name."""
        if key not in self.values:
            label, index = key
            definition = self.statement.definitions.get(label)
            if definition is None:
                self.values[key] = constant(self.integers[key]) if key in self.integers else self.given(key)
            elif index is None or not definition.starts:
                self.values[key] = self.value(definition.rule, {INDEX.label: index or 0})
            elif index <= definition.last:
                defined = index >= definition.first
                self.values[key] = (
                    self.value(definition.starts[index - definition.first], {}) if defined else constant(np.nan)
                )
            else:
                start = index
                while start - 1 > definition.last and (label, start - 1) not in self.values:
                    start -= 1
                for i in range(start, index + 1):
                    self.values[label, i] = self.value(definition.rule, {INDEX.label: i})
        return self.values[key]

    def magnitude(self, e: Expr, at: Indices) -> Array:
        """The size of the terms that are added up in `e`, to which rounding errors are proportional."""
        if e.op in ("add", "sub", "neg", "E", "abs") or e.op[0] in "<=>":
            sizes = [self.magnitude(arg, at) for arg in e.args[: 1 if e.op == "E" else 2]]
            size: Array = reduce(np.add, sizes)
            return self.expectation(size, self.whole(e.args[1], at) if e.args[1:] else None) if e.op == "E" else size
        if e.op in ("mul", "dot"):
            return PRIMITIVES[e.op](*(self.magnitude(arg, at) for arg in e.args))
        return np.abs(self.value(e, at))

    def instances(self, clause: Expr, at: Indices) -> Iterator[tuple[Expr, Indices]]:
        if clause.op != "ForAll":
            yield clause, at
            return
        for index in self.span(clause, at):
            yield from self.instances(clause.args[0], {**at, clause.label: index})

    def failures(self, relation: Expr, at: Indices) -> Array:
        """1 where a relation fails by more than rounding, or is undefined; else 0."""
        left, right = (self.value(side, at) for side in relation.args)
        return np.where(room(relation.op, left - right) >= -ROUNDING * (np.abs(left) + np.abs(right)), 0.0, 1.0)
