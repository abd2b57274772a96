"""A judged certificate, in words."""

from collections.abc import Mapping
from typing import Any

from flint import arb

from ..kernel.context import Context
from ..kernel.definedness import FALSE, implied
from ..kernel.verdicts import Certificate, Judgement
from ..language.printing import text
from ..language.statement import Statement
from ..language.tree import Expr, clauses
from ..storage.certificates import encode, plain
from ..theories import LAWS
from .instances import failure_text, instance_text
from .proofs import Writer
from .results import Result, Step


def described(
    statement: Statement, certificate: Certificate, judgement: Judgement, advice: Mapping[str, str], prose: bool = True
) -> Result:
    def reason(key: str, verdict: str) -> str:
        if key in judgement.failures:
            return f"{instance_text(statement, certificate.witnesses[key])}\n{failure_text(judgement.failures[key])}"
        if verdict == "vacuous" and key == "show":
            return f"These cannot all hold: {', '.join(_used(statement, certificate))}."
        return advice.get(key, "The certificate does not settle it.") if verdict == "unknown" else ""

    steps = [
        Step(text(s.formula), v, reason(str(i), v))
        for i, (s, v) in enumerate(zip(statement.steps, judgement.steps, strict=True), 1)
    ]
    lacks_example = judgement.verdict == "proved" and "example" not in certificate.witnesses
    warning = "no example was found that meets the hypotheses with no range empty."
    proved = judgement.verdict in ("proved", "vacuous")
    return Result(
        statement.name,
        judgement.verdict,
        reason=reason("show", judgement.verdict),
        proof=proof_text(statement, certificate, judgement) if proved and prose else "",
        sides=tuple(map(_approximately, found.sides))
        if (found := judgement.failures.get("show")) and found.sides
        else None,
        steps=tuple(steps),
        warnings=(warning,) if lacks_example else (),
        conditions=_conditions(statement) if prose else (),
        witness=plain(certificate.witnesses).get("example" if proved else "show"),
        certificate=encode(certificate),
    )


def _approximately(value: Any) -> float:
    return float(arb(value).mid())


def _conditions(statement: Statement) -> tuple[str, ...]:
    """What the hypotheses imply by being defined, unless they say that the names in it are positive."""
    context = Context.of(statement, {})
    bounds = [c for h in statement.hypotheses for c in clauses(h) if c.op in ("<", ">", "<=", ">=")]
    positive = {c.args[c.op == "<"] for c in bounds if c.op in ("<", ">")}
    positive |= {c.args[c.op == "<="] for c in bounds if c.args[c.op == ">="] in positive}

    def words(c: Expr) -> str:
        left = c.args[0]
        return (
            f"{text(left.args[0])} is not 0"
            if c.op == ">" and left.op == "mul" and left.args[0] is left.args[1]
            else text(c)
        )

    def is_evident(c: Expr) -> bool:
        return all(
            e in positive if e.op == "name" else e.op not in ("sub", "neg", "at", "call", "grad") for e in c.walk()
        )

    found = [c for h in statement.hypotheses for c in implied(h, context.normal) if c.op != "ForAll"]
    return tuple(dict.fromkeys(words(c) for c in found if not is_evident(c) and any(e.op == "name" for e in c.walk())))


def _used(statement: Statement, certificate: Certificate) -> list[str]:
    parts = [part for _, proof in certificate.lines for part in proof.walk()]
    facts = {part.terms[0] for part in parts if part.rule in ("fact", "sum")}
    owners = {part.terms[0].label for part in parts if part.rule == "law" and LAWS[part.name].has}
    normal = Context.of(statement, {}).normal
    hypotheses = zip(statement.assume, statement.hypotheses, strict=True)
    used = [text(written) for written, h in hypotheses if facts & {*clauses(h), *implied(h, normal)}]
    used += [
        f"{label} is {' and '.join(map(text, d.properties))}"
        for label, d in statement.declared.items()
        if label in owners
    ]
    return used or list(map(text, statement.assume))


def proof_text(statement: Statement, certificate: Certificate, judgement: Judgement, typeset: bool = False) -> str:
    context, writer, lines = Context.of(statement, statement.cited), Writer(statement, typeset), []
    titles = {
        statement.expand(step.formula): f"Step {i}: {writer.show(step.formula)}"
        for i, step in enumerate(statement.steps, 1)
    }
    titles |= {statement.goal: f"Proof of {writer.show(statement.show)}", FALSE: "Proof of a contradiction"}
    for formula, proof in certificate.lines:
        if formula in titles:
            lines += [titles[formula], *writer.proof(context, proof, formula, "  ")]
        context = context.having(formula)
    if judgement.averaged:
        means = sorted(
            {writer.show(Expr("E", writer.averaged(e))) for e in judgement.averaged}, key=lambda s: (len(s), s)
        )
        lines.append(f"For a law with infinitely many values, these must be finite: {', '.join(means)}.")
    if "example" in certificate.witnesses:
        lines.append(
            writer.words(
                "The hypotheses are met by "
                + instance_text(statement, certificate.witnesses["example"]).replace("\n", "; ")
            )
        )
    return "\n".join(lines)
