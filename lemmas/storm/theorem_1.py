"""Theorem 1: the rate of Algorithm 1, which adapts to sigma."""

from fractions import Fraction

from sympy import Rational, cbrt, solve, sqrt, symbols

from verify import Claim, Constant, Derivation, Finding

from ..experiments import storm
from . import potential
from .potential import T, Z, sigma, w
from .roots import CAUCHY, MEANS, ROOTS, TANGENTS
from .setting import GENERAL_1, PARAMETERS_1, PRINTED_1, defining

SOURCE = "Cutkosky and Orabona, Theorem 1, second-hand from ProofLoom's transcription of arXiv 1905.10018v3"
LEADING = "Sum(E(norm(g[t])), (t, 1, T))/T <= (w^(1/6)*sqrt(2*M) + 2*M^(3/4))/sqrt(T)"


def derive() -> Derivation:
    """From m^2 <= M*(w + 2*T*sigma^2)^(1/3) + M*(2*m^2)^(1/3): one term is at least the share `part` of m^2."""
    shared, (M, G, m, fourth, part) = potential.derive(), symbols("M G m fourth part", positive=True)
    (small,) = solve((((1 - part) * m**2) ** 3 / (M**3 * 2 * m**2)).subs(m**4, fourth) - 1, fourth, check=False)
    start, noise = (sqrt(M / part) * piece ** Rational(1, 6) / sqrt(T) for piece in (w, 2 * T * sigma**2))
    terms = [
        Constant("first term", start, w ** Rational(1, 6) * sqrt(2 * M / T)),
        Constant("second term", small.factor() ** Rational(1, 4) / sqrt(T), 2 * M ** Rational(3, 4) / sqrt(T)),
        Constant("last term", noise, 2 * cbrt(sigma / T)),
    ]
    return Derivation({**shared.choices, Z: G, part: Rational(1, 2)}, [*shared.constants, *terms])


# Huber's function of the first coordinate, plus or minus a slope in the second: each gradient has length 1.
SLOPE, NOISE = Fraction(2000, 1000**2 + 1), Fraction(1000**2 - 1, 1000**2 + 1)
HUBER = {"knots": [-SLOPE, SLOPE], "curvatures": [0, 1, 0]}

PRINTED = Claim(
    "storm/theorem-1",
    source=SOURCE,
    note="a factor sqrt(M) is missing; the rate survives",
    expect="refuted",
    setting={"b": "3/14", "T": "min", "target": "eps"},
    **defining(PRINTED_1, M="N/k"),
    show=f"{LEADING} + 2*sigma^(1/3)/T^(1/3)",
    witness={
        "dimension": 2,
        "probabilities": ["1/2", "1/2"],
        "values": {
            **{"L": 1, "sigma": 1, "G": 1, "b": "3/14", "T": 10**12, "x1": [76_000, 0]},
            "F": {"axes": [HUBER, {}]},
            "f[t]": [{"axes": [HUBER, {"slope": slope}]} for slope in (NOISE, -NOISE)],
        },
    },
    derivation=derive,
    experiments=list(storm.theorem(True, {})),
    findings=[
        Finding(
            "false as printed",
            "The last term of the bound lacks a factor √M, as ProofLoom first reported.",
            "Write 2^(2/3)·√M·σ^(1/3)/T^(1/3). The rate survives.",
        )
    ],
)

TO_THE_RATE = [
    "M > 0",
    "R > 0",
    {
        "show": "2*E(R)*m*X <= E(R)^2*Y/k + m^2*R",
        "cite": {"claim": CAUCHY, "with": {"P": "Y/k", "u": "E(R)"}},
    },
    "E(R)*m^2 <= E(R)^2*E(Y)/k",
    "ForAll(S[t] - S[t-1] <= 2*norm(grad(f[t], x[t]) - g[t])^2 + 2*norm(g[t])^2, (t, 1, T))",
    "w + S[T] <= V + 2*Sum(norm(g[t])^2, (t, 1, T))",
    "R^3 == w + S[T]",
    "R^3 <= V + 2*X^2",
    {"show": "R <= (2*A^3 + V)/(3*A^2) + 2/3*(y^2 + X/y)", "cite": TANGENTS},
    "ForAll(E(norm(grad(f[t], x[t]) - g[t])^2) <= sigma^2, (t, 1, T))",
    "E(V) <= w + 2*T*sigma^2",
    "E(R) <= A + 2/3*(y^2 + m/y)",
    {"show": "Sum(norm(g[t]), (t, 1, T))/T <= X/sqrt(T)", "cite": {"claim": MEANS, "with": {"a[t]": "norm(g[t])"}}},
    {
        "show": "m/sqrt(T) <= (w^(1/6)*sqrt(2*M) + 2*M^(3/4))/sqrt(T) + 2^(2/3)*sqrt(M)*sigma^(1/3)/T^(1/3)",
        "cite": {"claim": ROOTS, "with": {"P": "E(Y)/k", "u": "E(R)"}},
    },
]

REPAIRED = Claim(
    "storm/theorem-1-repaired",
    source=f"{SOURCE}, with the last term repaired",
    revises=PRINTED,
    setting={"b": "3/14", "k": "b*G^(2/3)/L", "c": "min", "w": "min", "T": "min", "target": "eps"},
    note="for any k > 0, with c and w at least the paper's",
    **defining(
        GENERAL_1,
        **potential.LET,
        M="N/k",
        X="sqrt(Sum(norm(g[t])^2, (t, 1, T)))",
        V="w + 2*Sum(norm(grad(f[t], x[t]) - g[t])^2, (t, 1, T))",
        R="k/eta[T]",
        A="(w + 2*T*sigma^2)^(1/3)",
        y="M^(1/4)",
        m="E(X)",
    ),
    steps=[*potential.steps(adaptive=True), *TO_THE_RATE],
    show=f"{LEADING} + 2^(2/3)*sqrt(M)*sigma^(1/3)/T^(1/3)",
    derivation=derive,
    experiments=list(storm.theorem(True, PARAMETERS_1)),
)
