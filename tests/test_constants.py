from fractions import Fraction

import pytest
import sympy
from best_cases import CASES, MAX, smooth

from verify import Claim, InputError, best, check, load
from verify.language.reading import read_formula
from verify.language.symbolic import factored, to_sympy
from verify.language.units import mismatches

BRACKETED = {"roots", "preconditioned"}  # the prover does not manage their closed forms


def same(claim, found, wanted):
    a, b = (to_sympy(read_formula(claim.statement, formula)) for formula in (found, wanted))
    points = [{"L": 3, "mu": 2, "eta": eta, "p": 5, "b": 0.3, "l": 2, "u": 7, "B": 4} for eta in (0.1, 0.6)]
    return all(abs((a - b).subs({sympy.Symbol(k, real=True): v for k, v in point.items()})) < 1e-12 for point in points)


@pytest.mark.parametrize("name", sorted(CASES.keys() - BRACKETED))
def test_best_value(name):
    side, wanted, fields = CASES[name]
    found = best(claim := Claim(name, **fields), **{"maximize" if side == MAX else "minimize": "K"})
    assert (found.verdict, found.sharp, found.provided) == ("proved", True, ())
    assert same(claim, found.best, wanted)


@pytest.mark.parametrize(
    "formula",
    [
        "(x**2 - y**2)/(2*x + 2*y)**3",
        "x/3 - x*y**2/12",
        "1/x - 1/y",
        "sqrt(x)*(y**2 - 1)",
        "x*sqrt(2) + 2",
        "x - y/2",
        "(x + 1)**2 - x*(x + 2)",
        "0",
    ],
)
def test_factoring_agrees_with_sympy(formula):
    assert factored(value := sympy.S(formula)) == sympy.factor(value)


def test_a_bracket_where_no_closed_form_is_proved():
    found = best(
        Claim(scalars=["K", "x"], assume=["0 <= x <= 1"], show="exp(x) <= 1 + K*x + x^2"), minimize="K", for_all=["x"]
    )
    holds, fails = map(Fraction, found.bracket)
    assert not found.sharp and fails < 1 <= holds < fails + Fraction(1, 50)


def test_a_formula_from_a_bracket_is_not_called_sharp():
    fields = smooth("F(x - g/L) - F(y) <= K*norm(x - y)^2", "", ["h == 0"], ["convex"])
    found = best(Claim(**fields), minimize="K")
    assert (found.best, found.verdict, found.sharp) == ("L/6", "proved", False)


def test_a_bound_that_the_hypotheses_set_is_kept():
    claim = Claim(**smooth("F(x - K*g) <= F(x)", "", ["0 < K <= 1"]))
    found = best(claim, maximize="K")
    assert same(claim, found.best, "min(2/L, 1)") and not found.sharp
    assert (found.limited_by, found.reach.best, found.reach.sharp) == (("K <= 1",), "2/L", True)


@pytest.mark.parametrize(("limit", "sharp"), [("K <= 1/L", False), ("2*L*K <= 1", False), ("K <= 2/L", True)])
def test_a_value_is_sharp_only_if_show_fails_beyond_it(limit, sharp):
    found = best(Claim(**smooth("F(x - K*g) <= F(x)", "", ["K > 0", limit])), maximize="K")
    assert (found.sharp, (found.reach or found).best) == (sharp, "2/L")
    assert (f"limited by the hypothesis {limit}" in str(found)) != sharp


def test_a_limit_that_show_does_not_need_is_named():
    found = best(Claim(scalars=["K", "a"], assume="K <= 3", show="K^2*a^2 >= 0"), maximize="K")
    assert (found.best, found.sharp) == ("3", False) and "holds at every value" in found.reason


def test_a_frontier_holds_only_under_its_condition():
    show = "F(x - y/(4*L)) - F(x) <= (-K*norm(g)^2 + B*norm(y - g)^2)/(4*L)"
    found = best(claim := Claim(**smooth(show, "B")), maximize="K", minimize="B")
    assert (found.verdict, found.provided) == ("refuted", ("8*B - 1 > 0",))
    assert same(claim, found.best, "7/8 - 9/(64*(B - 1/8))")


def test_a_formula_says_where_it_is_defined():
    found = best(Claim(**CASES["young"][2] | {"assume": ["p >= 0"]}), minimize="K")
    assert (found.best, found.provided) == ("1/(4*p)", ("abs(4*p) > 0",))


def test_sharpness_may_not_move_a_parameter_of_the_formula():
    assert not best(
        Claim(**smooth("F(x - eta*g) <= F(x)", "eta", ["0 < eta <= K/L", "K <= 1/eta"])), maximize="K"
    ).sharp


def test_an_unknown_constant_is_an_error():
    with pytest.raises(InputError, match="Did you mean `K`"):
        best(Claim(**CASES["young"][2]), maximize="k")


def test_a_refuted_claim_gets_repairs():
    fields = smooth("F(x - eta*g) <= F(x) - eta/2*norm(g)^2", "eta", ["eta > 0"])
    bound, constant = check(Claim(**fields)).hints
    assert bound == "It holds with eta <= 1/L." and constant.endswith("in place of eta/2*norm(g)^2.")


def test_unused_hypotheses_are_named():
    claim = Claim(**smooth("F(x - g/L) <= F(x)", "eta", ["eta > 0"], ["convex"]))
    assert check(claim, advice=2).hints == ("It is also proved without: eta > 0; convex of F.",)


def test_units_point_at_both_misprints_and_at_nothing_else():
    found = {claim.name: [str(m) for m in mismatches(claim.statement)] for claim in load()}
    assert {name for name in found if found[name]} == {"storm/theorem-1", "storm/theorem-2"}
    assert "Then 2*sigma^(1/3)/T^(1/3) is" in found["storm/theorem-1"][0]
    assert "Then N*w*sigma^(2/3)/(k*T^(2/3)) is" in found["storm/theorem-2"][0]


@pytest.mark.parametrize(("assume", "alarms"), [([], 1), (["L == 1"], 0)])
def test_a_claim_that_fixes_its_units_gets_no_alarm(assume, alarms):
    claim = Claim(**smooth("F(x - g/L) <= F(x) - norm(g)^2/2", "", assume))
    assert len(list(mismatches(claim.statement))) == alarms


def test_a_setting_says_what_binds():
    model = load("adam/theorem-1-repaired")[0].model
    fine, coarse = (model.prescribe({"eps": eps}) for eps in (0.1, 10))
    assert fine.values["beta"] == pytest.approx(0.01 * 0.5 / 12) and not fine.broken
    assert (fine.binds["beta"], coarse.binds["beta"]) == (
        "beta <= eps^2*c_l/(12*sigma^2*c_u)",
        "beta <= r/(8*sigma^2*c)",
    )
    assert "beta <= 1" in model.prescribe({"beta": 2}).broken


def test_notebooks_get_mathematics():
    (claim,) = load("storm/lemma-1")
    assert r"\nabla F(x)" in claim._repr_latex_() and r"\frac{3}{4}" in claim.derivation()._repr_latex_()
    assert "proved" in check(claim)._repr_markdown_()
