"""A simulation says `violated` or `holds` only where its arithmetic and its sample can be believed."""

import json
import os

import numpy as np
import pytest

from verify import Claim, Experiment, Problem, check, simulate, toys

DESCENT = {
    "scalars": ["mu", "L"],
    "integers": "T",
    "vectors": ["x0", "b"],
    "functions": {"F": ["smooth(L)", "strongly_convex(mu)"]},
    "let": {"x[0]": "x0", "g[t]": "grad(F, x[t]) - b", "x[t+1]": "x[t] - g[t]/L"},
    "assume": ["0 < mu < L", "T >= 1"],
}
PRODUCT = {
    "integers": "T",
    "vectors": "u",
    "noise": "xi[t]",
    "let": {"w[0]": "1", "w[t+1]": "w[t]*(1 + dot(u, xi[t]))"},
    "assume": "T >= 1",
}


def outcome(claim, **values):
    return simulate(claim, values, problems=["quadratic"])[0].simulation.outcome


@pytest.mark.parametrize("horizon", [100, 3000])
@pytest.mark.parametrize(
    "show",
    [
        "norm(g[T])^2 <= (1 - mu/L)^(2*T)*norm(g[0])^2",
        "ForAll(norm(g[t]) <= (1 - mu/L)^t*norm(g[0]), (t, 0, T))",
    ],
)
def test_rounding_violates_no_true_rate(show, horizon):
    assert outcome(Claim(**DESCENT, show=show), T=horizon) in ("tight", "holds")


def test_a_false_rate_is_violated_above_the_rounding():
    claim = Claim(**DESCENT, show="ForAll(norm(g[t]) <= (1 - mu/L)^(2*t)*norm(g[0]), (t, 0, T))")
    assert outcome(claim, T=100) == "violated"


@pytest.mark.parametrize("show", ["E(w[T]) == 1", "E(w[T]^2) <= 1", "E(1 + w[T]) == 2"])
def test_a_mean_that_few_trials_carry_is_inconclusive(show):
    assert outcome(Claim(**PRODUCT, show=show), T=1000) == "inconclusive"


def test_a_collapsed_sample_is_inconclusive():
    bind = {"T": 100, "u": [1], "xi[t]": toys.signs(1, 1)}
    found = Experiment("", bind).run(Claim(**PRODUCT, show="E(w[T]) == 1"))
    assert found.outcome == "inconclusive" and "collapsed" in found.reason


def test_an_instance_that_nearly_meets_an_equality_violates_nothing():
    fields = {"scalars": ["a", "b"], "assume": "(a - b)^2 == 0", "show": "10^9*(a - b) <= 0"}
    assert "violated" not in check(Claim(**fields)).evidence


@pytest.mark.parametrize(
    ("gradient", "compiles"),
    [
        (lambda x: np.clip(x, 0, None), True),
        (lambda x: np.clip(x, None, 0), True),
        (lambda x: x * ((x > -9) + (x > -8)), False),
        (lambda x: x if isinstance(x, np.ndarray) else 2 * x, False),
    ],
)
def test_the_compiled_engine_is_held_to_numpy(gradient, compiles):
    problem = Problem("own", 2, lambda x: (gradient(x) * x).sum(-1) / 2, gradient)
    let = {"x[0]": "x0", "x[t+1]": "x[t] - (grad(F, x[t]) + xi[t])/10"}
    claim = Claim(integers="T", vectors="x0", noise="xi[t]", functions="F", let=let, show="E(norm(x[T])^2) <= 99")
    experiment = Experiment("", {"T": 40, "x0": [1, -1], "xi[t]": toys.signs(2, 1), "F": problem}, 64)
    plain, fused = (experiment.run(claim, fused=flag) for flag in (False, True))
    assert fused.fused == compiles and fused.left == pytest.approx(plain.left)


def test_a_damaged_compile_cache_costs_only_time(run, tmp_path):
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path), "NUMBA_CACHE_DIR": str(tmp_path)}
    command = "simulate", "storm/theorem-2", "--set=T=3000", "--problem=ratio", "--noise=gaussian", "--json"
    first = run(*command, env=environment).stdout
    damaged = [*tmp_path.rglob("*.nbi"), *tmp_path.rglob("*.nbc")]
    assert damaged
    for path in damaged:
        path.write_bytes(b"junk")
    assert run(*command, env=environment).stdout == first and '"fused": true' in first


def test_claims_of_one_name_are_both_reported(run, tmp_path):
    for file, limit in (("a", 0), ("b", 99)):
        text = f'[[claim]]\nname = "same"\nscalars = "η"\nnoise = "xi"\nshow = "E(norm(xi)^2) <= {limit}*η"'
        (tmp_path / f"{file}.claims.toml").write_text(text, "utf-8")
    done = run("simulate", ".", "--problem=quadratic", "--set=eta=1", "--set=η=2", "--json")
    found = [
        [trial["simulation"]["outcome"] for trial in claim["trials"]] for claim in json.loads(done.stdout)["claims"]
    ]
    assert (done.returncode, found) == (1, [["violated"] * 2, ["holds"] * 2])


def test_samples_at_fixed_times_are_simulated():
    claim = Claim(
        vectors="u",
        functions={"F": "smooth(1)"},
        samples={"f[t]": ["mean(F)", "variance(1)"]},
        show="E(norm((grad(f[1], u) + grad(f[2], u))/2 - grad(F, u))^2) <= 1",
    )
    assert {trial.simulation.outcome for trial in simulate(claim, {})} == {"holds"}
