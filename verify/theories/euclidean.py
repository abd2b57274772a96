"""Vectors of R^d, for any d from 1 on."""

from .declarations import DIAGONAL, SCALAR, VECTOR, Law, Operation

ONE, TWO = "v: vector", "u, v: vector"

DECLARES = [
    Operation("diag", ONE, DIAGONAL),
    # The sum over coordinates.
    Operation("trace", "s: scaling", SCALAR, internal=True),
    Operation("dot", TWO, SCALAR, meaning="trace(diag(u)*diag(v))", latex=r"\left\langle #1, #2\right\rangle "),
    Operation("norm", ONE, SCALAR, meaning="sqrt(dot(v, v))", latex=r"\left\lVert #1\right\rVert "),
    Law("norm sign", ONE, show="norm(v) >= 0"),
    Law("norm", ONE, show="norm(v)*norm(v) == norm(v)^2"),  # the right side is read as dot(v, v)
    Law("zero vector", ONE, assume=("0 >= norm(v)^2",), show="v == 0"),
    Law("Cauchy-Schwarz", TWO, show="norm(u)*norm(v) >= dot(u, v)"),
    Law("Cauchy-Schwarz, squared", TWO, show="norm(u)^2*norm(v)^2 >= dot(u, v)^2"),
    Law("triangle inequality", TWO, show="norm(u) + norm(v) >= norm(u + v)"),
    Law("homogeneity", "a: scalar; v: vector", assume=("a >= 0",), show="norm(a*v) == a*norm(v)"),
    # The largest absolute entry.
    Operation("maxnorm", "s: scaling", SCALAR, spellings=("norm",), latex=r"\left\lVert #1\right\rVert _\infty "),
    Law("largest entry", "s: entries", show="maxnorm(s) >= abs(s)"),
    # A fixed vector of length 1.
    Operation("unit", "", VECTOR, internal=True),
    Law("unit", "", show="norm(unit())^2 == 1"),
]
