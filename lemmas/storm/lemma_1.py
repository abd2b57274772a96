"""Lemma 1: a step along an inexact gradient descends."""

from typing import Any

from sympy import Rational, Symbol, hessian, solve, symbols

from verify import Claim, Constant, Derivation

from ..experiments import storm
from ..young import square_of_sum
from .setting import SUPPLEMENT


def derive() -> Derivation:
    young, split, cap = symbols("young split cap", positive=True)
    g2, e2 = symbols("g2 e2")  # |grad F|^2 and |eps|^2
    cross = Symbol("cross")  # <grad F, eps>
    change = -(g2 + cross) + cap / 2 * square_of_sum(g2, e2, split)  # smoothness, over eta, with L*eta <= cap
    change = change.subs(cross, -(young * g2 + e2 / young) / 2).expand()
    return Derivation(
        {young: 1, split: 1, cap: Rational(1, 4)},
        [
            Constant("descent", -change.coeff(g2), Rational(1, 4), "the weight of eta*|grad F|^2"),
            Constant("error", change.coeff(e2), Rational(3, 4), "the weight of eta*|eps|^2"),
        ],
    )


CLAIM = Claim(
    "storm/lemma-1",
    source=f"{SUPPLEMENT}, Lemma 1",
    note="holds at each outcome",
    scalars=["L", "eta"],
    vectors=["x", "d"],
    functions={"F": ["smooth(L)"]},
    let={"g": "grad(F, x)", "eps": "d - g"},
    assume=["L > 0", "0 < eta <= 1/(4*L)"],
    show="F(x - eta*d) - F(x) <= -eta/4*norm(g)^2 + 3*eta/4*norm(eps)^2",
    derivation=derive,
    experiments=list(storm.lemma_1()),
)


def frontier(error: Any, cap: Any) -> Any:
    """The greatest weight of descent: where the gap, a quadratic form in grad F and d, becomes singular."""
    g, d, A, B, z = symbols("g d A B z")
    (descent,) = solve(hessian(g * d - z / 2 * d**2 - A * g**2 + B * (d - g) ** 2, (g, d)).det(), A, check=False)
    return descent.subs({B: error, z: cap})


def derive_sharp() -> Derivation:
    A, B, cap, x = symbols("A B cap x", positive=True)
    return Derivation(
        {A: Rational(1, 4), B: Rational(3, 4), cap: Rational(1, 4)},
        [
            Constant("descent", frontier(B, cap), Rational(1, 4), "the greatest, for the weight B of the error"),
            Constant(
                "error", solve(frontier(x, cap) - A, x, check=False)[0], Rational(3, 4), "the least, for the weight A"
            ),
            Constant("step limit", solve(frontier(B, x) - A, x, check=False)[0], Rational(1, 4), "the greatest L*eta"),
        ],
    )


IMPROVED = CLAIM.replace(
    name="storm/lemma-1-improved",
    note="every pair of weights that holds; 1/4 can be 13/20, or 3/4 can be 7/20",
    revises=CLAIM,
    scalars=["A", "B", "L", "eta"],
    assume=[*CLAIM.fields["assume"], "B > 1/8", "(7/8 - A)*(B - 1/8) >= 9/64"],
    show="F(x - eta*d) - F(x) <= -A*eta*norm(g)^2 + B*eta*norm(eps)^2",
    setting={"A": "1/4", "B": "3/4", "eta": "max"},
    derivation=derive_sharp,
    experiments=list(storm.lemma_1(A=13 / 20, B=3 / 4)),
)
SMOOTHNESS = CLAIM.variant("smoothness", assume=[], show="F(x - eta*d) - F(x) <= -eta*dot(g, d) + L*eta^2/2*norm(d)^2")
