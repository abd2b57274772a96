"""Guesses at what holds for each index, from which a goal may follow."""

from collections.abc import Iterator
from functools import reduce
from itertools import product

from ..kernel.algebra import Frac, Monomial, factors, monomial, total, tree
from ..kernel.definedness import FOREVER
from ..kernel.laws import law_instance
from ..language.time import Time
from ..language.tree import ZERO, Expr, at, body_at, bound, eq, for_all, fresh, gap, ge, name, substitute
from .facts import by_terms, coefficients
from .reindexing import sums_in
from .scene import Scene
from .sums import summand
from .terms import closed_nodes, deep_atoms, index_of, is_moment, references


def _terms(e: Expr) -> list[Expr]:
    """A formula multiplied out, with its norms and powers left whole."""
    match e.parts:
        case "add" | "sub", a, b:
            return _terms(a) + _terms(b if e.op == "add" else -b)
        case "neg" | "div" | "E", a, *rest:
            return [Expr(e.op, part, *rest) for part in _terms(a)]
        case "mul", a, b:
            return [p * q for p in _terms(a) for q in _terms(b)][:100]
    return [e]


def leading(e: Expr) -> Expr | None:
    """At the last index of a sum, the terms that read some sequence only at a later index than other terms do."""
    own = Time.of(bound(e.label)).terms

    def reads(part: Expr) -> set[tuple[str, float]]:
        return {(name, time.offset) for name, time in references(part) if time.terms == own and name}

    every = reads(e.args[0])
    lowest = {name: min(offset for other, offset in every if other == name) for name, _ in every}
    moving = {name for name, offset in every if offset > lowest[name]}
    late = [
        t for t in _terms(e.args[0]) if {offset > lowest[name] for name, offset in reads(t) if name in moving} == {True}
    ]
    return substitute(reduce(Expr.__add__, late), {bound(e.label): e.args[2]}) if late else None


def closed_form(e: Expr, scene: Scene) -> Expr | None:
    """A lemma that gives each partial sum of a hypergeometric term, by Gosper's algorithm."""
    if any(node.op == "at" for node in e.walk()) or not any(node.op in ("pow", "inv") for node in e.args[0].walk()):
        return None
    import sympy
    from sympy.concrete.gosper import gosper_sum

    from ..language.errors import InputError
    from ..language.symbolic import from_sympy, to_sympy

    scene.workshop.budget.spend(300)
    k, n, label = sympy.Symbol(e.label), sympy.Symbol("#n"), fresh("n", scene.context.indices)
    try:
        found = gosper_sum(to_sympy(e.args[0], {e.label: k}), (k, to_sympy(e.args[1]), n))
        value = (
            substitute(from_sympy(sympy.factor(found)), {Expr("name", label="#n"): bound(label)})
            if found is not None
            else None
        )
    except (InputError, sympy.PolynomialError, NotImplementedError):
        return None
    partial = Expr("Sum", e.args[0], e.args[1], bound(label), label=e.label)
    return value and Expr("ForAll", eq(partial, value), *e.args[1:], label=label)


def contraction(formula: Expr, scene: Scene) -> Expr | None:
    """From V[t+1] <= q*V[t] + c for each t, the lemma that bounds V[t] by powers of q."""
    relation, low, high = formula.args
    if relation.op not in ("<=", ">=") or high is FOREVER:
        return None
    normal, t = scene.context.normal, bound(formula.label)
    for side in relation.args:
        potential = substitute(side, {t: t - 1}) * (1 if side is relation.args[relation.op == ">="] else 0)
        now, rest = normal(potential), normal(gap(relation)) + normal(side)
        before, after = (by_terms(p, lambda a: formula.label in a.free) for p in (now, rest))
        if not (timed := [m for m in before if m]):
            continue
        q = after.get(timed[0], Frac.of(0)) / before[timed[0]]
        drift = rest - q * now
        if q and formula.label not in tree(drift).free | tree(q).free:
            start = substitute(potential, {t: low})
            if q == Frac.of(1):
                bound_at_t = start + tree(drift) * (t - low)
            else:
                limit = tree(drift / (Frac.of(1) - q))
                bound_at_t = tree(q) ** (t - low) * (start - limit) + limit
            return Expr("ForAll", ge(bound_at_t, potential), low, high + 1, label=formula.label)
    return None


def lemmas_for(scene: Scene) -> Iterator[Expr]:
    """Guesses at what holds for each index: a bound by powers, the goal term by term, a closed form."""
    context, target = scene.context, scene.target
    powers = filter(None, (contraction(f, scene) for f in reversed(context.facts) if f.op == "ForAll" and not f.free))
    yield from () if sums_in(target) else powers
    label = fresh("t", context.indices)
    t, sign = bound(label), "==" if scene.goal.op == "==" else ">="
    goals = [target]
    for fact in (fact for fact in scene.facts if sums_in(fact.value) and sign != "=="):
        ours, theirs = (by_terms(p, lambda a: is_moment(a, context.normal)) for p in (target, fact.value))
        goals += [target - fact.value * (ours[m] / theirs[m]) for m in ours if m and m in theirs][:1]
    for p in goals:
        if not (found := summand(p, scene, label)):
            continue
        body, rest, (low, high) = found
        count = high - low + 1
        bodies = [body * count + tree(rest), body] if rest else [body]
        for start, potential in _potentials(scene, p):
            step = substitute(potential, {t: t + 1})
            bodies.append((body + potential - step) * count + tree(rest - start))
        yield from (Expr("ForAll", Expr(sign, b, ZERO), low, high, label=label) for b in bodies)
    yield from powers
    for e in closed_nodes([scene.goal], context.indices):  # Jensen's inequality, from the tangent at the mean
        if e.op == "call" and (inside := next((s for s in e.args[1].walk() if s.op == "Sum"), None)):
            points = [
                a
                for a in deep_atoms(context.normal(body_at(inside, t)))
                if label in a.free and context.normal.statement.varies(a)
            ]
            for mu in [mu for mu in scene.statement.given(e.args[0], "strongly_convex") if mu.op != "neg" and points]:
                tangent = law_instance(context.normal, "curvature", (e.args[0], mu, e.args[1], points[-1]))[1]
                yield for_all(tangent, label, *inside.args[1:])
    yield from filter(None, (closed_form(e, scene) for e in sums_in(target)))


def _potentials(scene: Scene, p: Frac) -> Iterator[tuple[Frac, Expr]]:
    """The part of a bound that speaks of the first point, and the same at index `t`."""
    statement, normal = scene.statement, scene.context.normal
    t = bound(fresh("t", scene.context.indices))
    parts = [Frac({m: c}, p.den) for m, c in p.num.items() if any(is_moment(a, normal) for a in monomial(m).atoms)]
    start = total(part for part in parts if all(statement.kind(e) != "integers" for e in tree(part).walk()))
    options: dict[Expr, list[Expr]] = {}  # for each atom of a first value, what it is in terms of a later one
    for label, recursion in statement.recursions.items():
        first = normal(recursion.starts[-1])
        for atom in (a for a in first.atoms if a in tree(start).walk() and a.key not in first.denominator.keys):
            by = coefficients(first, atom)
            if set(by) <= {0, 1} and statement.varies(atom) == statement.varies(at(label, t)) and by[1].constant:
                options.setdefault(atom, []).append(tree((Frac.atom(at(label, t)) - by.get(0, Frac.of(0))) / by[1]))
                break
    for e in tree(start).walk():
        if e.op == "at" and len(e.args) == 1 and statement.kind(e) in ("scalars", "vectors") and e.args[0].op == "num":
            options[e] = [at(e.label, t)]
    for choice in list(product(*options.values()))[:3] if options else []:
        moved = substitute(tree(start), dict(zip(options, choice, strict=True)))
        yield start, Expr("E", moved) if normal.clock.random(moved) else moved


def invariants(scene: Scene, horizon: Expr) -> Iterator[Expr]:
    """The goal with a term added that an induction may need."""
    p = scene.target
    for factor, n in factors(p.denominator)[1]:
        p *= factor**n if horizon in tree(factor).walk() else 1
    label = fresh("t", scene.context.indices)
    ends = [Time.of(e.args[2] + 1) for e in sums_in(p)] or [
        time for name_, time in references(tree(p)) if name_ and time.terms
    ]
    for end in sorted(
        {time.plus(Time(k)) for time in ends for k in (0, 1)[: 1 + (not sums_in(p))]}, key=lambda time: time.offset
    ):
        for _, potential in _potentials(scene, p):
            yield ge(tree(p), substitute(potential, {bound(label): index_of(end)}))
    for e in (e for e in closed_nodes([scene.goal], scene.context.indices) if e.op == "Sum"):
        if last := leading(e):  # the end term of a summation by parts
            yield from (ge(tree(scene.target), last * sign) for sign in (-1, 1))
    if found := summand(p, scene, label):
        body, _, span = found
        for increment in (body, *_less_a_hypothesis(scene, body, label)):
            e = Expr("Sum", increment, *span, label=label)
            yield from (ge(tree(p), end) for end in (leading(e), _tail(scene, e)) if end)


def _less_a_hypothesis(scene: Scene, body: Expr, label: str) -> Iterator[Expr]:
    """A summand less the multiple of a known `ForAll` that takes one of its terms away."""
    normal, value = scene.context.normal, scene.context.normal(body)

    def by_member(p: Frac) -> dict[Monomial, Frac]:
        return by_terms(p, lambda a: any(e.op == "at" and label in e.free for e in a.walk()))

    ours = by_member(value)
    for formula in (f for f in scene.context.facts if f.op == "ForAll" and f.args[0].op != "ForAll" and not f.free):
        known = normal(gap(body_at(formula, bound(label))))
        theirs = by_member(known)
        for m in [m for m in ours if m and m in theirs and len(theirs) > 1][:1]:
            yield tree(value - known * (ours[m] / theirs[m]))


def _tail(scene: Scene, e: Expr) -> Expr | None:
    """The integral test. If each term is f(u) times the growth of u, the terms to come add up to an integral of f."""
    t, normal = bound(e.label), scene.context.normal
    body = normal(e.args[0])
    below = [a.args[0] for a in deep_atoms(body) if a.op in ("inv", "root", "pow") and e.label in a.args[0].free]
    if not below:
        return None
    u = next((a for a in deep_atoms(normal(below[0])) if e.label in a.free and a.op in ("at", "Sum")), t)
    if u.op == "Sum":
        growth = body_at(u, u.args[2])
    elif u.label in scene.statement.recursions:
        growth = scene.statement.recursions[u.label].value(u.args[0]) - substitute(u, {t: t - 1})
    else:
        growth = u - substitute(u, {t: t - 1})
    x = name("#x")
    integrand = substitute(tree(body / normal(growth)), {u: x}) if normal(growth) else t
    if e.label in integrand.free or any(node.op == "E" for node in integrand.walk()):
        return None
    scene.workshop.budget.spend(300)
    from ..language.symbolic import antiderivative

    found = antiderivative(integrand, x)
    return found and substitute(substitute(found, {x: u}), {t: e.args[2]})
