"""Sums and products over the whole numbers from m to n."""

from .declarations import Law

RANGE = "a: sequence; m, n: whole number"
SHIFTED = "a: sequence; m, n, k: whole number"

DECLARES = [
    Law("empty sum", RANGE, assume=("m > n",), show="Sum(a[t], (t, m, n)) == 0"),
    Law("last term", RANGE, assume=("n >= m",), show="Sum(a[t], (t, m, n)) == Sum(a[t], (t, m, n - 1)) + a[n]"),
    Law("shifted sum", SHIFTED, show="Sum(a[t], (t, m, n)) == Sum(a[t + k], (t, m - k, n - k))"),
    Law("telescoping", RANGE, assume=("n + 1 >= m",), show="Sum(a[t + 1] - a[t], (t, m, n)) == a[n + 1] - a[m]"),
    Law("empty product", RANGE, assume=("m > n",), show="Product(a[t], (t, m, n)) == 1"),
    Law("last factor", RANGE, assume=("n >= m",), show="Product(a[t], (t, m, n)) == Product(a[t], (t, m, n - 1))*a[n]"),
    Law("shifted product", SHIFTED, show="Product(a[t], (t, m, n)) == Product(a[t + k], (t, m - k, n - k))"),
]
