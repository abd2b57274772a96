"""Hold the verdicts of `verify` against the plain evaluator."""

import random
import traceback
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from unittest.mock import patch

import numpy as np
from citations import Case, draft_citation
from curves import Unclear
from evaluator import Instance
from generator import draft, draft_costly, near_miss
from instances import admissible

from verify import Claim, InputError

CITATION_SHARE = 0.25
COSTLY_SHARE, COSTLY_WORK = 0.03, 5  # so many claims get so many times the work, when blind
COSTLY_STRATEGIES = ("differentiate", "chain the steps", "relate the averages")
NEAR_MISS_SHARE = 0.7
BROKEN = ("refuted", "undefined")
TRUTHS = {"refuted": "false", "undefined": "undefined", "proved": "true"}


@dataclass
class Trial:
    """What came of one claim. `verdict` is that of `show`, and `evidence` says whether an instance confirms it."""

    case: Case
    verdict: str = "error"
    evidence: str = ""
    fault: str = ""
    steps: list = field(default_factory=list)
    blind_verdict: str = ""


def costly_strategies_first():
    """A short search never reaches these strategies, and only they use some of the rules and laws."""
    from verify.search.prover import Effort
    from verify.search.strategies import strategies

    def reordered(goal):
        usual = strategies(goal)
        costly = [s for name in COSTLY_STRATEGIES for s in usual if s.name == name and s.effort == Effort.THOROUGH]
        return usual if goal.path else [*costly, *usual]

    return patch("verify.search.certify.strategies", reordered)


def decide(claim, work, blind):
    """The kernel's verdicts on "show" and on the steps "1", "2", ..., and the witnesses that it accepted.

    A `blind` search never looks at instances, so that a false claim reaches the prover and the kernel's rules.
    Work limits it, so it is the same on every machine. Instances cost little work, so the clock limits the other.
    Only this function and the one above use the internals of `verify`.
    """
    from verify.kernel.verdicts import judge
    from verify.search.budget import Budget
    from verify.search.certify import Search

    def searched(statement):
        lemmas = {}
        for title, lemma in statement.cited.items():
            certificate = searched(lemma)
            if judge(lemma, certificate).verdict in ("proved", "vacuous"):
                lemmas[title] = certificate
        budget = Budget(seconds=work / (30 if blind else 1000))
        search = Search(statement, budget, lemmas, blind=blind)
        with np.errstate(all="ignore"), budget.at_most(work):
            search.run()
        return search.certificate

    certificate = searched(claim.statement)
    judgement = judge(claim.statement, certificate)
    steps = {str(number): verdict for number, verdict in enumerate(judgement.steps, 1)}
    return {"show": judgement.verdict, **steps}, certificate.witnesses


def as_claim(keys):
    """A `Claim`, with one for the lemma that its steps cite."""
    steps = keys.get("steps", [])
    if steps and isinstance(steps[0], dict):
        lemma = Claim("lemma", **steps[0]["cite"]["claim"])
        steps = [step | {"cite": step["cite"] | {"claim": lemma}} for step in steps]
    return Claim(**keys | {"steps": steps})


def relations(claim, key):
    """The texts of "show", or of the step with this number."""
    if key == "show":
        return claim["show"]
    step = claim["steps"][int(key) - 1]
    return [step["show"] if isinstance(step, dict) else step]


def against_instances(claim, verdict, rng, wanted=20, keys=("show",)):
    """The evidence that the formulas with these keys are `proved` or `vacuous`, and the fault if there is one."""
    evidence = "unconfirmed"
    texts = list(dict.fromkeys(text for key in keys for text in relations(claim, key)))
    for witness, instance in admissible(claim, rng, wanted, tries=5 * wanted):
        for text in texts:
            truth = instance.truth(text)
            if verdict == "vacuous" or truth in ("false", "undefined"):
                return "contradicted", f"{verdict}, but the hypotheses hold and {text} is {truth} at {witness}"
            if truth == "true":
                evidence = "confirmed"
    return evidence, ""


def against_witness(claim, verdict, witness, key="show"):
    """The same for a counterexample, or for any instance at which a formula is said to be proved."""
    instance = Instance(claim, witness)
    with suppress(Unclear):
        if unmet := instance.unmet():
            return "contradicted", f"{verdict}, but {unmet} is not met at {witness}"
        truth = instance.truth(*relations(claim, key))
        if truth == TRUTHS.get(verdict):
            return "confirmed", ""
        if truth != "unclear":
            return "contradicted", f"{verdict}, but {relations(claim, key)} is {truth} at {witness}"
    return "unconfirmed", ""


def findings(claim, verdicts, blind_verdicts, witnesses, rng):
    """Each test of a verdict of either search: the keys that it is about, the evidence, and the fault if any."""
    for key, verdict in verdicts.items():
        if verdict in BROKEN:
            yield [key], *against_witness(claim, verdict, witnesses[key], key)
    for verdict in ("proved", "vacuous"):
        keys = [key for key in verdicts if verdict in (verdicts[key], blind_verdicts[key])]
        for key in keys:
            for witness in witnesses.values():
                yield [key], *against_witness(claim, verdict, witness, key)
            if verdicts[key] in BROKEN:
                yield [key], "contradicted", f"{relations(claim, key)} is {verdicts[key]}, but {verdict} when blind"
        if keys:
            yield keys, *against_instances(claim, verdict, rng, wanted=12, keys=keys)


def examine(case, rng, work):
    """Search with and without counterexamples, and test every verdict."""
    claim, trial = case.fields(), Trial(case)
    try:
        read = as_claim(claim)
        verdicts, witnesses = decide(read, work, blind=False)
        with costly_strategies_first() if case.is_costly else nullcontext():
            blind_verdicts, _ = decide(read, work * COSTLY_WORK if case.is_costly else work, blind=True)
        trial.blind_verdict = blind_verdicts["show"]
        trial.verdict, *trial.steps = (
            blind_verdicts[key] if verdict == "unknown" else verdict for key, verdict in verdicts.items()
        )
        for keys, evidence, fault in findings(claim, verdicts, blind_verdicts, witnesses, rng):
            if fault:
                trial.evidence, trial.fault = evidence, fault
                break
            if "show" in keys and trial.evidence != "confirmed":
                trial.evidence = evidence
    except InputError:
        trial.verdict = "refused"
    except Exception:
        trial.fault = traceback.format_exc(limit=-4)
    return trial


def trials(count, seed, work, citation_share=CITATION_SHARE):
    """Most proved claims are followed by a near miss. The claims depend on the seed, and not on the clock."""
    trial = None
    for number in range(count):
        rng = random.Random(f"{seed} {number}")
        if trial and trial.blind_verdict == "proved" and rng.random() < NEAR_MISS_SHARE:
            case = replace(trial.case, line=near_miss(rng, trial.case.line))
        elif rng.random() < citation_share:
            case = draft_citation(rng)
        elif rng.random() < COSTLY_SHARE:
            case = Case(draft_costly(rng), is_costly=True)
        else:
            case = Case(draft(rng))
        trial = examine(case, rng, work)
        yield trial
