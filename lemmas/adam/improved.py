"""Theorem 1 with beta and eta retuned: at least 12 times fewer iterations as eps goes to 0."""

from sympy import Max, limit, solve, symbols

from verify import Claim, Constant, Derivation

from ..experiments import adam
from . import lemma_2, lemma_3, theorem_1
from .setting import SOURCE, TABLE_2, cite_descent, cite_tracking, theorem


def derive() -> Derivation:
    """With eta = beta/(c_u*L): (r - beta*sigma^2*c)*mean <= (2*L*Delta_F + Delta_0)/(beta*T) + beta*sigma^2."""
    paper = theorem_1.derive()
    beta, eta, L, c_l, c_u, sigma, c, eps, Delta_0, Delta_F = (
        paper.symbols[name] for name in ("beta", "eta", "L", "c_l", "c_u", "sigma", "c", "eps", "Delta_0", "Delta_F")
    )
    T, r = symbols("T", positive=True), c_l / c_u
    (needed,) = solve(
        (r - beta * sigma**2 * c) * eps**2 - (2 * L * Delta_F + Delta_0) / (beta * T) - beta * sigma**2, T
    )
    (best,) = solve((1 / needed).expand().diff(beta), beta)
    their_beta = paper["beta for the target"]
    theirs = [
        paper[name].subs(eta, paper["eta for the drift"]).subs(beta, their_beta)
        for name in ("T for the error", "T for the gap")
    ]
    gains = [limit((their / needed.subs(beta, best)).factor(), eps, 0).subs(c_l, c_u) for their in theirs]
    (worst,) = solve(gains[0] - gains[1], Delta_0)
    return Derivation(
        {},
        [
            Constant("beta for the target", best, their_beta, "where the number of iterations is least"),
            Constant("eta for the drift", beta / (c_u * L), paper["eta for the drift"]),
            Constant("T", needed.subs(beta, best).factor(), Max(*theirs)),
            Constant(
                "gain", gains[0].subs(Delta_0, worst), None, "the least ratio of the two as eps goes to 0, at c_l = c_u"
            ),
        ],
    )


CLAIM = Claim(
    "adam/theorem-1-improved",
    source=f"{SOURCE}, the first conclusion of Theorem 1, with other beta and eta",
    note="12 times fewer iterations as eps goes to 0",
    revises=theorem_1.REPAIRED,
    setting=theorem_1.SETTING | {"eta": "beta/(c_u*L)"},
    **theorem(
        theorem_1.SCALARS,
        theorem_1.LET | {"X[t]": "L^2*norm(x[t+1] - x[t])^2", "V": "Sum(E(X[t]), (t, 0, T))"},
        [
            *["eps > 0", "0 < beta <= 1", "beta <= r*eps^2/(2*sigma^2*(1 + c*eps^2))", "eta == beta/(c_u*L)"],
            "T + 1 >= 2*(2*L*Delta_F + Delta_0)/(beta*r*eps^2)",
        ],
    ),
    steps=[
        {
            "show": "ForAll(2*L*(F(x[t+1]) - F(x[t])) <= beta*(Delta[t] - r*norm(g[t])^2)"
            " - (1/beta - 1)*X[t], (t, 0, T))",
            "cite": cite_descent(lemma_3.BY_DISTANCE, "eta"),
        },
        {
            "show": "ForAll(E(Delta[t+1], t + 1) <= (1 - beta)*Delta[t] + beta^2*sigma^2*(1 + c*norm(g[t+1])^2)"
            " + (1/beta - 1)*X[t], (t, 0, T - 1))",
            "cite": cite_tracking(lemma_2.IMPROVED, "beta"),
        },
        "beta*D <= Delta_0 + beta^2*sigma^2*(T + c*G) + (1/beta - 1)*V",
        "beta*r*G + (1/beta - 1)*V <= 2*L*Delta_F + beta*D",
        "beta*(r - beta*sigma^2*c)*G <= 2*L*Delta_F + Delta_0 + beta^2*sigma^2*T",
        "2*L*Delta_F + Delta_0 + beta^2*sigma^2*T <= beta*(r - beta*sigma^2*c)*eps^2*(T + 1)",
        "r > beta*sigma^2*c",
    ],
    show=theorem_1.SHOW[0],
    derivation=derive,
    experiments=list(adam.theorem_1_improved(TABLE_2)),
)
