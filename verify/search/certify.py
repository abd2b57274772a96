"""Search for everything that a claim's certificate can hold."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, takewhile
from typing import Any

import numpy as np

from ..kernel.context import Context
from ..kernel.proofs import Proof
from ..kernel.verdicts import Certificate, judge, wording
from ..language.statement import Citation, Statement
from ..language.tree import Expr, clauses
from .budget import Budget, OutOfTime
from .facts import formulas_in
from .lines import WORK, Lines
from .prelude import add_signs
from .prover import Effort, Prover
from .refuting import Refuter
from .scene import Workshop
from .strategies import MANY_NAMES, strategies
from .vacuity import find_contradiction

FIRST_DRAWS, LATER_DRAWS, LAST_DRAWS = 7, 24, 64  # batches of instances, in all
_LEMMAS: dict[str, Certificate] = {}  # of the cited claims that this process has proved, by their wording


def searched(
    statement: Statement,
    budget: Budget,
    witness: Any = None,
    seed: int = 0,
    model: Certificate | None = None,
    blind: bool = False,
) -> Search:
    """A finished search, after one for each cited claim. The proofs of a `model` are tried wherever they fit.

    A `blind` search draws no instances. A false claim then reaches the prover, which is a harder test of the kernel.
    """
    lemmas = {}
    for title, lemma in statement.cited.items():
        key = repr([wording(lemma), *((name, wording(inner)) for name, inner in lemma.cited.items())])
        if model and title in model.lemmas and model.lemmas[title].statement == wording(lemma):
            _LEMMAS[key] = model.lemmas[title]
        if key not in _LEMMAS:
            certificate = searched(lemma, budget, blind=blind).certificate
            if judge(lemma, certificate).verdict == "proved":
                _LEMMAS[key] = certificate
        if key in _LEMMAS:
            lemmas[title] = _LEMMAS[key]
    search = Search(statement, budget, lemmas, seed, dict(model.lines) if model else {}, blind)
    if witness is not None:
        search.refuter.accept("show", witness)
    with np.errstate(all="ignore"):
        search.run()
    return search


def decide(statement: Statement, budget: Budget) -> str:
    """The kernel's verdict on a side question, where a proof counts only with an example."""
    found = judge(statement, searched(statement, budget).certificate)
    budget.spend(0)
    return "unknown" if found.verdict == "proved" and not found.has_example else found.verdict


class Search:
    """Counterexamples are looked for before and after proofs. `certificate` is whole at every moment.

    `stuck` has, for each step or "show" without a proof, the formula or the condition of definedness that resisted.
    """

    def __init__(
        self,
        statement: Statement,
        budget: Budget,
        lemmas: Mapping[str, Certificate],
        seed: int = 0,
        models: Mapping[Expr, Proof] | None = None,
        blind: bool = False,
    ) -> None:
        self.statement, self.budget, self.lemmas, self.blind = statement, budget, lemmas, blind
        self.formulas = {str(i): step.formula for i, step in enumerate(statement.steps, 1)} | {"show": statement.show}
        self.refuter = Refuter(statement, self.formulas, budget, seed)
        self.survey = self.refuter.survey
        if blind:
            self.survey.rounds = LAST_DRAWS
        context = Context.of(statement, {title: statement.cited[title] for title in lemmas})
        self.lines = Lines(context, Prover(Workshop(budget, self.survey), strategies), models or {})
        self.stuck: dict[str, Expr] = dict(self.formulas)
        self.timed_out = False
        self._contexts: dict[str, Context] = {}

    @property
    def certificate(self) -> Certificate:
        lines, witnesses = self.lines, self.refuter.witnesses
        return Certificate(wording(self.statement), tuple(lines.proved), lines.horizons, witnesses, self.lemmas)

    def run(self) -> None:
        refuter, survey = self.refuter, self.survey
        try:
            if len(self.statement.declared) > MANY_NAMES and self._is_plain():
                return
            refuter.among(survey.up_to(FIRST_DRAWS), self.formulas)
            if set(self.formulas) - set(refuter.witnesses):
                add_signs(self.lines)
            if not refuter.witnesses and find_contradiction(self.lines):
                return
            refuter.among(
                takewhile(lambda _: "example" not in refuter.witnesses, survey.up_to(LATER_DRAWS)), self.formulas
            )
            refuter.prolong()
            self.stuck = {key: formula for key, formula in self.formulas.items() if key not in refuter.false}
            for key in self.formulas:
                if key == "show" and refuter.false and key not in refuter.witnesses:  # its proof has a false step
                    self._refute_the_rest()
                if key not in refuter.witnesses:
                    self._prove(key)
            self._refute_the_rest()
        except OutOfTime:
            self.timed_out = True

    def _is_plain(self) -> bool:
        """Drawing instances is slow among many names. So first try plain instances, and a quick proof."""
        goal = self.statement.goal
        if self.statement.steps:
            return False
        self.refuter.plainly()
        if "show" in self.refuter.false:
            self.stuck.clear()
            return True
        if "example" not in self.refuter.witnesses:
            return False
        with self.lines.prover.glancing():
            is_proved = not self.lines.define(goal) and self.lines.add(goal, Effort.QUICK, WORK / 4)
        if is_proved:
            self.stuck.clear()
        return is_proved

    def _refute_the_rest(self) -> None:
        refuter, survey = self.refuter, self.survey
        refuter.among(survey.up_to(LATER_DRAWS), self.stuck)
        if "show" in self.stuck:
            refuter.among(survey.rescaled(), ["show"])
            refuter.prolong()
        for key in reversed(self.stuck):
            refuter.among(refuter.closer(key), [key])
        refuter.among(survey.up_to(LAST_DRAWS), self.stuck)

    def _prove(self, key: str) -> None:
        formula = self.statement.expand(self.formulas[key])
        resisted = self.lines.define(formula)
        with self._narrowed(key):
            is_proved = self._attack(key, formula)
        if is_proved:
            resisted = resisted and self.lines.define(formula)  # the formula itself may help
            if resisted:
                self.stuck[key] = resisted
            else:
                del self.stuck[key]

    def context_of(self, key: str) -> Context:
        """What was known when the search turned to a formula."""
        return self._contexts.get(key, self.lines.context)

    def would_follow_from(self, key: str) -> str | None:
        """An earlier step without a proof from which, if it is assumed, this formula is proved."""
        earlier = takewhile(lambda other: other != key, self.formulas)
        open_steps = [other for other in earlier if other in self.stuck or other in self.refuter.witnesses]
        assumed = [self.statement.expand(self.formulas[other]) for other in open_steps]
        if not assumed:
            return None
        prover, formula = Prover(Workshop(self.budget), strategies), self.statement.expand(self.formulas[key])
        lines = Lines(self.context_of(key).having(Expr("and", *assumed)), prover, {})
        with prover.glancing():
            lines.add(formula, Effort.FULL, WORK / 6, self._citations(key))
        used = formulas_in(lines.proved[-1][1]) if lines.proved else set(clauses(formula))
        pairs = zip(open_steps, assumed, strict=True)
        return next((other for other, step in pairs if not used.isdisjoint(clauses(step))), None)

    def _citations(self, key: str) -> tuple[Citation, ...]:
        return self.statement.steps[int(key) - 1].citations if key != "show" else ()

    @contextmanager
    def _narrowed(self, key: str) -> Iterator[None]:
        """Leave out the earlier steps that a step does not name, if it names any."""
        workshop, steps = self.lines.prover.workshop, self.statement.steps
        sources = steps[int(key) - 1].sources if key != "show" else None
        before = set(workshop.idle)
        if sources is not None:
            each = [set(clauses(self.statement.expand(step.formula))) for step in steps]
            named = set(chain(*map(clauses, self.statement.hypotheses))).union(
                *(each[number - 1] for number in sources)
            )
            workshop.idle |= set(chain(*each)) - named
        try:
            yield
        finally:
            workshop.idle = before

    def _attack(self, key: str, formula: Expr) -> bool:
        """First glance at every strategy, so that none uses up the work of the others."""
        lines, refuter = self.lines, self.refuter
        citations, self._contexts[key] = self._citations(key), lines.context
        lines.prover.was_cut_short = False
        with lines.prover.glancing():
            before = self.budget.spent
            if lines.add(formula, Effort.FULL, WORK / (4 if "show" in refuter.false else 1.5), citations):
                return True
        is_exhausted = not lines.prover.was_cut_short and self.budget.spent < before + WORK / 4
        refuter.among(self.survey.up_to(LATER_DRAWS), self.stuck)
        for doubted in ("show", key):
            refuter.among(refuter.closer(doubted), dict.fromkeys([doubted, key]))
        if not self.blind:
            refuter.go_far(key)
        if is_exhausted:
            return False
        work = WORK / 4 if "show" in refuter.false else WORK
        return key not in refuter.witnesses and lines.add(formula, Effort.FULL, work, citations)
