"""Read the certificates of release 0.1. The result is untrusted, like any other certificate.

There a proof was a tree of the same nodes as a term, a claim was known by a digest, and the inequalities of a function
were cited by their place in a list.
"""

from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from typing import Any

from ..kernel import proofs
from ..kernel.proofs import POSITIVE_ONE, Proof, law
from ..kernel.verdicts import wording
from ..language.errors import require
from ..language.statement import Statement
from ..language.tree import INDEX, ZERO, Expr, body_at

_TERMS_FIRST = {  # how many arguments of a rule are terms; the others are proofs
    "square": 1,
    "scale": 1,
    "shown": 1,
    "sum": 1,
    "infimum": 3,
    "have": 1,
    "cases": 1,
    "rewrite": 1,
    "eliminate": 1,
}
_OF_RANGES = {
    ("empty range", "Sum"): "empty sum",
    ("empty range", "Product"): "empty product",
    ("last term", "Sum"): "last term",
    ("last term", "Product"): "last factor",
    ("shift", "Sum"): "shifted sum",
    ("shift", "Product"): "shifted product",
    ("telescoping", "Sum"): "telescoping",
}
_SERIES = {
    ("series of exp", "1"): "tangent below exp",
    ("series of exp", "2"): "cubic below exp",
    ("series of exp", "3"): "quintic below exp",
    ("series of log", "2"): "cubic above log",
    ("series of log", "3"): "quintic above log",
}


def wording_of(digest: str, statement: Statement) -> dict[str, Any]:
    """The statement's wording, if it is the one with this digest."""
    declared = [
        (label, d.kind, d.indexed, [p.key for p in d.properties]) for label, d in sorted(statement.declared.items())
    ]
    defined = [(label, [(a.key, b.key) for a, b in d.lines]) for label, d in sorted(statement.definitions.items())]
    parts = statement.assume, [statement.show], [step.formula for step in statement.steps]
    formulas = [[e.key for e in part] for part in parts]
    require(digest == sha256(repr((declared, defined, formulas)).encode()).hexdigest(), "it is for another claim")
    return wording(statement)


def converted(tree: Expr, statement: Statement) -> Proof:
    @cache
    def convert(e: Expr) -> Proof:
        match e.parts:
            case ("num",):
                return Proof("weight", [e])
            case ("mean", inner, *time):
                return Proof("mean", time, [convert(inner)])
            case ("fact", formula, *choices):
                in_range = [convert(end) for choice in choices for end in choice.args[1:]]
                return proofs.fact(formula, [choice.args[0] for choice in choices], in_range)
            case "cite", values, time, hypotheses, then:
                return proofs.cite(e.label, [*values.args, *time.args], convert(hypotheses), convert(then))
            case "axiom", terms, premises:
                return _axiom(e.label, terms.args, list(map(convert, premises.args)), statement)
        count = _TERMS_FIRST.get(e.op, 0)
        return Proof(e.op, e.args[:count], list(map(convert, e.args[count:])), e.label)

    return convert(tree)


def _axiom(label: str, terms: tuple[Expr, ...], given: list[Proof], statement: Statement) -> Proof:
    match Expr(label, *terms).parts:
        case "property", f, x, y, place:
            return list(_listed(statement, f, x, y))[int(place.label)]
        case "above" | "below", s, place:
            return law(label, s, *statement.properties(s)[int(place.label)].args)
        case "start" | "recursion", member:
            return proofs.definition(member, *given)
        case "lower enclosure" | "upper enclosure", number:
            return proofs.enclosure(number, label.split()[0])
        case "series of exp" | "series of log", a, order:
            return law(_SERIES[label, order.label], a, given=given)
        case "power of a sum", *_ if given[2] is POSITIVE_ONE:
            return law("power of a sum, whole exponents", *terms, given=given[:2])
        case "power of a product", *_ if not given:
            return law("power of a product, whole exponent", *terms)
        case _, e, *rest if (label, e.op) in _OF_RANGES:
            return law(_OF_RANGES[label, e.op], body_at(e, INDEX), *e.args[1:], *rest, given=given)
    return law(label, *terms, given=given)


def _listed(statement: Statement, f: Expr, x: Expr, y: Expr) -> Iterator[Proof]:
    """The inequalities of a function or map at two points, in the order of release 0.1."""
    stated = statement.properties(f)
    stated += [prop for sample in statement.samples_of(f) for prop in statement.properties(sample)]

    def given(what: str) -> list[Expr]:
        inherited = what in ("smooth", "convex", "strongly_convex", "lipschitz")
        found = stated if inherited else statement.properties(f)
        return list(dict.fromkeys((*prop.args, ZERO)[0] for prop in found if prop.op == what))

    if statement.kind(f) == "maps":
        for limit in given("lipschitz"):
            yield law("sign of stretch", f, limit)
            yield from (law(title, f, limit, x, y) for title in ("Lipschitz", "Lipschitz in norm"))
        yield from (law("monotonicity", f, mu, x, y) for mu in given("monotone") + given("strongly_monotone"))
        yield from (law("cocoercivity", f, beta, x, y) for beta in given("cocoercive"))
        return
    for high in given("smooth"):
        yield law("sign of smoothness", f, high)
        yield from (law(title, f, high, x, y) for title in ("Lipschitz gradient", "Lipschitz gradient in norm"))
    yield from (law("smoothness", f, high, x, y) for high in given("smooth"))
    for low in given("convex") + given("strongly_convex") or [-high for high in given("smooth")]:
        yield law("curvature", f, low, x, y)
        for high in given("smooth"):
            yield law("order of curvatures", f, low, high)
            yield law("interpolation", f, low, high, x, y)
    for limit in given("lipschitz"):
        yield law("sign of slope", f, limit)
        yield from (law(title, f, limit, x) for title in ("bounded gradient", "bounded gradient in norm"))
        yield law("Lipschitz values", f, limit, x, y)
    if statement.has_infimum(f):
        yield law("infimum", f, x)
        yield from (law("PL", f, mu, x) for mu in given("pl"))
    yield from (law("variance", f, given("mean")[0], sigma, x) for sigma in given("variance"))
