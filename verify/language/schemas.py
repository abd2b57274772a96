"""The formulas of the theories, read as trees. Each is read once, when it is first needed."""

from dataclasses import dataclass
from functools import cache, reduce

from ..theories import LAWS, OPERATIONS, PROPERTIES
from ..theories.declarations import RELATION, Limit, variables
from .names import Declared
from .sorts import Reader
from .tree import Expr, instantiate, name

_DECLARATIONS = {
    "scalar": Declared("scalars"),
    "whole number": Declared("integers"),
    "count": Declared("integers"),
    "vector": Declared("vectors"),
    "scaling": Declared("scalings"),
    "entries": Declared("scalings"),
    "sequence": Declared("scalings", ("i",)),
    "table": Declared("scalings", ("i", "j")),
    "function": Declared("functions"),
    "map": Declared("maps"),
}


@dataclass(frozen=True)
class Schema:
    """A law as trees, in which each variable is a name."""

    variables: dict[str, str]
    has: tuple[Expr, ...]
    assume: tuple[Expr, ...]
    show: Expr


def _reader(over: str) -> Reader:
    return Reader({label: _DECLARATIONS[sort] for label, sort in variables(over).items()}, {}, str, internal=True)


@cache
def schema(title: str) -> Schema:
    law = LAWS[title]
    reader, sorts = _reader(law.over), variables(law.over)
    has = tuple(
        reader.property(text, _DECLARATIONS[next(iter(sorts.values()))].kind, any_kind=True) for text in law.has
    )
    *assume, show = (reader.read(text, RELATION)[0] for text in (*law.assume, law.show))
    return Schema(sorts, has, tuple(assume), show)


@cache
def _formula(over: str, text: str) -> Expr:
    return name(text) if text in variables(over) else _reader(over).read_any(text)


def _at(over: str, text: str, e: Expr) -> Expr:
    """A formula of a declaration, at the arguments of a node."""
    return instantiate(_formula(over, text), dict(zip(variables(over), e.args, strict=True)))


@cache
def meaning(e: Expr) -> Expr | None:
    """The formula that an operation stands for, if it has one."""
    operation = OPERATIONS.get(e.op)
    if operation and operation.repeats and len(e.args) > 2:
        return reduce(lambda a, b: Expr(e.op, a, b), e.args)
    return _at(operation.over, operation.meaning, e) if operation and operation.meaning else None


def slope(e: Expr) -> Expr | None:
    """The derivative of an operation in its one argument, if it is declared."""
    operation = OPERATIONS.get(e.op)
    return _at(operation.over, operation.slope, e) if operation and operation.slope else None


@cache
def conditions(e: Expr) -> tuple[Expr, ...]:
    """The relations under which a declared operation is defined, if its arguments are."""
    return tuple(_at(OPERATIONS[e.op].over, text, e) for text in OPERATIONS[e.op].defined)


@cache
def consequences(kind: str, prop: Expr) -> tuple[Expr, ...]:
    """The properties that one implies."""
    declared = PROPERTIES[kind][prop.op]
    values = dict(zip(variables(declared.over), prop.args, strict=True))
    return tuple(instantiate(_reader(declared.over).property(text, kind), values) for text in declared.implies)


@cache
def limits_of(kind: str, prop: Expr) -> tuple[tuple[Limit, Expr], ...]:
    """The limits that are enough for a property."""
    declared = PROPERTIES[kind][prop.op]
    return tuple((limit, _at(declared.over, text, prop)) for limit, text in declared.model.items())
