"""Terms that are not negative by their form alone."""

from ..kernel import proofs
from ..kernel.proofs import Proof, law, mean
from ..language.tree import Expr, body_at, bound, fresh, ge
from .scene import Scene


def evident(e: Expr, scene: Scene, taken: frozenset[str] = frozenset()) -> Proof | None:
    """A proof that a term is not negative, by its form alone."""
    match e.parts:
        case "pow", a, n if n.label == "2":
            return proofs.trace(proofs.square(a.args[0])) if a.op == "norm" else proofs.square(a)
        case "trace", a if a.op == "pow" and (inner := evident(a, scene, taken)):
            return proofs.trace(inner)
        case "norm", v:
            return law("norm sign", v)
        case "E", a, *time if inner := evident(a, scene, taken):
            return mean(inner, time[0] if time else None)
        case "Sum", _, _, _:
            label = fresh("j", scene.context.indices | taken | e.free)
            if inner := evident(body_at(e, bound(label)), scene, taken | {label}):
                return summed(Expr("ForAll", ge(e.args[0]), *e.args[1:], label=e.label), proofs.induction(label, inner))
    return None


def summed(lemma: Expr, proof: Proof) -> Proof:
    """The sum of a `ForAll`, with its proof."""
    relation, low, high = lemma.args
    sides = [Expr("Sum", side, low, high, label=lemma.label) for side in relation.args]
    sign = {"<": "<=", ">": ">="}.get(relation.op, relation.op)
    return proofs.shown(Expr(sign, *sides), proofs.have(lemma, proof, proofs.summation(lemma)))
