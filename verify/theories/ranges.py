"""Sums and products over the whole numbers from m to n."""

from .declarations import Law

RANGE = "a: sequence; m, n: whole number"
SHIFTED = "a: sequence; m, n, k: whole number"

DECLARES = [
    Law("empty sum", RANGE, assume=("m > n",), show="Sum(a[t], (t, m, n)) == 0"),
    Law("last term", RANGE, assume=("n >= m",), show="Sum(a[t], (t, m, n)) == Sum(a[t], (t, m, n - 1)) + a[n]"),
    Law("shifted sum", SHIFTED, show="Sum(a[t], (t, m, n)) == Sum(a[t + k], (t, m - k, n - k))"),
    Law("telescoping", RANGE, assume=("n + 1 >= m",), show="Sum(a[t + 1] - a[t], (t, m, n)) == a[n + 1] - a[m]"),
    Law(
        "split sum",
        SHIFTED,
        assume=("k + 1 >= m", "n >= k"),
        show="Sum(a[t], (t, m, n)) == Sum(a[t], (t, m, k)) + Sum(a[t], (t, k + 1, n))",
    ),
    Law("reversed sum", SHIFTED, show="Sum(a[t], (t, m, n)) == Sum(a[k - t], (t, k - n, k - m))"),
    Law(
        "swapped sums",
        "a: table; m, n, p, q: whole number",
        show="Sum(Sum(a[i, j], (j, p, q)), (i, m, n)) == Sum(Sum(a[i, j], (i, m, n)), (j, p, q))",
    ),
    Law(
        "swapped triangle",
        "a: table; m, n, p, k: whole number",
        assume=("p - k >= m",),
        show="Sum(Sum(a[i, j], (j, p, i + k)), (i, m, n)) == Sum(Sum(a[i, j], (i, j - k, n)), (j, p, n + k))",
        source="both run over the pairs with p <= j <= i + k and i <= n, for which i >= m follows",
    ),
    Law(
        "sum of inner products",
        "a: sequence; m, n: whole number; s: entries",
        show="Sum(trace(a[t]*s), (t, m, n)) == trace(Sum(a[t], (t, m, n))*s)",
    ),
    Law("empty product", RANGE, assume=("m > n",), show="Product(a[t], (t, m, n)) == 1"),
    Law("last factor", RANGE, assume=("n >= m",), show="Product(a[t], (t, m, n)) == Product(a[t], (t, m, n - 1))*a[n]"),
    Law("shifted product", SHIFTED, show="Product(a[t], (t, m, n)) == Product(a[t + k], (t, m - k, n - k))"),
]
