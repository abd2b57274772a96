"""The tree that every other part reads."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cache
from hashlib import blake2b
from typing import Any

from .errors import Rejected

BINDERS = ("Sum", "Product", "ForAll")
RELATIONS = ("<=", "<", ">=", ">", "==")
POINT, REAL = "→", "·"  # they mark a bound name as a vector or a real number; any other is a whole number


class Expr:
    """An immutable node. Equal trees are one object, so `is` compares them.

    `label` is the digits of a `num`, the name of a `name`, `at` or `bound`, or the index that a
    binder binds in its first argument. `key` is a digest, the same in every process.
    """

    __slots__ = ("args", "depth", "free", "key", "label", "op", "size")
    op: str
    label: str
    args: tuple[Expr, ...]
    free: frozenset[str]
    key: int
    size: int
    depth: int

    def __new__(cls, op: str, *args: Expr, label: str = "") -> Expr:
        identity = (op, label, args)
        if known := _NODES.get(identity):
            return known
        node, op, label = super().__new__(cls), str(op), str(label)  # a subclass of str would change the digest
        node.op, node.label, node.args = op, label, args
        scopes = [arg.free for arg in args]
        if op in BINDERS and args:
            scopes[0] -= {label}
        node.free = frozenset([label]) if op == "bound" else frozenset().union(*scopes)
        text = repr((op, label, [arg.key for arg in args]))
        node.key = int.from_bytes(blake2b(text.encode(), digest_size=16).digest())
        node.size = 1 + sum(arg.size for arg in args)
        node.depth = 1 + max((arg.depth for arg in args), default=0)
        return _NODES.setdefault(identity, node)

    def __getnewargs_ex__(self) -> tuple[tuple[Any, ...], dict[str, str]]:
        return (self.op, *self.args), {"label": self.label}

    def __getstate__(self) -> None:
        return None

    def __repr__(self) -> str:
        return f"{self.op}({', '.join(filter(None, [self.label, *map(repr, self.args)]))})"

    def __add__(self, other: Expr | int) -> Expr:
        return Expr("add", self, term(other))

    def __sub__(self, other: Expr | int) -> Expr:
        return Expr("sub", self, term(other))

    def __mul__(self, other: Expr | int) -> Expr:
        return Expr("mul", self, term(other))

    def __truediv__(self, other: Expr | int) -> Expr:
        return Expr("div", self, term(other))

    def __pow__(self, other: Expr | int) -> Expr:
        return Expr("pow", self, term(other))

    def __neg__(self) -> Expr:
        return Expr("neg", self)

    @property
    def parts(self) -> tuple[Any, ...]:
        """The operation and its arguments, for `match`."""
        return self.op, *self.args

    def map(self, change: Callable[[Expr], Expr]) -> Expr:
        return Expr(self.op, *map(change, self.args), label=self.label)

    def walk(self) -> Iterator[Expr]:
        """Each distinct node once, parents first."""
        seen, stack = set(), [self]
        while stack:
            if (node := stack.pop()) not in seen:
                seen.add(node)
                yield node
                stack.extend(reversed(node.args))


_NODES: dict[tuple[str, str, tuple[Expr, ...]], Expr] = {}


def term(value: Expr | Fraction | int) -> Expr:
    if isinstance(value, Expr):
        return value
    try:
        return Expr("num", label=str(value))
    except ValueError:  # Python writes out at most a few thousand digits
        raise Rejected("a number is too large") from None


def name(label: str) -> Expr:
    return Expr("name", label=label)


def bound(label: str) -> Expr:
    return Expr("bound", label=label)


def point(label: str) -> Expr:
    """A bound vector. Its label is marked, so that no binder of an index can capture it."""
    return bound(POINT + label)


def at(label: str, *indices: Expr | int) -> Expr:
    return Expr("at", *map(term, indices), label=label)


def ge(a: Expr, b: Expr | int = 0) -> Expr:
    return Expr(">=", a, term(b))


def gt(a: Expr, b: Expr | int = 0) -> Expr:
    return Expr(">", a, term(b))


def eq(a: Expr, b: Expr | int = 0) -> Expr:
    return Expr("==", a, term(b))


def for_all(formula: Expr, label: str, low: Expr, high: Expr) -> Expr:
    return Expr("ForAll", formula, low, high, label=label)


def both(*formulas: Expr) -> Expr:
    return formulas[0] if len(formulas) == 1 else Expr("and", *formulas)


ZERO, ONE = term(0), term(1)
INDEX = bound("@")  # stands for the index in the rule of a sequence
INDICES = INDEX, bound("@@")  # the same for a name with two


@cache
def number(node: Expr) -> Fraction | None:
    """The value of plain arithmetic on literals, such as `-2/3`."""
    if node.op == "num":
        return Fraction(node.label)
    if node.op not in ("add", "sub", "mul", "div", "neg"):
        return None
    match node.op, *map(number, node.args):
        case "neg", Fraction() as a:
            return -a
        case "add", Fraction() as a, Fraction() as b:
            return a + b
        case "sub", Fraction() as a, Fraction() as b:
            return a - b
        case "mul", Fraction() as a, Fraction() as b:
            return a * b
        case "div", Fraction() as a, Fraction() as b if b:
            return a / b
    return None


def substitute(node: Expr, values: Mapping[Expr, Expr]) -> Expr:
    """Replace subtrees, all at once. Binders are renamed where they would capture an index."""
    incoming = frozenset().union(*(tree.free for pair in values.items() for tree in pair))

    @cache
    def visit(e: Expr) -> Expr:
        if e in values:
            return values[e]
        if e.op in BINDERS and e.label in incoming:
            index = fresh(e.label, incoming | e.args[0].free)
            e = Expr(e.op, body_at(e, bound(index)), *e.args[1:], label=index)
        return e.map(visit) if e.args else e

    return visit(node)


def instantiate(formula: Expr, values: Mapping[str, Expr], time: Expr | None = None) -> Expr:
    """Put a value in for every name of a formula, and give each `E` without a time this one.

    The value of a sequence is written at `INDICES`. Binders are renamed where they would capture an index.
    """
    taken = frozenset().union(*(value.free for value in values.values()), time.free if time else ())

    @cache
    def put(e: Expr) -> Expr:
        if e.op == "name":
            return values[e.label]
        if e.op == "at":
            return substitute(values[e.label], dict(zip(INDICES, map(put, e.args), strict=False)))
        if e.op in BINDERS:
            label = fresh(e.label, taken | e.free)
            return Expr(e.op, *map(put, (body_at(e, bound(label)), *e.args[1:])), label=label)
        if e.op == "E" and len(e.args) == 1 and time:
            return Expr("E", put(e.args[0]), time)
        return e.map(put)

    return put(formula)


def fresh(stem: str, taken: frozenset[str] | set[str]) -> str:
    while stem in taken:
        stem += "'"
    return stem


@cache
def body_at(binder: Expr, index: Expr) -> Expr:
    """The body of a `Sum`, `Product` or `ForAll` at one index."""
    return substitute(binder.args[0], {bound(binder.label): index})


def clauses(formula: Expr) -> list[Expr]:
    """Split a formula into single relations, each under its own `ForAll`s."""
    if formula.op == "and":
        return [clause for part in formula.args for clause in clauses(part)]
    if formula.op == "ForAll":
        body, low, high = formula.args
        return [Expr("ForAll", clause, low, high, label=formula.label) for clause in clauses(body)]
    return [formula]


def gap(relation: Expr) -> Expr:
    """The term that a relation says is nonnegative, positive or zero."""
    left, right = relation.args
    return right - left if relation.op in ("<=", "<") else left - right
