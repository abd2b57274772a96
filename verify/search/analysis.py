"""Add what the laws say of each root, log, power, maximum, norm and scaling in a scene."""

from collections.abc import Callable
from itertools import combinations, permutations

from ..kernel.algebra import tree
from ..kernel.proofs import Proof, plus, times
from ..language.tree import ONE, ZERO, Expr, gap, ge
from .evident import evident, summed
from .exponentials import about_exp, about_log, about_power, about_series, logs_together
from .norms import about_largest_entry, about_norm
from .properties import laws_of
from .radicals import about_inverse, about_maximum, about_root, about_trace
from .scene import CROWD, Scene
from .terms import closed_nodes, deep_atoms

Prove = Callable[[Scene, Expr], Proof | None]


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
    logs_together(scene)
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
    for e in (e for e in sums if e.op == "Sum"):
        for high in (e.args[2], e.args[2] - 1):
            if proof := evident(Expr("Sum", e.args[0], e.args[1], high, label=e.label), scene):
                scene.add(proof)
            elif e in under_root and (
                proof := prove(scene, lemma := Expr("ForAll", ge(e.args[0]), e.args[1], high, label=e.label))
            ):
                scene.add(summed(lemma, proof))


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
