"""Build a scene, and look for the goal among the combinations of its facts."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from ...kernel import proofs
from ...kernel.algebra import Frac, tree
from ...kernel.context import Context
from ...kernel.proofs import Proof
from ...language.tree import Expr, eq, gap, ge, gt
from ..analysis import analyse
from ..direct import Direct
from ..equations import settle
from ..exponentials import take_apart
from ..facts import Known, size
from ..gathering import gather
from ..inside import look_inside
from ..linear import by_constant_weights
from ..moments import add_inequalities
from ..properties import points_of, straighten
from ..prover import WORK, Attempt, Effort, Goal, Prover
from ..radicals import add_extremes
from ..scene import Scene
from ..sums import add_sums
from ..terms import deep_atoms
from ..unfolding import Reach, unfold


@dataclass(frozen=True)
class View:
    """How a scene is built. As a strategy, it is one attempt in that scene.

    A `wide` view takes facts from a step further away, and looks at functions wherever those facts do.
    `sums` adds the sums of what is known for each index, and `series` the Taylor bounds of exp and log,
    which `apart` writes as sums and products.
    `moments` adds Cauchy-Schwarz and its like, and `inside` the facts from under sums, traces and expectations.
    """

    reach: Reach = Reach.NONE
    wide: bool = False
    sums: bool = False
    series: bool = False
    apart: bool = False
    moments: bool = False
    inside: bool = False

    def __call__(self, prover: Prover, goal: Goal) -> Iterator[Attempt]:
        yield partial(self.attempt, prover, goal)

    def scene(self, prover: Prover, goal: Goal) -> Scene:
        scene, aside = settle(prover.scene(goal)), partial(prover.side_condition, effort=Effort.QUICK)
        unfold(scene, self.reach)
        if self.moments and scene.context.outer is None:
            gather(scene, self.wide)
            add_inequalities(scene, prover.side_condition)
        if self.sums:
            gather(scene, self.wide, partial_sums=True)
            analyse(scene, aside)
            add_sums(scene)
        gather(scene, self.wide)
        straighten(scene)
        if self.apart:
            analyse(scene, aside)
            take_apart(scene)
        analyse(scene, aside, self.series, self.wide)
        if self.inside and scene.context.outer is None:

            def build(context: Context, formula: Expr, hints: tuple[Expr, ...]) -> Scene:
                return View(Reach.OWN, wide=True).scene(prover, Goal(context, formula, Effort.QUICK, hints))

            add_extremes(scene)
            look_inside(scene, build)
        return scene

    def attempt(self, prover: Prover, goal: Goal) -> Proof | None:
        if self in goal.tried:
            return None
        goal.tried.add(self)
        with prover.budget.at_most(WORK if goal.effort else WORK / 5):
            scene = self.scene(prover, goal)
            points = points_of(scene, self.wide) if goal.effort else {}
            # Two points of a recursion have nothing to do with each other until it is unfolded.
            pairs = bool(points) and not self.series and bool(self.reach or self.sums or not goal.is_recursive)
            facts = frozenset(fact.value for fact in scene.facts)
            key = pairs, scene.target, facts, tuple((f, *where) for f, where in points.items())
            if key not in goal.tried:
                goal.tried.add(key)
                with prover.limited(1):
                    search = Direct(scene, points, pairs, numbers=self.moments or self.inside)
                    proof = search.prove() or _in_cases(prover, goal, scene, sorted(search.doubts, key=size)[:1])
                    return proof and scene.close(proof)
        return None


def by_the_larger(prover: Prover, goal: Goal) -> Iterator[Attempt]:
    """Split on which argument of a maximum is the larger, innermost first."""

    def attempt() -> Proof | None:
        scene = View(Reach.OWN).scene(prover, goal)
        context, own = scene.context, set(deep_atoms(scene.target))
        known = [context.value(gap(e)) for e in scene.trees]
        near = [value for value in known if own.intersection(deep_atoms(value))]
        maxima = [a for a in deep_atoms(scene.target, *near) if a.op == "max"]
        # A case at one coordinate or outcome says nothing of a trace or an expectation.
        maxima = [a for a in maxima if scene.statement.varies(goal.formula) or not scene.statement.varies(a)]
        maxima = [a for a in maxima if context.normal.clock.random(goal.formula) or not context.normal.clock.random(a)]
        proof = _in_cases(prover, goal, scene, [context.value(a.args[0] - a.args[1]) for a in maxima])
        return proof and scene.close(proof)

    yield attempt


def _in_cases(prover: Prover, goal: Goal, scene: Scene, values: list[Frac]) -> Proof | None:
    """Split on the sign of the first of these values that has not been split on."""
    context = scene.context
    for value in values:
        case = tree(-value if scene.shows(ge(tree(-value))) else value)
        if gt(case) in context.facts or ge(-case) in context.facts:
            continue
        edge = Scene(context.assuming(ge(-case)), scene.goal, prover.workshop)
        if lower := scene.shows(ge(case)):
            edge.have(eq(case), proofs.antisymmetry(lower, proofs.fact(ge(-case))))
        second = prover.prove(goal.part(edge.context, scene.goal, Effort.THOROUGH))
        first = second and prover.prove(goal.part(context.assuming(gt(case)), scene.goal, Effort.THOROUGH))
        return first and second and proofs.cases(case, first, edge.close(second))
    return None


def by_linear_programming(prover: Prover, goal: Goal) -> Iterator[Attempt]:
    """Constant weights for the known relations, as they stand. This scales to hundreds of them."""
    context = goal.context
    if not goal.path and not context.indices and not goal.statement.steps:
        facts = [Known.derived(context, proofs.fact(fact)) for fact in context.facts if fact.op != "ForAll"]
        wanted = context.read(goal.formula)
        if wanted.sign != "==":
            yield partial(by_constant_weights, wanted.value, wanted.sign == ">", facts, prover.budget)
