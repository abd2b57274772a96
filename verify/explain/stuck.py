"""What to say of a formula that stays unknown: how it looks, how close the search came, and what would help."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ..language.errors import Rejected
from ..language.printing import text
from ..language.tree import Expr, ge
from ..montecarlo.population import Population
from ..montecarlo.survey import ALLOWANCE
from ..search.budget import OutOfTime
from ..search.certify import Search
from ..search.closest import closest
from .proofs import Writer


def advice(search: Search, key: str) -> str:
    lines = [*dropped_citations(search, key)]
    if search.timed_out:
        return "\n".join([*lines, "Time ran out. Raise --timeout, or split the argument into smaller `steps`."])
    if search.stuck[key] is not search.formulas[key]:
        condition = text(search.stuck[key]).replace("@", "t")
        lines.append(f"It holds where it is defined. To show that it is, add a step or hypothesis: {condition}.")
        return "\n".join(lines)
    with np.errstate(all="ignore"), suppress(OutOfTime):
        lines.append(_numerically(search, search.formulas[key]))
        if blamed := search.would_follow_from(key):
            state = "false" if blamed in search.refuter.false else "not proved"
            return "\n".join([*lines, f"It follows from step {blamed}, which is {state}: mend that first."])
        lines += _closest(search, key)
    return "\n".join([*lines, _what_helps(search, key)])


def dropped_citations(search: Search, key: str) -> Iterator[str]:
    for citation in search.statement.steps[int(key) - 1].citations if key != "show" else ():
        if why := search.lines.prover.workshop.dropped.get(citation):
            yield f"The citation of '{citation.statement.name}' was dropped: {why}."


def _numerically(search: Search, formula: Expr) -> str:
    count = sum(batch.size for batch in search.survey.batches)
    if not (found := search.survey.tightest(formula)):
        return "No instance was found that meets the hypotheses, so it could not be tested."
    margin, one = found
    if margin < -ALLOWANCE:
        return f"It looks false in floating point, at {_place(one)}, but no exact counterexample was made."
    room = "equal" if margin < ALLOWANCE else f"{100 * margin:.2g}% apart"
    return f"It looks true on {count:,} instances. At the tightest, its sides are {room}: {_place(one)}."


def _place(one: Population) -> str:
    """The parameters of an instance, to three digits."""
    numbers = {label: gene.flat[0] for (label, _, part), gene in one.genes.items() if part == "number"}
    numbers |= one.shape.integers
    plain = [label for label in one.statement.parameters if label in numbers]
    return ", ".join([*(f"{label} = {numbers[label]:.3g}" for label in plain), f"dimension {one.shape.dimension}"])


def _closest(search: Search, key: str) -> Iterator[str]:
    found = closest(search.lines.prover, search.context_of(key), search.statement.expand(search.formulas[key]))
    if not found or not found.facts:
        return
    writer = Writer(search.statement)
    with suppress(Rejected):
        rows = [
            f"  {writer.show(writer.value(c))}  ×  {writer.fact(found.context, fact.proof)}" for c, fact in found.facts
        ]
        yield from ["The closest it came was to add", *rows]
        yield f"which leaves to show that {writer.show(ge(writer.collected(found.left))).replace('+ -', '- ')}."
        if found.looks_false:
            yield "That looks false, so these facts lose too much."


def _what_helps(search: Search, key: str) -> str:
    formula, statement = search.formulas[key], search.statement
    if statement.steps:
        return f"Add a line just before {'`show`' if key == 'show' else 'this step'}, or cite a lemma of `std`."
    nodes = statement.reach(formula) if formula.op != "ForAll" else ()
    if any(e.op in ("Sum", "Product") or e.label in statement.recursions for e in nodes):
        return "Add to `steps` the inequality for one step, or the invariant, as a ForAll; or give a `witness`."
    return "Add to `steps` an intermediate inequality; or, if it is false, give a `witness`."
