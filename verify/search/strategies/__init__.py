"""The strategies for each shape of goal, in the order in which they are tried. docs/search.md explains each."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

from ...kernel.definedness import FALSE, FOREVER
from ...language.statement import Statement
from ...language.tree import Expr, clauses
from ...theories import FUNCTIONS
from ..prover import Effort, Goal, Strategy
from ..terms import references
from ..unfolding import Reach
from .analytic import at_a_zero_base, by_a_derivative, by_exponentials, by_logarithms
from .chaining import step_by_step
from .citing import with_citations
from .conditioning import given_the_past
from .directly import View, by_linear_programming, by_the_larger
from .infima import with_an_infimum
from .lemmas import on_the_horizon, reads_horizon, through_a_lemma
from .reducing import (
    at_the_ends,
    at_the_largest_entry,
    both_ways,
    by_squares,
    complete_the_squares,
    pointwise,
    with_sums_restated,
)
from .splitting import at_any_index, clause_by_clause, from_the_end, from_the_start

QUICK, ONE_STEP, THOROUGH, FULL = Effort
MANY_NAMES = 12


def _may_be_summed(goal: Goal) -> bool:
    return goal.is_timed and (goal.effort == FULL or not goal.context.indices)


def _is_about_sums(goal: Goal) -> bool:
    return _may_be_summed(goal) and goal.has_sum and goal.effort == FULL


def _has_functions(goal: Goal) -> bool:
    return bool(goal.statement.names(*FUNCTIONS))


def _has_more_to_gather(goal: Goal) -> bool:
    return _has_functions(goal) or goal.is_timed or any(fact.op == "ForAll" for fact in goal.context.facts)


def _is_transcendental(goal: Goal) -> bool:
    return not goal.is_timed and any(e.op in ("exp", "log") for e in goal.formula.walk())


def _reads_sequences(goal: Goal) -> bool:
    return bool(references(goal.formula.args[0]))


def _reads_horizon(goal: Goal) -> bool:
    return reads_horizon(goal.formula)


def _may_start_at_the_end(goal: Goal) -> bool:
    return _reads_sequences(goal) and goal.formula.args[2] is not FOREVER


def _speaks_of_its_end(goal: Goal) -> bool:
    body, _, high = goal.formula.args
    return _may_start_at_the_end(goal) and high.op == "bound" and high in body.walk()


def _with_sums(goal: Goal) -> bool:
    return goal.is_timed and goal.has_sum


def _is_open_to_induction(goal: Goal) -> bool:
    """With functions, a lemma about one step is the likelier way, and comes first."""
    return _with_sums(goal) and not _has_functions(goal)


def _without_sums(goal: Goal) -> bool:
    return goal.is_timed and not goal.has_sum


def _has(*ops: str) -> Callable[[Goal], bool]:
    """A power with a whole exponent is a product, and does not count as "pow"."""

    def counts(e: Expr) -> bool:
        return e.op in ops and not (e.op == "pow" and e.args[1].op == "num" and "/" not in e.args[1].label)

    return lambda goal: any(map(counts, goal.formula.walk()))


def _may_reduce(how: str, *ops: str, times: int = 1) -> Callable[[Goal], bool]:
    """An inequality with one of these operations, if any are named, that has not been reduced so too often."""

    def suits(goal: Goal) -> bool:
        is_fresh = goal.path.count(how) < times and "aside" not in goal.path and len(goal.path) < 5
        return is_fresh and goal.formula.op != "==" and goal.formula is not FALSE and (not ops or _has(*ops)(goal))

    return suits


def _has_plain_logs(goal: Goal) -> bool:
    return _may_reduce("exponentials", "log")(goal) and not (goal.has_sum and _has_functions(goal))


def _has_averages(goal: Goal) -> bool:
    formulas = goal.formula, *(fact for fact in goal.context.facts if not fact.free)
    if goal.statement.varies(goal.formula):  # its entries then count as numbers
        return True
    return any(e.op in ("Sum", "E", "dot", "norm", "trace", "ForAll") for formula in formulas for e in formula.walk())


def _may_go_pointwise(goal: Goal) -> bool:
    return goal.path.count("pointwise") < 3 and "aside" not in goal.path


def _is_an_open_equation(goal: Goal) -> bool:
    return goal.formula.op == "==" and not goal.path and _has(*_CURVES, "norm", "abs", "max", "min")(goal)


def _is_a_large_inequality(goal: Goal) -> bool:
    return goal.formula.size > 60 and goal.formula.op in ("<=", ">=")


def _has_a_maximum(goal: Goal) -> bool:
    formulas = goal.formula, *goal.statement.hypotheses, *(step.formula for step in goal.statement.steps)
    return any(_mentions_a_maximum(goal.statement, formula) for formula in formulas)


@lru_cache(maxsize=4096)
def _mentions_a_maximum(statement: Statement, formula: Expr) -> bool:
    return any(e.op in ("max", "min", "abs") for e in statement.reach(formula))


_INSIDE, _MOMENTS = View(Reach.OWN, sums=True, inside=True), View(Reach.OWN, sums=True, moments=True, inside=True)
_CURVES = "log", "exp", "pow", "sqrt", "root"
FOR_A_RELATION = [
    Strategy("complete the squares", complete_the_squares, QUICK, _is_a_large_inequality),
    Strategy("add up many facts", by_linear_programming, QUICK, lambda goal: len(goal.statement.declared) > MANY_NAMES),
    Strategy("sum the facts", View(sums=True), FULL, _is_about_sums),
    Strategy("combine the facts", View()),
    Strategy("sum the facts", View(sums=True), ONE_STEP, lambda g: _may_be_summed(g) and not _is_about_sums(g)),
    Strategy(
        "unfold each recursion", View(Reach.OWN), QUICK, lambda goal: goal.is_recursive and not _is_about_sums(goal)
    ),
    Strategy("unfold to one time", View(Reach.ANY), QUICK, lambda goal: goal.is_recursive and not _is_about_sums(goal)),
    Strategy("induct on the horizon", partial(on_the_horizon, ONE_STEP), FULL, _is_open_to_induction, share=4),
    Strategy("take exponentials", by_exponentials, ONE_STEP, _has_plain_logs, share=2),
    Strategy("take a maximum in cases", by_the_larger, QUICK, _has_a_maximum, share=8),
    Strategy("unfold one step more", View(Reach.BEYOND), QUICK, lambda g: g.is_recursive and g.effort == QUICK),
    Strategy("bound the largest entry", at_the_largest_entry, ONE_STEP, _may_reduce("largest", "maxnorm"), share=3),
    Strategy("look inside the averages", _INSIDE, FULL, lambda goal: _with_sums(goal) and not goal.is_recursive),
    Strategy("relate the averages", _MOMENTS, FULL, lambda goal: _with_sums(goal) and not goal.is_recursive),
    Strategy("restate the sums", with_sums_restated, FULL, _may_reduce("restated", "Sum"), share=8),
    Strategy("guess a lemma", through_a_lemma, FULL, _with_sums, share=8),
    Strategy("induct on the horizon", partial(on_the_horizon, THOROUGH), FULL, _with_sums, share=8),
    Strategy("unfold to one time", View(Reach.ANY), FULL, lambda goal: goal.is_recursive and _is_about_sums(goal)),
    Strategy("prove it given the past", given_the_past, ONE_STEP, share=4),
    Strategy("gather widely", View(Reach.ANY, wide=True), ONE_STEP, _has_more_to_gather),
    Strategy("use Taylor bounds", View(series=True), ONE_STEP, _is_transcendental),
    Strategy("bound an infimum", with_an_infimum, ONE_STEP, _has_functions, share=4),
    Strategy("look inside the averages", _INSIDE, THOROUGH, _has_averages),
    Strategy("guess a lemma", through_a_lemma, FULL, _without_sums, share=8),
    Strategy("induct on the horizon", partial(on_the_horizon, THOROUGH), FULL, _without_sums, share=8),
    Strategy(
        "compare the squares", by_squares, THOROUGH, _may_reduce("squares", "norm", "sqrt", "root", times=2), share=6
    ),
    Strategy("relate the averages", _MOMENTS, THOROUGH, _has_averages),
    Strategy("prove it pointwise", pointwise, THOROUGH, _may_go_pointwise, share=4),
    Strategy("chain the steps", step_by_step, THOROUGH, _may_reduce("chain", times=3), share=6),
    Strategy("go to a parameter's ends", at_the_ends, THOROUGH, _may_reduce("ends", times=2), share=4),
    Strategy("take logs and exponentials apart", View(apart=True, moments=True), THOROUGH, _has("log", "exp")),
    Strategy("take logarithms", by_logarithms, THOROUGH, _may_reduce("logarithms", "pow", "exp", "Product"), share=2),
    Strategy("differentiate", by_a_derivative, THOROUGH, _may_reduce("derivative", *_CURVES, times=3), share=4),
    Strategy("take a zero base apart", at_a_zero_base, THOROUGH, _may_reduce("zero base", *_CURVES, times=2), share=3),
    Strategy("prove an equation both ways", both_ways, THOROUGH, _is_an_open_equation, share=4),
    Strategy("unfold one step more", View(Reach.BEYOND, wide=True), ONE_STEP, lambda goal: goal.is_recursive),
]


def _over_a_range(effort: Effort) -> list[Strategy]:
    """Each with at most this effort at an index."""
    anywhere, upwards, downwards = (partial(way, effort) for way in (at_any_index, from_the_start, from_the_end))
    least = THOROUGH if effort == THOROUGH else QUICK
    ways = [
        Strategy("start at the end", downwards, effort, _speaks_of_its_end),
        Strategy("induct from the start", upwards, least, lambda goal: _reads_sequences(goal) and goal.has_sum),
        Strategy("take any index", anywhere, least),
        Strategy("induct from the start", upwards, least, lambda goal: _reads_sequences(goal) and not goal.has_sum),
        Strategy(
            "start at the end", downwards, effort, lambda g: _may_start_at_the_end(g) and not _speaks_of_its_end(g)
        ),
    ]
    if effort < THOROUGH:
        return ways
    return [replace(way, suits=partial(_gains_from_more_effort, way.suits)) for way in ways]


def _gains_from_more_effort(suits: Callable[[Goal], object], goal: Goal) -> bool:
    """A quadratic fact about one step of an algorithm is found by the laws of functions, or not at all."""
    squared = {e.args[0] for e in goal.formula.walk() if e.op == "pow"}
    has_lengths = any(e.op == "norm" and e not in squared for e in goal.formula.walk())
    is_quadratic = not has_lengths and not _has(*_CURVES, "Sum", "max", "min", "abs", "maxnorm")(goal)
    return bool(suits(goal)) and not (is_quadratic and goal.is_recursive and _has_functions(goal))


FOR_A_RANGE = [
    Strategy("induct on the horizon", partial(on_the_horizon, THOROUGH), FULL, _reads_horizon, share=8),
    *_over_a_range(ONE_STEP),
    *_over_a_range(THOROUGH),
    Strategy(
        "induct on the horizon", partial(on_the_horizon, THOROUGH), FULL, lambda goal: not _reads_horizon(goal), share=8
    ),
]
CLAUSE_BY_CLAUSE = Strategy("prove each clause", clause_by_clause)
CITING = Strategy("cite", with_citations)


def strategies(goal: Goal) -> list[Strategy]:
    is_range = goal.formula.op == "ForAll"
    if clauses(goal.formula) != [goal.formula]:
        return [CLAUSE_BY_CLAUSE, *FOR_A_RANGE] if is_range else [CLAUSE_BY_CLAUSE]
    if is_range:
        return FOR_A_RANGE
    return [CITING] if goal.citations else FOR_A_RELATION
