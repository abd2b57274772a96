"""Every fact that the kernel takes on trust, as premises and a conclusion.

Each holds at every outcome and coordinate, for all terms, with the values that `normal.py` gives them.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from math import factorial

from ..language.errors import Rejected
from ..language.statement import FUNCTIONS, Statement
from ..language.tree import ONE, ZERO, Expr, body_at, bound, fresh, number, term
from ..models.reals import enclosure
from .normal import UNIT, Normal

Axiom = tuple[list[Expr], Expr]
_INHERITED = ("smooth", "convex", "strongly_convex", "lipschitz")  # a mean of samples has these too


def ge(a: Expr, b: Expr | int = 0) -> Expr:
    return Expr(">=", a, term(b))


def gt(a: Expr, b: Expr | int = 0) -> Expr:
    return Expr(">", a, term(b))


def eq(a: Expr, b: Expr | int = 0) -> Expr:
    return Expr("==", a, term(b))


def norm(v: Expr) -> Expr:
    return Expr("norm", v)


def log(a: Expr) -> Expr:
    return Expr("log", a)


def exp(a: Expr) -> Expr:
    return Expr("exp", a)


def arguments(statement: Statement, f: Expr, what: str) -> list[Expr]:
    """The argument of each property `what` of a function; 0 for a property that has none."""
    labels = [f.label]
    if what in _INHERITED:
        labels += [g for g in statement.names("samples") if (f,) in statement.given(g, "mean")]
    return list(dict.fromkeys((*args, ZERO)[0] for label in labels for args in statement.given(label, what)))


def properties(normal: Normal, f: Expr, x: Expr, y: Expr) -> Iterator[tuple[str, Expr]]:
    """What the properties of a function, sample or map say at two points."""
    statement, step = normal.statement, y - x

    def given(*whats: str) -> list[Expr]:
        return [argument for what in whats for argument in arguments(statement, f, what)]

    is_map = statement.kind(f) == "maps"
    g, h = (Expr("call" if is_map else "grad", f, point) for point in (x, y))
    for limit in given("lipschitz" if is_map else "smooth"):
        yield "sign", ge(limit)
        yield "Lipschitz", ge(limit**2 * norm(step) ** 2, norm(h - g) ** 2)
        yield "Lipschitz in norm", ge(limit * norm(step), norm(h - g))
    if is_map:
        for mu in given("monotone", "strongly_monotone"):
            yield "monotonicity", ge(Expr("dot", h - g, step), mu * norm(step) ** 2)
        for beta in given("cocoercive"):
            yield "cocoercivity", ge(Expr("dot", h - g, step), beta * norm(h - g) ** 2)
        return
    value, rise = Expr("call", f, x), Expr("call", f, y) - Expr("call", f, x)
    excess = rise - Expr("dot", g, step)
    for high in given("smooth"):
        yield "smoothness", ge(high / 2 * norm(step) ** 2, excess)
    for low in given("convex", "strongly_convex") or [-high for high in given("smooth")]:
        yield "curvature", ge(excess, low / 2 * norm(step) ** 2)
        for high in given("smooth"):
            yield "sign", ge(high, low)
            yield (
                "interpolation",
                ge((high - low) * (excess - low / 2 * norm(step) ** 2), norm(h - g - low * step) ** 2 / 2),
            )
    for limit in given("lipschitz"):
        yield "sign", ge(limit)
        yield "bounded gradient", ge(limit**2, norm(g) ** 2)
        yield "bounded gradient in norm", ge(limit, norm(g))
        yield "Lipschitz values", ge(limit * norm(step), rise)
    if statement.has_infimum(f):
        yield "infimum", ge(value, Expr("inf", f))
        for mu in given("pl"):
            yield "PL", ge(norm(g) ** 2, mu * 2 * (value - Expr("inf", f)))
    for sigma in given("variance"):
        if normal.clock.known(x, (*f.args, ZERO)[0]):
            yield "variance", ge(sigma**2, Expr("E", norm(g - Expr("grad", given("mean")[0], x)) ** 2, *f.args))


def _whole(e: Expr, low: int, high: int) -> int:
    n = number(e)
    if n is None or n.denominator != 1 or not low <= n <= high:
        raise Rejected("an axiom needs a small whole number")
    return int(n)


def _series(a: Expr, coefficients: list[Fraction]) -> Expr:
    return reduce(Expr.__add__, (term(c) * a**i for i, c in enumerate(coefficients)))


def _of_names(normal: Normal, label: str, terms: tuple[Expr, ...]) -> Axiom | None:
    statement = normal.statement
    match Expr(label, *terms).parts:
        case "property", f, x, y, n if statement.kind(f) in FUNCTIONS:
            found = list(properties(normal, f, x, y))
            return [], found[_whole(n, 0, len(found) - 1)][1]
        case "above" | "below", s, n if statement.kind(s) == "scalings":
            limits = statement.given(s.label, "between")
            low, high = limits[_whole(n, 0, len(limits) - 1)]
            return [], ge(s, low) if label == "above" else ge(high, s)
        case "start" | "recursion", x if x.op == "at" and x.label in statement.recursions:
            d, (index,) = statement.recursions[x.label], x.args
            if label == "start":
                return [], eq(x, d.starts[_whole(index, d.first, d.last) - d.first])
            return [gt(index, d.last)], eq(x, d.value(index))
    return None


def _of_ranges(label: str, e: Expr, rest: tuple[Expr, ...]) -> Axiom | None:
    _, low, high = e.args
    t = bound(fresh(e.label, e.free.union(*(other.free for other in rest))))

    def over(body: Expr, first: Expr, last: Expr) -> Expr:
        return Expr(e.op, body, first, last, label=t.label)

    match Expr(label, *rest).parts:
        case ("empty range",):
            return [gt(low, high)], eq(e, int(e.op == "Product"))
        case ("last term",):
            join = "add" if e.op == "Sum" else "mul"
            return [ge(high, low)], eq(e, Expr(join, over(body_at(e, t), low, high - 1), body_at(e, high)))
        case "shift", k:
            return [], eq(e, over(body_at(e, t + k), low - k, high - k))
        case ("telescoping",) if e.op == "Sum":
            differences = over(body_at(e, t + 1) - body_at(e, t), low, high)
            return [ge(high + 1, low)], eq(differences, body_at(e, high + 1) - body_at(e, low))
    return None


def _of_numbers(normal: Normal, label: str, terms: tuple[Expr, ...]) -> Axiom | None:
    match Expr(label, *terms).parts:
        case ("unit",):
            return [], eq(norm(UNIT) ** 2, 1)
        case "lower enclosure", a:
            return [], ge(a, term(enclosure(a)[0]))
        case "upper enclosure", a:
            return [], ge(term(enclosure(a)[1]), a)
        case "reciprocal", a:
            return [gt(a * a)], eq(a * Expr("inv", a), 1)
        case "root sign", a, n:
            return [], ge(Expr("root", a, n))
        case "root", a, n:
            return [ge(a)], eq(Expr("root", a, n) ** n, a)
        case "taking roots" | "taking roots strictly", a, b, n:
            compare, degree = ge if label == "taking roots" else gt, _whole(n, 1, 100)
            return [ge(a), compare((a * 1) ** degree, (b * 1) ** degree)], compare(a, b)
        case "norm sign", v:
            return [], ge(norm(v))
        case "norm", v:
            return [], eq(norm(v) * norm(v), norm(v) ** 2)
        case "zero vector", v:
            return [ge(ZERO, norm(v) ** 2)], eq(v)
        case "Cauchy-Schwarz", u, v:
            return [], ge(norm(u) * norm(v), Expr("dot", u, v))
        case "triangle inequality", u, v:
            return [], ge(norm(u) + norm(v), norm(u + v))
        case "homogeneity", a, v if not normal.varies(a):
            return [ge(a)], eq(norm(a * v), a * norm(v))
        case "largest entry", s:
            return [], ge(Expr("maxnorm", s), Expr("abs", s))
        case "maximum bound", a, b:
            return [], ge(Expr("max", a, b), a)
        case "maximum", a, b:
            return [ge(a, b)], eq(Expr("max", a, b), a)
        case "concavity of log", a, b:
            return [gt(a), gt(b)], ge(a / b - 1, log(a) - log(b))
        case "log of a product", a, b:
            return [gt(a), gt(b)], eq(log(a * b), log(a) + log(b))
        case "series of log", a, n:  # the remainder of an odd degree is negative
            signs = [Fraction(0), *(Fraction((-1) ** i, i + 1) for i in range(2 * _whole(n, 1, 20) - 1))]
            return [gt(a)], ge(_series(a - 1, signs), log(a))
        case "log of exp", a:
            return [], eq(log(exp(a)), a)
        case "exp of log", a:
            return [gt(a)], eq(exp(log(a)), a)
        case "exp sign", a:
            return [], gt(exp(a))
        case "exp of a sum", a, b:
            return [], eq(exp(a + b), exp(a) * exp(b))
        case "series of exp", a, n:  # the remainder of an odd degree is positive
            return [], ge(exp(a), _series(a, [Fraction(1, factorial(i)) for i in range(2 * _whole(n, 1, 20))]))
        case "power sign", q, a:
            return [ge(q)], ge(q**a)
        case "power as exp", q, a:
            return [gt(q)], eq(q**a, exp(a * log(q)))
        case "order of powers", p, q, a:
            return [ge(p), ge(q, p), ge(a)], ge(q**a, p**a)
        case "power of a sum", q, a, b:
            whole = normal.is_whole(normal(a)) and normal.is_whole(normal(b))
            return [ge(a), ge(b), ge(ONE if whole else q)], eq(q ** (a + b), q**a * q**b)
        case "power of a sum, positive base", q, a, b:
            return [gt(q)], eq(q ** (a + b), q**a * q**b)
        case "power of a product", p, q, a:
            return [] if normal.is_whole(normal(a)) else [ge(p), ge(q)], eq((p * q) ** a, p**a * q**a)
        case "power below exp", q, a:
            return [ge(q), ge(a)], ge(exp(a * (q - 1)), q**a)
    return None


def axiom(normal: Normal, label: str, terms: tuple[Expr, ...]) -> Axiom:
    found = _of_names(normal, label, terms) or _of_numbers(normal, label, terms)
    if not found and terms and terms[0].op in ("Sum", "Product"):
        found = _of_ranges(label, terms[0], terms[1:])
    if not found:
        raise Rejected(f"there is no axiom '{label}' for these terms")
    return found
