"""Sum what is known for each index, and link the sums that telescope."""

from collections import Counter
from collections.abc import Iterator

from ..kernel import proofs
from ..kernel.algebra import Frac, monomial, total, tree
from ..kernel.definedness import FOREVER
from ..kernel.laws import law_instance
from ..kernel.proofs import Proof, mean
from ..kernel.rules import inductive
from ..language.tree import INDEX, Expr, body_at, bound, fresh, gap, term
from .evident import evident, summed
from .facts import by_terms, linked
from .gathering import instance
from .scene import Scene
from .terms import closed_nodes, deep_atoms, has_sum
from .unfolding import range_terms, sum_of_powers

Range = tuple[Expr, Expr]


def sums_in(*values: Frac) -> list[Expr]:
    return list(dict.fromkeys(a for value in values for a in value.atoms if a.op == "Sum"))


def add_sums(scene: Scene) -> None:
    context, normal = scene.context, scene.context.normal
    known = [
        f for f in context.facts if f.op == "ForAll" and f.args[0].op != "ForAll" and not f.free and not has_sum(f)
    ]
    known = _linked(scene, known)
    wanted = list(dict.fromkeys((e.args[1], e.args[2]) for e in deep_atoms(scene.target) if e.op == "Sum"))
    found: list[Proof] = []
    for formula in known:
        own = [(normal.index(formula.args[1]), normal.index(formula.args[2]))] if formula.args[2] is not FOREVER else []
        for span in dict.fromkeys([*wanted, *own]):
            found += _over(scene, formula, span, span in own)
    random = normal.clock.random(scene.goal)
    for proof in found:
        fact = scene.known(proof)
        scene.add(mean(proof, None) if fact and not random and normal.clock.random(tree(fact.value)) else proof)
    _link(scene)


def _shapes(value: Frac) -> set[tuple[str, ...]]:
    """The monomials that read a sequence, without their times, sums and expectations."""

    def shape(e: Expr) -> Iterator[str]:
        if e.op not in ("E", "Sum", "mul", "trace"):
            yield e.label if e.op in ("at", "name", "num") else e.op
        for arg in e.args[: {"at": 0, "E": 1, "Sum": 1}.get(e.op)]:
            yield from shape(arg)

    timed = by_terms(value, lambda a: any(e.op in ("at", "bound") for e in a.walk()))
    return {tuple(sorted(shape(tree(monomial(m))))) for m in timed if m}


def _linked(scene: Scene, formulas: list[Expr]) -> list[Expr]:
    """Those that share a term with the goal or a known sum, or with another one that does."""
    shapes = {formula: _shapes(scene.context.normal(gap(formula.args[0]))) for formula in formulas}
    reached = _shapes(scene.target).union(*(_shapes(fact.value) for fact in scene.facts if sums_in(fact.value)))
    reached = linked(reached, shapes.values())
    return [formula for formula in formulas if shapes[formula] & reached or not reached]


def _over(scene: Scene, formula: Expr, span: Range, own: bool) -> Iterator[Proof]:
    label = fresh("t", scene.context.indices | formula.free)
    for shift in (0,) if own else (0, -1, 1):
        lemma = Expr("ForAll", body_at(formula, bound(label) + shift if shift else bound(label)), *span, label=label)
        inner = Scene(inductive(scene.context, lemma, label)[0], lemma.args[0], scene.workshop)
        if taken := instance(inner, formula, bound(label) + shift if shift else bound(label)):
            yield summed(lemma, proofs.induction(label, taken))
            for e in closed_nodes([lemma.args[0]], frozenset([label])):
                if e.op == "pow" and (sign := evident(Expr("Sum", e, *span, label=label), scene)):
                    yield sign
            return


def _link(scene: Scene) -> None:
    """Add each law about ranges that relates a sum in sight to others in sight."""
    normal = scene.context.normal
    for e in sums_in(*(fact.value for fact in scene.facts)):
        sum_of_powers(scene, e)
    seen = sums_in(scene.target, *(fact.value for fact in scene.facts))
    offers = []
    for e in seen[:150]:
        own = range_terms(e)
        options: list[tuple[str, tuple[Expr, ...]]] = [
            ("telescoping", (body_at(e, INDEX - 1), *e.args[1:])),
            ("last term", own),
            ("shifted sum", (*own, term(1))),
            ("shifted sum", (*own, term(-1))),
        ]
        for label, terms in options:
            scene.workshop.budget.spend(0.5)
            equation = scene.context.read(law_instance(normal, label, terms)[1]).value
            offers.append((label, terms, equation, [other for other in sums_in(equation) if other is not e]))
    met = Counter(other for *_, others in offers for other in others) + Counter(seen)
    for label, terms, equation, others in offers:
        if any(met[other] > 1 for other in others) and (proof := scene.use(label, *terms)):
            scene.add(proof)
            scene.sources += [a for a in equation.atoms if a.op != "Sum" and a not in scene.sources]


def summand(p: Frac, scene: Scene, label: str) -> tuple[Expr, Frac, Range] | None:
    """`p` as one sum, whose body is at index `label`, plus a rest."""
    sums = sums_in(p)
    if not sums or len({e.args[1:] for e in sums}) > 1 or any(e.key in p.denominator.keys for e in sums):
        return None
    parts = p.split(sums.__contains__)
    if any(sum(n for _, n in m) > 1 for m in parts):
        return None
    bodies = [tree(c) * body_at(monomial(m).atoms[0], bound(label)) for m, c in parts.items() if m]
    return tree(total(map(scene.context.normal, bodies))), parts.get((), Frac.of(0)), (sums[0].args[1], sums[0].args[2])
