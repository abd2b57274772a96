"""How each name scales when x and the values of functions are rescaled. A pointer, and never a verdict.

A unit is a linear form in unknown exponents: one for x, one for F, and one for each name.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from ..theories.declarations import Limit
from .printing import text
from .schemas import meaning
from .statement import Statement
from .tree import ZERO, Expr, clauses, number

Unit = dict[str, Fraction]
X, F = "x!", "F!"  # no name of a claim looks like these


def _combined(*parts: tuple[Unit, Fraction | int]) -> Unit:
    keys = {key for unit, _ in parts for key in unit}
    return {key: c for key in sorted(keys) if (c := Fraction(sum(unit.get(key, 0) * n for unit, n in parts)))}


def _basic(key: str) -> Unit:
    return {key: Fraction(1)}


def terms_of(e: Expr) -> list[Expr]:
    """The terms that a side adds up, without their signs."""
    return [part for arg in e.args for part in terms_of(arg)] if e.op in ("add", "sub", "neg") else [e]


class Units:
    """Collects the equations between exponents that formulas need in order to make sense in any units."""

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.solved: dict[str, Unit] = {}
        self._found: dict[Expr, Unit | None] = {}
        x, gradient = _basic(X), _combined((_basic(F), 1), (_basic(X), -1))
        for label, declared in statement.declared.items():
            image = _basic(label) if declared.kind == "maps" else gradient
            slope = _combined((image, 1), (x, -1))
            wanted = {Limit.SLOPE: gradient, Limit.SPREAD: gradient, Limit.FIRMNESS: _combined((slope, -1))}
            wanted |= dict.fromkeys((Limit.CURVATURE, Limit.STRETCH, Limit.GROWTH), slope)
            wanted |= dict.fromkeys((Limit.LEAST_ENTRY, Limit.GREATEST_ENTRY), _basic(label))
            for limit, unit in wanted.items():
                self.equate(unit, *map(self.of, statement.limits(statement.reference(label), limit)))
        for label, d in statement.recursions.items():
            self.equate(_basic(label), *map(self.of, (*d.starts, d.rule)))
        for hypothesis in statement.hypotheses:
            self.of(hypothesis)

    def reduced(self, unit: Unit) -> Unit:
        return _combined(*((self.solved.get(key, _basic(key)), c) for key, c in unit.items()))

    def equate(self, *units: Unit | None) -> Unit | None:
        known = [unit for unit in units if unit is not None]
        for other in known[1:]:
            if equation := self.reduced(_combined((known[0], 1), (other, -1))):
                key = max(equation, key=lambda key: (key not in (X, F), key != X))
                self.solved[key] = _combined((_basic(key), 1), (equation, -1 / equation[key]))
                self.solved = {other: self.reduced(unit) for other, unit in self.solved.items()}
        return known[0] if known else None

    def of(self, e: Expr) -> Unit | None:
        """The unit of an expanded term; None for zero, which has any."""
        if e not in self._found:
            self._found[e] = self._infer(e)
        return self._found[e]

    def _infer(self, e: Expr) -> Unit | None:
        match e.parts:
            case ("name" | "at", *_):
                return {} if self.statement.kind(e) == "integers" else _basic(e.label)
            case ("num" | "bound",):
                return None if e is ZERO else {}
            case ("call" | "grad" | "inf", f, *point):
                self.equate(_basic(X), *map(self.of, point))
                if self.statement.kind(f) == "maps":
                    return _basic(f.label)
                return _combined((_basic(F), 1), (_basic(X), -1 if e.op == "grad" else 0))
            case "mul" | "dot" | "div", a, b:
                left, right = self.of(a), self.of(b)
                return (
                    None if left is None or right is None else _combined((left, 1), (right, -1 if e.op == "div" else 1))
                )
            case "root" | "pow", a, b if (n := number(b)) is not None:
                unit = self.of(a)
                return None if unit is None else _combined((unit, n if e.op == "pow" else 1 / n))
            case ("pow" | "log" | "exp" | "Product", *_):
                return self.equate({}, *map(self.of, e.args))
            case ("and", *parts):
                units = [self.of(part) for part in parts]
                return units[0] if units else None
            case ("E" | "Sum" | "ForAll", a, *_):
                return self.of(a)
            case ("add" | "sub" | "neg" | "max" | "diag" | "norm" | "maxnorm" | "<=" | "<" | ">=" | ">" | "==", *parts):
                return self.equate(*map(self.of, parts))
        return self.of(meant) if (meant := meaning(e)) else None


@dataclass(frozen=True)
class Mismatch:
    """A term of `show`, and a rescaling that keeps all else in balance: the exponent of x, of F and of each name."""

    term: Expr
    exponents: Mapping[str, Fraction]
    own: Fraction
    others: Fraction

    def __str__(self) -> str:
        def power(n: Fraction) -> str:
            return "1" if not n else "s" if n == 1 else f"s^{n}" if n.denominator == 1 else f"s^({n})"

        scaled = " and ".join(f"{key[0]} by {power(n)}" for key in (X, F) if (n := self.exponents[key]))
        effect = f"is multiplied by {power(self.own)}, but the other terms by {power(self.others)}"
        return f"Units: multiply {scaled}. Then {text(self.term)} {effect}."


def mismatches(statement: Statement) -> Iterator[Mismatch]:
    """Each term of `show` without which the claim would have a rescaling that it now lacks."""
    for relation in (e for clause in clauses(statement.show) for e in clause.walk() if e.op[0] in "<=>"):
        small, large = relation.args if relation.op[0] != ">" else relation.args[::-1]
        terms = [term for term in (*terms_of(small), *terms_of(large)) if term is not ZERO]
        for term in reversed(terms if len(terms) <= 30 else []):
            units = Units(statement)
            found = {other: units.of(statement.expand(other)) for other in terms}
            others = units.equate(*(unit for other, unit in found.items() if other is not term))
            if others is None or (own := found[term]) is None:
                continue
            if (difference := units.reduced(_combined((own, 1), (others, -1)))) and set(difference) <= {X, F}:
                key = max(difference, key=lambda key: key == F)
                exponents = {
                    label: units.reduced(_basic(label)).get(key, Fraction(0)) for label in (X, F, *statement.declared)
                }
                yield Mismatch(term, exponents, *(units.reduced(unit).get(key, Fraction(0)) for unit in (own, others)))
                break
