"""What the search wants to know about the terms of a goal."""

from collections.abc import Iterable, Iterator
from functools import cache

from ..kernel.algebra import Frac
from ..kernel.normal import Normal
from ..language.time import Time
from ..language.tree import BINDERS, Expr, gt

ANALYTIC = ("root", "inv", "log", "exp", "pow", "max")
_ARITHMETIC = ("num", "add", "sub", "mul", "div", "neg")
Reference = tuple[str, Time]


@cache
def _within(atom: Expr) -> frozenset[Expr]:
    def is_atom(e: Expr) -> bool:
        return e.op not in _ARITHMETIC and not (e.op == "pow" and e.args[1].op == "num")

    inner = [
        _within(arg)
        for arg in (atom.args[1:] if atom.op in ("call", "grad") else () if atom.op == "inf" else atom.args)
    ]
    bound_inside = any(label.startswith("#") for label in atom.free)
    return frozenset([atom] if is_atom(atom) and not bound_inside else []).union(*inner)


def deep_atoms(*values: Frac) -> list[Expr]:
    """The atoms of normal forms and those inside them, innermost first, without any that a sum binds."""
    return sorted(
        {inner for value in values for atom in value.atoms for inner in _within(atom)}, key=lambda e: (e.size, e.key)
    )


@cache
def references(e: Expr) -> frozenset[Reference]:
    """The sequences that a tree reads, with their indices. The end of a range or an exponent counts as one."""
    found = frozenset().union(*map(references, e.args))
    if e.op in BINDERS:
        found = frozenset(r for r in found if not any(e.label in key.free for key, _ in r[1].terms))
        return found | {("", Time.of(e.args[2]))}
    if e.op == "pow" and Time.of(e.args[1]).terms:
        return found | {("", Time.of(e.args[1]))}
    if e.op == "at":  # a second index counts as a sequence of its own
        return found | {(e.label + "," * place, Time.of(index)) for place, index in enumerate(e.args)}
    return found


def says_nonzero(formula: Expr) -> bool:
    """Whether it is the condition for a division."""
    left = formula.args[0]
    return (
        says_nonzero(left) if formula.op == "ForAll" else bool(left.args) and formula is gt(left.args[0] * left.args[0])
    )


def has_sum(e: Expr) -> bool:
    return any(node.op == "Sum" for node in e.walk())


def index_of(time: Time) -> Expr:
    index = Expr("num", label=str(int(time.offset)))
    for key, coefficient in sorted(time.terms, key=lambda pair: pair[0].key):
        index = key * coefficient + index
    return index


def is_moment(atom: Expr, normal: Normal) -> bool:
    """Moments are matched linearly. Every other atom is a parameter."""
    return atom.op in ("trace", "call", "inf", "E", "Sum", "norm") or normal.statement.varies(atom)


def closed_nodes(trees: Iterable[Expr], indices: frozenset[str]) -> Iterator[Expr]:
    """The subterms that mean something outside the binders around them."""
    seen = set()
    stack = [(tree, indices) for tree in trees]
    while stack:
        e, scope = stack.pop()
        if (e, scope) not in seen:
            seen.add((e, scope))
            if e.free <= scope:
                yield e
            stack += [(arg, scope - {e.label} if e.op in BINDERS and i == 0 else scope) for i, arg in enumerate(e.args)]
