"""What looks like one thing and would be read as another is refused, or read as it looks."""

import pytest

from verify import Claim, InputError, check, load
from verify.language.errors import nearest

OWN = {"integers": "t", "scalars": "L[t]", "vectors": ["x", "y"], "functions": {"F[t]": "smooth(L[t])"}}
LIPSCHITZ = "norm(grad(F[t+1], x) - grad(F[t+1], y)) <= {}*norm(x - y)"


@pytest.mark.parametrize(("constant", "verdict"), [("L[t]", "refuted"), ("L[t+1]", "proved")])
def test_a_declaration_binds_its_index_in_its_properties(constant, verdict):
    assert check(Claim(**OWN, show=LIPSCHITZ.format(constant))).verdict == verdict


@pytest.mark.parametrize(
    ("fields", "true", "false"),
    [
        ({"scalings": {"s[t]": "between(0, L[t+1])"}}, "s[2] <= L[3]", "s[2] <= L[2]"),
        (
            {"functions": {"F[t]": []}, "samples": {"f[t]": ["mean(F[t])", "variance(L[t])"]}},
            "E(norm(grad(f[2], x) - grad(F[2], x))^2) <= L[2]^2",
            "E(f[2](x)) == F[1](x)",
        ),
    ],
)
def test_each_member_has_its_own_property(fields, true, false):
    results = [check(Claim(scalars="L[t]", vectors="x", **fields, show=show)) for show in (true, false)]
    assert [(result.verdict, bool(result.witness)) for result in results] == [("proved", True), ("refuted", True)]


@pytest.mark.parametrize(
    "values", [{"L[t]": 1, "L[7]": 0, "F[t]": {"curvatures": 1}}, {"L[1]": 1, "F[t]": {"curvatures": 1}}]
)
def test_a_witness_has_the_property_at_every_index(values):
    with pytest.raises(InputError, match="does not meet smooth"):
        check(Claim(**OWN, show="F[1](x) <= 0", witness={"values": {**values, "x": 1}}))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"scalars": "eta_t", "show": "Sum(eta_t, (t, 1, 2)) > 0"}, "Write `eta[t]`"),
        ({"scalars": "ηₜ", "show": "ForAll(ηₜ > 0, (t, 1, 2))"}, "Write `η[t]`"),
        ({"scalars": "a_k", "let": {"b": "2*a_k"}, "show": "Sum(b, (k, 1, 2)) > 0"}, "Write `a[k]`"),
        ({"scalars": "a_t", "let": {"x[0]": "1", "x[t+1]": "a_t*x[t]"}, "show": "x[1] > 0"}, "Write `a[t]`"),
        ({"scalars": "L_t", "functions": {"F[t]": "smooth(L_t)"}, "show": "0 == 0"}, "Write `L[t]`"),
        ({"scalars": "x", "show": "√x² >= 1"}, "`√(x²)` or `(√x)²`"),
        ({"scalars": "x", "show": "√(x + 1)^3 >= 1"}, "two readings"),
        ({"scalars": "a", "vectors": "g", "show": "a/2 norm(g)^2 > 0"}, "`a/2*norm(g)^2` or `a/(2*norm(g)^2)`"),
        ({"scalars": "a", "show": "1/a^2 (a + 1) > 0"}, "`1/a^2*(a + 1)` or `1/(a^2*(a + 1))` or `1/a^(2*(a + 1))`"),
        ({"scalars": ["a", "b"], "show": "1/ab > 0"}, "`a*b`, or as one factor `(a*b)`"),
        ({"noise": "xi", "scalings": {"s": "between(0, E(norm(E(xi, 1))))"}, "show": "s >= 0"}, "names with a time"),
    ],
)
def test_two_readings_are_refused(fields, cause):
    with pytest.raises(InputError) as caught:
        Claim(**fields)
    assert cause in str(caught.value)


def test_a_subscript_is_a_name_where_no_such_index_runs():
    assert check(Claim(scalars=["eta_t", "c_l"], show="Sum(c_l^2, (t, 1, 2)) + eta_t^2 >= 0"))


def test_a_suggestion_is_close_or_absent():
    assert (nearest("sigma", ["max", "eta"]), nearest("sigam", ["max", "sigma"])) == ("", " Did you mean `sigma`?")


def test_a_note_keeps_its_latex_and_loses_its_escapes(tmp_path):
    note = r'note = "$\beta \nabla \rho \tau$ \u001b[2J"'
    (tmp_path / "B.Claims.toml").write_text(f'[[claim]]\nname = "a"\n{note}\nshow = "0 == 0"')
    (claim,) = load(tmp_path)
    assert claim.note == r"$\beta \nabla \rho \tau$  [2J"


@pytest.mark.parametrize(("horizon", "breaks"), [(2000, True), (2001, True), (5000, True), (1999, False)])
def test_a_long_witness_is_run_where_a_bound_cannot_settle_it(horizon, breaks):
    fields = {"integers": "T", "let": {"x[0]": "0", "x[t+1]": "x[t] + 1"}, "assume": "T >= 1", "show": "x[T] <= 1999"}
    claim = Claim(**fields, witness={"values": {"T": horizon}})
    if breaks:
        assert check(claim, advice=0).verdict == "refuted"
    else:
        with pytest.raises(InputError, match="does not break"):
            check(claim)


def test_a_property_may_name_its_own_function():
    fields = {"vectors": ["x", "y"], "functions": {"F": "smooth(1 + norm(grad(F, x)))"}}
    assert check(Claim(**fields, show="norm(grad(F, x) - grad(F, y)) <= (1 + norm(grad(F, x)))*norm(x - y)"))


def test_a_proof_lists_the_expectations_that_must_be_finite():
    result = check(Claim(vectors="x", noise="xi", show="E(norm(x + xi)^2) >= norm(x)^2"))
    assert "must be finite: E(dot(x, xi)), E(norm(xi)^2)." in result.proof


@pytest.mark.parametrize(("show", "verdict"), [("a[1, 2]^2 >= 0", "proved"), ("a[1, 2] == a[2, 1]", "refuted")])
def test_a_name_may_have_two_indices(show, verdict):
    assert check(Claim(scalars="a[i, j]", show=show)).verdict == verdict


@pytest.mark.parametrize(("other", "verdict"), [("xi[2, 1]", "proved"), ("xi[1, 2]", "refuted")])
def test_only_the_first_index_is_the_time(other, verdict):
    assert check(Claim(noise="xi[t, i]", show=f"E(dot(xi[1, 1], {other})) == 0")).verdict == verdict
