"""Relate sums that differ in their index, their range, or the order of summation."""

from collections.abc import Sequence

from ..kernel.algebra import Frac, monomial, tree
from ..kernel.laws import law_instance
from ..kernel.proofs import Proof, law, mean
from ..language.tree import INDEX, INDICES, Expr, body_at, bound, fresh, ge, substitute
from .evident import evident
from .facts import coefficients
from .scene import Scene
from .terms import ANALYTIC, deep_atoms
from .unfolding import SHORT, range_terms, sum_of_powers


def relate_sums(scene: Scene) -> None:
    """Add equations that take each sum in sight to one form of index, and then to common ranges."""
    for e in _in_sight(scene):
        sum_of_powers(scene, e)
    for e in _in_sight(scene):
        swap(scene, e)
    seen = _in_sight(scene)[:150]
    standard = {e: _standard(scene, e) for e in seen}
    by_body: dict[Expr, dict[Expr, None]] = {}
    for e, (_, sums) in standard.items():
        for other in sums:
            by_body.setdefault(other.args[0], {})[e] = None
    ranges: dict[Expr, dict[Expr, None]] = {}
    for proof, sums in standard.values():
        if any(len(by_body[other.args[0]]) > 1 for other in sums):
            scene.add(proof)
            for other in sums:
                ranges.setdefault(other.args[0], {})[other] = None
    for alike in ranges.values():
        _common_range(scene, list(alike))
    for e in _in_sight(scene):
        sum_of_powers(scene, e)


def _in_sight(scene: Scene) -> list[Expr]:
    """Also those under a root or an inner product."""
    return [e for e in deep_atoms(scene.target, *(fact.value for fact in scene.facts)) if e.op == "Sum"]


def sums_in(*values: Frac) -> list[Expr]:
    return list(dict.fromkeys(a for value in values for a in value.atoms if a.op == "Sum"))


def _anchor(e: Expr, scene: Scene) -> Frac | None:
    """The part of a summand, t + c or c - t, that becomes the index: its first index, or else exponent or argument."""
    t, normal = bound(e.label), scene.context.normal
    nodes = [node for node in e.args[0].walk() if e.label in node.free]
    options = [(node.label, index) for node in nodes if node.op == "at" for index in node.args]
    options = options or [("", node.args[1]) for node in nodes if node.op == "pow"]
    options = options or [("", node.args[0]) for node in nodes if node.op in ANALYTIC]
    found = []
    for label, index in options:
        value = normal(index) if index.free <= e.free | {e.label} else Frac.of(0)
        if normal.is_whole(value) and any(t.key not in (value - Frac.atom(t) * s).keys for s in (1, -1)):
            found.append((label, len(value.keys), value.constant_term, tree(value).key, value))
    return min(found, key=lambda option: option[:4])[-1] if found else None


def _standard(scene: Scene, e: Expr) -> tuple[Proof | None, list[Expr]]:
    """An equation that writes a sum through sums whose anchor is the index itself, and those sums."""
    anchor, t = _anchor(e, scene), Frac.atom(bound(e.label))
    if anchor is None or anchor == t:
        return None, [e]
    scene.workshop.budget.spend(0.5)
    if (anchor - t).keys & t.keys:
        title, k = "reversed sum", tree(anchor + t)
    else:
        title, k = "shifted sum", tree(t - anchor)
    terms = *range_terms(e), k
    return law(title, *terms), sums_in(scene.context.value(law_instance(scene.context.normal, title, terms)[1].args[1]))


def _common_range(scene: Scene, alike: list[Expr]) -> None:
    """Write sums of one summand through the one over the smallest range that holds them all, where there is one."""

    def holds(outer: Expr, inner: Expr) -> bool:
        return bool(scene.showing([ge(inner.args[1], outer.args[1]), ge(outer.args[2], inner.args[2])]))

    lows, highs = (list(dict.fromkeys(e.args[k] for e in alike)) for k in (1, 2))
    hulls = [Expr("Sum", alike[0].args[0], low, high, label=alike[0].label) for low in lows[:4] for high in highs[:4]]
    hull = max(hulls, key=lambda outer: sum(holds(outer, e) for e in alike)) if len(alike) > 1 else alike[0]
    summand, low, high = range_terms(hull)
    for e in (e for e in alike if holds(hull, e)):
        _, first, last = e.args
        if first is not low:
            _split(scene, summand, low, high, first - 1)
        if last is not high:
            _split(scene, summand, first, high, last)


def _split(scene: Scene, summand: Expr, low: Expr, high: Expr, cut: Expr) -> None:
    """Split a range after `cut`, add the signs of the parts, and write out one that is short."""
    scene.add(scene.use("split sum", summand, low, high, cut))
    for first, last in ((low, cut), (cut + 1, high)):
        label = fresh("t", scene.context.indices)
        scene.add(evident(Expr("Sum", substitute(summand, {INDEX: bound(label)}), first, last, label=label), scene))
        length = scene.context.value(last - first + 1).constant
        if length is not None and 0 < length <= SHORT:
            for taken in range(int(length)):
                scene.add(scene.use("last term", summand, first, last - taken))
                scene.sources.append(substitute(summand, {INDEX: last - taken}))
            scene.add(scene.use("empty sum", summand, first, first - 1))


def swap(scene: Scene, e: Expr) -> None:
    """For a double sum: the other order of summation; and a product of two sums, if the summand is one."""
    normal, (i, j) = scene.context.normal, INDICES
    body = normal(body_at(e, i))
    inner = [a for a in body.atoms if a.op == "Sum" and i.label in a.free]
    if len(inner) != 1 or set(coefficients(body, inner[0])) != {1}:
        return
    table = tree(coefficients(body, inner[0])[1]) * body_at(inner[0], j)
    (_, low, high), (_, first, last) = e.args, inner[0].args
    offset = tree(normal(last - i))
    if i.label in first.free:  # the triangle is taken from its other form
        return
    if i.label not in last.free:
        scene.add(law("swapped sums", table, low, high, first, last))
        _separate(scene, normal(table), e.args[1:], inner[0].args[1:])
    elif i.label not in offset.free:
        scene.add(scene.use("swapped triangle", table, low, high, first, offset))


def _separate(scene: Scene, table: Frac, outer: Sequence[Expr], inner: Sequence[Expr]) -> None:
    """The double sum of dot(u[i], v[j]), perhaps under `E`, is the inner product of the two sums."""
    normal, (i, j) = scene.context.normal, INDICES
    mixed = [a for a in table.atoms if {i.label, j.label} <= a.free]
    if len(mixed) != 1 or mixed[0].op != "trace" or set(coefficients(table, mixed[0])) != {1}:
        return
    inside = normal(mixed[0].args[0])
    means = [a for a in inside.atoms if a.op == "E" and {i.label, j.label} <= a.free]
    if means and (means[0].args[1:] and means[0].args[1].free & {i.label, j.label}):
        return
    opened = coefficients(table, mixed[0])[1] * (
        inside.substitute(means[0], normal(means[0].args[0])) if means else inside
    )
    if any({i.label, j.label} <= a.free for a in opened.atoms) or len(opened.num) != 1:
        return
    ((of_j, rest),) = opened.split(lambda a: j.label in a.free).items()
    label = fresh("j", scene.context.indices)
    other = Expr("Sum", substitute(tree(monomial(of_j)), {j: bound(label)}), *inner, label=label)
    proof = law("sum of inner products", tree(rest), *outer, other)
    scene.add(mean(proof, (*means[0].args[1:], None)[0]) if means else proof)
