"""What to say beyond the verdict: true statements near a false one, and hypotheses that a true one can spare."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import sympy

from ..kernel.sharpness import is_one_step
from ..language.errors import InputError, Rejected
from ..language.names import Declared
from ..language.printing import text
from ..language.statement import Statement
from ..language.symbolic import tidy, to_sympy
from ..language.tree import ONE, ZERO, Expr, clauses, fresh, name, substitute, term
from ..language.units import terms_of
from ..search.budget import Budget
from ..search.certify import decide
from .best import envelope, variables_of
from .extremes import binding_edges


def _best(statement: Statement, label: str, side: int, budget: Budget) -> Expr | None:
    with suppress(InputError, Rejected, sympy.PolynomialError):
        if edges := binding_edges(statement, label, side, variables_of(statement, label), budget):
            return envelope(edges, side)
    return None


def _bounds(statement: Statement, budget: Budget) -> Iterator[str]:
    """Step sizes and the like come before the constants of the problem."""
    given = {e.label for d in statement.declared.values() for prop in d.properties for e in prop.walk()}
    for label in sorted(statement.names("scalars"), key=given.__contains__):
        for side, sign in ((1, "<="), (-1, ">=")):
            if (edge := _best(statement, label, side, budget)) and edge is not ZERO:
                bound = Expr(sign, name(label), edge)
                if decide(statement.assuming(bound), budget) == "proved":
                    yield f"It holds with {text(bound)}."
                    return
    for a in map(name, statement.names("scalars")):
        for bound in (Expr(">", a, ZERO), Expr("<=", a, ONE)):
            if decide(statement.assuming(bound), budget) == "proved":
                yield f"It holds with {text(bound)}."
                return


def _scaled(side: Expr, part: Expr, by: Expr) -> Expr:
    if side is part:
        return by
    return side.map(lambda arg: _scaled(arg, part, by)) if side.op in ("add", "sub", "neg") else side


def _constants(statement: Statement, budget: Budget) -> Iterator[str]:
    """The terms with a coefficient come first."""
    k, relation = name(fresh("K", {*statement.declared, *statement.definitions})), statement.show
    declared = {**statement.declared, k.label: Declared("scalars")}
    terms = [part for side in relation.args[::-1] for part in terms_of(side)] if relation.op[0] in "<>" else []
    for part in sorted((part for part in terms if part is not ZERO), key=lambda part: part.op not in ("mul", "div"))[
        :6
    ]:
        trial = replace(statement, declared=declared, show=relation.map(lambda side, p=part: _scaled(side, p, k * p)))  # type: ignore[misc]
        for factor in filter(None, (_best(trial, k.label, side, budget) for side in (1, -1))):
            if (
                factor is not ZERO
                and decide(replace(statement, show=substitute(trial.show, {k: factor})), budget) == "proved"
            ):
                yield f"It holds with {text(tidy(to_sympy(factor * part)))} in place of {text(part)}."
                return


def repairs(statement: Statement, budget: Budget) -> Iterator[str]:
    """An added bound on a parameter, and a corrected constant, each proved by the kernel."""
    if is_one_step(statement):
        statement = replace(statement, steps=())
        yield from _bounds(statement, budget)
        yield from _constants(statement, budget)
    elif not statement.steps:
        sides = statement.show.args[:: 1 if statement.show.op[0] == ">" else -1] if statement.show.op[0] in "<>" else ()
        for part, factor in ((part, n) for n in (2, 4) for side in sides[:1] for part in terms_of(side)):
            show = statement.show.map(lambda side, p=part, n=factor: _scaled(side, p, term(n) * p))  # type: ignore[misc]
            if decide(replace(statement, show=show), budget) == "proved":
                yield f"It holds with {text(tidy(to_sympy(part * factor)))} in place of {text(part)}."
                return


def unused(statement: Statement, budget: Budget) -> Iterator[str]:
    """Drop one hypothesis after another, for as long as the kernel still proves the claim."""
    parts = [clause for formula in statement.assume for clause in clauses(formula)]
    for clause in reversed(parts):
        trial = replace(
            statement, assume=tuple(part for part in clauses(Expr("and", *statement.assume)) if part is not clause)
        )
        if decide(trial, budget) == "proved":
            statement = trial
            yield text(clause)
    for label, prop in [
        (label, prop) for label, d in statement.declared.items() for prop in d.properties if prop.op != "mean"
    ]:
        declared = statement.declared[label]
        fewer = replace(declared, properties=tuple(other for other in declared.properties if other is not prop))
        if decide(trial := replace(statement, declared={**statement.declared, label: fewer}), budget) == "proved":
            statement = trial
            yield f"{text(prop)} of {label}"
