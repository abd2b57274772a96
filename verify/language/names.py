"""Declared and defined names."""

from dataclasses import dataclass

from ..theories import KINDS
from .tree import INDEX, Expr, substitute


@dataclass(frozen=True)
class Declared:
    """`kind` is the key under which the name is declared. Its `indices` are bound in its `properties`."""

    kind: str
    indices: tuple[str, ...] = ()
    properties: tuple[Expr, ...] = ()

    @property
    def indexed(self) -> bool:
        return bool(self.indices)

    @property
    def sort(self) -> str:
        return KINDS[self.kind].sort

    @property
    def drawn(self) -> bool:
        return KINDS[self.kind].drawn

    @property
    def varies_by_index(self) -> bool:
        """Whether the members have different properties."""
        return any(prop.free for prop in self.properties)

    def key(self, label: str) -> str:
        """The name as it is declared, such as `a[t]`."""
        return f"{label}[{', '.join(self.indices)}]" if self.indices else label


@dataclass(frozen=True)
class Definition:
    """An abbreviation; or a sequence with `rule` at `INDEX`, after any `starts` from index `first` on."""

    rule: Expr
    sort: str
    starts: tuple[Expr, ...] = ()
    first: int = 0
    lines: tuple[tuple[Expr, Expr], ...] = ()  # both sides of each entry, as written

    @property
    def last(self) -> int:
        return self.first + len(self.starts) - 1

    def value(self, index: Expr) -> Expr:
        return substitute(self.rule, {INDEX: index})
