"""Terms to normal forms.

A term has a real value at each outcome and coordinate, even where the language leaves it undefined:
there 1/0, and the root, log or fractional power of a number outside its domain, are 0.
`Sum`, `trace` (the sum over coordinates) and `E` are linear, and nest in that order.
"""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from fractions import Fraction
from functools import cache, reduce

from flint import fmpz

from ..language.errors import Rejected, require
from ..language.schemas import meaning
from ..language.statement import Statement
from ..language.time import Clock, Time
from ..language.tree import BINDERS, ZERO, Expr, body_at, bound, fresh, number, term
from ..theories import FUNCTIONS, KINDS, OPERATIONS
from ..theories.declarations import FUNCTION, INTEGER, MAP, variables
from .algebra import ATOMS, Frac, Monomial, factors, monomial, total, tree


@cache
def _height(e: Expr) -> int:
    """How deep binders nest. The index of a sum is named after it, so that equal sums are one atom."""
    return (e.op in BINDERS) + max(map(_height, e.args), default=0)


def _exact_root(value: Fraction, n: int) -> Fraction | None:
    if value <= 0:
        return Fraction(0)
    root = Fraction(int(fmpz(value.numerator).root(n)), int(fmpz(value.denominator).root(n)))
    return root if root**n == value else None


class Normal:
    """Normalises under equations and nonzero factors that hold at every outcome and coordinate."""

    def __init__(self, statement: Statement) -> None:
        self.statement, self.clock = statement, Clock(statement)
        self.rewrites: dict[Expr, Expr] = {}
        self.nonzero: frozenset[Frac] = frozenset()
        self._nonzero_terms: tuple[Expr, ...] = ()
        self._forms: dict[Expr, Frac] = {}
        self._rewriting: set[Expr] = set()  # the atoms whose replacements are being read
        self.averaged: set[Monomial] = set()  # shared by all copies: what a proof takes expectations of

    def knowing_nonzero(self, e: Expr) -> Normal:
        """From now on, the factors of `e` cancel."""
        found = set(self._nonzero_factors(self(e))) - self.nonzero
        new = copy(self)
        new._nonzero_terms += (e,)
        if found:
            new.nonzero, new._forms = self.nonzero | found, {}
        return new

    def _nonzero_factors(self, p: Frac) -> list[Frac]:
        found = []
        for factor, _ in factors(p)[1]:
            e = tree(factor)
            if e.op == "inv":
                found += self._nonzero_factors(self(e.args[0]))
            # A denominator that is a sum could not be taken out of `E` or `trace`.
            if len(factor.num) == 1 or not (self.statement.varies(e) or self.clock.random(e)):
                found.append(factor)
        return found

    def rewriting(self, left: Expr, right: Expr) -> Normal:
        """From now on, the atom `left` is read as `right`."""
        atom = tree(self(left))
        require(self(left) == Frac.atom(atom) and len(self(left).keys) == 1, "only an atom can be rewritten")
        new = copy(self)
        new.rewrites, new._forms = {**self.rewrites, atom: right}, {}
        for e in self._nonzero_terms:
            if atom.key in self(e).keys or any(atom in a.walk() for a in self(e).atoms):
                new.nonzero, new._forms = new.nonzero | set(new._nonzero_factors(new(e))), {}
        return new

    def is_whole(self, p: Frac) -> bool:
        """Whether it is a polynomial in whole numbers, with whole coefficients."""
        if not p.is_polynomial or any(c.q != 1 for c in p.num.values()):
            return False
        return all(self.statement.sort(atom) == INTEGER for atom in p.atoms)

    def index(self, e: Expr) -> Expr:
        require(self.is_whole(self(e)), "an index is not a whole number")
        return tree(self(e))

    def __call__(self, e: Expr) -> Frac:
        if e not in self._forms:
            self._forms[e] = self._form(e)
        return self._forms[e]

    def _atom(self, op: str, *args: Expr, label: str = "") -> Frac:
        e = Expr(op, *args, label=label)
        if e not in self.rewrites:
            return Frac.atom(e)
        require(e not in self._rewriting, "the equations that rewrite are circular")
        self._rewriting.add(e)
        try:
            return self(self.rewrites[e])
        finally:
            self._rewriting.discard(e)

    def reference(self, e: Expr) -> Expr:
        """A declared name or a member of a recursion, with its indices in normal form."""
        declared = self.statement.declared.get(e.label)
        require(declared or e.label in self.statement.recursions, "an unknown name")
        count = len(declared.indices) if declared else 1
        require((e.op, len(e.args)) == ("at" if count else "name", count), "a name has other indices")
        return e.map(self.index)

    def argument(self, e: Expr) -> Expr:
        """The one tree for a term, or for the name of a function."""
        return self.reference(e) if self.statement.kind(e) in FUNCTIONS else tree(self(e))

    def _form(self, e: Expr) -> Frac:
        kind = self.statement.kind
        match e.parts:
            case ("num",):
                return Frac.of(Fraction(e.label))
            case ("bound",):
                return self._atom("bound", label=e.label)
            case ("name" | "at", *_) if kind(e) not in FUNCTIONS:
                return self._atom(e.op, *self.reference(e).args, label=e.label)
            case "add", a, b:
                return self(a) + self(b)
            case "sub", a, b:
                return self(a) - self(b)
            case "mul", a, b:
                return self(a) * self(b)
            case "div", a, b:
                return self(a) * self._inverse(self(b))
            case "inv", a:
                return self._inverse(self(a))
            case "neg", a:
                return -self(a)
            case "diag", a:
                return self(a)
            case "pow", a, b:
                return self._power(a, self(b))
            case "root", a, n:
                degree = number(n) or Fraction(0)
                require(degree.denominator == 1 and 1 < degree <= 10_000, "a root needs a degree")
                return self._root(self(a), int(degree))
            case "log", a if self(a) == Frac.of(1):
                return Frac.of(0)
            case "exp", a if not self(a):
                return Frac.of(1)
            case "max", a, *rest:
                return reduce(self._max, map(self, rest), self(a))
            case "trace", a:
                return self.trace(self(a))
            case "norm" | "maxnorm", a:
                return self._norm(e.op, self(a))
            case "call", f, x if kind(f) in FUNCTIONS:
                return self._atom("call", self.reference(f), tree(self(x)))
            case "inf", f if kind(f) != "functions":
                raise Rejected("only a function that is not random has an infimum")
            case "E", a:
                return self.expectation(self(a), None)
            case "E", a, time:
                return self.expectation(self(a), self.index(time))
            case "Sum" | "Product", _, _, _:
                return self._fold(e)
        return self._declared(e)

    def _declared(self, e: Expr) -> Frac:
        """Any other operation of the theories is its meaning, or else an atom: equal arguments give equal values."""
        if e.op not in OPERATIONS:
            raise Rejected(f"`{e.op}` is not a term here")
        sorts = list(variables(OPERATIONS[e.op].over).values())
        require(len(e.args) == len(sorts) or (OPERATIONS[e.op].repeats and len(e.args) > 2), f"`{e.op}` is malformed")
        for arg, sort in zip(e.args, sorts, strict=False):
            own = self.statement.sort(arg)
            require(own == sort or not {own, sort} & {FUNCTION, MAP}, f"`{e.op}` is not for a {own}")
        if meant := meaning(e):
            return self(meant)
        return self._atom(e.op, *map(self.argument, e.args))

    def _norm(self, op: str, v: Frac) -> Frac:
        """A number comes out, so that multiples of one vector share an atom."""
        if not v:
            return v
        lead = Fraction(str(v.num[max(v.num)]))
        return self._atom(op, tree(v / lead)) * abs(lead)

    def _inverse(self, p: Frac) -> Frac:
        """Only a factor that is never zero becomes a denominator. Any other gives an atom `inv`."""
        content, parts = factors(p)
        result = Frac.of(1 / content if content else 0)
        for factor, n in parts:
            e = tree(factor)
            if n < 0 or factor in self.nonzero:
                result *= factor**-n
            else:
                result *= (self(e.args[0]) if e.op == "inv" else self._atom("inv", e)) ** n
        return result

    def _root(self, p: Frac, n: int) -> Frac:
        exact = None if p.constant is None else _exact_root(p.constant, n)
        return self._atom("root", tree(p), term(n)) if exact is None else Frac.of(exact)

    def _power(self, base: Expr, exponent: Frac) -> Frac:
        if (n := exponent.constant) is None:
            return self(base) if self(base) == Frac.of(1) else self._atom("pow", tree(self(base)), tree(exponent))
        if base.op == "norm" and n % 2 == 0:
            p, n = self(Expr("dot", *base.args, *base.args)), n / 2
        else:
            require(n.denominator <= 10_000, "a root is too deep")
            p = self(base) if n.denominator == 1 else self._root(self(base), n.denominator)
        return (p if n >= 0 else self._inverse(p)) ** abs(n.numerator)

    def _max(self, p: Frac, q: Frac) -> Frac:
        if (difference := (p - q).constant) is not None:
            return p if difference >= 0 else q
        return self._atom("max", *sorted([tree(p), tree(q)], key=lambda e: e.key))

    def _linear(self, p: Frac, inside: Callable[[Expr], bool], apply: Callable[[Monomial], Frac]) -> Frac:
        """A linear operator, from its values on monomials in the atoms `inside`. All else is taken out."""
        return total(c * apply(m) for m, c in p.split(inside).items())

    def _fold(self, e: Expr) -> Frac:
        low, high = map(self.index, e.args[1:])
        label = fresh(f"#{_height(e.args[0])}", e.args[0].free - {e.label})
        body = self(body_at(e, bound(label)))
        if e.op == "Product":
            return self._atom("Product", tree(body), low, high, label=label)

        def apply(m: Monomial) -> Frac:
            inner = tree(monomial(m))
            if fresh(f"#{_height(inner)}", inner.free - {label}) != label:
                return self(Expr("Sum", inner, low, high, label=label))
            return self._atom("Sum", inner, low, high, label=label)

        return self._linear(body, lambda a: label in a.free, apply)

    def _under_sum(self, m: Monomial, taken: frozenset[str], apply: Callable[[Frac, Expr], Frac]) -> Frac | None:
        """Move an operator inside the only sum of a monomial. `apply` gets the new body, and its range."""
        sums = [(key, n) for key, n in m if ATOMS[key].op == "Sum"]
        if len(sums) != 1 or sums[0][1] != 1:
            return None
        e, rest = ATOMS[sums[0][0]], monomial(m) / monomial(tuple(sums))
        label = fresh("#", e.free | tree(rest).free | taken)
        body = apply(self(body_at(e, bound(label))) * rest, Expr("Sum", ZERO, *e.args[1:], label=label))
        return self(Expr("Sum", tree(body), *e.args[1:], label=label))

    def trace(self, p: Frac) -> Frac:
        def apply(m: Monomial) -> Frac:
            moved = self._under_sum(m, frozenset(), lambda body, _: self.trace(body))
            return self._atom("trace", tree(monomial(m))) if moved is None else moved

        return self._linear(p, self.statement.varies, apply)

    def expectation(self, p: Frac, time: Expr | None) -> Frac:
        """As `mean`, for an expectation that a formula or a proof takes. It must be finite for any law."""
        self.averaged.update(m for m in p.split(lambda atom: not self.clock.known(atom, time)) if m)
        return self.mean(p, time)

    def mean(self, p: Frac, time: Expr | None, ranges: tuple[Expr, ...] = ()) -> Frac:
        """E(p), or E(p, time), for indices within their `ranges`. What is known before `time` is taken out."""
        return self._linear(p, lambda a: not self.clock.known(a, time, ranges), lambda m: self._mean(m, time, ranges))

    def _mean(self, m: Monomial, time: Expr | None, ranges: tuple[Expr, ...]) -> Frac:
        """The tower rule: a factor is replaced by its mean given the past, if the other factors are known by then."""
        if not m:
            return Frac.of(1)
        given = [] if time is None else [time]
        taken = frozenset(label for e in (*given, *ranges) for label in (*e.free, e.label))
        if (moved := self._under_sum(m, taken, lambda body, span: self.mean(body, time, (span, *ranges)))) is not None:
            return moved
        linear = [(ATOMS[key], monomial(m) / Frac.atom(ATOMS[key])) for key, n in m if n == 1]
        for atom, rest in linear:
            drawn, replacement = self._given_past(atom)
            in_reach = drawn is not None and (time is None or Time.of(time).before(Time.of(drawn + 1)))
            if in_reach and self.clock.known(tree(rest), drawn, ranges):
                return self.mean(rest * self(replacement), time, ranges)
        traces = [(atom, rest) for atom, rest in linear if atom.op == "trace" and not self.statement.varies(tree(rest))]
        if traces:
            atom, rest = max(traces, key=lambda pair: max(t.offset for t in self.clock.times(pair[0])))
            return self.trace(self.mean(self(atom.args[0]) * rest, time, ranges))
        return self._atom("E", tree(monomial(m)), *given)

    def _given_past(self, atom: Expr) -> tuple[Expr | None, Expr]:
        """A time, and a term with the same expectation as the atom given all that was drawn before it."""
        if atom.op == "E" and len(atom.args) == 2:
            return atom.args[1], atom.args[0]
        statement = self.statement
        if statement.kind(atom) and KINDS[statement.kind(atom)].centred:
            return statement.drawn_at(atom), ZERO
        if atom.op in ("call", "grad") and statement.kind(atom.args[0]) == "samples":
            sample, x = atom.args
            for mean in statement.given(sample, "mean"):
                if self.clock.known(x, statement.drawn_at(sample)):
                    return statement.drawn_at(sample), Expr(atom.op, mean, x)
        return None, atom
