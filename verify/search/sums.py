"""Sum what is known for each index."""

from collections.abc import Iterator

from ..kernel import proofs
from ..kernel.algebra import Frac, monomial, total, tree
from ..kernel.definedness import FOREVER
from ..kernel.proofs import Proof, mean
from ..kernel.rules import inductive
from ..language.tree import Expr, body_at, bound, fresh, gap
from .evident import evident, summed
from .facts import by_terms, linked
from .gathering import instance
from .reindexing import relate_sums, sums_in
from .scene import Scene
from .terms import closed_nodes, deep_atoms

Range = tuple[Expr, Expr]


def add_sums(scene: Scene) -> None:
    context, normal = scene.context, scene.context.normal
    ranges = [f for f in context.facts if f.op == "ForAll" and f not in scene.workshop.idle and not f.free]
    is_double = any(map(_has_running_sum, sums_in(scene.target)))
    known = [f for f in ranges if f.args[0].op != "ForAll" and (is_double or not _has_running_sum(f))]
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
    relate_sums(scene)


def _has_running_sum(formula: Expr) -> bool:
    return any(e.op == "Sum" and formula.label in e.free for e in formula.args[0].walk())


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
