"""Theorem 1: constant beta and eta reach an eps-stationary point in O(1/eps^4) steps."""

from sympy import Rational, solve, sqrt, symbols

from verify import Claim, Constant, Derivation, Finding

from ..experiments import adam
from . import lemma_2, lemma_3
from .setting import PROBLEM, QUADRATIC, SOURCE, TABLE_2, algorithm, cite_descent, cite_tracking, theorem


def derive() -> Derivation:
    """Appendix C. `absorbed` is the share of the descent that pays for the noise, `moved` the share of the gain in
    |v|^2 that pays for the drift, and `part` the share of eps^2 that each of the three terms gets."""
    absorbed, moved, part = symbols("absorbed moved part", positive=True)
    beta, eta, L, c_l, c_u, sigma, c, eps, T = symbols("beta eta L c_l c_u sigma c eps T", positive=True)
    Delta_0, Delta_F = symbols("Delta_0 Delta_F", positive=True)
    step, track = lemma_3.derive(), {k.name: k.printed for k in lemma_2.derive().constants}
    weight = step["error"] / (1 - track["old error"])  # of the error recursion, so that Delta cancels
    noise, drift = weight * track["noise"] * sigma**2, weight * track["movement"] * (eta * c_u) ** 2
    left = (1 - absorbed) * step["descent"]

    def where(equation: object, x: object) -> object:
        return solve(equation, x, check=False)[-1]

    growth = where(2 * noise * c / eta - absorbed * step["descent"] / eta, beta)  # |g[t+1]|^2 <= 2|g[t]|^2 + ...
    eta_drift = sqrt(where((drift - moved * step["momentum"]) / eta, eta**2))
    eta_growth = sqrt(
        where(
            (2 * noise * c * (L * eta * c_u) ** 2).subs(beta, growth) / eta - (1 - moved) * step["momentum"] / eta,
            eta**2,
        )
    )
    return Derivation(
        {absorbed: Rational(1, 2), moved: Rational(1, 2), part: Rational(1, 3)},
        [
            Constant(
                "beta for the target", where(noise / left - part * eps**2, beta), eps**2 * c_l / (12 * sigma**2 * c_u)
            ),
            Constant("beta for the growth", growth, None, "used in Appendix C, and missing from the statement"),
            Constant("eta for the drift", eta_drift, beta * sqrt(c_l) / (2 * L * sqrt(c_u**3))),
            Constant("eta for the growth", eta_growth, 1 / (sqrt(2) * L * c_u)),
            Constant("eta for Lemma 3", step["step limit"] / L, c_l / (2 * c_u**2 * L)),
            Constant(
                "T for the error",
                where(weight * Delta_0 / (left * T) - part * eps**2, T),
                6 * Delta_0 * c_u / (beta * eps**2 * c_l),
            ),
            Constant(
                "T for the gap", where(Delta_F / (left * T) - part * eps**2, T), 12 * Delta_F / (eta * eps**2 * c_l)
            ),
        ],
    )


CONDITIONS = [
    "eps > 0",
    "0 < beta <= eps^2*c_l/(12*sigma^2*c_u)",
    "0 < eta <= beta*sqrt(c_l)/(2*L*sqrt(c_u^3))",
    "eta <= 1/(sqrt(2)*L*c_u)",
    "eta <= c_l/(2*c_u^2*L)",
    "T >= 6*Delta_0*c_u/(beta*eps^2*c_l)",
    "T >= 12*Delta_F/(eta*eps^2*c_l)",
]
SCALARS, LET = ["eps", "beta", "eta"], algorithm("beta", "eta")
SHOW = ["G/(T + 1) <= eps^2", "D/(T + 1) <= 2*eps^2"]
SETTING = PROBLEM | {"beta": "max", "eta": "max", "T": "min"}
EXPERIMENTS = list(adam.theorem_1(TABLE_2))
DIVERGES = {"sigma": 0.125, "c": 1, "eps": 1, "beta": 2, "eta": 0.25, "T": 48}

PRINTED = Claim(
    "adam/theorem-1",
    source=f"{SOURCE}, Theorem 1",
    note="three hypotheses are missing; the rate survives",
    expect="refuted",
    setting=SETTING,
    **theorem(SCALARS, LET, CONDITIONS),
    show=SHOW,
    witness={"values": QUADRATIC | {name: str(value) for name, value in DIVERGES.items()}},
    derivation=derive,
    experiments=[*EXPERIMENTS, adam.momentum_above_one(**DIVERGES)],
    findings=[
        Finding("false as printed", "Nothing keeps β from exceeding 1.", "Assume β ≤ 1. The rate survives."),
        Finding("unstated assumption", "Appendix C uses β ≤ c_l/(8σ²c·c_u).", "Add it to the statement."),
        Finding("unstated assumption", "Assumption 2 bounds only the largest entry of s.", "Bound every entry."),
        Finding("typo", "Δ₀ is random.", "Read its expectation."),
    ],
)

REPAIRED = Claim(
    "adam/theorem-1-repaired",
    source=f"{SOURCE}, Theorem 1, with the missing hypotheses",
    revises=PRINTED,
    setting=SETTING,
    note="with beta <= min(1, r/(8 sigma^2 c))",
    **theorem(
        SCALARS,
        LET | {"V": "Sum(E(norm(v[t+1])^2), (t, 0, T))"},
        [*CONDITIONS, "beta <= 1", "beta <= r/(8*sigma^2*c)"],
    ),
    steps=[
        {
            "show": "ForAll(F(x[t+1]) - F(x[t]) <= eta*c_u/2*Delta[t] - eta*c_l/2*norm(g[t])^2"
            " - eta*c_l/4*norm(v[t+1])^2, (t, 0, T))",
            "cite": cite_descent(lemma_3.CLAIM, "eta"),
        },
        {
            "show": "ForAll(E(Delta[t+1], t + 1) <= (1 - beta)*Delta[t] + 2*beta^2*sigma^2*(1 + c*norm(g[t+1])^2)"
            " + L^2*norm(x[t+1] - x[t])^2/beta, (t, 0, T - 1))",
            "cite": cite_tracking(lemma_2.CLAIM, "beta"),
        },
        "ForAll(norm(x[t+1] - x[t])^2 <= eta^2*c_u^2*norm(v[t+1])^2, (t, 0, T))",
        "4*L^2*eta^2*c_u^2 <= beta^2*r",
        "ForAll(E(Delta[t+1]) <= (1 - beta)*E(Delta[t]) + 2*beta^2*sigma^2"
        " + beta*r/4*(E(norm(g[t+1])^2) + E(norm(v[t+1])^2)), (t, 0, T - 1))",
        "D <= Delta_0/beta + 2*beta*sigma^2*T + r/4*(G + V)",
        "r*G + r/2*V <= 2*Delta_F/(eta*c_u) + D",
        "D <= r*eps^2*T/3 + r/4*(G + V)",
        "r*G + r/2*V <= r*eps^2*T/6 + D",
    ],
    show=SHOW,
    derivation=derive,
    experiments=EXPERIMENTS,
)
