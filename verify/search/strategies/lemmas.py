"""Prove a goal through a guessed lemma about every index."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ...kernel.proofs import Proof
from ...language.tree import Expr, bound, for_all, fresh, ge, substitute, term
from ..equations import settle
from ..guesses import invariants, lemmas_for
from ..prover import WORK, Attempt, Effort, Goal, Prover
from ..scene import Scene
from ..terms import references
from .directly import View


def reads_horizon(formula: Expr) -> bool:
    """Whether a formula reads a sequence at an index that it does not bind."""
    return any(label and time.terms for label, time in references(formula))


def _through(prover: Prover, goal: Goal, lemma: Expr, effort: Effort = Effort.THOROUGH) -> Proof | None:
    """Prove a `ForAll`, and from it the goal."""
    prover.budget.spend(20)
    if prover.workshop.breaks(goal.context, lemma):
        return None
    with prover.limited(3 if prover.work == WORK else 5):
        scene = settle(Scene(goal.context, goal.formula, prover.workshop))
        if proof := prover.prove(Goal(scene.context, lemma, effort, citations=goal.citations)):
            scene.have(lemma, proof)
            rest = prover.prove(
                Goal(scene.context, goal.formula, Effort.QUICK if goal.formula.op == "ForAll" else Effort.THOROUGH)
            )
            return rest and scene.close(rest)
    return None


def through_a_lemma(prover: Prover, goal: Goal) -> Iterator[Attempt]:
    tried = []
    for lemma in lemmas_for(View().scene(prover, replace(goal, hints=()))):
        if lemma not in tried:
            tried.append(lemma)
            yield partial(_through, prover, goal, lemma)
    yield from (partial(_through, prover, goal, lemma, Effort.FULL) for lemma in tried if reads_horizon(lemma))


def on_the_horizon(prover: Prover, goal: Goal) -> Iterator[Attempt]:
    """Induction on a whole number of the goal, which may have to be strengthened."""
    formula, scene = goal.formula, settle(prover.scene(goal))
    label = fresh("n", goal.context.indices | {e.label for e in formula.walk()})
    for horizon in (e for e in formula.walk() if e.op == "name" and scene.statement.kind(e) == "integers"):
        low = next((k for k in (4, 3, 2, 1, 0, -1) if scene.shows(ge(horizon, k))), None)
        if low is None:
            continue
        options = [formula]
        if formula.op not in ("ForAll", "=="):
            options += invariants(View().scene(prover, replace(goal, hints=())), horizon)
        for invariant in dict.fromkeys(options):
            lemma = for_all(substitute(invariant, {horizon: bound(label)}), label, term(low), horizon)
            yield partial(_through, prover, goal, lemma)
