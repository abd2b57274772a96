"""An experiment binds a claim's names to problems and numbers, and compares the two sides."""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from typing import Any, Protocol

import numpy as np

from ..language.definitions import Entry
from ..language.errors import InputError
from ..language.printing import text
from ..language.reading import read_statement, strings
from ..language.schemas import limits_of
from ..language.sorts import fits
from ..language.statement import Statement
from ..language.time import Clock
from ..language.tree import INDEX, ZERO, Expr, clauses, term
from ..models.problems import Noise, Oracle, Problem
from ..theories import KINDS, PROPERTIES, RANDOM
from ..theories.declarations import Limit
from . import audit
from .doubts import with_shaken_twins
from .judging import Improbable, Judge
from .sampling import Sampled, dimension_of
from .statistics import Simulation

CONFIRMATION, CONFIRMING_WORK = 8, 2 * 10**6  # a violation must show again on a sample so many times as large, or more
ENTRIES_PER_BLOCK = 2**15  # trials run in blocks of about this size, so memory does not grow with them
WORTH_FUSING, MAX_WORK = 1e7, 1e13  # in numbers for each sequence; a step in numpy costs as much as 5,000
_KINDS = {Problem: "functions", Oracle: "samples", Noise: "noise"}


class Stated(Protocol):
    """What an experiment needs of a claim."""

    statement: Statement
    fields: dict[str, Any]


@dataclass(frozen=True)
class Experiment:
    """`bind` gives each declared name a number, an array, a `Problem`, an `Oracle`, a `Noise` or a formula.

    Keys are written as they are declared (`"f[t]"`). Further keys add names for the formulas to use.
    A sequence that is not random takes a formula or a function of the index.
    `verify check` runs the `quick` experiments, and `verify report` all of them.
    """

    name: str
    bind: Mapping[str, Any] = field(repr=False)
    trials: int = 4096
    quick: bool = True

    def run(self, claim: Stated, seed: int = 0, fused: bool | None = None) -> Simulation:
        """Compiled code is used for long runs, unless `fused` says otherwise."""
        try:
            with np.errstate(all="ignore"):
                specialised = self._specialise(claim.statement, claim.fields)
                with suppress(Improbable):
                    first = self._measure(*specialised, seed, False, fused)
                    doubtful = first.outcome == "violated" or (first.outcome == "tight" and (first.used or 0) > 1.05)
                    if not doubtful:
                        return first
                return self._measure(*specialised, seed, True, fused)
        except InputError as error:
            error.key = f"experiment '{self.name}'"
            raise

    def _specialise(
        self, statement: Statement, fields: Mapping[str, Any]
    ) -> tuple[Statement, dict[str, Any], list[Expr]]:
        """The claim with formulas put in for names, the other values, and what the formulas must satisfy."""
        entries = {
            key: Entry.read(key if isinstance(value, str) else key.partition("[")[0], "")
            for key, value in self.bind.items()
        }
        formulas = {key: value for key, value in self.bind.items() if isinstance(value, str)}
        values = {entries[key].label: value for key, value in self.bind.items() if key not in formulas}
        defined = {entries[key].label for key in formulas}
        if missing := [label for label in statement.declared if label not in {*values, *defined}]:
            raise InputError(f"nothing is bound to `{missing[0]}`.")
        if self.trials < 2 and statement.names(*RANDOM):
            raise InputError("an experiment with random names needs at least 2 trials.")
        changed: dict[str, Any] = {kind: {} if PROPERTIES[kind] else [] for kind in KINDS}
        for key, entry in entries.items():
            if key not in formulas:
                value, declared = values[entry.label], statement.declared.get(entry.label)
                kind = (
                    declared.kind if declared else _KINDS.get(type(value), "vectors" if np.ndim(value) else "scalars")
                )
                _require_kind(entry.label, kind, value)
                key = declared.key(entry.label) if declared else key
                if not PROPERTIES[kind]:
                    changed[kind].append(key)
                else:
                    changed[kind][key] = list(map(text, declared.properties)) if declared else []
        let = {**fields.get("let", {}), **formulas}
        relations = {key: strings(fields.get(key, [])) for key in ("assume", "show")}
        bound = _read(json.dumps({"name": "", **changed, "let": let, **relations}, default=str))
        return bound, values, [f for label in statement.declared for f in _duties(label, statement, bound, values)]

    def _measure(
        self,
        bound: Statement,
        values: Mapping[str, Any],
        watched: list[Expr],
        seed: int,
        confirming: bool,
        fused: bool | None,
    ) -> Simulation:
        bound = with_shaken_twins(bound) if confirming else bound
        d, steps = dimension_of(values), max([1, *(abs(int(values[n])) for n in bound.names("integers"))])
        trials = max(CONFIRMATION * self.trials, CONFIRMING_WORK // (d * steps)) if confirming else self.trials
        trials, size = trials if bound.names(*RANDOM) else 1, max(64, ENTRIES_PER_BLOCK // d // 32 * 32)
        if steps * (self.trials * d + 500) > MAX_WORK:
            raise InputError(f"it passes the limit of {MAX_WORK:.0e} on trials times dimension times steps.")
        runs = (
            Sampled(bound, values, min(size, trials - done), (seed, confirming, done), d)
            for done in range(0, trials, size)
        )
        _require_properties(first := next(runs))
        hypotheses = [clause for formula in (*bound.assume, *_over_time(watched, first)) for clause in clauses(formula)]
        judge = Judge(bound, clauses(bound.show), hypotheses, confirming)
        for run in chain([first], runs):
            judge.watch(run, steps > 1 and steps * (trials * d + 5000) > WORTH_FUSING if fused is None else fused)
        return judge.simulation(self.name, trials, seed)


@lru_cache(maxsize=64)
def _read(fields: str) -> Statement:
    """The experiments of a grid mostly share one statement."""
    return read_statement(json.loads(fields))


def _require_kind(label: str, kind: str, value: Any) -> None:
    wanted = {"functions": Problem, "maps": Problem, "samples": Oracle, "noise": Noise}.get(kind)
    if wanted and not isinstance(value, wanted):
        raise InputError(f"`{label}` is one of the {kind}, and needs a {wanted.__name__}.")
    if not wanted and not callable(value) and not (kind == "scalings" and isinstance(value, Noise)):
        array = np.asarray(value)
        if (
            array.dtype.kind not in "iuf"
            or array.ndim > (kind in ("vectors", "scalings"))
            or (kind == "integers" and array % 1)
        ):
            raise InputError(f"`{label}` is one of the {kind}, and cannot be {value!r:.40}.")


def _duties(label: str, original: Statement, bound: Statement, values: Mapping[str, Any]) -> list[Expr]:
    """What a declaration promised, as relations at `INDEX` to be watched during the run."""
    declared, e = original.declared[label], original.reference(label, INDEX)
    if label not in values:
        if not fits(bound.definitions[label].sort, declared.sort):
            raise InputError(f"`{label}` is one of the {declared.kind}, and cannot be this formula.")
        latest = (INDEX + 1 if declared.indexed else term(1)) if declared.kind in RANDOM else None
        if not Clock(bound).known(bound.expand(e), latest):
            raise InputError(f"the formula for `{label}` depends on draws that `{label}` may not know.")
    e = (
        original.reference(label, 0) if isinstance(values.get(label), Noise) and declared.kind == "noise" else e
    )  # one law
    centred = [Expr("==", Expr("E", e, *e.args), ZERO)] if declared.kind == "noise" else []
    lows, highs = (original.limits(e, limit) for limit in (Limit.LEAST_ENTRY, Limit.GREATEST_ENTRY))
    return [*centred, *(Expr("<=", low, e) for low in lows), *(Expr("<=", e, high) for high in highs)]


def _times(run: Sampled) -> range:
    """From where the recursions start, for as long as the claim's ranges go on."""
    statement = run.statement
    nodes = list(statement.reach(statement.show))
    ends = [run.whole(e.args[2], {}) for e in nodes if e.op in ("Sum", "ForAll") and not e.args[2].free]
    ends = ends or [run.whole(e.args[0], {}) - 1 for e in nodes if e.op == "at" and not e.free]
    first = max((d.first for d in statement.recursions.values()), default=0)
    return range(first, max([first, *ends]) + 1)


def _over_time(duties: list[Expr], run: Sampled) -> list[Expr]:
    span = term(_times(run)[0]), term(_times(run)[-1])
    return [Expr("ForAll", duty, *span, label=INDEX.label) if duty.free else duty for duty in duties]


def _require_properties(run: Sampled) -> None:
    statement = run.statement
    sizes = {np.size(v) for label in statement.names("vectors") if not callable(v := run.bind[label])}
    sizes |= {v.dimension for v in run.bind.values() if isinstance(v, Problem)}
    sizes |= {run.columns(label) for label in statement.names("noise")}
    if len(sizes) > 1:
        raise InputError(f"its vectors and problems have different dimensions: {sorted(sizes)}.")
    for label in statement.names("functions", "samples", "maps"):
        source, declared = run.bind[label], statement.declared[label]
        if fault := audit.broken(source):
            raise InputError(f"'{source.name}' does not have what it states: {fault}.")
        if label in statement.bounded_below and declared.kind == "functions" and not np.isfinite(source.infimum):
            raise InputError(f"'{source.name}' states no finite `infimum`, which the claim assumes.")
        for prop in declared.properties:
            if not all(_is_within(run, label, limit, argument) for limit, argument in limits_of(declared.kind, prop)):
                raise InputError(
                    f"the constants of '{source.name}' do not give the hypothesis {text(prop)} on `{label}`."
                )


def _is_within(run: Sampled, label: str, limit: Limit, argument: Expr) -> bool:
    """One problem stands for all members of a sequence, so a limit that depends on the index is tested at each time."""
    source = run.bind[label]
    if limit == Limit.MEAN:
        return source.problem is run.bind[argument.label]
    times = range(_times(run).start, _times(run).stop + 1) if argument.free else [0]
    return all(audit.meets(source, limit, run.value(argument, dict.fromkeys(argument.free, t)).item()) for t in times)
