"""The strategies for each shape of goal, in the order in which they are tried. docs/search.md explains each."""

from ...kernel.definedness import FOREVER
from ...language.tree import clauses
from ...theories import FUNCTIONS
from ..prover import Effort, Goal, Strategy
from ..terms import references
from ..unfolding import Reach
from .citing import with_citations
from .conditioning import given_the_past
from .directly import View
from .infima import with_an_infimum
from .lemmas import on_the_horizon, reads_horizon, through_a_lemma
from .splitting import at_any_index, clause_by_clause, from_the_end, from_the_start

QUICK, ONE_STEP, FULL = Effort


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


def _without_sums(goal: Goal) -> bool:
    return goal.is_timed and not goal.has_sum


FOR_A_RELATION = [
    Strategy("sum the facts", View(sums=True), FULL, _is_about_sums),
    Strategy("combine the facts", View()),
    Strategy(
        "sum the facts", View(sums=True), ONE_STEP, lambda goal: _may_be_summed(goal) and not _is_about_sums(goal)
    ),
    Strategy("guess a lemma", through_a_lemma, FULL, _with_sums),
    Strategy("induct on the horizon", on_the_horizon, FULL, _with_sums),
    Strategy("unfold each recursion", View(Reach.OWN), QUICK, lambda goal: goal.is_recursive),
    Strategy("unfold to one time", View(Reach.ANY), QUICK, lambda goal: goal.is_recursive),
    Strategy(
        "unfold one step more", View(Reach.BEYOND), QUICK, lambda goal: goal.is_recursive and goal.effort == QUICK
    ),
    Strategy("prove it given the past", given_the_past, ONE_STEP),
    Strategy("gather widely", View(Reach.ANY, wide=True), ONE_STEP, _has_more_to_gather),
    Strategy("use Taylor bounds", View(series=True), ONE_STEP, _is_transcendental),
    Strategy("bound an infimum", with_an_infimum, ONE_STEP, _has_functions),
    Strategy("guess a lemma", through_a_lemma, FULL, _without_sums),
    Strategy("induct on the horizon", on_the_horizon, FULL, _without_sums),
    Strategy("unfold one step more", View(Reach.BEYOND, wide=True), ONE_STEP, lambda goal: goal.is_recursive),
]
FOR_A_RANGE = [
    Strategy("induct on the horizon", on_the_horizon, FULL, _reads_horizon),
    Strategy("start at the end", from_the_end, ONE_STEP, _speaks_of_its_end),
    Strategy("induct from the start", from_the_start, QUICK, lambda goal: _reads_sequences(goal) and goal.has_sum),
    Strategy("take any index", at_any_index),
    Strategy("induct from the start", from_the_start, QUICK, lambda goal: _reads_sequences(goal) and not goal.has_sum),
    Strategy(
        "start at the end", from_the_end, ONE_STEP, lambda g: _may_start_at_the_end(g) and not _speaks_of_its_end(g)
    ),
    Strategy("induct on the horizon", on_the_horizon, FULL, lambda goal: not _reads_horizon(goal)),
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
