"""Forged proofs of claims that are false, undefined or malformed are rejected."""

from fractions import Fraction

import pytest
from forging import (
    PLAIN,
    POSITIVE,
    TRIVIAL,
    a,
    b,
    by,
    certificate,
    fact,
    minus,
    n,
    plus,
    read,
    rule,
    stated,
    u,
    verdict,
)

from verify.kernel import rules
from verify.kernel.context import Context
from verify.kernel.definedness import FOREVER
from verify.kernel.verdicts import judge
from verify.language.errors import Rejected
from verify.language.tree import INDEX, ONE, ZERO, Expr, at, bound, eq, ge, gt, name

Y = bound("→y")
SIGN, COORDINATE, S = read("dot(xi[0], u)"), read("diag(u)"), read("s[0]")
FROM_ONE = "ForAll(c[t] >= 0, (t, 1, T))"


def absolute(p, op):
    """|op(p)| >= op(|p|), argued as if p had one sign."""
    whole = Expr(op, p)
    branches = []
    for q, case in ((p, gt(p)), (-p, ge(-p))):
        same = by("maximum", q, -q, premises=[rule("times", 2, fact(case))])
        moved = rule("mean" if op == "E" else op, minus(same))
        branches.append(plus(by("maximum bound", Expr(op, q), -Expr(op, q)), moved))
    return ge(Expr("abs", whole), Expr(op, Expr("abs", p))), rule("cases", p, *branches)


def rewritten_in_a_case(p):
    """|E(p)| >= E(|p|), by rewriting |p| under the mean."""
    branches = []
    for q, case in ((p, gt(p)), (-p, ge(-p))):
        same = eq(Expr("max", q, -q), q)
        first = by("maximum", q, -q, premises=[rule("times", 2, fact(case))])
        then = rule("rewrite", same, by("maximum bound", Expr("E", q), -Expr("E", q)))
        branches.append(rule("have", same, first, then))
    return absolute(p, "E")[0], rule("cases", p, *branches)


X = bound("·x")
ORDERED, PAST_A = fact("b >= a"), fact(gt(X, a))


def along(f, rises, continuous=(), smooth=(), ordered=ORDERED, ends=(a, b), label="·x"):
    """f(b) >= f(a), from the proofs of each condition."""
    return rule("monotone", f, *ends, ordered, rule("each", *continuous), rule("each", *smooth), rises, label=label)


def each_entry(s):
    """abs(s) >= abs(s), as a bound on the largest entry."""
    return rule("largest", s, Expr("abs", read(s)), TRIVIAL)


def orthogonal(vector):
    """E(dot(y, xi[0])) == 0 for a fixed point y, taken at a vector."""
    return rule("specialise", eq(Expr("E", Expr("dot", Y, read("xi[0]")))), vector, TRIVIAL, label="→y")


FORGERIES = {
    "have: a formula cannot prove itself": ([], "a >= 0", rule("have", "a >= 0", *[fact("a >= 0")] * 2)),
    "have: a truth about a free index": ([], "a == a", rule("have", "n*n >= 0", rule("square", n), TRIVIAL)),
    "have: a free index": ([], "a >= 0", rule("have", "n >= 0", fact("n >= 0"), TRIVIAL)),
    "each: a clause is left out": (["a >= 0"], "0 <= a <= 1", rule("each", fact("a >= 0"))),
    "each: one proof for two clauses": (["a >= 0"], "0 <= a <= 1", rule("each", *[fact("a >= 0")] * 2)),
    "induction: the hypothesis at the index itself": (
        [],
        FROM_ONE,
        rule(
            "induction",
            fact("ForAll(c[t] >= 0, (t, 1, n - 1))", n, fact("n >= 1"), TRIVIAL),
            label="n",
        ),
    ),
    "induction: an index is bound twice": (
        [],
        "ForAll(ForAll(t <= j, (j, 0, 1)), (t, 0, 1))",
        rule("induction", rule("induction", TRIVIAL, label="n"), label="n"),
    ),
    "induction: past the first index": ([], "ForAll(t > 1, (t, 1, T))", rule("induction", fact("n > 1"), label="n")),
    "induction: before the last index": ([], "ForAll(T > t, (t, 1, T))", rule("induction", fact("T > n"), label="n")),
    "induction: the index of a sum": (
        [],
        "ForAll(Sum(c[j] - c[t], (j, 0, 1)) == 0, (t, 0, 1))",
        rule("induction", TRIVIAL, label="#0"),
    ),
    "induction: capture by a sum": (
        [],
        "ForAll(Sum(c[n] - c[t], (n, 0, 1)) == 0, (t, 0, 1))",
        rule("induction", TRIVIAL, label="n"),
    ),
    "induction: the index of a rule": ([], FROM_ONE, rule("induction", TRIVIAL, label="@")),
    "induction: a point for an index": ([], FROM_ONE, rule("induction", TRIVIAL, label="→y")),
    "cases: the second case is not strict": (
        [],
        "a*a > 0",
        rule("cases", a, rule("times", *[fact(gt(a))] * 2), rule("times", *[fact(ge(-a))] * 2)),
    ),
    "cases: the first case is left open": ([], "a <= 0", rule("cases", a, TRIVIAL, fact(ge(-a)))),
    "cases: at some outcomes": ([], *absolute(SIGN, "E")),
    "cases: at some coordinates": ([], *absolute(COORDINATE, "trace")),
    "rewrite: by an unknown equation": ([], "a == 0", rule("rewrite", "a == 0", TRIVIAL)),
    "rewrite: by an inequality": (["a >= 0"], "a == 0", rule("rewrite", "a >= 0", TRIVIAL)),
    "rewrite: by an upper bound": (["a <= 0"], "a == 0", rule("rewrite", "a <= 0", TRIVIAL)),
    "rewrite: a multiple of an atom": (["2*a == b"], "a == b", rule("rewrite", "2*a == b", TRIVIAL)),
    "rewrite: at some outcomes": ([], *rewritten_in_a_case(SIGN)),
    "rewrite: at another index": (["c[0] == 0"], "c[1] == 0", rule("rewrite", "c[0] == 0", TRIVIAL)),
    "eliminate: by an inequality": (["a >= 0"], "a == 0", rule("eliminate", a, fact("a >= 0"), TRIVIAL)),
    "eliminate: a factor that may not vanish": (
        ["a*b == 0"],
        "a == 0",
        rule("eliminate", a, fact("a*b == 0"), TRIVIAL),
    ),
    "cite: an unproved lemma": (
        [],
        "a >= 0",
        rule("cite", rule("each"), fact("a >= 0"), label="lemma"),
    ),
    "weight: a negative weight": (["a >= 0"], "a <= 0", rule("times", -1, fact("a >= 0"))),
    "weight: a zero weight": ([], "0 > 0", rule("weight", 0)),
    "square: not strict": ([], "a*a > 0", rule("square", a)),
    "square: of zero": ([], "0 > 0", rule("square", 0)),
    "square: one factor is not zero": (["a > 0"], "(a*b)^2 > 0", rule("square", a * b)),
    "plus: not strict": (["a >= 0"], "2*a > 0", plus(*[fact("a >= 0")] * 2)),
    "plus: not an equation": (["a >= 0", "b == 0"], "a + b == 0", plus(fact("a >= 0"), fact("b == 0"))),
    "times: not strict": (["a > 0", "b >= 0"], "a*b > 0", rule("times", fact("a > 0"), fact("b >= 0"))),
    "inverse: of what may be zero": (
        ["a >= 0"],
        "a > 0",
        rule("inverse", rule("inverse", fact("a >= 0"))),
    ),
    "inverse: of zero": (["a == 0"], "0 > 1", rule("times", fact("a == 0"), rule("inverse", fact("a == 0")))),
    "scale: an inequality": (["a >= 0"], "a <= 0", minus(fact("a >= 0"))),
    "scale: cancel what may be zero": (["a*b == 0"], "b == 0", rule("scale", "1/a", fact("a*b == 0"))),
    "antisymmetry: one bound twice": (["a >= 0"], "a == 0", rule("antisymmetry", *[fact("a >= 0")] * 2)),
    "round: a scalar": (["a > 0"], "a >= 1", rule("round", fact("a > 0"))),
    "round: half a whole number": (["T/2 > 0"], "T/2 >= 1", rule("round", fact("T/2 > 0"))),
    "round: a weak bound": (["T >= 0"], "T >= 1", rule("round", fact("T >= 0"))),
    "apart: no new facts": ([], "a >= 0", rule("apart", fact("a >= 0"))),
    "shown: a true constant is not absurd": ([], "a >= 0", rule("shown", "1 >= 0", POSITIVE)),
    "shown: another relation": (["b >= 0"], "a >= 0", rule("shown", "a >= 0", fact("b >= 0"))),
    "fact: unknown": ([], "a >= 0", fact("a >= 0")),
    "fact: an empty range": ([FROM_ONE], "c[1] >= 0", fact(FROM_ONE, 1, TRIVIAL, TRIVIAL)),
    "fact: below the range": (
        [FROM_ONE, "T >= 0"],
        "c[0] >= 0",
        fact(FROM_ONE, 0, TRIVIAL, fact("T >= 0")),
    ),
    "fact: between whole numbers": (
        ["ForAll(t*t >= t, (t, 0, 1))"],
        "1/4 >= 1/2",
        fact("ForAll(t*t >= t, (t, 0, 1))", Fraction(1, 2), *[rule("weight", Fraction(1, 2))] * 2),
    ),
    "law: unknown": ([], "a >= 0", by("wish", a)),
    "law: a premise is left out": ([], "max(a, b) == a", by("maximum", a, b)),
    "law: a scaling is no scalar": (
        ["s[0] >= 0"],
        "norm(s[0]*u) == s[0]*norm(u)",
        by("homogeneity", "s[0]", u, premises=[fact("s[0] >= 0")]),
    ),
    "law: variance at a point that is drawn with the sample": (
        [],
        "1 >= E(norm(grad(f[0], xi[0]) - grad(F, xi[0]))^2, 0)",
        by("variance", at("f", 0), name("F"), 1, "xi[0]"),
    ),
    "definition: a recursion at its start": (
        [],
        "x[0] == x[-1] + xi[-1]",
        rule("definition", "x[0]", POSITIVE),
    ),
    "law: a shift by a half": (
        [],
        "Sum(t, (t, 0, 1)) == 0",
        by("shifted sum", INDEX, 0, 1, Fraction(1, 2)),
    ),
    "law: a property that the function lacks": (
        [],
        "1 >= norm(grad(F, u))",
        by("bounded gradient in norm", name("F"), 1, u),
    ),
    "law: another constant": ([], "0 >= 1", by("order of curvatures", name("G"), -1, -2)),
    "law: a function for a map": ([], "1 >= 0", by("sign of stretch", name("G"), 1)),
    "law: an index that is not bound": ([], "Sum(0, (t, 1, 0)) == 0", by("empty sum", n, 1, 0, premises=[POSITIVE])),
    "definition: of a declared name": ([], "c[0] == 0", rule("definition", "c[0]")),
    "enclosure: of a name": ([], "a >= 0", rule("enclosure", a, label="lower")),
    "enclosure: from the other side": ([], "1.41421356 >= sqrt(2)", rule("enclosure", "sqrt(2)", label="upper")),
    "mean: given the draw itself": (
        [],
        "xi[0] == 0",
        rule("mean", rule("shown", "E(xi[0], 1) == 0", TRIVIAL)),
    ),
    "mean: of two draws at one time": ([], "E(s[0]*xi[0]) == 0", rule("mean", TRIVIAL)),
    "mean: of a later state": ([], "E(dot(x[1], xi[0])) == 0", rule("mean", TRIVIAL)),
    "mean: at an unordered time": ([], "E(xi[k], T) == 0", rule("mean", TRIVIAL, "T")),
    "mean: given the past is not sure": (
        ["E(s[1]) >= 0"],
        "E(s[1], 1) >= 0",
        rule("mean", fact("E(s[1]) >= 0"), 1),
    ),
    "trace: a sum is not each coordinate": (
        ["dot(u, v) >= 0"],
        "diag(u)*diag(v) >= 0",
        rule("trace", fact("dot(u, v) >= 0")),
    ),
    "entry: the others may be negative": ([], "dot(u, v) >= diag(u)*diag(v)", rule("entry", TRIVIAL)),
    "entry: not strict": ([], "norm(u)^2 > diag(u)^2", rule("entry", rule("square", COORDINATE))),
    "largest: a bound that varies": ([], "abs(s[0]) >= norm(s[0])", each_entry("s[0]")),
    "largest: a bound on one side": (["a >= s[0]"], "a >= norm(s[0])", rule("largest", "s[0]", a, fact("a >= s[0]"))),
    "largest: not the length": (
        ["a >= abs(diag(u))"],
        "a >= norm(u)",
        rule("largest", u, a, fact("a >= abs(diag(u))")),
    ),
    "monotone: the ends in the wrong order": (["a >= b"], "b >= a", along(X, POSITIVE, ordered=fact("a >= b"))),
    "monotone: another derivative": (["b >= a"], "a >= b", along(-X, POSITIVE)),
    "monotone: across a pole": (
        ["b >= a"],
        "1/a >= 1/b",
        along(-(ONE / X), rule("square", ONE / X), continuous=[rule("square", X)]),
    ),
    "monotone: a pole at an end": (
        ["b >= 0"],
        "0 >= 1/b",
        along(
            -(ONE / X),
            rule("square", ONE / X),
            continuous=[rule("times", *[fact(gt(X))] * 2)],
            ordered=fact("b >= 0"),
            ends=(0, b),
        ),
    ),
    "monotone: a jump of 0^x": (["b >= 0"], "0^b >= 1", along(ZERO**X, TRIVIAL, ordered=fact("b >= 0"), ends=(0, b))),
    "monotone: a kink": (["b >= a"], "abs(b) >= abs(a)", along(Expr("abs", X), POSITIVE)),
    "monotone: under a mean": (["b >= a"], "E(b) >= E(a)", along(Expr("E", X), POSITIVE)),
    "monotone: under a trace": (["b >= a"], ge(Expr("trace", b - a)), along(Expr("trace", X), POSITIVE)),
    "monotone: in a function": (["b >= a"], "F(b*u) >= F(a*u)", along(Expr("call", name("F"), X * u), TRIVIAL)),
    "monotone: in a whole number": (["b >= a"], "b >= a", along(n, POSITIVE, label="n")),
    "monotone: an end that moves": ([], "0 >= 0", along(X, POSITIVE, ordered=TRIVIAL, ends=(X, X))),
    "monotone: a real number is not whole": (
        [],
        "0 >= 1/2",
        along(X * X / 2 - X, rule("round", fact(gt(X))), ordered=POSITIVE, ends=(0, 1)),
    ),
    "induction: a real number for an index": ([], "ForAll(t >= t, (t, 1, T))", rule("induction", TRIVIAL, label="·x")),
    "specialise: a draw under a mean": ([], "E(dot(xi[0], xi[0])) == 0", orthogonal("xi[0]")),
    "specialise: a state under a mean": ([], "E(dot(x[1], xi[0])) == 0", orthogonal("x[1]")),
    "specialise: a whole number": (
        [],
        "a*a >= a*a",
        rule("specialise", ge(n * n, n * n), a, TRIVIAL, label="n"),
    ),
    "specialise: a real number, which is the same at each coordinate": (
        [],
        eq(Expr("trace", u * u), u * Expr("trace", u)),
        rule("specialise", eq(Expr("trace", X * u), X * Expr("trace", u)), u, TRIVIAL, label="·x"),
    ),
    "specialise: from one point": (
        ["F(u) >= 0"],
        "F(v) >= 0",
        rule("specialise", ge(Expr("call", name("F"), Y)), "v", fact("F(u) >= 0"), label="→y"),
    ),
    "specialise: a point that is bound twice": (
        [],
        "0 == 0",
        rule("specialise", "0 == 0", u, rule("specialise", "0 == 0", u, TRIVIAL, label="→y"), label="→y"),
    ),
    "sum: an empty range is not strict": (
        ["ForAll(c[t] > 0, (t, 1, T))"],
        "Sum(c[t], (t, 1, T)) > 0",
        rule("sum", "ForAll(c[t] > 0, (t, 1, T))"),
    ),
    "sum: of an unknown fact": ([], "Sum(c[t], (t, 1, T)) >= 0", rule("sum", FROM_ONE)),
    "sum: without an end": (
        [],
        "1 > 2",
        rule(
            "have",
            endless := Expr("ForAll", ge(ONE), ZERO, FOREVER, label="t"),
            rule("induction", POSITIVE, label="n"),
            rule("sum", endless),
        ),
    ),
    "infimum: the bound depends on the point": (
        ["inf(F) <= 0"],
        "inf(F) >= F(u)",
        rule("infimum", name("F"), 1, -Expr("call", name("F"), Y), TRIVIAL, label="→y"),
    ),
    "infimum: from one point": (
        ["F(u) >= 0"],
        "inf(F) >= 0",
        rule("infimum", name("F"), 1, 0, fact("F(u) >= 0"), label="→y"),
    ),
    "infimum: that may not exist": (
        [],
        ge(Expr("inf", name("G")) * 0),
        rule("infimum", name("G"), 0, 0, TRIVIAL, label="→y"),
    ),
    "arity: a third side": (["a >= 0"], Expr(">=", a, ZERO, ONE), fact("a >= 0")),
    "arity: a third summand": (["a >= 0"], ge(Expr("add", a, ZERO, -ONE)), fact("a >= 0")),
    "arity: an index on a scalar": (["a >= 0"], ge(at("a", 0)), fact("a >= 0")),
}


@pytest.mark.parametrize("title", FORGERIES)
def test_a_forged_proof_is_rejected(title):
    assume, goal, proof = FORGERIES[title]
    statement = stated(goal if isinstance(goal, str) else "a == a", *assume)
    with pytest.raises(Rejected):
        judge(statement, certificate(statement, (read(goal), proof)))


def test_every_rule_has_a_forgery():
    assert {*rules.DERIVATIONS, *rules.REDUCTIONS} <= {title.partition(":")[0] for title in FORGERIES}


def test_a_case_that_holds_everywhere_may_be_used_everywhere():
    judge(PLAIN, certificate(PLAIN, absolute(a, "E"), absolute(a, "trace"), rewritten_in_a_case(a)))


@pytest.mark.parametrize("show", ["0/a == 0", "0*log(a) == 0", "0*a^k == 0", "0*x[k] == 0"])
def test_what_may_be_undefined_is_not_proved(show):
    assert verdict(stated(show), TRIVIAL) == "unknown"


ZEROS = "ForAll(c[t] == 0, (t, 1, T))"
NEGATIVES = "ForAll(c[t] <= 0, (t, 1, T))"
GROWING = "ForAll(c[t] >= Sum(c[j], (j, 1, t - 1)), (t, 1, T))"


def known(op, *formulas):
    """Hypotheses, and one rule applied to them."""
    return formulas, rule(op, *map(fact, formulas))


def from_below(label):
    """2*inf(F) >= 2*b, from 2*F(y) >= 2*b at the point of this name."""
    y = bound(label)
    at_y = rule("times", 2, plus(by("infimum", name("F"), y), fact("inf(F) >= b")))
    return rule("infimum", name("F"), 2, "-2*b", at_y, label=label)


HONEST = [  # hypotheses, a proof, what it shows, and what it does not
    (["a <= 0"], fact("a <= 0"), "a <= 0", ["a < 0", "a == 0"]),
    (["a < 0"], fact("a < 0"), "a < 0", ["a > 0"]),
    (*known("times", "a == 0", "b > 0"), "a*b == 0", ["a*b > 0"]),
    (*known("times", "a >= 0", "b > 0"), "a*b >= 0", ["a*b > 0", "a*b == 0"]),
    (*known("times", "a > 0", "b > 0"), "a*b > 0", ["a*b == 0"]),
    (*known("inverse", "a > 0"), "1/a > 0", ["1/a == 0"]),
    (*known("antisymmetry", "a >= b", "a <= b"), "a == b", ["a > b"]),
    (*known("round", "T > 1/2"), "T >= 1", ["T > 1", "T >= 2"]),
    (*known("round", "T >= -3/2"), "T >= -1", ["T > -1", "T >= 0"]),
    (*known("round", "T > -2"), "T >= -1", ["T >= 0"]),
    (*known("round", "T == 0"), "T >= 0", ["T >= 1"]),
    (["a > 0"], rule("square", a), "a*a > 0", ["a*a == 0"]),
    (["a >= 0", "b <= 0"], rule("square", a * b), "(a*b)^2 >= 0", ["(a*b)^2 > 0"]),
    (["a >= 0"], rule("square", a), "a*a >= 0", ["a*a > 0"]),
    (["a <= 0"], rule("square", a), "a*a >= 0", ["a*a > 0"]),
    (["a == 0"], rule("scale", b, fact("a == 0")), "a*b == 0", ["a*b > 0"]),
    (["a == b"], rule("rewrite", "a == b", TRIVIAL), "exp(a) == exp(b)", ["a == 0"]),
    (["a == b"], rule("eliminate", a, fact("a == b"), TRIVIAL), "a*a == b*b", ["a == 0"]),
    (["s[1] >= 0"], rule("mean", fact("s[1] >= 0"), 1), "E(s[1], 1) >= 0", ["E(s[1], 1) > 0"]),
    ([FROM_ONE], rule("sum", FROM_ONE), "Sum(c[t], (t, 1, T)) >= 0", ["Sum(c[t], (t, 1, T)) == 0"]),
    ([NEGATIVES], rule("sum", NEGATIVES), "Sum(c[t], (t, 1, T)) <= 0", ["0 == Sum(c[t], (t, 1, T))"]),
    ([ZEROS], rule("sum", ZEROS), "Sum(c[t], (t, 1, T)) == 0", ["Sum(c[t], (t, 0, T)) == 0"]),
    ([], rule("entry", rule("square", COORDINATE)), "norm(u)^2 >= diag(u)^2", ["norm(u)^2 == diag(u)^2"]),
    (["s[0] > 0"], rule("entry", fact("s[0] > 0")), ge(Expr("trace", S), S), [gt(Expr("trace", S), S)]),
    (["a >= abs(s[0])"], rule("largest", S, a, fact("a >= abs(s[0])")), "a >= norm(s[0])", ["a > norm(s[0])"]),
    (["b >= a"], along(X, POSITIVE), "b >= a", ["b > a", "b == a"]),
    (["b > a"], along(X * 0, TRIVIAL, ordered=fact("b > a")), "0 >= 0", ["0 > 0"]),
    (["b > a"], along(Expr("exp", X), by("exp sign", X), ordered=fact("b > a")), "exp(b) > exp(a)", ["exp(b) > 0"]),
    (["b >= a"], along((X - a) ** 2, rule("times", 2, PAST_A)), "(b - a)^2 >= 0", ["(b - a)^2 > 0"]),
    ([], orthogonal("E(x[1])"), "E(dot(E(x[1]), xi[0])) == 0", ["E(dot(x[1], xi[0])) == 0"]),
    (
        [],
        rule("specialise", ge(Expr("norm", Y)), "xi[0]", by("norm sign", Y), label="→y"),
        "norm(xi[0]) >= 0",
        ["norm(xi[0]) > 0"],
    ),
    (["inf(F) >= b"], from_below("→y"), "2*inf(F) >= 2*b", ["2*inf(F) > 2*b"]),
    (
        [GROWING],
        rule(
            "induction",
            plus(
                fact(GROWING, n, fact("n >= 1"), fact("T >= n")),
                rule("sum", "ForAll(c[t] >= 0, (t, 1, n - 1))"),
            ),
            label="n",
        ),
        FROM_ONE,
        ["ForAll(c[t] >= 0, (t, 0, T))", "ForAll(c[t] >= 0, (t, 1, T + 1))"],
    ),
]


@pytest.mark.parametrize(("assume", "proof", "goal", "others"), HONEST, ids=[str(row[2]) for row in HONEST])
def test_an_honest_proof_shows_its_goal_and_no_more(assume, proof, goal, others):
    context = Context.of(stated(goal if isinstance(goal, str) else "a == a", *assume), {})
    rules.check(context, proof, read(goal))
    for other in others:
        with pytest.raises(Rejected):
            rules.check(context, proof, read(other))


@pytest.mark.parametrize("label", ["#0", "@", "→y", ""])
def test_an_index_of_induction_has_a_plain_name(label):
    def induction(label):
        return rule("induction", fact(ge(bound(label), 1)), label=label)

    statement = stated("ForAll(t >= 1, (t, 1, T))")
    assert verdict(statement, induction("n")) == "proved"
    with pytest.raises(Rejected):
        verdict(statement, induction(label))


def test_an_infimum_is_over_points_and_not_whole_numbers():
    with pytest.raises(Rejected):
        verdict(stated("2*inf(F) >= 2*b", "inf(F) >= b"), from_below("n"))


@pytest.mark.parametrize(
    ("case", "proof"),
    [
        ("s[0] >= 0", rule("entry", fact("s[0] >= 0"))),
        ("a >= abs(s[0])", rule("largest", S, a, fact("a >= abs(s[0])"))),
    ],
)
def test_a_case_at_some_coordinates_says_nothing_of_the_others(case, proof):
    context = Context.of(PLAIN, {})
    rules.derive(context.having(read(case)), proof)
    with pytest.raises(Rejected):
        rules.derive(context.assuming(read(case)), proof)


@pytest.mark.parametrize("op", ["mean", "trace"])
def test_an_interval_with_an_end_that_varies_stays_out_of_averages(op):
    def averaged(end):
        return rules.derive(rules.interval(Context.of(PLAIN, {}), X, end, b, strict=True), rule(op, fact(gt(X, end))))

    averaged(a)
    with pytest.raises(Rejected):
        averaged(S)


@pytest.mark.parametrize("inner", ["a > 0", "s[1] > 0"])
def test_a_case_at_some_outcomes_stays_out_of_means(inner):
    case = read("s[0] > 0")
    context = Context.of(PLAIN, {}).assuming(case).assuming(read(inner)).having(case)
    assert case not in context.everywhere.facts
    assert context.value(read("E(s[0]/s[0])")).constant is None
