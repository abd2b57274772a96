"""Facts about the roots, reciprocals and maxima in a scene."""

from itertools import permutations

from ..kernel import proofs
from ..kernel.algebra import Frac, tree
from ..kernel.proofs import law, plus, times
from ..language.tree import Expr, eq, ge, gt
from .facts import coefficients
from .scene import Scene
from .terms import deep_atoms


def enclose(scene: Scene, atom: Expr) -> None:
    if not any(e.op in ("name", "at", "bound") for e in atom.walk()):
        scene.add(proofs.enclosure(atom, "lower"))
        scene.add(proofs.enclosure(atom, "upper"))


def about_inverse(scene: Scene, atom: Expr, _: list[Expr]) -> None:
    (a,) = atom.args
    for relation in (gt(a), gt(-a), gt(a * a)):
        if proof := scene.shows(relation):
            scene.have(relation, proof)
            fact = proofs.fact(relation)
            scene.add(fact)
            if atom in scene.context.value(atom).atoms:
                is_square = relation is gt(a * a)
                scene.add(law("reciprocal", a, given=[fact if is_square else times(fact, fact)]))
            return


def about_root(scene: Scene, root: Expr, _: list[Expr]) -> None:
    a, n = root.args
    scene.add(sign := law("root sign", a, n))
    enclose(scene, root)
    positive = scene.shows(gt(a))
    if given := positive or scene.shows(ge(a)):
        scene.add(equation := law("root", a, n, given=(given,)))
        if positive:
            scene.add(law("taking roots strictly", root, 0, n, given=(sign, plus(equation, positive))))


def about_maximum(scene: Scene, atom: Expr, _: list[Expr]) -> None:
    for a, b in permutations(atom.args):
        if scene.rewrite_by("maximum", a, b):
            return
    for a, b in permutations(atom.args):
        scene.add(law("maximum bound", a, b))
    scene.add(plus(*(law("maximum bound", a, b) for a, b in permutations(atom.args))))


def about_trace(scene: Scene, atom: Expr, _: list[Expr]) -> None:
    """Lower the power of a root that is taken in each coordinate."""
    inside = scene.context.normal(atom.args[0])
    for root in (a for a in inside.atoms if a.op == "root" and max(coefficients(inside, a)) >= int(a.args[1].label)):
        if equation := scene.use("root", *root.args):
            rest = tree(inside / Frac.atom(root) ** int(root.args[1].label))
            scene.rewrite(eq(atom, Expr("trace", rest * root.args[0])), proofs.trace(proofs.scale(rest, equation)))
            return


def add_extremes(scene: Scene) -> None:
    """A maximum is one of its arguments. As an equation, this needs no cases, and can go under a trace."""
    for atom in deep_atoms(*scene.values, *(fact.value for fact in scene.facts)):
        if atom.op == "max":
            scene.add(law("maximum is attained", *atom.args))
