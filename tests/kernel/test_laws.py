"""What the kernel takes on trust holds on concrete instances."""

import operator
import random
from dataclasses import replace
from functools import reduce
from itertools import product

import numpy as np
import pytest
from concrete import DEVIATIONS, NUMERIC, SHAPE, Instance
from forging import read, stated

from verify.kernel.context import Context
from verify.kernel.laws import free_indices, law_instance
from verify.kernel.normal import Normal
from verify.kernel.rules import defining_equation
from verify.language.errors import Rejected
from verify.language.schemas import schema
from verify.language.tree import INDEX, INDICES, Expr, at, bound, name, substitute, term
from verify.theories import LAWS


def pool(*texts):
    return [read(text) for text in texts]


def sequences(*texts):
    return [substitute(read(text), {bound("n"): INDEX, name("k"): INDICES[1]}) for text in texts]


ANY = pool("a", "b", "c[0]", "k", "T", "s[0]", "diag(u)", "norm(u)", "diag(xi[1])", 0, 1, -1, 2, "1/2", "-3/2")
EDGES = pool(-2, "-1/2", 0, "1/2", 2)
POINTS = pool("u", "v", "40*u", "u/8", "x[1]", "x[2]", "v/8", "0", "-9*v")
TERMS = {  # some have the wrong sort, and must then be refused
    "entries": ANY,
    "scalar": ANY,
    "scaling": ANY,
    "whole number": pool("k", "T", "n", 0, 1, 2, -1, "1/2"),
    "count": pool(0, 1, 2, 3, 4),
    "vector": [*pool("u", "v", "0", "xi[0]", "x[2]", "s[1]*v", "-2*u", "a"), Expr("unit")],
    "sequence": [*sequences("c[n]*n", "Sum(c[n - j]*s[j], (j, 0, n))", "a", "c[n] + n"), *pool("c[n]")],
    "table": sequences("c[n - k]*n", "c[n]*c[2*k]", "s[0]*k", "Sum(c[j + k], (j, 0, n))", "1"),
}
SUBJECTS = [*map(name, "QWHVABZgh"), *(at(label, 1) for label in (*DEVIATIONS, "s"))]
NORMAL = Normal(NUMERIC)
OF_NAMES = [title for title, law in LAWS.items() if law.has or "function" in law.over]
OF_TERMS = [title for title in LAWS if title not in OF_NAMES]


def applies(title, terms, instance):
    """Whether the premises hold anywhere. Wherever they do, the conclusion must."""
    try:
        premises, conclusion = law_instance(NORMAL, title, terms)
        NORMAL(conclusion.args[0] - conclusion.args[1])
    except Rejected:
        return False
    where = reduce(operator.and_, map(instance.holds, premises), np.full(SHAPE, True))
    assert instance.holds(conclusion, 1e-11)[where].all(), (terms, instance.chosen)
    return where.any()


@pytest.mark.parametrize("title", OF_TERMS)
def test_a_law_holds_on_random_instances(title):
    rng, pools = random.Random(title), [TERMS[sort] for sort in schema(title).variables.values()]
    assert sum(applies(title, tuple(map(rng.choice, pools)), Instance(rng)) for _ in range(80)) >= 3


@pytest.mark.parametrize("title", [title for title in OF_TERMS if "entries" in LAWS[title].over])
def test_a_law_holds_at_the_edges_of_its_premises(title):
    pools = [TERMS[sort] for sort in schema(title).variables.values()]
    grid = product(*(EDGES if terms is ANY else terms for terms in pools))
    assert sum(applies(title, terms, Instance(random.Random(0))) for terms in grid)


@pytest.mark.parametrize("title", [title for title in OF_TERMS if "whole number" in LAWS[title].over])
def test_a_law_holds_on_empty_and_short_ranges(title):
    sorts = schema(title).variables.values()
    grid = product(*(pool(-1, 0, 2) if sort == "whole number" else TERMS[sort][:1] for sort in sorts))
    assert sum(applies(title, terms, Instance(random.Random(1))) for terms in grid)


@pytest.mark.parametrize("title", OF_NAMES)
def test_a_law_of_a_property_holds_of_each_name_that_has_it(title):
    rng, met = random.Random(0), 0
    sorts = list(schema(title).variables.values())[1:]
    for subject in SUBJECTS:
        arguments = list(dict.fromkeys(arg for prop in NUMERIC.has(subject) for arg in prop.args))
        for constants in product(arguments, repeat=len(sorts) - sorts.count("vector")):
            for points in zip(POINTS, POINTS[1:] + POINTS[:1], strict=True):
                met += applies(title, (subject, *constants, *points[: sorts.count("vector")]), Instance(rng))
    assert met


def test_a_false_law_is_caught(monkeypatch):
    from verify.theories.declarations import Law

    monkeypatch.setitem(LAWS, "wish", Law("wish", "a, b: entries", show="max(a, b) >= a + b"))
    with pytest.raises(AssertionError):
        test_a_law_holds_on_random_instances("wish")


@pytest.mark.parametrize("title", ["split sum", "swapped triangle"])
def test_a_law_of_ranges_is_caught_without_any_one_premise(monkeypatch, title):
    law = LAWS[title]
    for premise in law.assume:
        weaker = replace(law, assume=tuple(other for other in law.assume if other != premise))
        monkeypatch.setitem(LAWS, f"{title} without {premise}", weaker)
        with pytest.raises(AssertionError):
            test_a_law_holds_on_empty_and_short_ranges(f"{title} without {premise}")


def test_only_a_table_binds_a_second_index():
    ends = pool(0, 1, 0, 1)
    assert not free_indices("swapped sums", (INDEX * INDICES[1], *ends))
    assert free_indices("swapped sums", (INDEX, INDICES[1], *ends[1:]))
    assert free_indices("reversed sum", (INDICES[1], *ends[1:]))


def test_the_indices_of_swapped_sums_capture_nothing():
    i, j = bound("i"), bound("j")
    _, conclusion = law_instance(NORMAL, "swapped sums", (INDEX * INDICES[1], j, j, i, i))
    assert conclusion.args[0].free == conclusion.args[1].free == {"i", "j"}


@pytest.mark.parametrize(
    ("properties", "title", "terms"),
    [
        (["pl(1)"], "PL", [name("F"), 1, "u"]),
        (["lipschitz(1)"], "Lipschitz gradient", [at("f", 0), 1, "u", "v"]),
        (["variance(1)"], "variance", [at("f", -1), name("F"), 1, "xi[-1]"]),
        (["smooth(c[t])"], "smoothness", [at("f", 1), "c[0]", "u", "v"]),
        (["smooth(c[t])"], "smoothness", [name("F"), at("c", bound("t")), "u", "v"]),
    ],
)
def test_a_property_says_no_more_than_it_should(properties, title, terms):
    normal = Normal(stated("inf(F) == 0", samples={"f[t]": ["mean(F)", *properties]}))
    with pytest.raises(Rejected):
        law_instance(normal, title, tuple(map(read, terms)))


def test_a_recursion_has_its_starts_and_then_its_rule():
    context = Context.of(stated("a == a", let={"y[1]": "a", "y[2]": "b", "y[t+1]": "y[t] + 1"}), {})
    assert [defining_equation(context, at("y", i))[1].args[1] for i in (1, 2)] == pool("a", "b")
    assert defining_equation(context, at("y", name("k")))[0] == tuple(pool("k > 2"))
    assert defining_equation(context, at("y", 0))[0] == tuple(pool("0 > 2"))
    with pytest.raises(Rejected):
        defining_equation(context, Expr("abs", term(0), label="y"))


def test_a_shift_is_not_captured_by_the_index_of_its_sum():
    _, conclusion = law_instance(NORMAL, "shifted sum", (INDEX * bound("t"), term(0), term(1), bound("t")))
    assert conclusion.args[0].free == conclusion.args[1].free == {"t"}
