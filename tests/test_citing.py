"""Citing lemmas of the library and claims with times, extending a setting, and narrowing a step."""

import pytest

from verify import Claim, InputError, check, check_all, load

CONTRACTION = {
    "scalars": ["eta", "L", "mu"],
    "integers": ["T"],
    "vectors": ["x0", "xs"],
    "functions": {"F": ["smooth(L)", "strongly_convex(mu)"]},
    "let": {"x[0]": "x0", "x[t+1]": "x[t] - eta*grad(F, x[t])"},
    "assume": ["0 < mu <= L", "0 < eta <= 1/L", "T >= 0", "grad(F, xs) == 0"],
}
SECOND_BATCH = "E(norm(Sum(xi[n + i], (i, 1, n))/n)^2) <= sigma^2/n"


def with_a_batch(noise, bounded):
    citation = {"claim": "std/minibatch", "with": {"xi[t]": noise}}
    return Claim(
        integers=["n"],
        scalars=["sigma"],
        noise=["xi[t]"],
        assume=["n >= 1", f"ForAll(E(norm(xi[t])^2) <= sigma^2, {bounded})"],
        steps=[{"show": SECOND_BATCH, "cite": citation}],
        show=SECOND_BATCH,
    )


def test_every_lemma_of_the_library_is_proved_with_an_example():
    results = check_all("std")
    assert len(results) >= 30
    assert [(r.name, r.verdict, r.warnings) for r in results if r.verdict != "proved" or r.warnings] == []


def test_the_library_is_not_checked_by_default():
    assert {claim.name.partition("/")[0] for claim in load()} == {"storm", "adam"}


def test_a_lemma_about_a_batch_is_cited_for_a_later_one():
    result = check(with_a_batch("xi[n + t]", "(t, 1, 2*n)"))
    assert result.verdict == "proved" and not result.warnings
    assert "std/minibatch" in result.proof


def test_a_citation_does_not_reach_past_its_hypotheses():
    assert check(with_a_batch("xi[n + t]", "(t, 1, n)")).verdict == "refuted"


def test_a_citation_of_one_draw_repeated_is_dropped_with_its_reason():
    result = check(with_a_batch("xi[1]", "(t, 1, 2*n)"))
    assert any("std/minibatch" in warning and "dropped" in warning for warning in result.warnings)


def test_a_claim_with_a_recursion_is_cited():
    rate = Claim("rate", **CONTRACTION, show="norm(x[T] - xs)^2 <= (1 - eta*mu)^T*norm(x0 - xs)^2")
    step = {"show": "norm(x[2*T] - xs)^2 <= (1 - eta*mu)^(2*T)*norm(x0 - xs)^2"}
    citation = {"claim": rate, "with": {"T": "2*T"}}
    result = check(Claim("twice", extends=rate, steps=[{**step, "cite": citation}], **step))
    assert result.verdict == "proved" and not result.warnings
    assert "rate" in result.proof


def test_a_claim_extends_a_setting_and_adds_to_it():
    base = Claim("base", scalars=["L"], vectors=["x", "y"], functions={"F": ["smooth(L)"]}, show="L >= 0")
    show = "dot(grad(F, x) - grad(F, y), x - y) >= 0"
    plain, convex = Claim(extends=base, show=show), Claim(extends=base, functions={"F": ["convex"]}, show=show)
    assert [result.verdict for result in check_all(plain, convex)] == ["refuted", "proved"]


def test_an_extension_cannot_change_a_definition():
    with pytest.raises(InputError, match="cannot be changed"):
        Claim(extends=Claim(**CONTRACTION, show="T >= 0"), let={"x[0]": "xs"}, show="T >= 0")


def test_a_step_uses_only_the_steps_that_it_names():
    steps = ["a <= c", "a <= c + 1", {"show": "a <= c + 2", "from": [2]}]
    result = check(Claim(scalars=["a", "b", "c"], assume=["a <= b", "b <= c"], steps=steps, show="a <= c + 2"))
    assert [step.verdict for step in result.steps] == ["proved"] * 3
    with pytest.raises(InputError, match="earlier steps"):
        Claim(scalars=["a"], steps=[{"show": "a <= a", "from": [1]}], show="a <= a")
