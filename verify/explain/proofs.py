"""Checked proofs, written as a mathematician would."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce

from ..kernel.algebra import ATOMS, Frac, Monomial, factors
from ..kernel.axioms import axiom, ge, gt, properties
from ..kernel.citation import instance
from ..kernel.context import Context
from ..kernel.normal import POINT, Normal
from ..kernel.rules import derive, inductive, multiply
from ..language.printing import latex, latex_text, text
from ..language.statement import Statement
from ..language.tree import ONE, ZERO, Expr, body_at, bound, clauses, fresh, number, term
from ..search.terms import is_moment, is_vector


class Writer:
    def __init__(self, statement: Statement, typeset: bool = False) -> None:
        self.statement, self.plain, self.typeset = statement, Normal(statement), typeset

    def show(self, e: Expr) -> str:
        return f"${latex(e)}$" if self.typeset else text(e).replace(POINT, "")

    def words(self, words: str) -> str:
        return words if not self.typeset else r"$\times$" if words == "×" else latex_text(words)

    def product(self, c: Fraction, powers: list[tuple[Expr, int]]) -> Expr:
        top, bottom = ([e if n * side == 1 else e ** abs(n) for e, n in powers if n * side > 0] for side in (1, -1))
        top, bottom = (
            [term(abs(c.numerator))] * (abs(c.numerator) != 1) + top,
            [term(c.denominator)] * (c.denominator != 1) + bottom,
        )
        first, *rest = top or [ONE]
        above = reduce(Expr.__mul__, rest, -first if c < 0 else first)
        return above / reduce(Expr.__mul__, bottom) if bottom else above

    def monomial(self, m: Monomial) -> list[tuple[Expr, int]]:
        ordered = sorted(
            m,
            key=lambda p: (
                is_moment(ATOMS[p[0]], self.plain),
                is_vector(ATOMS[p[0]], self.statement),
                text(ATOMS[p[0]]),
            ),
        )
        return [(self.atom(ATOMS[key]), n) for key, n in ordered]

    def polynomial(self, p: Frac) -> Expr:
        terms = sorted(
            ((Fraction(str(c)), m) for m, c in p.num.items()),
            key=lambda t: (t[0] < 0, len(t[1]), text(self.product(t[0], self.monomial(t[1])))),
        )
        result = self.product(terms[0][0], self.monomial(terms[0][1]))
        for c, m in terms[1:]:
            result = Expr("add" if c > 0 else "sub", result, self.product(abs(c), self.monomial(m)))
        return result

    def value(self, p: Frac) -> Expr:
        """In factors, with the signs inside them."""
        content, parts = factors(p)
        odd = next((factor for factor, n in parts if n % 2 and len(factor.num) > 1), None) if content < 0 else None
        ordered = sorted(parts, key=lambda part: (len(part[0].num), text(self.polynomial(part[0]))))
        powers = [(self.polynomial(-factor if factor is odd else factor), n) for factor, n in ordered]
        return self.product(-content if odd else content, powers) if content else ZERO

    def atom(self, e: Expr) -> Expr:
        if e.op in ("Sum", "Product"):
            label = fresh("t", e.free)
            return Expr(e.op, self.term(body_at(e, bound(label))), *map(self.term, e.args[1:]), label=label)
        if e.op in ("call", "grad"):
            return Expr(e.op, e.args[0].map(self.index), self.term(e.args[1]))
        if e.op == "trace":
            (m,) = self.plain(e.args[0]).num if len(self.plain(e.args[0]).num) == 1 else [()]
            parts = [ATOMS[key] for key, n in m for _ in range(n)]
            if len(parts) == 2 and all(is_vector(part, self.statement) for part in parts):
                u, v = map(self.atom, parts)
                return Expr("norm", u) ** 2 if u is v else Expr("dot", u, v)
        e = e if e.op == "inf" else e.map(self.index if e.op == "at" else self.term)
        if e.op == "root":
            return Expr("sqrt", e.args[0]) if number(e.args[1]) == 2 else e.args[0] ** (ONE / e.args[1])
        return ONE / e.args[0] if e.op == "inv" else e

    def term(self, e: Expr) -> Expr:
        p = self.plain(self.statement.expand(e))
        return self.polynomial(p) if p and len(p.den) == 1 else self.value(p)

    def formula(self, e: Expr) -> Expr:
        """What the user wrote stays, with its indices worked out; what the search built is tidied."""
        if e.op == "and" or e.op[0] in "<=>":
            return e.map(self.formula)
        if e.op == "ForAll":
            return Expr(e.op, self.formula(e.args[0]), *map(self.index, e.args[1:]), label=e.label)
        idle = {"mul": {ZERO, ONE, term(-1)}, "add": {ZERO}, "sub": {ZERO}, "div": {ZERO}}
        built = any(
            n.op in ("trace", "root", "inv") or "#" in n.label or idle.get(n.op, set()) & {*n.args} for n in e.walk()
        )
        return self.term(e) if built else self.tidy(e, points=False)

    def proof(self, context: Context, proof: Expr, goal: Expr, pad: str) -> Iterator[str]:
        match proof.parts:
            case "have", formula, first, then:
                if formula.op == "ForAll":
                    yield f"{pad}First, {self.show(self.formula(formula))}:"
                    yield from self.proof(context, first, formula, pad + "  ")
                yield from self.proof(context.having(formula), then, goal, pad)
            case ("each", *parts):
                for part, clause in zip(parts, clauses(goal), strict=True):
                    yield from self.proof(context, part, clause, pad)
            case "induction", then:
                yield f"{pad}Take any {self.show(bound(proof.label))} of the range, with the earlier ones known."
                inner, body = inductive(context, goal, proof.label)
                yield from self.proof(inner, then, body, pad)
            case "cases", a, first, second:
                for case, sign, part in ((gt(a), ">", first), (ge(-a), "<=", second)):
                    yield f"{pad}If {self.show(Expr(sign, self.term(a), ZERO))}:"
                    yield from self.proof(context.assuming(case), part, goal, pad + "  ")
            case "rewrite", equation, then:
                left, written = equation.args[0], {e.op for e in goal.walk()}
                if not (left.op == "at" and not equation.free) and (
                    left.op != "max" or written & {"max", "min", "abs"}
                ):
                    yield f"{pad}Put in {self.show(self.formula(equation))}."
                yield from self.proof(context.rewriting(equation), then, goal, pad)
            case "eliminate", atom, equation, then:
                inner = context.eliminating(atom, derive(context, equation))
                yield f"{pad}Put {self.show(Expr('==', self.atom(atom), self.value(inner.eliminated[-1][1])))}."
                yield from self.proof(inner, then, goal, pad)
            case "cite", values, time, _, then:
                conclusion = instance(context, proof.label, values.args, time.args)[1]
                yield f"{pad}The hypotheses of {self.words(proof.label)} hold here."
                yield from self.proof(context.having(conclusion), then, goal, pad)
            case "shown", relation, inner:
                yield from self.proof(context, inner, relation, pad)
            case "mean", inner if inner.op == "shown":
                yield f"{pad}Take the expectation of {self.show(self.formula(inner.args[0]))}:"
                yield from self.proof(context.everywhere, inner.args[1], inner.args[0], pad + "  ")
            case "antisymmetry", first, second:
                for part in (first, second):
                    yield from self.proof(context, part, goal, pad)
            case "infimum", f, a, b, inner:
                yield f"{pad}At any point {self.show(bound(proof.label))}, in place of the infimum:"
                yield from self.proof(
                    context.binding(proof.label), inner, ge(a * Expr("call", f, bound(proof.label)) + b), pad + "  "
                )
            case ("axiom", terms, premises) if proof.label.startswith("taking roots"):
                yield f"{pad}Both sides are raised to the power {terms.args[2].label}."
                yield from self.proof(
                    context, premises.args[1], axiom(context.normal, proof.label, terms.args)[0][1], pad
                )
            case _:
                parts = list(proof.args) if proof.op == "plus" else [proof]
                yield (
                    pad
                    + ("The facts clash. " * derive(context, proof).absurd)
                    + ("Add, with these weights:" if parts else "The two sides are the same.")
                )
                yield from (f"{pad}  {self.weighted(context, part)}" for part in parts)

    def weighted(self, context: Context, proof: Expr) -> str:
        parts = list(proof.args) if proof.op == "times" else [proof]
        main = next(
            (p for p in reversed(parts) if any(is_moment(a, self.plain) for a in derive(context, p).value.atoms)), None
        )
        if main is None:
            return self.signed(context, proof)
        parts.remove(main)
        weight = multiply([derive(context, part) for part in parts]).value
        if main.op == "scale":
            weight, main = weight * context.value(main.args[0]), main.args[1]
        return f"{self.show(self.value(weight))}  {self.words('×')}  {self.fact(context, main)}"

    def fact(self, context: Context, proof: Expr) -> str:
        match proof.parts:
            case "apart", inner:
                return self.fact(context.apart, inner)
            case ("mean", inner, *time):
                given = "".join(f" at time {self.show(self.term(t))}" for t in time)
                return f"the expectation{given} of {self.fact(context.everywhere, inner)}"
            case "trace", inner if inner.op == "square":
                return f"the square {self.show(ge(Expr('norm', self.term(inner.args[0])) ** 2))}"
            case "trace", inner:
                return f"the sum over coordinates of {self.signed(context.everywhere, inner)}"
            case "axiom", terms, _:
                label = (
                    list(properties(context.normal, *terms.args[:3]))[int(terms.args[3].label)][0]
                    if proof.label == "property"
                    else proof.label
                )
                conclusion = axiom(context.normal, proof.label, terms.args)[1]
                return f"{label}: {self.show(self.tidy(conclusion))}"
            case ("fact", formula, *indices):
                return self.show(
                    self.formula(reduce(body_at, (self.term(index.args[0]) for index in indices), formula))
                )
            case "shown", relation, _:
                return self.show(self.formula(relation))
        return self.signed(context, proof)

    def signed(self, context: Context, proof: Expr) -> str:
        fact = derive(context, proof)
        return self.show(Expr(fact.sign, self.value(fact.value), ZERO))

    def tidy(self, e: Expr, points: bool = True) -> Expr:
        """Keep the shape of a formula, and tidy its indices and perhaps the points in it."""
        if e.op in ("root", "inv", "trace") or "#" in e.label or (points and e.op in ("call", "grad")):
            return self.atom(e)
        if e.op == "at" or (points and e.op in ("norm", "dot")):
            return e.map(self.index if e.op == "at" else self.term)
        if e.op == "mul" and number(e.args[0]) == 0:
            return ZERO
        return e.map(lambda arg: self.tidy(arg, points)) if e.op != "inf" else e

    def index(self, e: Expr) -> Expr:
        """With the constant last, as in t + 1."""
        p = self.plain(self.statement.expand(e))
        c = Fraction(str(p.num.get((), 0)))
        return (
            self.term(e)
            if not c or not p - c
            else Expr("add" if c > 0 else "sub", self.polynomial(p - c), term(abs(c)))
        )
