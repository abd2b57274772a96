"""Whether a concrete instance has every declared property, and meets every hypothesis."""

from collections.abc import Iterator
from typing import Any

from ..language.errors import require
from ..language.schemas import limits_of
from ..language.time import Time
from ..language.tree import Expr, bound, eq
from ..models.exact import greatest_variance, inner, is_mean
from ..theories import KINDS
from ..theories.declarations import Limit
from .evaluation import Evaluation, UndefinedTerm


def unmet(evaluation: Evaluation) -> Expr | None:
    """A property or hypothesis that does not certainly hold."""
    statement, witness = evaluation.statement, evaluation.witness
    for (label, _), outcomes in witness.values.items():
        reference = statement.reference(label)
        if KINDS[statement.declared[label].kind].centred:
            means = [inner(witness.probabilities, coordinate) for coordinate in zip(*outcomes, strict=True)]
            if any(mean != 0 for mean in means):
                return eq(Expr("E", reference))
        if label in statement.bounded_below and any(p.infimum is None for f in outcomes for p in f.axes):
            return Expr("inf", reference)
    for label, declared in statement.declared.items():
        for index in _telling_indices(evaluation, label):
            for prop in declared.properties:
                try:
                    if not all(_is_within(evaluation, label, index, *pair) for pair in limits_of(declared.kind, prop)):
                        return prop
                except UndefinedTerm:
                    return prop
    for hypothesis in statement.assume:
        if not all(holds for holds, _ in evaluation.comparisons(hypothesis, {})):
            return hypothesis
    return None


def _telling_indices(evaluation: Evaluation, label: str) -> list[Any]:
    """Indices at which the properties of a name must be tested, so that they hold at all.

    A witness sets a few members of each sequence, and gives all others one value. If the properties read the index
    only as in `L[t + 1]`, then one index beyond all of those few stands for the rest.
    """
    declared = evaluation.statement.declared[label]
    own = [index for other, index in evaluation.witness.values if other == label]
    if not declared.varies_by_index:
        return own
    require(len(declared.indices) == 1, f"the properties of `{label}` cannot be tested at every index")
    found = {index for index in own if index is not None}
    for prop in declared.properties:
        for other, offset in _members(evaluation, evaluation.statement.expand(prop), declared.indices[0]):
            found |= {
                index - offset for name, index in evaluation.witness.values if name == other and index is not None
            }
    return [*sorted(found), max(found, default=0) + 1]


def _members(evaluation: Evaluation, e: Expr, index: str) -> Iterator[tuple[str, int]]:
    """Each declared sequence that a term reads at the index, with its offset from that."""
    if index not in e.free:
        return
    if e.op in ("at", "bound"):
        time = Time.of(e.args[0]) if len(e.args) == 1 and evaluation.statement.kind(e) else Time(0)
        plain = time.terms == Time.of(bound(index)).terms and not evaluation.statement.declared[e.label].drawn
        require(plain, f"a property can be tested at every `{index}` only if it reads it as in `a[{index}]`")
        yield e.label, int(time.offset)
        return
    for arg in e.args:
        yield from _members(evaluation, arg, index)


def _is_within(evaluation: Evaluation, label: str, index: Any, limit: Limit, argument: Expr) -> bool:
    statement, witness = evaluation.statement, evaluation.witness
    outcomes, declared = witness.outcomes((label, index)), statement.declared[label]

    def value(e: Expr) -> Any:
        return evaluation.value(e, dict.fromkeys(declared.indices, index)).table[()]

    match limit:
        case Limit.MEAN:
            return is_mean(value(argument), outcomes, witness.probabilities)
        case Limit.SPREAD:
            (mean,) = statement.limits(statement.reference(label), Limit.MEAN)
            (sigma,) = value(argument)
            return bool(greatest_variance(value(mean), outcomes, witness.probabilities) <= sigma * sigma)
        case Limit.ONE_LAW:  # all members of one time share its outcome, so they are independent only if sure
            are_independent = len(declared.indices) == 1 or len(set(outcomes)) == 1
            return are_independent and outcomes == witness.values[label, None]
        case Limit.LEAST_ENTRY:
            return all(entry >= value(argument)[0] for outcome in outcomes for entry in outcome)
        case Limit.GREATEST_ENTRY:
            return all(entry <= value(argument)[0] for outcome in outcomes for entry in outcome)
    return all(f.is_within(limit, value(argument)[0]) for f in outcomes)
