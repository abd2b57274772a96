"""Maps from R^d to R^d. Each law is the definition of its property, or follows from it at once."""

from .declarations import Law, Limit, Property

MAPS = ("maps",)

DECLARES = [
    Property("lipschitz", MAPS, "L: scalar", model={Limit.STRETCH: "L"}, as_gradient="smooth"),
    Law("sign of stretch", "h: map; L: scalar", has=("lipschitz(L)",), show="L >= 0"),
    Law(
        "Lipschitz",
        "h: map; L: scalar; x, y: vector",
        has=("lipschitz(L)",),
        show="L^2*norm(y - x)^2 >= norm(h(y) - h(x))^2",
    ),
    Law(
        "Lipschitz in norm",
        "h: map; L: scalar; x, y: vector",
        has=("lipschitz(L)",),
        show="L*norm(y - x) >= norm(h(y) - h(x))",
    ),
    Property(
        "monotone", MAPS, "", model={Limit.CURVATURE: "0"}, implies=("strongly_monotone(0)",), as_gradient="convex"
    ),
    Property("strongly_monotone", MAPS, "mu: scalar", model={Limit.CURVATURE: "mu"}, as_gradient="strongly_convex"),
    Law(
        "monotonicity",
        "h: map; mu: scalar; x, y: vector",
        has=("strongly_monotone(mu)",),
        show="dot(h(y) - h(x), y - x) >= mu*norm(y - x)^2",
    ),
    Property("cocoercive", MAPS, "beta: scalar", model={Limit.FIRMNESS: "beta"}),
    Law(
        "cocoercivity",
        "h: map; beta: scalar; x, y: vector",
        has=("cocoercive(beta)",),
        show="dot(h(y) - h(x), y - x) >= beta*norm(h(y) - h(x))^2",
    ),
]
