"""STORM's assumptions and its two algorithms. The line numbers are those of Algorithm 2 in the supplement."""

from typing import Any

SUPPLEMENT = "Cutkosky and Orabona, NeurIPS 2019, supplement"

# The lemmas are about one step, given the past: x, d and eta are those of time t - 1, and f is the sample of
# time t >= 2. Their expectation over the past is the printed form.
ONE_STEP: dict[str, Any] = {
    "scalars": ["L", "eta", "c"],
    "vectors": ["x", "d"],
    "functions": {"F": ["smooth(L)"]},
    "samples": {"f": ["mean(F)", "smooth(L)"]},
    "let": {
        "x1": "x - eta*d",  # line 8
        "d1": "grad(f, x1) + (1 - a)*(d - grad(f, x))",  # line 12: one sample is used at both points
        "a": "c*eta^2",  # line 9
        "eps": "d - grad(F, x)",
        "eps1": "d1 - grad(F, x1)",
    },
    "assume": ["L > 0", "eta > 0"],
}

# Algorithm 1 adds up the squared gradients in S.
ALGORITHM_1 = {
    "x[1]": "x1",  # line 1
    "d[1]": "grad(f[1], x1)",  # line 4
    "S[0]": "0",
    "eta[0]": "k/w^(1/3)",  # line 5
    "q[t]": "norm(grad(f[t], x[t]))^2",  # lines 3 and 11, squared
    "S[t+1]": "S[t] + q[t+1]",
    "eta[t+1]": "k/(w + S[t+1])^(1/3)",  # line 7
    "a[t+1]": "c*eta[t]^2",  # line 9
    "x[t+1]": "x[t] - eta[t]*d[t]",  # line 8
    "d[t+1]": "grad(f[t+1], x[t+1]) + (1 - a[t+1])*(d[t] - grad(f[t+1], x[t]))",  # line 12
    "g[t]": "grad(F, x[t])",
}
# Algorithm 2 adds sigma^2 in their place.
ALGORITHM_2 = {**ALGORITHM_1, "q[t]": "sigma^2"}

# Both theorems bound E(Sum(eta[t]*norm(g[t])^2)) by this.
N = "8*(F(x1) - inf(F)) + w^(1/3)*sigma^2/(4*L^2*k) + k^3*c^2/(2*L^2)*log(T + 2)"

# As printed, b fixes k, c and w.
PARAMETERS_1 = {"k": "b*G^(2/3)/L", "c": "L^2*(28 + 1/(7*b^3))", "w": "max((4*L*k)^3, 2*G^2, (c*k/(4*L))^3)"}
PARAMETERS_2 = {"k": "b*sigma^(2/3)/L", "c": "L^2*(28 + 1/(7*b^3))", "w": "max((4*L*k)^3, 2*sigma^2, (c*k/(4*L))^3)"}

PRINTED_1: dict[str, Any] = {
    "scalars": ["L", "sigma", "G", "b"],
    "integers": ["T"],
    "vectors": ["x1"],
    "functions": {"F": ["smooth(L)"]},
    "samples": {"f[t]": ["iid", "mean(F)", "smooth(L)", "variance(sigma)", "lipschitz(G)"]},
    "let": {**PARAMETERS_1, **ALGORITHM_1, "N": N},
    "assume": ["L > 0", "G > 0", "sigma >= 0", "T >= 1", "b > 0"],
}
PRINTED_2: dict[str, Any] = {
    "scalars": ["L", "sigma", "b"],
    "integers": ["T"],
    "vectors": ["x1"],
    "functions": {"F": ["smooth(L)"]},
    "samples": {"f[t]": ["iid", "mean(F)", "smooth(L)", "variance(sigma)"]},
    "let": {**PARAMETERS_2, **ALGORITHM_2, "N": N},
    "assume": ["L > 0", "sigma > 0", "T >= 1", "b > 0"],
}

# In general k is any positive number, and c and w are at least the paper's.
GENERAL_1: dict[str, Any] = {
    **PRINTED_1,
    "scalars": ["L", "sigma", "G", "k", "c", "w"],
    "let": {**ALGORITHM_1, "N": N},
    "assume": [
        "L > 0",
        "G > 0",
        "sigma >= 0",
        "T >= 1",
        "k > 0",
        "c >= 28*L^2 + G^2/(7*L*k^3)",
        "w >= (4*L*k)^3",
        "w >= 2*G^2",
        "w >= (c*k/(4*L))^3",
    ],
}
GENERAL_2: dict[str, Any] = {
    **PRINTED_2,
    "scalars": ["L", "sigma", "k", "c", "w"],
    "let": {**ALGORITHM_2, "N": N},
    "assume": [
        "L > 0",
        "sigma > 0",
        "T >= 1",
        "k > 0",
        "c >= 28*L^2 + sigma^2/(7*L*k^3)",
        "w >= (4*L*k)^3",
        "w >= 2*sigma^2",
        "w >= (c*k/(4*L))^3",
    ],
}


def defining(setting: dict[str, Any], **let: str) -> dict[str, Any]:
    """The same setting, with further definitions."""
    return {**setting, "let": {**setting["let"], **let}}
