"""Normal forms, and the terms that a search builds, as a mathematician would write them."""

from fractions import Fraction
from functools import cached_property, reduce

from ..kernel.algebra import ATOMS, Frac, Monomial, factors, monomial
from ..kernel.normal import Normal
from ..language.printing import text
from ..language.statement import Statement
from ..language.tree import ONE, ZERO, Expr, body_at, bound, fresh, name, number, substitute, term
from ..search.facts import by_terms
from ..search.terms import is_moment


class Tidier:
    def __init__(self, statement: Statement) -> None:
        self.statement, self.plain = statement, Normal(statement)

    def product(self, c: Fraction, powers: list[tuple[Expr, int]]) -> Expr:
        top, bottom = ([e if n * side == 1 else e ** abs(n) for e, n in powers if n * side > 0] for side in (1, -1))
        if abs(c.numerator) != 1:
            top.insert(0, term(abs(c.numerator)))
        if c.denominator != 1:
            bottom.insert(0, term(c.denominator))
        first, *rest = top or [ONE]
        above = reduce(Expr.__mul__, rest, -first if c < 0 else first)
        return above / reduce(Expr.__mul__, bottom) if bottom else above

    def monomial(self, m: Monomial) -> list[tuple[Expr, int]]:
        ordered = sorted(
            m,
            key=lambda p: (
                is_moment(ATOMS[p[0]], self.plain),
                self.statement.is_vector(ATOMS[p[0]]),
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
            if len(parts) == 2 and all(self.statement.is_vector(part) for part in parts):
                u, v = map(self.atom, parts)
                return Expr("norm", u) ** 2 if u is v else Expr("dot", u, v)
        e = e if e.op == "inf" else e.map(self.index if e.op == "at" else self.term)
        if e.op == "root":
            return Expr("sqrt", e.args[0]) if number(e.args[1]) == 2 else e.args[0] ** (ONE / e.args[1])
        return ONE / e.args[0] if e.op == "inv" else e

    def term(self, e: Expr) -> Expr:
        p = self.plain(self.statement.expand(e))
        return self.polynomial(p) if p and len(p.den) == 1 else self.value(p)

    def collected(self, p: Frac) -> Expr:
        """Each kind of term once, with its coefficient in factors."""
        terms = by_terms(p, lambda a: is_moment(a, self.plain) or a.op != "name")
        parts = [self.value(c * monomial(m)) for m, c in sorted(terms.items(), key=lambda pair: not pair[0])]
        return reduce(Expr.__add__, parts) if parts else ZERO

    def named(self, e: Expr) -> Expr:
        """With the claim's own names for what they stand for."""
        if e.size > 1 and e in self._names:
            return self._names[e]
        return e.map(self.named)

    @cached_property
    def _names(self) -> dict[Expr, Expr]:
        """Each abbreviation without an index, under its tidied form."""
        labels = [label for label, d in self.statement.definitions.items() if d.lines[0][0].op == "name"]
        return {
            self.term(name(label)): name(label) for label in labels if self.statement.expand(name(label)).size < 200
        }

    def averaged(self, e: Expr) -> Expr:
        """A term from inside a sum, with plain names for the indices."""
        inner = sorted(label for label in e.free if label.startswith(("#", "@")))
        names = (bound(label) for label in "tijklm" if label not in e.free)
        return self.term(substitute(e, dict(zip(map(bound, inner), names, strict=False))))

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
        c = p.constant_term
        return (
            self.term(e)
            if not c or not p - c
            else Expr("add" if c > 0 else "sub", self.polynomial(p - c), term(abs(c)))
        )
