"""Rational functions, against fractions at a point."""

import operator
import random
from fractions import Fraction
from math import prod

import pytest
from forging import a, b, u

from verify.kernel.algebra import ATOMS, Frac, factors, monomial, total, tree
from verify.language.errors import Rejected
from verify.language.tree import name

POINT = {a: Fraction(101, 7), b: Fraction(-13, 103), u: Fraction(107, 11)}
OPERATIONS = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": operator.truediv}
A, B = Frac.atom(a), Frac.atom(b)


def value(p, point=POINT):
    def visit(e):
        if e.op in ("name", "num"):
            return point[e] if e in point else Fraction(e.label)
        return OPERATIONS.get(e.op, operator.pow)(*map(visit, e.args))

    return visit(tree(p))


def random_pair(rng, depth):
    """A rational function, and its value."""
    if depth == 0:
        x = rng.choice([a, a, b, u, Fraction(-2, 3), 1, 2])
        return (Frac.atom(x), POINT[x]) if x in POINT else (Frac.of(x), Fraction(x))
    (p, x), (q, y) = random_pair(rng, depth - 1), random_pair(rng, rng.randrange(depth))
    if x and rng.random() < 0.2:
        n = rng.randint(-2, 3)
        return p**n, x**n
    operation = rng.choice(list(OPERATIONS.values())[: 4 if y else 3])
    return operation(p, q), operation(x, y)


def random_pairs():
    rng = random.Random(0)
    return (random_pair(rng, 3) for _ in range(120))


def test_arithmetic_keeps_values():
    for p, x in random_pairs():
        assert (value(p), value(-p), bool(p)) == (x, -x, bool(x))
        assert p.constant in (None, x)


def test_factors_multiply_back():
    for p, x in random_pairs():
        content, parts = factors(p)
        assert content * prod(value(part) ** n for part, n in parts) == x


def test_substitution_is_evaluation_elsewhere():
    for p, _ in random_pairs():
        assert value(p.substitute(a, B * B + 5)) == value(p, POINT | {a: POINT[b] ** 2 + 5})


def test_functions_are_equal_only_if_both_parts_are():
    assert (A * A - B * B) / (A * 2 + B * 2) == (A - B) / 2
    assert A / (B + 1) != A / (B + 2)
    assert A / (B + 1) != B / (B + 1)
    assert (A / (B + 1)).denominator == B + 1
    assert (A / B + 1).denominator == B


def test_a_split_leaves_no_chosen_atom_in_a_coefficient():
    p = (A * A * B + A + 3) / (B + 1)
    parts = p.split(lambda atom: atom is a)
    assert total(monomial(m) * c for m, c in parts.items()) == p
    assert all(c.atoms == [b] for c in parts.values())
    with pytest.raises(Rejected):
        p.split(lambda atom: atom is b)


@pytest.mark.parametrize(
    "compute",
    [lambda: A / 0, lambda: Frac.of(0) / 0, lambda: (Frac.of(1) / (A - B)).substitute(a, B), lambda: A**10_001],
)
def test_division_by_zero_and_huge_powers_are_rejected(compute):
    with pytest.raises(Rejected):
        compute()


def test_two_atoms_with_one_digest_are_rejected():
    twin = name("twin")
    ATOMS[twin.key] = a
    with pytest.raises(Rejected):
        Frac.atom(twin)
    del ATOMS[twin.key]
