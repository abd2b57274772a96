"""Scalar terms to sympy and back. Sympy erases definedness, so nothing here can decide a verdict."""

import operator
from collections.abc import Mapping
from functools import reduce
from typing import Any

import sympy
from flint import fmpz_mpoly_ctx

from ..theories import OPERATIONS
from ..theories.declarations import ENTRIES
from .errors import InputError
from .evaluating import Evaluator, Indices
from .printing import text
from .tree import ONE, Expr, name, term

_FORMS = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "neg": operator.neg,
    "sqrt": sympy.sqrt,
    "log": sympy.log,
    "exp": sympy.exp,
    "abs": sympy.Abs,
    "min": sympy.Min,
    "max": sympy.Max,
}


class _Symbolic(Evaluator[Any]):
    primitives = _FORMS

    def __init__(self, symbols: Mapping[str, Any]) -> None:
        self.symbols = symbols

    def value(self, e: Expr, at: Indices) -> Any:
        if e.op == "pow":  # also that of a norm, which is a symbol here
            return self.value(e.args[0], at) ** self.value(e.args[1], at)
        if e.op == "num" or (e.op in OPERATIONS and OPERATIONS[e.op].result == ENTRIES):
            return self.compute(e, at)
        return self.symbols.get(text(e), sympy.Symbol(text(e), real=True))

    def literal(self, e: Expr) -> Any:
        return sympy.Rational(e.label)


def to_sympy(e: Expr, symbols: Mapping[str, Any] | None = None) -> Any:
    """Names, and terms such as `norm(g)`, become real symbols unless `symbols` has their text."""
    return _Symbolic(symbols or {}).value(e, {})


def factored(value: Any) -> Any:
    """As `sympy.factor`, but by FLINT where it can: sympy picks points at random, and at times stalls."""
    try:
        sides, options = sympy.parallel_poly_from_expr(sympy.together(value).as_numer_denom())
    except sympy.PolificationFailed:  # a number
        return sympy.factor(value)
    if not options.domain.is_ZZ:
        return sympy.factor(value)
    ring, coefficient, product = fmpz_mpoly_ctx.get(("x", len(options.gens))), sympy.S.One, sympy.S.One
    for side, sign in zip(sides, (1, -1), strict=True):
        content, factors = ring.from_dict({m: int(c) for m, c in side.terms()}).factor()
        coefficient *= sympy.Integer(int(content)) ** sign
        for factor, n in factors:
            terms = {tuple(map(int, m)): int(c) for m, c in factor.terms()}
            product *= sympy.Poly(terms, *options.gens).as_expr() ** (sign * int(n))
    apart = product.is_Add and abs(coefficient) != 1  # or sympy would multiply them out
    return sympy.Mul(coefficient, product, evaluate=not apart)


def tidy(value: Any) -> Expr:
    """The shortest of a few ways to write it."""
    return min(map(from_sympy, (value, sympy.expand(value), factored(value))), key=lambda e: len(text(e)))


def from_sympy(value: Any) -> Expr:
    value = sympy.S(value)
    if value.is_Symbol:
        return name(value.name)
    if value.is_Integer:
        return term(int(value)) if value >= 0 else -term(int(-value))
    if value.is_Add:
        first, *rest = sorted(value.as_ordered_terms(), key=lambda part: part.could_extract_minus_sign())
        total = from_sympy(first)
        for part in rest:
            total = total - from_sympy(-part) if part.could_extract_minus_sign() else total + from_sympy(part)
        return total
    top, bottom = sympy.fraction(value)
    if bottom != 1:
        return from_sympy(top) / from_sympy(bottom)
    if value.is_Mul:
        sign, *factors = value.as_ordered_factors()
        first = -from_sympy(factors.pop(0)) if sign == -1 else from_sympy(sign)
        return reduce(Expr.__mul__, map(from_sympy, factors), first)
    if value.is_Pow:
        base = from_sympy(value.base)
        return Expr("sqrt", base) if value.exp == sympy.S.Half else base ** from_sympy(value.exp)
    if value == sympy.E:
        return Expr("exp", ONE)
    for op, form in _FORMS.items():
        if value.func == form:
            return Expr(op, *map(from_sympy, value.args))
    raise InputError(f"{value} cannot be written in the claim language.")


def antiderivative(e: Expr, x: Expr) -> Expr | None:
    """For a positive name x, by the rules that are taught at school."""
    from sympy.integrals.manualintegrate import manualintegrate

    symbol = sympy.Symbol(x.label, positive=True)
    try:
        return from_sympy(manualintegrate(to_sympy(e, {text(x): symbol}), symbol))
    except InputError:
        return None
