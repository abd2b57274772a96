"""The displayed lines of Appendix B: the proof of Theorem 2. A false line is a claim of its own."""

from typing import Any

from verify import Claim, Finding

from ..chains import chain
from . import lemma_1, lemma_5, potential
from .setting import GENERAL_2, PARAMETERS_2, SUPPLEMENT, defining

SOURCE = f"{SUPPLEMENT}, proof of Theorem 2"

PARAMETERS = Claim(
    "storm/theorem-2-parameters",
    source=f"{SUPPLEMENT}, Theorem 2",
    note="the third argument of the maximum is always the largest",
    scalars=["L", "sigma", "b"],
    let=PARAMETERS_2 | {"third": "(28*b + 1/(7*b^2))^3/64"},
    assume=["L > 0", "sigma > 0", "b > 0"],
    steps=[
        "k^3 == b^3*sigma^2/L^3",
        "c == 28*L^2 + sigma^2/(7*L*k^3)",
        "(c*k/(4*L))^3 == sigma^2*third",
        "28*b + 1/(7*b^2) >= 9",
        "third >= (4*b)^3",
        "third >= 2",
    ],
    show=["w == sigma^2*max((4*b)^3, 2, third)", "w == sigma^2*third"],
)

STEP_SIZE: dict[str, Any] = {
    "source": SOURCE,
    "scalars": ["L", "sigma", "k", "w"],
    "integers": ["t"],
    "let": {
        "c": "28*L^2 + sigma^2/(7*L*k^3)",
        "eta": "k/(w + t*sigma^2)^(1/3)",
        "before": "k/(w + (t - 1)*sigma^2)^(1/3)",
        "a": "c*eta^2",
    },
    "assume": ["L > 0", "sigma > 0", "k > 0", "t >= 1", "w >= (4*L*k)^3", "w >= 2*sigma^2", "w >= (c*k/(4*L))^3"],
}
DRIFT = Claim(
    "storm/theorem-2-step-sizes",
    note="the bounds on eta, a and B",
    **STEP_SIZE,
    steps=[
        "0 < eta <= k/w^(1/3) <= 1/(4*L)",
        *chain("a", "<= c*k/(4*L*w^(1/3))", "<= 1"),
        *chain(
            "1/eta - 1/before",
            "== ((w + t*sigma^2)^(1/3) - (w + (t - 1)*sigma^2)^(1/3))/k",
            "<= sigma^2/(3*k*(w + (t - 1)*sigma^2)^(2/3))",
            "<= sigma^2/(3*k*(w - sigma^2 + t*sigma^2)^(2/3))",
            "<= sigma^2/(3*k*(w/2 + t*sigma^2)^(2/3))",
            "<= 2^(2/3)*sigma^2/(3*k*(w + t*sigma^2)^(2/3))",
            "<= 2^(2/3)*sigma^2/(3*k^3)*eta^2",
            "<= 2^(2/3)*sigma^2/(12*L*k^3)*eta",
            "<= sigma^2/(7*L*k^3)*eta",
        ),
        "eta*(4*L^2 - c) <= -24*L^2*eta - sigma^2*eta/(7*L*k^3)",
        *chain(
            "(1 - a)*(1 + 4*L^2*eta^2)/eta - 1/before",
            "<= 1/eta - 1/before + (4*L^2*eta^2 - a)/eta",
            "== 1/eta - 1/before + eta*(4*L^2 - c)",
        ),
    ],
    show="1/eta - 1/before + eta*(4*L^2 - c) <= -24*L^2*eta",
)

NOISE = Claim(
    "storm/theorem-2-noise-sum",
    source=SOURCE,
    note="the sum of A",
    scalars=["sigma", "k", "c", "w"],
    integers=["T"],
    assume=["sigma > 0", "k > 0", "w >= 2*sigma^2", "T >= 1"],
    let={"eta[t]": "k/(w + t*sigma^2)^(1/3)"},
    steps=[
        "Sum(1/(t + 1), (t, 1, T)) <= log(T + 1)",
        *chain(
            "Sum(2*c^2*eta[t]^3*sigma^2, (t, 1, T))",
            "== Sum(2*k^3*c^2*sigma^2/(w + t*sigma^2), (t, 1, T))",
            "<= Sum(2*k^3*c^2/(t + 1), (t, 1, T))",
            "<= 2*k^3*c^2*log(T + 2)",
        ),
    ],
    show="Sum(2*c^2*eta[t]^3*sigma^2, (t, 1, T)) <= 2*k^3*c^2*log(T + 2)",
)

RUN = defining(
    GENERAL_2,
    **potential.LET,
    **{
        "rise[t]": "norm(epsilon[t+1])^2/eta[t] - norm(epsilon[t])^2/eta[t-1]",
        "descent[t]": "-eta[t]/4*norm(g[t])^2 + 3*eta[t]/4*norm(epsilon[t])^2",
        "H": "k^3*c^2/(16*L^2)*log(T + 2)",
        "Left": "Sum(rise[t], (t, 1, T))/(32*L^2)",
        "Right": "H + Sum(eta[t]/8*norm(g[t])^2 - 3*eta[t]/4*norm(epsilon[t])^2, (t, 1, T))",
    },
)
NOW, EACH = {"x": "x[t]", "d": "d[t]", "eta": "eta[t]"}, "(t, 1, T)"
FIRST, *REST = chain(
    "E(rise[t])",
    "<= E(2*c^2*eta[t]^3*sigma^2 + (1 - a[t+1])^2*(1 + 4*L^2*eta[t]^2)*norm(epsilon[t])^2/eta[t]"
    " + 4*(1 - a[t+1])^2*L^2*eta[t]*norm(g[t])^2 - norm(epsilon[t])^2/eta[t-1])",
    "<= E(2*c^2*eta[t]^3*sigma^2 + ((1 - a[t+1])*(1 + 4*L^2*eta[t]^2)/eta[t] - 1/eta[t-1])*norm(epsilon[t])^2"
    " + 4*L^2*eta[t]*norm(g[t])^2)",
    "<= E(2*c^2*eta[t]^3*sigma^2 - 24*L^2*eta[t]*norm(epsilon[t])^2 + 4*L^2*eta[t]*norm(g[t])^2)",
    over=EACH,
)
POTENTIAL = Claim(
    "storm/theorem-2-potential",
    source=SOURCE,
    note="display (7), with its expectation, and the lines around it",
    **RUN,
    steps=[
        *potential.step_sizes("sigma"),
        *potential.noise_sum("sigma"),
        f"ForAll((1 - a[t+1])*(1 + 4*L^2*eta[t]^2)/eta[t] - 1/eta[t-1] <= -24*L^2*eta[t], {EACH})",
        {"show": FIRST, "cite": {"claim": lemma_5.CLAIM, "at": "t + 1", "with": NOW | {"f": "f[t+1]"}}},
        *REST,
        "E(Left) <= E(Right)",
        {
            "show": f"ForAll(E(Phi[t+1] - Phi[t]) <= E(descent[t] + rise[t]/(32*L^2)), {EACH})",
            "cite": {"claim": lemma_1.CLAIM, "with": NOW},
        },
        *chain("E(Phi[T+1] - Phi[1])", f"<= Sum(E(descent[t] + rise[t]/(32*L^2)), {EACH})", "<= E(H - Y/8)"),
        *chain(
            "E(Y)",
            "<= E(8*(Phi[1] - Phi[T+1]) + 8*H)",
            "<= 8*(F(x1) - inf(F)) + E(norm(epsilon[1])^2)/(4*L^2*eta[0]) + 8*H",
            "<= N",
        ),
        f"ForAll(eta[T] <= eta[t], {EACH})",
    ],
    show=f"eta[T]*E(Sum(norm(g[t])^2, {EACH})) <= E(Y) <= N",
)
DISPLAY_7 = Claim(
    "storm/display-7-as-printed",
    source=SOURCE,
    note="false at an unlucky outcome",
    **RUN,
    show="Left <= Right",
    expect="refuted",
    witness={
        "probabilities": ["1/10001", "10000/10001"],
        "values": {
            **{"L": 1, "sigma": 1, "k": 1, "c": "197/7", "w": 512, "T": 1},
            "f[t]": [{"slope": 100}, {"slope": "-1/100"}],
        },
    },
    findings=[Finding("typo", "Display (7) has no expectation.", "Take the expectation of both sides.")],
)

LAST_LINE = Claim(
    "storm/theorem-2-last-line",
    source=SOURCE,
    note="dividing by T*eta[T] brings no factor w",
    scalars=["sigma", "k", "w", "M"],
    integers=["T"],
    assume=["sigma > 0", "k > 0", "M > 0", "w >= 2*sigma^2", "T >= 1"],
    show="M*(w + T*sigma^2)^(1/3)/(k*T) <= M*w^(1/3)/(k*T) + M*w*sigma^(2/3)/(k*T^(2/3))",
    expect="refuted",
)

CLAIMS = [PARAMETERS, DRIFT, NOISE, POTENTIAL, DISPLAY_7, LAST_LINE]
