"""A lemma may be cited only at an instance that meets all that it assumes."""

import pytest
from forging import POSITIVE, TRIVIAL, a, by, certificate, fact, minus, n, plus, read, rule, stated, u, verdict

from verify.claims.claim import Claim
from verify.kernel.citation import cited_instance
from verify.kernel.context import Context
from verify.kernel.definedness import FOREVER
from verify.kernel.normal import Normal
from verify.kernel.rules import check
from verify.language import reading
from verify.language.errors import Rejected
from verify.language.tree import INDEX, INDICES, ZERO, Expr, at, body_at, bound, gap, ge, gt, name, substitute, term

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
    samples={"f[t]": ["mean(F)"], "same[t]": ["iid"], "batch[t, i]": ["iid"]},
    noise=["xi[t]", "errors[t, i]"],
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
NOISES, SCALINGS, SAMPLES = {"noise": ["z[t]"]}, {"scalings": {"r[t]": []}}, {"samples": {"g[t]": []}}
IID = {"samples": {"g[t]": ["iid"]}}
RECURSION = {"let": {"y[0]": "0", "y[t+1]": "y[t] + 1"}}
XI, LATER_XI, S = at("xi", INDEX), at("xi", INDEX + 1), at("s", INDEX)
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
    "a value for a recursion": (RECURSION, [[INDEX]], [[]]),
    "a bound index in a recursion": (RECURSION, [[INDEX + n]], [[INDEX + bound("j")]]),
    "one index in a recursion": (RECURSION, [[INDEX]], [[INDICES[1]]]),
    "a shift and a first time": (NOISES, [[XI, 0, 0]], [[XI]]),
    "a whole shift": (SCALINGS, [[0, "k", 0]], [[0, a, 0]]),
    "a whole first time": (SCALINGS, [[0, 0, "k"]], [[0, 0, a]]),
    "a shift that does not move": (SCALINGS, [[0, n, 0]], [[0, INDEX, 0]]),
    "a noise that is not drawn later": (NOISES, [[LATER_XI, 1, 0]], [[LATER_XI, 0, 0]]),
    "a noise that is not drawn earlier": (NOISES, [[XI, 0, 0]], [[XI, 1, 0]]),
    "a new noise at each time": (NOISES, [[XI * 2, 0, 0]], [["xi[0]", 0, 0]]),
    "noises in order": (NOISES, [[at("xi", INDEX + n), n, 0]], [[at("xi", n - INDEX), n, 0]]),
    "a known factor of a noise": (NOISES, [[at("s", INDEX - 1) * XI, 0, 0]], [[S * XI, 0, 0]]),
    "a centred noise": (NOISES, [[S - Expr("E", S, INDEX), 0, 0]], [[S - Expr("E", S), 0, 0]]),
    "one shift for all": ({"noise": ["z[t]", "w[t]"]}, [[XI, XI, 0, 0]], [[XI, LATER_XI, 1, 0]]),
    "a scaling that is not drawn later": (SCALINGS, [[S, 1, 0]], [[S, -1, 0]]),
    "time as the first index": (
        {"noise": ["z[t, i]"]},
        [[at("errors", INDEX, INDICES[1] + INDEX), 0, 0]],
        [[at("errors", *reversed(INDICES)), 0, 0]],
    ),
    "a sample of each time": (SAMPLES, [[at("f", INDEX + 1), 1, 0]], [[at("f", INDEX), 1, 0]]),
    "a new sample at each time": (SAMPLES, [[at("f", INDEX), 0, 0]], [[at("f", 0), 0, 0]]),
    "a start that is known": (
        {"vectors": ["w"], **NOISES},
        [["x[n]", XI, 0, n], [n]],
        [["x[n + 1]", XI, 0, n], [n]],
    ),
    "a sequence that is not drawn": (
        {"scalars": ["p[t]"], **NOISES},
        [[INDEX, XI, 0, 0]],
        [[Expr("norm", XI), XI, 0, 0]],
    ),
    "iid samples": (IID, [[at("same", INDEX), 0, 0]], [[at("f", INDEX), 0, 0]]),
    "iid samples, none of them drawn": (IID, [[at("same", INDEX), 0, 0]], [[at("same", INDEX), 0, 0], [0]]),
    "iid samples, none of them twice": (
        {"samples": {"g[t, i]": ["iid"]}},
        [[at("batch", *INDICES), 0, 0]],
        [[at("batch", INDEX, 0), 0, 0]],
    ),
}


@pytest.mark.parametrize("title", TWINS)
def test_a_citation_needs(title):
    fields, honest, forged = TWINS[title]
    instantiated(fields, *honest)
    with pytest.raises(Rejected):
        instantiated(fields, *forged)


def test_a_case_at_some_outcomes_bars_a_citation():
    instantiated({"scalars": ["p"]}, [a], case="a > 0")
    with pytest.raises(Rejected):
        instantiated({"scalars": ["p"]}, [a], case="s[0] > 0")


def holds(formula):
    """Whether a formula about whole numbers is true where n is 2. An endless range is tried at its first few."""
    normal = Normal(HERE)

    def is_true(e):
        if e.op == "ForAll":
            low = int(normal(e.args[1]).constant)
            high = low + 5 if e.args[2] is FOREVER else int(normal(e.args[2]).constant)
            return all(is_true(body_at(e, term(i))) for i in range(low, high + 1))
        difference = normal(gap(e)).constant
        return difference == 0 if e.op == "==" else difference >= 0

    return is_true(substitute(formula, {n: term(2)}))


DUTIES = {  # a lemma, and values and a time whose duties are true, and whose duties are not
    "the start of a recursion": (RECURSION, [[INDEX]], [[INDEX + 1]]),
    "the rule of a recursion": (RECURSION, [[INDEX]], [[INDEX * INDEX]]),
    "each start": ({"let": {"y[0]": "0", "y[1]": "1", "y[t+2]": "2*y[t+1] - y[t]"}}, [[INDEX]], [[0]]),
    "a rule at the values": (
        {"integers": ["m"], "let": {"y[0]": "0", "y[t+1]": "y[t] + m"}},
        [[n, n * INDEX]],
        [[n, INDEX]],
    ),
    "a draw from the first time on": ({**NOISES, "show": "z[2] == 0"}, [[XI, 0, 2]], [[XI, 0, 3]]),
    "a draw in a sum": ({**NOISES, "show": "Sum(z[t - 1], (t, 1, 3)) == 0"}, [[XI, 0, 0]], [[XI, 0, 1]]),
    "a draw in a property": (
        {**NOISES, "scalings": {"r[t]": ["between(0, 0*E(norm(z[0])))"]}},
        [[XI, 0, 0, 0]],
        [[XI, 0, 0, 1]],
    ),
    "a draw in a hypothesis": ({**NOISES, "assume": ["0*z[0] == 0"]}, [[XI, 0, 0]], [[XI, 0, 1]]),
    "a draw in a recursion": (
        {**NOISES, "let": {"y[1]": "0", "y[t+1]": "0*norm(z[t])"}},
        [[XI, 0, 0, 1]],
        [[XI, 0, 0, 2]],
    ),
    "a mean given the past": ({**NOISES, "show": "E(z[5], 1) == 0"}, [[XI, 0, 1]], [[XI, 0, 2]]),
    "no draw before the citation": (NOISES, [[LATER_XI, 1, 0], [1]], [[LATER_XI, 1, 0], [2]]),
    "bounds from the first time on": (
        {"scalings": {"r[t]": ["between(0, 9)"]}},
        [[INDEX, 0, 0]],
        [[INDEX, 0, -1]],
    ),
}


@pytest.mark.parametrize("title", DUTIES)
def test_a_citation_leaves_a_false_duty_unless_it_has(title):
    fields, *twins = DUTIES[title]
    assert [all(map(holds, instantiated(fields, *twin)[0])) for twin in twins] == [True, False]


def test_a_timed_conclusion_is_shifted_and_given_the_past():
    fields = {**NOISES, "show": "E(norm(z[3]), 2) == E(norm(z[3]))"}
    _, conclusion = instantiated(fields, [at("xi", INDEX + n), n, 0], [n])
    normal = Normal(HERE)
    assert normal(gap(conclusion)) == normal(read("E(norm(xi[n + 3]), n + 2) - E(norm(xi[n + 3]), n)"))


def test_the_index_of_a_property_is_not_that_of_the_proof():
    """The scalings are within their bounds only from time 0 on, and H[-5] may have any slope up to 5."""
    lemma = Claim(
        vectors=["w"],
        functions={"H[t]": ["lipschitz(E(norm(r[t])))"]},
        scalings={"r[t]": ["between(0, 1)"]},
        show="norm(grad(H[-5], w)) <= 1",
    ).statement
    here = Claim(
        vectors=["u"],
        functions={"H[t]": ["lipschitz(E(norm(diag(0*u) + max(-t, 0))))"]},
        show="ForAll(norm(grad(H[-5], u)) <= 1, (t, 0, 0))",
    ).statement
    t = bound("t")
    at_most_one = plus(POSITIVE, minus(by("maximum", 0, -n, premises=[fact(ge(n))])))
    bounds = [rule("induction", proof, label="n") for proof in (by("maximum bound", 0, -n), at_most_one)]
    values = {"w": u, "H": at("H", INDEX), "r": Expr("max", -INDEX, ZERO)}
    terms = [*(values[label] for label in lemma.declared), 0, 0]
    cited = rule("cite", *terms, rule("each", *bounds, fact(ge(t))), fact(body_at(here.goal, t)), label="lemma")
    with pytest.raises(Rejected, match="at its own index"):
        check(Context.of(here, {"lemma": lemma}), rule("induction", cited, label="t"), here.goal)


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
