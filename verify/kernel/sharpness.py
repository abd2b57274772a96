"""Reduce "nothing beyond this value holds" to a claim about scalars, by a family of instances.

A family lives in dimension 1 or 2, and has two equally likely outcomes, +1 and -1. It gives formulas in
the scalars that it leaves alone:

    a scalar or scaling   its value
    a vector              its coordinates
    a noise               its coordinates at the outcome +1
    a function            c, b...      for c/2*norm(x)^2 + dot(b, x)
    a sample              c, b...      for its mean, plus the outcome times such a function
    a map                 c, r, b...   for c*x + r*(x turned by a right angle) + b
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial, reduce
from typing import Any

from ..language.errors import require
from ..language.evaluating import Evaluator, Indices, Key
from ..language.names import Declared
from ..language.schemas import limits_of
from ..language.statement import Statement
from ..language.tree import BINDERS, RELATIONS, ZERO, Expr, both, clauses, eq, ge, gt, name
from ..theories.declarations import Limit
from .verdicts import Certificate, judge

Vector = tuple[Expr, ...]
_ARITHMETIC = ("add", "sub", "mul", "div", "neg", "pow", "sqrt", "abs", "min", "max", "exp", "log")
_NEGATED = {"<=": ">", "<": ">=", ">=": "<", ">": "<="}


def _dot(u: Vector, v: Vector) -> Expr:
    return reduce(Expr.__add__, (a * b for a, b in zip(u, v, strict=True)))


def _square(v: Sequence[Expr]) -> Expr:
    return sum((a * a for a in v), ZERO)


def is_one_step(statement: Statement) -> bool:
    timed = statement.names("integers") or statement.recursions or any(d.indexed for d in statement.declared.values())
    formulas = *statement.stated, *statement.assume, statement.show
    return not timed and all(e.op not in BINDERS for e in statement.reach(*formulas))


class Family(Evaluator[Vector]):
    """A value is the formulas of its coordinates; a scalar has one. Where it is taken, `at` has the "outcome"."""

    def __init__(self, statement: Statement, dimension: int, values: Mapping[str, Vector]) -> None:
        self.statement, self.dimension, self.values = statement, dimension, values
        require(is_one_step(statement) and dimension in (1, 2), "a family is for a claim about one step")
        d = dimension
        sizes = {
            "scalars": 1,
            "scalings": 1,
            "vectors": d,
            "noise": d,
            "functions": d + 1,
            "samples": d + 1,
            "maps": d + 2,
        }
        for label, declared in statement.declared.items():
            require(
                label in self.kept or len(values.get(label, ())) == sizes.get(declared.kind), "a family is malformed"
            )
        for e in (e for parts in values.values() for part in parts for e in part.walk()):
            require(e.op in ("num", *_ARITHMETIC) or e in map(name, self.kept), "a family is malformed")
        self.primitives = {op: partial(self._entrywise, op) for op in (*_ARITHMETIC, *RELATIONS)} | {
            "diag": lambda v: v,
            "dot": lambda u, v: (_dot(self._full(u), self._full(v)),),
            "maxnorm": lambda v: (Expr("max", ZERO, *(Expr("abs", part) for part in v)),),
        }

    @property
    def kept(self) -> list[str]:
        return [label for label in self.statement.names("scalars") if label not in self.values]

    def _full(self, v: Vector) -> Vector:
        return v * (self.dimension // len(v))

    def _entrywise(self, op: str, *args: Vector) -> Vector:
        columns = map(self._full, args) if any(len(arg) > 1 for arg in args) else args
        return tuple(Expr(op, *parts) for parts in zip(*columns, strict=True))

    def literal(self, e: Expr) -> Vector:
        return (e,)

    def named(self, key: Key, at: Indices) -> Vector:
        parts = self.values.get(key[0], (name(key[0]),))
        return tuple(part * at["outcome"] for part in parts) if self.statement.kind(name(key[0])) == "noise" else parts

    def mean(self, e: Expr, time: Any, at: Indices) -> Vector:
        up, down = (self.value(e, {"outcome": outcome}) for outcome in (1, -1))
        return tuple((p + q) / 2 for p, q in zip(up, down, strict=True))

    def _coefficients(self, label: str, outcome: int) -> Vector:
        if self.statement.declared[label].kind != "samples":
            return self.values[label]
        means = [self.values[mean.label] for mean in self.statement.given(name(label), "mean")]
        return tuple(sum((mean[i] for mean in means), part * outcome) for i, part in enumerate(self.values[label]))

    def value(self, e: Expr, at: Indices) -> Vector:
        """Of an expanded term. The functions are written out here, since a sample's depends on the outcome."""
        if e.op == "inf":
            require(e.args[0].label in self.statement.bounded_below, "this function need not have an infimum")
            return (ZERO,)
        if e.op not in ("call", "grad"):
            return self.compute(e, at)
        f, x = e.args[0], self._full(self.value(e.args[1], at))
        c, *b = self._coefficients(f.label, at["outcome"])
        if self.statement.kind(f) == "maps":
            turned = (-x[1], x[0]) if self.dimension == 2 else (ZERO,)
            return tuple(c * p + b[0] * q + r for p, q, r in zip(x, turned, b[1:], strict=True))
        if e.op == "grad":
            return tuple(c * p + q for p, q in zip(x, b, strict=True))
        return (c / 2 * _dot(x, x) + _dot(tuple(b), x),)

    def _properties(self, label: str, outcome: int) -> Iterator[Expr]:
        """Relations between scalars under which a name has its properties."""
        kind = self.statement.declared[label].kind
        c, *b = self._coefficients(label, outcome)
        if label in self.statement.bounded_below:
            yield from [ge(c), *map(eq, b)]
        for prop in self.statement.properties(name(label)):
            for limit, argument in limits_of(kind, prop):
                if limit != Limit.MEAN:  # a sample is built around its mean
                    yield from self._within(label, outcome, limit, self.value(argument, {"outcome": outcome})[0])

    def _within(self, label: str, outcome: int, limit: Limit, a: Expr) -> list[Expr]:
        c, *b = self._coefficients(label, outcome)
        is_map = self.statement.declared[label].kind == "maps"
        stretch = _square([c, b[0]][: self.dimension] if is_map else [c])
        match limit:
            case Limit.CURVATURE | Limit.LEAST_ENTRY:
                return [ge(c, a)]
            case Limit.GROWTH if label in self.statement.bounded_below:
                return [ge(c, a)]
            case Limit.GREATEST_ENTRY:
                return [ge(a, c)]
            case Limit.STRETCH:
                return [ge(a), ge(a * a, stretch)] if is_map else [ge(a, c), ge(c, -a)]
            case Limit.FIRMNESS:
                return [ge(c, a * stretch)]
            case Limit.SLOPE if not is_map:
                return [ge(a), ge(a * a, _square(b)), eq(c)]
            case Limit.SPREAD:
                bend, *tilt = self.values[label]
                return [eq(bend), ge(a * a, _square(tilt))]
        self.refuse(f"the limit {limit.name}")

    def conditions(self) -> list[Expr]:
        """Relations between scalars under which the instance meets every hypothesis."""
        found: list[Expr] = []
        for outcome in (1, -1):
            for label, declared in self.statement.declared.items():
                if declared.kind in ("functions", "samples", "maps", "scalings"):
                    found += self._properties(label, outcome)
            found += [
                r
                for h in self.statement.hypotheses
                for clause in clauses(h)
                for r in self.value(clause, {"outcome": outcome})
            ]
        return list(dict.fromkeys(found))

    def goals(self) -> list[Expr]:
        """What `show` says at the outcome +1. The claim fails if one of these does."""
        return [r for clause in clauses(self.statement.goal) for r in self.value(clause, {"outcome": 1})]

    def beyond(self, constant: str, edge: Expr, side: int, goal: int, nonzero: Sequence[Expr]) -> Statement:
        """Wherever the parameters meet their hypotheses and the constant is past the edge, the instance fails."""
        require(side in (1, -1), "an edge has two sides")
        kept, broken = set(map(name, self.kept)), self.goals()[goal]
        require(name(constant) in kept and broken.op in _NEGATED, "the family does not speak of this constant")
        for e in (e for formula in (edge, *nonzero) for e in formula.walk()):
            require(e.op != "name" or e in kept - {name(constant)}, "an edge may only name the other parameters")
        given = [c for h in self.statement.hypotheses for c in clauses(h)]
        given = [c for c in given if all(e in kept for e in c.walk() if e.op == "name")]
        assume = (*given, gt((name(constant) - edge) * side), *(gt(e * e) for e in nonzero))
        show = both(*self.conditions(), Expr(_NEGATED[broken.op], *broken.args))
        return Statement("sharpness", dict.fromkeys(self.kept, Declared("scalars")), {}, assume, show)


def is_attained(
    family: Family, constant: str, edge: Expr, side: int, goal: int, nonzero: Sequence[Expr], proof: Certificate
) -> bool:
    """Whether no value past the edge holds, off the zeros of `nonzero`. `side` is 1 for "above"."""
    found = judge(family.beyond(constant, edge, side, goal, nonzero), proof)
    return found.verdict == "proved" and found.has_example
