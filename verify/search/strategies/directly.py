"""Build a scene, and look for the goal among the combinations of its facts."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from ...kernel import proofs
from ...kernel.algebra import Frac, tree
from ...kernel.proofs import Proof
from ...kernel.rules import inductive
from ...language.tree import Expr, eq, fresh, gap, ge, gt
from ..analysis import analyse
from ..direct import Direct
from ..equations import settle
from ..facts import size
from ..gathering import gather
from ..properties import points_of, straighten
from ..prover import WORK, Attempt, Effort, Goal, Prover
from ..scene import Scene
from ..sums import add_sums
from ..terms import deep_atoms
from ..unfolding import Reach, unfold


@dataclass(frozen=True)
class View:
    """How a scene is built. As a strategy, it is one attempt in that scene.

    A `wide` view takes facts from a step further away, and looks at functions wherever those facts do.
    `sums` adds the sums of what is known for each index, and `series` the Taylor bounds of exp and log.
    """

    reach: Reach = Reach.NONE
    wide: bool = False
    sums: bool = False
    series: bool = False

    def __call__(self, prover: Prover, goal: Goal) -> Iterator[Attempt]:
        yield partial(self.attempt, prover, goal)

    def scene(self, prover: Prover, goal: Goal) -> Scene:
        scene, aside = settle(prover.scene(goal)), partial(_side_condition, prover)
        unfold(scene, self.reach)
        if self.sums:
            gather(scene, self.wide, partial_sums=True)
            analyse(scene, aside)
            add_sums(scene)
        gather(scene, self.wide)
        straighten(scene)
        analyse(scene, aside, self.series, self.wide)
        return scene

    def attempt(self, prover: Prover, goal: Goal) -> Proof | None:
        with prover.budget.at_most(WORK if goal.effort else WORK / 5):
            scene = self.scene(prover, goal)
            points = points_of(scene, self.wide) if goal.effort else {}
            # Two points of a recursion have nothing to do with each other until it is unfolded.
            pairs = bool(points) and not self.series and bool(self.reach or self.sums or not goal.is_recursive)
            facts = frozenset(fact.value for fact in scene.facts)
            key = pairs, scene.target, facts, tuple((f, *where) for f, where in points.items())
            if key not in goal.tried:
                goal.tried.add(key)
                with prover.budget.at_most(prover.work):
                    search = Direct(scene, points, pairs)
                    proof = search.prove() or _in_cases(prover, goal, scene, search.doubts)
                    return proof and scene.close(proof)
        return None


def _side_condition(prover: Prover, scene: Scene, lemma: Expr) -> Proof | None:
    """A quick proof of a `ForAll`, which may not ask for further ones."""
    if prover.aside:
        return None
    prover.aside = True
    try:
        label = fresh("j", scene.context.indices)
        proof = prover.prove(Goal(*inductive(scene.context, lemma, label), Effort.QUICK))
        return proof and proofs.induction(label, proof)
    finally:
        prover.aside = False


def _in_cases(prover: Prover, goal: Goal, scene: Scene, doubts: list[Frac]) -> Proof | None:
    """Split on a denominator that may vanish, or on which argument of a maximum is the larger."""
    context = scene.context
    known = [context.value(gap(e)) for e in scene.trees]
    linked = [value for value in known if value.keys & scene.target.keys]
    maxima = [context.value(a.args[0] - a.args[1]) for a in deep_atoms(scene.target, *linked) if a.op == "max"]
    for value in (*sorted(doubts, key=size)[:1], *maxima):
        case = tree(-value if scene.shows(ge(tree(-value))) else value)
        if gt(case) in context.facts or ge(-case) in context.facts:
            continue
        edge = Scene(context.assuming(ge(-case)), scene.goal, prover.workshop)
        if lower := scene.shows(ge(case)):
            edge.have(eq(case), proofs.antisymmetry(lower, proofs.fact(ge(-case))))
        second = prover.prove(goal.part(edge.context, scene.goal, Effort.ONE_STEP))
        first = second and prover.prove(goal.part(context.assuming(gt(case)), scene.goal, Effort.ONE_STEP))
        return first and second and proofs.cases(case, first, edge.close(second))
    return None
