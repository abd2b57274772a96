"""The `let` table: abbreviations, sequences and recursions, in any order."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from ..theories.declarations import INTEGER, NULL, SCALAR
from .errors import InputError
from .names import Declared, Definition
from .sorts import FORMS, Reader, fits
from .syntax import parse, spelling
from .time import Time
from .tree import INDEX, Expr, bound, name, substitute

MAX_CHAIN = 50


@dataclass(frozen=True)
class Entry:
    """One line of `let`. The key is a name, `label[offset]` or `label[index + offset]`."""

    key: str
    text: str
    label: str
    left: Expr
    index: str | None = None
    offset: int = 0

    @staticmethod
    def read(key: str, text: str) -> "Entry":
        wrong = InputError("a key of `let` looks like `g`, `g[t]`, `x[0]` or `x[t+1]`.", key)
        tree = parse(key)
        if tree.data != "reference" or len(tree.children) > 2:
            raise wrong
        label = spelling(str(tree.children[0]))
        if label in FORMS:
            raise InputError(f"`{label}` is a built-in form. Choose another name.", key)
        if tree.children[1] is None:
            return Entry(key, text, label, name(label))
        indices = frozenset(spelling(str(r.children[0])) for r in tree.find_data("reference") if r is not tree)
        left, _ = Reader({}, {label: True}, lambda _: SCALAR, indices).read(key)
        time, index = Time.of(left.args[0]), min(indices, default=None)
        if time.terms != {(bound(i), 1) for i in indices} or len(indices) > 1:
            raise wrong
        return Entry(key, text, label, left, index, int(time.offset))

    @property
    def is_start(self) -> bool:
        return self.left.op == "at" and self.index is None

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.key, key="let")


class Definitions:
    """Reads the table. The sort of a recursion is the least that fits its starts and its rule."""

    def __init__(self, table: Mapping[str, str], declared: Mapping[str, Declared]) -> None:
        self.entries: dict[str, list[Entry]] = {}
        for key, text in table.items():
            entry = Entry.read(key, text)
            if entry.label in declared:
                raise entry.error(f"`{entry.label}` is declared under `{declared[entry.label].kind}` and defined too.")
            self.entries.setdefault(entry.label, []).append(entry)
        for entries in self.entries.values():
            entries.sort(key=lambda entry: (not entry.is_start, entry.offset))
            _require_complete(entries)
        indexed = {label: entries[0].left.op == "at" for label, entries in self.entries.items()}
        self.reader = Reader(declared, indexed, self._sort)
        self.done: dict[str, Definition] = {}
        self._open: list[str] = []
        self._guess = {label: NULL for label, entries in self.entries.items() if len(entries) > 1}
        self._settle()
        self._guess = {label: SCALAR if sort == NULL else sort for label, sort in self._guess.items()}
        self._settle()

    def _settle(self) -> None:
        before = None
        while before != self._guess:
            before = dict(self._guess)
            self.done.clear()
            for label in self._guess:  # starts first, so that a rule is read with their sorts
                self._widen(label, [entry for entry in self.entries[label] if entry.is_start])
            self.done.clear()
            for label in self.entries:
                self._define(label)

    def _widen(self, label: str, entries: list[Entry]) -> list[Expr]:
        bodies = []
        for entry in entries:
            body, sort = self._read(entry)
            sort = SCALAR if sort == INTEGER else sort
            if fits(self._guess[label], sort):
                self._guess[label] = sort
            elif not fits(sort, self._guess[label]):
                cause = f"this is a {sort}, but elsewhere `{label}` is a {self._guess[label]}."
                raise InputError(cause, entry.text, key=f"let {entry.key}")
            bodies.append(body)
        return bodies

    def _read(self, entry: Entry) -> tuple[Expr, str]:
        try:
            return replace(self.reader, indices=frozenset(filter(None, [entry.index]))).read(entry.text)
        except InputError as error:
            error.key = error.key or f"let {entry.key}"
            raise

    def _sort(self, label: str) -> str:
        return self._guess[label] if label in self._guess else self._define(label).sort

    def _define(self, label: str) -> Definition:
        if label in self.done:
            return self.done[label]
        entries = self.entries[label]
        rule = entries[-1]
        if label in self._open:
            cycle = " → ".join([*self._open[self._open.index(label) :], label])
            advice = f" A recursion needs a first value, such as `{label}[0]`." if rule.index else ""
            raise InputError(f"the definition is circular: {cycle}.{advice}", rule.text, key=f"let {rule.key}")
        if len(self._open) > MAX_CHAIN:
            raise rule.error(f"definitions may rest on each other at most {MAX_CHAIN} deep.")
        self._open.append(label)
        if label in self._guess:
            bodies, sort = self._widen(label, entries), self._guess[label]
        else:
            body, sort = self._read(rule)
            bodies = [body]
        self._open.pop()
        index = INDEX - rule.offset if rule.offset else INDEX
        general = substitute(bodies[-1], {bound(rule.index): index}) if rule.index else bodies[-1]
        lines = tuple((entry.left, body) for entry, body in zip(entries, bodies, strict=True))
        self.done[label] = Definition(general, sort, tuple(bodies[:-1]), entries[0].offset, lines)
        return self.done[label]


def _require_complete(entries: list[Entry]) -> None:
    *starts, rule = entries
    label = rule.label
    if rule.is_start:
        raise rule.error(f"`{label}` has a first value but no rule, such as `{label}[t+1]`.")
    if starts and (not all(entry.is_start for entry in starts) or rule.index is None):
        raise rule.error(f"`{label}` is defined twice.")
    if any(entry.offset != starts[0].offset + i for i, entry in enumerate(starts)):
        raise rule.error(f"the first values of `{label}` must have consecutive indices.")
