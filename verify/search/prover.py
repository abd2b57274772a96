"""Prove a formula: try each strategy that suits it, until the kernel accepts a proof."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from math import inf

from ..kernel import proofs
from ..kernel.context import Context
from ..kernel.proofs import Proof
from ..kernel.rules import check
from ..language.errors import Rejected
from ..language.statement import Citation, Statement
from ..language.tree import ZERO, Expr
from .scene import Scene, Workshop
from .terms import has_sum, references

WORK, GLANCE = 2500, 400  # for one attempt; and for one in a first pass over all strategies
Attempt = Callable[[], Proof | None]


class Effort(IntEnum):
    QUICK = 0  # signs, and sums of facts
    ONE_STEP = 1  # also the laws of functions at two points
    THOROUGH = 2  # also facts from under the averages, and reductions to other goals
    FULL = 3  # also guessed lemmas, and induction on a horizon


@dataclass(frozen=True, eq=False)
class Goal:
    """`hints` are formulas whose terms are worth looking at. `tried` keeps one scene from being searched twice.

    `path` names the reductions that led to this goal, so that none is applied to its own result without end.
    """

    context: Context
    formula: Expr
    effort: Effort
    hints: tuple[Expr, ...] = ()
    citations: tuple[Citation, ...] = ()
    path: tuple[str, ...] = ()
    tried: set[object] = field(default_factory=set, init=False)

    @property
    def statement(self) -> Statement:
        return self.context.normal.statement

    @cached_property
    def is_timed(self) -> bool:
        """Whether it reads an index that is not a number. A contradiction may need any."""
        return any(time.terms for _, time in references(self.formula)) or self.formula.args == (ZERO, ZERO)

    @cached_property
    def is_recursive(self) -> bool:
        return any(e.op == "at" and e.label in self.statement.recursions for e in self.formula.walk())

    @cached_property
    def has_sum(self) -> bool:
        return has_sum(self.formula)

    def part(self, context: Context, formula: Expr, effort: Effort = Effort.FULL) -> Goal:
        """A goal on the way to this one, with at most this effort."""
        return Goal(context, formula, min(effort, self.effort), self.hints, self.citations, self.path)

    def reduced(self, how: str, context: Context, formula: Expr, effort: Effort = Effort.FULL) -> Goal:
        """As `part`, for a goal that a reduction has made."""
        return replace(self.part(context, formula, effort), path=(*self.path, how))


@dataclass(frozen=True)
class Strategy:
    """One way of attack. It needs at least this `effort`, and is for the goals that it `suits`.

    `share` limits its work, as a multiple of that for one attempt.
    """

    name: str
    attempts: Callable[[Prover, Goal], Iterable[Attempt]]
    effort: Effort = Effort.QUICK
    suits: Callable[[Goal], object] = lambda goal: True
    share: float = inf


class Prover:
    """`strategies` gives those for a goal, in order."""

    def __init__(self, workshop: Workshop, strategies: Callable[[Goal], Sequence[Strategy]]) -> None:
        self.workshop, self.budget, self.strategies = workshop, workshop.budget, strategies
        self.work: float = WORK
        self.was_cut_short = False  # whether more work could change an answer
        self.aside = False  # whether a side condition is being proved

    @contextmanager
    def glancing(self) -> Iterator[None]:
        self.work = GLANCE
        try:
            yield
        finally:
            self.work = WORK

    @contextmanager
    def limited(self, share: float) -> Iterator[None]:
        """Leave the block after this multiple of the work for one attempt."""
        end = self.budget.spent + share * self.work
        with self.budget.at_most(share * self.work):
            yield
        self.was_cut_short |= self.budget.spent >= end

    def prove(self, goal: Goal) -> Proof | None:
        """A proof that the kernel has checked. A goal on the way is given up as soon as an instance breaks it."""
        if goal.formula in goal.context.facts and goal.formula.op != "ForAll":
            return proofs.fact(goal.formula)
        suitable = (s for s in self.strategies(goal) if goal.effort >= s.effort and s.suits(goal))
        for count, strategy in enumerate(suitable):
            if count == 1 and goal.effort and self.workshop.breaks(goal.context, goal.formula):
                break
            with self.limited(strategy.share), suppress(Rejected):
                for attempt in strategy.attempts(self, goal):
                    with suppress(Rejected):
                        if proof := attempt():
                            check(goal.context, proof, goal.formula)
                            return proof
        return None

    def scene(self, goal: Goal) -> Scene:
        """One with no facts yet."""
        return Scene(goal.context, goal.formula, self.workshop, goal.hints)

    def side_condition(self, context: Context, formula: Expr, effort: Effort = Effort.THOROUGH) -> Proof | None:
        """A short search, which may not ask for further ones."""
        if self.aside:
            return None
        self.aside = True
        try:
            with self.budget.at_most(GLANCE):
                return self.prove(Goal(context, formula, effort, path=("aside",)))
            return None
        finally:
            self.aside = False
