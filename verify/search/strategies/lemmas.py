"""Prove a goal through a guessed lemma about every index."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ...kernel import proofs
from ...kernel.proofs import Proof
from ...language.tree import BINDERS, Expr, bound, for_all, fresh, ge, gt, number, substitute, term
from ...theories import FUNCTIONS
from ..equations import settle
from ..guesses import invariants, lemmas_for
from ..prover import WORK, Attempt, Effort, Goal, Prover
from ..scene import Scene
from ..terms import closed_nodes, references
from .directly import View


def reads_horizon(formula: Expr) -> bool:
    """Whether a formula reads a sequence at an index that it does not bind."""
    return any(label and time.terms for label, time in references(formula))


def _through(prover: Prover, goal: Goal, lemma: Expr, effort: Effort) -> Proof | None:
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
    tried, is_algorithm = [], goal.is_recursive and goal.statement.names(*FUNCTIONS)
    for lemma in lemmas_for(View().scene(prover, replace(goal, hints=()))):
        if lemma not in tried:
            tried.append(lemma)
            yield partial(_through, prover, goal, lemma, Effort.ONE_STEP if is_algorithm else Effort.THOROUGH)
    yield from (partial(_through, prover, goal, lemma, Effort.FULL) for lemma in tried if reads_horizon(lemma))


def on_the_horizon(effort: Effort, prover: Prover, goal: Goal) -> Iterator[Attempt]:
    """Induction on a whole number of the goal, which may have to be strengthened. Each step gets this effort."""
    formula, scene = goal.formula, settle(prover.scene(goal))
    label = fresh("n", goal.context.indices | {e.label for e in formula.walk()})
    for horizon in (e for e in formula.walk() if e.op == "name" and scene.statement.kind(e) == "integers"):
        ranges = [e for e in closed_nodes([formula], goal.context.indices) if e.op in BINDERS]
        empty = [e.args[1] - 1 + horizon - e.args[2] for e in ranges if horizon in e.args[2].walk()]
        empty = [e for e in map(scene.context.normal.index, empty) if horizon not in e.walk()]
        starts = [*(e for e in empty if number(e) is None), *map(term, (4, 3, 2, 1, 0, -1))]
        low = next((start for start in starts if scene.shows(ge(horizon, start))), None)
        if low is None:
            yield from (partial(_or_empty, prover, goal, horizon - e) for e in empty[:1] if effort == Effort.ONE_STEP)
            continue
        options = [formula]
        if formula.op not in ("ForAll", "=="):
            options += invariants(View().scene(prover, replace(goal, hints=())), horizon)
        for invariant in dict.fromkeys(options):
            lemma = for_all(substitute(invariant, {horizon: bound(label)}), label, low, horizon)
            yield partial(_through, prover, goal, lemma, effort)


def _or_empty(prover: Prover, goal: Goal, length: Expr) -> Proof | None:
    """Where nothing says that a range has any index, that is a case of its own."""
    none = prover.prove(goal.part(goal.context.assuming(ge(-length)), goal.formula, Effort.THOROUGH))
    some = none and prover.prove(goal.part(goal.context.assuming(gt(length)), goal.formula))
    return none and some and proofs.cases(length, some, none)
