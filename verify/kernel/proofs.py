"""Proofs, and a constructor for each rule. Making one checks nothing; `rules.py` says what each rule shows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from ..language.tree import Expr, term


class Proof:
    """A `rule`, applied to `terms` and to the proofs `premises`. Equal proofs are one object.

    `name` is the law or claim that the rule cites, or the variable that it binds.
    """

    __slots__ = ("name", "premises", "rule", "terms")
    rule: str
    name: str
    terms: tuple[Expr, ...]
    premises: tuple[Proof, ...]

    def __new__(cls, rule: str, terms: Sequence[Expr] = (), premises: Sequence[Proof] = (), name: str = "") -> Proof:
        identity = rule, tuple(terms), tuple(premises), name
        if known := _PROOFS.get(identity):
            return known
        proof = super().__new__(cls)
        proof.rule, proof.terms, proof.premises, proof.name = identity
        return _PROOFS.setdefault(identity, proof)

    def __reduce__(self) -> tuple[Any, ...]:
        return Proof, (self.rule, self.terms, self.premises, self.name)

    def __repr__(self) -> str:
        return f"{self.rule}({', '.join(filter(None, [self.name, *map(repr, (*self.terms, *self.premises))]))})"

    def walk(self) -> Iterator[Proof]:
        """Each distinct part once."""
        seen, stack = set(), [self]
        while stack:
            if (proof := stack.pop()) not in seen:
                seen.add(proof)
                yield proof
                stack.extend(reversed(proof.premises))


_PROOFS: dict[tuple[Any, ...], Proof] = {}
NOTHING = Proof("plus")  # the empty sum: 0 == 0
POSITIVE_ONE = Proof("weight", [term(1)])  # 1 > 0

# Proofs of a fact


def weight(c: Fraction | int) -> Proof:
    return Proof("weight", [term(c)]) if c else NOTHING


def square(a: Expr) -> Proof:
    return Proof("square", [a])


def plus(*proofs: Proof) -> Proof:
    parts = [part for proof in proofs for part in (proof.premises if proof.rule == "plus" else [proof])]
    return parts[0] if len(parts) == 1 else Proof("plus", premises=parts)


def times(*proofs: Proof) -> Proof:
    parts = [part for proof in proofs for part in (proof.premises if proof.rule == "times" else [proof])]
    parts = [part for part in parts if part is not POSITIVE_ONE]
    if NOTHING in parts:
        return NOTHING
    return Proof("times", premises=parts) if len(parts) > 1 else parts[0] if parts else POSITIVE_ONE


def inverse(positive: Proof) -> Proof:
    return Proof("inverse", premises=[positive])


def scale(factor: Expr, equation: Proof) -> Proof:
    return Proof("scale", [factor], [equation])


def antisymmetry(above: Proof, below: Proof) -> Proof:
    return Proof("antisymmetry", premises=[above, below])


def rounded(proof: Proof) -> Proof:
    return Proof("round", premises=[proof])


def apart(proof: Proof) -> Proof:
    return Proof("apart", premises=[proof])


def shown(relation: Expr, proof: Proof) -> Proof:
    return Proof("shown", [relation], [proof])


def fact(formula: Expr, indices: Sequence[Expr] = (), in_range: Sequence[Proof] = ()) -> Proof:
    return Proof("fact", [formula, *indices], in_range)


def law(name: str, *terms: Expr | int, given: Sequence[Proof] = ()) -> Proof:
    return Proof("law", [*map(term, terms)], given, name)


def definition(member: Expr, *past_the_starts: Proof) -> Proof:
    return Proof("definition", [member], past_the_starts)


def enclosure(number: Expr, side: str) -> Proof:
    return Proof("enclosure", [number], name=side)


def mean(proof: Proof, time: Expr | None) -> Proof:
    return Proof("mean", [] if time is None else [time], [proof])


def trace(proof: Proof) -> Proof:
    return Proof("trace", premises=[proof])


def entry(proof: Proof) -> Proof:
    return Proof("entry", premises=[proof])


def largest(s: Expr, limit: Expr, at_each_entry: Proof) -> Proof:
    return Proof("largest", [s, limit], [at_each_entry])


def monotone(f: Expr, a: Expr, b: Expr, label: str, premises: Sequence[Proof]) -> Proof:
    return Proof("monotone", [f, a, b], premises, label)


def specialise(relation: Expr, label: str, vector: Expr, at_any_point: Proof) -> Proof:
    return Proof("specialise", [relation, vector], [at_any_point], label)


def summation(formula: Expr) -> Proof:
    return Proof("sum", [formula])


def infimum(f: Expr, a: Expr, b: Expr, label: str, at_any_point: Proof) -> Proof:
    return Proof("infimum", [f, a, b], [at_any_point], label)


# Proofs of a goal


def have(formula: Expr, first: Proof, then: Proof) -> Proof:
    return Proof("have", [formula], [first, then])


def each(*proofs: Proof) -> Proof:
    return Proof("each", premises=proofs)


def induction(label: str, step: Proof) -> Proof:
    return Proof("induction", premises=[step], name=label)


def cases(a: Expr, if_positive: Proof, otherwise: Proof) -> Proof:
    return Proof("cases", [a], [if_positive, otherwise])


def rewrite(equation: Expr, then: Proof) -> Proof:
    return Proof("rewrite", [equation], [then])


def eliminate(atom: Expr, equation: Proof, then: Proof) -> Proof:
    return Proof("eliminate", [atom], [equation, then])


def cite(title: str, terms: Sequence[Expr], hypotheses: Proof, then: Proof) -> Proof:
    return Proof("cite", terms, [hypotheses, then], title)
