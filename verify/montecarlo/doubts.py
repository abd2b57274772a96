"""Two reasons not to believe what a run shows: the error of its arithmetic, and a sample that misses the mean."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..language.statement import Statement
from ..language.tree import BINDERS, INDEX, ONE, Expr, term
from ..models.batched import Array
from .engine import ROUNDING
from .sampling import Sampled

_SHAKE = ONE / term(2**44)  # 256 times the rounding of one operation
_FIRST_STEPS = 8


def with_shaken_twins(statement: Statement) -> Statement:
    """The statement with a twin of each definition, in which every addition is far less accurate."""
    twins = {
        f"{label}~": replace(
            definition,
            rule=shaken(definition.rule, statement),
            starts=tuple(shaken(start, statement) for start in definition.starts),
        )
        for label, definition in statement.definitions.items()
    }
    return replace(statement, definitions={**statement.definitions, **twins})


def shaken(e: Expr, statement: Statement) -> Expr:
    """The twin of a formula. How far its value is from the formula's bounds the effect of rounding, in practice.

    The first term of each addition is changed by a tiny factor. The change alternates in time, or a recursion
    would settle at another fixed point and hide it.
    """
    if e.op in ("name", "at"):
        return Expr(e.op, *e.args, label=f"{e.label}~") if e.label in statement.definitions else e
    if e.op in ("E", "pow", *BINDERS):  # the other arguments are times, exponents and ranges
        return Expr(e.op, shaken(e.args[0], statement), *e.args[1:], label=e.label)
    twin = e.map(lambda arg: shaken(arg, statement))
    if e.op not in ("add", "sub"):
        return twin
    change = _SHAKE * (1 + e.key % 3)
    if INDEX.label in e.free:
        change *= term(-1) ** INDEX
    return Expr(e.op, twin.args[0] * (change + 1), twin.args[1])


def _deviations(rows: Array) -> Array:
    """For each trial, its distance from the typical one; 0 where that is within rounding."""
    typical = np.median(rows, axis=0)
    distances = np.abs(rows - typical)
    result: Array = np.where(distances > ROUNDING * np.abs(typical), distances, 0).reshape(len(rows), -1).max(axis=1)
    return result


def _few_carry(sizes: Array) -> bool:
    """Whether the effective number of trials, (Σ size)²/Σ size², is below the cube root of their number."""
    shares = sizes / (sizes.max() or 1)
    return bool(len(sizes) >= 16 and shares.sum() ** 2 < (shares**2).sum() * len(sizes) ** (1 / 3))


def unreliable(run: Sampled, relation: Expr, difference: Array) -> Iterator[str]:
    """Why the mean of this sample of left - right may be far from the expectation."""
    if _few_carry(_deviations(difference)):
        yield "a few trials carry the mean"
    recursions = run.statement.recursions
    for label in sorted({e.label for e in run.statement.reach(relation) if e.op == "at"} & recursions.keys()):
        times = [index for other, index in run.values if other == label and index is not None]
        if not times or len(state := run.member((label, max(times)))) == 1:
            continue
        deviations, first = _deviations(state), recursions[label].last
        if _few_carry(deviations):
            yield f"a few trials carry the mean of `{label}`"
        early = (run.member((label, t)) for t in range(first, min(first + _FIRST_STEPS, max(times))))
        if not deviations.any() and any(_deviations(rows).any() for rows in early):
            yield f"the sample has collapsed: `{label}` is random, but has one value in all trials"
