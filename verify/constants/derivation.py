"""A derivation: each constant as a function of the proof's choices, beside its printed value."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sympy

from ..language.printing import latex, latex_text, text
from ..language.symbolic import from_sympy


@dataclass(frozen=True)
class Constant:
    """`value` is a sympy expression in the choices and parameters. `printed` is the paper's, if it has one."""

    name: str
    value: Any
    printed: Any = None
    why: str = ""


@dataclass(frozen=True)
class Derivation:
    """`choices` gives each free choice of the proof, a sympy symbol, the value that the paper takes."""

    choices: Mapping[Any, Any]
    constants: Sequence[Constant]

    @property
    def symbols(self) -> dict[str, Any]:
        values = [*self.choices, *self.choices.values(), *(v for c in self.constants for v in (c.value, c.printed))]
        return {s.name: s for value in values if value is not None for s in sympy.S(value).free_symbols}

    def at(self, value: Any, values: Mapping[str, Any] | None = None) -> Any:
        """An expression at the paper's choices, and at other `values` by name."""
        given = {self.symbols[name]: v for name, v in (values or {}).items() if name in self.symbols}
        value = sympy.S(value).subs({s: v for s, v in self.choices.items() if s not in given}).subs(given)
        return min(value, sympy.factor(value), sympy.expand(value), key=sympy.count_ops)

    def __getitem__(self, name: str) -> Any:
        return self.at(next(constant for constant in self.constants if constant.name == name).value)

    def agrees(self, constant: Constant, values: Mapping[str, Any] | None = None) -> bool | None:
        if constant.printed is None:
            return None
        return bool(sympy.simplify(self.at(constant.value, values) - self.at(constant.printed, values)) == 0)

    def rows(self, values: Mapping[str, Any] | None = None) -> list[dict[str, Any]]:
        return [
            {
                "name": constant.name,
                "why": constant.why,
                "formula": written(
                    constant.value if sympy.count_ops(constant.value) < 60 else self.at(constant.value, values)
                ),
                "value": written(self.at(constant.value, values)),
                "printed": None if constant.printed is None else written(self.at(constant.printed, values)),
                "agrees": self.agrees(constant, values),
            }
            for constant in self.constants
        ]

    def text(self, values: Mapping[str, Any] | None = None) -> str:
        chosen = {s.name: written(self.at(s, values)) for s in self.choices}
        lines = ["choices: " + (", ".join(f"{name} = {value}" for name, value in chosen.items()) or "none")]
        for row in self.rows(values):
            remark = {None: "", True: "  (as printed)", False: f"  (printed: {row['printed']})"}[row["agrees"]]
            lines += ["", f"{row['name']}: {row['why']}".removesuffix(": ")]
            lines += ([f"  = {row['formula']}"] if row["formula"] != row["value"] else []) + [
                f"  = {row['value']}{remark}"
            ]
        return "\n".join(lines)

    def _repr_latex_(self) -> str:
        rows = [rf"&\text{{{latex_text(c.name)}}} &&= {latex(from_sympy(self.at(c.value)))}" for c in self.constants]
        return r"\begin{align*}" + r"\\".join(rows) + r"\end{align*}"


def maximise(objective: Any, ranges: Mapping[Any, tuple[float, float]], limits: Sequence[Any] = ()) -> Any:
    """The greatest value, to three digits, over positive choices in their ranges at which each limit is positive."""
    import numpy as np
    from scipy.optimize import differential_evolution

    values = sympy.lambdify(list(ranges), [objective, *limits], "numpy")

    def cost(logs: Any) -> Any:
        value, *rooms = values(*np.exp(logs))
        return np.where(np.all([value > 0, *(room > 0 for room in rooms)], axis=0), -value, 0)

    found = differential_evolution(
        cost, np.log(list(ranges.values())), rng=0, tol=1e-7, vectorized=True, updating="deferred", polish=False
    )
    return sympy.Rational(f"{-found.fun:.3g}")


def written(value: Any) -> str:
    value = sympy.S(value)
    if value.has(sympy.zoo, sympy.nan, sympy.oo, -sympy.oo, sympy.I) or value.is_extended_real is False:
        return "undefined"
    exact = text(from_sympy(value))
    return f"{exact} ≈ {float(value):.6g}" if value.is_number and len(exact) > 6 and not value.is_Integer else exact
