"""A parse tree to a typed tree: names are resolved and sorts are checked."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NoReturn

from .errors import InputError, nearest
from .statement import FUNCTIONS, Declared
from .syntax import SPELLINGS, Parsed, parse, spelling
from .tree import BINDERS, Expr, at, both, bound, name, term

# The literal 0 is of every sort, a whole number is a scalar, and a scalar is a multiple of the identity.
NULL, INTEGER, SCALAR, DIAGONAL, VECTOR, RELATION = "0", "whole number", "scalar", "scaling", "vector", "relation"
ENTRYWISE = [NULL, INTEGER, SCALAR, DIAGONAL]
SORTS = {"scalars": SCALAR, "integers": INTEGER, "vectors": VECTOR, "noise": VECTOR, "scalings": DIAGONAL}
FORMS = {
    **{form: f"{form}(a)" for form in ("sqrt", "log", "ln", "exp", "abs")},
    **{form: f"{form}(a, b, ...)" for form in ("min", "max")},
    **{form: f"{form}(..., (t, 1, T))" for form in BINDERS},
    "norm": "norm(v)",
    "dot": "dot(u, v)",
    "diag": "diag(v)",
    "grad": "grad(F, x)",
    "inf": "inf(F)",
    "E": "E(a) or E(a, t)",
}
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
    """Reads formulas among given names. `defined` says which `let` names take an index."""

    declared: Mapping[str, Declared]
    defined: Mapping[str, bool]
    sort_of: Callable[[str], str]
    indices: frozenset[str] = frozenset()
    text: str = ""

    def read(self, text: str, wanted: str | None = None) -> Typed:
        reader, tree = replace(self, text=text), parse(text)
        return reader.typed(tree, wanted) if wanted else reader.value(tree)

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

    def entrywise(self, op: str, nodes: list[Parsed]) -> Typed:
        hint = " Use `norm(v)` for a vector's length, or `diag(v)` to work on each coordinate."
        args, sorts = zip(*(self.typed(node, DIAGONAL, hint) for node in nodes), strict=True)
        return Expr(op, *args), DIAGONAL if DIAGONAL in sorts else SCALAR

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
                return e, SORTS[self.declared[e.label].kind]
            case "neg":
                e, sort = self.value(parts[0])
                return -e, sort
            case "add" | "sub":
                (a, left), (b, right) = map(self.value, parts)
                return Expr(op, a, b), self.common(node, left, right, "add")
            case "mul" | "div":
                return self.product(node, op, *parts)
            case "pow" | "raised" if parts[0].data == "sqrt":
                base = self.source(parts[0]).removeprefix("√").strip()
                power = self.source(node).removeprefix(self.source(parts[0])).strip()
                self.fail(node, f"this has two readings. Write `√({base}{power})` or `(√{base}){power}`.")
            case "pow":
                exponent, _ = self.typed(parts[1], SCALAR)
                e, sort = self.entrywise(op, parts[:1])
                return e.args[0] ** exponent, sort
            case "raised":
                exponent, _ = self.read(spelling(parts[1]))
                e, sort = self.entrywise(op, parts[:1])
                return e.args[0] ** exponent, sort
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
        word, index = spelling(parts[0]), parts[1]
        if (label := self.resolve(word)) is None:
            self.fail(node, self.undeclared(word))
        is_index = label in self.indices
        indexed = not is_index and (self.defined[label] if label in self.defined else self.declared[label].indexed)
        if indexed and index is None:
            self.fail(node, f"`{label}` is a sequence and needs an index, as in `{label}[t]`.")
        if index is None:
            return bound(label) if is_index else name(label)
        if not indexed:
            self.fail(node, f"`{label}` is not a sequence. To make it one, declare it as `{label}[t]`.")
        return at(label, self.whole(index))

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
            product = " For a product, write `*` before the bracket." * (kinds == FUNCTIONS)
            self.fail(node, f"this is not declared under {' or '.join(f'`{k}`' for k in kinds)}.{product}")
        return e

    def call(self, node: Parsed, head: Parsed, args: list[Parsed]) -> Typed:
        if head.children[1] is None and (form := spelling(str(head.children[0]))) in FORMS:
            return self.form(node, form, args)
        function = self.function(head, *FUNCTIONS)
        if len(args) != 1:
            self.fail(node, f"`{function.label}` takes one point.")
        sort = VECTOR if self.declared[function.label].kind == "maps" else SCALAR
        return Expr("call", function, self.typed(args[0], VECTOR)[0]), sort

    def form(self, node: Parsed, op: str, args: list[Parsed]) -> Typed:
        given: list[Any] = [op, *args]
        match given:
            case ("sqrt" | "log" | "ln" | "exp" | "abs", _) | ("min" | "max", _, _, *_):
                return self.entrywise("log" if op == "ln" else op, args)
            case "norm", a:
                e, sort = self.value(a)
                if sort in (SCALAR, INTEGER):
                    self.fail(a, "this is a scalar, but a vector is needed. Use `abs` for a scalar.")
                return Expr("maxnorm" if sort == DIAGONAL else "norm", e), SCALAR
            case ("dot", _, _) | ("diag", _):
                return Expr(op, *(self.typed(a, VECTOR)[0] for a in args)), SCALAR if op == "dot" else DIAGONAL
            case "grad", f, x:
                return Expr(op, self.function(f, "functions", "samples"), self.typed(x, VECTOR)[0]), VECTOR
            case "inf", f:
                return Expr(op, self.function(f, "functions")), SCALAR
            case ("E", a) | ("E", a, _):
                e, sort = self.value(a)
                return Expr(op, e, *map(self.whole, args[1:])), SCALAR if sort == INTEGER else sort
            case "Sum" | "Product" | "ForAll", body, span if span.data == "range" and len(span.children) == 3:
                return self.binder(op, body, span.children)
        self.fail(node, f"`{op}` is written as `{FORMS[op]}`.")

    def binder(self, op: str, body: Parsed, span: list[Any]) -> Typed:
        index, low, high = span
        if index.data != "reference" or index.children[1] is not None or index.children[0] in FORMS:
            self.fail(index, "a range starts with the name of its index, as in `(t, 1, T)`.")
        label = spelling(index.children[0])
        inner = replace(self, indices=self.indices | {label})
        e, sort = inner.value(body) if op == "Sum" else inner.typed(body, RELATION if op == "ForAll" else DIAGONAL)
        result = SCALAR if sort == INTEGER or (op, sort) == ("Product", NULL) else sort
        return Expr(op, e, self.whole(low), self.whole(high), label=label), result
