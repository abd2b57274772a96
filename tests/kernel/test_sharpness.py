"""A family, at given parameters, is an instance: it has the values and properties of the same witness."""

import random
from fractions import Fraction

import pytest
from forging import certificate, fact, rule

from verify.claims.claim import Claim
from verify.kernel.admissibility import unmet
from verify.kernel.definedness import FALSE
from verify.kernel.evaluation import Evaluation
from verify.kernel.normal import Normal
from verify.kernel.sharpness import Family, is_attained
from verify.kernel.witness import Witness
from verify.language.errors import Rejected
from verify.language.tree import ONE, ZERO, Expr, clauses, gap, name, term

NAMES = {"scalars": ["p"], "vectors": ["u"], "noise": ["z"], "scalings": {"s": []}}
NAMES |= {"functions": {"F": []}, "samples": {"f": ["mean(F)"]}, "maps": {"h": []}}
GRID = [-2, -1, 0, 0, 0, Fraction(1, 2), 1, 2]


def twins(statement, rng):
    """A random family without parameters, and the evaluation of the same instance as a witness."""
    d = rng.choice([1, 2])
    sizes = {"p": 1, "s": 1, "u": d, "z": d, "F": d + 1, "f": d + 1, "h": d + 2}
    x = {label: rng.choices(GRID, k=size) for label, size in sizes.items()}

    def quadratic(c, *slopes):
        return {"axes": [{"curvatures": c, "slope": slope} for slope in slopes]}

    c, r, *offset = x["h"]
    values = {
        "p": x["p"][0],
        "s": x["s"] * 2,
        "u": x["u"],
        "z": [x["z"], [-entry for entry in x["z"]]],
        "F": quadratic(*x["F"]),
        "f": [quadratic(*(m + side * e for m, e in zip(x["F"], x["f"], strict=True))) for side in (1, -1)],
        "h": {"matrix": [[c, -r], [r, c]] if d == 2 else [[c]], "offset": offset},
    }
    witness = Witness.read({"dimension": d, "probabilities": ["1/2", "1/2"], "values": values}, statement)
    family = Family(statement, d, {label: tuple(map(term, parts)) for label, parts in x.items()})
    return family, Evaluation(statement, witness)


@pytest.mark.parametrize(
    "text",
    [
        *[
            "p*dot(u, z)",
            "norm(u + z)^2",
            "norm(u)^4 + norm(u)^1",
            "norm(u)",
            "norm(diag(u) - s)",
            "diag(u)*s + p",
            "(p - 1)^2",
        ],
        *["F(u) + F(0)", "f(u + z)", "diag(grad(f, u))", "diag(h(u))", "diag(h(0))", "E(f(z)) + E(dot(u + z, u))"],
    ],
)
def test_a_family_has_the_values_of_its_instance(text):
    statement, rng = Claim(**NAMES, show=f"{text} <= 0").statement, random.Random(0)
    for _ in range(12):
        family, run = twins(statement, rng)
        table = run.value(statement.goal.args[0], {}).table
        expected = table.get((0,)) or table[()]
        found = [run.value(goal.args[0], {}).table[()][0] for goal in family.goals()]
        assert list(map(float, run.full(tuple(found)))) == pytest.approx(list(map(float, run.full(expected))))


@pytest.mark.parametrize(
    "fields",
    [
        *[{"functions": {"F": [what]}} for what in ("smooth(p)", "convex", "strongly_convex(p)", "lipschitz(p)")],
        *[{"samples": {"f": ["mean(F)", what]}} for what in ("smooth(p)", "lipschitz(p)", "variance(p)")],
        *[{"maps": {"h": [what]}} for what in ("monotone", "strongly_monotone(p)", "lipschitz(p)", "cocoercive(p)")],
        {"functions": {"F": ["pl(p)"]}, "assume": ["norm(grad(F, u))^2 >= 2*p*F(u)"]},
        {"scalings": {"s": ["between(p, 1)"]}},
        {"assume": ["inf(F) == 0"]},
        {"assume": ["inf(F) >= p"]},
        {"assume": ["-1 <= diag(u + z) <= 1"]},
    ],
    ids=str,
)
def test_a_family_that_meets_its_conditions_meets_the_hypotheses(fields):
    statement, rng, met = Claim(**NAMES | fields, show="p <= 0").statement, random.Random(0), 0
    for _ in range(80):
        family, run = twins(statement, rng)
        if not any(map(run.failure, family.conditions())):
            assert unmet(run) is None, family.values
            met += 1
    assert met


p, c = name("p"), name("c")


def bounded(show="c <= p", *assume, **fields):
    return Claim(**{"scalars": ["c", "p", "q"], "assume": list(assume), "show": show, **fields}).statement


@pytest.mark.parametrize(
    ("statement", "dimension", "values"),
    [
        (bounded(), 3, {}),
        (bounded(), 0, {}),
        (bounded(integers=["k"]), 1, {"k": (ONE,)}),
        (bounded(vectors=["u[t]"]), 1, {"u": (ONE,)}),
        (bounded(let={"x[0]": "1", "x[t+1]": "1"}), 1, {}),
        (bounded("Sum(c, (t, 0, 1)) <= p"), 1, {}),
        (bounded(vectors=["u"]), 1, {}),
        (bounded(vectors=["u"]), 2, {"u": (ONE,)}),
        (bounded(), 2, {"q": (ONE, ONE)}),
        (bounded(), 1, {"q": (name("q") + 1,)}),
        (bounded(), 1, {"q": (Expr("unit"),)}),
    ],
)
def test_a_malformed_family_is_rejected(statement, dimension, values):
    with pytest.raises(Rejected):
        Family(statement, dimension, values)


@pytest.mark.parametrize(
    ("show", "constant", "edge", "nonzero"),
    [
        ("c <= p", "q", p, []),
        ("c == p", "c", p, []),
        ("c <= p", "c", c, []),
        ("c <= p", "c", name("q"), []),
        ("c <= p", "c", p, [c]),
    ],
)
def test_an_edge_is_a_formula_in_the_other_parameters(show, constant, edge, nonzero):
    with pytest.raises(Rejected):
        Family(bounded(show), 1, {"q": (ONE,)}).beyond(constant, edge, 1, 0, nonzero)


@pytest.mark.parametrize("sign", ["<", "<=", ">", ">="])
@pytest.mark.parametrize("side", [1, -1])
def test_the_reduced_claim_says_that_the_instance_fails_past_the_edge(sign, side):
    statement = bounded(f"c {sign} 1", "p >= 0", "q >= p + 1")
    reduced = Family(statement, 1, {"q": (term(2),)}).beyond("c", p, side, 0, [p - 1])
    for x, y in [(x, y) for x in range(-1, 4) for y in range(-1, 3)]:
        whole = Evaluation(statement, Witness.read({"values": {"c": x, "p": y, "q": 2}}, statement))
        run = Evaluation(reduced, Witness.read({"values": {"c": x, "p": y}}, reduced))
        assert (unmet(run) is None) == (y >= 0 and y != 1 and (x - y) * side > 0)
        assert (run.failure(reduced.show) is None) == (unmet(whole) is None and bool(whole.failure(statement.show)))


def test_sharpness_needs_a_proof_and_an_example():
    family = Family(bounded(), 1, {})
    reduced, example = family.beyond("c", p, 1, 0, []), {"example": {"values": {"c": 1}}}
    lines = [(clause, fact(reduced.assume[0])) for clause in clauses(reduced.goal)]
    proofs = [
        certificate(reduced, *lines, witnesses=example),
        certificate(reduced, *lines),
        certificate(reduced, witnesses=example),
        certificate(reduced),
    ]
    assert [is_attained(family, "c", p, 1, 0, [], proof) for proof in proofs] == [True, False, False, False]


def test_an_edge_of_the_hypotheses_is_attained_unless_everything_is_excluded():
    family = Family(bounded("c <= 1", "c <= p"), 1, {})
    for nonzero in ([], [ZERO]):
        reduced = family.beyond("c", p, 1, 0, nonzero)
        proof = certificate(reduced, (FALSE, rule("plus", *map(fact, reduced.assume[:2]))))
        assert is_attained(family, "c", p, 1, 0, nonzero, proof) is False


def test_a_hypothesis_is_needed_at_both_outcomes():
    family = Family(bounded("c <= p", "diag(z) >= c", noise=["z"]), 1, {"z": (p,)})
    normal = Normal(family.statement)
    assert {normal(condition.args[0]) for condition in family.conditions()} == {normal(p), normal(-p)}


def test_cocoercivity_bounds_the_slope_by_a_product():
    family = Family(bounded(maps={"h": ["cocoercive(c)"]}), 1, {"h": (p, ZERO, ZERO)})
    normal = Normal(family.statement)
    assert {normal(gap(condition)) for condition in family.conditions()} == {normal(p - c * p * p)}


def test_an_edge_has_two_sides():
    """With side 0 nothing lies past any edge, so every edge would be attained."""
    with pytest.raises(Rejected):
        Family(bounded(), 1, {}).beyond("c", p, 0, 0, [])


@pytest.mark.parametrize("limit", ["inf(G)", "Sum(1, (t, 0, 1))"])
def test_a_property_cannot_hide_an_infimum_or_a_sum(limit):
    statement = bounded(functions={"F": [f"smooth({limit})"], "G": []})
    with pytest.raises(Rejected):
        Family(statement, 1, {"F": (ZERO, ZERO), "G": (ZERO, ONE)}).conditions()
