"""Find facts under a sum, an expectation or a trace, and bring them out, each weighted to fit a term in sight."""

from collections.abc import Callable, Iterator, Sequence

from ..kernel import proofs
from ..kernel.algebra import Frac, monomial, tree
from ..kernel.context import Context
from ..kernel.proofs import NOTHING, Proof, times
from ..language.tree import ZERO, Expr, gap, ge
from .averages import Average
from .facts import Known, by_terms
from .geometry import lifted
from .properties import QUADRATIC, law_facts, points_of
from .scene import Scene
from .terms import ANALYTIC, deep_atoms

MAX_RANGES, MAX_FACTS = 4, 120
Build = Callable[[Context, Expr, tuple[Expr, ...]], Scene]  # the scene of a goal, with some further terms in sight


def look_inside(scene: Scene, build: Build, depth: int = 2) -> None:
    """This comes last: the facts that it adds are not worked out again if the scene changes."""
    context, found = scene.context, list[Known]()
    atoms = deep_atoms(*scene.values, *(fact.value for fact in scene.facts))
    bodies: dict[Average, list[Expr]] = {}
    for e in (e for e in atoms if e.op == "Sum" and e.free <= context.indices):
        average, body = Average.opened(e, context)
        bodies.setdefault(average, []).append(body)
    for average, terms in list(bodies.items())[: MAX_RANGES if depth else 0]:
        found += _under_a_sum(scene, average, terms, build, depth)
    facts = [*scene.facts, *found]
    for op in ("E", "trace"):
        weighted: dict[Average, list[Frac]] = {}
        for e in (e for e in atoms if e.op == op):
            average, body = Average.opened(e, context)
            weighted.setdefault(average, []).append(context.normal(body))
        for average, monomials in weighted.items():
            for fact in list(_fitted(scene, average, facts, monomials)):
                facts.append(_brought_out(scene, average, fact))
                found.append(facts[-1])
    scene.extra += found


def _under_a_sum(scene: Scene, average: Average, terms: list[Expr], build: Build, depth: int) -> Iterator[Known]:
    context = scene.context
    around = [e for e in deep_atoms(scene.target) if e.op in ("call", *ANALYTIC)]  # Jensen's inequality compares these
    inner = build(average.inside(context), ge(terms[0]), (*terms[1:], *around))
    for summand in terms:  # the scene inside may have unfolded or simplified a summand
        if (changed := inner.context.value(summand)) != context.normal(summand):
            yield _brought_out(scene, average, Known(context.normal(summand) - changed, "==", NOTHING), inner)
    look_inside(inner, build, depth - 1)
    facts = [*inner.facts, *law_facts(inner, points_of(inner, wide=False), *QUADRATIC)]
    if not context.normal.clock.random(scene.goal):
        facts += lifted(inner, facts, [(None,)])
    for fact in _fitted(inner, average, facts, [inner.context.value(summand) for summand in terms]):
        yield _brought_out(scene, average, fact, inner)


def _fitted(scene: Scene, average: Average, facts: Sequence[Known], bodies: Sequence[Frac]) -> Iterator[Known]:
    """Each fact, times each weight with which one of its terms becomes a term of a body."""

    def moving(p: Frac) -> list[Frac]:
        return [monomial(m) for m in by_terms(p * Frac(p.den), lambda a: average.moves(a, scene.context)) if m]

    wanted, count = list(dict.fromkeys(m for body in bodies for m in moving(body))), 0
    for fact in facts:
        if any(average.moves(a, scene.context) for a in Frac(fact.value.den).atoms):
            continue
        own = moving(fact.value)
        ratios = [whole / part for whole in wanted for part in own if part.keys <= whole.keys and part.is_polynomial]
        weights = [w for w in ratios if w.is_polynomial] + ([Frac.of(1)] if own else [])
        for factor in dict.fromkeys(weights):
            scene.workshop.budget.spend(0.3)
            if fact.sign == "==":
                proof: Proof | None = proofs.scale(tree(factor), fact.proof)
            else:
                proof = (sign := scene.shows(ge(tree(factor)))) and times(sign, fact.proof)
            if proof and (count := count + 1) <= MAX_FACTS:
                yield Known(fact.value * factor, "==" if fact.sign == "==" else ">=", proof)


def _brought_out(scene: Scene, average: Average, fact: Known, inner: Scene | None = None) -> Known:
    relation = Expr(fact.sign, tree(fact.value), ZERO)
    outer, proof = average.applied(relation, inner.close(fact.proof) if inner else fact.proof)
    return Known(scene.context.value(gap(outer)), fact.sign, proofs.apart(proof))
