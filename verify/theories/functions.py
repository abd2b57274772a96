"""Differentiable functions on R^d: their gradients and infima, and the Polyak-Łojasiewicz inequality."""

from .declarations import SCALAR, VECTOR, Law, Limit, Operation, Property

DECLARES = [
    Operation("grad", "F: function; x: vector", VECTOR, latex=r"\nabla #1(#2)"),
    Operation("inf", "F: function", SCALAR, latex=r"#1^\star "),
    Law("infimum", "F: function; x: vector", show="F(x) >= inf(F)"),
    Property("pl", of=("functions", "samples"), over="mu: scalar", model={Limit.GROWTH: "mu"}, bounded_below=True),
    Law(
        "PL",
        "F: function; mu: scalar; x: vector",
        has=("pl(mu)",),
        show="norm(grad(F, x))^2 >= mu*2*(F(x) - inf(F))",
        source="the definition",
    ),
]
