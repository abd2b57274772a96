"""Lemma 3: the cross terms with the old error have mean zero."""

from sympy import factor, symbols

from verify import Claim, Constant, Derivation

from ..experiments import grid, storm
from .setting import ONE_STEP, SUPPLEMENT


def derive() -> Derivation:
    """On a law of two points: the cross term is a covariance, so it vanishes with the coefficient's spread."""
    p, u, v, weight, spread = symbols("p u v weight spread")
    law = [(p, u, weight + spread), (1 - p, v, weight)]  # probability, sampled gradient, coefficient
    mean = sum(chance * gradient for chance, gradient, _ in law)
    cross = sum(chance * (gradient - mean) * coefficient for chance, gradient, coefficient in law)
    why = "`spread` is how much the coefficient depends on the current sample; eta[t-1] does not"
    return Derivation({spread: 0}, [Constant("cross term", factor(cross), 0, why)])


CLAIM = Claim(
    "storm/lemma-3",
    source=f"{SUPPLEMENT}, Lemma 3",
    note="for t >= 2, given the past",
    **ONE_STEP,
    show=[
        "E(dot(grad(f, x1) - grad(F, x1), (1 - a)^2/eta*eps)) == 0",
        "E(dot(grad(f, x1) - grad(f, x) - grad(F, x1) + grad(F, x), (1 - a)^2/eta*eps)) == 0",
    ],
    derivation=derive,
    experiments=list(storm.one_step(grid.every())),
)
