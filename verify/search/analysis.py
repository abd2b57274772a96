"""Add what the laws say of each root, log, power, maximum, norm and scaling in a scene."""

from collections.abc import Callable, Iterator
from itertools import combinations, permutations, product

from ..kernel import proofs
from ..kernel.algebra import tree
from ..kernel.proofs import law, plus, times
from ..language.tree import ONE, ZERO, Expr, body_at, both, bound, for_all, fresh, gap, ge, gt
from .averages import Prove
from .evident import evident, summed
from .exponentials import about_exp, about_log, about_power, about_series
from .gathering import instance
from .norms import about_largest_entry, about_norm
from .properties import laws_of
from .radicals import about_inverse, about_maximum, about_root, about_trace
from .scene import CROWD, Scene
from .terms import closed_nodes, deep_atoms
from .unfolding import range_terms


def analyse(scene: Scene, prove: Prove, series: bool = False, wide: bool = False) -> None:
    """Add the facts, innermost atom first. Cancelling a denominator or settling a maximum makes new atoms."""
    _signs_by_form(scene, prove)
    done: list[Expr] = []
    for _ in range(200):
        known = list(dict.fromkeys(scene.context.value(gap(formula)) for formula in scene.trees))
        if len(known) > CROWD and not wide:  # only what shares more than a name with the goal
            own = {a.key for a in deep_atoms(*scene.values) if a.op != "name"}
            known = [value for value in known if value.keys & own or all(e.op != "at" for e in tree(value).walk())]
        atoms = deep_atoms(*scene.values, *known)
        if (atom := next((a for a in atoms if a not in done and _RULES.get(_kind(a, scene))), None)) is None:
            break
        done.append(atom)
        _RULES[_kind(atom, scene)](scene, atom, [a for a in done[:-1] if a.op == atom.op and a in atoms])
    _entries(scene)
    _weighted_squares(scene)
    for atom in deep_atoms(*scene.values) if series else []:
        about_series(scene, atom)


def _kind(atom: Expr, scene: Scene) -> str:
    if atom.op == "trace" and all(e.op != "root" for e in atom.walk()):
        return ""
    return "scaling" if scene.statement.kind(atom) == "scalings" else atom.op


def _signs_by_form(scene: Scene, prove: Prove) -> None:
    nodes = list(closed_nodes([*scene.sources, *scene.trees], scene.context.indices))
    for e in nodes:
        if e.op in ("E", "trace") or (e.op == "pow" and e.args[0].op == "norm"):
            scene.add(evident(e, scene))
    sums = [e for e in nodes if e.op in ("Sum", "Product")]
    under_root = {
        inner
        for e in nodes
        if e.op in ("sqrt", "log", "pow", "div", "root", "inv")
        for inner in e.args[e.op == "div"].walk()
    }
    under_root |= (
        set(closed_nodes([scene.goal], scene.context.indices))
        if any(side is ZERO for side in scene.goal.args)
        else set()
    )
    for e in sums:
        if e.op == "Product":
            if scene.goal.op != "==" and any(a.op == "Product" for a in scene.context.value(e).atoms):
                _sign_of_product(scene, e, prove)
        elif not scene.statement.is_vector(e):
            _sign_of_sum(scene, e, prove if e in under_root else None)


def _sign_of_sum(scene: Scene, e: Expr, prove: Prove | None) -> None:
    """With and without its last term. It is positive if that term is, and the rest is not negative."""
    body, low, last = e.args
    proof = None
    for high in (last, last - 1):
        proof = evident(Expr("Sum", body, low, high, label=e.label), scene)
        if not proof:
            lemma = for_all(ge(body), e.label, low, high)
            found = None if prove is None or scene.looks_false(lemma) else prove(scene.context, lemma)
            proof = found and summed(lemma, found)
        scene.add(proof)
    equation = prove and proof and scene.use("last term", *range_terms(e))
    if prove and proof and equation and (positive := prove(scene.context, gt(body_at(e, last)))):
        scene.note(gt(e), plus(equation, proof, proofs.shown(gt(body_at(e, last)), positive)))


def signs_of_product(e: Expr, n: Expr) -> Iterator[list[tuple[Expr, Expr]]]:
    """A product has the sign of its factors, and lies on their side of 1.

    For each of these two questions, its possible answers: what the factors meet, and so each partial product.
    """
    body, low, high = e.args
    so_far = Expr("Product", body, low, n, label=e.label)
    for kinds in ([gt, ge], [lambda a: ge(a, 1), lambda a: both(ge(a), ge(ONE, a))]):
        yield [
            (for_all(kind(body), e.label, low, high), for_all(kind(so_far), n.label, low - 1, high)) for kind in kinds
        ]


def _sign_of_product(scene: Scene, e: Expr, prove: Prove) -> None:
    """From what is known of its partial products, or else by induction."""
    high, atoms = e.args[2], set(scene.context.value(e).atoms)

    def known() -> list[Expr]:
        ranges = (f for f in scene.context.facts if f.op == "ForAll" and f.args[0].op in (">", ">="))
        return [f for f in ranges if any(side.op == "Product" for side in f.args[0].args)]

    if not any(atoms & set(scene.context.value(gap(body_at(f, high))).atoms) for f in known()):
        for answers in signs_of_product(e, bound(fresh("n", scene.context.indices | e.free | {e.label}))):
            for premise, lemma in answers:
                first = None if scene.looks_false(premise) else prove(scene.context, premise)
                if first and (proof := prove(scene.context.having(premise), lemma)):
                    scene.have(lemma, proofs.have(premise, first, proof))
                    break
    for lemma, end in product(known(), (high, high - 1)):
        scene.add(instance(scene, lemma, end))


def _entries(scene: Scene) -> None:
    """For a goal about one coordinate: an entry that is not negative is at most the sum of all."""
    if scene.statement.varies(scene.goal) and scene.context.outer is None:
        for e in deep_atoms(*scene.values, *(fact.value for fact in scene.facts)):
            if e.op == "trace" and (proof := scene.shows(ge(e.args[0]))):
                scene.add(proofs.entry(proof))
        for e in (e for e in closed_nodes([*scene.sources, *scene.trees], scene.context.indices) if e.op == "norm"):
            entry = Expr("diag", *e.args)
            scene.add(squared := proofs.entry(proofs.square(entry)))
            given = [law("norm sign", *e.args), plus(squared, law("norm", *e.args))]
            for side in (entry, -entry):
                scene.add(law("taking roots", e, side, 2, given=given))


def _weighted_squares(scene: Scene) -> None:
    """A random weight cannot be taken out of an expectation, so its sign is needed before."""
    for e in (e for e in closed_nodes(scene.sources, scene.context.indices) if e.op in ("mul", "div")):
        for square, weight in [(e.args[0], ONE / e.args[1])] if e.op == "div" else permutations(e.args):
            if square.op == "pow" and scene.context.normal.clock.random(weight) and (proof := evident(square, scene)):
                scene.add((sign := scene.shows(ge(weight))) and times(sign, proof))


def _scaling(scene: Scene, s: Expr, _: list[Expr]) -> None:
    bounds = [scene.use(title, *values.values()) for title, values in laws_of(scene.statement, s)]
    for proof in bounds:
        scene.add(proof)
    for first, second in combinations(filter(None, bounds), 2):
        scene.add(plus(first, second))


_RULES: dict[str, Callable[[Scene, Expr, list[Expr]], None]] = {
    "scaling": _scaling,
    "root": about_root,
    "inv": about_inverse,
    "max": about_maximum,
    "log": about_log,
    "exp": about_exp,
    "pow": about_power,
    "norm": about_norm,
    "maxnorm": about_largest_entry,
    "trace": about_trace,
}
