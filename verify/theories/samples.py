"""Random functions and random diagonal matrices.

`mean(F)` says that, given the past, both f(x) and grad(f, x) have the expectations F(x) and grad(F, x).
The normal form applies that; see `kernel/normal.py`.
"""

from .declarations import Law, Limit, Property

SAMPLES = ("samples",)
BETWEEN = "s: scaling; lo, hi: scalar"

DECLARES = [
    Property("mean", SAMPLES, "F: function", model={Limit.MEAN: "F"}),
    Property("iid", SAMPLES, "", model={Limit.ONE_LAW: "0"}),
    Property("variance", SAMPLES, "sigma: scalar", model={Limit.SPREAD: "sigma"}),
    Law(
        "variance",
        "f, F: function; sigma: scalar; x: vector",
        has=("mean(F)", "variance(sigma)"),
        show="sigma^2 >= E(norm(grad(f, x) - grad(F, x))^2)",
        source="the definition",
    ),
    Property("between", ("scalings",), "lo, hi: scalar", model={Limit.LEAST_ENTRY: "lo", Limit.GREATEST_ENTRY: "hi"}),
    Law("above", BETWEEN, has=("between(lo, hi)",), show="s >= lo", source="the definition"),
    Law("below", BETWEEN, has=("between(lo, hi)",), show="hi >= s", source="the definition"),
]
