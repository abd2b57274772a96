"""Split a conjunction into its clauses, and a range into its indices."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ...kernel import proofs
from ...kernel.proofs import Proof
from ...kernel.rules import inductive
from ...language.tree import Expr, body_at, bound, clauses, eq, fresh, ge, gt, substitute
from ..prover import Attempt, Effort, Goal, Prover
from ..scene import Scene


def clause_by_clause(prover: Prover, goal: Goal) -> Iterator[Attempt]:
    """Each clause may use those before it."""

    def attempt() -> Proof | None:
        scene, found = prover.scene(goal), []
        for clause in clauses(goal.formula):
            if (proof := prover.prove(goal.part(scene.context, clause))) is None:
                return None
            if clause.op != "ForAll":
                scene.have(clause, proof)
                proof = proofs.fact(clause)
            found.append(proof)
        return scene.close(proofs.each(*found))

    yield attempt


def _at_an_index(goal: Goal, effort: Effort) -> tuple[Expr, Goal]:
    """A fresh index of the range, and the goal there, with all earlier ones known."""
    label = fresh(goal.formula.label.strip("@#") or "t", goal.context.indices)
    return bound(label), goal.part(*inductive(goal.context, goal.formula, label), effort)


def at_any_index(effort: Effort, prover: Prover, goal: Goal) -> Iterator[Attempt]:
    def attempt() -> Proof | None:
        n, step = _at_an_index(goal, effort)
        proof = prover.prove(step)
        return proof and proofs.induction(n.label, proof)

    yield attempt


def from_the_start(effort: Effort, prover: Prover, goal: Goal) -> Iterator[Attempt]:
    """Prove the first index apart, and each other from the one before."""
    n, step = _at_an_index(goal, effort)
    yield partial(_with_end_apart, prover, step, n, goal.formula.args[1], 1, body_at(goal.formula, n - 1))


def from_the_end(effort: Effort, prover: Prover, goal: Goal) -> Iterator[Attempt]:
    """Prove the last index apart, and each other from the same for a range that is one shorter."""
    (n, step), high = _at_an_index(goal, effort), goal.formula.args[2]
    yield partial(_with_end_apart, prover, step, n, high, -1, substitute(step.formula, {high: high - 1}))


def _with_end_apart(prover: Prover, step: Goal, n: Expr, end: Expr, side: int, neighbour: Expr) -> Proof | None:
    """`side*(n - end)` is known not to be negative. Where it is positive, `neighbour` is worth looking at."""
    distance = (n - end) * side
    scene = Scene(step.context.assuming(ge(-distance)), eq(n, end), prover.workshop)
    if not (ends := scene.showing([ge(n, end), ge(end, n)])):
        return None
    scene.rewrite(eq(n, end), proofs.antisymmetry(*ends))
    if not (first := prover.prove(step.part(scene.context, step.formula))):
        return None
    hints = *step.hints, *(clause for clause in clauses(neighbour) if clause.op != "ForAll")
    rest = prover.prove(replace(step, context=step.context.assuming(gt(distance)), hints=hints))
    return rest and proofs.induction(n.label, proofs.cases(distance, rest, scene.close(first)))
