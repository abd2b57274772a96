"""What is known about a claim after a check."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, is_dataclass
from math import isfinite
from textwrap import indent
from typing import TYPE_CHECKING, Any

from ..language.errors import printable

if TYPE_CHECKING:
    from ..montecarlo.statistics import Simulation


@dataclass(frozen=True)
class Step:
    formula: str
    verdict: str
    reason: str = ""


@dataclass(frozen=True)
class Result:
    """`reason` is the counterexample, the clash, or what was tried. `proof` is the checked proof, in words.

    `fault` is an internal error that kept the claim from being checked.
    """

    name: str
    verdict: str
    expect: str = "proved"
    reason: str = ""
    proof: str = field(default="", repr=False)
    proof_latex: str = field(default="", repr=False)
    sides: tuple[float, ...] | None = None  # on the counterexample
    steps: tuple[Step, ...] = ()
    simulations: tuple[Simulation, ...] = field(default=(), repr=False)
    hints: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()
    witness: Mapping[str, Any] | None = field(default=None, repr=False)
    certificate: Mapping[str, Any] | None = field(default=None, repr=False)
    fault: str = ""
    seconds: float = field(default=0.0, compare=False)

    def __bool__(self) -> bool:
        """Whether all is as expected, so that `assert check(claim)` means what it says."""
        return not self.status

    @property
    def status(self) -> int:
        """0 as expected, 1 wrong, 2 not checked, 3 unknown."""
        if self.fault:
            return 2
        broken = any(step.verdict in ("refuted", "undefined") for step in self.steps)
        broken |= any(simulation.outcome == "violated" for simulation in self.simulations)
        if self.verdict not in (self.expect, "unknown") or (broken and self.expect == "proved"):
            return 1
        open_step = self.expect == "proved" and any(step.verdict == "unknown" for step in self.steps)
        return 3 if self.verdict != self.expect or open_step else 0

    @property
    def headline(self) -> str:
        return "internal error" if self.fault else self.verdict

    @property
    def caveat(self) -> str:
        """What a line that shows only the verdict must not leave out."""
        notes = [f"expected {self.expect}"] if self.expect not in (self.verdict, "proved") else []
        if self.verdict == "proved":
            steps = enumerate(self.steps, 1)
            notes += [f"step {number} is {step.verdict}" for number, step in steps if step.verdict != "proved"]
            if self.witness is None:
                notes.append("no example meets the hypotheses")
        return "; ".join(notes)

    @property
    def evidence(self) -> str:
        """The simulations in a few words."""
        counts: Counter[str] = Counter(simulation.outcome for simulation in self.simulations)
        found = [outcome for outcome in ("violated", "overflow", "inconclusive", "holds", "tight") if counts[outcome]]
        return (
            ", ".join(outcome + (f" ({counts[outcome]})" if counts.total() > 1 else "") for outcome in found) or "none"
        )

    def details(self, proof: bool = False) -> str:
        lines = [self.fault, self.reason, *self.hints]
        for number, step in enumerate(self.steps, 1):
            if step.verdict not in ("proved", "vacuous") and not self.fault:
                lines += [f"Step {number} is {step.verdict}: {step.formula}", indent(step.reason, "  ")]
        if self.verdict == "proved" and any(step.verdict in ("refuted", "undefined") for step in self.steps):
            lines.append("The claim stands: its proof does not use the faulty step.")
        for s in self.simulations:
            if s.outcome in ("violated", "overflow") and (s.name != "drawn instances" or self.verdict != "refuted"):
                lines.append(
                    f"Simulation {s.outcome} on {s.name}: left {s.left:.6g}, right {s.right:.6g} (seed {s.seed})."
                )
            if s.outcome == "inconclusive":
                lines.append(f"Simulation inconclusive on {s.name}: {s.reason}.")
        if self.conditions:
            lines.append(f"The hypotheses are defined only where {', '.join(self.conditions)}.")
        lines += [f"Warning: {warning}" for warning in self.warnings]
        return printable("\n".join(filter(None, [*lines, self.proof if proof else ""])))

    def __str__(self) -> str:
        expected = f" (expected {self.expect})" if self.verdict != self.expect else ""
        return f"{printable(self.name)}: {self.headline}{expected}\n{indent(self.details(proof=True), '  ')}".rstrip()

    def _repr_markdown_(self) -> str:
        from ..language.markdown import fenced, markdown

        return f"**{markdown(self.name)}: {self.headline}**\n\n{fenced(self.details(proof=True))}"


def as_json(value: Any) -> Any:
    """A result as plain data, without its certificate. What is not finite becomes null."""
    if is_dataclass(value):
        value = {key: item for key, item in vars(value).items() if key != "certificate"}
    if isinstance(value, Mapping):
        return {key: as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(as_json, value))
    return None if isinstance(value, float) and not isfinite(value) else value


@dataclass(frozen=True)
class Trial:
    """One run of a sweep: its simulation, or the `error` that kept it from being evidence."""

    experiment: str
    values: Mapping[str, float]
    seed: int
    simulation: Simulation | None
    error: str = ""
    parameters: Mapping[str, float] = field(default_factory=dict)  # with the defaults that were used


def exit_status(results: Iterable[Result]) -> int:
    found = {result.status for result in results}
    return next((status for status in (2, 1, 3) if status in found), 0)
