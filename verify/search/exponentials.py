"""Facts about the logarithms, exponentials and powers in a scene."""

from itertools import combinations_with_replacement, permutations
from math import lcm

from ..kernel import proofs
from ..kernel.algebra import Frac, tree
from ..kernel.proofs import Proof, law, plus, times
from ..language.tree import ONE, ZERO, Expr, gt
from .facts import coefficients
from .radicals import about_inverse, enclose
from .scene import Scene
from .terms import deep_atoms


def about_log(scene: Scene, atom: Expr, others: list[Expr]) -> None:
    value, (a,) = scene.context.value, atom.args
    enclose(scene, atom)
    if a.op == "exp":
        scene.add(law("log of exp", *a.args))
    for inverse in (e for e in value(ONE / a).atoms if e.op == "inv"):
        about_inverse(scene, inverse, [])
    args = [other.args[0] for other in others[-5:]]
    for b in (ONE, *args):
        scene.add(scene.use("concavity of log", a, b))
        scene.add(scene.use("concavity of log", b, a))
    for p, q in combinations_with_replacement([a, *args], 2):
        if any(value(p * q) == value(r) for r in (ONE, a, *args)):
            scene.add(scene.use("log of a product", p, q))
        for top, bottom in ((p, q), (q, p)):  # a difference of logs, where the ratio is a new number
            if p is not q and a in (p, q) and (ratio := (value(top) / value(bottom)).constant) and ratio > 1:
                scene.add(scene.use("log of a product", number := tree(Frac.of(ratio)), bottom))
                enclose(scene, Expr("log", number))


def logs_together(scene: Scene) -> None:
    """Where the goal has whole multiples of logs, compare the products of their arguments."""
    goal = scene.target
    logs = [a for a in goal.atoms if a.op == "log" and a.key not in goal.denominator.keys]
    weights = [coefficients(goal, a).get(1, Frac.of(0)) for a in logs]
    ratios = [(w / weights[0]).constant for w in weights] if logs and all(weights) else [None]
    if None in ratios:
        return
    unit = lcm(*(r.denominator for r in ratios if r))
    counts = [int(r * unit) for r in ratios if r]
    if not 2 < sum(map(abs, counts)) <= 8:
        return
    products = []
    for side in (1, -1):
        product, *others = [a.args[0] for a, n in zip(logs, counts, strict=True) for _ in range(n * side)] or [ONE]
        for other in others:
            scene.add(scene.use("log of a product", product, other))
            product *= other
        products.append(product)
    for pair in permutations(products):
        scene.add(scene.use("concavity of log", *pair))


def about_exp(scene: Scene, atom: Expr, others: list[Expr]) -> None:
    value, (a,) = scene.context.value, atom.args
    enclose(scene, atom)
    scene.add(law("exp sign", a))
    if a.op == "log":
        scene.add(scene.use("exp of log", *a.args))
    args = [other.args[0] for other in others[-3:]]
    for b in (ZERO, *args):
        for p, q in ((a, b), (b, a)):  # the tangent at q, below exp(p)
            tangent = times(law("exp sign", q), law("tangent below exp", p - q))
            scene.add(plus(tangent, law("exp of a sum", q, p - q)))
    for p, q in combinations_with_replacement([a, *args], 2):
        if any(value(p + q) == value(r) for r in (ZERO, a, *args)):
            scene.add(law("exp of a sum", p, q))


def about_series(scene: Scene, atom: Expr) -> None:
    for degree in ("cubic", "quintic"):
        if atom.op == "exp":
            (a,) = atom.args
            scene.add(law(f"{degree} below exp", a))
            scene.add(plus(times(law("exp sign", a), law(f"{degree} below exp", -a)), law("exp of a sum", a, -a)))
        elif atom.op == "log" and (positive := scene.shows(gt(a := atom.args[0]))):
            scene.have(gt(a), positive)
            scene.add(scene.use(f"{degree} above log", a))
            below, inverse = scene.use(f"{degree} above log", ONE / a), scene.use("log of a product", a, ONE / a)
            scene.add(below and inverse and plus(below, proofs.scale(-ONE, inverse)))


def _power_of_sum(scene: Scene, q: Expr, a: Expr, b: Expr) -> Proof | None:
    titles = "power of a sum, whole exponents", "power of a sum", "power of a sum, positive base"
    return next(filter(None, (scene.use(title, q, a, b) for title in titles)), None)


def about_power(scene: Scene, atom: Expr, others: list[Expr]) -> None:
    value, (q, a) = scene.context.value, atom.args
    scene.add(scene.use("power sign", q, a))
    if as_exp := scene.use("power as exp", q, a):
        scene.add(plus(as_exp, law("exp sign", a * Expr("log", q))))
    if (even := value(a) / 2) and scene.context.normal.is_whole(even):
        scene.add(_power_of_sum(scene, q, tree(even), tree(even)))
    for p in dict.fromkeys([ONE, *(other.args[0] for other in others if other.args[1] is a)]):
        scene.add(scene.use("order of powers", p, q, a) or scene.use("order of powers", q, p, a))
        if p is not ONE:
            for small, large in ((p, q), (q, p)):
                if value(small * small) == value(large):
                    terms = small, small, a
                    scene.add(
                        scene.use("power of a product, whole exponent", *terms)
                        or scene.use("power of a product", *terms)
                    )
    exponents = [other.args[1] for other in others if other.args[0] is q]
    for low, high in (pair for b in exponents for pair in ((a, b), (b, a))):
        step = value(high - low)
        if (step.constant or 0) > 0 or step in map(value, (a, *exponents)):
            scene.add(_power_of_sum(scene, q, low, tree(step)))
    logs = [e for e in deep_atoms(*(fact.value for fact in scene.facts)) if e.op == "log" and e.args[0] is not q][:1]
    if (logs or any(e.op == "exp" for e in deep_atoms(*scene.values))) and (
        below := scene.use("power below exp", q, a)
    ):
        scene.add(below)
        scene.sources += [Expr("exp", a * (q - 1)), *(Expr("exp", e * sign) for e in logs for sign in (1, -1))]
