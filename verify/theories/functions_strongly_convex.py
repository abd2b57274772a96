"""Functions F for which F - mu/2*norm(x)^2 is convex. The number mu may have any sign."""

from .declarations import Law, Limit, Property

KINDS = ("functions", "samples")

DECLARES = [
    Property(
        "convex", KINDS, "", model={Limit.CURVATURE: "0"}, implies=("strongly_convex(0)",), inherited_by_mean=True
    ),
    Property("strongly_convex", KINDS, "mu: scalar", model={Limit.CURVATURE: "mu"}, inherited_by_mean=True),
    Law(
        "curvature",
        "F: function; mu: scalar; x, y: vector",
        has=("strongly_convex(mu)",),
        show="F(y) - F(x) - dot(grad(F, x), y - x) >= mu/2*norm(y - x)^2",
        source="a convex function lies above its tangents",
    ),
    Law(
        "order of curvatures",
        "F: function; mu, L: scalar",
        has=("strongly_convex(mu)", "smooth(L)"),
        show="L >= mu",
        source="the laws of curvature and smoothness at two distinct points",
    ),
    Law(
        "interpolation",
        "F: function; mu, L: scalar; x, y: vector",
        has=("strongly_convex(mu)", "smooth(L)"),
        show="(L - mu)*(F(y) - F(x) - dot(grad(F, x), y - x) - mu/2*norm(y - x)^2)"
        " >= norm(grad(F, y) - grad(F, x) - mu*(y - x))^2/2",
        source="Taylor, Hendrickx and Glineur (2017): F - mu/2*norm(x)^2 is convex and (L - mu)-smooth",
        strong=True,
    ),
]
