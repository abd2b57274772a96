"""A proved claim at an instance: what must hold there, and what follows.

Fix the past before the time of the citation. The values for the claim's fixed names are then constants, and those for
its random names are an instance of the claim under the conditional law. So each of its `E` becomes `E(..., time)`.

If its draws have times, its time t is time t + shift here, and it may read no draw before its time `first`.
Earlier draws then do not matter, and can be taken to be any that have the declared properties.
"""

from collections.abc import Sequence
from itertools import chain

from ..language.errors import require
from ..language.schemas import limits_of
from ..language.statement import Statement
from ..language.tree import (
    BINDERS,
    INDEX,
    INDICES,
    ZERO,
    Expr,
    at,
    bound,
    eq,
    for_all,
    fresh,
    ge,
    instantiate,
    name,
    term,
)
from ..theories import KINDS, PROPERTIES, RANDOM
from ..theories.declarations import FUNCTION, INTEGER, MAP, SCALAR, Limit
from .context import Context
from .definedness import FOREVER, required
from .normal import Normal

_SHIFT, _FIRST = name("#shift"), name("#first")  # no claim has such names
_T = bound("t")


def has_timed_draws(lemma: Statement) -> bool:
    return any(lemma.declared[label].indexed for label in lemma.names(*RANDOM))


def require_untimed(lemma: Statement) -> None:
    """Where the draws have no times, every `E` takes that of the citation, so none may have a time of its own."""
    timed = any(e.op == "E" and len(e.args) == 2 for e in lemma.reach(*lemma.stated, *lemma.assume, lemma.show))
    require(not (timed and lemma.names(*RANDOM)), "a claim with `E(a, t)` cannot be cited")


def cited_instance(context: Context, title: str, terms: Sequence[Expr]) -> tuple[list[Expr], Expr]:
    """`terms` has a value for each declared name and then each recursion of the claim, in order.

    If its draws have times, `shift` and `first` follow. Last may come the time of the citation.
    """
    require(title in context.lemmas and context.outer is None, f"'{title}' is not proved, or not available here")
    lemma = context.lemmas[title]
    labels = [*lemma.declared, *lemma.recursions]
    values, rest = dict(zip(labels, terms, strict=False)), [context.scoped(e) for e in terms[len(labels) :]]
    count = 2 if has_timed_draws(lemma) else 0
    require(len(values) == len(labels) and len(rest) - count in (0, 1), "a malformed citation")
    if not count:
        require_untimed(lemma)
    citation = _Citation(context, lemma, values, rest[count] if rest[count:] else None, rest[:count])
    defined = [c for e in (*lemma.stated, *lemma.hypotheses) for c in required(e, Normal(lemma), {})]
    require(not any(c.free for c in defined), "a property may be undefined at some index")
    needed = [citation.put(formula) for formula in (*defined, *lemma.hypotheses)]
    for label in lemma.declared:
        needed += citation.duties(label)
    for label in lemma.recursions:
        needed += citation.recursion(label)
    return [*needed, *citation.reads()], citation.put(lemma.goal)


class _Citation:
    def __init__(
        self, context: Context, lemma: Statement, values: dict[str, Expr], time: Expr | None, timing: Sequence[Expr]
    ) -> None:
        self.context, self.normal, self.statement = context, context.normal, context.normal.statement
        self.lemma, self.values, self.time = lemma, values, time
        self.now = None if time is None else self.normal.index(time)
        self.is_timed = bool(timing)
        self.shift, self.first = map(self.normal.index, timing or (ZERO, ZERO))
        formulas = *lemma.stated, *lemma.assume, lemma.show
        self.takes_means = bool(lemma.names(*RANDOM)) or any(e.op == "E" for e in lemma.reach(*formulas))

    def put(self, e: Expr) -> Expr:
        return instantiate(
            self._prepared(e), {**self.values, _SHIFT.label: self.shift, _FIRST.label: self.first}, self.time
        )

    def _prepared(self, e: Expr) -> Expr:
        """A map that stands for a function is its gradient. An `E` of what is not random has no time of its own."""
        e = e.map(self._prepared)
        if e.op == "call" and self._is_gradient(e.args[0].label):
            return Expr("grad", *e.args)
        if e.op == "E" and len(e.args) == 2:
            return Expr("E", e.args[0], e.args[1] + _SHIFT) if self.is_timed else Expr("E", e.args[0])
        return e

    def recursion(self, label: str) -> list[Expr]:
        """The value has the same first members and the same rule, so by induction it is the same sequence."""
        recursion, value = self.lemma.recursions[label], self.values[label]
        require(value.free <= self.context.indices | {INDEX.label}, "an index is not bound")
        starts = [eq(at(label, i), start) for i, start in enumerate(recursion.starts, recursion.first)]
        rule = for_all(eq(at(label, _T), recursion.value(_T)), _T.label, term(recursion.last + 1), FOREVER)
        return list(map(self.put, (*starts, rule)))

    def reads(self) -> list[Expr]:
        """No draw is read, and no expectation conditioned, before the time `first`; nor is that before the citation."""
        if not self.is_timed:
            return []
        lemma = self.lemma

        def conditions(e: Expr) -> list[Expr]:
            found = [conditions(arg) for arg in e.args]
            if e.op in BINDERS:
                found[0] = [for_all(condition, e.label, *e.args[1:]) for condition in found[0]]
            if lemma.kind(e) in RANDOM or (e.op == "E" and len(e.args) == 2):
                found.append([ge(e.args[1] if e.op == "E" else lemma.drawn_at(e), _FIRST)])
            return list(dict.fromkeys(chain(*found)))

        formulas = [*lemma.stated, *lemma.hypotheses, lemma.goal]
        for recursion in lemma.recursions.values():
            formulas += [*recursion.starts, for_all(recursion.value(_T), _T.label, term(recursion.last + 1), FOREVER)]
        found = conditions(Expr("and", *formulas))
        require(not any(condition.free for condition in found), "a property reads a draw at its own index")
        needed = list(map(self.put, found))
        return needed if self.now is None else [*needed, ge(self.first + self.shift, self.now)]

    def _is_gradient(self, label: str) -> bool:
        return (self.lemma.declared[label].kind, self.statement.kind(self.values[label])) == ("maps", "functions")

    def duties(self, label: str) -> list[Expr]:
        """Check that a value is of the declared kind. Return the relations that must still be proved for that."""
        declared, value = self.lemma.declared[label], self.values[label]
        own = {index.label for index in INDICES[: len(declared.indices)]}
        require(value.free <= self.context.indices | own, "an index is not bound")
        if self.takes_means and not declared.drawn:
            require(self.normal.clock.known(value, self.now), f"`{label}` is not known before the time of the citation")
        if declared.sort in (SCALAR, INTEGER):
            require(not self.statement.varies(value), f"`{label}` must be a scalar")
            require(declared.sort == SCALAR or self.normal.is_whole(self.normal(value)), f"`{label}` must be whole")
        if declared.sort in (FUNCTION, MAP):
            self._require_function(label, value)
            return []
        if declared.drawn and declared.indexed:
            return self._of_a_random_sequence(label, value)
        centred = [eq(self.put(Expr("E", self.lemma.reference(label))))] if KINDS[declared.kind].centred else []
        return centred + self._bounds(label, self.lemma.reference(label))

    def _of_a_random_sequence(self, label: str, value: Expr) -> list[Expr]:
        """Each member is known after its time, and a noise has mean zero before it. Both are seen from its form."""
        declared, drawn = self.lemma.declared[label], self.normal.index(INDEX + self.shift)
        require(self.normal.clock.known(value, drawn + 1), f"`{label}` depends on later draws")
        require(
            not KINDS[declared.kind].centred or not self.normal(Expr("E", value, drawn)), f"`{label}` has no mean zero"
        )
        if not declared.properties:
            return []
        require(len(declared.indices) == 1 and not declared.varies_by_index, f"the limits of `{label}` cannot be cited")
        label_here = fresh("t", self.context.indices)
        bounds = self._bounds(label, at(label, bound(label_here)))
        return [for_all(relation, label_here, self.first, FOREVER) for relation in bounds]

    def _bounds(self, label: str, reference: Expr) -> list[Expr]:
        """Any term may stand for a scaling, if it is proved to be within the limits, which are enough for it."""
        found, value = [], self.put(reference)
        for prop in self.lemma.properties(reference):
            for limit, end in limits_of(self.lemma.declared[label].kind, prop):
                require(limit in (Limit.LEAST_ENTRY, Limit.GREATEST_ENTRY), f"`{prop.op}` cannot be proved of a term")
                found.append(ge(value, self.put(end)) if limit == Limit.LEAST_ENTRY else ge(self.put(end), value))
        return found

    def _require_function(self, label: str, value: Expr) -> None:
        """The value is a declared function of the same kind, with each property that the claim asks for."""
        statement, normal, declared = self.statement, self.normal, self.lemma.declared[label]
        kind = declared.kind
        require(self._is_gradient(label) or statement.kind(value) == kind, f"`{label}` must be one of the {kind}")
        if label in self.lemma.bounded_below and kind != "samples":
            require(statement.has_infimum(value), f"`{label}` needs an infimum")
        reference = at(label, *INDICES[: len(declared.indices)]) if declared.indexed else name(label)
        if kind == "samples" and (self.is_timed or self.now is not None):
            drawn = normal.index(INDEX + self.shift) if self.is_timed else self.now
            is_on_time = bool(value.args) and normal.index(statement.drawn_at(value)) is drawn
            require(is_on_time, f"`{label}` must be drawn at the time of the citation")
        if self.lemma.limits(reference, Limit.ONE_LAW):
            is_whole_sequence = value.args[1:] == reference.args[1:]
            require(self.now is None and is_whole_sequence, f"`{label}` need not be `iid` here")
        for prop in self.lemma.properties(reference):
            what = PROPERTIES[kind][prop.op].as_gradient if self._is_gradient(label) else prop.op
            wanted = [normal.argument(self.put(arg)) for arg in prop.args]
            has = [[normal.argument(arg) for arg in own.args] for own in statement.has(value) if own.op == what]
            require(
                wanted in has, f"`{value.label}` does not have the property `{prop.op}` that '{self.lemma.name}' needs"
            )
