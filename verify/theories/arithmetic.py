"""Arithmetic, roots and maxima. Each works on a scalar, or on every entry of a scaling."""

from .declarations import ENTRIES, Law, Operation

ONE, TWO = "a: entries", "a, b: entries"

DECLARES = [
    # These are written with signs.
    Operation("add", TWO, ENTRIES, internal=True),
    Operation("sub", TWO, ENTRIES, internal=True),
    Operation("neg", ONE, ENTRIES, internal=True),
    Operation("mul", TWO, ENTRIES, internal=True),
    Operation("div", TWO, ENTRIES, defined=("b*b > 0",), internal=True),
    # 1/a, and 0 where a is 0.
    Operation("inv", ONE, ENTRIES, meaning="1/a", internal=True),
    Law("reciprocal", ONE, assume=("a*a > 0",), show="a*inv(a) == 1"),
    # The n-th root, and 0 where a is negative.
    Operation("root", "a: entries; n: count", ENTRIES, meaning="a^(1/n)", internal=True),
    Operation("sqrt", ONE, ENTRIES, meaning="root(a, 2)", defined=("a >= 0",), latex=r"\sqrt{#1}"),
    Law("root sign", "a: entries; n: count", show="root(a, n) >= 0"),
    Law("root", "a: entries; n: count", assume=("a >= 0",), show="root(a, n)^n == a"),
    # The factor 1 keeps the power of a norm from being read as an inner product.
    Law("taking roots", "a, b: entries; n: count", assume=("a >= 0", "(a*1)^n >= (b*1)^n"), show="a >= b"),
    Law("taking roots strictly", "a, b: entries; n: count", assume=("a >= 0", "(a*1)^n > (b*1)^n"), show="a > b"),
    Operation("max", TWO, ENTRIES, repeats=True),
    Operation("min", TWO, ENTRIES, meaning="-max(-a, -b)", repeats=True),
    Operation("abs", ONE, ENTRIES, meaning="max(a, -a)", latex=r"\left\lvert #1\right\rvert "),
    Law("maximum bound", TWO, show="max(a, b) >= a"),
    Law("maximum", TWO, assume=("a >= b",), show="max(a, b) == a"),
    Law("maximum is attained", TWO, show="(max(a, b) - a)*(max(a, b) - b) == 0"),
    # The matrix with rows (p, r) and (r, q) is semidefinite exactly when p, q and p*q - r^2 are not negative.
    Law(
        "semidefinite form",
        "p, q, r, a, b: entries",
        assume=("p >= 0", "q >= 0", "p*q >= r*r"),
        show="p*a*a - 2*r*a*b + q*b*b >= 0",
    ),
    Law(
        "determinant",
        "p, q, r: entries",
        assume=("p >= 0", "q >= 0", "p + q >= 2*r", "p + q >= -2*r", "(p + q)*(p*q - r*r) >= 0"),
        show="p*q >= r*r",
        source="divide by p + q; if that is 0, so are p, q and r",
    ),
]
