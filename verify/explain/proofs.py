"""Checked proofs, written as a mathematician would."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from ..kernel.calculus import Derivative
from ..kernel.citation import cited_instance
from ..kernel.context import Context
from ..kernel.laws import law_instance
from ..kernel.proofs import Proof, times
from ..kernel.rules import defining_equation, derive, inductive
from ..language.printing import latex, latex_text, text
from ..language.statement import Statement
from ..language.tree import POINT, REAL, ZERO, Expr, body_at, both, bound, clauses, eq, ge, gt, substitute
from ..search.terms import is_moment
from .formulas import Tidier


class Writer(Tidier):
    def __init__(self, statement: Statement, typeset: bool = False) -> None:
        super().__init__(statement)
        self.typeset = typeset

    def show(self, e: Expr) -> str:
        e = self.named(e)
        return f"${latex(e)}$" if self.typeset else text(e).replace(POINT, "").replace(REAL, "")

    def words(self, words: str) -> str:
        return words if not self.typeset else r"$\times$" if words == "×" else latex_text(words)

    def proof(self, context: Context, proof: Proof, goal: Expr, pad: str) -> Iterator[str]:
        match proof.rule, proof.terms, proof.premises:
            case "have", (formula,), (first, then):
                if formula.op == "ForAll":
                    yield f"{pad}First, {self.show(self.formula(formula))}:"
                    yield from self.proof(context, first, formula, pad + "  ")
                yield from self.proof(context.having(formula), then, goal, pad)
            case "each", _, parts:
                for part, clause in zip(parts, clauses(goal), strict=True):
                    yield from self.proof(context, part, clause, pad)
            case "induction", _, (then,):
                yield f"{pad}Take any {self.show(bound(proof.name))} of the range, with the earlier ones known."
                inner, body = inductive(context, goal, proof.name)
                yield from self.proof(inner, then, body, pad)
            case "cases", (a,), (first, second):
                for case, sign, part in ((gt(a), ">", first), (ge(-a), "<=", second)):
                    yield f"{pad}If {self.show(Expr(sign, self.term(a), ZERO))}:"
                    yield from self.proof(context.assuming(case), part, goal, pad + "  ")
            case "rewrite", (equation,), (then,):
                left, written = equation.args[0], {e.op for e in goal.walk()}
                is_start = left.op == "at" and not equation.free
                if not is_start and (left.op != "max" or written & {"max", "min", "abs"}):
                    yield f"{pad}Put in {self.show(self.formula(equation))}."
                yield from self.proof(context.rewriting(equation), then, goal, pad)
            case "eliminate", (atom,), (equation, then):
                inner = context.eliminating(atom, derive(context, equation))
                yield f"{pad}Put {self.show(eq(self.atom(atom), self.value(inner.eliminated[-1][1])))}."
                yield from self.proof(inner, then, goal, pad)
            case "cite", terms, (_, then):
                conclusion = cited_instance(context, proof.name, terms)[1]
                yield f"{pad}The hypotheses of {self.words(proof.name)} hold here."
                yield from self.proof(context.having(conclusion), then, goal, pad)
            case "shown", (relation,), (only,):
                yield from self.proof(context, only, relation, pad)
            case "mean", (), (only,) if only.rule == "shown":
                yield f"{pad}Take the expectation of {self.show(self.formula(only.terms[0]))}:"
                yield from self.proof(context.everywhere, only, only.terms[0], pad + "  ")
            case "antisymmetry", _, parts:
                for part in parts:
                    yield from self.proof(context, part, goal, pad)
            case "infimum", (f, a, b), (only,):
                y = bound(proof.name)
                yield f"{pad}At any point {self.show(y)}, in place of the infimum:"
                yield from self.proof(context.binding(y.label), only, ge(a * Expr("call", f, y) + b), pad + "  ")
            case "largest", (s, limit), (only,):
                yield f"{pad}At each entry:"
                yield from self.proof(context.everywhere, only, ge(limit, Expr("abs", s)), pad + "  ")
            case "plus", _, (start, gain) if gain.rule == "monotone":
                f, a, b = gain.terms
                x, slope = bound(gain.name), Derivative(context.normal, bound(gain.name)).of(f)
                yield f"{pad}At one end, {self.fact(context, start)}."
                between = both(gt(self.term(b), x), gt(x, self.term(a)))
                curve = f"{self.show(self.term(f))} has the derivative {self.show(ge(self.term(slope)))}"
                yield f"{pad}Where {self.show(between)}, {curve}."
            case "law", terms, (_, powers) if proof.name.startswith("taking roots"):
                yield f"{pad}Both sides are raised to the power {terms[2].label}."
                yield from self.proof(context, powers, law_instance(context.normal, proof.name, terms)[0][1], pad)
            case _:
                added = proof.premises if proof.rule == "plus" else [proof]
                clash = "The facts clash. " if derive(context, proof).absurd else ""
                yield pad + clash + ("Add, with these weights:" if added else "The two sides are the same.")
                yield from (f"{pad}  {self.weighted(context, part)}" for part in added)

    def weighted(self, context: Context, proof: Proof) -> str:
        """A product, as a weight times the fact that speaks of vectors or functions."""
        parts = list(proof.premises) if proof.rule == "times" else [proof]
        about_moments = [p for p in parts if any(is_moment(a, self.plain) for a in derive(context, p).value.atoms)]
        if not about_moments:
            return self.signed(context, proof)
        main = about_moments[-1]
        parts.remove(main)
        weight = derive(context, times(*parts)).value
        if main.rule == "scale":
            weight, main = weight * context.value(main.terms[0]), main.premises[0]
        return f"{self.show(self.value(weight))}  {self.words('×')}  {self.fact(context, main)}"

    def fact(self, context: Context, proof: Proof) -> str:
        match proof.rule, proof.terms, proof.premises:
            case "apart", _, (inner,):
                return self.fact(context.apart, inner)
            case "mean", time, (inner,):
                given = "".join(f" at time {self.show(self.term(t))}" for t in time)
                return f"the expectation{given} of {self.fact(context.everywhere, inner)}"
            case "trace", _, (inner,) if inner.rule == "square":
                return f"the square {self.show(ge(Expr('norm', self.term(inner.terms[0])) ** 2))}"
            case "trace", _, (inner,):
                return f"the sum over coordinates of {self.signed(context.everywhere, inner)}"
            case "law", terms, _:
                return f"{proof.name}: {self.show(self.tidy(law_instance(context.normal, proof.name, terms)[1]))}"
            case "definition", (member,), _:
                return f"the definition: {self.show(self.tidy(defining_equation(context, member)[1]))}"
            case "specialise", (relation, vector), _:
                return self.show(self.formula(substitute(relation, {bound(proof.name): vector})))
            case "fact", (formula, *indices), _:
                return self.show(self.formula(reduce(body_at, map(self.term, indices), formula)))
            case "shown", (relation,), _:
                return self.show(self.formula(relation))
        return self.signed(context, proof)

    def signed(self, context: Context, proof: Proof) -> str:
        fact = derive(context, proof)
        return self.show(Expr(fact.sign, self.value(fact.value), ZERO))
