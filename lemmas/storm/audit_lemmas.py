"""The displayed lines of Appendix A: the proofs of Lemmas 1 to 5. A false line is a claim of its own."""

from verify import Claim, Finding

from ..chains import chain
from . import lemma_1, lemma_2, lemma_4, lemma_5
from .setting import GENERAL_1, ONE_STEP, SUPPLEMENT

LEMMA_1 = lemma_1.CLAIM.variant(
    "storm/lemma-1-lines",
    steps=chain(
        "F(x - eta*d)",
        "<= F(x) - dot(g, eta*d) + L*eta^2/2*norm(d)^2",
        "== F(x) - eta*norm(g)^2 - eta*dot(g, eps) + L*eta^2/2*norm(d)^2",
        "<= F(x) - eta/2*norm(g)^2 + eta/2*norm(eps)^2 + L*eta^2/2*norm(d)^2",
        "<= F(x) - eta/2*norm(g)^2 + eta/2*norm(eps)^2 + L*eta^2*norm(eps)^2 + L*eta^2*norm(g)^2",
        "<= F(x) - eta/2*norm(g)^2 + 3*eta/4*norm(eps)^2 + eta/4*norm(g)^2",
    ),
)

CROSS = [
    f"dot({noise}, (1 - a[t])^2/eta[t-1]*(d[t-1] - g[t-1]))"
    for noise in ("grad(f[t], x[t]) - g[t]", "grad(f[t], x[t]) - grad(f[t], x[t-1]) - g[t] + g[t-1]")
]
LEMMA_3 = Claim(
    "storm/lemma-3-lines",
    source=f"{SUPPLEMENT}, proof of Lemma 3, along a run of Algorithm 1",
    **GENERAL_1,
    steps=[line for e in CROSS for line in chain(f"E({e})", f"== E(E({e}, t))", "== 0", over="(t, 2, T)")],
    show=[f"ForAll(E({e}) == 0, (t, 2, T))" for e in CROSS],
)

LEMMA_4 = lemma_4.CLAIM.variant(
    "storm/lemma-4-lines",
    steps=[
        "ForAll(log(a0 + Sum(a[i], (i, 1, t))) - log(a0 + Sum(a[i], (i, 1, t - 1)))"
        " >= a[t]/(a0 + Sum(a[i], (i, 1, t))), (t, 1, T))"
    ],
)
LOOSE_INDEX = lemma_4.CLAIM.variant(
    "storm/lemma-4-as-printed",
    integers=["T", "t"],
    assume=[*lemma_4.CLAIM.fields["assume"], "1 <= t <= T"],
    show="Sum(a[j]/(a0 + Sum(a[i], (i, 1, j))), (j, 1, T)) <= log(1 + Sum(a[i], (i, 1, t))/a0)",
    expect="refuted",
    findings=[Finding("typo", "In Lemma 4 the sum inside the logarithm ends at t.", "End it at T.")],
)

# h is the sampled gradient at the new point, and dh the change in it; g and dg are their means.
NAMED = ONE_STEP["let"] | {"h": "grad(f, x1)", "g": "grad(F, x1)", "dh": "h - grad(f, x)", "dg": "g - grad(F, x)"}
NOISE, OLD = "2*c^2*eta^3*E(norm(h)^2)", "(1 - a)^2/eta*norm(eps)^2"
LEMMA_2 = lemma_2.CLAIM.variant(
    "storm/lemma-2-lines",
    note="displays (5) and (6), and the chain after them",
    let=NAMED,
    steps=[
        *chain(
            "E(eta^3*norm(h - g)^2)",
            "== E(eta^3*(norm(h)^2 + norm(g)^2 - 2*dot(h, g)))",
            "== eta^3*E(norm(h)^2 + norm(g)^2 - 2*dot(h, g))",
            "== E(eta^3*(norm(h)^2 - norm(g)^2))",
            "<= E(eta^3*norm(h)^2)",
        ),
        "E((1 - a)^2/eta*norm(dh - dg)^2) <= E((1 - a)^2/eta*norm(dh)^2)",
        *chain(
            "E(norm(eps1)^2/eta)",
            "== E(norm(h + (1 - a)*(d - grad(f, x)) - g)^2/eta)",
            "== E(norm(a*(h - g) + (1 - a)*(dh - dg) + (1 - a)*(d - grad(F, x)))^2/eta)",
            f"<= E(2*c^2*eta^3*norm(h - g)^2 + 2*(1 - a)^2/eta*norm(dh - dg)^2) + {OLD}",
            f"<= {NOISE} + 2*(1 - a)^2/eta*E(norm(dh)^2) + {OLD}",
            f"<= {NOISE} + 2*(1 - a)^2/eta*L^2*norm(x1 - x)^2 + {OLD}",
            f"== {NOISE} + 2*(1 - a)^2*L^2*eta*norm(d)^2 + {OLD}",
            f"== {NOISE} + 2*(1 - a)^2*L^2*eta*norm(eps + grad(F, x))^2 + {OLD}",
            f"<= {NOISE} + 4*(1 - a)^2*L^2*eta*(norm(eps)^2 + norm(grad(F, x))^2) + {OLD}",
            f"== {NOISE} + {lemma_2.DRIFT}",
        ),
    ],
)
DISPLAY_6 = lemma_2.CLAIM.variant(
    "storm/display-6-as-printed",
    note="false once a > 1, which Lemma 2 allows",
    let=NAMED,
    show="E((1 - a^2)/eta*norm(dh - dg)^2) <= E((1 - a^2)/eta*norm(dh)^2)",
    expect="refuted",
    findings=[Finding("typo", "Display (6) has the factor 1 − a².", "Write (1 − a)².")],
)
YOUNG = Claim(
    "storm/young-as-printed",
    source=f"{SUPPLEMENT}, last line of the proof of Lemma 2",
    vectors=["x", "y"],
    show="norm(x + y)^2 <= 2*norm(x)^2 + norm(y)^2",
    expect="refuted",
    findings=[Finding("typo", "The proof of Lemma 2 ends by citing ‖x + y‖² ≤ 2‖x‖² + ‖y‖².", "Write 2‖y‖².")],
)

LEMMA_5 = lemma_5.CLAIM.variant(
    "storm/lemma-5-lines", steps=["E(eta^3*norm(grad(f, x1) - grad(F, x1))^2) <= eta^3*sigma^2"]
)

CLAIMS = [LEMMA_1, LEMMA_3, LEMMA_4, LOOSE_INDEX, LEMMA_2, DISPLAY_6, YOUNG, LEMMA_5]
