"""Checked instances, in words."""

from collections.abc import Mapping
from typing import Any

from flint import arb, fmpq

from ..kernel.evaluation import Failure
from ..kernel.witness import Witness
from ..language.printing import text
from ..language.statement import Statement
from ..models.exact import Affine, Profile, Separable
from ..theories import RANDOM


def _real(a: Any) -> str:
    if isinstance(a, fmpq):
        return str(a) if len(str(a)) < 16 else f"about {arb(a).str(13, radius=False)}"
    wide = a.rel_accuracy_bits() < 30
    return (
        f"[{a.lower().str(6, radius=False)}, {a.upper().str(6, radius=False)}]"
        if wide
        else f"about {a.str(9, radius=False)}"
    )


def _sum(terms: list[tuple[Any, str]]) -> str:
    parts = [
        f"{c}*{x}".removeprefix("1*").replace("-1*", "-", c == -1).removesuffix("*") if x else str(c)
        for c, x in terms
        if c != 0
    ]
    return " + ".join(parts).replace("+ -", "- ") or "0"


def _profile(p: Profile, x: str) -> str:
    if not p.knots:
        return _sum([(p.curvatures[0] / 2, f"{x}^2"), (p.slope, x)])
    k = p.knots[-1]
    if p.knots == (-k, k) and p.curvatures[0] == p.curvatures[2] == 0:
        return _sum([(p.curvatures[1], f"huber({k}, {x})"), (p.slope, x)])
    pieces = ", ".join(f"{c} up to {k}" for c, k in zip(p.curvatures, p.knots, strict=False))
    return f"[in {x}: 0 with slope {p.slope} at 0; curvature {pieces}, then {p.curvatures[-1]}]"


def _described(value: Any, is_map: bool) -> str:
    if isinstance(value, Affine):
        return f"x -> {[list(row) for row in value.matrix]}*x + {_described(value.offset, False)}"
    if isinstance(value, Separable):
        if len(value.axes) > 3 and len(set(value.axes)) == 1 and not value.rotation:
            parts = [f"the sum over i of {part}" for part in [_profile(value.axes[0], "x_i")] if part != "0"]
        else:
            axes = ["x"] if len(value.axes) == 1 else [f"x_{i + 1}" for i in range(len(value.axes))]
            if value.rotation:
                sums = [_sum(list(zip(row, axes, strict=True))) for row in value.rotation]
                axes = [f"({u})" if " " in u or u[0] == "-" else u for u in sums]
            parts = [part for p, u in zip(value.axes, axes, strict=True) if (part := _profile(p, u)) != "0"]
        return (
            ("the gradient of " if is_map else "")
            + "x -> "
            + _sum([*((1, part) for part in parts), (0 if is_map else value.height, "")])
        )
    if len(value) > 3 and len(set(value[1:])) == 1:
        return f"({value[0]}, {value[1]}, ..., {value[1]})"
    return str(value[0]) if len(value) == 1 else f"({', '.join(map(str, value))})"


def instance_text(statement: Statement, data: Mapping[str, Any]) -> str:
    witness = Witness.read(data, statement)
    short, long = ([f"dimension {witness.dimension}"] if witness.dimension > 1 else []), []
    for (label, index), outcomes in sorted(
        witness.values.items(),
        key=lambda item: (list(statement.declared).index(item[0][0]), item[0][1] is None, item[0][1]),
    ):
        declared = statement.declared[label]
        others = index is None and sum(key[0] == label for key in witness.values) > 1
        name = declared.key(label) if index is None else f"{label}[{str(index).strip('()')}]"
        name = f"other {name}" if others else name
        values = [_described(value, declared.kind == "maps") for value in outcomes]
        if declared.kind in RANDOM and len(set(values)) > 1:
            long.append(
                f"{name} = "
                + ", or ".join(f"{v} with probability {p}" for v, p in zip(values, witness.probabilities, strict=True))
            )
        else:
            (long if "->" in values[0] else short).append(f"{name} = {values[0]}")
    for label, factors in witness.echoes.items():
        choices = ", or ".join(map(str, factors))
        long.append(f"Each {label}[t] is then multiplied by {choices}, by which of those outcomes time t - 1 had.")
    is_timed = any(statement.declared[label].indexed for label in statement.names(*RANDOM))
    random_names = sum("with probability" in line for line in long)
    if is_timed and random_names:
        long.append("One draw sets all the random names of a time, and the draws are independent.")
    elif random_names > 1:
        long.append("One draw sets all the random names.")
    return "\n".join(filter(None, [", ".join(short), *long]))


def failure_text(failure: Failure) -> str:
    indices = {k: f"{v.low}..{v.high}" if hasattr(v, "low") else v for k, v in sorted(failure.indices.items())}
    where = "".join(f" at {'index' if k == '@' else k + ' ='} {v}" for k, v in indices.items())
    if not failure.sides:
        return f"Then {text(failure.where).replace('@', 't')} is undefined{where}."
    return f"Then {text(failure.where)} fails{where}: left {_real(failure.sides[0])}, right {_real(failure.sides[1])}."
