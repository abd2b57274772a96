"""Choose the hypotheses and earlier lines that bear on a goal, and the indices at which to take them."""

from collections.abc import Iterable, Iterator

from ..kernel import proofs
from ..kernel.algebra import tree
from ..kernel.definedness import FOREVER
from ..kernel.proofs import NOTHING, Proof
from ..language.time import Time
from ..language.tree import Expr, at, body_at, bound, ge
from .equations import orient
from .scene import Scene
from .terms import Reference, has_sum, index_of, references, says_nonzero


def gather(scene: Scene, wide: bool, partial_sums: bool = False) -> None:
    """Add the known relations, and instances of the known `ForAll`s, that lie in the goal's stretch of time."""
    seen = {r for e in (*scene.sources, *map(tree, scene.values)) for r in _references(scene, e)}
    seen |= {("", Time.of(bound(label))) for label in scene.context.indices}
    ends = {time.terms: [t.offset for _, t in seen if t.terms == time.terms] for _, time in seen}
    timeless = wide and not any(map(references, scene.sources))

    def near(e: Expr, slack: int, fixed: Iterable[Reference] = ()) -> bool:
        times = [time for _, time in _references(scene, e).difference(fixed) if time.terms]
        return all(
            t.terms in ends and min(ends[t.terms]) - slack <= t.offset <= max(ends[t.terms]) + slack for t in times
        )

    for formula in (formula for formula in scene.context.facts if formula not in scene.workshop.idle):
        if formula.op != "ForAll":
            if not scene.context.indices or near(formula, 1):
                _take(scene, proofs.fact(formula), formula)
            continue
        fixed = [r for r in references(formula) if r[0]]
        for body, choices in _any_instance(scene, formula) if timeless else _instances(scene, formula, seen):
            if timeless or near(body, wide or (partial_sums and has_sum(body)), fixed):
                _take(scene, instance(scene, formula, *choices), body)
    met = {r for e in scene.trees for r in _references(scene, e)} - seen
    for formula in (f for f in scene.context.facts if f.op == "ForAll" and _bounds_one(f.args[0])):
        for body, choices in _instances(scene, formula, met):  # bounds on each sequence that came with them
            _take(scene, instance(scene, formula, *choices), body)
    for x in (
        at(label, index_of(time)) for label, time in sorted(met, key=repr) if label in scene.statement.recursions
    ):
        reads = _references(scene, scene.statement.recursions[x.label].value(x.args[0]))
        if reads and reads <= seen and all(label != x.label for label, _ in reads) and scene.context.outer is None:
            scene.unfold(x.map(scene.context.normal.index))  # its rule speaks of the goal alone


def _bounds_one(relation: Expr) -> bool:
    return len(references(relation)) == 1 and any(side.op == "at" for side in relation.args)


def _references(scene: Scene, e: Expr) -> set[Reference]:
    def settled(time: Time) -> Time:
        rewritten = any(key in scene.context.normal.rewrites for key, _ in time.terms)
        return Time.of(tree(scene.context.normal(index_of(time)))) if rewritten else time

    return {(label, settled(time)) for label, time in references(e) if time.offset < float("inf")}


def _take(scene: Scene, proof: Proof | None, formula: Expr) -> None:
    if proof and proof not in scene.added:
        scene.add(proof)
        if not says_nonzero(formula):  # which calls for no analysis
            scene.trees.append(formula)
        if (
            formula.op == "=="
            and (fact := scene.known(proof))
            and any(scene.statement.is_vector(a) for a in fact.value.atoms)
        ):
            orient(scene, proof)


def _instances(scene: Scene, formula: Expr, seen: set[Reference]) -> Iterator[tuple[Expr, list[Expr]]]:
    if formula.op != "ForAll":
        yield formula, []
        return
    own = Time.of(bound(formula.label)).terms
    pattern = [(label, t.offset) for label, t in references(formula.args[0]) if t.terms == own] or [("", 0)]
    options = {time.plus(Time(offset), -1) for label, offset in pattern for other, time in seen if label in (other, "")}
    for index in sorted((tree(scene.context.normal(index_of(time))) for time in options), key=lambda e: e.key):
        yield from ((body, [index, *rest]) for body, rest in _instances(scene, body_at(formula, index), seen))


def _any_instance(scene: Scene, formula: Expr) -> Iterator[tuple[Expr, list[Expr]]]:
    """For a goal that reads no sequence, one index is as good as another."""
    if formula.args[0].op != "ForAll" and {e for e in formula.args[0].walk() if e.op == "name"} & set(
        scene.goal.walk()
    ):
        for index in (*map(bound, sorted(scene.context.indices)), scene.context.normal.index(formula.args[1])):
            yield body_at(formula, index), [index]


def instance(scene: Scene, formula: Expr, *indices: Expr) -> Proof | None:
    """A known `ForAll` at some indices, if they are evidently in range."""
    in_range, inner = [], formula
    for index in indices:
        _, low, high = inner.args
        above = scene.shows(ge(index, low))
        below = above and (NOTHING if high is FOREVER else scene.shows(ge(high, index)))
        if not (above and below):
            return None
        in_range += [above, below]
        inner = body_at(inner, index)
    return proofs.fact(formula, indices, in_range)
