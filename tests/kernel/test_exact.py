"""Exact numbers are right, and a ball decides nothing that is not true of all its points."""

import math

import pytest
from flint import arb, fmpq
from forging import read

from verify.kernel.enclosing import bounds
from verify.language.errors import Rejected
from verify.language.evaluating import Evaluator
from verify.language.tree import Expr, bound, term
from verify.models.reals import OPERATIONS, Undefined, hull, length, rational, sign

AROUND_ZERO = arb(0, 1)
FROM_ZERO = AROUND_ZERO.nonnegative_part()


def compute(op, *args):
    class Given(Evaluator):
        primitives = OPERATIONS

        def literal(self, e):
            return rational(e.label)

        def counted(self, x):
            return x if isinstance(x, arb) else rational(x)

    at = {str(i): x for i, x in enumerate(args)}
    return Given().value(Expr(op, *map(bound, at)), at)


@pytest.mark.parametrize(
    "case",
    [
        ("add", 2, "1/3", "7/3"),
        ("sub", 2, "0.5", "3/2"),
        ("mul", -2, 3, -6),
        ("mul", 0, AROUND_ZERO, 0),
        ("div", 3, "-1/2", -6),
        ("div", 3, "1/2", 6),
        ("neg", 2, -2),
        ("pow", 0, 0, 1),
        ("pow", -2, 3, -8),
        ("pow", 2, -1, "1/2"),
        ("pow", "4/9", "-3/2", "27/8"),
        ("pow", 0, "1/2", 0),
        ("pow", -1, 10**9, 1),
        ("pow", -1, 10**9 + 1, -1),
        ("pow", 0, 10**9, 0),
        ("sqrt", "1/4", "1/2"),
        ("log", 1, 0),
        ("exp", 0, 1),
        ("abs", -2, 2),
        ("max", 1, 3, 2, 3),
        ("min", 2, 1, 3, 1),
    ],
)
def test_a_rational_result_is_exact(case):
    assert compute(*case[:-1]) == rational(case[-1])


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        (("sqrt", 2), math.sqrt(2)),
        (("sqrt", "4/5"), math.sqrt(0.8)),
        (("log", "1/2"), -math.log(2)),
        (("log", 2), math.log(2)),
        (("exp", 1), math.e),
        (("exp", -1), 1 / math.e),
        (("pow", arb(3), 0), 1),
        (("pow", arb(-3), 3), -27),
        (("pow", arb(-2), -11), -1 / 2048),
        (("pow", "1.00001", 100_000), 1.00001**100_000),
        (("pow", 2, arb(2).sqrt()), 2 ** math.sqrt(2)),
    ],
)
def test_any_other_result_is_near_its_value(case, expected):
    assert float(compute(*case)) == pytest.approx(expected)


@pytest.mark.parametrize("base", ["2", "1/2", "-2"])
def test_a_long_power_is_enclosed(base):
    assert compute("pow", base, 30_001).contains(arb(rational(base) ** 30_001))


@pytest.mark.parametrize(
    "case", [("div", 1, 0), ("pow", 0, -1), ("pow", 0, "-1/2"), ("sqrt", "-1/4"), ("log", 0), ("log", -1)]
)
def test_outside_its_domain_an_operation_is_undefined(case):
    with pytest.raises(Undefined):
        compute(*case)


@pytest.mark.parametrize(
    "case",
    [
        *[(op, ball) for op in ("sqrt", "log") for ball in (AROUND_ZERO, arb(0, 0.25))],
        *[(op, x, ball) for op, x in (("div", 1), ("pow", 0)) for ball in (AROUND_ZERO, arb(0, 0.25))],
        ("pow", 0, arb(0)),
        ("div", 1, FROM_ZERO),
        ("div", 1, -FROM_ZERO),
        ("log", FROM_ZERO),
        ("sqrt", -FROM_ZERO),
        ("pow", FROM_ZERO, "-1/2"),
        ("pow", -1, arb(2, 0.25)),
    ],
)
def test_a_ball_across_the_edge_of_a_domain_decides_nothing(case):
    with pytest.raises(Rejected):
        compute(*case)


def test_a_sign_is_certain():
    assert [sign(x) for x in (fmpq(-1, 2), fmpq(0), arb(0.5, 0.25))] == [-1, 0, 1]
    for ball in (arb(0, 0.25), FROM_ZERO, -FROM_ZERO):
        with pytest.raises(Rejected):
            sign(ball)


@pytest.mark.parametrize(
    ("ball", "points"),
    [
        (lambda: hull(fmpq(1), fmpq(3)), [1, 3]),
        (lambda: hull(fmpq(3), fmpq(1)), [1, 3]),
        (lambda: compute("max", AROUND_ZERO, arb(0.5, 1)), [-0.5, 1.5]),
        (lambda: compute("max", arb(0, 2), 1), [1, 2]),
        (lambda: compute("min", 1, arb(0, 2)), [-2, 1]),
        (lambda: length(arb(1, 3)), [0, 2]),
    ],
)
def test_a_ball_holds_every_possible_result(ball, points):
    assert all(ball().contains(arb(point)) for point in points)


@pytest.mark.parametrize("text", [0.1, True, None, "nan", "1/0", "1e99999", "1" * 2000])
def test_only_short_exact_numbers_are_read(text):
    with pytest.raises(Rejected):
        rational(text)


@pytest.mark.parametrize(
    ("e", "value"),
    [(Expr("root", term(2), term(3)), 2 ** (1 / 3)), (Expr("inv", term(-3)), -1 / 3), (read("exp(1)"), math.e)],
)
def test_an_enclosure_is_tight(e, value):
    low, high = bounds(e)
    assert value - 1e-7 < low < value < high < value + 1e-7


@pytest.mark.parametrize("e", [read("a"), read("log(0)"), read("exp(1000)"), Expr("root", term(2), term(0))])
def test_only_a_defined_number_is_enclosed(e):
    with pytest.raises(Rejected):
        bounds(e)
