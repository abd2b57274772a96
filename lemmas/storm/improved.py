"""Both theorems with better constants. The proof keeps norm(d)^2 whole, where the paper splits it twice."""

from typing import Any

from sympy import Min, Rational, cbrt, log, solve, symbols

from verify import Claim, Constant, Derivation, maximise

from ..experiments import storm
from . import lemma_1, lemma_2, lemma_5, potential, theorem_1, theorem_2
from .potential import L, T, c, gap, k, sigma, w

# The potential has weight*|eps|^2/(L^2*eta). Also c = base*L^2 and k = b*sigma^(2/3)/L, and L*eta <= cap.
weight, young, cap, b, base = symbols("weight young cap b base", positive=True)
PARTS = [gap, cbrt(w) * sigma**2 / (L**2 * k), k**3 * c**2 * log(T + 2) / L**2]


def terms(decay: Any) -> list[Any]:
    """The weight in N of each of `PARTS`, if |eps|^2/eta decays at the rate decay*L^2*eta."""
    descent = lemma_1.frontier(weight * decay, cap + 2 * weight * (1 + 1 / young))
    return [part / descent for part in (1, weight, weight * (1 + young))]


def printed_terms() -> list[Any]:
    return [potential.derive()["N"].expand().coeff(part) for part in PARTS]


def derive() -> Derivation:
    """The paper's w gives L*eta <= 1/7 and a <= 4/7. The least gain in a term of N is greatest where all are equal."""
    ours, theirs = terms(28 * (2 - 28 * cap**2)), printed_terms()
    gains = [(old / new).factor() for old, new in zip(theirs, ours, strict=True)]
    (best,) = solve([(gain / gains[0]).factor() - 1 for gain in gains[1:]], [weight, young], dict=True)
    total, printed = (sum(a * part for a, part in zip(row, PARTS, strict=True)) for row in (ours, theirs))
    return Derivation(
        {**best, cap: Rational(1, 7)},
        [
            Constant("potential", weight / L**2, 1 / (32 * L**2), "the weight of |eps|^2/eta"),
            Constant("N", total, printed, "the bound on the sum of eta*|grad F|^2"),
            Constant("gain", Min(*gains), None, "how many times smaller N is"),
        ],
    )


def derive_retuned() -> Derivation:
    """Against the paper's tuning at b = 3/14, the b that makes its logarithmic term least, to one digit."""
    paper = {b: Rational(3, 14), base: 28 + 1 / (7 * Rational(3, 14) ** 3)}
    paper[cap] = 4 / paper[base]
    drift = cap / (3 * b**3) * cbrt(1 + (cap / b) ** 3)  # a bound on (1/eta[t] - 1/eta[t-1])/(L^2*eta[t])
    decay, sizes = base * (2 - base * cap**2) - drift, [1, 1 / cap, base**2 * b**3]
    pairs = list(zip(printed_terms(), terms(decay), sizes, strict=True))
    gain = Min(
        *(
            old * (size / step + 0 * b).subs(paper) / (new * size / step)
            for old, new, size in pairs
            for step in (b, cap)
        )
    )
    limits = [1 - base * cap**2, 2 * weight * decay - cap - 2 * weight * (1 + 1 / young)]  # a <= 1, and descent
    ranges = {b: (0.1, 3), base: (0.5, 50), cap: (0.01, 1), weight: (0.01, 1), young: (0.1, 10)}
    rounded = {
        b: Rational(9, 10),
        base: Rational(5, 2),
        cap: Rational(2, 5),
        weight: Rational(2, 15),
        young: Rational(4, 5),
    }
    return Derivation(
        rounded,
        [
            Constant("k", b * sigma ** Rational(2, 3) / L, paper[b] * sigma ** Rational(2, 3) / L),
            Constant("c", base * L**2, paper[base] * L**2),
            Constant("w", (b / cap) ** 3 * sigma**2, (paper[b] / paper[cap]) ** 3 * sigma**2),
            Constant("gain", gain, None, "the least gain in a term of the bound, at these rounded choices"),
            Constant(
                "greatest gain", maximise(gain, ranges, limits), None, "the same at the best choices, found numerically"
            ),
        ],
    )


def steps(adaptive: bool, potential_weight: str, p: str, decay: str, descent: str) -> list[Any]:
    """From the step sizes to the bound on E(Y), for one choice of the weights."""
    now = {"x": "x[t]", "d": "d[t]", "eta": "eta[t]"}
    error = {
        "claim": lemma_2.IMPROVED if adaptive else lemma_5.IMPROVED,
        "at": "t + 1",
        "with": now | {"f": "f[t+1]", "p": p},
    }
    moved, noise = f"(1 + 1/({p}))*eta[t]*norm(d[t])^2", f"(1 + {p})*c^2*eta[t]^3*E(q[t+1], t + 1)"
    return [
        f"ForAll((1 - a[t+1])^2/eta[t] - 1/eta[t-1] <= -{decay}*L^2*eta[t], (t, 1, T))",
        {
            "show": f"ForAll(F(x[t+1]) - F(x[t]) + {potential_weight}*{moved}"
            f" <= -{descent}*eta[t]*norm(g[t])^2 + {potential_weight}*{decay}*eta[t]*norm(epsilon[t])^2, (t, 1, T))",
            "cite": {"claim": lemma_1.SMOOTHNESS, "with": now},
        },
        {
            "show": f"ForAll(E(norm(epsilon[t+1])^2, t + 1)/eta[t] <= {noise}"
            f" + (1 - a[t+1])^2*(norm(epsilon[t])^2/eta[t] + L^2*{moved}), (t, 1, T))",
            "cite": error,
        },
        f"ForAll(F(x[t+1]) + {potential_weight}*E(norm(epsilon[t+1])^2, t + 1)/(L^2*eta[t])"
        f" <= Phi[t] - {descent}*eta[t]*norm(g[t])^2 + {potential_weight}/L^2*{noise}, (t, 1, T))",
        *potential.ends(potential_weight),
    ]


def same_algorithm(adaptive: bool) -> list[Any]:
    z = "G" if adaptive else "sigma"
    small = ["ForAll(7*L*eta[t] <= 1, (t, 0, T))", "ForAll(a[t+1] <= 4/7, (t, 1, T))"]
    return [*potential.step_sizes(z), *small, *potential.noise_sum(z), *steps(adaptive, "1/32", "1", "40", "373/500")]


def improving(claim: Claim, name: str, **changes: Any) -> Claim:
    let = claim.fields["let"] | {"N": f"125/746*({claim.fields['let']['N']})"}
    source = f"{claim.source}, and a smaller N"
    return claim.replace(
        name=name,
        revises=claim,
        source=source,
        note="N is 746/125 times smaller",
        let=let,
        derivation=derive,
        **changes,
    )


FIRST = improving(theorem_1.REPAIRED, "storm/theorem-1-improved", steps=[*same_algorithm(True), *theorem_1.TO_THE_RATE])
SECOND = improving(
    theorem_2.REPAIRED, "storm/theorem-2-improved", steps=[*same_algorithm(False), *theorem_2.TO_THE_RATE]
)

RETUNED = theorem_2.REPAIRED.replace(
    name="storm/theorem-2-retuned-improved",
    revises=theorem_2.REPAIRED,
    source=f"{theorem_2.PRINTED.source}, with other k, c and w",
    note="each term is 16 times smaller than the paper's at b = 3/14",
    let=theorem_2.REPAIRED.fields["let"]
    | {
        "Phi[t]": "F(x[t]) + 2/15*norm(epsilon[t])^2/(L^2*eta[t-1])",
        "N": "2*(F(x1) - inf(F)) + 4*w^(1/3)*sigma^2/(15*L^2*k) + 12*k^3*c^2/(25*L^2)*log(T + 2)",
    },
    assume=["L > 0", "sigma > 0", "T >= 1", "k > 0", "(L*k)^3 >= 729/1000*sigma^2", "c == 5/2*L^2", "w >= (5/2*L*k)^3"],
    setting={"k": "9/10*sigma^(2/3)/L", "c": "5/2*L^2", "w": "min", "T": "min", "target": "eps^2"},
    steps=[
        "w >= 11*sigma^2",
        *potential.step_sizes("sigma", ["eta[t] <= 2/(5*L)", "a[t+1] <= 2/5"], "L^2/4"),
        *potential.noise_sum("sigma"),
        *steps(False, "2/15", "4/5", "15/4", "1/2"),
        *theorem_2.TO_THE_RATE,
    ],
    derivation=derive_retuned,
    experiments=list(storm.theorem(False, {"k": "9/10*sigma^(2/3)/L", "c": "5/2*L^2", "w": "(5/2*L*k)^3"})),
)
