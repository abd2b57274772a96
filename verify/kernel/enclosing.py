"""Rational bounds on a term without names, such as 2^(2/3)."""

from fractions import Fraction

from flint import arb, ctx

from ..language.errors import Rejected, require
from ..language.evaluating import Evaluator
from ..language.tree import Expr
from ..models.reals import OPERATIONS, PRECISION, Real, Undefined, rational

_SCALE = 10**8


class _Numbers(Evaluator[Real]):
    primitives = OPERATIONS

    def literal(self, e: Expr) -> Real:
        return rational(e.label)


def bounds(e: Expr) -> tuple[Fraction, Fraction]:
    """They are about eight digits apart."""
    try:
        with ctx.workprec(PRECISION):
            scaled = arb(_Numbers().value(e, {})) * _SCALE
            require(abs(scaled) < 10**60, "a number is too large to enclose")
            low, high = (int(end.unique_fmpz()) for end in (scaled.lower().floor(), scaled.upper().ceil()))
    except Undefined:
        raise Rejected("an undefined number cannot be enclosed") from None
    return Fraction(low, _SCALE), Fraction(high, _SCALE)
