"""Claims in, results out, each within a budget."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, product
from os import PathLike
from typing import TYPE_CHECKING, Any

from ..claims.claim import Claim
from ..claims.sources import load
from ..constants.answer import Best
from ..explain.results import Result, Step, Trial
from ..language.errors import Fault, InputError, nearest, printable
from ..language.printing import text
from ..language.reading import read_formula, under
from ..language.sorts import respelt
from .workers import Pool, Stopped

if TYPE_CHECKING:
    from ..montecarlo.experiment import Experiment

Target = str | PathLike[str] | Claim
TIMEOUT, BEST_TIMEOUT = 120.0, 30.0
JOBS = f"{__package__}.jobs"  # the module that each child runs


@contextmanager
def _about(claim: Claim) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.claim, error.file, error.line = claim.name, *claim.place
        raise


def _one(target: Target) -> Claim:
    if len(claims := load(target)) != 1:
        raise InputError(f"`{target}` holds {len(claims)} claims, where one is needed.")
    return claims[0]


def _undecided(claim: Claim, **fields: Any) -> Result:
    steps = tuple(Step(text(step.formula), "unknown") for step in claim.statement.steps)
    return Result(claim.name, "unknown", steps=steps, **fields)


def check_all(
    *targets: Target,
    timeout: float = TIMEOUT,
    seed: int = 0,
    thorough: bool = False,
    advice: int = 1,
    typeset: bool = False,
    executor: Executor | None = None,
    progress: Callable[[Claim], None] = lambda claim: None,
) -> list[Result]:
    """Check claims, files and papers side by side. `thorough` runs every experiment, not only the quick ones.

    `advice` 1 looks for true statements near an unexpected false one, and 2 also for unused hypotheses.
    `typeset` adds each proof in LaTeX. `progress` is called, from any thread, as each search ends.
    """
    claims, results = load(*targets), []
    with Pool(JOBS, len(claims), executor) as pool:

        def search(claim: Claim, model: Any = None) -> Future[Result]:
            closest = thorough and not claim.statement.recursions
            wishes = {
                "repairs": advice > (claim.expect != "proved"),
                "unused": advice > 1,
                "closest": closest,
                "typeset": typeset,
            }
            job = pool.submit(timeout, "examine", claim.statement, claim.witness, timeout, seed, model, **wishes)
            job.add_done_callback(lambda _: progress(claim))
            return job

        # Long proofs start first. One that revises another long proof waits for it, to reuse its lines.
        later = [
            claim for claim in claims if claim.revises and claim.revises.statement.steps and claim.revises in claims
        ]
        searches = {
            claim: search(claim)
            for claim in sorted(claims, key=lambda c: -len(c.statement.steps))
            if claim not in later
        }
        experiments = {}
        for claim in claims:
            with _about(claim):
                experiments[claim] = [e.run(claim, seed) for e in claim.experiments if e.quick or thorough]
        while later:
            ready = {searches[claim.revises]: claim for claim in later if claim.revises and claim.revises in searches}
            done = wait(ready, return_when=FIRST_COMPLETED).done.pop()
            searches[ready[done]] = search(ready[done], None if done.exception() else done.result().certificate)
            later = [claim for claim in later if claim not in searches]
        for claim in claims:
            try:
                with _about(claim):
                    result = searches[claim].result()
            except Stopped as error:
                result = _undecided(claim, reason=f"The search stopped: {error}.", seconds=round(error.args[1], 3))
            except Fault as error:
                result = _undecided(claim, fault=str(error))
            results.append(replace(result, expect=claim.expect, simulations=(*experiments[claim], *result.simulations)))
    return results


def check(target: Target, **options: Any) -> Result:
    """As `check_all`, for one claim: a `Claim`, a result of a paper, or a file that holds only it."""
    return check_all(_one(target), **options)[0]


def assert_claim(target: Target, **options: Any) -> Result:
    """Raise `AssertionError`, with the mathematics, unless the claim has its expected verdict."""
    __tracebackhide__ = True
    if (result := check(target, **options)).status:
        raise AssertionError(printable(f"{_one(target)}\n{replace(result, proof='')}"))
    return result


def recheck(claims: Sequence[Claim], certificates: Mapping[str, Any], timeout: float = TIMEOUT) -> list[Result]:
    """Replay saved certificates through the kernel, without search."""
    results = []
    if missing := [claim.name for claim in claims if claim.name not in certificates]:
        raise InputError("there is no certificate for it. Name the claims that were saved.", claim=missing[0])
    with Pool(JOBS, len(claims)) as pool:
        longest = sorted(claims, key=lambda claim: (claim.witness is None, -len(claim.statement.steps)))
        replays = {
            claim: pool.submit(timeout, "replay", claim.statement, certificates[claim.name]) for claim in longest
        }
        for claim in claims:
            try:
                results.append(replace(replays[claim].result(), expect=claim.expect))
            except Stopped as error:
                raise InputError(f"the certificate is rejected: {error}.", claim=claim.name) from None
    return results


def best_all(
    *targets: Target,
    maximize: str | None = None,
    minimize: str | None = None,
    values: Mapping[str, object] | None = None,
    for_all: Sequence[str] = (),
    timeout: float = BEST_TIMEOUT,
) -> list[Best]:
    """The best value of a declared scalar, for each claim that declares it.

    With both `maximize` and `minimize`, the answer is their frontier: the first as a formula in the second.
    `values` has numbers or formulas for other scalars, and the answer holds `for_all` values of those named.
    """
    if (constant := maximize or minimize) is None or maximize == minimize:
        raise InputError("give a scalar to maximize, or another to minimize.")
    claims, side, values = load(*targets), 1 if maximize else -1, values or {}
    scalars = {claim: claim.statement.parameters for claim in claims}
    known = set(chain(*scalars.values()))
    constant, minimize = respelt(constant, known), minimize and respelt(minimize, known)
    values = {respelt(label, known): value for label, value in values.items()}
    for_all = [respelt(label, known) for label in for_all]
    claims = [claim for claim in claims if constant in scalars[claim] and constant in claim.statement.names("scalars")]
    for label in (constant, minimize or constant, *values, *for_all):
        if not any(label in scalars[claim] for claim in claims):
            raise InputError(f"no claim declares a scalar `{label}`.{nearest(label, known - {label})}")
    with Pool(JOBS, len(claims)) as pool:
        jobs = []
        for claim in claims:
            with under("--set"):
                fixed = {k: read_formula(claim.statement, str(v)) for k, v in values.items() if k in scalars[claim]}
                for e in (e for value in fixed.values() for e in claim.statement.expand(value).walk()):
                    if constant in fixed or (
                        e.op in ("name", "at") and (e.label in fixed or e.label not in scalars[claim])
                    ):
                        raise InputError(
                            "a value is a formula in the scalars that are not set, and the constant takes none."
                        )
            free = [k for k in for_all if k in scalars[claim] and k not in (constant, *fixed)]
            jobs.append(pool.submit(timeout, "optimise", claim.statement, constant, side, fixed, free, timeout))
        return [
            Best(claim.name, constant, side, reason=f"The search stopped: {error}.", seconds=round(error.args[1], 3))
            if isinstance(error := job.exception(), Stopped)
            else job.result()
            for claim, job in zip(claims, jobs, strict=True)
        ]


def best(target: Target, **options: Any) -> Best:
    """As `best_all`, for one claim."""
    return best_all(_one(target), **options)[0]


def simulate(
    target: Target,
    values: Mapping[str, float | Sequence[float]] | None = None,
    *,
    experiments: "Sequence[Experiment]" = (),
    seeds: Sequence[int] = (0,),
    problems: Sequence[str] = ("quadratic", "huber", "ratio"),
    noise: str = "sign",
    dimension: int = 4,
    trials: int = 256,
    executor: Executor | None = None,
) -> list[Trial]:
    """Run every combination of values, problems and seeds. Given `experiments` stand in for the toy `problems`."""
    claim = _one(target)
    grid = {key: value if isinstance(value, Sequence) else [value] for key, value in (values or {}).items()}
    known = {
        *claim.model.inputs,
        *claim.model.choices,
        "gap",
        "sigma",
        *(key for e in experiments for key in e.bind),
    } - set(claim.model.opaque)
    grid = {respelt(key, known): row for key, row in grid.items()}
    for key in grid.keys() - known:
        raise InputError(f"`{key}` is no parameter of it.{nearest(key, known)}", claim=claim.name)
    settings = [dict(zip(grid, row, strict=True)) for row in product(*grid.values())]
    automatic = [(problem, noise, dimension, trials) for problem in problems]
    runs = list(product(settings, experiments or automatic, seeds))
    fields = {key: value for key, value in claim.fields.items() if key not in ("steps", "revises", "witness")}
    with Pool(JOBS, len(runs), executor) as pool:
        jobs = [pool.submit(float("inf"), "simulate", fields, *run) for run in runs]
        try:
            return [job.result() for job in jobs]
        except Stopped as error:
            raise InputError(f"a simulation stopped: {error}.", claim=claim.name) from None
