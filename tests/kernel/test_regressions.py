"""Claims that once got a wrong verdict."""

from contextlib import suppress

import pytest
from forging import TRIVIAL, by, certificate, refutes, verdict

from verify.claims.claim import Claim
from verify.kernel.verdicts import judge
from verify.language.errors import InputError, Rejected
from verify.language.tree import at, name


@pytest.mark.parametrize("total", ["Sum(y[j], (j, 0, 1))", "Sum(y[j*j], (j, 0, 1))"])
def test_a_first_value_cannot_need_itself_under_a_sum(total):
    """y[0] == y[0] + y[1] + 1 and y[1] == 0 would prove anything."""
    with pytest.raises(InputError, match="its own or a later value"):
        Claim(let={"y[0]": f"{total} + 1", "y[t+1]": "0"}, show="1 < 0")


def huge(digit):
    """digit*(10^9000 + 10^8000): too long for exact products, and within a ball's radius of digit*10^9000."""
    return f"{digit}.{'0' * 999}{abs(digit)}e9000"


def test_noise_whose_mean_is_lost_in_a_ball_is_no_counterexample():
    assume = ["abs(diag(z) - m) == r", "E((diag(z) - m)/r) == 0"]
    statement = Claim(scalars=["m", "r"], noise=["z"], assume=assume, show="m == 0").statement
    values = {"m": "1e8000", "r": "1e9000", "z": [huge(1), f"-0.{'9' * 1000}e9000"]}
    assert not refutes(statement, {"probabilities": ["1/2", "1/2"], "values": values})


def test_samples_whose_mean_is_lost_in_a_ball_are_no_counterexample():
    statement = Claim(
        scalars=["m"], functions={"F": []}, samples={"f": ["mean(F)"]}, assume=["f(0) == m"], show="F(0) == m"
    ).statement
    assert not refutes(statement, {"values": {"m": "1e9000", "F": {"height": huge(1)}, "f": [{"height": "1e9000"}]}})


def test_the_infimum_of_one_function_of_a_sequence_does_not_bound_the_others():
    """F[0] = 0 and F[1](w) = w meet the hypothesis, and F[1] has no infimum."""
    try:
        statement = Claim(
            vectors=["w"],
            functions={"F[t]": []},
            assume=["inf(F[0]) == 0"],
            steps=["F[1](w) >= inf(F[1])"],
            show="0 == 0",
        ).statement
    except InputError:
        return
    line = statement.steps[0].formula, by("infimum", at("F", 1), name("w"))
    with suppress(Rejected):
        assert judge(statement, certificate(statement, line)).steps != ("proved",)


def test_an_abbreviation_does_not_hide_an_undefined_index():
    try:
        statement = Claim(scalars=["p"], let={"g[t]": "1"}, show="g[0/p] == 1").statement
    except InputError:
        return
    found = {verdict(statement, TRIVIAL)}
    with suppress(Rejected):
        found.add(judge(statement, certificate(statement, witnesses={"show": {}})).verdict)
    assert found != {"proved", "undefined"}


def test_an_undefined_range_does_not_crash_the_judge():
    with suppress(InputError, Rejected):
        statement = Claim(scalars=["p"], show="ForAll(t >= 0, (t, 0/p, 1))").statement
        assert judge(statement, certificate(statement, witnesses={"show": {}})).verdict == "undefined"
