"""A witness is well formed, and has every property that the claim declares."""

import pytest
from forging import PLAIN, refutes

from verify.claims.claim import Claim
from verify.kernel.witness import Witness
from verify.language.errors import Rejected

COIN = ["1/2", "1/2"]


@pytest.mark.parametrize(
    "data",
    [
        [],
        {"value": {}},
        {"dimension": 0},
        {"dimension": 10_001},
        {"dimension": 65, "values": {"u": [0] * 65}},
        {"values": {"u": {"first": 1, "last": 1}}},
        {"values": {"u": {"first": 0.5}}},
        {"values": {"a": {"first": 1}}},
        {"values": {"c[0, 1]": 1}},
        {"echoes": []},
        {"echoes": {"xi": [1, 2]}},
        {"echoes": {"s": [2]}},
        {"echoes": {"f": [2]}},
        {"echoes": {"u": [2]}},
        {"dimension": True},
        {"probabilities": []},
        {"probabilities": ["1/2"]},
        {"probabilities": [1, 1]},
        {"probabilities": [1, 0]},
        {"probabilities": ["3/2", "-1/2"]},
        {"probabilities": "1"},
        {"probabilities": ["1/65"] * 65},
        {"values": []},
        {"values": {"x[0]": 1}},
        {"values": {"a[0]": 1}},
        {"values": {"a": 0.5}},
        {"values": {"T": "1/2"}},
        {"values": {"u": [1, 2]}},
        {"values": {"xi": [1, -1]}},
        {"values": {"F": {"knots": [1, 0]}}},
        {"values": {"F": {"knots": [1, 1]}}},
        {"values": {"F": {"knots": [1], "curvatures": [1]}}},
        {"values": {"F": {"matrix": [[1]]}}},
        {"values": {"f": [{"matrix": [[1]]}]}},
        {"values": {"F": {"axes": [{}, {}]}}},
        {"values": {"F": {"axes": [{}], "slope": 1}}},
        {"values": {"F": {"rotation": [[2]]}}},
        {"values": {"F": {"rotation": [["1/2"]]}}},
        {"dimension": 2, "values": {"F": {"rotation": [[1, 0], [1, 0]]}}},
    ],
    ids=lambda data: str(data)[:70],
)
def test_a_malformed_witness_is_rejected(data):
    with pytest.raises(Rejected):
        Witness.read(data, PLAIN)


def sample(*properties):
    return {"functions": {"F": []}, "samples": {"f[t]": list(properties)}}


def slopes(*values):
    return [{"slope": slope} for slope in values]


def function(*properties):
    return {"scalars": ["p"], "functions": {"F": list(properties)}}


TWINS = {  # the claim, an instance, and a near miss
    "a hypothesis": ({"scalars": ["p"], "assume": ["p >= 0", "p > 1"]}, {"p": 2}, {"p": 1}),
    "a defined hypothesis": ({"scalars": ["p"], "assume": ["0/p == 0"]}, {"p": 1}, {}),
    "a certain hypothesis": ({"scalars": ["p"], "assume": ["sqrt(p)^2 <= 2"]}, {"p": 1}, {"p": 2}),
    "a hypothesis at each outcome": ({"noise": ["z"], "assume": ["diag(z) < 2"]}, {"z": [1, -1]}, {"z": [-2, 2]}),
    "noise above zero": ({"noise": ["z"]}, {"z": [1, -1]}, {"z": [2, -1]}),
    "noise below zero": ({"noise": ["z"]}, {"z": [1, -1]}, {"z": [1, -2]}),
    "noise in each coordinate": ({"noise": ["z"]}, {"z": [[0, 1], [0, -1]]}, {"z": [[0, 1], [0, 1]]}),
    "noise at each time": ({"noise": ["z[t]"]}, {"z[3]": [1, -1]}, {"z[3]": [1, 1]}),
    "a lower bound": ({"scalings": {"s": ["between(1, 2)"]}}, {"s": [1, 2]}, {"s": [1, [2, 0]]}),
    "an upper bound": ({"scalings": {"s": ["between(1, 2)"]}}, {"s": [1, 2]}, {"s": [1, [2, 3]]}),
    "an infimum": (
        {**function(), "show": ["1 < 0", "inf(F) == 0"]},
        {"F": {"curvatures": 1}},
        {"F": {"axes": slopes(0, 1)}},
    ),
    "convexity": (function("convex"), {}, {"F": {"curvatures": "-1/2"}}),
    "a second property": (function("convex", "smooth(p)"), {"p": 1, "F": {"curvatures": 1}}, {"F": {"curvatures": 1}}),
    "a defined property": (function("smooth(1/p)"), {"p": 1}, {}),
    "Lipschitz values": (function("lipschitz(1)"), {}, {"F": {"slope": 1}}),
    "a Lipschitz map": ({"maps": {"h": ["lipschitz(1)"]}}, {"h": {"slope": 9}}, {"h": {"matrix": [[1, 1], [0, 1]]}}),
    "each sample": (sample("convex"), {"f": slopes(1, 2)}, {"f": [{}, {"curvatures": -1}]}),
    "Lipschitz samples": (sample("lipschitz(1)"), {}, {"f": slopes(0, 1)}),
    "a mean": (sample("mean(F)"), {"f": slopes(1, -1)}, {"f": slopes(1, 0)}),
    "a variance": (sample("mean(F)", "variance(1/2)"), {"f": slopes("1/3", "-1/3")}, {"f": slopes("2/5", "-2/5")}),
    "noise at each pair of indices": ({"noise": ["z[t, i]"]}, {"z[3, 1]": [1, -1]}, {"z[3, 1]": [1, 1]}),
    "noise in the other coordinates": (
        {"noise": ["z"]},
        {"z": [{"rest": 1}, {"rest": -1}]},
        {"z": [{"first": 1, "rest": 1}, {"first": -1}]},
    ),
    "independence within one time": (
        {"samples": {"f[t, i]": ["iid"]}},
        {"f": slopes(1, 1)},
        {"f": slopes(1, 2)},
    ),
    "one law": (sample("iid"), {"f": slopes(1, 2)}, {"f": slopes(1, 2), "f[0]": slopes(1, 3)}),
}


@pytest.mark.parametrize("title", TWINS)
def test_a_witness_must_meet(title):
    fields, *twins = TWINS[title]
    statement = Claim(**{"show": "1 < 0", **fields}).statement
    found = [refutes(statement, {"dimension": 2, "probabilities": COIN, "values": values}) for values in twins]
    assert found == [True, False]


@pytest.mark.parametrize(
    ("show", "is_false"),
    [
        ("norm(u)^2 < 9 + 4*9999", True),
        ("norm(u)^2 <= 9 + 4*9999", False),
        ("norm(diag(u)) < 3", True),
        ("diag(u) >= 0", True),
        ("F(u) == norm(u)^2", False),
        ("grad(F, u) == 2*u", False),
    ],
)
def test_a_vector_of_the_largest_dimension_has_a_first_entry_and_the_rest(show, is_false):
    statement = Claim(vectors=["u"], functions={"F": []}, show=show).statement
    values = {"u": {"first": 3, "rest": -2}, "F": {"curvatures": 2}}
    assert refutes(statement, {"dimension": 10_000, "values": values}) == is_false


@pytest.mark.parametrize(("limit", "is_met"), [("100", True), ("99.99", False)])
def test_a_slope_counts_along_every_axis(limit, is_met):
    statement = Claim(functions={"F": [f"lipschitz({limit})"]}, show="1 < 0").statement
    assert refutes(statement, {"dimension": 10_000, "values": {"F": {"slope": 1}}}) == is_met


@pytest.mark.parametrize(
    ("show", "is_false"),
    [
        ("E(norm(z[1])^2, 1) == E(norm(z[1])^2)", True),
        ("E(norm(z[1])^2) == 5", False),
        ("E(norm(z[1])^2, 0) == 5", False),
        ("E(z[1], 1) == 0", False),
        ("E(z[1], 2) == z[1]", False),
        ("E(norm(z[0])^2*dot(z[0], z[1])) == 0", False),
        ("E(w[1, 0], 1) == 0", False),
        ("E(w[1, 5], 2) == w[1, 5]", False),
    ],
)
def test_a_noise_with_echoes_depends_on_the_past_and_stays_centred(show, is_false):
    statement = Claim(noise=["z[t]", "w[t, i]"], show=show).statement
    witness = {"probabilities": COIN, "values": {"z": [1, -1], "w": [1, -1]}, "echoes": {"z": [1, 3], "w": [0, 2]}}
    assert refutes(statement, witness) == is_false


@pytest.mark.parametrize(("factors", "is_met"), [([1, "1/2"], True), ([1, 2], False)])
def test_a_hypothesis_sees_the_echoes(factors, is_met):
    statement = Claim(noise=["z[t]"], assume=["E(norm(z[0])^2, 0) <= 1"], show="1 < 0").statement
    assert refutes(statement, {"probabilities": COIN, "values": {"z": [1, -1]}, "echoes": {"z": factors}}) == is_met


def test_a_noise_without_a_time_has_no_echoes():
    with pytest.raises(Rejected):
        Witness.read({"echoes": {"z": [1]}}, Claim(noise=["z"], show="1 < 0").statement)
