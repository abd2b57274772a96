"""A certificate in, verdicts out."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal

from flint import ctx

from ..language.errors import Rejected, require
from ..language.printing import text
from ..language.statement import Statement
from ..language.tree import Expr, clauses
from ..models.reals import PRECISION
from ..theories import PROPERTIES
from .admissibility import unmet
from .algebra import monomial, tree
from .context import Context
from .definedness import FALSE, required
from .evaluation import Evaluation, Failure
from .leaps import Leaps
from .normal import Normal
from .proofs import Proof
from .rules import check
from .witness import Witness

Verdict = Literal["proved", "refuted", "undefined", "vacuous", "unknown"]
LONG = 2000  # an instance with a larger whole number is bounded in leaps


@dataclass(frozen=True)
class Certificate:
    """`statement` is what it proves, as `wording` writes it. Each of the `lines` may use those before it.

    `witnesses` has instances: "example", and counterexamples to "show" and to steps "1", "2", ...
    """

    statement: Mapping[str, Any]
    lines: tuple[tuple[Expr, Proof], ...] = ()
    horizons: Mapping[str, Expr] = field(default_factory=dict)
    witnesses: Mapping[str, Any] = field(default_factory=dict)
    lemmas: Mapping[str, Certificate] = field(default_factory=dict)


@dataclass(frozen=True)
class Judgement:
    """`averaged` has the terms whose expectations the proofs take."""

    verdict: Verdict
    steps: tuple[Verdict, ...]
    failures: Mapping[str, Failure]
    has_example: bool
    averaged: frozenset[Expr]


@lru_cache(maxsize=256)
def wording(statement: Statement) -> dict[str, Any]:
    """All that a claim says, under the keys of a claim file. Its name, layout and citations are left out."""
    fields: dict[str, Any] = {}
    for label, declared in sorted(statement.declared.items()):
        if PROPERTIES[declared.kind]:
            fields.setdefault(declared.kind, {})[declared.key(label)] = list(map(text, declared.properties))
        else:
            fields.setdefault(declared.kind, []).append(declared.key(label))
    fields["let"] = {text(left): text(right) for d in statement.definitions.values() for left, right in d.lines}
    fields["assume"] = list(map(text, statement.assume))
    fields["steps"] = [text(step.formula) for step in statement.steps]
    fields["show"] = list(map(text, statement.show.args if statement.show.op == "and" else [statement.show]))
    return {key: value for key, value in fields.items() if value}


def failure(statement: Statement, data: Any, formula: Expr | None, only_in_leaps: bool = False) -> Failure | None:
    """Check that an instance meets the hypotheses, and say where it breaks the formula; None if it surely holds.

    A long run is first bounded in leaps, which is quick but coarse, and only then taken step by step.
    """
    witness = Witness.read(data, statement)
    horizons = [witness.values[label, None][0][0] for label in statement.names("integers")]
    with ctx.workprec(PRECISION):
        if any(abs(horizon) > LONG for horizon in horizons):
            with suppress(Rejected):
                return _failure(Leaps(statement, witness), formula)
            require(not only_in_leaps, "no bound on a long run settles it")
        return _failure(Evaluation(statement, witness), formula)


def _failure(evaluation: Evaluation, formula: Expr | None) -> Failure | None:
    if missed := unmet(evaluation):
        raise Rejected(f"the instance does not meet {text(missed)}")
    return evaluation.failure(formula) if formula else None


def judge(statement: Statement, certificate: Certificate) -> Judgement:
    """Raise `Rejected` if any part of the certificate does not check."""
    try:
        return _judge(statement, certificate)
    except (RecursionError, ValueError, LookupError, TypeError, AttributeError, ArithmeticError) as error:
        raise Rejected(f"the certificate is malformed ({type(error).__name__})") from error


def _judge(statement: Statement, certificate: Certificate) -> Judgement:
    own = wording(statement)
    changed = [key for key in {**own, **certificate.statement} if own.get(key) != certificate.statement.get(key)]
    require(not changed, f"it is for another claim, which differs in {', '.join(changed)}")
    cited = statement.cited
    for title, proof in certificate.lemmas.items():
        require(
            title in cited and _judge(cited[title], proof).verdict in ("proved", "vacuous"), f"'{title}' is not proved"
        )
    context = Context.of(statement, {title: cited[title] for title in certificate.lemmas})
    for formula, proof_of_line in certificate.lines:
        check(context, proof_of_line, formula)
        context = context.having(formula)
    plain = Normal(statement)
    for horizon in certificate.horizons.values():
        require(not horizon.free and plain.is_whole(plain(horizon)), "a bad horizon")

    formulas = {"show": statement.show, **{str(i): step.formula for i, step in enumerate(statement.steps, 1)}}
    failures: dict[str, Failure] = {}
    for key, data in certificate.witnesses.items():
        found = failure(statement, data, None if key == "example" else formulas[key])
        require(found or key == "example", "a counterexample does not break its formula")
        if found:
            failures[key] = found
    vacuous = FALSE in context.facts
    require(not (vacuous and certificate.witnesses), "the kernel contradicts itself")

    def verdict(key: str) -> Verdict:
        formula = statement.expand(formulas[key])
        proved = {*clauses(formula), *required(formula, plain, certificate.horizons)} <= set(context.facts)
        require(not (proved and key in failures), "the kernel contradicts itself")
        if key in failures:
            return "refuted" if failures[key].sides else "undefined"
        return "vacuous" if vacuous else "proved" if proved else "unknown"

    averaged = frozenset(tree(monomial(m)) for m in context.normal.averaged)
    show, *steps = map(verdict, formulas)
    return Judgement(show, tuple(steps), failures, bool(certificate.witnesses), averaged)
