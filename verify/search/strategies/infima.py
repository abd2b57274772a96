"""Bound an infimum: from below by a bound at every point, and from above by the value after a gradient step."""

from collections.abc import Iterator
from functools import partial

from ...kernel import proofs
from ...kernel.algebra import tree
from ...kernel.proofs import Proof
from ...language.tree import ZERO, Expr, bound, fresh, gap, ge, gt, name, point
from ..direct import Direct
from ..facts import coefficients
from ..properties import points_of
from ..prover import Attempt, Goal, Prover
from ..unfolding import Reach
from .directly import View

_VIEW = View(Reach.OWN)


def with_an_infimum(prover: Prover, goal: Goal) -> Iterator[Attempt]:
    statement = goal.statement
    for label in sorted(statement.bounded_below):
        if not statement.declared[label].indexed and statement.has_infimum(name(label)):
            yield partial(_at_every_point, prover, goal, name(label))
            yield partial(_after_a_step, prover, goal, name(label))


def _at_every_point(prover: Prover, goal: Goal, f: Expr) -> Proof | None:
    """For a relation that is linear in inf(F): prove it with F(y) in that place, for any y."""
    value, infimum = goal.context.value(gap(goal.formula)), Expr("inf", f)
    if goal.formula.op not in (">=", "<=") or infimum.key in value.denominator.keys:
        return None
    by = coefficients(value, infimum)
    if set(by) != {0, 1}:
        return None
    a, b, y = tree(by[1]), tree(by[0]), bound(fresh(point("y").label, goal.context.indices))
    scene = _VIEW.scene(prover, goal.part(goal.context.binding(y.label), ge(a * Expr("call", f, y) + b)))
    proof = Direct(scene, points_of(scene, wide=False)).prove()
    return proof and proofs.infimum(f, a, b, y.label, scene.close(proof))


def _after_a_step(prover: Prover, goal: Goal, f: Expr) -> Proof | None:
    scene = _VIEW.scene(prover, goal)
    points = points_of(scene, wide=False)

    def add(lemma: Expr) -> None:
        proof = _at_every_point(prover, goal.part(scene.context, lemma), f)
        scene.add(proof and proofs.shown(lemma, proof))

    for x in points.get(f, [])[:3]:
        gradient, excess = Expr("grad", f, x), Expr("call", f, x) - Expr("inf", f)
        if not scene.context.value(gradient):
            add(ge(-excess))
        for limit in scene.statement.given(f, "smooth")[:1]:
            if scene.context.value(gradient) and (positive := scene.shows(gt(limit))):
                scene.have(gt(limit), positive)
                points[f].append(x - gradient / limit)
        for mu in [mu for mu in scene.statement.given(f, "strongly_convex") if mu.op != "neg" and mu is not ZERO][:1]:
            add(ge(Expr("norm", gradient) ** 2, mu * 2 * excess))
    proof = Direct(scene, points).prove()
    return proof and scene.close(proof)
