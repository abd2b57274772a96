"""Lemma 2: how the error of the gradient estimate evolves."""

from sympy import symbols

from verify import Claim, Constant, Derivation

from ..experiments import grid, storm
from ..young import square_of_sum
from .setting import ONE_STEP, SUPPLEMENT

DRIFT = "(1 - a)^2*(1 + 4*L^2*eta^2)*norm(eps)^2/eta + 4*(1 - a)^2*L^2*eta*norm(grad(F, x))^2"


def derive() -> Derivation:
    young, split = symbols("young split", positive=True)
    noise, e2, g2 = symbols("noise e2 g2")  # a^2*E|noise|^2; and (1 - a)^2*L^2*eta^2 times |eps|^2 and |grad F|^2
    new_error = square_of_sum(noise, square_of_sum(e2, g2, split), young).expand()  # d = eps + grad F
    return Derivation(
        {young: 1, split: 1},
        [
            Constant("noise", new_error.coeff(noise), 2, "the weight of c^2*eta^3 times the second moment"),
            Constant("error", new_error.coeff(e2), 4, "the weight of (1 - a)^2*L^2*eta*|eps|^2"),
            Constant("gradient", new_error.coeff(g2), 4, "the weight of (1 - a)^2*L^2*eta*|grad F|^2"),
        ],
    )


CLAIM = Claim(
    "storm/lemma-2",
    source=f"{SUPPLEMENT}, Lemma 2",
    note="for t >= 2, given the past",
    **ONE_STEP,
    show=f"E(norm(eps1)^2)/eta <= 2*c^2*eta^3*E(norm(grad(f, x1))^2) + {DRIFT}",
    derivation=derive,
    experiments=list(storm.one_step(grid.every())),
)

WHOLE = "(1 - a)^2*(norm(eps)^2/eta + (1 + 1/p)*L^2*eta*norm(d)^2)"


def derive_improved() -> Derivation:
    p, noise, move = symbols("p noise move", positive=True)
    new_error = square_of_sum(noise, move, p).expand()
    return Derivation(
        {p: 1},
        [
            Constant("noise", new_error.coeff(noise), 2, "the weight of c^2*eta^3 times the second moment"),
            Constant("move", new_error.coeff(move), None, "the weight of (1 - a)^2*L^2*eta*|d|^2, for both 4s"),
        ],
    )


IMPROVED = CLAIM.replace(
    name="storm/lemma-2-improved",
    note="for any weight p > 0, with d kept whole",
    revises=CLAIM,
    scalars=[*ONE_STEP["scalars"], "p"],
    assume=[*ONE_STEP["assume"], "p > 0"],
    show=f"E(norm(eps1)^2)/eta <= (1 + p)*c^2*eta^3*E(norm(grad(f, x1))^2) + {WHOLE}",
    derivation=derive_improved,
    experiments=list(storm.one_step(grid.every(), p=1)),
)
