"""What a statement must satisfy as a whole, once each of its formulas is read."""

from collections.abc import Mapping
from functools import cache

from ..theories import RANDOM
from .errors import InputError
from .printing import text as as_text
from .statement import Statement
from .time import Clock
from .tree import BINDERS, Expr, number

MAX_NODES, MAX_EXPANDED_DEPTH, MAX_DEGREE = 100_000, 200, 10_000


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


def require_whole(statement: Statement) -> None:
    """`0/p` has the sort of 0, but may be undefined."""
    for e in (e for formula in _written(statement) for e in formula.walk() if e.op in ("at", "E", *BINDERS)):
        for index in e.args if e.op == "at" else e.args[1:]:
            plain = ("num", "bound", "add", "sub", "mul", "neg")
            if not all(
                (node.op in plain and "/" not in node.label) or statement.kind(node) == "integers"
                for node in statement.expand(index).walk()
            ):
                raise InputError("an index is built from `integers` with +, - and *.", as_text(index))


def require_small(statement: Statement) -> None:
    for e in map(statement.expand, _written(statement)):
        if e.size > MAX_NODES or e.depth > MAX_EXPANDED_DEPTH:
            limit = f"{MAX_NODES:,} terms, {MAX_EXPANDED_DEPTH} deep"
            raise InputError(f"with its definitions written out, a formula passes the limit of {limit}.")
        if _degree(e) > MAX_DEGREE:
            raise InputError(f"the exponents of a formula, multiplied out, pass the limit of {MAX_DEGREE:,}.")


def require_no_false_index(statement: Statement, below: Mapping[str, list[str]]) -> None:
    """Where `t` runs, `eta_t` looks like a member of a sequence, but would be one constant.

    `below` has the subscripts of each name, as it was typed.
    """
    scopes = [(e.label, e.args[0]) for formula in _written(statement) for e in formula.walk() if e.op in BINDERS]
    for definition in statement.definitions.values():
        scopes += [(index, right) for left, right in definition.lines for index in left.free]
    scopes += [(index, prop) for d in statement.declared.values() for index in d.indices for prop in d.properties]
    for index, body in scopes:
        for e in (*body.walk(), *statement.expand(body).walk()):
            if e.op == "name" and index in below.get(e.label, []):
                sequence = f"{e.label.removesuffix(index).removesuffix('_')}[{index}]"
                cause = f"`{e.label}` is one constant, but stands where `{index}` runs."
                raise InputError(f"{cause} Write `{sequence}` for a sequence, or give it another name.", e.label)


def require_timed_conditioning(statement: Statement) -> None:
    """`E(a, t)` has no meaning where the draws have no time."""
    untimed = [label for label in statement.names(*RANDOM) if not statement.declared[label].indexed]
    if untimed and any(e.op == "E" and len(e.args) == 2 for e in statement.reach(*_written(statement))):
        raise InputError(f"`E(..., t)` needs random names with a time, such as `{untimed[0]}[t]`.", "E(")


def require_times(statement: Statement) -> None:
    random = {statement.declared[label].indexed: label for label in statement.names(*RANDOM)}
    if len(random) == 2:
        cause = f"`{random[True]}` has an index and `{random[False]}` has none: index all random names, or none."
        raise InputError(cause, random[False])
    clock = Clock(statement)
    for label, declared in statement.declared.items():
        names = [prop.op for prop in declared.properties]
        if names.count("mean") > 1 or ("variance" in names and "mean" not in names):
            raise InputError(f"`{label}` needs exactly one `mean(F)`.", "mean" if "mean" in names else "variance")
        if "iid" in names and not declared.indexed:
            raise InputError(f"`iid` is for a sequence, such as `{label}[t]`.", "iid")
        for prop in declared.properties:
            if clock.random(statement.expand(prop)):
                raise InputError(f"the argument of `{prop.op}` must not be random.", prop.op)
