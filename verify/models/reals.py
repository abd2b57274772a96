"""Real numbers as exact rationals or, where that fails, as balls that contain them."""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any

from flint import arb, fmpq, fmpz

from ..language.errors import Rejected, require

Real = Any  # an fmpq or an arb
PRECISION, MAX_BITS = 256, 20_000


class Undefined(Exception):
    """An operation is certainly outside its domain."""


def rational(text: object) -> Real:
    require(isinstance(text, str | int | Fraction) and not isinstance(text, bool), f"{text!r:.40} is not a number")
    digits = str(text).lower()
    require(len(digits) < 2000 and len(digits.partition("e")[2]) < 5, "a number is too long")
    try:
        value = Fraction(digits)
    except (ValueError, ZeroDivisionError):
        raise Rejected(f"{text!r:.40} is not a rational number") from None
    return fmpq(value.numerator, value.denominator)


def sign(a: Real) -> int:
    """Comparisons of balls are true only when they hold for all their points."""
    found = 1 if a > 0 else -1 if a < 0 else 0
    require(found or a == 0, "interval arithmetic cannot tell a sign")
    return found


def hull(a: Real, b: Real) -> Real:
    return a if isinstance(a, fmpq) and isinstance(b, fmpq) and a == b else arb(a).union(arb(b))


def times(a: Real, b: Real) -> Real:
    """Exact on rationals, so that the data of an instance can be compared with `!=`, `min` and `max`."""
    return fmpq(0) if a == 0 or b == 0 else a * b


def _product(a: Real, b: Real) -> Real:
    product = times(a, b)
    return arb(product) if isinstance(product, fmpq) and product.height_bits() > MAX_BITS else product


def _within(inside: bool, outside: bool) -> None:
    if outside:
        raise Undefined
    require(inside, "interval arithmetic cannot tell whether a term is defined")


def divide(a: Real, b: Real) -> Real:
    _within(b > 0 or b < 0, b == 0)
    return _product(a, 1 / b)


def power(a: Real, b: Real) -> Real:
    if isinstance(b, fmpq) and b.q == 1:
        base, n = divide(1, a) if b < 0 else a, abs(int(b.p))
        if isinstance(base, fmpq) and (n * base.height_bits() <= MAX_BITS or abs(base) in (0, 1)):
            return base ** (n if n < MAX_BITS else 2 + n % 2)
        return reduce(_product, [base] * n, fmpq(1)) if n < 10 else arb(base) ** fmpz(n)
    if a == 0:
        _within(b > 0, b < 0)
        return fmpq(0)
    _within(a > 0, a < 0 and isinstance(b, fmpq))
    if isinstance(a, fmpq) and isinstance(b, fmpq) and b.q < 100:
        root = fmpq(a.p.root(int(b.q)), a.q.root(int(b.q)))
        if root ** int(b.q) == a:
            return power(root, fmpq(b.p))
    return arb(a) ** arb(b)


def _log(a: Real) -> Real:
    _within(a > 0, a <= 0)
    return fmpq(0) if a == 1 else arb(a).log()


def maximum(a: Real, b: Real) -> Real:
    return a if a >= b else b if b >= a else arb(a).max(arb(b))


OPERATIONS: dict[str, Callable[..., Real]] = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": _product,
    "div": divide,
    "neg": lambda a: -a,
    "pow": power,
    "log": _log,
    "exp": lambda a: fmpq(1) if a == 0 else arb(a).exp(),
    "abs": abs,
    "diag": lambda a: a,
    "max": lambda *args: reduce(maximum, args),
}


def length(square: Real) -> Real:
    """The root of a sum of squares."""
    return power(square, fmpq(1, 2)) if square > 0 or square == 0 else arb(0).union(square.upper().sqrt())
