"""Where its conditions hold, a derivative is the limit of difference quotients."""

import random

import numpy as np
import pytest
from concrete import NUMERIC, Instance
from forging import read

from verify.kernel.calculus import Derivative
from verify.kernel.normal import Normal
from verify.language.errors import Rejected
from verify.language.tree import Expr, bound, substitute, term

X = bound("·x")
STEP = term("1/10000000")
LEAVES = [X, X, X, X, *map(read, ["a", "k", "diag(u)", 0, 2, -1, "1/2", "-3/2"])]


def curve(rng, depth):
    if not depth:
        return rng.choice(LEAVES)
    op = rng.choice(["add", "sub", "mul", "div", "pow", "pow", "neg", "inv", "sqrt", "log", "exp", "root"])
    if op == "root":
        return Expr(op, curve(rng, depth - 1), term(3))
    count = 2 if op in ("add", "sub", "mul", "div", "pow") else 1
    return Expr(op, *(curve(rng, rng.randrange(depth)) for _ in range(count)))


def test_a_derivative_agrees_with_difference_quotients():
    rng, compared = random.Random(0), 0
    for _ in range(1000):
        f, instance, derivative = curve(rng, 3), Instance(rng), Derivative(Normal(NUMERIC), X)
        slope, x = derivative.of(f), term(rng.choice(["-3/2", "-1", "0", "1/2", "1", "2"]))
        with np.errstate(all="ignore"):
            exact, left, right = (
                instance.value(substitute(e, {X: place}), {}) for e, place in ((slope, x), (f, x - STEP), (f, x + STEP))
            )
            where = abs(left) < 1e3
            for condition in (*derivative.continuous, *derivative.smooth):
                where &= instance.holds(substitute(condition, {X: x}))
            assert np.allclose(((right - left) / 2e-7)[where], exact[where], rtol=1e-4, atol=1e-4), (f, x)
        compared += exact[where].any()
    assert compared > 200


@pytest.mark.parametrize("op", ["abs", "diag", "norm", "maxnorm", "trace", "E"])
def test_an_operation_without_a_rule_is_refused_only_where_it_reads_the_variable(op):
    Derivative(Normal(NUMERIC), X).of(X * Expr(op, read("u")))
    with pytest.raises(Rejected):
        Derivative(Normal(NUMERIC), X).of(Expr(op, X * read("u")))
