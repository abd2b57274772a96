"""A seeded share of run.py, and proof that its evaluator and its comparison can fail. Model-labelled."""

import random
import re
from collections import Counter

import comparison
import pytest
from citations import Case, draft_citation
from comparison import against_instances, against_witness, examine, trials
from evaluator import Instance
from lines import fields

from verify.kernel import citation
from verify.language import reading
from verify.search.strategies import FOR_A_RELATION

HUBER = {"knots": [-1, 1], "curvatures": [0, 1, 0]}
TURN = {"matrix": [[0, -1], [1, 0]]}


def at(line, dimension=1, **values):
    return Instance(fields(line), {"dimension": dimension, "probabilities": ["1/2", "1/2"], "values": values})


def test_verdicts_on_generated_claims_agree_with_the_evaluator():
    done = list(trials(120, seed=0, work=100))
    assert [(str(trial.case), trial.fault) for trial in done if trial.fault] == []
    confirmed = Counter(trial.verdict for trial in done if trial.evidence == "confirmed")
    assert confirmed["proved"] >= 30 and confirmed["refuted"] >= 15
    steps = Counter((bool(trial.case.lemma), verdict) for trial in done for verdict in trial.steps)
    assert all(steps[cites, verdict] >= 2 for cites in (False, True) for verdict in ("proved", "refuted"))


def test_the_trial_finds_a_citation_that_drops_a_time(monkeypatch):
    """To be quick, it examines only those generated citations whose lemma has an `E(a, t)`."""
    monkeypatch.setattr(citation, "require_untimed", lambda lemma: None)
    monkeypatch.setattr(reading, "require_timed_conditioning", lambda statement: None)
    rng = random.Random(0)
    cases = [draft_citation(rng) for _ in range(3000)]
    conditioned = [case for case in cases if re.search(r"E\((xi|zeta|s), ", case.lemma)]
    done = (examine(case, random.Random(0), work=100) for case in conditioned)
    assert any(trial.blind_verdict == "proved" and trial.evidence == "contradicted" for trial in done)


@pytest.mark.parametrize(
    ("show", "values", "truth"),
    [
        ("-a^2 == -9", {"a": 3}, "true"),
        ("a^0 == 1", {}, "true"),
        ("0*(1/a) == 0", {}, "undefined"),
        ("a^(1/3) < 0", {"a": -8}, "undefined"),
        ("a^(2/3) < 4", {"a": 8}, "false"),
        ("exp(1) <= 2.718281828", {}, "false"),
        ("sqrt(2)^2 == 2", {}, "unclear"),
        ("F(x) - inf(F) == 9/2", {"x": 5, "F": HUBER}, "true"),
        ("Sum(u[t], (t, 1, T)) == 7", {"T": 3, "u[t]": 1, "u[2]": 5}, "true"),
        ("Product(0, (t, 1, 0)) == 1", {}, "true"),
        ("E(dot(xi[1], xi[1] + xi[2])) == 4", {"xi[t]": [2, -2]}, "true"),
        ("E(xi[1], 1) == 0", {"xi[t]": [2, -2]}, "true"),
        ("E(xi[1], 2) == 0", {"xi[t]": [2, -2]}, "false"),
    ],
)
def test_the_evaluator_on_values_worked_by_hand(show, values, truth):
    assert at(f"|- {show}", **values).truth(show) == truth


@pytest.mark.parametrize(
    ("show", "truth"),
    [
        ("dot(x, x) == 9 + 4*9999", "true"),
        ("norm(diag(x)) == 3", "true"),
        ("diag(x) >= 0", "false"),
        ("F(x) - inf(F) == 5/2 + 3/2*9999", "true"),
        ("dot(grad(F, x), x) == 3 + 2*9999", "true"),
        ("E(norm(xi[1])^2) == 5", "true"),
        ("E(xi[1], 1) == 0", "true"),
        ("E(norm(xi[1])^2, 1) <= 8", "false"),
    ],
)
def test_the_evaluator_in_a_large_dimension_and_with_echoes(show, truth):
    values = {"x": {"first": 3, "rest": -2}, "F": HUBER, "xi[t]": [{"first": 1}, {"first": -1}]}
    witness = {"dimension": 10_000, "probabilities": ["1/2", "1/2"], "values": values, "echoes": {"xi": [1, 3]}}
    instance = Instance(fields(f"F: lipschitz(100); F(x) >= dot(xi[0], x) |- {show}"), witness)
    assert instance.unmet() is None
    assert instance.truth(show) == truth


def test_the_costly_strategies_exist():
    assert set(comparison.COSTLY_STRATEGIES) <= {strategy.name for strategy in FOR_A_RELATION}


@pytest.mark.parametrize(
    ("met", "missed", "values"),
    [
        ("F: smooth(1)", "F: smooth(0.99)", {"F": HUBER}),
        ("F: lipschitz(1.42)", "F: lipschitz(1.41)", {"F": HUBER}),
        ("F: convex", "F: strongly_convex(0.01)", {"F": HUBER}),
        ("F: pl(0)", "F: pl(0.01)", {"F": HUBER}),
        ("h: monotone", "h: cocoercive(0.01)", {"h": TURN}),
        ("h: lipschitz(1)", "h: cocoercive(-1)", {"h": {"knots": [0], "curvatures": [-1, 1]}}),
        ("h: lipschitz(1)", "h: lipschitz(0.99)", {"h": TURN}),
        ("s: between(1, 2)", "s: between(1, 1.99)", {"s": [1, 2]}),
        ("f: mean(F); f: variance(1.42)", "f: mean(F); f: variance(1.41)", {"f": [{"slope": 1}, {"slope": -1}]}),
    ],
)
def test_the_evaluator_tells_a_property_from_a_near_miss(met, missed, values):
    assert at(f"{met} |- 0 <= 1", 2, **values).unmet() is None
    assert at(f"{missed} |- 0 <= 1", 2, **values).unmet()


@pytest.mark.parametrize(
    ("met", "missed", "values"),
    [
        ("H: smooth(u[t])", "H: smooth(u[t+1])", {"H[2]": HUBER, "u[2]": 1}),
        ("t: integer; H: smooth(u[t])", "t: integer; H: smooth(u[-t])", {"t": -2, "H[2]": HUBER, "u[2]": 1}),
        ("H: smooth(t^2)", "H: smooth(t)", {"H[2]": HUBER}),
        ("s: between(0, u[t]); s[0] >= 0", "s: between(u[t], 1); s[0] >= 0", {"s[1]": [0, 1], "u[1]": 1}),
        ("f: mean(H[t]); f[0](x) == 0", "f: mean(H[2*t]); f[0](x) == 0", {"H[2]": HUBER, "f[2]": [HUBER, HUBER]}),
        ("F: smooth(E(norm(xi[0])^2))", "F: smooth(E(norm(E(xi[0], 0))^2))", {"F": HUBER, "xi[t]": [1, -1]}),
    ],
)
def test_the_evaluator_reads_formulas_and_the_own_index_in_a_property(met, missed, values):
    assert at(f"{met} |- 0 <= 1", **values).unmet() is None
    assert at(f"{missed} |- 0 <= 1", **values).unmet()


@pytest.mark.parametrize(
    ("verdict", "line"),
    [
        ("proved", "|- a^2 > 0"),
        ("proved", "|- a/a == 1"),
        ("proved", "|- dot(x, y)^2 == norm(x)^2*norm(y)^2"),
        ("proved", "F: smooth(L) |- F(y) <= F(x) + dot(grad(F, x), y - x) + L/2.001*norm(y - x)^2"),
        ("proved", "|- E(s*xi) == 0"),
        ("proved", "|- E(norm(xi[1])^2, 1) == E(norm(xi[1])^2)"),
        ("proved", "|- Sum(1, (t, 1, T)) == T"),
        ("proved", "H: smooth(u[t]) |- norm(grad(H[n+1], x) - grad(H[n+1], y)) <= u[n]*norm(x - y)"),
        ("proved", "f: mean(H[t]) |- E(f[n](x)) == H[n+1](x)"),
        ("vacuous", "a <= b; b <= a |- a == b"),
    ],
)
def test_a_false_verdict_is_contradicted(verdict, line):
    assert against_instances(fields(line), verdict, random.Random(0), wanted=100)[0] == "contradicted"


@pytest.mark.parametrize(
    ("changes", "evidence"),
    [
        ({}, "confirmed"),
        ({"x": 0}, "contradicted"),
        ({"xi": [1, 0]}, "contradicted"),
        ({"xi": [2, -2]}, "contradicted"),
        ({"F": {"slope": 2}}, "contradicted"),
    ],
)
def test_a_bad_witness_is_contradicted(changes, evidence):
    claim = fields("F: lipschitz(1); norm(xi) <= 1 |- E(norm(grad(F, x) + xi)^2) <= 1")
    witness = {"probabilities": ["1/2", "1/2"], "values": {"x": 5, "xi": [1, -1], "F": HUBER} | changes}
    assert against_witness(claim, "refuted", witness)[0] == evidence


@pytest.mark.parametrize("when_blind", [False, True])
@pytest.mark.parametrize("key", ["show", "1"])
@pytest.mark.parametrize("verdict", ["proved", "vacuous"])
def test_a_false_proof_of_any_formula_by_either_search_is_a_fault(monkeypatch, verdict, key, when_blind):
    def decide(claim, work, blind):
        return {"show": "unknown", "1": "unknown"} | ({key: verdict} if blind == when_blind else {}), {}

    monkeypatch.setattr(comparison, "decide", decide)
    line = "|- a^2 >= 0 |- a > 0" if key == "show" else "|- a > 0 |- a^2 >= 0"
    assert examine(Case(line), random.Random(0), work=100).evidence == "contradicted"


@pytest.mark.parametrize("key", ["show", "1"])
def test_a_false_refutation_of_any_formula_is_a_fault(monkeypatch, key):
    def decide(claim, work, blind):
        return {"show": "unknown", "1": "unknown"} | ({} if blind else {key: "refuted"}), {key: {}}

    monkeypatch.setattr(comparison, "decide", decide)
    line = "|- a > 0 |- a >= 0" if key == "show" else "|- a >= 0 |- a > 0"
    assert examine(Case(line), random.Random(0), work=100).evidence == "contradicted"


def test_a_crash_is_a_fault(monkeypatch):
    monkeypatch.setattr(comparison, "decide", lambda claim, work, blind: 1 / 0)
    assert "ZeroDivisionError" in examine(Case("|- a >= 0"), random.Random(0), work=100).fault
