"""Search for everything that a claim's certificate can hold."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import product, takewhile
from typing import Any

import numpy as np

from ..kernel.axioms import arguments, ge, gt
from ..kernel.context import Context
from ..kernel.definedness import FALSE, FOREVER, required
from ..kernel.normal import UNIT, Normal
from ..kernel.rules import check
from ..kernel.verdicts import Certificate, failure, fingerprint, judge
from ..language.errors import Rejected
from ..language.printing import text
from ..language.sorts import VECTOR
from ..language.statement import Statement
from ..language.time import Time
from ..language.tree import ZERO, Expr, at, bound, clauses, name, term
from ..montecarlo.population import Population
from ..montecarlo.survey import Survey
from .budget import Budget, OutOfTime
from .counterexamples import counterexamples, example
from .direct import Direct
from .facts import Proof, axiom
from .scene import Scene, Workshop
from .tactics import FULL, GLANCE, ONE_STEP, QUICK, Prover
from .terms import says_nonzero

FIRST_DRAWS, LATER_DRAWS, LAST_DRAWS = 7, 24, 64
WORK = 12_000
_LEMMAS: dict[str, Certificate] = {}  # of the cited claims that this process has proved


def searched(
    statement: Statement, budget: Budget, witness: Any = None, seed: int = 0, model: Certificate | None = None
) -> Search:
    """A finished search, after one for each cited claim. The proofs of a `model` are tried wherever they fit."""
    cited = statement.cited
    _LEMMAS.update({lemma.claim: lemma for lemma in model.lemmas.values()} if model else {})
    for lemma in (lemma for lemma in cited.values() if fingerprint(lemma) not in _LEMMAS):
        if judge(lemma, certificate := searched(lemma, budget).certificate).verdict == "proved":
            _LEMMAS[fingerprint(lemma)] = certificate
    lemmas = {title: _LEMMAS[key] for title, lemma in cited.items() if (key := fingerprint(lemma)) in _LEMMAS}
    with np.errstate(all="ignore"):
        search = Search(statement, budget, lemmas, witness, seed)
        search.models = dict(model.lines if model else ())
        search.run()
    return search


def decide(statement: Statement, budget: Budget) -> str:
    """The kernel's verdict on a side question, where a proof counts only with an example."""
    found = judge(statement, searched(statement, budget).certificate)
    budget.spend(0)
    return "unknown" if found.verdict == "proved" and not found.has_example else found.verdict


class Search:
    """Counterexamples are looked for before and after proofs. `certificate` is whole at every moment."""

    def __init__(
        self,
        statement: Statement,
        budget: Budget,
        lemmas: Mapping[str, Certificate],
        witness: Any = None,
        seed: int = 0,
    ) -> None:
        self.statement, self.budget, self.lemmas = statement, budget, lemmas
        self.survey = Survey(statement, seed)
        self.prover = Prover(Workshop(budget), self.survey.breaks)
        self.context = Context.of(statement, {title: statement.cited[title] for title in lemmas})
        self._given = set(self.context.facts)
        self.formulas = {str(i): step.formula for i, step in enumerate(statement.steps, 1)} | {"show": statement.show}
        self.lines: list[tuple[Expr, Proof]] = []
        self.models: dict[Expr, Proof] = {}
        self.horizons: dict[str, Expr] = {}
        self.witnesses: dict[str, Any] = {} if witness is None else {"show": witness}
        self.false = set(self.witnesses)
        self.stuck: dict[str, Expr] = {}  # for each formula without a proof, the part that resisted
        self.timed_out = False
        self._pushed: set[str] = set()
        self._fixed = False  # whether a proved formula relies on `horizons`

    @property
    def certificate(self) -> Certificate:
        return Certificate(fingerprint(self.statement), tuple(self.lines), self.horizons, self.witnesses, self.lemmas)

    def run(self) -> None:
        self.stuck = dict(self.formulas)
        try:
            self._refute(self.survey.up_to(FIRST_DRAWS), list(self.formulas))
            lacking = takewhile(lambda _: "example" not in self.witnesses, self.survey.up_to(LATER_DRAWS))
            self._refute(lacking, list(self.formulas))
            if not self.witnesses and self._vacuous():
                return
            self._prolong()
            self._prove_all()
            self._refute(self.survey.up_to(LATER_DRAWS if self.stuck else 0), list(self.stuck))
            self._refute(self.survey.rescaled(), ["show"] * ("show" in self.stuck))
            self._prolong()
            for key in reversed(self.stuck):
                self._refute(self._closer(key), [key])
            self._refute(self.survey.up_to(LAST_DRAWS if set(self.stuck) - self.false else 0), list(self.stuck))
        except OutOfTime:
            self.timed_out = True

    def advice(self, key: str) -> str:
        """What was tried on a formula that stays unknown, and what would help."""
        part, formula = self.stuck[key], self.formulas[key]
        if self.timed_out:
            return "Time ran out. Raise --timeout, or split the argument into smaller `steps`."
        tried = f"No counterexample among {sum(batch.size for batch in self.survey.batches):,} instances, and"
        if part is not formula:
            condition = text(part).replace("@", "t")
            return f"{tried} it holds where it is defined. To show that it is, add a step or hypothesis: {condition}."
        summed = formula.op != "ForAll" and any(
            e.op in ("Sum", "Product") or e.label in self.statement.recursions for e in self.statement.reach(formula)
        )
        method = (
            "no proof by summing or induction" if summed else "no weighted sum of the known facts and squares gives it"
        )
        if earlier := [other for other in takewhile(key.__ne__, self.formulas) if other in {*self.stuck, *self.false}]:
            state = "false" if earlier[0] in self.false else "not proved"
            return f"{tried} {method}. It cannot use step {earlier[0]}, which is {state}: mend that first."
        if self.statement.steps:
            return f"{tried} {method}. Add a line just before {'`show`' if key == 'show' else 'this step'}."
        wanted = (
            "the inequality for one step, or the invariant, as a ForAll" if summed else "an intermediate inequality"
        )
        return f"{tried} {method}. Add to `steps` {wanted}; or, if it is false, give a `witness`."

    def _closer(self, key: str) -> Iterator[Population]:
        if key not in {*self.witnesses, *self._pushed}:
            self._pushed.add(key)
            yield from self.survey.closest(self.formulas[key], 30, tick=self.budget.spend)

    # Instances

    def _refute(self, batches: Iterator[Population], keys: list[str]) -> None:
        if keys and set(keys) <= self.false:
            return
        for batch in batches if keys else []:
            self.budget.spend(0)
            if "example" not in self.witnesses and (found := example(batch)):
                self.witnesses["example"] = found
            for key in (key for key in keys if key not in self.false):
                for witness, found_at in counterexamples(batch, self.formulas[key], key in self.witnesses):
                    self.witnesses[key] = witness
                    self.false |= {key} if found_at.sides else set()
                    break
            if set(keys) <= self.false:
                return

    def _prolong(self) -> None:
        """An instance that breaks a step often breaks the conclusion once it has run for longer."""
        integers = self.statement.names("integers")
        found = [witness for key, witness in self.witnesses.items() if key not in ("example", "show") and integers]
        for witness, horizon in product(found, (3, 5, 8, 12, 20, 50, 200)):
            if (
                "show" in self.stuck
                and "show" not in self.false
                and len(witness.get("probabilities", [1])) ** horizon < 500
            ):
                longer = {**witness, "values": witness["values"] | {integers[0]: horizon}}
                self.budget.spend(horizon)
                with suppress(Rejected):
                    if (broken := failure(self.statement, longer, self.statement.show)) and broken.sides:
                        self.witnesses["show"] = longer
                        self.false.add("show")

    # Proofs

    def _line(self, formula: Expr, effort: int, work: float = WORK) -> bool:
        if set(clauses(formula)) <= set(self.context.facts):
            return True
        with self.budget.at_most(work), suppress(Rejected, OverflowError):  # a term may be too large
            if proof := self._modelled(formula) or self.prover.prove(self.context, formula, effort):
                self.lines.append((formula, proof))
                self.context = self.context.having(formula)
                return True
        return False

    def _modelled(self, formula: Expr) -> Proof | None:
        with suppress(Rejected, KeyError):
            check(self.context, self.models[formula], formula)
            return self.models[formula]
        return None

    def _prove_all(self) -> None:
        self.stuck = {key: self.formulas[key] for key in self.formulas if key not in self.false}
        if set(self.formulas) - set(self.witnesses):
            self._prelude()
        for key in (key for key in self.formulas if key not in self.witnesses):
            formula = self.statement.expand(self.formulas[key])
            undefined = self._defined(formula)
            if not self._attack(key, formula):
                continue
            if undefined := undefined and self._defined(formula):
                self.stuck[key] = undefined
            else:
                del self.stuck[key]

    def _attack(self, key: str, formula: Expr) -> bool:
        """Among many facts, first glance at every way of attack, so that none uses up the work of the others."""
        prover = self.prover
        prover.citations = self.statement.steps[int(key) - 1].citations if key != "show" else ()
        try:
            if any(fact.op == "ForAll" for fact in self.context.facts):
                with prover.limited(GLANCE):
                    if self._line(formula, FULL, WORK / 3):
                        return True
                self._refute(self.survey.up_to(LATER_DRAWS), list(self.stuck))
                for doubted in ("show", key):
                    self._refute(self._closer(doubted), list(dict.fromkeys([doubted, key])))
            return key not in self.witnesses and self._line(formula, FULL, WORK / (4 if "show" in self.false else 1))
        finally:
            prover.citations = ()

    def _prelude(self) -> None:
        """The signs of whole numbers, parameters, scalar recursions and monotone sequences."""
        statement = self.statement
        for n in (name(label) for label in statement.names("integers") if not statement.declared[label].indexed):
            if not Scene(self.context, ge(n), self.prover.workshop).shows(ge(n)):
                _ = self._line(gt(n), QUICK, 300) or self._line(ge(n), QUICK, 300)
        for a in (
            name(label)
            for label in statement.names("scalars")
            if statement.steps and not statement.declared[label].indexed
        ):
            _ = self.context.value(a) in self.context.normal.nonzero or self._line(gt(a), QUICK, 100)
        for label, d in statement.recursions.items():
            x = at(label, bound("t"))
            for relation in [ge(x, 1), gt(x), ge(x)][d.starts[0] is not term(1) :] if d.sort != VECTOR else []:
                if any(
                    self._line(Expr("ForAll", relation, term(d.first), end, label="t"), QUICK, 500)
                    for end in (FOREVER, *self._ends()[:2])
                ):
                    break
        for h in (c for formula in statement.hypotheses for c in clauses(formula) if c.op == "ForAll"):
            read = {e for e in h.args[0].walk() if e.op == "at"}
            for x in (
                e for e in read if statement.kind(e) == "scalars" and read == {e, at(e.label, bound(h.label) + 1)}
            ):
                self._line(Expr("ForAll", ge(x), h.args[1], h.args[2] + 1, label=h.label), QUICK, 300)

    def _ends(self) -> list[Expr]:
        return [name(label) + k for label in self.statement.names("integers")[:1] for k in (1, 0, 2)]

    def _defined(self, formula: Expr) -> Expr | None:
        """Prove the conditions of definedness, or return one that resists."""
        plain, hardest = Normal(self.statement), None
        for end in [None] + ([] if self._fixed or not self.statement.recursions else self._ends()):
            horizons = self.horizons if end is None else dict.fromkeys(self.statement.recursions, end)
            resisted = next(
                (
                    c
                    for c in required(formula, plain, horizons)
                    if not (self._line(c, QUICK, 600) or self._line(c, ONE_STEP, 1500))
                ),
                None,
            )
            if resisted is None:
                self.prover.workshop.idle |= set(filter(says_nonzero, required(formula, plain, horizons))) - self._given
                self.horizons = horizons
                self._fixed |= any(e.op == "at" and e.label in self.statement.recursions for e in formula.walk())
                return None
            hardest = resisted if end is None or Time.of(end).offset == 0 else hardest
        return hardest

    def _vacuous(self) -> bool:
        """Look for a contradiction, also at the origin and at points at a distance from it."""
        statement = self.statement
        self._prelude()
        functions = [statement.reference(label, 0) for label in statement.names("functions", "samples", "maps")]
        distances = [term(1)] if functions else []
        for f in functions:
            for limit, mu in (
                (a, b) for a in arguments(statement, f, "lipschitz") for b in arguments(statement, f, "strongly_convex")
            ):
                distances += [(limit * 2 + 1) / mu] * self._line(gt(mu), QUICK, 300)
        for distance in distances:
            with self.budget.at_most(WORK / 4), suppress(Rejected):
                scene = self.prover.scene(self.context, FALSE, (), 0, False)
                scene.add(axiom("unit"))
                if proof := Direct(scene, {f: [ZERO, distance * UNIT] for f in functions}).prove():
                    check(self.context, proof := scene.close(proof), FALSE)
                    self.lines.append((FALSE, proof))
                    return True
        return self._line(FALSE, FULL, WORK / 2)
