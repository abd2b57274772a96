"""Theorem 2: the rate of Algorithm 2, which knows sigma."""

from sympy import Symbol, cbrt

from verify import Claim, Constant, Derivation, Finding

from ..experiments import storm
from . import potential
from .potential import T, Z, k, sigma, w
from .setting import GENERAL_2, PARAMETERS_2, PRINTED_2, SUPPLEMENT, defining

MEAN = "Sum(E(norm(g[t])^2), (t, 1, T))/T"


def derive() -> Derivation:
    shared, M = potential.derive(), Symbol("N", positive=True)
    first, last = (M / (T * k) * cbrt(part) for part in (w, sigma**2 * T))  # M/(T*eta[T]), with the root split
    terms = [
        Constant("first term", first, M * cbrt(w) / (k * T)),
        Constant("last term", last, M * w * cbrt(sigma**2) / (k * cbrt(T**2))),
    ]
    return Derivation({**shared.choices, Z: sigma}, [*shared.constants, *terms])


HUBER = {"knots": [-1, 1], "curvatures": [0, 1, 0]}

PRINTED = Claim(
    "storm/theorem-2",
    source=f"{SUPPLEMENT}, Theorem 2",
    note="a stray w; the rate survives",
    expect="refuted",
    setting={"b": "3/14", "T": "min", "target": "eps^2"},
    **PRINTED_2,
    show=f"{MEAN} <= N*w^(1/3)/(k*T) + N*w*sigma^(2/3)/(k*T^(2/3))",
    witness={
        "values": {
            **{"L": 1, "sigma": "1e-6", "b": "3/14", "T": 27_000, "x1": 310},
            "F": HUBER,
            "f[t]": [HUBER],
        }
    },
    derivation=derive,
    experiments=[*storm.theorem(False, {}), storm.far_start({})],
    findings=[
        Finding("false as printed", "The last term of the bound has a factor w.", "Drop it. The rate survives."),
    ],
)

TO_THE_RATE = [
    "ForAll(S[t] == t*sigma^2, (t, 0, T))",
    "k/eta[T] <= w^(1/3) + sigma^(2/3)*T^(1/3)",
    "0 <= Sum(E(norm(g[t])^2), (t, 1, T)) <= N/eta[T]",
]

REPAIRED = Claim(
    "storm/theorem-2-repaired",
    source=f"{SUPPLEMENT}, Theorem 2, without the stray w",
    revises=PRINTED,
    setting={"b": "3/14", "k": "b*sigma^(2/3)/L", "c": "min", "w": "min", "T": "min", "target": "eps^2"},
    note="for any k > 0, with c and w at least the paper's",
    **defining(GENERAL_2, **potential.LET),
    steps=[*potential.steps(adaptive=False), *TO_THE_RATE],
    show=f"{MEAN} <= N*w^(1/3)/(k*T) + N*sigma^(2/3)/(k*T^(2/3))",
    derivation=derive,
    experiments=[*storm.theorem(False, PARAMETERS_2), storm.far_start(PARAMETERS_2)],
)
