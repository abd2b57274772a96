"""The derivative of a term in a bound real number, with the conditions under which it is one."""

from dataclasses import dataclass, field

from ..language.errors import Rejected
from ..language.schemas import meaning, slope
from ..language.tree import ONE, ZERO, Expr, gt, number
from .definedness import at_root
from .normal import Normal


@dataclass
class Derivative:
    """Where `continuous` holds on an interval, the term is continuous on it. Where `smooth` holds too, `of` is exact.

    Only what depends on `x` is looked at. Any operation on `x` that has no rule here is refused.
    """

    normal: Normal
    x: Expr
    continuous: dict[Expr, None] = field(default_factory=dict)
    smooth: dict[Expr, None] = field(default_factory=dict)

    def of(self, e: Expr) -> Expr:
        if self.x.label not in e.free:
            return ZERO
        if e is self.x:
            return ONE
        result = self._by_rule(e)
        self.continuous |= dict.fromkeys(at_root(e, self.normal, {}))
        return result

    def _by_rule(self, e: Expr) -> Expr:
        if e.op in ("add", "sub", "neg"):
            return e.map(self.of)
        if e.op == "mul":
            a, b = e.args
            return self.of(a) * b + a * self.of(b)
        if e.op == "div":
            a, b = e.args
            return (self.of(a) - e * self.of(b)) / b
        if e.op == "pow":
            a, b = e.args
            n = number(b)
            if n is not None and n.denominator == 1 and n >= 1:
                return b * a ** (b - 1) * self.of(a)
            inner = self.of(b) * Expr("log", a) + b * self.of(a) / a
            self.smooth[gt(a)] = None
            return e * inner
        if outer := slope(e):
            return outer * self.of(e.args[0])
        if meant := meaning(e):
            return self.of(meant)
        raise Rejected(f"`{e.label or e.op}` has no derivative here")
