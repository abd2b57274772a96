"""Hold the verdicts of `verify` against the plain evaluator."""

import random
import traceback
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from curves import Unclear
from evaluator import Instance
from generator import draft, fields, near_miss
from instances import admissible

from verify import Claim
from verify.kernel.verdicts import judge
from verify.language.errors import InputError
from verify.search.budget import Budget
from verify.search.certify import Search
from verify.search.prover import Prover
from verify.search.scene import Workshop

BLIND_SHARE = 0.5


class Blind(Search):
    """Never looks at instances, so that a false claim reaches the prover and the kernel's rules."""

    def __init__(self, statement, budget, lemmas):
        super().__init__(statement, budget, lemmas)
        self.prover = Prover(Workshop(budget), lambda *_: False)

    def _refute(self, batches, keys):
        pass


@dataclass
class Trial:
    line: str
    verdict: str = "error"
    evidence: str = ""  # "confirmed" by an admissible instance, or not
    fault: str = ""


def decide(claim, work, kind=Search):
    """The kernel's verdict, and the witnesses that it accepted."""
    statement, budget = Claim(**claim).statement, Budget(seconds=work / 300)
    with np.errstate(all="ignore"):
        search = kind(statement, budget, {})
        with budget.at_most(work):
            search.run()
    return judge(statement, search.certificate).verdict, search.witnesses


def against_instances(claim, verdict, rng, wanted=20):
    """The evidence for `proved` or `vacuous`, and the fault if there is one."""
    evidence = "unconfirmed"
    for witness, instance in admissible(claim, rng, wanted, tries=5 * wanted):
        truth = instance.truth(*claim["show"])
        if verdict == "vacuous" or truth in ("false", "undefined"):
            return "contradicted", f"{verdict}, but the hypotheses hold and show is {truth} at {witness}"
        evidence = "confirmed" if truth == "true" else evidence
    return evidence, ""


def against_witness(claim, verdict, witness):
    """The same for a counterexample, or for the example of a proved claim."""
    instance = Instance(claim, witness)
    with suppress(Unclear):
        if unmet := instance.unmet():
            return "contradicted", f"{verdict}, but {unmet} is not met at {witness}"
        truth = instance.truth(*claim["show"])
        if truth == {"refuted": "false", "undefined": "undefined", "proved": "true"}[verdict]:
            return "confirmed", ""
        if truth != "unclear":
            return "contradicted", f"{verdict}, but show is {truth} at {witness}"
    return "unconfirmed", ""


def examine(line, rng, work):
    claim, trial = fields(line), Trial(line)
    try:
        trial.verdict, witnesses = decide(claim, work)
        if trial.verdict in ("refuted", "undefined"):
            trial.evidence, trial.fault = against_witness(claim, trial.verdict, witnesses["show"])
            if rng.random() < BLIND_SHARE and (blind := decide(claim, work, Blind)[0]) != "unknown":
                trial.fault = f"{trial.verdict}, but also {blind} by a blind search"
        elif trial.verdict != "unknown":
            trial.evidence, trial.fault = against_instances(claim, trial.verdict, rng)
            if "example" in witnesses and not trial.fault:
                evidence, trial.fault = against_witness(claim, trial.verdict, witnesses["example"])
                trial.evidence = trial.evidence if evidence == "unconfirmed" else evidence
    except InputError:
        trial.verdict = "refused"
    except Exception:
        trial.fault = traceback.format_exc(limit=-4)
    return trial


def trials(count, seed, work):
    """Each proved claim is followed by a near miss of it."""
    trial = Trial("")
    for number in range(count):
        rng = random.Random(f"{seed} {number}")
        trial = examine(near_miss(rng, trial.line) if trial.verdict == "proved" else draft(rng), rng, work)
        yield trial
