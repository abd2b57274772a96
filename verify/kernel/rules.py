"""The rules of proof. A proof is a tree whose nodes are rules, with terms and proofs as arguments."""

from fractions import Fraction
from functools import reduce
from math import floor

from ..language.errors import Rejected, require
from ..language.tree import Expr, body_at, both, bound, clauses, gap
from .algebra import Frac, factors, total
from .axioms import axiom, ge, gt
from .citation import instance
from .context import Context, Fact
from .definedness import FOREVER
from .normal import POINT


def inductive(context: Context, goal: Expr, label: str) -> tuple[Context, Expr]:
    """For a `ForAll`: any index of its range, with the goal known at all earlier ones."""
    require(goal.op == "ForAll" and not label.startswith(POINT), "induction needs a `ForAll`")
    n, (body, low, high) = bound(label), goal.args
    ends = [ge(n, context.normal.index(low))] + ([] if high is FOREVER else [ge(context.normal.index(high), n)])
    earlier = Expr("ForAll", body, low, n - 1, label=goal.label)
    return context.binding(label).adding(both(*ends, earlier)), body_at(goal, n)


def check(context: Context, proof: Expr, goal: Expr) -> None:
    """Raise `Rejected` unless the proof shows the goal."""
    context.scoped(goal)
    match proof.parts:
        case "have", formula, first, then:
            check(context, first, formula)
            check(context.having(formula), then, goal)
        case ("each", *proofs):
            require(len(proofs) == len(clauses(goal)), "each clause needs a proof")
            for part, clause in zip(proofs, clauses(goal), strict=True):
                check(context, part, clause)
        case "induction", then:
            inner, body = inductive(context, goal, proof.label)
            check(inner, then, body)
        case "cases", a, if_positive, otherwise:
            context.value(a)
            check(context.assuming(gt(a)), if_positive, goal)
            check(context.assuming(ge(-a)), otherwise, goal)
        case "rewrite", equation, then:
            check(context.rewriting(equation), then, goal)
        case "eliminate", atom, equation, then:
            check(context.eliminating(atom, derive(context, equation)), then, goal)
        case "cite", values, time, premises, then:
            needed, conclusion = instance(context, proof.label, values.args, time.args)
            check(context.everywhere, premises, Expr("and", *needed))
            check(context.having(conclusion), then, goal)
        case _:
            fact = derive(context, proof)
            if not fact.absurd:
                wanted = context.read(goal)
                require(fact.value == wanted.value, "the proof ends in another relation than the goal")
                require(wanted.sign in (fact.sign, ">="), "the proof ends in a weaker relation than the goal")


def derive(context: Context, proof: Expr) -> Fact:
    if proof not in context.derived:
        fact = _derive(context, proof)
        context.derived[proof] = Fact(context.reduce(fact.value), fact.sign)
    return context.derived[proof]


def add(facts: list[Fact]) -> Fact:
    signs = {fact.sign for fact in facts}
    return Fact(total(fact.value for fact in facts), ">" if ">" in signs else ">=" if ">=" in signs else "==")


def multiply(facts: list[Fact]) -> Fact:
    signs = {fact.sign for fact in facts}
    value = reduce(Frac.__mul__, (fact.value for fact in facts), Frac.of(1))
    return Fact(value, "==" if "==" in signs else ">=" if ">=" in signs else ">")


def _derive(context: Context, proof: Expr) -> Fact:
    normal = context.normal
    match proof.parts:
        case ("num",):
            require(Fraction(proof.label) > 0, "a weight must be positive")
            return Fact(normal(proof), ">")
        case "square", a:
            p = normal(context.scoped(a))
            return Fact(p * p, ">" if p and all(factor in normal.nonzero for factor, _ in factors(p)[1]) else ">=")
        case ("plus", *proofs):
            return add([derive(context, part) for part in proofs])
        case ("times", *proofs):
            return multiply([derive(context, part) for part in proofs])
        case "inverse", a:
            fact = derive(context, a)
            require(fact.sign == ">", "only what is positive can be inverted")
            return Fact(Frac.of(1) / fact.value, ">")
        case "scale", a, equation:
            fact = derive(context, equation)
            require(fact.sign == "==", "only an equation can be scaled by any term")
            return Fact(context.value(a) * fact.value, "==")
        case "antisymmetry", a, b:
            require(not derive(context, a).value + derive(context, b).value, "the two bounds are not opposite")
            return Fact(derive(context, a).value, "==")
        case "round", a:
            fact = derive(context, a)
            c = Fraction(str(fact.value.num.get((), 0)))
            require(normal.is_whole(fact.value - c), "only a whole number can be rounded")
            return Fact(fact.value - c + (-floor(-c) - 1 if fact.sign == ">" else floor(c)), ">=")
        case "apart", inner:
            return derive(context.apart, inner)
        case "shown", relation, inner:
            check(context, inner, relation)
            return context.read(relation)
        case ("fact", formula, *indices):
            require(formula in context.facts, "this is not a known fact")
            for choice in indices:
                require(formula.op == "ForAll", "only a `ForAll` has instances")
                (index, above, below), (_, low, high) = choice.args, formula.args
                normal.index(index)
                check(context, above, ge(index, low))
                if high is not FOREVER:
                    check(context, below, ge(high, index))
                formula = body_at(formula, index)
            return context.read(formula)
        case "axiom", terms, premises:
            needed, conclusion = axiom(normal, proof.label, context.scoped(terms).args)
            check(context, Expr("each", *premises.args), Expr("and", *needed))
            return context.read(conclusion)
        case ("mean", a, *time) if len(time) < 2:
            fact = derive(context.everywhere, a)
            return Fact(normal.mean(fact.value, normal.index(context.scoped(time[0])) if time else None), fact.sign)
        case "trace", a:
            fact = derive(context.everywhere, a)
            return Fact(normal.trace(fact.value), fact.sign)
        case "sum", formula if formula in context.facts and formula.op == "ForAll":
            relation, low, high = formula.args
            require(relation.op != "ForAll", "only a relation can be summed")
            summed = Expr("Sum", gap(relation), low, high, label=formula.label)
            return Fact(context.value(summed), "==" if relation.op == "==" else ">=")
        case "infimum", f, a, b, inner if proof.label.startswith(POINT):
            # a*F(y) + b >= 0 for every y, hence in the limit
            require(normal.statement.has_infimum(f), "no infimum")
            context.scoped(Expr("terms", f, a, b))
            check(context.binding(proof.label), inner, ge(a * Expr("call", f, bound(proof.label)) + b))
            return Fact(context.value(a * Expr("inf", f) + b), ">=")
    raise Rejected(f"`{proof.op}` is not a rule here")
