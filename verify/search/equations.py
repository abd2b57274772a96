"""Use equations to remove names and vectors from a scene."""

from ..kernel import proofs
from ..kernel.algebra import Frac, factors, tree
from ..kernel.proofs import Proof
from ..language.tree import Expr, at, eq
from .facts import coefficients
from .scene import Scene
from .terms import references


def settle(scene: Scene) -> Scene:
    """Put in the first values of recursions, and rewrite with each known equation that allows it."""
    if scene.context.outer is None:
        for label, recursion in scene.statement.recursions.items():
            for index in range(recursion.first, recursion.last + 1):
                if at(label, index) not in scene.context.normal.rewrites:
                    scene.unfold(at(label, index))
        for formula in scene.context.facts:
            if formula.op == "==":
                orient(scene, proofs.fact(formula))
    return scene


def orient(scene: Scene, proof: Proof) -> bool:
    """Use an equation to rewrite a name or a vector that occurs in it once, with a coefficient that is not zero."""
    fact = scene.known(proof)
    if not fact or fact.sign != "==" or scene.context.outer is not None:
        return False

    def preference(x: Expr) -> tuple[bool, bool, float, int]:
        latest = max((time.offset for _, time in references(x)), default=-9)
        return x.op == "bound", ((x.key, 1),) in fact.value.num, latest, x.size

    for x in sorted(fact.value.atoms, key=preference, reverse=True):
        if not (x.op in ("name", "bound") or scene.statement.is_vector(x)) or x.key in fact.value.denominator.keys:
            continue
        by = coefficients(fact.value, x)
        if set(by) <= {0, 1} and (by[1].constant or (x.op in ("call", "grad") and _is_invertible(scene, by[1]))):
            value = tree(-by.get(0, Frac.of(0)) / by[1])
            if x not in value.walk() and _may_replace(scene, x, value):
                scene.rewrite(eq(x, value), proofs.scale(tree(Frac.of(1) / by[1]), proof))
                return True
    return False


def _may_replace(scene: Scene, x: Expr, value: Expr) -> bool:
    """A whole number, a scalar, and a name that is not random must stay so."""
    normal, statement = scene.context.normal, scene.statement
    if normal.is_whole(Frac.atom(x)) and not normal.is_whole(normal(value)):
        return False
    if statement.varies(value) and not statement.varies(x):
        return False
    return x.op != "name" or normal.clock.random(x) or not normal.clock.random(value)


def _is_invertible(scene: Scene, c: Frac) -> bool:
    parts = [part for part, _ in factors(c)[1]]
    named = all(a.op in ("name", "at") for part in parts for a in part.atoms)
    return named and scene.context.normal.nonzero.issuperset(parts) and not scene.statement.varies(tree(c))
