"""What is bounded in leaps holds every value of the run, taken step by step."""

from contextlib import suppress

import pytest
from flint import arb, ctx, fmpq
from forging import refutes

from verify.claims.claim import Claim
from verify.kernel.admissibility import unmet
from verify.kernel.evaluation import Evaluation
from verify.kernel.leaps import Leaps, _inside
from verify.kernel.witness import Witness
from verify.language.errors import Rejected
from verify.language.reading import reader_of
from verify.models.reals import PRECISION

VALUES = {"u": [1, -2], "z": [[3, 0], [-1, 0]]}
NOISE = "dot(z[t], u)"


def claim(let, show="0 == 0", *assume):
    return Claim(integers=["T"], vectors=["u"], noise=["z[t]"], let=let, assume=list(assume), show=show).statement


def instance(horizon, **values):
    return {"dimension": 2, "probabilities": ["1/4", "3/4"], "values": {**VALUES, "T": horizon, **values}}


def coarse(statement, horizon):
    """Leaps with long blocks from the start."""
    leaps = Leaps(statement, Witness.read(instance(horizon), statement))
    leaps.growth = 1
    return leaps


def run(rule, start="1", **more):
    return {"x[0]": start, "x[t+1]": rule, **more}


RUNS = {
    "rising": run("x[t] + 1"),
    "falling": run("x[t] - t"),
    "turning": run("x[t] + (t - 5)"),
    "shrinking": run("x[t]/2 + 3"),
    "alternating": run("1 - x[t]"),
    "doubling": run("x[t] + x[t]"),
    "creeping": run("max(x[t], t/1000)", "0"),
    "in time": run("t*t"),
    "noisy": run(f"x[t]/2 + {NOISE}"),
    "a walk": run("x[t] + z[t]", "u"),
    "a vector from zero": run("x[t] + u", "0"),
    "one coordinate": run("x[t]/2 + (diag(u) - 1)*u", "0"),
    "two steps back": {"x[0]": "9", "x[1]": "0", "x[t+1]": "x[t-1] + 1"},
    "from the start": run("x[0] + 1"),
    "another sequence": {**run("y[t] + 1"), "y[0]": "50", "y[t+1]": "y[t] - 3"},
    "an earlier name": {**run("w[t] + 1"), "w[0]": "50", "w[t+1]": "w[t] - 3"},
    "at the same time": {**run("2*y[t+1]"), "y[0]": "0", "y[t+1]": "y[t] + 1"},
    "a later start": {**run("x[t] + 1"), "y[3]": "0", "y[t+1]": "x[t-2]"},
}


@pytest.mark.parametrize("title", RUNS)
def test_leaps_hold_the_run(title):
    statement, horizon = claim(RUNS[title]), 6 if "z[" in str(RUNS[title]) else 18
    leaps = coarse(statement, horizon)
    steps = Evaluation(statement, leaps.witness)
    texts = [f"x[{t}]" for t in range(horizon + 1)] + ["E(x[T])", "Sum(t*x[t], (t, 0, T))"]
    texts += [f"Sum(x[t + {k}], (t, {low}, T - 1))" for k, low in ((1, 0), (0, 2), (-1, 1), (-2, 2))]
    with ctx.workprec(PRECISION):
        for text in texts:
            e = reader_of(statement).read(text)[0]
            (balls,) = leaps.value(e, {}).table.values()
            for values in steps.value(e, {}).table.values():
                pairs = zip(leaps.full(balls), leaps.full(values), strict=True)
                assert all(ball == value or arb(ball).contains(arb(value)) for ball, value in pairs), text
            assert title not in ("rising", "falling", "turning") or all(arb(ball).is_finite() for ball in balls)


@pytest.mark.parametrize(
    "show",
    [
        "ForAll(x[t] == t + 1, (t, 0, T))",
        "ForAll(x[t + 1] > x[t], (t, 0, T))",
        "ForAll(x[2*t] >= 2*t, (t, 8, T))",
        "ForAll(x[t + T] >= T, (t, 0, T))",
        "ForAll(ForAll(z[t] == z[j], (j, t, t)), (t, 0, T))",
        "ForAll(x[t - t] == 1, (t, 8, T))",
        "ForAll(g[t - 9] < 0, (t, 2, 3))",
        "Sum(1, (t, 1, 16)) == 16",
        "Product(3, (t, 2, 3)) == 9",
        "Product(2, (t, 8, 15)) == 256",
        "Sum(1, (t, 1, T)) == T",
        "Sum(t, (t, 1, T)) == T*(T + 1)/2",
        "Product(2, (t, 1, T)) == 2^T",
        "E(z[0]) == 0",
        f"E(Sum({NOISE}^2, (t, 1, T))) == 3*T",
    ],
)
def test_leaps_do_not_break_a_true_formula(show):
    statement, found = claim({**RUNS["rising"], "g[t]": "t"}, show), None
    with suppress(Rejected):
        found = coarse(statement, 18).failure(statement.show)
    assert found is None


@pytest.mark.parametrize(
    "hypothesis",
    [
        "ForAll(t < T, (t, 0, T))",
        "ForAll(t > 0, (t, 0, T))",
        "ForAll(t < 16, (t, 0, 16))",
        "ForAll(g[t - 9] > 0, (t, 8, 15))",
        "ForAll(abs(t - 11) > 0, (t, 0, T))",
        "ForAll(x[t - 1] > 0, (t, 0, T))",
        f"ForAll({NOISE} > 0, (t, 0, T))",
        "ForAll(z[t] == z[t + 1], (t, 8, 15))",
        "ForAll(ForAll(z[t] == z[j], (j, 8, 15)), (t, 8, 15))",
        "0 < T < 1",
        "1 < 0 < T",
    ],
)
def test_leaps_do_not_meet_a_false_hypothesis(hypothesis):
    statement = claim({**RUNS["rising"], "g[t]": "t"}, "0 == 0", hypothesis)
    assert unmet(coarse(statement, 18)) is statement.assume[0]


def test_one_time_under_two_names_breaks_nothing():
    """Two blocks that overlap list outcomes of z[t] and z[j] that cannot occur at t == j."""
    statement = claim({}, "ForAll(ForAll((1 - min(1, abs(t - j)))*dot(z[t], z[j]) >= 0, (j, 0, T)), (t, 0, T))")
    with pytest.raises(Rejected, match="too close"):
        coarse(statement, 9).failure(statement.show)


@pytest.mark.parametrize(
    "let",
    [
        run("x[t] + 0/(t - 11)"),
        run("x[t] + 0/(t - 1)"),
        {**run("y[T]"), "y[0]": "0", "y[t+1]": "y[t] + 1"},
    ],
)
def test_a_run_that_may_be_undefined_or_looks_ahead_is_rejected(let):
    statement = claim(let, "x[T] < 0")
    with pytest.raises(Rejected):
        coarse(statement, 18).failure(statement.show)


def test_a_long_run_refutes_only_what_is_false():
    let = run("x[t] + 1")
    assert refutes(claim(let, "x[T] <= T/2"), instance(10**12))
    assert not refutes(claim(let, "x[T] == T + 1"), instance(10**12))


def test_a_long_run_cannot_set_one_index():
    """A block of time would hide z[2500]."""
    statement = claim({}, "1 < 0", "ForAll(norm(z[t]) <= 3, (t, 0, T))")
    assert refutes(statement, instance(3000))
    assert not refutes(statement, instance(3000, **{"z[2500]": [[6, 0], [-2, 0]]}))


def test_a_box_of_one_point_holds_no_other():
    assert [_inside(fmpq(x), fmpq(1)) for x in range(3)] == [False, True, False]
