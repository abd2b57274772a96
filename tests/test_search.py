"""Kinds of claim that the search must decide, and what it says of them."""

import pytest

from verify import Claim, check
from verify.kernel.verdicts import judge
from verify.search.budget import Budget
from verify.search.certify import searched

RUN = {"integers": ["T"], "vectors": ["x0"], "functions": {"F": []}}
CLAIMS = {
    "a cubic with an irrational minimum": (
        "proved",
        {"scalars": "b", "assume": "b > 0", "show": "28*b + 1/(7*b^2) >= 9"},
    ),
    "a root in each coordinate": (
        "proved",
        {"vectors": "v", "scalings": {"s": "between(1, 2)"}, "show": "norm(sqrt(s)*v)^2 <= 2*norm(v)^2"},
    ),
    "a division by a squared norm": (
        "proved",
        RUN
        | {
            "let": {"x[0]": "x0", "x[t+1]": "x[t] - g[t]/norm(g[t])^2", "g[t]": "grad(F, x[t])"},
            "assume": ["T >= 1", "ForAll(norm(g[t]) > 0, (t, 0, T - 1))"],
            "show": "ForAll(norm(x[t]) >= 0, (t, 0, T))",
        },
    ),
    "one inequality and a telescoping sum": (
        "proved",
        RUN
        | {
            "scalars": ["eta", "L", "sigma"],
            "noise": "xi[t]",
            "functions": {"F": "smooth(L)"},
            "let": {"x[0]": "x0", "x[t+1]": "x[t] - eta*(g[t] + xi[t])", "g[t]": "grad(F, x[t])"},
            "assume": ["L > 0", "0 < eta <= 1/L", "T >= 1", "ForAll(E(norm(xi[t])^2) <= sigma^2, (t, 0, T - 1))"],
            "show": "Sum(E(norm(g[t])^2), (t, 0, T - 1))/T <= 2*(F(x0) - inf(F))/(eta*T) + L*eta*sigma^2",
        },
    ),
    "false only after many steps": (
        "refuted",
        RUN
        | {
            "let": {"x[0]": "x0", "x[t+1]": "1.01*x[t]"},
            "assume": "T >= 1",
            "steps": "ForAll(norm(x[t+1]) <= norm(x[t]), (t, 0, T))",
            "show": "norm(x[T]) <= 5*norm(x0)",
        },
    ),
    "false only in other units": (
        "refuted",
        {
            "scalars": "L",
            "vectors": "x",
            "functions": {"F": "smooth(L)"},
            "show": "L*norm(x)^2 <= 10^5*(norm(x)^2 + L)",
        },
    ),
}


@pytest.mark.parametrize("name", CLAIMS)
def test_decided(name):
    verdict, fields = CLAIMS[name]
    result = check(Claim(**fields), advice=0)
    assert (result.verdict, bool(result)) == (verdict, verdict == "proved")


def test_a_citation_that_does_not_apply_gets_a_warning():
    lemma = Claim("small", scalars="a", assume="0 <= a <= 1", show="a^2 <= 1")
    claims = [
        Claim(scalars="a", assume=given, steps=[{"show": "a^2 <= 4", "cite": lemma}], show="a^2 <= 5")
        for given in ("0 <= a <= 1", "0 <= a <= 2")
    ]
    assert [len(check(claim).warnings) for claim in claims] == [0, 1]


def test_a_trivial_equality_is_not_tight():
    loose, sharp = (Claim(vectors=["x", "y"], show=f"norm(x + y)^2 <= {n}*norm(x)^2 + {n}*norm(y)^2") for n in (3, 2))
    assert (check(loose).evidence, check(sharp).evidence) == ("holds", "tight")


def test_a_number_too_long_to_write_is_no_internal_error():
    claim = Claim(show="2^1.999*2 == 2^(2 + 1)")
    assert judge(claim.statement, searched(claim.statement, Budget(60), blind=True).certificate).verdict == "unknown"
