"""The conditions of definedness, against evaluation at every point of a grid."""

from itertools import product

import pytest

from verify.claims.claim import Claim
from verify.kernel.definedness import FALSE, FOREVER, implied, required
from verify.kernel.evaluation import Evaluation
from verify.kernel.normal import Normal
from verify.kernel.witness import Witness
from verify.language.tree import name

LET = {"x[1]": "1/q", "x[t+1]": "x[t] + 1/(t - p)", "y[0]": "1", "y[t+1]": "1/(t - p)", "w[0]": "1", "w[t+1]": "y[t]"}
GRID = [-1, "-1/2", 0, "1/2", 1, 2]


def claim(text):
    return Claim(scalars=["p", "q"], integers=["k"], let=LET, show=f"0*({text}) == 0").statement


@pytest.mark.parametrize(
    "text",
    [
        *["q/p", "1/0", "1/(1/p)", "sqrt(p)", "log(p)", "log(sqrt(p) - q)"],
        *["p^0", "p^2", "p^(-1)", "p^(1/2)", "p^(-1/2)", "p^k", "p^q", "(-1)^q"],
        *["Sum(1/(t - p), (t, 0, k))", "Product(sqrt(t), (t, k, 1))", "Sum(Sum(1/j, (j, t, 1)), (t, k, 1))"],
        *["x[k]", "x[k + 1]", "y[k]", "w[k]"],
    ],
)
def test_required_conditions_suffice_and_implied_ones_follow(text):
    statement, met = claim(text), 0
    normal, horizons = Normal(statement), dict.fromkeys("xyw", name("k"))
    sufficient, necessary = required(statement.goal, normal, horizons), implied(statement.goal, normal)
    for p, q, k in product(GRID, GRID if "q" in text or "x" in text else [1], [-1, 0, 1, 2, 3] if "k" in text else [0]):
        run = Evaluation(statement, Witness.read({"values": {"p": p, "q": q, "k": k}}, statement))
        defined = run.failure(statement.goal) is None
        if not any(map(run.failure, sufficient)):
            assert defined, (p, q, k)
            met += 1
        assert not (defined and any(map(run.failure, necessary))), (p, q, k)
    assert met or text in ("1/0", "(-1)^q", "x[k + 1]")


def test_without_a_horizon_a_recursion_must_be_defined_for_ever():
    statement = claim("y[1]")
    assert any(FOREVER in c.args for c in required(statement.goal, Normal(statement), {}))


def test_one_infimum_of_a_sequence_is_neither_granted_nor_denied():
    statement = Claim(functions={"F[t]": []}, show="inf(F[0]) == 0").statement
    assert required(statement.goal, Normal(statement), {}) == [FALSE]
    assert implied(statement.goal, Normal(statement)) == []
