"""A parse tree to a typed tree: names are resolved and sorts are checked."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NoReturn

from ..theories import FUNCTIONS, OPERATIONS, PROPERTIES
from ..theories.declarations import (
    COUNT,
    DIAGONAL,
    ENTRIES,
    FUNCTION,
    INTEGER,
    NULL,
    RELATION,
    SCALAR,
    VECTOR,
    Operation,
    variables,
)
from .errors import InputError, nearest
from .names import Declared
from .syntax import SPELLINGS, Parsed, parse, spelling
from .tree import BINDERS, Expr, at, both, bound, name, term

ENTRYWISE = [NULL, INTEGER, SCALAR, DIAGONAL]  # each fits wherever a later one does


def _spelt(word: str) -> list[Operation]:
    """The operations that a user writes so. Those on vectors come first."""
    found = [op for op in OPERATIONS.values() if word in (op.spellings or [op.name]) and not op.internal]
    return sorted(found, key=lambda operation: VECTOR not in variables(operation.over).values())


def _usage(word: str) -> str:
    operation = _spelt(word)[0]
    return f"{word}({', '.join(variables(operation.over))}{', ...' if operation.repeats else ''})"


_WORDS = [word for op in OPERATIONS.values() if not op.internal for word in op.spellings or [op.name]]
FORMS = {word: _usage(word) for word in _WORDS}
FORMS |= {form: f"{form}(..., (t, 1, T))" for form in BINDERS} | {"E": "E(a) or E(a, t)"}
MAX_DIGITS = 400
Typed = tuple[Expr, str]


def fits(sort: str, wanted: str) -> bool:
    if sort in ENTRYWISE and wanted in ENTRYWISE:
        return ENTRYWISE.index(sort) <= ENTRYWISE.index(wanted)
    return sort == wanted or (sort, wanted) == (NULL, VECTOR)


def spelt_out(word: str) -> str:
    """`eta0` for `η0`, so that either spelling finds the declared name."""

    def letter(c: str) -> str:
        *kind, last = unicodedata.name(c, "UNNAMED").replace("LAMDA", "LAMBDA").split()
        return c if "GREEK" not in kind else last.title() if "CAPITAL" in kind else last.lower()

    return "".join(map(letter, word))


def respelt(word: str, known: Collection[str]) -> str:
    """The known name that a word stands for, with or without Greek letters; or else the word itself."""
    if word in known:
        return word
    return next((name for name in known if spelt_out(name) == spelt_out(word)), word)


@dataclass(frozen=True)
class Reader:
    """Reads formulas among given names. `defined` says which `let` names take an index.

    An `internal` reader is for the theories, and also reads the operations that users cannot write.
    """

    declared: Mapping[str, Declared]
    defined: Mapping[str, bool]
    sort_of: Callable[[str], str]
    indices: frozenset[str] = frozenset()
    text: str = ""
    internal: bool = False

    def read(self, text: str, wanted: str | None = None) -> Typed:
        reader, tree = replace(self, text=text), parse(text)
        return reader.typed(tree, wanted) if wanted else reader.value(tree)

    def read_any(self, text: str) -> Expr:
        """A relation or a value."""
        return replace(self, text=text).visit(parse(text))[0]

    def property(self, text: str, kind: str, any_kind: bool = False) -> Expr:
        """A node such as `smooth(L)`. With `any_kind`, a property of samples may stand for a function."""
        known = {**(PROPERTIES["samples"] if any_kind else {}), **PROPERTIES[kind]}
        tree, reader = parse(text), replace(self, text=text)
        parts: list[Any] = [part for part in tree.children if part is not None] if tree.data == "call" else [tree]
        head, *args = parts
        label = str(head.children[0]) if head.data == "reference" and head.children[1] is None else text
        if label not in known:
            hint = nearest(label, known) or f" They are {', '.join(known)}."
            raise InputError(f"`{label}` is not a property of {kind}.{hint}", text)
        sorts = list(variables(known[label].over).values())
        if len(args) != len(sorts):
            count = {0: "no argument", 1: "one argument", 2: "two arguments"}.get(len(sorts), f"{len(sorts)} arguments")
            raise InputError(f"`{label}` takes {count}.", text)
        return Expr(label, *(reader.argument(arg, sort, "functions")[0] for arg, sort in zip(args, sorts, strict=True)))

    def fail(self, node: Parsed, cause: str) -> NoReturn:
        raise InputError(cause, self.text, (node.meta.start_pos, node.meta.end_pos))

    def source(self, node: Parsed) -> str:
        return self.text[node.meta.start_pos : node.meta.end_pos]

    def typed(self, node: Parsed, wanted: str, hint: str = "") -> Typed:
        e, sort = self.visit(node)
        if not fits(sort, wanted):
            if wanted == RELATION:
                hint = " Compare two sides with `<=`, `<`, `>=`, `>` or `==`."
            needed = SCALAR if wanted == DIAGONAL and sort != SCALAR else wanted
            self.fail(node, f"this is a {SCALAR if sort == NULL else sort}, but a {needed} is needed.{hint}")
        return e, sort

    def value(self, node: Parsed) -> Typed:
        e, sort = self.visit(node)
        if sort == RELATION:
            self.fail(node, "this is a relation, but a value is needed.")
        return e, sort

    def argument(self, node: Parsed, sort: str, *kinds: str) -> Typed:
        """An argument of an operation or property. A function must be of one of the `kinds`."""
        if sort == FUNCTION:
            return self.function(node, *kinds), sort
        if sort == ENTRIES:
            return self.typed(
                node, DIAGONAL, " Use `norm(v)` for a vector's length, or `diag(v)` to work on each coordinate."
            )
        return self.typed(node, INTEGER if sort == COUNT else sort)

    def common(self, node: Parsed, a: str, b: str, verb: str) -> str:
        if not fits(a, b) and not fits(b, a):
            self.fail(node, f"cannot {verb} a {a} and a {b}.".replace(INTEGER, SCALAR))
        return b if fits(a, b) else a

    def visit(self, node: Parsed) -> Typed:
        op = str(node.data)
        parts: list[Any] = [child for child in node.children if child is not None]
        match op:
            case "number":
                digits = parts[0].replace("−", "-")
                if len(digits) > MAX_DIGITS or abs(int(digits.lower().partition("e")[2] or 0)) > MAX_DIGITS:
                    self.fail(node, f"a number may have at most {MAX_DIGITS} digits.")
                value = Fraction(digits)
                return term(value), NULL if not value else INTEGER if value.denominator == 1 else SCALAR
            case "group":
                return self.visit(parts[0])
            case "range":
                self.fail(node, "a list in brackets can only be the range of `Sum`, `Product` or `ForAll`.")
            case "reference":
                e = self.reference(node)
                if e.op == "bound":
                    return e, INTEGER
                if e.label in self.defined:
                    return e, self.sort_of(e.label)
                if self.declared[e.label].kind in FUNCTIONS:
                    self.fail(node, f"`{e.label}` needs a point, as in `{e.label}{'[t]' * len(e.args)}(x)`.")
                return e, self.declared[e.label].sort
            case "neg":
                e, sort = self.value(parts[0])
                return -e, sort
            case "add" | "sub":
                (a, left), (b, right) = map(self.value, parts)
                return Expr(op, a, b), self.common(node, left, right, "add")
            case "mul" | "div":
                return self.product(node, op, *parts)
            case "pow" | "raised" if parts[0].data == "sqrt":
                under = self.source(parts[0]).removeprefix("√").strip()
                power = self.source(node).removeprefix(self.source(parts[0])).strip()
                self.fail(node, f"this has two readings. Write `√({under}{power})` or `(√{under}){power}`.")
            case "pow" | "raised":
                exponent, _ = self.typed(parts[1], SCALAR) if op == "pow" else self.read(spelling(parts[1]))
                base, sort = self.argument(parts[0], ENTRIES)
                return base**exponent, DIAGONAL if sort == DIAGONAL else SCALAR
            case "chain":
                return self.chain(node, parts[::2], [SPELLINGS.get(sign, str(sign)) for sign in parts[1::2]])
            case "call":
                return self.call(node, parts[0], parts[1:])
        return self.form(node, op, parts)

    def product(self, node: Parsed, op: str, first: Parsed, second: Parsed) -> Typed:
        (a, left), (b, right) = self.value(first), self.value(second)
        if op == "div" and right == VECTOR:
            self.fail(second, "cannot divide by a vector. Use `norm(v)`, or `diag(v)` for each coordinate.")
        if left == right == VECTOR:
            self.fail(node, "cannot multiply two vectors. Write `dot(u, v)`, or `diag(u)*v` for each coordinate.")
        if VECTOR in (left, right):
            return Expr(op, a, b), VECTOR
        if left == NULL or (op, right) == ("mul", NULL):
            return Expr(op, a, b), NULL
        return Expr(op, a, b), max(left, right, SCALAR if op == "div" else NULL, key=ENTRYWISE.index)

    def chain(self, node: Parsed, sides: list[Parsed], signs: list[str]) -> Typed:
        typed = [self.value(side) for side in sides]
        links = []
        for (a, left), sign, (b, right) in zip(typed, signs, typed[1:], strict=False):
            if self.common(node, left, right, "compare") == VECTOR and sign != "==":
                self.fail(node, "vectors have no order. Compare `norm(v)`, or `diag(v)` for each coordinate.")
            links.append(Expr(sign, a, b))
        return both(*links), RELATION

    def resolve(self, word: str) -> str | None:
        known = [*self.indices, *self.declared, *self.defined]
        label = respelt(word, known)
        return label if label in known else None

    def reference(self, node: Parsed) -> Expr:
        parts: list[Any] = node.children
        word, indices = spelling(parts[0]), [index for index in parts[1:] if index is not None]
        if (label := self.resolve(word)) is None:
            self.fail(node, self.undeclared(word))
        if label in self.indices:
            wanted = 0
        else:
            wanted = int(self.defined[label]) if label in self.defined else len(self.declared[label].indices)
        if indices and not wanted:
            self.fail(node, f"`{label}` is not a sequence. To make it one, declare it as `{label}[t]`.")
        if len(indices) != wanted:
            needs = f"an index, as in `{label}[t]`" if wanted == 1 else f"two indices, as in `{label}[t, i]`"
            self.fail(node, f"`{label}` is a sequence and needs {needs}.")
        if not indices:
            return bound(label) if label in self.indices else name(label)
        return at(label, *map(self.whole, indices))

    def undeclared(self, word: str) -> str:
        if word in FORMS:
            return f"`{word}` is written as `{FORMS[word]}`."
        known = [*self.indices, *self.declared, *self.defined]
        if word == "e" or "⁄" in word:
            return (
                f"`{word}` is not declared. Write `{'exp(a)' if word == 'e' else '(' + word.replace('⁄', '/') + ')'}`."
            )
        if (parts := word.partition("_"))[0] in known and parts[2] in (*self.indices, "t"):
            return f"`{word}` is not declared. Did you mean `{parts[0]}[{parts[2]}]`?"
        if word in ("t", "i", "j"):
            return f"`{word}` is not declared. Only `ForAll`, `Sum` and `Product` bind an index."
        for cut in range(1, min(len(word), 20)):
            if word[:cut] in known and word[cut:] in known:
                product = f"{word[:cut]}*{word[cut:]}"
                return f"`{word}` is not declared. Did you mean `{product}`, or as one factor `({product})`?"
        advice = " Declare it, define it in `let`, or bind it with `Sum` or `ForAll`."
        return f"`{word}` is not declared.{nearest(word, [*known, *FORMS]) or advice}"

    def whole(self, node: Parsed) -> Expr:
        return self.typed(node, INTEGER, " Indices are built from `integers` with +, - and *.")[0]

    def function(self, node: Parsed, *kinds: str) -> Expr:
        e = self.reference(node) if node.data == "reference" else None
        if not e or e.op == "bound" or e.label not in self.declared or self.declared[e.label].kind not in kinds:
            product = " For a product, write `*` before the bracket." if kinds == FUNCTIONS else ""
            self.fail(node, f"this is not declared under {' or '.join(f'`{k}`' for k in kinds)}.{product}")
        return e

    def call(self, node: Parsed, head: Parsed, args: list[Parsed]) -> Typed:
        form = spelling(str(head.children[0]))
        if head.children[1] is None and (form in FORMS or (self.internal and form in OPERATIONS)):
            return self.form(node, form, args)
        function = self.function(head, *FUNCTIONS)
        if len(args) != 1:
            self.fail(node, f"`{function.label}` takes one point.")
        sort = VECTOR if self.declared[function.label].kind == "maps" else SCALAR
        return Expr("call", function, self.typed(args[0], VECTOR)[0]), sort

    def form(self, node: Parsed, word: str, args: list[Parsed]) -> Typed:
        if word == "E" and len(args) in (1, 2):
            e, sort = self.value(args[0])
            return Expr("E", e, *map(self.whole, args[1:])), SCALAR if sort == INTEGER else sort
        if word in BINDERS and len(args) == 2 and args[1].data == "range" and len(args[1].children) == 3:
            return self.binder(word, args[0], args[1].children)
        options = _spelt(word) or ([OPERATIONS[word]] if word in OPERATIONS else [])
        if word == "norm" and len(args) == 1:  # of a vector, or else of a scaling
            e, sort = self.value(args[0])
            if sort in (SCALAR, INTEGER):
                self.fail(args[0], "this is a scalar, but a vector is needed. Use `abs` for a scalar.")
            return Expr(options[1 if sort == DIAGONAL else 0].name, e), SCALAR
        for operation in options:
            sorts = list(variables(operation.over).values())
            if operation.repeats:
                sorts += sorts[-1:] * (len(args) - len(sorts))
            if len(args) == len(sorts):
                kinds = ("functions",) if word == "inf" else ("functions", "samples")
                typed = [self.argument(arg, sort, *kinds) for arg, sort in zip(args, sorts, strict=True)]
                widest = DIAGONAL if any(sort == DIAGONAL for _, sort in typed) else SCALAR
                e = Expr(operation.name, *(arg for arg, _ in typed))
                return e, widest if operation.result == ENTRIES else operation.result
        self.fail(node, f"`{word}` is written as `{FORMS[word]}`.")

    def binder(self, op: str, body: Parsed, span: list[Any]) -> Typed:
        index, low, high = span
        if index.data != "reference" or index.children[1] is not None or index.children[0] in FORMS:
            self.fail(index, "a range starts with the name of its index, as in `(t, 1, T)`.")
        label = spelling(index.children[0])
        inner = replace(self, indices=self.indices | {label})
        e, sort = inner.value(body) if op == "Sum" else inner.typed(body, RELATION if op == "ForAll" else DIAGONAL)
        result = SCALAR if sort == INTEGER or (op, sort) == ("Product", NULL) else sort
        return Expr(op, e, self.whole(low), self.whole(high), label=label), result
