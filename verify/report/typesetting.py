"""A statement as lines of small pieces of LaTeX. A line may break between pieces, and pieces can be compared."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..claims.claim import Claim
from ..language.printing import SIGNS, latex, latex_name
from ..language.statement import Statement
from ..language.tree import RELATIONS, Expr


def _terms(e: Expr) -> list[str]:
    if e.op not in ("add", "sub"):
        return [latex(e)]
    last = rf"\left({latex(e.args[1])}\right)" if e.args[1].op in ("add", "sub") else latex(e.args[1])
    return [*_terms(e.args[0]), f"{{}} {'+' if e.op == 'add' else '-'} {last}"]


def pieces(e: Expr) -> list[str]:
    if e.op == "ForAll":
        return [*pieces(e.args[0]), rf"\quad ({latex(e.args[1])} \le {latex_name(e.label)} \le {latex(e.args[2])})"]
    if e.op not in ("and", *RELATIONS):
        return _terms(e)
    found: list[str] = []
    previous = None
    for link in e.args if e.op == "and" else [e]:
        if link.op not in RELATIONS or link.args[0] is not previous:
            found += ([r",\quad"] if found else []) + (_terms(link.args[0]) if link.op in RELATIONS else pieces(link))
        previous = link.args[1] if link.op in RELATIONS else None
        found += [f"{{}} {SIGNS[link.op]} {{}}", *_terms(previous)] if previous else []
    return found


@dataclass(frozen=True)
class Line:
    """Each piece with whether it differs from another claim. `needed` lines are the ones to read first."""

    pieces: list[tuple[str, bool]]
    needed: bool

    def __str__(self) -> str:
        return " ".join(piece for piece, _ in self.pieces)


def _lines(claim: Claim) -> Iterator[tuple[str, list[str]]]:
    s = claim.statement
    for label, declared in s.declared.items():
        if declared.kind not in ("scalars", "integers", "vectors"):
            kind = rf"\text{{ is a {declared.kind.removesuffix('s')}}}"
            yield (
                "Given",
                [latex(s.reference(label)) + kind, *(rf",\ {latex(p)}" for p in declared.properties)],
            )
    yield from (
        ("Let", pieces(Expr("==", *line)))
        for d in s.definitions.values()
        for line in d.lines
        if latex(line[0]) != latex(line[1])
    )
    yield from (("Assume", pieces(hypothesis)) for hypothesis in s.assume)
    parts = s.show.args if s.show.op == "and" and s.show.size > 24 else [s.show]
    yield from (("Then", pieces(part)) for part in parts)


def _named(s: Statement, *formulas: Expr) -> set[str]:
    """The definitions that formulas rest on. The others serve only the proof."""
    found: set[str] = set()
    waiting = list(formulas)
    while waiting:
        for label in {e.label for e in waiting.pop().walk() if e.op in ("name", "at")} & s.definitions.keys() - found:
            found.add(label)
            waiting += [right for _, right in s.definitions[label].lines]
    return found


def statement(claim: Claim, against: Claim | None = None) -> dict[str, list[Line]]:
    """A line that the other claim lacks is marked where it differs from the most similar one, or else whole."""
    others = list(_lines(against or claim))
    parts: dict[str, list[Line]] = {}
    named = _named(claim.statement, claim.statement.show, *claim.statement.assume)
    first = {latex(left): left.op == "name" for label in named for left, _ in claim.statement.definitions[label].lines}
    for part, line in _lines(claim):
        alike = max(
            (other for key, other in others if key == part),
            key=lambda other: (other == line, len({*other} & {*line})),
            default=[],
        )
        near = (
            2 * len({*alike} & {*line}) > len({*line}) and alike[0] == line[0] and (part != "Assume" or alike == line)
        )
        marked = [(piece, not (near and piece in alike) and (part != "Let" or line[0] in first)) for piece in line]
        parts.setdefault(part, []).append(Line(marked, first.get(line[0]) or any(changed for _, changed in marked)))
    return parts
