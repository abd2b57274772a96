"""Prove a relation between expectations from the same relation given the past."""

from collections.abc import Iterator
from functools import partial

from ...kernel import proofs
from ...kernel.proofs import Proof, mean
from ...language.tree import Expr, gap, substitute
from ..prover import Attempt, Goal, Prover
from ..terms import index_of


def given_the_past(prover: Prover, goal: Goal) -> Iterator[Attempt]:
    """Prove it given all but the latest draw, or else at each outcome, and take its expectation."""
    context, formula, clock = goal.context, goal.formula, goal.context.normal.clock
    means = [e for e in formula.walk() if e.op == "E" and len(e.args) == 1]
    if not means or clock.random(formula) or context.outer is not None or goal.has_sum:
        return

    def attempt(inner: Expr) -> Proof | None:
        proof = prover.prove(goal.part(context, inner))
        return proof and mean(proofs.shown(inner, proof), None)

    drawn = {time for e in means for time in clock.times(e.args[0]) if time.terms}
    latest = [index_of(time) for time in drawn if not any(time.before(other) for other in drawn)]
    for time in (*sorted(latest, key=lambda e: e.key)[:1], None):
        inner = substitute(formula, {e: Expr("E", e.args[0], time) if time else e.args[0] for e in means})
        if context.normal.mean(context.value(gap(inner)), None) == context.value(gap(formula)):
            yield partial(attempt, inner)
