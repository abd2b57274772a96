"""Theorem 2: decreasing beta and eta give a rate of log(T)/sqrt(T). The statement hides its constants, so it is
read as display (10), with Assumption 2."""

from sympy import integrate, log, sqrt, symbols

from verify import Claim, Constant, Derivation, Finding

from ..experiments import adam
from . import lemma_2, lemma_3, theorem_1
from .setting import PROBLEM, QUADRATIC, SOURCE, TABLE_2, algorithm, cite_descent, cite_tracking, theorem


def derive() -> Derivation:
    """Appendix D: Theorem 1's two limits at each time, and the three terms of (10), times eta[T]*(T + 1)."""
    first = theorem_1.derive()
    named, limits = first.symbols, {constant.name: constant.value for constant in first.constants}
    beta, L, c_l, c_u, sigma, c = (named[name] for name in ("beta", "L", "c_l", "c_u", "sigma", "c"))
    t, T = symbols("t T", positive=True)
    beta0, ratio = limits["beta for the growth"], limits["eta for the drift"] / beta
    left, weight = (1 - named["absorbed"]) * c_l / 2, ratio * c_u / 2
    harmonic = 1 + integrate(1 / t, (t, 1, T + 1))
    printed_noise = c_l**2 * log(T + 2) / (16 * sigma**2 * L * c**2 * sqrt(c_l * c_u**5))
    return Derivation(
        first.choices,
        [
            Constant("beta[0]", beta0, c_l / (8 * sigma**2 * c * c_u)),
            Constant("eta/beta", ratio, sqrt(c_l) / (2 * L * sqrt(c_u**3))),
            Constant("gap term", named["Delta_F"] / left, 4 * named["Delta_F"] / c_l),
            Constant("error term", weight * named["Delta_0"] / left, named["Delta_0"] / (L * sqrt(c_l * c_u))),
            Constant(
                "noise term",
                weight * 2 * sigma**2 * beta0**2 * harmonic / left,
                printed_noise,
                "the sum of 1/(t + 1) exceeds log(T + 2); the print also has a spare factor 2",
            ),
        ],
    )


DIVERGES = {"sigma": 0.125, "c": 0.5, "T": 100}

PRINTED = Claim(
    "adam/theorem-2",
    source=f"{SOURCE}, Theorem 2, read as display (10)",
    note="beta[0] may exceed 1; the rate survives",
    expect="refuted",
    setting=PROBLEM | {"T": "min", "target": "eps^2"},
    **theorem(
        [],
        {
            "beta[t]": "c_l/(8*sigma^2*c*c_u*sqrt(t + 1))",
            "eta[t]": "min(beta[t]*sqrt(c_l)/(2*L*sqrt(c_u^3)), 1/(2*L*c_u), c_l/(2*c_u^2*L))",
            **algorithm("beta[t]", "eta[t]"),
        },
        [],
    ),
    show="G/(T + 1) <= (4*Delta_F/c_l + Delta_0/(L*sqrt(c_l*c_u))"
    " + c_l^2*log(T + 2)/(16*sigma^2*L*c^2*sqrt(c_l*c_u^5)))/(eta[T]*(T + 1))",
    witness={"values": QUADRATIC | {name: str(value) for name, value in DIVERGES.items()}},
    derivation=derive,
    experiments=[*adam.theorem_2(TABLE_2, repaired=False), adam.momentum_above_one(**DIVERGES)],
    findings=[
        Finding("false as printed", "β₀ = c_l/(8σ²c·c_u) may exceed 1.", "Take β₀ ≤ 1 as well. The rate survives."),
        Finding("unstated assumption", "The statement omits Assumption 2.", "Add it, for every entry of s."),
    ],
)

REPAIRED = Claim(
    "adam/theorem-2-repaired",
    source=f"{SOURCE}, Theorem 2, with beta[0] <= 1 and eta proportional to beta",
    revises=PRINTED,
    setting=PROBLEM | {"beta0": "max", "rho": "max", "T": "min", "target": "5/8*r*eps^2"},
    note="with beta[0] <= min(1, r/(8 sigma^2 c))",
    **theorem(
        ["beta0", "rho"],
        {
            "beta[0]": "beta0",
            "beta[t+1]": "beta0/sqrt(t + 2)",
            **algorithm("beta[t]", "rho*beta[t]"),
            "X[t]": "L^2*norm(x[t+1] - x[t])^2",
            "H[t]": "2/(rho*c_u)*F(x[t])",
            "W[t]": "5/8*r*E(norm(g[t])^2) + E(Delta[t])",
            "P[t]": "E(H[t+1]) + (sqrt(8) - 2*beta[t])*E(Delta[t]) + (4/beta[t] - 2)*E(X[t])",
        },
        ["0 < beta0 <= 1", "beta0 <= r/(8*sigma^2*c)", "rho > 0", "rho*c_u*L <= 1/2"],
    ),
    steps=[
        "ForAll(beta[t]^2*(t + 1) == beta0^2, (t, 0, T))",
        "ForAll(0 < beta[t] <= beta0, (t, 0, T))",
        "ForAll(beta[t+1] <= beta[t] <= sqrt(8)/2*beta[t+1], (t, 0, T - 1))",
        {
            "show": "ForAll(H[t+1] - H[t] <= beta[t]*(Delta[t] - r*norm(g[t])^2) - (4/beta[t] - 2)*X[t], (t, 0, T))",
            "cite": cite_descent(lemma_3.BY_DISTANCE, "rho*beta[t]"),
        },
        {
            "show": "ForAll(E(Delta[t+1], t + 1) <= (1 - beta[t+1])*Delta[t]"
            " + beta[t+1]^2*sigma^2*(1 + c*norm(g[t+1])^2)"
            " + (1 - beta[t+1])^2*X[t]/beta[t+1], (t, 0, T - 1))",
            "cite": cite_tracking(lemma_2.IMPROVED, "beta[t+1]"),
        },
        "ForAll(sqrt(8)/beta[t+1] <= 4/beta[t], (t, 0, T - 1))",
        "ForAll(sqrt(8)*(1 - beta[t+1])^2/beta[t+1] <= 4/beta[t] - 2, (t, 0, T - 1))",
        "ForAll(P[t+1] + beta[t+1]*W[t+1] <= P[t] + 3*sigma^2*beta[t+1]^2, (t, 0, T - 1))",
        "ForAll(beta[t+1]^2 <= beta0^2*(log(t + 2) - log(t + 1)), (t, 0, T - 1))",
        "P[0] + beta0*W[0] <= H[0] + 3*Delta_0",
        "P[T] >= 2/(rho*c_u)*inf(F)",
        "ForAll(P[t] + Sum(beta[j]*W[j], (j, 0, t)) <= H[0] + 3*Delta_0 + 3*sigma^2*beta0^2*log(t + 1), (t, 0, T))",
        "ForAll(beta0/sqrt(T + 1) <= beta[t], (t, 0, T))",
        "ForAll(beta0/sqrt(T + 1)*W[t] <= beta[t]*W[t], (t, 0, T))",
        "beta0/sqrt(T + 1)*(5/8*r*G + D) <= 2*Delta_F/(rho*c_u) + 3*Delta_0 + 3*sigma^2*beta0^2*log(T + 1)",
    ],
    show="(5/8*r*G + D)/(T + 1)"
    " <= (2*Delta_F/(rho*c_u) + 3*Delta_0 + 3*sigma^2*beta0^2*log(T + 1))/(beta0*sqrt(T + 1))",
    derivation=derive,
    experiments=list(adam.theorem_2(TABLE_2, repaired=True)),
)
