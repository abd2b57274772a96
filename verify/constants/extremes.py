"""Guess the best value of a constant, from the instances at which one-step inequalities are usually tight.

Curvatures and scalings are put at their limits, and hypotheses at their boundaries. What is left of the
claim is a form in the coordinates. Each pivot of that form vanishes at some value of the constant.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, product
from typing import Any

import numpy as np
import sympy

from ..kernel.sharpness import Family
from ..language.names import Declared
from ..language.statement import Statement
from ..language.symbolic import factored, to_sympy
from ..language.tree import ONE, ZERO, Expr, clauses, gap, name
from ..models.batched import Array
from ..montecarlo.survey import Survey
from ..search.budget import Budget
from ..theories.declarations import Limit

Values = Mapping[Any, Any]  # from sympy symbols to sympy expressions


@dataclass(frozen=True, eq=False)
class Edge:
    """At `value`, one goal of the family is tight once `put` fills in its coordinates.

    `moved` has the parameters that follow the constant, and `pivots` what is positive if this is the worst case.
    """

    value: Any
    family: Family
    goal: int
    moved: Values
    put: Values
    pivots: tuple[Any, ...]


def symbol(label: str) -> Any:
    return sympy.Symbol(label, real=True)


def _families(statement: Statement) -> Iterator[tuple[Family, list[str]]]:
    """Each with the names of its free coordinates, which it has as further scalars."""

    def given(label: str, *limits: Limit) -> list[Expr]:
        return statement.limits(name(label), *limits)

    def shapes(label: str, d: int, chosen: Mapping[str, tuple[Expr, ...]]) -> list[tuple[Expr, ...]]:
        highs, lows = given(label, Limit.STRETCH), given(label, Limit.CURVATURE, Limit.GROWTH)
        match statement.declared[label].kind:
            case "scalings":
                return [(end,) for end in given(label, Limit.LEAST_ENTRY, Limit.GREATEST_ENTRY)] or [(ONE,)]
            case "functions":
                lows = lows or [*(-a for a in highs), ZERO]
                return [(ZERO,)] if given(label, Limit.SLOPE) else [(c,) for c in (*highs, *lows)]
            case "samples":
                means = [chosen[mean.label][0] for mean in given(label, Limit.MEAN)] or [ZERO]
                return [(ZERO,), *((a - means[0],) for a in highs)]
            case "maps":
                firm = given(label, Limit.FIRMNESS)
                if d == 1:
                    return [
                        (c, ZERO) for c in (*highs, *(ONE / a for a in firm), *(lows or [*(-a for a in highs), ZERO]))
                    ]
                return [
                    (c, Expr("sqrt", size - c * c))
                    for c in lows or [ZERO]
                    for size in (*(a * a for a in highs), *(c / a for a in firm))
                ]
        return [()]

    labels = statement.names("vectors", "noise", "scalings", "functions", "maps") + statement.names("samples")
    for d in (1, 2)[: 1 + bool(statement.names("maps"))]:
        choices: list[dict[str, tuple[Expr, ...]]] = [{}]
        for label in labels:
            choices = [
                chosen | {label: shape} for chosen in choices for shape in dict.fromkeys(shapes(label, d, chosen))
            ][:64]
        free = {
            label: [f"{label}#{i}" for i in range(d)]
            for label in labels
            if statement.declared[label].kind != "scalings"
        }
        free = {label: parts for label, parts in free.items() if label not in statement.bounded_below}
        coordinates = [part for parts in free.values() for part in parts]
        declared = {**statement.declared, **dict.fromkeys(coordinates, Declared("scalars"))}
        wider = Statement("", declared, statement.definitions, statement.assume, statement.show)
        for chosen in choices:
            rest = {
                label: tuple(map(name, free[label]))
                if label in free
                else (ZERO,) * (d if label in statement.bounded_below else 0)
                for label in labels
            }
            yield Family(wider, d, {label: chosen[label] + rest[label] for label in labels}), coordinates


@cache
def roots(value: Any, x: Any) -> list[Any]:
    """Those that come from factors of degree 1 or 2, after taking each absolute value with either sign."""
    if found := next((a for a in sympy.ordered(value.atoms(sympy.Abs)) if a.has(x)), None):
        return list(dict.fromkeys(r for sign in (1, -1) for r in roots(value.subs(found, sign * found.args[0]), x)))
    top = factored(value).as_numer_denom()[0]
    parts = [part.as_base_exp()[0] for part in sympy.Mul.make_args(top)]
    if inner := next((p for p in sympy.ordered(top.atoms(sympy.Pow)) if p.has(x) and p.exp == sympy.S.Half), None):
        return roots(top.subs(inner, 0) ** 2 - (top - top.subs(inner, 0)) ** 2, x) if top.subs(inner, 0) != 0 else []
    polynomials = [sympy.Poly(part, x) for part in parts if part.has(x) and part.is_polynomial(x)]
    return [factored(root) for p in polynomials if p.degree() <= 2 for root in sympy.roots(p)]


def _then(first: Values, x: Any, value: Any) -> Values:
    return {**{key: factored(v.subs(x, value)) if v.has(x) else v for key, v in first.items()}, x: value}


def _boundaries(conditions: Sequence[Expr], variables: list[Any], constant: Any, put: Values) -> Iterator[Values]:
    """Ways to make hypotheses tight: an equation always, and a bound on a variable or on the constant perhaps."""
    if not conditions:
        yield put
        return
    first, *rest = conditions
    value = factored(to_sympy(gap(first)).subs(put))
    own = [x for x in reversed(variables) if value.has(x)]
    moved = (
        sorted(value.free_symbols - {constant}, key=lambda x: (symbol(first.args[0].label) != x, x.name))
        if value.has(constant)
        else []
    )
    solutions = [(x, root) for x in own or moved for root in roots(value, x)]
    for x, root in solutions[: 1 if first.op == "==" or moved else 2]:
        yield from _boundaries(rest, variables, constant, _then(put, x, root))
    if first.op != "==" or not solutions:
        yield from _boundaries(rest, variables, constant, put)


def _pivots(
    value: Any, variables: list[Any], put: Values, pivots: tuple[Any, ...]
) -> Iterator[tuple[Any, Values, tuple[Any, ...]]]:
    """Values of the form at telling points. A quadratic coordinate goes to its vertex, and any other to 0, 1 or -1."""
    if not variables:
        yield value, put, pivots
        return
    x, *rest = variables
    if not value.has(x):
        yield from _pivots(value, rest, _then(put, x, sympy.S.Zero), pivots)
    elif value.is_polynomial(x) and (p := sympy.Poly(value, x)).degree() == 2:
        a, b, c = map(factored, p.all_coeffs())
        alone = _then(put, x, sympy.S.One)
        for other in rest:
            alone = _then(alone, other, sympy.S.Zero)
        yield (a + b + c).subs(dict.fromkeys(rest, 0)), alone, pivots
        yield from _pivots(factored(c - b**2 / (4 * a)), rest, _then(put, x, factored(-b / (2 * a))), (*pivots, a))
    else:
        for at in map(sympy.Integer, (1, 0, -1)):
            yield from _pivots(value.subs(x, at), rest, _then(put, x, at), pivots)


def _edges(statement: Statement, constant: str, for_all: Sequence[str], budget: Budget) -> Iterator[Edge]:
    k, seen = symbol(constant), set()
    for family, coordinates in _families(statement):
        variables = list(map(symbol, (*coordinates, *for_all)))
        conditions = sorted(family.conditions(), key=lambda c: c.op != "==")
        conditions = list({(c.op == "==", sympy.expand(to_sympy(gap(c)))): c for c in reversed(conditions)}.values())[
            ::-1
        ]
        for put, (goal, relation) in product(
            list(islice(_boundaries(conditions, variables, k, {}), 24)), enumerate(family.goals())
        ):
            form, left = to_sympy(gap(relation)).subs(put), [x for x in variables if x not in put]
            for value, point, pivots in islice(_pivots(form, left, put, ()), 81):
                budget.spend()
                for root in [] if value.has(sympy.nan, sympy.zoo) else roots(value, k):
                    moved = {x: v for x, v in point.items() if x not in variables}
                    if not root.has(sympy.I) and (key := (root, *point.values(), *family.values.values())) not in seen:
                        seen.add(key)
                        yield Edge(root, family, goal, moved, {x: point[x] for x in variables}, pivots)


class Parameters:
    """Sampled values of the scalars that meet the hypotheses about them alone."""

    def __init__(self, statement: Statement, without: Sequence[str]) -> None:
        self.labels = [label for label in statement.names("scalars") if label not in without]
        own = [c for h in statement.hypotheses for c in clauses(h)]
        self.hypotheses = [c for c in own if all(e.label in self.labels for e in c.walk() if e.op == "name")]
        shown = Expr("==", *[sum(map(name, self.labels), ZERO)] * 2)
        scalars = Statement("", dict.fromkeys(self.labels, Declared("scalars")), {}, (*self.hypotheses, shown), shown)
        batches = list(Survey(scalars).up_to(2))
        self.columns = [
            np.concatenate([[], *(b.genes[label, None, "number"][:, 0] for b in batches)]) for label in self.labels
        ]
        self.count = sum(batch.size for batch in batches)

    def at(self, values: Sequence[Any], **more: tuple[Any, Array]) -> list[Array]:
        symbols, columns = zip(
            *zip(map(symbol, self.labels), self.columns, strict=True), *more.values(), (sympy.Dummy(), 0), strict=True
        )
        with np.errstate(all="ignore"):
            found = sympy.lambdify(symbols, list(values), "numpy", dummify=True, docstring_limit=0)(*columns)
        return [np.broadcast_to(np.where(np.imag(v) == 0, np.real(v), np.nan).astype(float), self.count) for v in found]


def _reach(edge: Edge, k: Any, side: int, parameters: Parameters) -> Array:
    """The edge's value where, just past it, its instance meets the hypotheses and breaks the goal; else NaN."""
    put = {**{x: v.subs(k, edge.value) for x, v in edge.put.items()}, **edge.moved}
    relations = [*edge.family.conditions(), edge.family.goals()[edge.goal]]
    sides = [to_sympy(part).subs(put) for r in relations for part in (r.args if r.op[0] == ">" else r.args[::-1])]
    if any(part.has(sympy.nan, sympy.zoo) for part in sides):
        return np.full(parameters.count, np.nan)
    (value,) = parameters.at([edge.value])
    found = np.array(parameters.at(sides, k=(k, value + side * 1e-4 * (abs(value) + 1e-3))))
    *rooms, room = (found[::2] - found[1::2]) / (abs(found[::2]) + abs(found[1::2]) + 1e-6)
    met = [abs(r) < 1e-9 if relation.op == "==" else r > -1e-9 for r, relation in zip(rooms, relations, strict=False)]
    return np.where(np.all([*met, room < -1e-13], axis=0), value, np.nan)


def binding_edges(
    statement: Statement, constant: str, side: int, for_all: Sequence[str], budget: Budget
) -> list[list[Edge]]:
    """For each value that is the tightest at some sampled parameters, the edges that have it."""
    parameters, k = Parameters(statement, [constant, *for_all]), symbol(constant)
    edges = list(_edges(statement, constant, for_all, budget))
    reaches = []
    for edge in edges:
        budget.spend()
        with np.errstate(all="ignore"):
            reaches.append(side * _reach(edge, k, side, parameters))
    if not edges or not parameters.count:
        return []
    tightest = np.fmin.reduce(reaches)
    wins = [reach <= tightest + 1e-9 * (1 + abs(tightest)) for reach in reaches]
    chosen, uncovered = [], np.isfinite(tightest)
    for _ in range(3):
        i = max(range(len(edges)), key=lambda i: ((wins[i] & uncovered).sum(), -sympy.count_ops(edges[i].value)))
        if not (wins[i] & uncovered).any():
            break
        alike = [j for j, edge in enumerate(edges) if edge.value == edges[i].value and wins[j].any()]
        chosen.append([edges[j] for j in sorted(alike, key=lambda j: -np.isfinite(reaches[j]).sum())])
        (value,) = parameters.at([edges[i].value])
        uncovered &= ~(side * value <= tightest + 1e-9 * (1 + abs(tightest)))
    return chosen
