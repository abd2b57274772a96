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
from dataclasses import dataclass
from functools import reduce

from ..language.errors import require
from ..language.statement import Declared, Statement
from ..language.tree import BINDERS, ZERO, Expr, both, clauses, name
from .axioms import eq, ge, gt
from .verdicts import Certificate, judge

Vector = tuple[Expr, ...]
_ARITHMETIC = ("num", "add", "sub", "mul", "div", "neg", "pow", "sqrt", "abs", "min", "max", "exp", "log")
_NEGATED = {"<=": ">", "<": ">=", ">=": "<", ">": "<="}


def _dot(u: Vector, v: Vector) -> Expr:
    return reduce(Expr.__add__, (a * b for a, b in zip(u, v, strict=True)))


def _square(v: Sequence[Expr]) -> Expr:
    return sum((a * a for a in v), ZERO)


def is_one_step(statement: Statement) -> bool:
    timed = statement.names("integers") or statement.recursions or any(d.indexed for d in statement.declared.values())
    properties = (prop for declared in statement.declared.values() for prop in declared.properties)
    return not timed and all(
        e.op not in BINDERS for e in statement.reach(*properties, *statement.assume, statement.show)
    )


@dataclass(frozen=True)
class Family:
    statement: Statement
    dimension: int
    values: Mapping[str, Vector]

    def __post_init__(self) -> None:
        require(is_one_step(self.statement) and self.dimension in (1, 2), "a family is for a claim about one step")
        d, kept = self.dimension, set(map(name, self.kept))
        sizes = {
            "scalars": 1,
            "scalings": 1,
            "vectors": d,
            "noise": d,
            "functions": d + 1,
            "samples": d + 1,
            "maps": d + 2,
        }
        for label, declared in self.statement.declared.items():
            require(
                name(label) in kept or len(self.values.get(label, ())) == sizes[declared.kind], "a family is malformed"
            )
        for e in (e for parts in self.values.values() for part in parts for e in part.walk()):
            require(
                e in kept or e.op in _ARITHMETIC,
                "a family is malformed",
            )

    @property
    def kept(self) -> list[str]:
        return [label for label in self.statement.names("scalars") if label not in self.values]

    def _full(self, v: Vector) -> Vector:
        return v * (self.dimension // len(v))

    def _function(self, label: str, outcome: int) -> Vector:
        if self.statement.declared[label].kind != "samples":
            return self.values[label]
        means = [self.values[mean.label] for (mean,) in self.statement.given(label, "mean")]
        return tuple(sum((mean[i] for mean in means), part * outcome) for i, part in enumerate(self.values[label]))

    def value(self, e: Expr, outcome: int) -> Vector:
        """The coordinates of an expanded term; a scalar has one."""
        match e.parts:
            case ("num",):
                return (e,)
            case ("name",):
                parts = self.values.get(e.label, (e,))
                return tuple(part * outcome for part in parts) if self.statement.kind(e) == "noise" else parts
            case ("E", a, *_):
                return tuple((p + q) / 2 for p, q in zip(self.value(a, 1), self.value(a, -1), strict=True))
            case "inf", f:
                require(f.label in self.statement.bounded_below, "this function need not have an infimum")
                return (ZERO,)
            case "call" | "grad", f, point:
                (c, *b), x = self._function(f.label, outcome), self._full(self.value(point, outcome))
                if self.statement.kind(f) == "maps":
                    turned = (-x[1], x[0]) if self.dimension == 2 else (ZERO,)
                    return tuple(c * p + b[0] * q + r for p, q, r in zip(x, turned, b[1:], strict=True))
                slopes = tuple(c * p + q for p, q in zip(x, b, strict=True))
                return slopes if e.op == "grad" else (c / 2 * _dot(x, x) + _dot(tuple(b), x),)
            case "dot", u, v:
                return (_dot(self._full(self.value(u, outcome)), self._full(self.value(v, outcome))),)
            case "norm", v:
                return (Expr("sqrt", *self.value(Expr("dot", v, v), outcome)),)
            case "pow", a, n if a.op == "norm" and (n.op, n.label) == ("num", "2"):
                return self.value(Expr("dot", *a.args, *a.args), outcome)
            case "maxnorm", v:
                return (Expr("max", ZERO, *(Expr("abs", part) for part in self.value(v, outcome))),)
            case "diag", v:
                return self.value(v, outcome)
        args = [self.value(arg, outcome) for arg in e.args]
        wide = any(len(arg) > 1 for arg in args)
        return tuple(Expr(e.op, *parts) for parts in zip(*(map(self._full, args) if wide else args), strict=True))

    def _properties(self, label: str, declared: Declared, outcome: int) -> Iterator[Expr]:
        c, *b = self._function(label, outcome)
        size = _square([c, b[0]][: self.dimension] if declared.kind == "maps" else b)
        if label in self.statement.bounded_below:
            yield from [ge(c), *map(eq, b)]
        for prop in (prop for prop in declared.properties if prop.op != "mean"):
            a, *high = (self.value(self.statement.expand(arg), outcome)[0] for arg in prop.args or [ZERO])
            own, *tilt = self.values[label]
            yield from {
                "smooth": [ge(a, c), ge(c, -a)],
                "lipschitz": [ge(a), ge(a * a, size), *[eq(c)] * (declared.kind != "maps")],
                "cocoercive": [ge(c, a * size)],
                "variance": [eq(own), ge(a * a, _square(tilt))],
                "between": [ge(c, a), *(ge(limit, c) for limit in high)],
                **{what: [ge(c, a)] for what in ("convex", "strongly_convex", "pl", "monotone", "strongly_monotone")},
            }[prop.op]

    def conditions(self) -> list[Expr]:
        """Relations between scalars under which the instance meets every hypothesis."""
        found: list[Expr] = []
        for outcome in (1, -1):
            for label, declared in self.statement.declared.items():
                if declared.kind in ("functions", "samples", "maps", "scalings"):
                    found += self._properties(label, declared, outcome)
            found += [
                r for h in self.statement.hypotheses for clause in clauses(h) for r in self.value(clause, outcome)
            ]
        return list(dict.fromkeys(found))

    def goals(self) -> list[Expr]:
        """What `show` says at the outcome +1. The claim fails if one of these does."""
        return [r for clause in clauses(self.statement.goal) for r in self.value(clause, 1)]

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
