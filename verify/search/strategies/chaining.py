"""Chain a fact about one step through a few unrolled steps."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial, reduce
from itertools import islice, product

from ...kernel import proofs
from ...kernel.algebra import Frac, factors, tree
from ...kernel.proofs import Proof, plus
from ...kernel.rules import defining_equation
from ...language.tree import Expr, at, bound, fresh, ge, point, substitute
from ..equations import settle
from ..facts import by_terms
from ..prover import Attempt, Goal, Prover
from ..scene import Scene
from ..terms import is_moment
from ..unfolding import SHORT, Reach, unfold


def step_by_step(prover: Prover, goal: Goal) -> Iterator[Attempt]:
    """For V(z) <= c*d*V(x) + rest, where z is a step from y: prove V(z) <= c*V(y), and then the same for V(y)."""
    scene = settle(prover.scene(goal))
    small, large = goal.formula.args if goal.formula.op[0] == "<" else reversed(goal.formula.args)
    small = _written_out(scene, small)
    if not (steps := _last_steps(small)) or not _last_steps(earlier := substitute(small, steps)):
        return
    first = earlier
    while before := _last_steps(first):
        first = substitute(first, before)
    for c in _rates(scene, first, large):
        lemma, rest = ge(tree(c) * earlier, small), Expr(goal.formula.op.replace("<", ">"), large, tree(c) * earlier)
        if not scene.looks_false(lemma) and not scene.looks_false(rest):
            yield partial(_through, prover, goal, scene, lemma, list(steps.values()), rest)


def _written_out(scene: Scene, e: Expr) -> Expr:
    """With each of the first few members of a recursion replaced by its definition."""
    if e.op == "at" and e.label in scene.statement.recursions:
        recursion, index = scene.statement.recursions[e.label], scene.context.value(e.args[0]).constant
        if index is not None and recursion.first <= index <= recursion.last + SHORT:
            return _written_out(scene, defining_equation(scene.context, at(e.label, int(index)))[1].args[1])
    return e.map(partial(_written_out, scene))


def _last_steps(e: Expr) -> dict[Expr, Expr]:
    """The outermost terms of the form y + ... or y - ... whose second part takes a function at y, each with its y."""
    if e.op in ("add", "sub"):
        y, change = e.args
        if any(part.op in ("grad", "call") and part.args[1] is y for part in change.walk()):
            return {e: y}
    return {step: y for arg in e.args for step, y in _last_steps(arg).items()}


def _rates(scene: Scene, first: Expr, large: Expr) -> Iterator[Frac]:
    """Products of some factors of the ratio of the bound to the first value, those of fewer factors first."""
    by_moment = [by_terms(scene.context.value(e), lambda a: is_moment(a, scene.context.normal)) for e in (first, large)]
    for m in [m for m in by_moment[0] if m and m in by_moment[1]][:1]:
        content, parts = factors(by_moment[1][m] / by_moment[0][m])
        roots = [Fraction(float(abs(content)) ** (1 / n)).limit_denominator(1000) for n in (2, 3)]
        choices = product(*(range(0, n + (1 if n > 0 else -1), 1 if n > 0 else -1) for _, n in parts))
        for powers in sorted(islice(choices, 200), key=lambda powers: sum(map(abs, powers))):
            c = reduce(Frac.__mul__, (part**n for (part, _), n in zip(parts, powers, strict=True)), Frac.of(1))
            for multiple in dict.fromkeys([Fraction(1), *roots]):
                yield from (side for side in (c * multiple, -c * multiple) if not scene.looks_false(ge(tree(side))))


def _through(prover: Prover, goal: Goal, scene: Scene, lemma: Expr, points: list[Expr], rest: Expr) -> Proof | None:
    """The step is proved from any points, so that the steps before it do not get in the way."""
    context = inner = scene.context
    general, stages = lemma, []
    for y in points:
        anywhere = bound(fresh(point("y").label, inner.indices))
        general, inner = substitute(general, {y: anywhere}), inner.binding(anywhere.label)
        stages.append((general, anywhere.label, y))
    with prover.limited(4):
        if not (proof := prover.prove(goal.reduced("chain", inner, general))):
            return None
        for stage in reversed(stages):
            proof = proofs.specialise(*stage, proof)
        if not (then := prover.prove(goal.reduced("chain", context, rest))):
            return None
        unfolded = settle(Scene(context, goal.formula, prover.workshop))
        unfold(unfolded, Reach.ANY)
        both_parts = plus(proof, proofs.shown(rest, then))
        relation = Expr(rest.op, rest.args[0], lemma.args[1])
        return scene.close(proofs.have(relation, both_parts, unfolded.close(proofs.fact(relation))))
    return None
