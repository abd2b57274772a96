"""The engines against Optax, exact recursions and each other; and what makes an experiment an error."""

from dataclasses import replace

import numpy as np
import pytest

from lemmas.adam import setting as adam
from lemmas.storm import setting as storm
from simulations import grid
from verify import Claim, Experiment, InputError, Noise, Problem, load, simulate, toys
from verify.montecarlo.audit import broken

START = np.array([1.0, -0.5, 0.75, 0.5])
RUN = {"integers": ["T"], "functions": {"F": []}, "samples": {"f[t]": ["mean(F)"]}}
ADAM = {**RUN, "scalars": ["beta", "eta"], "vectors": ["x0"], "let": adam.algorithm("beta", "eta")}
SGD = Claim(
    scalars=["eta", "sigma"],
    integers=["T"],
    vectors=["x0"],
    noise=["xi[t]"],
    functions={"F": ["smooth(1)"]},
    let={"x[0]": "x0", "x[t+1]": "x[t] - eta*(grad(F, x[t]) + xi[t])"},
    assume=["eta <= 3", "ForAll(E(norm(xi[t])^2) <= sigma^2, (t, 0, T - 1))"],
    show="E(norm(x[T])^2) <= 1",
)
BIND = {"F": toys.quadratic(), "xi[t]": toys.signs(4, 1), "eta": 0.1, "sigma": 1, "T": 50, "x0": START}


def adam_run(row, problem, sigma, show, trials, **options):
    bind = {"F": problem, "f[t]": toys.additive(problem, toys.gaussian, sigma), "T": 40, "x0": START}
    bind |= {"beta": 0.1, "eta": 0.05, "beta2": 0.02, "G0": 0.5, "c_l": 0.5, "c_u": 2, **adam.TABLE_2[row]}
    return Experiment("", bind, trials).run(Claim(**ADAM, scalings={"s[t]": ["between(0, 2)"]}, show=show), **options)


@pytest.mark.parametrize("row", ["SHB", "Adam", "AMSGrad"])
def test_updates_are_those_of_optax(row):
    import jax
    import optax

    jax.config.update("jax_enable_x64", True)
    problem, x = toys.ratio(), START
    rule = {"SHB": optax.ema(0.9, debias=False), "Adam": optax.scale_by_adam(0.9, 0.98, 0.5)}.get(row)
    rule = rule or optax.scale_by_amsgrad(0.9, 0.98, 0.5)
    first = {"ema" if row == "SHB" else "mu": problem.gradient(x)}
    state = rule.init(x)._replace(count=np.int32(10**9), **first)  # so large a count undoes the bias correction
    for _ in range(40):
        direction, state = rule.update(problem.gradient(x), state)
        x = x - 0.05 * direction
    assert adam_run(row, problem, 0, "E(norm(x[T])^2) <= 9", 2).left == pytest.approx(float(x @ x), rel=1e-10)


def exact_second_moment(matrix, start, noise, steps):
    """Of the first entry of z -> matrix*z + noise, in each coordinate of a quadratic with curvature 1."""
    for t in range(steps):
        start = matrix(t) @ start @ matrix(t).T + np.outer(noise(t), noise(t))
    return start[0, 0]


def test_heavy_ball_has_its_exact_moments():
    step = np.array([[1 - 0.005, -0.05 * 0.9], [0.1, 0.9]])
    start = (START @ START) * np.ones((2, 2)) + np.diag([0, 1])
    exact = exact_second_moment(lambda t: step, start, lambda t: np.array([-0.005, 0.1]), 40)
    found = adam_run("SHB", toys.quadratic(), 1, f"E(norm(x[T])^2) == {exact}", 100_000)
    assert found.outcome == "tight" and found.left == pytest.approx(exact, rel=0.01)


def test_storm_has_its_exact_moments():
    def eta(t):
        return 0.3 / (2 + t + 1) ** (1 / 3)

    start = np.diag([START @ START, 1.0])  # of x, and of the error of d
    steps = (lambda t: np.array([[1 - eta(t), -eta(t)], [0, 1 - 5 * eta(t) ** 2]]), lambda t: [0, 5 * eta(t) ** 2])
    exact = exact_second_moment(steps[0], start, steps[1], 19)
    claim = Claim(
        **RUN,
        scalars=["k", "c", "w", "sigma", "L"],
        vectors=["x1"],
        let=storm.ALGORITHM_2,
        show=f"E(norm(x[T])^2) == {exact}",
    )
    bind = {"F": (F := toys.quadratic()), "f[t]": toys.additive(F, toys.signs, 1), "x1": START, "T": 20}
    found = Experiment("", bind | {"k": 0.3, "c": 5, "w": 2, "sigma": 1, "L": 1}, 100_000).run(claim)
    assert found.outcome == "tight" and found.left == pytest.approx(exact, rel=0.01)


def agree(run):
    plain, fused = run(fused=False), run(fused=True)
    assert (plain.fused, fused.fused, plain.outcome) == (False, True, fused.outcome)
    assert (plain.left, plain.right, *plain.interval) == pytest.approx((fused.left, fused.right, *fused.interval))


@pytest.mark.parametrize("row", adam.TABLE_2)
def test_both_engines_give_the_same_numbers_for_table_2(row):
    agree(lambda **how: adam_run(row, toys.ratio(), 0.3, "Sum(E(Delta[t]), (t, 0, T)) <= E(F(x[T]))", 50, **how))


@pytest.mark.parametrize("name", ["storm/theorem-1-repaired", "storm/theorem-2", "adam/theorem-2-repaired"])
def test_both_engines_give_the_same_numbers_for_the_papers(name):
    (claim,) = load(name)
    agree(lambda **how: claim.experiments[0].run(claim, **how))


@pytest.mark.parametrize(
    "show",
    [
        "ForAll(E(norm(x[t])^2) <= 9, (t, 0, T))",
        "ForAll(norm(x[t+1] - x[t-1]) <= 9, (t, 1, T))",
        "E(Product(1 + norm(diag(x[t]))/T, (t, 3, T))) <= Sum(E(dot(x[t], xi[t-2]))*t, (t, 5, T - 7)) + 1e9",
    ],
)
def test_both_engines_give_the_same_numbers_for_other_forms(show):
    agree(lambda **how: Experiment("", BIND | {"T": 300}, 33).run(SGD.replace(show=show), **how))


@pytest.mark.parametrize("fused", [False, True])
def test_a_relation_is_watched_at_every_step(fused):
    claim = SGD.replace(assume=["ForAll(norm(x[t])*0 + abs(t - 77) >= 1, (t, 0, T))"])
    with pytest.raises(InputError, match="breaks the hypothesis"):
        Experiment("", BIND | {"T": 300}, 4).run(claim, fused=fused)


def test_what_cannot_be_traced_runs_in_numpy():
    odd = Problem("odd", 4, lambda x: (x * x).sum(-1) / 2, lambda x: np.where(x == 0, 0, x[:, ::1]), smooth=1)
    found = Experiment("", BIND | {"F": odd}, 64).run(SGD, fused=True)
    assert not found.fused and found.left == Experiment("", BIND, 64).run(SGD).left


@pytest.mark.parametrize("oracle", grid.every(), ids=lambda oracle: oracle.name)
def test_stated_constants_hold(oracle):
    assert broken(oracle) is None
    assert broken(replace(oracle.problem, smooth=oracle.problem.smooth / 2)) == "smooth"
    assert broken(replace(oracle.problem, infimum=oracle.problem.infimum + 1)) == "infimum"
    assert broken(replace(oracle, sigma=1e-3, growth=0)) == "sigma"


@pytest.mark.parametrize("oracle", grid.every()[-2:], ids=lambda oracle: oracle.name)
def test_the_infimum_of_a_regression_is_what_scipy_finds(oracle):
    from scipy.optimize import minimize

    starts = 3 * np.random.default_rng(1).normal(size=(10, 4))
    least = min(minimize(oracle.problem.value, x, jac=oracle.problem.gradient).fun for x in starts)
    assert oracle.problem.infimum == pytest.approx(least, abs=1e-7)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"F": toys.ratio()}, "do not give the hypothesis smooth"),
        ({"F": replace(toys.ratio(), smooth=1)}, "does not have what it states"),
        ({"sigma": 0.5}, "breaks the hypothesis"),
        ({"eta": 4}, "breaks the hypothesis eta <= 3"),
        ({"xi[t]": Noise("biased", lambda rng, n: np.full((n, 4), 0.1))}, "breaks the hypothesis"),
        ({"x0": [1, 2]}, "different dimensions"),
        ({"T": 1.5}, "cannot be 1.5"),
        ({"T": 10**15}, "passes the limit"),
    ],
)
def test_an_experiment_that_breaks_a_hypothesis_is_an_error(change, cause):
    with pytest.raises(InputError, match=cause):
        Experiment("", BIND | change).run(SGD)


def test_a_diverging_run_never_holds():
    assert Experiment("", BIND | {"eta": 3, "T": 2000}, 4).run(SGD).outcome == "overflow"


def test_a_seed_fixes_the_numbers():
    first, again, other = (Experiment("", BIND, 64).run(SGD, seed) for seed in (1, 1, 2))
    assert first == again and first.left != other.left


def test_a_sweep_on_toy_problems():
    trials = simulate(SGD, {"eta": [0.5, 1.99, 5], "T": 90, "sigma": 0.5}, problems=["quadratic"], trials=2000)
    assert [trial.simulation and trial.simulation.outcome for trial in trials] == ["holds", "violated", None]
    assert "eta <= 3" in trials[2].error
