"""`verify simulate`."""

from argparse import Namespace

from ..claims.sources import load
from ..explain.results import Trial
from ..language.errors import InputError
from ..running import runner
from .shared import assignments, cluster, distinct_names, print_json, print_table, real


def _row(trial: Trial) -> list[str]:
    start = [
        trial.experiment,
        ", ".join(f"{name} = {x:.6g}" for name, x in {**trial.values, **trial.parameters}.items()),
        str(trial.seed),
    ]
    if not (s := trial.simulation):
        return [*start, "not run", "", "", "", trial.error]
    interval, used = "{:.3g} to {:.3g}".format(*s.interval), "" if s.used is None else f"{s.used:.2%}"
    return [*start, s.outcome, f"{s.left:.6g}", f"{s.right:.6g}", used, s.reason or interval]


def simulate(options: Namespace) -> int:
    if not options.targets:
        raise InputError("name the file or result to simulate.")
    claims = load(*options.targets)
    values = {name: list(map(real, ",".join(texts).split(","))) for name, texts in assignments(options).items()}
    wishes = {"noise": options.noise, "dimension": options.dimension, "trials": options.trials}
    wishes |= {"problems": options.problem} if options.problem else {}
    seeds = range(options.seed, options.seed + options.seeds)
    with cluster(options) as executor:
        found = [runner.simulate(claim, values, seeds=seeds, executor=executor, **wishes) for claim in claims]
    if options.json:
        print_json([{"name": claim.name, "trials": trials} for claim, trials in zip(claims, found, strict=True)])
    else:
        for name, trials in zip(distinct_names(claims), found, strict=True):
            head = name, "parameters", "seed", "outcome", "left", "right", "used", "left - right"
            print_table(head, map(_row, trials))
    outcomes = [{trial.simulation.outcome for trial in trials if trial.simulation} for trials in found]
    if any("violated" in seen and claim.expect == "proved" for claim, seen in zip(claims, outcomes, strict=True)):
        return 1
    return 3 if any(not seen or seen & {"overflow", "inconclusive"} for seen in outcomes) else 0
