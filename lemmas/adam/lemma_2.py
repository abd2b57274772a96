"""Lemma 2: the error of a moving average that tracks a Lipschitz map."""

from sympy import symbols

from verify import Claim, Constant, Derivation, Finding

from ..experiments import adam
from ..young import square_of_sum
from .setting import SOURCE


def derive() -> Derivation:
    beta, L, young = symbols("beta L young", positive=True)
    old, noise, move = symbols("old noise move")  # |z - h(x)|^2, E|xi|^2 and |y - x|^2
    error = ((1 - beta) ** 2 * square_of_sum(old, L**2 * move, young) + beta**2 * noise).expand()
    return Derivation(
        {young: beta / (1 - beta)},
        [
            Constant("old error", error.coeff(old).factor(), 1 - beta),
            Constant("noise", error.coeff(noise), 2 * beta**2, "the cross term vanishes, so no factor 2 is needed"),
            Constant("movement", error.coeff(move).factor(), L**2 / beta, "the print drops the factor (1 - beta)^2"),
        ],
    )


CLAIM = Claim(
    "adam/lemma-2",
    source=f"{SOURCE}, Lemma 2",
    note="for 0 < beta <= 1, which is left unstated",
    scalars=["L", "beta"],
    vectors=["x", "y", "z"],
    noise=["xi"],
    maps={"h": ["lipschitz(L)"]},
    let={"z1": "(1 - beta)*z + beta*(h(y) + xi)"},
    assume=["0 < beta <= 1"],
    show="E(norm(z1 - h(y))^2) <= (1 - beta)*norm(z - h(x))^2 + 2*beta^2*E(norm(xi)^2) + L^2*norm(y - x)^2/beta",
    derivation=derive,
    experiments=list(adam.lemma_2()),
    findings=[Finding("unstated assumption", "No range is given for β.", "Assume 0 < β ≤ 1.")],
)

IMPROVED = CLAIM.replace(
    name="adam/lemma-2-improved",
    note="with the derived constants",
    revises=CLAIM,
    findings=[],
    show="E(norm(z1 - h(y))^2) <= (1 - beta)*norm(z - h(x))^2 + beta^2*E(norm(xi)^2)"
    " + (1 - beta)^2*L^2*norm(y - x)^2/beta",
)
