"""A verdict needs a certificate for this very claim, and for all of it."""

from unittest.mock import patch

import pytest
from forging import TRIVIAL, a, certificate, fact, read, rule, stated, verdict

from verify.claims.claim import Claim
from verify.kernel.definedness import FALSE
from verify.kernel.verdicts import Certificate, judge, wording
from verify.language.errors import Rejected

SQUARE = read("a*a >= 0"), rule("square", a)


def test_all_that_a_claim_says_is_in_its_wording():
    base = {"scalars": ["p", "q"], "functions": {"F": []}, "let": {"g": "p"}, "show": "p >= 0"}
    changes = [
        {},
        {"show": "p > 0"},
        {"assume": ["p >= 0"]},
        {"steps": ["p >= 0"]},
        {"let": {"g": "q"}},
        {"scalars": ["p", "q[t]"]},
        {"scalars": ["p"], "integers": ["q"]},
        {"functions": {"F": ["convex"]}},
    ]
    assert len({repr(wording(Claim(**base | change).statement)) for change in changes}) == len(changes)


@pytest.mark.parametrize("about", [{}, {"show": ["a*a >= 0"]}, wording(stated("a*a > 0"))])
def test_a_certificate_for_another_claim_is_rejected(about):
    with pytest.raises(Rejected):
        judge(stated("a*a >= 0"), Certificate(about, (SQUARE,)))


def test_each_formula_has_its_own_verdict():
    statement = stated(["a*a >= 0", "b*b >= 0"], steps=["a*a >= 0", "a > 0", "1/a > 0", "a >= a"])
    found = judge(statement, certificate(statement, SQUARE, witnesses={"2": {}, "3": {}}))
    assert (found.verdict, found.steps) == ("unknown", ("proved", "refuted", "undefined", "unknown"))


def test_an_example_refutes_nothing():
    statement = stated("a > 0")
    found = judge(statement, certificate(statement, witnesses={"example": {}}))
    assert (found.verdict, found.has_example) == ("unknown", True)
    assert not judge(statement, certificate(statement)).has_example


@pytest.mark.parametrize(
    "witnesses",
    [{"show": {"values": {"a": 2}}}, {"1": {"values": {"a": 2}}}, {"example": {}}, {"7": {"values": {"a": 1}}}],
)
def test_a_witness_that_misses_is_rejected(witnesses):
    statement = stated("a > 1", "a > 0", steps=["a > 1"])
    with pytest.raises(Rejected):
        judge(statement, certificate(statement, witnesses=witnesses))


def test_a_line_cannot_use_itself_or_a_later_one():
    statement = stated("a*a >= 0")
    copied = statement.goal, fact(statement.goal)
    assert judge(statement, certificate(statement, SQUARE, copied)).verdict == "proved"
    with pytest.raises(Rejected):
        judge(statement, certificate(statement, copied, SQUARE))


def test_contradictory_hypotheses_are_not_a_proof():
    statement = stated("a > 0", "0 > 1")
    lines = [(formula, fact("0 > 1")) for formula in (statement.goal, FALSE)]
    assert judge(statement, certificate(statement, *lines)).verdict == "vacuous"


def test_a_hypothesis_is_defined():
    assert verdict(stated("0/a == 0", "1/a == b"), TRIVIAL) == "proved"
    assert verdict(stated("0/a == 0", "1/b == a"), TRIVIAL) == "unknown"


@pytest.mark.parametrize("horizon", ["a", "T/2", "n"])
def test_a_horizon_is_a_whole_number(horizon):
    assert verdict(stated("a == a"), TRIVIAL, horizons={"x": read("T")}) == "proved"
    with pytest.raises(Rejected):
        verdict(stated("a == a"), TRIVIAL, horizons={"x": read(horizon)})


@pytest.mark.parametrize("forgery", ["empty", "refuted", "itself", "uncited"])
def test_a_lemma_needs_its_own_proof(forgery):
    lemma = Claim("lemma", scalars=["a"], show="a > 0")
    statement, lemmas = stated("a == a", steps=[{"show": "a > 0", "cite": lemma}]), {}
    lemmas["other" if forgery == "uncited" else "lemma"] = certificate(
        lemma.statement,
        witnesses={"show": {}} if forgery == "refuted" else {},
        lemmas=lemmas if forgery == "itself" else {},
    )
    with pytest.raises(Rejected):
        verdict(statement, TRIVIAL, lemmas=lemmas)


@pytest.mark.parametrize("formula", [FALSE, read("a > 0")])
def test_a_faulty_rule_is_caught_by_a_witness(formula):
    statement = stated("a > 0")
    with patch("verify.kernel.verdicts.check"), pytest.raises(Rejected, match="contradicts itself"):
        judge(statement, certificate(statement, (formula, TRIVIAL), witnesses={"show": {}}))
