"""A lemma may be cited only at an instance that meets all that it assumes."""

import pytest
from forging import POSITIVE, TRIVIAL, a, certificate, fact, read, rule, stated, u, verdict

from verify.claims.claim import Claim
from verify.kernel.citation import cited_instance
from verify.kernel.context import Context
from verify.kernel.normal import Normal
from verify.kernel.rules import check
from verify.language import reading
from verify.language.errors import Rejected
from verify.language.tree import INDEX, at, bound, gt, name

CENTRED = Claim("centred", vectors=["w"], noise=["z"], show="E(dot(w, z)) == 0")
SCALED = Claim("scaled", scalars=["p"], vectors=["w"], show="dot(p*w, w) == p*dot(w, w)")
WHOLE = Claim("whole", integers=["m"], assume=["m > 0"], show="m >= 1")
SMOOTH = Claim("smooth", vectors=["w"], functions={"H": ["smooth(1)"]}, show="H(w) == H(w)")
PROOFS = {"whole": rule("round", fact(gt(name("m"))))}


def cite(lemma, values, time, premises, show, *assume):
    given = dict(zip(lemma.statement.declared, ["a" if lemma is SCALED else "T", "u"], strict=False))
    given = {"centred": {"w": "u", "z": "xi[0]"}, "smooth": {"w": "u", "H": "G"}}.get(lemma.name, given)
    statement = stated(show, *assume, steps=[{"show": "a == a", "cite": {"claim": lemma, "with": given}}])
    proved = certificate(lemma.statement, (lemma.statement.goal, PROOFS.get(lemma.name, TRIVIAL)))
    parts = *values, *time, rule("each", *premises), fact(statement.goal)
    return verdict(statement, rule("cite", *parts, label=lemma.name), lemmas={lemma.name: proved})


def test_honest_citations_are_accepted():
    assert cite(CENTRED, ["xi[0]", "xi[1]"], [1], [TRIVIAL], "E(dot(xi[0], xi[1]), 1) == 0") == "proved"
    assert cite(SCALED, [a, u], [], [], "dot(a*u, u) == a*dot(u, u)") == "proved"
    assert cite(WHOLE, ["T"], [], [fact("T > 0")], "T >= 1", "T > 0") == "proved"
    assert cite(SMOOTH, [u, name("G")], [], [], "G(u) == G(u)") == "proved"


@pytest.mark.parametrize(
    "forgery",
    [
        (CENTRED, ["xi[1]", "xi[1]"], [1], [TRIVIAL], "E(dot(xi[1], xi[1]), 1) == 0"),
        (CENTRED, ["xi[0]", "xi[0]"], [], [TRIVIAL], "E(dot(xi[0], xi[0])) == 0"),
        (CENTRED, [u, "xi[0]"], [1], [TRIVIAL], "E(dot(u, xi[0]), 1) == 0"),
        (CENTRED, [u, u], [], [], "E(dot(u, u)) == 0"),
        (SCALED, ["s[0]", u], [], [], "dot(s[0]*u, u) == s[0]*dot(u, u)"),
        (WHOLE, [a], [], [fact("a > 0")], "a >= 1", "a > 0"),
        (WHOLE, ["T"], [], [], "T >= 1"),
        (SMOOTH, [u, name("F")], [], [], "F(u) == F(u)"),
    ],
)
def test_a_forged_citation_is_rejected(forgery):
    with pytest.raises(Rejected):
        cite(*forgery)


HERE = stated(
    "inf(G) == 0",
    functions={"F": [], "G": ["smooth(1)", "lipschitz(2)"]},
    samples={"f[t]": ["mean(F)"]},
    maps={"h": ["lipschitz(1)"]},
)
F, G, h = map(name, "FGh")


def instantiated(fields, values, time=(), case=None):
    """What a lemma with these fields needs and gives, where `n` is an index."""
    lemma = Claim(**{"show": "0 == 0", **fields}).statement
    context = Context.of(HERE, {"lemma": lemma}).binding("n")
    context = context.assuming(read(case)) if case else context
    return cited_instance(context, "lemma", list(map(read, [*values, *time])))


SAMPLE = {"functions": {"H": []}, "samples": {"g": ["mean(H)"]}}
INFIMUM = {"functions": {"H": []}, "show": "inf(H) == 0"}
MEAN = {"scalars": ["p"], "show": "E(p) == p"}
TWINS = {  # a lemma, then values and a time at which it may be cited, and at which it may not
    "a bound index": ({"scalars": ["p"]}, [["n"]], [[bound("j")]]),
    "the index of a sequence": ({"scalars": ["p"]}, [["n"]], [[INDEX]]),
    "a whole number": ({"integers": ["m[t]"]}, [[INDEX]], [[a]]),
    "a mean of what is known": (MEAN, [["norm(xi[0])"], [1]], [["norm(xi[1])"], [1]]),
    "a whole time": (MEAN, [[a], ["n"]], [[a], [a]]),
    "a bound time": (MEAN, [[a], ["n"]], [[a], [bound("j")]]),
    "one time": (MEAN, [[a], [1]], [[a], [1, 1]]),
    "known beside noise": ({"scalars": ["p"], "noise": ["z"]}, [[a, "xi[0]"]], [["norm(xi[0])", "xi[0]"]]),
    "a function, not a sample": ({"functions": {"H": []}}, [[F]], [[at("f", 0)]]),
    "a function, not a map": ({"functions": {"H": []}}, [[F]], [[h]]),
    "a map, not a sample": ({"maps": {"m": []}}, [[F]], [[at("f", 0)]]),
    "a sample, not a function": ({"samples": {"g": []}}, [[at("f", 0)]], [[F]]),
    "an infimum": (INFIMUM, [[G]], [[F]]),
    "a Lipschitz gradient": ({"scalars": ["p"], "maps": {"m": ["lipschitz(p)"]}}, [[1, G]], [[2, G]]),
    "a sample's mean": (SAMPLE, [[F, at("f", 0)]], [[G, at("f", 0)]]),
    "a sample that is not yet drawn": (SAMPLE, [[F, at("f", 1)], [1]], [[F, at("f", 0)], [1]]),
    "a sample of that very time": (SAMPLE, [[F, at("f", 1)], [1]], [[F, at("f", 2)], [1]]),
}


@pytest.mark.parametrize("title", TWINS)
def test_a_citation_needs(title):
    fields, honest, forged = TWINS[title]
    instantiated(fields, *honest)
    with pytest.raises(Rejected):
        instantiated(fields, *forged)


@pytest.mark.parametrize(
    "citation",
    [
        ({"let": {"y[0]": "0", "y[t+1]": "0"}}, []),
        ({"noise": ["z[t]"]}, ["xi[0]"]),
        ({"functions": {"H[t]": []}}, [F]),
        ({"scalars": ["p"]}, [a], [], "s[0] > 0"),
    ],
)
def test_recursions_random_sequences_and_partial_cases_bar_a_citation(citation):
    with pytest.raises(Rejected):
        instantiated(*citation)


def test_a_citation_needs_hypotheses_bounds_and_definedness():
    fields = {"scalars": ["p"], "noise": ["z"], "scalings": {"r": ["between(0, p)"]}, "assume": ["log(p) > 1"]}
    needed, _ = instantiated(fields, [a, "xi[1]", "s[1]"], [1])
    assert set(needed) == set(map(read, ["a > 0", "log(a) > 1", "E(xi[1], 1) == 0", "s[1] >= 0", "a >= s[1]"]))


@pytest.mark.parametrize(
    ("fields", "values", "expected"),
    [
        ({"scalars": ["p"], "show": "Sum(n*p, (n, 1, 2)) == 0"}, ["n"], "n*Sum(t, (t, 1, 2))"),
        ({"scalars": ["p[t]"], "show": "p[3] == 0"}, [at("c", INDEX + 1)], "c[4]"),
        ({"vectors": ["w"], "maps": {"m": []}, "show": "m(w) == 0"}, [u, F], "grad(F, u)"),
        ({"vectors": ["w"], "functions": {"H": []}, "show": "H(w) == 0"}, [u, F], "F(u)"),
        ({"vectors": ["w"], "samples": {"g": []}, "show": "g(w) == 0"}, [u, at("f", 0)], "f[0](u)"),
    ],
)
def test_a_conclusion_is_the_lemma_at_its_values(fields, values, expected):
    normal = Normal(HERE)
    assert normal(instantiated(fields, values)[1].args[0]) == normal(read(expected))


def test_the_goal_must_follow_from_a_citation():
    context = Context.of(HERE, {"whole": WHOLE.statement})
    proof = rule("cite", 1, rule("each", POSITIVE), TRIVIAL, label="whole")
    check(context, proof, read("a == a"))
    with pytest.raises(Rejected):
        check(context, proof, read("a == 0"))


def test_the_kernel_itself_refuses_a_claim_whose_expectation_has_a_time(monkeypatch):
    """Without its time, E(z, 1) == z would be read as E(z) == 0, and any noise would be bounded."""
    monkeypatch.setattr(reading, "require_timed_conditioning", lambda statement: None)
    fields = {"noise": ["z"], "scalings": {"r": ["between(0, E(norm(E(z, 1))^2))"]}}
    with pytest.raises(Rejected, match="cannot be cited"):
        instantiated(fields, ["xi[0]", 0])
