"""Each strategy takes part in some proof. Size, order and unused hypotheses do not change a verdict."""

from itertools import pairwise
from pathlib import Path

import pytest
from recording import successful_strategies

from verify import Claim, check, load
from verify.search.strategies import CITING, CLAUSE_BY_CLAUSE, FOR_A_RANGE, FOR_A_RELATION

NAMES = [f"a{i}" for i in range(100)]
CHAIN = Claim("add up many facts", scalars=NAMES, assume=[f"{a} <= {b}" for a, b in pairwise(NAMES)], show="a0 <= a99")
SQUARES = " + ".join(f"norm({a})^2" for a in NAMES)
SUM = Claim("complete the squares", vectors=NAMES, show=f"norm({' + '.join(NAMES)})^2 <= 100*({SQUARES})")
ROOTS = "sqrt(a + b) <= sqrt(a) + sqrt(b)"
CITES = Claim(
    "cite", scalars=["a", "b"], assume="a >= b >= 0", steps=[{"show": ROOTS, "cite": "std/root-of-sum"}], show=ROOTS
)
CLAIMS = {claim.name: claim for claim in (*load(Path(__file__).with_name("strategies.toml")), CHAIN, SUM, CITES)}


@pytest.mark.parametrize("name", sorted({s.name for s in (*FOR_A_RELATION, *FOR_A_RANGE, CLAUSE_BY_CLAUSE, CITING)}))
def test_a_strategy_proves_its_claim(name):
    verdict, used = successful_strategies(CLAIMS[name], first=name)
    assert verdict == "proved" and name in used, (verdict, used)


def test_a_long_chain_with_a_missing_link_is_refuted():
    assert check(CHAIN.replace(assume=CHAIN.fields["assume"][1:]), advice=0).verdict == "refuted"


@pytest.mark.parametrize("integers", [["T", "k"], ["k", "T"]])
@pytest.mark.parametrize(("bound", "verdict"), [("2*sqrt(T)", "proved"), ("10*log(T) + 10", "refuted")])
def test_order_and_unused_hypotheses_do_not_matter(integers, bound, verdict):
    show = f"Sum(1/sqrt(t), (t, 1, T)) <= {bound}"
    claim = Claim(integers=integers, scalars="c", assume=["k >= 3", "c^2 == 4", "T >= 1"], show=show)
    assert check(claim, advice=0).verdict == verdict


def test_a_dropped_root_of_the_dimension_is_refuted():
    claim = Claim(vectors="v", show="norm(v) <= 20*norm(diag(v))")
    assert check(claim, advice=0).verdict == "refuted"


def test_hypotheses_that_clash_in_the_mean_are_vacuous():
    claim = Claim(
        vectors="x", functions={"F": []}, samples={"f": "mean(F)"}, assume="f(x) >= F(x) + 1", show="F(x) >= 0"
    )
    assert check(claim).verdict == "vacuous"


def test_a_long_sum_with_a_small_constant_is_refuted():
    assert check(SUM.replace(show=SUM.fields["show"].replace("100*", "99*")), advice=0).verdict == "refuted"


def test_a_violation_in_a_narrow_range_of_horizons_is_found():
    found = check(Claim(integers="T", assume="T >= 1", show="0.99^T <= 36/T"), advice=0)
    assert found.verdict == "refuted"
