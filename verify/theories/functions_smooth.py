"""Functions whose gradient is L-Lipschitz."""

from .declarations import Law, Limit, Property

AT_TWO_POINTS = "F: function; L: scalar; x, y: vector"
SMOOTH = ("smooth(L)",)

DECLARES = [
    Property(
        "smooth",
        of=("functions", "samples"),
        over="L: scalar",
        model={Limit.STRETCH: "L"},
        implies=("strongly_convex(-L)",),
        inherited_by_mean=True,
    ),
    Law("sign of smoothness", "F: function; L: scalar", has=SMOOTH, show="L >= 0", source="any two distinct points"),
    Law(
        "Lipschitz gradient",
        AT_TWO_POINTS,
        has=SMOOTH,
        show="L^2*norm(y - x)^2 >= norm(grad(F, y) - grad(F, x))^2",
        source="the definition, squared",
    ),
    Law(
        "Lipschitz gradient in norm",
        AT_TWO_POINTS,
        has=SMOOTH,
        show="L*norm(y - x) >= norm(grad(F, y) - grad(F, x))",
        source="the definition",
    ),
    Law(
        "smoothness",
        AT_TWO_POINTS,
        has=SMOOTH,
        show="L/2*norm(y - x)^2 >= F(y) - F(x) - dot(grad(F, x), y - x)",
        source="integrate the gradient from x to y",
    ),
]
