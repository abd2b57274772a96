"""Formulas on one instance, against values that were worked out by hand."""

import pytest
from forging import NAMES, stated

from verify.kernel.verdicts import failure
from verify.language.errors import Rejected

INSTANCE = {
    "dimension": 2,
    "probabilities": ["1/4", "3/4"],
    "values": {
        "a": 2,
        "T": 3,
        "c[t]": 5,
        "c[0]": 7,
        "c[-1]": 11,
        "u": [3, -4],
        "v": 1,
        "xi": [[3, 0], [-1, 0]],
        "s": [[-1, 0], [1, 2]],
        "F": {"curvatures": 2, "slope": 2, "height": 1},
        "f": [{"curvatures": 2, "slope": 2, "height": height} for height in (4, 0)],
        "h": {"matrix": [[0, 1], [2, 0]], "offset": [1, 0]},
        "m": {"matrix": [[0, 1], [2, 0]]},
    },
}
LET = {"y[1]": "1", "y[2]": "3", "y[t+1]": "y[t] + y[t-1]", "r[0]": "1", "r[t+1]": "1/(t - 1)", "g[t]": "a*t"}


def claim(show, *assume):
    return stated(show, *assume, maps={"h": [], "m": []}, let=NAMES["let"] | LET)


def broken(formula):
    statement = claim(formula)
    return failure(statement, INSTANCE, statement.show)


def met(formula):
    try:
        return failure(claim("0 == 0", formula), INSTANCE, None) is None
    except Rejected:
        return False


@pytest.mark.parametrize(
    "formula",
    [
        "b == k == G(u) == 0",
        "c[-1] + 10*c[0] + 100*c[1] == 581",
        "norm(u) == 5",
        "norm(u)^2 + norm(u)^3 + norm(u)^1 == 155",
        "norm(v)^2 == 2",
        "sqrt(2*a)^2 == 4",
        "norm(diag(u)) == 4",
        "dot(u, v) == -1",
        "dot(diag(u)*u, a*v) == 50",
        "F(u) == 24",
        "F(0) == 1",
        "inf(F) == -1",
        "grad(F, u) == 2*u + 2*v",
        "dot(h(u), u) == -33",
        "dot(h(0), v) == 1",
        "m(0) == 0",
        "Sum(t*t, (t, 1, T)) == 14",
        "Sum(Sum(t*j, (j, 1, t)), (t, 2, T)) == 24",
        "Sum(Sum(t, (t, 1, t)), (t, 1, T)) == 10",
        "Product(t, (t, 2, 4)) == 24",
        "Sum(a, (t, 1, 0)) == 0",
        "Product(a, (t, 1, 0)) == 1",
        "ForAll(1 < 0, (t, 1, 0))",
        "ForAll(g[t] == 2*t, (t, -1, T))",
        "y[1] + 10*y[2] + 100*y[5] == 1131",
        "r[3] == 1",
        "E(f[0](0)) == 1",
        "E(norm(xi[0])^2) == 3",
        "E(dot(xi[0], xi[1])) == 0",
        "E(dot(s[0]*xi[0], v)) == -3/2",
        "E(norm(x[3])^2) == 34",
        "E(x[3], 1) == x[1]",
        "E(xi[0], 0) == E(xi[-1]) == E(xi[1], 1) == 0",
        "E(xi[0] + 2*xi[2] + 3*xi[1], 2) == 3*xi[1] + xi[0]",
        "1 <= a <= 2",
        "3 > a >= 2",
        "1 < sqrt(a) < 3/2",
    ],
)
def test_a_true_formula_is_met_and_not_broken(formula):
    assert met(formula)
    assert broken(formula) is None


@pytest.mark.parametrize(
    "formula",
    [
        *["a < 2", "a > 2", "a <= 1", "a >= 3", "a == 1", "a == 3", "1 < a < 2"],
        "diag(u) >= 0",
        "diag(xi[0]) >= 0",
        "xi[0] == xi[1]",
        "E(xi[0], 1) == 0",
        "ForAll(t > 1, (t, 1, T))",
        "ForAll(t < 3, (t, 1, T))",
        "ForAll(0 < t < 3, (t, 1, T))",
        "1/b < a < 2",
        "ForAll(1/t < 1, (t, 0, T))",
    ],
)
def test_a_false_formula_is_broken_and_not_met(formula):
    assert broken(formula).sides
    assert not met(formula)


@pytest.mark.parametrize("formula", ["0/b == 0", "y[0] > 0", "r[2] > 0", "log(s[0]) < 9", "ForAll(1/t > 0, (t, 0, 1))"])
def test_an_undefined_formula_is_neither_met_nor_false(formula):
    assert broken(formula).sides is None
    assert not met(formula)


@pytest.mark.parametrize("sign", ["==", "<", "<=", ">", ">="])
def test_overlapping_balls_decide_nothing(sign):
    with pytest.raises(Rejected, match="too close"):
        broken(f"log(exp(a)) {sign} a")
    assert not met(f"log(exp(a)) {sign} a")
