"""The fields of a claim to a `Statement`."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from typing import Any

from ..theories import FUNCTIONS, KINDS, PROPERTIES
from ..theories.declarations import INTEGER, RELATION, SCALAR
from .definitions import Definitions
from .errors import InputError, nearest
from .names import Declared
from .sorts import FORMS, Reader
from .statement import Citation, Statement, Step
from .syntax import NAME, parse, spelling, subscripts
from .time import require_well_founded
from .tree import INDICES, Expr, at, both, bound, substitute
from .validity import require_no_false_index, require_small, require_timed_conditioning, require_times, require_whole

KEYS = ("name", *KINDS, "let", "assume", "steps", "show")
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
    items = _listed(value)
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
            inner = replace(reader, indices=frozenset(declared[label].indices))
            found = tuple(inner.property(text, declared[label].kind) for text in written)
            declared[label] = replace(declared[label], properties=found)

    def relations(key: str) -> tuple[Expr, ...]:
        with under(key):
            return tuple(reader.read(text, RELATION)[0] for text in strings(fields.get(key, [])))

    assume, show = relations("assume"), relations("show")
    if not show:
        raise InputError("the claim needs `show`: the relation that it asserts.")
    with under("steps"):
        given = fields.get("steps", [])
        steps = tuple(_step(number, step, reader, lookup) for number, step in enumerate(_listed(given), 1))
    statement = Statement(fields["name"], declared, definitions.done, assume, both(*show), steps)
    require_small(statement)
    require_whole(statement)
    require_no_false_index(statement, _subscripts(fields))
    require_well_founded(statement)
    require_times(statement)
    require_timed_conditioning(statement)
    return statement


def _subscripts(fields: Mapping[str, Any]) -> dict[str, list[str]]:
    groups = [fields.get(key, []) for key in (*KINDS, "let")]
    words = [word.strip() for group in groups for word in (group if isinstance(group, Mapping) else strings(group))]
    return {spelling(word): subscripts(word) for word in words}


def extended(base: Mapping[str, Any], fields: Mapping[str, Any]) -> dict[str, Any]:
    """A claim's fields, after the declarations, definitions and hypotheses of another."""
    merged = dict(fields)
    for key in (key for key in (*KINDS, "let", "assume") if key in base):
        with under(key):
            parts = base[key], fields.get(key, {} if key == "let" else [])
            if key == "let" or PROPERTIES.get(key):
                first, second = (
                    table(p) if isinstance(p, Mapping) or key == "let" else dict.fromkeys(strings(p), ()) for p in parts
                )
                if key == "let" and any(second.get(left, right) != right for left, right in first.items()):
                    raise InputError("a definition of the claim that is extended cannot be changed.")
                if key != "let":  # a name that is declared again gains properties
                    second = {
                        name: list(dict.fromkeys([*strings(first.get(name, ())), *strings(own)]))
                        for name, own in second.items()
                    }
                merged[key] = {**first, **second}
            else:
                merged[key] = list(dict.fromkeys([*strings(parts[0] or []), *strings(parts[1] or [])]))
    return merged


def reader_of(statement: Statement) -> Reader:
    definitions = statement.definitions
    indexed = {label: d.lines[0][0].op == "at" for label, d in definitions.items()}
    return Reader(statement.declared, indexed, lambda label: definitions[label].sort)


def read_formula(statement: Statement, text: str) -> Expr:
    """A further formula among the names of a statement."""
    e, _ = reader_of(statement).read(text, SCALAR)
    require_small(replace(statement, show=e))
    return e


def _declarations(fields: Mapping[str, Any]) -> tuple[dict[str, Declared], dict[str, list[str]]]:
    declared: dict[str, Declared] = {}
    properties: dict[str, list[str]] = {}
    for kind in KINDS:
        with under(kind):
            given = fields.get(kind, [])
            if isinstance(given, Mapping) and given and not PROPERTIES[kind]:
                raise InputError('expected a list of names, such as ["a", "b"]. Conditions go in `assume`.')
            for text in table(given) if isinstance(given, Mapping) else strings(given):
                label, indices = _declaration(text)
                if label in declared:
                    raise InputError(f"`{label}` is already declared under `{declared[label].kind}`.", text)
                declared[label] = Declared(kind, indices)
                properties[label] = strings(given[text]) if isinstance(given, Mapping) else []
    return declared, properties


def _declaration(text: str) -> tuple[str, tuple[str, ...]]:
    """A name and its indices."""
    match = re.fullmatch(rf"\s*({NAME})\s*(?:\[\s*({NAME})\s*(?:,\s*({NAME})\s*)?\])?\s*", text)
    if not match or (match[2] and match[2] == match[3]):
        raise InputError("a name looks like `eta`, `a[t]` or `a[t, i]`, one to a string.", text)
    label, *indices = (spelling(word) for word in match.groups() if word)
    if label in FORMS:
        raise InputError(f"`{label}` is a built-in form. Choose another name.", text)
    return label, tuple(indices)


def _step(number: int, step: Any, reader: Reader, lookup: Lookup) -> Step:
    if not isinstance(step, Mapping):
        return Step(reader.read(formula(step), RELATION)[0])
    require_keys(step, ("show", "cite", "from"))
    relation = inner = reader.read(formula(step.get("show", "")), RELATION)[0]
    while inner.op == "ForAll":
        reader, inner = replace(reader, indices=reader.indices | {inner.label}), inner.args[0]
    sources = tuple(_listed(step["from"])) if "from" in step else None
    if any(type(source) is not int or not 0 < source < number for source in sources or ()):
        raise InputError(f"`from` takes the numbers of earlier steps, and this is step {number}.", "from")
    return Step(relation, tuple(_citation(given, reader, lookup) for given in _listed(step.get("cite", []))), sources)


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _citation(given: Any, reader: Reader, lookup: Lookup) -> Citation:
    given = given if isinstance(given, Mapping) else {"claim": given}
    require_keys(given, ("claim", "at", "with"))
    cited = lookup(given.get("claim", ""))
    wanted = {label: declared.indices for label, declared in cited.declared.items()} | dict.fromkeys(
        cited.recursions, ("t",)
    )
    chosen = {_declaration(key)[0]: (key, formula(text)) for key, text in table(given.get("with", {})).items()}
    require_keys(chosen, tuple(wanted))
    values = {}
    for label, own in wanted.items():
        usual = Declared("", own).key(label)
        key, text = chosen.get(label, (usual, usual))
        if len(indices := _declaration(key)[1]) != len(own):
            raise InputError(f"'{cited.name}' has this as `{usual}`.", key)
        inner = replace(reader, text=text, indices=reader.indices | set(indices))
        with under(f"steps, `{label}` of '{cited.name}'"):
            kind = cited.declared[label].kind if label in cited.declared else ""
            if kind in FUNCTIONS:
                value = inner.function(parse(text), *(("maps", "functions") if kind == "maps" else [kind]))
            else:
                value = inner.read(text, cited.sort(at(label, 0)))[0]
        values[label] = substitute(value, dict(zip(map(bound, indices), INDICES, strict=False)))
    return Citation(cited, values, reader.read(formula(given["at"]), INTEGER)[0] if "at" in given else None)
