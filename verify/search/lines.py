"""The lines of a certificate: formulas with their proofs, each of which may use those before it."""

from collections.abc import Mapping
from contextlib import suppress

from ..kernel.context import Context
from ..kernel.definedness import required
from ..kernel.normal import Normal
from ..kernel.proofs import Proof
from ..kernel.rules import check
from ..language.errors import Rejected
from ..language.statement import Citation
from ..language.time import Time
from ..language.tree import BINDERS, Expr, clauses
from .prover import Effort, Goal, Prover
from .terms import says_nonzero

WORK = 12_000  # for one step


class Lines:
    """`models` has the proofs of a similar claim, which are tried first.

    `horizons` says up to which index each recursion is proved to be defined.
    """

    def __init__(self, context: Context, prover: Prover, models: Mapping[Expr, Proof]) -> None:
        self.context, self.prover, self.models = context, prover, models
        self.statement = context.normal.statement
        self.proved: list[tuple[Expr, Proof]] = []
        self.horizons: dict[str, Expr] = {}
        self._given = set(context.facts)
        self._horizons_in_use = False

    def add(self, formula: Expr, effort: Effort, work: float = WORK, citations: tuple[Citation, ...] = ()) -> bool:
        """Whether the formula is known now."""
        if set(clauses(formula)) <= set(self.context.facts):
            return True
        self.prover.workshop.given = frozenset(self.context.facts)
        with self.prover.budget.at_most(work), suppress(Rejected, OverflowError):  # a term may be too large
            if proof := self._modelled(formula) or self.prover.prove(
                Goal(self.context, formula, effort, (), citations)
            ):
                self.accept(formula, proof)
                return True
        return False

    def accept(self, formula: Expr, proof: Proof) -> None:
        self.proved.append((formula, proof))
        self.context = self.context.having(formula)

    def _modelled(self, formula: Expr) -> Proof | None:
        with suppress(Rejected, KeyError):
            check(self.context, self.models[formula], formula)
            return self.models[formula]
        return None

    def ends(self) -> list[Expr]:
        """Likely last indices of the recursions: around each whole number that the claim uses as one."""
        statement = self.statement
        nodes = list(statement.reach(statement.show, *(step.formula for step in statement.steps), *statement.assume))
        indices = [e.args[-1] for e in nodes if e.op in BINDERS or (e.op == "at" and e.label in statement.recursions)]
        used = [e for index in indices for e in index.walk() if e.op == "name"]
        return [horizon + k for horizon in list(dict.fromkeys(used))[:2] for k in (1, 0, 2)]

    def define(self, formula: Expr) -> Expr | None:
        """Prove the conditions under which a formula is defined, or return one that resists."""
        plain, hardest = Normal(self.statement), None
        may_move = self.statement.recursions and not self._horizons_in_use
        for end in [None, *self.ends()] if may_move else [None]:
            horizons = self.horizons if end is None else dict.fromkeys(self.statement.recursions, end)
            conditions = required(formula, plain, horizons)
            resisted = next((c for c in conditions if not self._add_condition(c)), None)
            if resisted is None:
                self.prover.workshop.idle |= set(filter(_is_dull, conditions)) - self._given
                self.horizons = horizons
                self._horizons_in_use |= any(
                    e.op == "at" and e.label in self.statement.recursions for e in formula.walk()
                )
                return None
            if end is None or Time.of(end).offset == 0:
                hardest = resisted
        return hardest

    def _add_condition(self, condition: Expr) -> bool:
        return self.add(condition, Effort.QUICK, 600) or self.add(condition, Effort.THOROUGH, 1500)


def _is_dull(condition: Expr) -> bool:
    """Whether it only says that a division or a power is defined."""
    while condition.op == "ForAll":
        condition = condition.args[0]
    return says_nonzero(condition) or (condition.op == ">" and condition.args[0].op == "max")
