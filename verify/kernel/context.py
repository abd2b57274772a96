"""What is known at a place in a proof."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..language.errors import require
from ..language.statement import Statement
from ..language.tree import Expr, clauses, gap
from .algebra import Frac
from .definedness import implied
from .normal import Normal
from .proofs import Proof


@dataclass(frozen=True)
class Fact:
    """`value` is ">=", ">" or "==" to zero."""

    value: Frac
    sign: str

    @property
    def absurd(self) -> bool:
        c = self.value.constant
        return c is not None and not {">=": c >= 0, ">": c > 0, "==": c == 0}[self.sign]


@dataclass(frozen=True, eq=False)
class Context:
    """Facts hold at every outcome and coordinate until a case is assumed that may hold at only some.

    `outer` is then the context before that case, and only it may be used under `E` or `trace`.
    """

    normal: Normal
    lemmas: Mapping[str, Statement]
    facts: tuple[Expr, ...] = ()
    indices: frozenset[str] = frozenset()
    eliminated: tuple[tuple[Expr, Frac], ...] = ()
    outer: Context | None = None
    derived: dict[Proof, Fact] = field(default_factory=dict, init=False)

    @staticmethod
    def of(statement: Statement, lemmas: Mapping[str, Statement]) -> Context:
        """The hypotheses, and what follows from their being defined."""
        context = Context(Normal(statement), lemmas)
        formulas = *statement.stated, *statement.hypotheses
        conditions = [c for e in formulas for c in implied(e, context.normal) if not c.free]
        for formula in (*conditions, *statement.hypotheses):
            context = context.having(formula)
        return context

    def scoped(self, e: Expr) -> Expr:
        require(e.free <= self.indices, "an index is not bound")
        return e

    def reduce(self, p: Frac) -> Frac:
        for atom, value in self.eliminated:
            p = p.substitute(atom, value)
        return p

    def value(self, e: Expr) -> Frac:
        return self.reduce(self.normal(self.scoped(e)))

    def read(self, relation: Expr) -> Fact:
        require(relation.op in ("<=", "<", ">=", ">", "==") and len(relation.args) == 2, "a relation is needed")
        return Fact(self.value(gap(relation)), relation.op.replace("<", ">"))

    def adding(self, formula: Expr) -> Context:
        return replace(self, facts=tuple(dict.fromkeys([*self.facts, *clauses(self.scoped(formula))])))

    def having(self, formula: Expr) -> Context:
        """Add a proved formula. What it shows to be nonzero may be cancelled from now on."""
        normal = self.normal
        for clause in clauses(formula):
            if self.outer is None and clause.op in ("<", ">"):
                normal = normal.knowing_nonzero(gap(clause))
        return replace(self.adding(formula), normal=normal)

    def assuming(self, case: Expr) -> Context:
        local = self.normal.statement.varies(case) or self.normal.clock.random(case)
        return replace(self.adding(case), outer=self.outer or (self if local else None))

    def binding(self, label: str) -> Context:
        require(label not in self.indices and label[:1] not in "#@", "a new index must have a new name")
        return replace(self, indices=self.indices | {label})

    def rewriting(self, equation: Expr) -> Context:
        require(equation in self.facts and equation.op == "==", "only a known equation can rewrite")
        require(self.outer is None, "an equation that holds in one case cannot rewrite")
        return replace(self, normal=self.normal.rewriting(*equation.args))

    def eliminating(self, atom: Expr, equation: Fact) -> Context:
        require(equation.sign == "==" and atom.key in equation.value.keys, "elimination needs an equation")
        return replace(self, eliminated=(*self.eliminated, (atom, Frac.atom(atom) - equation.value)))

    @cached_property
    def apart(self) -> Context:
        """The same facts, with no atom eliminated."""
        return replace(self, eliminated=()) if self.eliminated else self

    @property
    def everywhere(self) -> Context:
        return (self.outer or self).apart
