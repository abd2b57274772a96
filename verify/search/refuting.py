"""Look for an example of a claim's hypotheses, and for counterexamples to its steps and its conclusion."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice, product
from typing import Any

from ..kernel.algebra import Frac
from ..kernel.context import Context
from ..kernel.verdicts import failure
from ..language.errors import Rejected
from ..language.statement import Statement
from ..language.tree import Expr, clauses
from ..montecarlo.population import Population
from ..montecarlo.survey import Survey
from .budget import Budget
from .counterexamples import counterexamples, example, tightest
from .essence import joined, split
from .linear import breaking_point


class Refuter:
    """`formulas` has the steps under "1", "2", ... and then "show". `witnesses` has those keys too, and "example".

    A witness may only leave its formula undefined; `false` has the keys of those that make it false.
    """

    def __init__(self, statement: Statement, formulas: Mapping[str, Expr], budget: Budget, seed: int) -> None:
        self.statement, self.formulas, self.budget = statement, formulas, budget
        essence, rest = split(statement)
        self._rest = rest and _example_of(rest, seed)
        self.survey = Survey(essence if self._rest or not rest else statement, seed)
        self.witnesses: dict[str, Any] = {}
        self.false: set[str] = set()
        self._pushed: set[str] = set()

    def accept(self, key: str, witness: Any) -> None:
        self.witnesses[key] = witness
        self.false.add(key)

    def _add(self, key: str, witness: Any) -> None:
        """Complete an instance of the essence, and keep it if the kernel agrees."""
        whole = joined(witness, self._rest) if self._rest else witness
        with suppress(Rejected):
            place = failure(self.statement, whole, self.formulas.get(key), only_in_leaps=True)
            if place or key == "example":
                self.witnesses[key] = whole
            if place and place.sides:
                self.false.add(key)

    def among(self, batches: Iterable[Population], keys: Collection[str]) -> None:
        """Look through batches of instances, until each of these formulas is false."""
        if self.false.issuperset(keys):
            return
        for batch in batches:
            self.budget.spend(0)
            if "example" not in self.witnesses and (found := example(batch)):
                self._add("example", found)
            for key in (key for key in keys if key not in self.false):
                for witness, _ in islice(counterexamples(batch, self.formulas[key], key in self.witnesses), 1):
                    self._add(key, witness)
            if self.false.issuperset(keys):
                return

    def plainly(self) -> None:
        """Without drawing: try all names at 1 and at 0, and where the claim is linear in them, a linear program."""
        labels, context = self.statement.names("scalars", "integers", "vectors"), Context.of(self.statement, {})
        options = [dict.fromkeys(labels, "1"), dict.fromkeys(labels, "0")]
        with suppress(Rejected, OverflowError):
            facts = [context.read(fact) for fact in context.facts]
            goals = [Frac.of(-1), *(context.read(clause).value for clause in clauses(self.statement.goal))]
            options += filter(None, (breaking_point(goal, facts) for goal in goals))
        for values, key in product(options, ("example", "show")):
            with suppress(Rejected):
                place = failure(self.statement, {"values": values}, self.formulas.get(key))
                if key == "example":
                    self.witnesses.setdefault(key, {"values": values})
                elif place and place.sides:
                    self.accept(key, {"values": values})
                    return

    def closer(self, key: str) -> Iterator[Population]:
        """Instances that have been pushed towards breaking a formula. This is done once for each."""
        if key not in self.witnesses and key not in self._pushed:
            self._pushed.add(key)
            yield from self.survey.closest(self.formulas[key], 30, tick=self.budget.spend)

    def prolong(self) -> None:
        """An instance that breaks a step often breaks the conclusion once it has run for longer."""
        found = [witness for key, witness in self.witnesses.items() if key not in ("example", "show")]
        for witness, horizon, label in product(found, (3, 5, 8, 12, 20, 50, 200), self.statement.names("integers")):
            if "show" not in self.false and len(witness.get("probabilities", [1])) ** horizon < 500:
                self.budget.spend(horizon)
                self._add("show", {**witness, "values": witness["values"] | {label: horizon}})

    def go_far(self, key: str) -> None:
        """Push scale, dependence, dimension and horizon. Beyond what can be run, the tightest long run is bounded."""
        keys, last = dict.fromkeys(["show", key]), None
        if self.false.issuperset(keys):
            return
        for batch in self.survey.far(lambda: self.budget.spend(0)):
            before = len(self.false)
            self.among([batch], keys)
            if len(self.false) > before:
                self.survey.batches.append(batch)
            if self.false.issuperset(keys):
                return
            last = batch if batch.shape.is_long else last
        if last and (witness := tightest(last, self.formulas[key])):
            labels = [label for label, n in last.shape.integers.items() if n > 1]
            for horizon in (10**4, 10**6, 10**9, 10**15):
                self.budget.spend(0)
                if key not in self.false:
                    self._add(key, {**witness, "values": witness["values"] | dict.fromkeys(labels, horizon)})


def _example_of(statement: Statement, seed: int) -> Any:
    batches = (batch for batch in Survey(statement, seed).up_to(7) if batch.shape.dimension == 1)
    return next(filter(None, map(example, batches)), None)
