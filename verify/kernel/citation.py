"""A proved claim at an instance: what must hold there, and what follows.

Fix the past before the time of the citation. The values for the claim's fixed names are then constants, and those for
its random names are an instance of the claim under the conditional law. So each of its `E` becomes `E(..., time)`.
"""

from collections.abc import Sequence

from ..language.errors import require
from ..language.schemas import limits_of
from ..language.statement import Statement
from ..language.tree import INDICES, Expr, eq, ge, instantiate
from ..theories import KINDS, PROPERTIES, RANDOM
from ..theories.declarations import FUNCTION, INTEGER, MAP, SCALAR, Limit
from .context import Context
from .definedness import required
from .normal import Normal


def require_untimed(lemma: Statement) -> None:
    """Every `E` of a cited claim takes the time of the citation, so none may have a time of its own."""
    timed = any(e.op == "E" and len(e.args) == 2 for e in lemma.reach(*lemma.stated, *lemma.assume, lemma.show))
    require(not (timed and lemma.names(*RANDOM)), "a claim with `E(a, t)` cannot be cited")


def cited_instance(context: Context, title: str, terms: Sequence[Expr]) -> tuple[list[Expr], Expr]:
    """`terms` has a value for each name that the claim declares, in order, and then perhaps a time."""
    require(title in context.lemmas and context.outer is None, f"'{title}' is not proved, or not available here")
    lemma = context.lemmas[title]
    require(not lemma.recursions and len(terms) - len(lemma.declared) in (0, 1), "a malformed citation")
    require_untimed(lemma)
    time = context.scoped(terms[-1]) if len(terms) > len(lemma.declared) else None
    citation = _Citation(context, lemma, dict(zip(lemma.declared, terms, strict=False)), time)
    defined = [c for e in (*lemma.stated, *lemma.hypotheses) for c in required(e, Normal(lemma), {})]
    needed = [citation.put(formula) for formula in (*defined, *lemma.hypotheses)]
    for label in lemma.declared:
        needed += citation.duties(label)
    return needed, citation.put(lemma.goal)


class _Citation:
    def __init__(self, context: Context, lemma: Statement, values: dict[str, Expr], time: Expr | None) -> None:
        self.context, self.normal, self.statement = context, context.normal, context.normal.statement
        self.lemma, self.values, self.time = lemma, values, time
        self.now = None if time is None else self.normal.index(time)
        formulas = *lemma.stated, *lemma.assume, lemma.show
        self.takes_means = bool(lemma.names(*RANDOM)) or any(e.op == "E" for e in lemma.reach(*formulas))

    def put(self, e: Expr) -> Expr:
        return instantiate(self._prepared(e), self.values, self.time)

    def _prepared(self, e: Expr) -> Expr:
        """A map that stands for a function is its gradient. An `E` of what is not random has no time of its own."""
        e = e.map(self._prepared)
        if e.op == "call" and self._is_gradient(e.args[0].label):
            return Expr("grad", *e.args)
        return Expr("E", e.args[0]) if e.op == "E" else e

    def _is_gradient(self, label: str) -> bool:
        return (self.lemma.declared[label].kind, self.statement.kind(self.values[label])) == ("maps", "functions")

    def duties(self, label: str) -> list[Expr]:
        """Check that a value is of the declared kind. Return the relations that must still be proved for that."""
        declared, value = self.lemma.declared[label], self.values[label]
        own = {index.label for index in INDICES[: len(declared.indices)]}
        require(value.free <= self.context.indices | own, "an index is not bound")
        is_function = declared.sort in (FUNCTION, MAP)
        require(not (declared.indexed and (declared.drawn or is_function)), "such a sequence cannot be cited")
        if self.takes_means and not declared.drawn:
            require(self.normal.clock.known(value, self.now), f"`{label}` is not known before the time of the citation")
        if declared.sort in (SCALAR, INTEGER):
            require(not self.statement.varies(value), f"`{label}` must be a scalar")
            require(declared.sort == SCALAR or self.normal.is_whole(self.normal(value)), f"`{label}` must be whole")
        if is_function:
            self._require_function(label, value)
            return []
        centred = [eq(self.put(Expr("E", self.lemma.reference(label))))] if KINDS[declared.kind].centred else []
        return centred + self._bounds(label, value)

    def _bounds(self, label: str, value: Expr) -> list[Expr]:
        """Any term may stand for a scaling, if it is proved to be within the limits, which are enough for it."""
        found = []
        for prop in self.lemma.properties(self.lemma.reference(label)):
            for limit, end in limits_of(self.lemma.declared[label].kind, prop):
                require(limit in (Limit.LEAST_ENTRY, Limit.GREATEST_ENTRY), f"`{prop.op}` cannot be proved of a term")
                found.append(ge(value, self.put(end)) if limit == Limit.LEAST_ENTRY else ge(self.put(end), value))
        return found

    def _require_function(self, label: str, value: Expr) -> None:
        """The value is a declared function of the same kind, with each property that the claim asks for."""
        statement, normal, kind = self.statement, self.normal, self.lemma.declared[label].kind
        require(self._is_gradient(label) or statement.kind(value) == kind, f"`{label}` must be one of the {kind}")
        if label in self.lemma.bounded_below and kind != "samples":
            require(statement.has_infimum(value), f"`{label}` needs an infimum")
        if kind == "samples" and self.now is not None:
            drawn_now = bool(value.args) and normal.index(statement.drawn_at(value)) is self.now
            require(drawn_now, f"`{label}` must be drawn at the time of the citation")
        for prop in self.lemma.properties(self.lemma.reference(label)):
            what = PROPERTIES[kind][prop.op].as_gradient if self._is_gradient(label) else prop.op
            wanted = [normal.argument(self.put(arg)) for arg in prop.args]
            has = [[normal.argument(arg) for arg in own.args] for own in statement.has(value) if own.op == what]
            require(
                wanted in has, f"`{value.label}` does not have the property `{prop.op}` that '{self.lemma.name}' needs"
            )
