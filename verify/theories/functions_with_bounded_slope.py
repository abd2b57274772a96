"""Functions that are G-Lipschitz."""

from .declarations import Law, Limit, Property

LIPSCHITZ = ("lipschitz(G)",)
AT_A_POINT = "F: function; G: scalar; x: vector"

DECLARES = [
    Property("lipschitz", ("functions", "samples"), "G: scalar", model={Limit.SLOPE: "G"}, inherited_by_mean=True),
    Law("sign of slope", "F: function; G: scalar", has=LIPSCHITZ, show="G >= 0", source="any two distinct points"),
    Law(
        "bounded gradient", AT_A_POINT, has=LIPSCHITZ, show="G^2 >= norm(grad(F, x))^2", source="the next law, squared"
    ),
    Law(
        "bounded gradient in norm",
        AT_A_POINT,
        has=LIPSCHITZ,
        show="G >= norm(grad(F, x))",
        source="the derivative along the gradient",
    ),
    Law(
        "Lipschitz values",
        "F: function; G: scalar; x, y: vector",
        has=LIPSCHITZ,
        show="G*norm(y - x) >= F(y) - F(x)",
        source="the definition",
    ),
]
