"""A claim as formulas in its parameters: what it prescribes, what it guarantees, and which condition binds.

The numbers here are floats. They explain a statement, and decide nothing.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import ceil, isfinite, nan
from typing import Any

import numpy as np

from ..language.errors import InputError
from ..language.evaluating import Evaluator, Indices, Key
from ..language.names import Declared
from ..language.printing import text
from ..language.reading import formula, read_formula, table, under
from ..language.statement import Statement
from ..language.tree import RELATIONS, ZERO, Expr, clauses, gap, name, number
from ..montecarlo.engine import PRIMITIVES
from ..theories import OPERATIONS
from ..theories.declarations import ENTRIES

_FORMS = {op for op, operation in OPERATIONS.items() if operation.result == ENTRIES}
_EXTREMES = {"max": 1, "min": -1}
INPUTS = ("gap", "eps")  # F(x) - inf(F) at the start, and the target
LONGEST = 1e30


class _Floats(Evaluator[Any]):
    primitives = PRIMITIVES | {"div": np.divide, "pow": np.power}

    def literal(self, e: Expr) -> Any:
        top, _, bottom = e.label.partition("/")
        return np.float64(top) / np.float64(bottom or 1)

    def named(self, key: Key, at: Indices) -> Any:
        return np.float64(at[key[0]])


def evaluate(e: Expr, values: Mapping[str, float]) -> float:
    with np.errstate(all="ignore"):
        return float(_Floats().value(e, values))


@dataclass(frozen=True)
class Choice:
    """A parameter is the least (`side` 1) or the greatest of its `limits`, each with the hypothesis behind it."""

    side: int
    limits: tuple[tuple[Expr, str], ...]


@dataclass(frozen=True)
class Model:
    """`inputs` have default values, and `choices` follow from them in order. `bound` is the larger side of `show`.

    A term that is no parameter, such as `norm(g)`, is an input under its own text; `opaque` has its tree.
    """

    inputs: dict[str, float]
    choices: dict[str, Choice]
    whole: tuple[str, ...]
    conditions: tuple[tuple[Expr, Expr], ...]  # as written, and in the parameters
    bound: Expr
    terms: tuple[tuple[Expr, Expr], ...]
    target: Expr | None
    opaque: dict[str, Expr]
    derived: dict[str, Expr]  # the definitions that depend on the parameters alone
    free: tuple[str, ...]  # the inputs for which `setting` has no default

    @staticmethod
    def of(statement: Statement, setting: Mapping[str, Any]) -> Model:
        parameters = statement.parameters
        opaque: dict[str, Expr] = {}

        def plain(e: Expr) -> Expr:
            e = statement.expand(e) if e.op in ("name", "at") else e
            if (
                e.op == "sub"
                and (e.args[0].op, e.args[1].op) == ("call", "inf")
                and "gap" not in statement.declared
                and not e.free
            ):
                return name("gap")
            if e.op in _FORMS or e.op in RELATIONS or e.op == "num" or (e.op == "name" and e.label in parameters):
                return e.map(plain)
            opaque[text(e)] = e
            return name(text(e))

        def closed(e: Expr) -> bool:
            return all(node.label in (*parameters, "gap") for node in plain(e).walk() if node.op == "name")

        written = [clause for h in statement.assume for clause in clauses(h)]
        conditions = tuple((clause, plain(clause)) for clause in written if closed(clause))
        derived = {
            k: plain(name(k))
            for k, d in statement.definitions.items()
            if d.lines[0][0].op == "name" and closed(name(k))
        }
        goal = next(e for e in clauses(statement.show)[0].walk() if e.op != "ForAll")
        larger = goal.args[goal.op[0] != ">"]
        opaque.clear()
        bound, terms = plain(larger), tuple((part, plain(part)) for part in _signed(larger))
        with under("setting"):
            given = {key: formula(value) for key, value in table(setting).items()}
            names = {
                k: Declared("scalars")
                for k in (*INPUTS, *given)
                if k not in (*statement.declared, *statement.definitions)
            }
            wider = replace(statement, declared={**statement.declared, **names})
            read = {
                key: wider.expand(read_formula(wider, value)) for key, value in given.items() if value not in _EXTREMES
            }
            target, choices = read.pop("target", None), {}
            defaults = {key: evaluate(e, {}) for key, e in read.items() if number(e) is not None}
            order = [key for key in given if key not in (*defaults, "target")]
            for i, key in enumerate(order):
                later = set(map(name, order[i:]))
                if key in read and (
                    later & set(read[key].walk()) or any(e.op not in (*_FORMS, "num", "name") for e in read[key].walk())
                ):
                    raise InputError(f"`{key}` may only use scalars that come before it.", given[key])
                ready = [c for c in conditions if later & set(c[1].walk()) == {name(key)}]
                choices[key] = (
                    Choice(1, ((read[key], ""),)) if key in read else _extreme(key, _EXTREMES[given[key]], ready)
                )
                if not choices[key].limits:
                    raise InputError(f"no hypothesis gives a {given[key]} for `{key}`.", key)
        formulas = [
            bound,
            target or ZERO,
            *derived.values(),
            *(c for _, c in conditions),
            *(e for c in choices.values() for e, _ in c.limits),
        ]
        used = [*parameters, *(e.label for f in formulas for e in f.walk() if e.op == "name")]
        whole = tuple(k for k in parameters if statement.declared[k].kind == "integers")
        inputs = {
            key: defaults.get(key, 100.0 if key in whole else 0.1 if key == "eps" else 1.0)
            for key in used
            if key not in choices
        }
        fixed = {e.label for d in statement.declared.values() for prop in d.properties for e in prop.walk()}
        free = tuple(
            sorted((key for key in parameters if key in inputs and key not in defaults), key=fixed.__contains__)
        )
        model = Model(inputs, choices, whole, conditions, bound, terms, target, opaque, derived, free)
        return replace(model, inputs=inputs | model.completed({}))

    def completed(self, given: Mapping[str, float]) -> dict[str, float]:
        """The given values, and simple ones for other parameters where their defaults would break a hypothesis."""
        values, untimed = dict(given), replace(self, target=None)
        for key in [key for key in self.free if key not in given] * 2:
            if not (now := untimed.prescribe(values)).broken:
                break
            options = (now.values[key] * 2.0 ** (n * side) for n in range(16) for side in (-1, 1))
            values[key] = min(
                (x for x in (*options, 0.0) if key not in self.whole or x.is_integer()),
                key=lambda x: len(untimed.prescribe({**values, key: x}).broken),
            )
        return values

    def prescribe(self, given: Mapping[str, float]) -> Prescription:
        """Values that are given stay, also where they break a hypothesis."""
        values, reasons = {key: given.get(key, default) for key, default in self.inputs.items()}, {}
        for key, choice in self.choices.items():
            if key in given:
                values[key] = given[key]
                continue
            options = [(evaluate(e, values), why) for e, why in choice.limits]
            values[key], reasons[key] = min(options, key=lambda option: option[0] * choice.side)
            if key in self.whole and isfinite(values[key]):
                values[key] = float(ceil(values[key] * (1 - 1e-12)))
                if (needed := self._horizon(key, values)) != values[key]:
                    values[key], reasons[key] = needed, "the bound meets the target"
        broken = [text(written) for written, c in self.conditions if not _holds(c, values)]
        return Prescription(values, reasons, broken)

    def _horizon(self, key: str, values: Mapping[str, float]) -> float:
        """The first value from here on at which the bound meets the target, by doubling and bisection."""

        def met(n: float) -> bool:
            return not self.target or _holds(Expr("<=", self.bound, self.target), {**values, key: n})

        low, high = values[key] - 1, values[key]
        while not met(high):
            if (low := high) > LONGEST:
                return nan
            high = max(1, 2 * high)
        while low < (middle := (low + high) // 2) < high:
            low, high = (low, middle) if met(middle) else (middle, high)
        return high


@dataclass(frozen=True)
class Prescription:
    """`binds` has, for each chosen parameter, the condition that sets it."""

    values: Mapping[str, float]
    binds: Mapping[str, str]
    broken: list[str]


def _signed(e: Expr) -> list[Expr]:
    if e.op in ("add", "sub"):
        return _signed(e.args[0]) + [-part if e.op == "sub" else part for part in _signed(e.args[1])]
    return [e]


def _holds(relation: Expr, values: Mapping[str, float]) -> bool:
    room, size = evaluate(gap(relation), values), 1e-9 * abs(evaluate(relation.args[0], values))
    return abs(room) <= size if relation.op == "==" else room > 0 if relation.op in "<>" else room >= -size


def _extreme(key: str, side: int, conditions: list[tuple[Expr, Expr]]) -> Choice:
    """The limits on one side, from the hypotheses in which the parameter stands once, as a term or a factor."""
    limits = []
    for written, condition in (c for c in conditions if c[1].op in ("<=", ">=")):
        own, other = condition.args[:: side if condition.op == "<=" else -side]
        while own.op in ("mul", "div", "add", "sub") and name(key) not in other.walk():
            first = own.op in ("div", "sub") or name(key) in own.args[0].walk()
            own, rest, undo = (
                own.args[not first],
                own.args[first],
                {"mul": "div", "div": "mul", "add": "sub", "sub": "add"}[own.op],
            )
            other = Expr(undo, other, rest)
        if own is name(key) and name(key) not in other.walk():
            limits.append((other, text(written)))
    return Choice(side, tuple(limits))
