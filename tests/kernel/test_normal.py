"""A normal form has the value of its term."""

import random
from itertools import product

import pytest
from concrete import FREE, NUMERIC, Instance
from forging import a, n, read, u

from verify.kernel.algebra import tree
from verify.kernel.normal import Normal
from verify.language.errors import Rejected
from verify.language.tree import ONE, ZERO, Expr, at, bound, eq, name, substitute
from verify.search.vacuity import UNIT


def random_term(rng, depth, indices):
    def index():
        return rng.choice([*map(bound, indices * 2), name("k"), ZERO, ONE]) + rng.choice([-1, 0, 0, 1])

    def part(*more):
        return random_term(rng, depth - 1, [*indices, *more])

    if depth == 0:
        return rng.choice([a, u, index(), *(at(label, index()) for label in ("c", "s", "xi", "xi", "x"))])
    op = rng.choice(["add", "sub", "mul", "mul", "div", "dot", "max", "E", "E", "Sum", "Sum", "Product", "grad"])
    if op in ("Sum", "Product"):
        label = rng.choice(["t", "j", "#", "#0", "#1", "@"])
        return Expr(op, part(label), index(), index(), label=label)
    if op == "E":
        return Expr(op, part(), *[index()] * rng.randrange(2))
    return Expr(op, at("f", index()) if op == "grad" else part(), part())


def test_a_normal_form_has_the_value_of_its_term():
    rng, normal = random.Random(1), Normal(NUMERIC)
    for _ in range(250):
        e, instance = random_term(rng, rng.randint(2, 4), []), Instance(rng)
        assert instance.holds(eq(e, tree(normal(e))), 1e-7).all(), e


def keeps_its_value(normal, e, *nonzero):
    """On a few instances, at which the terms `nonzero` do not vanish."""
    rng = random.Random(0)
    instances = [Instance(rng) for _ in range(3)]
    instances = [i for i in instances if all(i.value(other, FREE).all() for other in nonzero)]
    return instances and all(i.holds(eq(e, tree(normal(e))), 1e-9).all() for i in instances)


NORMAL = Normal(NUMERIC)
SCALARS = list(map(read, ["0", "1", "2", "-1", "-1/2", "1/2", "4/9", "9/2", "a", "a + 1/2", "b - 1", "norm(-2*u)"]))


@pytest.mark.parametrize("op", ["sqrt", "log", "exp", "abs", "inv"])
def test_a_function_of_one_term_keeps_its_value(op):
    assert all(keeps_its_value(NORMAL, Expr(op, x)) for x in SCALARS)


@pytest.mark.parametrize("op", ["pow", "max", "min", "div"])
def test_a_function_of_two_terms_keeps_its_value(op):
    assert all(keeps_its_value(NORMAL, Expr(op, x, y)) for x, y in product(SCALARS, SCALARS[:9]))


@pytest.mark.parametrize(
    "text",
    [
        *["norm(-2*u)^4", "norm(u)^3", "norm(u)^(-2)", "norm(-3*s[0])", "norm(0*u)", "sqrt(a + 3)^2", "8^(2/3)"],
        *["1/(1/s[0])", "1/(s[0]*s[0]*b)", "Product(c[t] + 1, (t, 0, 2))"],
        *["E(Sum(s[t], (t, 0, 1))^2)", "E(Sum(s[t], (t, 0, 1))^3)", "E(Sum(s[t], (t, 0, 1))*Sum(s[t], (t, 1, 2)))"],
        *["E(Sum(xi[t], (t, 0, 2)), 1)", "E(Sum(s[2 - t], (t, 0, 2)), 1)"],
        *["E(E(s[2], 2)*s[1], 1)", "E(E(s[2], 1)*s[1])", "E(E(s[1], 2), 1)", "E(E(s[2], 1), 2)"],
        *["E(grad(f[1], xi[0]), 1)", "E(grad(f[1], xi[1]), 1)", "E(f[1](xi[1]))", "E(s[1]*f[1](u))"],
    ],
)
def test_a_delicate_term_keeps_its_value(text):
    assert keeps_its_value(NORMAL, read(text))


@pytest.mark.parametrize("label", ["#", "#0", "#1"])
@pytest.mark.parametrize(
    "text",
    [
        "Sum(s[t]*s[n], (t, 0, 1))",
        "Product(s[t] + s[n], (t, 0, 1))",
        "Sum(Sum(s[t + j]*s[n - j], (j, 0, 1)), (t, 0, 1))",
        "E(Sum(s[t], (t, 0, 1))*s[n])",
        "E(Sum(s[t + n], (t, 0, 1)))",
        "E(Sum(s[t], (t, 0, 2)), n)",
    ],
)
def test_a_new_index_captures_no_other(text, label):
    assert keeps_its_value(NORMAL, substitute(read(text), {n: bound(label)}))


def test_a_sample_at_a_point_of_its_own_time_is_not_its_mean():
    assert NORMAL(read("E(f[-1](xi[-2]), -1)")) == NORMAL(read("F(xi[-2])"))
    assert NORMAL(read("E(f[-1](xi[-1]))")) != NORMAL(read("E(F(xi[-1]))"))


@pytest.mark.parametrize("text", ["b/(a + 3)^2", "1/(1/(a + 3))", "1/(b/(a + 3) + 1)", "(a + 3)^(-1)"])
def test_a_term_keeps_its_value_where_a_factor_is_not_zero(text):
    assert keeps_its_value(NORMAL.knowing_nonzero(a + 3), read(text), a + 3)


@pytest.mark.parametrize(
    ("known", "cancels"),
    [("k*b", True), ("1/k", True), ("exp(k)", False), ("c[k]", False), ("k + b", False), ("b", False)],
)
def test_only_what_is_not_zero_is_cancelled(known, cancels):
    assert (NORMAL.knowing_nonzero(read(known))(read("k/k")).constant == 1) == cancels
    assert NORMAL(read("k/k")).constant is None


def test_what_differs_between_coordinates_varies():
    varying = [*map(read, ["s[0] + 1", "x[1]", "grad(F, 0)"]), Expr("call", name("h"), ZERO), UNIT, bound("→y")]
    assert all(map(NORMAL.statement.varies, varying))
    assert not any(
        NORMAL.statement.varies(read(text)) for text in ["a", "n", "F(u)", "f[0](u)", "norm(u)", "dot(u, v)"]
    )


def test_only_polynomials_in_integers_are_whole():
    normal = NORMAL.knowing_nonzero(name("k"))
    assert normal.is_whole(normal(read("k*n - 2")))
    others = [*map(read, ["a", "c[0]", "k/2", "1/k", "sqrt(k)", "E(s[0])"]), bound("→y")]
    assert not any(normal.is_whole(normal(e)) for e in others)


@pytest.mark.parametrize(
    "e",
    [
        *[name("nobody"), at("nobody", 0), name("c"), at("a", 0), Expr("at", ONE, ONE, label="c"), name("F")],
        *[at("c", a), Expr("E", a, a), Expr("Sum", a, ZERO, a, label="t")],
        *[Expr("call", a, u), Expr("grad", name("h"), u), Expr("inf", name("h")), Expr("inf", at("f", 0))],
        *[Expr("root", a, read(degree)) for degree in ("0", "1", "5/2", "b")],
    ],
    ids=repr,
)
def test_what_is_no_term_is_rejected(e):
    with pytest.raises(Rejected):
        NORMAL(e)


def test_a_mean_does_not_enter_a_sum_that_divides():
    positive = read("Sum(exp(s[t]), (t, 0, 1))")
    assert keeps_its_value(NORMAL.knowing_nonzero(positive), Expr("E", ONE / positive), positive)
