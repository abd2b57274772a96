"""For a goal without a proof: the facts that come closest to it, and what is then left to show."""

from contextlib import suppress
from dataclasses import dataclass
from operator import itemgetter

from ..kernel.algebra import Frac, monomial, tree
from ..kernel.context import Context
from ..kernel.rules import inductive
from ..language.errors import Rejected
from ..language.tree import Expr, clauses, fresh, ge
from .facts import Known, by_terms, size
from .geometry import lifted, lifts_of
from .properties import QUADRATIC, law_facts, points_of
from .prover import Effort, Goal, Prover
from .scene import Scene
from .strategies.directly import View
from .terms import is_moment
from .unfolding import Reach

WORK = 600


@dataclass(frozen=True)
class Closest:
    """`left` is the goal less the weighted `facts`. It is in the terms of `context`, as they are."""

    context: Context
    facts: list[tuple[Frac, Known]]
    left: Frac
    looks_false: bool


def closest(prover: Prover, context: Context, formula: Expr) -> Closest | None:
    """Take off one fact after another, each time the one that leaves the fewest kinds of term, and a true rest."""
    with prover.budget.at_most(WORK), suppress(Rejected):
        formula = next(clause for clause in clauses(formula) if clause not in context.facts)
        while formula.op == "ForAll":
            context, formula = inductive(context, formula, fresh(formula.label.strip("@#") or "t", context.indices))
        goal = Goal(context, formula, Effort.ONE_STEP)
        scene = View(Reach.ANY, sums=goal.has_sum).scene(prover, goal)
        facts = [*scene.facts, *law_facts(scene, points_of(scene, wide=False), *QUADRATIC)]
        facts = lifted(scene, facts, lifts_of(scene, scene.target))
        left, used = scene.target, list[tuple[Frac, Known]]()
        while len(used) < 8 and (
            step := _best_step(scene, left, [f for f in facts if all(f is not u for _, u in used)])
        ):
            used.append(step)
            left -= step[0] * step[1].value
        return Closest(scene.context, used, left, scene.looks_false(ge(tree(left))))
    return None


def _best_step(scene: Scene, left: Frac, facts: list[Known]) -> tuple[Frac, Known] | None:
    normal = scene.context.normal

    def is_term(atom: Expr) -> bool:
        return is_moment(atom, normal) or atom.op != "name"

    def difficulty(p: Frac) -> tuple[int, int, int]:
        """How many terms have a function's value, how many are no inner product, and how many there are."""
        terms = [tree(monomial(m)) for m in by_terms(p, is_term)]
        values = sum(any(e.op in ("call", "inf") for e in term.walk()) for term in terms)
        return values, sum(term.op not in ("trace", "num") for term in terms), len(terms)

    options, ours, to_beat = [], by_terms(left, is_term), difficulty(left)
    for fact in (fact for fact in facts if len(fact.value.num) > 1):  # a sign only drops a term
        for weight in (ours[m] / c for m, c in by_terms(fact.value, is_term).items() if m and m in ours):
            rest = left - fact.value * weight
            rank = difficulty(rest)
            if rank < to_beat:
                options.append(((rank, size(weight)), weight, fact, rest))
    options.sort(key=itemgetter(0))
    usable = {
        (weight, fact): rest
        for _, weight, fact, rest in options[:8]
        if fact.sign == "==" or scene.shows(ge(tree(weight)))
    }
    return min(usable, key=lambda step: scene.looks_false(ge(tree(usable[step]))), default=None)
