"""Logarithms, exponentials and powers. Where the language leaves one undefined, proofs take it to be 0."""

from .declarations import ENTRIES, Law, Operation

ONE, TWO = "a: entries", "a, b: entries"

DECLARES = [
    Operation("log", ONE, ENTRIES, defined=("a > 0",), spellings=("log", "ln"), slope="1/a"),
    Law("concavity of log", TWO, assume=("a > 0", "b > 0"), show="a/b - 1 >= log(a) - log(b)"),
    Law("log of a product", TWO, assume=("a > 0", "b > 0"), show="log(a*b) == log(a) + log(b)"),
    # Taylor's remainder after an odd degree has one sign, for log as for exp.
    Law("cubic above log", ONE, assume=("a > 0",), show="(a - 1) - (a - 1)^2/2 + (a - 1)^3/3 >= log(a)"),
    Law(
        "quintic above log",
        ONE,
        assume=("a > 0",),
        show="(a - 1) - (a - 1)^2/2 + (a - 1)^3/3 - (a - 1)^4/4 + (a - 1)^5/5 >= log(a)",
    ),
    Operation("exp", ONE, ENTRIES, slope="exp(a)"),
    Law("exp sign", ONE, show="exp(a) > 0"),
    Law("exp of a sum", TWO, show="exp(a + b) == exp(a)*exp(b)"),
    Law("log of exp", ONE, show="log(exp(a)) == a"),
    Law("exp of log", ONE, assume=("a > 0",), show="exp(log(a)) == a"),
    Law("tangent below exp", ONE, show="exp(a) >= 1 + a"),
    Law("cubic below exp", ONE, show="exp(a) >= 1 + a + a^2/2 + a^3/6"),
    Law("quintic below exp", ONE, show="exp(a) >= 1 + a + a^2/2 + a^3/6 + a^4/24 + a^5/120"),
    # Where a power is defined depends on the sort of its exponent: see kernel/definedness.py.
    Operation("pow", "q: entries; a: scalar", ENTRIES, internal=True),
    Law("power sign", "q: entries; a: scalar", assume=("q >= 0",), show="q^a >= 0"),
    Law("power as exp", "q: entries; a: scalar", assume=("q > 0",), show="q^a == exp(a*log(q))"),
    Law("strict order of powers", "p, q: entries; a: scalar", assume=("p >= 0", "q > p", "a > 0"), show="q^a > p^a"),
    Law("log of a power", "q: entries; a: scalar", assume=("q > 0",), show="log(q^a) == a*log(q)"),
    Law("power of zero", "q: entries; a: scalar", assume=("0 >= q*q", "a > 0"), show="q^a == 0"),
    Law("power below exp", "q: entries; a: scalar", assume=("q >= 0", "a >= 0"), show="exp(a*(q - 1)) >= q^a"),
    Law("order of powers", "p, q: entries; a: scalar", assume=("p >= 0", "q >= p", "a >= 0"), show="q^a >= p^a"),
    Law(
        "power of a sum", "q: entries; a, b: scalar", assume=("a >= 0", "b >= 0", "q >= 0"), show="q^(a + b) == q^a*q^b"
    ),
    Law("power of a sum, positive base", "q: entries; a, b: scalar", assume=("q > 0",), show="q^(a + b) == q^a*q^b"),
    Law(
        "power of a sum, whole exponents",
        "q: entries; m, n: whole number",
        assume=("m >= 0", "n >= 0"),
        show="q^(m + n) == q^m*q^n",
    ),
    Law("power of a product", "p, q: entries; a: scalar", assume=("p >= 0", "q >= 0"), show="(p*q)^a == p^a*q^a"),
    Law("power of a product, whole exponent", "p, q: entries; n: whole number", show="(p*q)^n == p^n*q^n"),
]
