"""The rules of proof. The first kind derives a fact from others. The second reduces a goal to others.

A fact says that a term is `>= 0`, `> 0` or `== 0`, at every outcome and coordinate where the context's cases hold.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from math import floor

from ..language.errors import Rejected, require
from ..language.tree import (
    POINT,
    REAL,
    Expr,
    body_at,
    both,
    bound,
    clauses,
    eq,
    for_all,
    gap,
    ge,
    gt,
    number,
    substitute,
    term,
)
from .algebra import Frac, factors, total
from .calculus import Derivative
from .citation import cited_instance
from .context import Context, Fact
from .definedness import FOREVER
from .enclosing import bounds
from .laws import free_indices, law_instance
from .proofs import Proof, each


def check(context: Context, proof: Proof, goal: Expr) -> None:
    """Raise `Rejected` unless the proof shows the goal. A false constant fact, such as -1 >= 0, shows any."""
    context.scoped(goal)
    if proof.rule in REDUCTIONS:
        REDUCTIONS[proof.rule](context, proof, goal)
        return
    fact = derive(context, proof)
    if not fact.absurd:
        wanted = context.read(goal)
        require(fact.value == wanted.value, "the proof ends in another relation than the goal")
        require(wanted.sign in (fact.sign, ">="), "the proof ends in a weaker relation than the goal")


def derive(context: Context, proof: Proof) -> Fact:
    if proof not in context.derived:
        if proof.rule not in DERIVATIONS:
            raise Rejected(f"`{proof.rule}` is not a rule here")
        fact = DERIVATIONS[proof.rule](context, proof)
        context.derived[proof] = Fact(context.reduce(fact.value), fact.sign)
    return context.derived[proof]


# Signs


def _weight(context: Context, proof: Proof) -> Fact:
    """c > 0, for a positive number c."""
    (c,) = proof.terms
    require(c.op == "num" and Fraction(c.label) > 0, "a weight must be positive")
    return Fact(context.normal(c), ">")


def _square(context: Context, proof: Proof) -> Fact:
    """a^2 >= 0; and a^2 > 0 if no factor of a is ever zero."""
    (a,) = proof.terms
    value = context.normal(context.scoped(a))
    nonzero = value and all(factor in context.normal.nonzero for factor, _ in factors(value)[1])
    return Fact(value * value, ">" if nonzero else ">=")


def _plus(context: Context, proof: Proof) -> Fact:
    """A sum of facts is positive if one of them is, and zero if all are."""
    facts = [derive(context, part) for part in proof.premises]
    signs = {fact.sign for fact in facts}
    return Fact(total(fact.value for fact in facts), ">" if ">" in signs else ">=" if ">=" in signs else "==")


def _times(context: Context, proof: Proof) -> Fact:
    """A product of facts is zero if one of them is, and positive if all are."""
    facts = [derive(context, part) for part in proof.premises]
    signs = {fact.sign for fact in facts}
    value = reduce(Frac.__mul__, (fact.value for fact in facts), Frac.of(1))
    return Fact(value, "==" if "==" in signs else ">=" if ">=" in signs else ">")


def _inverse(context: Context, proof: Proof) -> Fact:
    """From a > 0, 1/a > 0."""
    (positive,) = proof.premises
    fact = derive(context, positive)
    require(fact.sign == ">", "only what is positive can be inverted")
    return Fact(Frac.of(1) / fact.value, ">")


def _scale(context: Context, proof: Proof) -> Fact:
    """From a == 0, c*a == 0 for any term c."""
    (factor,), (equation,) = proof.terms, proof.premises
    fact = derive(context, equation)
    require(fact.sign == "==", "only an equation can be scaled by any term")
    return Fact(context.value(factor) * fact.value, "==")


def _antisymmetry(context: Context, proof: Proof) -> Fact:
    """From a >= 0 and -a >= 0, a == 0."""
    above, below = (derive(context, part) for part in proof.premises)
    require(not above.value + below.value, "the two bounds are not opposite")
    return Fact(above.value, "==")


def _round(context: Context, proof: Proof) -> Fact:
    """For a whole number n: from n >= c, n >= ceil(c); and from n > c, n >= floor(c) + 1."""
    (inequality,) = proof.premises
    fact = derive(context, inequality)
    limit = -fact.value.constant_term
    whole = fact.value + limit
    require(context.normal.is_whole(whole), "only a whole number can be rounded")
    return Fact(whole - (floor(limit) + 1 if fact.sign == ">" else -floor(-limit)), ">=")


# What is given


def _fact(context: Context, proof: Proof) -> Fact:
    """A hypothesis or earlier line. A `ForAll` is taken at whole numbers, each proved to be within its two ends."""
    formula, *indices = proof.terms
    require(formula in context.facts, "this is not a known fact")
    for index, above, below in zip(indices, proof.premises[::2], proof.premises[1::2], strict=True):
        require(formula.op == "ForAll", "only a `ForAll` has instances")
        _, low, high = formula.args
        context.normal.index(index)
        check(context, above, ge(index, low))
        if high is not FOREVER:
            check(context, below, ge(high, index))
        formula = body_at(formula, index)
    return context.read(formula)


def _law(context: Context, proof: Proof) -> Fact:
    """A law of the theories, at terms for which its premises are proved."""
    require(free_indices(proof.name, proof.terms) <= context.indices, "an index is not bound")
    premises, conclusion = law_instance(context.normal, proof.name, proof.terms)
    check(context, each(*proof.premises), Expr("and", *premises))
    return context.read(conclusion)


def defining_equation(context: Context, member: Expr) -> tuple[tuple[Expr, ...], Expr]:
    """The premises and the equation by which a recursion defines one of its members."""
    recursions = context.normal.statement.recursions
    require(member.op == "at" and member.label in recursions, "this is no member of a recursion")
    recursion, (index,) = recursions[member.label], member.args
    start = number(index)
    if start is not None and start.denominator == 1 and recursion.first <= start <= recursion.last:
        return (), eq(member, recursion.starts[int(start) - recursion.first])
    return (gt(index, recursion.last),), eq(member, recursion.value(index))


def _definition(context: Context, proof: Proof) -> Fact:
    """x[t] is its first value; or, if t is proved to be past the first values, what the rule of x gives."""
    (member,) = proof.terms
    premises, equation = defining_equation(context, context.scoped(member))
    check(context, each(*proof.premises), Expr("and", *premises))
    return context.read(equation)


def _enclosure(context: Context, proof: Proof) -> Fact:
    """A term without names lies between the ends of the ball that interval arithmetic gives it."""
    (a,) = proof.terms
    low, high = map(term, bounds(a))
    return context.read(ge(a, low) if proof.name == "lower" else ge(high, a))


def _shown(context: Context, proof: Proof) -> Fact:
    """A relation that has been proved as a goal."""
    (relation,), (inner,) = proof.terms, proof.premises
    check(context, inner, relation)
    return context.read(relation)


def _apart(context: Context, proof: Proof) -> Fact:
    """What follows before any atom is eliminated also holds after."""
    (inner,) = proof.premises
    return derive(context.apart, inner)


# Monotone operations


def _mean(context: Context, proof: Proof) -> Fact:
    """From a >= 0 at every outcome, E(a) >= 0, or E(a, t) >= 0. A case that holds at some outcomes may not be used."""
    (inner,) = proof.premises
    require(len(proof.terms) < 2, "an expectation has one time")
    time = context.normal.index(context.scoped(proof.terms[0])) if proof.terms else None
    fact = derive(context.everywhere, inner)
    return Fact(context.normal.expectation(fact.value, time), fact.sign)


def _trace(context: Context, proof: Proof) -> Fact:
    """From a >= 0 at every coordinate, its sum over the coordinates is too. There is at least one coordinate."""
    (inner,) = proof.premises
    fact = derive(context.everywhere, inner)
    return Fact(context.normal.trace(fact.value), fact.sign)


def _entry(context: Context, proof: Proof) -> Fact:
    """From a >= 0 at every coordinate, a is at most its sum over the coordinates."""
    (inner,) = proof.premises
    fact = derive(context.everywhere, inner)
    return Fact(context.normal.trace(fact.value) - fact.value, ">=")


def _largest(context: Context, proof: Proof) -> Fact:
    """From c >= abs(s) at every coordinate, for a scalar c, c >= norm(s): the largest entry is one of them."""
    (s, limit), (at_each_entry,) = proof.terms, proof.premises
    require(not context.normal.statement.varies(limit), "the bound must be a scalar")
    check(context.everywhere, at_each_entry, ge(limit, Expr("abs", s)))
    return context.read(ge(limit, Expr("maxnorm", s)))


def interval(context: Context, x: Expr, a: Expr, b: Expr, strict: bool) -> Context:
    """Any real x between a and b. Like a case, that may hold at only some outcomes and coordinates."""
    require(x.label.startswith(REAL), "a derivative is taken in a real number")
    compare = gt if strict else ge
    return context.binding(x.label).assuming(compare(x, context.scoped(a))).assuming(compare(context.scoped(b), x))


def _monotone(context: Context, proof: Proof) -> Fact:
    """The mean value theorem: from b >= a, with f continuous on [a, b] and f' >= 0 on (a, b), f(b) >= f(a).

    If b > a and f' > 0, then f(b) > f(a).
    """
    (f, a, b), (ordered, is_continuous, is_smooth, rises) = proof.terms, proof.premises
    x = bound(proof.name)
    derivative = Derivative(context.normal, x)
    slope = derivative.of(f)
    continuous, smooth = Expr("and", *derivative.continuous), Expr("and", *derivative.smooth)
    check(interval(context, x, a, b, strict=False), is_continuous, continuous)
    inside = interval(context, x, a, b, strict=True).having(continuous)
    check(inside, is_smooth, smooth)
    inside = inside.having(smooth)
    width, rise = derive(context, ordered), derive(inside, rises)
    require(width.value == context.value(b - a) and rise.value == inside.value(slope), "this is not the derivative")
    change = context.value(substitute(f, {x: b}) - substitute(f, {x: a}))
    return Fact(change, ">" if width.sign == rise.sign == ">" else ">=")


def _sum(context: Context, proof: Proof) -> Fact:
    """From a[t] >= 0 on a range, the sum is not negative. It is not strict, since the range may be empty."""
    (formula,) = proof.terms
    require(formula in context.facts and formula.op == "ForAll", "only a known `ForAll` can be summed")
    relation, low, high = formula.args
    require(relation.op != "ForAll", "only a relation can be summed")
    summed = Expr("Sum", gap(relation), low, high, label=formula.label)
    return Fact(context.value(summed), "==" if relation.op == "==" else ">=")


def _specialise(context: Context, proof: Proof) -> Fact:
    """What holds at every fixed point y holds at any vector. At a random one, only if no expectation is taken."""
    (relation, vector), (at_any_point,) = proof.terms, proof.premises
    require(proof.name.startswith(POINT), "only a point can be specialised")
    has_mean = any(e.op == "E" for e in relation.walk())
    require(not (has_mean and context.normal.clock.random(vector)), "a random vector cannot go under `E`")
    check(context.binding(proof.name), at_any_point, relation)
    return context.read(substitute(relation, {bound(proof.name): context.scoped(vector)}))


def _infimum(context: Context, proof: Proof) -> Fact:
    """From a*F(y) + b >= 0 at every point y, a*inf(F) + b >= 0: take points at which F tends to its infimum."""
    (f, a, b), (at_any_point,) = proof.terms, proof.premises
    require(proof.name.startswith(POINT) and context.normal.statement.has_infimum(f), "there is no such infimum")
    limit = context.value(a * Expr("inf", f) + b)  # which also checks that y is not free in these
    check(context.binding(proof.name), at_any_point, ge(a * Expr("call", f, bound(proof.name)) + b))
    return Fact(limit, ">=")


# Goals


def _have(context: Context, proof: Proof, goal: Expr) -> None:
    """Prove a formula first, and then the goal with its help."""
    (formula,), (first, then) = proof.terms, proof.premises
    check(context, first, formula)
    check(context.having(formula), then, goal)


def _each(context: Context, proof: Proof, goal: Expr) -> None:
    """Prove each clause of the goal."""
    require(len(proof.premises) == len(clauses(goal)), "each clause needs a proof")
    for part, clause in zip(proof.premises, clauses(goal), strict=True):
        check(context, part, clause)


def inductive(context: Context, goal: Expr, label: str) -> tuple[Context, Expr]:
    """For a `ForAll`: any index of its range, with the goal known at all earlier ones; and the goal at that index."""
    require(goal.op == "ForAll" and not label.startswith((POINT, REAL)), "induction needs a `ForAll`")
    n, (body, low, high) = bound(label), goal.args
    known = [ge(n, context.normal.index(low))]
    if high is not FOREVER:
        known.append(ge(context.normal.index(high), n))
    known.append(for_all(body, goal.label, low, n - 1))
    return context.binding(label).adding(both(*known)), body_at(goal, n)


def _induction(context: Context, proof: Proof, goal: Expr) -> None:
    """Strong induction over the range of a `ForAll`, with a fresh index."""
    (step,) = proof.premises
    inner, body = inductive(context, goal, proof.name)
    check(inner, step, body)


def _cases(context: Context, proof: Proof, goal: Expr) -> None:
    """At each outcome and coordinate, a > 0 or -a >= 0."""
    (a,), (if_positive, otherwise) = proof.terms, proof.premises
    context.value(a)
    check(context.assuming(gt(a)), if_positive, goal)
    check(context.assuming(ge(-a)), otherwise, goal)


def _rewrite(context: Context, proof: Proof, goal: Expr) -> None:
    """With a known equation x == a for an atom x, read x as a from now on, also inside other atoms."""
    (equation,), (then,) = proof.terms, proof.premises
    check(context.rewriting(equation), then, goal)


def _eliminate(context: Context, proof: Proof, goal: Expr) -> None:
    """With a derived equation a == 0, read the atom x as x - a, but not inside other atoms."""
    (atom,), (equation, then) = proof.terms, proof.premises
    check(context.eliminating(atom, derive(context, equation)), then, goal)


def _cite(context: Context, proof: Proof, goal: Expr) -> None:
    """Use a proved claim, at an instance where its hypotheses are proved at every outcome."""
    hypotheses, then = proof.premises
    needed, conclusion = cited_instance(context, proof.name, proof.terms)
    check(context.everywhere, hypotheses, Expr("and", *needed))
    check(context.having(conclusion), then, goal)


DERIVATIONS: dict[str, Callable[[Context, Proof], Fact]] = {
    "weight": _weight,
    "square": _square,
    "plus": _plus,
    "times": _times,
    "inverse": _inverse,
    "scale": _scale,
    "antisymmetry": _antisymmetry,
    "round": _round,
    "fact": _fact,
    "law": _law,
    "definition": _definition,
    "enclosure": _enclosure,
    "shown": _shown,
    "apart": _apart,
    "mean": _mean,
    "trace": _trace,
    "entry": _entry,
    "largest": _largest,
    "monotone": _monotone,
    "sum": _sum,
    "specialise": _specialise,
    "infimum": _infimum,
}
REDUCTIONS: dict[str, Callable[[Context, Proof, Expr], None]] = {
    "have": _have,
    "each": _each,
    "induction": _induction,
    "cases": _cases,
    "rewrite": _rewrite,
    "eliminate": _eliminate,
    "cite": _cite,
}
