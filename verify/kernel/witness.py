"""Read a concrete instance from plain data. The format is in docs/claims.md."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from flint import fmpq

from ..language.errors import require
from ..language.evaluating import Key
from ..language.statement import Statement
from ..language.syntax import spelling
from ..models.exact import Affine, Profile, Separable, Vector, inner
from ..models.reals import rational
from ..theories import RANDOM

MAX_DIMENSION, MAX_LIST = 10_000, 64


def _table(data: Any, *keys: str) -> Mapping[str, Any]:
    require(isinstance(data, Mapping) and set(data) <= set(keys), f"expected a table with keys among {', '.join(keys)}")
    return dict(data)


def _list(data: Any, length: int | None = None) -> list[Any]:
    require(isinstance(data, list | tuple) and len(data) <= MAX_LIST, f"expected a list of at most {MAX_LIST} items")
    require(length in (None, len(data)), f"expected a list of {length} items")
    return list(data)


def _vector(data: Any, d: int) -> Vector:
    if isinstance(data, Mapping):
        given = _table(data, "first", "rest")
        return (rational(given.get("first", 0)), *[rational(given.get("rest", 0))] * (d - 1))
    return tuple(map(rational, _list(data, d))) if isinstance(data, list | tuple) else (rational(data),) * d


def _profile(data: Any) -> Profile:
    given = _table(data, "knots", "curvatures", "slope")
    knots = tuple(map(rational, _list(given.get("knots", []))))
    require(all(a < b for a, b in pairwise(knots)), "knots must increase")
    return Profile(knots, _vector(given.get("curvatures", 0), len(knots) + 1), rational(given.get("slope", 0)))


def _function(data: Any, d: int, is_map: bool) -> Separable | Affine:
    if is_map and isinstance(data, Mapping) and "matrix" in data:
        given = _table(data, "matrix", "offset")
        return Affine(
            tuple(_vector(_list(row), d) for row in _list(given["matrix"], d)), _vector(given.get("offset", 0), d)
        )
    given = dict(_table(data, "axes", "rotation", "height", "knots", "curvatures", "slope"))
    rotation = None
    if "rotation" in given:
        rotation = tuple(_vector(_list(row), d) for row in _list(given.pop("rotation"), d))
        identity = [[int(i == j) for j in range(d)] for i in range(d)]
        products = [[inner(a, b) for a in rotation] for b in rotation]
        require(products == identity, "a rotation must be orthogonal")
        rotation = None if list(map(list, rotation)) == identity else rotation
    height = rational(given.pop("height", 0))
    axes = tuple(map(_profile, _list(_table(given, "axes")["axes"], d))) if "axes" in given else (_profile(given),) * d
    return Separable(axes, rotation, height)


@dataclass(frozen=True)
class Witness:
    """At each time one of a few outcomes is drawn, independently, with these probabilities.

    `values` has, for a name and an index (None for all others), its value at each outcome.
    `echoes` has, for a noise, a factor for each outcome of the time before. So its law may depend on the past.
    """

    dimension: int
    probabilities: Vector
    values: Mapping[Key, tuple[Any, ...]]
    echoes: Mapping[str, Vector] = field(default_factory=dict)

    def outcomes(self, key: Key) -> tuple[Any, ...]:
        return self.values.get(key) or self.values[key[0], None]

    @staticmethod
    def read(data: Any, statement: Statement) -> Witness:
        given = _table(data, "dimension", "probabilities", "values", "echoes")
        d = given.get("dimension", 1)
        require(type(d) is int and 1 <= d <= MAX_DIMENSION, f"the dimension must be from 1 to {MAX_DIMENSION}")
        probabilities = tuple(map(rational, _list(given.get("probabilities", [1]))))
        require(
            all(p > 0 for p in probabilities) and sum(probabilities) == 1, "probabilities are positive and add to 1"
        )
        require(isinstance(given.get("values", {}), Mapping), "`values` must be a table")
        written: dict[Key, Any] = {(label, None): None for label in statement.declared}
        for key, value in given.get("values", {}).items():
            written[_key(key, statement)] = value
        values = {}
        for (label, index), value in written.items():
            kind = statement.declared[label].kind
            count = len(probabilities) if kind in RANDOM else 1
            outcomes = [None] * count if value is None else _list(value, count) if kind in RANDOM else [value]
            values[label, index] = tuple(_value(outcome, kind, d) for outcome in outcomes)
        timed = [label for label in statement.names("noise") if statement.declared[label].indexed]
        echoes = {
            label: _vector(row, len(probabilities)) for label, row in _table(given.get("echoes", {}), *timed).items()
        }
        return Witness(d, probabilities, values, echoes)


def _key(text: str, statement: Statement) -> Key:
    """`a[3]` and `a[3, 1]` are single members, and `a` or `a[t]` stands for all the others."""
    label, _, inside = spelling(text).partition("[")
    require(label in statement.declared and (not inside or inside.endswith("]")), f"`{text}` is not a declared name")
    indices = [index.strip() for index in inside[:-1].split(",")] if inside else []
    if all(re.fullmatch(r"[^\W\d]\w*", index) for index in indices):
        return label, None
    require(statement.declared[label].indexed, f"`{label}` is not a sequence")
    numbers = all(re.fullmatch(r"-?[0-9]{1,15}", index) for index in indices)
    require(numbers and len(indices) == len(statement.declared[label].indices), f"`{text}` is not a declared name")
    return label, int(indices[0]) if len(indices) == 1 else tuple(map(int, indices))


def _value(data: Any, kind: str, d: int) -> Any:
    """What is left out is zero."""
    if kind in ("functions", "samples", "maps"):
        return _function({} if data is None else data, d, kind == "maps")
    if kind in ("scalars", "integers"):
        value = fmpq(0) if data is None else rational(data)
        require(kind == "scalars" or value.q == 1, "one of the integers is not whole")
        return (value,)
    return _vector(0 if data is None else data, d)
