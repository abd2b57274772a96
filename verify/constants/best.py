"""The best value of a constant: guessed, then proved, then shown to be sharp."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

import sympy

from ..kernel.definedness import required
from ..kernel.normal import Normal
from ..kernel.sharpness import Family, is_attained, is_one_step
from ..language.errors import InputError, Rejected
from ..language.printing import text
from ..language.reading import read_formula
from ..language.statement import Statement
from ..language.symbolic import factored, from_sympy, tidy, to_sympy
from ..language.tree import ZERO, Expr, clauses, eq, gap, gt, name, substitute, term
from ..search.budget import Budget, OutOfTime
from ..search.certify import decide, searched
from .answer import Best
from .extremes import Edge, Parameters, binding_edges, roots, symbol

DIGITS = 4  # of a bracket


def _specialised(statement: Statement, values: Mapping[str, Expr]) -> Statement:
    """Put formulas in for some scalars."""
    change = {name(label): value for label, value in values.items()}

    def put(e: Expr) -> Expr:
        return substitute(e, change)

    return Statement(
        statement.name,
        {
            k: replace(d, properties=tuple(map(put, d.properties)))
            for k, d in statement.declared.items()
            if k not in values
        },
        {k: replace(d, rule=put(d.rule), starts=tuple(map(put, d.starts))) for k, d in statement.definitions.items()},
        tuple(map(put, statement.assume)),
        put(statement.show),
        tuple(replace(step, formula=put(step.formula), citations=()) for step in statement.steps),
    )


def variables_of(statement: Statement, constant: str) -> list[str]:
    """In a claim about scalars alone, those that no hypothesis restricts, except by `>= 0`."""
    scalars = statement.names("scalars")
    signs = {Expr(op, *pair) for a in map(name, scalars) for op, pair in ((">=", (a, ZERO)), ("<=", (ZERO, a)))}
    named = {e.label for h in statement.hypotheses for c in clauses(h) if c not in signs for e in c.walk()}
    return [a for a in scalars if a not in {*named, constant}] if len(scalars) == len(statement.declared) else []


def envelope(edges: Sequence[Sequence[Edge]], side: int) -> Expr:
    return _tightest([tidy(alike[0].value) for alike in edges], side)


def _tightest(values: Sequence[Expr], side: int) -> Expr:
    return values[0] if len(values) == 1 else Expr("min" if side > 0 else "max", *values)


def _instances(edge: Edge, statement: Statement, k: Any, spare: Sequence[Any]) -> Iterator[dict[Any, Any]]:
    """The instance at the edge itself, or as it follows the constant; and the same with idle parameters fixed."""
    midway = {x: v.subs(k, (k + edge.value) / 2) for x, v in edge.moved.items()}
    fixed = {x: factored(v.subs(k, edge.value)) for x, v in edge.put.items()}
    for put in ({**fixed, **edge.moved}, {**edge.put, **edge.moved}, {**fixed, **midway}):
        for idle in ({}, dict.fromkeys(spare, sympy.S.Zero), dict.fromkeys(spare, sympy.S.One)):
            yield {x: v.subs(idle) for x, v in put.items()} | {x: v for x, v in idle.items() if x not in put}


def _attained(
    edges: Sequence[Edge], statement: Statement, constant: str, side: int, best: Expr, budget: Budget
) -> list[Expr] | None:
    """The expressions off whose zeros the kernel accepts that nothing past the edge holds; None if it does not."""
    k, tried = symbol(constant), []
    used = {
        e.label
        for d in statement.declared.values()
        for prop in d.properties
        if prop.op != "variance"
        for e in prop.walk()
    }
    used |= {e.label for e in best.walk()}
    for edge in edges[:3]:
        spare = [symbol(a) for a in statement.names("scalars") if a not in {*used, constant}]
        for put in _instances(edge, statement, k, spare):
            with suppress(Rejected, InputError):
                change = {name(x.name): from_sympy(v) for x, v in put.items()}
                values = {
                    label: tuple(substitute(part, change) for part in parts)
                    for label, parts in edge.family.values.items()
                }
                values |= {x.label: (v,) for x, v in change.items() if x.label in statement.declared}
                if values in tried or any(e.label in values for e in best.walk()):
                    continue
                tried.append(values)
                family = Family(statement, edge.family.dimension, values)
                parts = [
                    factored(to_sympy(gap(family.goals()[edge.goal]))),
                    *(v.as_numer_denom()[1] for v in put.values()),
                ]
                factors = [f.as_base_exp()[0] for part in parts for f in sympy.Mul.make_args(part)]
                risky = [from_sympy(f) for f in dict.fromkeys(factors) if f.free_symbols and not f.has(k)]
                for nonzero in dict.fromkeys([(), tuple(_vanishing(risky, statement, constant)), tuple(risky)]):
                    terms = constant, tidy(edges[0].value), side, edge.goal, nonzero
                    if is_attained(family, *terms, searched(family.beyond(*terms), budget).certificate):
                        return list(nonzero)
    return None


def _vanishing(factors: Sequence[Expr], statement: Statement, constant: str) -> list[Expr]:
    values = Parameters(statement, [constant]).at([to_sympy(f) for f in factors])
    return [f for f, v in zip(factors, values, strict=True) if not ((v > 1e-9).all() or (v < -1e-9).all())]


def _where_worst(edge: Edge, statement: Statement, constant: str, for_all: Sequence[str]) -> list[Expr]:
    """Conditions on the parameters that make the pivots of an edge positive, without their factors of fixed sign."""
    parameters, found = Parameters(statement, [constant, *for_all]), []
    for pivot in (factored(p.subs(symbol(constant), edge.value)) for p in edge.pivots):
        if not pivot.has(*edge.put, sympy.nan, sympy.zoo):
            powers = [part.as_base_exp() for part in sympy.Mul.make_args(pivot)]
            odd = [base for base, n in powers if n.is_odd]
            signs = [
                1 if (v >= 0).all() else -1 if (v <= 0).all() else base
                for base, v in zip(odd, parameters.at(odd), strict=True)
            ]
            found += [gt(tidy(product))] if (product := sympy.Mul(*signs)).free_symbols else []
    return list(dict.fromkeys(found))


def _own_limits(
    statement: Statement, constant: str, side: int, for_all: Sequence[str], budget: Budget
) -> dict[Expr, Expr]:
    """Each hypothesis on the parameters that stops the constant on this side, with the value at which it does."""
    parameters, k, found = Parameters(statement, [constant, *for_all]), name(constant), {}
    declared = {label: statement.declared[label] for label in (constant, *parameters.labels)}
    for clause in (c for h in statement.hypotheses for c in clauses(h) if k in c.walk() and c.op != "=="):
        if all(e.label in declared for e in clause.walk() if e.op == "name"):
            for limit in map(tidy, roots(to_sympy(gap(clause)), symbol(constant))):
                past = Statement("", declared, {}, (*parameters.hypotheses, gt((k - limit) * side)), gt(-gap(clause)))
                if decide(past, budget) == "proved":
                    found[clause] = limit
    return found


def _without(statement: Statement, dropped: Collection[Expr]) -> Statement:
    return replace(statement, assume=tuple(c for h in statement.hypotheses for c in clauses(h) if c not in dropped))


def _presumed(statement: Statement, constant: str, best: Expr, for_all: Sequence[str], budget: Budget) -> list[Expr]:
    """What the constant's being at `best` quietly asks of the parameters: that it is defined, and allowed."""
    parameters, k = Parameters(statement, [constant, *for_all]), name(constant)
    declared = {label: statement.declared[label] for label in parameters.labels}
    needs = required(best, Normal(statement), {})
    for clause in (c for h in statement.hypotheses for c in clauses(h) if k in c.walk()):
        if {e for e in clause.walk() if e.op == "name"} <= {k, *best.walk()}:  # any other is a limit that it sets
            needs.append(substitute(clause, {k: best}))
    found: list[Expr] = []
    for need in needs:
        if decide(Statement("", declared, {}, (*parameters.hypotheses, *found), need), budget) != "proved":
            left = need.args[0]
            found.append(
                gt(Expr("abs", left.args[0])) if left.op == "mul" and need is gt(left.args[0] * left.args[0]) else need
            )
    return found


def _closed_form(
    statement: Statement, constant: str, side: int, for_all: Sequence[str], budget: Budget
) -> Iterator[Best]:
    """Better and better answers, so that the last one stands if time runs out."""
    k, provided = name(constant), []
    edges = binding_edges(statement, constant, side, for_all, budget)
    if not edges:
        return
    best = envelope(edges, side)
    if (verdict := decide(statement.assuming(eq(k, best)), budget)) != "proved":
        yield Best(statement.name, constant, side, guess=text(best) if verdict == "unknown" else None)
        provided = _where_worst(edges[0][0], statement, constant, for_all) if verdict == "refuted" else []
        if not provided or not (edges := binding_edges(statement.assuming(*provided), constant, side, for_all, budget)):
            return
        if decide(statement.assuming(*provided, eq(k, best := envelope(edges, side))), budget) != "proved":
            return
        verdict = decide(statement.assuming(eq(k, best)), budget)
    needed = [*provided, *_presumed(statement.assuming(*provided), constant, best, for_all, budget)]
    yield (found := Best(statement.name, constant, side, text(best), verdict, provided=tuple(map(text, needed))))
    exceptions = [_attained(alike, statement.assuming(*provided), constant, side, best, budget) for alike in edges]
    if None not in exceptions:
        unless = tuple(dict.fromkeys(f"{text(e)} == 0" for listed in exceptions for e in listed or []))
        yield replace(found, sharp=True, unless=unless)


def _within_limits(
    statement: Statement, constant: str, side: int, for_all: Sequence[str], budget: Budget
) -> Iterator[Best]:
    """As `_closed_form`, where a hypothesis may stop the constant before `show` does.

    The value is then not sharp. How far `show` really goes is found without that hypothesis.
    """
    limits = _own_limits(statement, constant, side, for_all, budget)
    free, reach = _without(statement, limits), Best(statement.name, constant, side)
    if not limits:
        yield from _closed_form(statement, constant, side, for_all, budget)
        return
    for reach in _closed_form(free, constant, side, for_all, budget):  # noqa: B007 - the last is the best
        pass
    values, binding = list(limits.values()), list(limits)
    if reach.best and not reach.provided:
        edge, parameters = read_formula(statement, reach.best), Parameters(statement, [constant, *for_all])
        rooms = dict(zip(limits, parameters.at([side * to_sympy(edge - v) for v in limits.values()]), strict=True))
        binding = [clause for clause, room in rooms.items() if (room > 1e-9).any()]
        if not binding:
            yield replace(reach, provided=tuple(map(text, _presumed(statement, constant, edge, for_all, budget))))
            return
        values = [limits[clause] for clause in binding]
        if not any((room > -1e-9).all() for room in rooms.values()):
            values.insert(0, edge)
    best = _tightest(values, side)
    if decide(free.assuming(eq(name(constant), best)), budget) != "proved":
        yield from _closed_form(statement, constant, side, for_all, budget)
        return
    provided = tuple(map(text, _presumed(free, constant, best, for_all, budget)))
    found = Best(statement.name, constant, side, text(best), "proved", provided=provided)
    yield (found := replace(found, limited_by=tuple(map(text, binding)), reach=reach if reach.best else None))
    if not reach.best and decide(free, budget) == "proved":
        yield replace(found, reason="Without that hypothesis, `show` holds at every value.")


def _simplest(low: Fraction, high: Fraction) -> Fraction:
    """A simple number in the middle half."""
    options = (((low + high) / 2).limit_denominator(2**n) for n in range(200))
    return next(x for x in options if abs(2 * x - low - high) <= abs(high - low) / 2)


def _bracket(statement: Statement, constant: str, side: int, budget: Budget) -> Iterator[tuple[Fraction, Fraction]]:
    """Ever closer values at which the claim is proved and refuted."""
    found: dict[str, list[Fraction]] = {"proved": [], "refuted": []}

    def test(x: Fraction) -> bool:
        verdict = decide(_specialised(statement, {constant: term(x)}), budget)
        found.get(verdict, []).append(x * side)
        return verdict in found

    for x in [
        Fraction(1),
        Fraction(0),
        *(sign * Fraction(4) ** (n * way) for n in range(1, 9) for sign in (1, -1) for way in (1, -1)),
    ]:
        if not (found["proved"] and any(y > max(found["proved"]) for y in found["refuted"])):
            test(x)
    while found["proved"] and (above := [y for y in found["refuted"] if y > max(found["proved"])]):
        low, high = max(found["proved"]), min(above)
        yield low * side, high * side
        near = (high - low) * 10**DIGITS <= max(abs(low), abs(high), Fraction(1, 100))
        if near or not any(
            test(side * _simplest(*ends)) for ends in ((low, high), (low, (low + high) / 2), ((low + high) / 2, high))
        ):
            return


def _from_a_bracket(statement: Statement, constant: str, side: int, budget: Budget) -> Expr | None:
    """A simple number on which a bracket closes, times a power of the one other scalar, if there is one."""
    others = [label for label in statement.names("scalars", "integers") if label != constant]
    if len(others) > 1 or statement.names("integers"):
        return None

    def verdict(at: int, value: Fraction) -> str:
        return decide(_specialised(statement, {**dict.fromkeys(others, term(at)), constant: term(value)}), budget)

    brackets = list(_bracket(_specialised(statement, dict.fromkeys(others, term(1))), constant, side, budget))
    holds, fails = brackets[-1] if brackets else (Fraction(0), Fraction(1))
    if not holds or holds.denominator > 100 or abs(fails / holds - 1) > Fraction(1, 1000):
        return None
    for power in (0, 1, -1, 2, -2)[: 5 if others else 1]:
        best = tidy(sympy.Rational(holds) * sympy.Mul(*map(symbol, others)) ** power)
        beyond = (2 * fails - holds) * Fraction(2) ** power
        if verdict(2, beyond) == "refuted" and decide(statement.assuming(eq(name(constant), best)), budget) == "proved":
            return best
    return None


def optimise(
    statement: Statement, constant: str, side: int, values: Mapping[str, Expr], for_all: Sequence[str], budget: Budget
) -> Best:
    """`side` is 1 for the greatest value, and -1 for the least. The answer does not depend on `for_all`."""
    statement, best = _specialised(statement, values), Best(statement.name, constant, side)
    with suppress(OutOfTime):
        automatic = variables_of(statement, constant)
        for variables in dict.fromkeys([tuple(for_all or automatic), tuple(for_all)]) if is_one_step(statement) else []:
            with suppress(InputError, Rejected, sympy.PolynomialError):
                for best in _within_limits(replace(statement, steps=()), constant, side, variables, budget):  # noqa: B007
                    pass
            if best.best:
                return best
            if set(statement.names("scalars")) <= {constant, *variables}:
                break
        if not for_all and (found := _from_a_bracket(statement, constant, side, budget)):
            return Best(statement.name, constant, side, text(found), "proved")
        for holds, fails in _bracket(statement, constant, side, budget):
            others = tuple(label for label in statement.names("scalars", "integers") if label != constant)
            best = replace(best, bracket=(str(holds), str(fails)), for_all=others)
    return best
