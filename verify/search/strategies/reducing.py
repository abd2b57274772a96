"""Reduce a relation to simpler ones: squared, taken at one entry or index, or at a parameter's ends."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial

from ...kernel import proofs
from ...kernel.algebra import ATOMS, Frac, monomial, total, tree
from ...kernel.context import Context
from ...kernel.proofs import Proof, law, plus, times, weight
from ...language.tree import ZERO, Expr, gap, ge, gt, term
from ..averages import Average
from ..equations import settle
from ..facts import UNITY, Known, coefficients, divide, square_of
from ..geometry import MAX_BASIS
from ..moments import orthogonal
from ..norms import sides
from ..prover import Attempt, Effort, Goal, Prover
from ..reindexing import swap
from ..scene import Scene
from ..signs.decompositions import Parts, between_bounds
from ..terms import closed_nodes, is_moment
from ..unfolding import Reach, unfold
from .directly import View


def _target(prover: Prover, goal: Goal, reach: Reach = Reach.OWN) -> tuple[Scene, Frac, bool]:
    """A scene with the signs of the goal's terms; what must not be negative; and whether it must be positive."""
    scene = View(reach).scene(prover, goal)
    return scene, scene.target, goal.formula.op in ("<", ">")


def _relation(p: Frac, strict: bool) -> Expr:
    return Expr(">" if strict else ">=", tree(p), ZERO)


def both_ways(prover: Prover, goal: Goal) -> Iterator[Attempt]:
    """An equation is two inequalities."""

    def attempt() -> Proof | None:
        found = []
        for relation in (ge(*goal.formula.args), ge(*reversed(goal.formula.args))):
            if not (proof := prover.prove(goal.reduced("both ways", goal.context, relation))):
                return None
            found.append(proofs.shown(relation, proof))
        return proofs.antisymmetry(*found)

    yield attempt


def by_squares(prover: Prover, goal: Goal) -> Iterator[Attempt]:
    """Prove a >= b from a >= 0 and a^2 >= b^2, in which the squares of roots and norms are written out."""

    def attempt() -> Proof | None:
        scene, target, strict = _target(prover, goal)
        radicals = [a for a in target.atoms if a.op == "norm" or (a.op == "root" and a.args[1] is term(2))]
        large, small = sides(target, scene) if radicals else (None, None)
        if not large or not small:
            return None
        squared, equations = large * large - small * small, []
        for atom in radicals:
            equation = scene.use("norm", *atom.args) if atom.op == "norm" else scene.use("root", *atom.args)
            if equation and (fact := scene.known(equation)) and atom.key not in squared.denominator.keys:
                quotient, squared = divide(squared, fact.value, atom)
                equations.append(proofs.scale(tree(quotient), equation))
        written = tuple(goal.formula.args)
        part = replace(goal, hints=(*goal.hints, *written))
        first = scene.shows(ge(tree(large))) or prover.prove(part.reduced("squares", scene.context, ge(tree(large))))
        second = first and prover.prove(part.reduced("squares", scene.context, _relation(squared, strict)))
        if not (first and second):
            return None
        given = [first, plus(proofs.shown(_relation(squared, strict), second), *equations)]
        return scene.close(
            law("taking roots strictly" if strict else "taking roots", tree(large), tree(small), 2, given=given)
        )

    yield attempt


def pointwise(prover: Prover, goal: Goal) -> Iterator[Attempt]:
    """For a goal that is a sum, trace or expectation: prove it at each index, coordinate or outcome."""
    if goal.context.outer is not None:
        return
    scene = settle(prover.scene(goal))
    unfold(scene, Reach.OWN)
    target, context = scene.target, scene.context
    opened = {a: Average.opened(a, context) for a in target.atoms if a.op in ("Sum", "trace", "E")}
    opened = {a: pair for a, pair in opened.items() if a.key not in target.denominator.keys}

    def attempt(average: Average, body: Frac, rest: Frac) -> Proof | None:
        relation = Expr("==" if goal.formula.op == "==" else ">=", tree(body), ZERO)
        with prover.limited(2):
            if not (
                proof := prover.prove(goal.reduced("pointwise", average.inside(context), relation, Effort.THOROUGH))
            ):
                return None
            whole, proof = average.applied(relation, proof)
            if not rest and goal.formula.op in ("<=", ">=") and context.value(gap(whole)) == target:
                return scene.close(proof)
            final = goal.reduced("pointwise", context.having(whole), goal.formula, Effort.THOROUGH)
            then = prover.prove(replace(final, path=(*final.path, "aside")))
            return then and scene.close(proofs.have(whole, proof, then))
        return None

    for average in dict.fromkeys(average for average, _ in opened.values()):
        bodies = {a: context.normal(body) for a, (own, body) in opened.items() if own == average}
        for body, rest in dict.fromkeys(_under(average, target, bodies, context)):
            yield partial(attempt, average, body, rest)


def _under(average: Average, target: Frac, bodies: dict[Expr, Frac], context: Context) -> Iterator[tuple[Frac, Frac]]:
    """Ways to write the target as the average of a body, plus a rest. Of a product of averages, one is opened."""
    terms = target.split(bodies.__contains__)
    rest = terms.pop((), Frac.of(0))
    for choose in (min, max):
        body = Frac.of(0)
        for m, c in terms.items():
            atom = ATOMS[choose(key for key, _ in m)]
            body += c * monomial(m) / Frac.atom(atom) * bodies[atom]
        if rest and average.op == "Sum":
            yield body * context.value(average.args[1] - average.args[0] + 1) + rest, Frac.of(0)
        if rest and average.op == "E":
            yield body + rest, Frac.of(0)
        yield body, rest


def with_sums_restated(prover: Prover, goal: Goal) -> Iterator[Attempt]:
    """Swap each double sum, or write the mean square of a sum of orthogonal terms as a sum, and start again."""

    def attempt(restate: Callable[[Scene, Expr], None]) -> Proof | None:
        scene = settle(prover.scene(goal))
        for e in [e for e in closed_nodes([goal.formula], goal.context.indices) if e.op == "Sum"]:
            restate(scene, e)
        target, equations = scene.target, []
        for fact in (fact for fact in scene.facts if fact.sign == "=="):
            shared = (a for a in fact.value.atoms if a in target.atoms and a.key not in target.denominator.keys)
            if atom := max(shared, key=lambda a: sum(e.op == "Sum" for e in a.walk()), default=None):
                quotient, target = divide(target, fact.value, atom)
                equations.append(proofs.scale(tree(quotient), fact.proof))
        relation = Expr({"<=": ">=", "<": ">"}.get(goal.formula.op, goal.formula.op), tree(target), ZERO)
        for effort in (Effort.THOROUGH, Effort.FULL) if equations else ():
            with prover.limited(4):
                if proof := prover.prove(goal.reduced("restated", scene.context, relation, effort)):
                    return scene.close(plus(proofs.shown(relation, proof), *equations))
        return None

    nodes = list(closed_nodes([goal.formula], goal.context.indices))
    yield partial(attempt, swap)
    yield partial(attempt, partial(orthogonal, nodes=nodes, prove=prover.side_condition))


def at_the_largest_entry(prover: Prover, goal: Goal) -> Iterator[Attempt]:
    """A bound on norm(s) is a bound on each entry."""
    large, small = goal.formula.args if goal.formula.op == ">=" else reversed(goal.formula.args)
    if small.op == "maxnorm" and goal.formula.op in ("<=", ">=") and not goal.statement.varies(large):
        (s,) = small.args

        def attempt() -> Proof | None:
            proof = prover.prove(goal.reduced("largest", goal.context, ge(large, Expr("abs", s))))
            return proof and proofs.largest(s, large, proof)

        yield attempt


def at_the_ends(prover: Prover, goal: Goal) -> Iterator[Attempt]:
    """For a goal that is a polynomial in a parameter with bounds: prove it at the bounds, and prove what is between.

    Between two bounds it is its chord plus a multiple of their product. Past one, it is its value there plus a
    multiple of the distance. So weights that depend on the parameter need not be guessed.
    """
    scene, target, strict = _target(prover, goal, Reach.ANY)
    normal = scene.context.normal
    if not any(is_moment(a, normal) for a in target.atoms):
        return
    hidden = {e for a in target.atoms if a.op != "name" for e in a.walk()}
    free = [
        a for a in target.atoms if not is_moment(a, normal) and a not in hidden and a.key not in Frac(target.den).keys
    ]
    for x in sorted(free, key=lambda a: -max(coefficients(target, a))):
        if min(coefficients(target, x)) < 0 or max(coefficients(target, x)) > 3:
            continue
        domain = list(scene.domains([Frac.atom(x)]))[-1]
        bounds = [f for f in domain.facts if f.sign != "==" and max(coefficients(f.value, x)) == 1]
        options = [parts for parts in between_bounds(domain.core, target, x, bounds) if len(parts) == 3]
        for fact in bounds:
            quotient, rest = divide(target, fact.value, x)
            options.append([(rest, UNITY), (quotient, fact)])
        for parts in options:
            yield partial(_from_parts, prover, goal, scene, [(c, fact) for c, fact in parts if c], strict)


def _from_parts(prover: Prover, goal: Goal, scene: Scene, parts: Parts, strict: bool) -> Proof | None:
    below = Frac.of(1)
    for c, _ in parts:
        below *= (c * below).denominator
    below = below if scene.shows(gt(tree(below))) else -below
    positive = scene.shows(gt(tree(below)))
    relations = [ge(tree(c * below)) for c, _ in parts]
    if not positive or any(scene.looks_false(relation) for relation in relations):
        return None

    def part(relation: Expr, fact: Known) -> Proof | None:
        with prover.limited(2):
            proof = prover.prove(goal.reduced("ends", scene.context, relation, Effort.THOROUGH))
            return proof and times(proofs.shown(relation, proof), fact.proof)
        return None

    found = []
    for relation, (_, fact) in zip(relations, parts, strict=True):
        firm = part(gt(relation.args[0]), fact) if strict and fact.sign == ">" else None
        strict = strict and not firm
        if not (proof := firm or part(relation, fact)):
            return None
        found.append(proof)
    return None if strict else scene.close(times(plus(*found), proofs.inverse(positive)))


def complete_the_squares(prover: Prover, goal: Goal) -> Iterator[Attempt]:
    """For a quadratic form in many vectors with constant coefficients, too large for a semidefinite program."""
    target, normal = goal.context.value(gap(goal.formula)), goal.context.normal
    entries = {a: normal(a.args[0]) for a in target.atoms if a.op == "trace"}
    if len(entries) <= MAX_BASIS or not target.is_polynomial or any(len(m) != 1 or m[0][1] != 1 for m in target.num):
        return
    form = total(entries.get(ATOMS[key], Frac.of(0)) * Frac({(): c}) for ((key, _),), c in target.num.items())
    if all(sum(n for _, n in m) == 2 for m in form.num) and (squares := _as_squares(form)):
        yield lambda: proofs.trace(plus(*(times(weight(c), square_of(root)) for c, root in squares)))


def _as_squares(form: Frac) -> list[tuple[Fraction, Frac]] | None:
    """Squares of pairs if the diagonal dominates, since they are short; or else one completed square after another."""
    diagonal = {m[0][0]: Fraction(str(c)) for m, c in form.num.items() if len(m) == 1}
    found = []
    for m, c in form.num.items():
        if len(m) == 2:
            half, (u, v) = abs(Fraction(str(c))) / 2, (Frac.atom(ATOMS[key]) for key, _ in m)
            found.append((half, u + v if c > 0 else u - v))
            for key, _ in m:
                diagonal[key] = diagonal.get(key, Fraction(0)) - half
    if min(diagonal.values(), default=0) >= 0:
        return found + [(c, Frac.atom(ATOMS[key])) for key, c in diagonal.items() if c]
    found = []
    while form:
        by = coefficients(form, form.atoms[0])
        pivot = by[2].constant if 2 in by else None
        if not pivot or pivot < 0:
            return None
        root = Frac.atom(form.atoms[0]) + by.get(1, Frac.of(0)) / (2 * pivot)
        found.append((pivot, root))
        form -= root * root * pivot
    return found
