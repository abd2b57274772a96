"""A certificate in, verdicts out."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, Literal

from flint import ctx

from ..language.errors import Rejected, require
from ..language.printing import text
from ..language.statement import Statement
from ..language.tree import Expr, clauses
from ..models.reals import PRECISION
from .context import Context
from .definedness import FALSE, required
from .evaluation import Evaluation, Failure
from .leaps import Leaps
from .normal import Normal
from .rules import check
from .witness import Witness

Verdict = Literal["proved", "refuted", "undefined", "vacuous", "unknown"]
LONG = 2000  # an instance with a larger whole number is bounded in leaps


@dataclass(frozen=True)
class Certificate:
    """`lines` are formulas with proofs; each may use those before it.

    `witnesses` has instances: "example", and counterexamples to "show" and to steps "1", "2", ...
    """

    claim: str
    lines: tuple[tuple[Expr, Expr], ...] = ()
    horizons: Mapping[str, Expr] = field(default_factory=dict)
    witnesses: Mapping[str, Any] = field(default_factory=dict)
    lemmas: Mapping[str, Certificate] = field(default_factory=dict)


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    steps: tuple[Verdict, ...]
    failures: Mapping[str, Failure]
    has_example: bool


def fingerprint(statement: Statement) -> str:
    """A digest of all that a claim says. Its name and layout are left out."""
    declared = [
        (label, d.kind, d.indexed, [p.key for p in d.properties]) for label, d in sorted(statement.declared.items())
    ]
    defined = [(label, [(a.key, b.key) for a, b in d.lines]) for label, d in sorted(statement.definitions.items())]
    formulas = [
        [e.key for e in part] for part in (statement.assume, [statement.show], [s.formula for s in statement.steps])
    ]
    return sha256(repr((declared, defined, formulas)).encode()).hexdigest()


def failure(statement: Statement, data: Any, formula: Expr | None) -> Failure | None:
    """Check that an instance meets the hypotheses, and say where it breaks the formula; None if it surely holds.

    A long run is first bounded in leaps, which is quick but coarse, and only then taken step by step.
    """
    witness = Witness.read(data, statement)
    horizons = [witness.values[label, None][0][0] for label in statement.names("integers")]
    with ctx.workprec(PRECISION):
        if any(abs(horizon) > LONG for horizon in horizons):
            with suppress(Rejected):
                return _failure(Leaps(statement, witness), formula)
        return _failure(Evaluation(statement, witness), formula)


def _failure(evaluation: Evaluation, formula: Expr | None) -> Failure | None:
    if unmet := evaluation.unmet():
        raise Rejected(f"the instance does not meet {text(unmet)}")
    return evaluation.failure(formula) if formula else None


def judge(statement: Statement, certificate: Certificate) -> Judgement:
    """Raise `Rejected` if any part of the certificate does not check."""
    try:
        return _judge(statement, certificate)
    except (RecursionError, ValueError, LookupError, TypeError, AttributeError, ArithmeticError) as error:
        raise Rejected(f"the certificate is malformed ({type(error).__name__})") from error


def _judge(statement: Statement, certificate: Certificate) -> Judgement:
    require(certificate.claim == fingerprint(statement), "the certificate is for another claim")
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
        failures |= {key: found} if found else {}
    vacuous = FALSE in context.facts
    require(not (vacuous and certificate.witnesses), "the kernel contradicts itself")

    def verdict(key: str) -> Verdict:
        formula = statement.expand(formulas[key])
        proved = {*clauses(formula), *required(formula, plain, certificate.horizons)} <= set(context.facts)
        require(not (proved and key in failures), "the kernel contradicts itself")
        if key in failures:
            return "refuted" if failures[key].sides else "undefined"
        return "vacuous" if vacuous else "proved" if proved else "unknown"

    show, *steps = map(verdict, formulas)
    return Judgement(show, tuple(steps), failures, bool(certificate.witnesses))
