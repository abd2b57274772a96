"""Inequalities between logs, exponentials and powers: by a derivative, by logarithms, or at a zero base."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import permutations
from math import lcm

from ...kernel import proofs
from ...kernel.algebra import ATOMS, Frac, factors, monomial, tree
from ...kernel.calculus import Derivative
from ...kernel.context import Context
from ...kernel.definedness import FALSE
from ...kernel.proofs import Proof, law, plus, times
from ...kernel.rules import interval
from ...language.errors import Rejected
from ...language.tree import ONE, REAL, ZERO, Expr, bound, eq, fresh, ge, gt, number, substitute, term
from ...theories import OPERATIONS
from ...theories.declarations import ENTRIES
from ..direct import Direct
from ..facts import by_terms, coefficients, size
from ..prover import Attempt, Effort, Goal, Prover
from ..scene import Scene
from ..terms import deep_atoms
from .directly import View


def by_a_derivative(prover: Prover, goal: Goal) -> Iterator[Attempt]:
    """The goal holds at some value of a variable, and only gains from there on, in both directions."""
    scene = View().scene(prover, goal)
    context, target = scene.context, scene.target
    x = bound(fresh(REAL + "x", context.indices))
    options = []
    for variable in _variables(target):
        f = substitute(tree(target), {variable: x})
        with suppress(Rejected):
            slope = Derivative(context.normal, x).of(f)
            anchors = _anchors(scene, variable, f, slope, x)
            options += [(bool(context.value(substitute(f, {x: a}))), variable, f, slope, a, anchors) for a in anchors]
    options.sort(key=lambda option: option[0])  # where the two sides meet comes first
    for _, variable, f, _, anchor, _ in options[:6]:
        yield partial(_in_two_cases, prover, goal, scene, f, x, variable, variable - anchor, anchor, anchor)
    for _, variable, f, slope, low, anchors in options[:4]:  # a curve that rises from one end, and falls to the other
        for high in anchors:
            if high is not low and scene.showing([ge(variable, low), ge(high, variable)]):
                rising = substitute(slope, {x: variable})
                yield partial(_in_two_cases, prover, goal, scene, f, x, variable, rising, low, high)


def _variables(target: Frac) -> list[Expr]:
    """The atoms that stand directly inside a log, an exponential, a power or a root."""
    found: dict[Expr, None] = {}

    def visit(e: Expr, inside: bool) -> None:
        if e.op in OPERATIONS and OPERATIONS[e.op].result == ENTRIES:
            for arg in e.args:
                visit(arg, inside or e.op in ("log", "exp", "root") or (e.op == "pow" and number(e.args[1]) is None))
        elif inside and e.op != "num":
            found[e] = None

    visit(tree(target), False)
    return list(found)[:4]


def _anchors(scene: Scene, variable: Expr, f: Expr, slope: Expr, x: Expr) -> list[Expr]:
    """Values of the variable at which a bound on it is met, the slope vanishes, or the curve is simple."""
    normal = scene.context.normal
    vanishing = [fact.value for fact in scene.facts if variable.key in fact.value.keys and size(fact.value) < 12]
    at_variable = partial(substitute, values={x: variable})
    vanishing += [part for part, n in factors(normal(at_variable(slope)))[1] if n > 0]
    vanishing += [
        normal(at_variable(e.args[0] - 1 if e.op == "log" else e.args[0])) for e in f.walk() if e.op in ("log", "exp")
    ]
    found = []
    for p in (p for p in vanishing if variable.key not in p.denominator.keys):
        by = coefficients(p, variable)
        if max(by, default=0) == 1:
            found.append(tree(-by.get(0, Frac.of(0)) / by[1]))
    others = [other for other in _variables(scene.target) if other is not variable]
    simple = [a for a in dict.fromkeys([*found, ZERO, ONE, *others]) if variable not in a.walk()]
    return [
        a
        for a in simple
        if not any(e.op in ("log", "exp", "pow", "root") and e.args[1:] != (term(2),) for e in a.walk())
    ] or simple


def _in_two_cases(
    prover: Prover, goal: Goal, scene: Scene, f: Expr, x: Expr, variable: Expr, case: Expr, low: Expr, high: Expr
) -> Proof | None:
    """Where `case` is positive, the curve rises from `low` to the variable. Elsewhere it falls from there to `high`."""
    context, strict = scene.context, goal.formula.op in ("<", ">")
    if any(scene.looks_false(ge(substitute(f, {x: end}))) for end in (low, high)):
        return None

    def side(inner: Context, curve: Expr, a: Expr, b: Expr, end: Expr) -> Proof | None:
        if clash := View().scene(prover, goal.part(inner, FALSE)).contradiction():
            return clash
        start = substitute(f, {x: end})
        for firm in (True, False) if strict else (False,):
            at_end = (gt if strict and not firm else ge)(start)
            first = _prove(prover, goal, inner, at_end)
            if first and (gain := _gain(prover, goal, inner, curve, x, a, b, firm)):
                return plus(proofs.shown(at_end, first), gain)
        return None

    with prover.limited(2):
        rising = side(context.assuming(gt(case)), f, low, variable, low)
        falling = rising and side(context.assuming(ge(-case)), -f, variable, high, high)
        return rising and falling and scene.close(proofs.cases(case, rising, falling))
    return None


def _prove(prover: Prover, goal: Goal, context: Context, formula: Expr) -> Proof | None:
    return prover.prove(replace(goal.reduced("derivative", context, formula, Effort.THOROUGH), hints=()))


def _gain(
    prover: Prover, goal: Goal, context: Context, f: Expr, x: Expr, a: Expr, b: Expr, strict: bool
) -> Proof | None:
    """That f(b) is at least f(a), or more."""
    derivative, compare = Derivative(context.normal, x), gt if strict else ge
    slope = derivative.of(f)
    continuous, smooth = Expr("and", *derivative.continuous), Expr("and", *derivative.smooth)
    inside = interval(context, x, a, b, strict=True).having(continuous)
    tasks = [
        (context, compare(b, a)),
        (interval(context, x, a, b, strict=False), continuous),
        (inside, smooth),
        (inside.having(smooth), compare(tree(inside.having(smooth).value(slope)))),
    ]
    found = []
    for where, formula in tasks:
        if not (proof := _prove(prover, goal, where, formula)):
            return None
        found.append(proof if formula.op == "and" else proofs.shown(formula, proof))
    return proofs.monotone(f, a, b, x.label, found)


def by_logarithms(prover: Prover, goal: Goal) -> Iterator[Attempt]:
    """Compare two positive products by their logs, since a/b - 1 >= log(a) - log(b)."""

    def attempt() -> Proof | None:
        scene = View().scene(prover, goal)
        terms = by_terms(scene.target, lambda a: a.op in ("pow", "exp", "Product"))
        parts = [c * monomial(m) for m, c in terms.items()]
        for first, second in permutations(parts) if len(parts) == 2 else []:
            a, b = tree(first), tree(-second)
            if given := scene.showing([gt(a), gt(b)]):
                relation = Expr(goal.formula.op.replace("<", ">"), Expr("log", a), Expr("log", b))
                scene.have(gt(b), given[1])
                given[1] = proofs.fact(gt(b))
                if proof := prover.prove(goal.reduced("logarithms", scene.context, relation)):
                    ratio = plus(law("concavity of log", a, b, given=given), proofs.shown(relation, proof))
                    return scene.close(times(ratio, given[1]))
        return None

    yield attempt


def at_a_zero_base(prover: Prover, goal: Goal) -> Iterator[Attempt]:
    """Most laws of powers and roots need a positive base, so take the case that it is zero apart."""
    scene = View().scene(prover, goal)
    bases = [a.args[0] for a in deep_atoms(scene.target) if a.op in ("pow", "root")]
    for base in sorted(bases, key=lambda e: e.size):
        if not scene.shows(gt(base)) and (lower := scene.shows(ge(base))):

            def attempt(base: Expr = base, lower: Proof = lower) -> Proof | None:
                edge = Scene(scene.context.assuming(ge(-base)), goal.formula, prover.workshop)
                edge.have(eq(base), proofs.antisymmetry(lower, proofs.fact(ge(-base))))
                zero = prover.prove(goal.reduced("zero base", edge.context, goal.formula))
                inner = scene.context.assuming(gt(base)).having(gt(base))
                rest = zero and prover.prove(goal.reduced("zero base", inner, goal.formula))
                rest = rest and proofs.have(gt(base), proofs.fact(gt(base)), rest)
                return zero and rest and scene.close(proofs.cases(base, rest, edge.close(zero)))

            yield attempt
            return


def by_exponentials(prover: Prover, goal: Goal) -> Iterator[Attempt]:
    """For whole multiples of logs plus a rest: compare the products of their arguments, and of exp of the rest."""

    def attempt() -> Proof | None:
        scene = View().scene(prover, goal)
        terms = by_terms(scene.target, lambda a: a.op == "log")
        rest = terms.pop((), Frac.of(0))
        if not terms or any(len(m) != 1 or m[0][1] != 1 for m in terms):
            return None
        first = next(iter(terms.values()))
        first = first if scene.shows(gt(tree(first))) else -first
        ratios = [(c / first).constant for c in terms.values()]
        if None in ratios or not scene.shows(gt(tree(first))):
            return None
        unit = first / lcm(*(ratio.denominator for ratio in ratios if ratio))
        counts = {ATOMS[m[0][0]].args[0]: int((c / unit).constant or 0) for m, c in terms.items()}
        if sum(map(abs, counts.values())) > 8:
            return None
        if rest:
            side = -1 if any(n > 0 for n in counts.values()) else 1
            exponent = tree(rest / unit * side)
            counts[Expr("exp", exponent)] = side
            scene.add(law("log of exp", exponent))
            scene.note(gt(Expr("exp", exponent)), law("exp sign", exponent))
        a, b = (_product_of_logs(scene, [e for e, n in counts.items() for _ in range(n * side)]) for side in (1, -1))
        relation = Expr(goal.formula.op.replace("<", ">"), a, b)
        if not (positive := scene.shows(gt(a))):
            return None
        scene.note(gt(a), positive)
        if not (larger := scene.note(relation, prover.prove(goal.reduced("exponentials", scene.context, relation)))):
            return None
        concave = scene.use("concavity of log", b, a)
        scene.add(concave and plus(concave, times(larger, proofs.inverse(proofs.fact(gt(a))))))
        proof = Direct(scene, {}).prove()
        return proof and scene.close(proof)

    yield attempt


def _product_of_logs(scene: Scene, arguments: list[Expr]) -> Expr:
    whole, *others = arguments or [ONE]
    for other in others:
        scene.add(scene.use("log of a product", whole, other))
        whole *= other
    return whole
