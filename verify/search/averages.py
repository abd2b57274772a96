"""The monotone linear operators: a sum over a range, an expectation, and the sum over coordinates."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..kernel import proofs
from ..kernel.context import Context
from ..kernel.proofs import Proof, mean
from ..language.tree import Expr, body_at, both, bound, for_all, fresh, ge
from .evident import summed

Prove = Callable[[Context, Expr], Proof | None]  # a short search for a side condition


@dataclass(frozen=True)
class Average:
    """`op` is "Sum", "E" or "trace". `args` are the ends of the range, or the time; `label` is the index of a sum."""

    op: str
    args: tuple[Expr, ...] = ()
    label: str = ""

    @staticmethod
    def opened(e: Expr, context: Context) -> tuple[Average, Expr]:
        """The operator of a node, and its body. Equal ranges give equal operators."""
        args = tuple(map(context.normal.index, e.args[1:]))
        if e.op != "Sum":
            return Average(e.op, args), e.args[0]
        label = fresh("i", context.indices)
        return Average("Sum", args, label), body_at(e, bound(label))

    def of(self, body: Expr) -> Expr:
        return Expr(self.op, body, *self.args, label=self.label)

    def inside(self, context: Context) -> Context:
        """What is known at one index of a sum."""
        if self.op != "Sum":
            return context
        index, (low, high) = bound(self.label), self.args
        return context.binding(self.label).adding(both(ge(index, low), ge(high, index)))

    def moves(self, e: Expr, context: Context) -> bool:
        """Whether a term stays under the operator."""
        if self.op == "Sum":
            return self.label in e.free
        if self.op == "E":
            return not context.normal.clock.known(e, self.args[0] if self.args else None)
        return context.normal.statement.varies(e)

    def applied(self, relation: Expr, proof: Proof) -> tuple[Expr, Proof]:
        """From a relation that is proved `inside`, the relation between the averages, with its proof."""
        weak = Expr({"<": "<=", ">": ">="}.get(relation.op, relation.op), *relation.args)
        if self.op == "Sum":
            lemma = for_all(weak, self.label, *self.args)
            return weak.map(self.of), summed(lemma, proofs.induction(self.label, proof))
        inner = proofs.shown(weak, proof)
        return weak.map(self.of), mean(inner, (*self.args, None)[0]) if self.op == "E" else proofs.trace(inner)


def layers(e: Expr, context: Context) -> tuple[tuple[Average, ...], Expr, Context]:
    """The sums and expectations around a written term, outermost first; the term inside; and what is known there."""
    found = []
    while e.op in ("Sum", "E"):
        average, e = Average.opened(e, context)
        found.append(average)
        context = average.inside(context)
    return tuple(found), e, context


def through(averages: Sequence[Average], relation: Expr, proof: Proof) -> tuple[Expr, Proof]:
    """Apply several operators, from the innermost out."""
    for average in reversed(averages):
        relation, proof = average.applied(relation, proof)
    return relation, proof


def averaged(averages: Sequence[Average], body: Expr) -> Expr:
    for average in reversed(averages):
        body = average.of(body)
    return body
