"""The inequalities between averages that a reader takes for granted: Cauchy-Schwarz, Jensen, and orthogonality."""

from collections.abc import Iterable, Iterator
from functools import partial, reduce
from itertools import combinations

from ..kernel import proofs
from ..kernel.algebra import ATOMS, Frac, tree
from ..kernel.calculus import Derivative
from ..kernel.context import Context
from ..kernel.laws import law_instance
from ..kernel.proofs import Proof, law, plus, times
from ..language.tree import INDEX, ONE, REAL, ZERO, Expr, bound, eq, for_all, fresh, gap, ge, number, substitute, term
from .averages import Average, Prove, averaged, layers, through
from .gathering import instance
from .scene import Scene
from .terms import closed_nodes, deep_atoms, index_of

MAX_TERMS = 5
_CURVES = "pow", "sqrt", "log", "exp"
Averages = tuple[Average, ...]


def _written(scene: Scene) -> list[Expr]:
    return list(closed_nodes([*reversed(scene.trees), *reversed(scene.sources)], scene.context.indices))


def add_inequalities(scene: Scene, prove: Prove) -> None:
    nodes = _written(scene)
    _between_vectors(scene, nodes)
    groups: dict[Averages, dict[Expr, None]] = {}
    for e in (e for e in nodes if e.op in ("Sum", "E")):
        averages, body, _ = layers(e, scene.context)
        groups.setdefault(averages, {})[body] = None
    for averages, found in groups.items():
        bodies = list(found)[:MAX_TERMS]
        for p, q, r in dict.fromkeys(_triples(scene, bodies)):
            _cauchy_schwarz(scene, averages, p, q, r, prove)
        for body in bodies:
            _tangents(scene, averages, body, nodes, prove)
    for e in nodes:
        if e.op == "Sum" and scene.context.normal.clock.random(e):
            orthogonal(scene, e, nodes, prove)
    for e in deep_atoms(*scene.values):
        if e.op == "Sum":
            _geometric(scene, e, prove)


def _between_vectors(scene: Scene, nodes: list[Expr]) -> None:
    """Cauchy-Schwarz for each inner product, and for any two normed vectors."""
    normed = list(dict.fromkeys(e.args[0] for e in nodes if e.op == "norm"))[:MAX_TERMS]
    for u, v in [*(e.args for e in nodes if e.op == "dot"), *combinations(normed, 2)]:
        scene.add(law("Cauchy-Schwarz, squared", u, v))
    lengths = [a for a in deep_atoms(*scene.values) if a.op == "norm"]
    for u, v in (e.args for e in nodes if e.op == "dot" and lengths):
        for w in (u, v):
            scene.add(law("norm", w))
            scene.add(law("norm sign", w))
        scene.add(law("Cauchy-Schwarz", u, v))
        scene.add(law("Cauchy-Schwarz", u, -v))


def factors_of(e: Expr) -> list[Expr]:
    """The factors of a written product."""
    if e.op == "mul":
        return factors_of(e.args[0]) + factors_of(e.args[1])
    return [*factors_of(e.args[0]), ONE / e.args[1]] if e.op == "div" and e.args[0] is not ONE else [e]


def _product(parts: Iterable[Expr]) -> Expr:
    return reduce(Expr.__mul__, parts, ONE)


def _as_square(body: Expr) -> tuple[Expr, Expr] | None:
    """A weight, and the vector or scalar whose square it multiplies."""
    parts = factors_of(body)
    for i, part in reversed(list(enumerate(parts))):
        if part.op == "pow" and number(part.args[1]) == 2:
            base = part.args[0]
            return _product(parts[:i] + parts[i + 1 :]), base.args[0] if base.op == "norm" else base
    return None


def _triples(scene: Scene, bodies: list[Expr]) -> Iterator[tuple[Expr, Expr, Expr]]:
    """Terms p, q and r for which p*q >= r^2 is likely, and whose averages bear on those in sight."""
    statement, normal = scene.statement, scene.context.normal
    scalars = [body for body in bodies if not statement.varies(body)]
    squares = list(filter(None, map(_as_square, scalars)))
    for (w, u), (other, v) in combinations(squares, 2):
        if normal(w) == normal(other) and statement.is_vector(u) == statement.is_vector(v):
            pair = partial(Expr, "dot") if statement.is_vector(u) else Expr.__mul__
            yield w * pair(u, u), w * pair(v, v), w * pair(u, v)
    for r in bodies:
        parts = factors_of(r)
        if r.op == "dot":
            u, v = r.args
            yield Expr("norm", u) ** 2, Expr("norm", v) ** 2, r
        if not _as_square(r):
            yield r**2, ONE, r
        if len(parts) > 1 and statement.is_vector(r):
            w, v = (_product(e for e in parts if statement.is_vector(e) == wanted) for wanted in (False, True))
            yield from ((w * v * v, w, r), (v * v, w * w, r))
    for p, q in combinations([*scalars, ONE], 2):
        for r in (r for r in (*scalars, ONE) if r not in (p, q)):
            if {e for e in r.walk() if e.op == "at"} <= {*p.walk(), *q.walk()}:
                yield p, q, r


def _cauchy_schwarz(scene: Scene, averages: Averages, p: Expr, q: Expr, r: Expr, prove: Prove) -> None:
    """From p*q >= r^2 inside, the same for the averages: the semidefinite matrices are a convex cone."""
    context = reduce(lambda outer, average: average.inside(outer), averages, scene.context)
    needed = Expr("and", ge(p * q, r * r), ge(p), ge(q))
    if scene.workshop.breaks(context, needed) or not (inside := prove(context, needed)):
        return
    big_p, big_q, big_r = (averaged(averages, e) for e in (p, q, r))
    given = [proofs.fact(clause) for clause in (ge(p), ge(q), ge(p * q, r * r))]

    def form(*points: tuple[Expr, Expr]) -> Proof:
        uses = [(law_instance(context.normal, "semidefinite form", (p, q, r, *ab))[1], ab) for ab in points]
        relation = ge(reduce(Expr.__add__, (gap(conclusion) for conclusion, _ in uses)))
        proof = plus(*(law("semidefinite form", p, q, r, *ab, given=given) for _, ab in uses))
        return through(averages, relation, proofs.have(needed, inside, proof))[1]

    premises = [form(point) for point in ((ONE, ZERO), (ZERO, ONE), (ONE, ONE), (ONE, -ONE))]
    premises.append(form((big_q, big_r), (big_r, big_p)))
    conclusion, proof = ge(big_p * big_q, big_r * big_r), law("determinant", big_p, big_q, big_r, given=premises)
    if not scene.known(proof):  # an average could not be taken out of itself
        return
    signs = [scene.note(ge(big_p), premises[0]), scene.note(ge(big_q), premises[1])]
    noted = scene.note(conclusion, proof)
    if noted and scene.statement.varies(conclusion):
        scene.add(proofs.trace(noted))
    elif noted:
        _with_roots(scene, (big_p, big_q), list(filter(None, signs)), big_r, noted)


def _with_roots(scene: Scene, squares: tuple[Expr, Expr], signs: list[Proof], r: Expr, proof: Proof) -> None:
    """Where both roots are in sight, sqrt(p)*sqrt(q) >= abs(r)."""
    a, b = (Expr("sqrt", e) for e in squares)
    if not set(scene.context.value(a * b).atoms) <= set(deep_atoms(*scene.values)):
        return
    first, second = (law("root", e, 2, given=[sign]) for e, sign in zip(squares, signs, strict=True))
    squared = plus(proof, proofs.scale(b * b, first), proofs.scale(squares[0], second))
    sign = times(*(law("root sign", e, 2) for e in squares))
    for side in (r, -r):
        scene.add(law("taking roots", a * b, side, 2, given=[sign, squared]))


def _tangents(scene: Scene, averages: Averages, body: Expr, nodes: list[Expr], prove: Prove) -> None:
    """Jensen's inequality for a curve or a norm: its tangent at a point in sight lies on one side of it."""
    context = reduce(lambda outer, average: average.inside(outer), averages, scene.context)
    parts = factors_of(body)
    for i, inner in enumerate(parts):
        w = _product(parts[:i] + parts[i + 1 :])
        alike = [e for e in nodes if e.op == inner.op in (*_CURVES, "norm") and e.args[1:] == inner.args[1:]]
        of_averages = [e for e in alike if any(node.op in ("Sum", "E") for node in e.args[0].walk())]
        for outer in (of_averages or [e for e in alike if e.op in ("log", "exp", "sqrt")])[:3]:
            if not any(average.moves(outer, context) for average in averages):
                for relation in _sides_of_tangent(context, inner, outer):
                    weighted = ge(w * gap(relation))
                    if not scene.workshop.breaks(context, weighted) and (proof := prove(context, weighted)):
                        scene.note(*through(averages, weighted, proof))
                        break


def _sides_of_tangent(context: Context, inner: Expr, outer: Expr) -> list[Expr]:
    x, m = inner.args[0], outer.args[0]
    if inner.op == "norm":
        return [ge(inner * outer, Expr("dot", x, m))]
    if x.op == "norm" or m.op == "norm":
        return [ge(Expr("norm", x.args[0] - m.args[0]) ** 2)] if x.op == m.op else []
    variable = bound(REAL)
    slope = substitute(
        Derivative(context.normal, variable).of(Expr(inner.op, variable, *inner.args[1:])), {variable: m}
    )
    tangent = outer + slope * (x - m)
    return [ge(inner, tangent), ge(tangent, inner)]


def orthogonal(scene: Scene, e: Expr, nodes: list[Expr], prove: Prove) -> None:
    """If each summand has mean zero given its past, the mean square of the sum is the sum of the mean squares."""
    context = scene.context
    average, body = Average.opened(e, context)
    own = [time for time in context.normal.clock.times(body) if (bound(average.label), 1) in time.terms]
    if not own or context.normal(Expr("E", body, index_of(max(own, key=lambda time: time.offset)))):
        return
    n = bound(fresh("n", context.indices | {average.label}))
    low, high = average.args
    for time in dict.fromkeys(node.args[1:] for node in nodes if node.op == "E" and e in node.walk()):

        def size_of(v: Expr, time: tuple[Expr, ...] = time) -> Expr:
            return Expr("E", (Expr("norm", v) if scene.statement.is_vector(e) else v) ** 2, *time)

        so_far = Average("Sum", (low, n), average.label)
        lemma = for_all(eq(size_of(so_far.of(body)), so_far.of(size_of(body))), n.label, low - 1, high)
        if proof := prove(context, lemma):
            scene.have(lemma, proof)
            scene.add(instance(scene, lemma, high))
            scene.sources.append(average.of(size_of(body)))


def _geometric(scene: Scene, e: Expr, prove: Prove) -> None:
    """If the powers in a summand have a constant ratio r, then r - 1 times their sum telescopes."""
    normal = scene.context.normal
    average, body = Average.opened(e, scene.context)
    i, (low, high) = bound(average.label), average.args
    powers, ratio, slopes = Frac.of(1), Frac.of(1), set()
    for key, n in next(iter(normal(body).num), ()):
        atom = ATOMS[key]
        if atom.op == "pow" and i.label in atom.free - atom.args[0].free and n > 0:
            slope = normal(substitute(atom.args[1], {i: i + 1}) - atom.args[1]).constant
            if slope is None:
                return
            powers *= Frac.atom(atom) ** n
            ratio *= normal(atom.args[0] ** term(abs(slope))) ** n
            slopes.add(slope > 0)
    if len(slopes) != 1:
        return
    side = 1 if slopes.pop() else -1  # the neighbour with the larger exponent
    neighbour = substitute(tree(powers), {i: i + side})
    relation = eq(neighbour, tree(ratio * powers))
    if proof := prove(average.inside(scene.context), relation):
        scene.note(*average.applied(relation, proof))
        lower = substitute(tree(powers), {i: INDEX if side > 0 else INDEX - 1})
        scene.add(scene.use("telescoping", lower, low, high))
        scene.sources += [average.of(tree(powers)), *(substitute(lower, {INDEX: end}) for end in (low, high + 1))]
