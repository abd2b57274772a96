"""Lemma 3: a scaled step along an inexact gradient descends."""

from sympy import Rational, hessian, solve, symbols

from verify import Claim, Constant, Derivation

from ..experiments import adam
from .setting import SOURCE


def derive() -> Derivation:
    """In one coordinate, with each scaling at its worst end. `kept` is the share of the gain in |v|^2 that stays."""
    eta, L, c_l, c_u, kept, s = symbols("eta L c_l c_u kept s", positive=True)
    g2, v2, error = symbols("g2 v2 error")
    linear = (-eta * s * (g2 + v2 - error) / 2).expand()  # -eta*s*g*v, by polarisation
    worst = {x: linear.coeff(x).subs(s, c_u if linear.coeff(x).is_positive else c_l) for x in (g2, v2, error)}
    (limit,) = solve((worst[v2] + L * eta**2 * c_u**2 / 2) / worst[v2] - kept, eta, check=False)[-1:]
    return Derivation(
        {kept: Rational(1, 2)},
        [
            Constant("error", worst[error], eta * c_u / 2, "the weight of |grad F - v|^2"),
            Constant("descent", -worst[g2], eta * c_l / 2, "the weight of |grad F|^2"),
            Constant("momentum", -kept * worst[v2], eta * c_l / 4, "the weight of |v|^2"),
            Constant("step limit", limit * L, c_l / (2 * c_u**2), "the bound on eta*L"),
        ],
    )


DESCENT = "F(x1) - F(x) <= eta*c_u/2*norm(g - v)^2 - eta*c_l/2*norm(g)^2"

CLAIM = Claim(
    "adam/lemma-3",
    source=f"{SOURCE}, Lemma 3",
    scalars=["L", "eta", "c_l", "c_u"],
    vectors=["x", "v"],
    functions={"F": ["smooth(L)"]},
    scalings={"s": ["between(c_l, c_u)"]},
    let={"g": "grad(F, x)", "x1": "x - eta*(s*v)"},
    assume=["L > 0", "0 < c_l <= c_u", "eta > 0", "eta*L <= c_l/(2*c_u^2)"],
    show=f"{DESCENT} - eta*c_l/4*norm(v)^2",
    derivation=derive,
    experiments=list(adam.lemma_3()),
)


def derive_sharp() -> Derivation:
    """With F = L*x^2/2 and s = c_u, the gap is a quadratic form in g and v. The limit is where it becomes singular."""
    z, c_l, c_u, g, v = symbols("z c_l c_u g v", positive=True)
    form = c_u / 2 * (g - v) ** 2 - c_l / 2 * g**2 - c_l / 4 * v**2 + c_u * g * v - z / 2 * (c_u * v) ** 2
    (limit,) = solve(hessian(form, (g, v)).det().factor() / (c_u - c_l), z, check=False)
    return Derivation({}, [Constant("step limit", limit, c_l / (2 * c_u**2), "the greatest eta*L")])


IMPROVED = CLAIM.replace(
    name="adam/lemma-3-improved",
    note="up to the sharp limit on the step",
    revises=CLAIM,
    assume=[*CLAIM.fields["assume"][:-1], "eta*L <= (2*c_u - c_l)/(2*c_u^2)"],
    setting={"c_l": "1/2", "eta": "max"},
    derivation=derive_sharp,
)

BY_DISTANCE = CLAIM.variant(
    "Lemma 3 in terms of the distance moved",
    assume=["L > 0", "0 < c_l <= c_u", "eta > 0"],
    show=f"{DESCENT} - (1/(2*eta*c_u) - L/2)*norm(x1 - x)^2",
)
