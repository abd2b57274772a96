"""The fields of a claim to a `Statement`."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import Any

from .definitions import Definitions, Entry
from .errors import InputError, nearest
from .printing import text as as_text
from .sorts import FORMS, INTEGER, RELATION, SCALAR, SORTS, Reader
from .statement import FUNCTIONS, INDEX, RANDOM, Citation, Declared, Statement, Step
from .syntax import NAME, parse, spelling, subscripts
from .time import Clock, require_well_founded
from .tree import BINDERS, Expr, both, bound, number, substitute

PLAIN = ("scalars", "integers", "vectors", "noise")
_OF_FUNCTIONS = {"smooth": 1, "convex": 0, "strongly_convex": 1, "lipschitz": 1, "pl": 1}
PROPERTIES = {
    "functions": _OF_FUNCTIONS,
    "samples": {**_OF_FUNCTIONS, "mean": 1, "variance": 1, "iid": 0},
    "maps": {"monotone": 0, "strongly_monotone": 1, "cocoercive": 1, "lipschitz": 1},
    "scalings": {"between": 2},
}
KEYS = ("name", *PLAIN, *PROPERTIES, "let", "assume", "steps", "show")
MAX_NODES, MAX_EXPANDED_DEPTH, MAX_DEGREE = 100_000, 200, 10_000
Lookup = Callable[[Any], Statement]


@contextmanager
def under(key: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.key = error.key or key
        raise


def strings(value: Any) -> list[str]:
    """A list of strings, where one string stands for a list of one."""
    items = list(value) if isinstance(value, list | tuple) else [value]
    for item in items:
        if not isinstance(item, str):
            raise InputError(f"expected text in quotes, or a list of such, but found {item!r:.60}.")
    return items


def table(value: Any) -> Mapping[str, Any]:
    if not isinstance(value, Mapping) or not all(isinstance(key, str) for key in value):
        raise InputError(f'expected a table, such as {{ name = "..." }}, but found {value!r:.60}.')
    return value


def formula(value: Any) -> str:
    """A formula's text. A bare number is read as it was written."""
    if isinstance(value, bool) or not isinstance(value, str | int | float | Fraction):
        raise InputError(f"expected a formula in quotes, but found {value!r:.60}.")
    return str(value)


def require_keys(given: Mapping[str, Any], known: tuple[str, ...]) -> None:
    for key in given:
        if key not in known:
            hint = nearest(key, known) or f" The keys are {', '.join(known)}."
            raise InputError(f"`{key}` is not a key here.{hint}", key)


def _no_claim(target: Any) -> Statement:
    raise InputError("no claim can be cited here.")


def read_statement(fields: Mapping[str, Any], lookup: Lookup = _no_claim) -> Statement:
    """`lookup` finds a claim that a step cites."""
    declared, properties = _declarations(fields)
    with under("let"):
        texts = {key: formula(text) for key, text in table(fields.get("let", {})).items()}
        definitions = Definitions(texts, declared)
    reader = definitions.reader
    for label, written in properties.items():
        with under(f"{declared[label].kind} {label}"):
            found = tuple(_property(text, declared[label].kind, reader) for text in written)
            declared[label] = replace(declared[label], properties=found)

    def relations(key: str) -> tuple[Expr, ...]:
        with under(key):
            return tuple(reader.read(text, RELATION)[0] for text in strings(fields.get(key, [])))

    assume, show = relations("assume"), relations("show")
    if not show:
        raise InputError("the claim needs `show`: the relation that it asserts.")
    with under("steps"):
        given = fields.get("steps", [])
        steps = tuple(_step(step, reader, lookup) for step in (given if isinstance(given, list | tuple) else [given]))
    statement = Statement(fields["name"], declared, definitions.done, assume, both(*show), steps)
    _require_small(statement)
    _require_whole(statement)
    _require_no_false_index(statement, fields)
    require_well_founded(statement)
    _require_times(statement)
    require_timed_conditioning(statement)
    return statement


def reader_of(statement: Statement) -> Reader:
    definitions = statement.definitions
    indexed = {label: d.lines[0][0].op == "at" for label, d in definitions.items()}
    return Reader(statement.declared, indexed, lambda label: definitions[label].sort)


def read_formula(statement: Statement, text: str) -> Expr:
    """A further formula among the names of a statement."""
    e, _ = reader_of(statement).read(text, SCALAR)
    _require_small(replace(statement, show=e))
    return e


def _declarations(fields: Mapping[str, Any]) -> tuple[dict[str, Declared], dict[str, list[str]]]:
    declared: dict[str, Declared] = {}
    properties: dict[str, list[str]] = {}
    for kind in (*PLAIN, *PROPERTIES):
        with under(kind):
            given = fields.get(kind, {})
            if kind in PROPERTIES or isinstance(given, dict):
                given = table(given) if isinstance(given, Mapping) else {text: [] for text in strings(given)}
            if kind in PLAIN and isinstance(given, Mapping) and given:
                raise InputError('expected a list of names, such as ["a", "b"]. Conditions go in `assume`.')
            for text in given if isinstance(given, Mapping) else strings(given):
                if not (match := re.fullmatch(rf"\s*({NAME})\s*(\[\s*{NAME}\s*\])?\s*", text)):
                    raise InputError("a name looks like `eta` or `a[t]`, one to a string.", text)
                label = spelling(match[1])
                if label in FORMS:
                    raise InputError(f"`{label}` is a built-in form. Choose another name.", text)
                if label in declared:
                    raise InputError(f"`{label}` is already declared under `{declared[label].kind}`.", text)
                declared[label] = Declared(kind, bool(match[2]))
                if kind in PROPERTIES:
                    properties[label] = strings(given[text])
    return declared, properties


def _property(text: str, kind: str, reader: Reader) -> Expr:
    tree, known = parse(text), PROPERTIES[kind]
    parts: list[Any] = [part for part in tree.children if part is not None] if tree.data == "call" else [tree]
    head, *args = parts
    label = str(head.children[0]) if head.data == "reference" and head.children[1] is None else text
    if label not in known:
        hint = nearest(label, known) or f" They are {', '.join(known)}."
        raise InputError(f"`{label}` is not a property of {kind}.{hint}", text)
    if len(args) != known[label]:
        raise InputError(f"`{label}` takes {('no argument', 'one argument', 'two arguments')[known[label]]}.", text)
    reader = replace(reader, text=text)
    if label == "mean":
        return Expr(label, reader.function(args[0], "functions"))
    return Expr(label, *(reader.typed(arg, SCALAR)[0] for arg in args))


def _step(step: Any, reader: Reader, lookup: Lookup) -> Step:
    if not isinstance(step, Mapping):
        return Step(reader.read(formula(step), RELATION)[0])
    require_keys(step, ("show", "cite"))
    relation = inner = reader.read(formula(step.get("show", "")), RELATION)[0]
    while inner.op == "ForAll":
        reader, inner = replace(reader, indices=reader.indices | {inner.label}), inner.args[0]
    cited = step.get("cite", [])
    return Step(relation, tuple(_citation(c, reader, lookup) for c in (cited if isinstance(cited, list) else [cited])))


def _citation(given: Any, reader: Reader, lookup: Lookup) -> Citation:
    given = given if isinstance(given, Mapping) else {"claim": given}
    require_keys(given, ("claim", "at", "with"))
    cited = lookup(given.get("claim", ""))
    if cited.recursions or any(cited.declared[label].indexed for label in cited.names(*RANDOM)):
        raise InputError(f"'{cited.name}' has a recursion or a random sequence, and cannot be cited.")
    entries = [Entry.read(key, formula(text)) for key, text in table(given.get("with", {})).items()]
    chosen = {entry.label: entry for entry in entries}
    require_keys(chosen, tuple(cited.declared))
    values = {}
    for label, declared in cited.declared.items():
        key = f"{label}[t]" if declared.indexed else label
        entry = chosen.get(label) or Entry.read(key, key)
        if (entry.index is not None) != declared.indexed or entry.is_start or entry.offset:
            raise InputError(f"'{cited.name}' declares this as `{key}`.", entry.key)
        inner = replace(reader, text=entry.text, indices=reader.indices | set(filter(None, [entry.index])))
        with under(f"steps, `{label}` of '{cited.name}'"):
            if declared.kind in FUNCTIONS:
                value = inner.function(parse(entry.text), declared.kind, *["functions"] * (declared.kind == "maps"))
            else:
                value = inner.read(entry.text, SORTS[declared.kind])[0]
        values[label] = substitute(value, {bound(entry.index): INDEX}) if entry.index else value
    return Citation(cited, values, reader.read(formula(given["at"]), INTEGER)[0] if "at" in given else None)


@cache
def _degree(e: Expr) -> float:
    """A bound on the logarithm of a term's size when it is multiplied out."""
    parts = [_degree(arg) for arg in e.args]
    if e.op == "pow" and all(node.op not in ("name", "at", "bound") for node in e.args[1].walk()):
        return parts[0] * max(1.0, _magnitude(e.args[1]))
    return sum(parts) if e.op in ("mul", "div") else max(parts, default=1 + len(e.label) // 20)


def _magnitude(e: Expr) -> float:
    if (value := number(e)) is not None:
        return float(min(max(abs(value.numerator), value.denominator), MAX_DEGREE + 1))
    parts = [min(_magnitude(arg), MAX_DEGREE + 1) for arg in e.args]
    if e.op in ("pow", "exp"):
        return float(max(parts[0], 3) ** min(parts[-1], 20))
    return parts[0] * parts[1] if e.op in ("mul", "div") else sum(parts)


def _written(statement: Statement) -> list[Expr]:
    written = [d.rule for d in statement.definitions.values()]
    written += [start for d in statement.definitions.values() for start in d.starts]
    written += [prop for declared in statement.declared.values() for prop in declared.properties]
    return [*written, *statement.assume, statement.show, *(step.formula for step in statement.steps)]


def _require_whole(statement: Statement) -> None:
    """`0/p` has the sort of 0, but may be undefined."""
    for e in (e for formula in _written(statement) for e in formula.walk() if e.op in ("at", "E", *BINDERS)):
        for index in e.args[e.op != "at" :]:
            plain = ("num", "bound", "add", "sub", "mul", "neg")
            if not all(
                (node.op in plain and "/" not in node.label) or statement.kind(node) == "integers"
                for node in statement.expand(index).walk()
            ):
                raise InputError("an index is built from `integers` with +, - and *.", as_text(index))


def _require_small(statement: Statement) -> None:
    for e in map(statement.expand, _written(statement)):
        if e.size > MAX_NODES or e.depth > MAX_EXPANDED_DEPTH:
            limit = f"{MAX_NODES:,} terms, {MAX_EXPANDED_DEPTH} deep"
            raise InputError(f"with its definitions written out, a formula passes the limit of {limit}.")
        if _degree(e) > MAX_DEGREE:
            raise InputError(f"the exponents of a formula, multiplied out, pass the limit of {MAX_DEGREE:,}.")


def _require_no_false_index(statement: Statement, fields: Mapping[str, Any]) -> None:
    """Where `t` runs, `eta_t` looks like a member of a sequence, but would be one constant."""
    written = [word for kind in (*PLAIN, *PROPERTIES, "let") for word in _keys(fields.get(kind, []))]
    below = {spelling(word.strip()): subscripts(word.strip()) for word in written}
    scopes = [(e.label, e.args[0]) for formula in _written(statement) for e in formula.walk() if e.op in BINDERS]
    for definition in statement.definitions.values():
        scopes += [(index, right) for left, right in definition.lines for index in left.free]
    for index, body in scopes:
        for e in (*body.walk(), *statement.expand(body).walk()):
            if e.op == "name" and index in below.get(e.label, []):
                sequence = f"{e.label.removesuffix(index).removesuffix('_')}[{index}]"
                cause = f"`{e.label}` is one constant, but stands where `{index}` runs."
                raise InputError(f"{cause} Write `{sequence}` for a sequence, or give it another name.", e.label)


def _keys(given: Any) -> list[str]:
    return list(given) if isinstance(given, Mapping) else strings(given)


def require_timed_conditioning(statement: Statement) -> None:
    """`E(a, t)` has no meaning where the draws have no time."""
    untimed = [label for label in statement.names(*RANDOM) if not statement.declared[label].indexed]
    if untimed and any(e.op == "E" and len(e.args) == 2 for e in statement.reach(*_written(statement))):
        raise InputError(f"`E(..., t)` needs random names with a time, such as `{untimed[0]}[t]`.", "E(")


def _require_times(statement: Statement) -> None:
    random = {statement.declared[label].indexed: label for label in statement.names(*RANDOM)}
    if len(random) == 2:
        cause = f"`{random[True]}` has an index and `{random[False]}` has none: index all random names, or none."
        raise InputError(cause, random[False])
    clock = Clock(statement)
    for label, declared in statement.declared.items():
        means = declared.given("mean")
        if len(means) > 1 or (declared.given("variance") and not means):
            raise InputError(f"`{label}` needs exactly one `mean(F)`.", "variance" if not means else "mean")
        if declared.given("iid") and not declared.indexed:
            raise InputError(f"`iid` is for a sequence, such as `{label}[t]`.", "iid")
        for prop in declared.properties:
            if clock.random(statement.expand(prop)):
                raise InputError(f"the argument of `{prop.op}` must not be random.", prop.op)
