"""The answer to a search for a best constant."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction


@dataclass(frozen=True)
class Best:
    """The best value of a constant. `verdict` is that of the claim with the constant at `best`.

    The kernel has proved it `provided` that these relations hold. `sharp` says that, whatever the parameters in
    `best` are, `unless` one of those equations holds, each better value fails for some instance. Without a closed
    form, `bracket` has a value at which the claim is proved `for_all` these scalars, and one at which it is refuted.
    If hypotheses stop the constant before `show` does, they are `limited_by`, and `reach` is the best without them.
    """

    name: str
    constant: str
    side: int
    best: str | None = None
    verdict: str = "unknown"
    sharp: bool = False
    provided: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    bracket: tuple[str, str] | None = None
    for_all: tuple[str, ...] = ()
    guess: str | None = None
    limited_by: tuple[str, ...] = ()
    reach: Best | None = None
    reason: str = ""
    seconds: float = field(default=0.0, compare=False)

    @property
    def _sharpness(self) -> str:
        if not self.sharp:
            return "not shown to be sharp"
        unless = f", except perhaps where {' or '.join(self.unless)}" if self.unless else ""
        return f"sharp: no {'larger' if self.side > 0 else 'smaller'} value holds{unless}"

    @property
    def _proviso(self) -> str:
        return f", provided {' and '.join(self.provided)}" if self.provided else ""

    def __str__(self) -> str:
        k, lines = self.constant, []
        if self.best:
            lines += [f"{k} = {self.best}", f"proved{self._proviso}"]
            lines.append(
                f"limited by the hypothesis {' and '.join(self.limited_by)}" if self.limited_by else self._sharpness
            )
            if self.reach:
                lines.append(f"without it, `show` holds at {k} = {self.reach.best}{self.reach._proviso}")
                lines.append(f"  that value is {self.reach._sharpness}")
        else:
            lines.append("no closed form was proved" + (f" ({self.guess} is a guess)" if self.guess else ""))
            if self.bracket:
                holds, fails = (
                    f"{k} = {x}" + (f" ≈ {float(Fraction(x)):.7g}" if "/" in x else "") for x in self.bracket
                )
                lines += [
                    f"proved at {holds}" + (f", for all {', '.join(self.for_all)}" if self.for_all else ""),
                    f"refuted at {fails}",
                ]
            if not self.bracket or self.for_all:
                lines.append("Fix parameters with --set NAME=VALUE to get a bracket for them.")
        return "\n  ".join([f"{self.name}: {lines[0]}", *lines[1:], *filter(None, [self.reason])])
