"""Facts about the logarithms, exponentials and powers in a scene."""

from itertools import combinations_with_replacement, product
from math import lcm

from ..kernel import proofs
from ..kernel.algebra import Frac, factors, tree
from ..kernel.proofs import Proof, law, plus, times
from ..language.tree import ONE, ZERO, Expr, eq, gt, term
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


def about_exp(scene: Scene, atom: Expr, others: list[Expr]) -> None:
    value, (a,) = scene.context.value, atom.args
    enclose(scene, atom)
    scene.add(law("exp sign", a))
    for inner in (e for e in value(a).atoms if e.op == "log"):
        if value(a) == Frac.atom(inner):
            scene.add(scene.use("exp of log", *inner.args))
        elif (exponent := value(a) / Frac.atom(inner)).is_polynomial and inner not in exponent.atoms:
            scene.add(scene.use("power as exp", *inner.args, tree(exponent)))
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


def power_of_sum(scene: Scene, q: Expr, a: Expr, b: Expr) -> Proof | None:
    titles = "power of a sum, whole exponents", "power of a sum", "power of a sum, positive base"
    return next(filter(None, (scene.use(title, q, a, b) for title in titles)), None)


def about_power(scene: Scene, atom: Expr, others: list[Expr]) -> None:
    value, (q, a) = scene.context.value, atom.args
    scene.add(scene.use("power sign", q, a))
    if not value(q):
        scene.add(scene.use("power of zero", q, a))
    if as_exp := scene.use("power as exp", q, a):
        scene.add(plus(as_exp, law("exp sign", a * Expr("log", q))))
    if (even := value(a) / 2) and scene.context.normal.is_whole(even):
        scene.add(power_of_sum(scene, q, tree(even), tree(even)))
    for p in dict.fromkeys([ONE, *(other.args[0] for other in others if other.args[1] is a)]):
        orders = product(("strict order of powers", "order of powers"), ((p, q), (q, p)))
        scene.add(next(filter(None, (scene.use(title, *pair, a) for title, pair in orders)), None))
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
            scene.add(power_of_sum(scene, q, low, tree(step)))
    logs = [e for e in deep_atoms(*(fact.value for fact in scene.facts)) if e.op == "log" and e.args[0] is not q][:1]
    if (logs or any(e.op == "exp" for e in deep_atoms(*scene.values))) and (
        below := scene.use("power below exp", q, a)
    ):
        scene.add(below)
        scene.sources += [Expr("exp", a * (q - 1)), *(Expr("exp", e * sign) for e in logs for sign in (1, -1))]


def take_apart(scene: Scene) -> None:
    """Write logs of products as sums, and exponentials of sums as products, so that equal parts are equal atoms."""
    done: set[Expr] = set()
    for _ in range(20):
        atoms = [a for a in deep_atoms(*scene.values, *(fact.value for fact in scene.facts)) if a.op in ("log", "exp")]
        atom = next((a for a in atoms if a not in done), None)
        if atom is None or scene.context.outer is not None:
            return
        done.add(atom)
        if atom.op == "log":
            _log_apart(scene, atom)
        else:
            _exp_apart(scene, atom, [a for a in atoms if a.op == "exp"])


def _log_apart(scene: Scene, atom: Expr) -> None:
    (a,) = atom.args
    if a.op == "exp":
        scene.rewrite_by("log of exp", *a.args)
    elif a.op in ("pow", "root") and a in scene.context.value(a).atoms:
        base, exponent = a.args
        scene.rewrite_by("log of a power", base, exponent if a.op == "pow" else ONE / exponent)
    elif a.op == "inv":
        _rewrite_from(scene, atom, scene.use("log of a product", a, *a.args))
    else:
        value = scene.context.value(a)
        content, parts = factors(value)
        options = [part**sign for part, n in parts for sign in [1 if n > 0 else -1]] + [Frac.of(abs(content))]
        for part in (side for option in options for side in (option, -option) if side not in (value, Frac.of(1))):
            if scene.shows(gt(tree(part))) and scene.rewrite_by("log of a product", tree(part), tree(value / part)):
                return
        if value.denominator.constant is None and (Frac.of(1) / value).is_polynomial:
            _rewrite_from(scene, atom, scene.use("log of a product", a, tree(Frac.of(1) / value)))


def _rewrite_from(scene: Scene, atom: Expr, equation: Proof | None) -> None:
    """Solve an equation in which the atom has a constant coefficient."""
    fact = equation and scene.known(equation)
    if equation and fact and (c := coefficients(fact.value, atom).get(1, Frac.of(0)).constant):
        scene.rewrite(eq(atom, tree(Frac.atom(atom) - fact.value / c)), proofs.scale(term(1 / c), equation))


def _exp_apart(scene: Scene, atom: Expr, others: list[Expr]) -> None:
    """Split off one term; or, from a multiple of the smallest such term in sight, that one."""
    value = scene.context.value(atom.args[0])
    terms = [Frac({m: c}, value.den) for m, c in sorted(value.num.items())]
    if len(terms) > 1:
        scene.rewrite_by("exp of a sum", tree(terms[0]), tree(value - terms[0]))
        return
    if atom.args[0].op == "log":
        scene.rewrite_by("exp of log", *atom.args[0].args)
        return
    exponents = [scene.context.value(other.args[0]) for other in others]
    ratios = [(Frac({m: c}, p.den) / value).constant for p in exponents for m, c in p.num.items()]
    count = lcm(*(ratio.denominator for ratio in ratios if ratio))
    if 1 < count <= 8:
        scene.rewrite_by("exp of a sum", tree(value / count), tree(value - value / count))
