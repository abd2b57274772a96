"""A claim after reading: declared names, definitions, hypotheses and conclusion."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..theories import OPERATIONS, PROPERTIES
from ..theories.declarations import DIAGONAL, ENTRIES, INTEGER, MAP, SCALAR, VECTOR, Limit
from .errors import Rejected
from .names import Declared, Definition
from .schemas import consequences, limits_of
from .tree import BINDERS, INDEX, POINT, REAL, RELATIONS, ZERO, Expr, at, bound, name, substitute


@dataclass(frozen=True, eq=False)
class Citation:
    """Another claim, with a value for each of its names. A sequence's value is written at `INDEX`."""

    statement: Statement
    values: Mapping[str, Expr]
    time: Expr | None


@dataclass(frozen=True)
class Step:
    """`sources` are the numbers of the only earlier steps that a search should use, if they are named."""

    formula: Expr
    citations: tuple[Citation, ...] = ()
    sources: tuple[int, ...] | None = None


@dataclass(frozen=True, eq=False)
class Statement:
    """Formulas keep their abbreviations, for printing; `expand` removes them."""

    name: str
    declared: Mapping[str, Declared]
    definitions: Mapping[str, Definition]
    assume: tuple[Expr, ...]
    show: Expr
    steps: tuple[Step, ...] = ()
    _expanded: dict[Expr, Expr] = field(default_factory=dict, init=False, repr=False)
    _sorts: dict[Expr, str] = field(default_factory=dict, init=False, repr=False)
    _facts: dict[Expr, tuple[Expr, ...]] = field(default_factory=dict, init=False, repr=False)

    def expand(self, e: Expr) -> Expr:
        """The same term with only declared names and recursions left."""
        if e not in self._expanded:
            result = e.map(self.expand)
            definition = self.definitions.get(e.label) if e.op in ("name", "at") else None
            if definition and not definition.starts:
                result = substitute(self.expand(definition.rule), {INDEX: (*result.args, ZERO)[0]})
            self._expanded[e] = result
        return self._expanded[e]

    @cached_property
    def recursions(self) -> dict[str, Definition]:
        return {
            label: Definition(self.expand(d.rule), d.sort, tuple(map(self.expand, d.starts)), d.first)
            for label, d in self.definitions.items()
            if d.starts
        }

    @cached_property
    def hypotheses(self) -> tuple[Expr, ...]:
        return tuple(map(self.expand, self.assume))

    @cached_property
    def goal(self) -> Expr:
        return self.expand(self.show)

    @property
    def cited(self) -> dict[str, Statement]:
        return {c.statement.name: c.statement for step in self.steps for c in step.citations}

    @property
    def parameters(self) -> list[str]:
        """The scalars and integers that are no sequences."""
        return [label for label in self.names("scalars", "integers") if not self.declared[label].indexed]

    def assuming(self, *hypotheses: Expr) -> Statement:
        return replace(self, assume=(*self.assume, *hypotheses))

    def names(self, *kinds: str) -> list[str]:
        return [label for label, declared in self.declared.items() if declared.kind in kinds]

    def kind(self, e: Expr) -> str:
        """How the name at the root of `e` is declared, or "" if it is no declared name."""
        declared = self.declared.get(e.label) if e.op in ("name", "at") else None
        return declared.kind if declared else ""

    def reference(self, label: str, index: Expr | int | None = None) -> Expr:
        """A declared name, with `index` in each place for an index; by default with its own, as it is declared."""
        indices = self.declared[label].indices
        if not indices:
            return name(label)
        return at(label, *(bound(own) if index is None else index for own in indices))

    def drawn_at(self, reference: Expr) -> Expr:
        """The time at which a random name is drawn: its first index, or 0 if it has none."""
        return reference.args[0] if reference.args else ZERO

    # Sorts

    def sort(self, e: Expr) -> str:
        """The sort of any term, also of one that a proof builds. Of a relation, it is that of its sides."""
        if e not in self._sorts:
            self._sorts[e] = self._sort(e)
        return self._sorts[e]

    def _sort(self, e: Expr) -> str:
        if e.op in ("name", "at") and (named := self.declared.get(e.label) or self.definitions.get(e.label)):
            return named.sort
        if e.op == "num":
            return SCALAR
        if e.op == "bound":
            return {POINT: VECTOR, REAL: SCALAR}.get(e.label[:1], INTEGER)
        if e.op == "call":
            return VECTOR if self.sort(e.args[0]) == MAP else SCALAR
        if e.op not in (*OPERATIONS, "E", "and", *BINDERS, *RELATIONS):
            raise Rejected(f"`{e.label or e.op}` is not a term here")
        if e.op in OPERATIONS and OPERATIONS[e.op].result != ENTRIES:
            return OPERATIONS[e.op].result
        sorts = [self.sort(arg) for arg in e.args]
        if VECTOR not in sorts:
            return DIAGONAL if DIAGONAL in sorts else SCALAR
        linear = e.op in ("add", "sub", "neg", "E", "Sum") or (e.op == "mul" and sorts.count(VECTOR) == 1)
        return VECTOR if linear or (e.op == "div" and sorts[1] != VECTOR) else DIAGONAL

    def varies(self, e: Expr) -> bool:
        """Whether a term may differ from one coordinate to the next."""
        return self.sort(e) in (VECTOR, DIAGONAL)

    def is_vector(self, e: Expr) -> bool:
        return self.sort(e) == VECTOR

    # Properties

    @cached_property
    def stated(self) -> tuple[Expr, ...]:
        """The properties of all names, expanded. The indices of their declarations are free in them."""
        return tuple(self.expand(prop) for declared in self.declared.values() for prop in declared.properties)

    def properties(self, reference: Expr) -> list[Expr]:
        """The expanded properties that are declared for a name, at its indices."""
        declared = self.declared[reference.label]
        indices = dict(zip(map(bound, declared.indices), reference.args, strict=True))
        return [
            substitute(self.expand(prop), indices) if prop.free else self.expand(prop) for prop in declared.properties
        ]

    def samples_of(self, function: Expr) -> list[Expr]:
        """Samples whose mean is this function."""
        candidates = (self.reference(label, self.drawn_at(function)) for label in self.names("samples"))
        return [sample for sample in candidates if Expr("mean", function) in self.properties(sample)]

    def has(self, reference: Expr) -> tuple[Expr, ...]:
        """Every property of a name: those declared, those that a mean inherits, and all that these imply."""
        if reference not in self._facts:
            kind, found = self.kind(reference), self.properties(reference)
            for sample in self.samples_of(reference):
                found += [prop for prop in self.properties(sample) if PROPERTIES["samples"][prop.op].inherited_by_mean]
            for prop in found:  # the list grows as it is read
                found += [implied for implied in consequences(kind, prop) if implied not in found]
            self._facts[reference] = tuple(dict.fromkeys(found))
        return self._facts[reference]

    def given(self, reference: Expr, what: str) -> list[Expr]:
        """The first argument of each property `what` that a name has."""
        return [prop.args[0] for prop in self.has(reference) if prop.op == what]

    def limits(self, reference: Expr, *wanted: Limit) -> list[Expr]:
        """The values of these limits in the models of a name's properties. A mean also has those of its samples."""
        found = [(self.kind(reference), prop) for prop in self.properties(reference)]
        for sample in self.samples_of(reference):
            found += [("samples", p) for p in self.properties(sample) if PROPERTIES["samples"][p.op].inherited_by_mean]
        return list(dict.fromkeys(e for kind, prop in found for limit, e in limits_of(kind, prop) if limit in wanted))

    def reach(self, *formulas: Expr) -> Iterator[Expr]:
        """Every node of the formulas, and of the recursions that they use."""
        seen: set[str] = set()
        stack = list(formulas)
        while stack:
            for node in self.expand(stack.pop()).walk():
                yield node
                if node.op == "at" and node.label in self.recursions and node.label not in seen:
                    seen.add(node.label)
                    stack += [self.recursions[node.label].rule, *self.recursions[node.label].starts]

    @cached_property
    def bounded_below(self) -> frozenset[str]:
        """The functions whose infimum the claim assumes to be finite."""
        written = {e.args[0].label for e in self.reach(*self.assume, self.show) if e.op == "inf"}
        return frozenset(written | set(filter(self._declared_bounded, self.declared)))

    def _declared_bounded(self, label: str) -> bool:
        declared = self.declared[label]
        return any(PROPERTIES[declared.kind][prop.op].bounded_below for prop in declared.properties)

    def has_infimum(self, f: Expr) -> bool:
        """What a proof may use. Writing `inf(F[0])` says nothing of `F[1]`."""
        return (
            self.kind(f) == "functions"
            and f.label in self.bounded_below
            and (not f.args or self._declared_bounded(f.label))
        )
