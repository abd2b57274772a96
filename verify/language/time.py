"""When a term is known, and whether recursions only look back."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import accumulate, product
from math import inf

from ..theories import RANDOM
from .errors import InputError
from .statement import Statement
from .tree import BINDERS, INDEX, Expr, bound, number


@dataclass(frozen=True)
class Time:
    """A whole number `offset + sum(coefficient*term)`. An infinite offset means "no bound is known"."""

    offset: float
    terms: frozenset[tuple[Expr, int]] = frozenset()

    @staticmethod
    def of(index: Expr) -> Time:
        if (value := number(index)) is not None:
            return Time(int(value)) if value.denominator == 1 else NEVER
        match index.parts:
            case "add", a, b:
                return Time.of(a).plus(Time.of(b))
            case "sub", a, b:
                return Time.of(a).plus(Time.of(b), -1)
            case "neg", a:
                return Time(0).plus(Time.of(a), -1)
            case "mul", a, b:
                for factor, other in ((Time.of(a), b), (Time.of(b), a)):
                    if not factor.terms and factor != NEVER:
                        return Time(0).plus(Time.of(other), int(factor.offset))
        return Time(0, frozenset([(index, 1)]))

    def plus(self, other: Time, times: int = 1) -> Time:
        if inf in (self.offset, other.offset):
            return NEVER
        terms = dict(self.terms)
        for key, coefficient in other.terms:
            terms[key] = terms.get(key, 0) + times * coefficient
        return Time(self.offset + times * other.offset, frozenset(t for t in terms.items() if t[1]))

    def before(self, other: Time) -> bool:
        return self.terms == other.terms and self.offset < other.offset < inf

    def latest(self, binder: Expr) -> Time:
        """An upper bound over the range of a binder."""
        index = bound(binder.label)
        if any(key is not index and binder.label in key.free for key, _ in self.terms):
            return NEVER
        slope = dict(self.terms).get(index, 0)
        end = binder.args[2 if slope > 0 else 1]
        return self.plus(Time.of(index), -slope).plus(Time.of(end), slope) if slope else self


NEVER = Time(inf)


def _lead(time: Time, index: int, moving: bool) -> float:
    """How far `time` can lie beyond an index, which is `index` or, if `moving`, any `INDEX >= index`."""
    if not time.terms:
        return time.offset - index
    return time.offset if moving and time.terms == Time.of(INDEX).terms else inf


class Clock:
    """Infers, for an expanded term, times such that it depends on no draw later than all of them."""

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.lags = dict.fromkeys(statement.recursions, -inf)  # x[i] is drawn by time i + lag
        self._times: dict[Expr, frozenset[Time]] = {}
        rounds = 0
        while (lags := {label: self._lag(label) for label in self.lags}) != self.lags:
            rounds += 1
            diverges = rounds > len(lags) + 1
            self.lags = {k: inf if diverges and lag != self.lags[k] else lag for k, lag in lags.items()}
            self._times.clear()

    def _lag(self, label: str) -> float:
        d = self.statement.recursions[label]
        leads = [_lead(time, d.last + 1, True) for time in self.times(d.rule)]
        leads += [_lead(t, d.first + i, False) for i, start in enumerate(d.starts) for t in self.times(start)]
        return max([self.lags[label], *leads])

    def times(self, e: Expr) -> frozenset[Time]:
        if e not in self._times:
            self._times[e] = frozenset(self._infer(e))
        return self._times[e]

    def _infer(self, e: Expr) -> list[Time]:
        if self.statement.kind(e) in RANDOM:
            return [Time.of(self.statement.drawn_at(e))]
        if e.op == "at" and e.label in self.lags:
            lag = self.lags[e.label]
            return [] if lag == -inf else [Time.of(e.args[0]).plus(Time(lag))]
        if e.op == "E":
            given_past = len(e.args) == 2 and self.times(e.args[0])
            return [Time.of(e.args[1]).plus(Time(-1))] if given_past else []
        if e.op in BINDERS:
            return [time.latest(e) for time in self.times(e.args[0])]
        return [time for arg in e.args for time in self.times(arg)]

    def random(self, e: Expr) -> bool:
        return bool(self.times(e))

    def known(self, e: Expr, time: Expr | None, ranges: tuple[Expr, ...] = ()) -> bool:
        """Whether `e` is surely known before `time`; before any draw, if that is None.

        Indices lie within `ranges`, which are binders, innermost first.
        """
        if time is None:
            return not self.random(e)
        return all(
            any(t.before(Time.of(time)) for t in accumulate(ranges, Time.latest, initial=drawn))
            for drawn in self.times(e)
        )


def _references(e: Expr, statement: Statement) -> set[tuple[str, Time]]:
    found = {pair for arg in e.args for pair in _references(arg, statement)}
    if e.op in BINDERS:
        return {(label, time.latest(e)) for label, time in found}
    return found | {(e.label, Time.of(e.args[0]))} if e.op == "at" and e.label in statement.recursions else found


def require_well_founded(statement: Statement) -> None:
    """Refuse a recursion that needs its own or a later value: every cycle must step back in time."""
    recursions = statement.recursions
    entries: dict[tuple[str, int], Expr] = {
        (label, d.first + i): body for label, d in recursions.items() for i, body in enumerate((*d.starts, d.rule))
    }
    lead = dict.fromkeys(product(entries, entries), -inf)
    for (label, index), body in entries.items():
        for (other, time), (target, start) in product(_references(body, statement), entries):
            if other == target and (time.terms or time.offset >= start):  # under a sum, `time` is only the latest
                edge = (label, index), (target, start)
                lead[edge] = max(lead[edge], _lead(time, index, index > recursions[label].last))
    for via, a, b in product(entries, repeat=3):
        if -inf not in (lead[a, via], lead[via, b]):
            lead[a, b] = max(lead[a, b], lead[a, via] + lead[via, b])
    for entry in entries:
        if lead[entry, entry] >= 0:
            cause = f"the recursion for `{entry[0]}` needs its own or a later value."
            raise InputError(cause, f"{entry[0]}[", (0, len(entry[0])), key="let")
