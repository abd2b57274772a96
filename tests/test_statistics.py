"""False alarms at equality, and the power to see a tenth too much."""

import numpy as np
import pytest

from verify import Claim, Experiment, Noise
from verify.montecarlo.statistics import Moments

# Each law has mean 0 and variance 1.
LAWS = {
    "Gaussian": lambda rng, n: rng.standard_normal(n),
    "Student, 3 degrees": lambda rng, n: rng.standard_t(3, n) / 3**0.5,
    "lognormal": lambda rng, n: (rng.lognormal(0, 1, n) - np.exp(0.5)) / np.sqrt(np.exp(2) - np.e),
    "rare, 1 in 1,000": lambda rng, n: ((rng.random(n) < 1e-3) - 1e-3) / np.sqrt(1e-3 - 1e-6),
    "rare, 1 in 10,000": lambda rng, n: ((rng.random(n) < 1e-4) - 1e-4) / np.sqrt(1e-4 - 1e-8),
}


def outcomes(law, factor, scale, seeds):
    claim = Claim(scalars=["v"], noise=["xi"], show="E(norm(xi)^2) == v")
    noise = Noise("", lambda rng, n: scale * LAWS[law](rng, n))
    return [Experiment("", {"xi": noise, "v": factor * scale**2}).run(claim, seed).outcome for seed in seeds]


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("scale", [1e-70, 1, 1e70])
def test_equality_is_never_violated(law, scale):
    found = outcomes(law, 1, scale, range(15 if "10,000" in law else 60))
    assert "tight" in found and set(found) <= ({"tight"} if law == "Gaussian" else {"tight", "inconclusive"})


@pytest.mark.parametrize("scale", [1e-70, 1, 1e70])
def test_a_false_equality_is_violated(scale):
    assert set(outcomes("Gaussian", 2, scale, range(5))) == {"violated"}


def test_moments_add_up():
    rows = np.random.default_rng(0).normal(5, 2, (100, 3))
    parts, whole = Moments.of(rows[:7]) + Moments.of(rows[7:]), Moments.of(rows)
    assert parts.mean == pytest.approx(whole.mean) and parts.half_width(0.01) == pytest.approx(whole.half_width(0.01))
