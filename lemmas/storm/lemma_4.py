"""Lemma 4: a sum of ratios to partial sums is at most a logarithm."""

from sympy import limit, log, symbols

from verify import Claim, Constant, Derivation

from ..experiments import storm
from .setting import SUPPLEMENT


def derive() -> Derivation:
    """The log rises by at least its slope at a point `along` the step. It is a bound only at the far end."""
    along, before, a, x = symbols("along before a x", positive=True)
    rise = a * log(x).diff(x).subs(x, before + along * a)
    sharpest = limit(a / (before + a) / (log(before + a) - log(before)), a, 0)
    return Derivation(
        {along: 1},
        [
            Constant("factor", a / (before + a) / rise, 1, "a term of the sum, over the rise of the tangent to log"),
            Constant("least factor", sharpest, 1, "the same over the true rise, as the terms get small"),
        ],
    )


CLAIM = Claim(
    "storm/lemma-4",
    source=f"{SUPPLEMENT}, Lemma 4",
    note="the sum on the right runs to T",
    scalars=["a0", "a[t]"],
    integers=["T"],
    assume=["a0 > 0", "T >= 1", "ForAll(a[t] >= 0, (t, 1, T))"],
    show="Sum(a[t]/(a0 + Sum(a[i], (i, 1, t))), (t, 1, T)) <= log(1 + Sum(a[i], (i, 1, T))/a0)",
    derivation=derive,
    experiments=list(storm.lemma_4()),
)
