"""What the kernel takes on trust holds on concrete instances."""

import operator
import random
import re
from functools import reduce
from inspect import getsource
from itertools import product

import numpy as np
import pytest
from concrete import DEVIATIONS, NUMERIC, SHAPE, Instance
from forging import read, stated

from verify.kernel.normal import Normal
from verify.language.errors import Rejected
from verify.language.tree import Expr, at, name, term
from verify.search.vacuity import UNIT


def pool(*texts):
    return [read(text) for text in texts]


ANY = pool("a", "b", "c[0]", "k", "T", "s[0]", "diag(u)", "norm(u)", "diag(xi[1])", 0, 1, -1, 2, "1/2", "-3/2")
VECTORS = [*pool("u", "v", "0", "xi[0]", "x[2]", "s[1]*v", "-2*u", "a"), UNIT]
DEGREES, ORDERS = pool(2, 3, 4), pool(0, 1, 2, 3)
NUMBERS = pool(2, "sqrt(2)", "log(3/7)", "exp(-2)", "2^(1/3) - 3^(-1/2)", "(-2)^3/7", "min(1/3, abs(log(1/2)))")
SUMS = pool(
    "Sum(c[t]*t, (t, k, T))",
    "Sum(Sum(c[t - j]*s[j], (j, 0, t)), (t, k, T))",
    "Sum(c[n], (n, 1, T))",
    "Sum(a, (t, 1, T))",
)
RANGES = SUMS + pool("Product(c[t] + t, (t, k, T))")
POINTS = pool("u", "v", "40*u", "u/8", "x[1]", "x[2]", "v/8", "0", "-9*v")
EDGES = pool(-2, "-1/2", 0, "1/2", 2)
NORMAL = Normal(NUMERIC)
TERMS = {
    "above": [pool("s[0]", "s[k]"), pool(0)],
    "below": [pool("s[0]", "s[k]"), pool(0)],
    "start": [pool("x[0]", "x[1]")],
    "recursion": [pool("x[k]", "x[0]", "x[2]")],
    "empty range": [RANGES],
    "last term": [RANGES],
    "shift": [RANGES, pool(1, -2, "k", "n")],
    "telescoping": [RANGES],
    "unit": [],
    **dict.fromkeys(["lower enclosure", "upper enclosure"], (NUMBERS,)),
    **dict.fromkeys(["root sign", "root"], (ANY, DEGREES)),
    **dict.fromkeys(["taking roots", "taking roots strictly"], (ANY, ANY, ORDERS)),
    **dict.fromkeys(["norm sign", "norm", "zero vector", "largest entry"], (VECTORS,)),
    **dict.fromkeys(["Cauchy-Schwarz", "triangle inequality"], (VECTORS, VECTORS)),
    "homogeneity": [ANY, VECTORS],
    **dict.fromkeys(["series of log", "series of exp"], (ANY, ORDERS)),
    **dict.fromkeys(["reciprocal", "log of exp", "exp of log", "exp sign"], (ANY,)),
    **dict.fromkeys(["maximum bound", "maximum", "concavity of log", "log of a product"], (ANY, ANY)),
    **dict.fromkeys(["exp of a sum", "power sign", "power as exp", "power below exp"], (ANY, ANY)),
    **dict.fromkeys(["order of powers", "power of a product"], (ANY, ANY, ANY)),
    **dict.fromkeys(["power of a sum", "power of a sum, positive base"], (ANY, ANY, ANY)),
}


def applies(label, terms, instance):
    """Whether the premises hold anywhere. Wherever they do, the conclusion must."""
    try:
        premises, conclusion = axiom(NORMAL, label, terms)
    except Rejected:
        return False
    where = reduce(operator.and_, map(instance.holds, premises), np.full(SHAPE, True))
    assert instance.holds(conclusion, 1e-11)[where].all(), (terms, instance.chosen)
    return where.any()


@pytest.mark.parametrize("label", TERMS)
def test_an_axiom_holds_on_random_instances(label):
    rng = random.Random(label)
    assert sum(applies(label, tuple(map(rng.choice, TERMS[label])), Instance(rng)) for _ in range(50)) >= 3


@pytest.mark.parametrize("label", [label for label, pools in TERMS.items() if pools and pools[0] is ANY])
def test_an_axiom_holds_at_the_edges_of_its_premises(label):
    grid = product(*(EDGES if terms is ANY else terms for terms in TERMS[label]))
    assert sum(applies(label, terms, Instance(random.Random(0))) for terms in grid)


@pytest.mark.parametrize("f", [*map(name, "QWHVABZgh"), *(at(label, 1) for label in DEVIATIONS)], ids=lambda f: f.label)
def test_a_property_holds_at_random_points(f):
    rng, met = random.Random(0), 0
    for x, y in zip(POINTS, POINTS[1:] + POINTS[:1], strict=True):
        for i, _ in enumerate(axioms.properties(NORMAL, f, x, y)):
            met += applies("property", (f, x, y, term(i)), Instance(rng))
    assert met


@pytest.mark.parametrize(
    ("properties", "f", "x", "absent"),
    [
        (["pl(1)"], name("F"), "u", "PL"),
        (["lipschitz(1)"], at("f", 0), "u", "Lipschitz"),
        (["variance(1)"], at("f", -1), "xi[-1]", "variance"),
    ],
)
def test_a_property_says_no_more_than_it_should(properties, f, x, absent):
    normal = Normal(stated("inf(F) == 0", samples={"f[t]": ["mean(F)", *properties]}))
    assert absent not in dict(axioms.properties(normal, f, read(x), read(x)))


def test_a_recursion_has_its_starts_and_then_its_rule():
    normal = Normal(stated("a == a", let={"y[1]": "a", "y[2]": "b", "y[t+1]": "y[t] + 1"}))
    assert [axiom(normal, "start", (at("y", i),))[1].args[1] for i in (1, 2)] == pool("a", "b")
    assert axiom(normal, "recursion", (at("y", name("k")),))[0] == pool("k > 2")
    for index in (0, 3):
        with pytest.raises(Rejected):
            axiom(normal, "start", (at("y", index),))


def test_every_axiom_is_checked():
    patterns = re.findall(r'^ +case \(?("[^:]*):', getsource(axioms), re.MULTILINE)
    written = {label for pattern in patterns for label in re.findall(r'"([^"]+)"', pattern.partition(" if ")[0])}
    assert written
    assert written <= {*TERMS, "property"}


def test_a_shift_is_not_captured_by_the_index_of_its_sum():
    assert applies("shift", tuple(pool("Sum(n*n, (n, 0, 1))", "n")), Instance(random.Random(0)))


@pytest.mark.parametrize(
    ("label", "e"),
    [("empty range", read("max(a, 1, 0)")), *(("start", Expr(op, term(0), label="x")) for op in ("abs", "neg"))],
)
def test_an_axiom_is_not_for_a_term_that_only_looks_right(label, e):
    with pytest.raises(Rejected):
        axiom(NORMAL, label, (e,))
