"""What a worker can be asked to do."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from math import inf
from time import perf_counter
from typing import Any

from ..constants.answer import Best
from ..explain.describing import described, proof_text
from ..explain.results import Result, Trial
from ..kernel.verdicts import failure, judge
from ..language.errors import InputError, Rejected
from ..language.statement import Statement
from ..language.tree import Expr
from ..language.units import mismatches
from ..search.budget import Budget, OutOfTime
from ..storage.certificates import decode
from .serving import serve

ADVICE = 5000  # units of work


def examine(
    statement: Statement,
    witness: Any,
    timeout: float,
    seed: int,
    model: Any = None,
    closest: bool = False,
    repairs: bool = False,
    unused: bool = False,
    typeset: bool = False,
) -> Result:
    """`model` is the certificate of a similar claim.

    On request, also look for the instance closest to the bound, for repairs, and for unused hypotheses.
    """
    import numpy as np

    from ..explain.stuck import advice, dropped_citations
    from ..montecarlo.population import Population
    from ..search.certify import searched
    from ..search.counterexamples import counterexamples

    started, budget = perf_counter(), Budget(timeout)
    search, hints = searched(statement, budget, witness, seed, model and decode(model)), list[str]()
    try:
        judgement = judge(statement, search.certificate)
    except Rejected:
        _require_breaking(statement, witness)
        raise
    result = described(statement, search.certificate, judgement, {key: advice(search, key) for key in search.stuck})
    for number, step in enumerate(result.steps, 1):
        if step.verdict == "proved":
            dropped = [f"step {number} is proved otherwise. {why}" for why in dropped_citations(search, str(number))]
            result = replace(result, warnings=(*result.warnings, *dropped))
    if typeset and result.proof:
        result = replace(result, proof_latex=proof_text(statement, search.certificate, judgement, typeset))

    def is_exact(batch: Population) -> bool:
        return judgement.verdict == "refuted" or any(counterexamples(batch, statement.show, only_false=True))

    with np.errstate(all="ignore"):
        with suppress(OutOfTime):
            list(search.survey.closest(statement.show, 10, budget.spend) if closest else [])
        simulation = None
        if not search.survey.rounds:  # the proof came first
            list(search.survey.up_to(1))
        if judgement.verdict not in ("vacuous", "undefined"):
            simulation = search.survey.simulation(is_exact, doubtful=judgement.verdict == "unknown")
    if judgement.verdict in ("refuted", "unknown"):
        hints += map(str, mismatches(statement))
    if (repairs := repairs and judgement.verdict in ("refuted", "undefined")) or (
        unused and judgement.verdict == "proved"
    ):
        from ..constants import nearby

        spare: list[str] = []
        with suppress(OutOfTime), budget.at_most(ADVICE if repairs else inf):
            for line in (nearby.repairs if repairs else nearby.unused)(statement, budget):
                (hints if repairs else spare).append(line)
            if not repairs and not spare:
                hints.append("No hypothesis could be dropped.")
        if spare:
            hints.append(f"It is also proved without: {'; '.join(spare)}.")
    seconds = round(perf_counter() - started, 3)
    return replace(result, hints=tuple(hints), simulations=(simulation,) if simulation else (), seconds=seconds)


def _require_breaking(statement: Statement, witness: Any) -> None:
    try:
        if witness is not None and not failure(statement, witness, statement.show):
            raise Rejected("it meets the hypotheses, but does not break `show`")
    except Rejected as error:
        raise InputError(f"{error}.", key="witness", claim=statement.name) from None


def optimise(
    statement: Statement, constant: str, side: int, values: Mapping[str, Expr], for_all: list[str], timeout: float
) -> Best:
    from ..constants import best

    started = perf_counter()
    found = best.optimise(statement, constant, side, values, for_all, Budget(timeout))
    return replace(found, seconds=round(perf_counter() - started, 3))


def simulate(fields: Mapping[str, Any], values: Mapping[str, float], source: Any, seed: int) -> Trial:
    """`source` is an experiment, or the problem, noise, dimension and trials of an automatic one."""
    from ..claims.claim import Claim
    from .automatic import experiment

    claim, name = Claim(**fields), source[0] if isinstance(source, tuple) else source.name
    try:
        run = (
            experiment(claim, values, *source)
            if isinstance(source, tuple)
            else replace(source, bind={**source.bind, **values})
        )
        return Trial(
            run.name,
            values,
            seed,
            run.run(claim, seed),
            "",
            {k: v for k, v in run.bind.items() if isinstance(v, int | float)},
        )
    except InputError as error:
        return Trial(name, values, seed, None, error.cause)


def replay(statement: Statement, data: Any) -> Result:
    started = perf_counter()
    try:
        certificate = decode(data, statement)
        judgement = judge(statement, certificate)
    except Rejected as error:
        raise InputError(f"the certificate is rejected: {error}.", claim=statement.name) from None
    return replace(
        described(statement, certificate, judgement, {}, prose=False), seconds=round(perf_counter() - started, 3)
    )


if __name__ == "__main__":
    serve({"examine": examine, "optimise": optimise, "simulate": simulate, "replay": replay})
